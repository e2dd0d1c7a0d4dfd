# The short and loose spellings of format version 1.
---
goal: Water the tomatoes
start: {{garden}}/beds
scope: {origins: https://garden.example/, effects: Submit, read: photos, write: []}
inputs:
  garden: https://garden.example
  gate: {secret: yes}
steps:
  - &water
    click: {role: a, name: Water}
    timeout: 5
  - <<: *water
    timeout: 1.5 min
  - fill: {role: input, name: Litres}
    value: {{ gate }}
    expect: null
  - fill: Remark
    value: null
  - select: {role: Dropdown}
    value: []
  - press: ctrl+a
  - scroll: Down
  - back
  - reload:
success: {text: {{garden}}}
budget: {seconds: 2m}
