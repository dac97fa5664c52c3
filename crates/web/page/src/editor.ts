// The text editor: YAML, with completion and with marks in place.

import { acceptCompletion, autocompletion, moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyField, historyKeymap, isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { completions } from "./completion";
import { button } from "./dom";
import type { Mark, Vocabulary } from "./engine";
import { indenting } from "./indenting";
import { t } from "./strings";
import { MOST_UNDONE } from "./view";

/** The editor's state without its text, which is the draft's content. */
export interface Kept { selection: unknown; history: unknown }

/** Marks the edit that puts a whole other puzzle in place of the text. */
const REPLACEMENT = Annotation.define<boolean>();

function restored(doc: string, kept: Partial<Kept>, extensions: Extension): EditorState {
  try {
    return EditorState.fromJSON({ ...kept, doc }, { extensions }, { history: historyField });
  } catch {
    return EditorState.create({ doc, extensions });
  }
}

/** Tab takes the suggestion, if there is one. Otherwise it leaves the editor, as it does any control. */
const takeSuggestion = (view: EditorView): boolean => (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

export class Editor {
  vocabulary?: Vocabulary;
  /** For those who have no keyboard. */
  readonly undoButton = button(t.undo, () => undo(this.view));
  readonly redoButton = button(t.redo, () => redo(this.view));
  private readonly view: EditorView;

  constructor(text: string, kept: Partial<Kept>, on: { change(text: string, kept: Kept, isReplacement: boolean): void; run(): void }) {
    const extensions = [
      lineNumbers(), lintGutter(), history({ minDepth: MOST_UNDONE }), yaml(), syntaxHighlighting(classHighlighter), EditorView.lineWrapping,
      // What is typed must be what is there, so Enter takes no suggestion that nobody has chosen.
      autocompletion({ override: [(context) => (this.vocabulary ? completions(this.vocabulary, context) : null)], selectOnOpen: false, icons: false, interactionDelay: 0 }),
      indenting(() => this.vocabulary?.keys[""] ?? []),
      keymap.of([{ key: "Mod-Enter", run: () => (on.run(), true) }, { key: "Tab", run: takeSuggestion }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": t.editor, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        const { doc, ...state } = update.state.toJSON({ history: historyField });
        this.enableButtons();
        on.change(doc, state, update.transactions.some((edit) => edit.annotation(REPLACEMENT)));
      }),
    ];
    this.view = new EditorView({ state: restored(text, kept, extensions) });
    this.enableButtons();
  }

  private enableButtons(): void {
    this.undoButton.disabled = undoDepth(this.view.state) === 0;
    this.redoButton.disabled = redoDepth(this.view.state) === 0;
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** As one edit, which Undo takes back. */
  setText(text: string, { isReplacement = false } = {}): void {
    const annotations = [isolateHistory.of("full"), REPLACEMENT.of(isReplacement)];
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text }, annotations });
  }

  goTo(line: number): void {
    const { from, to } = this.view.state.doc.line(Math.max(1, Math.min(line, this.view.state.doc.lines)));
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
    this.element.scrollIntoView({ block: "nearest" });
  }

  showMarks(marks: Mark[], severity: "error" | "warning"): void {
    const { doc } = this.view.state;
    const located = ({ line, column, length, message }: Mark) => {
      const { from, text } = doc.line(Math.min(line, doc.lines));
      // The engine counts characters, and the editor UTF-16 units.
      const offset = (characters: number) => from + [...text].slice(0, characters).join("").length;
      return { from: offset(column - 1), to: offset(column - 1 + Math.max(length, 1)), severity, message };
    };
    this.view.dispatch(setDiagnostics(this.view.state, marks.map(located)));
  }
}
