// What Solve, Count, Explain and Hint have found for one model: how each is asked for, and how it is shown.

import { h } from "./dom";
import { type Ask, type Explained, Failure, type Hint, type Reading, type Found } from "./engine";
import { explanationReport, hintReport } from "./reports";
import { isWorse, resultReport } from "./result";
import { t } from "./strings";
import { ending } from "./view";

export const QUESTIONS = ["solve", "count", "explain", "hint"] as const;
export type Question = (typeof QUESTIONS)[number];

/** What is known in answer to one question. It is plain data, which is kept while the model's text is the same. */
export interface Finding {
  question: Question;
  isFinished?: boolean;
  failure?: Pick<Failure, "message" | "kind">;
  best?: Found;
  /** A lower bound, until the count is finished. */
  count?: string;
  isCountOfOptima?: boolean;
  explained?: Explained;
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
  const raise = (bound = "0") => {
    if (BigInt(bound) <= BigInt(finding.count ?? 0)) return;
    finding.count = bound;
    onChange();
  };
  switch (finding.question) {
    case "solve":
      offer((await ask("best", text, {}, (news) => offer(news.result))).result);
      break;
    case "count": {
      const { count, optimal } = await ask("count", text, {}, (news) => raise(news.at_least ?? undefined));
      finding.count = count;
      finding.isCountOfOptima = optimal && count !== "0";
      break;
    }
    case "explain":
      finding.explained = await ask("explain", text, {});
      break;
    case "hint":
      finding.hint = (await ask("hint", text, {})).hint ?? undefined;
  }
  finding.isFinished = true;
}

function known({ question, isFinished, best, count, isCountOfOptima, explained, hint }: Finding, outline: Reading): HTMLElement[] {
  if (best) return [resultReport(best, outline.picture !== null)];
  if (count !== undefined) {
    const words = !isFinished ? t.atLeast : isCountOfOptima ? t.optimalSolutions : t.solutions;
    return [h("p", { class: "count" }, words(BigInt(count)))];
  }
  if (explained?.explanation) return explanationReport(explained.explanation, explained.text ?? "");
  if (hint) return hintReport(hint);
  return isFinished ? [h("p", {}, question === "explain" ? t.nothingToExplain : t.tryExplain)] : [];
}

export function findingReport(finding: Finding, outline: Reading, isUnderWay: boolean): HTMLElement[] {
  const report = known(finding, outline);
  if (finding.isFinished) return report;
  if (isUnderWay) return [...report, h("p", {}, t.working)];
  const { question, failure } = finding;
  // With nothing to show, only its name tells it from the other findings.
  const name = report.length === 0 ? [h("h2", {}, t[question])] : [];
  return [...name, ...report, failure ? ending(new Failure(failure.message, failure.kind)) : h("p", {}, t.stopped)];
}
