package rows

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

// separatorLine is the first line by which Excel is told a file's separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"])"?$`)

// openDelimited takes the separator with which the header has the wanted columns.
func openDelimited(start func() *lines, first string, opt Options) (header, records, error) {
	separators := ",;\t|"
	told := separatorLine.FindStringSubmatch(first)
	if told != nil {
		separators = told[1]
	}
	from := func(separator rune) records {
		s := newSplitter(start(), separator)
		if told != nil {
			_, _ = s.nextFilled() // it was just read
		}
		return s.record
	}
	var best header
	var separator rune
	var cut error
	for i, each := range separators {
		h, err := findHeader(from(each), opt)
		if i == 0 || h.beats(best) || (len(h.wanted) == len(best.wanted) && h.line == best.line && len(h.cells) > len(best.cells)) {
			best, separator, cut = h, each, err
		}
	}
	if !best.fits() && cut != nil && len(best.wanted) == 0 {
		return best, nil, cut
	}
	next := from(separator)
	return best, next, best.accept(next, opt)
}

// A splitter gives encoding/csv a line at a time, and keeps those of the record that it is reading.
type splitter struct {
	*lines
	csv *csv.Reader
	raw []string
	// size counts their bytes, and last is the number of the last.
	size, last int
	unread     string
}

func newSplitter(source *lines, separator rune) *splitter {
	s := &splitter{lines: source}
	s.csv = csv.NewReader(s)
	// Lazy quotes allow one inside a bare cell, as in 12" record. They allow broken ones too, which record refuses.
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.LazyQuotes, s.csv.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return s
}

func (s *splitter) Read(p []byte) (int, error) {
	if s.unread == "" {
		if s.size > mostRowBytes {
			return 0, io.EOF
		}
		line, err := s.next()
		if err != nil {
			return 0, err
		}
		s.unread = strings.TrimPrefix(line, "\ufeff") + "\n"
		if s.unread != "\n" || len(s.raw) > 0 {
			s.raw, s.size, s.last = append(s.raw, s.unread), s.size+len(s.unread), s.number
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *splitter) record() (record, error) {
	for {
		s.raw, s.size = s.raw[:0], 0
		cells, err := s.csv.Read()
		if err != nil {
			return record{}, err
		}
		r := record{line: s.last - len(s.raw) + 1, cells: cells}
		first, _ := s.csv.FieldPos(0)
		whole, begins := strings.Join(s.raw, ""), []int{0}
		for _, line := range s.raw {
			begins = append(begins, begins[len(begins)-1]+len(line))
		}
		for i, cell := range cells {
			line, column := s.csv.FieldPos(i)
			raw := whole[min(len(whole), begins[line-first]+column-1):]
			if strings.HasPrefix(raw, `"`) && !strings.HasPrefix(raw[1:], strings.ReplaceAll(cell, `"`, `""`)+`"`) {
				return r, faultAt(r.line+line-first, `a quote opens a cell here, and is not closed at that cell's end; put quotes around the whole cell, and write a quote within it as ""`)
			}
			cells[i] = trim(unwrapped(cell))
		}
		if r.filled() > 0 {
			return r, nil
		}
	}
}

// unwrapped reads ="007", which exports write to keep a spreadsheet from dropping the zeros.
func unwrapped(cell string) string {
	if len(cell) >= 3 && strings.HasPrefix(cell, `="`) && strings.Index(cell[2:], `"`) == len(cell)-3 {
		return cell[2 : len(cell)-1]
	}
	return cell
}
