// The model view: an editor for any file, with errors marked in place.

import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { button, engineText, fill, h, menu } from "./dom";
import { type Ask, Failure, type Mark } from "./engine";
import { drawing, explanationReport, hintReport } from "./reports";
import { t } from "./strings";
import { type Host, type View, ending } from "./view";

declare const GALLERY: Record<string, string>;

const TYPING_PAUSE_MS = 400;

/** The editor's state without its text, which is the draft's content. */
interface State { selection: unknown; history: unknown }

function restored(doc: string, state: Partial<State>, extensions: Extension): EditorState {
  try {
    return EditorState.fromJSON({ ...state, doc }, { extensions }, { history: historyField });
  } catch {
    return EditorState.create({ doc, extensions });
  }
}

export function modelView(host: Host<string, State>, solvesAtOnce: boolean): View {
  const output = h("div", { class: "card output", role: "status" });
  let pause: number | undefined;
  const extensions = [
    lineNumbers(), lintGutter(), history(), yaml(), syntaxHighlighting(classHighlighter), EditorView.lineWrapping,
    keymap.of([{ key: "Mod-Enter", run: () => (work(solve), true) }, ...defaultKeymap, ...historyKeymap]),
    EditorView.contentAttributes.of({ "aria-label": t.editor, tabindex: "0" }),
    EditorView.updateListener.of((update) => {
      if (!update.docChanged) return;
      const { doc, ...state } = update.state.toJSON({ history: historyField });
      host.save(doc, state);
      // Whatever is under way, or shown, is about another model.
      host.engine.stop(false);
      fill(output, h("p", { class: "note" }, t.modelHelp));
      clearTimeout(pause);
      pause = window.setTimeout(() => element.isConnected && work(), TYPING_PAUSE_MS);
    }),
  ];
  const editor = new EditorView({ state: restored(host.content, host.state, extensions) });
  const text = () => editor.state.doc.toString();

  function showMarks(marks: Mark[], severity: "error" | "warning" = "error"): void {
    const { doc } = editor.state;
    const located = ({ line, column, length, message }: Mark) => {
      const { from, text } = doc.line(Math.min(line, doc.lines));
      // The engine counts characters, and the editor UTF-16 units.
      const offset = (characters: number) => from + [...text].slice(0, characters).join("").length;
      return { from: offset(column - 1), to: offset(column - 1 + Math.max(length, 1)), severity, message };
    };
    editor.dispatch(setDiagnostics(editor.state, marks.map(located)));
  }

  /** Reads the model, then runs some steps, each of which adds to the output. */
  function work(...steps: ((ask: Ask) => Promise<(HTMLElement | false)[]>)[]): void {
    const shown: (HTMLElement | false)[] = [];
    clearTimeout(pause);
    const job = async (ask: Ask) => {
      const { warnings } = await ask("read", text(), {});
      showMarks(warnings, "warning");
      shown.push(...warnings.map(({ line, message }) => h("div", { class: "warning" }, h("p", {}, t.line(line), t.warning), engineText(message))));
      for (const step of steps) {
        fill(output, shown, h("p", {}, t.working));
        shown.push(...(await step(ask)));
      }
      fill(output, shown, steps.length === 0 && h("p", { class: "note" }, t.modelHelp));
    };
    void host.engine.run(job, (reason) => {
      if (reason instanceof Failure) showMarks(reason.marks);
      fill(output, shown, ending(reason));
    });
  }

  async function solve(ask: Ask): Promise<(HTMLElement | false)[]> {
    const answer = await ask("solve", text(), { drawn: true });
    return answer.solution ? [drawing(answer.text), answer.objective !== null && h("p", {}, t.optimum(answer.objective))] : [h("p", {}, t.tryExplain)];
  }

  async function count(ask: Ask): Promise<HTMLElement[]> {
    const { count, optimal } = await ask("count", text(), {});
    return [h("p", { class: "count" }, optimal && count !== "0" ? t.optimalSolutions(BigInt(count)) : t.solutions(BigInt(count)))];
  }

  async function explain(ask: Ask): Promise<HTMLElement[]> {
    const answer = await ask("explain", text(), {});
    if (answer.marks) showMarks(answer.marks.map((mark) => ({ ...mark, message: t.inConflict })), "warning");
    return answer.explanation ? explanationReport(answer.explanation, answer.text ?? "") : [h("p", {}, t.nothingToExplain)];
  }

  async function hint(ask: Ask): Promise<HTMLElement[]> {
    const { hint } = await ask("hint", text(), {});
    return hint ? hintReport(hint) : [h("p", {}, t.tryExplain)];
  }

  const gallery = menu(t.gallery, [["", t.gallery], ...Object.keys(GALLERY).map((name): [string, string] => [name, name.replaceAll("_", " ")])], (name) => {
    if (name) host.open(GALLERY[name]);
  });
  const actions = [button(t.solve, () => work(solve), { class: "primary" }), button(t.count, () => work(count)), button(t.explain, () => work(explain)), button(t.hint, () => work(hint))];
  const element = h("div", { class: "columns" }, h("section", {}, h("div", { class: "row" }, gallery), editor.dom), h("section", {}, h("div", { class: "row" }, actions), output));
  if (solvesAtOnce) work(solve, count);
  else work();
  return { element, yaml: text };
}
