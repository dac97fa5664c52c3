// Builds elements. Strings only ever become text nodes, so names from a link can't become markup.

import { t } from "./strings";

type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

export function fill<E extends Element>(element: E, ...children: (Child | Child[])[]): E {
  element.replaceChildren(...children.flat().filter((child): child is Node | string => Boolean(child)));
  return element;
}

function dressed<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: (Child | Child[])[]): HTMLElementTagNameMap[Tag] {
  return fill(dressed(document.createElement(tag), attributes), ...children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: (Child | Child[])[]): SVGElement {
  return fill(dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

export function button(label: string, onclick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** While an editor is on the screen, `go` puts its cursor on a line. */
export const lineLinks: { go?: (line: number) => void } = {};

export function lineLink(line: number, words: string): HTMLElement | string {
  const { go } = lineLinks;
  return go ? button(words, () => go(line), { class: "line" }) : words;
}

/** Scrolls just far enough to show an answer, so that a tap is never seen to do nothing. */
export function reveal<E extends Element>(element: E): E {
  element.scrollIntoView({ block: element.clientHeight > 0.8 * innerHeight ? "start" : "nearest" });
  return element;
}

/** Sentences from the engine, which are English whatever the page's language. A quoted line and its marks don't wrap. */
export function engineText(text: string): HTMLElement {
  const parts = text.split(/((?:^ *\d* \|.*\n?)+)/m);
  const withLinks = (prose: string) => prose.split(/(model\.yaml:\d+(?::\d+)?|\b[Ll]ine \d+)/).map((piece, at) => (at % 2 ? lineLink(Number(piece.match(/\d+/)![0]), piece) : piece));
  return h("div", { lang: "en" }, parts.map((part, at) => part && h("pre", { class: at % 2 ? "quoted" : "prose", tabindex: 0 }, at % 2 ? part : withLinks(part))));
}

/** As an image, an SVG document can run no script. */
export function picture(document: string, alt: string): HTMLImageElement {
  // With its size known before it loads, nothing jumps when a better solution takes its place.
  const [, width, height] = document.match(/width="(\d+)" height="(\d+)"/) ?? [];
  return h("img", { class: "picture", alt, width, height, src: `data:image/svg+xml,${encodeURIComponent(document)}` });
}

export type Options = [value: string, text: string][];

export const options = (entries: Options): HTMLElement[] => entries.map(([value, text]) => h("option", { value }, text));

export function menu(label: string, entries: Options, onChoose: (value: string) => void): HTMLSelectElement {
  const select = h("select", { "aria-label": label, onchange: () => onChoose(select.value) }, options(entries));
  return select;
}

/** A menu with a button that opens its choice. The arrow keys change a menu's value, so that alone must not open it. */
export function chooser(label: string, entries: HTMLElement[], onOpen: (value: string) => void): HTMLElement {
  const select = h("select", { "aria-label": label }, options([["", label]]), entries);
  return h("div", { class: "row spread chooser" }, select, button(t.open, () => (select.value ? onOpen(select.value) : select.focus())));
}

export interface Counter { element: HTMLElement; show(value: number): void }

/** A number that can be typed, or stepped with one tap. */
export function counter(label: string, badge: Child, [least, most]: [number, number], onChange: (value: number) => void): Counter {
  let current: number | undefined;
  const set = (value: number) => {
    const allowed = Math.min(most, Math.max(least, Math.round(value) || 0));
    if (allowed !== current) onChange((current = allowed));
  };
  const display = () => (input.value = String(current));
  // Each keystroke counts at once, since a phone sends no `change` before the tap on another control.
  const oninput = () => input.value !== "" && set(Number(input.value));
  const input = h("input", { type: "number", inputmode: "numeric", min: least, max: most, "aria-label": label, oninput, onblur: display, onfocus: () => input.select() });
  const step = (sign: string, name: string, by: number) =>
    button(sign, () => {
      set((current ?? least) + by);
      display();
    }, { "aria-label": name });
  const element = h("div", { class: "counter" }, badge, step("−", t.fewer(label), -1), input, step("+", t.more(label), 1));
  const show = (value: number) => {
    // What is being typed stays, unless the number has changed some other way.
    if (value === current) return;
    current = value;
    display();
  };
  return { element, show };
}
