// Share links: a puzzle in the address. Links that people have shared must keep working.

import { LIFTS, isBoard, stockOf } from "./board";
import { type Ask, Failure } from "./engine";
import { type Book, isBooks } from "./files";
import type { Draft } from "./store";

/** Followed by percent-encoded YAML. It has no check, so one that is cut short can't be told from a whole one. */
const PLAIN_LINK = "#model=";
/** Followed by a check of the rest, a full stop, and a `Shared` as percent-encoded JSON. */
const CHECKED_LINK = "#link=";

export interface Shared {
  text: string;
  books?: Book[];
  /** Whether a model opens in the editor. */
  isCode?: boolean;
  showsAnswer?: boolean;
}

/** FNV-1a. */
export function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

export const withoutLink = (): string => location.href.split("#")[0];

export function linkTo(shared: Shared): string {
  const json = JSON.stringify(shared);
  return `${withoutLink()}${CHECKED_LINK}${checksum(json)}.${encodeURIComponent(json)}`;
}

/** What is left of a link that was cut very short counts too. */
export const isLink = (hash: string): boolean => hash.length > 1 && [PLAIN_LINK, CHECKED_LINK].some((start) => hash.startsWith(start) || start.startsWith(hash));

/** `undefined` if the link is broken. */
export function linked(hash: string): Shared | undefined {
  try {
    if (hash.startsWith(PLAIN_LINK)) return { text: decodeURIComponent(hash.slice(PLAIN_LINK.length)), isCode: true, showsAnswer: true };
    const [, check, encoded] = hash.match(/^#link=(\w+)\.(.*)$/)!;
    const json = decodeURIComponent(encoded);
    const shared: Shared = JSON.parse(json);
    return checksum(json) === check && typeof shared.text === "string" && isBooks(shared.books ?? []) ? shared : undefined;
  } catch {
    return undefined;
  }
}

/** For the view that can show the whole file. One with an error opens in the editor, which marks it. */
export async function draftOf(ask: Ask, { text, books = [], isCode, showsAnswer }: Shared): Promise<Draft> {
  const asPuzzle: Draft = { view: "puzzle", content: { text, books, placed: [] } };
  try {
    const { board, river } = await ask("read", text, {});
    const balloons = board?.stock.every(([lift]) => LIFTS.includes(lift)) && { ...board, stock: stockOf(board.stock) };
    if (isBoard(balloons)) return { view: "balloons", content: balloons, state: { reveals: Boolean(showsAnswer) } };
    return river ? { view: "river", content: text } : isCode ? { view: "model", content: text } : asPuzzle;
  } catch (reason) {
    if (reason instanceof Failure) return books.length > 0 ? asPuzzle : { view: "model", content: text };
    throw reason;
  }
}
