package chrome

import (
	"context"
	"runtime"
	"unicode"
	"unicode/utf8"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A caret is where the next key would go.
type caret struct {
	Editable bool
	Value    string
}

// key sends one key's events, and lets the page deal with them.
func (p *prepared) key(ctx context.Context, events ...command) (now caret, err error) {
	if err = p.dispatch(ctx, events...); err == nil {
		err = p.doc.call(ctx, "afterKey", nil, &now)
	}
	return now, err
}

func (p *prepared) press(ctx context.Context) error {
	for range p.action.Repeat - 1 {
		if _, err := p.key(ctx, keystroke(p.action.Key)...); err != nil {
			return err
		}
	}
	return p.dispatch(ctx, keystroke(p.action.Key)...)
}

func insertText(text string) command { return command{"Input.insertText", cdp.Params{"text": text}} }

// typed is the events that enter one character.
func typed(r rune) []command {
	if unicode.IsControl(r) {
		return []command{insertText(string(r))} // as keys, these would submit or leave the field
	}
	return keystroke(contract.Key{Name: string(r)})
}

func endOfText() contract.Key {
	if runtime.GOOS == "darwin" {
		return shortcut("ArrowDown")
	}
	return shortcut("End")
}

// write puts text in place of the selection that Prepare made.
func (p *prepared) write(ctx context.Context) error {
	a := p.action
	if a.Node.Field != ui.TextField && !a.AtCaret {
		// An editor keeps a selection of its own, which only its keys move.
		reach := shortcut("a")
		if a.Append {
			reach = endOfText()
		}
		if _, err := p.key(ctx, keystroke(reach)...); err != nil {
			return err
		}
	}
	switch {
	case a.Kind == ui.Keys:
		return p.typeKeys(ctx)
	case a.Text == "" && (a.Append || a.Node.Value == ""):
		return nil
	case a.Text == "":
		return p.dispatch(ctx, keystroke(contract.Key{Name: "Delete"})...)
	case a.Kind == ui.Paste:
		return p.script(ctx)
	}
	// Older pages follow a field by its keyup alone.
	if last, _ := utf8.DecodeLastRuneInString(a.Text); a.Node.Field == ui.TextField && !unicode.IsControl(last) {
		events := typed(last)
		return p.dispatch(ctx, insertText(a.Text), events[len(events)-1])
	}
	return p.dispatch(ctx, insertText(a.Text))
}

func (p *prepared) typeKeys(ctx context.Context) error {
	a := p.action
	// A mask that listens only to keys knows nothing of the selection, and is emptied key by key.
	for held := a.Node.Value; !a.Append && !a.AtCaret && held != ""; {
		now, err := p.key(ctx, keystroke(contract.Key{Name: "Backspace"})...)
		if err != nil || !now.Editable {
			return err
		}
		if len(now.Value) > len(held) || now.Value == held {
			break
		}
		held = now.Value
	}
	chars := []rune(a.Text)
	for i, r := range chars {
		events := typed(r)
		if i == len(chars)-1 {
			return p.dispatch(ctx, events...)
		}
		// On anything but a field, the remaining keys could press buttons.
		if now, err := p.key(ctx, events...); err != nil || (!now.Editable && (!a.AtCaret || a.Node.Editable())) {
			return err
		}
	}
	return nil
}

// editorText has a code editor copy all of its text, of which it draws only a part.
func (rd *reader) editorText(ctx context.Context, n *ui.Node) (string, error) {
	ready, err := rd.session.Prepare(ctx, ui.Action{Kind: ui.Press, Node: n})
	if err != nil {
		return "", err
	}
	p := ready.(*prepared)
	var copied struct{ Text *string }
	if _, err = p.key(ctx, keystroke(shortcut("a"))...); err == nil {
		err = p.doc.call(ctx, "copy", cdp.Params{"id": n.ID}, &copied)
	}
	if err == nil {
		err = p.dispatch(ctx, keystroke(contract.Key{Name: "ArrowRight"})...)
	}
	if _, err = p.conclude(ctx, false, err); err != nil || copied.Text == nil {
		return n.Value, err
	}
	return *copied.Text, nil
}
