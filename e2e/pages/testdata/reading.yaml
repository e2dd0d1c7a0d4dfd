- name: tables and lists and fields
  page: |
    <table aria-label=Staff><tr><th>Name<th><th>Admin<tr><td rowspan=2>Al  <b>B</b><td>x<td><svg width=9 height=9 role=img aria-label=yes></svg>
    <tr><td>y<td><input value=007><tr style="display:none"><td>gone</table>
    <div role=grid aria-label=Sums><div role=row><div role=columnheader>Sum</div></div><div role=row><div role=gridcell>1.10</div></div></div>
    <ul aria-label=Fruit><li>Fig<li hidden>No<li>Date <i>palm</i></ul><label>Raw <input value=" a  b"></label><p>Total: <b>42</b> kr</p>
  steps: |
    - {read: Staff, as: staff}
    - {read: Sums, as: sums}
    - {read: Fruit, as: fruit}
    - {read: Raw, as: raw}
    - {read: Total, as: total}
    - {read: {role: listitem}, all: true, as: items}
  outputs:
    staff: [{Name: Al B, "2": x, Admin: "yes"}, {Name: Al B, "2": "y", Admin: "007"}]
    sums: [{Sum: "1.10"}]
    fruit: [Fig, Date palm]
    raw: " a  b"
    total: "42 kr"
    items: [Fig, Date palm]
- name: a table is read once its rows have come
  page: |
    <table id=t><tr><th>N</table><script>fetch("/_ok?ms=500").then(() => t.insertRow().insertCell().append("1"))</script>
  steps: "[{read: {role: table}, as: t}]"
  outputs: {t: [{N: "1"}]}
- name: what was read is text wherever it is used
  more: "inputs: {x: secret}"
  page: <p id=p>{{x}} "');</p><label>Copy <input oninput="saw(value)"></label>
  steps: '[{read: {id: p}, as: p}, {fill: Copy, value: "{{p}}"}]'
  saw: ["{{x}} \"');"]
- name: every kind of condition
  more: |
    success:
      - {text: "grand TOTAL:12", url: /, title: till}
      - {text: Fig, in: Basket}
      - {not: {text: Jam, in: Basket}}
      - {count: 2, in: {role: listitem}}
      - {value: "3", in: Qty}
      - {checked: true, in: Gift}
      - {exists: {role: button, name: Pay}, absent: Refund}
      - {any: [{text: nothing}, {text: Jam}]}
      - {not: {text: done}}
  page: |
    <title>The Till</title><p>Grand <b>total:</b> 12<h2>Basket</h2><ul><li>Fig<li>Nut</ul><h2>Later</h2><p>Jam to do next
    <label>Qty <input value=3></label><label><input type=checkbox checked> Gift</label><button>Pay</button><button hidden>Refund</button>
  steps: "[{wait: {text: Fig}}]"
- name: hidden or typed text proves nothing
  page: |
    <label>A <input></label><div contenteditable>Paid</div><p style="opacity:0">Paid<p style="color:transparent">Paid<p style="font-size:0">Paid
    <p style="text-indent:-9999px;overflow:hidden">Paid<select><option>Due<option>Paid</select><span title=Paid>x</span>
  steps: "[{fill: A, value: Paid, expect: {text: Paid}, timeout: 1s}]"
  reason: expectation_failed
- name: absence counts only on the settled page
  page: <script>fetch("/_ok?ms=400").then(() => show("Error"))</script><p>x
  steps: "[{wait: {absent: Error}, timeout: 2s}]"
  reason: expectation_failed
- name: if is judged on the settled page
  page: |
    <button onclick="saw('never')">Other</button><script>setTimeout(() => document.body.innerHTML += "<button onclick=saw('skip')>Skip tour</button>", 400)</script>
  steps: "[{click: Skip tour, if: {exists: Skip tour}}, {click: Other, if: {text: Nowhere}}]"
  saw: [skip]
- name: a brief toast is seen
  more: "success: [{text: Kept}]"
  page: <button onclick="show('Kept'); setTimeout(() => show(''), 500)">Keep</button>
  steps: "[{click: Keep, effect: submit, expect: {text: Kept}}]"
- name: a message that is taken back is no success
  more: "success: [{text: Kept}]"
  page: <button onclick="show('Kept'); setTimeout(() => show('Sorry, it failed'), 500)">Keep</button>
  steps: "[{click: Keep}]"
  reason: success_not_met
  mentions: [Sorry]

- name: a text across the edges of a long box
  page: |
    <main><p>Status report</p> <b>Status:</b><span hidden id=menu></span> <i>Shipped</i> to <ul id=list></ul></main>
    <script>
      menu.textContent = "unseen ".repeat(500);
      for (let i = 0; i < 60; i++) list.append(Object.assign(document.createElement("li"), {textContent: `Depot ${i} is open`}));
    </script>
  steps: |
    - wait: {text: "Status: shipped to Depot 0"}
    - wait: {text: "Depot 41 is open Depot 42"}
    - wait: {not: {text: "Status: unseen"}}
    - wait: {not: {text: "Depot 41 is open Depot 43"}}

- name: a success text around an old expect is no new evidence
  page: <p>Profile <b>saved</b> earlier</p> <button onclick="saw('clicked')">Save</button>
  more: "success: [{text: Profile saved}]"
  steps: "- {click: Save, effect: submit, expect: {text: saved}, timeout: 1s}"
  reason: outcome_unknown
  saw: [clicked]
- name: a header that is a table of its own
  page: <div><div><table><thead><tr><th>Part<th>Left <button aria-label=Menu>⋮</button></table></div><div><table><tr><td>Bell<td>3</table></div></div>
  steps: "[{read: {role: table}, as: stock}]"
  outputs: {stock: [{Part: Bell, Left: "3"}]}
- name: a grid beside a table, with a row that only measures
  page: |
    <table><tr><th>Other<tr><td>x</table><div role=grid><table role=none><thead><tr><th>Part<tbody aria-hidden=true><tr><td>Longest</table>
    <div role=row><div role=gridcell>Bell</div></div></div>
  steps: "[{read: {role: grid}, as: stock}]"
  outputs: {stock: [{Part: Bell}]}
- name: a button whose class only forbids selecting text
  page: <p>Ordered two lamps</p><button tabindex=0 class="select-none non-selectable">Again</button>
  steps: "[{read: Ordered, as: said}]"
  outputs: {said: Ordered two lamps}
- name: a caption with its value wins over controls and sentences that have its words
  page: |
    <nav><a href=/p>Publishers</a> <a href=/n>Publisher news</a></nav><p><span>Publisher: <a href=/p/1>Otter Books</a></span></p>
    <p>Send the <code>x-api-key</code> header</p><div><br>API Key <span>c210c4</span></div><button>Regenerate API key</button>
  steps: "[{read: Publisher, as: by}, {read: API key, as: key}]"
  outputs: {by: Otter Books, key: c210c4}
- name: a control that would only give the words back is not read
  page: <a href=/k><span>API keys</span></a> <button>Copy API key</button>
  steps: "[{read: API key, as: key, timeout: 1500ms}]"
  reason: target_not_found
- name: a control that shows a value with the words is read
  page: <a href=/i>3 unread</a> <button>Signed in as Bo</button>
  steps: "[{read: unread, as: count}, {read: Signed in, as: who}]"
  outputs: {count: 3 unread, who: Signed in as Bo}
- name: a list that puts each dd before its dt is read by its pairs
  page: |
    <dl><dd>Queue</dd><dt><a href=/q>orders</a></dt><dd>Size</dd><dt>218 bytes</dt></dl>
    <dl><dd>42</dd><dt>Users</dt><dd>7</dd><dt>Teams</dt></dl><dl><div><dd>9</dd><dt>Sites</dt></div></dl>
  steps: "[{read: Queue, as: queue}, {read: Size, as: size}, {read: Users, as: users}, {read: Sites, as: sites}]"
  outputs: {queue: orders, size: 218 bytes, users: "42", sites: "9"}
- name: words with no value beside them are said to be only that
  page: <h1>Thanks</h1>
  steps: "[{read: Thanks, as: said}]"
  outputs: {said: Thanks}
  mentions: [own words]
