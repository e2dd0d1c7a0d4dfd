package x11

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

func (s *Screen) property(w xproto.Window, name xproto.Atom) xproto.GetPropertyCookie {
	return xproto.GetProperty(s.conn, false, w, name, xproto.GetPropertyTypeAny, 0, 4096)
}

// value is empty for a property, or a window, that is not there.
func value(cookie xproto.GetPropertyCookie) []byte {
	if reply, err := cookie.Reply(); err == nil && reply != nil {
		return reply.Value
	}
	return nil
}

func numbers(cookie xproto.GetPropertyCookie) (all []uint32) {
	for word := range slices.Chunk(value(cookie), 4) {
		if len(word) == 4 {
			all = append(all, xgb.Get32(word))
		}
	}
	return all
}

// client returns the program's own window inside a window manager's frame.
func (s *Screen) client(top xproto.Window) xproto.Window {
	level := []xproto.Window{top}
	for depth := 0; depth < 3 && len(level) > 0; depth++ {
		var states []xproto.GetPropertyCookie
		var trees []xproto.QueryTreeCookie
		for _, w := range level {
			states, trees = append(states, s.property(w, s.atoms["WM_STATE"])), append(trees, xproto.QueryTree(s.conn, w))
		}
		var next []xproto.Window
		for i, w := range level {
			if len(value(states[i])) > 0 {
				return w
			}
			if tree, err := trees[i].Reply(); err == nil && tree != nil {
				next = append(next, tree.Children...)
			}
		}
		level = next
	}
	return top
}

// Windows implements desktop.Screen.
func (s *Screen) Windows() ([]desktop.Window, error) {
	managed := s.property(s.root, s.atoms["_NET_CLIENT_LIST"])
	tree, err := xproto.QueryTree(s.conn, s.root).Reply()
	if err != nil || tree == nil {
		return nil, errors.New("the X server has gone")
	}
	attributes := make([]xproto.GetWindowAttributesCookie, len(tree.Children))
	for i, w := range tree.Children {
		attributes[i] = xproto.GetWindowAttributes(s.conn, w)
	}
	unseen := numbers(managed)
	var asked []func() desktop.Window
	for i, w := range tree.Children {
		a, err := attributes[i].Reply()
		if err != nil || a == nil || a.MapState != xproto.MapStateViewable || a.Class != xproto.WindowClassInputOutput {
			continue
		}
		if !a.OverrideRedirect {
			w = s.client(w)
		}
		unseen = slices.DeleteFunc(unseen, func(other uint32) bool { return other == uint32(w) })
		asked = append(asked, s.ask(desktop.Window{Handle: uint64(w), Popup: a.OverrideRedirect}))
	}
	for _, w := range unseen {
		asked = slices.Insert(asked, 0, s.ask(desktop.Window{Handle: uint64(w), Minimised: true}))
	}
	var windows []desktop.Window
	for _, answer := range asked {
		// Toolkits keep tiny windows of their own, out of sight.
		if w := answer(); w.Box.Dx() > 1 && w.Box.Dy() > 1 && (w.Box.Max.X > 0 || !w.Popup) {
			windows = append(windows, w)
		}
	}
	return windows, nil
}

// ask sends the questions about a window, and returns what waits for their answers.
func (s *Screen) ask(w desktop.Window) func() desktop.Window {
	id := xproto.Window(w.Handle)
	title, oldTitle := s.property(id, s.atoms["_NET_WM_NAME"]), s.property(id, xproto.AtomWmName)
	owner, kinds := s.property(id, xproto.AtomWmTransientFor), s.property(id, s.atoms["_NET_WM_WINDOW_TYPE"])
	states := s.property(id, s.atoms["_NET_WM_STATE"])
	hints, protocols := s.property(id, xproto.AtomWmHints), s.property(id, s.atoms["WM_PROTOCOLS"])
	size, corner := xproto.GetGeometry(s.conn, xproto.Drawable(id)), xproto.TranslateCoordinates(s.conn, id, s.root, 0, 0)
	// The server knows which process is at the other end; _NET_WM_PID is only what the program says.
	process := res.QueryClientIds(s.conn, 1, []res.ClientIdSpec{{Client: uint32(id), Mask: res.ClientIdMaskLocalClientPID}})
	return func() desktop.Window {
		text := value(title)
		if len(text) == 0 {
			if text = value(oldTitle); !utf8.Valid(text) {
				text, _ = charmap.ISO8859_1.NewDecoder().Bytes(text) // every byte has a character
			}
		}
		w.Title, w.Dialog = string(text), len(value(owner)) > 0
		w.Modal = slices.Contains(numbers(states), uint32(s.atoms["_NET_WM_STATE_MODAL"]))
		// One that never takes keys is a splash screen or a tooltip, though Java does not say so.
		const inputHint = 1
		asksForFocus := slices.Contains(numbers(protocols), uint32(s.atoms["WM_TAKE_FOCUS"]))
		if said := numbers(hints); len(said) > 1 && said[0]&inputHint != 0 && said[1] == 0 && !asksForFocus && !w.Modal {
			w.Popup = true
		}
		for _, kind := range numbers(kinds) {
			for _, name := range []string{"SPLASH", "DOCK", "DESKTOP"} {
				if xproto.Atom(kind) == s.atoms["_NET_WM_WINDOW_TYPE_"+name] {
					w.Popup, w.Shell = true, name != "SPLASH"
				}
			}
		}
		// The library misreads this reply's length.
		if raw, err := process.Cookie.Reply(); err == nil && len(raw) >= 48 {
			w.PID = int(xgb.Get32(raw[44:]))
		}
		g, errSize := size.Reply()
		at, errCorner := corner.Reply()
		if errSize == nil && errCorner == nil && g != nil && at != nil {
			w.Box = image.Rect(0, 0, int(g.Width), int(g.Height)).Add(image.Pt(int(at.DstX), int(at.DstY)))
		}
		return w
	}
}

// WindowAt implements desktop.Screen.
func (s *Screen) WindowAt(p image.Point) uint64 {
	size := xproto.GetGeometry(s.conn, xproto.Drawable(s.root))
	reply, err := xproto.TranslateCoordinates(s.conn, s.root, s.root, int16(p.X), int16(p.Y)).Reply()
	screen, _ := size.Reply()
	if err != nil || reply == nil || reply.Child == 0 || screen == nil || !p.In(image.Rect(0, 0, int(screen.Width), int(screen.Height))) {
		return 0
	}
	return uint64(s.client(reply.Child))
}

// Focused implements desktop.Screen. A focus that follows the pointer is no window's.
func (s *Screen) Focused() uint64 {
	reply, err := xproto.GetInputFocus(s.conn).Reply()
	if err != nil || reply == nil {
		return 0
	}
	for w := reply.Focus; w > xproto.InputFocusPointerRoot && w != s.root; {
		tree, err := xproto.QueryTree(s.conn, w).Reply()
		if err != nil || tree == nil {
			break
		}
		if tree.Parent == s.root {
			return uint64(s.client(w))
		}
		w = tree.Parent
	}
	return 0
}

func (s *Screen) tell(to, about xproto.Window, mask uint32, kind string, data ...uint32) error {
	event := xproto.ClientMessageEvent{Format: 32, Window: about, Type: s.atoms[kind], Data: xproto.ClientMessageDataUnionData32New(append(data, make([]uint32, 5-len(data))...))}
	return xproto.SendEventChecked(s.conn, false, to, mask, string(event.Bytes())).Check()
}

// Raise implements desktop.Screen.
func (s *Screen) Raise(window uint64) error {
	w := xproto.Window(window)
	if len(value(s.property(w, s.atoms["WM_STATE"]))) > 0 && len(value(s.property(s.root, s.atoms["_NET_SUPPORTING_WM_CHECK"]))) > 0 {
		const fromPager = 2 // a window manager does not second-guess one
		return s.tell(s.root, w, xproto.EventMaskSubstructureNotify|xproto.EventMaskSubstructureRedirect, "_NET_ACTIVE_WINDOW", fromPager)
	}
	xproto.ConfigureWindow(s.conn, w, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	return xproto.SetInputFocusChecked(s.conn, xproto.InputFocusPointerRoot, w, xproto.TimeCurrentTime).Check()
}

func (s *Screen) takes(w xproto.Window, protocol string) bool {
	return slices.Contains(numbers(s.property(w, s.atoms["WM_PROTOCOLS"])), uint32(s.atoms[protocol]))
}

// AskToClose implements desktop.Screen.
func (s *Screen) AskToClose(window uint64) error {
	w := xproto.Window(window)
	if !s.takes(w, "WM_DELETE_WINDOW") {
		return desktop.ErrRefused
	}
	return s.tell(w, w, 0, "WM_PROTOCOLS", uint32(s.atoms["WM_DELETE_WINDOW"]))
}

// A ping is a question that a program answers once it has dealt with the events before it.
type ping struct {
	serial   uint32
	answered chan struct{}
}

const (
	// pingTime is how long a program that is busy with the input is waited for, and deafTime one that cannot be asked.
	pingTime, deafTime = 2 * time.Second, 15 * time.Millisecond
)

// Flush implements desktop.Screen.
func (s *Screen) Flush(ctx context.Context, window uint64) {
	defer s.returnKeys()
	w := xproto.Window(window)
	if !s.takes(w, "_NET_WM_PING") {
		time.Sleep(deafTime)
		return
	}
	s.mu.Lock()
	s.pings++
	p := &ping{s.pings, make(chan struct{})}
	s.waiting = p
	s.mu.Unlock()
	if s.tell(w, w, 0, "WM_PROTOCOLS", uint32(s.atoms["_NET_WM_PING"]), p.serial, uint32(w)) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, pingTime)
	defer cancel()
	for {
		select {
		case <-p.answered:
			return
		case <-ctx.Done():
			return
		case <-time.After(deafTime):
			// The input may have closed the window, which then never answers.
			if a, err := xproto.GetWindowAttributes(s.conn, w).Reply(); err != nil || a == nil || a.MapState != xproto.MapStateViewable {
				return
			}
		}
	}
}

func (s *Screen) readEvents() {
	for {
		event, err := s.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if message, ok := event.(xproto.ClientMessageEvent); ok && message.Format == 32 {
			s.mu.Lock()
			if p := s.waiting; p != nil && xproto.Atom(message.Data.Data32[0]) == s.atoms["_NET_WM_PING"] && message.Data.Data32[1] == p.serial {
				close(p.answered)
				s.waiting = nil
			}
			s.mu.Unlock()
		}
	}
}
