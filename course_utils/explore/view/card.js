// The words beside the map. Everything is added as text, so that no name can be taken for HTML.
import { rounded } from "./points.js";
/** @import { Points } from "./points.js" */

/** @param {string} tag @param {(string | Node)[]} contents */
export function element(tag, ...contents) {
  const made = document.createElement(tag);
  made.append(...contents);
  return made;
}

/** @param {string} background */
function swatch(background, className = "swatch") {
  return Object.assign(element("span"), { className, style: `background: ${background}` });
}

/** @param {Points} points @param {number} coloring */
export function legend(points, coloring) {
  const { groups, range } = points.scene.colorings[coloring] ?? {};
  const { palette, scale } = points.scene;
  if (range) return [rounded(range[0]), swatch(`linear-gradient(to right, ${scale})`, "scale"), rounded(range[1])];
  const shown = (groups ?? []).slice(0, palette.length + 1);
  return shown.map((name, group) =>
    element("span", swatch(points.groupColor(group, "currentColor")), group < palette.length ? name : "(others)"),
  );
}

/** @param {Points} points @param {HTMLImageElement} loaded @param {number} row */
function thumbnail(points, loaded, row) {
  if (!points.scene.sheet) return "";
  const { width, height, columns } = points.scene.sheet;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(loaded, -(row % columns) * width, -Math.floor(row / columns) * height);
  return canvas;
}

/** A point, its labels, and its true neighbours in order.
 * @param {Points} points @param {HTMLImageElement} sheet @param {number} row @param {number} coloring */
export function pointCard(points, sheet, row, coloring) {
  const labels = points.scene.colorings.map(({ title }, n) => element("div", `${title}: ${points.label(row, n)}`));
  /** @param {number} other */
  const item = (other) => {
    const group = points.scene.colorings[coloring]?.groups ? ` (${points.label(other, coloring)})` : "";
    return element("li", thumbnail(points, sheet, other), points.name(other), group);
  };
  const items = points.neighbors(row).map(item);
  const list = items.length ? [element("p", "Nearest in the data:"), element("ol", ...items)] : [];
  return [element("b", thumbnail(points, sheet, row), points.name(row)), ...labels, ...list];
}

/** @param {Points} points @param {Choices} choices @param {string[]} setApart */
export function selectionCard(points, { selection, coloring }, setApart) {
  const sizes = new Map();
  for (const row of points.scene.colorings[coloring]?.groups ? selection : []) {
    sizes.set(points.label(row, coloring), (sizes.get(points.label(row, coloring)) ?? 0) + 1);
  }
  const largest = [...sizes].sort((a, b) => b[1] - a[1]).slice(0, 4);
  const features = element("ul", ...setApart.map((line) => element("li", line)));
  return [
    element("b", `${selection.length} selected`),
    ...largest.map(([group, size]) => element("div", `${group}: ${size}`)),
    ...(setApart.length ? [element("p", "Against the rest, in standard deviations:"), features] : []),
  ];
}
