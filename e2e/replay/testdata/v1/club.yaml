version: 1
goal: "Change a member's details"
start: http://club.test/
inputs:
  nickname: Skipper
  plan: Gold
steps:
  - click: {name: Edit, within: Bob}
  - fill: Nickname
    value: "{{nickname}}"
  - select: Plan
    value: "{{plan}}"
  - check: Newsletter
  - click: Save
    effect: submit
    expect: {text: "Saved Bob as {{nickname}}"}
success:
  - {text: "Saved Bob as {{nickname}}"}
