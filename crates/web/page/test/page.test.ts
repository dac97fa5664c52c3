import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { PAGE, ROOT, link } from "./browser";
import { choose, command, enter, model, press, sees, visit, write } from "./visit";

for (const name of ["q1", "q2", "q3"]) {
  visit(`${name}, entered by tapping, has the command's count and a valid solution`, PAGE, async (page) => {
    const taps = await enter(page, name);
    assert.ok(name !== "q2" || taps < 25, `${taps} taps`);
    await sees(page, `${Number(command(["count", "-"], model(name))).toLocaleString("en")} solutions`);
    const shown = async () => (await page.locator(".cell").allTextContents()).map((lift, at, all) => (lift || ".") + ((at + 1) % Math.sqrt(all.length) ? "" : "\n")).join("");
    const first = await shown();
    await press(page, "Next");
    await sees(page, "No. 2");
    assert.notEqual(await shown(), first);
    for (const board of [first, await shown()]) command(["check", `${ROOT}/models/${name}.yaml`, "-"], board);
    assert.equal(command(["count", "-"], (await page.locator("footer pre").textContent())!), command(["count", "-"], model(name)));
  });
}

visit("a drag is one step to undo, keys work, and work survives a reload", PAGE, async (page) => {
  await page.locator(".cell").nth(0).hover();
  await page.mouse.down();
  for (const at of [1, 2, 3]) await page.locator(".cell").nth(at).hover();
  await page.mouse.up();
  assert.equal(await page.locator(".blocked").count(), 4);
  await press(page, "Undo");
  await page.locator(".cell").first().focus();
  for (const key of ["ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await page.reload();
  await page.getByLabel("row 2, column 2: blocked").waitFor();
  assert.equal(await page.locator(".blocked").count(), 1);
});

visit("placing by hand shows the tilt, the repair and a hint", link(model("q3")), async (page) => {
  await press(page, "Place lift 6");
  await page.locator(".cell").first().click();
  await sees(page, "12 up ↑ and 12 left ←");
  await sees(page, "Move 1 balloon: row 1, column 1");
  await press(page, "Undo");
  await press(page, "One hint");
  await sees(page, "one solution has lift");
  assert.equal(await page.locator(".cell .balloon").count(), 1);
});

visit("a board with no solution gets its likely slip", link("board: ['.#..', '####', '##.#', '####']\nballoons: {2: 1, 1: 2}"), async (page) => {
  await sees(page, "No solution");
  await sees(page, "One of these slips");
});

visit("the river has four plans, and says which rule a crossing breaks", PAGE, async (page) => {
  await press(page, "River");
  await sees(page, "4 plans");
  await press(page, "Into the boat: missionaries");
  await press(page, "Cross");
  await sees(page, "Not allowed on the left bank: the monsters outnumber");
  await press(page, "Into the boat: monsters");
  await press(page, "Cross");
  await sees(page, "1. missionaries ×1, monsters ×1");
  for (let step = 1; step < 11; step++) await press(page, "Step");
  await sees(page, "Everyone is across, after 11 crossings");
  const plans = new Set<string | null>();
  while (await page.getByLabel("Previous").isEnabled()) await press(page, "Previous");
  for (let number = 1; number <= 4; number++) {
    plans.add(await page.locator(".steps").textContent());
    if (number < 4) await press(page, "Next");
  }
  assert.equal(plans.size, 4);
  await press(page, "More: missionaries");
  await page.locator("footer pre", { hasText: "missionaries: 4" }).waitFor({ state: "attached" });
  await press(page, "More: monsters");
  await sees(page, "11 states can be reached");
});

visit("Stop ends a long count, and the engine goes on working", link(model("queens").replace("n: 8", "n: 30")), async (page) => {
  await page.locator(".output .solution").waitFor();
  await press(page, "Stop");
  await sees(page, "Stopped, so the answer is not known");
  await choose(page, "Open an example…", "queens");
  await press(page, "Count");
  await sees(page, "92 solutions");
});

const WIDE_STATES = `state: {x: {domain: 0..9999999, start: 0}, pad: {domain: 0..4000000000000000000, shape: [4000], start: 1}}
actions: {up: {set: {x: x + 1, "pad[1]": 0}}}
goal: x == 9999999`;

visit("running out of memory is not taken for an answer", link(WIDE_STATES), async (page) => {
  await press(page, "Count");
  await sees(page, "more memory than the page can use, so the answer is not known");
  assert.doesNotMatch((await page.locator(".output").textContent())!, /--memory|No solution/);
});

visit("a model's error is marked in place", PAGE, async (page) => {
  await press(page, "Code");
  await write(page, "variables: {queen: 1..3}\nconstraints: quen > 1");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "quen");
  await sees(page, "did you mean `queen`?");
});

visit("an explanation marks its rules, and it and a hint are in the page's language", link("variables: {x: 1..3}\nconstraints:\n  大🎈: x > 1\n  小: x < 2\n  无关: x != 0"), async (page) => {
  await sees(page, "无解");
  await press(page, "解释");
  await sees(page, "这 2 条规则无法同时满足");
  assert.deepEqual(await page.locator(".output li").allTextContents(), ["【第 3 行】大🎈：x > 1", "【第 4 行】小：x < 2"]);
  assert.deepEqual(await page.locator(".cm-lintRange-warning").allTextContents(), ["x > 1", "x < 2"]);
  await write(page, "variables: {x: 1..3, y: 1..3}\nconstraints: x > 2 * y or x * x == 9");
  await press(page, "提示");
  await sees(page, "解不唯一。这些值在所有解里都相同。");
  assert.equal(await page.locator(".output pre").first().textContent(), "x = 3\ny = ?\n");
  assert.equal(await page.locator(".cm-lintRange-warning").count(), 0);
}, { locale: "zh-CN" });

visit("a plan gets a hint, and a reason where there is none", link(model("jugs")), async (page) => {
  await sees(page, `${command(["count", "-"], model("jugs"))} solutions`);
  await press(page, "Hint");
  await sees(page, "The shortest plan is unique.");
  await write(page, model("river").replace("m: 3, c: 3", "m: 4, c: 4"));
  await press(page, "Explain");
  await sees(page, "11 states can be reached. Without any one of these rules there would be a plan.");
  await sees(page, "not outnumbered: missionaries == 0");
});

visit("edits that overtake their answers leave the last board's count", link(model("q3")), async (page) => {
  await sees(page, "96 solutions");
  // Each click comes before, during or just after the work that the last one began.
  await page.evaluate(async () => {
    for (let turn = 0; turn < 41; turn++) {
      document.querySelector<HTMLElement>(`[aria-label="${turn % 2 ? "More" : "Fewer"}: lift 1"]`)!.click();
      if (turn % 5) await new Promise((resolve) => setTimeout(resolve, (turn % 5) ** 3 / 2));
    }
  });
  const count = Number(command(["count", "-"], model("q3").replace("1: 6", "1: 5")));
  assert.notEqual(count, 96);
  await page.getByText(`${count.toLocaleString("en")} solutions`, { exact: true }).waitFor();
});

visit("a share link opens solved and counted, and a broken one changes nothing", PAGE, async (page) => {
  await enter(page, "q2");
  await press(page, "Share a link");
  const shared = await page.getByLabel("Link", { exact: true }).inputValue();
  await press(page, "Clear");
  const saved = () => page.evaluate(() => JSON.stringify(Object.entries(localStorage).sort()));
  const before = await saved();
  for (const broken of [`${PAGE}#model=%E0%A4%A`, shared.slice(0, -1), shared.replace(/%5Cn(?!.*%5Cn)/, ""), `${PAGE}#lin`]) {
    await page.goto("about:blank");
    await page.goto(broken);
    await sees(page, "This link is broken");
  }
  await page.goto(shared);
  await sees(page, "6 solutions");
  await page.goto(link(model("wolf_goat_cabbage")));
  await sees(page, "2 plans");
  assert.equal(await saved(), before);
});

visit("names in a link stay text", link("travellers: {a: 2}\nseats: 1\nsafe: {'<img src=x onerror=alert(1)>': a != 1}"), async (page) => {
  await press(page, "Into the boat: a");
  await press(page, "Cross");
  await sees(page, "<img src=x");
  assert.equal(await page.locator("img").count(), 0);
});

visit("the browser's language is used, until it is switched", link(model("q2")), async (page) => {
  await sees(page, "共 6 个解");
  await press(page, "EN");
  await sees(page, "6 solutions");
}, { locale: "zh-CN" });

for (const colorScheme of ["light", "dark"] as const) {
  visit(`every view fits 360 px and passes axe, in ${colorScheme}`, link(model("q3")), async (page) => {
    assert.ok(await page.evaluate(`matchMedia("(prefers-color-scheme: ${colorScheme})").matches`));
    for (const [view, ready] of [["Gallery", "Sudoku"], ["Puzzle", "Fill in the grid"], ["Balloons", "96 solutions"], ["River", "4 plans"], ["Code", "Edit the model"]]) {
      await press(page, view);
      await sees(page, ready);
      await page.evaluate(axe.source);
      const faults = await page.evaluate("axe.run().then((result) => result.violations.map((fault) => fault.id + ' ' + fault.nodes[0].html))");
      assert.deepEqual([faults, await page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth)], [[], 0], view);
    }
  }, { colorScheme });
}

test("the file is under 2 MB gzipped", () => assert.ok(gzipSync(readFileSync(new URL(PAGE))).length < 2_000_000));
