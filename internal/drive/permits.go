package drive

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// Permits applies the scope, the user's cap and the caller's confirmations to one step.
type Permits struct {
	step *Step
	// allowed is set when the step's `allow` covers its control.
	allowed bool
}

// allowAction applies the policy to an action whose control is known.
func (p *Permits) allowAction(f Found, action ui.Action) error {
	s := p.step
	what := s.Spec.String()
	if f.Node != nil {
		what = string(s.Spec.Op) + " on " + s.Writer().Name(f.Node)
	}
	if err := p.AllowStep(f.Node, what); err != nil {
		return err
	}
	activates := action.Kind == ui.Click || action.Kind == ui.DoubleClick || action.Kind == ui.Attach || (action.Kind == ui.Press && s.Spec.Op == contract.Press)
	if activates && f.Node != nil {
		if err := p.allowSignalled(f, action, what); err != nil {
			return err
		}
	}
	address := s.driver.Page.URL
	if f.Node != nil && strings.Contains(f.Node.Address, "://") {
		address = f.Node.Address
	}
	if n := f.Node; n != nil && n.Role == "gridcell" && strings.HasPrefix(address, "app://") && smugglesFormula(s.Move.Step.Values, action.Text) {
		return stop.New(api.ValueRejected, "%s would run the input's text as a formula; nothing was entered", s.Writer().Name(n)).At(n).
			Resume(stop.AnyInput, stop.Steps.For(`that begin the value with = themselves, as in "={{sum}}"`))
	}
	if dialog := s.Spec.Dialog; dialog != nil && dialog.Text != nil {
		action.Text += "\n" + *dialog.Text
	}
	return s.driver.plan.AllowSecrets(action.Text, address)
}

var formula = regexp.MustCompile(`^\s*(=|[-+].*\()`)

// smugglesFormula reports whether a text is a formula only by what an input or a read has put at its start.
func smugglesFormula(written []string, text string) bool {
	return len(written) == 1 && strings.HasPrefix(strings.TrimSpace(written[0]), "{{") && formula.MatchString(text)
}

// allowSignalled applies the policy to what a control's words say that it does. If the caller named them, only the user's cap binds.
func (p *Permits) allowSignalled(f Found, action ui.Action, what string) error {
	s := p.step
	for _, effect := range policy.EffectsOf(f.Node) {
		if err := s.driver.plan.Scope.Cap.CheckEffect(effect); err != nil {
			return err
		}
		if (!f.Loose && !s.Move.Loose) || slices.Contains(policy.Signalled(f.Named), effect) {
			continue
		}
		if err := p.AllowEffect(effect, what+", which was not named exactly,"); err != nil {
			return err
		}
		if !s.Effect.BeyondLocal() {
			s.Effect = effect
		}
	}
	likely := policy.LikelyEffects(f.Node, action.Key.Name == "Enter", nil)
	if len(likely) > 0 && (s.Move.Unsure || (f.Unsure && !s.Spec.Effect.BeyondLocal())) {
		return p.confirmed(fmt.Sprintf("%s has the effect %s", what, likely[0]), "and the model that chose it did not say how sure it is")
	}
	return nil
}

// AllowStep applies the step's own effect, its `allow`, and scope.confirm_risky. The control may be nil.
func (p *Permits) AllowStep(control *ui.Node, what string) error {
	s, scope := p.step, p.step.driver.plan.Scope
	var name string
	if control != nil {
		name = match.NameOf(control)
	}
	// A step that has begun goes on to its other controls, such as a list's options.
	p.allowed = (p.allowed && s.sent) || slices.ContainsFunc(s.Spec.Allow, func(permit contract.Permit) bool {
		return permit.URL == s.driver.Page.URL && (control == nil || match.Identical(permit.Name, name))
	})
	if p.allowed || (s.Move.Loose && scope.OnlySearches(s.Spec, control)) {
		return scope.Cap.CheckEffect(cmp.Or(s.Spec.Effect, contract.Local))
	}
	if err := p.AllowEffect(s.Spec.Effect, what); err != nil {
		if asking := stop.In(err); asking != nil && s.Spec.Allow != nil {
			asking.Cause = "the step is not authorized for this control at this address: " + asking.Cause
		}
		return err
	}
	// An effect that is out of scope has just been confirmed, and restoring only redoes what was allowed.
	if !scope.ConfirmRisky || !scope.AllowsEffect(s.Spec.Effect) || s.For == progress.Restoring || s.Move.IsStart() {
		return nil
	}
	if risk := policy.Risk(s.Spec, control); risk != "" {
		return p.confirmed(fmt.Sprintf("%s is risky, as %s", what, risk), "and is not authorized at this address")
	}
	return nil
}

// AllowEffect stops the task unless the scope lists an effect, or the caller has confirmed it.
func (p *Permits) AllowEffect(effect contract.Effect, what string) error {
	effect, scope := cmp.Or(effect, contract.Local), p.step.driver.plan.Scope
	if err := scope.Cap.CheckEffect(effect); err != nil || scope.AllowsEffect(effect) || p.step.Move.IsStart() {
		return err
	}
	asked := fmt.Sprintf("%s has the effect %s", what, effect)
	key, items := p.forEveryItem(string(effect))
	if key == "" {
		return p.confirmed(asked, "which scope.effects does not list")
	}
	err := p.confirmed(key, "")
	if asking := stop.In(err); asking != nil {
		asking.Cause = asked + items + " which scope.effects does not list"
	}
	return err
}

func (p *Permits) confirmed(asked, why string) error {
	d := p.step.driver
	if asked = d.plan.Secrets.Mask(asked); slices.Contains(d.log.Progress().Confirmed, asked) {
		return nil
	}
	s := stop.New(api.EffectNotAllowed, "%s, %s", asked, why).After("if the user wants that,").Resume(stop.Confirm)
	s.Asked = asked
	return s
}
