package atspi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/godbus/dbus/v5"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

// An app is one process.
type app struct {
	*platform
	pid     int
	changed func()

	// name is empty until the program is found on the bus.
	name string
	// address is where it takes connections of its own, if it does; conn is one of those, or else the bus.
	address string
	conn    *dbus.Conn
	toolkit toolkit
	shelf   shelf
	// windows are those of the last read.
	windows []desktop.Window
	// announced is the name and the description that each object last told of. It is guarded by platform.mu.
	announced map[[2]any]string
	// restless holds the progress bars, which change all the time.
	restless atomic.Pointer[map[dbus.ObjectPath]bool]
}

// A toolkit is one whose ways differ from GTK 3's.
type toolkit int

const (
	gtk4 toolkit = iota + 1
	qt
	java
	chromium
)

func (a *app) matters(signal *dbus.Signal) bool {
	// Some programs set a name anew each time that it is read, and so would never come to rest.
	if body := signal.Body; len(body) > 3 && (body[0] == "accessible-name" || body[0] == "accessible-description") {
		key, text := [2]any{signal.Path, body[0]}, as[string](as[dbus.Variant](body[3]).Value())
		if text != "" && a.announced[key] == text {
			return false
		}
		a.announced[key] = text
	}
	restless := a.restless.Load()
	// Rows that were made only to be read are destroyed a little later.
	return (restless == nil || !(*restless)[signal.Path]) && (len(signal.Body) == 0 || signal.Body[0] != "defunct")
}

// join looks for the program on the bus, and reports whether it is there.
func (a *app) join(ctx context.Context) (bool, error) {
	if a.name != "" && a.conn.Connected() {
		return true, nil
	}
	a.Close()
	var programs []struct {
		Name string
		Path dbus.ObjectPath
	}
	if err := a.bus.Object(registry, rootPath).CallWithContext(ctx, prefix+"Accessible.GetChildren", 0).Store(&programs); err != nil {
		return false, fmt.Errorf("the accessibility bus does not answer: %w", err)
	}
	for _, program := range programs {
		var pid uint32
		if a.bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, program.Name).Store(&pid) == nil && int(pid) == a.pid {
			return true, a.attach(ctx, program.Name)
		}
	}
	return false, nil
}

func (a *app) attach(ctx context.Context, name string) error {
	if err := a.bus.AddMatchSignalContext(ctx, dbus.WithMatchSender(name)); err != nil {
		return err
	}
	a.name, a.conn, a.address = name, a.bus, ""
	a.mu.Lock()
	a.apps[a] = name
	a.mu.Unlock()
	var maker, version string
	calls := a.pipeline()
	calls.get(rootPath, "Application", "ToolkitName", func(value any) { maker = as[string](value) })
	calls.get(rootPath, "Application", "Version", func(value any) { version = as[string](value) })
	// This call also makes GTK start its cache.
	calls.ask(rootPath, "Application.GetApplicationBusAddress", func(value any) { a.address = as[string](value) })
	if err := calls.run(ctx); err != nil {
		a.Close()
		return err
	}
	if strings.EqualFold(maker, "qt") {
		a.toolkit = qt
	} else if maker == "Chromium" {
		a.toolkit = chromium
	} else if strings.HasPrefix(maker, "J2SE") {
		a.toolkit = java
	} else if strings.EqualFold(maker, "gtk") && !strings.HasPrefix(version, "3") {
		a.toolkit = gtk4
	}
	if direct, err := dial(ctx, a.address, false); err == nil {
		a.conn = direct
	} else {
		a.address = ""
	}
	return nil
}

// Means implements desktop.App.
func (a *app) Means() string { return "AT-SPI" }

// Close implements desktop.App.
func (a *app) Close() {
	if a.name == "" {
		return
	}
	a.mu.Lock()
	delete(a.apps, a)
	a.mu.Unlock()
	a.bus.BusObject().Go("org.freedesktop.DBus.RemoveMatch", dbus.FlagNoReplyExpected, nil, "type='signal',sender='"+a.name+"'")
	if a.conn != a.bus {
		a.conn.Close()
	}
	a.name = ""
}

// Read implements desktop.App.
func (a *app) Read(ctx context.Context, windows []desktop.Window) ([]*desktop.Element, error) {
	return a.read(ctx, windows, false)
}

// ReadFolded implements desktop.Unfolder.
func (a *app) ReadFolded(ctx context.Context, windows []desktop.Window) ([]*desktop.Element, error) {
	return a.read(ctx, windows, true)
}

func (a *app) read(ctx context.Context, windows []desktop.Window, folded bool) ([]*desktop.Element, error) {
	if there, err := a.join(ctx); err != nil || !there {
		return nil, err
	}
	r := a.newReading()
	var fresh bool
	r.cached, fresh = a.shelf.take(folded || !slices.Equal(windows, a.windows))
	r.folded, a.windows = folded, windows
	tops, err := r.windows(ctx, fresh)
	if errors.Is(err, desktop.ErrGone) && !a.bus.Connected() {
		err = errors.New("the accessibility bus has gone")
	}
	if err != nil {
		return nil, err
	}
	a.restless.Store(&r.restless)
	var trees []*desktop.Element
	pairs := pair(tops, windows)
	for _, top := range tops {
		w, shows := pairs[top]
		if !shows {
			continue
		}
		if a.toolkit == gtk4 {
			mendGTK4(top, w, windows)
		} else {
			mendPanes(top)
		}
		tree := top.element()
		tree.Window, tree.Hidden = w.Handle, false
		trees = append(trees, tree)
	}
	return trees, nil
}

// pair finds each tree's window, by its title and its place, as AT-SPI does not say. The best fits are taken first.
func pair(tops []*object, windows []desktop.Window) map[*object]desktop.Window {
	type fit struct {
		top    *object
		window desktop.Window
		score  float64
	}
	var fits []fit
	for _, top := range tops {
		for _, w := range windows {
			score := overlap(top.box, w.Box)
			if top.name == w.Title && top.name != "" && !w.Popup {
				score++
			}
			if score > 0.5 {
				fits = append(fits, fit{top, w, score})
			}
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.score, a.score) })
	pairs, taken := map[*object]desktop.Window{}, map[uint64]bool{}
	for _, f := range fits {
		if _, paired := pairs[f.top]; !paired && !taken[f.window.Handle] {
			pairs[f.top], taken[f.window.Handle] = f.window, true
		}
	}
	return pairs
}

func overlap(a, b image.Rectangle) float64 {
	area := func(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }
	return area(a.Intersect(b)) / max(area(a), area(b), 1)
}

// Refresh implements desktop.App.
func (a *app) Refresh(ctx context.Context, e *desktop.Element) (*desktop.Element, error) {
	old := e.Ref.(*object)
	if old.cell != nil {
		var err error
		if old, err = a.cellNow(ctx, old); err != nil {
			return nil, err
		}
	}
	now := *old
	now.states = 1 << stateDefunct // unless it answers
	r := a.newReading()
	r.askState(&now)
	r.askName(&now)
	r.askBox(&now)
	if now.isDocument() {
		now.children = nil
		r.ask(now.path, "Accessible.GetChildren", func(answer any) {
			for i, child := range as[[][]any](answer) {
				now.children = append(now.children, r.visit(pathOf(child), &now, i))
			}
		})
	}
	if err := r.run(ctx); err != nil {
		return nil, err
	}
	if now.is(stateDefunct) {
		return nil, desktop.ErrGone
	}
	fresh := *e
	if now.name != old.said && old.cell == nil {
		fresh.Name = now.name
	}
	fresh.Box, fresh.Disabled, fresh.Focused = now.box, now.disabled(), now.is(stateFocused)
	switch fresh.Hidden = now.hidden(); {
	case a.toolkit == gtk4:
		fresh.Hidden = !now.is(stateVisible) || now.box.Empty()
	case now.isDocument():
		fresh.Focused = now.holdsFocus()
	}
	return &fresh, nil
}

// Whole implements desktop.App.
func (a *app) Whole(ctx context.Context, e *desktop.Element) (*desktop.Element, error) {
	table := *e.Ref.(*object)
	if table.isDocument() {
		document, err := a.document(ctx, &table, true)
		if err == nil && document.partial {
			err = fmt.Errorf("it has more than %d paragraphs", mostParagraphsRead)
		}
		return document.element(), err
	}
	if table.partial {
		return nil, fmt.Errorf("it has more than %d parts", mostChildren)
	}
	if table.rowCount > mostRowsRead {
		return nil, fmt.Errorf("it has %d rows, and at most %d are read", table.rowCount, mostRowsRead)
	}
	r := a.newReading()
	r.whole = true
	r.askTable(&table)
	if err := r.run(ctx); err != nil {
		return nil, err
	}
	return table.element(), nil
}
