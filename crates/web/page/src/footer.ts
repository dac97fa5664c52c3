// What can be done with the puzzle as a file: sharing, saving, editing and deleting it.

import { button, h } from "./dom";
import { copy, download } from "./files";
import { linkTo } from "./links";
import type { Draft } from "./store";
import { t } from "./strings";
import type { View } from "./view";

export interface Footer { element: HTMLElement; refresh(): void }

export function footer(view: View, draft: Draft, actions: { edit(): void; discard(): void }): Footer {
  const source = h("pre", { tabindex: 0 });
  const link = h("input", { readonly: true, "aria-label": t.link, hidden: true });
  const note = h("p", { class: "note", role: "status" });
  const share = async () => {
    link.value = linkTo(view.yaml());
    link.hidden = false;
    link.select();
    note.textContent = (await copy(link.value)) ? t.copied : "";
  };
  const save = () => download(`${draft.view}.yaml`, "application/yaml", view.yaml());
  const discard = button(t.discard, () => confirm(t.confirmDiscard) && actions.discard());
  const details = draft.view !== "model" && h("details", {}, h("summary", {}, t.showYaml), source, button(t.openInEditor, actions.edit));
  const refresh = () => {
    source.textContent = view.yaml();
    link.hidden = true;
    note.textContent = "";
    discard.disabled = draft.key === undefined;
  };
  refresh();
  return { element: h("footer", {}, h("div", { class: "row" }, button(t.share, share), button(t.download, save), discard), link, note, details), refresh };
}
