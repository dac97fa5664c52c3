// Getting things into and out of the page: files, the clipboard and the printer.

import { button, fill, h, picture } from "./dom";
import type { Sheets } from "./engine";
import { t } from "./strings";

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** False where the browser does not allow it. */
export const copy = async (text: string): Promise<boolean> => (await navigator.clipboard?.writeText(text).then(() => true, () => false)) ?? false;

export const isTable = (file: File): boolean => /\.(csv|tsv|tab|xlsx|xlsm|xls|ods)$/i.test(file.name);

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

export function opener(onFiles: (files: File[]) => void): HTMLElement[] {
  const onchange = () => {
    onFiles([...(input.files ?? [])]);
    input.value = "";
  };
  const input = h("input", { type: "file", multiple: true, hidden: true, onchange });
  return [button(t.openFile, () => input.click()), input];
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

/** The puzzle and its solution each get a sheet, and the rest of the page none. */
export async function print({ puzzle, solution }: Sheets): Promise<void> {
  const sheet = (title: string, drawing: string | null) => drawing && h("section", {}, h("h2", {}, title), picture(drawing, title));
  const paper = fill(document.getElementById("paper")!, sheet(t.puzzle, puzzle), sheet(t.solution, solution));
  await Promise.all([...paper.querySelectorAll("img")].map((image) => image.decode()));
  window.addEventListener("afterprint", () => fill(paper), { once: true });
  window.print();
}
