// Answers the isolated script's questions about what only this world can see.

const CLICK_EVENTS = ["click", "mousedown", "mouseup", "pointerdown", "pointerup", "dblclick"];

/** @param {string} channel */
function start(channel) {
  const { CustomEvent, FocusEvent } = window;
  const send = EventTarget.prototype.dispatchEvent;
  /** @type {(topic: string, detail?: unknown) => void} */
  const tell = (topic, detail) => void apply(send, window, [new CustomEvent(channel + topic, { detail })]);

  // A second attachment to the same page must not wrap everything again.
  let first = true;
  const present = () => { first = false; };
  apply(listen, window, [`${channel}timers`, present, { once: true }]);
  tell("ask");
  if (!first) return;

  let asked = false;
  followTimers(() => {
    if (!asked) return;
    asked = false;
    tell("tick");
  });
  followRequests();
  followMessages((message) => tell("report", message));

  replacePickers(`${channel}action`);
  followDraggedFiles(() => tell("files"));
  blockPopups();

  /** @type {WeakSet<object>} */
  const clickable = new WeakSet();
  wrap(EventTarget.prototype, "addEventListener", (native, self, args) => {
    if (self && CLICK_EVENTS.includes(args[0])) clickable.add(self);
    outlook.hearsFocus ||= FOCUS_EVENTS.includes(args[0]);
    return apply(native, self, args);
  });
  const answerProbe = (/** @type {Event} */ event) => {
    const element = /** @type {HTMLElement} */ (event.composedPath()[0]);
    if (clickable.has(element) || element.onclick || element.onmousedown || element.onpointerdown) event.preventDefault();
  };
  const answerTimers = () => {
    asked = true;
    tell("timers", outstandingTimers());
    const timers = deferredWork();
    if (timers.length) tell("deferred", timers);
    tell("idle", timeUntilTimer());
    if (!hearsLeaving()) tell("deaf");
  };
  const answerDrawing = (/** @type {Event} */ event) => {
    if (frame.wanted) event.preventDefault();
    frame.wanted = false;
  };
  const answerBackground = (/** @type {Event} */ event) => {
    if (isBackground()) event.preventDefault();
  };
  const noteInput = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    running = null;
    lastSignOfLife = clock();
    noteActed();
  };
  const subscribe = () => {
    apply(listen, window, [`${channel}probe`, answerProbe, true]);
    apply(listen, window, [`${channel}ask`, answerTimers]);
    apply(listen, window, [`${channel}drawing`, answerDrawing]);
    apply(listen, window, [`${channel}background`, answerBackground]);
    apply(listen, window, [`${channel}action`, beginAction]);
    for (const type of ["pointerdown", "click", "keydown", "input"]) apply(listen, window, [type, noteInput, true]);
  };
  subscribe();
  // Rewriting a document drops every listener.
  for (const name of ["open", "write"]) {
    wrap(Document.prototype, name, (native, self, args) => {
      const result = apply(native, self, args);
      subscribe();
      return result;
    });
  }

  // Objects do not cross between worlds, but nodes do: the isolated script is
  // handed a loose node, and finds the new root by where that node then stands.
  const courier = document.createComment("");
  const { appendChild, removeChild } = Node.prototype;
  wrap(Element.prototype, "attachShadow", (native, self, args) => {
    const root = apply(native, self, args);
    apply(send, window, [new FocusEvent(`${channel}courier`, { relatedTarget: courier })]);
    apply(appendChild, root, [courier]);
    tell("root");
    apply(removeChild, root, [courier]);
    if (root.mode === "closed") apply(listen, root, [`${channel}probe`, answerProbe, true]);
    return root;
  });
}
