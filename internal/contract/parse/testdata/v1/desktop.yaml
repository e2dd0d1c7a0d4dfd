goal: The note is copied
start: {launch: [gedit, notes.txt]}
steps:
  - close_window: true
  - switch_to: {window: Ledger, process: 412}
  - switch_to: {url: https://example.com/notes}
success: {text: Saved}
