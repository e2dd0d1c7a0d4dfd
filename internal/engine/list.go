package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
)

// A list is a combobox, an autocomplete or a menu, whose options appear when it is opened.
type list struct {
	*run
	quest   *quest
	control found
	// before is what already had the option's words while the list was shut.
	before map[ui.ID]bool
	// box is the element that holds the options, once one has been seen.
	box ui.ID
	// static is set for options that are always on show; shownAtFirst, when the control showed the choice as it was made.
	static, shownAtFirst bool
	// several is set if it takes more than one choice; cleared, once the earlier ones were taken back by key.
	several, cleared bool
}

func (r *run) chooseFromList(ctx context.Context, q *quest, control found) error {
	l := &list{run: r, quest: q, control: control}
	n, values := control.node, r.step.Values
	if len(values) == 1 && !n.Expanded && (match.Same(n.Shown, values[0]) || (r.lookOnly && match.Same(n.Value, values[0]))) {
		r.passed("the list shows %q", cmp.Or(n.Shown, n.Value))
		return nil
	}
	l.several = n.Multiple || len(values) != 1
	labels, err := l.takeAll(ctx)
	// Not every list says that it takes several; this one has just shown it, by keeping what it had.
	if err == nil && !l.several && l.keeps(n.Shown, labels) {
		l.several = true
		labels, err = l.takeAll(ctx)
	}
	if err != nil || l.control.node == nil {
		return err
	}
	if !l.cleared && l.keeps(n.Shown, labels) && (n.Multiple || len(values) != 1) {
		return r.rejected(l.control.node, l.control.node.Shown)
	}
	if err := l.shut(ctx); err != nil || l.control.node == nil {
		return err
	}
	r.page.form.last = l.control.node.ID
	// A list that takes only one choice keeps only the last; some take a choice back as they close.
	for _, label := range labels {
		if n := l.control.node; (len(labels) > 1 || l.shownAtFirst) && n.Shown+n.Value != "" && !shows(n, label) && (l.shownAtFirst || shows(n, labels[len(labels)-1])) && !n.Multiple && !strings.Contains(n.Shown, "+") {
			return r.rejected(n, cmp.Or(n.Shown, n.Value))
		}
	}
	return nil
}

// takeAll puts the step's options in place of the earlier choices, and returns their labels.
func (l *list) takeAll(ctx context.Context) (labels []string, err error) {
	if err := l.clearChips(ctx); err != nil {
		return nil, err
	}
	for i, value := range l.step.Values {
		label, err := l.take(ctx, i, value)
		if err != nil || l.control.node == nil {
			return nil, err
		}
		labels = append(labels, label)
	}
	if l.several && !l.cleared {
		err = l.dropEarlier(ctx, labels)
	}
	return labels, err
}

// keeps reports whether the control still shows what it did before, beside the new choices.
func (l *list) keeps(before string, labels []string) bool {
	n := l.control.node
	if n == nil || !match.HasWords(n.Shown, before) || !slices.ContainsFunc(labels, func(label string) bool { return match.HasWords(n.Shown, label) }) {
		return false
	}
	for _, label := range labels {
		before = strings.Replace(before, label, "", 1)
	}
	return strings.ContainsFunc(before, unicode.IsLetter) && !slices.ContainsFunc(labels, func(label string) bool { return match.HasWords(label, before) })
}

// refresh looks at the control and its list again, once the last action has come to rest.
func (l *list) refresh(ctx context.Context, query ui.Query) (view, error) {
	l.restart()
	query.IDs = append(append(query.IDs, l.control.node.ID, l.box), l.control.node.Owns...)
	query.Focus = true
	v, err := l.rest(ctx, query)
	if err != nil {
		return v, err
	}
	n := v.Node(l.control.node.ID)
	if (n == nil || !n.Described) && v.Document == l.control.view.Document {
		match.Ask(&query, l.quest.Target)
		if v, err = l.observe(ctx, query); err != nil {
			return v, err
		}
		n = v.again(0, l.quest.Spec)
	}
	if n != nil && n.Hidden {
		n = l.control.node // some give way to a search box while they are open
	}
	l.control.node, l.control.anchor, l.control.byPlace, l.control.view = n, nil, false, v
	return v, nil
}

func (l *list) isOpen(v view) bool {
	n := l.control.node
	if box := v.Node(l.box); box != nil {
		return box.Visible() && (box.Layer == 2 || n.Expanded || !l.static)
	}
	return n.Expanded
}

// do acts on the control itself.
func (l *list) do(ctx context.Context, action ui.Action, on func(view) *ui.Node) error {
	fresh := true
	_, _, err := l.act(ctx, func() (found, ui.Action, error) {
		if !fresh {
			deadline := l.deadline
			_, err := l.refresh(ctx, ui.Query{})
			if l.deadline = deadline; err != nil || l.control.node == nil {
				return found{}, action, cmpErr(err, &halt{reason: api.TargetNotFound, quest: l.quest, message: "the list went away before it was used; resume to look again"})
			}
		}
		fresh = false
		f := l.control
		if on != nil {
			f.node = cmp.Or(on(f.view), f.node)
		}
		return f, action, nil
	})
	return err
}

// searchBox returns where text narrows the list: the control, or a box that took the focus when it opened.
func (l *list) searchBox(v view) *ui.Node {
	if n := l.control.node; n.Editable() && !n.ReadOnly {
		return n
	}
	for _, n := range v.Nodes {
		if n.Focused && n.Visible() && n.Field == ui.TextField && !n.ReadOnly && n.ID != l.page.form.last {
			return n
		}
	}
	return nil
}

// isOption tells the list's entries from the rest of the page.
func (l *list) isOption(n *ui.Node) bool {
	control := l.control.node
	if n.ID == control.ID || n.Editable() {
		return false
	}
	if n.Closest(func(up *ui.Node) bool { return slices.Contains(control.Owns, up.ID) }) != nil {
		return true
	}
	entry := n.Closest(func(up *ui.Node) bool { return up.Role == "option" || strings.HasPrefix(up.Role, "menuitem") })
	return !l.before[n.ID] || (n.Layer == 2 && (entry != nil || control.Layer < 2))
}

// take chooses one option, and returns its label.
func (l *list) take(ctx context.Context, i int, value string) (string, error) {
	q := l.optionQuest(i, value)
	q.Only = l.isOption
	query := ui.Query{Texts: []string{value}}
	match.Ask(&query, q.Target)
	if err := l.open(ctx, q, query, value); err != nil {
		return "", err
	}
	l.restart()
	q.also = append([]ui.ID{l.control.node.ID}, l.control.node.Owns...)
	option, _, err := l.act(ctx, func() (found, ui.Action, error) {
		f, err := l.find(ctx, q)
		if err == nil && l.several && isChosen(f.node) && (l.control.node.Shown == "" && l.control.node.Multiple || shows(l.control.node, f.node.Title())) {
			err = errAlready
		}
		return f, ui.Action{Kind: ui.Click}, err
	})
	if err != nil && !errors.Is(err, errAlready) {
		return "", err
	}
	if box := option.node.Closest(func(up *ui.Node) bool { return up.Role == "listbox" || up.Role == "menu" }); box != nil {
		l.box = box.ID
	} else if option.node.Parent != nil {
		l.box = option.node.Parent.ID
	}
	l.static = l.before[option.node.ID] && option.node.Layer < 2
	label := option.node.Title()
	query.IDs = []ui.ID{option.node.ID}
	v, err := l.refresh(ctx, query)
	if err != nil {
		return "", err
	}
	return label, l.committed(v, option.node, value)
}

// open shows the options, typing to narrow them unless one has exactly the value.
func (l *list) open(ctx context.Context, q *quest, query ui.Query, value string) error {
	v, err := l.refresh(ctx, query)
	if err != nil || l.control.node == nil {
		return cmpErr(err, &halt{reason: api.TargetNotFound, quest: l.quest, message: "the list went away before it was used; resume to look again"})
	}
	l.before = map[ui.ID]bool{}
	for _, n := range v.Nodes {
		l.before[n.ID] = n.Visible()
	}
	control := l.control.node
	if !l.isOpen(v) {
		if err := l.do(ctx, ui.Action{Kind: ui.Click}, nil); err != nil {
			return err
		}
		if v, err = l.refresh(ctx, query); err != nil {
			return err
		}
		l.control.node = cmp.Or(l.control.node, control)
	}
	if m := match.Find(v.Snapshot, q.Spec); (len(m.Nodes) > 0 && m.Rung <= 2) || l.searchBox(v) == nil {
		return nil
	}
	return l.do(ctx, ui.Action{Kind: ui.Keys, Text: value}, l.searchBox)
}

// shows reports whether a control displays a label, in full or cut short.
func shows(n *ui.Node, label string) bool {
	texts := []string{n.Shown, n.Value}
	if n.Field == "" {
		texts = append(slices.Clone(n.Labels), n.Name)
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		return text != "" && (match.HasWords(text, label) || match.HasWords(label, text))
	})
}

// committed looks for a sign that the click chose the option.
func (l *list) committed(v view, option *ui.Node, value string) error {
	n, label := l.control.node, option.Title()
	now := v.Node(option.ID)
	gone := now == nil || !now.Visible()
	elsewhere := slices.ContainsFunc(v.Nodes, func(other *ui.Node) bool {
		return other.Passage != "" && !l.before[other.ID] && match.HasWords(other.Passage, value) && other.ID != option.ID && !inside(l.box)(other)
	})
	switch {
	case n == nil:
		l.passed("the option was clicked, and the list then went away")
	case (shows(n, label) || shows(n, value)) && (gone || !n.Editable() || n.Value != value || n.Shown != ""):
		// Text that was only typed is no choice, unless the list closed on it.
		l.shownAtFirst = shows(n, label)
		l.passed("the list shows %q", label)
	case now != nil && isChosen(now), elsewhere:
		l.passed("%q is shown as chosen", label)
	case gone && (strings.HasPrefix(option.Role, "menuitem") || (n.Role == "button" && option.Role != "option")):
		l.passed("the menu's entry was clicked, and the menu closed")
	default:
		return &halt{reason: api.ValueRejected, near: n, message: fmt.Sprintf("the option %q was clicked, but %s does not show it; resume with --outcome done if it is chosen, or with --steps", label, l.writer().Line(n))}
	}
	return nil
}

// clearChips takes back the choices that a searchable list shows beside its text.
func (l *list) clearChips(ctx context.Context) error {
	for unchanged, presses := 0, 0; unchanged < 2 && presses < longestTyped; presses++ {
		n := l.control.node
		if n == nil || !l.several || !n.Editable() || n.Shown == "" {
			break
		}
		if err := l.do(ctx, ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Backspace"}}, nil); err != nil {
			return err
		}
		if _, err := l.refresh(ctx, ui.Query{}); err != nil {
			return err
		}
		// In some, the first press only marks the last choice.
		if unchanged++; l.control.node != nil && l.control.node.Shown != n.Shown && !strings.Contains(l.control.node.Shown, n.Shown) {
			unchanged, l.cleared = 0, true
		}
	}
	return nil
}

func (l *list) dropEarlier(ctx context.Context, labels []string) error {
	if !l.isOpen(l.control.view) && !l.control.node.Editable() {
		if err := l.do(ctx, ui.Action{Kind: ui.Click}, nil); err != nil {
			return err
		}
	}
	if _, err := l.refresh(ctx, ui.Query{}); err != nil || l.control.node == nil {
		return err
	}
	return l.dropOthers(ctx, append([]ui.ID{l.box}, l.control.node.Owns...), func(n *ui.Node) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return match.Same(n.Title(), label) })
	})
}

// shut closes a list that stayed open, the gentlest way first: Escape may close a dialog too.
func (l *list) shut(ctx context.Context) error {
	for _, way := range []ui.Action{{Kind: ui.Blur}, {Kind: ui.Press, Key: contract.Key{Name: "Escape"}}, {Kind: ui.Click}, {}} {
		if l.control.node == nil {
			return nil
		}
		v, err := l.refresh(ctx, ui.Query{})
		if err != nil || l.control.node == nil || !l.isOpen(v) {
			return err
		}
		if way.Kind == "" {
			break
		}
		_, _, err = l.act(ctx, func() (found, ui.Action, error) {
			l.deadline = l.phase // one try is enough
			if way.Kind == ui.Press && slices.ContainsFunc(v.Nodes, func(n *ui.Node) bool { return n.Focused }) {
				return found{view: v}, way, nil // the list may have taken the focus
			}
			return l.control, way, nil
		})
		var stopped *halt
		if err != nil && (!errors.As(err, &stopped) || stopped.reason != api.NotActionable) {
			return err
		}
	}
	l.note(fmt.Sprintf("the list of %s stayed open", l.writer().Name(l.control.node)))
	return nil
}
