// What the page and its three views know of each other.

import { h } from "./dom";
import { type Engine, Failure, type Stopped } from "./engine";
import { t } from "./strings";

export interface Host<Work> {
  engine: Engine;
  /** Called whenever the user has changed the work. */
  save(work: Work): void;
}

export interface View {
  element: HTMLElement;
  yaml(): string;
}

export function ending(reason: Failure | Stopped): HTMLElement {
  return reason instanceof Failure ? h("pre", { class: "failure", tabindex: 0 }, reason.message) : h("p", {}, t.stopped);
}
