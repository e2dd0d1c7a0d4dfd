package chrome

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/errand-gui/errand/internal/ui"
)

const consoleLines = 2000

// A LogLine is one message of a tab's console.
type LogLine struct {
	// Kind is the console's method, or "exception".
	Kind, Text, URL string
	At              time.Time
}

// faults collects a session's errors, from events that the browser sends anyway.
type faults struct {
	session *Session
	untaken []ui.Fault
	more    int
	// logged has the latest of every tab, which may since have closed.
	logged []loggedFault
}

type loggedFault struct {
	LogLine
	// console is the tab whose console has it too, if any does.
	console string
}

// TakeFaults implements ui.Faults.
func (fs *faults) TakeFaults() (taken []ui.Fault, more int) {
	fs.session.locked(func() { taken, more, fs.untaken, fs.more = fs.untaken, fs.more, nil, 0 })
	return taken, more
}

func (fs *faults) keepFault(fault ui.Fault, logged loggedFault) {
	fs.logged = append(fs.logged[max(0, len(fs.logged)-consoleLines+1):], logged)
	// A flood on the console leaves room for the exception that follows it.
	if len(fs.untaken) < consoleLines || (fault.Kind != ui.ConsoleError && len(fs.untaken) < 2*consoleLines) {
		fs.untaken = append(fs.untaken, fault)
	} else {
		fs.more++
	}
}

// logText is a tab's console, with the session's failed requests and the errors of its other tabs.
func (fs *faults) logText(t *tab) string {
	lines := slices.Clone(t.console)
	for _, fault := range fs.logged {
		if fault.console != t.id {
			lines = append(lines, fault.LogLine)
		}
	}
	slices.SortStableFunc(lines, func(a, b LogLine) int { return a.At.Compare(b.At) })
	var b strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&b, "%s: %s\n", line.Kind, line.Text)
	}
	return b.String()
}

// noticeFailure takes in an event of the network, before the request that it is about has been told of it.
// What the page or a navigation cancelled has not failed, and icons and beacons are not the page's concern.
func (fs *faults) noticeFailure(t *tab, name string, event networkEvent, r *request) {
	var why string
	switch {
	case t == nil || slices.Contains([]string{"Other", "Ping", "Prefetch", "Preflight", "CSPViolationReport"}, event.Type):
		return
	case name == "responseReceived" && event.Response != nil && event.Response.Status >= http.StatusBadRequest:
		why = fmt.Sprint("HTTP ", event.Response.Status)
		if r == nil { // such as a stream, which nothing waits for
			r = &request{method: http.MethodGet, url: event.Response.URL, frame: event.FrameID}
		}
	case name == "loadingFailed" && r != nil && r.status < http.StatusBadRequest && !event.Canceled && event.ErrorText != "net::ERR_ABORTED":
		why = cmp.Or(event.ErrorText, "blocked")
		if cors := event.CORSErrorStatus.CORSError; cors != "" {
			why = "refused by CORS, " + cors
		} else if event.BlockedReason != "" {
			why = "blocked by " + event.BlockedReason
		}
	default:
		return
	}
	if f := t.frames[r.frame]; f == nil || t.inScope(f) {
		line := LogLine{Kind: "request", Text: r.method + " " + shortAddress(r.url) + ": " + why, At: time.Now()}
		fs.keepFault(ui.Fault{Kind: ui.FailedRequest, Text: line.Text, Origin: originOf(t.main().url), At: line.At}, loggedFault{LogLine: line})
	}
}

// shortAddress leaves out the query, which may hold a token.
func shortAddress(address string) string {
	u, err := url.Parse(address)
	if err != nil || (u.Host == "" && u.Scheme != "file") {
		scheme, _, _ := strings.Cut(address, ":")
		return scheme + ":"
	}
	return originOf(address) + u.EscapedPath()
}

type consoleEvent struct {
	Type               string
	ExecutionContextID int64
	Args               []remoteObject
	ExceptionDetails   *exceptionDetails
	StackTrace         stackTrace
}

type stackTrace struct{ CallFrames []callFrame }

type callFrame struct {
	URL        string
	LineNumber int
}

type remoteObject struct {
	Value       json.RawMessage
	Description string
	ObjectID    string
	Preview     struct {
		Properties []struct{ Name, Value string }
	}
}

type exceptionDetails struct {
	callFrame
	Text               string
	Exception          remoteObject
	ExecutionContextID int64
	StackTrace         stackTrace
}

func (t *tab) log(wire string, event consoleEvent) {
	line, kind := LogLine{Kind: event.Type, At: time.Now()}, ui.ConsoleError
	var parts []string
	for _, arg := range event.Args {
		parts = append(parts, arg.text())
	}
	realm, calls := event.ExecutionContextID, event.StackTrace.CallFrames
	if e := event.ExceptionDetails; e != nil {
		line.Kind, line.URL, parts, kind = "exception", e.URL, []string{e.Text + " " + e.Exception.text()}, ui.Exception
		realm, calls = e.ExecutionContextID, append(e.StackTrace.CallFrames, e.callFrame)
	} else if len(calls) > 0 {
		line.URL = calls[0].URL
	}
	if !t.mayHear(wire, realm) {
		return
	}
	if line.Text = strings.Join(parts, " "); len(line.Text) > 64<<10 {
		line.Text, parts = "(a very long message is left out)", nil
	}
	t.console = append(t.console[max(0, len(t.console)-consoleLines+1):], line)
	if line.Kind == "exception" || line.Kind == "error" || line.Kind == "assert" {
		fault := ui.Fault{Kind: kind, Text: line.Text, Source: sourceOf(calls), Origin: originOf(t.main().url), At: line.At}
		if len(parts) > 1 {
			fault.Text, fault.Args = parts[0], parts[1:]
		}
		t.session.keepFault(fault, loggedFault{line, t.id})
	}
}

// A browserMessage is one that the browser itself puts on the console.
type browserMessage struct{ Source, Level, Category, Text, URL string }

var addressQuery = regexp.MustCompile(`(://[^\s?]*)\?[^\s'"]*`)

// logRefusal takes in what the browser refused to run, as under a content security policy. Failed requests are counted from the network.
func (t *tab) logRefusal(wire string, m browserMessage) {
	allows := t.session.allows
	if m.Level == "error" && (m.Source == "security" || m.Source == "javascript") && m.Category != "cors" && (allows == nil || allows(m.URL)) {
		t.log(wire, consoleEvent{Type: "error", Args: []remoteObject{{Description: addressQuery.ReplaceAllString(m.Text, "$1")}}})
	}
}

// mayHear reports whether a script is that of a frame or a worker in scope, and not errand's own or an extension's.
func (t *tab) mayHear(wire string, realm int64) bool {
	if worker, ok := t.session.running[wire]; ok {
		allows := t.session.allows
		return allows == nil || allows(strings.TrimPrefix(worker.URL, "blob:"))
	}
	for _, f := range t.frames {
		// A script that does not parse has no realm.
		if f.wire == wire && (f.realm == realm || realm == 0) && t.inScope(f) {
			return true
		}
	}
	return false
}

// sourceOf names the innermost call that is in the application's own code, or else in any script.
func sourceOf(calls []callFrame) string {
	calls = slices.DeleteFunc(calls, func(call callFrame) bool { return call.URL == "" })
	if len(calls) == 0 {
		return ""
	}
	call := calls[max(0, slices.IndexFunc(calls, func(call callFrame) bool { return !strings.Contains(call.URL, "/node_modules/") }))]
	return fmt.Sprintf("%s:%d", shortAddress(call.URL), call.LineNumber+1)
}

func (o remoteObject) text() string {
	text := o.Description
	if o.Value != nil && json.Unmarshal(o.Value, &text) != nil {
		return string(o.Value)
	}
	if text != "Object" {
		return text
	}
	var fields []string
	for _, p := range o.Preview.Properties {
		if strings.Contains(p.Value, "…") { // the browser has cut it, and what is left of a secret would not be found
			p.Value = "…"
		}
		fields = append(fields, p.Name+": "+p.Value)
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
