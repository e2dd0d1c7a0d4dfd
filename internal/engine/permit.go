package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// allowStep applies the step's own effect, its `allow`, and scope.confirm_risky. The control may be nil.
func (r *run) allowStep(control *ui.Node, what string) error {
	var name string
	if control != nil {
		name = match.NameOf(control)
	}
	// A step that has begun goes on to its other controls, such as a list's options.
	r.permitted = (r.permitted && r.sent) || slices.ContainsFunc(r.step.Allow, func(p contract.Permit) bool {
		return p.URL == r.page.url && (control == nil || match.Identical(p.Name, name))
	})
	if r.permitted || r.searches(control, name) {
		return r.scope.Cap.CheckEffect(cmp.Or(r.step.Effect, contract.Local))
	}
	if err := r.allowEffect(r.step.Effect, what); err != nil {
		if h := (*halt)(nil); errors.As(err, &h) && r.step.Allow != nil {
			h.message = "the step is not authorized for this control at this address: " + h.message
		}
		return err
	}
	// An effect that is out of scope has just been confirmed, and a nested step only redoes what was allowed.
	if !r.scope.ConfirmRisky || !r.scope.AllowsEffect(r.step.Effect) || r.nested || r.move.isStart() {
		return nil
	}
	risk := r.risk(control, name)
	asked := r.secrets.Mask(fmt.Sprintf("%s is risky, as %s", what, risk))
	if risk == "" || slices.Contains(r.progress.Confirmed, asked) {
		return nil
	}
	r.update(func(p *Progress) { p.Asked = asked })
	return &halt{reason: api.EffectNotAllowed, message: asked + ", and is not authorized at this address; if the user wants that, resume with --confirm"}
}

// risk says what makes the step risky, if anything does.
func (r *run) risk(control *ui.Node, name string) string {
	key, _ := contract.ParseKey(r.step.Arg) // only a press has one
	clicks := r.step.Op == contract.Click || r.step.Op == contract.DoubleClick || r.step.Op == contract.Download
	switch word := policy.RiskyWord(name); {
	case r.step.Op == contract.Scroll || r.step.Op == contract.SwitchTab:
	case r.step.Effect.BeyondLocal():
		return "it has the effect " + string(r.step.Effect)
	case r.step.Op == contract.Upload:
		return "it gives the page files"
	case r.step.Dialog != nil && r.step.Dialog.Accept:
		return "it accepts a dialog"
	case word != "":
		return fmt.Sprintf("its name holds %q", word)
	case r.step.Op == contract.Press && (key.Name == "Enter" || key.Name == "Space" || key.Name == " "):
		return "that key may submit a form"
	case clicks && control.Closest(func(up *ui.Node) bool { return up.Submits }) != nil:
		return "it submits a form"
	}
	return ""
}

// searches reports whether goal mode is only sending a search. Under confirm_risky, listing `press` allows that.
func (r *run) searches(control *ui.Node, name string) bool {
	return r.scope.ConfirmRisky && r.move.Loose && r.step.Effect == contract.Submit && slices.Contains(r.scope.Actions, contract.Press) && policy.RiskyWord(name) == "" &&
		control.Closest(func(up *ui.Node) bool { return up.Role == "search" || up.Role == "searchbox" }) != nil
}

var errUnlisted = errors.New("a candidate's label is not on the list of those that a model may be sent; resume with --pick REF")

// listed applies scope.labels to what a chooser is about to be shown.
func (t *Task) listed(among []choice.Control) ([]choice.Control, bool) {
	if t.scope.Labels == nil {
		return among, true
	}
	bare := make([]choice.Control, len(among))
	for i, control := range among {
		if !slices.Contains(t.scope.Labels, control.Name) {
			return nil, false
		}
		bare[i] = choice.Control{Role: control.Role, Name: control.Name}
	}
	return bare, true
}

// exactOptions reports whether the step's values name options to the letter, as its target names the list.
func (r *run) exactOptions() bool { return r.step.Target != nil && r.step.Target.Exact }
