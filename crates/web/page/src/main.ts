// The frame around the views: tabs, language, Stop, and which draft each view shows.

import { balloonsView } from "./balloons";
import { button, fill, h } from "./dom";
import { Engine } from "./engine";
import { acceptDrops } from "./files";
import { footer } from "./footer";
import { storeResults } from "./kept-results";
import { draftOf, isLink, linkedText, withoutLink } from "./links";
import { modelView } from "./model";
import { riverView } from "./river";
import { Shelf } from "./shelf";
import { type Draft, VIEWS, type ViewName, change, changeSettings, discard, firstDraft, loadTab, ownDraft, place, saveEdit, saveState, saveTab, settings, standing } from "./store";
import { speak, t } from "./strings";
import type { Host, View } from "./view";

const engine = new Engine();
const tab = loadTab();
const open = tab.open as Partial<Record<ViewName, Draft>>;
let current: View | undefined;
let language = settings().language ?? navigator.language;

/** The address must not go on naming a puzzle that is no longer the one on screen. */
function leaveLink(): void {
  tab.link = undefined;
  if (location.hash) history.replaceState(null, "", withoutLink());
}

function switchTo(view: ViewName, draft = open[view]): void {
  tab.view = view;
  place(tab, view, draft);
  changeSettings({ view });
  leaveLink();
  show();
}

/** A page that got shorter would scroll, and move every control with it. */
function neverShrinking(element: HTMLElement): HTMLElement {
  new ResizeObserver(() => requestAnimationFrame(() => (element.style.minHeight = `${element.offsetHeight}px`))).observe(element);
  return element;
}

function header(): HTMLElement {
  const focusing = (selector: string, act: () => void) => () => {
    act();
    document.querySelector<HTMLElement>(selector)?.focus();
  };
  const stop = button(t.stop, () => engine.stop(), { class: "stop", hidden: true });
  engine.onBusy = (isBusy) => (stop.hidden = !isBusy);
  const tabs = VIEWS.map((name) => button(t.views[name], focusing("nav [aria-current]", () => switchTo(name)), { "aria-current": name === tab.view && "page" }));
  const other = language === "zh" ? "en" : "zh";
  const translate = () => {
    changeSettings({ language: (language = other) });
    show();
  };
  const translator = button(other === "zh" ? "中文" : "EN", focusing(".language", translate), { class: "language", lang: other });
  return h("header", {}, h("h1", {}, "cmodel"), stop, h("nav", {}, tabs), translator);
}

function show({ solvesAtOnce = false, isLinkBroken = false } = {}): void {
  language = speak(language);
  const draft = (open[tab.view] ??= firstDraft(tab.view));
  const afterSaving = () => {
    shelf.show();
    changeSettings({ view: draft.view });
    leaveLink();
    saveTab(tab);
    files.refresh();
  };
  const shelf = new Shelf(tab, draft, {
    open: (other) => switchTo(other.view, other),
    restore(other) {
      place(tab, other.view, other);
      saveEdit(other);
      switchTo(other.view);
    },
    saveCurrent() {
      saveEdit(draft);
      afterSaving();
    },
  });
  const host: Host<any, any> = {
    engine,
    content: draft.content,
    state: Object(draft.state),
    save(content, state, isReplacement = false) {
      change(tab, draft, content, state, isReplacement);
      afterSaving();
    },
    keep(state) {
      draft.state = state;
      saveState(draft);
      if (draft.isUnsaved) shelf.show();
      saveTab(tab);
    },
    open: (content) => switchTo(draft.view, { view: draft.view, content }),
    openOwn: (content) => switchTo(draft.view, ownDraft(draft.view, content)),
  };
  const top = header();
  const view = draft.view === "balloons" ? balloonsView(host) : draft.view === "river" ? riverView(host) : modelView(host, solvesAtOnce);
  current = view;
  const files = footer(view, draft, {
    edit: () => {
      tab.view = "model";
      place(tab, "model", { view: "model", content: view.yaml() });
      leaveLink();
      show({ solvesAtOnce: true });
    },
    discard: () => {
      discard(draft);
      switchTo(draft.view, firstDraft(draft.view));
    },
  });
  window.onstorage = () => shelf.show();
  // A page that the browser had put to sleep has missed those events.
  window.onpageshow = () => shelf.show();
  const alert = isLinkBroken && h("p", { class: "card broken", role: "alert" }, t.brokenLink);
  fill(document.getElementById("app")!, top, neverShrinking(h("main", {}, alert, shelf.element, view.element)), files.element);
  saveTab(tab);
}

/** On loading, and whenever the address changes, as it does with Back. */
async function follow(): Promise<void> {
  const { hash } = location;
  if (tab.link?.hash === hash) return show({ solvesAtOnce: true });
  if (tab.link) {
    place(tab, tab.view, tab.link.replaced);
    tab.view = tab.link.view;
    tab.link = undefined;
  }
  const text = isLink(hash) ? linkedText(hash) : undefined;
  if (text === undefined) return show({ isLinkBroken: isLink(hash) });
  await engine.run(async (ask) => {
    const draft = await draftOf(ask, text);
    tab.link = { hash, view: tab.view, replaced: open[draft.view] };
    tab.view = draft.view;
    place(tab, draft.view, draft);
    show({ solvesAtOnce: true });
  }, () => show());
}

acceptDrops((files) => {
  if (tab.view !== "model") switchTo("model");
  current?.take?.(files);
});

// A phone may end a hidden page without another event.
document.addEventListener("visibilitychange", storeResults);
window.addEventListener("pagehide", storeResults);
window.addEventListener("beforeunload", (event) => {
  const drafts = [...Object.values(open), ...tab.aside];
  if (drafts.some((draft) => draft && standing(draft) === "refused")) event.preventDefault();
});

// A browser that can't compile the engine, or get this far, is told that it is too old; see index.html.
void engine.ready.then(() => {
  window.onhashchange = follow;
  return follow();
}, () => document.getElementById("too-old")!.removeAttribute("hidden"));
document.body.dataset.started = "true";
