// Input that goes by place alone, for what only pixels show.

/**
 * Guards whatever is at a point, or says in which frame to go on looking.
 * @param {Point & {device?: string}} at
 * @returns {Point & {frame?: string} | {why: string}}
 */
function prepareAt({ x, y, device }) {
  const el = elementAt(x, y);
  if (!el) return { why: "outside the window" };
  if (roleOf(el) === "iframe") {
    const [left = 0, top = 0] = boxOf(el, false);
    return { frame: frameNames.get(el) ?? "?", x: x - left, y: y - top };
  }
  if (isDisabled(el)) return { why: "disabled" };
  if (device) raiseGuard(el, {}, device);
  return { x, y };
}
