// Cells and edges to tap, laid over a picture or on their own, with the keys that write into them.
//
// A place with few signs goes through them as it is tapped. Any other is chosen by a tap, and then takes a key. A key
// that is pressed while no place is chosen stays down, and each tap then writes its sign.

import { button, fill, h, picture } from "./dom";
import { t } from "./strings";

/** A place with no more signs than this needs no keys. */
const MOST_CYCLED = 3;
/** A cell is never drawn smaller, in pixels. A larger grid scrolls. */
const LEAST_SIDE = 28;
const MOST_SIDE = 56;
const ERASE = "⌫";

export interface Place {
  /** Its centre, in the picture's units. */
  x: number;
  y: number;
  isEdge?: boolean;
  name: string;
  signs: string[];
  /** The sign that it has. */
  sign?: string;
  /** What is written on it, where the picture does not show its sign. */
  written?: string;
  look?: string;
}

export interface Layout {
  svg?: string | null;
  size: [number, number];
  side: number;
  places: Place[];
  /** Whether any whole number is a sign too. */
  takesNumbers?: boolean;
  /** Whether keys are wanted however few the signs are. */
  wantsKeys?: boolean;
}

export class Surface {
  private readonly sheet = h("div", { class: "sheet" });
  private readonly image = h("div");
  private readonly keys = h("div", { class: "row keys", role: "group", "aria-label": t.keys });
  readonly element: HTMLElement;
  private layout: Layout = { size: [1, 1], side: 1, places: [] };
  private buttons: HTMLButtonElement[] = [];
  private chosen?: number;
  private held?: string;

  /** `write` is given no sign where the place is to be emptied. */
  constructor(label: string, private readonly write: (at: number, sign?: string) => void) {
    this.element = h("div", { class: "surface" }, h("div", { class: "scroller", role: "group", "aria-label": label }, this.sheet), this.keys);
  }

  private get hasKeys(): boolean {
    const { takesNumbers, wantsKeys, places } = this.layout;
    return Boolean(takesNumbers || wantsKeys) || places.some((place) => place.signs.length > MOST_CYCLED);
  }

  private tap(at: number): void {
    const { signs, sign } = this.layout.places[at];
    if (!this.hasKeys) return this.write(at, signs[signs.indexOf(sign!) + 1]);
    if (this.held !== undefined) return this.put(at, this.held === sign ? ERASE : this.held);
    this.chosen = this.chosen === at ? undefined : at;
    this.mark();
  }

  private put(at: number, sign: string): void {
    const isAllowed = this.layout.places[at].signs.includes(sign) || (this.layout.takesNumbers && /^\d+$/.test(sign));
    if (sign === ERASE || isAllowed) this.write(at, sign === ERASE ? undefined : sign);
  }

  private press(sign: string): void {
    const { chosen } = this;
    this.chosen = undefined;
    if (chosen === undefined) this.held = this.held === sign ? undefined : sign;
    else this.put(chosen, sign);
    this.mark();
  }

  /** The arrows go to the nearest place in their direction, and other keys write. */
  private type(at: number, event: KeyboardEvent): void {
    const { places } = this.layout;
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const sign = ["Backspace", "Delete"].includes(event.key) ? ERASE : places[at].signs.find((own) => own.replace("×", "x").toLowerCase() === event.key.toLowerCase());
    if ((!way && sign === undefined) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!way) return this.put(at, sign!);
    const remoteness = places.map(({ x, y }) => {
      const [right, down] = [x - places[at].x, y - places[at].y];
      const ahead = right * way[0] + down * way[1];
      return ahead > 0 ? ahead + 0.9 * Math.abs(right * way[1] - down * way[0]) : Infinity;
    });
    const least = Math.min(...remoteness);
    if (least < Infinity) this.buttons[remoteness.indexOf(least)].focus();
  }

  private build({ size: [width, height], side, places }: Layout): void {
    const percent = (length: number, whole: number) => `${(100 * length) / whole}%`;
    const onfocus = (event: Event) => this.buttons.forEach((own) => (own.tabIndex = own === event.target ? 0 : -1));
    this.chosen = undefined;
    this.buttons = places.map(({ x, y }, at) => {
      const style = `left:${percent(x - side / 2, width)};top:${percent(y - side / 2, height)};width:${percent(side, width)};height:${percent(side, height)}`;
      return button("", () => this.tap(at), { style, tabindex: at ? -1 : 0, onfocus, onkeydown: (event: KeyboardEvent) => this.type(at, event) });
    });
    this.sheet.style.cssText = `aspect-ratio:${width}/${height};width:clamp(${(LEAST_SIDE * width) / side}px,100%,${(MOST_SIDE * width) / side}px)`;
    fill(this.sheet, this.image, this.buttons);
  }

  private buildKeys(signs: string[]): void {
    const number = h("input", { type: "number", inputmode: "numeric", min: 0, max: 999, placeholder: "10+", "aria-label": t.otherNumber });
    const useNumber = () => /^\d+$/.test(number.value) && this.press(number.value);
    const key = (sign: string) => button(sign, () => this.press(sign), { "data-sign": sign, "aria-label": sign === ERASE ? t.erase : t.key(t.sign(sign)) });
    if (!signs.includes(this.held!)) this.held = undefined;
    fill(this.keys, this.hasKeys && [...signs, ERASE].map(key), this.layout.takesNumbers && h("span", { class: "row" }, number, button(t.useNumber, useNumber)));
  }

  private mark(): void {
    this.layout.places.forEach(({ isEdge, name, sign, written = "", look = "" }, at) => {
      const own = this.buttons[at];
      own.className = `place ${isEdge ? "edge" : ""} ${at === this.chosen ? "chosen" : ""} ${look}`;
      own.setAttribute("aria-label", name + t.colon + (sign === undefined ? t.empty : t.sign(sign)) + (look.includes("wrong") ? t.comma + t.wrongOne : ""));
      if (this.hasKeys) own.setAttribute("aria-pressed", String(at === this.chosen));
      own.textContent = written;
    });
    for (const key of this.keys.querySelectorAll<HTMLElement>("[data-sign]")) key.setAttribute("aria-pressed", String(key.dataset.sign === this.held));
  }

  /** Buttons are made afresh only if the places or the signs are others, so that the focus stays. */
  show(layout: Layout): void {
    const shape = ({ size, places }: Layout) => String([size, places.map(({ x, y }) => [x, y])]);
    const signsOf = ({ places }: Layout) => [...new Set(places.flatMap((place) => place.signs))];
    const before = this.layout;
    this.layout = layout;
    if (shape(layout) !== shape(before)) this.build(layout);
    if (String(signsOf(layout)) !== String(signsOf(before)) || layout.takesNumbers !== before.takesNumbers) this.buildKeys(signsOf(layout));
    if (layout.svg !== before.svg) fill(this.image, layout.svg && picture(layout.svg, t.puzzle));
    this.sheet.classList.toggle("bare", !layout.svg);
    this.mark();
  }
}
