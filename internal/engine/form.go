package engine

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/widget"
)

// restoreForm sets again the fields that lost their values. It reports whether it touched the page.
func (s *step) restoreForm(ctx context.Context) (touched bool, err error) {
	for _, field := range slices.Clone(s.Form().Fields) {
		if field.Changed || !field.Differs() {
			continue
		}
		n, err := widget.Lost(ctx, s.Step.Step, field)
		if err != nil {
			return touched, err
		}
		if n == nil {
			continue
		}
		if s.restored || field.Wrote {
			return touched, stop.New(api.ValueRejected, "%s has lost its value, and cannot be set again by itself, so nothing was submitted", s.Writer().Name(n)).
				At(n).Resume(stop.Steps.For("that set it first"))
		}
		again := s.run.beginAs(field.Move, settingAgain(field), progress.Restoring)
		if err := operation.Do(ctx, again.Step); err != nil {
			return touched, err
		}
		again.close(nil)
		touched = true
		s.Passed("%s had lost its value, and was set again", s.Writer().Name(n))
	}
	if touched {
		s.restored = true
		s.Restart()
	}
	return touched, nil
}

// settingAgain is the step that gives a field its value back, and does no more.
func settingAgain(field *drive.Field) contract.Step {
	step := field.Step
	step.Effect, step.Expect, step.Target = "", nil, &field.Spec.Target
	if match.UseOf(step.Op) == match.Filling {
		if step.Append {
			step.Values = []string{field.Held}
		}
		step.Op, step.Append = contract.Fill, false
	}
	return step
}
