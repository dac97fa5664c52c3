// A balloon puzzle as the page edits it.

export const BLOCKED = -1;
export const LIFTS = [1, 2, 3, 4, 5, 6];
export const LONGEST_SIDE = 8;

export interface Board {
  width: number;
  /** Row by row: blocked, 0, or the lift of a balloon that the player has placed. */
  cells: number[];
  /** For each of the lifts, placed balloons included. */
  stock: number[];
}

export const height = (board: Board): number => board.cells.length / board.width;

export function emptyBoard(rows: number, columns: number): Board {
  return { width: columns, cells: Array(rows * columns).fill(0), stock: LIFTS.map(() => 0) };
}

const fiveWide = (drawing: string, stock: number[]): Board => ({ width: 5, cells: [...drawing.replaceAll(" ", "")].map((sign) => (sign === "#" ? BLOCKED : 0)), stock });

/** What a visitor sees first. */
export const FIRST_LEVEL = fiveWide("..... .###. .###. .###. .....", [1, 3, 2, 0, 0, 2]);

/** Small boards with which the engine warms up. The sparse ones take other ways through it than the full one. */
export const REHEARSALS = [
  fiveWide("#.... .###. ..#.# ##### #.#..", [3, 2, 2, 0, 0, 1]),
  fiveWide("##.## ##### .#### ###.# #.#.#", [2, 2, 0, 0, 0, 0]),
  fiveWide("#.### ##### ##.## ##### ###.#", [0, 0, 2, 0, 0, 0]),
  fiveWide("##### ##.## #.##. ##### ##.##", [0, 0, 2, 0, 0, 2]),
];

/** From the engine's pairs of a lift and its count. Lifts that the page does not have are left out. */
export const stockOf = (pairs: [number, number][]): number[] => LIFTS.map((lift) => pairs.find(([own]) => own === lift)?.[1] ?? 0);

export function isBoard(value: unknown): value is Board {
  const board = value as Board | undefined;
  const within = (least: number, most: number) => (number: number) => Number.isInteger(number) && least <= number && number <= most;
  if (!Array.isArray(board?.cells) || !Array.isArray(board.stock) || board.stock.length !== LIFTS.length) return false;
  return [board.width, height(board)].every(within(1, LONGEST_SIDE)) && board.cells.every(within(BLOCKED, 6)) && board.stock.every(within(0, 99));
}

export function lever(index: number, length: number): number {
  return index - Math.floor(length / 2) + Number(length % 2 === 0 && index >= length / 2);
}

/** Of the placed balloons: the rows' and the columns'. Negative is up, or left. */
export function torques(board: Board): [number, number] {
  const total = (arm: (at: number) => number) => board.cells.reduce((sum, lift, at) => sum + Math.max(lift, 0) * arm(at), 0);
  return [total((at) => lever(Math.floor(at / board.width), height(board))), total((at) => lever(at % board.width, board.width))];
}

export const placed = (board: Board, lift: number): number => board.cells.filter((cell) => cell === lift).length;

export function toYaml(board: Board): string {
  let rows = "";
  let stock = "";
  board.cells.forEach((cell, at) => {
    rows += `${at % board.width ? "" : "\n  "}${cell === BLOCKED ? "#" : cell || "."}`;
  });
  for (const lift of LIFTS) {
    if (board.stock[lift - 1] > 0) stock = `${lift}: ${board.stock[lift - 1]}${stock && ", "}${stock}`;
  }
  return `kind: balloon\nboard: |${rows}\nballoons: {${stock}}\n`;
}
