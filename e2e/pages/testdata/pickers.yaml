- name: a typed date is put in the form that its calendar understands
  page: |
    <label>Day <input id=d onfocus="open_()" onkeyup="follow(/^(\d\d)\/(\d\d)\/(\d{4})$/.exec(value))"></label><button onclick="saw(kept)">Go</button><script src=/calendar.js></script>
    <script>function follow(at) { if (at && at[2] <= 12) { kept = new Date(at[3], at[2] - 1, at[1]).toDateString(); draw(at[3] * 12 + +at[2] - 1) } }</script>
  pages: &calendar
    /calendar.js: |
      let kept = "", shown = 2030 * 12 + 11, picked = (t) => { d.value = kept = t.toDateString(); c.hidden = true };
      document.write(`<style>span::before { content: "*" }</style><div id=c hidden onmousedown="return event.target.localName == 'input'" style="position:absolute;top:32px;left:30px;width:230px;background:#fff">
        <p style="display:flex;justify-content:space-between"><span onclick="draw(shown - 1)" style="width:20px;cursor:pointer"></span><b id=h></b><span onclick="draw(shown + 1)" style="width:20px;cursor:pointer"></span></p>
        <div id=g style="display:grid;grid-template-columns:repeat(7,1fr);cursor:pointer"></div><div id=more></div></div>`);
      function open_() { c.hidden = false; draw(shown) }
      function draw(month) {
        shown = month;
        h.textContent = new Date(0, month - 1900 * 12).toLocaleString("en", {month: "long", year: "numeric"});
        g.replaceChildren(...Array.from({length: 42}, (_, i) => {
          const t = new Date(0, month - 1900 * 12, i - 4);
          return Object.assign(document.createElement("div"), {textContent: t.getDate(), onclick: () => picked(t)});
        }));
      }
  steps: "[{fill: Day, value: 1984-03-04}, {click: Go}]"
  saw: [Sun Mar 04 1984]
- name: a date that the page ignores when typed is picked
  page: <label>Day <input id=d onclick="open_()"></label><button onclick="saw(kept)">Go</button><script src=/calendar.js></script>
  pages: *calendar
  steps: "[{fill: Day, value: 2031-01-04}, {click: Go}]"
  saw: [Sat Jan 04 2031]
- name: a range whose ends have a box each
  page: |
    <label>Stay <input id=d onclick="open_()"></label><input id=e><button onclick="saw(d.value, e.value)">Go</button><script src=/calendar.js></script>
    <script>picked = (t) => { c.hidden = d.value != ""; (d.value ? e : d).value = t.toLocaleDateString("sv") }</script>
  pages: *calendar
  steps: "[{fill: Stay, value: 2030-12-20 to 2031-01-04}, {click: Go}]"
  saw: [2030-12-20 2031-01-04]
- name: a read-only date with boxes for its time
  page: |
    <label>Start <input id=d readonly onclick="open_()"></label><button onclick="saw(d.value)">Go</button><script src=/calendar.js></script>
    <script>picked = (t) => kept = t.toDateString();
    more.innerHTML = `<input id=hh type=number value=12 style="width:40px"><input id=mm type=number value=00 style="width:40px"><button id=half onclick="textContent = textContent == 'AM' ? 'PM' : 'AM'">AM</button>
      <button onclick="d.value = kept + ' ' + hh.value + ':' + mm.value + ' ' + half.textContent; c.hidden = true">Apply</button>`</script>
  pages: *calendar
  steps: "[{fill: Start, value: '2030-12-20 14:05'}, {click: Go}]"
  saw: ["Fri Dec 20 2030 02:05 PM"]
- name: a read-only date whose picker has no clock is not taken for the time
  page: <label>Start <input id=d readonly onclick="open_()"></label><button onclick="saw(d.value)">Go</button><script src=/calendar.js></script>
  pages: *calendar
  steps: "[{fill: Start, value: '2030-12-20 14:05'}, {click: Go}]"
  reason: value_rejected
- name: a read-only time with a column for each unit
  page: &columns |
    <label>Start <input id=d readonly onclick="c.hidden = false"></label><button onclick="saw(d.value)">Go</button>
    <div id=c hidden onmousedown="return false" style="position:absolute;top:32px;left:30px;background:#fff"><div id=g style="display:flex;cursor:pointer"></div><button onclick="d.value = at.join(':'); c.hidden = true">OK</button></div>
    <script>const at = ["00", "00"]; g.innerHTML = [[24, 1], [4, 15]].map(([count, step], unit) => `<ul style="height:90px;overflow:auto" onclick="at[${unit}] = event.target.textContent">` +
      Array.from({length: count}, (_, i) => `<li>${String(i * step).padStart(2, 0)}</li>`).join("") + "</ul>").join("")</script>
  steps: "[{fill: Start, value: '2:45 pm'}, {click: Go}]"
  saw: ["14:45"]
- name: a minute that the clock lacks is refused
  page: *columns
  steps: "[{fill: Start, value: '14:40'}, {click: Go}]"
  reason: value_rejected
  mentions: [does not offer that minute]
- name: a read-only time with a list of times
  page: |
    <label>Start <input id=d readonly onclick="c.hidden = false"></label><button onclick="saw(d.value)">Go</button>
    <ul id=c hidden onclick="d.value = event.target.textContent; hidden = true" onmousedown="return false" style="position:absolute;top:16px;left:30px;background:#fff;cursor:pointer"><li>2:30 AM<li>2:00 PM<li>2:30 PM</ul>
  steps: "[{fill: Start, value: '14:30'}, {click: Go}]"
  saw: ["2:30 PM"]
- name: a drawn list that does not follow its hidden one
  page: |
    <label for=s>Crop</label><div role=combobox tabindex=0 onclick="m.hidden = !m.hidden"><select id=s hidden><option>Oats<option>Rye</select><b id=c>Oats</b>
    <div id=m role=listbox hidden style="position:absolute;background:#fff" onclick="c.textContent = event.target.textContent"><p role=option>Oats</p><p role=option>Rye</p></div></div><button onclick="saw(c.textContent)">Go</button>
  steps: "[{select: Crop, value: Rye}, {click: Go}]"
  saw: [Rye]
- name: a switch that cancels its click and one whose aria-checked is never updated
  page: |
    <label>Heat <input id=a type=checkbox role=switch aria-checked=false onclick="ariaChecked = ariaChecked == 'false'; return false"></label>
    <label>Light <input id=b type=checkbox role=switch aria-checked=false></label><button onclick="saw(a.ariaChecked, b.checked)">Go</button>
  steps: "[{check: Heat}, {check: Light}, {click: Go}]"
  saw: [true true]
- name: a transparent list with a second box that only carries its value
  page: |
    <label for=q>Crop</label><div style="position:relative;border:1px solid;width:200px" onclick="m.hidden = false"><input id=q role=combobox readonly style="position:absolute;opacity:0;border:0;z-index:-1">
    <b id=c>Oats</b><input aria-hidden=true tabindex=-1 style="position:absolute;left:0;opacity:0;z-index:-1"></div>
    <div id=m role=listbox hidden onclick="saw(c.textContent = 'Rye'); hidden = true"><p role=option>Rye</p></div>
  steps: "[{select: Crop, value: Rye}]"
  saw: [Rye]
- name: suggestions that hang in a layer as large as the window
  page: |
    <label>Town <input id=t role=combobox oninput="m.hidden = false" onblur="value = kept"></label><button onclick="saw(kept)">Go</button><script>let kept = ""</script>
    <div style="position:fixed;inset:0;pointer-events:none"><div id=m hidden style="position:absolute;top:30px;left:40px;width:150px;background:#fff;pointer-events:auto" onmousedown="return false" onclick="kept = event.target.textContent; hidden = true">
    <div role=option>Ely East</div><div role=option>Ely</div></div></div>
  steps: "[{fill: Town, value: Ely}, {click: Go}]"
  saw: [Ely]
- name: a read-only time with buttons that count
  page: |
    <label>Start <input id=d readonly value=08:02 onclick="c.hidden = false"></label><button onclick="saw(d.value)">Go</button>
    <div id=c hidden onmousedown="return false" style="position:absolute;top:32px;left:30px;background:#fff;cursor:pointer">
    <div><button onclick="add(60)">+</button><button onclick="add(1)">+</button></div><div><button onclick="add(-60)">-</button><button onclick="add(-1)">-</button></div></div>
    <style>#c button { width: 30px; height: 24px }</style><script>let at = 482; const add = (by) => d.value = new Date((at += by) * 60000).toISOString().slice(11, 16)</script>
  steps: "[{fill: Start, value: '10:00'}, {click: Go}]"
  saw: ["10:00"]
- name: a calendar that stays open over the next control until Escape
  page: |
    <label>Day <input id=d readonly onclick="open_()"></label><p style="margin-left:60px"><button onclick="saw(d.value)">Go</button></p><script src=/calendar.js></script>
    <script>picked = (t) => d.value = t.toDateString(); onkeydown = (e) => c.hidden = e.key == "Escape"</script>
  pages: *calendar
  steps: "[{fill: Day, value: 2030-12-20}, {click: Go}]"
  saw: [Fri Dec 20 2030]
- name: earlier choices that the list does not mark are taken back
  page: |
    <div id=c role=combobox tabindex=0 aria-label=Crops onclick="m.hidden = false" onblur="m.hidden = true">Oats</div><button onclick="saw(c.textContent)">Go</button>
    <div id=m hidden style="position:absolute;background:#fff;cursor:pointer" onmousedown="return false" onclick="turn(event.target.textContent)"><p>Oats<p>Rye<p>Flax</div>
    <script>const chosen = new Set(["Oats"]); function turn(crop) { chosen.delete(crop) || chosen.add(crop); c.textContent = [...chosen].join(" ") }</script>
  steps: "[{select: Crops, value: [Rye, Flax]}, {click: Go}]"
  saw: [Rye Flax]
