// The gallery and the puzzle view: everything that a visitor does without meeting a model's text.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import axe from "axe-core";
import type { Locator, Page } from "playwright-core";
import { inChinese } from "../src/gallery-zh";
import type { CitedRule } from "../src/protocol";
import { PUZZLES } from "../src/puzzles";
import { nameOfRule } from "../src/strings-en";
import { HOME, IS_FIREFOX, ROOT, link } from "./browser";
import { command, drop, isInView, model, named, press, saved, sees, shared, text, touch, visit } from "./visit";

const place = (page: Page, name: string) => page.getByRole("button", { name: new RegExp(`^${name}[:：]`) }).first();
const until = (page: Page, pattern: RegExp) => page.locator("footer pre", { hasText: pattern }).waitFor({ state: "attached" });
const overflow = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** Holds a key down, and taps each place. */
async function paint(page: Page, sign: string, places: string[], within = page.locator("main")): Promise<void> {
  const key = within.locator(`[data-sign="${sign}"]:visible`).first();
  await touch(page, key);
  for (const name of places) await touch(page, within.getByRole("button", { name: new RegExp(`^${name}:`) }).first());
  await touch(page, key);
}

async function shrink(page: Page, by: number): Promise<void> {
  for (let turn = 0; turn < 2 * by; turn++) await touch(page, turn % 2 ? "Fewer: Columns" : "Fewer: Rows");
}

/** Firefox's own `fill` adds to a field's text. */
async function retype(field: Locator, text: string): Promise<void> {
  await field.press("Control+a");
  await field.pressSequentially(text);
}

async function followHints(page: Page, words = { hint: "Hint", putItIn: "Put it in" }): Promise<void> {
  for (;;) {
    await press(page, words.hint);
    await page.locator(".said button, .solved").waitFor();
    if (await page.locator(".solved").count()) return;
    await press(page, words.putItIn);
  }
}

visit("a new visitor is told the purpose, finds the manual, and Balloons opens on a level", HOME, async (page) => {
  await sees(page, "cmodel solves, counts and sets puzzles");
  assert.equal(await page.locator(".example img").count(), Object.keys(PUZZLES).length);
  const [manual] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: "Manual" }).click()]);
  await sees(manual, "For a stuck player");
  for (const holder of ["Jannis Harder", "Marijn Haverbeke", "Steve Sanderson"]) await sees(manual, holder);
  await manual.close();
  await press(page, "Balloons");
  await sees(page, "Arknights: Endfield");
  await sees(page, `${Number(command(["count", "-"], model("q1"))).toLocaleString("en")} solutions`);
});

visit("every puzzle of the gallery opens with its aim, fits a phone, and shows no code", HOME, async (page) => {
  for (const { en: [title, aim] } of Object.values(PUZZLES)) {
    await press(page, "Gallery");
    await press(page, title);
    await page.locator(":is(.place, .solution, .cell, .token):visible").first().waitFor();
    await sees(page, title.startsWith("Balloons") ? "Place every balloon" : aim || "Get everyone across");
    assert.deepEqual([await overflow(page), await page.locator(".cm-editor, .failure, main pre:visible").count()], [0, 0], title);
  }
});

const NEWSPAPER = "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3..";

visit("a newspaper's sudoku is entered by tapping, and gets one hint with its reason", HOME, async (page) => {
  for (const name of ["Sudoku", "Enter your own", "Start from an empty grid"]) await touch(page, name);
  for (const digit of "123456789") {
    await paint(page, digit, [...NEWSPAPER].flatMap((own, at) => (own === digit ? [`row ${Math.floor(at / 9) + 1}, column ${(at % 9) + 1}`] : [])));
  }
  await until(page, new RegExp(NEWSPAPER.replaceAll(".", "\\.").match(/(\\\.|\d){9}/g)!.join("\\s+")));
  for (const name of ["Play", "Hint"]) await touch(page, name);
  await named(page, "Put it in").waitFor();
  assert.ok(command(["hint", "-", "--one"], await text(page)).includes((await page.locator(".said p").textContent())!));
  assert.deepEqual([await page.locator(".found").count(), await page.getByAltText("Solution").count()], [1, 0]);
});

visit("a wrong entry is named, and entries are undone, redone and kept", HOME, async (page) => {
  await touch(page, "Sudoku");
  for (const [cell, digit] of [["row 1, column 3", "2"], ["row 1, column 4", "6"]]) {
    await touch(page, place(page, cell));
    await touch(page, `Write ${digit}`);
  }
  await touch(page, "Check my entries");
  await sees(page, "Take back row 1, column 3 (2).");
  assert.ok(await isInView(page, page.locator(".said")));
  await touch(page, "Take back");
  await touch(page, "Undo");
  await page.reload();
  await named(page, "row 1, column 3: 2").waitFor();
  for (const name of ["Redo", "Check my entries"]) await touch(page, name);
  await sees(page, "All your entries are part of a solution");
  await place(page, "row 1, column 3").focus();
  for (const key of ["4", "ArrowDown", "2"]) await page.keyboard.press(key);
  for (const name of ["row 1, column 3: 4", "row 2, column 3: 2"]) await named(page, name).waitFor();
});

visit("a loop is drawn on an empty grid of another size, edge by edge", HOME, async (page) => {
  for (const name of ["Slitherlink", "Enter your own", "Start from an empty grid"]) await touch(page, name);
  await shrink(page, 5);
  await page.waitForFunction(() => document.querySelectorAll(".setting .place").length === 4);
  await paint(page, "4", ["row 1, column 1"]);
  await until(page, /4\.\s+\.\.\n/);
  await touch(page, "Play");
  for (const edge of ["above row 1, column 1", "above row 2, column 1", "left of row 1, column 1"]) await touch(page, place(page, `the edge ${edge}`));
  assert.equal(await page.locator(".solved").count(), 0);
  await touch(page, place(page, "the edge left of row 1, column 2"));
  await sees(page, "Solved!");
});

for (const title of ["Light up", "Star battle", "Circuit board", "Queens"]) {
  visit(`hints lead to the end of ${title}`, HOME, async (page) => {
    await touch(page, title);
    await followHints(page);
  });
}

visit("the game's circuit puzzle is entered by tapping, pieces included", HOME, async (page) => {
  for (const name of ["Circuit board", "Enter your own", "Start from an empty grid"]) await touch(page, name);
  await shrink(page, 3);
  const [board, pieces] = [0, 1].map((at) => page.locator(".setting .surface").nth(at));
  for (const sign of ["empty", "g"]) await touch(page, board.getByRole("button", { name: `row 2, column 2: ${sign}` }));
  await paint(page, "1", ["row 1, column 1", "row 1, column 2", "row 2, column 2"], pieces);
  await retype(page.getByLabel("The colour of each piece"), "1");
  for (const line of ["row", "column"]) {
    for (const [number, totals] of ["2 0", "1,1"].entries()) await retype(page.getByLabel(`in each ${line}, ${number + 1}`), totals);
  }
  await until(page, /in_columns: \[\[2, 0\], \[1, 1\]\]/);
  for (const name of ["Play", "Count"]) await touch(page, name);
  await sees(page, "1 solution");
  for (const cell of ["row 1, column 1", "row 1, column 2", "row 2, column 1"]) await touch(page, place(page, cell));
  await sees(page, "Solved!");
});

visit("rooms are painted with a key that stays down, and a nonogram is entered by its runs", HOME, async (page) => {
  for (const name of ["Star battle", "Enter your own", "Start from an empty grid"]) await touch(page, name);
  await paint(page, "b", ["row 1, column 1", "row 1, column 2"]);
  await until(page, /bbaaaa/);
  for (const name of ["Gallery", "Nonogram", "Enter your own", "Start from an empty grid"]) await touch(page, name);
  for (const line of ["row", "column"]) await retype(page.getByLabel(`each ${line}, 2`), "1");
  await until(page, /columns: \[\[0\], \[1\]/);
  await touch(page, "Play");
  await touch(page, place(page, "row 2, column 2"));
  await sees(page, "Solved!");
});

visit("a puzzle is set at a grade, shared without its answer, and printed as a booklet", HOME, async (page) => {
  await touch(page, "Sudoku");
  await page.getByLabel("Grade").selectOption("Easy");
  await touch(page, "New puzzle");
  await page.locator("footer pre", { hasNotText: "53..7...." }).waitFor({ state: "attached" });
  assert.match(command(["grade", "-"], await text(page)), /^easy/);
  const other = await page.context().newPage();
  await other.goto(await shared(page));
  await other.locator(".place").first().waitFor();
  assert.equal(await other.locator(".solution").count(), 0);
  await other.close();
  await page.evaluate("window.print = () => document.body.append('printed')");
  await page.getByLabel("Puzzles in the booklet").selectOption("4");
  await touch(page, "Print a booklet");
  await sees(page, "printed");
  assert.equal(new Set(await page.locator("#paper img").evaluateAll((all) => all.map((image) => image.getAttribute("src")))).size, 8);
  // Only Chromium prints to a file for Playwright.
  if (!IS_FIREFOX) assert.equal(String(await page.pdf({ format: "A4" })).match(/\/Type \/Page\b/g)!.length, 3);
});

const WARD = `${ROOT}/models/roster.xlsx`;

visit("a workbook gives tables with fixed heads, costs by name, and a workbook that passes check", HOME, async (page) => {
  await page.locator("input[type=file]").setInputFiles(WARD);
  await sees(page, "The data is from roster.xlsx");
  await page.getByRole("group", { name: "Roster" }).getByText("Eun-ji").waitFor();
  await touch(page, "Stop");
  await sees(page, "Stopped");
  const penalty = (await page.locator(".score").textContent())!.match(/[\d.]+/)![0];
  const roster = page.getByRole("group", { name: "Roster" });
  await roster.evaluate((table) => table.scrollTo(200, 0));
  assert.ok((await roster.locator("tbody th").first().boundingBox())!.x > 0);
  await page.getByRole("group", { name: "Costs" }).getByText("wages").waitFor();
  const [name, bytes] = await saved(page, "Save as Workbook");
  const file = `${mkdtempSync(`${tmpdir()}/page`)}/${name}`;
  writeFileSync(file, bytes);
  assert.equal(name, "Ward roster.xlsx");
  assert.ok(command(["check", `${ROOT}/models/roster.yaml`, file, "--data", WARD], "").includes(`Penalty: ${penalty}`));
  await page.reload();
  await sees(page, "Eun-ji");
});

const CLASHING = model("roster").replace(/^constraints:\n/m, "constraints:\n  - everyone works every day: all(works(n, d) for n in Nurse for d in Day if leave[n, d] and n == Nurse[2])\n");

visit("a conflict names the rows to change, and offers the least repair", HOME, async (page) => {
  await page.locator(".example").first().waitFor();
  await drop(page, { "ward.yaml": CLASHING, "ward.xlsx": [...readFileSync(WARD)] });
  await sees(page, /is on leave on .* \(row \d+ of the sheet Leave\)/);
  await touch(page, "Find the least repair");
  await sees(page, "and the solution below keeps all the others");
  await page.getByRole("group", { name: "Roster" }).waitFor();
});

visit("a file that is refused says so on the screen, and changes nothing", HOME, async (page) => {
  await touch(page, "Ward roster");
  await sees(page, "Penalty: 970.47");
  await drop(page, { "broken.xlsx": "no workbook" });
  await page.locator(".failure").waitFor();
  assert.ok(await isInView(page, page.locator(".failure")));
  await sees(page, "Penalty: 970.47");
});

const rows = (cell: (job: number, step: number) => number) => JSON.stringify(Array.from({ length: 15 }, (_, job) => Array.from({ length: 15 }, (_, step) => cell(job, step))));
const MACHINES = rows((job, step) => (([1, 2, 4, 7, 8, 11, 13, 14][job % 8] * step + job) % 15) + 1);
const SHOP = model("job_shop").replace(/ {2}machine:[^]*?(?= {2}jobs:)/, `  machine: ${MACHINES}\n  length: ${rows((job, step) => ((job * 37 + step * step * 53) % 97) + 1)}\n`);

visit("a large schedule improves live, to near the command's result", link(SHOP), async (page) => {
  const ran = execFileSync("sh", ["-c", '"$0" solve - --timeout 2 --jobs 1 2>&1; true', process.env.CMODEL ?? `${ROOT}/target/release/cmodel`], { input: SHOP, encoding: "utf8" });
  const goal = 1.05 * Number(ran.match(/Objective: (\d+)/)![1]);
  await page.waitForFunction((goal) => Number(document.querySelector(".score")?.textContent!.match(/\d+/)![0]) <= goal, goal);
});

visit("a long count shows an estimate", link(model("queens").replace("n: 8", "n: 20")), (page) => sees(page, /An estimate: about \d.* × 10¹⁰/));

visit("counts go up to symmetry", HOME, async (page) => {
  for (const name of ["Magic square", "Count", "Count up to symmetry"]) await touch(page, name);
  for (const count of ["8 solutions", "1 solution"]) await page.getByText(count, { exact: true }).waitFor();
  await page.goto(link(model("q3")));
  await sees(page, "96 solutions");
  await touch(page, "Count up to symmetry");
  await sees(page, `${command(["count", "-", "--up-to-symmetry"], model("q3"))} solutions, if turns`);
});

visit("a plan is stepped through in words, and its shortest are counted", HOME, async (page) => {
  await touch(page, "Sliding tiles");
  await page.locator(".solution:last-child").waitFor();
  await touch(page, "Step");
  await sees(page, /^Step 1 of 31: slide the \d (left|right|down)\.$/);
  assert.ok((await page.locator(".solution img").boundingBox())!.width > 300);
  for (const name of ["Gallery", "Sokoban", "Count the shortest"]) await touch(page, name);
  await sees(page, "4 shortest plans");
});

visit("in Chinese, with large text, nothing is cut and nothing is English", HOME, async (page) => {
  await page.addStyleTag({ content: "html { font-size: 150% }" });
  const isWhole = async (title: string) => {
    const cut = await page.locator(".status, .tilt, .verdict, .summary, .said, .scene").evaluateAll((all) => all.filter((part) => part.scrollHeight > part.clientHeight + 2).length);
    assert.deepEqual([await overflow(page), cut, (await page.locator("main").innerText()).match(/[a-z]{3,}/)?.[0]], [0, 0, undefined], title);
  };
  for (const [title, button, answer] of [["美术馆", "提示", "根据："], ["数独", "提示", "每个数字各出现一次"], ["汉诺塔", "下一步", "把圆盘 1"], ["环形气球", "提示一步", "请点"]]) {
    for (const name of ["图库", title]) await touch(page, name);
    await page.locator(":is(.place, .solution:last-child, .cell .balloon, .status .count):visible").first().waitFor();
    await touch(page, button);
    await sees(page, answer);
    await isWhole(title);
  }
  const names = ["sudoku", "killer_sudoku", "kakuro", "hashi", "akari", "hitori", "nurikabe", "star_battle", "nonogram", "circuit_board"].flatMap((name) => {
    const { steps } = JSON.parse(command(["steps", "-", "--format", "json"], model(name))) as { steps: { rules: CitedRule[] }[] };
    return steps.flatMap((step) => step.rules.map((rule) => nameOfRule(rule)!));
  });
  assert.deepEqual(names.filter((name) => name !== "clue" && inChinese(name) === name), []);
}, { locale: "zh-CN" });

visit("entering a puzzle, a plan and a report pass axe", HOME, async (page) => {
  for (const [names, ready] of [[["Circuit board", "Enter your own"], "The pieces"], [["Gallery", "Water jugs"], "The start"], [["Gallery", "Ward roster"], "wages"]] as const) {
    for (const name of names) await touch(page, name);
    await sees(page, ready);
    await page.evaluate(axe.source);
    assert.deepEqual(await page.evaluate("axe.run().then((result) => result.violations.map((fault) => fault.id + ' ' + fault.nodes[0].html))"), []);
  }
});
