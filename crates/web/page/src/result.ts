// One solution in the model view: its picture or its text, how good it is, and the ways to take it away.

import { button, h, picture } from "./dom";
import type { Found, Reading } from "./engine";
import { copy, download } from "./files";
import { drawing } from "./reports";
import { scenePlayer } from "./scenes";
import { isCosts, tabbed, table, workbook } from "./sheets";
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

/** A picture that is wider than this has small labels, so it scrolls rather than shrinks. */
const WIDEST_SHRUNK = 440;

function framed(svg: string): HTMLElement {
  const image = picture(svg, t.solution);
  const isWide = Number(image.getAttribute("width")) > WIDEST_SHRUNK;
  return h("div", isWide ? { class: "scroller", tabindex: 0, role: "group", "aria-label": t.solution } : { class: "stage" }, image);
}

// A result that was kept by an earlier release has no scenes or sheets.
export function resultReport({ text, json, csv, svg, scenes = [], sheets = [], scores, proved }: Found, outline: Reading, showsCode: boolean): HTMLElement {
  const note = h("span", { class: "note", role: "status" });
  const tables = sheets.filter((sheet) => sheet.is_for_people).sort((a, b) => Number(isCosts(b)) - Number(isCosts(a)));
  const isPlan = scenes.length > 0;
  const isDrawn = outline.picture !== null && svg !== null && !isPlan;
  const drawn = [isPlan && scenePlayer(scenes), isDrawn && framed(svg), ...tables.map(table)].filter(Boolean);
  const save = (label: string, extension: string, content: () => Promise<Blob> | string) =>
    button(label, async () => download(t.title(outline.name ?? ""), extension, await content()), { "aria-label": t.saveAs(label) });
  const onScreen = tables.length > 0 ? tables.map(tabbed).join("\n\n") : text;
  return h("div", { class: "solution" },
    score(t.penalty, scores.penalty, scores.penalty_bound, proved),
    score(t.objective, scores.objective, scores.bound, proved),
    drawn.length === 0 ? drawing(text) : [...drawn, showsCode && h("details", {}, h("summary", {}, t.asText), drawing(text))],
    h("div", { class: "row" },
      sheets.length > 0 && save(t.workbook, "xlsx", () => workbook(sheets)),
      svg && (isDrawn || isPlan || showsCode) && save("SVG", "svg", () => svg),
      save("CSV", "csv", () => csv),
      showsCode && save("JSON", "json", () => json + "\n"),
      button(t.copy, async () => (note.textContent = (await copy(onScreen)) ? t.copied : t.notCopied)),
      note,
    ),
  );
}
