package repl

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The most that one call returns. A script that writes without end must not fill this process.
const (
	mostText       = 1 << 20
	mostImageBytes = 32 << 20
)

// An output is what one call of a tool returns.
type output struct {
	written, logged []byte
	// last is the last expression's value, or the error.
	last       string
	failed     bool
	images     [][]byte
	imageBytes int
	meta       map[string]any
}

// add keeps one byte too many, by which text knows that something was cut.
func add(to []byte, text string) []byte {
	return append(to, text[:max(0, min(len(text), mostText+1-len(to)))]...)
}

func (o *output) addImage(data []byte) error {
	if o.imageBytes+len(data) > mostImageBytes {
		return fmt.Errorf("the images of one call may have %d MB in all", mostImageBytes>>20)
	}
	o.images, o.imageBytes = append(o.images, data), o.imageBytes+len(data)
	return nil
}

func (o *output) text() string {
	parts := []string{string(o.written), strings.TrimSuffix(string(o.logged), "\n"), o.last}
	for i, part := range parts {
		if len(part) > mostText {
			parts[i] = strings.ToValidUTF8(part[:mostText], "") + fmt.Sprintf("\n[cut at %d MB]", mostText>>20)
		}
	}
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
	if len(o.images) > 0 {
		return text
	}
	return cmp.Or(text, "undefined")
}

func imageType(data []byte) string {
	if bytes.HasPrefix(data, []byte{0xff, 0xd8}) {
		return "image/jpeg"
	}
	return "image/png"
}
