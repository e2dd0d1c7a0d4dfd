- name: what timers, a request, a worker and an animation bring late is waited for
  page: |
    <style>#veil {position: fixed; inset: 0; background: white; visibility: hidden} #veil.on {visibility: visible; animation: lift 1ms 2.6s forwards} @keyframes lift {to {visibility: hidden}}</style>
    <div id=veil></div><button onclick="setTimeout(() => bring(a), 2600)">Timer</button>
    <button id=a hidden onclick="fetch('/_ok?ms=2600').then(() => bring(b))">Request</button>
    <button id=b hidden onclick="new Worker(window.URL.createObjectURL(new Blob(['setTimeout(postMessage, 2600, 1)']))).onmessage = (e) => { e.target.terminate(); bring(c) }">Worker</button>
    <button id=c hidden onclick="veil.className = 'on'">Animation</button><button onclick="saw('all')">Finish</button>
    <script>const bring = (el) => el.hidden = false</script>
  steps: "[{click: Timer}, {click: Request}, {click: Worker}, {click: Animation}, {click: Finish}]"
  saw: [all]
- name: a timer that is given as text is waited for
  page: <button id=a hidden onclick="saw('late')">Go on</button><script>setTimeout("a.hidden = false", 3000)</script>
  steps: "[{click: Go on}]"
  saw: [late]
- name: a cascade whose first level is drawn late is still one
  page: |
    <div role=combobox tabindex=0 aria-label=Town aria-controls=levels aria-expanded=false id=box onclick="ariaExpanded = true; setTimeout('levels.hidden = false', 300)">Choose</div>
    <div id=levels hidden style="position: absolute"><div role=option onclick="town.hidden = false">Fife</div>
    <div role=option id=town hidden onclick="box.textContent = 'Fife / Elie'; box.ariaExpanded = false; levels.hidden = true; saw('Elie')">Elie</div></div>
  steps: "[{select: Town, value: Fife / Elie}]"
  saw: [Elie]
