package generated_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/errand-gui/errand/internal/testkit"
)

var (
	//go:embed testdata/page.js
	pageScript string
	//go:embed testdata/worker.js
	workerScript string
)

// A server is an app's other half. Its site records each amount that it has stored.
type server struct {
	app
	*testkit.Site
	tries atomic.Int32
}

func serve(t *testing.T, a app) *server {
	s := &server{app: a, Site: testkit.NewSite(t, map[string]string{
		"/worker.js": workerScript, "/end": "The end", "/enter": `<title>Budget</title><form><input aria-label=Name><input aria-label=Password type=password></form>`,
	})}
	s.Handle("/", func(w http.ResponseWriter, r *http.Request) { s.page(w, r.URL.Query().Get("outcome")) })
	s.Handle("/amounts", s.save)
	s.Handle("/live", s.socket)
	return s
}

// page is the form. After a form's post it is told the outcome.
func (s *server) page(w http.ResponseWriter, outcome string) {
	parts, _ := json.Marshal(s.app) // plain values
	s.Page(w, fmt.Sprintf(`<title>Budget</title><link rel=icon href="data:,"><header id=head></header>
		<form method=post action=/amounts><label>Amount <input name=amount id=amount></label> <button disabled id=save>Save</button></form>
		<p role=status id=news></p><p role=alert id=trouble></p><script>const app = %s, outcome = %q, other = "$OTHER";%s</script>`, parts, outcome, pageScript))
}

func (s *server) store(body string) {
	values, _ := url.ParseQuery(body) // the page encoded it
	s.Record(strings.TrimSuffix(values.Get("amount"), ".00"))
}

func (s *server) save(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	time.Sleep(time.Duration(s.LateMS) * time.Millisecond)
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Content-Type", "application/json")
	first := s.tries.Add(1) == 1
	switch {
	case s.Fault == "status500":
		w.WriteHeader(http.StatusInternalServerError)
	case s.Fault == "status422":
		w.WriteHeader(http.StatusUnprocessableEntity)
	case s.Fault == "staleToken" && first:
		w.WriteHeader(http.StatusUnauthorized)
	case s.Fault == "busyOnce" && first:
		w.WriteHeader(http.StatusServiceUnavailable)
	case s.Fault == "noAnswer":
		panic(http.ErrAbortHandler)
	case s.Fault == "signIn":
		http.Redirect(w, r, "/enter", http.StatusFound)
	case s.Fault == "invalidField" && s.Channel == "form":
		s.page(w, "invalidField")
	case is(s.Fault, "errorInBody", "invalidField"):
		_, _ = io.WriteString(w, s.refusal())
	case s.Channel == "form":
		s.store(string(body))
		http.Redirect(w, r, "/?outcome=saved", http.StatusSeeOther)
	default:
		s.store(string(body))
		_, _ = io.WriteString(w, `{"errors": [], "id": 7}`)
	}
}

func (s *server) refusal() string {
	if s.Fault == "invalidField" {
		return `{"field": "amount"}`
	}
	return `{"errors": [{"message": "Over the limit"}]}`
}

func (s *server) socket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	for {
		kind, message, err := socket.Read(r.Context())
		if time.Sleep(time.Duration(s.LateMS) * time.Millisecond); err != nil || s.Fault == "noAnswer" {
			return
		}
		reply := s.refusal()
		if s.Fault == "none" {
			s.store(string(message))
			reply = `{"id": 7}`
		}
		_ = socket.Write(r.Context(), kind, []byte(reply)) // the page may have gone
	}
}
