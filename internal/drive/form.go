package drive

import (
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/progress"
	"github.com/errand-gui/errand/internal/ui"
)

// A Form is what was entered in this document since the last step with an
// effect, so that it can be read again before the next.
type Form struct {
	Fields []*Field
	// Last is the field that was filled last, for breaking ties.
	Last ui.ID
	// acting is the step whose action has not come to rest; what changes meanwhile is its doing.
	acting *Step
}

// A Field is one that a step has set and verified.
type Field struct {
	// Move and Step are the step that set it, before and after its inputs were substituted.
	Move progress.Move
	Step contract.Step
	Spec match.Spec
	ID   ui.ID
	// Held is what it held when it was verified, and Now what it was last seen to hold.
	Held, Now string
	// Replaced is set when its node is gone; Changed, when a later step's action changed or replaced it.
	Replaced, Changed bool
	// Wrote is set when setting it caused a writing request.
	Wrote bool

	by *Step
}

// Differs reports whether the field no longer shows what it was given.
func (f *Field) Differs() bool { return f.Replaced || f.Now != f.Held }

func (f *Form) ids() (ids []ui.ID) {
	for _, each := range f.Fields {
		if !each.Replaced {
			ids = append(ids, each.ID)
		}
	}
	return ids
}

// compare notes which fields have changed, and whose doing that is.
func (f *Form) compare(v View) {
	for _, each := range f.Fields {
		now, there := v.Values[each.ID]
		if each.Replaced || (there && now == each.Now) {
			continue
		}
		each.Replaced, each.Now = !there, now
		// Entering one field's text does not empty another; a page that starts late does.
		if by := f.acting; by != nil && by != each.by && by.For != progress.Restoring {
			each.Changed = each.Changed || match.UseOf(by.Spec.Op) != match.Filling || now != ""
		}
	}
	if v.Quiet {
		f.acting = nil
	}
}

// Form returns that of the page.
func (s *Step) Form() *Form { return &s.driver.Page.Form }

// Remember notes a field that the step has set and verified.
func (s *Step) Remember(spec match.Spec, n *ui.Node) {
	f := s.Form()
	f.Last = n.ID
	f.Fields = slices.DeleteFunc(f.Fields, func(old *Field) bool {
		return old.ID == n.ID || (old.Replaced && old.Spec.Target.String() == spec.Target.String())
	})
	if s.For != progress.Reacting {
		f.Fields = append(f.Fields, &Field{Move: s.Move, Step: s.Spec, Spec: spec, ID: n.ID, Held: n.State(), Now: n.State(), Wrote: len(s.Writes()) > 0, by: s})
	}
}
