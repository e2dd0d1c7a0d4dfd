package script

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/surface/chrome"
	"github.com/errand-gui/errand/internal/ui"
)

// The methods that cdp.send allows, by what they can do. Any other is refused, so
// that a method which the protocol gains is not allowed until someone has judged it.
const (
	// heardDomains can be enabled. Disabling one only stops its events: errand needs some of them itself.
	heardDomains = "Accessibility CSS DOM Log Network Page Performance Runtime"
	harmless     = `Browser.getVersion Page.getFrameTree Page.getLayoutMetrics Page.getNavigationHistory Page.bringToFront Page.setLifecycleEventsEnabled
		Performance.getMetrics Log.clear Network.setCacheDisabled Network.emulateNetworkConditions Network.setBlockedURLs
		Emulation.setDeviceMetricsOverride Emulation.clearDeviceMetricsOverride Emulation.setEmulatedMedia Emulation.setEmulatedVisionDeficiency
		Emulation.setTimezoneOverride Emulation.setLocaleOverride Emulation.setUserAgentOverride Emulation.setTouchEmulationEnabled
		Emulation.setGeolocationOverride Emulation.clearGeolocationOverride Emulation.setCPUThrottlingRate`
	// readers see into every frame of the tab.
	readers = `DOM.getDocument DOM.querySelector DOM.querySelectorAll DOM.describeNode DOM.getAttributes DOM.getOuterHTML DOM.getBoxModel
		DOM.getContentQuads DOM.getNodeForLocation CSS.getComputedStyleForNode CSS.getMatchedStylesForNode
		Accessibility.getFullAXTree Accessibility.getPartialAXTree Accessibility.queryAXTree DOMSnapshot.captureSnapshot`
	// painters show the page, with nothing painted over.
	painters = "Page.captureScreenshot Page.printToPDF"
	inputs   = "Input.dispatchMouseEvent Input.dispatchKeyEvent Input.dispatchTouchEvent Input.insertText"
)

func among(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

// methods lists those of cdp.send, for its documentation.
func (protocol) methods(context.Context, none) (any, error) {
	methods := strings.Fields(strings.Join([]string{harmless, readers, painters, inputs, "Runtime.evaluate Network.getResponseBody"}, " "))
	for domain := range strings.FieldsSeq(heardDomains) {
		methods = append(methods, domain+".enable", domain+".disable")
	}
	slices.Sort(methods)
	return methods, nil
}

type protocolCall struct {
	Method string
	Params map[string]any
}

// command is cdp.send.
func (c protocol) command(ctx context.Context, p protocolCall) (_ any, err error) {
	domain, name, _ := strings.Cut(p.Method, ".")
	switch {
	case among(heardDomains, domain) && (name == "enable" || name == "disable"):
		if c.tab.Listen(domain, name == "enable"); name == "disable" {
			return none{}, nil
		}
		if p.Params = nil; domain == "Network" { // tasks keep no bodies
			p.Params = map[string]any{"maxTotalBufferSize": 32 << 20, "maxResourceBufferSize": 8 << 20}
		}
	case p.Method == "Runtime.evaluate":
		return c.evaluateRaw(ctx, p.Params)
	case p.Method == "Network.getResponseBody":
		err = c.checkRequest(p.Params["requestId"])
	case among(harmless, p.Method):
	case among(painters, p.Method) && len(c.Secrets.Forms()) > 0:
		err = fmt.Errorf("%s could show a secret that this session has used; tab.screenshot() paints over it", p.Method)
	case among(readers, p.Method), among(painters, p.Method):
		err = c.checkFrames()
	case among(inputs, p.Method) && c.Cap.Effects != nil:
		err = fmt.Errorf("%s is not allowed while the user's config limits effects; use tab.cua", p.Method)
	case among(inputs, p.Method):
		if err = c.checkFrames(); err == nil {
			err = c.begin(ctx, ui.Action{})
		}
	default:
		err = fmt.Errorf("%s is not allowed: scripts get no cookies, storage, files, other targets or control of requests, and navigate with tab.goto(); the capability's documentation() lists the methods", p.Method)
	}
	if err != nil {
		return nil, err
	}
	result, err := c.tab.Command(ctx, p.Method, p.Params)
	if errors.As(err, new(*ui.DialogOpen)) && among(inputs, p.Method) {
		return none{}, nil
	}
	return result, err
}

func (c protocol) checkFrames() error {
	if address := c.tab.Foreign(); address != "" {
		return &ui.OutOfScope{URL: address}
	}
	return nil
}

// evaluateRaw runs code under the same rules as evaluate, and only in the top page's own world.
func (c protocol) evaluateRaw(ctx context.Context, given map[string]any) (any, error) {
	for key := range given {
		if !among("expression returnByValue awaitPromise generatePreview silent userGesture timeout", key) {
			return nil, fmt.Errorf("the parameter %s of Runtime.evaluate is not allowed", key)
		}
	}
	if err := c.tab.Call(ctx, "size", nil, nil); err != nil { // the page is there, and within the cap
		return nil, err
	}
	var result json.RawMessage
	err := c.runCode(ctx, func(readOnly bool) (err error) {
		params := map[string]any{"throwOnSideEffect": readOnly, "timeout": sendTime.Milliseconds()}
		for key, value := range given {
			params[key] = value
		}
		if result, err = c.tab.Command(ctx, "Runtime.evaluate", params); readOnly && bytes.Contains(result, []byte("EvalError: Possible side-effect")) {
			return chrome.ErrWrites
		}
		return err
	})
	return result, err
}

// checkRequest allows the body of a response that the script has seen, from an origin within the cap.
func (c protocol) checkRequest(id any) error {
	for _, event := range slices.Backward(c.tab.Events()) {
		var seen struct {
			RequestID string
			Response  struct{ URL string }
		}
		if event.Method == "Network.responseReceived" && json.Unmarshal(event.Params, &seen) == nil && seen.RequestID == id {
			return c.checkURL(seen.Response.URL)
		}
	}
	return fmt.Errorf("no response with the requestId %v was seen; send Network.enable before the request is made", id)
}

type eventWish struct {
	Methods       []string
	AfterSequence int64
	Limit         int
}

// events is cdp.readEvents.
func (c protocol) events(_ context.Context, wish eventWish) (any, error) {
	if wish.Limit < 1 {
		wish.Limit = 100
	}
	kept := c.tab.Events()
	events, cursor, more := []map[string]any{}, wish.AfterSequence, false
	for _, event := range kept {
		wanted := event.Sequence > wish.AfterSequence && (len(wish.Methods) == 0 || slices.Contains(wish.Methods, event.Method)) && !strings.HasSuffix(event.Method, "ExtraInfo")
		if more = wanted && len(events) == min(wish.Limit, 1000); more {
			break
		}
		if cursor = max(cursor, event.Sequence); wanted {
			var params any
			_ = json.Unmarshal(event.Params, &params) // it came as JSON
			events = append(events, map[string]any{"method": event.Method, "params": withoutCredentials(params), "sequence": event.Sequence})
		}
	}
	return map[string]any{"events": events, "cursor": cursor, "hasMore": more, "truncated": len(kept) > 0 && kept[0].Sequence > wish.AfterSequence+1}, nil
}

// withoutCredentials drops cookies and authorisation from an event, and what repeats them in a form that masking would miss.
func withoutCredentials(value any) any {
	switch v := value.(type) {
	case []any:
		for _, each := range v {
			withoutCredentials(each)
		}
	case map[string]any:
		for key, each := range v {
			if name := strings.ToLower(key); strings.Contains(name, "cookie") || strings.HasSuffix(name, "authorization") || strings.HasSuffix(name, "headerstext") || name == "postdataentries" {
				delete(v, key)
			} else {
				withoutCredentials(each)
			}
		}
	}
	return value
}
