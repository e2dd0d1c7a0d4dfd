# The keys that compare to the letter. Files in this folder never change.
goal: Renew the atlas
start: https://library.example/loans
browser: {attach: true, tab: "17"}
result_fields: jev-gui-delegate
scope: {labels: [Renew, Return], confirm_risky: true}
steps:
  - scroll: down
    by: 250
    in: {role: list, name: Loans, exact: true}
    expect: {attribute: scroll_top, compare: ge, value: 250, in: {role: list, name: Loans, exact: true}}
  - click: {role: button, name: Extend, exact: true, frame: "https://library.example/atlas", otherwise: keep the book longer}
    intent: Renew the loan
    allow: {name: Renew, url: "https://library.example/loans"}
success:
  - {text: Renewed, exact: true, in: {role: status}}
  - {url_path: /loans/7, url_under: /loans, url_query: {renewed: "1"}}
  - tabs: 1
pause:
  - text: A fine is due
