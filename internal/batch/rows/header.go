package rows

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/errand-gui/errand/internal/batch/rows/xlsx"
)

// headerDepth is how many records may stand above the header.
const headerDepth = 50

// Fold removes the differences between "First name *", first_name and firstName.
func Fold(heading string) string {
	folded := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) {
			return r
		}
		return -1
	}, cases.Fold().String(norm.NFKC.String(heading)))
	if folded == "" {
		return heading
	}
	return folded
}

// A header is the record that names the columns.
type header struct {
	record
	// named lists the positions that have a heading, and wanted those that the caller uses.
	named, wanted []int
	missing       []string
	// above counts the records before it, and widest is the fullest of them.
	above  int
	widest record
	title  string
	// inSheet is set where a row does not spell out its empty cells, and each has a name.
	inSheet bool
}

func headerOf(r record, opt Options) header {
	h := header{record: r}
	folded := make([]string, len(r.cells))
	for at, cell := range r.cells {
		if cell != "" {
			h.named, folded[at] = append(h.named, at), Fold(cell)
		}
	}
	for i, name := range slices.Concat(opt.Need, opt.May) {
		switch at := slices.Index(folded, Fold(name)); {
		case at >= 0 && !slices.Contains(h.wanted, at):
			h.wanted = append(h.wanted, at)
		case at < 0 && i < len(opt.Need):
			h.missing = append(h.missing, name)
		}
	}
	return h
}

// beats reports whether h is the more likely header. A title may hold a wanted word too, but stands alone.
func (h header) beats(other header) bool {
	if len(h.wanted) != len(other.wanted) {
		return len(h.wanted) > len(other.wanted)
	}
	return len(other.named) <= 1 && len(h.named) > len(other.named)
}

func (h header) fits() bool { return len(h.missing) == 0 && len(h.wanted) > 0 }

// findHeader returns the most likely header, and the error that cut the search short, if any.
func findHeader(next records, opt Options) (best header, err error) {
	var widest record
	var title []string
	for above := range headerDepth {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return best, err
		}
		if h := headerOf(r, opt); h.beats(best) {
			best, best.above, best.widest = h, above, widest
			best.title = strings.Join(title, " ")
		}
		title = append(title, strings.Fields(strings.Join(r.cells, " "))...)
		if r.filled() > widest.filled() {
			widest = r
		}
	}
	return best, nil
}

func (r record) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// accept says why the header cannot be used, or else moves a fresh reading past it.
func (h header) accept(fresh records, opt Options) error {
	if err := h.mistake(opt); err != nil {
		return err
	}
	for range h.above + 1 {
		if _, err := fresh(); err != nil {
			return err
		}
	}
	return nil
}

func (h header) mistake(opt Options) error {
	switch {
	case len(h.named) == 0:
		return faultAt(0, "there are no rows in it")
	case len(h.missing) > 0:
		return faultAt(h.line, "there is no column for %s; %s; name the columns in a header, or give a value for all rows with --input", quoted(h.missing), h.listing())
	case len(h.wanted) == 0:
		return faultAt(h.line, "no column is one of the contract's inputs (%s); %s; name the columns as the inputs are named", quoted(opt.May), h.listing())
	case len(h.named) >= 3 && h.widest.filled() >= len(h.named):
		return faultAt(h.widest.line, "this looks like a row, but the header is below it, on line %d; move the header up, or remove this line", h.line)
	}
	for _, at := range h.wanted {
		for _, other := range h.named {
			if other != at && Fold(h.cells[other]) == Fold(h.cells[at]) {
				return faultAt(h.line, "columns %d and %d (%q and %q) have the same name; rename one", at+1, other+1, h.cells[at], h.cells[other])
			}
		}
	}
	return nil
}

// listing shows the headings, unless none is a wanted one: the line may then be a row, with a password in it.
func (h header) listing() string {
	var names []string
	for _, at := range h.named {
		names = append(names, h.cells[at])
	}
	if len(h.wanted) == 0 && slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, "0123456789@") }) {
		return "the file seems to have no header"
	}
	return "the columns are " + quoted(names)
}

func quoted(names []string) string {
	const most = 20
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, fmt.Sprintf("%.60q", name))
	}
	if len(names) > most {
		shown = append(shown, "and "+strconv.Itoa(len(names)-most)+" more")
	}
	return strings.Join(shown, ", ")
}

// repeatedBy reports whether a record is the header again, as in files that were joined.
func (h header) repeatedBy(r record) bool {
	return h.line > 0 && !slices.ContainsFunc(h.named, func(at int) bool {
		return at >= len(r.cells) || !strings.EqualFold(r.cells[at], h.cells[at])
	})
}

// units matches the cells of a line that only says what the columns are measured in.
var units = regexp.MustCompile(`^(\s*([(\[][^\d)\]]+[)\]]|[\p{Sc}%]|°[CF]|[kmc]?[gm]|USD|EUR|GBP))+\s*$`)

// check says why a record cannot be taken for a row.
func (h header) check(r record) error {
	if !h.inSheet && len(r.cells) > len(h.cells) && (record{cells: r.cells[len(h.cells):]}).filled() > 0 {
		return faultAt(r.line, "this line has %d cells, and the header %d; put quotes around a value that holds the separator", len(r.cells), len(h.cells))
	}
	gaps := false
	for _, at := range h.wanted {
		switch {
		case r.faults[at] != "" && h.inSheet:
			return faultAt(r.line, "the cell %s, under %q, %s", xlsx.CellName(at, r.line), h.cells[at], r.faults[at])
		case r.faults[at] != "":
			return faultAt(r.line, "%q %s", h.cells[at], r.faults[at])
		case at >= len(r.cells) && !h.inSheet:
			return faultAt(r.line, "this line ends before the column %q; complete it, or remove it if it is not a row", h.cells[at])
		case at >= len(r.cells) || r.cells[at] == "":
			gaps = true
		}
	}
	if gaps && r.line == h.line+1 && h.line > 0 && units.MatchString(strings.Join(r.cells, " ")) {
		return faultAt(r.line, "this looks like a line of units, not a row; remove it")
	}
	return nil
}

// trim removes the spaces around a cell, invisible ones too.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}
