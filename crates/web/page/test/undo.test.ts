// Whatever replaces the visitor's work leaves it within reach on a phone.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { PAGE, link } from "./browser";
import { type Words, blocked, drop, model, named, sees, text, touch, visit, visitInBoth, write, yaml } from "./visit";

const shelved = (page: Page) => page.locator(".shelf button");
const untilYaml = (page: Page, wanted: string, isEqual = true) =>
  page.waitForFunction(([wanted, isEqual]) => (document.querySelector("footer pre")?.textContent === wanted) === isEqual, [wanted, isEqual]);

visitInBoth("New puzzle, Clear and the size menu leave my level on the shelf, and can be undone", PAGE, async (page, words) => {
  for (const at of [0, 7]) await touch(page, page.locator(".cell").nth(at));
  for (const lift of [1, 1]) await touch(page, words.more(words.lift(lift)));
  const mine = await yaml(page);
  const replacements = [() => touch(page, words.newPuzzle), () => touch(page, words.clear), () => page.getByLabel(words.size).selectOption("4×4")];
  for (const replace of replacements) {
    await replace();
    await untilYaml(page, mine, false);
    assert.equal(await shelved(page).count(), 1);
    await touch(page, words.undo);
    assert.deepEqual([await yaml(page), await shelved(page).count()], [mine, 0]);
  }
  // Puzzles that nobody has touched do not pile up.
  for (const replace of replacements) {
    const before = await yaml(page);
    await replace();
    await untilYaml(page, before, false);
  }
  await touch(page, page.locator(".cell").first());
  const later = await page.context().newPage();
  await later.goto(PAGE);
  await blocked(later, 1);
  assert.equal(await shelved(later).count(), 1);
  await touch(later, shelved(later));
  assert.equal(await yaml(later), mine);
});

const TYPED = "variables: {x: {shape: [4], domain: 1..4}}\nconstraints: all_different(x)\nclues: {x: 1...}";

visitInBoth("New puzzle leaves my typed puzzle on the shelf, and can be undone and redone", link("name: x"), async (page, words) => {
  await write(page, TYPED);
  await touch(page, words.newPuzzle);
  await shelved(page).waitFor();
  const generated = await text(page, words);
  await page.reload();
  await touch(page, words.undo);
  assert.deepEqual([await text(page, words), await shelved(page).count()], [TYPED, 0]);
  await touch(page, words.redo);
  assert.equal(await text(page, words), generated);
  await touch(page, shelved(page));
  assert.equal(await text(page, words), TYPED);
});

/** Returns what the page says of the crossing. */
async function crossByHand(page: Page, words: Words): Promise<string> {
  await touch(page, words.views.river);
  await sees(page, words.plans(4));
  await touch(page, words.embark(words.name("monsters")));
  await touch(page, page.locator("main").getByRole("button", { name: words.cross, exact: true }));
  await page.locator(".verdict", { hasText: "1. " }).waitFor();
  return (await page.locator(".verdict").textContent())!;
}

visitInBoth("one Undo brings back my crossings after the arrows, Restart or a counter", PAGE, async (page, words) => {
  const crossing = await crossByHand(page, words);
  for (const names of [[words.next, words.step, words.step, words.next], [words.restart], [words.back], [words.more(words.seats)]]) {
    await touch(page, names[0]);
    await sees(page, words.undoCrossings);
    for (const name of names.slice(1)) await touch(page, name);
    await page.reload();
    await page.locator(".count").waitFor();
    await touch(page, words.undo);
    await page.locator(".verdict", { hasText: crossing }).waitFor();
    await sees(page, words.plans(4));
  }
  assert.equal(await page.getByRole("spinbutton", { name: words.seats }).inputValue(), "2");
});

visitInBoth("a deleted draft can be restored, with its history", PAGE, async (page, words) => {
  for (const at of [0, 1]) await touch(page, page.locator(".cell").nth(at));
  page.once("dialog", (dialog) => dialog.accept());
  await touch(page, words.discard);
  await blocked(page, 9);
  await page.reload();
  await touch(page, shelved(page).filter({ hasText: words.restore }));
  await blocked(page, 2);
  await sees(page, words.standings.saved);
  await touch(page, words.undo);
  await blocked(page, 1);
});

const STOCK = "params:\n  stock:\n    table: |\n      size\n      1\nvariables: {x: stock.size}";

visitInBoth("two files for one table are refused, and one file's rows can be undone", link(STOCK), async (page, words) => {
  await sees(page, words.solutions(1n));
  const files = { "north.csv": "size\n4\n5\n", "south.csv": "size\n6\n" };
  for (const dropped of [files, { "other.yaml": `name: other\n${STOCK}`, ...files }]) {
    await drop(page, dropped);
    await sees(page, words.twoFilesForTable("north.csv", "south.csv", "stock"));
    assert.equal(await text(page, words), STOCK);
    await drop(page, { "a.yaml": "name: a", "b.yaml": "name: b" });
    await sees(page, words.severalModels(words.list(["a.yaml", "b.yaml"])));
  }
  await drop(page, { "north.csv": files["north.csv"] });
  await sees(page, words.tableFilled("north.csv", "stock").trim());
  assert.match(await text(page, words), /4\n +5/);
  await touch(page, words.undo);
  assert.equal(await text(page, words), STOCK);
  assert.ok(await named(page, words.undo).isDisabled());
});

visit("an opened file leaves my model on the shelf", link(model("zebra")), async (page) => {
  await write(page, TYPED);
  await drop(page, { "stock.yaml": STOCK });
  await sees(page, "stock.size");
  await touch(page, shelved(page));
  assert.equal(await text(page), TYPED);
});
