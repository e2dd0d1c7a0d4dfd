// Blanks frames for a moment, by animations, so that the document itself does not change.

/** @type {Animation[]} */
let veils = [];

/** @param {string[]} readable the browser's names of the frames that stay */
function veilFrames(readable) {
  const others = queryAll("iframe, frame, object, embed").filter((el) => frameNames.has(el) && !readable.includes(frameNames.get(el) ?? ""));
  veils = others.map((el) => el.animate({ visibility: ["hidden", "hidden"], clipPath: ["inset(50%)", "inset(50%)"] }, { fill: "both" }));
}

function unveilFrames() {
  for (const veil of veils.splice(0)) veil.cancel();
}
