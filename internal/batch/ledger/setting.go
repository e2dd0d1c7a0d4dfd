package ledger

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// A Setting is all but its cells that says what work a row is. Its JSON is stored, so a tag never changes.
type Setting struct {
	Goal string `json:"goal"`
	// Site is the origin of Start.
	Site  string `json:"site"`
	Start string `json:"start,omitempty"`
	// Inputs is a digest of the inputs that all rows share, and Fixed one of the values that the steps spell out.
	Inputs string `json:"inputs"`
	Fixed  string `json:"fixed,omitempty"`
	// Account is a digest of the session and the setup. Secrets has one for each shared secret whose value is at hand.
	Account string            `json:"account,omitempty"`
	Secrets map[string]string `json:"secrets,omitempty"`
	// Key is the contract's, Contract its path, and Steps a digest of the whole.
	Key      string `json:"key,omitempty"`
	Contract string `json:"contract,omitempty"`
	Steps    string `json:"steps"`

	// File is the table's path, and Saved when it was last written.
	File  string `json:"file,omitempty"`
	Saved int64  `json:"saved,omitempty"`
	Sheet string `json:"sheet,omitempty"`
	Title string `json:"title,omitempty"`
	// OneOfMany is set if another sheet of the workbook could have been meant.
	OneOfMany bool `json:"-"`

	// Partial marks one from format 1, which has only the goal, the site, the inputs and the steps.
	Partial bool `json:"partial,omitempty"`
}

// Digest is a short digest of plain data. Digests are stored, so how they are made never changes.
func Digest(value any) string {
	data, _ := json.Marshal(value) // it is only given plain data
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

// Table names the file, and its sheet.
func (s Setting) Table() string {
	if s.Sheet == "" {
		return s.File
	}
	return fmt.Sprintf("%s (sheet %s)", s.File, s.Sheet)
}

// identity leaves out what may change from run to run of the same work.
func (s Setting) identity() string {
	s.Contract, s.Steps, s.Saved = "", "", 0
	return Digest(s)
}

// bearsOn reports whether rows in the two settings could be the same work at all.
func (s Setting) bearsOn(past Setting) bool {
	return s.Goal == past.Goal || (s.Site == past.Site && (past.Partial || s.Start == past.Start || s.Contract == past.Contract || s.sameFile(past)))
}

// A Difference is a reason why a row with the values of an earlier one may be other work.
type Difference struct {
	Text string
	// OfContract is set if it is in the contract or its inputs, and not in the table.
	OfContract bool
}

func (s Setting) differences(past Setting) (found []Difference) {
	note := func(differs, ofContract bool, format string, args ...any) {
		if differs {
			found = append(found, Difference{fmt.Sprintf(format, args...), ofContract})
		}
	}
	note(s.Site != past.Site, true, "the site was %s, and is now %s", past.Site, s.Site)
	note(s.Goal != past.Goal, true, "the goal was %q", past.Goal)
	note(s.Inputs != past.Inputs, true, "the inputs that all rows share were different")
	note(past.Sheet == "" && s.OneOfMany, false, "the workbook has several sheets, and they may have come from another")
	if past.Partial {
		return found
	}
	note(s.Site == past.Site && s.Start != past.Start, true, "the start was %s", past.Start)
	note(s.Fixed != past.Fixed, true, "the steps entered other fixed values, or went to other addresses")
	note(s.Account != past.Account || otherSecrets(s.Secrets, past.Secrets), true, "the sign-in was different, so it may have been another account")
	note(s.Key != past.Key, true, "the contract's key was %q", past.Key)
	note(len(found) == 0 && s.Steps != past.Steps && s.Contract != past.Contract, true, "the contract was %s, with other steps", past.Contract)
	note(!s.sameFile(past), false, "the file was %s", past.File)
	note(eitherOr(s.Sheet, past.Sheet), false, "the sheet was %q", past.Sheet)
	note(eitherOr(s.Title, past.Title), false, "the title above the header was %q", past.Title)
	return found
}

// eitherOr reports whether both are given, and differ. Saving in another format adds a sheet's name, or drops it.
func eitherOr(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }

func otherSecrets(now, past map[string]string) bool {
	for name, digest := range now {
		if eitherOr(digest, past[name]) {
			return true
		}
	}
	return false
}

// untouched reports whether the table's file is still as it was.
func (s Setting) untouched() bool {
	info, err := os.Stat(s.File)
	return err == nil && info.ModTime().UnixNano() == s.Saved
}

var tableExtension = regexp.MustCompile(`(?i)\.(csv|tsv|txt|xls[xm]|jsonl?|ndjson)$`)

// sameFile holds for one that was saved in another format, or was moved. A copy may be next month's.
func (s Setting) sameFile(past Setting) bool {
	stem := func(file string) string { return tableExtension.ReplaceAllString(file, "") }
	if stem(s.File) == stem(past.File) {
		return true
	}
	_, err := os.Stat(past.File)
	return err != nil && s.Saved == past.Saved
}
