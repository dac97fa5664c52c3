// Nobody's work is lost, and the page says what it means.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { PAGE, link } from "./browser";
import { blocked, centre, choose, model, named, press, sees, tap, visit, write, yaml } from "./visit";

const MINE = "name: mine\nvariables: {x: 1..7}";
const editor = (page: Page) => page.getByLabel("Model, in YAML");

/** One tap, on a button that is on the screen as it stands. */
async function backToMyWork(page: Page): Promise<void> {
  await page.evaluate("scrollTo(0, 0)");
  await tap(page, await centre(page.locator(".shelf button").first()));
}

visit("an example, and Open in the editor, leave my model one tap away", PAGE, async (page) => {
  await press(page, "Code");
  await write(page, MINE);
  for (const example of ["sudoku", "zebra"]) await choose(page, "Open an example…", example);
  await page.reload();
  await editor(page).getByText("zebra").first().waitFor();
  await backToMyWork(page);
  await editor(page).getByText("mine").waitFor();
  await press(page, "River");
  await page.getByText("Show the code").click();
  await press(page, "Open in the editor");
  await sees(page, "4 solutions");
  await backToMyWork(page);
  await editor(page).getByText("mine").waitFor();
});

visit("editing a linked puzzle, or going back from one, keeps my board", PAGE, async (page) => {
  await page.locator(".cell").first().click();
  await page.goto(link(model("q3")));
  await sees(page, "96 solutions");
  await page.evaluate("history.back()");
  await blocked(page, 1);
  await page.locator(".cell").last().click();
  await page.goto(link(model("q3")));
  await sees(page, "96 solutions");
  await press(page, "Fewer: lift 1");
  await backToMyWork(page);
  await blocked(page, 2);
  await backToMyWork(page);
  assert.match(await yaml(page), /1: 5/);
});

visit("two tabs both keep their work", PAGE, async (page) => {
  await page.locator(".cell").first().click();
  const second = await page.context().newPage();
  await second.goto(PAGE);
  await blocked(second, 1);
  await press(second, "Invert");
  await page.locator(".shelf button").waitFor();
  await page.locator(".cell").last().click();
  await second.close();
  await page.reload();
  await blocked(page, 2);
  await backToMyWork(page);
  await blocked(page, 24);
});

visit("only Delete takes a draft away", PAGE, async (page) => {
  await page.locator(".cell").first().click();
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Delete");
  await page.reload();
  await blocked(page, 9);
  assert.equal(await page.locator(".shelf button:not(.aside)").count(), 0);
});

/** A reload, another view and another language. */
async function upheaval(page: Page, view: string): Promise<void> {
  await page.reload();
  for (const name of [view === "Code" ? "River" : "Code", view, "中文", "EN"]) await press(page, name);
}

visit("undo, the tool and the hidden solution survive", link(model("q3")), async (page) => {
  await press(page, "Place lift 6");
  await page.locator(".cell").nth(1).click();
  await upheaval(page, "Balloons");
  await sees(page, " solutions");
  assert.deepEqual([await page.locator(".cell .balloon").count(), await named(page, "Place lift 6").getAttribute("aria-pressed")], [1, "true"]);
  await press(page, "Undo");
  await sees(page, "96 solutions");
});

visit("a pupil's crossings survive", PAGE, async (page) => {
  for (const name of ["River", "Into the boat: monsters", "Into the boat: monsters", "Cross"]) await press(page, name);
  await sees(page, "1. monsters ×2");
  await upheaval(page, "River");
  await sees(page, "1. monsters ×2");
});

visit("the editor's undo survives", link(MINE), async (page) => {
  await write(page, "name: gone");
  await upheaval(page, "Code");
  await editor(page).press("Control+z");
  await editor(page).getByText("mine").waitFor();
});

visit("the first release's saved work opens", PAGE, async (page) => {
  const balloons = { width: 3, cells: [-1, 0, 0, 0, 0, 0, 0, 0, -1], stock: [2, 0, 0, 0, 0, 0] };
  const saved = JSON.stringify({ view: "model", language: "zh", balloons, river: "travellers: {a: 2}\nseats: 2", model: MINE });
  await page.evaluate((value) => localStorage.setItem("cmodel.1", value), saved);
  const later = await page.context().newPage();
  await later.goto(PAGE);
  await later.locator(".cm-content").getByText("mine").waitFor();
  await later.reload();
  for (const [view, answer] of [["气球", "共 3 个解"], ["过河", "共 1 个方案"]]) {
    await press(later, view);
    await sees(later, answer);
  }
  assert.equal(await later.locator(".shelf button").count(), 0);
});

// As the second release stored them, with each view's state.
const SECOND_RELEASE = {
  "cmodel.2.draft.1-1": { view: "balloons", content: { width: 3, cells: [-1, 0, 0, 0, 0, 0, 0, 0, -1], stock: [2, 0, 0, 0, 0, 0] }, state: { history: [{ width: 3, cells: [-1, 0, 0, 0, 0, 0, 0, 0, 0], stock: [2, 0, 0, 0, 0, 0] }], tool: 1, reveals: false } },
  "cmodel.2.draft.2-2": { view: "river", content: "travellers: {missionaries: 3, monsters: 3}\nseats: 2\nsafe: missionaries == 0 or missionaries >= monsters", state: { path: [[3, 3, 1], [3, 1, 0]], chosen: 0, pending: [] } },
  "cmodel.2.draft.3-3": { view: "model", content: "name: mine!", state: { selection: { ranges: [{ anchor: 11, head: 11 }], main: 0 }, history: { done: [{ changes: [10, [1]], startSelection: { ranges: [{ anchor: 10, head: 10 }], main: 0 }, selectionsAfter: [] }], undone: [] } } },
};

visit("the second release's drafts open, with their history and crossings", PAGE, async (page) => {
  const values = Object.entries(SECOND_RELEASE).map(([key, draft]) => [key, JSON.stringify({ ...draft, key, edited: 1_700_000_000_000 })]);
  await page.evaluate((values) => values.forEach(([key, value]) => localStorage.setItem(key, value)), values);
  const later = await page.context().newPage();
  await later.goto(PAGE);
  await sees(later, "3 solutions");
  await sees(later, "Your work is saved");
  assert.equal(await named(later, "Place lift 1").getAttribute("aria-pressed"), "true");
  await press(later, "Undo");
  await blocked(later, 1);
  await press(later, "River");
  await sees(later, "1. monsters ×2");
  for (const name of ["Restart", "Undo"]) await press(later, name);
  await sees(later, "1. monsters ×2");
  await press(later, "Code");
  await editor(later).getByText("mine!").waitFor();
  await press(later, "Undo");
  assert.equal(await editor(later).textContent(), "name: mine");
});

// Written out, so that they stay as they are whatever becomes of the code that makes links.
const FIRST_LINKS = [
  ["kind%3A%20balloon%0Aboard%3A%20%7C%0A%20%20....%0A%20%20.%23%23.%0A%20%20.%23%23.%0A%20%20....%0Aballoons%3A%20%7B6%3A%201%2C%203%3A%202%2C%202%3A%202%2C%201%3A%206%7D%0A", "96 solutions"],
  ["travellers%3A%20%7Bmissionaries%3A%203%2C%20monsters%3A%203%7D%0Aseats%3A%202%0Asafe%3A%20missionaries%20%3D%3D%200%20or%20missionaries%20%3E%3D%20monsters", "4 plans"],
  ["variables%3A%20%7Bx%3A%201..7%7D", "7 solutions"],
];
for (const [hash, answer] of FIRST_LINKS) visit(`a link in the first release's form shows ${answer}`, `${PAGE}#model=${hash}`, (page) => sees(page, answer));

visit("a link with a typo opens, with the typo marked", link("variables: {queen: 1..3}\nconstraints: quen > 1"), async (page) => {
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "quen");
});

const WITH_TOTAL = "enums: {Job: {column: jobs.job}}\nparams:\n  jobs:\n    table: |\n      job,hours\n      dig,3\n      sow,4\n      Total,7\nvariables: {x: jobs.hours}\n";

visit("a warning is marked and shown", link(WITH_TOTAL), async (page) => {
  await sees(page, "this row is left out");
  assert.equal(await page.locator(".cm-lintRange-warning").textContent(), "Total,7");
});

for (const lacking of ["ReadableStream", "WebAssembly", "structuredClone", "Worker", "Blob"]) {
  visit(`a browser without ${lacking} is told that it is too old`, "about:blank", async (page) => {
    // The page may well throw in such a browser.
    const old = await page.context().newPage();
    await old.addInitScript(`delete window.${lacking}`);
    await old.goto(link(model("q3")));
    await sees(old, "This browser is too old");
    assert.equal(await old.getByText("link is broken").count(), 0);
  });
}

visit("a count of optimal solutions says so", link(model("golomb")), (page) => sees(page, "4 optimal solutions"));

visit("only a state on no plan at all is a dead end", link(model("jealous_husbands").replace("seats: 2", "seats: 3")), async (page) => {
  await sees(page, "1,000 plans or more");
  await page.locator(".tree g.unused").first().waitFor();
  assert.equal(await page.getByText("dead end").count(), 0);
  await choose(page, "Pick a classic…", "missionaries");
  await sees(page, "dead end");
});

visit("the river keeps its counters, shows its rules, and says when the start is unsafe", PAGE, async (page) => {
  await press(page, "River");
  await sees(page, "the monsters must not outnumber the missionaries");
  await press(page, "Fewer: missionaries");
  await sees(page, "The start itself is unsafe");
  for (const name of ["missionaries", "monsters", "monsters"]) await press(page, `Fewer: ${name}`);
  await sees(page, "1 plan");
  await page.reload();
  assert.equal(await page.getByRole("spinbutton", { name: "monsters" }).inputValue(), "1");
});
