package model

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/choice"
)

// A Check is the outcome of one real call to a model.
type Check struct {
	Description
	// OK means that it gave a valid answer; otherwise see Problem.
	OK bool `json:"ok"`
	// Right means that the answer was also the right one, however unsure.
	Right  bool          `json:"right"`
	Answer string        `json:"answer,omitempty"`
	Calls  []choice.Call `json:"calls,omitempty"`
}

// Verify puts one easy question to each configured model.
func (m *Models) Verify(ctx context.Context) []Check {
	var checks []Check
	for _, d := range m.Configured {
		check := Check{Description: d}
		if d.Problem == "" {
			var err error
			if d.Name == "text" {
				err = check.write(ctx, m.Text)
			} else {
				err = check.pick(ctx, m.pickers[d.Name])
			}
			if check.OK = err == nil; err != nil {
				check.Problem = err.Error()
			}
		}
		checks = append(checks, check)
	}
	return checks
}

func (c *Check) pick(ctx context.Context, picker choice.Picker) error {
	names := []string{"Search", "Sign out", "Print", choice.None}
	want := choice.Want{Op: "click", Words: "log out"}
	for _, name := range names[:3] {
		want.Among = append(want.Among, choice.Control{Role: "button", Name: name})
	}
	pick, err := picker.Pick(ctx, want)
	if c.Calls = pick.Calls; err != nil {
		return err
	}
	best := slices.Index(pick.Probabilities, slices.Max(pick.Probabilities))
	c.Right = choice.Rule{}.Decide(pick.Probabilities) == 1
	c.Answer = fmt.Sprintf("%q is %q (%.2f)", want.Words, names[best], pick.Probabilities[best])
	return nil
}

func (c *Check) write(ctx context.Context, helper choice.TextHelper) error {
	text, err := helper.Write(ctx, choice.TextRequest{
		Goal:  "Find a hotel in Lisbon",
		Field: choice.Control{Role: "textbox", Name: "City"},
	})
	if c.Calls = text.Calls; err != nil {
		return err
	}
	c.Right = strings.Contains(strings.ToLower(text.Value), "lisbon")
	if c.Answer = fmt.Sprintf("City is %.60q", text.Value); text.Declined {
		c.Answer = "declined"
	}
	return nil
}
