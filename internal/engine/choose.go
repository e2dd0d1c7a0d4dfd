package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/choice"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

func optionSlot(i int) string { return fmt.Sprint("value ", i+1) }

func (r *run) optionQuest(i int, value string) *quest {
	target := contract.Target{Text: value}
	if r.exactOptions() {
		target = contract.Target{Name: value, Exact: true}
	}
	return r.quest(optionSlot(i), &target, match.Choosing)
}

// choose is select.
func (r *run) choose(ctx context.Context) error {
	q := r.ownQuest()
	var radio *contract.Target
	if len(r.step.Values) == 1 && r.step.Values[0] != "" {
		radio = &contract.Target{Name: r.step.Values[0], Within: &q.Target}
	}
	if q.Target.Text != "" {
		q.instead = func(view) *ui.Node { return r.byCaption(ctx, q.Target, radio) }
	}
	f, err := r.find(ctx, q)
	if err != nil {
		return err
	}
	q.instead = nil
	if f.node.Seen {
		return r.chooseSeen(ctx, q, f)
	}
	switch f.node.Field {
	case ui.SelectField:
		return r.chooseNative(ctx, q)
	case ui.ToggleField:
		if radio != nil && f.node.Role == "radio" {
			return r.setChecked(ctx, r.quest(optionSlot(0), radio, match.Checking), true)
		}
	case ui.SegmentedField:
		return r.fillSegments(ctx, q, f, strings.Join(r.step.Values, " "))
	case ui.GroupField:
		return r.chooseInGroup(ctx, f.node)
	}
	return r.chooseFromList(ctx, q, f)
}

// byCaption finds what has only the words near it to make it a list: one of some radio buttons, or something drawn that opens.
func (r *run) byCaption(ctx context.Context, caption contract.Target, radio *contract.Target) *ui.Node {
	specs := []match.Spec{{Target: contract.Target{Within: &caption}, Use: match.Selecting}}
	if radio != nil {
		specs = slices.Insert(specs, 0, match.Spec{Target: *radio, Use: match.Checking})
	}
	for _, spec := range specs {
		var q ui.Query
		match.Ask(&q, spec.Target)
		v, err := r.observe(ctx, q)
		if err != nil {
			return nil // the next look meets it too
		}
		if nodes := match.Find(v.Snapshot, spec).Nodes; len(nodes) == 1 && (nodes[0].Role == "radio" || (spec.Use == match.Selecting && (!nodes[0].Control || nodes[0].Field != ""))) {
			return nodes[0]
		}
	}
	return nil
}

func (r *run) chooseNative(ctx context.Context, q *quest) error {
	var chosen []int
	f, _, err := r.act(ctx, func() (found, ui.Action, error) {
		asked := map[string]int{}
		for {
			f, err := r.find(ctx, q)
			if err != nil {
				return f, ui.Action{}, err
			}
			if !f.node.Multiple && len(r.step.Values) != 1 {
				return f, ui.Action{}, &halt{reason: api.ValueRejected, near: f.node, message: r.writer().Name(f.node) + " takes exactly one option; resume with --steps"}
			}
			var lacking *halt
			if chosen, lacking, err = r.nativeOptions(ctx, f, asked); err != nil || lacking == nil {
				if err == nil && slices.Equal(chosen, selected(f.node)) {
					err = errAlready
				}
				return f, ui.Action{Kind: ui.Choose, Options: chosen, Text: strings.Join(r.step.Values, "\n")}, err
			}
			if lacking.reason == api.AmbiguousTarget && f.view.settled {
				return f, ui.Action{}, lacking
			}
			if err := r.wait(ctx); errors.Is(err, errTimeout) {
				return f, ui.Action{}, lacking
			} else if err != nil {
				return f, ui.Action{}, err
			}
		}
	})
	n := f.node
	if err == nil {
		n, _, err = r.reread(ctx, q, f)
	}
	switch {
	case err != nil && !errors.Is(err, errAlready):
		return err
	case n == nil || n.Hidden:
		r.passed("the option was chosen, and the list then went away")
	case slices.EqualFunc(selected(n), chosen, func(now, then int) bool { return n.Options[now].Value == f.node.Options[then].Value }):
		r.passed("the list shows %q", n.Value)
		r.remember(q.Spec, n)
	default:
		return r.rejected(n, n.Value)
	}
	return nil
}

func selected(n *ui.Node) (indexes []int) {
	for i, option := range n.Options {
		if option.Selected {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// nativeOptions climbs the ladder for each value. What keeps one from resolving is returned as lacking.
func (r *run) nativeOptions(ctx context.Context, f found, asked map[string]int) (chosen []int, lacking *halt, err error) {
	options := f.node.Options
	labels, controls := make([]string, len(options)), make([]choice.Control, len(options))
	for i, option := range options {
		labels[i], controls[i] = option.Label, choice.Control{Role: "option", Name: r.secrets.Mask(option.Label), Context: r.secrets.Mask(f.node.Title())}
	}
	for i, value := range r.step.Values {
		if picked, ok := r.progress.Picked[r.slotKey(optionSlot(i))]; ok {
			value = picked.Text
		}
		fits, fit := match.Among(labels, value)
		// An option's code is as exact as its label, and tells two of one label apart.
		if code := slices.IndexFunc(options, func(o ui.Option) bool { return o.Value == value }); code >= 0 && (fit == 0 || fit > match.Folded) {
			fits, fit = []int{code}, match.Exact
		}
		if r.exactOptions() {
			fits = slices.DeleteFunc(fits, func(at int) bool { return !match.Identical(labels[at], value) })
		}
		if len(fits) > 1 && !slices.ContainsFunc(fits, func(at int) bool { return options[at].Value != options[fits[0]].Value }) {
			fits = fits[:1]
		}
		if question := value + "\n" + strings.Join(labels, "\n"); fits == nil && !r.exactOptions() && f.view.settled && r.stage.Picker != nil && len(options) > 0 {
			if _, done := asked[question]; !done {
				var failure error
				if asked[question], err = r.pick(ctx, value, controls, &failure); err != nil {
					return nil, nil, err
				}
			}
			if asked[question] >= 0 {
				fits = []int{asked[question]}
			}
		}
		lack := &halt{near: f.node, options: &optionOffer{slot: optionSlot(i), list: f.node, wanted: value, among: fits}}
		name := r.writer().Name(f.node)
		switch {
		case len(fits) > 1:
			lack.reason, lack.message = api.AmbiguousTarget, fmt.Sprintf("%q matches %d options of %s; resume with --pick REF", value, len(fits), name)
		case len(fits) == 0 || (fit > match.Folded && !f.view.settled):
			lack.reason, lack.message = api.TargetNotFound, fmt.Sprintf("none of the %d options of %s matches %q; resume with --pick REF, or with --steps", len(options), name, value)
		case options[fits[0]].Disabled && !options[fits[0]].Selected:
			lack.reason, lack.message = api.NotActionable, fmt.Sprintf("the option %q of %s is disabled; resume with --steps", labels[fits[0]], name)
		default:
			chosen = append(chosen, fits[0])
			continue
		}
		return nil, lack, nil
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil, nil
}

func inside(id ui.ID) func(*ui.Node) bool {
	return func(n *ui.Node) bool { return n.Parent.Closest(func(up *ui.Node) bool { return up.ID == id }) != nil }
}

func isChosen(n *ui.Node) bool { return n.Selected || n.Checked == "true" }

// chooseInGroup is for radio buttons, checkboxes and list boxes, whose options are on show.
func (r *run) chooseInGroup(ctx context.Context, group *ui.Node) error {
	var kept []ui.ID
	for i, value := range r.step.Values {
		r.restart()
		q := r.optionQuest(i, value)
		q.Only = func(n *ui.Node) bool {
			return inside(group.ID)(n) && n.Closest(func(up *ui.Node) bool { return up.Control || up.LabelFor != 0 }) != nil
		}
		id, err := r.setChosen(ctx, q, true)
		if err != nil {
			return err
		}
		kept = append(kept, id)
	}
	return r.dropOthers(ctx, []ui.ID{group.ID}, func(n *ui.Node) bool { return slices.Contains(kept, n.ID) })
}

// setChosen clicks an option that is on show, unless it is as wanted, and sees that it then is.
func (r *run) setChosen(ctx context.Context, q *quest, on bool) (ui.ID, error) {
	f, _, err := r.act(ctx, func() (found, ui.Action, error) {
		f, err := r.find(ctx, q)
		if err == nil && isChosen(f.node) == on {
			err = errAlready
		}
		return f, ui.Action{Kind: ui.Click}, err
	})
	n := f.node
	if err == nil {
		n, err = r.rereadChanged(ctx, q, f)
	}
	switch {
	case err != nil && !errors.Is(err, errAlready):
		return 0, err
	case n == nil || n.Hidden:
		return 0, nil
	case isChosen(n) != on:
		return 0, &halt{reason: api.ValueRejected, near: n, message: fmt.Sprintf("%s was clicked, and did not change; resume with --steps", r.writer().Name(n))}
	}
	r.passed("%s", r.writer().Line(n))
	return n.ID, nil
}

// dropOthers takes back the earlier choices in some lists.
func (r *run) dropOthers(ctx context.Context, lists []ui.ID, keep func(*ui.Node) bool) error {
	v, err := r.rest(ctx, ui.Query{Inside: lists})
	if err != nil {
		return err
	}
	for _, n := range v.Nodes {
		inList := slices.ContainsFunc(lists, func(id ui.ID) bool { return inside(id)(n) })
		// An option and the checkbox in it are one choice.
		kept := keep(n) || (n.Role == "option" && slices.ContainsFunc(v.Nodes[n.Order:n.End], keep)) ||
			n.Closest(func(up *ui.Node) bool { return up.Role == "option" && keep(up) }) != nil
		if !n.Visible() || !isChosen(n) || !inList || kept || n.Disabled || n.Role == "radio" {
			continue
		}
		q := &quest{Spec: match.Spec{Target: contract.Target{Name: n.Title(), Role: n.Role}, Use: match.Choosing}, slot: "earlier"}
		q.Only = func(other *ui.Node) bool {
			return slices.ContainsFunc(lists, func(id ui.ID) bool { return inside(id)(other) })
		}
		r.restart()
		if _, err := r.setChosen(ctx, q, false); err != nil {
			return err
		}
	}
	return nil
}
