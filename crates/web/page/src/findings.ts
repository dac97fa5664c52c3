// The questions that can be put to a model: how each is asked, and how its answer is shown.

import { h } from "./dom";
import { type Ask, type CitedRule, type Estimate, type Explained, Failure, type Hint, type Reading, type Found } from "./engine";
import { explanationReport, hintReport, repairReport } from "./reports";
import { isWorse, resultReport } from "./result";
import { t } from "./strings";
import { ending } from "./view";

/** `shortest` counts the shortest plans, and `classes` counts up to symmetry. */
export type Question = "solve" | "count" | "shortest" | "classes" | "explain" | "repair" | "hint";

/** What is known in answer to one question. It is plain data, which is kept while the model's text is the same. */
export interface Finding {
  question: Question;
  isFinished?: boolean;
  failure?: Pick<Failure, "message" | "kind">;
  best?: Found;
  /** A lower bound, until the count is finished. */
  count?: string;
  isCountOfOptima?: boolean;
  estimate?: Estimate;
  explained?: Explained;
  /** `best` is then a solution of the other rules. */
  repair?: { giveUp: CitedRule[] | null; isLeast: boolean };
  hint?: Hint;
}

/** Works on a finding, and calls `onChange` whenever it has grown. Asking again never loses what was known. */
export async function pursue(finding: Finding, ask: Ask, text: string, outline: Reading, onChange: () => void): Promise<void> {
  const offer = (result?: Found | null) => {
    if (!result || (finding.best && isWorse(result, finding.best, outline.maximize ?? []))) return;
    // The buttons under a solution must not be replaced while nothing has changed.
    if (JSON.stringify(result) === JSON.stringify(finding.best)) return;
    finding.best = result;
    onChange();
  };
  const raise = (bound: string | null, estimate: Estimate | null) => {
    if (BigInt(bound ?? 0) > BigInt(finding.count ?? 0)) finding.count = bound!;
    else if (!estimate) return;
    finding.estimate = estimate ?? finding.estimate;
    onChange();
  };
  switch (finding.question) {
    case "solve":
      offer((await ask("best", text, {}, (news) => offer(news.result))).result);
      break;
    case "count": case "shortest": case "classes": {
      const settings = { shortest: finding.question === "shortest", up_to_symmetry: finding.question === "classes" };
      const { count, optimal } = await ask("count", text, { settings }, (news) => raise(news.at_least, news.estimate));
      finding.count = count;
      finding.isCountOfOptima = optimal && count !== "0";
      break;
    }
    case "explain":
      finding.explained = await ask("explain", text, {});
      break;
    case "repair": {
      const { give_up, is_least, result } = await ask("repair", text, {});
      finding.repair = { giveUp: give_up, isLeast: is_least };
      finding.best = result ?? undefined;
      break;
    }
    case "hint":
      finding.hint = (await ask("hint", text, {})).hint ?? undefined;
  }
  finding.isFinished = true;
}

function countReport({ question, isFinished, count, isCountOfOptima, estimate }: Finding, { kind }: Reading): HTMLElement[] {
  const words = !isFinished ? t.atLeast : question === "shortest" ? t.shortestPlans : isCountOfOptima ? t.optimalSolutions : t.solutions;
  const note = question === "classes" ? t.countsClasses : question === "count" && kind !== "model" && kind !== "balloon" && t.countsAllPlans;
  const lines = [
    count !== undefined && h("p", { class: "count" }, words(BigInt(count))),
    estimate && !isFinished && h("p", { class: "estimate" }, t.estimate(estimate)),
    note && h("p", { class: "note" }, note),
  ];
  return lines.filter((line) => line instanceof HTMLElement);
}

function known(finding: Finding, outline: Reading, showsCode: boolean): HTMLElement[] {
  const { question, isFinished, best, count, estimate, explained, repair, hint } = finding;
  const solution = best ? [resultReport(best, outline, showsCode)] : [];
  if (repair) return [...repairReport(repair.giveUp, repair.isLeast, showsCode), ...solution];
  if (best) return solution;
  if (count !== undefined || estimate) return countReport(finding, outline);
  if (explained?.explanation) return explanationReport(explained.explanation, explained.text, showsCode);
  if (hint) return hintReport(hint);
  return isFinished ? [h("p", {}, question === "explain" ? t.nothingToExplain : t.tryExplain)] : [];
}

export function findingReport(finding: Finding, outline: Reading, isUnderWay: boolean, showsCode: boolean): HTMLElement[] {
  const report = known(finding, outline, showsCode);
  if (finding.isFinished) return report;
  if (isUnderWay) return [...report, h("p", {}, t.working)];
  const { question, failure } = finding;
  // With nothing to show, only its name tells it from the other findings.
  const name = report.length === 0 ? [h("h2", {}, t[question])] : [];
  return [...name, ...report, failure ? ending(new Failure(failure.message, failure.kind)) : h("p", {}, t.stopped)];
}
