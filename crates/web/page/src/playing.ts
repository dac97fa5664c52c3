// A player's entries on the puzzle's picture, and what is said of them.

import { button, h } from "./dom";
import type { Guide, PlayGrid, Target } from "./engine";
import { t } from "./strings";
import type { Layout, Place } from "./surface";

/** Positions among the shown values, each with its value. */
export type Placed = [number, number][];

/** The sign of an entry that says that a cell or an edge is empty. */
const NOTHING = "×";
/** More finds than these are counted, and left to the picture. */
const MOST_NAMED = 4;

const signOf = (choice: Target["choices"][number]): string => choice.sign ?? NOTHING;
const nameOf = ({ kind, row, column }: Target, grid: PlayGrid): string => t.target(kind, row + 1, column + 1, grid.joins_corners);
const choiceIn = (target: Target, values: Map<number, number>) => target.choices.find((choice) => choice.value === values.get(target.shown));

export function withEntries(placed: Placed, more: Placed): Placed {
  return [...new Map([...placed, ...more])];
}

export function withEntry(placed: Placed, target: Target, sign?: string): Placed {
  const choice = target.choices.find((own) => signOf(own) === sign);
  return choice ? withEntries(placed, [[target.shown, choice.value]]) : placed.filter(([shown]) => shown !== target.shown);
}

export function playLayout(grid: PlayGrid, svg: string | null, placed: Placed, guide?: Guide): Layout {
  const finds = new Map(guide?.is === "step" ? guide.finds : []);
  const values = new Map(placed);
  const place = (target: Target): Place => {
    const { kind, row, column } = target;
    const start = kind !== "cell" && grid.joins_corners ? 0 : 0.5;
    const [entry, found] = [values, finds].map((own) => choiceIn(target, own));
    const isWrong = entry && guide?.is === "wrong" && guide.wrong.includes(target.shown);
    return {
      x: grid.origin[0] + grid.side * (column + start + (kind === "across" ? 0.5 : 0)),
      y: grid.origin[1] + grid.side * (row + start + (kind === "down" ? 0.5 : 0)),
      isEdge: kind !== "cell",
      name: nameOf(target, grid),
      signs: target.choices.map(signOf),
      sign: entry && signOf(entry),
      written: entry?.sign === null || (found?.sign === null && kind === "cell") ? NOTHING : "",
      look: isWrong ? "wrong" : found ? "found" : entry ? "entered" : "",
    };
  };
  return { svg: (guide?.is === "step" && guide.picture) || svg, size: grid.size, side: grid.side, places: grid.targets.map(place) };
}

function named(grid: PlayGrid, placed: Placed): string[] {
  const values = new Map(placed);
  const words = grid.targets.flatMap((target) => {
    const choice = choiceIn(target, values);
    return choice ? [t.holds(nameOf(target, grid), t.sign(signOf(choice)))] : [];
  });
  return words.length > MOST_NAMED ? [...words.slice(0, MOST_NAMED - 1), t.andMore(words.length - MOST_NAMED + 1)] : words;
}

/** `enter` replaces the entries. */
export function guideReport(guide: Guide, grid: PlayGrid, placed: Placed, enter: (placed: Placed) => void): HTMLElement[] {
  switch (guide.is) {
    case "no_solution":
      return [h("p", {}, t.cluesClash)];
    case "right":
      return [h("p", {}, placed.length ? t.allRight : t.noEntries)];
    case "wrong": {
      const isWrong = ([shown]: Placed[number]) => guide.wrong.includes(shown);
      const takeBack = () => enter(placed.filter((entry) => !isWrong(entry)));
      return [h("p", { class: "broken" }, t.takeBack(named(grid, placed.filter(isWrong)))), button(t.takeThemBack, takeBack)];
    }
    case "step": {
      const finds = named(grid, guide.finds);
      const reasons = guide.is_forced ? t.reasons(guide.sentences, guide.rules, finds) : [t.unforced(finds)];
      const [last, earlier] = [reasons.at(-1), reasons.slice(0, -1)];
      return [
        h("p", {}, last),
        button(t.putItIn, () => enter(withEntries(placed, guide.finds))),
        h("div", {}, earlier.length > 0 && h("details", {}, h("summary", {}, t.earlierSteps), h("ol", {}, earlier.map((reason) => h("li", {}, reason))))),
      ];
    }
  }
}
