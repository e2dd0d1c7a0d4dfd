package rows

import (
	"errors"
	"io"
	"regexp"
	"strings"
)

// separatorLine is the first line by which Excel is told a file's separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"])"?$`)

// openDelimited takes the separator with which the header has the wanted columns.
func openDelimited(start func() *lines, first string, opt Options) (header, records, error) {
	separators := []string{",", ";", "\t", "|"}
	told := separatorLine.FindStringSubmatch(first)
	if told != nil {
		separators = told[1:]
	}
	from := func(separator string) records {
		s := &splitter{lines: start(), separator: separator}
		if told != nil {
			_, _ = s.nextFilled() // it was just read
		}
		return s.record
	}
	var best header
	var separator string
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

// A splitter reads records as RFC 4180 has them, and also takes a quote inside
// a bare cell (12" record) and spaces around a quoted one. encoding/csv allows
// those only by also letting an unclosed quote swallow the rows after it.
type splitter struct {
	*lines
	separator string
}

func (s *splitter) record() (record, error) {
	for {
		rest, err := s.next()
		r := record{line: s.number}
		rest = strings.TrimPrefix(rest, "\ufeff")
		for more := err == nil; more; {
			var cell string
			if cell, rest, more, err = s.cell(rest); err != nil {
				break
			}
			r.cells = append(r.cells, trim(unwrapped(cell)))
		}
		if err != nil || r.filled() > 0 {
			return r, err
		}
	}
}

// cell takes one cell from the rest of a line; more says that another follows.
func (s *splitter) cell(text string) (cell, rest string, more bool, err error) {
	rest, isQuoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	if !isQuoted {
		cell, rest, more = strings.Cut(text, s.separator)
		return cell, rest, more, nil
	}
	var b strings.Builder
	for began := s.number; ; {
		part, after, closed := strings.Cut(rest, `"`)
		b.WriteString(part)
		switch {
		case !closed:
			b.WriteByte('\n')
			if rest, err = s.next(); errors.Is(err, io.EOF) || b.Len() > mostRowBytes {
				return "", "", false, faultAt(began, `a quote opens a cell here and is never closed; close it, or write a quote that is part of a value as "" within quotes`)
			} else if err != nil {
				return "", "", false, err
			}
		case strings.HasPrefix(after, `"`):
			b.WriteByte('"')
			rest = after[1:]
		default:
			extra, rest, more := strings.Cut(after, s.separator)
			if trim(extra) != "" {
				return "", "", false, faultAt(began, `a quoted cell goes on after its closing quote; put quotes around the whole cell, and write a quote within it as ""`)
			}
			return b.String(), rest, more, nil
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
