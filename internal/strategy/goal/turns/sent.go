package turns

import (
	"cmp"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/outline"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/strategy"
	"github.com/errand-gui/errand/internal/ui"
)

// A sending is what a click or an Enter would send, as hashes.
type sending struct {
	Control string `json:"control"`
	// Values has an entry for each field of its form, which is empty for an empty field.
	Values []string        `json:"values,omitempty"`
	Effect contract.Effect `json:"effect,omitempty"`
}

// sent is what the task's records say has been sent, under any goal.
type sent struct {
	sendings []sending
	// edited counts those after which the task has changed something without sending it.
	edited int
}

func sentIn(attempts []progress.Attempt) *sent {
	s := &sent{}
	for _, a := range attempts {
		op, d := a.Move.Step.Op, decisionOf(a.Move)
		went := a.Effect.BeyondLocal() || (op.Once() && !op.SetsState() && (a.Blind || a.Wrote))
		switch {
		case a.For != progress.Course:
		case d != nil && ((a.Outcome == progress.Done && went) || (a.Outcome == progress.Abandoned && a.Committed)):
			s.sendings = append(s.sendings, d.Sending)
		case a.Outcome != progress.Done:
		case !went:
			s.edited = len(s.sendings)
		case a.Control != "":
			s.sendings = append(s.sendings, sending{Control: namePrint(a.Control)})
		}
	}
	return s
}

// namePrint stands for a control of which only the role and name in a record are known.
func namePrint(control string) string { return hash(Steady(strings.TrimSuffix(control, "'"))) }

func sends(op contract.Op) bool {
	return op == contract.Click || op == contract.Press || op == contract.Download
}

// Effect is the gravest effect that an operation on a control is likely to have, or "".
func Effect(page *strategy.Page, op contract.Op, n *ui.Node) contract.Effect {
	if !sends(op) {
		return ""
	}
	return cmp.Or(policy.LikelyEffects(n, op == contract.Press, page.Nodes)...)
}

// declared is the effect for a chosen step to declare. The loop itself reads the words of what is clicked.
func (t *Task) declared(page *strategy.Page, op contract.Op, n *ui.Node) contract.Effect {
	effects := policy.EffectsOf(policy.SetOff(n, op == contract.Press, page.Nodes))
	switch {
	case op == contract.Press:
		effects = append(effects, contract.Submit)
		return effects[max(0, slices.IndexFunc(effects, func(e contract.Effect) bool { return !t.MayCause(e) }))]
	case op == contract.Click && n.Submits && !slices.Contains(effects, contract.Submit):
		return contract.Submit
	}
	return ""
}

// sending knows a form by its fields, wherever it is shown, and any other control by its page and row.
func (t *Task) sending(page *strategy.Page, op contract.Op, n *ui.Node) sending {
	s, button := sending{Effect: Effect(page, op, n)}, policy.SetOff(n, op == contract.Press, page.Nodes)
	var names []string
	for _, field := range page.Controls {
		if field.Field == "" || field.Form != n.Form {
			continue
		}
		value := t.Mask(cmp.Or(field.State(), field.Shown))
		if value != "" && field.Password {
			value = policy.Masked
		}
		if value != "" {
			value = hash(value)
		}
		names, s.Values = append(names, Steady(t.Mask(field.Title()))), append(s.Values, value)
	}
	twins := slices.ContainsFunc(page.Controls, func(other *ui.Node) bool { return other != button && Steady(other.Title()) == Steady(button.Title()) })
	if n.Form != 0 && len(names) > 0 && !twins {
		s.Control = hash(Steady(t.Mask(button.Title())), names)
		return s
	}
	address := t.Mask(page.URL)
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	s.Control = hash(address, t.Identity(button))
	return s
}

// Spent reports whether an operation on a control would send again what the
// task has sent. A form may go again once the task has given it other values,
// unless it pays.
func (t *Task) Spent(page *strategy.Page, op contract.Op, n *ui.Node) bool {
	if t.sent == nil {
		t.sent = sentIn(t.Attempts())
	}
	if len(t.sent.sendings) == 0 || !sends(op) {
		return false
	}
	now := t.sending(page, op, n)
	name := namePrint(outline.Writer{Mask: t.Mask}.Name(policy.SetOff(n, op == contract.Press, page.Nodes)))
	for i, then := range t.sent.sendings {
		if (then.Control == now.Control || then.Control == name) && (now.Effect == contract.Pay || i >= t.sent.edited || !now.differs(then)) {
			return true
		}
	}
	return false
}

// differs reports whether a field has a value that it did not have then.
func (s sending) differs(then sending) bool {
	for i, value := range s.Values {
		if value != "" && (i >= len(then.Values) || value != then.Values[i]) {
			return true
		}
	}
	return false
}
