package widget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/resolve"
	"github.com/errand-gui/errand/internal/stop"
	"github.com/errand-gui/errand/internal/ui"
)

// A list is a combobox, an autocomplete or a menu, whose options appear when it is opened.
type list struct {
	*field
	control drive.Found
	// before is what already had the option's words while the list was shut.
	before map[ui.ID]bool
	// box is the element that holds the options, once one has been seen.
	box ui.ID
	// static is set for options that are always on show; shownAtFirst, when the control showed the choice as it was made.
	static, shownAtFirst bool
	// several is set if it takes more than one choice; cleared, once the earlier ones were taken back by key.
	several, cleared bool
	// justOpened is set while it is open for a look at its levels, and nothing has been chosen.
	justOpened bool
}

func setList(ctx context.Context, f *field) error {
	l := &list{field: f, control: f.first}
	n, values := f.first.Node, f.step.Values
	if len(values) == 1 && !n.Expanded && (match.Same(n.Shown, values[0]) || (f.LookOnly() && match.Same(n.Value, values[0]))) {
		f.Passed("the list shows %q", shownOr(n))
		f.remember(n)
		return nil
	}
	if path, err := l.path(ctx); err != nil {
		return err
	} else if path != nil {
		if err := l.walk(ctx, path); err != nil {
			return err
		}
		return l.finish(ctx, nil)
	}
	l.several = n.Multiple || len(values) != 1
	labels, err := l.takeAll(ctx)
	if errors.Is(err, errPlainText) {
		f.remember(l.control.Node)
		return nil
	}
	// Not every list says that it takes several; this one has just shown it, by keeping what it had.
	if err == nil && !l.several && l.keeps(n.Shown, labels) {
		l.several = true
		labels, err = l.takeAll(ctx)
	}
	if err != nil || l.control.Node == nil {
		return err
	}
	if !l.cleared && l.keeps(n.Shown, labels) && (n.Multiple || len(values) != 1) {
		if err := l.dropShown(ctx, n.Shown, labels); err != nil {
			return err
		}
	}
	return l.finish(ctx, labels)
}

// finish closes the list, and sees that it keeps its choices.
func (l *list) finish(ctx context.Context, labels []string) error {
	if err := l.shut(ctx); err != nil || l.control.Node == nil {
		return err
	}
	l.Form().Last = l.control.Node.ID
	// A list that takes only one choice keeps only the last; some take a choice back as they close.
	for _, label := range labels {
		if n := l.control.Node; (len(labels) > 1 || l.shownAtFirst) && n.Shown+n.Value != "" && !shows(n, label) && (l.shownAtFirst || shows(n, labels[len(labels)-1])) && !n.Multiple && !strings.Contains(n.Shown, "+") {
			return l.rejected(n, shownOr(n))
		}
	}
	// A menu's entry may be a command, which is not to be given again.
	if n := l.control.Node; n.Role == "combobox" && n.State() != "" {
		l.remember(n)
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
		if err != nil || l.control.Node == nil {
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
	n := l.control.Node
	if n == nil || !match.HasWords(n.Shown, before) || !slices.ContainsFunc(labels, func(label string) bool { return match.HasWords(n.Shown, label) }) {
		return false
	}
	for _, label := range labels {
		before = strings.Replace(before, label, "", 1)
	}
	return strings.ContainsFunc(before, unicode.IsLetter) && !slices.ContainsFunc(labels, func(label string) bool { return match.HasWords(label, before) })
}

// refresh looks at the control and its list again, once the last action has come to rest.
func (l *list) refresh(ctx context.Context, query ui.Query) (drive.View, error) {
	l.Restart()
	query.IDs = append(append(query.IDs, l.control.Node.ID, l.box), l.control.Node.Owns...)
	query.Focus = true
	v, err := l.Rest(ctx, query)
	if err != nil {
		return v, err
	}
	n := v.Node(l.control.Node.ID)
	if (n == nil || !n.Described) && v.Document == l.control.View.Document {
		match.Ask(&query, l.search.Target)
		if v, err = l.Glance(ctx, query); err != nil {
			return v, err
		}
		n = v.Again(0, l.search.Spec)
	}
	if n != nil && n.Hidden {
		n = l.control.Node // some give way to a search box while they are open
	}
	l.control.Node, l.control.Anchor, l.control.ByPlace, l.control.View = n, nil, false, v
	return v, nil
}

func (l *list) isOpen(v drive.View) bool {
	n := l.control.Node
	if box := v.Node(l.box); box != nil {
		return box.Visible() && (box.Layer == 2 || n.Expanded || !l.static)
	}
	return n.Expanded
}

// do acts on the control itself.
func (l *list) do(ctx context.Context, action ui.Action, on func(drive.View) *ui.Node) error {
	fresh := true
	_, _, err := l.Act(ctx, func() (drive.Found, ui.Action, error) {
		if !fresh {
			deadline := time.Now().Add(l.Left())
			_, err := l.refresh(ctx, ui.Query{})
			if l.EndIn(time.Until(deadline)); err != nil || l.control.Node == nil {
				return drive.Found{}, action, cmp.Or(err, l.gone())
			}
		}
		fresh = false
		f := l.control
		if on != nil {
			f.Node = cmp.Or(on(f.View), f.Node)
		}
		return f, action, nil
	})
	return err
}

// searchBox returns where text narrows the list: the control, or a box that took the focus when it opened.
func (l *list) searchBox(v drive.View) *ui.Node {
	if n := l.control.Node; n.Editable() && !n.ReadOnly {
		return n
	}
	for _, n := range v.Nodes {
		if n.Focused && n.Visible() && n.Field == ui.TextField && !n.ReadOnly && n.ID != l.Form().Last {
			return n
		}
	}
	return nil
}

func (l *list) gone() error {
	return stop.New(api.TargetNotFound, "the list went away before it was used").Seeking(&l.search.Sought).Resume(stop.LookAgain)
}

// isOption tells the list's entries from the rest of the page.
func (l *list) isOption(n *ui.Node) bool {
	control := l.control.Node
	if n.ID == control.ID || n.Editable() {
		return false
	}
	if n.Closest(func(up *ui.Node) bool { return slices.Contains(control.Owns, up.ID) }) != nil || (!l.static && inside(l.box)(n)) {
		return true
	}
	entry := n.Closest(func(up *ui.Node) bool { return up.Role == "option" || strings.HasPrefix(up.Role, "menuitem") })
	return !l.before[n.ID] || (n.Layer == 2 && (entry != nil || control.Layer < 2))
}

// take chooses one option, and returns its label.
func (l *list) take(ctx context.Context, i int, value string) (string, error) {
	q := l.entry(i, value)
	query := ui.Query{Texts: []string{value}}
	match.Ask(&query, q.Target)
	if err := l.open(ctx, q, query, value); err != nil {
		return "", err
	}
	l.Restart()
	q.Also = append([]ui.ID{l.control.Node.ID}, l.control.Node.Owns...)
	option, err := l.click(ctx, q, func(n *ui.Node) error {
		return alreadyIf(l.several && isChosen(n) && (l.control.Node.Shown == "" && l.control.Node.Multiple || shows(l.control.Node, n.Title())))
	})
	if failed(err) {
		return "", err
	}
	l.noteBox(option.Node)
	label := option.Node.Title()
	query.IDs = []ui.ID{option.Node.ID}
	v, err := l.refresh(ctx, query)
	if err != nil {
		return "", err
	}
	return label, l.committed(v, option.Node, value)
}

func (l *list) noteBox(option *ui.Node) {
	if box := option.Closest(func(up *ui.Node) bool { return up.Role == "listbox" || up.Role == "menu" || up.Role == "tree" }); box != nil {
		l.box = box.ID
	} else if entry := option.Closest(func(up *ui.Node) bool { return up.Repeats || up.Size > option.Size }); entry != nil && entry.Repeats && entry.Size == option.Size {
		l.box = entry.Parent.ID
	} else if option.Parent != nil {
		l.box = option.Parent.ID
	}
	l.static = l.before[option.ID] && option.Layer < 2
}

// reveal opens the list, unless it is open.
func (l *list) reveal(ctx context.Context, query ui.Query) (drive.View, error) {
	v, err := l.refresh(ctx, query)
	if err != nil || l.control.Node == nil {
		return v, cmp.Or(err, l.gone())
	}
	if l.justOpened {
		l.justOpened = false
		return v, nil
	}
	l.before = map[ui.ID]bool{}
	for _, n := range v.Nodes {
		l.before[n.ID] = n.Visible()
	}
	control := l.control.Node
	if !l.isOpen(v) {
		if err := l.do(ctx, ui.Action{Kind: ui.Click}, nil); err != nil {
			return v, err
		}
		v, err = l.refresh(ctx, query)
		l.control.Node = cmp.Or(l.control.Node, control)
	}
	return v, err
}

// errPlainText ends a `select` on a field that turns out to suggest nothing, and holds the value as text.
var errPlainText = errors.New("it is no list")

// open shows the options, typing to narrow them unless one has exactly the value.
func (l *list) open(ctx context.Context, q *resolve.Search, query ui.Query, value string) error {
	v, err := l.reveal(ctx, query)
	if err != nil {
		return err
	}
	if m := match.Find(v.Snapshot, q.Spec); (len(m.Nodes) > 0 && m.Rung <= 2) || l.searchBox(v) == nil {
		return nil
	}
	err = l.do(ctx, ui.Action{Kind: ui.Keys, Text: value}, l.searchBox)
	if n := l.control.Node; err != nil || n.Role == "combobox" || n.Suggests || !n.Editable() || l.several {
		return err
	}
	if v, err = l.refresh(ctx, query); err != nil || l.control.Node == nil {
		return cmp.Or(err, l.gone())
	}
	offered := slices.ContainsFunc(v.Nodes, func(n *ui.Node) bool { return n.Visible() && n.Field == "" && !l.before[n.ID] && n.Passage != "" })
	if n := l.control.Node; !offered && n.Popup == 0 && match.Keeps(n, n.Value, value) {
		l.Passed("the field suggests nothing, and holds the value")
		return errPlainText
	}
	return nil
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
func (l *list) committed(v drive.View, option *ui.Node, value string) error {
	n, label := l.control.Node, option.Title()
	now := v.Node(option.ID)
	gone := now == nil || !now.Visible()
	elsewhere := slices.ContainsFunc(v.Nodes, func(other *ui.Node) bool {
		return other.Passage != "" && !l.before[other.ID] && match.HasWords(other.Passage, value) && other.ID != option.ID && !inside(l.box)(other)
	})
	switch {
	case n == nil:
		l.Passed("the option was clicked, and the list then went away")
	case (shows(n, label) || shows(n, value)) && (gone || !n.Editable() || n.Value != value || n.Shown != ""):
		// Text that was only typed is no choice, unless the list closed on it.
		l.shownAtFirst = shows(n, label)
		l.Passed("the list shows %q", label)
	case now != nil && isChosen(now), elsewhere:
		l.Passed("%q is shown as chosen", label)
	case gone && (strings.HasPrefix(option.Role, "menuitem") || (n.Role == "button" && option.Role != "option")):
		l.Passed("the menu's entry was clicked, and the menu closed")
	default:
		return stop.New(api.ValueRejected, "the option %q was clicked, but %s does not show it", label, l.Writer().Line(n)).At(n).Resume(stop.Done.For("if it is chosen"), stop.Steps)
	}
	return nil
}

// clearChips takes back the choices that a searchable list shows beside its text.
func (l *list) clearChips(ctx context.Context) error {
	for unchanged, presses := 0, 0; unchanged < 2 && presses < longestTyped; presses++ {
		n := l.control.Node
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
		if unchanged++; l.control.Node != nil && l.control.Node.Shown != n.Shown && !strings.Contains(l.control.Node.Shown, n.Shown) {
			unchanged, l.cleared = 0, true
		}
	}
	return nil
}

func (l *list) dropEarlier(ctx context.Context, labels []string) error {
	if !l.isOpen(l.control.View) && !l.control.Node.Editable() {
		if err := l.do(ctx, ui.Action{Kind: ui.Click}, nil); err != nil {
			return err
		}
	}
	if _, err := l.refresh(ctx, ui.Query{}); err != nil || l.control.Node == nil {
		return err
	}
	err := l.dropOthers(ctx, append([]ui.ID{l.box}, l.control.Node.Owns...), func(n *ui.Node) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return match.Same(n.Title(), label) })
	})
	if err == nil {
		_, err = l.refresh(ctx, ui.Query{})
	}
	return err
}

// shut closes a list that stayed open, the gentlest way first: Escape may close a dialog too.
func (l *list) shut(ctx context.Context) error {
	for _, way := range []ui.Action{{Kind: ui.Blur}, {Kind: ui.Press, Key: contract.Key{Name: "Escape"}}, {Kind: ui.Click}, {}} {
		if l.control.Node == nil {
			return nil
		}
		v, err := l.refresh(ctx, ui.Query{})
		if err != nil || l.control.Node == nil || !l.isOpen(v) {
			return err
		}
		if way.Kind == "" {
			break
		}
		_, _, err = l.Act(ctx, func() (drive.Found, ui.Action, error) {
			l.EndIn(0) // one try is enough
			if way.Kind == ui.Press && slices.ContainsFunc(v.Nodes, func(n *ui.Node) bool { return n.Focused }) {
				return drive.Found{View: v}, way, nil // the list may have taken the focus
			}
			return l.control, way, nil
		})
		if stopped := stop.In(err); err != nil && (stopped == nil || stopped.Reason != api.NotActionable) {
			return err
		}
	}
	l.Note(fmt.Sprintf("the list of %s stayed open", l.Writer().Name(l.control.Node)))
	return nil
}
