package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// A prepared action has its way chosen, and its window in front if it needs that.
type prepared struct {
	s      *Session
	action ui.Action
	view   *view
	item   *item // nil for an action on the window as a whole
	// ready is the last check before it is sent.
	ready func(ctx context.Context) error
	do    Way
}

// Prepare implements ui.Surface.
func (s *Session) Prepare(ctx context.Context, a ui.Action) (ui.Prepared, error) {
	if s.takenOver() {
		return nil, ui.ErrTakeover
	}
	// A row may be filled anew without an event.
	v, it, err := s.find(ctx, a.Node, a.ByPlace)
	if err != nil {
		return nil, err
	}
	p := &prepared{s: s, action: a, view: v, item: it}
	if err = p.check(); err == nil {
		err = p.plan(ctx)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *prepared) check() error {
	a, it := p.action, p.item
	passive := a.Kind == ui.Reveal || a.Kind == ui.Scroll || a.Kind == ui.Hover
	switch {
	case it == nil && p.view.front == nil:
		return &ui.NotReady{Why: "in no window that takes input"}
	case it == nil:
		return nil
	case a.ByPlace && it.node.RowPrint != a.Node.RowPrint:
		return errChanged
	case a.Anchor != nil && (p.view.byID[a.Anchor.ID] == nil || p.view.byID[a.Anchor.ID].node.Print != a.Anchor.Print):
		return errChanged
	case it.behind && p.view.menuOpen():
		return &ui.NotReady{Why: "covered by an open menu"}
	case it.behind:
		return &ui.NotReady{Why: "covered by a modal dialog"}
	case it.node.Disabled && !passive:
		return &ui.NotReady{Why: "disabled"}
	case it.ReadOnly && slices.Contains([]ui.Kind{ui.Insert, ui.Paste, ui.Keys, ui.Assign}, a.Kind):
		return &ui.NotReady{Why: "read-only"}
	}
	return nil
}

// plan chooses how the action is done: by accessibility if it can be.
func (p *prepared) plan(ctx context.Context) error {
	switch a := p.action; a.Kind {
	case ui.Click:
		return p.planClick(ctx, Press)
	case ui.DoubleClick:
		return p.planClick(ctx, Activate)
	case ui.RightClick, ui.Hover, ui.Drag:
		return p.planPointer(ctx)
	case ui.Insert, ui.Paste, ui.Keys:
		return p.planText(ctx)
	case ui.Assign:
		return p.planNumber(ctx)
	case ui.Choose:
		return p.planChoice(ctx)
	case ui.Press:
		return p.planKey(ctx)
	case ui.Reveal:
		p.do = func(ctx context.Context) error { return p.s.reveal(ctx, p.item) }
	case ui.Scroll:
		return p.planScroll(ctx)
	case ui.Blur:
		p.do = func(context.Context) error { return nil } // no list on a desktop closes by it
	case ui.Close:
		window := p.view.front.window.Handle
		p.do = p.flushed(window, func(context.Context) error { return p.s.desk.AskToClose(window) })
	default:
		return &ui.NotReady{Why: "in a desktop program, where files are chosen by filling in its file dialog"}
	}
	return nil
}

func (p *prepared) way(ctx context.Context, it *item, d Deed) Way {
	if it.Ref == nil {
		return nil
	}
	return p.s.app.Way(ctx, it.Element, d)
}

func (p *prepared) planClick(ctx context.Context, verb Verb) error {
	it := p.item
	// A label inside a control stands for it.
	owner := it.closest(func(up *item) bool { return up.node.Control || up.node.Reacts })
	switch {
	case owner == nil && it.Role != RoleText && it.Role != "img" && it.Role != "row" && it.Role != "listitem" && len(it.kids) > 0:
		return &ui.NotReady{Why: "a container, with nothing of its own to click"}
	case owner == nil:
	case owner.node.Disabled:
		return &ui.NotReady{Why: "disabled"}
	case verb == Press && owner.Role == "menuitem" && owner.Expanded:
		p.do = func(context.Context) error { return nil } // its menu is open, which is all that the click is for
	default:
		p.do = p.way(ctx, owner, Deed{Verb: verb})
	}
	if p.do == nil {
		return p.planPointer(ctx)
	}
	return nil
}

func (p *prepared) planNumber(ctx context.Context) error {
	number, err := strconv.ParseFloat(strings.TrimSpace(p.action.Text), 64)
	if bounds := p.item.Range; err != nil || (bounds != nil && !(bounds.Min <= number && number <= bounds.Max)) {
		// The program would take the nearest that it can; it is left as it is, and the reading back tells.
		p.do = func(context.Context) error { return nil }
		return nil //nolint:nilerr // as above
	}
	if p.do = p.way(ctx, p.item, Deed{Verb: SetNumber, Number: number}); p.do == nil {
		return &ui.NotReady{Why: "not one whose number can be set"}
	}
	p.offerFocus(ctx)
	return nil
}

func (p *prepared) planChoice(ctx context.Context) error {
	if len(p.action.Options) != 1 || p.action.Options[0] >= len(p.item.Options) || !slices.Equal(p.item.Options, p.action.Node.Options) {
		return errChanged
	}
	chosen := p.action.Options[0]
	if p.do = p.way(ctx, p.item, Deed{Verb: Choose, Option: chosen}); p.do != nil {
		return nil
	}
	// While the list is open, moving through it commits nothing.
	open := p.way(ctx, p.item, Deed{Verb: Press})
	if open == nil {
		return &ui.NotReady{Why: "a list that cannot be opened"}
	}
	keys := []string{"Home"}
	for _, option := range p.item.Options[:chosen] {
		if !option.Disabled {
			keys = append(keys, "ArrowDown")
		}
	}
	err := p.takeKeyboard(ctx)
	p.do = func(ctx context.Context) error {
		if err := open(ctx); err != nil {
			return err
		}
		if !await(ctx, p.s.popupShows) {
			return nil // the reading back tells
		}
		for _, name := range append(keys, "Enter") {
			if !p.s.popupShows() {
				break
			}
			if err := p.key(ctx, contract.Key{Name: name}); err != nil {
				return err
			}
		}
		return nil
	}
	return err
}

func (s *program) popupShows() bool {
	windows, _ := s.ownWindows() // with an error there are none
	return slices.ContainsFunc(windows, func(w Window) bool { return w.Popup })
}

// patience is how long the window system may take to do as it was asked.
const patience = time.Second

// await is for what no event tells of.
func await(ctx context.Context, test func() bool) bool { return awaitFor(ctx, patience, test) }

func awaitFor(ctx context.Context, limit time.Duration, test func() bool) bool {
	end := time.Now().Add(limit)
	for pause := time.Millisecond; !test(); pause = min(2*pause, searchTick) {
		if sleep(ctx, pause); ctx.Err() != nil || time.Now().After(end) {
			return false
		}
	}
	return true
}

// Drop implements ui.Prepared.
func (p *prepared) Drop(context.Context) {}

// Send implements ui.Prepared.
func (p *prepared) Send(ctx context.Context) (ui.Receipt, error) {
	s := p.s
	if err := p.lastCheck(ctx); err != nil {
		// The next look meets any deeper trouble, and reports it; here it matters only that nothing was sent.
		s.view = nil
		if !errors.As(err, new(*ui.NotReady)) {
			err = errChanged
		}
		return ui.Receipt{}, err
	}
	err := p.do(ctx)
	switch {
	case errors.Is(err, ErrGone):
		s.view = nil
		return ui.Receipt{}, errChanged
	case errors.Is(err, ErrRefused):
		return ui.Receipt{}, &ui.NotReady{Why: "refused by the program"}
	}
	s.actedAt, s.promised = time.Now(), nil
	if it := p.item; it != nil && p.action.Kind == ui.Click && (strings.HasSuffix(it.Name, "…") || strings.HasSuffix(it.Name, "...")) {
		s.promised = p.view
	}
	if err != nil && !errors.Is(err, ui.ErrTakeover) && !errors.Is(err, ui.ErrUnseen) {
		err = fmt.Errorf("%w (%v)", ui.ErrUnseen, err) //nolint:errorlint // what went wrong after sending must not pass for "not sent"
	}
	return ui.Receipt{Reached: err == nil}, err
}

// lastCheck sees that the program is still the one that was allowed, and the control the one that was chosen.
func (p *prepared) lastCheck(ctx context.Context) error {
	if p.s.takenOver() || !p.s.place.Process.running() {
		return errChanged
	}
	if windows, err := p.s.ownWindows(); err != nil || slices.ContainsFunc(windows, func(w Window) bool {
		return !w.Popup && !slices.ContainsFunc(p.view.windows, func(old Window) bool { return old.Handle == w.Handle })
	}) {
		return errChanged // a dialog has come up meanwhile
	}
	if it := p.item; it != nil && it.Ref != nil {
		now, err := p.s.app.Refresh(ctx, it.Element)
		if err != nil || now.Name != it.Name || now.Disabled != it.Disabled || now.Hidden {
			return errChanged
		}
	}
	if p.ready != nil {
		return p.ready(ctx)
	}
	return nil
}

// flushed makes synthetic input wait until its program has taken it in.
func (p *prepared) flushed(window uint64, do Way) Way {
	return func(ctx context.Context) error {
		err := do(ctx)
		p.s.desk.Flush(ctx, window)
		return err
	}
}
