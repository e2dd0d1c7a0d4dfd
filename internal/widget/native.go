package widget

import (
	"context"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// exactOptions reports whether the step's values name options to the letter, as its target names the list.
func (f *field) exactOptions() bool { return f.step.Target.Exact }

// setNativeList is for a list whose options the surface knows and sets.
func setNativeList(ctx context.Context, f *field) error {
	v, twin := f.drawnTwin(ctx)
	// The twin may fetch the options that the hidden list lacks.
	if _, lacking := f.nativeOptions(f.first); twin != nil && lacking != nil && lacking.Reason == api.TargetNotFound {
		return setList(ctx, f.on(v, twin))
	}
	if f.search.Use != match.Anything {
		f.search.Use = match.Selecting
	}
	var chosen []int
	found, _, err := f.Act(ctx, func() (found drive.Found, _ ui.Action, err error) {
		var lacking *stop.Stop
		err = f.Poll(ctx, "the option", func() (drive.Next, error) {
			if found, err = f.find(ctx, f.search); err != nil {
				return drive.End, err
			}
			if !found.Node.Multiple && len(f.step.Values) != 1 {
				return drive.End, f.refuse(found.Node, "%s takes exactly one option")
			}
			if chosen, lacking = f.nativeOptions(found); lacking == nil {
				return drive.End, nil
			}
			if lacking.Reason == api.AmbiguousTarget && found.View.Settled {
				return drive.End, lacking
			}
			return drive.Wait, nil
		})
		if drive.TimedOut(err) {
			err = lacking
		} else if err == nil {
			err = alreadyIf(slices.Equal(chosen, selected(found.Node)))
		}
		return found, ui.Action{Kind: ui.Choose, Options: chosen, Text: strings.Join(f.step.Values, "\n")}, err
	})
	n := found.Node
	if err == nil {
		n, err = f.reread(ctx, f.search, found)
	}
	switch {
	case failed(err):
		return err
	case n == nil || n.Hidden:
		f.Passed("the option was chosen, and the list then went away")
	case slices.EqualFunc(selected(n), chosen, func(now, then int) bool { return n.Options[now].Value == found.Node.Options[then].Value }):
		if v, deaf := f.deafTwin(ctx, twin, n); deaf != nil && err == nil {
			return setList(ctx, f.on(v, deaf))
		}
		f.Passed("the list shows %q", n.Value)
		f.remember(n)
	default:
		return f.rejected(n, n.Value)
	}
	return nil
}

// drawnTwin returns the list that is drawn in a hidden one's place: after it, or around it.
func (f *field) drawnTwin(ctx context.Context) (drive.View, *ui.Node) {
	hidden := f.first.Node
	if !hidden.Proxied {
		return drive.View{}, nil
	}
	v, err := f.Glance(ctx, ui.Query{IDs: []ui.ID{hidden.ID}, Roles: []string{"combobox", "searchbox", "textbox"}})
	if err != nil || v.Node(hidden.ID) == nil {
		return v, nil // the next look meets it too
	}
	hidden = v.Node(hidden.ID)
	drawn := func(n *ui.Node) bool { return n.Visible() && n.Role == "combobox" }
	if around := hidden.Parent.Closest(drawn); around != nil {
		inner := v.Nodes[around.Order:around.End]
		if at := slices.IndexFunc(inner, func(n *ui.Node) bool { return n.Visible() && n.Editable() }); at >= 0 {
			return v, inner[at]
		}
		return v, around
	}
	for _, n := range v.Nodes[hidden.End:hidden.Parent.End] {
		if n.Field == ui.SelectField {
			break
		} else if drawn(n) {
			return v, n
		}
	}
	return v, nil
}

// deafTwin returns the twin if it still shows the earlier choice. It then keeps a state of its own, which the page may go by.
func (f *field) deafTwin(ctx context.Context, twin, list *ui.Node) (drive.View, *ui.Node) {
	if twin == nil || len(f.Writes()) > 0 {
		return drive.View{}, nil
	}
	v, err := f.Glance(ctx, ui.Query{IDs: []ui.ID{twin.ID}})
	if err != nil {
		return v, nil // the next look meets it too
	}
	now := v.Node(twin.ID)
	if now == nil || !now.Visible() || now.Shown+now.Value != twin.Shown+twin.Value || match.Same(shownOr(now), list.Value) {
		return v, nil
	}
	// What merely follows the list, and never showed its choice, may be another field.
	earlier := f.first.Node
	showed := slices.ContainsFunc(selected(earlier), func(at int) bool { return shows(now, earlier.Options[at].Label) })
	if !showed && list.Parent.Closest(func(up *ui.Node) bool { return up.Role == "combobox" }) == nil {
		return v, nil
	}
	return v, now
}

func labelsOf(n *ui.Node) (labels []string) {
	for _, option := range n.Options {
		labels = append(labels, option.Label)
	}
	return labels
}

func selected(n *ui.Node) (indexes []int) {
	for i, option := range n.Options {
		if option.Selected {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// nativeOptions finds the option of each value. What keeps one from resolving is returned as lacking.
func (f *field) nativeOptions(found drive.Found) (chosen []int, lacking *stop.Stop) {
	list := found.Node
	options, labels := list.Options, labelsOf(list)
	for i, value := range f.step.Values {
		if picked, ok := f.resolver.Pick(resolve.SlotOption(i)); ok {
			value = picked.Text
		}
		fits, fit := match.Options(list, value)
		if f.exactOptions() {
			fits = slices.DeleteFunc(fits, func(at int) bool { return !match.Identical(labels[at], value) })
		}
		if len(fits) > 1 && !slices.ContainsFunc(fits, func(at int) bool { return options[at].Value != options[fits[0]].Value }) {
			fits = fits[:1]
		}
		switch name := f.Writer().Name(list); {
		case len(fits) > 1:
			lacking = stop.New(api.AmbiguousTarget, "%q matches %d options of %s", value, len(fits), name).Resume(stop.Pick)
		case len(fits) == 0 || (fit > match.Folded && !found.View.Settled):
			lacking = stop.New(api.TargetNotFound, "none of the %d options of %s matches %q", len(options), name, value).Resume(stop.Pick, stop.Steps)
		case options[fits[0]].Disabled && !options[fits[0]].Selected:
			lacking = stop.New(api.NotActionable, "the option %q of %s is disabled", labels[fits[0]], name).Resume(stop.Steps)
		default:
			chosen = append(chosen, fits[0])
			continue
		}
		lacking.Options = &stop.Options{Slot: resolve.SlotOption(i), List: list, Wanted: value, Tied: fits}
		return nil, lacking.At(list)
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}
