// What can be done with the puzzle as a file: sharing, saving, editing and deleting it.

import { button, h } from "./dom";
import { copy, download } from "./files";
import { linkTo } from "./links";
import { nameIn } from "./puzzles";
import type { Draft } from "./store";
import { t } from "./strings";
import type { View } from "./view";

export interface Footer { element: HTMLElement; refresh(): void }

export function footer(view: View, draft: Draft, actions: { edit(): void; hideCode(): void; discard(): void }): Footer {
  const source = h("pre", { tabindex: 0, lang: "en" });
  const link = h("input", { readonly: true, "aria-label": t.link, hidden: true });
  const note = h("p", { class: "note", role: "status" });
  const share = async () => {
    const books = view.books?.() ?? [];
    link.value = linkTo({ text: view.yaml(), books: books.length > 0 ? books : undefined, isCode: draft.view === "model" || undefined, showsAnswer: view.showsAnswer() || undefined });
    link.hidden = false;
    link.select();
    note.textContent = ((await copy(link.value)) ? t.copied : "") + (books.length > 0 ? t.linkHasBook : "");
  };
  const save = () => download(t.title(nameIn(view.yaml()) ?? t.views[draft.view]), "yaml", view.yaml());
  const discard = button(t.discard, () => confirm(t.confirmDiscard) && actions.discard());
  const details = h("details", {}, h("summary", {}, t.showYaml), h("div", { class: "row" }, button(t.openInEditor, actions.edit), button(t.download, save)), source);
  const isCode = draft.view === "model";
  const refresh = () => {
    source.textContent = view.yaml();
    link.hidden = true;
    note.textContent = "";
    discard.disabled = draft.key === undefined;
  };
  refresh();
  return { element: h("footer", {}, h("div", { class: "row" }, button(t.share, share), isCode && [button(t.download, save), button(t.hideCode, actions.hideCode)], discard), link, note, !isCode && details), refresh };
}
