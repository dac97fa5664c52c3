// The page says that work is saved only while storage holds it.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { PAGE, link } from "./browser";
import { type Words, blocked, choose, drop, model, sees, text, touch, visit, visitInBoth } from "./visit";

const says = (page: Page, note: string) => page.locator(".shelf .note", { hasText: note }).waitFor();

async function anotherTab(page: Page): Promise<Page> {
  const other = await page.context().newPage();
  await other.goto(PAGE);
  return other;
}

/** Fills the browser's real storage to the last character. */
const fillStorage = (page: Page) => page.evaluate(() => {
  let keys = 0;
  for (let size = 1 << 22; size >= 1; size >>= 1) {
    try {
      for (;;) localStorage.setItem(`filler${keys++}`, "x".repeat(size));
    } catch {}
  }
});
const freeStorage = (page: Page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("filler")).forEach((key) => localStorage.removeItem(key)));

visitInBoth("a model opened with its CSV files is saved, once", PAGE, async (page, words) => {
  await says(page, words.standings.unedited);
  const files = { "stock.csv": "size\n4\n6\n", "sizes.yaml": "params:\n  stock:\n    table: |\n      size\n      1\nvariables: {x: stock.size}" };
  await drop(page, files);
  await says(page, words.standings.saved);
  await choose(page, words.gallery, "zebra", words);
  await drop(page, files);
  await says(page, words.standings.saved);
  const later = await anotherTab(page);
  await says(later, words.standings.saved);
  assert.match(await text(later, words), /4\n +6/);
});

visitInBoth("work that storage has no room for is never called saved, and stays within reach", PAGE, async (page, words) => {
  page.on("dialog", (dialog) => dialog.accept());
  await says(page, words.standings.unedited);
  await fillStorage(page);
  await touch(page, page.locator(".cell").first());
  await says(page, words.standings.refused);
  for (const name of [words.views.river, words.views.balloons]) await touch(page, name);
  await says(page, words.standings.refused);
  await page.goto(link(model("q3")));
  await touch(page, words.fewer(words.lift(1)));
  await touch(page, page.locator(".shelf button", { hasText: words.unsaved }));
  await blocked(page, 1);
  await says(page, words.standings.refused);
  await freeStorage(page);
  await touch(page, words.saveAgain);
  await blocked(await anotherTab(page), 1);
});

visit("crossings that storage has no room for are not called saved", PAGE, async (page) => {
  for (const name of ["River", "More: seats"]) await touch(page, name);
  await says(page, "Your work is saved");
  await fillStorage(page);
  await page.locator(".count").waitFor();
  // The first crossing fits where the undo history was.
  for (const name of ["Into the boat: monsters", "Into the boat: monsters", "Cross"]) await touch(page, name);
  await sees(page, "1. monsters ×2");
  await says(page, "Your work is saved");
  const later = await anotherTab(page);
  await sees(later, "1. monsters ×2");
  await later.close();
  await fillStorage(page);
  for (const name of ["Into the boat: monsters", "Cross", "Step", "Step", "Step"]) await touch(page, name);
  await says(page, "could not save");
});

async function inTwoTabs(page: Page, words: Words): Promise<Page> {
  await touch(page, page.locator(".cell").first());
  await says(page, words.standings.saved);
  const other = await anotherTab(page);
  await blocked(other, 1);
  return other;
}

visitInBoth("a draft that another tab has deleted is not called saved, and can be saved again", PAGE, async (page, words) => {
  const other = await inTwoTabs(page, words);
  other.once("dialog", (dialog) => dialog.accept());
  await touch(other, words.discard);
  await says(page, words.standings.deleted);
  await other.close();
  await page.reload();
  await says(page, words.standings.deleted);
  await touch(page, words.saveAgain);
  await says(page, words.standings.saved);
  await blocked(await anotherTab(page), 1);
});

visitInBoth("a draft that another tab has changed says so", PAGE, async (page, words) => {
  await touch(await inTwoTabs(page, words), words.invert);
  await says(page, words.standings.superseded);
});
