// The visitor's work. Each puzzle is a draft under a key of its own, so opening one never overwrites another.
//
// A draft that came from a link, an example or another view is kept for this tab only, until it is edited. Later
// releases must go on reading what is stored under these keys.

import { type Board, FIRST_LEVEL, isBoard } from "./board";
import { CLASSICS } from "./classics";
import { type Book, isBooks } from "./files";
import type { Placed } from "./playing";

declare const GALLERY: Record<string, string>;

export const VIEWS = ["balloons", "river", "puzzle", "model"] as const;
export type ViewName = (typeof VIEWS)[number];

/** A model as the puzzle view has it: with the workbooks that fill it, and the player's entries. */
export interface Work { text: string; books: Book[]; placed: Placed }

export function isWork(value: unknown): value is Work {
  const work = value as Work | undefined;
  const isEntry = (entry: unknown) => Array.isArray(entry) && entry.length === 2 && entry.every(Number.isSafeInteger) && entry[0] >= 0;
  return typeof work?.text === "string" && isBooks(work.books) && Array.isArray(work.placed) && work.placed.every(isEntry);
}

export interface Contents { balloons: Board; river: string; puzzle: Work; model: string }

export interface Draft<Name extends ViewName = ViewName> {
  view: Name;
  content: Contents[Name];
  /** What the view keeps beside the puzzle, such as its undo history. */
  state?: unknown;
  /** Once it is the visitor's own: its key, and when it was last edited. */
  key?: string;
  edited?: number;
  /** Whether storage refused its last change. */
  isUnsaved?: boolean;
  /** Whether its last change was a replacement, so that it holds nothing made by hand. */
  isUntouched?: boolean;
  /** The key of the draft whose puzzle it replaced. */
  origin?: string;
  /** The replacement that was last undone, which is a replacement again if it is redone. */
  undone?: Contents[Name];
}

/** How a draft in this tab stands to what storage holds. A superseded one was edited further in another tab. */
export type Standing = "unedited" | "saved" | "refused" | "deleted" | "superseded";

/** What one tab shows. */
export interface Tab {
  view: ViewName;
  /** Whether the gallery is on the screen in the view's place. */
  isHome?: boolean;
  open: { [Name in ViewName]?: Draft<Name> };
  /** Drafts that are neither open nor in storage, since they were deleted or there was no room. The latest is first. */
  aside: Draft[];
  /** While the address holds a link: that link, and what it took the place of. */
  link?: { hash: string; view: ViewName; replaced?: Draft; wasHome?: boolean };
}

const DRAFT = "cmodel.2.draft.";
const SETTINGS = "cmodel.2.settings";
const TAB = "cmodel.2.tab";
/** The first release kept one puzzle for each view, in one value. */
const FIRST_RELEASE = "cmodel.1";

interface Settings { view?: string; language?: string; imported?: Partial<Contents> }

const DEFAULTS: Contents = { balloons: FIRST_LEVEL, river: CLASSICS.missionaries, puzzle: { text: GALLERY.sudoku, books: [], placed: [] }, model: GALLERY.sudoku };

/** Storage may be switched off, full or damaged, and the page must work all the same. */
export function read<Value>(area: "localStorage" | "sessionStorage", key: string): Partial<Value> {
  try {
    return Object(JSON.parse(window[area].getItem(key) ?? "{}"));
  } catch {
    return {};
  }
}

export function write(area: "localStorage" | "sessionStorage", key: string, value: object): boolean {
  try {
    window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

const isDraft = (draft: Partial<Draft> | undefined): draft is Draft =>
  draft?.view === "balloons" ? isBoard(draft.content) : draft?.view === "puzzle" ? isWork(draft.content) : VIEWS.includes(draft?.view as ViewName) && typeof draft?.content === "string";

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

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

export function standing(draft: Draft): Standing {
  if (draft.key === undefined) return "unedited";
  if (draft.isUnsaved) return "refused";
  const stored = read<Draft>("localStorage", draft.key);
  if (!isDraft(stored)) return "deleted";
  if (stored.edited !== draft.edited) return "superseded";
  return isSame(stored.content, draft.content) ? "saved" : "refused";
}

/** Where room is short only the undo history is left out: the rest of the state, such as crossings, is work too. */
function put(draft: Draft): boolean {
  const whole = { ...draft, isUnsaved: undefined };
  return write("localStorage", draft.key!, whole) || write("localStorage", draft.key!, { ...whole, state: { ...Object(draft.state), history: undefined } });
}

/** Keeps an edit, as a new draft if another tab has changed this one meanwhile. False if there is no room. */
export function saveEdit(draft: Draft): boolean {
  const isInStorage = isCurrent(draft);
  const saved = { ...draft, key: isInStorage ? draft.key : newKey(), edited: Math.max(Date.now(), (draft.edited ?? 0) + 1) };
  const isSaved = put(saved);
  // After a refusal it must still match its stored version, which the next edit is to overwrite.
  if (isSaved || !isInStorage) Object.assign(draft, saved);
  draft.isUnsaved = !isSaved;
  return isSaved;
}

export function saveState(draft: Draft): void {
  if (standing(draft) === "saved") draft.isUnsaved = !put(draft);
}

/** Keeps a draft that is about to leave the screen within reach, if storage does not. */
export function setAside(tab: Tab, draft: Draft): void {
  if (["refused", "deleted"].includes(standing(draft))) tab.aside.unshift({ ...draft });
}

/** Makes a draft the one that its view shows. Every change of draft goes through here, so that none is dropped. */
export function place(tab: Tab, view: ViewName, draft: Draft | undefined): void {
  const open = tab.open as Partial<Record<ViewName, Draft>>;
  const previous = open[view];
  if (previous && previous !== draft) setAside(tab, previous);
  tab.aside = tab.aside.filter((other) => !isSame(other, draft));
  open[view] = draft;
}

/** Gives a draft new content. See `Host.save`. */
export function change(tab: Tab, draft: Draft, content: Draft["content"], state: unknown, isReplacement: boolean): void {
  isReplacement ||= isSame(content, draft.undone);
  if (isReplacement && draft.key !== undefined && !draft.isUntouched) {
    setAside(tab, draft);
    draft.origin = draft.key;
    draft.key = undefined;
    draft.undone = undefined;
  }
  // Undoing a replacement leads back to the draft that it left, not to a copy of it.
  const origin = draft.origin === undefined ? undefined : read<Draft>("localStorage", draft.origin);
  if (origin && isSame(origin.content, content)) {
    discard(draft);
    Object.assign(draft, { key: origin.key, edited: origin.edited, origin: origin.origin, undone: draft.content });
  }
  Object.assign(draft, { content, state, isUntouched: isReplacement });
  saveEdit(draft);
}

/** The saved draft with this content. It is made if there is none. */
export function ownDraft(view: ViewName, content: Draft["content"]): Draft {
  const draft = ownDrafts(view).find((own) => isSame(own.content, content)) ?? { view, content };
  if (draft.key === undefined) saveEdit(draft);
  return draft;
}

export function discard(draft: Draft): void {
  if (isCurrent(draft)) localStorage.removeItem(draft.key!);
  draft.isUnsaved = false;
}

/** Its value stays where it is, since a copy of the first release may still be in use. */
function importFirstRelease(): void {
  const old = read<Contents & Settings>("localStorage", FIRST_RELEASE);
  const { view = old.view, language = old.language, imported } = settings();
  const drafts = VIEWS.map((name) => ({ view: name, content: old[name] })).filter(isDraft);
  const changed = drafts.filter((draft) => !isSame(draft.content, imported?.[draft.view]));
  if (Object.keys(old).length > 0 && changed.every(saveEdit)) changeSettings({ view, language, imported: old });
}

export function loadTab(): Tab {
  importFirstRelease();
  const tab = read<Tab>("sessionStorage", TAB);
  const open = Object.fromEntries(VIEWS.flatMap((view) => (isDraft(tab.open?.[view]) ? [[view, tab.open[view]]] : [])));
  const aside = Array.isArray(tab.aside) ? tab.aside.filter(isDraft) : [];
  const view = VIEWS.find((view) => view === (tab.view ?? settings().view));
  return { view: view ?? "balloons", isHome: tab.isHome ?? (view === undefined && ownDrafts("balloons").length === 0), open, aside, link: tab.link };
}

export function saveTab(tab: Tab): void {
  // What is left of an older tab must not come back in place of newer work.
  [tab, { ...tab, aside: [] }, { view: tab.view, isHome: tab.isHome }].some((part) => write("sessionStorage", TAB, part));
}

export const firstDraft = (view: ViewName): Draft => ownDrafts(view)[0] ?? { view, content: DEFAULTS[view] };
