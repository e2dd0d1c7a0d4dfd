goal: The note is begun
start: {launch: [gedit]}
steps:
  - {type: {focused: true}, value: Hello}
success: {text: Hello}
