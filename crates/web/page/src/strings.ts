// The language that the page speaks.

import { chinese } from "./strings-zh";
import { english } from "./strings-en";

export let t = english;

/** Takes a language tag, and returns the language that the page has for it. */
export function speak(tag: string): "zh" | "en" {
  const language = String(tag).toLowerCase().startsWith("zh") ? "zh" : "en";
  t = language === "zh" ? chinese : english;
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  return language;
}
