package widget

import (
	"context"
	"errors"
	"slices"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/drive"
	"github.com/errand-gui/errand/internal/lexicon"
	"github.com/errand-gui/errand/internal/match"
	"github.com/errand-gui/errand/internal/ui"
	"github.com/errand-gui/errand/internal/value"
)

// A leaving is the way out of a field that was just filled.
type leaving struct {
	Screen
	field *drive.Field
	// next is the control of the step that follows, if it has one.
	next    *ui.Node
	touched bool
}

// Leave does what a person does between filling a field and the next action: it commits or closes the
// field's own popup, and takes the focus away before a send. It reports whether it touched the page.
func Leave(ctx context.Context, screen Screen, f *drive.Field, next drive.Intent, sending Sending) (bool, error) {
	l, kind := &leaving{Screen: screen, field: f, next: next.Node}, next.Action.Kind
	// Keys go on in the field, and the pointer alone takes no focus.
	if l.next == nil || l.next.ID == f.ID || kind == ui.Hover || kind == ui.Reveal || kind == ui.Scroll || f.Replaced {
		return false, nil
	}
	if f.Node.Popup != 0 || f.Node.Role == "combobox" || l.dated() {
		if done, err := l.leavePopup(ctx); done || err != nil {
			return l.touched, err
		}
	}
	if (sending == SendsNothing && !l.next.Disabled) || next.View.Signs.Unheard == f.ID {
		return false, nil
	}
	err := l.do(ctx, f.Node, ui.Action{Kind: ui.Blur, To: l.next})
	return l.touched, err
}

// KeepsFocus reports whether a field is still to be left after an action. Keys in a list of suggestions are the caller's way to leave it.
func KeepsFocus(f *drive.Field, next drive.Intent) bool {
	switch next.Action.Kind {
	case ui.Hover, ui.Reveal, ui.Scroll:
		return true
	case ui.Click, ui.DoubleClick:
		return next.Node != nil && next.Node.ID == f.ID
	case ui.Press:
		return (next.Node == nil || next.Node.ID == f.ID) && next.Action.Key.Name != "Tab" && f.Node.Popup == 0 && f.Node.Role != "combobox"
	}
	return false
}

func (l *leaving) dated() bool {
	return l.field.Node.Field == ui.TextField && len(value.Moments(l.field.Held)) > 0
}

// do tries an action once, and lets the page react. What is out of reach is left as it is.
func (l *leaving) do(ctx context.Context, n *ui.Node, action ui.Action) error {
	_, err := l.Do(ctx, drive.Intent{Found: drive.Found{Node: n}, Action: action})
	if _, held := errors.AsType[*ui.NotReady](err); held {
		return nil
	} else if err != nil {
		return err
	}
	l.touched = true
	l.Restart()
	_, err = l.Rest(ctx, ui.Query{})
	return err
}

// look returns the field and its popup, each of which may be gone.
func (l *leaving) look(ctx context.Context, known ui.ID) (v drive.View, field, popup *ui.Node, err error) {
	q := ui.Query{IDs: []ui.ID{l.field.ID, l.next.ID, known}, Inside: []ui.ID{known}, Names: l.field.Step.Values}
	if v, err = l.Settle(ctx, q); err != nil {
		return v, nil, nil, err
	}
	if field = v.Node(l.field.ID); field != nil && field.Popup != 0 && known == 0 {
		return l.look(ctx, field.Popup)
	}
	if popup = v.Node(known); popup != nil && !popup.Visible() {
		popup = nil
	}
	return v, field, popup, nil
}

// leavePopup reports whether the field had a popup, which is then dealt with.
func (l *leaving) leavePopup(ctx context.Context) (bool, error) {
	v, field, popup, err := l.look(ctx, 0)
	if err != nil || field == nil || popup == nil {
		return false, err
	}
	if next := v.Node(l.next.ID); next != nil && popup.Contains(next) {
		return true, nil // the caller deals with it
	}
	if n, action := l.commitment(v, field, popup); n != nil {
		if err := l.do(ctx, n, action); err != nil {
			return true, err
		}
	}
	// Escape comes last, as it may close a dialog too.
	for i, way := range []ui.Action{{Kind: ui.Blur}, press("Tab"), press("Escape")} {
		if _, field, popup, err = l.look(ctx, popup.ID); err != nil || field == nil || (popup == nil && (i > 0 || !field.Focused)) {
			break
		}
		if err = l.do(ctx, field, way); err != nil || popup == nil {
			break
		}
	}
	return true, err
}

// commitment is the action that makes a popup keep what was typed, if there is one. A search's suggestions would start the search.
func (l *leaving) commitment(v drive.View, field, popup *ui.Node) (*ui.Node, ui.Action) {
	click := ui.Action{Kind: ui.Click}
	if l.dated() {
		if button := confirming(v, popup); button != nil {
			return button, click
		}
		return field, enterOnly
	}
	// A list's offer to add the value is taken only once it has shown that it keeps no plain text.
	spec := match.Spec{Target: contract.Target{Text: l.field.Step.Values[0]}, Use: match.Choosing, Strict: !l.field.Again, Only: inside(popup.ID)}
	options := match.Untie(match.Find(v.Snapshot, spec).Nodes, spec, nil)
	if len(options) != 1 || spec.Target.Text == "" || options[0].Href != "" || field.Searches() || lexicon.Searching.Is(field.Title()) {
		return nil, click
	}
	return options[0], click
}

// confirming returns a popup's own OK button, or nil.
func confirming(v drive.View, popup *ui.Node) *ui.Node {
	inner := v.Nodes[popup.Order:popup.End]
	at := slices.IndexFunc(inner, func(n *ui.Node) bool {
		return n.Visible() && (n.Control || n.Reacts) && !n.Disabled && !n.Submits && lexicon.Confirming.Is(n.Title())
	})
	if at < 0 {
		return nil
	}
	return inner[at]
}

func press(key string) ui.Action { return ui.Action{Kind: ui.Press, Key: contract.Key{Name: key}} }

// enterOnly is Enter for the field alone.
var enterOnly = ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Enter"}, NoSubmit: true}
