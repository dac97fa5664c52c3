// The visitor's work. Each puzzle is a draft under a key of its own, so opening one never overwrites another.
//
// A draft that came from a link, an example or another view is kept for this tab only, until it is edited. Later
// releases must go on reading what is stored under these keys.

import { type Board, emptyBoard, isBoard } from "./board";
import { CLASSICS } from "./classics";

declare const GALLERY: Record<string, string>;

export const VIEWS = ["balloons", "river", "model"] as const;
export type ViewName = (typeof VIEWS)[number];

export interface Contents { balloons: Board; river: string; model: string }

export interface Draft<Name extends ViewName = ViewName> {
  view: Name;
  content: Contents[Name];
  /** What the view keeps beside the puzzle, such as its undo history. */
  state?: unknown;
  /** Once it is the visitor's own: its key, and when it was last edited. */
  key?: string;
  edited?: number;
}

/** What one tab shows. */
export interface Tab {
  view: ViewName;
  open: { [Name in ViewName]?: Draft<Name> };
  /** While the address holds a link: that link, and what it took the place of. */
  link?: { hash: string; view: ViewName; replaced?: Draft };
}

const DRAFT = "cmodel.2.draft.";
const SETTINGS = "cmodel.2.settings";
const TAB = "cmodel.2.tab";
/** The first release kept one puzzle for each view, in one value. */
const FIRST_RELEASE = "cmodel.1";

interface Settings { view?: string; language?: string; imported?: Partial<Contents> }

const DEFAULTS: Contents = { balloons: emptyBoard(5, 5), river: CLASSICS.missionaries, model: GALLERY.sudoku };

/** Storage may be switched off, full or damaged, and the page must work all the same. */
function read<Value>(area: "localStorage" | "sessionStorage", key: string): Partial<Value> {
  try {
    return Object(JSON.parse(window[area].getItem(key) ?? "{}"));
  } catch {
    return {};
  }
}

function write(area: "localStorage" | "sessionStorage", key: string, value: object): boolean {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const isDraft = (draft: Partial<Draft> | undefined): draft is Draft =>
  draft?.view === "balloons" ? isBoard(draft.content) : VIEWS.includes(draft?.view as ViewName) && typeof draft?.content === "string";

const newKey = (): string => DRAFT + crypto.getRandomValues(new Uint32Array(2)).join("-");

export const settings = (): Settings => read<Settings>("localStorage", SETTINGS);
export const changeSettings = (change: Settings): boolean => write("localStorage", SETTINGS, { ...settings(), ...change });

/** The visitor's own drafts for a view, the latest first. */
export function ownDrafts(view: ViewName): Draft[] {
  let keys: string[] = [];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT));
  } catch {}
  const drafts = keys.map((key) => read<Draft>("localStorage", key)).filter(isDraft);
  return drafts.filter((draft) => draft.view === view).sort((a, b) => (b.edited ?? 0) - (a.edited ?? 0));
}

/** Whether storage has this draft as this tab last saw it. */
const isCurrent = (draft: Draft): boolean => draft.key !== undefined && read<Draft>("localStorage", draft.key).edited === draft.edited;

/** Where there is no room for the state, the puzzle is kept without it. */
const put = (draft: Draft): boolean => write("localStorage", draft.key!, draft) || write("localStorage", draft.key!, { ...draft, state: undefined });

/** Keeps an edit, as a new draft if another tab has changed this one meanwhile. False if there is no room. */
export function saveEdit(draft: Draft): boolean {
  const saved = { ...draft, key: isCurrent(draft) ? draft.key : newKey(), edited: Math.max(Date.now(), (draft.edited ?? 0) + 1) };
  const isSaved = put(saved);
  if (isSaved) Object.assign(draft, saved);
  return isSaved;
}

export function saveState(draft: Draft): void {
  if (isCurrent(draft)) put(draft);
}

export function discard(draft: Draft): void {
  if (isCurrent(draft)) localStorage.removeItem(draft.key!);
}

/** Its value stays where it is, since a copy of the first release may still be in use. */
function importFirstRelease(): void {
  const old = read<Contents & Settings>("localStorage", FIRST_RELEASE);
  const { view = old.view, language = old.language, imported } = settings();
  const drafts = VIEWS.map((name) => ({ view: name, content: old[name] })).filter(isDraft);
  const changed = drafts.filter((draft) => JSON.stringify(draft.content) !== JSON.stringify(imported?.[draft.view]));
  if (Object.keys(old).length > 0 && changed.every(saveEdit)) changeSettings({ view, language, imported: old });
}

export function loadTab(): Tab {
  importFirstRelease();
  const tab = read<Tab>("sessionStorage", TAB);
  const open = Object.fromEntries(VIEWS.flatMap((view) => (isDraft(tab.open?.[view]) ? [[view, tab.open[view]]] : [])));
  return { view: VIEWS.find((view) => view === (tab.view ?? settings().view)) ?? "balloons", open, link: tab.link };
}

export function saveTab(tab: Tab): void {
  // What is left of an older tab must not come back in place of newer work.
  if (!write("sessionStorage", TAB, tab)) write("sessionStorage", TAB, { view: tab.view });
}

export const firstDraft = (view: ViewName): Draft => ownDrafts(view)[0] ?? { view, content: DEFAULTS[view] };
