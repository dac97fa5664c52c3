// The work that survives a reload. Later releases must go on reading what is stored under this key.

import { type Board, emptyBoard, isBoard } from "./board";
import { CLASSICS } from "./classics";

declare const GALLERY: Record<string, string>;

export const VIEWS = ["balloons", "river", "model"] as const;

export interface Work {
  view: (typeof VIEWS)[number];
  language?: string;
  balloons: Board;
  river: string;
  model: string;
}

const KEY = "cmodel.1";

/** Storage may be switched off or damaged, and the page must work all the same. */
export function load(): Work {
  let stored: Partial<Work> = {};
  try {
    stored = JSON.parse(localStorage.getItem(KEY) ?? "{}") ?? {};
  } catch {}
  return {
    view: VIEWS.find((view) => view === stored.view) ?? "balloons",
    language: stored.language,
    balloons: isBoard(stored.balloons) ? stored.balloons : emptyBoard(5, 5),
    river: typeof stored.river === "string" ? stored.river : CLASSICS.missionaries,
    model: typeof stored.model === "string" ? stored.model : GALLERY.queens,
  };
}

export function store(change: Partial<Work>): void {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...load(), ...change }));
  } catch {}
}
