// The model view: any file, and all that the engine can do with it.

import { button, engineText, fill, h, menu, options, picture } from "./dom";
import { Editor, type Kept } from "./editor";
import { type Ask, Failure, type Outline, type Result, randomSeed } from "./engine";
import { bytesOf, isTable, opener, print, textOf } from "./files";
import { explanationReport, hintReport } from "./reports";
import { resultReport } from "./result";
import { t } from "./strings";
import { type Host, type View, ending } from "./view";

declare const GALLERY: Record<string, string>;
/** The names in the gallery, by subject. */
declare const SUBJECTS: Record<string, string[]>;

const TYPING_PAUSE_MS = 400;

/** Part of a job. It fills its own place in the output, as often as it has news. */
type Step = (ask: Ask, place: HTMLElement, outline: Outline) => Promise<unknown>;

function galleryMenu(open: (text: string) => void): HTMLSelectElement {
  const select = menu(t.gallery, [["", t.gallery]], (name) => name && open(GALLERY[name]));
  const group = ([subject, names]: [string, string[]]) => h("optgroup", { label: t.subject(subject) }, options(names.map((name) => [name, name.replaceAll("_", " ")])));
  select.append(...Object.entries(SUBJECTS).map(group));
  return select;
}

export function modelView(host: Host<string, Kept>, solvesAtOnce: boolean): View {
  const [output, remark] = [h("div", { class: "card output", role: "status" }), h("div", { "aria-live": "polite" })];
  let pause: number | undefined;
  const editor = new Editor(host.content, host.state, {
    run: () => work(solve),
    change(text, kept) {
      host.save(text, kept);
      // Whatever is under way, or shown, is about another model.
      host.engine.stop(false);
      fill(output, h("p", { class: "note" }, t.modelHelp));
      fill(remark);
      clearTimeout(pause);
      pause = window.setTimeout(() => element.isConnected && work(preview), TYPING_PAUSE_MS);
    },
  });

  /** Reads the model, then runs some steps. */
  function work(...steps: Step[]): void {
    const working = h("p", {}, t.working);
    clearTimeout(pause);
    const job = async (ask: Ask) => {
      fill(output, working);
      editor.vocabulary ??= await ask("vocabulary", "", {});
      [renew.hidden, printer.hidden] = [true, true];
      const outline = await ask("read", editor.text, {});
      [renew.hidden, printer.hidden] = [!outline.clues, !outline.picture];
      editor.showMarks(outline.warnings, "warning");
      working.before(...outline.warnings.map(({ line, message }) => h("div", { class: "warning" }, h("p", {}, t.line(line), t.warning), engineText(message))));
      for (const step of steps) await step(ask, output.insertBefore(h("div"), working), outline);
      working.remove();
    };
    void host.engine.run(job, (reason) => {
      if (reason instanceof Failure) editor.showMarks(reason.marks, "error");
      working.replaceWith(ending(reason));
    });
  }

  const preview: Step = async (_, place, outline) => fill(place, outline.picture && picture(outline.picture, t.puzzle), h("p", { class: "note" }, t.modelHelp));

  const solve: Step = async (ask, place, outline) => {
    let shown = "";
    const show = (result: Result) => {
      // The buttons under a solution must not be replaced while nothing has changed.
      const stamp = JSON.stringify([result.scores, result.proved, result.json]);
      if (stamp !== shown) fill(place, resultReport(result, outline.picture !== null));
      shown = stamp;
    };
    const { result } = await ask("best", editor.text, {}, ({ result }) => result && show(result));
    return result ? show(result) : fill(place, h("p", {}, t.tryExplain));
  };

  const count: Step = async (ask, place) => {
    const { count, optimal } = await ask("count", editor.text, {}, ({ at_least = "0" }) => fill(place, at_least !== "0" && h("p", { class: "count" }, t.atLeast(BigInt(at_least)))));
    fill(place, h("p", { class: "count" }, optimal && count !== "0" ? t.optimalSolutions(BigInt(count)) : t.solutions(BigInt(count))));
  };

  const explain: Step = async (ask, place) => {
    const answer = await ask("explain", editor.text, {});
    if (answer.marks) editor.showMarks(answer.marks.map((mark) => ({ ...mark, message: t.inConflict })), "warning");
    fill(place, answer.explanation ? explanationReport(answer.explanation, answer.text ?? "") : h("p", {}, t.nothingToExplain));
  };

  const hint: Step = async (ask, place) => {
    const { hint } = await ask("hint", editor.text, {});
    fill(place, hint ? hintReport(hint) : h("p", {}, t.tryExplain));
  };

  const generate: Step = async (ask, place) => {
    const { text } = await ask("generate", editor.text, { seed: randomSeed() });
    if (text === null) return fill(place, h("p", {}, t.noPuzzle));
    editor.replace(text);
    work(preview);
  };

  /** A model opens as a draft of its own, and a table's rows go into the model, which keeps them with it. */
  async function take(files: File[]): Promise<void> {
    const model = files.find((file) => !isTable(file));
    const original = model ? await textOf(model) : editor.text;
    if (original === undefined) return void fill(remark, h("p", { class: "broken" }, t.notText));
    const tables = await Promise.all(files.filter(isTable).map(async (file) => ({ name: file.name, file: await bytesOf(file) })));
    await host.engine.run(async (ask) => {
      let [text, params] = [original, [] as string[]];
      for (const table of tables) {
        const filled = await ask("table", text, table);
        [text, params] = [filled.text, [...params, filled.param]];
      }
      if (model) return host.open(text);
      editor.replace(text);
      fill(remark, h("p", { class: "note" }, t.tablesFilled(t.list(params))));
    }, (reason) => fill(remark, ending(reason)));
  }

  const renew = button(t.newPuzzle, () => work(generate), { hidden: true });
  const printer = button(t.print, () => work(preview, (ask) => print(ask, editor.text)), { hidden: true });
  const actions = [button(t.solve, () => work(solve), { class: "primary" }), button(t.count, () => work(count)), button(t.explain, () => work(explain)), button(t.hint, () => work(hint))];
  const element = h("div", { class: "columns" },
    h("section", {}, h("div", { class: "row spread" }, galleryMenu(host.open), opener(take)), editor.element),
    h("section", {}, h("div", { class: "row" }, actions), output, h("div", { class: "row" }, renew, printer), remark),
  );
  work(...(solvesAtOnce ? [solve, count] : [preview]));
  return { element, yaml: () => editor.text, take };
}
