// The balloons view: edit a board, and see its solution and count as you go.

import { BLOCKED, type Board, LIFTS, LONGEST_SIDE, emptyBoard, height, isBoard, placed, stockOf, toYaml, torques } from "./board";
import { button, counter, fill, h, menu } from "./dom";
import { type Ask, type Explanation, Failure, randomSeed } from "./engine";
import { print } from "./files";
import { Grid, balloon } from "./grid";
import { boardAdvice, slipList } from "./reports";
import { t } from "./strings";
import { type Host, type View, ending } from "./view";

const MOST_UNDONE = 200;
/** For a new puzzle where no stock has been entered. */
const USUAL_STOCK = stockOf([[1, 2], [2, 1], [3, 1], [6, 1]]);

interface State {
  history: Board[];
  tool: number;
  reveals: boolean;
}

function reasons(board: Board, explanation: Explanation, isBeingEntered: boolean): (HTMLElement | false)[] {
  const usable = board.cells.filter((cell) => cell !== BLOCKED).length;
  const balloons = board.stock.reduce((sum, count) => sum + count);
  const rules = [...new Set(explanation.conflict.map((rule) => t.rule(rule.rule ?? rule.text)))];
  // A stock that is half entered seldom has a solution, and that is no slip.
  const slips = slipList(explanation.slips ?? []);
  const offer = isBeingEntered ? h("details", {}, h("summary", {}, t.findSlip), slips) : slips;
  return [h("p", {}, balloons > usable ? t.crowded(balloons, usable) : t.conflict(rules)), boardAdvice(explanation), balloons > 1 && !explanation.repair && offer];
}

export function balloonsView(host: Host<Board, State>): View {
  let board = host.content;
  const history = Array.isArray(host.state.history) ? host.state.history.filter(isBoard) : [];
  let tool = LIFTS.find((lift) => lift === host.state.tool) ?? BLOCKED;
  /** What the stroke under way writes. */
  let ink = BLOCKED;
  let number = 1;
  let count: bigint | undefined;
  let atLeast = 0n;
  let solution: number[] | undefined;
  /** The cells of the balloons that have to move. */
  let misplaced: number[] = [];
  let hinted: { cell: number; lift: number; forced: boolean } | undefined;
  /** Said in place of the tilt, until the next change. */
  let remark = "";

  const status = h("div", { class: "status", role: "status" });
  const advice = h("div", { class: "advice", "aria-live": "polite" });
  const [tilt, total, position] = [h("p", { class: "tilt", "aria-live": "polite" }), h("p", { class: "total" }), h("span")];
  const reveal = h("input", { type: "checkbox", checked: host.state.reveals !== false, onchange: () => setReveal(reveal.checked) });
  const state = (): State => ({ history: history.slice(-MOST_UNDONE), tool, reveals: reveal.checked });
  const grid = new Grid(touch);
  const counters = LIFTS.map((lift) => counter(t.lift(lift), balloon(lift), [0, 99], (value) => edit((next) => restock(next, lift, value))));
  const tools = [BLOCKED, ...LIFTS].map((kind) => {
    const choose = () => {
      // Whoever places balloons by hand wants to solve it themselves.
      if (tool === BLOCKED && kind !== BLOCKED) reveal.checked = false;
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
    edit((next) => Object.assign(next, emptyBoard(rows, columns), { stock: next.stock }));
  });
  const undo = button(t.undo, () => change(history.pop() ?? board));
  const turn = (by: number) => () => {
    setReveal(true);
    turnTo(number + by);
  };
  const [previous, next] = [button("‹", turn(-1), { "aria-label": t.previous }), button("›", turn(1), { "aria-label": t.next })];

  function restock(next: Board, lift: number, value: number): void {
    next.stock[lift - 1] = value;
    while (placed(next, lift) > value) next.cells[next.cells.lastIndexOf(lift)] = 0;
  }

  function setReveal(reveals: boolean): void {
    [reveal.checked, hinted, remark] = [reveals, undefined, ""];
    host.keep(state());
    draw();
  }

  function touch(cell: number, isFirst: boolean): void {
    if (isFirst && cell === hinted?.cell) tool = hinted.lift;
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

  function change(next: Board): void {
    host.save((board = next), state());
    refresh();
  }

  function draw(): void {
    const suggested = reveal.checked ? solution : board.cells.map((_, at) => (at === hinted?.cell ? hinted.lift : 0));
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
    tilt.textContent = remark || (!isStarted ? "" : rows || columns ? t.tilts(t.tilt([rows, columns])) : isFull ? t.finished : t.level);
    total.textContent = t.total(board.stock.reduce((sum, count, at) => sum + count * LIFTS[at], 0));
    position.textContent = solution ? t.number(number) : "";
    previous.disabled = !solution || number === 1;
    next.disabled = !solution || BigInt(number) === count;
  }

  function work(job: (ask: Ask, text: string) => Promise<void>): void {
    void host.engine.run((ask) => job(ask, toYaml(board)), (reason) => {
      if (count === undefined) fill(status, h("p", {}, atLeast ? t.atLeast(atLeast) : reason instanceof Failure ? t.unknown : t.stopped));
      if (count !== undefined || atLeast || reason instanceof Failure) fill(advice, ending(reason));
    });
  }

  async function finishCount(ask: Ask, text: string): Promise<void> {
    if (count === undefined) fill(status, h("p", {}, t.counting));
    count ??= BigInt((await ask("count", text, {}, ({ at_least = "0" }) => (atLeast = BigInt(at_least)) && fill(status, h("p", {}, t.atLeast(atLeast))))).count);
    fill(status, h("p", { class: "count" }, t.solutions(count)));
    draw();
  }

  function turnTo(wanted: number): void {
    work(async (ask, text) => {
      const found = (await ask("solve", text, { number: wanted })).solution?.cell?.flat();
      if (found) [solution, number] = [found, wanted];
      else if (wanted === 1) count = 0n;
      draw();
      await finishCount(ask, text);
      const { explanation } = count ? { explanation: null } : await ask("explain", text, {});
      if (!explanation) return;
      misplaced = explanation.repair?.move.map(([row, column]) => (row - 1) * board.width + column - 1) ?? [];
      fill(advice, reasons(board, explanation, history.length > 0));
      draw();
    });
  }

  function refresh(): void {
    [solution, count, hinted, misplaced, remark, number, atLeast] = [undefined, undefined, undefined, [], "", 1, 0n];
    const isEmpty = board.stock.every((count) => count === 0);
    fill(advice);
    if (isEmpty) remark = t.start;
    fill(status, !isEmpty && h("p", {}, t.working));
    if (isEmpty) host.engine.stop(false);
    else turnTo(1);
    draw();
  }

  function hint(): void {
    setReveal(false);
    work(async (ask, text) => {
      hinted = (await ask("next balloon", text, {})).hint ?? undefined;
      if (!hinted) return refresh();
      remark = t.hintText(t.place(Math.floor(hinted.cell / board.width) + 1, (hinted.cell % board.width) + 1), hinted.lift, hinted.forced);
      solution ??= (await ask("solve", text, { number })).solution?.cell?.flat();
      draw();
      await finishCount(ask, text);
    });
  }

  /** Keeps the size and the stock, and blocks cells until one solution is left. */
  function generate(): void {
    const open = { ...emptyBoard(height(board), board.width), stock: board.stock.some(Boolean) ? board.stock : USUAL_STOCK };
    fill(advice, h("p", {}, t.working));
    work(async (ask) => {
      const { text } = await ask("generate", toYaml(open), { seed: randomSeed() });
      const cells = text === null ? undefined : (await ask("read", text, {})).board?.cells;
      if (!cells) return void fill(advice, h("p", {}, t.noPuzzle));
      reveal.checked = false;
      edit((next) => Object.assign(next, open, { cells }));
    });
  }

  const printBoth = () => work((ask, text) => print(ask, text).then(() => finishCount(ask, text)));
  const invert = () => edit((next) => (next.cells = next.cells.map((cell) => (cell === BLOCKED ? 0 : BLOCKED))));
  const clear = () => edit((next) => Object.assign(next, emptyBoard(height(next), next.width)));
  const element = h("div", { class: "columns" },
    h("section", {},
      h("div", { class: "row" }, size, button(t.invert, invert), button(t.clear, clear), undo),
      grid.element,
      h("div", { class: "row tools", role: "group", "aria-label": t.tool }, tools),
      tilt,
    ),
    h("section", {},
      h("div", { class: "card" },
        h("div", { class: "row spread result" }, status, h("div", { class: "row pager" }, previous, position, next)),
        h("div", { class: "row spread" }, h("label", {}, reveal, t.reveal), button(t.oneHint, hint)),
      ),
      h("div", { class: "row spread" }, h("h2", {}, t.stock), total),
      h("div", { class: "counters" }, counters.map((counter) => counter.element)),
      h("div", { class: "row" }, button(t.newPuzzle, generate), button(t.print, printBoth)),
      advice,
      h("ul", { class: "note" }, h("li", {}, t.gradeNote), h("li", {}, t.offCentreNote)),
    ),
  );
  refresh();
  return { element, yaml: () => toYaml(board) };
}
