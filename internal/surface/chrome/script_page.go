package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/pagescript"
	"github.com/errand-gui/errand/internal/ui"
)

var locatorScript = sync.OnceValue(pagescript.Locator)

// ask calls the page script, with the calls for scripts added to it.
func (d *document) ask(ctx context.Context, method string, args, result any) error {
	s := d.tab.session
	if !d.extended {
		d.extended = true
		s.conn.Send(d.wire, "Runtime.evaluate", cdp.Params{"expression": locatorScript(), "contextId": d.context})
	}
	err := s.nameFrames(ctx, d)
	if err == nil {
		err = d.call(ctx, method, args, result)
	}
	return notSent(err)
}

// documentIn returns the document of a frame of the tab in use; the empty name is the top one.
func (l *Loan) documentIn(name string) (doc *document, err error) {
	l.locked(func() {
		f := l.tab.frames[name]
		if name == "" {
			f = l.tab.main()
		}
		switch err = l.trouble(); {
		case err != nil:
		case f == nil || f.navigating() || l.tab.main().navigating() || l.current != l.tab:
			err = notSent(errMoved)
		case !l.tab.inScope(f):
			err = &ui.OutOfScope{URL: f.url}
		case f.doc == nil:
			l.conn.Send(f.wire, "Page.createIsolatedWorld", cdp.Params{"frameId": f.id, "worldName": world})
			err = notSent(errMoved)
		default:
			doc = f.doc
		}
	})
	return doc, err
}

// Call makes one of the page script's calls in the top document.
func (l *Loan) Call(ctx context.Context, method string, args, result any) error {
	return l.CallIn(ctx, "", method, args, result)
}

// CallIn is Call in the frame that a node's Frame names.
func (l *Loan) CallIn(ctx context.Context, frame, method string, args, result any) error {
	doc, err := l.documentIn(frame)
	if err != nil {
		return err
	}
	return doc.ask(ctx, method, args, result)
}

// FrameURL is the address of a frame.
func (l *Loan) FrameURL(frame string) (url string) {
	l.locked(func() {
		if f := l.tab.frames[frame]; f != nil {
			url = f.url
		}
	})
	return url
}

// Foreign returns the address of a frame or page in the tab that is outside the fence, if there is one.
func (l *Loan) Foreign() (url string) {
	l.locked(func() {
		for _, f := range l.tab.frames {
			if !l.tab.inScope(f) {
				url = f.url
			}
		}
	})
	return url
}

// Listed is the elements that the tab's node ids stand for. The loan's holder may change it.
func (l *Loan) Listed() *[]ui.ID { return &l.tab.script.listed }

// ErrWrites means that code which was only to read would have changed something. It did not run.
var ErrWrites = errors.New("the code may change the page")

// Evaluate runs an expression among the page's own scripts. If its value is a
// function, that is called with arg. The result is JSON, or nil for undefined.
func (l *Loan) Evaluate(ctx context.Context, expression string, arg json.RawMessage, readOnly bool) (json.RawMessage, error) {
	doc, err := l.documentIn("")
	if err != nil {
		return nil, err
	}
	defer l.conn.Send(doc.wire, "Runtime.releaseObjectGroup", cdp.Params{"objectGroup": "script"})
	var result struct {
		remoteObject
		Type, UnserializableValue string
	}
	run := func(method string, params cdp.Params) error {
		var reply struct {
			Result           json.RawMessage
			ExceptionDetails *exceptionDetails
		}
		params["awaitPromise"], params["objectGroup"], params["throwOnSideEffect"] = true, "script", readOnly
		err := l.await(ctx, l.conn.Send(doc.wire, method, params), &reply, l.trouble)
		switch failure := reply.ExceptionDetails; {
		case ctx.Err() != nil:
			l.conn.Send(doc.wire, "Runtime.terminateExecution", nil) // or an endless loop would hold the tab for ever
			l.conn.Send(doc.wire, "Runtime.evaluate", cdp.Params{"expression": "0"})
			return ctx.Err()
		case refused(err):
			return fmt.Errorf("the page was left while the code ran (%w)", err)
		case err != nil:
			return err
		case failure != nil && readOnly && strings.Contains(failure.Exception.Description, "Possible side-effect"):
			return ErrWrites
		case failure != nil:
			return errors.New(failure.Exception.Description + string(failure.Exception.Value))
		}
		result.remoteObject, result.UnserializableValue = remoteObject{}, ""
		return json.Unmarshal(reply.Result, &result)
	}
	call := func(function string, arguments ...cdp.Params) error {
		return run("Runtime.callFunctionOn", cdp.Params{"objectId": result.ObjectID, "functionDeclaration": function, "arguments": append([]cdp.Params{}, arguments...)})
	}
	err = run("Runtime.evaluate", cdp.Params{"expression": expression})
	if argument := (cdp.Params{}); err == nil && result.Type == "function" {
		if arg != nil {
			argument["value"] = arg
		}
		err = call("function (arg) { return this(arg); }", argument)
	}
	if err != nil || result.ObjectID == "" {
		if result.UnserializableValue != "" {
			return json.Marshal(map[string]string{"$number": result.UnserializableValue})
		}
		return result.Value, err
	}
	var text string
	if err = call("function () { return JSON.stringify(this); }"); err != nil || json.Unmarshal(result.Value, &text) != nil {
		return nil, err
	}
	return json.RawMessage(text), nil
}

// A Shot is a part of a page to take a picture of.
type Shot struct {
	FullPage bool
	// Clip is measured from the window's corner; with FullPage, from the page's.
	Clip *ui.Box
	// Format is jpeg or png.
	Format string
}

// JPEGQuality is that of a script's screenshots.
const JPEGQuality = 80

// Screenshot takes a picture, and returns which part of the window it shows.
func (l *Loan) Screenshot(ctx context.Context, shot Shot) (picture []byte, area ui.Box, err error) {
	var size struct{ Width, Height float64 }
	var metrics struct {
		CSSContentSize    struct{ Width, Height float64 }
		CSSVisualViewport struct{ PageX, PageY float64 }
	}
	if err = l.Call(ctx, "size", nil, &size); err == nil {
		err = l.do(ctx, "Page.getLayoutMetrics", nil, &metrics)
	}
	if err != nil {
		return nil, area, err
	}
	scrolled := metrics.CSSVisualViewport
	if area = (ui.Box{0, 0, size.Width, size.Height}); shot.FullPage {
		area = ui.Box{-scrolled.PageX, -scrolled.PageY, max(size.Width, metrics.CSSContentSize.Width), min(max(size.Height, metrics.CSSContentSize.Height), tallestPicture)}
	}
	if c := shot.Clip; c != nil {
		left, top := max(c[0], 0), max(c[1], 0)
		if area = (ui.Box{area[0] + left, area[1] + top, min(c[0]+c[2], area[2]) - left, min(c[1]+c[3], area[3]) - top}); area[2] < 1 || area[3] < 1 {
			return nil, area, errors.New("the clip is empty, or lies outside the picture")
		}
	}
	params := cdp.Params{"format": shot.Format, "captureBeyondViewport": shot.FullPage}
	if shot.Format == "jpeg" {
		params["quality"] = JPEGQuality
	}
	if shot.FullPage || shot.Clip != nil {
		params["clip"] = cdp.Params{"x": area[0] + scrolled.PageX, "y": area[1] + scrolled.PageY, "width": area[2], "height": area[3], "scale": 1}
	}
	l.locked(func() {
		if len(l.tabs) > 1 { // a tab in the background draws nothing
			l.script.front = l.tab
			l.conn.Send(l.tab.wire, "Page.bringToFront", nil)
		}
	})
	var reply struct{ Data []byte }
	err = l.do(ctx, "Page.captureScreenshot", params, &reply)
	return reply.Data, area, err
}

// tallestPicture is what the browser can draw at once.
const tallestPicture = 16384

// clipboardOrigin is served by no one. Only it may read the clipboard, so no real page gains that right.
const clipboardOrigin = "https://clipboard.errand.invalid"

// Clipboard makes the page script's call of that name from a page of its own.
func (l *Loan) Clipboard(ctx context.Context, args, result any) error {
	if l.browser.borrowed {
		return errors.New("the clipboard of the user's own browser is not offered to scripts")
	}
	grant := cdp.Params{"permissions": []string{"clipboardReadWrite", "clipboardSanitizedWrite"}, "origin": clipboardOrigin, "browserContextId": l.context}
	if err := l.conn.Do(ctx, "", "Browser.grantPermissions", grant, nil); err != nil {
		return err
	}
	defer l.locked(func() {
		delete(l.visited, clipboardOrigin)
		l.script.front = nil
	})
	return l.visit(ctx, []string{clipboardOrigin}, func(_ string, doc *document) error { return doc.ask(ctx, "useClipboard", args, result) })
}
