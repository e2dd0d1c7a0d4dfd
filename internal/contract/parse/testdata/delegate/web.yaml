version: 1
goal: Book the greenhouse for Ada
start: https://garden.example/book
browser:
  attach: true
  tab: "9"
result_fields: jev-gui-delegate
scope:
  origins: [https://garden.example]
  actions: [fill, click, read, scroll, press, wait]
  effects: [none, local]
  labels: [OK]
  confirm_risky: true
inputs:
  enter: Enter
  literal.1: "Fully {{booked}}"
  phone: {pending: true, purpose: where to ring}
  pin: {secret: true, pending: true}
  who: "Ada {{L}}"
steps:
  - click: {role: button, name: Got it, exact: true, otherwise: Close the banner}
    id: banner
    intent: Close the banner
    if: {not: {absent: {role: dialog, exact: true}}}
    effect: none
    expect: {absent: {role: dialog, exact: true}}
  - fill: {role: textbox, css: "#guest\\:1", within: {role: group, name: Visitor, exact: true}, exact: true}
    value: "{{who}}"
    id: who
    intent: Name the guest
    effect: local
    expect: {value: "{{who}}", in: {role: textbox, name: Guest, exact: true}}
  - scroll: down
    in: {role: list, name: Slots, exact: true}
    by: 90
    id: more
    intent: See later slots
    effect: none
    expect: {attribute: scroll_top, compare: gt, value: "0", in: {role: list, name: Slots, exact: true}}
  - read: {role: status, exact: true}
    as: slot
    id: slot
    intent: Note the slot
    effect: none
  - wait: {text: "{{slot}}", exact: true, in: {role: status, exact: true}}
    id: slot.after
  - press: "{{enter}}"
    in: {role: textbox, name: Guest, exact: true}
    id: book
    intent: Book it
    effect: submit
    allow: [{name: Guest, url: https://garden.example/book}]
    expect: {url_under: /bookings}
success:
  - {url_query: {guest: "{{who}}"}}
  - {tabs: 1}
pause:
  - {exists: {role: alert, name: "{{literal.1}}", exact: true}}
budget: {seconds: 45, steps: 41, model_calls: 8}
