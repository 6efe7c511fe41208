// The canvas. The dots are drawn once for each view; what the pointer changes is drawn over a copy of them.
/** @import { Camera } from "./camera.js" */
/** @import { Points } from "./points.js" */

const MOST_ROUND_DOTS = 8000; // beyond this, squares: they are quicker, and too small to tell apart
const MOST_NAMES_TRIED = 1500;
const LINE_HEIGHT = 17;

/** @param {HTMLCanvasElement} canvas @param {Camera} camera */
function penFor(canvas, camera) {
  const density = (devicePixelRatio * canvas.getBoundingClientRect().width) / camera.width || devicePixelRatio;
  [canvas.width, canvas.height] = [Math.round(camera.width * density), Math.round(camera.height * density)];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(density, density);
  return pen;
}

export class Picture {
  /** @param {HTMLCanvasElement} canvas @param {Points} points @param {Camera} camera @param {Choices} choices */
  constructor(canvas, points, camera, choices) {
    this.canvas = canvas;
    this.points = points;
    this.camera = camera;
    this.choices = choices;
    this.dots = document.createElement("canvas");
    this.colors = { key: "", rows: new Map() };
  }

  drawDots() {
    const { camera, choices, points } = this;
    const ink = getComputedStyle(this.canvas).color;
    const key = `${choices.coloring} ${ink}`;
    if (key !== this.colors.key) this.colors = { key, rows: points.byColor(choices.coloring, ink) };
    camera.project();
    const [pen, selected] = [penFor(this.dots, camera), new Set(choices.selection)];
    const nSeen = camera.x.reduce((sum, _, row) => sum + Number(camera.sees(row)), 0);
    const radius = Math.min(Math.max(110 / Math.sqrt(nSeen + 300), 0.7), 5);
    for (const [color, rows] of this.colors.rows) {
      pen.fillStyle = color;
      for (const row of rows) {
        if (!camera.sees(row)) continue;
        pen.globalAlpha = selected.size && !selected.has(row) ? 0.15 : 0.85;
        if (nSeen > MOST_ROUND_DOTS) pen.fillRect(camera.x[row] - radius, camera.y[row] - radius, 2 * radius, 2 * radius);
        else this.circle(pen, row, radius).fill();
      }
    }
  }

  /** The dots, and over them the lasso, the chosen point with its neighbours, and as many names as fit. */
  drawMarks() {
    const { camera, choices, points } = this;
    const [pen, style] = [penFor(this.canvas, camera), getComputedStyle(this.canvas)];
    const chosen = choices.pointed >= 0 ? choices.pointed : choices.pinned;
    const neighbors = points.neighbors(chosen);
    pen.globalAlpha = neighbors.length ? 0.55 : 1;
    pen.drawImage(this.dots, 0, 0, camera.width, camera.height);
    [pen.globalAlpha, pen.strokeStyle, pen.lineWidth] = [1, style.color, 1];
    pen.beginPath();
    for (const [x, y] of choices.lasso) pen.lineTo(x, y);
    for (const row of neighbors) {
      pen.moveTo(camera.x[chosen], camera.y[chosen]);
      pen.lineTo(camera.x[row], camera.y[row]);
    }
    pen.stroke();
    pen.lineWidth = 2;
    for (const row of neighbors) this.circle(pen, row, 5).stroke();
    if (chosen >= 0) this.circle(pen, chosen, 8).stroke();
    [pen.font, pen.textBaseline, pen.lineJoin] = [`13px ${style.fontFamily}`, "middle", "round"];
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [style.color, style.backgroundColor, 4];
    this.drawNames(pen, chosen, neighbors);
  }

  /** Each takes the first free place round its dot. A neighbour whose name has none may still show its number.
   * @param {CanvasRenderingContext2D} pen @param {number} chosen @param {number[]} neighbors */
  drawNames(pen, chosen, neighbors) {
    const { camera, points } = this;
    /** @type {number[][]} */
    const taken = [];
    /** @param {number} row @param {string} whole */
    const write = (row, whole) => {
      const text = whole.length > 30 ? `${whole.slice(0, 29)}…` : whole;
      const width = pen.measureText(text).width;
      const places = [0, -1, 1].flatMap((line) =>
        [10, -10 - width].map((dx) => [camera.x[row] + dx, camera.y[row] + line * LINE_HEIGHT]),
      );
      const free = places.slice(0, row === chosen || neighbors.includes(row) ? 6 : 2).find(([x, y]) => {
        if (x < 0 || x + width > camera.width || y < 8 || y > camera.height - 8) return false;
        return !taken.some(([left, right, at]) => x < right + 6 && left < x + width + 6 && Math.abs(y - at) < LINE_HEIGHT);
      });
      if (!free) return false;
      taken.push([free[0], free[0] + width, free[1]]);
      pen.strokeText(text, free[0], free[1]);
      pen.fillText(text, free[0], free[1]);
      return true;
    };
    const hasNames = points.scene.names !== null;
    if (chosen >= 0 && hasNames) write(chosen, points.name(chosen));
    for (const [rank, row] of neighbors.entries()) {
      if (!(hasNames && write(row, `${rank + 1}. ${points.name(row)}`))) write(row, `${rank + 1}`);
    }
    if (!hasNames || neighbors.length) return;
    for (let row = 0, tried = 0; row < points.count && tried < MOST_NAMES_TRIED && taken.length < 60; row++) {
      if (row === chosen || !camera.sees(row)) continue;
      write(row, points.name(row));
      tried++;
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} row @param {number} radius */
  circle(pen, row, radius) {
    pen.beginPath();
    pen.arc(this.camera.x[row], this.camera.y[row], radius, 0, 2 * Math.PI);
    return pen;
  }
}
