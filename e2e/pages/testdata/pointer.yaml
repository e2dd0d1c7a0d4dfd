- name: a control replaced as the pointer arrives is found again
  page: |
    <div id=a><button onmouseover="a.innerHTML = '<button onclick=saw(`new`)>Go</button>'" onclick="saw('old')">Go</button></div>
  steps: "[{click: Go}]"
  saw: [new]
- name: a row that is recycled as the pointer arrives
  page: |
    <ul id=l onclick="saw(event.target.previousSibling.textContent)"><li><span>A1</span><button>Take</button><li><span>A2</span><button>Take</button></ul>
    <script>l.addEventListener("mouseover", () => { const [a, b] = l.querySelectorAll("span"); a.textContent = "A2"; b.textContent = "A1" }, {once: true})</script>
  steps: "[{click: {name: Take, within: A2}}]"
  saw: [A2]
- name: a cover that appears as the pointer arrives gets no click
  page: |
    <button onmouseenter="if (!window.once) { once = 1; v.hidden = false; setTimeout(() => v.hidden = true, 300) }" onclick="saw('go')">Go</button>
    <div id=v hidden style="position:fixed;inset:0" onpointerdown="saw('cover')" onclick="saw('cover')"></div>
  steps: "[{click: Go}]"
  saw: [go]
- name: a ticking price does not void its row
  page: |
    <ul><li>Oslo <b id=p>1</b> <button onclick="saw('oslo')">Book</button><li>Rome <button>Book</button></ul>
    <script>setInterval(() => p.textContent++, 200)</script>
  steps: "[{click: {name: Book, within: Oslo}}]"
  saw: [oslo]
- name: a message shown on blur moves the button
  page: |
    <label>Name <input onblur="e.hidden = false"></label><p id=e hidden style="height:90px">Looks good</p><div><button onclick="saw('go')">Go</button></div>
  steps: "[{fill: Name, value: x}, {click: Go}]"
  saw: [go]
- name: a button moved by script
  page: |
    <div id=s style="position:fixed;top:400px"><button onclick="saw('a')">Alpha</button><br><button onclick="saw('b')">Beta</button><br><button onclick="saw('c')">Gamma</button></div>
    <script>let y = 400; (function slide() { s.style.top = (y -= 19) + "px"; if (y > 20) requestAnimationFrame(slide) })()</script>
  steps: "[{click: Beta}]"
  saw: [b]
- name: fixed bars above and below
  page: |
    <div style="position:fixed;inset:0 0 70% 0;background:#eee" onclick="saw('bar')"></div><div style="position:fixed;inset:45% 0 0 0;background:#eee" onclick="saw('bar')"></div>
    <div style="height:2000px"></div><button onclick="saw('go')">Go</button><div style="height:2000px"></div>
  steps: "[{click: Go}]"
  saw: [go]
- name: a link on two lines and a card with a button in its middle
  page: |
    <p style="width:150px;font:16px monospace">Please read <a href=# onclick="saw('terms')">our terms</a> before you go on
    <div role=button aria-label=Card style="width:300px;height:90px;display:grid;place-items:center" onclick="saw(event.target.localName)"><button>Inner</button></div>
  steps: "[{click: our terms}, {click: Card}]"
  saw: [terms, div]
- name: double and right clicks and hover
  page: |
    <style>.r button { opacity: 0 } .r:hover button { opacity: 1 }</style>
    <p ondblclick="saw('double')">Cell</p><p oncontextmenu="saw('right'); return false">File</p><div class=r><span>Row</span> <button onclick="saw('shown')">Pin</button></div>
  steps: "[{double_click: Cell}, {right_click: File}, {hover: Row}, {click: Pin}]"
  saw: [double, right, shown]
- name: drags by data and by pointer to a place far away
  page: |
    <div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <div style="user-select:none" onmousedown="window.held = 1">Chip</div><div style="height:1500px"></div>
    <div aria-label=Bin role=group style="height:80px" ondragover="return false" ondrop="saw(event.dataTransfer.getData('text')); return false" onmouseup="window.held && saw('chip')"></div>
  steps: "[{drag: Card, to: Bin}, {drag: Chip, to: Bin}]"
  saw: [card, chip]
- name: keys go where the focus is
  page: |
    <label>Find <input onkeydown="event.key.length > 1 && event.key !== 'Control' && saw(event.key, event.keyCode)"></label>
    <script>addEventListener("keydown", (e) => e.ctrlKey && e.code === "KeyK" && saw("palette"))</script>
  steps: "[{press: Control+K}, {fill: Find, value: x}, {press: Enter}, {press: Escape, in: Find}]"
  saw: [palette, Enter 13, Escape 27]
- name: scrolling a box and the page
  page: |
    <div role=region aria-label=Terms style="height:99px;overflow:auto" onscroll="scrollTop > 800 && saw('end')"><div style="height:999px">Long</div></div>
    <div style="height:3000px"></div><p id=f>Footer</p><script>new IntersectionObserver(([e]) => e.isIntersecting && saw("footer")).observe(f)</script>
  steps: "[{scroll: bottom, in: Terms}, {scroll: Footer}, {scroll: top}]"
  saw: [end, footer]
- name: the next step waits for what the last one set going
  page: |
    <button id=b onclick="saw(1); setTimeout(async () => { await fetch('/_ok?ms=300'); b.onclick = () => saw(2) }, 300)">Next</button>
  steps: "[{click: Next}, {click: Next}]"
  saw: ["1", "2"]
- name: a banner that fades is dismissed once
  more: "whenever: [{if: {text: Cookies}, click: Fine}]"
  page: |
    <button onclick="saw('go')">Go</button>
    <div id=v style="position:fixed;inset:0;background:#fff;transition:opacity .5s" ontransitionend="this.remove()">Cookies <button onclick="saw('fine'); v.style.opacity = 0">Fine</button></div>
  steps: "[{click: Go}]"
  saw: [fine, go]
