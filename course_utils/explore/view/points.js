// A scene's points: what each is called, its colour, its neighbours, and finding one by name.

const GREY = "#999999";

/** @param {string} text */
const unpacked = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

/** @param {number} value */
export const rounded = (value) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** @param {string} name */
const folded = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

export class Points {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.xyz = new Float32Array(unpacked(scene.xyz));
    this.count = this.xyz.length / 3;
    this.nearest = new Int32Array(unpacked(scene.nearest));
    this.values = scene.colorings.map(({ values }) => new Float32Array(unpacked(values)));
    this.foldedNames = (scene.names ?? []).map(folded);
  }

  /** @param {number} row */
  name(row) {
    return this.scene.names?.[row] ?? `row ${row}`;
  }

  /** @param {number} row */
  neighbors(row) {
    const k = this.nearest.length / this.count;
    return row < 0 ? [] : [...this.nearest.subarray(row * k, (row + 1) * k)];
  }

  /** @param {number} row @param {number} coloring */
  label(row, coloring) {
    const [{ groups, range }, value] = [this.scene.colorings[coloring], this.values[coloring][row]];
    if (range && !Number.isNaN(value)) return rounded(range[0] + value * (range[1] - range[0]));
    return groups?.[value] ?? "(missing)";
  }

  /** The palette's black is the page's own ink, so that it shows in a dark theme.
   * @param {number} group @param {string} ink */
  groupColor(group, ink) {
    return (this.scene.palette[group] ?? GREY).replace("#000000", ink);
  }

  /** The rows to draw in each colour. @param {number} coloring @param {string} ink */
  byColor(coloring, ink) {
    /** @type {Map<string, number[]>} */
    const rows = new Map([[GREY, []]]); // first, so that it lies underneath
    const { scale } = this.scene;
    for (let row = 0; row < this.count; row++) {
      const value = this.values[coloring]?.[row] ?? 0;
      const isAmount = this.scene.colorings[coloring]?.range;
      const color = isAmount ? (scale[Math.round(value * (scale.length - 1))] ?? GREY) : this.groupColor(value, ink);
      (rows.get(color) ?? rows.set(color, []).get(color))?.push(row);
    }
    return rows;
  }

  /** The rows with just this name, and the others whose names hold it. @param {string} query */
  find(query) {
    const wanted = folded(query);
    const holding = [...this.foldedNames.keys()].filter((row) => wanted && this.foldedNames[row].includes(wanted));
    return {
      exact: holding.filter((row) => this.foldedNames[row] === wanted),
      partial: holding.filter((row) => this.foldedNames[row] !== wanted),
    };
  }
}
