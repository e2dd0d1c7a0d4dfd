version: 1
goal: Label the seed tray
start: {window: Trays, process: 880}
result_fields: jev-gui-delegate
scope:
  origins: []
  programs: ["C:\\Tools\\trays.exe"]
  actions: [fill]
  effects: [none, local]
  labels: []
  confirm_risky: true
inputs:
  label: Leeks
steps:
  - fill: {role: textbox, id: "1004", exact: true}
    value: "{{label}}"
    id: label
    intent: Enter the label
    effect: none
    expect: {value: "{{label}}", in: {role: textbox, id: "1004", exact: true}}
success:
  - {exists: {name: "Tray: Leeks", exact: true}}
budget: {seconds: 180, steps: 40, model_calls: 8}
