goal: Archive a drawing on a canvas
start: http://127.0.0.1:3000/board
steps:
  - click: {see: Archive, within: Sketch 2}
    expect: {see: Archived}
success:
  - see: Archived
