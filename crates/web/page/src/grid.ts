// The board on screen: tapped, dragged over, or walked with the arrow keys.

import { BLOCKED, type Board, height, lever } from "./board";
import { fill, h } from "./dom";
import { t } from "./strings";

interface Overlay {
  /** Lifts that the engine suggests. */
  suggested?: number[];
  marked?: number[];
}

export const balloon = (lift: number, more = ""): HTMLElement => h("span", { class: `balloon lift${lift} ${more}`, "aria-hidden": "true" }, String(lift));

export class Grid {
  readonly element = h("div", { class: "board", role: "group", "aria-label": t.board });
  private buttons: HTMLButtonElement[] = [];
  private width = 0;
  private dragged?: Set<number>;

  /** `touch` is told whether a cell starts a stroke or goes on with one. */
  constructor(private readonly touch: (cell: number, isFirst: boolean) => void) {
    const { element } = this;
    const under = (event: PointerEvent) => this.buttons.findIndex((cell) => cell.contains(document.elementFromPoint(event.clientX, event.clientY)));
    const reach = (event: PointerEvent) => {
      const cell = under(event);
      if (!this.dragged || cell < 0 || this.dragged.has(cell)) return;
      this.touch(cell, this.dragged.size === 0);
      this.dragged.add(cell);
    };
    // A finger may be about to scroll, so its stroke starts only when it lifts, or moves along its row.
    let resting: PointerEvent | undefined;
    const begin = (event: PointerEvent) => {
      resting = undefined;
      this.dragged = new Set();
      reach(event);
    };
    element.onpointerdown = (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      if (event.pointerType === "touch") resting = event;
      else begin(event);
    };
    element.onpointermove = (event) => {
      const isSideways = resting && Math.abs(event.clientX - resting.clientX) > Math.abs(event.clientY - resting.clientY);
      if (resting && isSideways && under(event) !== under(resting)) begin(resting);
      reach(event);
    };
    element.onpointerup = (event) => resting && under(event) === under(resting) && begin(resting);
    element.onlostpointercapture = (event) => {
      if (event.target !== element) return;
      resting = undefined;
      this.dragged = undefined;
    };
    element.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -this.width, ArrowDown: this.width }[event.key];
      const next = step && this.buttons[this.buttons.indexOf(event.target as HTMLButtonElement) + step];
      if (!next) return;
      event.preventDefault();
      this.buttons.forEach((cell) => (cell.tabIndex = cell === next ? 0 : -1));
      next.focus();
    };
  }

  private build(board: Board): void {
    // A pointer has already done its work on going down; a key or a screen reader clicks without one.
    const cell = (at: number) => h("button", { type: "button", class: "cell", tabindex: at ? -1 : 0, onclick: (event: MouseEvent) => event.detail === 0 && this.touch(at, true) });
    const margin = (kind: string, text: string) => h("span", { class: kind, "aria-hidden": "true" }, text);
    const number = (index: number) => margin("number", String(index + 1));
    const arm = (index: number, length: number) => margin("lever", `×${lever(index, length)}`.replace("-", "−"));
    this.width = board.width;
    this.buttons = board.cells.map((_, at) => cell(at));
    const columns = Array.from({ length: board.width }, (_, column) => column);
    const row = (at: number) => [number(at), ...this.buttons.slice(at * board.width, (at + 1) * board.width), arm(at, height(board))];
    const rows = Array.from({ length: height(board) }, (_, at) => row(at)).flat();
    fill(this.element, h("span"), columns.map(number), h("span"), rows, h("span"), columns.map((column) => arm(column, board.width)));
    this.element.style.setProperty("--columns", String(board.width));
  }

  show(board: Board, { suggested = [], marked = [] }: Overlay): void {
    if (board.width !== this.width || board.cells.length !== this.buttons.length) this.build(board);
    board.cells.forEach((cell, at) => {
      const button = this.buttons[at];
      const lift = cell || suggested[at] || 0;
      const content = cell === BLOCKED ? t.blocked : cell ? t.placedLift(cell) : lift ? t.suggestedLift(lift) : t.empty;
      button.setAttribute("aria-label", `${t.place(Math.floor(at / board.width) + 1, (at % board.width) + 1)}: ${content}`);
      button.classList.toggle("blocked", cell === BLOCKED);
      button.classList.toggle("marked", marked.includes(at));
      fill(button, lift > 0 && balloon(lift, cell ? "placed" : ""));
    });
  }
}
