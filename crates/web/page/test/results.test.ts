// A result stays until its puzzle changes, and New puzzle says why it has none.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { PAGE, link } from "./browser";
import { type Words, model, sees, touch, visit, visitInBoth, write } from "./visit";

/** To the other language and back, to another view and back, and a reload. `check` runs after each. */
async function throughEveryChange(page: Page, words: Words, view: keyof Words["views"], check: () => Promise<unknown>): Promise<void> {
  for (const _ of ["there", "back"]) await touch(page, page.locator(".language"));
  await check();
  for (const name of [view === "river" ? words.views.balloons : words.views.river, words.views[view]]) await touch(page, name);
  await check();
  await page.reload();
  await check();
}

const RULER = model("golomb").replace(/\bn: \d+/, "n: 14");
const objective = async (page: Page) => Number((await page.locator(".score").textContent())!.match(/\d+/)![0]);

visitInBoth("the best solution of a stopped search stays through everything but an edit", link(RULER), async (page, words) => {
  await page.locator(".score").waitFor();
  await touch(page, words.stop);
  await sees(page, words.stopped);
  const best = await page.locator(".score").textContent();
  const check = async () => {
    await sees(page, words.stopped);
    assert.equal(await page.locator(".score").textContent(), best);
  };
  await throughEveryChange(page, words, "model", check);
  for (const name of [words.count, words.stop]) await touch(page, name);
  await check();
  await write(page, "variables: {x: 1..3}");
  assert.equal(await page.locator(".score").count(), 0);
  await touch(page, words.undo);
  await check();
});

visit("solving again never shows a worse solution", link(RULER), async (page) => {
  const first = await objective(page);
  await page.waitForFunction((first) => Number(document.querySelector(".score")!.textContent!.match(/\d+/)![0]) < first, first);
  await touch(page, "Stop");
  await sees(page, "Stopped");
  const best = await objective(page);
  await page.evaluate(`window.scores = [];
    new MutationObserver(() => scores.push(document.querySelector(".score").textContent)).observe(document.querySelector(".output"), { childList: true, subtree: true })`);
  await touch(page, "Solve");
  // Long enough for the new search's first solutions.
  await page.waitForTimeout(1500);
  await touch(page, "Stop");
  const shown = await page.evaluate<string[]>("scores");
  assert.ok(shown.length > 0 && shown.every((score) => Number(score.match(/\d+/)![0]) <= best), String(shown));
});

visitInBoth("Print, Count, Explain and Hint add to a solution, and Print prints the one on show", link(model("sudoku")), async (page, words) => {
  await sees(page, words.solutions(1n));
  const solution = page.locator(".output").getByAltText(words.solution, { exact: true });
  const drawn = await solution.getAttribute("src");
  await page.evaluate("window.print = () => document.body.append('printed')");
  await touch(page, words.print);
  await sees(page, "printed");
  assert.equal(await page.locator("#paper img").last().getAttribute("src"), drawn);
  for (const [name, answer] of [[words.explain, words.nothingToExplain], [words.hint, words.hints.solution.unique], [words.count, words.solutions(1n)]]) {
    await touch(page, name);
    await page.locator(".answers > :first-child", { hasText: answer }).waitFor();
  }
  await throughEveryChange(page, words, "model", async () => {
    assert.equal(await solution.getAttribute("src"), drawn);
    assert.equal(await page.locator(".answers > *").count(), 4);
  });
});

visit("a kept result is shown in the new language", link("variables: {x: 1..3}\nconstraints: [x > 1, x < 2]"), async (page) => {
  await sees(page, "No solution. Explain");
  await touch(page, "Explain");
  await sees(page, "these 2 rules");
  await touch(page, "中文");
  await sees(page, "这 2 条规则无法同时满足");
  assert.equal(await page.locator(".cm-lintRange-warning").count(), 2);
});

visitInBoth("a board keeps the solution that was turned to, and its hint", link(model("q3")), async (page, words) => {
  await sees(page, words.solutions(96n));
  await touch(page, words.next);
  await sees(page, words.number(2));
  await touch(page, words.oneHint);
  await page.locator(".marked").waitFor();
  const hint = await page.locator(".tilt").textContent();
  await throughEveryChange(page, words, "balloons", async () => {
    await sees(page, words.number(2));
    assert.equal(await page.locator(".tilt").textContent(), hint);
  });
});

visitInBoth("the river keeps the length of its plans, and the plan on show", link(model("river").replace("m: 3, c: 3, b: 2", "m: 5, c: 5, b: 3")), async (page, words) => {
  await sees(page, words.plans(361));
  await page.getByLabel(words.length).selectOption("13");
  await sees(page, words.plans(140));
  await touch(page, words.next);
  await touch(page, words.next);
  const plan = await page.locator(".steps").textContent();
  await throughEveryChange(page, words, "river", async () => {
    await sees(page, words.plans(140));
    await sees(page, words.number(3));
    assert.equal(await page.locator(".steps").textContent(), plan);
  });
});

const withFreeValue = (values: string) => `variables: {x: {shape: [3], domain: ${values}}, free: bool}\nclues: {x: ...}\n`;
const board = (side: number, stock: string) => `board: [${Array(side).fill(`'${".".repeat(side)}'`)}]\nballoons: {${stock}}`;
const NO_PUZZLE = [
  ["model", "gaveUp", withFreeValue("1..9")],
  ["model", "neverUnique", withFreeValue("1..2")],
  ["board", "neverUnique", board(3, "2: 2, 1: 7")],
  ["model", "noSolution", `${withFreeValue("1..2")}constraints: x[1] > 2`],
  ["board", "noSolution", board(4, "1: 1")],
] as const;

visitInBoth("New puzzle names each cause for finding none", PAGE, async (page, words) => {
  for (const [kind, cause, file] of NO_PUZZLE) {
    await page.goto(link(file));
    await page.locator(kind === "board" ? ".status .count" : ".output .count").waitFor();
    await touch(page, words.newPuzzle);
    const message = words.noPuzzle[kind][cause];
    await sees(page, typeof message === "string" ? message : message(300));
    assert.equal(await page.getByText(words.failures.memory).count(), 0);
  }
});
