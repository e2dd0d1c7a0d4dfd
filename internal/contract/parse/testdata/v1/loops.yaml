goal: Everyone who is overdue is reminded
start: https://books.test/invoices
scope: {effects: [send], write: [out]}
inputs:
  code: {totp: BOOKS_SEED}
steps:
  - include: sign-in.yaml
    steps: [{fill: Code, value: "{{code}}"}]
  - {read: {role: table}, next: Next, max: 20, as: invoices, to: out/invoices.csv}
  - {read: Statement, attribute: href, as: address}
  - for_each: {role: row}
    where: {text: Overdue}
    next: Next
    as: reminded
    steps:
      - {download: PDF, to: "out/{{item.Invoice no.}}.pdf"}
      - {click: Remind, effect: send, expect: {text: Reminder sent}}
      - {read: {role: status}, pattern: 'reference (\S+)', as: reference}
  - {repeat: [{click: Continue}], until: {text: All set}, max: 10}
success: {text: All set}
