package chrome

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/errand-gui/errand/internal/cdp"
)

// A redirect goes to its target's service worker before the fence hears of it, and in a person's own browser such workers
// are not errand's to change. There, a redirect out of scope is led to this address, which has none, and is stopped as usual.
const detour = "https://errand.invalid/?"

// undetoured is the address that a request was meant for.
func undetoured(address string) string {
	if escaped, ok := strings.CutPrefix(address, detour); ok {
		escaped, _, _ = strings.Cut(escaped, "#")
		address, _ = url.QueryUnescape(escaped) // a page's own malformed one leads nowhere
	}
	return address
}

// A pausedAnswer is the rest of a pausedRequest that has been answered, or has failed.
type pausedAnswer struct {
	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []struct{ Name, Value string }
}

func (a pausedAnswer) answered() bool {
	return a.ResponseStatusCode != 0 || a.ResponseErrorReason != ""
}

// answerPatterns has those wait that may redirect a page: a document's, or any that a service worker may be passing on.
func answerPatterns(kind string) (patterns []cdp.Params) {
	for _, resource := range map[string][]string{"page": {"Document"}, "iframe": {"Document"}, serviceWorker: {"Document", "XHR", "Fetch"}}[kind] {
		patterns = append(patterns, cdp.Params{"resourceType": resource, "requestStage": "Response"})
	}
	return patterns
}

func (g *gate) answerPaused(wire string, event pausedRequest) {
	reply := cdp.Params{"requestId": event.RequestID}
	target := g.redirectOutOfScope(event)
	if target == "" {
		g.session.conn.Send(wire, "Fetch.continueRequest", reply)
		return
	}
	reply["responseCode"], reply["body"] = event.ResponseStatusCode, ""
	reply["responseHeaders"] = []cdp.Params{{"name": "Location", "value": detour + url.QueryEscape(target)}, {"name": "Cache-Control", "value": "no-store"}}
	g.session.conn.Send(wire, "Fetch.fulfillRequest", reply)
}

// redirectOutOfScope returns where an answer would take a tab, or a form's values, if the fence is to stop that.
func (g *gate) redirectOutOfScope(event pausedRequest) string {
	status, target := event.ResponseStatusCode, ""
	from, err := url.Parse(event.Request.URL)
	if err != nil || status/100 != 3 || g.person || g.allows == nil {
		return ""
	}
	for _, header := range event.ResponseHeaders {
		if to, err := from.Parse(header.Value); err == nil && strings.EqualFold(header.Name, "Location") {
			target = to.String()
		}
	}
	if !strings.HasPrefix(target, "http") || g.allows(target) {
		return ""
	}
	posted := writing(event.Request.Method) && (status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect)
	for _, r := range g.session.requests {
		if r.kind == "Document" && r.tab != nil && r.url == event.Request.URL && (r.frame == r.tab.id || (posted && g.allows(r.url))) {
			return target
		}
	}
	return ""
}
