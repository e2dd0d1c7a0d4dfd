package widget

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// surroundings looks round a field for what takes its value in its place.
type surroundings struct{ *field }

// standIn returns what may be the step's field when nothing of its own kind has its name.
func (f surroundings) standIn(ctx context.Context) func(drive.View) *ui.Node {
	s := f.search
	return func(v drive.View) *ui.Node {
		// Whoever wrote the step may not have known what kind of field it is.
		spec := match.Spec{Target: s.Target, Strict: true, Whole: s.Whole, Only: func(n *ui.Node) bool {
			return n.Field != "" && n.Field != ui.FileField && (s.Use != match.Checking || n.Field == ui.SelectField || n.Field == ui.GroupField) && !s.Target.Exact || n.Field == ui.SelectField && s.Use == match.Filling
		}}
		n := v.Again(0, spec)
		if n != nil && n.Field == ui.SelectField && s.Use == match.Filling {
			n = cmp.Or(f.boxAfter(ctx, n), n)
		}
		if n == nil {
			n = f.cell(ctx)
		}
		if n == nil && s.Use == match.Filling {
			n = f.editorUnder(ctx, v)
		}
		if n == nil && s.Use != match.Checking && s.Target.Text != "" && !f.Sent() {
			n = f.byCaption(ctx)
		}
		return n
	}
}

// boxAfter returns the nameless box that shares a table's row with a list, if the list lacks the step's value:
// one heading often stands over an operator and its value.
func (f surroundings) boxAfter(ctx context.Context, list *ui.Node) *ui.Node {
	if len(f.step.Values) != 1 || f.search.Target.Exact {
		return nil
	}
	if fits, _ := match.Among(labelsOf(list), f.step.Values[0]); len(fits) > 0 {
		return nil
	}
	v, err := f.Glance(ctx, ui.Query{IDs: []ui.ID{list.ID}, Roles: []string{"row", "textbox", "spinbutton", "combobox"}})
	if err != nil || v.Node(list.ID) == nil {
		return nil // the next look meets it too
	}
	row := v.Node(list.ID).Closest(func(up *ui.Node) bool { return up.Role == "row" })
	if row == nil || !match.Same(list.Context, cmp.Or(f.search.Target.Text, f.search.Target.Name)) {
		return nil
	}
	fields := slices.DeleteFunc(slices.Clone(v.Nodes), func(n *ui.Node) bool { return n.Field == "" || !n.Visible() || !row.Contains(n) })
	if len(fields) != 2 || fields[0].ID != list.ID || fields[1].Field != ui.TextField || fields[1].Name != "" {
		return nil
	}
	return fields[1]
}

// unitList returns the list beside a plain box, if it has the step's value: one label often stands over a number and its unit.
func (f surroundings) unitList(ctx context.Context) (drive.View, *ui.Node) {
	box := f.first.Node
	if box.Field != ui.TextField || box.Role == "combobox" || len(f.step.Values) != 1 {
		return drive.View{}, nil
	}
	v, err := f.Glance(ctx, ui.Query{IDs: []ui.ID{box.ID}, Roles: []string{"combobox"}})
	if err != nil || v.Node(box.ID) == nil {
		return v, nil // the next look meets it too
	}
	box = v.Node(box.ID)
	at := slices.IndexFunc(v.Nodes, func(n *ui.Node) bool {
		fits, _ := match.Among(labelsOf(n), f.step.Values[0])
		gap := max(n.Box[0]-box.Box[0]-box.Box[2], box.Box[0]-n.Box[0]-n.Box[2])
		beside := gap < longestGap && math.Abs(n.Box.Centre()[1]-box.Box.Centre()[1]) < box.Box[3]/2
		return n.Visible() && n.Role == "combobox" && beside && (len(fits) > 0 || (n.Field != ui.SelectField && n.Name == ""))
	})
	if at < 0 {
		return v, nil
	}
	return v, v.Nodes[at]
}

// longestGap is how far apart, in pixels, two parts of one field may stand.
const longestGap = 40

// editorUnder finds the editor that follows a label which is tied to no field. An editor's own name is its maker's, such as "Code input".
func (f surroundings) editorUnder(ctx context.Context, v drive.View) *ui.Node {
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
func (f surroundings) radio() *contract.Target {
	if len(f.step.Values) != 1 || f.step.Values[0] == "" {
		return nil
	}
	return &contract.Target{Name: f.step.Values[0], Within: &f.search.Target}
}

// byCaption finds what has only the words near it to make it a list: one of some radio buttons, or something drawn that opens.
func (f surroundings) byCaption(ctx context.Context) *ui.Node {
	var specs []match.Spec
	if f.wants(match.Selecting) {
		specs = append(specs, match.Spec{Target: contract.Target{Within: &f.search.Target}, Use: match.Selecting})
	}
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
