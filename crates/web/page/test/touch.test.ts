// Controls stay still, and what is shown is what is solved. These touch fixed coordinates: a tap by locator would
// follow a button that moves.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { IS_FIREFOX, PAGE, link } from "./browser";
import { centre, command, isInView, model, named, press, sees, shared, tap, visit, yaml } from "./visit";

const RING = "board: ['.....', '.###.', '.###.', '.###.', '.....']\nballoons: {}";
const river = (missionaries: number, monsters: number, seats: number) =>
  `travellers: {missionaries: ${missionaries}, monsters: ${monsters}}\nseats: ${seats}\nsafe: missionaries == 0 or missionaries >= monsters`;
const places = (page: Page, selector: string) => page.locator(selector).evaluateAll((all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())));

visit("an explanation, a hint and a tilt move no control", link(RING), async (page) => {
  await sees(page, "Tap or drag");
  await page.evaluate("scrollTo(0, 240)");
  const before = await places(page, "main button");
  const more = await centre(named(page, "More: lift 1"));
  await tap(page, more);
  await sees(page, "The nearest miss");
  assert.deepEqual(await places(page, "main button"), before);
  await tap(page, more);
  await sees(page, "8 solutions");
  await tap(page, await centre(named(page, "One hint")));
  await tap(page, await centre(page.locator(".marked")));
  await sees(page, "Your balloons tilt it");
  assert.deepEqual(await places(page, "main button"), before);
});

visit("controls stay still when advice goes away at the foot of the page", link(RING.replace("{}", "{6: 1, 1: 1}")), async (page) => {
  await sees(page, "One of these slips");
  await page.waitForTimeout(100);
  await page.evaluate("scrollTo(0, 9999)");
  const more = await centre(named(page, "More: lift 6"));
  for (let turn = 0; turn < 3; turn++) await tap(page, more);
  assert.match(await yaml(page), /6: 4, 1: 1/);
});

visit("Stop covers no control, and takes no tap before it shows", link(`board: [${Array(8).fill("'........'")}]\nballoons: {6: 7, 3: 7, 2: 7, 1: 7}`), async (page) => {
  await sees(page, /Counting|At least/);
  const corner = await centre(named(page, "More: lift 6"));
  await page.evaluate(`scrollBy(0, ${corner[1] - 700})`);
  const more = await centre(named(page, "More: lift 6"));
  for (const pause of [0, 0, 400, 0, 400]) await tap(page, more, pause);
  assert.match(await yaml(page), /6: 12,/);
  await press(page, "Stop");
  await sees(page, "Stopped");
});

visit("Step stays in its place through a whole plan", link(river(5, 5, 3)), async (page) => {
  await sees(page, "take 11 crossings");
  const step = await centre(named(page, "Step"));
  for (let crossing = 0; crossing < 11; crossing++) await tap(page, step, 30);
  await sees(page, "Everyone is across, after 11 crossings");
  assert.deepEqual(await centre(named(page, "Step")), step);
});

visit("the river's answer is for the numbers on its counters", PAGE, async (page) => {
  await press(page, "River");
  await sees(page, "4 plans");
  const seats = await centre(named(page, "More: seats"));
  for (const group of ["missionaries", "monsters"]) {
    await tap(page, await centre(page.getByRole("spinbutton", { name: group })), 0);
    await page.keyboard.type("5");
  }
  await tap(page, seats, 0);
  await sees(page, `The shortest ${command(["count", "-", "--shortest"], river(5, 5, 3))} take 11 crossings`);
  assert.match(await yaml(page), /missionaries: 5, monsters: 5}\nseats: 3/);
});

visit("an arriving count leaves a number that is being typed", link(model("open6")), async (page) => {
  const input = page.getByRole("spinbutton", { name: "lift 5" });
  await input.focus();
  await page.keyboard.press("Backspace");
  await sees(page, "1,636,746,340,911,828 solutions");
  assert.equal(await input.inputValue(), "");
  await page.keyboard.type("12", { delay: 200 });
  assert.deepEqual([await input.inputValue(), /5: 12/.test(await yaml(page))], ["12", true]);
});

visit("a hint goes when the next solution comes", link(model("q3")), async (page) => {
  await sees(page, "96 solutions");
  await press(page, "One hint");
  await sees(page, "solution has lift");
  await press(page, "Next");
  await sees(page, "No. 2");
  assert.deepEqual([await page.locator(".marked").count(), await page.getByText("solution has lift").count()], [0, 0]);
});

for (const name of ["q1", "q2", "q3"]) {
  visit(`hints lead to the end of ${name}, in the board's own row numbers`, link(model(name)), async (page) => {
    await sees(page, " solutions");
    const balloons = [...(await yaml(page)).matchAll(/\d: (\d)/g)].reduce((sum, [, count]) => sum + Number(count), 0);
    for (let turn = 0; turn < balloons; turn++) {
      await press(page, "One hint");
      await sees(page, "solution has lift");
      const [row, column] = (await page.locator(".tilt").textContent())!.match(/\d+/g)!;
      const label = (number: string) => page.locator(".number", { hasText: number });
      await page.evaluate("scrollTo(0, 0)");
      await tap(page, [(await centre(label(column).first()))[0], (await centre(label(row).last()))[1]], 0);
    }
    await sees(page, "Solved!");
  });
}

visit("every slip is listed, however many kinds of balloon there are", link("board: ['##...', '###.#', '#####', '.##.#', '#####']\nballoons: {6: 1, 3: 1, 2: 1, 1: 2}"), async (page) => {
  await sees(page, "One of these slips");
  const { slips } = JSON.parse(command(["explain", "-", "--format", "json"], await yaml(page))) as { slips: { kind: string; from: number; to: number }[] };
  const lifts = slips.filter((slip) => slip.kind === "lift");
  const text = (await page.locator(".advice").textContent())!;
  assert.ok(lifts.length > 3, JSON.stringify(slips));
  for (const { from, to } of lifts) assert.ok(text.includes(`a ${from} is a ${to}`), text);
});

visit("slips wait until the stock has been entered", link(RING), async (page) => {
  await press(page, "More: lift 6");
  await sees(page, "The nearest miss");
  assert.equal(await page.getByText("slip").count(), 0);
  await press(page, "More: lift 1");
  await sees(page, "All entered?");
  assert.ok(await page.getByText("One of these slips").isHidden());
  await page.getByText("All entered?").click();
  await sees(page, "a 1 is a 6");
});

// Playwright can send a swipe only through Chromium's own protocol.
if (!IS_FIREFOX) {
  visit("a swipe up over the board scrolls, and one along a row blocks its cells", PAGE, async (page) => {
    const session = await page.context().newCDPSession(page);
    const swipe = async (cell: number, right: number, down: number) => {
      const [x, y] = await centre(page.locator(".cell").nth(cell));
      for (let step = 0; step <= 10; step++) {
        await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints: [{ x: x + (right * step) / 10, y: y + (down * step) / 10 }] });
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await swipe(0, 100, 0);
    assert.equal(await page.locator(".blocked").count(), 3);
    await swipe(22, 0, -180);
    await page.waitForFunction(() => scrollY > 50);
    assert.equal(await page.locator(".blocked").count(), 3);
  });
}

visit("after a wrong move, One hint answers beside its button", link(model("q3")), async (page) => {
  await press(page, "Place lift 6");
  await page.locator(".cell").first().click();
  await press(page, "One hint");
  await page.locator(".tilt", { hasText: "Move 1 balloon: row 1, column 1" }).waitFor();
  assert.ok((await isInView(page, page.locator(".tilt"))) && (await isInView(page, named(page, "One hint"))));
});

visit("a count typed twice is the likeliest slip", link(model("q3").replace("6: 1", "6: 11")), async (page) => {
  assert.equal(await page.locator(".advice ol li").first().textContent(), "One count is off: 10 fewer of lift 6.");
});

visit("a cleared board is blocked by a tap, and a hint on it changes nothing", link(model("q3")), async (page) => {
  await press(page, "Place lift 2");
  await press(page, "Clear");
  await page.locator(".cell").first().click();
  assert.equal(await page.locator(".blocked").count(), 1);
  await page.getByLabel("Show the solution").check();
  await press(page, "One hint");
  assert.ok(await page.getByLabel("Show the solution").isChecked());
});

visit("the board's solution on the screen is the one that is printed", link(model("q3")), async (page) => {
  await sees(page, "96 solutions");
  await page.evaluate("window.print = () => document.body.append('printed')");
  for (const name of ["Next", "Next"]) await press(page, name);
  await sees(page, "No. 3");
  await press(page, "Print");
  await sees(page, "printed");
  const svg = decodeURIComponent((await page.locator("#paper img").last().getAttribute("src"))!);
  const printed = [...svg.matchAll(/fill="#fff"[^>]*>(\d)<\/text>/g)].map((match) => match[1]);
  assert.deepEqual(printed, await page.locator(".cell .balloon").allTextContents());
});

visit("a new board is shared without its solution", PAGE, async (page) => {
  await press(page, "New puzzle");
  await page.getByText("1 solution", { exact: true }).waitFor();
  const other = await page.context().newPage();
  await other.goto(await shared(page));
  await sees(other, "1 solution");
  assert.equal(await other.locator(".cell .balloon").count(), 0);
});

visit("the river's answer is beside its counters", link(river(4, 4, 2)), async (page) => {
  await sees(page, "11 states can be reached");
  assert.ok((await isInView(page, page.locator(".summary"))) && (await isInView(page, named(page, "More: seats"))));
});

visit("a traveller who is tapped twice boards and leaves, and the boat is no longer said to be full", link(river(3, 3, 2)), async (page) => {
  await sees(page, "4 plans");
  const [first, second, third] = await Promise.all([0, 1, 2].map((at) => centre(page.locator(".bank .token").nth(at))));
  for (const [place, aboard] of [[first, 1], [first, 0], [first, 1], [second, 2], [third, 2]] as const) {
    await tap(page, place, 30);
    assert.equal(await page.locator(".boat .token").count(), aboard);
  }
  await sees(page, "The boat is full");
  await tap(page, second, 30);
  assert.deepEqual([await page.getByText("The boat is full").count(), await page.locator(".key .token").allTextContents()], [0, ["Mi", "Mo"]]);
});

visit("Step goes on after a detour, and says why where it can't", link(river(3, 3, 2)), async (page) => {
  await sees(page, "4 plans");
  for (const name of ["Into the boat: monsters", "Cross"]) await press(page, name);
  await sees(page, "1. monsters ×1");
  await press(page, "Step");
  await sees(page, "No plan on show goes on from here");
  for (const name of ["Into the boat: monsters", "Cross"]) await press(page, name);
  await sees(page, "2. monsters ×1");
  for (let step = 0; step < 11; step++) await press(page, "Step");
  await sees(page, "Everyone is across, after 13 crossings");
});
