// New puzzle, for a board or a model, and the reasons why it may find none.

import { h } from "./dom";
import { type Ask, Failure, type Sheets, randomSeed } from "./engine";
import { t } from "./strings";
import { ending } from "./view";

/** The new file's text, or a message that says why there is none. */
export async function newPuzzle(ask: Ask, rules: string, kind: "board" | "model", grade: number | null = null): Promise<string | HTMLElement> {
  const words = t.noPuzzle[kind];
  try {
    const { text, status } = await ask("generate", rules, { grade, settings: { seed: randomSeed() } });
    return text ?? h("p", {}, status === "unsatisfiable" ? words.noSolution : words.neverUnique);
  } catch (reason) {
    if (!(reason instanceof Failure)) throw reason;
    if (grade !== null && reason.kind === "undecided") return h("p", {}, t.noSuchGrade);
    return reason.tries ? h("p", {}, words.gaveUp(reason.tries)) : ending(reason);
  }
}

/** The pictures of so many new puzzles, or a message that says why there are none. */
export async function booklet(ask: Ask, rules: string, grade: number | null, size: number, onProgress: (done: number) => void): Promise<Sheets[] | HTMLElement> {
  const puzzles: Sheets[] = [];
  while (puzzles.length < size) {
    onProgress(puzzles.length);
    const text = await newPuzzle(ask, rules, "model", grade);
    if (typeof text !== "string") return text;
    puzzles.push(await ask("sheets", text, { number: 1 }));
  }
  return puzzles;
}
