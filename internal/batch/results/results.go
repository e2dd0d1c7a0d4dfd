// Package results writes a batch's rows, each with what became of it, as CSV, TSV or JSON Lines.
package results

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/errand-gui/errand/internal/batch/ledger"
	"github.com/errand-gui/errand/internal/batch/rows"
)

// A Table is what there is to write.
type Table struct {
	// Columns are the headings of the rows' cells, and Outputs the names that the contract reads into.
	Columns, Outputs []string
	Rows             iter.Seq2[ledger.Row, error]
}

// A Format writes a table.
type Format func(io.Writer, Table) error

// FormatOf returns the format that a file's name asks for.
func FormatOf(file string) (Format, error) {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".csv":
		return func(w io.Writer, t Table) error { return writeDelimited(w, t, ',') }, nil
	case ".tsv":
		return func(w io.Writer, t Table) error { return writeDelimited(w, t, '\t') }, nil
	case ".jsonl", ".ndjson":
		return writeJSONLines, nil
	}
	return nil, fmt.Errorf("the name of %s does not tell its format; end it in .csv, .tsv or .jsonl", file)
}

func writeJSONLines(w io.Writer, t Table) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for row, err := range t.Rows {
		cells := map[string]string{}
		for at, cell := range row.Cells {
			name := t.Columns[at]
			if slices.Index(t.Columns, name) < at {
				name += " " + strconv.Itoa(at+1)
			}
			cells[name] = cell
		}
		if err == nil {
			err = out.Encode(struct {
				Line int               `json:"line"`
				Row  map[string]string `json:"row"`
				ledger.Outcome
			}{row.Line, cells, row.Outcome})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeDelimited(w io.Writer, t Table, separator rune) error {
	// Without a byte order mark, Excel takes the text for a legacy encoding.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	write := func(cells ...[]string) error {
		line := slices.Concat(cells...)
		for i := range line {
			line[i] = Inert(line[i])
		}
		return out.Write(line)
	}
	ours := t.headings(slices.Concat([]string{"line", "status", "reason", "message", "task_id"}, t.Outputs))
	if err := write(ours[:1], t.Columns, ours[1:]); err != nil {
		return err
	}
	for row, err := range t.Rows {
		o := row.Outcome
		result := []string{string(o.Status), o.Reason, o.Message, o.ID()}
		for _, name := range t.Outputs {
			result = append(result, Text(o.Outputs[name]))
		}
		if err == nil {
			err = write([]string{strconv.Itoa(row.Line)}, row.Cells, result)
		}
		if err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// headings keeps errand's own headings apart from the file's, and from each other.
func (t Table) headings(names []string) (headings []string) {
	for _, name := range names {
		for slices.ContainsFunc(slices.Concat(t.Columns, headings), func(taken string) bool { return rows.Fold(taken) == rows.Fold(name) }) {
			name = "errand_" + name
		}
		headings = append(headings, name)
	}
	return headings
}

// Text is an output in one cell: a text as it is, and a list or a table as JSON.
func Text(output any) string {
	if text, ok := output.(string); ok || output == nil {
		return text
	}
	var b strings.Builder
	out := json.NewEncoder(&b)
	out.SetEscapeHTML(false)
	_ = out.Encode(output) // it came from JSON
	return strings.TrimSpace(b.String())
}

var (
	// A spreadsheet that expects another separator begins a cell at each of those, and at each line.
	formula  = regexp.MustCompile(`(^|[,;\t\r\n])([ \x00-\x08\x0b\x0c\x0e-\x1f\x{a0}\x{200b}\x{3000}\x{feff}"]*[-=+@－＝＋＠])`)
	negative = regexp.MustCompile(`^-\d+([.,]\d+)?$`)
)

// Inert puts an apostrophe before whatever a spreadsheet might run as a formula.
func Inert(cell string) string {
	if !strings.ContainsAny(cell, "-=+@－＝＋＠") || negative.MatchString(cell) {
		return cell
	}
	return formula.ReplaceAllString(cell, "$1'$2")
}
