package loops_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

// entries draws a page of the office's list as boxes without roles.
const entries = script + `<div id=list></div><script>const entry = (v) => "A-" + v.ID + " " + v.Standing + " <button onclick='remind(" + v.ID + ")'>Remind</button>";</script>`

func TestKindsOfList(t *testing.T) {
	tell := stories(t)
	tell("boxes without roles, under a pager that has only numbers", entries+`<p class=pagination id=pages></p>
<script>function draw(rows) {
  list.innerHTML = rows.map((v) => "<div class='" + ["odd", "even"][v.ID % 2] + " entry'>" + entry(v) + "</div>").join("");
  pages.innerHTML = [1, 2].map((n) => "<button onclick='page = " + n + "; load()' aria-current=" + (n == page) + ">" + n + "</button>").join("");
}</script>`, func(s story) {
		s.invoices, s.after = s.invoices[:4], kept
		o := s.run("", "/", "- {read: {role: list}, next: Next, pattern: 'A-(.)', as: all}\n- {for_each: {role: listitem}, where: {text: Paid}, next: Next, steps: [{click: Remind, effect: submit}]}")
		s.wantOutput(o, "all", `["1","2","3","4"]`)
		s.wantOnce(s.t, "1 4")
	})
	for _, c := range []struct {
		name, link string
		count      int
		reason     api.Reason
	}{{"are known by their records", "/stock/%d", 3, ""}, {"are no empty list", "/see?id=%d", 3, api.TargetNotFound}, {"are none if few", "/stock/%d", 1, api.TargetNotFound}, {"may be missing", "", 0, ""}} {
		tell("boxes without roles or a pager "+c.name, "", func(s story) {
			s.Handle("/stock", func(w http.ResponseWriter, _ *http.Request) {
				html := `<div style="display: flex"><div><a href="?open">Open</a></div><div><a href="?shut">Shut</a></div><div><a href="?all">All</a></div></div><div id=list>`
				for i := range c.count {
					html += fmt.Sprintf(`<div><a href="`+c.link+`">Blue ink %[1]d</a></div>`, i)
				}
				s.Page(w, html+"</div>")
			})
			o := s.run(c.reason, "/stock", `- {for_each: {role: listitem}, as: all, steps: [{read: Blue ink, as: name}]}`)
			if c.reason != "" {
				s.resume("", o, "--skip")
			} else if len(o.Outputs["all"].([]any)) != c.count {
				s.t.Errorf("it read %v", o.Outputs["all"])
			}
		})
	}
	tell("numbers that come a block at a time do not end at the first", entries+`<p class=pagination id=pages></p>
<script>function draw(rows) {
  list.innerHTML = "<ul>" + rows.map((v) => "<li>" + entry(v)).join("") + "</ul>";
  pages.innerHTML = [1, 2, "…"].map((n, i) => "<button onclick='page = " + (i + 1) + "; load()' aria-current=" + (n == page) + ">" + n + "</button>").join("");
}</script>`, func(s story) {
		s.says(s.run(api.TargetNotFound, "/", "- {read: {role: list}, next: Next, as: all}"), "numbered pages")
	})
	tell("words that only say what the items are name none", `<h1>Open issues</h1><p><a href=/new>New issue</a></p><ul><li>Leak<li>Rust</ul>`, func(s story) {
		s.says(s.run(api.AmbiguousTarget, "/", `- {for_each: issue, steps: [{wait: {text: Leak}}]}`), "make no list")
	})
	tell("a click on an entry's name means its link, and not its checkbox", `<ul><li><input type=checkbox aria-label=Leak> <a href=/one?id=1 onclick="saw('opened'); return false">Leak</a><li><input type=checkbox aria-label=Rust> <a href=/one?id=2>Rust</a></ul>`, func(s story) {
		s.says(s.run("", "/", "- click: Leak"), "link 'Leak'")
		s.Want(s.t, "opened")
	})
	tell("ticks that a script's pager drops do not go to a bulk action", `<ul id=list><li>Ink <input type=checkbox></ul>
<button onclick="list.innerHTML = '<li>Pen <input type=checkbox>'; this.hidden = true">Next</button><p><button onclick="saw('sent')">Send</button>`, func(s story) {
		s.says(s.run(api.ExpectationFailed, "/", "- {for_each: {role: listitem}, next: Next, steps: [{check: {role: checkbox}}]}\n- click: Send"), "ticks may be lost")
		s.Want(s.t)
	})
	tell("a carousel is no way back", `<ul id=list><li>Ink</ul><button onclick="list.innerHTML = '<li>Pen'; this.hidden = true">Next</button>
<p><button onclick="saw('slide')">‹</button><button>›</button>`, func(s story) {
		s.wantOutput(s.run("", "/", "- {read: {role: list}, next: Next, as: all}"), "all", `["Ink","Pen"]`)
		s.Want(s.t)
	})
	tell("nor is an expander above the list its pager", `<p>Our stock <button>Show more</button><ul><li>Ink<li>Pen</ul>`, func(s story) {
		s.run("", "/", `- {for_each: {role: listitem}, steps: [{wait: {text: Our stock}}]}`)
	})
	for label, reason := range map[string]api.Reason{"next &gt;&gt;": "", "Next 2 issues": api.TargetNotFound} {
		tell("a pager named "+label+" is not overlooked", "", func(s story) {
			s.Handle("/stock", func(w http.ResponseWriter, r *http.Request) {
				s.Page(w, []string{`<ul><li>Ink<li>Pen</ul><a href="?page=1">` + label + `</a>`, `<ul><li>Cap</ul>`}[number(r, "page")])
			})
			if o := s.run(reason, "/stock", `- {read: {role: list}, next: Next, as: all}`); reason == "" {
				s.wantOutput(o, "all", `["Ink","Pen","Cap"]`)
			}
			s.says(s.run(api.ExpectationFailed, "/stock", `- {for_each: {role: listitem}, steps: [{wait: {text: e}, if: {text: Nib}}]}`), "may lead to more")
		})
	}
	tell("the first group's heading is no part of the columns' names", `<table><tr><th>ID<th>Title<tr><th colspan=2>urgent<tr><td>1<td>Ink<tr><th colspan=2>wish<tr><td>2<td>Pen</table>`, func(s story) {
		s.wantOutput(s.run("", "/", `- {for_each: {role: row}, where: {value: Pen, in: Title}, as: all, steps: [{read: ID, as: id}]}`), "all", `[{"id":"2"}]`)
	})
	tell("a group's heading on two pages is no record twice", "", func(s story) {
		s.Handle("/stock", func(w http.ResponseWriter, r *http.Request) {
			const wish = `<tr><th colspan=3>wish`
			pages := []string{`<tr><td>11<td>Ink<td>2` + wish + `<tr><td>12<td>Pen<td>2</table><a href="?page=1">Next</a>`, wish + `<tr><td>13<td>Cap<td>2</table>`}
			s.Page(w, "<table><tr><th>ID<th>Ware<th>Sum"+pages[number(r, "page")])
		})
		s.says(s.run("", "/stock", `- {read: {role: table}, next: Next, as: all}`), "Ink", "Pen", "Cap")
	})
	tell("a header that comes again is no row, but a total is", `<table><thead><tr><th>Ware<th>Sum<tbody><tr><th>Ink<td>2<tfoot><tr><th>Total<th>2<tr><th>Ware<th>Sum</table>`, func(s story) {
		s.wantOutput(s.run("", "/", `- {read: {role: table}, as: all}`), "all", `[{"Sum":"2","Ware":"Ink"},{"Sum":"2","Ware":"Total"}]`)
	})
	tell("an item's hidden control is meant, though its step has no effect", `<style>li a {position: relative; left: -9999em} li:hover a {position: static}</style>
<p><a href="#spam" onclick="saw('the page')">Spam (0)</a><ul><li>Ink <a href="#" aria-label="Mark this as spam" onclick="saw('Ink'); return false">Spam</a></ul>`, func(s story) {
		s.run("", "/", `- {for_each: {role: listitem}, steps: [{click: Spam}, {wait: {text: Ink}}]}`)
		s.Want(s.t, "Ink")
	})
	for name, actions := range map[string]string{
		"shows under the pointer": `<span class=actions><a href="#" aria-label="Move this to the Trash" onclick="trash(this.closest('li')); return false">Trash</a></span>`,
		"is in its menu":          `<button aria-haspopup=menu aria-label=Actions onclick="menu(this.parentNode)">⋮</button>`,
	} {
		tell("the page's Trash is not the item's, which "+name, `<style>.actions {position: relative; left: -9999em} li:hover .actions {position: static}</style>
<p><a href="#trash" onclick="saw('the page')">Trash (0)</a> <button disabled>Trash items</button><ul><li>Ink `+actions+`<li>Pen `+actions+`</ul><div id=popup></div>
<script>async function trash(row) { popup.innerHTML = ""; await saw(row.firstChild.data.trim()); row.remove(); }
function menu(row) { popup.innerHTML = "<div role=menu><button role=menuitem>Trash</button></div>"; popup.onclick = () => trash(row); }</script>`, func(s story) {
			s.run("", "/", `- {for_each: {role: listitem}, steps: [{click: Trash, effect: delete}]}`, "scope: {effects: [delete]}")
			s.Want(s.t, "Ink", "Pen")
		})
	}
	tell("an entry that ends every page hides none", "", func(s story) {
		s.Handle("/stock", func(w http.ResponseWriter, r *http.Request) {
			pages := []string{`<li><a href=/1>Ink</a><li><a href=/2>Pen</a><li><a href=/help>Help</a></ul><a href="?page=1">Next</a>`, `<li><a href=/3>Cap</a><li><a href=/4>Nib</a><li><a href=/help>Help</a></ul>`}
			s.Page(w, "<ul>"+pages[number(r, "page")])
		})
		o := s.run("", "/stock", `- {for_each: {role: listitem}, next: Next, as: all, steps: [{read: {role: link}, as: name}]}`)
		s.says(o, "Ink", "Pen", "Cap", "Nib")
	})
	tell("a queue of bare names is worked through as it refills", `<ul id=list></ul><script>let names = ["Plan", "Desk", "Sofa", "Lamp"];
const draw = () => list.innerHTML = names.slice(0, 2).map((name) => "<li>" + name + " <button onclick='clear_(this.parentNode.firstChild.data.trim())'>Archive</button>").join("");
async function clear_(name) { names = names.filter((each) => each != name); draw(); await saw(name); }
draw();</script>`, func(s story) {
		s.run("", "/", `- {for_each: {role: listitem}, steps: [{click: Archive, effect: submit}]}`)
		s.Want(s.t, "Plan", "Desk", "Sofa", "Lamp")
	})
	tell("a loop without next does not pass one page for all", "", func(s story) {
		o := s.run(api.ExpectationFailed, "/list", `- {for_each: {role: row}, as: all, steps: [{read: Number, as: Number}]}`)
		if got := numbers(s.resume("", o, "--skip").Outputs["all"]); got != "1 2 3" {
			s.t.Errorf("it read %s", got)
		}
	})
	for where, reason := range map[string]api.Reason{"Overdue": api.ExpectationFailed, "A-8": ""} {
		tell("ticks do not outlast their page: "+where, "", func(s story) {
			s.row = func(v invoice, place int) string { return tableRow(v, place) + "<input type=checkbox>" }
			if o := s.run(reason, "/list", `- {for_each: {role: row}, where: {text: `+where+`}, next: Next, steps: [{check: {role: checkbox}}]}`); reason != "" {
				s.says(o, "may be lost")
				again := s.run(reason, "/list", `- {for_each: {role: row}, next: Next, steps: [{check: {role: checkbox}}]}`)
				s.says(s.resume("", again, "--skip"), `"done":8`)
				s.resume("", o, "--steps", s.home.Write(s.t, "each.yaml", remindAll))
				s.wantOnce(s.t, overdue)
			}
		})
	}
	tell("nor one group for all", `<details open><summary>May</summary><ul><li>Ink</ul></details><details><summary>June</summary><ul><li>Pen</ul></details>`, func(s story) {
		s.says(s.run(api.ExpectationFailed, "/", `- {for_each: {role: listitem}, steps: [{wait: {text: May}}]}`), "folded")
	})
	for _, steps := range []string{`- {read: {role: table}, next: Next, as: all}`, `- {for_each: {role: row}, next: Next, steps: [{read: Number, as: n}]}`} {
		tell("pages that repeat a row hide another", "", func(s story) {
			s.invoices = append(s.invoices[:4], s.invoices[1])
			s.says(s.run(api.ExpectationFailed, "/list", steps), "the pages repeat")
		})
	}
	tell("lists in a list's entries, whose items leave a placeholder", `<ul><li>North<ul><li>Ink <button>Drop</button><li>Pen <button>Drop</button><li>Cap <button>Drop</button></ul></ul>
<script>onclick = async ({target}) => { const row = target.parentNode; await saw(row.firstChild.data.trim()); row.innerHTML = "Dropped <button>Undo</button>"; }</script>`, func(s story) {
		s.run("", "/", `- {for_each: {role: listitem}, steps: [{for_each: {role: listitem}, steps: [{click: Drop}]}]}`)
		s.Want(s.t, "Ink", "Pen", "Cap")
	})
	tell("the site remembers a filter, and that its banner was closed", `<button id=banner onclick="sessionStorage.closed = 1; this.remove()">Got it</button>
<button onclick="sessionStorage.late = sessionStorage.late ? '' : 1; draw()">Late only</button><ul id=list></ul><button id=more onclick="shown++; draw()">Load more</button>
<script>let shown = 1;
if (sessionStorage.closed) banner.remove();
function draw() {
  const all = sessionStorage.late ? ["Pen", "Cap"] : ["Ink", "Pen", "Cap"];
  list.innerHTML = all.slice(0, shown).map((name) => "<li>" + name + " <button onclick='saw(&quot;" + name + "&quot;)'>Keep</button>").join("");
  more.hidden = shown >= all.length;
}
draw();</script>`, func(s story) {
		s.run("", "/", "- click: Got it\n- click: Late only\n- {for_each: {role: listitem}, next: Load more, steps: [{click: Keep}]}")
		s.Want(s.t, "Pen", "Cap")
	})
	for _, steps := range []string{"- {read: {role: list}, next: Load more, as: all}", "- {for_each: {role: listitem}, next: Load more, as: all, steps: [{click: Remind}]}"} {
		tell("fetched pages with no way back are said to be unchecked", `<button onclick="fetch('/found', {method: 'POST'}).then(more)">Find</button><ul id=list></ul><button id=next hidden onclick="more()">Load more</button>
<script>async function more() {
  await fetch("/found");
  const id = list.children.length + 1;
  list.insertAdjacentHTML("beforeend", "<li>A-" + id + " <button onclick='saw(" + id + ")'>Remind</button>");
  next.hidden = id == 2;
}</script>`, func(s story) {
			s.Handle("/found", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })
			o := s.run("", "/", "- click: Find\n"+steps)
			if s.says(o, "no way back"); len(o.Outputs["all"].([]any)) != 2 {
				s.t.Errorf("%s lacks a row", steps)
			}
		})
	}
	tell("a search that may not be repeated is not taken for an empty list", `<button onclick="fetch('/found', {method: 'POST'}).then(() => draw('Ink'))">Find</button><ul id=list></ul>
<button id=next hidden onclick="draw('Pen')">Next</button><script>function draw(name) { list.innerHTML = "<li>" + name; next.hidden = name == "Pen"; }</script>`, func(s story) {
		s.Handle("/found", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })
		s.says(s.run(api.NavigationFailed, "/", "- click: Find\n- {read: {role: list}, next: Next, as: all}\n- {for_each: {role: listitem}, next: Next, steps: [{wait: {text: Find}}]}"), "other rows")
	})
}
