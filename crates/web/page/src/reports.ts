// Explanations and hints in the page's language. The engine gives the facts, and draws the grids and tables.

import { engineText, h, lineLink } from "./dom";
import type { BoardAdvice, CitedRule, Explanation, Hint, Slip } from "./engine";
import { t } from "./strings";
import { nameOfRule } from "./strings-en";

const MOST_CITED = 100;

export const drawing = (text: string | null): HTMLElement => h("pre", { tabindex: 0 }, text);

/** So many slips are offered at once. */
const LIKELIEST = 3;

/** Roughly how often people make such a slip in copying a level. */
function likelihood(slip: Slip): number {
  switch (slip.kind) {
    case "grade": return 9;
    case "off_centre": return 8;
    case "count": return Math.abs(slip.change) > 1 ? 10 : 5;
    // The counters of neighbouring lifts are side by side, and the game has no lift of 4 or 5.
    case "lift": return [4, 5].includes(slip.to) ? 1 : 2 + 2 / Math.abs(slip.from - slip.to);
    case "cell": return 2;
  }
}

/** The likeliest slips, and folded away all the others, with those of a kind on one line. */
export function slipList(slips: Slip[]): HTMLElement {
  const ranked = [...slips].sort((a, b) => likelihood(b) - likelihood(a));
  const [first, rest] = [ranked.slice(0, LIKELIEST), ranked.slice(LIKELIEST)];
  const line = (own: Slip[]) => h("li", {}, t.slipKind(own[0].kind, own.map(t.slip)));
  const byKind = [...new Set(rest.map((slip) => slip.kind))].map((kind) => rest.filter((slip) => slip.kind === kind));
  return h("div", {},
    h("p", {}, slips.length ? t.slips : t.noSlip),
    h("ol", {}, first.map((slip) => line([slip]))),
    rest.length > 0 && h("details", {}, h("summary", {}, t.otherSlips(rest.length)), h("ul", {}, byKind.map(line))),
  );
}

/** What would mend a board that has no solution, short of changing the puzzle. */
export function boardAdvice({ nearest, repair }: BoardAdvice): HTMLElement {
  return h("div", {},
    repair && h("p", {}, t.move(repair.move.map(([row, column]) => t.place(row, column)))),
    nearest && h("p", {}, t.nearest(t.tilt(nearest.torques))),
  );
}

/** Without the code, a rule is given by its name alone, which has its instance in it. */
function cited(citation: CitedRule, showsCode: boolean): HTMLElement {
  const { kind, text, line, site, data = [] } = citation;
  const rule = nameOfRule(citation);
  const translated = kind && t.impliedRule(kind);
  const rows = data.flatMap(({ sheet, row }) => (sheet === null ? [] : [t.sheetRow(sheet, row)]));
  const change = rows.length > 0 && h("strong", {}, t.rowsToChange(t.list(rows)));
  if (!showsCode && rule === "clue" && site?.is === "cell") return h("li", {}, t.clueAt(t.place(site.row, site.column)));
  if (!showsCode && rule) return h("li", {}, translated ?? t.sentence(rule), change);
  const title = [translated ?? (rule && t.sentence(rule)), rule === citation.rule && t.instance(citation)].filter(Boolean).join(t.comma);
  return h("li", {}, lineLink(line, t.line(line)), title, !translated && [title && t.colon, h("code", {}, text)], change);
}

function citedList(all: CitedRule[], showsCode: boolean): HTMLElement {
  const rules = [...all].sort((a, b) => a.line - b.line).slice(0, MOST_CITED);
  return h("ul", {}, rules.map((rule) => cited(rule, showsCode)), rules.length < all.length && h("li", {}, t.andMore(all.length - rules.length)));
}

export function repairReport(giveUp: CitedRule[] | null, isLeast: boolean, showsCode: boolean): HTMLElement[] {
  if (!giveUp?.length) return [h("p", {}, giveUp ? t.nothingToExplain : t.noRepair)];
  return [h("p", {}, t.giveUp(giveUp.length, isLeast)), citedList(giveUp, showsCode)];
}

export function explanationReport(explanation: Explanation, inFull: string, showsCode: boolean): HTMLElement[] {
  const { conflict, minimal, reachable, together, complete, advice } = explanation;
  return [
    h("p", {}, reachable === null ? t.clash(conflict.length, minimal) : t.noPlan(reachable, conflict.length, together), !complete && t.unfinished),
    citedList(conflict, showsCode),
    h("div", {}, advice && [boardAdvice(advice), advice.slips.length > 0 && slipList(advice.slips)]),
    h("div", {}, showsCode && h("details", {}, h("summary", {}, t.inFull), engineText(inFull))),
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
