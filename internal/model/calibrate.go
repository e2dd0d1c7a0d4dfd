package model

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/choice/labelled"
	"github.com/errand-gui/errand/internal/choice/words"
)

// A Calibration is how one model does on labelled choices.
type Calibration struct {
	// Name is vocabulary, local, jev or openai.
	Name string `json:"name"`
	// Variable is where a proposed threshold goes.
	Variable string `json:"variable,omitempty"`
	// WithVocabulary is the model as a task uses it, and Alone without synonyms.
	WithVocabulary labelled.Report `json:"with_vocabulary"`
	Alone          labelled.Report `json:"alone,omitzero"`
	// Invalid counts answers that failed validation, and so picked nothing.
	Invalid int           `json:"invalid"`
	Calls   []choice.Call `json:"-"`
}

// Calibrate reads labelled choices (see [labelled.Read]) and measures the
// vocabulary, then each usable model. Each is asked once an item.
func (m *Models) Calibrate(ctx context.Context, choices io.Reader) ([]Calibration, error) {
	items, err := labelled.Read(choices)
	if err != nil {
		return nil, err
	}
	if m.Picker == nil {
		return nil, errors.New("the chooser is none, so there is nothing to calibrate")
	}
	vocabulary := Calibration{Name: words.Name}
	known, err := vocabulary.ask(ctx, words.Picker{}, items)
	if err != nil {
		return nil, err
	}
	vocabulary.WithVocabulary = labelled.Measure(items, known, choice.Rule{Threshold: 1})
	all := []Calibration{vocabulary}

	for _, d := range m.Configured {
		picker, ok := m.pickers[d.Name]
		if !ok {
			continue
		}
		c := Calibration{Name: d.Name, Variable: thresholdVariable(d.Name)}
		answers, err := c.ask(ctx, picker, items)
		if err != nil {
			return all, err
		}
		c.Alone = labelled.Measure(items, answers, d.Rule)
		for i := range items {
			if (choice.Rule{Threshold: 1}).Decide(known[i]) >= 0 {
				answers[i] = known[i]
			}
		}
		c.WithVocabulary = labelled.Measure(items, answers, d.Rule)
		all = append(all, c)
	}
	return all, nil
}

// ask returns the picker's probabilities for each item.
func (c *Calibration) ask(ctx context.Context, picker choice.Picker, items []labelled.Item) ([][]float64, error) {
	answers := make([][]float64, len(items))
	for i, item := range items {
		pick, err := picker.Pick(ctx, item.Want)
		c.Calls = append(c.Calls, pick.Calls...)
		if errors.Is(err, choice.ErrInvalidAnswer) {
			c.Invalid++
		} else if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
		answers[i] = pick.Probabilities
	}
	return answers, nil
}
