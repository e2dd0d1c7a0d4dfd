//go:build linux

package promises_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/errand-gui/errand/internal/testkit"
)

// ledgerFlows are the ways in which a ledger's page submits, and shows what it has.
var ledgerFlows = []struct {
	name, page string
	// lists is set if a new page shows what was saved before.
	lists bool
}{
	{"form", `<form method=post><label>Item <input name=item></label><button>Add</button></form>`, true},
	{"fetch", fetchLedger, true},
	{"toast", fetchLedger, false},
}

const fetchLedger = `<form><label>Item <input name=item></label><button>Add</button></form><script>
document.forms[0].onsubmit = async (event) => {
	event.preventDefault();
	const form = event.target;
	const reply = await fetch(location.pathname + "?fetch", {method: "POST", body: new URLSearchParams(new FormData(form))});
	document.body.insertAdjacentHTML("beforeend", "<p>" + await reply.text());
	form.reset();
};</script>`

const itemsPerTask = 6

// A ledger counts every submit that reaches it, and never merges two.
type ledger struct {
	url string

	mu    sync.Mutex
	saved []string
	busy  int
	// heard is called as each request arrives.
	heard func()
}

func newLedger(site *testkit.Site, number int) *ledger {
	flow, path := ledgerFlows[number%len(ledgerFlows)], fmt.Sprint("/ledger/", number)
	l := &ledger{url: site.URL + path, heard: func() {}}
	site.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		l.mu.Lock()
		heard := l.heard
		l.busy++
		l.mu.Unlock()
		defer func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.busy--
		}()
		whole := r.ParseForm() == nil
		heard()
		if r.Method == http.MethodGet {
			page := "<title>Ledger</title>" + flow.page
			for _, item := range l.items() {
				if flow.lists {
					page += "<p>Saved " + item
				}
			}
			site.Page(w, page)
			return
		}
		if !whole {
			return
		}
		l.mu.Lock()
		l.saved = append(l.saved, r.PostFormValue("item"))
		l.mu.Unlock()
		time.Sleep(15 * time.Millisecond) // room for a kill between saving and answering
		if r.URL.RawQuery == "fetch" {
			_, _ = io.WriteString(w, "Saved "+r.PostFormValue("item"))
		} else {
			http.Redirect(w, r, path, http.StatusSeeOther)
		}
	})
	return l
}

func (l *ledger) items() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]string{}, l.saved...)
}

func (l *ledger) listen(heard func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard = heard
}

// counts returns how often each item was saved, once no request is under way.
func (l *ledger) counts(t *testing.T) map[string]int {
	eventually(t, "the ledger is at rest", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.busy == 0
	})
	counts := map[string]int{}
	for _, item := range l.items() {
		counts[item]++
	}
	return counts
}

func itemName(n int) string { return fmt.Sprint("item", n) }

// ledgerSteps submit each item from that one on. A click's id is its item.
func ledgerSteps(from int) string {
	var steps []string
	for n := from; n <= itemsPerTask; n++ {
		steps = append(steps, fmt.Sprintf(`{fill: Item, value: %[1]s, timeout: 60s}, {id: %[1]s, click: Add, effect: submit, expect: {text: Saved %[1]s}, timeout: 60s}`, itemName(n)))
	}
	return "[" + strings.Join(steps, ", ") + "]"
}

// contract's success says nothing of the items, so a skipped submit would show as a false completion.
func (l *ledger) contract() string {
	return fmt.Sprintf("goal: Save each item\nkey: %[1]q\nstart: %[1]s\nbudget: {seconds: 3600}\nsteps: %s\nsuccess: [{title: Ledger}]", l.url, ledgerSteps(1))
}
