package table

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
)

// blank is what a spreadsheet may pass over at the start of a cell, but for tabs and line ends.
const blank = ` \x00-\x08\x0b\x0c\x0e-\x1f\x{a0}\x{200b}\x{3000}\x{feff}"`

var (
	formula  = regexp.MustCompile(`^[\s` + blank + `]*[-=+@－＝＋＠]`)
	negative = regexp.MustCompile(`^-\d+([.,]\d+)*$`)
	// Where the semicolon is the usual separator, a spreadsheet begins a cell at each, and at each line, whatever the quotes.
	innerFormula = regexp.MustCompile(`([;\t\r\n])([` + blank + `]*(?:[=＝]|[-+@－＋＠][^\s;]*[(|]))`)
)

// inert puts an apostrophe before whatever a spreadsheet might run.
func inert(cell string) string {
	if !strings.ContainsAny(cell, "-=+@－＝＋＠") || negative.MatchString(cell) {
		return cell
	}
	if cell = innerFormula.ReplaceAllString(cell, "$1'$2"); formula.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

func delimited(separator rune) func(*bufio.Writer, Table) error {
	return func(w *bufio.Writer, t Table) error {
		// Without a byte order mark, Excel takes the text for a legacy encoding.
		fmt.Fprint(w, "\ufeff")
		out := csv.NewWriter(w)
		out.Comma = separator
		for cells, err := range t.texts {
			line := make([]string, len(cells))
			for at, cell := range cells {
				line[at] = inert(cell)
			}
			if err == nil {
				err = out.Write(line)
			}
			if err != nil {
				return err
			}
		}
		out.Flush()
		return out.Error()
	}
}
