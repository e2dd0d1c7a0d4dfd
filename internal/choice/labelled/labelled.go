// Package labelled measures a picker on choices whose answers are known, and
// proposes its threshold.
package labelled

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/errand-gui/errand/internal/choice"
)

// An Item is a want and its right answer.
type Item struct {
	Want choice.Want
	// Answer is an index into Want.Among, or -1 when nothing should be picked.
	Answer int
	// Screen numbers the lists of controls from 0. Items that share one are not independent.
	Screen int
}

// Read reads one JSON object a line: op, want, candidates, and answer, which
// is an index into the candidates or null.
func Read(r io.Reader) ([]Item, error) {
	var items []Item
	screens := map[string]int{}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 16<<20)
	for n := 1; lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		item, err := parse(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
		screen := fmt.Sprintf("%q", item.Want.Among)
		if _, seen := screens[screen]; !seen {
			screens[screen] = len(screens)
		}
		item.Screen = screens[screen]
		items = append(items, item)
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, errors.New("there are no labelled choices")
	}
	return items, nil
}

func parse(line []byte) (Item, error) {
	var entry struct {
		Op         string           `json:"op"`
		Want       string           `json:"want"`
		Candidates []choice.Control `json:"candidates"`
		Answer     json.RawMessage  `json:"answer"`
	}
	if err := json.Unmarshal(line, &entry); err != nil {
		return Item{}, err
	}
	if entry.Op == "" || entry.Want == "" || len(entry.Candidates) == 0 {
		return Item{}, errors.New("op, want and candidates are all required")
	}
	item := Item{Want: choice.Want{Op: entry.Op, Words: entry.Want, Among: entry.Candidates}, Answer: -1}
	if string(entry.Answer) == "null" {
		return item, nil
	}
	if json.Unmarshal(entry.Answer, &item.Answer) != nil || item.Answer < 0 || item.Answer >= len(entry.Candidates) {
		return Item{}, fmt.Errorf("answer must be null, or from 0 to %d", len(entry.Candidates)-1)
	}
	return item, nil
}
