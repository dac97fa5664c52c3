// Share links: a puzzle's YAML in the address. Links that people have shared must keep working.

import { LIFTS, isBoard, stockOf } from "./board";
import { type Ask, Failure } from "./engine";
import type { Draft } from "./store";

const LINK = "#model=";

export const withoutLink = (): string => location.href.split("#")[0];
export const linkTo = (yaml: string): string => withoutLink() + LINK + encodeURIComponent(yaml);
export const isLink = (hash: string): boolean => hash.startsWith(LINK);

/** `undefined` if the link is broken. */
export function linkedText(hash: string): string | undefined {
  try {
    return decodeURIComponent(hash.slice(LINK.length));
  } catch {
    return undefined;
  }
}

/** For the view that can show the whole file. One with an error opens in the editor, which marks it. */
export async function draftOf(ask: Ask, text: string): Promise<Draft> {
  try {
    const { board, river } = await ask("read", text, {});
    const balloons = board?.stock.every(([lift]) => LIFTS.includes(lift)) && { ...board, stock: stockOf(board.stock) };
    return isBoard(balloons) ? { view: "balloons", content: balloons } : { view: river ? "river" : "model", content: text };
  } catch (reason) {
    if (reason instanceof Failure) return { view: "model", content: text };
    throw reason;
  }
}
