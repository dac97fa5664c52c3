// The row that says whether the work is saved, and keeps the other drafts one tap away. Its height never changes.

import { type Board, height } from "./board";
import { button, fill, h } from "./dom";
import { nameIn } from "./puzzles";
import { type Draft, type Tab, type Work, ownDrafts, standing } from "./store";
import { t } from "./strings";

function title({ view, content, edited = 0 }: Draft): string {
  const date = new Date(edited);
  const isToday = date.toDateString() === new Date().toDateString();
  const when = date.toLocaleString(document.documentElement.lang, isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
  if (view === "balloons") return `${when} ${height(content as Board)}×${(content as Board).width}`;
  const text = view === "puzzle" ? (content as Work).text : (content as string);
  const name = nameIn(text);
  const travellers = text.match(/^travell?ers: *[{[](.+)[}\]]/m)?.[1].split(",").map((group) => group.split(":").map((word) => t.name(word.trim())).join(" ×"));
  return `${when} ${name ? t.title(name) : travellers ? t.list(travellers) : t.untitled}`;
}

interface ShelfActions {
  open(draft: Draft): void;
  /** Saves a draft that storage does not hold, and shows it. */
  restore(draft: Draft): void;
  saveCurrent(): void;
}

export class Shelf {
  readonly element = h("div", { class: "shelf", role: "group", "aria-label": t.myWork });

  constructor(private readonly tab: Tab, private readonly current: Draft, private readonly on: ShelfActions) {
    this.show();
  }

  /** What it says is read from storage each time, since another tab may have changed that. */
  show(): void {
    const { current, on } = this;
    const label = (draft: Draft) => title(draft).slice(0, 60);
    const others = ownDrafts(current.view).filter((draft) => draft.key !== current.key || draft.edited !== current.edited);
    const aside = this.tab.aside.filter((draft) => draft.view === current.view);
    const buttons = [
      ...aside.map((draft) => button((draft.isUnsaved ? t.unsaved : t.restore) + t.colon + label(draft), () => on.restore(draft), { class: "aside" })),
      ...others.map((draft) => button(label(draft), () => on.open(draft))),
    ];
    const now = standing(current);
    const isAtRisk = now !== "saved" && now !== "unedited";
    const note = isAtRisk || buttons.length === 0 ? t.standings[now] : t.myWork + t.colon;
    const saveAgain = (now === "refused" || now === "deleted") && button(t.saveAgain, on.saveCurrent);
    fill(this.element, h("span", { class: isAtRisk ? "note broken" : "note" }, note), saveAgain, buttons);
  }
}
