// The balloons view: edit a board, and see its solution and count as you go.

import { BLOCKED, type Board, LIFTS, LONGEST_SIDE, emptyBoard, height, isBoard, placed, stockOf, toYaml, torques } from "./board";
import { button, counter, fill, h, menu, reveal } from "./dom";
import { type Ask, type Explanation, Failure } from "./engine";
import { print } from "./files";
import { Grid, balloon } from "./grid";
import { keptResults } from "./kept-results";
import { newPuzzle } from "./new-puzzle";
import { boardAdvice, slipList } from "./reports";
import { t } from "./strings";
import { type Host, MOST_UNDONE, type View, ending } from "./view";

/** For a new puzzle where no stock has been entered. */
const USUAL_STOCK = stockOf([[1, 2], [2, 1], [3, 1], [6, 1]]);

interface State {
  history: Board[];
  tool: number;
  reveals: boolean;
}

/** What the engine has found for one board. */
interface Results {
  /** The solution on show, and its number. */
  solution: number[];
  number: number;
  count: string;
  atLeast: string;
  explanation: Explanation;
  hinted: { cell: number; lift: number; forced: boolean };
}

function reasons(board: Board, explanation: Explanation, isBeingEntered: boolean): (HTMLElement | false)[] {
  const usable = board.cells.filter((cell) => cell !== BLOCKED).length;
  const balloons = board.stock.reduce((sum, count) => sum + count);
  const rules = [...new Set(explanation.conflict.map(t.rule))];
  // A stock that is half entered seldom has a solution, and that is no slip.
  const slips = slipList(explanation.advice?.slips ?? []);
  const offer = isBeingEntered ? h("details", {}, h("summary", {}, t.findSlip), slips) : slips;
  return [h("p", {}, balloons > usable ? t.crowded(balloons, usable) : t.conflict(rules)), explanation.advice !== null && boardAdvice(explanation.advice), balloons > 1 && !explanation.advice?.repair && offer];
}

export function balloonsView(host: Host<Board, State>): View {
  let board = host.content;
  const history = Array.isArray(host.state.history) ? host.state.history.filter(isBoard) : [];
  let tool = LIFTS.find((lift) => lift === host.state.tool) ?? BLOCKED;
  /** What the stroke under way writes. */
  let ink = BLOCKED;
  let found: Partial<Results> = {};
  /** Said in place of the tilt, until the next change. */
  let remark = "";

  const status = h("div", { class: "status", role: "status" });
  const advice = h("div", { class: "advice", "aria-live": "polite" });
  /** How a job ended, if not as it should. */
  const notice = h("div", { class: "notice", "aria-live": "polite" });
  const tilt = h("p", { class: "tilt", "aria-live": "polite" });
  const total = h("p", { class: "total" });
  const position = h("span");
  const revealer = h("input", { type: "checkbox", checked: host.state.reveals !== false, onchange: () => setReveal(revealer.checked) });
  const state = (): State => ({ history: history.slice(-MOST_UNDONE), tool, reveals: revealer.checked });
  const grid = new Grid(touch);
  const counters = LIFTS.map((lift) => counter(t.lift(lift), balloon(lift), [0, 99], (value) => edit((next) => restock(next, lift, value))));
  const tools = [BLOCKED, ...LIFTS].map((kind) => {
    const choose = () => {
      // Whoever places balloons by hand wants to solve it themselves.
      if (tool === BLOCKED && kind !== BLOCKED) revealer.checked = false;
      tool = kind;
      host.keep(state());
      draw();
    };
    return kind === BLOCKED ? button(t.block, choose) : fill(button("", choose, { "aria-label": t.placeLift(kind) }), balloon(kind, "placed"));
  });
  const sides = Array.from({ length: LONGEST_SIDE - 2 }, (_, at) => `${at + 3}×${at + 3}`);
  const sizes = [...new Set([...sides, "4×5", "5×4", "5×6", "6×5", `${height(board)}×${board.width}`])];
  const size = menu(t.size, sizes.map((name) => [name, name]), (name) => {
    const [rows, columns] = name.split("×").map(Number);
    replace({ ...emptyBoard(rows, columns), stock: board.stock });
  });
  const undo = button(t.undo, () => change(history.pop() ?? board));
  const turn = (by: number) => () => {
    setReveal(true);
    work((ask, text) => complete(ask, text, (found.number ?? 1) + by));
  };
  const previous = button("‹", turn(-1), { "aria-label": t.previous });
  const next = button("›", turn(1), { "aria-label": t.next });

  function restock(next: Board, lift: number, value: number): void {
    next.stock[lift - 1] = value;
    while (placed(next, lift) > value) next.cells[next.cells.lastIndexOf(lift)] = 0;
  }

  function setReveal(reveals: boolean): void {
    revealer.checked = reveals;
    found.hinted = undefined;
    remark = "";
    host.keep(state());
    draw();
  }

  function touch(cell: number, isFirst: boolean): void {
    if (isFirst && cell === found.hinted?.cell) tool = found.hinted.lift;
    if (isFirst) ink = board.cells[cell] === tool ? 0 : tool;
    if (tool !== BLOCKED && (!isFirst || board.cells[cell] === BLOCKED)) return;
    if (ink > 0 && placed(board, ink) >= board.stock[ink - 1]) {
      remark = t.noneLeft(ink);
      return draw();
    }
    edit((next) => (next.cells[cell] = ink), isFirst);
  }

  function edit(apply: (next: Board) => void, isNewStep = true): void {
    const next = structuredClone(board);
    apply(next);
    if (isNewStep) history.push(board);
    change(next);
  }

  function replace(next: Board): void {
    history.push(board);
    change(next, true);
  }

  function change(next: Board, isReplacement = false): void {
    // A hint is for one move, and is not given again when Undo comes back to its board.
    found.hinted = undefined;
    board = next;
    // A board with no such balloon is one that is being entered.
    if (tool !== BLOCKED && board.stock[tool - 1] === 0) tool = BLOCKED;
    host.save(board, state(), isReplacement);
    refresh();
  }

  function draw(): void {
    const { solution, number = 1, count, explanation, hinted } = found;
    const misplaced = explanation?.advice?.repair?.move.map(([row, column]) => (row - 1) * board.width + column - 1);
    const hintText = hinted && t.hintText(t.place(Math.floor(hinted.cell / board.width) + 1, (hinted.cell % board.width) + 1), hinted.lift, hinted.forced);
    const suggested = revealer.checked ? solution : board.cells.map((_, at) => (at === hinted?.cell ? hinted.lift : 0));
    grid.show(board, { suggested, marked: hinted ? [hinted.cell] : misplaced });
    counters.forEach((counter, at) => counter.show(board.stock[at]));
    tools.forEach((choice, at) => {
      choice.setAttribute("aria-pressed", String((at || BLOCKED) === tool));
      choice.disabled = at > 0 && board.stock[at - 1] === 0 && at !== tool;
    });
    size.value = `${height(board)}×${board.width}`;
    undo.disabled = history.length === 0;
    const [rows, columns] = torques(board);
    const isStarted = board.cells.some((cell) => cell > 0);
    const isFull = LIFTS.every((lift) => placed(board, lift) === board.stock[lift - 1]);
    tilt.textContent = remark || hintText || (!isStarted ? "" : rows || columns ? t.tilts(t.tilt([rows, columns])) : isFull ? t.finished : t.level);
    total.textContent = t.total(board.stock.reduce((sum, count, at) => sum + count * LIFTS[at], 0));
    position.textContent = solution ? t.number(number) : "";
    previous.disabled = !solution || number === 1;
    next.disabled = !solution || String(number) === count;
  }

  const hasStock = () => board.stock.some(Boolean);

  /** Shows the count, or its lower bound, or else these words. */
  function showCount(otherwise: string): void {
    const { count, atLeast } = found;
    if (count !== undefined) fill(status, h("p", { class: "count" }, t.solutions(BigInt(count))));
    else fill(status, hasStock() && h("p", {}, atLeast ? t.atLeast(BigInt(atLeast)) : otherwise));
  }

  function work(job: (ask: Ask, text: string) => Promise<void>): void {
    fill(notice);
    void host.engine.run((ask) => job(ask, toYaml(board)), (reason) => {
      const isFailure = reason instanceof Failure;
      const isSaidAbove = hasStock() && !isFailure && found.count === undefined && found.atLeast === undefined;
      showCount(isFailure ? t.unknown : t.stopped);
      fill(notice, !isSaidAbove && ending(reason));
    });
  }

  function raiseBound(bound = "0"): void {
    if (BigInt(bound) <= BigInt(found.atLeast ?? 0)) return;
    found.atLeast = bound;
    showCount(t.counting);
  }

  /** Finds what is still missing: the wanted solution, the count, and the reason if there is no solution. */
  async function complete(ask: Ask, text: string, wanted = found.number ?? 1): Promise<void> {
    if (!hasStock()) return;
    if (found.count !== "0" && found.number !== wanted) {
      const solution = (await ask("solve", text, { number: wanted })).solution?.cell?.flat();
      if (solution) Object.assign(found, { solution, number: wanted });
      else if (wanted === 1) found.count = "0";
    }
    draw();
    showCount(t.counting);
    found.count ??= (await ask("count", text, {}, (news) => raiseBound(news.at_least ?? undefined))).count;
    showCount(t.counting);
    draw();
    if (found.count !== "0" || found.explanation) return;
    found.explanation = (await ask("explain", text, {})).explanation ?? undefined;
    showAdvice();
    draw();
  }

  function showAdvice(): void {
    fill(advice, found.explanation && reasons(board, found.explanation, history.length > 0));
  }

  function refresh(): void {
    found = keptResults<Results>("balloons", toYaml(board));
    remark = hasStock() ? "" : t.start;
    showAdvice();
    showCount(t.working);
    work(complete);
    draw();
  }

  function hint(): void {
    if (!hasStock()) return;
    work(async (ask, text) => {
      const next = (await ask("next_balloon", text, {})).hint ?? undefined;
      if (next) setReveal(false);
      found.hinted = next;
      await complete(ask, text);
      if (next || found.count !== "0") return;
      const moves = found.explanation?.advice?.repair?.move;
      remark = moves ? t.move(moves.map(([row, column]) => t.place(row, column))) : t.noHint;
      draw();
      reveal(tilt);
    });
  }

  function countClasses(): void {
    if (!hasStock()) return;
    work(async (ask, text) => {
      await complete(ask, text);
      fill(notice, h("p", {}, t.counting));
      const { count } = await ask("count", text, { settings: { up_to_symmetry: true } });
      reveal(fill(notice, h("p", {}, t.differentSolutions(BigInt(count)))));
    });
  }

  /** Keeps the size and the stock, and blocks cells until one solution is left. */
  function generate(): void {
    const open = { ...emptyBoard(height(board), board.width), stock: hasStock() ? board.stock : USUAL_STOCK };
    work(async (ask, text) => {
      fill(notice, h("p", {}, t.working));
      const puzzle = await newPuzzle(ask, toYaml(open), "board");
      if (typeof puzzle !== "string") {
        fill(notice, puzzle);
        return complete(ask, text);
      }
      const { cells } = (await ask("read", puzzle, {})).board!;
      revealer.checked = false;
      replace({ ...open, cells });
    });
  }

  function printBoth(): void {
    work(async (ask, text) => {
      await print(await ask("sheets", text, { number: found.number ?? 1 }));
      await complete(ask, text);
    });
  }

  const invert = () => edit((next) => (next.cells = next.cells.map((cell) => (cell === BLOCKED ? 0 : BLOCKED))));
  const clear = () => replace(emptyBoard(height(board), board.width));
  const element = h("div", { class: "columns" },
    h("section", {},
      h("p", { class: "note" }, t.balloonsAim),
      h("div", { class: "row" }, size, button(t.invert, invert), button(t.clear, clear), undo),
      grid.element,
      h("div", { class: "row tools", role: "group", "aria-label": t.tool }, tools),
      tilt,
    ),
    h("section", {},
      h("div", { class: "card" },
        h("div", { class: "row spread result" }, status, h("div", { class: "row pager" }, previous, position, next)),
        h("div", { class: "row spread" }, h("label", {}, revealer, t.reveal), button(t.oneHint, hint)),
      ),
      h("div", { class: "row spread" }, h("h2", {}, t.stock), total),
      h("div", { class: "counters" }, counters.map((counter) => counter.element)),
      h("div", { class: "row" }, button(t.newPuzzle, generate), button(t.print, printBoth), button(t.classes, countClasses)),
      notice,
      advice,
      h("ul", { class: "note" }, h("li", {}, t.gradeNote), h("li", {}, t.offCentreNote)),
    ),
  );
  refresh();
  return { element, yaml: () => toYaml(board), showsAnswer: () => revealer.checked };
}
