package widget

import (
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A Sending is how likely an action is to send the form.
type Sending int

// The likelihoods.
const (
	SendsNothing Sending = iota
	MaySend              // a button of which nothing is known
	Sends                // an effect, a submit button, or Enter
)

// SendingOf judges a step's first action.
func SendingOf(op contract.Op, effect contract.Effect, in drive.Intent) Sending {
	n := in.Node
	control := n.Closest(func(up *ui.Node) bool { return up.Control })
	switch {
	case effect.BeyondLocal(), op == contract.Press && in.Action.Key.Name == "Enter":
		return Sends
	case n == nil || (op != contract.Click && op != contract.DoubleClick && op != contract.Download) || lexicon.WayOut.Is(n.Title()):
		return SendsNothing
	case control == nil:
		if lexicon.SendingOff.Any(lexicon.Phrase.Within, n.Title()) {
			return MaySend
		}
	case control.Submits:
		return Sends
	case control.Layer < 2 && control.Role != "option" && !control.Editable() && (control.Href == "" || op == contract.Download):
		return MaySend
	}
	return SendsNothing
}

// Now reports whether the form is to be read back before the action. A button may be disabled just because the page lost what was entered.
func (s Sending) Now(in drive.Intent) bool {
	return s != SendsNothing && (in.Node == nil || !in.Node.Disabled || in.View.Settled)
}

// Concerns reports whether a field has changed in a way that matters to the action.
func (s Sending) Concerns(f *drive.Field, in drive.Intent) bool {
	elsewhere := in.Node != nil && in.Node.Submits && f.Node.Form != 0 && f.Node.Form != in.Node.Form && in.Node.Layer == f.Node.Layer
	return f.Differs() && !f.Changed && !elsewhere && (s == Sends || !f.Offered)
}

// A Loss is a field that is there without its value.
type Loss struct {
	Field *drive.Field
	Node  *ui.Node
}

// Lost looks at a field that has changed. It returns nil if the field is gone, or still means the same.
func Lost(ctx context.Context, screen Screen, f *drive.Field) (*Loss, error) {
	q := ui.Query{IDs: []ui.ID{f.ID}}
	match.Ask(&q, f.Spec.Target)
	v, err := screen.Glance(ctx, q)
	if err != nil {
		return nil, err
	}
	n := v.Again(f.ID, f.Spec)
	// One that is out of sight by now is still sent, unless the page has emptied it.
	if n == nil || ((!n.Visible() || n.Behind) && (n.ID != f.ID || n.Value == "" || n.Field != ui.TextField)) {
		f.Changed = true
		return nil, nil
	}
	id, held := n.ID, n.State()
	if n.Hidden {
		n = f.Node // little is told of what is hidden
	}
	f.ID, f.Now, f.Replaced = id, held, false
	kept := held == f.Held
	switch values := f.Step.Values; {
	case kept:
	case f.Step.Append && isMoreThanText(n):
		kept = true // it cannot be set again without harm
	case len(values) == 1 && match.MayKeepFormula(n, values[0]):
		kept = true // all of it was read back when it was entered, and its result changes with other cells
	case (n.Field == ui.EditorField || n.Unwalked) && len(values) == 1 && !f.Step.Append:
		// It draws only what is in view, which changes as it scrolls.
		text, err := Content(ctx, screen, n)
		kept = err == nil && match.Keeps(n, text, values[0])
	case n.Field == ui.PickerField || (n.Field == ui.TextField && n.Value == ""):
		// A list words its choices as it likes, and a box of tags turns its text into one.
		kept = len(values) > 0 && n.Shown != "" && !slices.ContainsFunc(values, func(value string) bool { return !match.HasWords(n.Shown, value) })
	case n.Field != ui.ToggleField && n.Field != ui.SelectField:
		kept = match.Keeps(n, held, f.Held) || (len(values) == 1 && (match.Keeps(n, held, values[0]) || isOption(n, held, values[0])))
	}
	if kept {
		f.Held = held
		return nil, nil
	}
	return &Loss{f, n}, nil
}

// isOption reports whether a field that suggests has put the whole label of the wanted option in its place.
func isOption(n *ui.Node, held, wanted string) bool {
	_, fit := match.Among([]string{held}, wanted)
	return n.Role == "combobox" && fit != 0 && fit <= match.Glossed
}

// Dispute is the stop for fields that do not keep their values.
func Dispute(screen Screen, losses []Loss) error {
	var causes []string
	for _, loss := range losses {
		loss.Field.Disputed = true
		causes = append(causes, screen.Writer().Name(loss.Node)+" did not keep its value: "+holding(screen, loss.Node, loss.Field.Now, loss.Field.Step.Values))
	}
	remedies := []api.Remedy{acceptIt, stop.AnyInput.For("that gives another value"), stop.Steps.For("that set it first")}
	if first := losses[0]; first.Node.Role == "combobox" && match.UseOf(first.Field.Step.Op) == match.Filling {
		remedies = append([]api.Remedy{stop.Before.For("steps that `select` the value, as it is a list")}, remedies...)
	}
	return stop.New(api.ValueRejected, "%s; nothing was sent", strings.Join(causes, "; ")).At(losses[0].Node).Resume(remedies...)
}
