package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

var errNoKeyboard = &ui.NotReady{Why: "in a window that does not get the keyboard"}

// home is the window that has the keyboard while the item does; a menu borrows it from there.
func (p *prepared) home() uint64 {
	if p.item != nil && !p.item.window.Popup {
		return p.item.window.Handle
	}
	if p.view.front == nil {
		return 0
	}
	return p.view.front.window.Handle
}

// hasKeyboard reports whether keys would go to the action's window, or to a popup of the task's.
func (p *prepared) hasKeyboard() bool {
	focused := p.s.desk.Focused()
	if focused == p.home() {
		return focused != 0
	}
	windows, _ := p.s.ownWindows() // with an error there are none
	return slices.ContainsFunc(windows, func(w Window) bool { return w.Popup && (w.Handle == focused || p.view.menuOpen()) })
}

func (p *prepared) focused(ctx context.Context) bool {
	now, err := p.s.app.Refresh(ctx, p.item.Element)
	return err == nil && now.Focused
}

// takeKeyboard brings the window to the front, and the focus to the item, and has both checked again before sending.
func (p *prepared) takeKeyboard(ctx context.Context) error {
	if !p.hasKeyboard() {
		if p.s.desk.Raise(p.home()) != nil || !await(ctx, p.hasKeyboard) {
			return errNoKeyboard
		}
		p.s.desk.Flush(ctx, p.home())
	}
	it := p.item
	// Keys for a part of the window go to whatever has the focus in it.
	exact := it != nil && it.Ref != nil && it.parent != nil && p.action.Kind != ui.Choose && (!p.action.AtCaret || it.Field == ui.TextField)
	if exact && !p.focused(ctx) {
		focus := p.way(ctx, it, Deed{Verb: Focus})
		if focus == nil && it.Field == ui.TextField {
			click := &prepared{s: p.s, action: ui.Action{Kind: ui.Click}, view: p.view, item: it}
			if err := click.planPointer(ctx); err != nil {
				return err
			}
			focus = click.do
		}
		if focus == nil || focus(ctx) != nil || !await(ctx, func() bool { return p.focused(ctx) }) {
			return &ui.NotReady{Why: "not one that takes the keyboard's focus"}
		}
	}
	p.ready = func(ctx context.Context) error {
		if !p.hasKeyboard() || (exact && !p.focused(ctx)) {
			return errNoKeyboard
		}
		return nil
	}
	return nil
}

// stillReady is asked between keys. In a document or a sheet, they move the focus from one part to the next.
func (p *prepared) stillReady(ctx context.Context) bool {
	if it := p.item; it != nil && (it.Field == ui.RichField || it.inSheet()) {
		return p.hasKeyboard()
	}
	return p.ready(ctx) == nil
}

// offerFocus leaves the focus in a field that is set, for the key that may follow.
func (p *prepared) offerFocus(ctx context.Context) {
	if focus := p.way(ctx, p.item, Deed{Verb: Focus}); focus != nil && !p.item.Focused {
		_ = focus(ctx) // the value goes in without it
	}
}

func (p *prepared) key(ctx context.Context, key contract.Key) error {
	if p.s.takenOver() {
		return ui.ErrTakeover
	}
	return p.flushed(p.home(), func(context.Context) error { return p.s.desk.Key(key) })(ctx)
}

// leavesProgram reports whether the desktop, and not the program, would act on a key.
func leavesProgram(k contract.Key) bool {
	return k.Meta || (k.Control && k.Alt) || (k.Alt && slices.Contains([]string{"Tab", "Escape", "F1", "F2"}, k.Name)) || (k.Control && k.Name == "Escape")
}

func (p *prepared) planKey(ctx context.Context) error {
	key := p.action.Key
	if leavesProgram(key) {
		return &ui.BadQuery{Why: fmt.Sprintf("that key goes to the desktop and not to %s, so it is not pressed", p.s.name())}
	}
	p.do = func(ctx context.Context) error {
		for i := range max(1, p.action.Repeat) {
			if i > 0 && !p.stillReady(ctx) {
				break
			}
			if err := p.key(ctx, key); err != nil {
				return err
			}
		}
		return nil
	}
	return p.takeKeyboard(ctx)
}

func (p *prepared) planText(ctx context.Context) (err error) {
	a, it := p.action, p.item
	if it == nil {
		p.do = p.typing(ctx)
		return p.takeKeyboard(ctx)
	}
	if !a.Append && !a.AtCaret && p.s.restored[it.Value] {
		return &ui.Rejected{Why: p.s.name() + " brought this text back when it was launched, and it may be someone's unsaved work; open a new document first, use `append`, or launch it with the file's name"}
	}
	deed := Deed{Verb: SetText, Text: a.Text}
	if a.Append {
		deed.Verb = AddText
	}
	var write Way
	switch {
	case a.Kind == ui.Keys:
	case it.Field == ui.RichField:
		p.do = p.writingLines(ctx)
		return p.takeKeyboard(ctx)
	default:
		write = p.way(ctx, it, deed)
	}
	if write != nil {
		p.offerFocus(ctx)
	} else {
		write, err = p.typing(ctx), p.takeKeyboard(ctx)
	}
	p.do = func(ctx context.Context) error {
		err := write(ctx)
		if k := p.s.remember(it.Key); it.Password && err == nil {
			if k.secret = new(a.Text); a.Append || a.AtCaret {
				k.secret = new(it.node.Value + a.Text)
			}
			if it.Unreadable {
				p.s.note("a password field cannot be read back, so its value was not verified")
			}
		}
		return err
	}
	return err
}

// writingLines makes a document's paragraphs by keys while they are empty, and then sets their texts, so that nothing is autocorrected.
func (p *prepared) writingLines(ctx context.Context) Way {
	text := strings.ReplaceAll(p.action.Text, "\r\n", "\n")
	breaks := *p
	breaks.action.Text = strings.Repeat("\n", strings.Count(text, "\n"))
	press, write := breaks.typing(ctx), p.way(ctx, p.item, Deed{Verb: AddLines, Text: text})
	return func(ctx context.Context) error {
		if err := press(ctx); err != nil {
			return err
		}
		// The program lays new paragraphs out when it is idle. If they never come, the reading back tells.
		awaitFor(ctx, 10*patience, func() bool { return !errors.Is(write(ctx), ErrRefused) })
		return nil
	}
}

// typing is the way of a text that goes in key by key.
func (p *prepared) typing(ctx context.Context) Way {
	a, it := p.action, p.item
	var empty Way
	var keys []contract.Key
	switch {
	case a.AtCaret:
	case it.inSheet() && a.Append:
		keys = []contract.Key{{Name: "F2"}}
	case it.inSheet() && a.Text == "":
		keys = []contract.Key{{Name: "x"}, {Name: "Backspace"}} // Delete would empty every cell that is selected
	case it.inSheet():
	case a.Append:
		keys = []contract.Key{{Name: "End", Control: it.Multiline}}
	case it.Value != "" || it.Unreadable:
		if empty = p.way(ctx, it, Deed{Verb: SetText}); empty == nil {
			keys = []contract.Key{{Name: "a", Control: true}, {Name: "Backspace"}}
		}
	}
	for _, r := range strings.ReplaceAll(a.Text, "\r\n", "\n") {
		name, special := map[rune]string{'\n': "Enter", '\t': "Tab"}[r]
		if !special {
			name = string(r)
		}
		// In a field of one line, these would submit it or leave it.
		if (special && it != nil && it.Multiline) || r >= ' ' && r != 0x7f {
			keys = append(keys, contract.Key{Name: name})
		}
	}
	if !a.AtCaret && it.inSheet() {
		keys = append(keys, contract.Key{Name: "Delete"}, contract.Key{Name: "Enter"}) // the first takes away what the sheet suggests
	}
	return func(ctx context.Context) error {
		if empty != nil {
			if err := empty(ctx); err != nil {
				return err
			}
		}
		for _, key := range keys {
			// Anywhere but in the field, the remaining keys could press buttons.
			if !p.stillReady(ctx) {
				break
			}
			if err := p.key(ctx, key); err != nil {
				return err
			}
		}
		if !a.AtCaret && it.inSheet() && strings.HasPrefix(a.Text, "=") && strings.ContainsAny(a.Text, ":;,") {
			p.returnToCell(ctx)
		}
		return nil
	}
}
