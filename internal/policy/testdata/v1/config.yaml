version: 1
origins: [https://git.example.com, "*.example.org", localhost:3000]
effects: [submit, send]
read: ~/Documents
write: []
programs:
  - gedit
env: [SHOP_*]
secrets: {SHOP_PASSWORD: [http://127.0.0.1:3000]}
cdp: http://127.0.0.1:9222
keep_days: 90
