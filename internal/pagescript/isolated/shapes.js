// Controls that are not boxes: the shapes of an SVG, and the areas of an image map.

/** @param {HTMLAreaElement} area @returns {Element | null} the picture that it is a part of */
function pictureOf(area) {
  const map = area.closest("map");
  return (map && queryAll("img[usemap]").find((img) => [map.name, map.id].includes(img.getAttribute("usemap")?.slice(1) ?? "") && isVisible(img))) ?? null;
}

/** @param {HTMLAreaElement} area @param {Area} picture @returns {Area} the box around it */
function boxOfArea(area, picture) {
  const numbers = area.coords.split(/[\s,;]+/).filter(Boolean).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const round = area.shape.toLowerCase().startsWith("circ");
  const xs = round ? [x - radius, x + radius] : numbers.filter((_, i) => i % 2 === 0);
  const ys = round ? [y - radius, y + radius] : numbers.filter((_, i) => i % 2 === 1);
  if (!numbers.length) return picture;
  return { left: picture.left + Math.min(...xs), right: picture.left + Math.max(...xs), top: picture.top + Math.min(...ys), bottom: picture.top + Math.max(...ys) };
}

/** @param {Area} box @returns {Point[]} its middle, and then points all over it */
function pointsAcross(box) {
  const shares = [0.5, 0.3, 0.7, 0.1, 0.9];
  return shares.flatMap((x) => shares.map((y) => ({ x: box.left + x * (box.right - box.left), y: box.top + y * (box.bottom - box.top) })));
}

/** @param {SVGGeometryElement} shape @returns {Point[]} points on its outline, and just inside or outside it */
function pointsAlong(shape) {
  const length = shape.getTotalLength();
  const matrix = shape.getScreenCTM();
  if (!length || !matrix) return [];
  const line = [0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875].map((share) => shape.getPointAtLength(share * length).matrixTransform(matrix));
  /** @type {[number, number][]} */
  const nudges = [[0, 0], [3, 0], [-3, 0], [0, 3], [0, -3]];
  return nudges.flatMap(([dx, dy]) => line.map(({ x, y }) => ({ x: x + dx, y: y + dy })));
}

/** @param {Element} el @param {Element} face @returns {Point[]} where else to try, if it is a shape */
function pointsOnShape(el, face) {
  if (el instanceof HTMLAreaElement) return pointsAcross(intersect(boxOfArea(el, rectOf(face)), rectOf(face)));
  if (!(el instanceof SVGElement)) return [];
  const shapes = [el, ...el.querySelectorAll("*")].filter((each) => each instanceof SVGGeometryElement).filter(isVisible).slice(0, 3);
  return [...pointsAcross(rectOf(el)), ...shapes.flatMap(pointsAlong)];
}

/** Whether words that let the pointer through lie on the shape that they name. @param {Element} el @param {Element} hit */
function labelsShape(el, hit) {
  const whole = closest(parentOf(el), (each) => holds(each, hit));
  return styleOf(el).pointerEvents === "none" && el instanceof SVGElement && whole instanceof SVGElement && whole.localName !== "svg"
    && squeeze(shownText(whole)).length <= 3 * squeeze(shownText(el)).length + 20 && !whole.querySelector(":scope > g > g > text");
}

/** @param {Element} el @returns {string | undefined} where a link leads, unless a script decides that */
function addressOf(el) {
  const href = (el.getAttribute("href") ?? el.getAttribute("xlink:href") ?? "").trim();
  return /^(#?|javascript:.*)$/is.test(href) || !URL.canParse(href, el.baseURI) ? undefined : new URL(href, el.baseURI).href;
}
