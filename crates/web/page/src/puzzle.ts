// The puzzle view: any model, without its text. What it offers follows from the model's picture, clues and reports.

import { Answers, counts } from "./answers";
import { button, engineText, fill, h, menu, picture, reveal } from "./dom";
import { type Ask, Failure, type Guide, type Part, type Reading } from "./engine";
import { type Book, bookOf, download, isTable, isWorkbook, opener, print, printBooklet } from "./files";
import type { Question } from "./findings";
import { checksum } from "./links";
import { booklet, newPuzzle } from "./new-puzzle";
import { type Placed, guideReport, playLayout, withEntry } from "./playing";
import { nameIn } from "./puzzles";
import { Setting, bareLayout, fitsPicture, isDrawing } from "./setting";
import { type Work, isWork } from "./store";
import { t } from "./strings";
import { Surface } from "./surface";
import { withTables } from "./tables";
import { type Host, MOST_UNDONE, type View, ending } from "./view";

/** For a model's name, a workbook that fills it, in base64. */
declare const SAMPLE_BOOKS: Record<string, string>;

const BOOKLET_SIZES = [2, 4, 6, 12];

interface State {
  history: Work[];
  future: Work[];
  isSetting: boolean;
  signs: Record<string, string[]>;
}

/** Part of a job, once the model has been read. */
type Step = (ask: Ask, outline: Reading) => Promise<unknown>;

export function puzzleView(host: Host<Work, State>, solvesAtOnce: boolean): View {
  let work = host.content;
  const [history, future] = [host.state.history, host.state.future].map((moments) => (Array.isArray(moments) ? moments.filter(isWork) : []));
  let isSetting = Boolean(host.state.isSetting);
  const signs: State["signs"] = Object(host.state.signs);
  const state = (): State => ({ history: history.slice(-MOST_UNDONE), future, isSetting, signs });
  const key = () => work.text + checksum(String(work.books));
  const name = () => nameIn(work.text) ?? "";

  let outline: Reading | undefined;
  /** The key that the outline is of, and the text that the parts are of. */
  let readKey: string | undefined;
  let partsText: string | undefined;
  let parts: Part[] = [];
  /** Parts that have been changed on the screen, and not yet in the text. */
  const pending = new Set<Part>();
  let isReplacementPending = false;
  let played: string | null = null;
  let guide: Guide | undefined;
  /** The job that brings the screen up to date, while it is under way. It takes further edits along. */
  let catchingUp: object | undefined;

  const title = h("h2");
  const aim = h("p");
  const modes = [false, true].map((sets) => button("", () => setMode(sets)));
  const modeRow = h("div", { class: "row modes", hidden: true }, modes);
  const surface = new Surface(t.puzzle, (at, sign) => enter(withEntry(work.placed, outline!.grid!.targets[at], sign)));
  const still = h("div");
  const setting = new Setting(name, signs, (changed, isReplacement = false) => {
    changed.forEach((part) => pending.add(part));
    isReplacementPending ||= isReplacement;
    catchUp();
  });
  const undo = button(t.undo, () => travel(history, future));
  const redo = button(t.redo, () => travel(future, history));
  const helpers = [button(t.hint, () => run(advise(true)), { class: "primary" }), button(t.check, () => run(advise(false)), { "aria-label": t.checkEntries })];
  const said = h("div", { class: "said", "aria-live": "polite" });
  const fault = h("div", { class: "notice", "aria-live": "polite" });
  const fileRow = h("div", { class: "row" });
  const fileNotice = h("div", { class: "notice", "aria-live": "polite" });
  const questions = h("div", { class: "row" });
  const answers = new Answers("puzzle", key(), (question) => run(answer(question)));
  const grade = menu(t.grade, [["", t.anyGrade], ...t.grades.map((words, at): [string, string] => [String(at), words])], () => {});
  const amount = menu(t.bookletSize, BOOKLET_SIZES.map((size) => [String(size), t.puzzles(size)]), () => {});
  const makerNotice = h("div", { class: "notice", "aria-live": "polite" });
  const maker = h("section", { class: "card", hidden: true },
    h("h3", {}, t.setPuzzles),
    h("div", { class: "row" }, grade, button(t.newPuzzle, () => run(generate))),
    h("div", { class: "row" }, amount, button(t.printBooklet, () => run(makeBooklet))),
    makerNotice,
  );

  const isPlayable = () => Boolean(outline?.grid?.targets.length) && !outline?.objective;
  const withBooks = (ask: Ask, books: Book[]): Ask => (command, text, more, onNews) => ask(command, text, { ...more, books: books.map(([file, bytes]) => [file, atob(bytes)]) }, onNews);

  function change(next: Work, isReplacement = false): void {
    history.push(work);
    future.length = 0;
    become(next, isReplacement);
  }

  function become(next: Work, isReplacement = false): void {
    const oldKey = key();
    work = next;
    guide = undefined;
    if (key() !== oldKey) answers.turnTo(key());
    fill(said);
    host.save(work, state(), isReplacement);
  }

  function enter(placed: Placed): void {
    change({ ...work, placed });
    draw();
    catchUp();
  }

  function travel(from: Work[], to: Work[]): void {
    const moment = from.pop();
    if (!moment) return;
    pending.clear();
    partsText = undefined;
    to.push(work);
    become(moment);
    run();
  }

  function setMode(sets: boolean): void {
    isSetting = sets;
    host.keep(state());
    draw();
  }

  function draw(): void {
    const isPlayed = isPlayable() && !isSetting;
    title.textContent = name() ? t.title(name()) : t.untitled;
    aim.textContent = t.aim(name()) ?? outline?.description ?? "";
    modeRow.hidden = parts.length === 0;
    modes.forEach((mode, at) => {
      mode.textContent = at ? t.enterOwn : isPlayable() ? t.play : t.look;
      mode.setAttribute("aria-pressed", String(isSetting === Boolean(at)));
    });
    setting.element.hidden = !isSetting;
    for (const part of [surface.element, said, ...helpers]) part.hidden = !isPlayed;
    for (const part of [undo, redo]) part.hidden = !isPlayed && !isSetting && history.length + future.length === 0;
    undo.disabled = history.length === 0;
    redo.disabled = future.length === 0;
    if (isPlayed) surface.show(playLayout(outline!.grid!, played ?? outline!.picture, work.placed, guide));
    // Beside a board, drawings of another shape are what is to be placed on it.
    const pieces = isPlayed ? parts.filter((part) => isDrawing(part) && !fitsPicture(part, outline)) : [];
    const isPictured = outline?.grid && outline.picture && !isPlayed && !isSetting && !answers.of("solve")?.best;
    const lists = pieces.length > 0 ? parts.filter((part) => part.form === "list") : [];
    fill(still, pieces.map(piecesOf), lists.map((part) => h("p", { class: "note" }, t.part(name(), part.name), t.colon, t.list(part.cells[0]))), isPictured && h("div", { class: "stage" }, picture(outline!.picture!, t.puzzle)));
  }

  function piecesOf(part: Part): HTMLElement {
    const { size, places } = bareLayout(part, [], ".");
    return h("div", { class: "pieces", role: "img", "aria-label": t.part(name(), part.name), style: `--columns:${size[0]}` }, places.map(({ written }) => h("span", { class: written && "piece" }, written)));
  }

  /** Offers what suits the model. It is made afresh only when that changes, so that the focus stays. */
  function offer(read: Reading): void {
    const asking = (question: Question) => button(t[question], () => run(answer(question)), { class: question === "solve" && "primary" });
    const offered = String([isPlayable(), counts(read), read.objective, read.has_reports, Boolean(read.picture)]);
    maker.hidden = !read.clues && !read.has_setter;
    if (questions.dataset.offered === offered) return;
    questions.dataset.offered = offered;
    const solve = isPlayable() ? button(t.reveal, toggleSolution) : asking("solve");
    fill(questions, solve, !read.objective && counts(read).map(asking), read.picture && button(t.print, () => run(printBoth)));
    const sample = Object.hasOwn(SAMPLE_BOOKS, name()) ? SAMPLE_BOOKS[name()] : undefined;
    const saveSample = () => download(name(), "xlsx", new Blob([Uint8Array.from(atob(sample!), (byte) => byte.charCodeAt(0))]));
    fill(fileRow, read.has_reports && opener(take, t.openWorkbook), sample && button(t.saveSample, saveSample));
  }

  /** Writes the pending parts into the text, and reads whatever has changed. */
  async function read(ask: Ask): Promise<Reading> {
    while (pending.size > 0) {
      const changed = [...pending].map((part) => [part, part.cells] as const);
      let { text } = work;
      for (const [{ name }, cells] of changed) text = (await ask("set_part", text, { name, cells })).text ?? text;
      for (const [part, cells] of changed) if (part.cells === cells) pending.delete(part);
      // The entries were for another puzzle. Undo brings them back with it.
      change({ ...work, text, placed: [] }, isReplacementPending);
      isReplacementPending = false;
      partsText = text;
    }
    if (partsText !== work.text) {
      ({ parts } = await ask("parts", work.text, {}));
      partsText = work.text;
      setting.load(parts);
    }
    if (readKey !== key() || !outline) {
      const wanted = key();
      played = null;
      outline = await ask("read", work.text, {});
      readKey = wanted;
    }
    fill(fault, outline.warnings.map(({ message }) => h("div", { class: "warning" }, engineText(message))));
    setting.show(outline);
    offer(outline);
    answers.show(outline);
    draw();
    return outline;
  }

  async function showEntries(ask: Ask): Promise<void> {
    const { placed } = work;
    if (!isPlayable()) return;
    const { picture, is_solved } = await ask("play", work.text, { entries: placed });
    played = picture;
    draw();
    if (is_solved && placed === work.placed) fill(said, h("p", { class: "count solved" }, t.solved));
  }

  /** Brings the screen up to date, then runs some steps. */
  function run(...steps: Step[]): void {
    const token = steps.length === 0 ? {} : undefined;
    let isRead = false;
    catchingUp = token;
    fill(makerNotice);
    const job = async (bare: Ask) => {
      const ask = withBooks(bare, work.books);
      try {
        for (let shown: Work | undefined; shown !== work || pending.size > 0; ) {
          await read(ask);
          shown = work;
          await showEntries(ask);
        }
      } finally {
        if (catchingUp === token) catchingUp = undefined;
      }
      isRead = true;
      for (const step of steps) await step(ask, outline!);
    };
    void host.engine.run(job, (reason) => {
      // A finding has said for itself how it ended.
      if (isRead) return [said, makerNotice].forEach((place) => place.querySelector(".working") && fill(place, ending(reason)));
      const isInput = reason instanceof Failure && reason.kind === "input";
      if (isInput && pending.size > 0) return run();
      outline = undefined;
      setting.show();
      draw();
      fill(fault, isInput ? [h("p", { class: "broken" }, t.incomplete), h("details", {}, h("summary", {}, t.inFull), ending(reason))] : ending(reason));
    });
  }

  /** Ending a request ends the engine's worker too, which quick taps should not do. */
  function catchUp(): void {
    if (!catchingUp) run();
  }

  const working = (words = t.working) => h("p", { class: "working" }, words);
  const chosenGrade = () => (grade.value === "" ? null : Number(grade.value));

  const advise = (wantsStep: boolean): Step => async (ask, { grid }) => {
    if (said.querySelector(".solved")) return;
    fill(said, working());
    ({ guide } = await ask("guide", work.text, { entries: work.placed, wants_step: wantsStep }));
    draw();
    reveal(fill(said, guideReport(guide, grid!, work.placed, enter)));
    if (guide.is === "no_solution") await answers.answer("explain", ask, work.text, outline!);
  };

  const answer = (question: Question, scrolls = true): Step => async (ask, read) => {
    const answered = answers.answer(question, ask, work.text, read);
    if (scrolls) reveal(answers.element.firstElementChild!);
    const finding = await answered;
    if (question === "solve" && !finding.best) {
      answers.drop("solve");
      await answers.answer("explain", ask, work.text, read);
    }
    draw();
    if (scrolls) reveal(answers.element.firstElementChild!);
  };

  function toggleSolution(): void {
    if (!answers.of("solve")) return run(answer("solve"));
    answers.drop("solve");
    run();
  }

  const generate: Step = async (ask) => {
    fill(makerNotice, working());
    const text = await newPuzzle(ask, work.text, "model", chosenGrade());
    if (typeof text !== "string") return fill(makerNotice, text);
    isSetting = false;
    change({ ...work, text, placed: [] }, true);
    title.scrollIntoView({ block: "nearest" });
    run();
  };

  const makeBooklet: Step = async (ask) => {
    const size = Number(amount.value);
    const sheets = await booklet(ask, work.text, chosenGrade(), size, (done) => fill(makerNotice, working(t.settingPuzzle(done + 1, size))));
    if (!Array.isArray(sheets)) return fill(makerNotice, sheets);
    await printBooklet([title.textContent, t.grades[chosenGrade() ?? -1]].filter(Boolean).join(t.comma), aim.textContent!, sheets);
    fill(makerNotice);
  };

  const printBoth: Step = async (ask, { picture, grid }) => {
    const solution = answers.of("solve")?.best?.svg;
    await print(solution ? { puzzle: grid ? picture : null, solution } : await ask("sheets", work.text, { number: 1 }));
  };

  /** A workbook stays as it is beside the model, so that a conflict can name its rows. A CSV's rows go into the text. */
  async function take(files: File[]): Promise<void> {
    const job = async (ask: Ask) => {
      const opened = await Promise.all(files.filter(isWorkbook).map(bookOf));
      const books = opened.length > 0 ? opened : work.books;
      const tables = files.filter((file) => isTable(file) && !isWorkbook(file));
      const { text, message } = tables.length > 0 ? await withTables(ask, work.text, tables) : { text: work.text, message: t.bookOpened(t.list(books.map(([file]) => file))) };
      if (text === undefined) return void reveal(fill(fileNotice, h("p", { class: "broken" }, message)));
      await withBooks(ask, books)("read", text, {});
      change({ text, books, placed: [] });
      fill(fileNotice, h("p", { class: "note" }, message));
      run(answer("solve"));
    };
    await host.engine.run(job, (reason) => {
      reveal(fill(fileNotice, ending(reason)));
      run();
    });
  }

  const element = h("div", { class: "columns puzzle" },
    h("section", {}, h("div", {}, title, aim), modeRow, surface.element, setting.element, still, fault, fileRow, fileNotice),
    h("section", {}, h("div", { class: "row" }, helpers, undo, redo), said, questions, h("div", { class: "output", "aria-live": "polite" }, answers.element), maker),
  );
  if (work.books.length > 0) fill(fileNotice, h("p", { class: "note" }, t.bookOpened(t.list(work.books.map(([file]) => file)))));
  draw();
  // What can't be played is there to be solved. A search that was stopped is not started again unasked.
  run(async (ask, read) => (solvesAtOnce || !isPlayable()) && answers.findings.length === 0 && answer("solve", false)(ask, read));
  return { element, yaml: () => work.text, books: () => work.books, showsAnswer: () => Boolean(answers.of("solve")?.best), take };
}
