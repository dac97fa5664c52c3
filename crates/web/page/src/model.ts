// The model view: any file, and all that the engine can do with it.

import { button, engineText, fill, h, menu, options, picture } from "./dom";
import { Editor, type Kept } from "./editor";
import { type Ask, Failure, type Reading } from "./engine";
import { isTable, opener, print, textOf } from "./files";
import { type Finding, QUESTIONS, type Question, findingReport, pursue } from "./findings";
import { keptResults } from "./kept-results";
import { newPuzzle } from "./new-puzzle";
import { t } from "./strings";
import { withTables } from "./tables";
import { type Host, type View, ending } from "./view";

declare const GALLERY: Record<string, string>;
/** The names in the gallery, by subject. */
declare const SUBJECTS: Record<string, string[]>;

const TYPING_PAUSE_MS = 400;

/** Part of a job, once the model has been read. */
type Step = (ask: Ask, outline: Reading) => Promise<unknown>;

/** The latest question is first. */
interface Results { findings: Finding[] }

function galleryMenu(open: (text: string) => void): HTMLSelectElement {
  const select = menu(t.gallery, [["", t.gallery]], (name) => name && open(GALLERY[name]));
  const group = ([subject, names]: [string, string[]]) => h("optgroup", { label: t.subject(subject) }, options(names.map((name) => [name, name.replaceAll("_", " ")])));
  select.append(...Object.entries(SUBJECTS).map(group));
  return select;
}

export function modelView(host: Host<string, Kept>, solvesAtOnce: boolean): View {
  /** About the model as a whole: its warnings, its error, or its picture while nothing has been asked. */
  const preface = h("div");
  const answers = h("div", { class: "answers" });
  const output = h("div", { class: "card output", role: "status" }, preface, answers);
  const fileNotice = h("div", { class: "notice", "aria-live": "polite" });
  const notice = h("div", { class: "notice", "aria-live": "polite" });
  /** Where each finding is shown. */
  const places = new Map<Finding, HTMLElement>();
  let pause: number | undefined;
  const editor = new Editor(host.content, host.state, {
    run: () => work(answer("solve")),
    change(text, kept, isReplacement) {
      host.save(text, kept, isReplacement);
      // Whatever is under way, or shown, is about another model.
      host.engine.stop(false);
      results = keptResults<Results>("model", text);
      places.clear();
      for (const part of [answers, fileNotice, notice]) fill(part);
      fill(preface, help());
      clearTimeout(pause);
      pause = window.setTimeout(() => element.isConnected && work(), TYPING_PAUSE_MS);
    },
  });
  let results = keptResults<Results>("model", editor.text);
  const findingOf = (question: Question) => results.findings?.find((finding) => finding.question === question);
  const help = () => h("p", { class: "note" }, t.modelHelp);

  /** Shows all that is known about the model. A finding that is on the screen already is left as it is. */
  function showAll(outline: Reading): void {
    const findings = results.findings ?? [];
    const warnings = outline.warnings.map(({ line, message }) => h("div", { class: "warning" }, h("p", {}, t.line(line), t.warning), engineText(message)));
    fill(preface, warnings, findings.length === 0 && [outline.picture && picture(outline.picture, t.puzzle), help()]);
    for (const finding of findings) {
      if (!places.has(finding)) places.set(finding, h("div", {}, findingReport(finding, outline, false)));
    }
    fill(answers, findings.map((finding) => places.get(finding)));
    const conflict = findingOf("explain")?.explained?.marks ?? [];
    editor.showMarks([...outline.warnings, ...conflict.map((mark) => ({ ...mark, message: t.inConflict }))], "warning");
  }

  /** Reads the model, then runs some steps. */
  function work(...steps: Step[]): void {
    clearTimeout(pause);
    fill(notice);
    let isRead = false;
    const job = async (ask: Ask) => {
      if (places.size === 0) fill(preface, h("p", {}, t.working));
      editor.vocabulary ??= await ask("vocabulary", "", {});
      const outline = await ask("read", editor.text, {});
      isRead = true;
      renew.hidden = !outline.clues;
      printer.hidden = !outline.picture;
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

  /** Puts the answer to a question above the others, and works on it unless it is finished. */
  const answer = (question: Question): Step => async (ask, outline) => {
    const finding = findingOf(question) ?? { question };
    results.findings = [finding, ...(results.findings ?? []).filter((other) => other !== finding)];
    showAll(outline);
    if (finding.isFinished) return;
    const place = places.get(finding)!;
    const show = (isUnderWay: boolean) => fill(place, findingReport(finding, outline, isUnderWay));
    finding.failure = undefined;
    show(true);
    try {
      await pursue(finding, ask, editor.text, outline, () => show(true));
    } catch (reason) {
      if (reason instanceof Failure) finding.failure = { message: reason.message, kind: reason.kind };
      throw reason;
    } finally {
      show(false);
    }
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
    const solution = findingOf("solve")?.best?.svg;
    const sheets = solution ? { puzzle: outline.picture, solution } : await ask("sheets", editor.text, {});
    await print(sheets);
    fill(notice);
  };

  /** A model opens as a draft of its own, and a table's rows go into the model, which keeps them with it. */
  async function take(files: File[]): Promise<void> {
    const refuse = (message: string) => void fill(fileNotice, h("p", { class: "broken" }, message));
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
      fill(fileNotice, h("p", { class: text === undefined ? "broken" : "note" }, message));
      work();
    };
    await host.engine.run(job, (reason) => {
      fill(fileNotice, ending(reason));
      work();
    });
  }

  const renew = button(t.newPuzzle, () => work(generate), { hidden: true });
  const printer = button(t.print, () => work(printBoth), { hidden: true });
  const asking = (question: Question) => button(t[question], () => work(answer(question)), { class: question === "solve" && "primary" });
  const element = h("div", { class: "columns" },
    h("section", {},
      h("div", { class: "row spread" }, galleryMenu(host.open), opener(take)),
      editor.element,
      h("div", { class: "row" }, editor.undoButton, editor.redoButton),
    ),
    h("section", {}, h("div", { class: "row" }, QUESTIONS.map(asking)), fileNotice, output, h("div", { class: "row" }, renew, printer), notice),
  );
  // A search that was stopped with something to show is not started again unasked.
  const isFresh = !results.findings?.some((finding) => !finding.isFinished && (finding.best ?? finding.count));
  work(...(solvesAtOnce && isFresh ? [answer("solve"), answer("count")] : []));
  return { element, yaml: () => editor.text, take };
}
