// The row that keeps the visitor's other drafts one tap away. Its height never changes.

import { type Board, height } from "./board";
import { button, fill, h } from "./dom";
import { type Draft, ownDrafts } from "./store";
import { t } from "./strings";

function title({ view, content, edited = 0 }: Draft): string {
  const date = new Date(edited);
  const isToday = date.toDateString() === new Date().toDateString();
  const when = date.toLocaleString(document.documentElement.lang, isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
  if (view === "balloons") return `${when} ${height(content as Board)}×${(content as Board).width}`;
  const text = content as string;
  return `${when} ${text.match(/^(?:name|travell?ers): *[{["']?(.+)/m)?.[1] ?? text.trim().split("\n")[0]}`;
}

export class Shelf {
  readonly element = h("div", { class: "shelf", role: "group", "aria-label": t.myWork });

  constructor(private readonly current: Draft, private readonly open: (draft: Draft) => void) {
    this.show();
  }

  show(isSaved = true): void {
    const others = ownDrafts(this.current.view).filter((draft) => draft.key !== this.current.key || draft.edited !== this.current.edited);
    const buttons = others.map((draft) => button(title(draft).slice(0, 60), () => this.open(draft)));
    const note = !isSaved ? t.notSaved : others.length ? t.myWork + t.colon : t.savedHere;
    fill(this.element, h("span", { class: isSaved ? "note" : "note broken" }, note), buttons);
  }
}
