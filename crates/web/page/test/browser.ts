// Starts the Chromium that is on the path, or in $CHROMIUM, on the built page.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";

export const ROOT = resolve("../../..");
export const PAGE = pathToFileURL(resolve(ROOT, "target/web/index.html")).href;
export const CMODEL = process.env.CMODEL ?? resolve(ROOT, "target/release/cmodel");

export function launch(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium || command -v google-chrome"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

export const link = (yaml: string): string => `${PAGE}#model=${encodeURIComponent(yaml)}`;
