package record

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/contract/parse"
	"github.com/errand-gui/errand/internal/evidence"
)

// Mended returns a contract with a replay's repairs. One for a step that now reads otherwise is left out.
func Mended(c *contract.Contract, repairs []api.Mend) *contract.Contract {
	mended := *c
	mended.Steps = slices.Clone(c.Steps)
	for _, repair := range repairs {
		if repair.Step < 1 || repair.Step > len(mended.Steps) {
			continue
		}
		if target := evidence.Targets(&mended.Steps[repair.Step-1])[repair.Key]; target != nil && *target != nil && (*target).String() == repair.From.String() {
			*target = &repair.To
		}
	}
	return &mended
}

// Update writes repairs into a recording's files. It keeps the author's comments and layout, or changes nothing.
func Update(path string, given map[string]string, repairs []api.Mend) error {
	parse := func(text []byte) (*contract.Contract, error) {
		return parse.With(path, text, parse.Options{Given: slices.Collect(maps.Keys(given))})
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	c, err := parse(text)
	if err != nil {
		return err
	}
	file, err := evidence.Load(evidence.PathFor(path))
	if err != nil {
		return err
	}
	aligned := file.Align(c.Steps)
	for _, repair := range repairs {
		mended := Mended(c, []api.Mend{repair})
		text, err = respelt(text, repair, func(text []byte) bool {
			read, err := parse(text)
			return err == nil && bytes.Equal(contract.Format(read), contract.Format(mended))
		})
		if err != nil {
			return fmt.Errorf("step %d of %s %w", repair.Step, path, err)
		}
		if c = mended; repair.Step <= len(aligned) && aligned[repair.Step-1] != nil {
			if control := aligned[repair.Step-1].Controls[repair.Key]; control != nil {
				// The crop shows the old words.
				control.Target, control.Name, control.Crop = repair.To, repair.To.Text+repair.To.Name, nil
			}
		}
	}
	if err := replaceFile(path, text); err != nil || file == nil {
		return err
	}
	return replaceFile(evidence.PathFor(path), file.Encode())
}

// respelt tries the new target in each place that spells the old one, until the text reads as it should.
func respelt(text []byte, repair api.Mend, right func([]byte) bool) ([]byte, error) {
	spellings := []string{repair.From.String(), contract.FormatTarget(repair.From)}
	if words := repair.From.Text; words != "" {
		spellings = append(spellings, words, `"`+words+`"`, "'"+strings.ReplaceAll(words, "'", "''")+"'")
	}
	for _, old := range spellings {
		for from := 0; ; from++ {
			at := bytes.Index(text[from:], []byte(old))
			if at < 0 {
				break
			}
			from += at
			if tried := slices.Concat(text[:from], []byte(contract.FormatTarget(repair.To)), text[from+len(old):]); right(tried) {
				return tried, nil
			}
		}
	}
	return nil, errors.New("is not written as errand writes it, so nothing was updated; make the change by hand")
}
