// New puzzle, for a board or a model, and the reasons why it may find none.

import { h } from "./dom";
import { type Ask, Failure, randomSeed } from "./engine";
import { t } from "./strings";
import { ending } from "./view";

/** The new file's text, or a message that says why there is none. */
export async function newPuzzle(ask: Ask, rules: string, kind: "board" | "model"): Promise<string | HTMLElement> {
  const words = t.noPuzzle[kind];
  try {
    const { text, status } = await ask("generate", rules, { settings: { seed: randomSeed() } });
    return text ?? h("p", {}, status === "unsatisfiable" ? words.noSolution : words.neverUnique);
  } catch (reason) {
    if (!(reason instanceof Failure)) throw reason;
    return reason.tries ? h("p", {}, words.gaveUp(reason.tries)) : ending(reason);
  }
}
