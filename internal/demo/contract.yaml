goal: Report the printer, and take the Wi-Fi ticket
start: http://helpdesk.test/login
inputs:
  subject: Printer is on fire
  password: {value: tulip-canal-42, secret: true}  # kept out of results; a real one: {env: NAME}
steps:
  - {fill: username, value: alice}                 # finds "Username or email"
  - {fill: Password, value: "{{password}}"}
  - click: Sign in                                 # there are two; the filled form's wins
    expect: {title: Tickets}
  - click: new ticket
  - {fill: Subject, value: "{{subject}}"}
  - {select: Priority, value: High}
  - check: email me                                # finds "Email me when it changes"
  - click: Create ticket
    effect: submit                                 # sent at most once
    expect: {text: was created}
  - click: {name: Take, within: Wi-Fi}             # that row's button
    effect: submit
    expect: {text: is yours}
  - {read: {role: table}, as: tickets}
success:
  - text: "{{subject}}"
  - absent: {name: Take, within: Wi-Fi}
