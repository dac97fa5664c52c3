// Controls stay still, and what is shown is what is solved. These touch fixed coordinates: a tap by locator would
// follow a button that moves.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { PAGE, link } from "./browser";
import { centre, command, model, named, press, sees, tap, visit, yaml } from "./visit";

const RING = "board: ['.....', '.###.', '.###.', '.###.', '.....']\nballoons: {}";
const river = (missionaries: number, monsters: number, seats: number) =>
  `travellers: {missionaries: ${missionaries}, monsters: ${monsters}}\nseats: ${seats}\nsafe: missionaries == 0 or missionaries >= monsters`;
const places = (page: Page, selector: string) => page.locator(selector).evaluateAll((all) => all.map((one) => JSON.stringify(one.getBoundingClientRect())));

visit("an explanation, a hint and a tilt move no control", link(RING), async (page) => {
  await sees(page, "Tap or drag");
  await page.evaluate("scrollTo(0, 200)");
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
