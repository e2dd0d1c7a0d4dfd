package loops_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

// bareRow has no link, id or number.
func bareRow(v invoice, _ int) string {
	return fmt.Sprintf(`<tr><td><td>%s<td>%s<td><button title=%d onclick="fetch('/do?quiet&id=' + this.title, {method: 'POST'}).then(() => location.reload())">Remind</button>`, v.Name, v.Standing, v.ID)
}

const remindEach = `- {for_each: {role: row}, next: Next, steps: [{click: Remind, effect: submit}]}`

func TestItemsInDoubt(t *testing.T) {
	tell := stories(t)
	tell("one that is renamed and moved is not done twice", "", func(s story) {
		s.row, s.invoices = bareRow, s.invoices[:2]
		s.after = func(all []invoice, at int) []invoice {
			all[at].Name = strings.Repeat(string(rune('K'+all[at].ID)), 3)
			return movedLast(all, at)
		}
		o := s.run(api.AmbiguousTarget, "/list", remindEach)
		s.says(s.resume("", o, "--skip"), "LLL Paid (skipped)", "MMM Overdue (skipped)")
		s.wantOnce(s.t, "1 2")
	})
	tell("one that is named like a finished one is not taken for it", "", func(s story) {
		s.row, s.perPage, s.invoices = bareRow, 2, []invoice{{1, "Plan", "Open"}, {2, "Desk", "Open"}, {3, "Sofa", "Open"}}
		s.after = func(all []invoice, at int) []invoice {
			if all[at].ID == 1 {
				all = append(all, invoice{4, "Plan B", "Open"})
			}
			return removed(all, at)
		}
		o := s.run(api.AmbiguousTarget, "/list", remindEach)
		s.says(o, "Plan B", "not-done")
		s.resume("", o, "--outcome", "not-done")
		s.wantOnce(s.t, "1 2 3 4")
	})
}

// numbers lists the invoices that an output has.
func numbers(output any) string {
	var all []string
	for _, row := range output.([]any) {
		all = append(all, strings.TrimPrefix(row.(map[string]any)["Number"].(string), "A-"))
	}
	return strings.Join(all, " ")
}

func TestPagesThatMove(t *testing.T) {
	tell := stories(t)
	// dropFirst deletes the first invoice at some of the requests for a page.
	dropFirst := func(s story, at func(request int) bool) {
		requests := 0
		s.asked = func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if requests++; at(requests) {
				s.invoices = s.invoices[1:]
			}
		}
	}
	const readAll = `- {read: {role: table}, next: Next, as: all}`
	for steps, want := range map[string]string{
		readAll: "2 3 4 5",
		`- {for_each: {role: row}, where: {text: Eve}, next: Next, as: all, steps: [{read: Number, as: Number}]}`:                                  "4",
		`- {for_each: {role: row}, where: {text: Eve}, next: Next, as: all, steps: [{read: Number, as: Number}, {click: Remind, effect: submit}]}`: "4",
	} {
		tell("a row that slips to a page that has been seen is found", "", func(s story) {
			s.invoices = s.invoices[:5]
			dropFirst(s, func(request int) bool { return request == 2 })
			if got := numbers(s.run("", "/list", steps).Outputs["all"]); got != want {
				s.t.Errorf("%s has %s, want %s", steps, got, want)
			}
		})
	}
	tell("a second pass that `max` cuts short does not replace the first", "", func(s story) {
		s.invoices = s.invoices[:6]
		requests := 0
		s.asked = func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if requests++; requests == 3 {
				s.invoices = slices.Insert(s.invoices, 0, invoice{9, "Zoe", "Paid"})
			}
		}
		s.run(api.BudgetSpent, "/list", `- {read: {role: table}, next: Next, max: 2, as: all}`)
	})
	tell("a list that never stands still is not passed off as whole", "", func(s story) {
		s.perPage = 20
		for id := 9; id <= 38; id++ {
			s.invoices = append(s.invoices, invoice{id, "Ann", "Paid"})
		}
		dropFirst(s, func(request int) bool { return request > 1 })
		s.says(s.run(api.ExpectationFailed, "/list", readAll), "may have been missed")
	})

	const circular = `<a href="/" onclick="if (!next.disabled) { page++; load(); return false }">Next</a><script>next.style.display = "none"; const after = () => {}</script>`
	tell("a script's pager links to the page that it is on", scripted+circular, func(s story) {
		s.invoices, s.after = s.invoices[:4], kept
		o := s.run("", "/", readAll+"\n"+`- {for_each: {role: row}, where: {text: Eve}, next: Next, steps: [{click: Remind, effect: submit}]}`)
		if s.wantOnce(s.t, "4"); numbers(o.Outputs["all"]) != "1 2 3 4" {
			s.t.Errorf("the outputs are %v", o.Outputs)
		}
	})
	tell("and so does a last page's, on which a number counts the visits", "", func(s story) {
		s.Handle("/last", func(w http.ResponseWriter, _ *http.Request) {
			s.Record("visit")
			s.Page(w, fmt.Sprintf(`<table><tr><th>Number<th>Views<tr><td>A-1<td>%d</table><a href="/last">Next</a>`, len(s.Saw())))
		})
		o := s.run("", "/last", readAll+"\n"+`- {for_each: {role: row}, next: Next, as: each, steps: [{read: Number, as: Number}]}`)
		if got := []string{numbers(o.Outputs["all"]), numbers(o.Outputs["each"])}; !slices.Equal(got, []string{"1", "1"}) {
			s.t.Errorf("the outputs are %v", o.Outputs)
		}
	})
}
