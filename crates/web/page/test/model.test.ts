// The model view: pictures, progress, new puzzles, files and the editor.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import type { Page } from "playwright-core";
import { PAGE, ROOT, link } from "./browser";
import { command, drop, isInView, model, named, press, saved, sees, shared, text, visit } from "./visit";

async function clear(page: Page): Promise<void> {
  for (const key of ["Control+a", "Backspace"]) await page.locator(".cm-content").press(key);
}

visit("the gallery has every model, by subject", link("variables: {x: bool}"), async (page) => {
  await sees(page, "2 solutions");
  assert.equal(await page.locator("optgroup option").count(), readdirSync(`${ROOT}/models`).filter((name) => name.endsWith(".yaml")).length);
  assert.equal(await page.locator('optgroup[label="Pencil puzzles"] option[value=masyu]').count(), 1);
});

visit("a Gantt chart keeps its labels' size on a phone, and what is saved passes check", link(model("job_shop")), async (page) => {
  await page.locator(".score", { hasText: "Objective: 55, proved optimal." }).waitFor();
  const chart = page.getByAltText("Solution");
  assert.equal((await chart.boundingBox())!.width, Number(await chart.getAttribute("width")));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), await page.evaluate(() => document.documentElement.clientWidth));
  for (const format of ["JSON", "CSV"]) assert.match(command(["check", `${ROOT}/models/job_shop.yaml`, "-"], String((await saved(page, `Save as ${format}`))[1])), /Objective: 55/);
  const [name, svg] = await saved(page, "Save as SVG");
  assert.deepEqual([name, String(svg).slice(0, 4)], ["Job shop.svg", "<svg"]);
});

visit("better solutions appear with their gap, and the best stays after Stop", link(model("golomb").replace(/\bn: \d+/, "n: 14")), async (page) => {
  await page.getByText(/the best so far\. None is better than \d+, a gap of \d/).waitFor();
  await press(page, "Stop");
  await sees(page, "Stopped");
  assert.doesNotMatch((await page.locator(".output").textContent())!, /proved optimal/);
  assert.ok(await named(page, "Save as CSV").isVisible());
});

visit("a long count shows its lower bound, which stays after Stop", link(model("queens").replace("n: 8", "n: 20")), async (page) => {
  await sees(page, "At least");
  await press(page, "Stop");
  await sees(page, "Stopped");
  assert.match((await page.locator(".count").textContent())!, /^At least [\d,]+ solution/);
});

visit("a new puzzle has one solution, and is printed apart from it", link(model("slitherlink")), async (page) => {
  await sees(page, "1 solution");
  await press(page, "New puzzle");
  await page.getByAltText("Puzzle").waitFor();
  assert.notEqual(await text(page), model("slitherlink"));
  assert.equal(command(["count", "-"], await text(page)), "1");
  await page.evaluate("window.print = () => document.body.append('printed')");
  await press(page, "Print");
  await sees(page, "printed");
  assert.deepEqual(await page.locator("#paper img").evaluateAll((all) => all.map((image) => image.getAttribute("alt"))), ["Puzzle", "Solution"]);
});

visit("a new board has one solution, which is not shown", PAGE, async (page) => {
  await press(page, "New puzzle");
  await page.getByText("1 solution", { exact: true }).waitFor();
  assert.equal(await page.locator(".cell .balloon").count(), 0);
});

visit("a dropped model opens, and a dropped CSV fills its table", PAGE, async (page) => {
  await named(page, "Invert").waitFor();
  await drop(page, { "sizes.yaml": "params:\n  stock:\n    table: |\n      size\n      1\nvariables: {x: stock.size}" });
  await sees(page, "stock.size");
  await drop(page, { "export.csv": "\ufeffOur stock\r\nNote;Size\r\nnew, red;4\r\n;6\r\n" });
  await sees(page, "under stock");
  await page.reload();
  await press(page, "Count");
  await sees(page, "2 solutions");
  await drop(page, { "other.csv": "weight\n4\n" });
  await page.locator(".failure", { hasText: "size" }).waitFor();
});

visit("keys and functions are completed", link("name: x"), async (page) => {
  await sees(page, "1 solution");
  await clear(page);
  for (const [typed, offered] of [["varia", "variables"], ["{x: {doma", "domain"], ["1..2, shape: [2]}}\nconstr", "constraints"], ["all_eq", "all_equal"]]) {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: offered, exact: true }).waitFor();
    await page.waitForFunction(() => document.querySelectorAll(".cm-tooltip-autocomplete li").length === 1);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type("x)");
  assert.equal(await text(page), "variables: {x: {domain: 1..2, shape: [2]}}\nconstraints: all_equal(x)");
});

visit("the tutorial's models are the same when typed or pasted", link("name: x"), async (page) => {
  await sees(page, "1 solution");
  const blocks = [...readFileSync(`${ROOT}/docs/tutorial.md`, "utf8").matchAll(/```yaml\n([^`]*)```/g)].map((block) => block[1]);
  assert.equal(blocks.length, 3);
  for (const block of blocks) {
    for (const enter of ["insertText", "type"] as const) {
      await clear(page);
      await page.keyboard[enter](block);
      assert.equal((await text(page)).trimEnd(), block.trimEnd(), enter);
    }
  }
});

visit("an error's marks stay under their line", link(`variables: {x: 1..3}\nconstraints: ${"x + ".repeat(15)}quen > 1`), async (page) => {
  const quoted = page.locator(".failure .quoted");
  const [line, marks] = (await quoted.textContent())!.split("\n");
  assert.equal(marks.indexOf("^^^^"), line.indexOf("quen"));
  assert.ok((await quoted.boundingBox())!.height < 70);
});

visit("the river's plans are filtered by length, and the tree follows each step", link(model("river").replace("m: 3, c: 3, b: 2", "m: 5, c: 5, b: 3")), async (page) => {
  await sees(page, "361 plans");
  await page.getByLabel("Length of the plans").selectOption("13");
  await sees(page, "140 plans");
  assert.equal(await page.locator(".steps li").count(), 13);
  for (let step = 0; step < 13; step++) {
    await press(page, "Step");
    const [here, frame, button] = await Promise.all([page.locator(".here"), page.locator(".tree"), named(page, "Step")].map(async (part) => (await part.boundingBox())!));
    assert.ok(here.y >= frame.y && here.y + here.height <= frame.y + frame.height && frame.y + frame.height - button.y < 400);
  }
});

visit("the editor indents, suggests the model's own names, and starts a blank model", link("name: x"), async (page) => {
  await press(page, "Blank model");
  await sees(page, "My model");
  await clear(page);
  await page.keyboard.type("variables:\nzebra_count: 1..3\nconstraints:\n- zebr");
  await page.getByRole("option", { name: "zebra_count" }).waitFor();
  await page.keyboard.press("Tab");
  assert.equal(await text(page), "variables:\n  zebra_count: 1..3\nconstraints:\n  - zebra_count");
});

visit("a line's number in a message leads to the line", link("variables: {queen: 1..3}\n\nconstraints: quen > 1"), async (page) => {
  await press(page, "model.yaml:3:14");
  assert.equal(await page.evaluate("String(getSelection())"), "constraints: quen > 1");
});

visit("the menu of examples is chosen from by keyboard, and then opened", link("name: mine"), async (page) => {
  await sees(page, "1 solution");
  await page.getByLabel("Open an example…").focus();
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await page.locator(".cm-content").getByText("mine").waitFor();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await page.locator(".cm-content").getByText("a full board").waitFor();
  assert.equal(await page.evaluate("document.activeElement.textContent"), "Open");
});

for (const name of ["zebra", "timetable"]) {
  visit(`a CSV that fits no table of ${name} gets its error beside the button, and nothing goes on working`, link(model(name)), async (page) => {
    await page.locator(".cm-content").waitFor();
    await drop(page, { "other.csv": "weight\n4\n" });
    await page.locator(".failure").waitFor();
    assert.ok(await isInView(page, page.locator(".failure")));
    await page.getByText("Working…").waitFor({ state: "detached" });
  });
}

visit("a new puzzle is shared without its answer", link(model("slitherlink")), async (page) => {
  await sees(page, "1 solution");
  await press(page, "New puzzle");
  await page.getByAltText("Puzzle").waitFor();
  const other = await page.context().newPage();
  await other.goto(await shared(page));
  await other.getByAltText("Puzzle").waitFor();
  assert.equal(await other.getByAltText("Solution").count(), 0);
});
