// The frame around the views: tabs, language, Stop, and share links.

import { balloonsView } from "./balloons";
import { LIFTS, isBoard, stockOf } from "./board";
import { button, engineText, fill, h } from "./dom";
import { Engine, Failure } from "./engine";
import { modelView } from "./model";
import { riverView } from "./river";
import { VIEWS, type Work, load, store } from "./store";
import { speak, t } from "./strings";
import type { Host, View } from "./view";

/** Links that people have shared must keep working. */
const LINK = "#model=";

const engine = new Engine();
const work = load();
const message = h("div", { role: "alert" });

/** A link's puzzle takes the place of saved work only once it is edited. */
function remember(change: Partial<Work>): void {
  Object.assign(work, change);
  store(change);
  if (location.hash && !change.language) history.replaceState(null, "", location.href.split("#")[0]);
  fill(message);
}

function files(view: View): { element: HTMLElement; refresh(): void } {
  const [source, link] = [h("pre", { tabindex: 0 }), h("input", { readonly: true, "aria-label": t.link, hidden: true })];
  const note = h("span", { class: "note", role: "status" });
  const share = async () => {
    [link.value, link.hidden] = [location.href.split("#")[0] + LINK + encodeURIComponent(view.yaml()), false];
    link.select();
    note.textContent = await navigator.clipboard?.writeText(link.value).then(() => t.copied, () => "");
  };
  const download = () => {
    const href = URL.createObjectURL(new Blob([view.yaml()], { type: "application/yaml" }));
    h("a", { href, download: `${work.view}.yaml` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const edit = () => {
    remember({ view: "model", model: view.yaml() });
    show(true);
  };
  const details = work.view !== "model" && h("details", {}, h("summary", {}, t.showYaml), source, button(t.openInEditor, edit));
  const refresh = () => ([source.textContent, link.hidden, note.textContent] = [view.yaml(), true, ""]);
  refresh();
  return { element: h("footer", {}, h("div", { class: "row" }, button(t.share, share), button(t.download, download), note), link, details), refresh };
}

function show(solvesAtOnce = false): void {
  const language = speak(work.language ?? navigator.language);
  const host = <Key extends keyof Work>(key: Key): Host<Work[Key]> => ({
    engine,
    save(value) {
      remember({ [key]: value, view: work.view });
      footer.refresh();
    },
  });
  const stop = button(t.stop, () => engine.stop(), { class: "stop", hidden: true });
  engine.onBusy = (isBusy) => (stop.hidden = !isBusy);
  const view = work.view === "balloons" ? balloonsView(work.balloons, host("balloons")) : work.view === "river" ? riverView(work.river, host("river")) : modelView(work.model, host("model"), solvesAtOnce);
  const footer = files(view);
  const switchTo = (change: Partial<Work>, focus: string) => () => {
    remember(change);
    show();
    document.querySelector<HTMLElement>(focus)?.focus();
  };
  const tabs = VIEWS.map((name) => button(t.views[name], switchTo({ view: name }, "nav [aria-current]"), { "aria-current": name === work.view && "page" }));
  const other = language === "zh" ? "en" : "zh";
  const translate = button(other === "zh" ? "中文" : "EN", switchTo({ language: other }, ".language"), { class: "language", lang: other });
  fill(document.getElementById("app")!, h("header", {}, h("h1", {}, "cmodel"), h("nav", {}, tabs), translate), h("main", {}, message, view.element, stop), footer.element);
}

async function openLink(): Promise<void> {
  if (!location.hash.startsWith(LINK)) return show();
  let opened: Partial<Work> | undefined;
  let fault = "";
  await engine.run(
    async (ask) => {
      const text = decodeURIComponent(location.hash.slice(LINK.length));
      const { board, river } = await ask("read", text, {});
      const balloons = board?.stock.every(([lift]) => LIFTS.includes(lift)) && { ...board, stock: stockOf(board.stock) };
      // What the other views can't show whole opens in the editor.
      if (isBoard(balloons)) opened = { view: "balloons", balloons };
      else opened = river ? { view: "river", river: text } : { view: "model", model: text };
    },
    (reason) => (fault = reason instanceof Failure ? reason.message : ""),
  );
  Object.assign(work, opened);
  show(opened !== undefined);
  fill(message, !opened && h("div", { class: "card broken" }, h("p", {}, t.brokenLink), engineText(fault)));
}

window.onhashchange = openLink;
void openLink();
