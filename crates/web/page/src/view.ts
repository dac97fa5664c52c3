// What the page and its views know of each other.

import { engineText, h } from "./dom";
import { type Engine, Failure, type Stopped } from "./engine";
import type { Book } from "./files";
import { t } from "./strings";

export interface Host<Content, State> {
  engine: Engine;
  content: Content;
  /** As it was last kept. It comes from storage, so any of it may be missing. */
  state: Partial<State>;
  /**
   * Called whenever the user has changed the work. A replacement is a whole other puzzle, such as New puzzle makes: it
   * becomes a draft of its own, and what the visitor had made stays on the shelf. Either kind is a step to undo.
   */
  save(content: Content, state: State, isReplacement?: boolean): void;
  /** Keeps a change that is no work of the user's, such as the tool. */
  keep(state: State): void;
  /** Shows another puzzle, and leaves this one as it is. */
  open(content: Content): void;
  /** Does the same with the visitor's own file, which is saved at once. */
  openOwn(content: Content): void;
  /** Gives files to the view that suits them. */
  take(files: File[]): void;
}

/** So many steps can be undone. Each view has them under `history` in its state. */
export const MOST_UNDONE = 200;

export interface View {
  element: HTMLElement;
  yaml(): string;
  books?(): Book[];
  /** A link shows the answer only if the screen does. */
  showsAnswer(): boolean;
  /** Opens files that were dropped on the page. */
  take?(files: File[]): void;
}

export function ending(reason: Failure | Stopped): HTMLElement {
  if (!(reason instanceof Failure)) return h("p", {}, t.stopped);
  // The engine's own advice on memory names a flag of the command.
  const detail = reason.kind !== "memory" && engineText(reason.message);
  return h("div", { class: "failure" }, h("p", {}, t.failures[reason.kind]), detail);
}
