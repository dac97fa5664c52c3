// Entering a puzzle without its text: an editor for each drawing, number and list that sets it.

import { button, counter, fill, h } from "./dom";
import type { Part, Reading } from "./engine";
import { t } from "./strings";
import { type Layout, type Place, Surface } from "./surface";

const SIDES: [number, number] = [2, 30];
const ROOM_MARKS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const TINTS = 8;

export const isDrawing = ({ form }: Part): boolean => form === "clues" || form === "grid" || form === "rooms";
const shapeOf = ({ cells }: Part): [number, number] => [cells.length, cells[0].length];
const isNumber = (sign: string): boolean => /^\d+$/.test(sign);
const sized = <Item>(items: Item[], length: number, more: Item): Item[] => Array.from({ length }, (_, at) => items[at] ?? more);

/** The sign of a cell that has nothing in it. `seen` is every sign that the drawing has had. */
function blankOf({ form, legend }: Part, seen: string[]): string {
  if (form === "rooms") return ROOM_MARKS[0];
  return form === "clues" || seen.includes(".") || legend.length === 0 ? "." : legend[0];
}

/** The signs on a drawing's keys, but for its blank. */
function signsOf(part: Part, seen: string[], outline?: Reading): string[] {
  if (part.form === "rooms") {
    const used = [...new Set(part.cells.flat())].sort();
    return [...used, ...ROOM_MARKS.filter((mark) => !used.includes(mark)).slice(0, 1)];
  }
  const blank = blankOf(part, seen);
  // A `.` that the legend does not explain is 0 already.
  const hasZero = part.form === "clues" || part.legend.includes(blank);
  const digits = seen.some(isNumber) || part.legend.length === 0 ? [..."0123456789"].slice(hasZero ? 0 : 1) : [];
  const signs = outline?.grid?.clue_signs[part.name] ?? [...digits, ...part.legend, ...seen.filter((sign) => !isNumber(sign))];
  return [...new Set(signs)].filter((sign) => sign !== blank);
}

/** A drawing with its signs written out, for when the picture does not show it. */
export function bareLayout(part: Part, signs: string[], blank: string): Layout {
  const [rows, columns] = shapeOf(part);
  const place = (sign: string, row: number, column: number): Place => {
    const isBlank = sign === blank && part.form !== "rooms";
    const look = isBlank ? "" : sign === "#" ? "wall" : `tint${sign.codePointAt(0)! % TINTS}`;
    return { x: column + 0.5, y: row + 0.5, name: t.place(row + 1, column + 1), signs, sign: isBlank ? undefined : sign, written: isBlank ? "" : sign, look };
  };
  return { size: [columns, rows], side: 1, places: part.cells.flatMap((cells, row) => cells.map((sign, column) => place(sign, row, column))) };
}

export const fitsPicture = (part: Part, outline?: Reading): boolean => String(shapeOf(part)) === String([outline?.grid?.rows, outline?.grid?.columns]);

interface Editor { element: HTMLElement; show(outline?: Reading): void }

export class Setting {
  readonly element = h("div", { class: "setting" });
  private parts: Part[] = [];
  private editors: Editor[] = [];
  private outline?: Reading;

  /**
   * `onChange` is told of parts whose cells have changed. `seen` keeps, for each drawing, the signs that it has had, so
   * that an emptied one still has their keys.
   */
  constructor(private readonly name: () => string, private readonly seen: Record<string, string[]>, private readonly onChange: (parts: Part[], isReplacement?: boolean) => void) {}

  /** Takes the parts of a text that was changed elsewhere. */
  load(parts: Part[]): void {
    this.parts = parts;
    for (const { name, cells } of parts.filter(isDrawing)) this.seen[name] = [...new Set([...this.seenIn(name), ...cells.flat()])];
    const rank = (part: Part) => Number(!isDrawing(part));
    this.editors = [...parts].sort((a, b) => rank(a) - rank(b)).map((part) => this.editorOf(part));
    const canEmpty = parts.some((part) => isDrawing(part) || part.axis !== null);
    fill(this.element, canEmpty && h("div", { class: "row" }, button(t.emptyGrid, () => this.empty())), this.editors.map((editor) => editor.element));
  }

  /** The outline is of the text as it stands, and is missing while that has an error. */
  show(outline?: Reading): void {
    this.outline = outline;
    this.editors.forEach((editor) => editor.show(outline));
  }

  private seenIn(name: string): string[] {
    return Array.isArray(this.seen[name]) ? this.seen[name] : [];
  }

  private change(parts: Part[], isReplacement = false): void {
    this.onChange(parts, isReplacement);
    this.show(this.outline);
  }

  /** A list for a row or column that has nothing in it yet. */
  private static noughts({ cells }: Part): string[] {
    return cells.every((row) => row.length === cells[0].length) ? cells[0].map(() => "0") : ["0"];
  }

  private empty(): void {
    const emptied = this.parts.filter((part) => isDrawing(part) || part.axis !== null);
    for (const part of emptied) {
      const blank = blankOf(part, this.seenIn(part.name));
      const noughts = Setting.noughts(part);
      part.cells = part.cells.map((row) => (isDrawing(part) ? row.map(() => blank) : noughts));
    }
    this.change(emptied, true);
  }

  /** The parts whose size goes with this one's: drawings that are alike, and the lists in the margins. */
  private sizedWith(part: Part): Part[] {
    const likeness = (own: Part) => String([own.form, own.legend, shapeOf(own)]);
    const first = this.parts.find(isDrawing);
    const isMain = !first || part.axis !== null || likeness(part) === likeness(first);
    const leader = isMain && first ? first : part;
    return this.parts.filter((own) => (isDrawing(own) ? likeness(own) === likeness(leader) : isMain && own.axis !== null));
  }

  /** `undefined` unless the part is the first of those that have one size. */
  private sizeCounters(part: Part): Editor | undefined {
    const together = this.sizedWith(part);
    if (!(part.is_resizable || part.axis !== null) || (together.find(isDrawing) ?? together[0]) !== part) return;
    const lengthOn = (axis: number) => (isDrawing(part) ? shapeOf(part)[axis] : (together.find((own) => own.axis === axis)?.cells.length ?? 0));
    const resize = (axis: number, length: number) => {
      for (const own of together) {
        const blank = blankOf(own, this.seenIn(own.name));
        if (isDrawing(own)) own.cells = axis === 0 ? sized(own.cells, length, own.cells[0].map(() => blank)) : own.cells.map((row) => sized(row, length, blank));
        else if (own.axis === axis) own.cells = sized(own.cells, length, Setting.noughts(own));
      }
      this.change(together);
    };
    const counters = [t.rows, t.columns].map((label, axis) => counter(label, h("span", {}, label), SIDES, (length) => resize(axis, length)));
    return { element: h("div", { class: "counters wide" }, counters.map((own) => own.element)), show: () => counters.forEach((own, axis) => own.show(lengthOn(axis))) };
  }

  private editorOf(part: Part): Editor {
    const label = t.part(this.name(), part.name);
    if (part.form === "number") {
      const own = counter(label, h("span", {}, label), [0, 999_999], (value) => this.change([Object.assign(part, { cells: [[String(value)]] })]));
      return { element: h("div", { class: "counters wide" }, own.element), show: () => own.show(Number(part.cells[0][0])) };
    }
    const editors = [this.sizeCounters(part), isDrawing(part) ? this.drawingEditor(part, label) : this.listEditor(part, label)].filter((own) => own !== undefined);
    return { element: h("section", {}, h("h3", {}, label), editors.map((own) => own.element)), show: (outline) => editors.forEach((own) => own.show(outline)) };
  }

  private drawingEditor(part: Part, label: string): Editor {
    const blank = blankOf(part, this.seenIn(part.name));
    const surface = new Surface(label, (at, sign = blank) => {
      const columns = part.cells[0].length;
      part.cells = part.cells.map((row, own) => row.map((old, column) => (own * columns + column === at ? sign : old)));
      this.change([part]);
    });
    const show = (outline?: Reading) => {
      const signs = signsOf(part, this.seenIn(part.name), outline);
      const layout = { ...bareLayout(part, signs, blank), takesNumbers: signs.includes("9") && part.form === "grid", wantsKeys: part.form === "rooms" };
      const grid = outline?.grid;
      // Only a lone drawing is sure to be what the picture shows.
      if (!grid || part.form === "rooms" || !fitsPicture(part, outline) || this.parts.filter(isDrawing).length > 1) return surface.show(layout);
      const onPicture = (place: Place) => ({ ...place, x: grid.origin[0] + grid.side * place.x, y: grid.origin[1] + grid.side * place.y, written: "", look: "" });
      surface.show({ ...layout, svg: outline.picture, size: grid.size, side: grid.side, places: layout.places.map(onPicture) });
    };
    return { element: surface.element, show };
  }

  /** A field for each list. Anything but a digit parts two numbers, since a phone's number keys have no space. */
  private listEditor(part: Part, label: string): Editor {
    const element = h("div", { class: "lists" });
    const numbersIn = (input: HTMLInputElement) => (input.value.match(/\d{1,9}/g) ?? []).map((digits) => String(Number(digits)));
    let inputs: HTMLInputElement[] = [];
    const field = (at: number) => {
      const oninput = () => this.change([Object.assign(part, { cells: inputs.map(numbersIn) })]);
      return h("input", { inputmode: "decimal", "aria-label": part.form === "list" ? label : `${label}${t.comma}${at + 1}`, oninput });
    };
    const show = () => {
      if (inputs.length !== part.cells.length) {
        inputs = part.cells.map((_, at) => field(at));
        fill(element, inputs.map((input, at) => h("div", { class: "row spread" }, part.form === "lists" && h("span", { "aria-hidden": "true" }, String(at + 1)), input)));
      }
      inputs.forEach((input, at) => String(numbersIn(input)) !== String(part.cells[at]) && (input.value = part.cells[at].join(" ")));
    };
    return { element, show };
  }
}
