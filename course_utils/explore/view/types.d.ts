/** What `scene.py` sends. Arrays of numbers are little-endian, in base64. */
interface Scene {
  dimensions: number;
  xyz: string; // N x 3 float32, from -1 to 1
  nearest: string; // N x K int32: each point's neighbours in the data
  names: string[] | null;
  /** Each point's value is its group's number (-1 if missing), or its place in the range, from 0 to 1. */
  colorings: { title: string; values: string; groups?: string[]; range?: [number, number] }[];
  sheet: { address: string; width: number; height: number; columns: number } | null;
  palette: string[];
  scale: string[];
}

/** What the reader has chosen. A row of -1 is none. */
interface Choices {
  coloring: number;
  pointed: number;
  pinned: number;
  selection: number[];
  lasso: [number, number][];
}
