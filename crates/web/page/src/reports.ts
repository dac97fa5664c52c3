// Explanations and hints in the page's language. The engine gives the facts, and draws the grids and tables.

import { engineText, h } from "./dom";
import type { BoardAdvice, CitedRule, Explanation, Hint, Slip } from "./engine";
import { t } from "./strings";

const MOST_CITED = 100;

export const drawing = (text: string | null): HTMLElement => h("pre", { tabindex: 0 }, text);

/** Every slip, with those of a kind on one line. */
export function slipList(slips: Slip[]): HTMLElement {
  const kinds = [...new Set(slips.map((slip) => slip.kind))];
  const line = (kind: Slip["kind"]) => h("li", {}, t.slipKind(kind, slips.filter((slip) => slip.kind === kind).map(t.slip)));
  return h("div", {}, h("p", {}, slips.length ? t.slips : t.noSlip), h("ul", {}, kinds.map(line)));
}

/** What would mend a board that has no solution, short of changing the puzzle. */
export function boardAdvice({ nearest, repair }: BoardAdvice): HTMLElement {
  return h("div", {},
    repair && h("p", {}, t.move(repair.move.map(([row, column]) => t.place(row, column)))),
    nearest && h("p", {}, t.nearest(t.tilt(nearest.torques))),
  );
}

function cited(citation: CitedRule): HTMLElement {
  const { rule, kind, text, line } = citation;
  const translated = kind && t.impliedRule(kind);
  const title = [translated ?? rule, t.instance(citation)].filter(Boolean).join(t.comma);
  return h("li", {}, t.line(line), title, !translated && [title && t.colon, h("code", {}, text)]);
}

export function explanationReport(explanation: Explanation, inFull: string): HTMLElement[] {
  const { conflict, minimal, reachable, together, complete, advice } = explanation;
  const rules = [...conflict].sort((a, b) => a.line - b.line).slice(0, MOST_CITED);
  return [
    h("p", {}, reachable === null ? t.clash(conflict.length, minimal) : t.noPlan(reachable, conflict.length, together), !complete && t.unfinished),
    h("ul", {}, rules.map(cited), rules.length < conflict.length && h("li", {}, t.andMore(conflict.length - rules.length))),
    h("div", {}, advice && [boardAdvice(advice), advice.slips.length > 0 && slipList(advice.slips)]),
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
