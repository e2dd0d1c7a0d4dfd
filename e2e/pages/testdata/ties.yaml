- name: a tie escalates and the pick is used
  page: <ul><li>Oak <button onclick="saw('oak')">Plant</button><li>Elm <button onclick="saw('elm')">Plant</button></ul>
  steps: "[{click: Plant}]"
  reason: ambiguous_target
  mentions: ['"within":"Elm"']
  pick: Elm
  saw: [elm]
- name: twins with nothing to tell them by
  page: <button onclick="saw(1)">Next</button><button onclick="saw(2)">Next</button>
  steps: "[{click: Next}]"
  reason: ambiguous_target
  pick: '"nth":2'
  saw: ["2"]
- name: a missing target offers the nearest
  page: <button>Help</button><button onclick="saw('made')">Create project</button>
  steps: "[{click: Creat projet, timeout: 1s}]"
  reason: target_not_found
  pick: Create project
  saw: [made]
- name: links are one only with a real address
  page: <a href="#a" onclick="saw('a')">Docs</a> <a href="#a" onclick="saw('a')">Docs</a> <a href="#">More</a> <a href="#">More</a>
  steps: "[{click: Docs}, {click: More}]"
  reason: ambiguous_target
  saw: [a]
- name: the topmost of two layers with no role wins
  page: |
    <style>.v { position: fixed; inset: 0; background: #0006 } .d { position: fixed; top: 30%; left: 40%; background: #fff; padding: 30px }</style>
    <div style="height:900px"></div><button onclick="saw('page')">OK</button>
    <div class=v></div><div class=d><button onclick="saw('lower')">OK</button></div>
    <div class=v></div><div class=d style="left:10%"><button onclick="saw('upper')">OK</button></div>
  steps: "[{click: OK}]"
  saw: [upper]
- name: a match behind a modal stops the ladder
  page: <button onclick="saw('page')">Save</button><dialog id=d><button onclick="saw('dialog')">Save copy</button></dialog><script>d.showModal()</script>
  steps: "[{click: Save, timeout: 1s}]"
  reason: not_actionable
  mentions: [Save copy]
- name: an open menu wins but a bar of the page does not
  page: |
    <div class="top-menu" style="position:absolute;right:0"><a href=# onclick="saw('bar')">Join</a></div>
    <form onsubmit="saw('form'); return false"><label>Name <input></label><button>Join</button></form>
    <a href=# onclick="saw('link')">Copy</a><button onclick="m.hidden = false">Edit</button>
    <div id=m role=menu hidden style="position:absolute;background:#fff"><div role=menuitem onclick="saw('menu')">Copy</div></div>
  steps: "[{fill: Name, value: x}, {click: Join}, {click: Edit}, {click: Copy}]"
  saw: [form, menu]
- name: a form without a form element
  page: |
    <div><label>Street <input></label><button onclick="saw('street')">Apply</button></div>
    <div><label>Coupon <input></label><button onclick="saw('coupon')">Apply</button></div>
  steps: "[{fill: Coupon, value: x}, {click: Apply}]"
  saw: [coupon]
- name: within prefers whole text and ignores a mention elsewhere
  page: |
    <header>Signed in as <b>Ann</b></header><main><table>
    <tr><td>Ann Lee<td><button onclick="saw('lee')">Open</button><tr><td>Annie<td><button onclick="saw('annie')">Open</button>
    <tr><td>Ann<td><button onclick="saw('ann')">Open</button></table></main>
  steps: "[{click: {name: Open, within: Ann}}, {click: {name: Open, within: lee}}, {click: {name: Open, within: {role: row, name: Annie}}}]"
  saw: [ann, lee, annie]
- name: a row without the control does not borrow from its neighbour
  page: <table><tr><td>Root<td>locked<tr><td>Guest<td><button onclick="saw('guest')">Drop</button></table>
  steps: "[{click: {name: Drop, within: Root}, timeout: 1s}]"
  reason: target_not_found
- name: a card without the control does not borrow from its neighbour
  page: |
    <div><div class=card><b>Attic</b><p>Sold out</div><div class=card><b>Cellar</b><p><button onclick="saw('cellar')">Book</button></div></div>
  steps: "[{click: {name: Book, within: Attic}, timeout: 1s}]"
  reason: target_not_found
- name: within takes no part of a word
  page: <ul><li>sam-old <button onclick="saw('old')">Ban</button><li><b>sam</b>my <button onclick="saw('sammy')">Ban</button></ul>
  steps: "[{click: {name: Ban, within: sam}, timeout: 1s}]"
  reason: target_not_found
- name: within groups and headings and frames
  page: |
    <fieldset><legend>Home</legend><label>City <input oninput="saw('home')"></label></fieldset>
    <div role=group aria-label=Work><label>City <input oninput="saw('work')"></label></div>
    <h2>Summer</h2><h3>Address</h3><label>City <input oninput="saw('summer')"></label><h2>Winter</h2><label>City <input oninput="saw('winter')"></label>
    <iframe title=Abroad srcdoc="<label>City <input oninput=parent.saw('abroad')></label>"></iframe>
  steps: |
    - {fill: {name: City, within: Work}, value: a}
    - {fill: {name: City, within: Home}, value: a}
    - {fill: {name: City, within: Summer}, value: a}
    - {fill: {name: City, within: Abroad}, value: a}
  saw: [work, home, summer, abroad]
- name: within among thousands
  page: |
    <div id=l></div><script>l.innerHTML = Array.from({length: 3000}, (_, i) => `<div class=r><span>Lot ${i}</span><button onclick="saw(${i})">Bid</button></div>`).join("")</script>
  steps: "[{click: {name: Bid, within: Lot 29}}, {click: {name: Bid, within: Lot 2999}}, {click: {name: Bid, nth: 3}}]"
  saw: ["29", "2999", "2"]
- name: two tabs that lead to one panel
  page: <a role=tab href=#roles>Roles</a><p>Next, <a role=tab href=#roles>Roles</a><script>onhashchange = () => saw(location.hash)</script>
  steps: "[{click: Roles, expect: {url: '#roles'}}]"
  saw: ["#roles"]
- name: a field and its button have one name
  page: <form onsubmit="saw(q.value); return false"><label>Search <input name=q></label><button>Search</button></form>
  steps: "[{fill: Search, value: lamps}, {click: Search}]"
  saw: [lamps]
- name: a count on a tab does not hand its place to a namesake outside
  page: |
    <div><div><a href=# onclick="saw('all')">Issues</a></div><div><div><div>nora/garden</div><div><a href=# onclick="saw('garden')" style="display: flex"><span>Issues</span> <span>1</span></a></div></div></div></div>
  steps: "[{click: {name: Issues, within: nora/garden}}]"
  saw: [garden]
