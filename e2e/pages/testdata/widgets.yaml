- name: any of fill and select and check sets any field
  page: |
    <form id=f><label>Note <input name=a></label><label><input type=checkbox name=b>Rush</label><label>Member <select name=c><option>No<option>Yes</select></label>
    <fieldset><legend>Post</legend><label><input type=radio name=d value=air>Air</label></fieldset><label>Dock <input name=e list=l></label><datalist id=l><option value=N2>North</datalist>
    <label>Wait <input name=g type=number></label><select name=h><option>min<option>h</select></form><button onclick="saw(...new FormData(f).values())">OK</button>
  steps: "[{select: Note, value: hi}, {fill: Rush, value: 'yes'}, {check: Member}, {fill: Post, value: Air}, {select: Dock, value: North}, {fill: Wait, value: 2}, {select: Wait, value: h}, {click: OK}]"
  saw: [hi on Yes air N2 2 h]
- name: a calendar with bare numbers and wordless arrows
  page: |
    <label>Day <input id=d readonly onclick="c.hidden = false; draw()"></label><button onclick="saw(d.value)">Go</button>
    <div id=c hidden style="position:absolute;width:210px;background:#fff"><p style="display:flex;justify-content:space-between"><button onclick="draw(m--)"><svg width=9 height=9></svg></button><b id=h></b><button onclick="draw(m++)"><svg width=9 height=9></svg></button></p><div id=g style="display:grid;grid-template-columns:repeat(7,1fr);cursor:pointer"></div></div>
    <script>let m = 11; function draw() { h.textContent = new Date(2030, m).toLocaleString("en", {month: "long", year: "numeric"});
      g.replaceChildren(...Array.from({length: 42}, (_, i) => { const t = new Date(2030, m, i - 4); return Object.assign(document.createElement("div"), {textContent: t.getDate(), onclick() { d.value = t.toDateString(); c.hidden = true }}) })) }</script>
  steps: "[{fill: Day, value: 2031-01-29}, {click: Go}]"
  saw: [Wed Jan 29 2031]
- name: a date is typed in the form that its field asks for and kept by its popup's OK
  page: |
    <form onsubmit="saw(kept); return false"><label>Day <input id=d placeholder=DD.MM.YYYY onfocus="c.hidden = false" onblur="value = kept; c.hidden = true"></label><br><button>Go</button>
    <div id=c hidden onmousedown="return false" style="position:absolute;top:30px;left:0;width:200px;background:#fff"><table><tr><td>1<td>2</table><button type=button onclick="kept = d.value; c.hidden = true">OK</button></div></form><script>let kept = ""</script>
  steps: "[{fill: Day, value: 2031-01-29}, {click: Go}]"
  saw: [29.01.2031]
- name: what is filled into an autocomplete is picked
  page: |
    <label>Town <input id=t role=combobox aria-controls=m oninput="m.hidden = false" onblur="value = kept"></label><button onclick="saw(kept)">Go</button>
    <div id=m role=listbox hidden onmousedown="return false" onclick="kept = event.target.textContent; hidden = true"><div role=option>Ely East</div><div role=option>Ely</div></div><script>let kept = ""</script>
  steps: "[{fill: Town, value: Ely}, {click: Go}]"
  saw: [Ely]
- name: a suggestion that the next step clicks is left open
  page: |
    <label>Town <input oninput="m.hidden = false" onblur="m.hidden = true"></label>
    <ul id=m hidden style="position:absolute;top:12px;left:0;background:#fff" onmousedown="return false"><li><button onclick="saw('east')">Ely East</button><li><button onclick="saw('ely')">Ely</button></ul>
  steps: "[{fill: Town, value: Ely}, {click: Ely East}]"
  saw: [east]
- name: a cascade by a list of levels
  page: |
    <div id=c role=combobox tabindex=0 aria-label=Shelf onclick="m.hidden = false">None</div><div id=m hidden style="position:absolute;display:revert;background:#fff">
    <div role=menu><div role=menuitem aria-haspopup=menu onclick="s.hidden = false">Tools</div></div><div id=s role=menu hidden><div role=menuitem onclick="saw(c.textContent = 'Tools / Saws'); m.hidden = true">Saws</div></div></div>
  steps: "[{select: Shelf, value: [Tools, Saws]}]"
  saw: [Tools / Saws]
- name: a tree is unfolded on the way to its leaf
  page: |
    <div id=c role=combobox tabindex=0 aria-label=Shelf onclick="m.hidden = false">None</div>
    <div id=m role=tree hidden style="position:absolute;background:#fff"><div role=treeitem aria-expanded=false><span style="display:inline-block;width:20px" onclick="s.hidden = false">+</span><span onclick="saw('branch')">Tools</span></div>
    <div id=s role=treeitem hidden onclick="saw(c.textContent = 'Saws'); m.hidden = true">Saws</div></div>
  steps: "[{select: Shelf, value: Tools > Saws}]"
  saw: [Saws]
- name: a cell that has a field only after a double click
  page: |
    <form onsubmit="saw('sent'); return false"><table role=grid><tr><th>Item<th>Stock<tr><td>Tea<td>1<tr><td>Jam<td>2</table></form>
    <script>ondblclick = ({target: cell}) => { cell.innerHTML = "<input>"; cell.firstChild.focus(); cell.onchange = (e) => setTimeout(() => saw(cell.parentNode.rowIndex, cell.textContent = e.target.value)) }</script>
  steps: "[{fill: {name: Stock, within: Jam}, value: 8}]"
  saw: [2 8]
- name: a phone field that keeps the country's code beside it
  page: <p><b id=c>+1</b> <input type=tel aria-label=Phone oninput="if (value.startsWith('+49')) { c.textContent = '+49'; value = value.slice(3) }">
  steps: "[{fill: Phone, value: '+49301234567'}]"
- name: a folder is uploaded whole
  more: "scope: {read: [.]}"
  files: {set/in/a.txt: x}
  page: <label>Folder <input type=file webkitdirectory onchange="saw(files[0].webkitRelativePath); show('Got')"></label>
  steps: "[{upload: Folder, value: set, expect: {text: Got}}]"
  saw: [set/in/a.txt]
- name: a hidden list whose drawn twin fetches its options
  page: |
    <label for=s>Crop</label><select id=s style="position:absolute;clip:rect(0 0 0 0)"></select><p id=c role=combobox tabindex=0 onclick="m.hidden = false; q.focus()">None</p>
    <div id=m hidden><input id=q oninput="fetch('/_ok').then(() => l.innerHTML = '<p role=option>Rye')"><div id=l role=listbox onclick="saw(c.textContent = 'Rye'); m.hidden = true"></div></div>
  steps: "[{select: Crop, value: Rye}]"
  saw: [Rye]
