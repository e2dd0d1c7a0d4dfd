package testkit

import (
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// prelude gives each page saw(…), which tells the site of something and waits
// until it has heard, and show(text), which puts a message on the page.
const prelude = `<!doctype html><meta charset="utf-8"><script>
function saw(...words) { const x = new XMLHttpRequest(); x.open("GET", "/_saw?" + encodeURIComponent(words.join(" ")), false); x.send(); }
function show(text) { let p = document.getElementById("_shown"); if (!p) { p = document.createElement("p"); p.id = "_shown"; p.setAttribute("role", "status"); document.body.append(p); } p.textContent = text; }
</script>`

// A Site serves pages on two loopback origins, and records what they report.
// In a page, $URL and $OTHER stand for those origins. Any request takes
// ?ms=N, to be answered that much later, and /_ok answers with ?status=N, or 200.
type Site struct {
	// URL and Other are different sites to a browser.
	URL, Other string

	mu       sync.Mutex
	saw      []string
	handlers map[string]http.HandlerFunc
	onSaw    func(string)
}

// NewSite serves pages by path.
func NewSite(t testing.TB, pages map[string]string) *Site {
	s := &Site{handlers: map[string]http.HandlerFunc{}}
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, pages) })
	first, second := httptest.NewServer(handler), httptest.NewServer(handler)
	s.URL, s.Other = first.URL, strings.Replace(second.URL, "127.0.0.1", "localhost", 1)
	t.Cleanup(func() {
		for _, server := range []*httptest.Server{first, second} {
			server.Listener.Close()
			server.CloseClientConnections()
		}
	})
	return s
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request, pages map[string]string) {
	if ms, err := strconv.Atoi(r.URL.Query().Get("ms")); err == nil && r.URL.Path != "/_saw" {
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
		case <-r.Context().Done():
			return
		}
	}
	s.mu.Lock()
	handler := s.handlers[r.URL.Path]
	s.mu.Unlock()
	page, found := pages[r.URL.Path]
	switch kind := mime.TypeByExtension(path.Ext(r.URL.Path)); {
	case handler != nil:
		handler(w, r)
	case r.URL.Path == "/_saw":
		text, _ := url.PathUnescape(r.URL.RawQuery) // the page encoded it
		w.Header().Set("Cache-Control", "no-store")
		s.Record(text)
	case r.URL.Path == "/_ok":
		status, _ := strconv.Atoi(r.URL.Query().Get("status"))
		w.WriteHeader(max(status, http.StatusOK))
	case r.URL.Path == "/_echo":
		echo(w, r)
	case !found:
		http.NotFound(w, r)
	case kind != "" && !strings.HasPrefix(kind, "text/html"):
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, s.Expand(page))
	default:
		s.Page(w, page)
	}
}

// Page answers with a page, as those given to NewSite are.
func (s *Site) Page(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, prelude+s.Expand(html))
}

// Expand puts the site's origins in place of $URL and $OTHER.
func (s *Site) Expand(text string) string {
	return strings.NewReplacer("$URL", s.URL, "$OTHER", s.Other).Replace(text)
}

// Handle serves a path with code.
func (s *Site) Handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// OnSaw has each record passed on, while the page that made it waits.
func (s *Site) OnSaw(f func(text string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onSaw = f
}

// Record notes something that happened.
func (s *Site) Record(text string) {
	s.mu.Lock()
	s.saw = append(s.saw, text)
	onSaw := s.onSaw
	s.mu.Unlock()
	if onSaw != nil {
		onSaw(text)
	}
}

// Saw returns what has happened, in order.
func (s *Site) Saw() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.saw)
}

// Want fails the test unless exactly this has happened.
func (s *Site) Want(t testing.TB, want ...string) {
	t.Helper()
	if got := s.Saw(); !slices.Equal(got, want) {
		t.Fatalf("the site saw %q, want %q", got, want)
	}
}

// echo is a WebSocket that answers its first message, a little late.
func echo(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close(websocket.StatusNormalClosure, "")
	if kind, message, err := socket.Read(r.Context()); err == nil {
		time.Sleep(200 * time.Millisecond)
		_ = socket.Write(r.Context(), kind, message) // the page may have gone
	}
}
