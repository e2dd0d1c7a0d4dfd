package loops_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/errand-gui/errand/internal/api"
)

func (s story) files(folder string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(s.home.Work, folder))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestStops(t *testing.T) {
	tell := stories(t)
	tell("an item without the control is named, and can be left out", "", func(s story) {
		s.row = func(v invoice, place int) string {
			if v.ID == 3 {
				return "<tr><td>A-3<td>Dee<td>Overdue<td>"
			}
			return tableRow(v, place)
		}
		o := s.run(api.TargetNotFound, "/list", `- {for_each: {role: row}, where: {text: Overdue}, next: Next, steps: [{click: Remind, effect: submit, timeout: 6s}]}`)
		s.says(o, `at the item \"A-3 Dee Overdue\", with 1 done`, "--skip", `"1.1"`)
		o = s.resume("", o, "--skip")
		s.says(o, "A-3 Dee Overdue (skipped at step 1.1)")
		s.wantOnce(s.t, "2 5 6 8")
		report := filepath.Join(s.home.Work, "report.html")
		s.home.Errand(s.t, "report", o.TaskID, "-o", report)
		if html, _ := os.ReadFile(report); strings.Count(string(html), " done: A-") != 4 || !strings.Contains(string(html), "left out: A-3") {
			s.t.Errorf("the report lacks a row for an item")
		}
	})
	tell("an effect is confirmed once, and a repair holds for the later items", "", func(s story) {
		o := s.run(api.TargetNotFound, "/list", `- {for_each: {role: row}, where: {text: Overdue}, next: Next, steps: [{click: Nudge, timeout: 1s}]}`)
		o = s.resume(api.EffectNotAllowed, o, "--steps", s.home.Write(s.t, "steps.yaml", "- {click: Remind, effect: send}"))
		s.says(o, "for each of 5 items")
		s.wantOnce(s.t, "")
		s.resume("", o, "--confirm")
		s.wantOnce(s.t, overdue)
	})
	tell("a pick holds for the later items", "", func(s story) {
		o := s.run(api.TargetNotFound, "/list", `- {for_each: {role: row}, where: {text: Overdue}, next: Next, steps: [{click: Remember, effect: submit, timeout: 6s}]}`)
		for _, c := range o.Candidates {
			if c.Name == "Remind" {
				s.resume("", o, "--pick", c.Ref)
			}
		}
		s.wantOnce(s.t, overdue)
	})
	tell("max is never completed", "", func(s story) {
		o := s.run(api.BudgetSpent, "/list", `- {read: {role: table}, next: Next, max: 2, to: out/rows.csv}`, "scope: {write: [out]}")
		if files := s.files("out"); files != nil {
			s.t.Errorf("a part of the list was written: %v", files)
		}
		s.resume("", o, "--budget", "max=3")
		if csv, _ := os.ReadFile(filepath.Join(s.home.Work, "out/rows.csv")); strings.Count(string(csv), "\n") != 9 || !strings.Contains(string(csv), "Number,Customer,Standing") {
			s.t.Errorf("the file holds %s", csv)
		}
	})
	tell("a repeat ends at its max", `<button onclick="saw('on')">Continue</button>`, func(s story) {
		s.run(api.BudgetSpent, "/", `- {repeat: [{click: Continue}], until: {text: All set}, max: 2}`)
		s.Want(s.t, "on", "on")
	})
	tell("a repeat is tested first", `<button onclick="saw('on')">Continue</button> All set`, func(s story) {
		s.run("", "/", `- {repeat: [{click: Continue}], until: {text: All set}}`)
		s.Want(s.t)
	})
	tell("a misnamed pager is not the end of the list", "", func(s story) {
		s.says(s.run(api.TargetNotFound, "/list", `- {read: {role: table}, next: Older, as: rows}`), "may lead to more")
	})
	tell("nor is a page that fails", `<table><tr><th>Number<tr><td>A-1</table><a href="/broken">Next</a>`, func(s story) {
		s.Handle("/broken", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Sorry", http.StatusBadGateway) })
		s.says(s.run(api.NavigationFailed, "/", `- {for_each: {role: row}, next: Next, steps: [{read: Number, as: n}]}`), "502")
	})
	for name, steps := range map[string]string{
		"a read":            `- {read: {role: table}, next: Next, as: all}`,
		"a loop that reads": `- {for_each: {role: row}, next: Next, as: all, steps: [{read: Number, as: n}]}`,
		"a loop that acts":  `- {for_each: {role: row}, next: Next, as: all, steps: [{read: Number, as: n}, {click: Remind, effect: submit}]}`,
	} {
		tell("nor is one whose data fails, in "+name, scripted+`<script>const after = () => {};
next.onclick = async () => { if ((await fetch("/flaky")).ok) { page++; load(); } else draw([], false); }</script>`, func(s story) {
			var mended atomic.Bool
			s.perPage, s.after, s.invoices = 2, kept, s.invoices[:3]
			s.Handle("/flaky", func(w http.ResponseWriter, _ *http.Request) {
				if !mended.Swap(true) {
					w.WriteHeader(http.StatusBadGateway)
				}
			})
			o := s.run(api.NavigationFailed, "/", steps)
			s.says(o, "502")
			if o = s.resume("", o); len(o.Outputs["all"].([]any)) != 3 {
				s.t.Errorf("the outputs are %v", o.Outputs)
			}
		})
	}
	tell("nor is a pager's anchor, once the address has it", scripted+`<a href="#list" onclick="this.hidden = ++page == 3; load()">Next</a><script>next.style.display = "none"</script>`, func(s story) {
		s.says(s.run("", "/", `- {read: {role: table}, next: Next, as: all}`), "A-8")
	})
	tell("a pager that is only greyed out ends the list", `<ul><li>Ink<li><a href="/one">Next steps</a></ul><p class="page-item disabled"><a href="#" onclick="saw('next')">Next</a>`, func(s story) {
		s.wantOutput(s.run("", "/", `- {read: {role: list}, next: Next, as: all}`), "all", `["Ink","Next steps"]`)
		s.Want(s.t)
	})
	tell("an empty list has nothing to do", `<table><tr><th>Number<th>Standing<tr><td colspan=2>No invoices</table>`, func(s story) {
		s.says(s.run("", "/", `
- {read: {role: table}, as: rows}
- {for_each: "{{rows}}", steps: [{click: Remind}]}
- {for_each: {role: row}, steps: [{click: Remind}]}`), "step 2 had nothing to do", "step 3 had nothing to do")
	})
	tell("a misnamed role is not an empty list", "", func(s story) {
		s.says(s.run(api.TargetNotFound, "/list", `- {for_each: {role: listitem}, steps: [{click: Remind}]}`), "{role: row}")
	})
	tell("nor are cards that have none", `<div>Ink <button>Remind</button></div><div>Pen <button>Remind</button></div>`, func(s story) {
		s.says(s.run(api.TargetNotFound, "/", `- {for_each: {role: row}, steps: [{click: Remind}]}`), "has 2 of")
	})
	tell("parts of things, and a name that is no path", `<p role=status>Order A-17 is sent</p><ul><li><a href="/x.txt?a=1" download>../up: it</a></ul>`, func(s story) {
		s.Handle("/x.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "text") })
		o := s.run("", "/", `
- {read: {role: status}, pattern: 'Order (\S+)', as: order}
- {for_each: {role: listitem}, as: links, steps: [{read: {role: link}, attribute: href, as: at}, {download: {role: link}, to: "out/{{item}}.txt"}]}`, "scope: {write: [out]}")
		s.wantOutput(o, "order", `"A-17"`)
		s.wantOutput(o, "links", s.Expand(`[{"at":"$URL/x.txt?a=1"}]`))
		if files := s.files("out"); len(files) != 1 || files[0] != "_up_ it.txt" {
			s.t.Errorf("the files are %q", files)
		}
	})
	tell("an included sign-in, with a one-time code", `<label>User <input id=user></label><label>Code <input id=code></label><button onclick="saw(user.value, code.value); show('Welcome')">Sign in</button>`, func(s story) {
		const seed = "JBSWY3DPEHPK3PXP"
		s.home = s.home.With(s.t, "SEED="+seed)
		s.home.Write(s.t, "parts/in.yaml", `{goal: In, inputs: {user: {pending: true}, code: {totp: SEED}}, success: {text: Welcome},
  steps: [{fill: User, value: "{{user}}"}, {fill: Code, value: "{{code}}"}, {click: Sign in}]}`)
		began := time.Now()
		o := s.run("", "/", `- {include: parts/in.yaml, with: {user: alice}}`)
		code := strings.TrimPrefix(s.Saw()[0], "alice ")
		valid := false
		for at := began; !at.After(time.Now().Add(time.Second)); at = at.Add(time.Second) {
			want, _ := totp.GenerateCode(seed, at)
			valid = valid || code == want
		}
		logged := s.home.Errand(s.t, "report", o.TaskID, "-o", "-")
		if shown := o.Stdout + logged.Stdout; !valid || strings.Contains(shown, code) || strings.Contains(shown, seed) {
			s.t.Errorf("the site saw %q, and errand printed %s", s.Saw(), shown)
		}
	})
}
