- name: a native list by label and by code
  page: |
    <label>Land <select onchange="saw(value)"><option><option value=ng>Nigeria<option value=ne>Niger<option value=de>Germany (DE)</select></label>
  steps: "[{select: Land, value: niger}, {select: Land, value: ng}, {select: Land, value: Germany}]"
  saw: [ne, ng, de]
- name: a missing option offers the others
  page: <label>Size <select onchange="saw(value)"><option>Small<option>Large</select></label>
  steps: "[{select: Size, value: Huge, timeout: 1s}]"
  reason: target_not_found
  pick: Large
  saw: [Large]
- name: two options of one label
  page: |
    <label>Town <select onchange="saw(value)"><option><optgroup label=Kent><option value=k>Hythe</optgroup><optgroup label=Hants><option value=h>Hythe</optgroup></select></label>
  steps: "[{select: Town, value: Hythe}]"
  reason: ambiguous_target
  pick: Hants
  saw: [h]
- name: radio groups with and without a name
  page: |
    <form onchange="saw(event.target.value)"><fieldset><legend>Smoker</legend><label><input type=radio name=a value=a1>Yes</label><label><input type=radio name=a value=a0>No</label></fieldset>
    <div><p>Driver</p><label><input type=radio name=b value=b1>Yes</label><label><input type=radio name=b value=b0>No</label></div></form>
  steps: "[{select: Smoker, value: 'No'}, {select: Driver, value: 'Yes'}]"
  saw: [a0, b1]
- name: a list box replaces earlier choices
  page: |
    <ul id=l role=listbox aria-label=Days aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
    <li role=option aria-selected=true>Mon<li role=option aria-selected=true>Tue<li role=option>Wed</ul>
    <button onclick="saw([...l.querySelectorAll('[aria-selected=true]')].map((o) => o.textContent.trim()))">OK</button>
  steps: "[{select: Days, value: [Tue, Wed]}, {click: OK}]"
  saw: ["Tue,Wed"]
- name: suggestions with no role and the typed part in bold
  page: |
    <a href=# onclick="saw('link')">York</a><p><label>City <input id=c></label><div id=s></div>
    <script>c.oninput = () => setTimeout(() => s.innerHTML = ["York Heights", "York"].filter((t) => t.startsWith(c.value)).map((t) => `<div><b>${c.value}</b>${t.slice(c.value.length)}</div>`).join(""), 100);
    document.onclick = (e) => { const o = e.target.closest("#s > div"); if (o) { saw(c.value = o.textContent); s.innerHTML = "" } }</script>
  steps: "[{select: City, value: York}]"
  saw: [York]
- name: a drawn list with only a caption
  page: |
    <div><div>Colour</div><div id=d style="cursor:pointer;border:1px solid;width:150px" onclick="m.hidden = !m.hidden">Pick…</div>
    <div id=m hidden style="position:absolute;background:#fff" onclick="saw(d.textContent = event.target.textContent); hidden = true"><div>Dark red</div><div>Red</div></div></div>
  steps: "[{select: Colour, value: Red}]"
  saw: [Red]
- name: a list that stays open is closed
  page: |
    <div id=c role=combobox tabindex=0 aria-label=Tags aria-controls=m onclick="ariaExpanded = !(m.hidden = false)" onkeydown="if (event.key === 'Escape') ariaExpanded = !(m.hidden = true)">None</div>
    <div id=m role=listbox hidden style="position:absolute;background:#fff;height:90px;width:200px" onclick="c.textContent = event.target.textContent"><div role=option>Bug</div></div>
    <button onclick="saw(c.textContent)">OK</button>
  steps: "[{select: Tags, value: Bug}, {click: OK, timeout: 2s}]"
  saw: [Bug]
- name: chips that nothing announces are replaced
  page: |
    <label for=i>Crew</label><div style="border:1px solid;width:300px"><span id=c><span>Ada </span></span><input id=i role=combobox style="border:0;width:80px"></div>
    <div id=m role=listbox hidden style="position:absolute;background:#fff"><div role=option>Ada</div><div role=option>Bo</div></div>
    <p style="margin-top:80px"><button onclick="saw(c.textContent.trim())">OK</button>
    <script>i.onclick = () => m.hidden = false; i.onkeydown = (e) => { if (e.key === "Backspace") c.lastChild?.remove() };
    m.onclick = (e) => { c.insertAdjacentHTML("beforeend", `<span>${e.target.textContent} </span>`); m.hidden = true }</script>
  steps: "[{select: Crew, value: Bo}, {click: OK}]"
  saw: [Bo]
- name: an option that is not taken
  page: |
    <div role=combobox tabindex=0 aria-label=Plan onclick="m.hidden = false">Free</div><div id=m role=listbox hidden onclick="hidden = true"><div role=option>Gold</div></div>
    <button onclick="saw('sent')">OK</button>
  steps: "[{select: Plan, value: Gold}, {click: OK}]"
  reason: value_rejected
- name: options that each hold a real checkbox
  page: |
    <form id=f><div role=listbox aria-label=Services><label role=option><input type=checkbox name=s value=oil>Oil</label>
    <label role=option><input type=checkbox name=s value=wash checked>Wash</label><label role=option><input type=checkbox name=s value=tune>Tune</label></div></form>
    <button onclick="saw(...new FormData(f).getAll('s'))">Go</button>
  steps: "[{select: Services, value: [Oil, Tune]}, {click: Go}]"
  saw: [oil tune]
