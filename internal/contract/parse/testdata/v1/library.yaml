# Every key of format version 1. Files in this folder never change.
version: 1
goal: Lend two books to a new reader and keep the receipt
start: "{{site}}/desk"
session: front-desk
key: loan-0042
scope:
  origins: [https://library.example, "*.books.example", localhost:8080]
  programs: [catalogue]
  actions: [goto, click, fill]
  effects: [none, local, submit, send, publish, pay, delete, overwrite, account]
  read: [scans]
  write: [receipts, shots]
inputs:
  site: https://library.example
  card: 007
  pin: {env: LIBRARY_PIN}
  answer: {value: marzipan, secret: true}
  code: {pending: true, purpose: the number on the reader's letter}
whenever:
  - if: {exists: Stay signed in}
    click: Stay signed in
steps:
  - viewport: 1024x768
  - goto: /readers/new
    id: open-form
    timeout: 30s
  - fill: Card number
    value: "{{card}}"
  - fill: {role: textbox, name: Notes}
    value: |
      Prefers large print.
        Ask about the bus.
    append: true
  - type: {id: pin}
    value: "{{pin}}"
  - select: Branch
    value: Harbour
  - select: Interests
    value: [Maps, Bees]
  - check: Reminders
  - uncheck: {css: "#leaflets"}
  - upload: Proof of address
    value: [scans/bill.png, scans/letter.png]
  - press: Control+Enter
    in: Notes
    effect: submit
    dialog: accept
    expect:
      - {title: Reader}
      - {value: 1.10, in: Deposit}
  - read: {role: heading, nth: 1}
    as: reader
  - read: {role: listitem, within: Suggestions}
    as: suggestions
    all: true
  - scroll: bottom
    in: Shelf
  - scroll: {describe: the oldest atlas}
  - hover: Atlas
  - double_click: {ref: e12}
  - right_click: {name: Lend, within: {role: row, within: Maps}}
    dialog: dismiss
  - drag: Beekeeping
    to: {name: Basket, within: "{{reader}}"}
  - click: Set due date
    if: {absent: Due}
    dialog: {accept: 2027-01-05}
  - wait: {count: 2, in: {role: listitem, within: Basket}}
  - achieve: Finish the loan
    expect: {text: Lent, in: {role: status}}
  - download: Receipt
    to: receipts/
  - new_tab: /loans
  - reload: true
  - back: true
  - forward: true
  - screenshot: shots/loans.png
  - export: receipts/loans.pdf
  - logs: shots/loans.log
  - close_tab: true
  - switch_tab: Reader
success:
  - text: "{{reader}}"
  - {checked: true, in: Reminders}
  - file: receipts/loans.pdf
  - not: {url: /readers/new}
  - any: [{text: no}, {exists: {role: table}}]
stop:
  - text: Card is barred
budget: {seconds: 90, steps: 0, model_calls: 5}
