// Getting things into and out of the page: files, the clipboard and the printer.

import { button, fill, h, picture } from "./dom";
import type { Sheets } from "./engine";
import { t } from "./strings";

/** The file is called after its model, as far as a file system allows. */
export function download(model: string, extension: string, content: Blob | string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  const stem = model.replace(/[^\p{L}\p{N}]+/gu, " ").trim().slice(0, 60) || t.untitled;
  h("a", { href, download: `${stem}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** False where the browser does not allow it. */
export const copy = async (text: string): Promise<boolean> => (await navigator.clipboard?.writeText(text).then(() => true, () => false)) ?? false;

export const isTable = (file: File): boolean => /\.(csv|tsv|tab|xlsx|xlsm|xls|ods)$/i.test(file.name);

export const isWorkbook = (file: File): boolean => /\.(xlsx|xlsm)$/i.test(file.name);

/** A workbook as drafts and links keep it. */
export type Book = [name: string, base64: string];

export const bookOf = async (file: File): Promise<Book> => [file.name, btoa(await bytesOf(file))];

export const isBooks = (books: unknown): books is Book[] => Array.isArray(books) && books.every((book) => typeof book?.[0] === "string" && /^[A-Za-z\d+/]*={0,2}$/.test(book[1]));

/** One character for each byte. The engine decodes them, as the command would. */
export async function bytesOf(file: File): Promise<string> {
  return Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join("");
}

/** `undefined` unless it is UTF-8, or UTF-16 with a byte order mark. Its lines end as the editor's do. */
export async function textOf(file: File): Promise<string | undefined> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    return undefined;
  }
}

export function opener(onFiles: (files: File[]) => void, label = t.openFile): HTMLElement[] {
  const onchange = () => {
    onFiles([...(input.files ?? [])]);
    input.value = "";
  };
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange });
  return [button(label, () => input.click()), input];
}

/** Takes files that are dropped anywhere on the page. It comes before the editor, which would paste them. */
export function acceptDrops(onFiles: (files: File[]) => void): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  window.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  window.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    onFiles([...event.dataTransfer!.files]);
  }, { capture: true });
}

/** Prints these sheets, and none of the rest of the page. */
async function printSheets(sheets: (HTMLElement | false)[]): Promise<void> {
  const paper = fill(document.getElementById("paper")!, sheets);
  await Promise.all([...paper.querySelectorAll("img")].map((image) => image.decode()));
  window.addEventListener("afterprint", () => fill(paper), { once: true });
  window.print();
}

export function print({ puzzle, solution }: Sheets): Promise<void> {
  const sheet = (title: string, drawing: string | null) => drawing !== null && h("section", {}, h("h2", {}, title), picture(drawing, title));
  return printSheets([sheet(t.puzzle, puzzle), sheet(t.solution, solution)]);
}

/** Two puzzles to a sheet, and their answers at the back. */
export function printBooklet(title: string, aim: string, puzzles: Sheets[]): Promise<void> {
  const figure = (drawing: string | null, at: number) => h("figure", {}, h("figcaption", {}, t.number(at + 1)), drawing && picture(drawing, t.number(at + 1)));
  const figures = puzzles.map(({ puzzle }, at) => figure(puzzle, at));
  const pairs = figures.flatMap((_, at) => (at % 2 ? [] : [figures.slice(at, at + 2)]));
  const back = h("section", {}, h("h2", {}, t.answers), h("div", { class: "back" }, puzzles.map(({ solution }, at) => figure(solution, at))));
  return printSheets([...pairs.map((pair) => h("section", {}, h("h2", {}, title), h("p", {}, aim), pair)), back]);
}
