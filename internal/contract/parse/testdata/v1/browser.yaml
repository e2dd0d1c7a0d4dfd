goal: The basket works on a German phone
start: https://shop.example/basket
browser:
  locale: de_DE
  timezone: Europe/Berlin
  color_scheme: dark
  device: Pixel 7
  headers: {X-Preview: "{{pass}}"}
  trust: certs/dev.pem
scope: {write: [shots]}
inputs: {pass: {env: PREVIEW_PASS}}
steps:
  - {screenshot: shots/basket.png, full_page: true}
success: [{text: Warenkorb}, {errors: 0}]
