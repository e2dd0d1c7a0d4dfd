package drive

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// A Form is what was entered in this document since the last step with an
// effect, so that it can be read again before an action that may send it.
type Form struct {
	Fields []*Field
	// Last is the field that was filled last, for breaking ties. Open is that field until it has been left.
	Last ui.ID
	Open *Field
	// acting is the step whose action has not come to rest; what changes meanwhile is its doing.
	acting *Step
}

// A Field is one that a step has set and verified.
type Field struct {
	// Move and Step are the step that set it, before and after its inputs were substituted.
	Move progress.Move
	Step contract.Step
	Spec match.Spec
	// Node is the field as it was then, and ID what it is now.
	Node *ui.Node
	ID   ui.ID
	// Held is what it held when it was verified, and Now what it was last seen to hold.
	Held, Now string
	// Replaced is set when its node is gone; Changed, when a later step meant to change or replace it.
	Replaced, Changed bool
	// Wrote is set when setting it caused a writing request.
	Wrote bool
	// Offered is set once it has been read back before a button that may have used it up.
	Offered bool
	// Again is set when it had lost its value, and this is the second time that it was set.
	Again bool
	// Disputed is set when the task has stopped over what it holds now.
	Disputed bool

	by *Step
}

// Differs reports whether the field no longer shows what it was given.
func (f *Field) Differs() bool { return f.Replaced || f.Now != f.Held }

// Accept takes what the page made of each disputed field for its value.
func (f *Form) Accept() {
	for _, each := range f.Fields {
		if each.Disputed {
			each.Held, each.Disputed = each.Now, false
		}
	}
}

// Taken lists the fields that were set under another target.
func (f *Form) Taken(target contract.Target) (ids []ui.ID) {
	for _, each := range f.Fields {
		if !each.Changed && each.Spec.Target.String() != target.String() {
			ids = append(ids, each.ID)
		}
	}
	return ids
}

func (f *Form) ids() (ids []ui.ID) {
	for _, each := range f.Fields {
		if !each.Replaced {
			ids = append(ids, each.ID)
		}
	}
	return ids
}

// compare notes which fields have changed, and whether that was meant.
func (f *Form) compare(v View) {
	for _, each := range f.Fields {
		now, there := v.Values[each.ID]
		if each.Replaced || (there && now == each.Now) {
			continue
		}
		each.Replaced, each.Now = !there, now
		if by := f.acting; by != nil && by != each.by && by.sent && by.For != progress.Restoring {
			each.Changed = each.Changed || meantToChange(by.Spec, each.Node)
		}
	}
	if v.Quiet {
		f.acting = nil
	}
}

// meantToChange reports whether a step may change a field that another has set, as a click on Clear does.
// Setting one field is not meant to change the next, nor is leaving it.
func meantToChange(step contract.Step, field *ui.Node) bool {
	switch {
	case step.Op == contract.Press:
		key, _ := contract.ParseKey(step.Arg) // it was sent, so it is one
		return key.Name != "Tab"
	case step.Op == contract.Check || step.Op == contract.Uncheck:
		return field.Field == ui.ToggleField || field.Searches() // its group, or "all"
	case step.Op.SetsField():
		return field.Searches()
	}
	return true
}

// Form returns that of the page.
func (s *Screen) Form() *Form { return &s.driver.Page.Form }

// Remember notes a field that the step has set and verified.
func (s *Step) Remember(spec match.Spec, n *ui.Node) {
	f := s.Form()
	f.Last = n.ID
	f.Fields = slices.DeleteFunc(f.Fields, func(old *Field) bool {
		return old.ID == n.ID || ((old.Replaced || old.Node.Field == ui.ToggleField) && old.Spec.Target.String() == spec.Target.String())
	})
	if s.For == progress.Reacting {
		return
	}
	field := &Field{Move: s.Move, Step: s.Spec, Spec: spec, Node: n, ID: n.ID, Held: n.State(), Now: n.State(), Wrote: len(s.Writes()) > 0, Again: s.For == progress.Restoring, by: s}
	if f.Fields = append(f.Fields, field); n.Focused && match.UseOf(s.Spec.Op) == match.Filling && (n.Field == ui.TextField || n.Field == ui.SetField) {
		f.Open = field
	}
}
