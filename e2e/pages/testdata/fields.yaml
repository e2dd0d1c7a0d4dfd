- name: replace and append and empty
  page: |
    <label>A <input id=a value=old></label><label>B <input id=b type=email value=me></label><label>C <textarea id=c>old</textarea></label>
    <div id=d contenteditable aria-label=D>Hi</div><button onclick="saw(a.value, b.value, '[' + c.value + ']', d.textContent)">OK</button>
  steps: |
    - {fill: A, value: "1.10"}
    - {fill: B, value: "@x.test", append: true}
    - {fill: C, value: ""}
    - {fill: D, value: "!", append: true}
    - {click: OK}
  saw: ["1.10 me@x.test [] Hi!"]
- name: a field that takes only keys or only a paste
  page: |
    <label>Keys <input id=a value=99 oninput="value = window.k ?? 99" onkeydown="k = event.key === 'Backspace' ? value.slice(0, -1) : value + event.key; value = k; return false"></label>
    <label>Paste <input id=b onbeforeinput="return false" onpaste="value = event.clipboardData.getData('text'); return false"></label>
    <button onclick="saw(a.value, b.value)">OK</button>
  steps: "[{fill: Keys, value: 123}, {fill: Paste, value: abc}, {click: OK}]"
  saw: [123 abc]
- name: a mask may add punctuation but not move the point
  page: |
    <label>Card <input oninput="value = value.replace(/\W/g, '').replace(/(....)(?=.)/g, '$1-')"></label>
    <label>Sum <input oninput="value = (value.replace(/\D/g, '') / 100).toFixed(2)"></label><button onclick="saw('sent')">OK</button>
  steps: "[{fill: Card, value: 12345678}, {fill: Sum, value: 1234}, {click: OK}]"
  reason: value_rejected
  mentions: ["12.34"]
- name: a read-only field is not actionable
  page: <label>Id <input readonly value=7></label>
  steps: "[{fill: Id, value: 8, timeout: 1s}]"
  reason: not_actionable
- name: a line break never submits
  page: <form onsubmit="saw('sent'); return false"><label>Name <input></label></form>
  steps: '[{type: Name, value: "a\nb"}]'
  reason: value_rejected
- name: a code typed across boxes that send it by themselves
  page: |
    <div id=o><input aria-label=Code maxlength=1><input maxlength=1><input maxlength=1></div>
    <script>o.oninput = (e) => e.target.nextSibling ? setTimeout(() => e.target.nextSibling.focus(), 30) : (saw([...o.children].map((b) => b.value).join("")), o.remove())</script>
  steps: "[{type: Code, value: 072}]"
  saw: ["072"]
- name: dates and sliders
  page: |
    <label>When <input id=a type=datetime-local></label><label>Hue <input id=b type=range max=10></label>
    <div id=s role=slider tabindex=0 aria-label=Heat aria-valuenow=10 style="height:20px" onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 2, ArrowLeft: -2}[event.key] ?? 0)"></div>
    <button onclick="saw(a.value, b.value, s.ariaValueNow)">OK</button>
  steps: "[{fill: When, value: 2027-03-01T09:30}, {fill: Hue, value: 7}, {fill: Heat, value: 24}, {click: OK}, {fill: Heat, value: 25}]"
  reason: value_rejected
  saw: [2027-03-01T09:30 7 24]
- name: a date that is none
  page: <label>Day <input type=date onchange="saw(value)"></label>
  steps: "[{fill: Day, value: 03/04/2027}]"
  reason: value_rejected
  mentions: [ISO]
- name: an editor that indents what is typed
  page: |
    <div style="position:relative;height:99px;border:1px solid"><textarea id=t aria-label=Source style="position:absolute;width:1px;height:16px;opacity:0"></textarea><pre id=v>old</pre></div>
    <button onclick="saw(JSON.stringify(text)); show('Sent')">OK</button>
    <script>let text = "old", all = false; const put = (s) => { v.textContent = (text = (all ? "" : text) + s).split("\n")[0]; all = false };
    t.onkeydown = (e) => { all = (e.ctrlKey || e.metaKey) && e.key === "a" }; t.oninput = () => { put(t.value.replaceAll("\n", "\n  ")); t.value = "" };
    t.onpaste = (e) => { put(e.clipboardData.getData("text")); return false }; t.oncopy = (e) => { e.clipboardData.setData("text", all ? text : ""); return false }</script>
  steps: '[{fill: Source, value: "a:\n b"}, {click: OK, effect: submit}]'
  saw: ['"a:\n b"']
- name: an editor in a frame keeps the label of the field it replaces
  page: |
    <label for=t>Story</label><textarea id=t hidden></textarea><div><button>Bold</button><iframe id=f srcdoc="<body contenteditable>old"></iframe></div>
    <button onclick="saw(f.contentDocument.body.textContent)">OK</button>
  steps: "[{fill: Story, value: Once}, {click: OK}]"
  saw: [Once]
- name: checkboxes in every dress
  page: |
    <label><input id=a type=checkbox style="display:none"> I accept the <a href=# onclick="saw('link')">very long terms of this service</a></label>
    <p><input id=b type=checkbox aria-label=All><script>b.indeterminate = true</script>
    <button id=c role=switch aria-checked=true onclick="setTimeout(() => ariaChecked = ariaChecked === 'false', 200)">Sound</button>
    <p><button onclick="saw(a.checked, b.checked, b.indeterminate, c.ariaChecked)">OK</button>
  steps: "[{check: I accept}, {uncheck: All}, {uncheck: Sound}, {uncheck: Sound}, {click: OK}]"
  saw: [true false false false]
- name: a checkbox that refuses is clicked once
  page: <label><input type=checkbox onclick="saw('click'); return false"> Admin</label>
  steps: "[{check: Admin}]"
  reason: value_rejected
  saw: [click]
- name: a value lost after a later step is set again before the submit
  page: |
    <label>Name <input id=a></label><label>Tag <input id=b></label><button onclick="b.value = ''; setTimeout(lose, 3000)">Add</button>
    <button id=g disabled onclick="saw(a.value, '[' + b.value + ']'); show('Sent')">Send off</button>
    <script>function lose() { a.value = ""; g.disabled = false }</script>
  steps: "[{fill: Name, value: Al}, {fill: Tag, value: x}, {click: Add}, {click: Send off, effect: submit}]"
  saw: ["Al []"]
- name: a date in three boxes
  page: |
    <fieldset><legend>Date of birth</legend><label>Day <input id=d></label><label>Month <input id=m></label><label>Year <input id=y></label></fieldset>
    <fieldset><legend>Date of issue</legend><label>Day <input></label><label>Month <input></label><label>Year <input id=i></label></fieldset>
    <button onclick="saw(d.value, m.value, y.value, i.value)">Go</button>
  steps: "[{fill: Date of birth, value: 1990-02-03}, {fill: {name: Year, within: Date of issue}, value: 2020}, {read: Date of birth, as: born}, {click: Go}]"
  saw: [03 02 1990 2020]
  outputs: {born: "1990-02-03"}
- name: a time in drawn segments, on a twelve-hour clock
  page: &segments |
    <div role=group aria-label="Pick-up time" id=g><span role=spinbutton tabindex=0 aria-label="hour, Pick-up time">––</span>:<span role=spinbutton tabindex=0 aria-label="minute, Pick-up time">––</span>
    <span role=spinbutton tabindex=0 aria-label="AM/PM, Pick-up time">AM</span></div><button onclick="saw(g.innerText)">Go</button>
    <script>let keys = ""; g.onkeydown = ({ key, target }) => { if (key == "p" || key == "a") return void (target.innerText = key.toUpperCase() + "M");
      target.innerText = keys += key; if (keys.length == 2) { keys = ""; target.nextElementSibling.focus() } }</script>
  steps: '[{fill: Pick-up time, value: "15:05"}, {click: Go}]'
  saw: ["03:05 PM"]
- name: segments that have no box for a date
  page: *segments
  steps: "[{fill: Pick-up time, value: 2027-01-05}]"
  reason: value_rejected
  mentions: [ISO form]
- name: a slider kept inside its drawn thumb
  page: |
    <div style="position:relative;height:20px;width:200px;background:silver"><div style="position:absolute;width:14px;height:14px;background:red">
    <div style="position:absolute;clip-path:inset(50%);width:1px;height:1px;overflow:hidden"><input type=range aria-label=Gears max=21 onkeyup="window.gears = value"></div></div></div><button onclick="saw(gears)">Go</button>
  steps: "[{fill: Gears, value: 7}, {click: Go}]"
  saw: ["7"]
- name: a transparent file input over a drawn button
  page: |
    <div style="position:relative;width:200px"><button style="width:100%">Browse</button>
    <input type=file aria-label="Up to 5 MB" onchange="saw(files[0].name)" style="position:absolute;inset:0;width:100%;height:100%;opacity:0"></div>
  files: {a.txt: hello}
  more: "scope: {read: [.]}"
  steps: "[{upload: Browse, value: a.txt}]"
  saw: [a.txt]
- name: a field that is followed by keyup alone
  page: <label>Name <input onkeyup="slug.value = value.toLowerCase()"></label><input id=slug aria-label=Slug><button onclick="saw(slug.value)">Go</button>
  steps: "[{fill: Name, value: Zoë}, {click: Go}]"
  saw: [zoë]
- name: an upload that first asks over a socket
  page: |
    <label>Photo <input type=file onchange="socket.send('where')"></label><button onclick="saw(window.sent)">Go</button>
    <script>const socket = new WebSocket("/_echo"); socket.onopen = () => show("Ready"); socket.onmessage = async () => { await fetch("/_ok?ms=200", {method: "PUT"}); sent = "sent" }</script>
  files: {a.txt: hello}
  more: "scope: {read: [.]}"
  steps: "[{wait: {text: Ready}}, {upload: Photo, value: a.txt}, {click: Go}]"
  saw: [sent]
- name: an upload card with a heading and a hidden input
  page: |
    <div><div>Photo</div><button aria-label="Pick files">+</button><input type=file hidden onchange="saw('photo')"></div>
    <div><div>Licence</div><button aria-label="Pick files">+</button><input type=file hidden onchange="saw('licence')"></div>
  files: {a.txt: hello}
  more: "scope: {read: [.]}"
  steps: "[{upload: Licence, value: a.txt}]"
  saw: [licence]
- name: an editor under a label that is tied to nothing
  page: |
    <div style="position:relative"><label>Script</label><p>Python 3</p><input type=checkbox aria-label=Wrap><p>Tabs are spaces</p>
    <div id=code contenteditable aria-label="Code input" style="min-height:40px"></div></div><button onclick="saw(code.innerText)">Go</button>
  steps: "[{fill: Script, value: pass}, {click: Go}]"
  saw: [pass]
- name: a switch that is set by a stream, over a stale real one
  page: |
    <div role=switch aria-checked=false aria-label=Insure id=s style="cursor:pointer" onclick="socket.send('on')"><input type=checkbox hidden><span>Insure</span></div>
    <script>const socket = new WebSocket("/_echo"); socket.onopen = () => show("Ready"); socket.onmessage = () => { s.ariaChecked = true; saw("on") }</script>
  steps: "[{wait: {text: Ready}}, {check: Insure, expect: {checked: true, in: Insure}}]"
  saw: ["on"]
- name: a caption above the start of a slider's track
  page: |
    <label>Gears</label><div style="position:relative;width:400px;height:20px;background:silver"><span style="position:absolute;top:22px">1</span>
    <span role=slider tabindex=0 aria-valuenow=9 style="position:absolute;left:360px;width:14px;height:14px;background:red"
      onkeydown="ariaValueNow = +ariaValueNow + (event.key == 'ArrowRight' ? 1 : -1); saw(ariaValueNow)"></span></div>
  steps: "[{fill: Gears, value: 8}]"
  saw: ["8"]
- name: typing at the focus goes in at the caret, and follows a tab
  page: |
    <form onsubmit="saw(a.value, b.value); return false"><label>A <input id=a></label><label>B <input id=b></label><button>OK</button></form>
  steps: |
    - {fill: A, value: ad}
    - press: ArrowLeft
    - {type: {focused: true}, value: b}
    - {type: {focused: true}, value: "c\tZoë\n"}
  saw: [abcd Zoë]
- name: typing at the focus reaches a frame's editor and a canvas
  page: |
    <iframe src=/inner></iframe><canvas aria-label=Board tabindex=0 onkeydown="saw(event.key)"></canvas>
  pages: {/inner: '<div contenteditable aria-label=Note onblur="parent.saw(textContent)">Hi</div>'}
  steps: |
    - click: Note
    - {type: {focused: true}, value: " there"}
    - click: {css: canvas}
    - {type: {focused: true}, value: ab}
  saw: [Hi there, a, b]
- name: typing at the focus presses no button
  page: <button autofocus onclick="saw('pressed')">Delete</button>
  steps: "[{type: {focused: true}, value: a b, timeout: 1s}]"
  reason: not_actionable
  mentions: [takes no text]
- name: typing at the focus stops when the field does not take it
  page: <input aria-label=Digits autofocus onkeydown="return false">
  steps: "[{type: {focused: true}, value: abc, timeout: 1s}]"
  reason: value_rejected
