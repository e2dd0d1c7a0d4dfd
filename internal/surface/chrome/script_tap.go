package chrome

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/cdp"
)

// protocol gives a script the DevTools protocol of the tab in use.
type protocol struct{ loan *Loan }

// mostTapped bounds the bytes of events that a tab keeps for a script.
const mostTapped = 8 << 20

// A tap keeps the protocol's events of the domains that a script has enabled.
type tap struct {
	domains map[string]bool
	events  []Event
	bytes   int
	last    int64
}

// An Event is one event of the DevTools protocol.
type Event struct {
	Method   string
	Params   json.RawMessage
	Sequence int64
}

// overhear notes for scripts what a tab reports. The lock is held.
func (t *tab) overhear(wire, method string, params json.RawMessage) {
	s := t.session
	domain, name, _ := strings.Cut(method, ".")
	switch name {
	case "requestWillBeSent", "loadingFinished", "loadingFailed":
		t.script.lastRequest = time.Now()
	case "javascriptDialogOpening", "javascriptDialogClosed":
		// Either event replaces the session's one dialog, which may be another tab's.
		s.holdDialogOf(t)
	}
	tap := t.script.tap
	if tap == nil || !tap.domains[domain] || wire != t.wire || name == "bindingCalled" {
		return
	}
	tap.last++
	tap.events, tap.bytes = append(tap.events, Event{method, params, tap.last}), tap.bytes+len(params)
	for tap.bytes > mostTapped && len(tap.events) > 1 {
		tap.events, tap.bytes = tap.events[1:], tap.bytes-len(tap.events[0].Params)
	}
	s.wake()
}

// Listen starts or stops keeping a domain's events. It sends nothing to the browser.
func (p protocol) Listen(domain string, on bool) {
	l := p.loan
	l.locked(func() {
		if l.tab.script.tap == nil {
			l.tab.script.tap = &tap{domains: map[string]bool{}}
		}
		l.tab.script.tap.domains[domain] = on
	})
}

// Events returns the events that are kept, oldest first.
func (p protocol) Events() (events []Event) {
	l := p.loan
	l.locked(func() {
		if tap := l.tab.script.tap; tap != nil {
			events = slices.Clone(tap.events)
		}
	})
	return events
}

// Command sends one command to the tab. The caller has checked that it is harmless.
func (p protocol) Command(ctx context.Context, method string, params cdp.Params) (result json.RawMessage, err error) {
	l := p.loan
	l.locked(func() { l.input.acting = true }) // its input is not a person's
	defer l.locked(func() { l.input.acting = false })
	err = l.do(ctx, method, params, &result)
	return result, err
}
