version: 1
goal: Find the page about quinces
start: https://garden.example/
browser:
  attach: true
result_fields: jev-gui-delegate
scope:
  origins: [https://garden.example]
  actions: [fill, click, press]
  effects: [none, local]
  confirm_risky: true
inputs:
  words: quince
success:
  - {url_path: /plants/quince}
budget: {seconds: 180, steps: 40, model_calls: 8}
