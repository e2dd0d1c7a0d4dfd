package uia

import (
	"context"
	"errors"
	"slices"

	"github.com/errand-gui/errand/internal/surface/desktop"
	"github.com/errand-gui/errand/internal/surface/win32"
	w "github.com/errand-gui/errand/internal/surface/winapi"
)

type platform struct {
	*win32.Screen
	// automation is nil where there is none. The requests fetch every property, of a whole tree and of one element.
	automation, wholeTree, oneElement *object
}

// Connect reaches the desktop that this process runs on.
func Connect(_ context.Context, _ func(string) string, watcher desktop.Watcher) (desktop.Platform, error) {
	return connect(watcher, newAutomation())
}

func connect(watcher desktop.Watcher, automation *object) (desktop.Platform, error) {
	screen, err := win32.Connect(watcher)
	if err != nil {
		automation.release()
		return nil, err
	}
	p := &platform{Screen: screen, automation: automation}
	p.wholeTree, p.oneElement = p.request(w.TreeScope_Subtree), p.request(w.TreeScope_Element)
	return p, nil
}

// request returns a cache request, or nil if UI Automation cannot serve it.
func (p *platform) request(scope uintptr) *object {
	request, err := p.automation.get(w.IUIAutomation_CreateCacheRequest)
	for _, property := range properties {
		err = errors.Join(err, request.call(w.IUIAutomationCacheRequest_AddProperty, property))
	}
	if errors.Join(err, request.call(w.IUIAutomationCacheRequest_put_TreeScope, scope)) != nil {
		request.release()
		return nil
	}
	return request
}

// Environ implements desktop.Platform.
func (p *platform) Environ(string, []string) []string { return nil }

// Close implements desktop.Screen. The three objects stay, as a call that hangs may still use them.
func (p *platform) Close() { p.Screen.Close() }

// Open implements desktop.Platform.
func (p *platform) Open(_ context.Context, pid int, changed func()) (desktop.App, error) {
	if err := win32.CheckRights(pid); err != nil {
		return nil, err
	}
	return &app{platform: p, pid: pid, stopListening: win32.Listen(pid, changed)}, nil
}

type app struct {
	*platform
	pid           int
	stopListening func()
	// byMessages is set if the last read of some window had to do without UI Automation.
	byMessages bool
}

// Close implements desktop.App.
func (a *app) Close() { a.stopListening() }

// Means implements desktop.App.
func (a *app) Means() string {
	if a.byMessages {
		return "Win32 messages"
	}
	return "UI Automation"
}

// unlessHung leaves behind a call that outlasts the context, as COM has no way to end one.
func unlessHung[T any](ctx context.Context, call func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Read implements desktop.App.
func (a *app) Read(ctx context.Context, windows []desktop.Window) ([]*desktop.Element, error) {
	trees, err := unlessHung(ctx, func() (trees []*desktop.Element, _ error) {
		for _, window := range windows {
			tree, failure := a.tree(window, windows)
			if tree == nil {
				var err error
				if tree, err = win32.Tree(window.Handle); err != nil {
					return nil, err
				}
				// After a time-out, nobody knows what the window draws beside its classic controls.
				tree.Incomplete = !window.Popup && (tree.Incomplete || (failure != nil && !errors.Is(failure, hresult(w.E_NOTIMPL))))
			}
			trees = append(trees, tree)
		}
		return trees, nil
	})
	if len(trees) > 0 {
		a.byMessages = slices.ContainsFunc(trees, func(tree *desktop.Element) bool { _, classic := tree.Ref.(win32.Control); return classic })
	}
	return trees, err
}

// tree reads a window in one call, or returns nil if UI Automation shows nothing in it.
func (a *app) tree(window desktop.Window, all []desktop.Window) (*desktop.Element, error) {
	if a.wholeTree == nil {
		return nil, nil
	}
	top, err := a.automation.get(w.IUIAutomation_ElementFromHandleBuildCache, uintptr(window.Handle), a.wholeTree.address())
	if err != nil || top == nil {
		return nil, err
	}
	// A dialog or a menu also hangs in the tree of the window that owns it.
	tree := adopt(top).element(surroundings{elsewhere: func(handle uint64) bool {
		return handle != window.Handle && slices.ContainsFunc(all, func(other desktop.Window) bool { return other.Handle == handle })
	}})
	if len(tree.Children) == 0 && !window.Popup {
		return nil, nil
	}
	if tree.Window, tree.Hidden, tree.Floats = window.Handle, false, false; tree.Role == "" || tree.Role == "group" || tree.Role == "dialog" && !window.Dialog {
		tree.Role = "application"
	}
	return tree, nil
}

// Refresh implements desktop.App.
func (a *app) Refresh(ctx context.Context, e *desktop.Element) (*desktop.Element, error) {
	return unlessHung(ctx, func() (*desktop.Element, error) {
		n, ok := e.Ref.(*node)
		if !ok {
			return e.Ref.(win32.Control).Refresh(e)
		}
		now, err := n.update(a.oneElement)
		if err != nil {
			return nil, err
		}
		fresh := *e
		if name := now.text(w.UIA_NamePropertyId); name != n.text(w.UIA_NamePropertyId) {
			fresh.Name = name
		}
		fresh.Box, fresh.Disabled, fresh.Focused = now.box(), !now.is(w.UIA_IsEnabledPropertyId), now.is(w.UIA_HasKeyboardFocusPropertyId)
		fresh.Hidden = now.is(w.UIA_IsOffscreenPropertyId) && !n.inScroller
		return &fresh, nil
	})
}

// Whole implements desktop.App.
func (a *app) Whole(ctx context.Context, e *desktop.Element) (*desktop.Element, error) {
	return unlessHung(ctx, func() (*desktop.Element, error) {
		if n, ok := e.Ref.(*node); ok {
			return n.wholeGrid(ctx, e, a.wholeTree)
		}
		return e.Ref.(win32.Control).Whole()
	})
}
