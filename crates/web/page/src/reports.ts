// Explanations and hints in the page's language. The engine gives the facts, and draws the grids and tables.

import { engineText, h } from "./dom";
import type { Explanation, Hint, Rule } from "./engine";
import { t } from "./strings";

/** More slips of one kind than this are no longer likely ones. */
const MOST_SLIPS = 3;
const MOST_CITED = 100;

export const drawing = (text: string | null): HTMLElement => h("pre", { tabindex: 0 }, text);

/** What would mend a board that has no solution. */
export function boardAdvice({ nearest, repair, slips = [] }: Explanation): HTMLElement {
  const likely = slips.filter((slip, at) => slips[at - MOST_SLIPS - Number(slip.kind === "off_centre")]?.kind !== slip.kind);
  return h("div", {},
    repair && h("p", {}, t.move(repair.move.map(([row, column]) => t.place(row, column)))),
    nearest && h("p", {}, t.nearest(t.tilt(nearest.torques))),
    likely.length > 0 && [h("p", {}, t.slips), h("ul", {}, likely.map((slip) => h("li", {}, t.slip(slip))))],
  );
}

function cited({ rule, instance, text, line }: Rule): HTMLElement {
  const translated = rule === null ? undefined : t.impliedRule(rule);
  const title = [translated ?? rule, t.instance(instance)].filter(Boolean).join(t.comma);
  return h("li", {}, t.line(line), title, !translated && [title && t.colon, h("code", {}, text)]);
}

export function explanationReport(explanation: Explanation, inFull: string): HTMLElement[] {
  const { conflict, minimal = false, reachable, together = false, complete } = explanation;
  const rules = conflict.toSorted((a, b) => a.line - b.line).slice(0, MOST_CITED);
  return [
    h("p", {}, reachable === undefined ? t.clash(conflict.length, minimal) : t.noPlan(reachable, conflict.length, together), !complete && t.unfinished),
    h("ul", {}, rules.map(cited), rules.length < conflict.length && h("li", {}, t.andMore(conflict.length - rules.length))),
    boardAdvice(explanation),
    h("details", {}, h("summary", {}, t.inFull), engineText(inFull)),
  ];
}

export function hintReport({ subject, unique, complete, shared, pair }: Hint): HTMLElement[] {
  const words = t.hints[subject];
  if (unique) return [h("p", {}, words.unique), drawing(shared)];
  return [
    h("p", {}, unique === false && words.several, complete ? (shared ? words.shared : words.nothingShared) : t.unfinished),
    ...(shared && complete ? [drawing(shared)] : []),
    ...(pair ? [h("p", {}, words.pair), ...pair.map(drawing)] : []),
  ];
}
