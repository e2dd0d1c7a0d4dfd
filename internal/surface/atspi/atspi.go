// Package atspi is the Linux desktop as a desktop.Platform: programs are read
// and worked through AT-SPI, and their windows are those of package x11.
//
// Start with [Connect].
package atspi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/surface/x11"
)

const (
	prefix                   = "org.a11y.atspi."
	registry                 = prefix + "Registry"
	rootPath dbus.ObjectPath = "/org/a11y/atspi/accessible/root"
	// connectTime allows for the bus and its registry being started by the first call.
	connectTime = 15 * time.Second
)

// events are those that can change what a tree says. Programs send only what somebody has asked for.
var events = []string{
	"object:children-changed", "object:property-change", "object:state-changed", "object:text-changed", "object:selection-changed",
	"object:visible-data-changed", "object:row-inserted", "object:row-deleted", "object:row-reordered", "object:model-changed", "window:",
}

type platform struct {
	*x11.Screen
	bus        *dbus.Conn
	busAddress string

	mu sync.Mutex
	// apps holds each open app, by the name that it has on the bus once that is known.
	apps map[*app]string
}

// Connect reaches the display and the accessibility bus that the variables name.
func Connect(ctx context.Context, getenv func(string) string, w desktop.Watcher) (desktop.Platform, error) {
	screen, err := x11.Connect(getenv, w)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTime)
	defer cancel()
	p := &platform{Screen: screen, apps: map[*app]string{}}
	if p.bus, p.busAddress, err = accessibilityBus(ctx, getenv, screen); err != nil {
		screen.Close()
		return nil, err
	}
	signals := make(chan *dbus.Signal, 1024)
	p.bus.Signal(signals)
	go p.hear(signals)
	for _, event := range events {
		if err := p.register(ctx, event); err != nil {
			p.Close()
			return nil, fmt.Errorf("the accessibility bus has no registry (%w); install at-spi2-core", err)
		}
	}
	return p, nil
}

func (p *platform) register(ctx context.Context, event string) error {
	object := p.bus.Object(registry, "/org/a11y/atspi/registry")
	if object.CallWithContext(ctx, registry+".RegisterEvent", 0, event, []string{}, "").Err == nil {
		return nil
	}
	return object.CallWithContext(ctx, registry+".RegisterEvent", 0, event).Err // as older registries take it
}

// accessibilityBus looks where the toolkits do: in a variable, on the display, and on the session's bus.
func accessibilityBus(ctx context.Context, getenv func(string) string, screen *x11.Screen) (*dbus.Conn, string, error) {
	for _, address := range []string{getenv("AT_SPI_BUS_ADDRESS"), screen.AccessibilityBus()} {
		if bus, err := dial(ctx, address, true); err == nil {
			return bus, address, nil
		}
	}
	address := getenv("DBUS_SESSION_BUS_ADDRESS")
	if folder := getenv("XDG_RUNTIME_DIR"); address == "" && folder != "" {
		address = "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(folder, "bus"))
	}
	session, err := dial(ctx, address, true)
	if err != nil {
		return nil, "", fmt.Errorf("there is no accessibility bus, as there is no session bus (%w); run errand in a desktop session, or under `dbus-run-session --`", err)
	}
	defer session.Close()
	var bus *dbus.Conn
	if err = session.Object("org.a11y.Bus", "/org/a11y/bus").CallWithContext(ctx, "org.a11y.Bus.GetAddress", 0).Store(&address); err == nil {
		bus, err = dial(ctx, address, true)
	}
	if err != nil {
		return nil, "", fmt.Errorf("there is no accessibility bus (%w); install at-spi2-core", err)
	}
	return bus, address, nil
}

// dial connects to a bus, or straight to a program. Other kinds of address than a local socket can start programs.
func dial(ctx context.Context, address string, isBus bool) (*dbus.Conn, error) {
	if address, _, _ = strings.Cut(address, ";"); !strings.HasPrefix(address, "unix:") {
		return nil, errors.New("DBUS_SESSION_BUS_ADDRESS names no local socket")
	}
	conn, err := dbus.Dial(address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err = conn.Auth(nil); err == nil && isBus {
		err = conn.Hello()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (p *platform) hear(signals <-chan *dbus.Signal) {
	for signal := range signals {
		kind := strings.TrimPrefix(signal.Name, prefix+"Event.")
		if kind == signal.Name || kind == "Object.BoundsChanged" || kind == "Object.TextCaretMoved" || kind == "Object.TextSelectionChanged" {
			continue // a screen reader may have asked for these
		}
		p.mu.Lock()
		for a, name := range p.apps {
			if name == signal.Sender && a.matters(signal) {
				a.shelf.noteChange(signal.Path)
				a.changed()
			}
		}
		p.mu.Unlock()
	}
}

// Open implements desktop.Platform. A program that has just started may join the bus later.
func (p *platform) Open(_ context.Context, pid int, changed func()) (desktop.App, error) {
	return &app{platform: p, pid: pid, changed: changed, announced: map[[2]any]string{}}, nil
}

// Environ implements desktop.Platform.
func (p *platform) Environ(program string, env []string) []string {
	// Qt 5 often fails to join a bus that it has to ask for, and under Wayland nobody has left the address on the display.
	if p.AccessibilityBus() == "" {
		p.SetAccessibilityBus(p.busAddress)
	}
	return append([]string{
		"NO_AT_BRIDGE=0", "GTK_A11Y=atspi", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "ACCESSIBILITY_ENABLED=1", "GNOME_ACCESSIBILITY=1",
		// Under Wayland, only a program that goes through XWayland has windows that can be seen.
		"GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb",
	}, javaBridge(program, env)...)
}

func runsSystemJava(program string) bool {
	const longestScript = 1 << 16
	program, _ = filepath.EvalSymlinks(program) // with an error it is empty
	if info, err := os.Stat(program); err != nil || info.Size() > longestScript {
		return false
	}
	script, _ := os.ReadFile(program) // then it names nothing
	return strings.HasPrefix(program, "/usr/lib/jvm/") || strings.Contains(string(script), "java-wrappers") || strings.Contains(string(script), "/usr/bin/java")
}

// javaBridge turns on the one that the system has, for a program that runs on the system's Java. One that comes with a program lacks its library, and would not start.
func javaBridge(program string, env []string) []string {
	const jar, variable = "/usr/share/java/java-atk-wrapper.jar", "JAVA_TOOL_OPTIONS="
	if _, err := os.Stat(jar); err != nil || !runsSystemJava(program) {
		return nil
	}
	options := variable
	for _, entry := range env {
		if strings.HasPrefix(entry, variable) {
			options = entry + " "
		}
	}
	return []string{options + "-Xbootclasspath/a:" + jar + " -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper"}
}

// Close implements desktop.Screen.
func (p *platform) Close() {
	p.bus.Close()
	p.Screen.Close()
}
