package contract

import (
	"fmt"
	"strings"
)

// A Problem is one mistake in a contract.
type Problem struct {
	File string `json:"file,omitempty"`
	// Line counts from 1; it is 0 for a mistake of the whole file.
	Line int `json:"line,omitempty"`
	// Key is the path to the mistake, such as steps[2].click. Lists count
	// from 1, as step numbers do.
	Key     string `json:"key,omitempty"`
	Message string `json:"message"`
}

func (p Problem) Error() string {
	place := p.File
	switch {
	case p.Line > 0 && place == "":
		place = fmt.Sprintf("line %d", p.Line)
	case p.Line > 0:
		place = fmt.Sprintf("%s:%d", place, p.Line)
	}
	var b strings.Builder
	for _, part := range []string{place, p.Key} {
		if part != "" {
			b.WriteString(part + ": ")
		}
	}
	return b.String() + p.Message
}

// Problems is the error of the parser: every mistake, in the order of the file.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}
