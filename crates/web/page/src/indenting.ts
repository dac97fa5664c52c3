// Indentation that gives way. A new line is indented as its place suggests, but a space that is typed there starts the
// line's indentation afresh, and a key of the top level goes back to the margin. So a model that is typed key for key from
// the manual comes out as it is written.

import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

const STEP = "  ";

const SUGGEST = StateEffect.define<number | null>();

/** The start of the line whose indentation is the editor's own suggestion. */
const suggested = StateField.define<number | null>({
  create: () => null,
  update(start, change) {
    const effect = change.effects.find((own) => own.is(SUGGEST));
    return effect ? effect.value : start === null ? null : change.changes.mapPos(start, -1);
  },
});

function breakLine(view: EditorView): boolean {
  const { from, to } = view.state.selection.main;
  const line = view.state.doc.lineAt(from);
  const before = line.text.slice(0, from - line.from);
  const [, indent, dash] = before.match(/^( *)(- )?/)!;
  const opensBlock = /: *[|>]?$/.test(before);
  const next = indent + (opensBlock ? STEP + (dash ? STEP : "") : "");
  // A suggestion that was not used leaves no spaces behind.
  const start = before.trim() === "" && view.state.field(suggested) === line.from ? line.from : from;
  view.dispatch({ changes: { from: start, to, insert: `\n${next}` }, selection: { anchor: start + 1 + next.length }, effects: SUGGEST.of(start + 1), scrollIntoView: true, userEvent: "input" });
  return true;
}

export function indenting(topKeys: () => string[]): Extension {
  const giveWay = EditorView.inputHandler.of((view, from, to, typed) => {
    const line = view.state.doc.lineAt(from);
    const before = line.text.slice(0, from - line.from).trimStart();
    const isTopKey = typed === ":" && topKeys().includes(before) && !new RegExp(`^${before}:`, "m").test(view.state.sliceDoc());
    if (view.state.field(suggested) !== line.from || !(isTopKey || (typed === " " && before === ""))) return false;
    const insert = before + typed;
    view.dispatch({ changes: { from: line.from, to, insert }, selection: { anchor: line.from + insert.length }, effects: SUGGEST.of(null), userEvent: "input.type" });
    return true;
  });
  return [suggested, giveWay, Prec.high(keymap.of([{ key: "Enter", run: breakLine, shift: breakLine }]))];
}
