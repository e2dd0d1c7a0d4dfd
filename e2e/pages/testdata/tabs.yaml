- name: history and reload
  page: <title>One</title><a href=/two>Two</a><button onclick="saw('one')">Here</button>
  pages: {/two: <title>Two</title><button onclick="saw('two')">Here</button>}
  steps: |
    - click: Two
    - click: Here
    - back: true
    - click: Here
    - {forward: true, expect: {title: Two}}
    - reload: true
    - click: Here
    - goto: "#end"
    - click: Here
  saw: [two, one, two, two]
- name: tabs are opened and switched and closed
  page: <title>One</title><a href="/two?ms=300" target=_blank rel=noopener>Two</a><button onclick="saw('one')">Here</button>
  pages:
    /two: <title>Two</title><button onclick="saw('two')">Here</button>
    /three: <title>Three</title><button onclick="saw('three', innerWidth)">Here</button>
  steps: |
    - click: Two
    - click: Here
    - new_tab: /three
    - viewport: 500x400
    - click: Here
    - close_tab: true
    - click: Here
    - switch_tab: One
    - click: Here
  saw: [two, three 500, two, one]
- name: a window that closes itself gives way to its opener
  page: <button onclick="window.open('/ask', '', 'width=300')">Ask</button><button onclick="saw('opener')">OK</button>
  pages: {/ask: <button onclick="saw('popup'); window.close()">OK</button>}
  steps: "[{click: Ask}, {click: OK}, {click: OK}]"
  saw: [popup, opener]
- name: the old page stays in view while the next one loads
  page: <form action=/two><input type=hidden name=ms value=800><button onclick="saw('one')">Next</button></form>
  pages:
    /two: <meta http-equiv=refresh content="1;url=/three"><button onclick="saw('wrong')">Next</button>
    /three: <button onclick="saw('three')">Next</button>
  steps: "[{click: Next}, {click: Next}]"
  saw: [one, three]
- name: a link to nothing
  page: <a href=/none>Go</a>
  steps: "[{click: Go}]"
  reason: navigation_failed
  mentions: ["404"]
- name: an error page that was expected
  page: <p>x
  steps: "[{goto: /none, expect: {text: not found}}]"
- name: dialogs are answered as announced
  page: |
    <button onclick="alert('Hello'); saw('alert')">A</button><button onclick="setTimeout(() => saw(confirm('Sure?')), 200)">B</button>
    <button onclick="saw(prompt('Name?', 'x'))">C</button><script>onbeforeunload = (e) => e.preventDefault()</script>
  pages: {/two: <script>saw('left')</script>}
  steps: "[{click: A}, {click: B, dialog: dismiss}, {click: C, dialog: {accept: Bo}}, {goto: /two, dialog: accept}]"
  mentions: [Hello]
  saw: [alert, "false", Bo, left]
- name: an unannounced dialog stays open
  page: <button onclick="saw(confirm('Burn it?'))">Go</button>
  steps: "[{click: Go}]"
  reason: dialog_open
  mentions: [Burn it?]
- name: uploads by field and by chooser
  more: "scope: {read: [in]}"
  files: {in/a.txt: A, in/b.txt: B}
  page: |
    <label>Photo <input type=file onchange="saw(files[0].name)"></label>
    <div onclick="f.click()">Drop files here</div><input id=f type=file multiple hidden onchange="fetch('/_ok?ms=400', {method: 'POST'}).then(() => saw(files.length))">
  steps: "[{upload: Photo, value: in/a.txt}, {upload: Drop files here, value: [in/a.txt, in/b.txt]}]"
  saw: [a.txt, "2"]
- name: downloads to a file and a folder
  more: "scope: {write: [out]}\nsuccess: [{file: out/one.bin}]"
  page: <a href=/data.zip target=_blank>Zip</a> <a href="data:text/plain,hello" download="../../.note.txt">Note</a>
  pages: {/data.zip: PKzip}
  steps: "[{download: Zip, to: out/one.bin}, {download: Note, to: out/}]"
  wrote: {out/one.bin: PKzip, out/_.._.note.txt: hello}
- name: a download overwrites nothing unasked
  more: "scope: {write: [.]}"
  files: {a.zip: mine}
  page: <a href=/data.zip onclick="saw('click')">Zip</a>
  steps: "[{download: Zip, to: a.zip}]"
  reason: effect_not_allowed
  wrote: {a.zip: mine}
- name: the page as files
  more: "scope: {write: [.]}"
  page: <h1>Menu</h1><p>Fish * chips <a href=/x>here</a><table><tr><th>A<tr><td>1</table><script>console.warn("low", 3)</script>
  steps: "[{screenshot: a.png}, {export: a.pdf}, {export: a.md}, {export: a.html}, {logs: a.log}]"
  wrote: {a.png: PNG, a.pdf: "%PDF", a.md: "# Menu\n\nFish \\* chips [here]", a.html: <h1>Menu</h1>, a.log: "warning: low 3"}
