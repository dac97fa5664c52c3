// The first screen: what cmodel is for, and the gallery in pictures.

import { button, fill, h, picture } from "./dom";
import { opener } from "./files";
import { nameIn, puzzleNamed } from "./puzzles";
import { t } from "./strings";

declare const GALLERY: Record<string, string>;
declare const SUBJECTS: Record<string, string[]>;
/** An SVG document for each model that is offered here. */
declare const THUMBNAILS: Record<string, string>;
declare const MANUAL: string;

let manualAddress: string | undefined;

/** The manual is part of the page's one file, and opens as a document of its own. */
export function manualLink(): HTMLElement {
  manualAddress ??= URL.createObjectURL(new Blob([MANUAL], { type: "text/html" }));
  return h("a", { href: manualAddress, target: "_blank" }, t.manual);
}

export function home(on: { open(text: string): void; take(files: File[]): void }): HTMLElement {
  const card = (file: string) => {
    const words = h("span", {}, t.title(nameIn(GALLERY[file])!));
    return fill(button("", () => on.open(GALLERY[file]), { class: "example" }), picture(THUMBNAILS[file], ""), words);
  };
  const subject = ([name, files]: [string, string[]]) => {
    const offered = files.filter((file) => puzzleNamed(nameIn(GALLERY[file])));
    return h("section", {}, h("h2", {}, t.subject(name)), h("div", { class: "examples" }, offered.map(card)));
  };
  return h("div", { class: "home" },
    h("p", { class: "purpose" }, t.purpose),
    h("div", { class: "row" }, opener(on.take), h("span", { class: "note" }, t.staysHere)),
    Object.entries(SUBJECTS).map(subject),
  );
}
