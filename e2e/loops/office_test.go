// Package loops_test holds loops to their promise on many kinds of list. The site says what was done to each item.
package loops_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/errand-gui/errand/internal/api"
	"github.com/errand-gui/errand/internal/testkit"
)

type invoice struct {
	ID             int
	Name, Standing string
}

func (v invoice) number() string { return fmt.Sprint("A-", v.ID) }

// An office is a server with a list of invoices. A POST to /do?id=N is recorded, and changes the list as after says.
type office struct {
	*testkit.Site
	perPage int
	// row draws one invoice, and after is what doing it does to the list.
	row   func(v invoice, place int) string
	after func(all []invoice, at int) []invoice
	// asked, if set, is called at each request.
	asked func()

	mu       sync.Mutex
	invoices []invoice
}

var customers = []string{"Ann", "Bob", "Cyd", "Dee", "Eve", "Fay", "Gus"}

// newOffice has invoices from 1 to count, of which all but every third are overdue.
func newOffice(t testing.TB, count int, pages map[string]string) *office {
	o := &office{Site: testkit.NewSite(t, pages), perPage: 3, row: tableRow, after: removed}
	for id := 1; id <= count; id++ {
		o.invoices = append(o.invoices, invoice{id, customers[id%len(customers)], map[bool]string{true: "Paid", false: "Overdue"}[id%3 == 1]})
	}
	for path, serve := range map[string]http.HandlerFunc{"/list": o.list, "/data": o.data, "/do": o.do, "/one": o.one} {
		o.Handle(path, func(w http.ResponseWriter, r *http.Request) {
			if o.asked != nil {
				o.asked()
			}
			o.mu.Lock()
			defer o.mu.Unlock()
			w.Header().Set("Cache-Control", "no-store")
			serve(w, r)
		})
	}
	return o
}

func button(v invoice) string {
	return fmt.Sprintf(`<form method=post action="/do?id=%d"><button>Remind</button></form>`, v.ID)
}

func tableRow(v invoice, _ int) string {
	return fmt.Sprintf(`<tr><td><a href="/one?id=%d">%s</a><td>%s<td>%s<td>%s`, v.ID, v.number(), v.Name, v.Standing, button(v))
}

func removed(all []invoice, at int) []invoice { return slices.Delete(all, at, at+1) }

func kept(all []invoice, _ int) []invoice { return all }

// movedLast is a list sorted by when each was last changed. Nothing but its place says that it was done.
func movedLast(all []invoice, at int) []invoice {
	done := all[at]
	return append(removed(all, at), done)
}

func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.URL.Query().Get(name))
	return n
}

func (o *office) page(r *http.Request) (shown []invoice, page int, more bool) {
	page = max(1, number(r, "page"))
	end := min(page*o.perPage, len(o.invoices))
	return o.invoices[min((page-1)*o.perPage, end):end], page, end < len(o.invoices)
}

func (o *office) list(w http.ResponseWriter, r *http.Request) {
	var html strings.Builder
	html.WriteString(`<title>Office</title><h1>Invoices</h1><table><thead><tr><th>Number<th>Customer<th>Standing<th><tbody>`)
	shown, page, more := o.page(r)
	for place, v := range shown {
		html.WriteString(o.row(v, place))
	}
	html.WriteString("</table>" + map[bool]string{true: fmt.Sprintf(`<a href="/list?page=%d">Next</a>`, page+1), false: "<span>Next</span>"}[more])
	o.Page(w, html.String())
}

func (o *office) data(w http.ResponseWriter, r *http.Request) {
	shown, _, more := o.page(r)
	_ = json.NewEncoder(w).Encode(map[string]any{"rows": shown, "more": more})
}

func (o *office) at(r *http.Request) int {
	return slices.IndexFunc(o.invoices, func(v invoice) bool { return v.ID == number(r, "id") })
}

func (o *office) one(w http.ResponseWriter, r *http.Request) {
	if at := o.at(r); at >= 0 {
		v := o.invoices[at]
		o.Page(w, fmt.Sprintf(`<title>Invoice</title><h1>%s</h1><dl><dt>Customer<dd>%s</dl><table><tr><th>Line<tr><td>Ink<tr><td>Paper</table>%s`, v.number(), v.Name, button(v)))
	} else {
		http.NotFound(w, r)
	}
}

func (o *office) do(w http.ResponseWriter, r *http.Request) {
	o.Record(r.URL.Query().Get("id"))
	if at := o.at(r); at >= 0 {
		o.invoices = o.after(o.invoices, at)
	}
	if !r.URL.Query().Has("quiet") {
		http.Redirect(w, r, "/list", http.StatusSeeOther)
	}
}

// wantOnce fails unless just these invoices were done, each once, in any order.
func (o *office) wantOnce(t testing.TB, ids string) {
	t.Helper()
	got := o.Saw()
	slices.SortFunc(got, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	if strings.Join(got, " ") != ids {
		t.Fatalf("the office did %q, want %s", o.Saw(), ids)
	}
}

// overdue is those of eight invoices.
const overdue = "2 3 5 6 8"

const remindAll = `- {for_each: {role: row}, where: {text: Overdue}, next: Next, steps: [{click: Remind, effect: submit}]}`

// contract has steps that begin at a path. More is further lines.
func (o *office) contract(path, steps string, more ...string) string {
	return o.Expand(fmt.Sprintf("goal: Test\nstart: $URL%s\nsuccess: {url: /}\n%s\nsteps:\n%s\n", path, strings.Join(more, "\n"), steps))
}

// A story is one home's view of one office.
type story struct {
	*office
	t    *testing.T
	home *testkit.Home
}

func (s story) run(reason api.Reason, path, steps string, more ...string) testkit.Outcome {
	s.t.Helper()
	return s.home.Run(s.t, s.contract(path, steps, more...), "--chooser", "none").Want(s.t, reason)
}

func (s story) resume(reason api.Reason, earlier testkit.Outcome, args ...string) testkit.Outcome {
	s.t.Helper()
	return s.home.Resume(s.t, earlier, args...).Want(s.t, reason)
}

func (s story) says(o testkit.Outcome, words ...string) {
	s.t.Helper()
	for _, word := range words {
		if !strings.Contains(o.Stdout+o.Stderr, word) {
			s.t.Fatalf("%q is not in %s%s", word, o.Stdout, o.Stderr)
		}
	}
}

func (s story) wantOutput(o testkit.Outcome, name, want string) {
	s.t.Helper()
	if got, _ := json.Marshal(o.Outputs[name]); string(got) != want {
		s.t.Fatalf("%s is %s, want %s", name, got, want)
	}
}

// stories tells each in one home, on an office of eight invoices that also serves a page at /.
func stories(t *testing.T) func(name, page string, tell func(story)) {
	home := testkit.NewHome(t)
	return func(name, page string, tell func(story)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tell(story{newOffice(t, 8, map[string]string{"/": "<title>Office</title>" + page}), t, home.With(t)})
		})
	}
}
