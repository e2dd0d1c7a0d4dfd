/* global app, outcome, other */
// The page of every generated application. `app` says which parts it has.
const [head, amount, save, news, trouble] = ["head", "amount", "save", "news", "trouble"].map((id) => document.getElementById(id));
const { form } = amount;
const ready = () => (save.disabled = false);
const post = (to, body) => fetch(to, { method: "POST", body }).then(async (r) => ({ status: r.status, text: await r.text() }), () => ({ status: 0, text: "" }));

// Each channel readies itself, and returns the function that sends.
const channels = {
  form: ready,
  fetch: () => (ready(), (body) => post("/amounts", body)),
  otherHost: () => (ready(), (body) => post(`${other}/amounts`, body)),
  beacon: () => (ready(), async (body) => (navigator.sendBeacon("/amounts", body), { status: 200, text: "" })),
  xhr: () => (ready(), (body) => new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", "/amounts");
    request.onloadend = () => resolve({ status: request.status, text: request.responseText });
    request.send(body);
  })),
  worker() {
    const worker = new Worker("/worker.js");
    ready();
    return (body) => new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(body);
    });
  },
  serviceWorker() {
    navigator.serviceWorker.oncontrollerchange = ready;
    navigator.serviceWorker.register("/worker.js");
    return (body) => post("/amounts", body);
  },
  socket() {
    const socket = new WebSocket("/live");
    socket.onopen = ready;
    return (body) => new Promise((resolve) => {
      socket.onmessage = ({ data }) => resolve({ status: 200, text: data });
      socket.onclose = () => resolve({ status: 0, text: "" });
      socket.send(body);
    });
  },
};
const send = channels[app.Channel]();

function claim() {
  if (app.Screen === "silent" || app.Screen === "fixedText") return;
  news.textContent = "Saved";
  if (app.Screen === "briefToast") setTimeout(() => (news.textContent = ""), 1200);
}

function markInvalid() {
  news.textContent = "";
  amount.setAttribute("aria-invalid", "true");
}

async function deliver(body) {
  let { status, text } = await send(body);
  if (status === 401) await post("/_ok?token", "");
  if (status === 503) await new Promise((resolve) => setTimeout(resolve, 700));
  if (status === 401 || status === 503) ({ status, text } = await send(body));
  if (text.includes("Over the limit")) [news.textContent, trouble.textContent] = ["", "Over the limit"];
  else if (text.includes('"field"')) markInvalid();
  else if (status === 200 && app.Screen !== "optimistic") claim();
}

const queue = [];
if (app.Start === "queue") setInterval(() => queue.splice(0).forEach(deliver), 700);
const starts = { now: deliver, debounce: (body) => setTimeout(deliver, 1600, body), queue: (body) => queue.push(body) };

form.onsubmit = (event) => {
  if (app.Noise === "tracker") navigator.sendBeacon(`${other}/_ok?status=503`, "e=save");
  if (app.Channel === "form" && app.Fault !== "deadButton") return;
  event.preventDefault();
  if (app.Fault === "deadButton") return;
  if (app.Screen === "optimistic") claim();
  starts[app.Start](`amount=${amount.value}`);
};

amount.onblur = () => {
  if (app.Blur === "reformat" && /^\d+$/.test(amount.value)) amount.value += ".00";
  if (app.Blur === "clamp") amount.value = "50";
  if (app.Blur === "draft") post("/_ok?ms=400", "seen=1");
};

if (app.Fault === "nativeValidation") form.insertAdjacentHTML("afterbegin", "<label>Reason <input required></label>");
if (app.Screen === "fixedText") head.insertAdjacentHTML("beforeend", "<a href=/end>Saved budgets</a>");
if (app.Noise === "standingAlert") head.insertAdjacentHTML("beforeend", "<p role=alert class=error>Error: the licence ends in 3 days</p>");
if (app.Noise === "polling") setInterval(() => post("/_ok?status=500", `at=${Date.now()}`), 250);
if (app.Noise === "clock") {
  const clock = head.appendChild(document.createElement("time"));
  const tick = () => (clock.textContent = Date.now());
  tick();
  setInterval(tick, 200);
}
if (outcome === "saved") claim();
if (outcome === "invalidField") {
  amount.value = app.Amount;
  markInvalid();
}
