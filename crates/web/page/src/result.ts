// One solution in the model view: its picture or its text, how good it is, and the ways to take it away.

import { button, h, picture } from "./dom";
import type { Found } from "./engine";
import { copy, download } from "./files";
import { drawing } from "./reports";
import { t } from "./strings";

/** For the first rank that is not settled, as a share of the larger of the two values. */
function gap(values: string[], bounds: string[]): string {
  const rank = values.findIndex((value, at) => value !== bounds[at]);
  const value = Number(magnitude(values[rank] ?? "0"));
  const bound = Number(magnitude(bounds[rank] ?? "0"));
  return `${((100 * Math.abs(value - bound)) / (Math.max(Math.abs(value), Math.abs(bound)) || 1)).toFixed(1)}%`;
}

function score(name: string, values: string[] | null, bounds: string[] | null, isProved: boolean): HTMLElement | undefined {
  if (!values) return;
  const standing = isProved ? t.proved(name, t.list(values)) : t.bestSoFar(name, t.list(values));
  return h("p", { class: "score" }, standing, bounds && t.gap(t.list(bounds), gap(values, bounds)));
}

/** Keeps the order of integers, of decimals with up to 18 places, of dates and of times. */
function magnitude(score: string): bigint {
  const [whole, fraction = ""] = score.replace(/(?<=\d)[-: ]/g, "").split(".");
  return BigInt(whole + fraction.padEnd(18, "0"));
}

/** Whether a solution ranks below another of the same model. */
export function isWorse(result: Found, other: Found, maximize: boolean[]): boolean {
  const ranks = ({ scores }: Found) => [...(scores.penalty ?? []), ...(scores.objective ?? [])].map(magnitude);
  const own = ranks(result);
  const others = ranks(other);
  const rank = own.findIndex((value, at) => value !== others[at]);
  return rank >= 0 && (maximize[rank] ? own[rank] < others[rank] : own[rank] > others[rank]);
}

export function resultReport({ text, json, csv, svg, scores, proved }: Found, isDrawn: boolean): HTMLElement {
  const note = h("span", { class: "note" });
  const save = (format: string, type: string, content: string) => button(format, () => download(`solution.${format.toLowerCase()}`, type, content), { "aria-label": t.saveAs(format) });
  return h("div", {},
    score(t.penalty, scores.penalty, scores.penalty_bound, proved),
    score(t.objective, scores.objective, scores.bound, proved),
    isDrawn && svg ? [picture(svg, t.solution), h("details", {}, h("summary", {}, t.asText), drawing(text))] : drawing(text),
    h("div", { class: "row" },
      button(t.copy, async () => (note.textContent = (await copy(json)) ? t.copied : t.notCopied)),
      save("JSON", "application/json", json + "\n"), save("CSV", "text/csv", csv), svg && save("SVG", "image/svg+xml", svg), note,
    ),
  );
}
