// The frame around the views: tabs, language, Stop, and which draft each view shows.

import { balloonsView } from "./balloons";
import { button, fill, h, lineLinks } from "./dom";
import { Engine } from "./engine";
import { acceptDrops, isTable, isWorkbook, textOf } from "./files";
import { footer } from "./footer";
import { home, manualLink } from "./home";
import { storeResults } from "./kept-results";
import { type Shared, draftOf, isLink, linked, withoutLink } from "./links";
import { modelView } from "./model";
import { puzzleView } from "./puzzle";
import { riverView } from "./river";
import { Shelf } from "./shelf";
import { type Draft, VIEWS, type ViewName, change, changeSettings, discard, firstDraft, loadTab, ownDraft, place, saveEdit, saveState, saveTab, settings, standing } from "./store";
import { speak, t } from "./strings";
import type { Host, View } from "./view";

declare const GALLERY: Record<string, string>;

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
  tab.isHome = false;
  place(tab, view, draft);
  changeSettings({ view });
  leaveLink();
  show();
}

function goHome(): void {
  tab.isHome = true;
  leaveLink();
  show();
}

/** Opens a file in the view that suits it, at the top of the page. */
function openShared(shared: Shared): void {
  void engine.run(async (ask) => {
    const draft = await draftOf(ask, shared);
    switchTo(draft.view, draft);
    document.querySelector<HTMLElement>("nav [aria-current]")?.focus();
    scrollTo(0, 0);
  }, () => show());
}

/** A workbook goes to the model that comes with it, or else to the one on the screen, or else to the gallery's roster. */
async function take(files: File[]): Promise<void> {
  const shown = tab.isHome ? undefined : tab.view;
  const hasModel = shown === "model" || shown === "puzzle";
  const models = files.filter((file) => !isTable(file));
  const tables = files.filter(isTable);
  if (models.length === 0 && shown === "puzzle") return current?.take?.(tables);
  if (files.some(isWorkbook) && models.length <= 1) {
    const text = models.length === 1 ? await textOf(models[0]) : hasModel ? current!.yaml() : GALLERY.roster;
    if (text !== undefined) {
      switchTo("puzzle", { view: "puzzle", content: { text, books: [], placed: [] } });
      return current?.take?.(tables);
    }
  }
  if (shown !== "model") switchTo("model");
  current?.take?.(files);
}

/** The page is made afresh, and the control that had the focus is found again by its name. */
function keepingFocus(rebuild: () => void): void {
  const nameOf = (control: Element | null) => control?.getAttribute("aria-label") ?? control?.textContent;
  const name = document.activeElement === document.body ? undefined : nameOf(document.activeElement);
  rebuild();
  if (name) [...document.querySelectorAll<HTMLElement>("#app :is(button, select)")].find((control) => nameOf(control) === name)?.focus({ preventScroll: true });
}

/** A page that got shorter would scroll, and move every control with it. */
function neverShrinking(element: HTMLElement): HTMLElement {
  new ResizeObserver(() => requestAnimationFrame(() => (element.style.minHeight = `${element.offsetHeight}px`))).observe(element);
  return element;
}

function header(): HTMLElement[] {
  const focusing = (selector: string, act: () => void) => () => {
    act();
    document.querySelector<HTMLElement>(selector)?.focus();
  };
  const stop = button(t.stop, () => engine.stop(), { class: "stop", hidden: true });
  engine.onBusy = (isBusy) => (stop.hidden = !isBusy);
  const tabOf = (name: string, go: () => void, isCurrent: boolean) => button(name, focusing("nav [aria-current]", go), { "aria-current": isCurrent && "page" });
  const tabs = [tabOf(t.home, goHome, Boolean(tab.isHome)), ...VIEWS.map((name) => tabOf(t.views[name], () => switchTo(name), !tab.isHome && name === tab.view))];
  const other = language === "zh" ? "en" : "zh";
  const translate = () => {
    changeSettings({ language: (language = other) });
    show();
  };
  const translator = button(other === "zh" ? "中文" : "EN", focusing(".language", translate), { class: "language", lang: other });
  return [h("header", {}, h("h1", {}, "cmodel"), stop, manualLink(), translator), h("nav", {}, tabs)];
}

function show({ solvesAtOnce = false, isLinkBroken = false } = {}): void {
  language = speak(language);
  lineLinks.go = undefined;
  const top = header();
  const alert = isLinkBroken && h("p", { class: "card broken", role: "alert" }, t.brokenLink);
  if (tab.isHome) engine.stop(false);
  const [parts, foot] = tab.isHome ? [[home({ open: (text) => openShared({ text, showsAnswer: false }), take })]] : viewOfDraft(solvesAtOnce);
  keepingFocus(() => fill(document.getElementById("app")!, top, neverShrinking(h("main", {}, alert, parts)), foot));
  saveTab(tab);
}

/** What goes into the page's main part, and its footer. */
function viewOfDraft(solvesAtOnce: boolean): [HTMLElement[], HTMLElement?] {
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
    take,
  };
  const view = { balloons: balloonsView, river: riverView, puzzle: puzzleView, model: modelView }[draft.view](host, solvesAtOnce);
  current = view;
  const files = footer(view, draft, {
    edit: () => {
      tab.view = "model";
      place(tab, "model", { view: "model", content: view.yaml() });
      leaveLink();
      show({ solvesAtOnce: true });
    },
    hideCode: () => openShared({ text: view.yaml(), showsAnswer: true }),
    discard: () => {
      discard(draft);
      switchTo(draft.view, firstDraft(draft.view));
    },
  });
  window.onstorage = () => shelf.show();
  // A page that the browser had put to sleep has missed those events.
  window.onpageshow = () => shelf.show();
  return [[shelf.element, view.element], files.element];
}

/** On loading, and whenever the address changes, as it does with Back. */
async function follow(): Promise<void> {
  const { hash } = location;
  const shared = isLink(hash) ? linked(hash) : undefined;
  if (tab.link?.hash === hash) return show({ solvesAtOnce: shared?.showsAnswer });
  if (tab.link) {
    place(tab, tab.view, tab.link.replaced);
    tab.view = tab.link.view;
    tab.isHome = tab.link.wasHome;
    tab.link = undefined;
  }
  if (!shared) return show({ isLinkBroken: isLink(hash) });
  await engine.run(async (ask) => {
    const draft = await draftOf(ask, shared);
    tab.link = { hash, view: tab.view, replaced: open[draft.view], wasHome: tab.isHome };
    tab.isHome = false;
    tab.view = draft.view;
    place(tab, draft.view, draft);
    show({ solvesAtOnce: shared.showsAnswer });
  }, () => show());
}

acceptDrops(take);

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
