package engine

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/policy"
	"github.com/errand-gui/errand/internal/ui"
)

// A Sending is what a click or an Enter would send, as hashes.
type Sending struct {
	Control string `json:"control"`
	// Values has an entry for each field of its form, which is empty for an empty field.
	Values []string        `json:"values,omitempty"`
	Effect contract.Effect `json:"effect,omitempty"`
	// Edits is Trail.Edits when it was sent.
	Edits int `json:"edits,omitempty"`
}

func hash(parts ...any) string { return fmt.Sprintf("%.6x", sha256.Sum256(encode(parts))) }

// namePrint stands for a control of which only the name in a step's record is known.
func namePrint(found string) string {
	name, _, _ := strings.Cut(found, `' in "`)
	return hash(Steady(strings.TrimSuffix(name, "'")))
}

// presses returns the control that an operation on n sets off: for Enter, its form's first submit button.
func presses(sight *Sight, op contract.Op, n *ui.Node) *ui.Node {
	if op != contract.Press || n.Form == 0 {
		return n
	}
	if at := slices.IndexFunc(sight.Nodes, func(other *ui.Node) bool { return other.Submits && other.Form == n.Form }); at >= 0 {
		return sight.Nodes[at]
	}
	return n
}

func signalled(n *ui.Node) []contract.Effect {
	if n.Field != "" {
		return nil
	}
	return policy.Signalled(n.Title() + ". " + strings.Join(n.Labels, ". "))
}

// Effect is the gravest effect that an operation on a control is likely to have, or "".
func (sight *Sight) Effect(op contract.Op, n *ui.Node) contract.Effect {
	if op != contract.Click && op != contract.Press && op != contract.Download {
		return ""
	}
	if effects := signalled(presses(sight, op, n)); len(effects) > 0 {
		return effects[0]
	}
	if n.Submits || op == contract.Press {
		return contract.Submit
	}
	return ""
}

// declared is the effect for a chosen step to declare. The loop itself reads the words of what is clicked.
func (s *Scene) declared(sight *Sight, op contract.Op, n *ui.Node) contract.Effect {
	effects := signalled(presses(sight, op, n))
	switch {
	case op == contract.Press:
		effects = append(effects, contract.Submit)
		return effects[max(0, slices.IndexFunc(effects, func(e contract.Effect) bool {
			return !s.task.scope.AllowsEffect(e) || s.task.scope.Cap.CheckEffect(e) != nil
		}))]
	case op == contract.Click && n.Submits && !slices.Contains(effects, contract.Submit):
		return contract.Submit
	}
	return ""
}

// sending knows a form by its fields, wherever it is shown, and any other control by its page and row.
func (s *Scene) sending(sight *Sight, op contract.Op, n *ui.Node) Sending {
	sending, button := Sending{Effect: sight.Effect(op, n)}, presses(sight, op, n)
	var names []string
	for _, field := range sight.Controls {
		if field.Field == "" || field.Form != n.Form {
			continue
		}
		value := s.Mask(cmp.Or(field.State(), field.Shown))
		if value != "" && field.Password {
			value = policy.Masked
		}
		if value != "" {
			value = hash(value)
		}
		names, sending.Values = append(names, Steady(s.Mask(field.Title()))), append(sending.Values, value)
	}
	twins := slices.ContainsFunc(sight.Controls, func(other *ui.Node) bool { return other != button && Steady(other.Title()) == Steady(button.Title()) })
	if n.Form != 0 && len(names) > 0 && !twins {
		sending.Control = hash(Steady(s.Mask(button.Title())), names)
		return sending
	}
	address := s.Mask(sight.URL)
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	sending.Control = hash(address, s.Identity(button))
	return sending
}

// Spent reports whether an operation on a control would send again what the
// task has sent. A form may go again once the task has given it other values,
// unless it pays.
func (s *Scene) Spent(sight *Sight, op contract.Op, n *ui.Node) bool {
	trail := s.task.progress.Trail
	if len(trail.Sent) == 0 || (op != contract.Click && op != contract.Press && op != contract.Download) {
		return false
	}
	now, name := s.sending(sight, op, n), namePrint(s.task.writer().Name(presses(sight, op, n)))
	return slices.ContainsFunc(trail.Sent, func(then Sending) bool {
		if then.Control != now.Control && then.Control != name {
			return false
		}
		if now.Effect == contract.Pay || then.Edits == trail.Edits {
			return true
		}
		for i, value := range now.Values {
			if value != "" && (i >= len(then.Values) || value != then.Values[i]) {
				return false
			}
		}
		return true
	})
}
