// What can be done with the puzzle as a file: sharing, saving, editing and deleting it.

import { button, h } from "./dom";
import { linkTo } from "./links";
import type { Draft } from "./store";
import { t } from "./strings";
import type { View } from "./view";

export interface Footer { element: HTMLElement; refresh(): void }

export function footer(view: View, draft: Draft, actions: { edit(): void; discard(): void }): Footer {
  const [source, link] = [h("pre", { tabindex: 0 }), h("input", { readonly: true, "aria-label": t.link, hidden: true })];
  const note = h("p", { class: "note", role: "status" });
  const share = async () => {
    [link.value, link.hidden] = [linkTo(view.yaml()), false];
    link.select();
    note.textContent = await navigator.clipboard?.writeText(link.value).then(() => t.copied, () => "");
  };
  const download = () => {
    const href = URL.createObjectURL(new Blob([view.yaml()], { type: "application/yaml" }));
    h("a", { href, download: `${draft.view}.yaml` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const discard = button(t.discard, () => confirm(t.discardForGood) && actions.discard());
  const details = draft.view !== "model" && h("details", {}, h("summary", {}, t.showYaml), source, button(t.openInEditor, actions.edit));
  const refresh = () => {
    [source.textContent, link.hidden, note.textContent] = [view.yaml(), true, ""];
    discard.disabled = draft.key === undefined;
  };
  refresh();
  return { element: h("footer", {}, h("div", { class: "row" }, button(t.share, share), button(t.download, download), discard), link, note, details), refresh };
}
