package engine

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/operation"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/widget"
)

// readyForm comes before a step's first action. It leaves the last field, and if the action may
// send the form, reads each field back and sets it again, once. It reports whether it touched the page.
func (s *step) readyForm(ctx context.Context, in drive.Intent) (touched bool, err error) {
	sending := widget.SendingOf(s.Spec.Op, s.Effect, in)
	if touched, err = s.leave(ctx, in, sending); touched || err != nil || !sending.Now(in) {
		return touched, err
	}
	var disputed []widget.Loss
	for _, field := range slices.Clone(s.Form().Fields) {
		spec, _ := s.Plan.Step(field.Move.Step) // it was expanded before
		renewed := !slices.Equal(spec.Values, field.Step.Values) && field.Disputed
		if !renewed && !sending.Concerns(field, in) {
			continue
		}
		loss, err := widget.Lost(ctx, s.Step.Step, field)
		switch {
		case err != nil:
			return touched, err
		case loss == nil:
			continue
		case !renewed && (s.restored || field.Wrote):
			disputed = append(disputed, *loss)
			continue
		}
		again := s.run.beginAs(field.Move, settingAgain(field, spec), progress.Restoring)
		if err := operation.Do(ctx, again.Step); err != nil {
			return touched, err
		}
		again.close(nil)
		if _, err := s.leave(ctx, in, sending); err != nil {
			return touched, err
		}
		touched = true
		s.Passed("%s had lost its value, and was set again", s.Writer().Name(loss.Node))
	}
	if len(disputed) > 0 {
		return touched, widget.Dispute(s.Step.Step, disputed)
	}
	if touched {
		s.restored = true
		s.Restart()
		return true, nil
	}
	for _, field := range s.Form().Fields {
		field.Offered = true
	}
	return false, nil
}

// leave takes the focus from the field that was just filled, as a part of the step that filled it.
func (s *step) leave(ctx context.Context, next drive.Intent, sending widget.Sending) (touched bool, err error) {
	form := s.Form()
	field := form.Open
	if field == nil || (sending == widget.SendsNothing && widget.KeepsFocus(field, next)) {
		return false, nil
	}
	form.Open = nil
	leaving := s.run.beginAs(field.Move, settingAgain(field, field.Step), progress.Restoring)
	if touched, err = widget.Leave(ctx, leaving.Step.Step, field, next, sending); touched {
		leaving.close(nil)
		s.Restart()
	}
	return touched, err
}

// settingAgain is the step that gives a field its value back, and does no more.
func settingAgain(field *drive.Field, step contract.Step) contract.Step {
	step.Effect, step.Expect, step.Dialog, step.Target = "", nil, nil, &field.Spec.Target
	if match.UseOf(step.Op) == match.Filling {
		if step.Append {
			step.Values = []string{field.Held}
		}
		step.Op, step.Append = contract.Fill, false
	}
	return step
}
