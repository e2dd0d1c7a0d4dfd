- name: marks and case and icons are ignored
  page: |
    <label>Old town <input oninput="saw('old')"></label> <label>TOWN&nbsp;*: <input id=a></label>
    <button onclick="saw('all')">Print all</button> <button onclick="saw('print', a.value)"><i>&#xf02f;</i> Print…</button>
  steps: "[{fill: town, value: Ely}, {click: Print}]"
  saw: [print Ely]
- name: whole words and plurals and spacing
  page: |
    <button onclick="saw('port')">Passport</button> <button onclick="saw('ports')">Show open ports</button>
    <button onclick="saw('in')">Log in now</button> <button onclick="saw('add')">Add a new guest</button>
  steps: "[{click: port}, {click: login}, {click: Add guest}]"
  saw: [ports, in, add]
- name: a negated name is no match even in pieces
  page: <button onclick="saw('lost')"><b>Do not</b> <span>keep</span></button><button>Cancel</button>
  steps: "[{click: keep, timeout: 1s}]"
  reason: target_not_found
  mentions: [Cancel]
- name: a version is not part of a longer one
  page: <button onclick="saw('long')">Use v2.1.4</button>
  steps: "[{click: v2.1, timeout: 1s}]"
  reason: target_not_found
- name: a loose name waits for an exact one that a timer brings
  page: |
    <button onclick="saw('loose')">Export all</button>
    <script>setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<button onclick='saw(`exact`)'>Export</button>"), 900)</script>
  steps: "[{click: Export}]"
  saw: [exact]
- name: a disabled exact match stops the ladder
  page: <button aria-disabled=true onclick="saw('off')">Start</button><button onclick="saw('loose')">Start over</button>
  steps: "[{click: Start, timeout: 1s}]"
  reason: not_actionable
  mentions: [disabled]
- name: text yields to a control and a heading is never clicked
  page: |
    <p onclick="saw('p')" style="display:none">Plans</p><div>Plans</div><button onclick="saw('button')">PLANS</button><h2>Prices</h2>
    <script>document.addEventListener("click", (e) => e.target.localName === "button" || saw("stray"))</script>
  steps: "[{click: Plans}, {click: Prices, timeout: 1s}]"
  reason: target_not_found
  saw: [button]
- name: listeners and pointer cursors make controls
  page: |
    <div id=a>Open the archive</div><span style="cursor:pointer">Show more rows</span><ul id=l><li>Tea<li>Coffee</ul><a href=#>x</a>
    <script>a.addEventListener("click", () => saw("archive")); document.addEventListener("click", (e) => e.target.matches("span, li") && saw(e.target.textContent))</script>
  steps: "[{click: archive}, {click: more rows}, {click: Coffee}]"
  saw: [archive, Show more rows, Coffee]
- name: what cannot be seen is no match
  page: |
    <style>button { margin: 4px }</style>
    <button style="opacity:0">Go</button><div style="height:0;overflow:hidden"><button>Go</button></div>
    <button style="position:absolute;left:-999px">Go</button><details><summary>More</summary><button>Go</button></details>
    <button style="position:absolute;clip:rect(0 0 0 0)">Go</button><div style="width:50px;overflow:hidden;white-space:nowrap"><span style="padding:0 50px"></span><button>Go</button></div>
    <div style="position:fixed;left:100%"><button>Go</button></div><button style="transform:scale(0)">Go</button>
    <div style="height:60px;overflow:auto"><div style="height:400px"></div><button onclick="saw('scrolled')">Go</button></div>
  steps: "[{click: Go}]"
  saw: [scrolled]
- name: captions beside and above and after
  page: |
    <div style="display:grid;grid-template-columns:200px 200px"><b>First</b><b>Last</b><input id=a><input id=b></div>
    <div><label>Note</label><div style="font-size:11px">Only you see this.</div><textarea id=c placeholder="Write…"></textarea></div>
    <p><input type=checkbox id=d> Email <input type=checkbox id=e> Phone
    <p>Post <input type=checkbox id=f> Fax <input type=checkbox id=g>
    <p><button onclick="saw(a.value, b.value, c.value, d.checked, e.checked, f.checked, g.checked)">OK</button>
  steps: "[{fill: Last, value: B}, {fill: First, value: A}, {fill: Note, value: C}, {check: Phone}, {check: Fax}, {click: OK}]"
  saw: [A B C false true false true]
- name: a column header names the fields under it
  page: |
    <table><tr><th>Item<th>Qty<th>Price<tr><td>Tea<td><input><td><input><tr><td>Jam<td><input oninput="saw('jam', value)"><td><input></table>
  steps: "[{fill: {name: Qty, within: Jam}, value: 3}]"
  saw: [jam 3]
- name: names from elsewhere
  page: |
    <span id=n hidden>Mute</span><button aria-labelledby=n onclick="saw(1)">x</button>
    <a href=# onclick="saw(2)"><img alt=Basket width=20 height=20></a><input type=submit value=Ship onclick="saw(3)">
    <button onclick="saw(4)" data-testid=gear><svg width=9 height=9></svg></button><button onclick="saw(5)"><span style="position:absolute;width:1px;height:1px;overflow:hidden">Help</span>?</button>
  steps: "[{click: Mute}, {click: Basket}, {click: Ship}, {click: {id: gear}}, {click: Help}, {click: {css: 'input[type=submit]'}}]"
  saw: ["1", "2", "3", "4", "5", "3"]
- name: other scripts and widths
  page: |
    <label>住所（必須） <input id=a></label><label>Straße <input id=b></label><button onclick="saw('no')">保存しない</button><button onclick="saw(a.value, b.value)">下書きを保存</button>
  steps: "[{fill: 住所, value: 東京 👍}, {fill: STRASSE, value: Öl}, {click: 保存}]"
  saw: [東京 👍 Öl]
- name: a declared closed shadow root with a slot
  page: |
    <div><template shadowrootmode=closed><label>Pin <input oninput="saw(value)"></label><button onclick="saw('go')"><slot></slot></button></template>Unlock</div>
  steps: "[{fill: Pin, value: 0042}, {click: Unlock}]"
  saw: ["0042", go]
- name: a closed root that is made late
  page: |
    <button onclick="h.attachShadow({mode: 'closed'}).innerHTML = '<p>Inner words</p><button onclick=saw(1)>Inner</button>'">Make</button><div id=h></div>
  steps: "[{click: Make, expect: {text: Inner words}}, {click: Inner}]"
  saw: ["1"]
- name: frames of every making
  more: "scope: {origins: [$URL, $OTHER]}"
  page: |
    <iframe srcdoc="<button onclick=parent.saw('srcdoc')>One</button>"></iframe><iframe id=w></iframe>
    <div style="height:1500px"></div><iframe src="$OTHER/far" style="transform:scale(.6);border:9px solid" width=500 height=300></iframe>
    <script>w.contentDocument.write("<button onclick=parent.saw('written')>Two</button>"); w.contentDocument.close()</script>
  pages:
    /far: <div style="height:700px"></div><label>Code <input id=c></label><button style="margin-left:200px" onclick="saw('far', c.value); show('Far done')">Three</button>
  steps: "[{click: One}, {click: Two}, {fill: Code, value: x}, {click: Three, expect: {text: Far done}}]"
  saw: [srcdoc, written, far x]
- name: a frame out of scope is not read
  page: <iframe src="$OTHER/far"></iframe>
  pages: {/far: <button onclick="saw('far')">Inside</button>}
  steps: "[{click: Inside, timeout: 2s}]"
  reason: target_not_found
  mentions: [$OTHER]
- name: a list that loads as it is scrolled
  page: |
    <div id=l></div><div id=end style="height:9px"></div>
    <script>let n = 0; new IntersectionObserver(async ([e]) => { if (!e.isIntersecting) return; await fetch("/_ok?ms=100");
      for (let i = 0; i < 30; i++) l.insertAdjacentHTML("beforeend", `<p><button onclick="saw(${++n})">Post ${n}</button>`) }).observe(end)</script>
  steps: "[{click: Post 95}]"
  saw: ["95"]
- name: and one that begins to load only after the page has seemed at rest
  page: |
    <div id=l></div><div id=end style="height:9px"></div>
    <script>let n = 0; const watch = () => new IntersectionObserver(async ([e]) => { if (!e.isIntersecting) return; await fetch("/_ok?ms=300");
      for (let i = 0; i < 30; i++) l.insertAdjacentHTML("beforeend", `<p><button onclick="saw(${++n})">Post ${n}</button>`) }).observe(end);
      setTimeout(watch, 1600)</script>
  steps: "[{click: Post 45}]"
  saw: ["45"]
- name: a page that replaces the built-ins
  page: |
    <button id=b>Go</button><script>b.onclick = () => saw("go"); Array.prototype.map = Array.prototype.filter = Array.prototype.includes = null; JSON.stringify = Promise = Map = null; document.querySelector = null</script>
  steps: "[{click: Go}]"
  saw: [go]
