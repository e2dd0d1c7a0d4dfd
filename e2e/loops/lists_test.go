package loops_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/errand-gui/errand/internal/api"
)

// script draws the office's list in the browser. A page supplies draw(rows, more).
const script = `<script>
let page = 1;
const get = async (n) => (await fetch("/data?page=" + n)).json();
const load = async () => { const got = await get(page); draw(got.rows, got.more); };
const remind = (id) => fetch("/do?quiet&id=" + id, {method: "POST"});
addEventListener("load", load);
</script>`

// scripted is a table whose rows have no link or id, under a pager that has no addresses.
const scripted = script + `<table><thead><tr><th>Number<th>Customer<th>Standing<th><tbody id=body></table>
<button id=next onclick="page++; load()">Next</button>
<script>function draw(rows, more) {
  body.replaceChildren(); next.disabled = !more;
  for (const v of rows) {
    const row = body.insertRow();
    row.innerHTML = "<td>A-" + v.ID + "<td>" + v.Name + "<td>" + v.Standing + "<td><button>Remind</button>";
    row.querySelector("button").onclick = async () => { await remind(v.ID); after(row, v); };
  }
}</script>`

func TestEachItemOnce(t *testing.T) {
	tell := stories(t)
	served := func(name string, prepare func(*office)) {
		tell(name, "", func(s story) {
			prepare(s.office)
			if o := s.run("", "/list", remindAll); o.Items.Done != 5 || len(o.Items.Skipped) > 0 {
				s.t.Errorf("the result says %s", o.Stdout)
			}
			s.wantOnce(s.t, overdue)
		})
	}
	served("done rows go to the last page", func(o *office) { o.after = movedLast })
	served("the list is shuffled after each", func(o *office) {
		random := rand.New(rand.NewPCG(1, 2))
		o.after = func(all []invoice, _ int) []invoice {
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			return all
		}
	})
	served("done rows are renamed and moved", func(o *office) {
		o.after = func(all []invoice, at int) []invoice {
			all[at].Name = fmt.Sprint("Reminded ", all[at].ID*7)
			return movedLast(all, at)
		}
	})
	served("ids and a column only count the rows", func(o *office) {
		o.row = func(v invoice, place int) string {
			return fmt.Sprintf(`<tr id="row-%d"><td>%[1]d<td>Item %c<td>%s<td><button onclick="go(this)" title="%d">Remind</button>`, place+1, 'A'+v.ID, v.Standing, v.ID) +
				`<script>function go(b) { const f = document.createElement("form"); f.method = "post"; f.action = "/do?id=" + b.title; document.body.append(f); f.submit(); }</script>`
		}
	})
	served("rows say the same, and have their own links", func(o *office) {
		o.row = func(v invoice, _ int) string { return "<tr><td>Rent<td>Ann<td>" + v.Standing + "<td>" + button(v) }
	})

	tell("only the first few show, and there is no pager", "", func(s story) {
		s.run("", "/list", `- {for_each: {role: row}, steps: [{click: Remind, effect: submit}]}`)
		s.wantOnce(s.t, "1 2 3 4 5 6 7 8")
	})
	tell("the site goes to its first page between an item's steps", "", func(s story) {
		s.after = kept
		s.run("", "/list", `- {for_each: {role: row}, where: {text: Gus}, next: Next, steps: [{click: Remind, effect: submit}, {click: Remind, effect: submit}]}`)
		s.Want(s.t, "6", "6")
	})
	tell("each is done on its own page", "", func(s story) {
		s.after = movedLast
		o := s.run("", "/list", `
- for_each: {role: row}
  where: {value: Overdue, in: Standing}
  next: Next
  as: who
  steps: [{click: {role: link}}, {wait: {text: Ink}}, {read: Customer, as: name}, {click: Remind, effect: submit}]`)
		s.wantOnce(s.t, overdue)
		if len(o.Outputs) != 1 || len(o.Outputs["who"].([]any)) != 5 {
			s.t.Errorf("the outputs are %v", o.Outputs)
		}
	})
	tell("rows vanish in the browser, so the next page passes over some", scripted+`<script>const after = (row) => row.remove()</script>`, func(s story) {
		s.run("", "/", remindAll)
		s.wantOnce(s.t, overdue)
	})
	tell("a pager with Previous, and a list that is drawn anew", scripted+`<button onclick="if (page > 1) page--; load()">Previous</button><script>const after = load</script>`, func(s story) {
		s.after = movedLast
		s.run("", "/", remindAll)
		s.wantOnce(s.t, overdue)
	})
	tell("cards, load more, and a dialog with the same button", script+`<div id=cards></div><button id=more onclick="page++; load()">Load more invoices</button>
<dialog id=ask>Sure? <button id=yes>Remind</button></dialog>
<script>function draw(rows, further) {
  more.hidden = !further;
  for (const v of rows) {
    cards.insertAdjacentHTML("beforeend", "<div class=card><h3>Invoice " + v.ID + "</h3><p>" + v.Standing + "</p><button>Remind</button></div>");
    const card = cards.lastChild;
    card.querySelector("button").onclick = () => { ask.showModal(); yes.onclick = async () => { await remind(v.ID); ask.close(); card.querySelector("p").append(", reminded"); }; };
  }
}</script>`, func(s story) {
		s.after = kept
		s.run("", "/", `- {for_each: {css: .card}, where: {text: Overdue}, next: Load more, steps: [{click: Remind}, {click: Remind, effect: submit, expect: {text: reminded}}]}`)
		s.wantOnce(s.t, overdue)
	})
	tell("the list's last entry is its pager", script+`<ul><li id=more><button onclick="page++; load()">Show more</button></ul>
<script>function draw(rows, further) {
  more.hidden = !further;
  for (const v of rows) more.insertAdjacentHTML("beforebegin", "<li>A-" + v.ID + " <button onclick='remind(" + v.ID + ")'>Remind</button>");
}</script>`, func(s story) {
		s.perPage, s.after, s.invoices = 2, kept, s.invoices[:3]
		if o := s.run("", "/", `- {for_each: {role: listitem}, next: Show more, steps: [{click: Remind, effect: submit}]}`); len(o.Items.Skipped) > 0 {
			s.t.Errorf("the result says %s", o.Stdout)
		}
		s.wantOnce(s.t, "1 2 3")
	})
	tell("each row is one cell across the columns", script+`<table><tr><th>Number<th>Action<tbody id=list></table>
<script>function draw(rows) { list.innerHTML = rows.map((v) => "<tr><td colspan=2>A-" + v.ID + " <button onclick='remind(" + v.ID + ")'>Remind</button>").join(""); }</script>`, func(s story) {
		s.after, s.invoices = kept, s.invoices[:3]
		s.run("", "/", `- {for_each: {role: row}, steps: [{click: Remind, effect: submit}]}`)
		s.wantOnce(s.t, "1 2 3")
	})
	tell("a virtual list gives its rows to other items", script+`<div id=box role=list style="height: 120px; overflow: auto; position: relative"><div style="height: 900px"></div></div>
<script>function draw() {}
const rows = [0, 1, 2, 3, 4, 5].map(() => box.appendChild(Object.assign(document.createElement("div"), {role: "listitem", innerHTML: "<span></span> <button>Remind</button>"})));
(box.onscroll = () => rows.forEach((row, i) => {
  const id = Math.min(24, Math.floor(box.scrollTop / 30)) + i + 1;
  row.style = "position: absolute; height: 30px; top: " + (id - 1) * 30 + "px";
  row.firstChild.textContent = "Invoice " + id + (id % 10 == 0 || id == 1 ? " Overdue" : " Paid");
  row.lastChild.onclick = () => remind(id);
}))();</script>`, func(s story) {
		s.run("", "/", `- {for_each: {role: listitem}, where: {text: Overdue}, steps: [{click: Remind, effect: submit}]}`)
		s.wantOnce(s.t, "1 10 20 30")
	})
	tell("a list that grows as it is scrolled", script+`<ul id=list></ul><p id=end></p>
<script>let further = false;
function draw(rows, more) { further = more; for (const v of rows) list.insertAdjacentHTML("beforeend", "<li style='height: 400px'>A-" + v.ID + " " + v.Standing + " <button onclick='remind(" + v.ID + ")'>Remind</button>"); }
new IntersectionObserver(([seen]) => { if (seen.isIntersecting && further) { further = false; page++; load(); } }).observe(end);</script>`, func(s story) {
		s.after = kept
		s.run("", "/", `- {for_each: {role: listitem}, where: {text: Overdue}, steps: [{click: Remind, effect: submit}]}`)
		s.wantOnce(s.t, overdue)
	})
	tell("a filter that the page forgets is set again", script+`<label><input type=checkbox id=late onchange="load()" autocomplete=off>Late only</label><ul id=list></ul>
<script>function draw(rows) { list.innerHTML = rows.filter((v) => !late.checked || v.Standing == "Overdue").map((v) => "<li><a href='/one?id=" + v.ID + "'>A-" + v.ID + "</a>").join(""); }</script>`, func(s story) {
		s.perPage, s.after = 8, kept
		s.run("", "/", `
- check: Late only
- {for_each: {role: listitem}, steps: [{click: "{{item}}"}, {click: Remind, effect: submit}]}`)
		s.wantOnce(s.t, overdue)
	})
	tell("each row's menu holds the control, and a toolbar has its namesake", script+`<button onclick="saw('toolbar')">Archive</button><ul id=list></ul>
<script>function draw(rows) { list.innerHTML = rows.map((v) => "<li>A-" + v.ID + " <button aria-haspopup=menu aria-expanded=false onclick='this.nextSibling.hidden = false'>Actions</button>"
  + "<div role=menu hidden><button role=menuitem onclick='remind(" + v.ID + "); this.parentNode.hidden = true'>Archive</button></div>").join(""); }</script>`, func(s story) {
		s.run("", "/", `- {for_each: {role: listitem}, steps: [{click: Archive, effect: submit}]}`)
		s.wantOnce(s.t, "1 2 3")
	})
	tell("the items are buttons that all say the same", scripted+`<script>const after = load</script>`, func(s story) {
		s.run("", "/", `- {for_each: Remind, where: {text: Overdue}, next: Next, steps: [{click: Remind, effect: submit}]}`)
		s.wantOnce(s.t, overdue)
	})
	tell("each opens a tab", `<ul><li><a href="/one?id=2" target=_blank>Two</a><li><a href="/one?id=3" target=_blank>Three</a></ul><script>saw("loaded")</script>`, func(s story) {
		o := s.run("", "/", `
- {for_each: {role: listitem}, as: all, steps: [{click: {role: link}}, {read: Customer, as: name}]}
- wait: {tabs: 1}`)
		s.wantOutput(o, "all", `[{"name":"Cyd"},{"name":"Dee"}]`)
		s.Want(s.t, "loaded")
	})
	for name, route := range map[string]string{"has an address": `history.pushState(0, "", "/view/" + name)`, "has none": ""} {
		tell("an item's view in one document "+name, `<main id=view></main><script>saw("loaded");
const list = onpopstate = () => view.innerHTML = "<ul>" + ["Ink", "Pen"].map((name) => "<li><button onclick='one(this.textContent)'>" + name + "</button>").join("") + "</ul>";
function one(name) { `+route+`; view.innerHTML = "<button onclick='list()'>Back to list</button><ul><li>Blue<li>Red</ul><button onclick='saw(&quot;" + name + "&quot;)'>Keep</button>"; }
list();</script>`, func(s story) {
			s.run("", "/", `- {for_each: {role: listitem}, steps: [{click: "{{item}}"}, {click: Keep}]}`)
			s.Want(s.t, "loaded", "Ink", "Pen")
		})
	}
	tell("a field in each row", script+`<table><tr><th>Number<th>Note<th></tr><tbody id=body></table>
<script>function draw(rows) { body.innerHTML = rows.map((v) => "<tr><td>A-" + v.ID + "<td><input aria-label=Note><td><button onclick='saw(" + v.ID + ", this.closest(\"tr\").querySelector(\"input\").value)'>Save</button>").join(""); }</script>`, func(s story) {
		s.run("", "/", `- {for_each: {role: row}, steps: [{fill: Note, value: "for {{item.Number}}"}, {click: Save}]}`)
		s.Want(s.t, "1 for A-1", "2 for A-2", "3 for A-3")
	})
	tell("a list that was read, after which the pages are gone through again", "", func(s story) {
		s.after = kept
		o := s.run("", "/list", `
- {read: {role: table}, next: Next, as: rows}
- {for_each: {role: row}, where: {text: Paid}, next: Next, as: paid, steps: [{read: Customer, as: name}]}
- {for_each: "{{rows}}", where: {text: Bob}, steps: [{goto: /list}, {wait: {text: Invoices}}, {read: {role: heading}, as: title}, {screenshot: "out/{{item.Number}}.png"}]}`, "scope: {write: [out]}")
		s.wantOutput(o, "paid", `[{"name":"Bob"},{"name":"Eve"},{"name":"Ann"}]`)
		if files := s.files("out"); !slices.Equal(files, []string{"A-1.png", "A-8.png"}) {
			s.t.Errorf("the files are %v", files)
		}
	})
	tell("an item that someone else takes is listed", "", func(s story) {
		s.after = func(all []invoice, at int) []invoice {
			return slices.DeleteFunc(removed(all, at), func(v invoice) bool { return v.ID == 6 })
		}
		s.says(s.run("", "/list", remindAll), "A-6 Gus Overdue (it had left the list)")
		s.wantOnce(s.t, "2 3 5 8")
	})
	tell("twins stop a loop that writes, before anything is done", `<ul><li>Ink <button>Remind</button><li>Pen <button>Remind</button><li>Pen <button>Remind</button></ul>
<script>document.querySelectorAll("button").forEach((b, i) => b.onclick = () => fetch("/do?quiet&id=" + (i + 1), {method: "POST"}))</script>`, func(s story) {
		o := s.run(api.AmbiguousTarget, "/", `- {for_each: {role: listitem}, steps: [{click: Remind, effect: submit}]}`)
		s.wantOnce(s.t, "")
		s.says(s.resume("", o, "--skip"), "Pen (skipped)")
		s.wantOnce(s.t, "1")
	})
}
