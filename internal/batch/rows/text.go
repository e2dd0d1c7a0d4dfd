package rows

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mostRowBytes bounds a line, and a cell whose closing quote is missing.
const mostRowBytes = 1 << 20

// openText opens a delimited file or JSON Lines.
func openText(content *io.SectionReader, extension string, opt Options) (header, records, error) {
	fallback, err := htmlindex.Get(cmp.Or(opt.Encoding, "utf-8"))
	if err != nil {
		return header{}, nil, faultAt(0, "--encoding takes a name that browsers know, such as windows-1252, shift_jis, gbk or utf-16le, and %q is none", opt.Encoding)
	}
	start := func() *lines {
		scanner := bufio.NewScanner(transform.NewReader(io.NewSectionReader(content, 0, content.Size()), unicode.BOMOverride(fallback.NewDecoder())))
		scanner.Buffer(nil, mostRowBytes)
		scanner.Split(anyLineEnd)
		return &lines{scanner: scanner}
	}
	first, err := start().nextFilled()
	switch isJSON := extension == ".jsonl" || extension == ".ndjson" || extension == ".json"; {
	case errors.Is(err, io.EOF):
		return header{}, nil, faultAt(0, "there are no rows in it")
	case err != nil:
		return header{}, nil, err
	case isJSON || strings.HasPrefix(first, `{"`):
		return openJSONLines(start, opt)
	}
	return openDelimited(start, first, opt)
}

// anyLineEnd splits at \n, \r\n, \r, and the \r\r\n of a file that was converted twice.
func anyLineEnd(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), bytes.TrimSuffix(data, []byte("\x1a")), nil // DOS end of file
	case end < 0, data[end] == '\r' && len(data) < end+3 && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\r\n")):
		return end + 3, data[:end], nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// lines reads a text's lines, and counts them.
type lines struct {
	scanner *bufio.Scanner
	number  int
}

func (l *lines) next() (string, error) {
	l.number++
	if !l.scanner.Scan() {
		if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
			return "", faultAt(l.number, "the line is longer than %d MB, so this is not a table; save the rows as CSV, JSON Lines or xlsx", mostRowBytes>>20)
		}
		return "", cmp.Or(l.scanner.Err(), io.EOF)
	}
	switch line := l.scanner.Text(); {
	case strings.Contains(line, "\x00"):
		return "", faultAt(l.number, "this is not text in UTF-8; if it is UTF-16 without a byte order mark, add --encoding utf-16le or utf-16be")
	case strings.ContainsRune(line, utf8.RuneError):
		return "", faultAt(l.number, "the text is not UTF-8, or a character was lost when it was converted; save it as \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252")
	default:
		return line, nil
	}
}

func (l *lines) nextFilled() (string, error) {
	for {
		line, err := l.next()
		if line = trim(line); line != "" || err != nil {
			return line, err
		}
	}
}
