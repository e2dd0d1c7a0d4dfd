- name: a grid that draws only the rows and columns in view
  page: |
    <div id=g role=grid aria-rowcount=21 aria-colcount=6 style="width:250px;height:120px;overflow:auto;position:relative"><div id=c style="width:600px;height:420px"></div></div>
    <script>(g.onscroll = () => {
      const near = (from, size, count, most) => [...Array(most).keys()].filter((i) => i >= Math.floor(from / size) && i <= from / size + count);
      c.innerHTML = [...new Set([0, ...near(g.scrollTop, 20, 6, 21)])].map((y) => `<div role=row aria-rowindex=${y + 1} style="position:absolute;top:${y * 20}px;height:20px;width:600px">` +
        near(g.scrollLeft, 100, 3, 6).map((x) => `<div role=${y ? "gridcell" : "columnheader"} aria-colindex=${x + 1} style="position:absolute;left:${x * 100}px;width:100px">${"abcdef"[x]}${y || ""}</div>`).join("") + "</div>").join("");
    })()</script>
  steps: "[{read: {role: grid}, as: g}]"
  mentions: ['[{"a":"a1","b":"b1","c":"c1","d":"d1","e":"e1","f":"f1"},{"a":"a2"', '"f":"f10"},{"a":"a11"', '{"a":"a20","b":"b20","c":"c20","d":"d20","e":"e20","f":"f20"}]']
- name: a list that reuses its entries and says nothing of its length
  page: |
    <div id=b style="height:60px;overflow:auto"><ul id=l style="height:240px;margin:0;position:relative"><li><li><li><li></ul></div>
    <script>const draw = () => [...l.children].forEach((li, k) => { const i = Math.min(8, Math.floor(b.scrollTop / 20)) + k; li.style = `position:absolute;height:20px;top:${i * 20}px`; li.textContent = i < 6 ? "x" : i });
    b.onscroll = () => setTimeout(draw, 60); draw()</script>
  steps: "[{read: {role: list}, as: l}, {read: {id: b}, as: text}]"
  outputs: {l: [x, x, x, x, x, x, "6", "7", "8", "9", "10", "11"], text: x x x x x x 6 7 8 9 10 11}
- name: a list that fetches more at its end
  page: |
    <ul id=l style="height:40px;overflow:auto"><li>1<li>2<li>3</ul>
    <script>l.onscroll = async () => { if (l.children.length < 5 && l.scrollTop) { await fetch("/_ok?ms=150"); l.insertAdjacentHTML("beforeend", `<li>${l.children.length + 1}`) } }</script>
  steps: "[{read: {role: list}, as: l}]"
  outputs: {l: ["1", "2", "3", "4", "5"]}
- name: a grid that has more rows than it can show
  page: <div role=grid aria-rowcount=90><div role=row><div role=columnheader>N</div></div><div role=row><div role=gridcell>1</div></div></div>
  steps: "[{read: {role: grid}, as: g, timeout: 1s}]"
  reason: not_actionable
  mentions: [2 of its 90 rows]
- name: rows and columns in the order on the screen and pinned ones joined
  page: |
    <style>[role=grid],[role=row]{display:flex}[role=rowgroup]{display:flex;flex-direction:column}[role=row]>*{width:80px}.last{order:1}</style>
    <div role=grid><div role=rowgroup><div role=row><b role=columnheader>Tool</b></div><div role=row class=last><i role=gridcell>Saw</i></div><div role=row><i role=gridcell>Awl</i></div></div>
    <div role=rowgroup><div role=row><b role=columnheader class=last>Bin</b><b role=columnheader>Count</b></div>
    <div role=row class=last><i role=gridcell class=last>S</i><i role=gridcell>2</i></div><div role=row><i role=gridcell class=last>A</i><i role=gridcell>1</i></div></div></div>
  steps: "[{read: {role: grid}, as: g}]"
  outputs: {g: [{Tool: Awl, Count: "1", Bin: A}, {Tool: Saw, Count: "2", Bin: S}]}
- name: bare controls and paging rows and a layout table are left out
  page: |
    <table><tr><td><table><tr><th><input type=checkbox><th>Name<th><tr><td><input type=checkbox><td>Al<td><button>Edit</button><tr><td><input type=checkbox><td>Bo<td><button>Edit</button>
    <tr><td colspan=3><table><tr><td><a href=#>1</a><td><a href=#>2</a></table></table></table>
  steps: "[{read: {role: table}, as: t}]"
  outputs: {t: [{Name: Al}, {Name: Bo}]}
- name: a table that says it is empty has no rows
  page: <table><tr><th>A<th>B<tr><td colspan=2>Nothing here</table>
  steps: "[{read: {role: table}, as: t}]"
  outputs: {t: []}
- name: the body is not a frame's
  page: <p>Outer</p><iframe srcdoc=Inner></iframe>
  steps: "[{read: {css: body}, as: b}]"
  outputs: {b: Outer}
- name: what is marked busy is waited for
  page: <div id=d aria-busy=true><p id=p>old</p></div><script>setTimeout(() => { p.textContent = "new"; d.ariaBusy = false }, 1700)</script>
  steps: "[{read: {id: p}, as: p}]"
  outputs: {p: new}
- name: text that is still being written is waited for
  page: <p id=p></p><script>let n = 0; setInterval(() => n < 9 && p.append(" ", ++n), 100)</script>
  steps: "[{wait: {text: 3}}, {read: {id: p}, as: p}]"
  outputs: {p: 1 2 3 4 5 6 7 8 9}
- name: a caption gives its value
  page: |
    <dl><dt>Owner<dd>Al<dd>Bo<dt>Notes<dd><dt>Due date<dd>May</dl><p><b>Code:</b> X-1<br><b>Bin:</b> <i>7</i>
    <div><div>12</div><div>Open jobs</div></div><h2>Tools</h2><ul><li>Awl<li>Saw</ul><table><tr><th>Size<th>Hue<tr><td>S<td>red<tr><td>M<td>tan</table><h3>Hello, Al</h3><p>More
  steps: "[{read: Owner, as: a}, {read: Notes, as: b}, {read: Due, as: c}, {read: Code, as: d}, {read: Bin, as: e}, {read: Open jobs, as: f}, {read: Tools, as: g}, {read: Hue, as: h}, {read: Hello, as: i}]"
  outputs: {a: Al Bo, b: "", c: May, d: X-1, e: "7", f: "12", g: [Awl, Saw], h: [red, tan], i: "Hello, Al"}
- name: the answer to the last action is waited for longer than a page has to settle
  page: <button onclick="fetch('/_ok?ms=3300').then(() => p.textContent = 'new')">Find</button><p id=p>old
  steps: "[{click: Find}, {read: {id: p}, as: p}]"
  outputs: {p: new}
- name: every match is not just the drawn ones
  page: <div style="height:60px;overflow:auto"><ul style="height:900px;margin:0"><li>1<li>2<li>3<li>4</ul></div>
  steps: "[{read: {role: listitem}, all: true, as: l}]"
  reason: not_actionable
