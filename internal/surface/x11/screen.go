// Package x11 is the X Window System as a desktop.Screen: its windows, synthetic
// input through XTEST, a person's input through RECORD, and pictures.
package x11

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

// A Screen is a connection to one display.
type Screen struct {
	conn        *xgb.Conn
	getenv      func(string) string
	setup       *xproto.SetupInfo
	root        xproto.Window
	atoms       map[string]xproto.Atom
	tap, hotkey io.Closer

	mu sync.Mutex
	// own lists the presses that were sent and not yet heard back, and moves the latest places that the pointer was sent to.
	own   []Input
	moves []image.Point
	pings uint32
	// waiting is the Flush under way.
	waiting *ping
	// borrowed lists the spare keys that were given a keysym until the next Flush.
	borrowed []xproto.Keycode
}

var atomNames = []string{
	"WM_STATE", "WM_PROTOCOLS", "WM_DELETE_WINDOW", "WM_TAKE_FOCUS", "_NET_WM_NAME", "_NET_WM_PID", "_NET_WM_PING", "_NET_CLIENT_LIST", "_NET_ACTIVE_WINDOW",
	"_NET_SUPPORTING_WM_CHECK", "_NET_WM_WINDOW_TYPE", "_NET_WM_WINDOW_TYPE_SPLASH", "_NET_WM_WINDOW_TYPE_DOCK", "_NET_WM_WINDOW_TYPE_DESKTOP",
	"_NET_WM_STATE", "_NET_WM_STATE_MODAL", "AT_SPI_BUS",
}

func init() { xgb.Logger = log.New(io.Discard, "", 0) }

// Connect opens the display that the variables name. The watcher may be empty.
func Connect(getenv func(string) string, w desktop.Watcher) (*Screen, error) {
	if getenv("DISPLAY") == "" {
		if getenv("WAYLAND_DISPLAY") != "" {
			return nil, errors.New("this Wayland session has no XWayland, which desktop tasks need; turn it on, or sign in to an X11 session")
		}
		return nil, errors.New("there is no display (DISPLAY is not set); run errand in a desktop session, or under `xvfb-run dbus-run-session --`")
	}
	s := &Screen{getenv: getenv, atoms: map[string]xproto.Atom{}}
	link, err := dial(getenv)
	if err == nil {
		if s.conn, err = xgb.NewConnNet(link); err != nil {
			link.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the display %s cannot be opened (%w); check DISPLAY and XAUTHORITY", getenv("DISPLAY"), err)
	}
	_ = link.SetDeadline(noDeadline) // at worst the connection ends early, and says so
	s.setup = xproto.Setup(s.conn)
	s.root = s.setup.Roots[min(link.screen, len(s.setup.Roots)-1)].Root
	go s.readEvents()
	if err = s.prepare(); err == nil && w.Person != nil {
		s.tap, err = s.Listen(s.watch(w))
	}
	if err == nil && w.Stop != nil {
		s.hotkey, err = s.awaitStop(w.Stop)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("the display %s cannot be used: %w", getenv("DISPLAY"), err)
	}
	return s, nil
}

func (s *Screen) prepare() error {
	// The extensions' own Init writes to tables that every connection reads.
	for _, name := range []string{"XTEST", "RECORD", "X-Resource", "XInputExtension"} {
		reply, err := xproto.QueryExtension(s.conn, uint16(len(name)), name).Reply()
		if err != nil || reply == nil || !reply.Present {
			return errors.Join(err, fmt.Errorf("its X server lacks the %s extension; turn that on", name))
		}
		s.conn.ExtLock.Lock()
		s.conn.Extensions[name] = reply.MajorOpcode
		s.conn.ExtLock.Unlock()
	}
	var cookies []xproto.InternAtomCookie
	for _, name := range atomNames {
		cookies = append(cookies, xproto.InternAtom(s.conn, false, uint16(len(name)), name))
	}
	for i, cookie := range cookies {
		reply, err := cookie.Reply()
		if err != nil {
			return err
		}
		s.atoms[atomNames[i]] = reply.Atom
	}
	// Programs answer a ping to the root window: GTK to those who watch its children, Qt to those who watch it.
	return xproto.ChangeWindowAttributesChecked(s.conn, s.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify | xproto.EventMaskStructureNotify}).Check()
}

func (s *Screen) opcode(extension string) byte {
	s.conn.ExtLock.RLock()
	defer s.conn.ExtLock.RUnlock()
	return s.conn.Extensions[extension]
}

// AccessibilityBus is the address that the bus has left on the display, or empty.
func (s *Screen) AccessibilityBus() string {
	return string(value(s.property(s.root, s.atoms["AT_SPI_BUS"])))
}

// SetAccessibilityBus leaves the bus's address on the display, as its launcher does in an X11 session.
func (s *Screen) SetAccessibilityBus(address string) {
	// A program can still ask the session's bus.
	_ = xproto.ChangePropertyChecked(s.conn, xproto.PropModeReplace, s.root, s.atoms["AT_SPI_BUS"], xproto.AtomString, 8, uint32(len(address)), []byte(address)).Check()
}

// Close implements desktop.Screen.
func (s *Screen) Close() {
	for _, listener := range []io.Closer{s.tap, s.hotkey} {
		if listener != nil {
			listener.Close()
		}
	}
	s.conn.Close()
}

// Capture implements desktop.Screen.
func (s *Screen) Capture(area image.Rectangle) (image.Image, error) {
	size, err := xproto.GetGeometry(s.conn, xproto.Drawable(s.root)).Reply()
	if err != nil {
		return nil, err
	}
	area = area.Intersect(image.Rect(0, 0, int(size.Width), int(size.Height)))
	reply, err := xproto.GetImage(s.conn, xproto.ImageFormatZPixmap, xproto.Drawable(s.root), int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()), ^uint32(0)).Reply()
	if err != nil {
		return nil, errors.New("the X server does not show its screen, as under Wayland")
	}
	picture := image.NewRGBA(area)
	if (reply.Depth != 24 && reply.Depth != 32) || len(reply.Data) < len(picture.Pix) {
		return nil, fmt.Errorf("it has %d bits of colour, and 24 are needed", reply.Depth)
	}
	for i := 0; i < len(picture.Pix); i += 4 {
		picture.Pix[i], picture.Pix[i+1], picture.Pix[i+2], picture.Pix[i+3] = reply.Data[i+2], reply.Data[i+1], reply.Data[i], 0xff
	}
	return picture, nil
}
