- name: a way out is not a deed even in pieces
  page: <button onclick="saw('deed')">Cancel <span style="display:inline-block">booking</span></button>
  steps: "[{click: Cancel, timeout: 1s}]"
  reason: target_not_found
- name: words for screen readers do not make a way out a deed
  page: <button onclick="saw('out')">Close<span style="position:absolute;width:1px;height:1px;overflow:hidden"> the offer</span></button>
  steps: "[{click: Close}]"
  saw: [out]
- name: a whole name beats a piece of a nearer one
  page: |
    <section><p><button onclick="saw('whole')">Ship</button></p><div><b>Ready to go?</b><h3><button onclick="saw('piece')">Ship <span style="display:inline-block">later</span></button></h3></div></section>
  steps: "[{click: {name: Ship, within: Ready to go}}]"
  saw: [whole]
- name: a password box is known by its type
  page: <form><input oninput="saw('plain')"><br><input type=password oninput="saw(value)"></form>
  steps: "[{fill: Password, value: abc}]"
  saw: [abc]
- name: a native option is not taken for holding the value
  page: <label>Plan <select onchange="saw(value)"><option>Free<option>Team Plus</select></label>
  steps: "[{select: Plan, value: Team, timeout: 1s}]"
  reason: target_not_found
  mentions: [Team Plus]
- name: a drawn option is taken by its first line and not by its second
  page: |
    <div id=c role=combobox tabindex=0 aria-label=Who onclick="m.hidden = false">Nobody</div>
    <div id=m role=listbox hidden onclick="saw(c.textContent = event.target.closest('[role=option]').title); hidden = true">
    <div role=option title=Cy><div>Cy</div><div>Editor</div></div><div role=option title=Editor><div>ED</div><div>Editor</div><div>May change pages</div></div></div>
  steps: "[{select: Who, value: Editor}]"
  saw: [Editor]
- name: text is not found inside a word that markup splits
  page: <p>2 un<b>saved</b> notes<p>In<span>active</span>
  steps: "[{wait: {any: [{text: saved}, {text: active}]}, timeout: 1s}]"
  reason: expectation_failed
- name: text is found beside what only a style sets apart
  page: <p><b style="margin-right:8px">State</b>Saved<a href=#>Undo</a><p><span>Sent</span><span>now</span>
  steps: "[{wait: [{text: Saved}, {text: Sent}]}]"
- name: amounts are compared as they are written
  page: |
    <html lang=de><dl><dt>Saldo<dd>1.234 €</dl><p>Lager: 12 Stück<table><tr><th>Frist<tr><td>30</table><button onclick="saw('go')">Los</button>
  steps: "[{click: Los, if: [{value: 1000, compare: gt, in: Saldo}, {value: 13, compare: lt, in: Lager}, {value: 30, in: Frist}]}]"
  saw: [go]
- name: a field about a thing is not the field for it
  page: |
    <textarea placeholder="Type the text of this page here" oninput="saw('text')"></textarea><input placeholder="content type" oninput="saw('type')">
  steps: "[{fill: Content, value: Hello}]"
  saw: [text]
- name: a row's link is its caption, and the hint of the row above is not
  page: |
    <table><tr><td><a href=#a>Site title</a><td><input oninput="saw('site')"><br>Put quotes round a motto that has spaces
    <tr><td><a href=#b>Footer</a><td><input oninput="saw('footer')"></table>
  steps: "[{fill: Title, value: A}, {fill: Motto, value: B, timeout: 1s}]"
  reason: target_not_found
  saw: [site]
- name: a text area goes by the sentence that introduces it, and a box by its words and its markup together
  page: |
    <table><tr><td>Enter a full description of the fault. Be brief.<br>Format: <select><option>Plain</select><br><textarea oninput="saw('fault')"></textarea></table>
    <input name=name placeholder="Add a witness" oninput="saw('witness')">
  steps: "[{fill: Description, value: A}, {fill: Witness name, value: B}]"
  saw: [fault, witness]
