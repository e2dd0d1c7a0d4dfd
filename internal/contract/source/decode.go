package source

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Decode returns a file's text as UTF-8 with \n line ends, without a byte order
// mark or a Markdown fence around it. Every line keeps its number.
func Decode(data []byte) ([]byte, error) {
	text, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimLeft(text, "\ufeff")
	text = bytes.TrimSuffix(text, []byte("\x1a")) // DOS end of file
	// A file converted twice ends its lines with \r\r\n.
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = bytes.ReplaceAll(text, []byte(end), []byte("\n"))
	}
	if i := bytes.IndexByte(text, 0); i >= 0 {
		return nil, ProblemAt(lineOf(text, i), "this is not a text file; save it as plain text in UTF-8")
	}
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			return nil, ProblemAt(lineOf(text, i), "the text is not UTF-8 or UTF-16; save the file as UTF-8")
		}
		i += size
	}
	return unfence(text)
}

func lineOf(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

func toUTF8(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")) {
		return nil, ProblemAt(0, "the text is UTF-32; save the file as UTF-8")
	}
	// Without a byte order mark, UTF-16 shows by its first character, which is ASCII in YAML and JSON.
	var order unicode.Endianness
	switch {
	case len(data) < 2:
		return data, nil
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		order = unicode.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		order = unicode.BigEndian
	default:
		return data, nil
	}
	utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
	text, _ := utf16.NewDecoder().Bytes(data) // it replaces what it cannot read, which then does not encode back
	if back, _ := utf16.NewEncoder().Bytes(text); !bytes.Equal(back, data) {
		return nil, ProblemAt(0, "the text looks like UTF-16 but is damaged or cut short; save the file as UTF-8")
	}
	return text, nil
}

var openingFence = regexp.MustCompile("^[ \t\n]*?(?m:^)( *(?:```+|~~~+))[^`\n]*")

func unfence(text []byte) ([]byte, error) {
	m := openingFence.FindSubmatchIndex(text)
	if m == nil {
		return text, nil
	}
	fence, body := text[m[2]:m[3]], text[m[1]:]
	// The fence must match in indentation too: a value may hold a fence of its own.
	end := bytes.Index(body, append([]byte("\n"), fence...))
	if end < 0 {
		return nil, ProblemAt(lineOf(text, m[2]), "the Markdown fence is never closed, so the file may be cut short; close it or remove it")
	}
	rest := bytes.TrimLeft(bytes.TrimLeft(body[end+1:], " `~"), " \t\n")
	if len(rest) > 0 {
		return nil, ProblemAt(lineOf(text, len(text)-len(rest)), "there is text after the closing Markdown fence; remove it")
	}
	return append(bytes.Repeat([]byte("\n"), lineOf(text, m[2])-1), body[:end+1]...), nil
}
