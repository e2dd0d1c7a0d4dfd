- name: a field that changes when the next is filled stops the send until that is accepted
  page: |
    <label>Seats <input id=a onchange="value = Math.min(4, value)"></label><label>Name <input id=b></label><button onclick="saw(a.value, b.value)">Reserve</button>
  steps: "[{fill: Seats, value: 9}, {fill: Name, value: Al}, {click: Reserve}]"
  reason: value_rejected
  mentions: ['holds \"4\"', --accept]
  resume: [--accept]
  saw: [4 Al]
- name: a field that a request changes after it is left takes another input
  more: "inputs: {n: 9}"
  page: |
    <label>Seats <input id=a onblur="fetch('/_ok?ms=150').then(() => value = Math.min(4, value))"></label><button onclick="saw(a.value)">Reserve</button>
  steps: '[{fill: Seats, value: "{{n}}"}, {click: Reserve}]'
  reason: value_rejected
  resume: [--input, n=3]
  saw: ["3"]
- name: what a mask made of a value can be accepted
  page: <label>Part <input id=a oninput="value = value.replace(/\D/g, '')"></label><button onclick="saw(a.value)">OK</button>
  steps: "[{fill: Part, value: 3/4}, {click: OK}]"
  reason: value_rejected
  resume: [--accept]
  saw: ["34"]
- name: Enter does not send what it made the page change
  page: <form onsubmit="saw(a.value); return false"><label>Seats <input id=a onchange="value = Math.min(4, value)"></label></form>
  steps: "[{fill: Seats, value: 9}, {press: Enter}]"
  reason: value_rejected
- name: Enter sends once what it made the page tidy
  page: <form onsubmit="saw(a.value); return false"><label>Sum <input id=a onchange="value = Number(value).toFixed(2)"></label></form>
  steps: "[{fill: Sum, value: 9}, {press: Enter}]"
  saw: ["9.00"]
- name: a list that a later choice resets is set again
  page: |
    <label>Town <select id=t><option>none<option>Ely</select></label><label>Kind <select onchange="t.value = 'none'"><option>a<option>b</select></label><button onclick="saw(t.value)">OK</button>
  steps: "[{select: Town, value: Ely}, {select: Kind, value: b}, {click: OK}]"
  saw: [Ely]
- name: what a button or another radio changes is meant
  page: |
    <label>Count <input id=a></label><button onclick="a.value++">More</button><label><input type=radio name=r>Tea</label><label><input type=radio name=r id=j>Jam</label>
    <button onclick="saw(a.value, j.checked)">OK</button>
  steps: "[{fill: Count, value: 1}, {click: More}, {check: Tea}, {check: Jam}, {click: OK}]"
  saw: [2 true]
- name: a button that waits for the field to be left
  page: <label>Title <input onchange="b.disabled = false"></label><button id=b disabled onclick="saw('on')">Go</button>
  steps: "[{fill: Title, value: x}, {click: Go}]"
  saw: ["on"]
- name: a guess does not take the field of another step
  page: <label>Email address <input oninput="saw(value)"></label>
  steps: "[{fill: Email address, value: a@b.example}, {fill: Address, value: Mill Lane, timeout: 1s}]"
  reason: target_not_found
  saw: [a@b.example]
- name: a condition means the control that a step took its words for
  page: <label>Limit per day <input></label>
  steps: "[{fill: Limit, value: 5, expect: {value: 5, in: Limit}}, {wait: {absent: Limit}, timeout: 1s}]"
  reason: expectation_failed
  mentions: [still there]
- name: a comparison that cannot be made stops the task
  page: <dl><dt>Owed<dd>unknown</dl><button onclick="saw('go')">Chase</button>
  steps: "[{click: Chase, if: {value: 10, compare: gt, in: Owed}}]"
  reason: expectation_failed
  mentions: [cannot be decided]
- name: a field is still left after the pointer has moved
  page: <label>Seats <input id=a onblur="value = Math.min(10, value)"></label><p>Terms</p><button onclick="saw(a.value)">Save</button>
  steps: "[{fill: Seats, value: 15}, {hover: Terms}, {press: End}, {click: Save}]"
  reason: value_rejected
- name: a debounce is awaited before a read, and before a button that leaves
  page: |
    <label>Filter <input oninput="setTimeout(() => o.textContent = 'new', 2500)"></label><p id=o>old</p>
    <label>Note <input oninput="setTimeout(() => saw(value), 3000)"></label><button onclick="location = '/next'">Overview</button>
  pages: {/next: <p>All notes</p>}
  steps: "[{fill: Filter, value: oak}, {read: {css: '#o'}, as: rows}, {fill: Note, value: elm}, {click: Overview, expect: {text: All notes}}]"
  outputs: {rows: new}
  saw: [elm]
- name: a field is left first when only its form listens
  page: <form onfocusout="a.value = Math.min(4, a.value)"><label>Seats <input id=a></label><button type=button onclick="saw(a.value)">Reserve</button></form>
  steps: "[{fill: Seats, value: 9}, {click: Reserve}]"
  reason: value_rejected
- name: a field is left first when the listener comes with its first key
  page: <label>Seats <input id=a oninput="document.addEventListener('change', () => a.value = 4)"></label><button onclick="saw(a.value)">Reserve</button>
  steps: "[{fill: Seats, value: 9}, {click: Reserve}]"
  reason: value_rejected
