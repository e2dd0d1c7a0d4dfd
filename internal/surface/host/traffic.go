package host

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/errand-gui/errand/internal/contract"
	"github.com/errand-gui/errand/internal/ui"
)

// An event is what the gateway tells of a request, where the host has the cdp capability.
type event struct {
	ID, Type, Method, URL string
	// Status is that of its answer; with Method, of the answer that redirected it.
	Status  int
	Ended   bool
	Failure string
}

type request struct {
	began time.Time
	// own is set if it began after the latest action.
	own   bool
	write *ui.Write
}

type traffic struct {
	requests     map[string]*request
	writes       []*ui.Write
	step, lastID int
	beforeWrite  ui.WriteHook
	// stirred is set if a request ended during the latest look, which may therefore not show its answer.
	stirred bool
	// acted is set once the step has sent something. Earlier writes are not its own.
	acted bool
}

// longestRequest is when a request is taken for a stream or a long poll.
const longestRequest = 3 * time.Second

const mostWrites = 500

func (s *Surface) hear(events []event) {
	for _, e := range events {
		r := s.requests[e.ID]
		if r != nil && r.write != nil && r.write.Pending && (e.Status != 0 || e.Failure != "") {
			w := r.write
			w.Pending, w.Status, w.Failure, w.Cancelled, w.Ended = false, e.Status, e.Failure, e.Failure == "net::ERR_ABORTED", time.Now()
			if e.Method != "" {
				w.Landed = e.URL
			}
		}
		if e.Ended {
			delete(s.requests, e.ID)
		} else if e.Method != "" && slices.Contains([]string{"Document", "XHR", "Fetch", "Ping", "Script", "Stylesheet"}, e.Type) {
			s.begin(e)
		}
	}
}

func (s *Surface) begin(e event) {
	if s.requests == nil {
		s.requests = map[string]*request{}
	}
	r := &request{began: time.Now(), own: s.acted}
	s.requests[e.ID] = r
	if !s.acted || slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, e.Method) {
		return
	}
	s.lastID++
	r.write = &ui.Write{
		Method: e.Method, URL: e.URL, Pending: true, ID: s.lastID, Step: s.step, During: s.step, Began: r.began, Foreign: !s.allows(e.URL),
		Channel: cmp.Or(map[string]ui.Channel{"Document": ui.ByForm, "Ping": ui.ByBeacon}[e.Type], ui.ByFetch),
	}
	if s.writes = append(s.writes[max(0, len(s.writes)-mostWrites):], r.write); s.beforeWrite != nil {
		_ = s.beforeWrite(false) // it has left already, and the next intent finds a failing journal
	}
}

// acting is called just before input is sent.
func (s *Surface) acting() {
	s.acted, s.actedAt = true, time.Now()
	for _, r := range s.requests {
		r.own = false
	}
}

func (s *traffic) outstanding() (own, other bool) {
	for _, r := range s.requests {
		if time.Since(r.began) < longestRequest {
			own, other = own || r.own, true
		}
	}
	return own, other
}

// BeginStep implements ui.Traffic. A write cannot be held, so beforeWrite is called as soon as one is seen.
func (s *Surface) BeginStep(answer *contract.Dialog, beforeWrite ui.WriteHook) {
	s.answer, s.beforeWrite, s.step, s.acted = answer, beforeWrite, s.step+1, false
}

// Step implements ui.Traffic.
func (s *traffic) Step() int { return s.step }

// Wire implements ui.Traffic, as of the latest look.
func (s *traffic) Wire(since int) (writes []ui.Write) {
	for _, w := range s.writes {
		if w.During >= since {
			writes = append(writes, *w)
		}
	}
	return writes
}

// Notes implements ui.Traffic.
func (s *Surface) Notes() (notes []string) {
	notes, s.notes = s.notes, nil
	return notes
}
