// Puts the parts together, for a saved page (`showMap`) and for a notebook (`render`).
import { Camera } from "./camera.js";
import { element, legend, pointCard, selectionCard } from "./card.js";
import { listen } from "./gestures.js";
import { Picture } from "./picture.js";
import { Points } from "./points.js";

const LAYOUT = `
  <div class="tools">
    <label class="find">Find <input type="search" placeholder="a name, then Enter"></label>
    <label class="color">Colour by <select></select></label>
    <label><input type="checkbox"> Lasso</label> <button>Reset</button>
  </div>
  <div class="sides">
    <canvas tabindex="0" role="application" aria-label="The map. Arrow keys move it, plus and minus zoom, 0 resets.
      Enter describes the point in the middle, S selects all that is in view, and Escape selects nothing."></canvas>
    <div class="card" aria-live="polite"></div>
  </div>
  <div class="legend"></div>`;
const HINT = "Point at a dot, or click to keep it. Drag to move. After a click, scroll or press + and − to zoom.";

/** @param {HTMLElement} root @param {Scene} scene @param {(rows: number[]) => void} [onSelect] */
export function showMap(root, scene, onSelect) {
  [root.className, root.innerHTML] = ["live-map", LAYOUT];
  root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys as its own
  const part = (/** @type {string} */ selector) => /** @type {any} */ (root.querySelector(selector));
  const [canvas, card, search, menu, lasso] = ["canvas", ".card", "[type=search]", "select", "[type=checkbox]"].map(part);
  /** @type {Choices} */
  const choices = { coloring: 0, pointed: -1, pinned: -1, selection: [], lasso: [] };
  const points = new Points(scene);
  const camera = new Camera(points.xyz, scene.dimensions === 3);
  const picture = new Picture(canvas, points, camera, choices);
  const sheet = Object.assign(new Image(), scene.sheet ? { src: scene.sheet.address } : {});
  /** @type {{ frame: number, hasMoved: boolean, setApart: string[], found: (Node | string)[] }} */
  const state = { frame: 0, hasMoved: true, setApart: [], found: [] };

  function words() {
    if (choices.pointed >= 0) return pointCard(points, sheet, choices.pointed, choices.coloring);
    if (choices.pinned >= 0) return pointCard(points, sheet, choices.pinned, choices.coloring);
    if (state.found.length) return state.found;
    return choices.selection.length ? selectionCard(points, choices, state.setApart) : [HINT];
  }

  function marked() {
    state.frame ||= requestAnimationFrame(() => {
      state.frame = 0;
      [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
      if (!camera.width) return; // not on the page, for now
      if (state.hasMoved) picture.drawDots();
      state.hasMoved = false;
      picture.drawMarks();
      const told = words();
      if (told[0] !== card.firstChild) card.replaceChildren(...told);
    });
  }

  function moved() {
    state.hasMoved = true;
    marked();
  }

  /** @param {number[]} rows */
  function select(rows) {
    [choices.selection, choices.pinned, state.found] = [rows, -1, []];
    onSelect?.(rows);
    moved();
  }

  /** @param {number} row */
  function goTo(row) {
    [choices.pinned, choices.pointed, state.found] = [row, -1, []];
    camera.goTo(row, points.neighbors(row));
    moved();
  }

  /** Only the very name leads straight to a point. Anything less is offered. */
  function find() {
    const { exact, partial } = points.find(search.value);
    if (exact.length === 1) return goTo(exact[0]);
    const offers = (exact.length ? exact : partial).slice(0, 12).map((row) => {
      const text = exact.length ? `${points.name(row)} (row ${row})` : points.name(row);
      return Object.assign(element("button", text), { onclick: () => goTo(row) });
    });
    const verdict = exact.length ? `${exact.length} points are called` : "No point is called";
    state.found = search.value.trim() ? [element("p", `${verdict} “${search.value}”.`), ...offers] : [];
    choices.pinned = choices.pointed = -1;
    marked();
  }

  function recolor() {
    choices.coloring = Math.max(menu.selectedIndex, 0);
    part(".legend").replaceChildren(...legend(points, choices.coloring));
    moved();
  }

  menu.append(...scene.colorings.map(({ title }) => new Option(title)));
  [part(".find").hidden, part(".color").hidden] = [!scene.names, !scene.colorings.length];
  menu.onchange = recolor;
  search.onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && find();
  part("button").onclick = () => {
    camera.reset();
    select([]);
  };
  listen(canvas, camera, choices, { moved, marked, select, isLassoOn: () => lasso.checked });
  canvas.ontransitionend = moved; // the theme has changed the ink
  new ResizeObserver(moved).observe(canvas);
  recolor();

  /** For what Python knows. @param {number[]} rows @param {string[]} setApart */
  return (rows, setApart) => {
    [choices.selection, state.setApart] = [rows, setApart];
    moved();
  };
}

/** @param {{ model: any, el: HTMLElement }} widget */
function render({ model, el }) {
  const update = showMap(el, model.get("scene"), (rows) => {
    model.set("lassoed", rows);
    model.save_changes();
  });
  const follow = () => update(model.get("lassoed"), model.get("set_apart"));
  model.on("change:lassoed change:set_apart", follow);
  follow();
}

export default { render };
