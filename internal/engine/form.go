package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// A form is what was entered in this document since the last step with an
// effect, so that it can be read again before the next.
type form struct {
	fields []*field
	// last is the field that was filled last, for breaking ties.
	last ui.ID
	// acting is the step whose action has not come to rest; what changes meanwhile is its doing.
	acting *run
}

type field struct {
	by    *run
	index int // of its step
	spec  match.Spec
	id    ui.ID
	// held is what it held when it was verified, and now what it was last seen to hold.
	held, now string
	// replaced is set when its node is gone; changed, when a later step's action changed or replaced it.
	replaced, changed bool
	// wrote is set when setting it caused a writing request.
	wrote bool
}

func (f *form) ids() (ids []ui.ID) {
	for _, each := range f.fields {
		if !each.replaced {
			ids = append(ids, each.id)
		}
	}
	return ids
}

// remember notes a field that a step has set and verified.
func (r *run) remember(spec match.Spec, n *ui.Node) {
	f := &r.page.form
	f.last = n.ID
	f.fields = slices.DeleteFunc(f.fields, func(old *field) bool {
		return old.id == n.ID || (old.replaced && old.spec.Target.String() == spec.Target.String())
	})
	if r.aside == nil {
		f.fields = append(f.fields, &field{by: r, index: r.index, spec: spec, id: n.ID, held: n.State(), now: n.State(), wrote: len(r.writes()) > 0})
	}
}

// compare notes which fields have changed, and whose doing that is.
func (f *form) compare(v view) {
	for _, each := range f.fields {
		now, there := v.Values[each.id]
		if each.replaced || (there && now == each.now) {
			continue
		}
		each.replaced, each.now = !there, now
		// Entering one field's text does not empty another; a page that starts late does.
		if by := f.acting; by != nil && by != each.by && !by.nested {
			each.changed = each.changed || useOf(by.step.Op) != match.Filling || now != ""
		}
	}
	if v.quiet {
		f.acting = nil
	}
}

// restoreForm sets again the fields that lost their values. It reports whether it touched the page.
func (r *run) restoreForm(ctx context.Context) (touched bool, err error) {
	if r.nested || r.aside != nil {
		return false, nil
	}
	for _, each := range slices.Clone(r.page.form.fields) {
		if each.changed || (!each.replaced && each.now == each.held) {
			continue
		}
		n, err := r.lost(ctx, each)
		if err != nil {
			return touched, err
		}
		if n == nil {
			continue
		}
		if r.restored || each.wrote {
			return touched, &halt{reason: api.ValueRejected, near: n, message: fmt.Sprintf(
				"%s has lost its value, and cannot be set again by itself, so nothing was submitted; resume with --steps that set it first", r.writer().Name(n))}
		}
		again := r.newRun(each.by.move)
		again.step, again.index, again.nested, again.effect = each.by.step, each.index, true, ""
		again.step.Effect, again.step.Expect, again.step.Target = "", nil, &each.spec.Target
		if useOf(again.step.Op) == match.Filling {
			again.step.Op, again.step.Append = contract.Fill, false
			if each.by.step.Append {
				again.step.Values = []string{each.held}
			}
		}
		if err := operationOf(again.step.Op).do(again, ctx); err != nil {
			return touched, err
		}
		touched = true
		r.passed("%s had lost its value, and was set again", r.writer().Name(n))
	}
	if touched {
		r.restored = true
		r.restart()
	}
	return touched, nil
}

// lost finds a field again, and returns it if it is there without its value.
func (r *run) lost(ctx context.Context, f *field) (*ui.Node, error) {
	q := ui.Query{IDs: []ui.ID{f.id}}
	match.Ask(&q, f.spec.Target)
	v, err := r.observe(ctx, q)
	if err != nil {
		return nil, err
	}
	n := v.again(f.id, f.spec)
	if n == nil || !n.Visible() || n.Behind {
		f.changed = true
		return nil, nil
	}
	held := n.State()
	if n.Field == ui.EditorField && len(f.by.step.Values) == 1 && !f.by.step.Append {
		// It draws only what is in view, which changes as it scrolls.
		if text, err := r.content(ctx, n); err == nil && match.Holds(n.Field, text, f.by.step.Values[0]) {
			f.held = held
		}
	}
	// Many a field tidies its text when it loses the focus.
	if held == f.held || (n.Editable() && held != "" && (match.Holds(n.Field, held, f.held) || match.Fold(held) == match.Fold(f.held))) {
		f.id, f.held, f.now, f.replaced = n.ID, held, held, false
		return nil, nil
	}
	return n, nil
}

// again returns a node as it is now, or the one that has taken its place.
func (v view) again(id ui.ID, spec match.Spec) *ui.Node {
	if n := v.Node(id); n != nil && n.Described {
		return n
	}
	if nodes := match.Untie(match.Find(v.Snapshot, spec).Nodes, spec, nil); len(nodes) == 1 {
		return nodes[0]
	}
	return nil
}

// reread waits for the action to come to rest, and returns the control as it then is, or nil.
func (r *run) reread(ctx context.Context, q *quest, f found) (*ui.Node, view, error) {
	r.restart()
	v, err := r.rest(ctx, ui.Query{IDs: []ui.ID{f.node.ID}})
	if err != nil || v.Document != f.view.Document {
		return nil, v, err
	}
	if n := v.Node(f.node.ID); n != nil && n.Described {
		return n, v, nil
	}
	query := ui.Query{IDs: q.also}
	match.Ask(&query, q.Target)
	if v, err = r.observe(ctx, query); err != nil {
		return nil, v, err
	}
	return v.again(0, q.Spec), v, nil
}

// slowAnswer is how long a control has to change, when its page hears from the server by a stream, which no wait follows.
const slowAnswer = 1500 * time.Millisecond

// rereadChanged is reread for a click that should change the control's state.
func (r *run) rereadChanged(ctx context.Context, q *quest, f found) (*ui.Node, error) {
	for end := time.Now().Add(min(slowAnswer, r.step.Limit()/2)); ; {
		n, _, err := r.reread(ctx, q, f)
		if err != nil || n == nil || n.Hidden || n.Checked != f.node.Checked || n.Selected != f.node.Selected {
			return n, err
		}
		r.deadline = end
		if err := r.wait(ctx); errors.Is(err, errTimeout) {
			return n, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func (r *run) content(ctx context.Context, n *ui.Node) (string, error) {
	if n.Field != ui.EditorField {
		return n.Value, nil
	}
	ctx, cancel := r.bounded(ctx)
	defer cancel()
	value, err := r.surface.Read(ctx, n)
	text, _ := value.(string)
	return text, err
}
