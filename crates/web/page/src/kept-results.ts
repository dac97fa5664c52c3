// Results outlive the view that shows them. They are kept as data, under the text of their puzzle, so they are never
// shown for another puzzle, and they come back in any language. They last as long as the tab.

import { type ViewName, read, write } from "./store";

const RESULTS = "cmodel.3.results";
const MOST_PER_VIEW = 20;
/** Results share the tab's storage with the visitor's work, and must not crowd it out. */
const MOST_STORED_CHARACTERS = 1_000_000;

interface Entry { view: ViewName; text: string; results: object }

const stored: unknown = read("sessionStorage", RESULTS);
/** The latest first. */
let entries: Entry[] = Array.isArray(stored) ? stored.filter((entry) => entry?.results) : [];

/** The record of what is known about a puzzle. A view fills it in place, with values that JSON can hold. */
export function keptResults<Results extends object>(view: ViewName, text: string): Partial<Results> {
  const own = entries.filter((entry) => entry.view === view);
  const wanted = own.find((entry) => entry.text === text) ?? { view, text, results: {} };
  // Each keystroke asks for a record, so empty ones must not push the others out.
  const older = own.filter((entry) => entry !== wanted && Object.keys(entry.results).length > 0);
  entries = [wanted, ...older.slice(0, MOST_PER_VIEW - 1), ...entries.filter((entry) => entry.view !== view)];
  return wanted.results;
}

/** Keeps the results for a reload, as many as fit. */
export function storeResults(): void {
  const fitting: Entry[] = [];
  let room = MOST_STORED_CHARACTERS;
  for (const entry of entries) {
    const size = JSON.stringify(entry).length;
    if (size > room) continue;
    fitting.push(entry);
    room -= size;
  }
  write("sessionStorage", RESULTS, fitting);
}
