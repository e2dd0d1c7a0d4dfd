package widget

import (
	"context"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// standIn returns what may be the step's field when nothing of its own kind has its name.
func (f *field) standIn(ctx context.Context) func(drive.View) *ui.Node {
	s := f.search
	switch {
	case s.Use == match.Filling:
		// Whoever wrote the step may not have known that the field is a list.
		return func(v drive.View) *ui.Node {
			if n := v.Again(0, match.Spec{Target: s.Target, Strict: true, Whole: s.Whole, Only: func(n *ui.Node) bool { return n.Field == ui.SelectField }}); n != nil {
				return n
			}
			return f.editorUnder(ctx, v)
		}
	case s.Use == match.Selecting && s.Target.Text != "":
		return func(drive.View) *ui.Node { return f.byCaption(ctx) }
	}
	return nil
}

// editorUnder finds the editor that follows a label which is tied to no field. An editor's own name is its maker's, such as "Code input".
func (f *field) editorUnder(ctx context.Context, v drive.View) *ui.Node {
	caption := f.search.Target
	label := v.Again(0, match.Spec{Target: caption, Strict: true, Only: func(n *ui.Node) bool { return n.Role == "label" && n.LabelFor == 0 }})
	if label == nil || caption.Text == "" {
		return nil
	}
	spec := match.Spec{Target: contract.Target{Within: &caption}, Use: match.Filling}
	q := ui.Query{IDs: []ui.ID{label.ID}}
	match.Ask(&q, spec.Target)
	v, err := f.Glance(ctx, q)
	if err != nil || v.Node(label.ID) == nil {
		return nil // the next look meets it too
	}
	if nodes := match.Find(v.Snapshot, spec).Nodes; len(nodes) == 1 && nodes[0].Editable() && nodes[0].Field != ui.TextField && nodes[0].Order > v.Node(label.ID).Order {
		return nodes[0]
	}
	return nil
}

// radio is the target of the radio button that the step's value names, if it can name one.
func (f *field) radio() *contract.Target {
	if len(f.step.Values) != 1 || f.step.Values[0] == "" {
		return nil
	}
	return &contract.Target{Name: f.step.Values[0], Within: &f.search.Target}
}

// byCaption finds what has only the words near it to make it a list: one of some radio buttons, or something drawn that opens.
func (f *field) byCaption(ctx context.Context) *ui.Node {
	specs := []match.Spec{{Target: contract.Target{Within: &f.search.Target}, Use: match.Selecting}}
	if radio := f.radio(); radio != nil {
		specs = slices.Insert(specs, 0, match.Spec{Target: *radio, Use: match.Checking})
	}
	for _, spec := range specs {
		var q ui.Query
		match.Ask(&q, spec.Target)
		v, err := f.Glance(ctx, q)
		if err != nil {
			return nil // the next look meets it too
		}
		if nodes := match.Find(v.Snapshot, spec).Nodes; len(nodes) == 1 && (nodes[0].Role == "radio" || (spec.Use == match.Selecting && (!nodes[0].Control || nodes[0].Field != ""))) {
			return nodes[0]
		}
	}
	return nil
}
