package chrome

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/errand-gui/errand/internal/cdp"
	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// emulation keeps every tab, frame and worker of a session to the task's settings. With none, it sends nothing.
type emulation struct {
	session  *Session
	settings ui.Settings
}

// Emulate implements ui.Emulator.
func (e *emulation) Emulate(ctx context.Context, settings ui.Settings) error {
	s := e.session
	var calls []*cdp.Call
	s.locked(func() {
		was := e.settings
		clear(s.noted) // it may be another task
		if e.settings = settings; settings.Device != was.Device {
			s.width, s.height = e.usualSize()
		}
		for _, t := range s.tabs {
			calls = append(calls, e.sendSettings(t.wire, "page", was)...)
			for _, wire := range t.helpers {
				if _, isWorker := s.running[wire]; !isWorker {
					e.sendSettings(wire, "iframe", was)
				}
			}
			if settings.Device != was.Device {
				calls = append(calls, s.conn.Send(t.wire, "Emulation.setDeviceMetricsOverride", s.metrics()))
			}
		}
		for wire, worker := range s.running {
			if worker.Type != "worker" {
				e.sendSettings(wire, worker.Type, was)
			}
		}
	})
	for _, call := range calls {
		select {
		case <-call.Done:
		case <-ctx.Done():
			return s.unanswered(ctx, true)
		}
		// Tabs that share a process share its language and its zone.
		if err := call.Decode(nil); err != nil && s.browser.Alive() && !strings.Contains(err.Error(), "already in effect") {
			return &ui.Rejected{Why: err.Error()}
		}
	}
	return nil
}

// sendSettings gives a page, a frame or a shared worker the settings that differ from those that it has.
func (e *emulation) sendSettings(wire, kind string, was ui.Settings) (calls []*cdp.Call) {
	now := e.settings
	send := func(changed bool, method string, params cdp.Params) {
		if changed {
			calls = append(calls, e.session.conn.Send(wire, method, params))
		}
	}
	send((len(now.Headers) > 0) != (len(was.Headers) > 0), "Fetch.enable", e.pausedRequests(kind))
	if kind != "page" && kind != "iframe" {
		return calls
	}
	if kind == "page" && len(now.Trusted) > 0 {
		e.session.judgeCertificates(e.session.browser.tabs[wire])
	}
	agent := cdp.Params{"userAgent": now.Device.UserAgent}
	if now.Locale != "" {
		agent["acceptLanguage"] = now.Locale
	}
	send(now.Locale != was.Locale || now.Device != was.Device, "Emulation.setUserAgentOverride", agent)
	send(now.Locale != was.Locale, "Emulation.setLocaleOverride", cdp.Params{"locale": now.Locale})
	send(now.Timezone != was.Timezone, "Emulation.setTimezoneOverride", cdp.Params{"timezoneId": now.Timezone})
	send(now.ColorScheme != was.ColorScheme, "Emulation.setEmulatedMedia", cdp.Params{"features": []cdp.Params{{"name": "prefers-color-scheme", "value": now.ColorScheme}}})
	send(now.Device != was.Device, "Emulation.setTouchEmulationEnabled", cdp.Params{"enabled": e.mobile(), "maxTouchPoints": 5})
	return calls
}

func (e *emulation) mobile() bool { return e.settings.Device != contract.Device{} }

func (e *emulation) usualSize() (width, height int) {
	switch {
	case e.mobile():
		return e.settings.Device.Width, e.settings.Device.Height
	case e.session.browser.borrowed:
		return 0, 0 // the window's own
	}
	return 1280, 720
}

// pausedRequests are those that wait for the fence; with headers to add, all do.
func (e *emulation) pausedRequests(kind string) cdp.Params {
	patterns := pausedKinds
	if len(e.settings.Headers) > 0 {
		patterns = []cdp.Params{{"urlPattern": "*"}}
	}
	if e.session.browser.borrowed {
		patterns = append(answerPatterns(kind), patterns...)
	}
	return cdp.Params{"handleAuthRequests": true, "patterns": patterns}
}

// addHeaders puts the task's headers in the reply to a paused request, if they may go there.
// Each hop of a redirect is paused anew, and loses those that a browser has carried over.
func (e *emulation) addHeaders(reply cdp.Params, r sentRequest) {
	own := e.settings.Headers
	if len(own) == 0 {
		return
	}
	allowed, note := e.settings.MaySend(r.URL)
	if note != "" {
		e.session.note(note)
	}
	all := map[string]string{}
	maps.Copy(all, r.Headers)
	for name, value := range own {
		maps.DeleteFunc(all, func(sent, text string) bool { return strings.EqualFold(sent, name) && (allowed || text == value) })
		if allowed {
			all[name] = value
		}
	}
	if maps.Equal(all, r.Headers) {
		return
	}
	headers := []cdp.Params{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		headers = append(headers, cdp.Params{"name": name, "value": all[name]})
	}
	reply["headers"] = headers
}
