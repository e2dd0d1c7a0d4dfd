- name: links and titles and thin shapes and labels of an SVG
  page: |
    <svg width=400 height=220><a href="#one" onclick="saw('link')"><text x=5 y=15>Harbour</text></a>
    <rect x=80 width=30 height=30 style="cursor:pointer" onclick="saw('titled')"><title>Spring</title></rect>
    <path role=button aria-label=Rim d="M10 50 H200 V200" fill=none stroke=red stroke-width=4 onclick="saw('thin')" />
    <g><rect x=250 width=100 height=30 fill=tan onmousedown="saw('node')" /><g><text x=260 y=20 style="pointer-events:none">Timer</text></g></g></svg>
  steps: "[{click: Harbour}, {click: Spring}, {click: Rim}, {click: Timer}]"
  saw: [link, titled, thin, node]
- name: an area of an image map
  page: |
    <img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" width=200 height=200 usemap=#plan>
    <map name=plan><area shape=circle coords=170,170,12 href=#well alt=Well onclick="saw('well')"><area shape=default href=#yard alt=Yard onclick="saw('yard')"></map>
  steps: "[{click: Well}]"
  saw: [well]
- name: a control in a row that pinned columns split
  page: |
    <div role=grid style="display:flex"><div><p role=row aria-rowindex=1><b role=gridcell>Oak</b><p role=row aria-rowindex=2><b role=gridcell>Elm</b></div>
    <div><p role=row aria-rowindex=1><button onclick="saw('oak')">Fell</button><p role=row aria-rowindex=2><button onclick="saw('elm')">Fell</button></div></div>
  steps: "[{click: {name: Fell, within: Elm}}]"
  saw: [elm]
- name: the screen holds the window
  page: <script>saw(screen.width >= innerWidth && screen.height >= innerHeight)</script>
  steps: "[{wait: {url: /}}]"
  saw: ["true"]
- name: the file pickers of scripts
  more: "scope: {read: [.], write: [.]}"
  files: {in.txt: abc}
  page: |
    <button onclick="showOpenFilePicker().then(([h]) => h.getFile()).then((f) => f.text()).then((t) => show(window.kept = t))">Load</button>
    <button onclick="showSaveFilePicker().then((h) => h.createWritable()).then(async (w) => { await w.write(kept + 'def'); await w.write({type: 'write', position: 1, data: 'X'}); await w.close() })">Store</button>
  steps: "[{upload: Load, value: in.txt, expect: {text: abc}}, {download: Store, to: out.txt}]"
  wrote: {out.txt: aXcdef}
- name: a page that only cancels stray drops has not taken the file
  more: "scope: {read: [.]}"
  files: {in.txt: abc}
  page: <p>Bring files</p><script>document.ondragover = document.ondrop = (event) => event.preventDefault()</script>
  steps: "[{upload: Bring files, value: in.txt}]"
  reason: value_rejected
- name: a zone that takes a drop by its items
  more: "scope: {read: [.]}"
  files: {in.txt: abc}
  page: <p ondragover="return false" ondrop="saw(event.dataTransfer.items[0].getAsFile().name); return false">Bring files</p>
  steps: "[{upload: Bring files, value: in.txt}]"
  saw: [in.txt]
- name: a zone that takes only drops and words that take none
  more: "scope: {read: [.]}"
  files: {in.txt: abc}
  page: <p ondragover="return false" ondrop="saw(event.dataTransfer.files[0].name); return false">Bring files</p><p>Just words
  steps: "[{upload: Bring files, value: in.txt}, {upload: Just words, value: in.txt}]"
  reason: value_rejected
  saw: [in.txt]
- name: a drag that starts only after a hold
  page: |
    <p onpointerdown="window.t = setTimeout(() => window.held = true, 300)">Card</p><p style="margin-top:80px" onpointerup="saw(window.held)">Bin</p>
    <script>onpointermove = () => clearTimeout(window.t)</script>
  steps: "[{drag: Card, to: Bin}]"
  saw: ["true"]
- name: a PDF that is served to be shown
  more: "scope: {write: [.]}"
  page: <a href=/bill.pdf>Here</a> <a href=/bill.pdf target=_blank>Beside</a>
  pages: {/bill.pdf: "%PDF-1.4 the bill"}
  steps: "[{download: Beside, to: b.pdf}, {download: Here, to: a.pdf}]"
  wrote: {a.pdf: the bill, b.pdf: the bill}
- name: a PDF that the page makes and opens in a tab
  more: "scope: {write: [.]}"
  page: &made |
    <script>const made = () => URL.createObjectURL(new Blob(["%PDF-1.4 the bill"], {type: "application/pdf"}))</script>
    <button onclick="window.open(made())">Beside</button><button onclick="location = made()">Here</button>
    <button onclick="const tab = window.open(); fetch('/_ok').then(() => tab.location = made())">Later</button>
    <button onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: made()}))">Framed</button>
    <button onclick="document.body.append(Object.assign(document.createElement('embed'), {src: made()}))">Embedded</button><button onclick="saw('still here')">Go on</button>
  steps: "[{download: Beside, to: a.pdf}, {download: Later, to: b.pdf}, {click: Go on}]"
  wrote: {a.pdf: the bill, b.pdf: the bill}
  saw: [still here]
- name: a PDF that the page makes and turns to
  more: "scope: {write: [.]}"
  page: *made
  steps: "[{download: Here, to: a.pdf}, {click: Go on}]"
  wrote: {a.pdf: the bill}
  saw: [still here]
- name: a PDF that the page makes and shows in a frame
  more: "scope: {write: [.]}"
  page: *made
  steps: "[{download: Framed, to: a.pdf}, {download: Embedded, to: b.pdf}, {click: Go on}]"
  wrote: {a.pdf: the bill, b.pdf: the bill}
  saw: [still here]
- name: a piece of a word as Chrome's Recorder selects by
  page: <button onclick="saw('un')">Unsubscribe</button><button onclick="saw('sub'); show('Welcome aboard')"><b>Sub</b>scribe (free)</button><p hidden>Subscribed</p>
  steps: "[{click: {css: '::-p-text(Subscr)'}, expect: {exists: {css: '::-p-text(come ab)'}}}]"
  saw: [sub]
