package host

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/errand-gui/errand/internal/pagescript"
	"github.com/errand-gui/errand/internal/ui"
)

var script = sync.OnceValue(pagescript.Hosted)

// errMoved means that the page cannot be read just now.
var errMoved = &ui.NotReady{Why: "in a page that is changing", Stale: true}

// A reading is the gateway's answer to a call of the page script.
type reading struct {
	Gone    bool
	Dialog  *dialog
	Failure string
	// Before and After tell of requests, up to the script's run and since.
	Before, After []event
	Cursor        int64
	Page          struct {
		URL, Origin, Document string
		Width                 float64
		Status                int
		Redirected            bool
		Value                 json.RawMessage
	}
}

// mostFailures is how often in a row the script may fail before that is no longer put down to a navigation.
const mostFailures = 20

// call runs the page script, in the document of the node if there is one, and takes in what else has happened.
func (s *Surface) call(ctx context.Context, method string, n *ui.Node, arguments, result any) error {
	request := args{"method": method, "args": arguments}
	if n != nil && s.framesOf[n.ID] != nil {
		request["frames"] = s.framesOf[n.ID]
	}
	for {
		if s.link.Over() {
			return ui.ErrAway
		}
		request["origins"] = append([]string{}, s.origins...)
		message := args{"request": request, "cursor": s.current.cursor, "watched": s.current.Watched}
		if !s.briefed {
			message["script"] = script()
		}
		var r reading
		if err := s.ask(ctx, "read", message, &r); err != nil {
			return err
		}
		s.briefed, s.current.cursor = true, max(s.current.cursor, r.Cursor)
		s.hear(r.Before)
		s.hear(r.After)
		s.stirred = slices.ContainsFunc(r.After, func(e event) bool { return e.Ended })
		if again, err := s.takeIn(ctx, r); err != nil {
			return err
		} else if !again {
			return json.Unmarshal(r.Page.Value, result)
		}
	}
}

// takeIn reports whether the script must be run again.
func (s *Surface) takeIn(ctx context.Context, r reading) (again bool, err error) {
	page, t := r.Page, s.current
	switch {
	case r.Gone:
		return false, s.leave()
	case r.Dialog != nil:
		return true, s.meet(ctx, *r.Dialog)
	case r.Failure != "":
		if s.failures++; s.failures > mostFailures {
			return false, &ui.Lost{Why: "the host cannot run errand's script in the page: " + r.Failure}
		}
		return false, errMoved
	}
	s.failures, t.width = 0, page.Width
	if fresh := page.Document != t.born; t.steering || (t.born != "" && (fresh || page.URL != t.URL)) {
		s.arrive(r, fresh)
	}
	t.born, t.URL = page.Document, page.URL
	switch {
	case page.Value != nil && (page.Origin != "null" || s.mayRead(page.URL)):
		return false, nil
	case !s.mayRead(page.URL):
		return false, &ui.OutOfScope{URL: page.URL, Reached: true}
	case slices.Contains(s.origins, page.Origin):
		return false, errMoved
	}
	s.origins = append(s.origins, page.Origin)
	return true, nil
}

const errorPage = "chrome-error://"

func (s *Surface) mayRead(url string) bool {
	return url == "about:blank" || strings.HasPrefix(url, errorPage) || s.allows(url)
}

// arrive notes a navigation that has ended.
func (s *Surface) arrive(r reading, fresh bool) {
	page, t := r.Page, s.current
	load := ui.Load{Serial: s.load.Serial + 1, URL: page.URL}
	if fresh {
		s.document++
		s.changedAt = time.Now()
		clear(s.framesOf)
		// What a click led to may have been posted; only the task's own navigation surely was not.
		load.Status, load.Redirected, load.Posted = page.Status, page.Redirected, !t.steering
	}
	if t.travelling && !fresh && page.URL == t.URL {
		load.Failure = "the tab has no page in that direction"
	} else if t.steering && s.load.Failure != "" {
		load.URL, load.Failure = s.load.URL, s.load.Failure
	} else if strings.HasPrefix(page.URL, errorPage) {
		load.URL, load.Failure = s.load.URL, "the browser shows its error page"
	}
	s.load, t.steering, t.travelling = load, false, false
}
