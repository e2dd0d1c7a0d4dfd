package atspi

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/godbus/dbus/v5"

	"github.com/errand-gui/errand/internal/surface/desktop"
)

// Way implements desktop.App.
func (a *app) Way(ctx context.Context, e *desktop.Element, d desktop.Deed) desktop.Way {
	o := e.Ref.(*object)
	if o.cell != nil {
		return a.cellWay(o, d.Verb)
	}
	switch d.Verb {
	case desktop.AddLines:
		return a.writeLines(o, d.Text)
	case desktop.Press:
		return a.press(ctx, o, e.Role)
	case desktop.Activate:
		if o.role != roleCell && e.Role != "option" {
			return nil // elsewhere, "activate" is what one click or Enter does
		} else if o.is(stateExpandable) {
			return a.action(ctx, o, "expand or contract")
		}
		return a.action(ctx, o, "activate")
	case desktop.Focus:
		return a.focus(o)
	case desktop.SetText, desktop.AddText:
		return a.write(o, d)
	case desktop.SetNumber:
		return a.setNumber(o, d.Number)
	case desktop.Choose:
		if entries := o.entries(); a.toolkit != qt && d.Option < len(entries) && entries[d.Option].parent.parent == o {
			return a.call(o, "Selection.SelectChild", int32(entries[d.Option].index))
		}
	case desktop.Reveal:
		const anywhere uint32 = 6
		return a.call(o, "Component.ScrollTo", anywhere)
	case desktop.ScrollTo:
		if bar := o.scrollBar(); bar != nil {
			return a.setNumber(bar, d.Number)
		}
	}
	return nil
}

// focus is nil in GTK 4, which lets nobody move it.
func (a *app) focus(o *object) desktop.Way {
	if a.toolkit == gtk4 {
		return nil
	}
	return a.call(o, "Component.GrabFocus")
}

// cellWay puts a sheet's cursor on a cell, which also brings it into view. Only keys can write there.
func (a *app) cellWay(o *object, verb desktop.Verb) desktop.Way {
	if verb != desktop.Press && verb != desktop.Focus && verb != desktop.Reveal {
		return nil
	}
	return func(ctx context.Context) error {
		now, err := a.cellNow(ctx, o)
		if err != nil {
			return err
		}
		return a.focus(now)(ctx)
	}
}

// pressTime is how long a toolkit shows a button as pressed before it acts. A second press in that time would be lost.
var pressTime = map[toolkit]time.Duration{qt: 110 * time.Millisecond, gtk4: 260 * time.Millisecond}

func (a *app) press(ctx context.Context, o *object, role string) desktop.Way {
	switch {
	case role == "textbox" || role == "spinbutton" || role == "slider":
		return a.focus(o) // their action would submit the form
	case role == "tab" && a.toolkit != qt:
		return a.call(o.parent, "Selection.SelectChild", int32(o.index))
	case o.role == roleCell && role != "checkbox" && a.toolkit == 0:
		return a.call(o, "Component.GrabFocus") // which moves the cursor to its row
	case role == "cell" || role == "option" || role == "treeitem":
		return nil // selecting it would not run what a click runs
	case strings.HasPrefix(role, "menuitem") && a.toolkit == qt:
		return nil // its action leaves the menu open
	}
	act := a.action(ctx, o, "click", "press", "toggle", "jump", "showmenu", "togglepopup", "activate")
	if bar := o.menuBar(); act != nil && bar != nil && a.toolkit == java && o.role != roleMenu {
		return func(ctx context.Context) error {
			_ = a.call(bar, "Selection.ClearSelection")(ctx) // its action would leave the menu open
			return act(ctx)
		}
	}
	if act == nil || o.aria() != "button" {
		return act
	}
	return func(ctx context.Context) error {
		err := act(ctx)
		if err == nil {
			time.Sleep(pressTime[a.toolkit])
		}
		return err
	}
}

// action returns the way of the first of these actions that the object has.
func (a *app) action(ctx context.Context, o *object, wanted ...string) desktop.Way {
	const mostActions = 8
	var names [mostActions]string
	calls := a.pipeline()
	calls.get(o.path, "Action", "NActions", func(count any) {
		for i := range min(as[int32](count), mostActions) {
			calls.ask(o.path, "Action.GetName", func(name any) { names[i] = strings.ToLower(as[string](name)) }, i)
		}
	})
	if calls.run(ctx) != nil {
		return func(context.Context) error { return desktop.ErrGone }
	}
	for _, name := range wanted {
		if at := slices.Index(names[:], name); at >= 0 {
			return a.call(o, "Action.DoAction", int32(at))
		}
	}
	return nil
}

func (a *app) setNumber(o *object, number float64) desktop.Way {
	return a.call(o, "org.freedesktop.DBus.Properties.Set", prefix+"Value", "CurrentValue", dbus.MakeVariant(number))
}

func (a *app) write(o *object, d desktop.Deed) desktop.Way {
	// Chromium, and so Electron, lets only keys write.
	if !o.is(stateEditable) || o.isDocument() || a.toolkit == chromium || strings.ContainsRune(d.Text, 0) {
		return nil
	}
	write, end := a.call(o, "EditableText.SetTextContents", d.Text), a.length(d.Text)
	if d.Verb == desktop.AddText {
		size := int32(len(d.Text))
		if a.toolkit == qt {
			size = end
		}
		write, end = a.call(o, "EditableText.InsertText", a.length(o.text), d.Text, size), a.length(o.text)+end
	}
	return func(ctx context.Context) error {
		err := write(ctx)
		if err == nil {
			_ = a.call(o, "Text.SetCaretOffset", end)(ctx) // where typing would leave it; the text is in either way
		}
		return err
	}
}

// length counts as the toolkit does.
func (a *app) length(text string) int32 {
	if a.toolkit == qt {
		return unitsOf(text)
	}
	return int32(len([]rune(text)))
}

func unitsOf(text string) int32 { return int32(len(utf16.Encode([]rune(text)))) }

// call returns the way of one method. What it sets off may be a dialog that the program waits in:
// GTK then hears no more on that connection, so the call gets one of its own; Qt
// answers only when the dialog closes, so the answer to a later question counts too.
func (a *app) call(o *object, method string, args ...any) desktop.Way {
	return func(ctx context.Context) error {
		conn := a.conn
		if a.address != "" {
			own, err := dial(ctx, a.address, false)
			if err != nil {
				return desktop.ErrGone
			}
			defer own.Close()
			conn = own
		}
		object := conn.Object(a.name, o.path)
		call := object.Go(qualified(method), dbus.FlagNoAutoStart, make(chan *dbus.Call, 1), args...)
		later := object.Go(prefix+"Accessible.GetRole", dbus.FlagNoAutoStart, make(chan *dbus.Call, 1))
		select {
		case <-call.Done:
		case <-later.Done:
			select {
			case <-call.Done:
			default:
				return later.Err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
		var said dbus.Error
		switch {
		case errors.As(call.Err, &said) && strings.HasSuffix(said.Name, ".UnknownObject"):
			return desktop.ErrGone
		case errors.As(call.Err, &said) && (strings.HasSuffix(said.Name, ".UnknownMethod") || strings.HasSuffix(said.Name, ".NotSupported")):
			return desktop.ErrRefused
		case call.Err == nil && len(call.Body) > 0 && call.Body[0] == false:
			return desktop.ErrRefused
		}
		return call.Err
	}
}
