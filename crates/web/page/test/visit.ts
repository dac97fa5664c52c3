// What the tests of the page share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { emptyBoard } from "../src/board";
import { english } from "../src/strings-en";
import { chinese } from "../src/strings-zh";
import { CMODEL, IS_FIREFOX, PAGE, ROOT, launch } from "./browser";

const browser = await launch();
after(() => browser.close());

export const model = (name: string) => readFileSync(`${ROOT}/models/${name}.yaml`, "utf8");
export const command = (words: string[], input: string) => execFileSync(CMODEL, words, { input, encoding: "utf8" }).trim();
export const press = (page: Page, name: string) => named(page, name).click();
export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

export const named = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).first();
export const yaml = async (page: Page) => (await page.locator("footer pre").textContent())!;

/** The text is pasted, since the editor draws only the lines in view, and the browser's own insertion sees only those. */
export async function write(page: Page, text: string): Promise<void> {
  const editor = page.locator(".cm-content");
  await editor.press("Control+a");
  await editor.evaluate((content, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    // Firefox empties the data of a `ClipboardEvent` that a script makes.
    content.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
  }, text);
}

export async function shared(page: Page, words = english): Promise<string> {
  await press(page, words.share);
  return page.getByLabel(words.link, { exact: true }).inputValue();
}

/** The editor draws only the lines in view, so the text is taken from the share link. */
export const text = async (page: Page, words = english): Promise<string> => JSON.parse(decodeURIComponent((await shared(page, words)).split(/#link=\w+\./)[1])).text;

/** Chooses in a menu, and presses the button that opens the choice. */
export async function choose(page: Page, menu: string, value: string, words = english): Promise<void> {
  await page.getByLabel(menu).selectOption(value);
  await press(page, words.open);
}

/** The name and the bytes of what a button hands to the browser to save. */
export async function saved(page: Page, button: string): Promise<[string, Buffer]> {
  await page.evaluate(`{
    window.savedName = undefined;
    const create = (URL.realCreate ??= URL.createObjectURL);
    URL.createObjectURL = (blob) => ((window.savedBlob = blob), create(blob));
    HTMLAnchorElement.prototype.click = function () { window.savedName = this.download };
  }`);
  await press(page, button);
  await page.waitForFunction(() => "savedName" in window && window.savedName);
  return [await page.evaluate<string>("savedName"), Buffer.from(await page.evaluate<number[]>("savedBlob.arrayBuffer().then((bytes) => [...new Uint8Array(bytes)])"))];
}

/** Whether all of it is on the screen as that stands. */
export async function isInView(page: Page, part: Locator): Promise<boolean> {
  const { y, height } = (await part.boundingBox())!;
  return y >= 0 && y + height <= page.viewportSize()!.height + 1;
}

export function drop(page: Page, files: Record<string, string | number[]>): Promise<void> {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([typeof text === "string" ? text : new Uint8Array(text)], name));
    document.querySelector("main")!.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

export const blocked = (page: Page, count: number) =>
  page.waitForFunction((count) => document.querySelector(".cell") && document.querySelectorAll(".blocked").length === count, count);

export async function centre(control: Locator): Promise<[number, number]> {
  const { x, y, width, height } = (await control.boundingBox())!;
  return [x + width / 2, y + height / 2];
}

/** A touch at fixed coordinates, and a pause in which answers can arrive. */
export async function tap(page: Page, [x, y]: [number, number], pause = 150): Promise<void> {
  // Playwright can't send Firefox a touch.
  await (IS_FIREFOX ? page.mouse.click(x, y) : page.touchscreen.tap(x, y));
  await page.waitForTimeout(pause);
}

/** Each test is a first visit on a phone, offline, and fails if the page throws or makes a request. */
export function visit(title: string, address: string, check: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  test(title, async () => {
    // Firefox takes its colour scheme only when it starts.
    const own = IS_FIREFOX && options.colorScheme === "dark" ? await launch(true) : undefined;
    const context = await (own ?? browser).newContext({ viewport: { width: 360, height: 740 }, hasTouch: true, offline: true, locale: "en", ...options });
    const page = await context.newPage();
    const faults = [] as string[];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    page.setDefaultTimeout(20_000);
    try {
      const tab = JSON.stringify({ view: "balloons", open: { balloons: { view: "balloons", content: emptyBoard(5, 5) } } });
      // Not on a reload: to so early a script, Chromium can show the tab's storage as empty.
      if (address === PAGE) await page.addInitScript(`if (location.protocol === "file:" && performance.navigation.type === 0) sessionStorage["cmodel.2.tab"] ??= ${JSON.stringify(tab)}`);
      await page.goto(address);
      await check(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      await own?.close();
    }
  });
}

export type Words = typeof english;

/** A visit in each language. The check is given that language's words. What differs between them is no matter of browsers. */
export function visitInBoth(title: string, address: string, check: (page: Page, words: Words) => Promise<void>): void {
  visit(`${title}, in English`, address, (page) => check(page, english));
  if (!IS_FIREFOX) visit(`${title}, in Chinese`, address, (page) => check(page, chinese), { locale: "zh-CN" });
}

/** Scrolls to a button and touches it, as on a phone. */
export async function touch(page: Page, control: string | Locator): Promise<void> {
  const target = typeof control === "string" ? named(page, control) : control;
  await (IS_FIREFOX ? target.click() : target.tap());
}

/** Returns the number of taps. */
export async function enter(page: Page, name: string): Promise<number> {
  const rows = model(name).match(/^ {2}[.#]+$/gm)!.map((row) => row.trim());
  const stock = [...model(name).matchAll(/(\d): (\d)/g)].flatMap(([, lift, count]) => Array<string>(Number(count)).fill(`More: lift ${lift}`));
  if (rows.length !== 5) await page.getByLabel("Board size").selectOption(`${rows.length}×${rows.length}`);
  const signs = [...rows.join("")];
  const inverts = signs.filter((sign) => sign === "#").length > signs.length / 2;
  const cells = signs.flatMap((sign, at) => ((sign === "#") !== inverts ? [at] : []));
  // Every place is noted first, so a control that moves is missed, as a finger would miss it.
  const controls = [...(inverts ? [named(page, "Invert")] : []), ...cells.map((at) => page.locator(".cell").nth(at))];
  for (const group of [controls, stock.map((more) => named(page, more))]) {
    await group[0].waitFor();
    await page.evaluate(`scrollTo(0, ${group === controls ? 0 : 360})`);
    for (const place of await Promise.all(group.map(centre))) await tap(page, place, 40);
  }
  return Number(inverts) + cells.length + stock.length;
}
