- name: a field behind a tab and a closed section
  page: |
    <form onsubmit="saw(size.value); return false"><div role=tablist><button type=button role=tab aria-selected=true>Main</button>
    <button type=button role=tab aria-controls=more onclick="more.hidden = false">Paper</button></div>
    <div id=more hidden><details><summary>Rare</summary><label>Size <input id=size></label></details></div><button>Print</button></form>
  steps: "[{fill: Size, value: A3}, {click: Print}]"
  mentions: [opened]
  saw: [A3]
- name: a tab that is drawn only when opened is found, after one that is not it
  page: |
    <div role=tablist><button role=tab aria-selected=true>Main</button><button role=tab>Ink</button><button role=tab>Paper</button></div><div id=panel></div>
    <script>onclick = ({target}) => { if (target.role != "tab") return;
      for (const tab of document.querySelectorAll("[role=tab]")) tab.ariaSelected = tab == target;
      panel.innerHTML = target.innerText == "Paper" ? `<label>Size <input oninput="saw(value)"></label>` : ""; }</script>
  steps: "[{fill: Size, value: A3}]"
  saw: [A3]
- name: another tab's Save is not taken for the missing one
  page: |
    <button role=tab aria-selected=true>Main</button><button role=tab aria-controls=other onclick="other.hidden = false">Billing</button>
    <div id=other hidden><button onclick="saw('billing')">Save</button></div>
  steps: "[{click: Save, effect: submit, timeout: 1500ms}]"
  reason: target_not_found
- name: an entry that every row's menu has is not picked for the caller
  page: |
    <table><tr><td>Oak<td><button aria-haspopup=menu onclick="nextSibling.hidden = false">More</button><div hidden><button onclick="saw('oak')">Fell</button></div>
    <tr><td>Elm<td><button aria-haspopup=menu onclick="nextSibling.hidden = false">More</button><div hidden><button onclick="saw('elm')">Fell</button></div></table>
  steps: "[{click: {name: Fell, within: Elm}}, {goto: /}, {click: Fell, timeout: 1500ms}]"
  reason: target_not_found
  saw: [elm]
- name: a menu under another name is left to the next step
  page: |
    <button aria-haspopup=menu onclick="pop.innerHTML = '<div role=menu style=position:absolute><button role=menuitem>Help</button></div>'">Account</button>
    <button aria-haspopup=menu onclick="pop.innerHTML = `<div role=menu style=position:absolute><button role=menuitem onclick=saw(1)>Rename</button></div>`">Page tools</button>
    <div id=pop></div><script>onkeydown = () => pop.innerHTML = ""</script>
  steps: "[{click: More actions}, {click: Rename}]"
  saw: ["1"]
- name: a write that errand's own move would cause is held back
  page: |
    <details ontoggle="fetch('/mark-read', {method: 'POST'}).then(() => saw('wrote'), () => saw('held'))"><summary>Notes</summary><label>Size <input></label></details>
  steps: "[{fill: Size, value: A3}]"
  saw: [held]
- name: a promotion without a role is closed by its icon
  page: |
    <button onclick="saw('done')">Export</button><div id=ad><div style="position:fixed;inset:0;background:#0008"></div>
    <div style="position:fixed;inset:30%;background:#fff">Introducing reports <a href=/try>Try them</a><button onclick="ad.remove()"><i class="glyph-times">&nbsp;</i></button></div></div>
  steps: "[{click: Export}]"
  mentions: [Introducing reports]
  saw: [done]
- name: terms are not closed
  page: <button onclick="saw('done')">Export</button><dialog id=d>Welcome! Our terms have changed. <button onclick="saw('closed')">Not now</button></dialog><script>d.showModal()</script>
  steps: "[{click: Export, timeout: 1s}]"
  reason: not_actionable
- name: nor is a question about the work
  page: <button onclick="saw('done')">Export</button><dialog id=d>Welcome back. Go on with your draft? <button>Restore it</button><button onclick="saw('closed')">Not now</button></dialog><script>d.showModal()</script>
  steps: "[{click: Export, timeout: 1s}]"
  reason: not_actionable
- name: cookies are refused, never accepted
  page: |
    <button onclick="saw('done')">Export</button><dialog id=d>We use cookies. <button onclick="saw('all')">Accept all</button>
    <button onclick="saw('none'); d.close()">Reject all</button></dialog><script>d.showModal()</script>
  steps: "[{click: Export}]"
  saw: [none, done]
- name: a menu that the last step left open is closed
  page: |
    <h1>Issue</h1><button onclick="event.stopPropagation(); m.hidden = false">Labels</button>
    <div id=m hidden role=menu style="position:absolute;width:300px;height:90px;background:#eee"><p role=menuitem onclick="event.stopPropagation(); saw('bug')">bug</div>
    <p><button onclick="saw('owner')">Owner</button><script>onclick = () => m.hidden = true</script>
  steps: "[{click: Labels}, {click: bug}, {click: Owner}]"
  saw: [bug, owner]
- name: a wrong role gives way to an exact name, but not for an effect
  page: <p><button onclick="saw('post')">Post</button><button>Block</button><p><button onclick="saw('published')">Publish</button>
  steps: "[{click: {name: Post, role: tab}}, {click: {name: Publish, role: tab}, timeout: 1500ms}]"
  reason: target_not_found
  saw: [post]
- name: a link does not stand in for a tab that is drawn after a calm
  page: |
    <nav><a href=#all onclick="saw('link')">Groups</a></nav><button onclick="veil.className = 'on'">Ann</button><p id=veil>Profile</p>
    <style>#veil.on {animation: turn 450ms infinite} @keyframes turn {to {color: gray}}</style>
    <div role=tablist id=bar></div><template id=tabs><button role=tab onclick="saw('tab')">Groups</button></template>
    <script>veil.onanimationiteration = () => bar.append(tabs.content)</script>
  steps: "[{click: Ann}, {click: {name: Groups, role: tab}}]"
  saw: [tab]
- name: fields go by their type, their name in the markup, their neighbour and their options
  page: |
    <p><input id=q oninput="saw('q')"><button>Search</button></p>
    <form><p><label>Title <input></label><p><input name=zipCode oninput="saw('zip')"><p><label>Reach me at <input type=email oninput="saw('mail')"></label>
    <p><select onchange="saw(value)"><option>seconds<option>minutes</select></form>
  steps: "[{fill: Search, value: x}, {wait: {url: /}}, {fill: Title, value: t}, {fill: Zip code, value: '7'}, {fill: Email, value: a@b.test}, {select: Unit, value: minutes}]"
  saw: [q, zip, mail, minutes]
- name: a name in the markup does not count against the labels
  page: <form><label>Ship <input name=v oninput="saw('ship')"></label><label>Owner <input name=shipmaster oninput="saw('owner')"></label></form>
  steps: "[{fill: Shipmaster, value: x, timeout: 1500ms}]"
  reason: target_not_found
- name: a field is left to the step that means its label
  page: <form><label>Real name <input name=handle oninput="saw(value)"></label></form>
  steps: "[{fill: Handle, value: x, timeout: 1500ms}, {fill: Full name, value: y}]"
  reason: target_not_found
- name: an option may repeat the name of its list, and nothing else
  page: <label>Backup <select onchange="saw(value)"><option>No backup<option>Weekly backup<option>Weekly full backup<option>Daily full backup</select></label>
  steps: "[{select: Backup, value: Weekly}, {select: Backup, value: Daily, timeout: 1500ms}]"
  reason: target_not_found
  saw: [Weekly backup]
- name: a leftover field without a sign is not taken
  page: <form><label>Title <input></label><label>Custodian <input oninput="saw(value)"></label></form>
  steps: "[{fill: Title, value: t}, {fill: Shelf, value: x, timeout: 1500ms}]"
  reason: target_not_found
- name: a run of steps goes to the form that fits all of it
  page: |
    <form><input aria-label=Town oninput="saw('filter')"><button>Filter</button></form>
    <form onsubmit="saw(t.value, s.value); return false"><label>Town: <input id=t></label><label>Street: <input id=s></label><button>Add</button></form>
  steps: "[{fill: Town, value: Ely}, {fill: Street, value: High}, {click: Add}]"
  saw: [Ely High]
- name: an icon is named by its class, and its effect still needs leave
  page: <h1>Oak</h1><button onclick="saw('edit')"><i class="ico-pencil">&nbsp;</i></button><button onclick="saw('bin')"><i class="ico-trash">&nbsp;</i></button>
  steps: "[{click: Edit}, {click: Delete, effect: delete}]"
  reason: effect_not_allowed
  saw: [edit]
- name: visible words win over a tooltip
  page: <button title=Share onclick="saw('icon')"><svg width=9 height=9></svg></button><button onclick="saw('words')">Share</button>
  steps: "[{click: Share}]"
  saw: [words]
- name: blank rows are filled from the first
  page: |
    <form onsubmit="saw(...[...elements].slice(0, 4).map((field) => field.value)); return false"><table>
    <tr><td><input aria-label=Item><td><input aria-label=Count><tr><td><input aria-label=Item><td><input aria-label=Count>
    <tr><td><input aria-label=Item><td><input aria-label=Count></table><button>Order</button></form>
  steps: "[{fill: Item, value: nails}, {fill: Count, value: '2'}, {fill: Item, value: glue}, {fill: Count, value: '3'}, {click: Order}]"
  saw: [nails 2 glue 3]
- name: the same list in two sections of a form is no twin
  page: <form><h2>Billing</h2><select aria-label=Country><option>UK<option>Peru</select><h2>Delivery</h2><select aria-label=Country><option>UK<option>Peru</select></form>
  steps: "[{select: Country, value: Peru}]"
  reason: ambiguous_target
- name: a page's view switch is tried, but not a bar of commands
  page: |
    <nav><div style="display:flex"><button onclick="saw('start')">Start</button><button onclick="saw('stop')">Stop</button></div>
    <div style="display:flex"><button>Charts</button><button onclick="v.innerHTML = '<input data-testid=search-box oninput=saw(value)>'">Records</button></div></nav><main id=v></main>
  steps: "[{fill: Search records, value: oak}]"
  saw: [oak]
- name: a column's header is not the row that a section's name means
  page: <div><span>Notes <button onclick="saw(1)">Edit</button></span></div><table><tr><th>Name<th>Notes<tr><td>Oak<td>Tall</table>
  steps: "[{click: {name: Edit, within: Notes}}]"
  saw: ["1"]
- name: a list's buttons are no twins, although they send one form
  page: <form onsubmit="saw('sent'); return false"><ul><li>Tea <button>Take out</button><li>Jam <button>Take out</button></ul></form>
  steps: "[{click: Take out}]"
  reason: ambiguous_target
- name: the page's own Delete does not win over those of its rows
  page: |
    <button onclick="saw('all')">Delete</button><table><tr><td>Oak<td><button title=Delete><svg width=9 height=9></svg></button>
    <tr><td>Elm<td><button title=Delete><svg width=9 height=9></svg></button></table>
  steps: "[{click: Delete}]"
  reason: ambiguous_target
- name: a question that mentions cookies or has a Skip is not answered
  page: |
    <button>Export</button><dialog id=d>Order 7: two boxes of cookies, and no address. <button onclick="saw('declined')">Decline</button>
    <button onclick="saw('skipped')">Skip</button></dialog><script>d.showModal()</script>
  steps: "[{click: Export, timeout: 1s}]"
  reason: not_actionable
- name: a command is not clicked to look for a field of its name
  page: <button onclick="saw('approved')">Approve</button><label>Profile photo <input type=file onchange="saw('photo')"></label>
  steps: "[{check: Approve, timeout: 1500ms}]"
  reason: target_not_found
- name: a missing menu is not skipped when the next step has a namesake
  page: <button onclick="saw('renamed')">Rename</button>
  steps: "[{click: More actions, timeout: 1500ms}, {click: Rename}]"
  reason: target_not_found
- name: a click on a record's name follows its link, and does not tick its row
  page: |
    <table><tr><td><input type=checkbox aria-labelledby=oak onclick="saw('ticked')"><th><a id=oak href=/oak onclick="saw('opened'); return false">Oak</a>
    <tr><td><input type=checkbox aria-labelledby=elm><th><a id=elm href=/elm>Elm</a></table>
  steps: "[{click: Oak}]"
  saw: [opened]
- name: a drawn bullet parts two words
  page: |
    <style>i::before { content: "/"; margin: 0 6px }</style>
    <ul><li><b>Mill</b><i></i>Rye flour <button onclick="saw('rye')">Order</button><li><b>Farm</b><i></i>Eggs <button>Order</button></ul>
  steps: "[{wait: {text: Rye flour}, timeout: 1500ms}, {click: {name: Order, within: Rye}}]"
  saw: [rye]
- name: a row's heading names the box after its list of operators
  page: |
    <table><tr><th>Town<td><select aria-label=Town><option>is<option>is not</select><td><input oninput="saw(value)">
    <tr><th>Street<td><select aria-label=Street><option>is<option>is not</select><td><input></table>
  steps: "[{fill: Town, value: Ely, timeout: 3s}]"
  saw: [Ely]
- name: a page ignores clicks until its socket is open
  page: |
    <button onclick="live.readyState === 1 && saw('taken')">Take</button>
    <script>const live = new WebSocket("/_echo?ms=500")</script>
  steps: "[{click: Take}]"
  saw: [taken]
- name: a page ignores clicks until its first data has come
  page: |
    <button onclick="window.ready && saw('taken')">Take</button>
    <script>fetch("/_ok?ms=500").then(() => window.ready = true)</script>
  steps: "[{click: Take}]"
  saw: [taken]
- name: a denial does not say what it denies
  page: <p>The draft could not be saved.</p><button onclick="saw('on')">Go on</button>
  steps: "[{click: Go on, if: {not: {text: Saved}}}, {wait: {text: not be saved}}]"
  saw: ["on"]
- name: the one nameless editor is the content
  page: <label>Summary <input></label><hr><div style="height:70px"></div><textarea name=w oninput="saw(value)"></textarea>
  steps: "[{fill: Page content, value: Hello}]"
  mentions: [the only editor]
  saw: [Hello]
- name: but not a box for a comment
  page: <textarea name=comment oninput="saw(value)"></textarea>
  steps: "[{fill: Content, value: Hello, timeout: 1s}]"
  reason: target_not_found
- name: nor one of two
  page: <textarea oninput="saw(value)"></textarea><textarea oninput="saw(value)"></textarea>
  steps: "[{fill: Content, value: Hello, timeout: 1s}]"
  reason: target_not_found
- name: nth does not count what is behind a dialog
  page: |
    <input aria-label=Guest><input aria-label=Guest><dialog id=d><input aria-label=Guest oninput="saw(1)"><input aria-label=Guest oninput="saw(2)"></dialog><script>d.showModal()</script>
  steps: "[{fill: {name: Guest, nth: 2}, value: Bo}, {fill: {name: Guest, nth: 3}, value: Al}]"
  saw: ["2", "1"]
- name: and asks if either count would do
  page: |
    <input aria-label=Guest><dialog id=d><input aria-label=Guest oninput="saw(1)"><input aria-label=Guest id=second oninput="saw(2)"></dialog><script>d.showModal()</script>
  steps: "[{fill: {name: Guest, nth: 2}, value: Bo}]"
  reason: ambiguous_target
  pick: second
  saw: ["2"]
- name: a name within a row may be a part of the control's
  page: |
    <table><tr><td>Oak<td><a href=#1 onclick="saw('oak')">Edit Record</a><tr><td>Elm<td><a href=#2 onclick="saw('elm')">Edit Record</a></table>
  steps: "[{click: {name: Edit, within: Elm}}]"
  saw: [elm]
- name: but not of one beside the table, or of another row
  page: |
    <div><button onclick="saw('columns')">Edit columns</button><table><tr><td>Oak<td><a href=#1 onclick="saw('oak')">Edit Record</a><tr><td>Elm<td>Locked</table></div>
  steps: "[{click: {name: Edit, within: Elm}, timeout: 1500ms}]"
  reason: target_not_found
- name: a form's only button stores it, whatever it is called
  page: |
    <form onsubmit="saw(a.value); show('Done'); return false"><label>Title <input id=a></label><button>Create ticket</button><button type=button>Cancel</button></form>
  steps: "[{fill: Title, value: Jam}, {click: Save, effect: submit}]"
  mentions: [only button]
  saw: [Jam]
- name: a form's heading names its only button
  page: |
    <form onsubmit="saw(a.value); show('Done'); return false"><h2>Book a room</h2><input id=a placeholder=Guest><button>Proceed</button></form>
  steps: "[{fill: Guest, value: Bo}, {click: Book a room, effect: submit}]"
  saw: [Bo]
- name: a sign-in form's heading names its button, and not its first field
  page: |
    <section><h1>Sign in</h1><form onsubmit="saw(a.value); show('Done'); return false"><input id=a placeholder=Username><input type=password placeholder=Password><button>Next</button></form></section>
  steps: "[{fill: Username, value: Bo}, {fill: Password, value: marzipan}, {click: Sign in}]"
  saw: [Bo]
- name: in other words for signing in too
  page: |
    <section><h1>Sign in</h1><form onsubmit="saw(a.value); show('Done'); return false"><input id=a placeholder=Username><button>Continue</button></form></section>
  steps: "[{fill: Username, value: Bo}, {click: Log in}]"
  saw: [Bo]
- name: but not a button that says another deed
  page: |
    <section><h1>Sign in</h1><form onsubmit="saw(a.value); return false"><input id=a placeholder=Username><button>Request access</button></form></section>
  steps: "[{fill: Username, value: Bo}, {click: Log in, timeout: 1500ms}]"
  reason: target_not_found
- name: nor the button of a form for signing up
  page: |
    <section><h1>Sign up</h1><form onsubmit="saw(a.value); return false"><input id=a placeholder=Username><button>Continue</button></form></section>
  steps: "[{fill: Username, value: Bo}, {click: Log in, timeout: 1500ms}]"
  reason: target_not_found
- name: but not for a click that may only mean to go there
  page: |
    <form onsubmit="saw(a.value); return false"><h2>Profile</h2><label>Guest <input id=a></label><button>Save</button></form>
  steps: "[{fill: Guest, value: Bo}, {click: Profile, timeout: 1500ms}]"
  reason: target_not_found
- name: a form's button is not taken for a step after it was pressed
  page: |
    <form onsubmit="saw(a.value); return false"><label>Title <input id=a></label><button>Save</button></form>
  steps: "[{fill: Title, value: Jam}, {click: Save}, {click: Confirm, effect: submit, timeout: 1500ms}]"
  reason: target_not_found
  saw: [Jam]
- name: nor for a step before the one that names it
  page: |
    <form onsubmit="saw(a.value); return false"><label>Title <input id=a></label><button>Submit</button></form>
  steps: "[{fill: Title, value: Jam}, {click: Save, effect: submit, timeout: 1500ms}, {click: Submit}]"
  reason: target_not_found
- name: a menu is known by its icon, or by what it is called
  page: |
    <button aria-label="Header options" onclick="pop.innerHTML = `<button onclick=saw('renamed')>Rename</button>`">&nbsp;</button><div id=pop></div>
    <nav><a href=# onclick="pop.innerHTML = 'Sections'"><i class=fa-bars>&nbsp;</i></a></nav>
  steps: "[{click: Rename}, {click: Menu, expect: {text: Sections}}]"
  saw: [renamed]
- name: a view that leaves the record's page is taken back, and its namesake left alone
  page: |
    <nav><div style="display:flex"><button aria-pressed=true>Record</button><button aria-pressed=false onclick="location.hash = '/all'">Everything</button></div></nav><main id=m></main>
    <script>history.replaceState(0, "", "#/runs/7"); onhashchange = () => m.innerHTML = location.hash == "#/all" ? `<button onclick="saw('all')">Rename</button>` : ""</script>
  steps: "[{click: Rename, timeout: 2500ms}]"
  reason: target_not_found
  mentions: ["#/runs/7"]
- name: a list that keeps no plain text is asked to add it
  page: |
    <form onsubmit="saw(k.value); return false"><label>Key <input id=k role=combobox aria-controls=l oninput="o.textContent = `Add &quot;${value}&quot;`; l.hidden = false" onblur="if (!l.hidden) value = ''; l.hidden = true"></label>
    <div id=l role=listbox hidden style="position:absolute"><p id=o role=option onmousedown="return false" onclick="l.hidden = true"></div><button>Go</button></form>
  steps: "[{fill: Key, value: size}, {click: Go}]"
  saw: [size]
- name: and one that makes no such offer is called a list
  page: <form onsubmit="saw(k.value); return false"><label>Key <input id=k role=combobox onblur="value = ''"></label><button>Go</button></form>
  steps: "[{fill: Key, value: size}, {click: Go}]"
  reason: value_rejected
  mentions: [as it is a list]
- name: an accepted dialog may be the page's own
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button aria-label=Close>×</button><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  mentions: [own dialog]
  saw: [deleted]
- name: an accepted dialog may only say yes
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button>No</button><button onclick="drop()">Yes, delete</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  saw: [deleted]
- name: an accepted dialog is left to a later click
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept}, {click: Delete, effect: delete}]"
  saw: [deleted]
- name: an accepted dialog is not one with a choice
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete</button><button>Archive</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  reason: outcome_unknown
- name: an accepted dialog is not one that reaches further
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete all</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  reason: outcome_unknown
- name: an accepted dialog is not one with a field
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><label><input type=checkbox checked>And its files</label><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  reason: outcome_unknown
- name: an accepted dialog is not a message
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button>Close</button><button onclick="drop()">OK</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  reason: outcome_unknown
- name: an accepted dialog is not a second question
  page: |
    <p id=r>Old news <button onclick="confirm('Sure?') && d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  reason: outcome_unknown
- name: an accepted dialog is not one after a write
  page: |
    <p id=r>Old news <button onclick="saw('first'); fetch('/', {method: 'POST'}); d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, dialog: accept, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  reason: outcome_unknown
  saw: [first]
- name: a dialog of the page that was not announced stays open
  page: |
    <p id=r>Old news <button onclick="d.showModal()">Delete</button></p>
    <script>function drop() { saw('deleted'); d.close(); r.remove() }</script>
    <dialog id=d><p>Are you sure?</p><button onclick="d.close()">Cancel</button><button onclick="drop()">Delete</button></dialog>
  more: "scope: {effects: [local, delete]}"
  steps: "[{click: Delete, effect: delete, expect: {not: {text: Old news}}, timeout: 1500ms}]"
  reason: outcome_unknown
- name: the only drawn list of a form is taken for another name
  page: |
    <form onsubmit="return false"><label>Name <input></label>
    <div id=c role=combobox tabindex=0 aria-label=Objective onclick="m.hidden = false">Minimize</div></form>
    <div id=m role=listbox hidden onclick="saw(c.textContent = event.target.textContent); hidden = true"><p role=option>Minimize<p role=option>Maximize<p role=option>Yes</div>
  steps: "[{fill: Name, value: a}, {select: Direction, value: Maximize, timeout: 2s}]"
  saw: [Maximize]
- name: the only drawn list is not taken for an answer that any may offer
  page: |
    <form onsubmit="return false"><label>Name <input></label>
    <div id=c role=combobox tabindex=0 aria-label=Objective onclick="m.hidden = false">Minimize</div></form>
    <div id=m role=listbox hidden onclick="saw(c.textContent = event.target.textContent); hidden = true"><p role=option>Minimize<p role=option>Maximize<p role=option>Yes</div>
  steps: "[{fill: Name, value: a}, {select: Direction, value: Yes, timeout: 2s}]"
  reason: target_not_found
- name: the only drawn list is left as it was if it lacks the value
  page: |
    <form onsubmit="return false"><label>Name <input></label>
    <div id=c role=combobox tabindex=0 aria-label=Objective onclick="m.hidden = false">Minimize</div></form>
    <div id=m role=listbox hidden onclick="saw(c.textContent = event.target.textContent); hidden = true"><p role=option>Minimize<p role=option>Maximize<p role=option>Yes</div>
  steps: "[{fill: Name, value: a}, {select: Direction, value: North, timeout: 2s}]"
  reason: target_not_found
- name: the only drawn list is not taken beside another list
  page: |
    <form onsubmit="return false"><label>Name <input></label>
    <div id=c role=combobox tabindex=0 aria-label=Objective onclick="m.hidden = false">Minimize</div><select aria-label=Kind><option>Plain</select></form>
    <div id=m role=listbox hidden onclick="saw(c.textContent = event.target.textContent); hidden = true"><p role=option>Minimize<p role=option>Maximize<p role=option>Yes</div>
  steps: "[{fill: Name, value: a}, {select: Direction, value: Maximize, timeout: 2s}]"
  reason: target_not_found
- name: an upload menu gives its entry for files
  more: "scope: {read: [.]}"
  files: {set/in.txt: abc}
  page: |
    <button aria-haspopup=true onclick="m.hidden = false">Upload</button>
    <div id=m role=menu hidden><p role=menuitem onclick="d.click()">Upload folder<p role=menuitem onclick="f.click()">Upload file</div>
    <input id=f type=file hidden onchange="saw(files[0].name)"><input id=d type=file webkitdirectory hidden onchange="saw(files[0].webkitRelativePath)">
  steps: "[{upload: Upload, value: set/in.txt}]"
  saw: [in.txt]
- name: an upload menu gives its entry for a folder
  more: "scope: {read: [.]}"
  files: {set/in.txt: abc}
  page: |
    <button aria-haspopup=true onclick="m.hidden = false">Upload</button>
    <div id=m role=menu hidden><p role=menuitem onclick="d.click()">Upload folder<p role=menuitem onclick="f.click()">Upload file</div>
    <input id=f type=file hidden onchange="saw(files[0].name)"><input id=d type=file webkitdirectory hidden onchange="saw(files[0].webkitRelativePath)">
  steps: "[{upload: Upload, value: set}]"
  saw: [set/in.txt]
- name: an upload menu gives no entry that may do something else
  more: "scope: {read: [.]}"
  files: {set/in.txt: abc}
  page: |
    <button aria-haspopup=true onclick="m.hidden = false">New</button>
    <div id=m role=menu hidden><p role=menuitem onclick="saw('made')">File<p role=menuitem onclick="saw('replaced')">Upload new version</div>
    <input id=f type=file hidden onchange="saw(files[0].name)"><input id=d type=file webkitdirectory hidden onchange="saw(files[0].webkitRelativePath)">
  steps: "[{upload: New, value: set/in.txt}]"
  reason: target_not_found
  mentions: [Upload new version]
- name: a read opens no menu for an entry with its words
  page: |
    <button aria-haspopup=true aria-controls=m onclick="m.hidden = false">Add filter</button>
    <ul id=m role=menu hidden><li role=menuitem><p>Queue</p><p>Keyword</p></ul>
  steps: "[{read: Queue, as: queue, timeout: 2s}]"
  reason: target_not_found
