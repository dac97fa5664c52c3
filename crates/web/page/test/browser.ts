// Starts a browser that is on the path: Chromium, or Firefox if $BROWSER says so.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, firefox } from "playwright-core";

export const ROOT = resolve("../../..");
export const PAGE = pathToFileURL(process.env.CMODEL_PAGE ?? resolve(ROOT, "target/web/index.html")).href;
/** The page as a new visitor gets it. A visit to `PAGE` starts on an empty board instead. */
export const HOME = `${PAGE}?new`;
export const CMODEL = process.env.CMODEL ?? resolve(ROOT, "target/release/cmodel");

export const IS_FIREFOX = process.env.BROWSER === "firefox";

const onPath = (...names: string[]) => execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();

export function launch(isDark = false): Promise<Browser> {
  // That channel speaks WebDriver BiDi, and so needs no build of Playwright's own. Playwright 1.66 sends a command that
  // Firefox 153 lacks, which is why its version is pinned.
  const firefoxUserPrefs = { "layout.css.prefers-color-scheme.content-override": isDark ? 0 : 1 };
  if (IS_FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox-esr", "firefox"), firefoxUserPrefs });
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium", "google-chrome") });
}

export const link = (yaml: string): string => `${PAGE}#model=${encodeURIComponent(yaml)}`;
