// Package rows reads a batch's rows from CSV, TSV, JSON Lines and xlsx, one at a time.
//
// Start with [Open]. Every cell is text, spelt as a person sees it. A file that
// could be read in two ways is refused, with the line and the fix.
package rows

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Options say what is wanted of a file.
type Options struct {
	// Need names the columns that must be there, and May those that are used if they are.
	Need, May []string
	// Sheet picks a workbook's sheet, and Encoding names that of a text file without a byte order mark.
	Sheet, Encoding string
	// KeepTotals takes a line that looks like one of totals for a row.
	KeepTotals bool
}

// A Row has one cell for each of its table's columns.
type Row struct {
	// Line is where it begins in the file, or its number in the sheet.
	Line  int
	Cells []string
	// Numbers has, by position, the number behind each cell of a workbook that shows it in another way.
	Numbers map[int]string
}

// A Table is an open file of rows.
type Table struct {
	// Columns are the headings, as the file spells them. A column without one is left out.
	Columns []string
	// Notes tell of what was passed over, or looks damaged. Next adds to them.
	Notes []string
	// Title is what stands above the header.
	Title string
	// Sheet is the name of a workbook's sheet, and OneOfMany is set if another has the wanted columns too.
	Sheet     string
	OneOfMany bool

	name    string
	closers []func()
	records records
	header  header
	totals  totals
	warned  bool
}

// A record is a line or a sheet's row, before the header gives it meaning.
type record struct {
	line  int
	cells []string
	// faults says, by position, why a cell has no usable value.
	faults, numbers map[int]string
}

// records returns the next record that is not empty, or io.EOF.
type records func() (record, error)

// A Fault is what keeps a file from being read.
type Fault struct {
	File    string
	Line    int
	Message string
}

func (f *Fault) Error() string {
	if f.Line == 0 {
		return f.File + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
}

func faultAt(line int, format string, args ...any) error {
	return &Fault{Line: line, Message: fmt.Sprintf(format, args...)}
}

// Open opens a file of rows, and finds its header. A mistake in the file is a [*Fault].
func Open(path string, opt Options) (*Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the rows: %w", err)
	}
	content, err := rereadable(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("cannot read the rows: %w", err)
	}
	table, err := Read(path, content, opt)
	if err != nil {
		file.Close()
		return nil, err
	}
	table.closers = append(table.closers, func() { file.Close() })
	return table, nil
}

// rereadable holds a pipe's content in memory, as the search for the header starts over.
func rereadable(file *os.File) (*io.SectionReader, error) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return io.NewSectionReader(file, 0, info.Size()), nil
	}
	data, err := io.ReadAll(file)
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

// Read is [Open] for content that is at hand. The content tells the format; the name is for messages.
func Read(name string, content *io.SectionReader, opt Options) (*Table, error) {
	t := &Table{name: name, totals: totals{kept: opt.KeepTotals}}
	magic := make([]byte, 4)
	_, _ = content.ReadAt(magic, 0) // a shorter file has none
	var err error
	switch {
	case string(magic) == "PK\x03\x04":
		err = t.openWorkbook(content, opt)
	case string(magic) == "\xd0\xcf\x11\xe0":
		err = faultAt(0, "this is an old .xls workbook, or one with a password; save it as .xlsx without a password, or as CSV")
	case opt.Sheet != "":
		err = faultAt(0, "--sheet is for an xlsx workbook, and this is not one; leave it out")
	default:
		t.header, t.records, err = openText(content, strings.ToLower(filepath.Ext(name)), opt)
	}
	if err != nil {
		t.Close()
		return nil, t.named(err)
	}
	t.Title = t.header.title
	for _, at := range t.header.named {
		t.Columns = append(t.Columns, t.header.cells[at])
	}
	if t.header.above > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("the header is on line %d, and what is above it is passed over", t.header.line))
	}
	return t, nil
}

func (t *Table) named(err error) error {
	fault := &Fault{Message: "cannot be read: " + err.Error()}
	errors.As(err, &fault)
	fault.File = t.name
	return fault
}

// Close closes the file.
func (t *Table) Close() {
	for _, each := range t.closers {
		each()
	}
	t.closers, t.records = nil, nil // a workbook's texts take room
}

// Column returns the position of the column that an input's name stands for, or -1.
func (t *Table) Column(name string) int {
	return slices.IndexFunc(t.Columns, func(heading string) bool { return Fold(heading) == Fold(name) })
}

// Next returns the next row, or io.EOF. It passes over empty rows and repeats of the header.
func (t *Table) Next() (Row, error) {
	for {
		r, err := t.records()
		if errors.Is(err, io.EOF) {
			if err = t.totals.checkLast(); err == nil {
				return Row{}, io.EOF
			}
		} else if err == nil && t.header.repeatedBy(r) {
			t.Notes = append(t.Notes[:min(len(t.Notes), 10)], fmt.Sprintf("line %d repeats the header, and is passed over", r.line))
			continue
		} else if err == nil {
			err = cmp.Or(t.totals.check(r, t.header), t.header.check(r))
		}
		if err != nil {
			return Row{}, t.named(err)
		}
		row := Row{Line: r.line, Cells: make([]string, len(t.Columns))}
		for i, at := range t.header.named {
			if at < len(r.cells) {
				row.Cells[i] = r.cells[at]
			}
			if number, ok := r.numbers[at]; ok {
				put(&row.Numbers, i, number)
			}
		}
		t.noteDamage(r)
		return row, nil
	}
}

// shortened is how a spreadsheet saves a long number, such as a telephone's, that it was not told is text.
var shortened = regexp.MustCompile(`^\d([.,]\d+)?E\+\d\d$`)

func (t *Table) noteDamage(r record) {
	for _, at := range t.header.wanted {
		if !t.warned && at < len(r.cells) && shortened.MatchString(r.cells[at]) {
			t.warned = true
			t.Notes = append(t.Notes, fmt.Sprintf("on line %d, %q is a number with an exponent; if it should have all its digits, a spreadsheet has shortened it", r.line, t.header.cells[at]))
		}
	}
}

func put(texts *map[int]string, at int, text string) {
	if *texts == nil {
		*texts = map[int]string{}
	}
	(*texts)[at] = text
}
