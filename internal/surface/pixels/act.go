package pixels

import (
	"context"
	"errors"
	"runtime"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// Prepare is ui.Surface's, for a node that See gave.
func (s *Surface) Prepare(ctx context.Context, a ui.Action) (ui.Prepared, error) {
	if err := s.unchanged(ctx, a.Node, a.Anchor); err != nil {
		return nil, err
	}
	var keys []contract.Key
	switch a.Kind {
	case ui.Click, ui.DoubleClick, ui.RightClick, ui.Hover, ui.Drag:
		return s.window.PrepareAt(ctx, a)
	case ui.Reveal:
		return &typing{}, nil // it is seen, so it is in view
	case ui.Press:
		for range max(1, a.Repeat) {
			keys = append(keys, a.Key)
		}
	case ui.Insert, ui.Keys, ui.Paste:
		keys = keysFor(a)
	default:
		return nil, &ui.NotReady{Why: "only pixels, which can be clicked, filled and dragged, and given keys"}
	}
	click, err := s.window.PrepareAt(ctx, ui.Action{Kind: ui.Click, Node: a.Node})
	return &typing{s, a, click, keys}, err
}

// unchanged takes another picture, as pixels give no word of a change.
func (s *Surface) unchanged(ctx context.Context, nodes ...*ui.Node) error {
	now, err := s.capture(ctx)
	if err != nil {
		return err
	}
	for _, n := range nodes {
		if n != nil && n.Seen && int64(printOf(now.grey, now.area(n.Box))) != n.Print {
			return &ui.NotReady{Why: "moving or changing", Stale: true}
		}
	}
	return nil
}

func keysFor(a ui.Action) (keys []contract.Key) {
	if a.Append {
		keys = append(keys, contract.Key{Name: "End"})
	} else {
		keys = append(keys, contract.Key{Name: "a", Control: runtime.GOOS != "darwin", Meta: runtime.GOOS == "darwin"}, contract.Key{Name: "Backspace"})
	}
	for _, r := range a.Text {
		keys = append(keys, contract.Key{Name: string(r)})
	}
	return keys
}

// typing is a click that gives a field the focus, and then keys.
type typing struct {
	s      *Surface
	action ui.Action
	click  ui.Prepared
	keys   []contract.Key
}

func (t *typing) Send(ctx context.Context) (ui.Receipt, error) {
	if t.click == nil {
		return ui.Receipt{Reached: true}, nil
	}
	receipt, err := t.click.Send(ctx)
	if err != nil {
		return receipt, err
	}
	if a := t.action; a.Kind != ui.Press && a.Append {
		t.s.typed[a.Node.ID] = a.Node.Value + a.Text
	} else if a.Kind != ui.Press {
		t.s.typed[a.Node.ID] = a.Text
	}
	for _, key := range t.keys {
		press, err := t.s.window.Prepare(ctx, ui.Action{Kind: ui.Press, Key: key})
		if err == nil {
			_, err = press.Send(ctx)
		}
		if errors.As(err, new(*ui.NotReady)) {
			return ui.Receipt{}, ui.ErrUnseen // the click has been sent
		} else if err != nil {
			return ui.Receipt{}, err
		}
	}
	return ui.Receipt{Reached: true}, nil
}

func (t *typing) Drop(ctx context.Context) {
	if t.click != nil {
		t.click.Drop(ctx)
	}
}
