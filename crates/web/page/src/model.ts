// The code view: a model's text, and all that the engine can do with it.

import { Answers, counts } from "./answers";
import { button, chooser, engineText, fill, h, lineLink, lineLinks, options, picture, reveal } from "./dom";
import { Editor, type Kept } from "./editor";
import { type Ask, Failure, type Reading } from "./engine";
import { isTable, opener, print, textOf } from "./files";
import type { Question } from "./findings";
import { newPuzzle } from "./new-puzzle";
import { nameIn } from "./puzzles";
import { t } from "./strings";
import { withTables } from "./tables";
import { type Host, type View, ending } from "./view";

declare const GALLERY: Record<string, string>;
/** The names in the gallery, by subject. */
declare const SUBJECTS: Record<string, string[]>;

const TYPING_PAUSE_MS = 400;
const BLANK_MODEL = "name: My model\nvariables:\n  x: 1..9\nconstraints:\n  - x > 3\n";
const QUESTIONS: Question[] = ["solve", "count", "explain", "hint"];

/** Part of a job, once the model has been read. */
type Step = (ask: Ask, outline: Reading) => Promise<unknown>;

function galleryMenu(open: (text: string) => void): HTMLElement {
  const title = (file: string) => t.title(nameIn(GALLERY[file]) ?? file);
  const group = ([subject, files]: [string, string[]]) => h("optgroup", { label: t.subject(subject) }, options(files.map((file) => [file, title(file)])));
  return chooser(t.gallery, Object.entries(SUBJECTS).map(group), (file) => open(GALLERY[file]));
}

export function modelView(host: Host<string, Kept>, solvesAtOnce: boolean): View {
  /** About the model as a whole: its warnings, its error, or its picture while nothing has been asked. */
  const preface = h("div");
  const fileNotice = h("div", { class: "notice", "aria-live": "polite" });
  const notice = h("div", { class: "notice", "aria-live": "polite" });
  const moreCounts = h("div", { class: "row" });
  let pause: number | undefined;
  const editor = new Editor(host.content, host.state, {
    run: () => work(answer("solve")),
    change(text, kept, isReplacement) {
      host.save(text, kept, isReplacement);
      // Whatever is under way, or shown, is about another model.
      host.engine.stop(false);
      answers.turnTo(text);
      for (const part of [fileNotice, notice]) fill(part);
      fill(preface, help());
      clearTimeout(pause);
      pause = window.setTimeout(() => element.isConnected && work(), TYPING_PAUSE_MS);
    },
  });
  const answers = new Answers("model", editor.text, (question) => work(answer(question)));
  const output = h("div", { class: "card output", role: "status" }, preface, answers.element);
  const help = () => h("p", { class: "note" }, t.modelHelp);
  const asking = (question: Question) => button(t[question], () => work(answer(question)), { class: question === "solve" && "primary" });
  lineLinks.go = (line) => editor.goTo(line);

  /** Shows all that is known about the model. */
  function showAll(outline: Reading, isAsking = false): void {
    const warnings = outline.warnings.map(({ line, message }) => h("div", { class: "warning" }, h("p", {}, lineLink(line, t.line(line)), t.warning), engineText(message)));
    const isUnasked = answers.findings.length === 0 && !isAsking;
    fill(preface, warnings, isUnasked && [outline.picture && picture(outline.picture, t.puzzle), help()]);
    answers.show(outline);
    const conflict = answers.of("explain")?.explained?.marks ?? [];
    editor.showMarks([...outline.warnings, ...conflict.map((mark) => ({ ...mark, message: t.inConflict }))], "warning");
  }

  /** Reads the model, then runs some steps. */
  function work(...steps: Step[]): void {
    clearTimeout(pause);
    fill(notice);
    let isRead = false;
    const job = async (ask: Ask) => {
      if (answers.isEmpty) fill(preface, h("p", {}, t.working));
      editor.vocabulary ??= await ask("vocabulary", "", {});
      const outline = await ask("read", editor.text, {});
      isRead = true;
      renew.hidden = !outline.clues && !outline.has_setter;
      printer.hidden = !outline.picture;
      const others = counts(outline).filter((question) => !QUESTIONS.includes(question));
      if (moreCounts.textContent !== others.map((question) => t[question]).join("")) fill(moreCounts, others.map(asking));
      showAll(outline);
      for (const step of steps) await step(ask, outline);
    };
    void host.engine.run(job, (reason) => {
      if (reason instanceof Failure) editor.showMarks(reason.marks, "error");
      // A finding has said for itself how it ended.
      if (isRead) return void (notice.hasChildNodes() && fill(notice, ending(reason)));
      renew.hidden = true;
      printer.hidden = true;
      fill(preface, ending(reason));
    });
  }

  const answer = (question: Question): Step => async (ask, outline) => {
    showAll(outline, true);
    const finding = await answers.answer(question, ask, editor.text, outline);
    if (finding.explained) showAll(outline);
  };

  const generate: Step = async (ask) => {
    fill(notice, h("p", {}, t.working));
    const puzzle = await newPuzzle(ask, editor.text, "model");
    if (typeof puzzle !== "string") return fill(notice, puzzle);
    editor.setText(puzzle, { isReplacement: true });
    work();
  };

  /** The solution on the screen is the one to print: after a stopped search, another might take for ever. */
  const printBoth: Step = async (ask, outline) => {
    fill(notice, h("p", {}, t.working));
    const solution = answers.of("solve")?.best?.svg;
    await print(solution ? { puzzle: outline.picture, solution } : await ask("sheets", editor.text, { number: 1 }));
    fill(notice);
  };

  /** A model opens as a draft of its own, and a table's rows go into the model, which keeps them with it. */
  async function take(files: File[]): Promise<void> {
    const say = (report: HTMLElement) => {
      reveal(fill(fileNotice, report));
      // Whatever was under way has been ended, and must not go on saying that it is working.
      work();
    };
    const refuse = (message: string) => say(h("p", { class: "broken" }, message));
    const models = files.filter((file) => !isTable(file));
    if (files.length === 0) return;
    if (models.length > 1) return refuse(t.severalModels(t.list(models.map((file) => file.name))));
    const original = models.length === 1 ? await textOf(models[0]) : editor.text;
    if (original === undefined) return refuse(t.notText);
    clearTimeout(pause);
    const job = async (ask: Ask) => {
      const { text, message } = await withTables(ask, original, files.filter(isTable));
      if (text !== undefined && models.length === 1) return host.openOwn(text);
      if (text !== undefined) editor.setText(text);
      say(h("p", { class: text === undefined ? "broken" : "note" }, message));
    };
    await host.engine.run(job, (reason) => say(ending(reason)));
  }

  const renew = button(t.newPuzzle, () => work(generate), { hidden: true });
  const printer = button(t.print, () => work(printBoth), { hidden: true });
  const element = h("div", { class: "columns" },
    h("section", {},
      galleryMenu(host.open),
      h("div", { class: "row" }, button(t.blankModel, () => host.open(BLANK_MODEL)), opener(host.take)),
      fileNotice,
      editor.element,
      h("div", { class: "row" }, editor.undoButton, editor.redoButton),
    ),
    h("section", {}, h("div", { class: "row" }, QUESTIONS.map(asking)), output, h("div", { class: "row" }, moreCounts, renew, printer), notice),
  );
  // A search that was stopped with something to show is not started again unasked.
  const isFresh = !answers.findings.some((finding) => !finding.isFinished && (finding.best ?? finding.count));
  work(...(solvesAtOnce && isFresh ? [answer("solve"), answer("count")] : []));
  return { element, yaml: () => editor.text, showsAnswer: () => Boolean(answers.of("solve")?.best), take };
}
