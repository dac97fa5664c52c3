// The answers to the questions that have been asked of one model, the latest first.

import { button, fill, h } from "./dom";
import { type Ask, Failure, type Reading } from "./engine";
import { type Finding, type Question, findingReport, pursue } from "./findings";
import { keptResults } from "./kept-results";
import type { ViewName } from "./store";
import { t } from "./strings";

interface Results { findings: Finding[] }

/** The ways to count that suit a model. */
export function counts({ kind, has_symmetry }: Reading): Question[] {
  return kind === "plan" || kind === "river" ? ["shortest", "count"] : has_symmetry ? ["count", "classes"] : ["count"];
}

export class Answers {
  readonly element = h("div", { class: "answers" });
  /** Where each finding is shown. */
  private readonly places = new Map<Finding, HTMLElement>();
  private results: Partial<Results> = {};

  /** `onAsk` is told of a question that an answer offers. */
  constructor(private readonly view: ViewName, key: string, private readonly onAsk: (question: Question) => void) {
    this.turnTo(key);
  }

  /** Forgets what is shown, and takes up what is known under this key, which tells one model from another. */
  turnTo(key: string): void {
    this.results = keptResults<Results>(this.view, key);
    this.places.clear();
    fill(this.element);
  }

  get findings(): Finding[] {
    return this.results.findings ?? [];
  }

  get isEmpty(): boolean {
    return this.places.size === 0;
  }

  of(question: Question): Finding | undefined {
    return this.findings.find((finding) => finding.question === question);
  }

  drop(question: Question): void {
    this.results.findings = this.findings.filter((finding) => finding.question !== question);
  }

  private report(finding: Finding, outline: Reading, isUnderWay: boolean): (HTMLElement | false)[] {
    const canRepair = Boolean(finding.explained?.explanation) && outline.kind === "model";
    return [...findingReport(finding, outline, isUnderWay, this.view === "model"), canRepair && button(t.repair, () => this.onAsk("repair"))];
  }

  /** A finding that is on the screen already is left as it is. */
  show(outline: Reading): void {
    for (const finding of this.findings) {
      if (!this.places.has(finding)) this.places.set(finding, h("div", {}, this.report(finding, outline, false)));
    }
    fill(this.element, this.findings.map((finding) => this.places.get(finding)));
  }

  /** Puts the answer to a question above the others, and works on it unless it is finished. */
  async answer(question: Question, ask: Ask, text: string, outline: Reading): Promise<Finding> {
    const finding = this.of(question) ?? { question };
    this.results.findings = [finding, ...this.findings.filter((other) => other !== finding)];
    this.show(outline);
    if (finding.isFinished) return finding;
    const place = this.places.get(finding)!;
    const show = (isUnderWay: boolean) => fill(place, this.report(finding, outline, isUnderWay));
    finding.failure = undefined;
    show(true);
    try {
      await pursue(finding, ask, text, outline, () => show(true));
    } catch (reason) {
      if (reason instanceof Failure) finding.failure = { message: reason.message, kind: reason.kind };
      throw reason;
    } finally {
      show(false);
    }
    return finding;
  }
}
