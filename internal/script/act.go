package script

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// An action is what a locator is to do.
type action struct {
	locator
	// Kind is click, dblclick, fill, type, press, check, select or scroll.
	Kind      string
	Text      string
	Button    string
	Modifiers []string
	Force     bool
	Checked   bool
	Options   []optionWish
	By        chrome.Point
}

type optionWish struct {
	// Either is a value or a label.
	Either, Value, Label *string
	Index                *int
}

func (c actions) act(ctx context.Context, a action) (any, error) {
	found, err := c.one(ctx, a.locator, map[string]any{"control": !strings.HasSuffix(a.Kind, "click")})
	if err != nil {
		return nil, err
	}
	n := found.Node
	switch {
	case a.Kind == "press":
	case !found.Visible && n.Hidden && (!a.Force || a.Kind != "select"):
		return nil, notYet("the element is not visible")
	case !found.Enabled && !a.Force && a.Kind != "scroll":
		return nil, notYet("the element is not enabled")
	}
	switch a.Kind {
	case "click", "dblclick":
		return nil, c.click(ctx, a, n)
	case "check":
		return nil, c.check(ctx, a, n)
	case "fill":
		return nil, c.fill(ctx, a, n)
	case "type":
		return nil, c.typeText(ctx, a.Text, n)
	case "press":
		key, err := contract.ParseKey(a.Text)
		if err != nil {
			return nil, err
		}
		return nil, c.send(ctx, ui.Action{Kind: ui.Press, Node: n, Key: key}, chrome.Manner{}, n)
	case "select":
		return nil, c.choose(ctx, a.Options, n)
	case "scroll":
		middle, _, err := c.tab.Middle(ctx, n)
		if err != nil {
			return nil, err
		}
		return nil, c.send(ctx, ui.Action{Kind: ui.Scroll}, chrome.Manner{Path: []chrome.Point{middle}, Wheel: a.By}, n)
	}
	return nil, fmt.Errorf("%q is not an action", a.Kind)
}

// mannerOf reads a button's name, and those of the keys that are held.
func mannerOf(button string, keys []string) (chrome.Manner, error) {
	if !slices.Contains([]string{"", "left", "middle", "right", "back", "forward"}, button) {
		return chrome.Manner{}, fmt.Errorf("%q is not a button; use left, right or middle", button)
	}
	held, err := contract.ParseKey(strings.Join(append(keys, "Enter"), "+"))
	if err != nil {
		return chrome.Manner{}, fmt.Errorf("%q are not all modifiers; use Alt, Control, ControlOrMeta, Meta or Shift", keys)
	}
	return chrome.Manner{Button: button, Held: held}, nil
}

func (c actions) click(ctx context.Context, a action, n *ui.Node) error {
	manner, err := mannerOf(a.Button, a.Modifiers)
	if err != nil {
		return err
	}
	click := ui.Action{Kind: ui.Click, Node: n}
	if a.Kind == "dblclick" {
		click.Kind = ui.DoubleClick
	}
	if !a.Force && !n.Hidden && c.Cap.Effects == nil {
		// A task keeps clear of the controls inside its target; a script that clicks a row takes what is in its middle.
		if err = c.send(ctx, click, manner, n); !errors.As(err, new(*ui.NotReady)) || n.Control {
			return err
		}
	}
	middle, cover, err := c.tab.Middle(ctx, n)
	if err != nil {
		return err
	}
	if cover != "" && !a.Force {
		return notYet("the element is %s", cover)
	}
	under, err := c.under(ctx, middle, hitWish{})
	if err != nil {
		return err
	}
	if a.Force || n.Hidden || under.Node.ID != n.ID {
		manner.Path = []chrome.Point{middle}
	}
	return c.send(ctx, click, manner, under.Node)
}

func (c actions) check(ctx context.Context, a action, n *ui.Node) error {
	switch {
	case n.Field != ui.ToggleField:
		return errors.New("the element is not a checkbox, a radio button or a switch")
	case n.Checked == fmt.Sprint(a.Checked):
		return nil
	case n.Role == "radio" && !a.Checked:
		return errors.New("a radio button cannot be unchecked; check another one")
	}
	return c.click(ctx, a, n)
}

// checked succeeds once a box has the state that it was clicked for, or is gone.
func (c actions) checked(ctx context.Context, a action) (any, error) {
	found, err := c.locate(ctx, a.locator, map[string]any{"control": true})
	if err == nil && found.Node != nil && found.Node.Checked != fmt.Sprint(a.Checked) {
		return nil, notYet("it was clicked, and its state did not change")
	}
	if errors.As(err, new(*ui.DialogOpen)) {
		return nil, nil
	}
	return nil, err
}

func (c actions) fill(ctx context.Context, a action, n *ui.Node) error {
	kind, fillable := map[ui.FieldKind]ui.Kind{ui.TextField: ui.Insert, ui.RichField: ui.Insert, ui.EditorField: ui.Paste, ui.SetField: ui.Assign}[n.Field]
	switch {
	case !fillable:
		return errors.New("the element is not an input, a textarea or editable content")
	case n.ReadOnly:
		return notYet("the element is not editable")
	}
	if err := c.send(ctx, ui.Action{Kind: kind, Node: n, Text: a.Text}, chrome.Manner{}, n); err != nil || (kind != ui.Assign && n.Role != "spinbutton") {
		return err
	}
	// The browser drops, without a word, what is no date or number.
	if now, err := c.locate(ctx, a.locator, map[string]any{"control": true}); err == nil && now.Node != nil && now.Node.Value != a.Text && (now.Node.Value == "" || now.Node.Value == n.Value) && !strings.EqualFold(n.Value, a.Text) {
		return fmt.Errorf("malformed value: the field does not take %q", a.Text)
	}
	return nil
}

// typeText adds text to a field, or without one types at the caret. A line break is the Enter key.
func (c actions) typeText(ctx context.Context, text string, n *ui.Node) error {
	for i, line := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		var err error
		if i > 0 {
			n, err = nil, c.sendKeys(ctx, ui.Action{Kind: ui.Press, Key: contract.Key{Name: "Enter"}})
		}
		if keys := (ui.Action{Kind: ui.Keys, Node: n, Text: line, Append: true}); err == nil && n != nil {
			err = c.send(ctx, keys, chrome.Manner{}, n)
		} else if err == nil && line != "" {
			err = c.sendKeys(ctx, keys)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c actions) choose(ctx context.Context, wishes []optionWish, n *ui.Node) error {
	if n.Field != ui.SelectField {
		return errors.New("the element is not a native <select>; click it, and then its option")
	}
	var chosen []int
	for _, wish := range wishes {
		at := -1
		for i, o := range slices.Backward(n.Options) {
			is := func(want *string, have ...string) bool { return want == nil || slices.Contains(have, *want) }
			if is(wish.Either, o.Value, o.Label) && is(wish.Value, o.Value) && is(wish.Label, o.Label) && (wish.Index == nil || *wish.Index == i) {
				at = i
			}
		}
		if at < 0 || n.Options[at].Disabled {
			var labels []string
			for _, o := range n.Options[:min(len(n.Options), 20)] {
				if !o.Disabled {
					labels = append(labels, o.Label)
				}
			}
			return notYet("the list has no such option that is enabled; it has %q", labels)
		}
		chosen = append(chosen, at)
	}
	return c.send(ctx, ui.Action{Kind: ui.Choose, Node: n, Options: chosen}, chrome.Manner{}, n)
}
