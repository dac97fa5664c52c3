// Writes the rows of CSV files into a model's tables.

import type { Ask } from "./engine";
import { bytesOf } from "./files";
import { t } from "./strings";

/** `text` is missing where the files were refused. The message says what became of them. */
export interface Filled { text?: string; message: string }

export async function withTables(ask: Ask, model: string, files: File[]): Promise<Filled> {
  const fileOfTable = new Map<string, string>();
  let text = model;
  for (const file of files) {
    const filled = await ask("table", text, { name: file.name, file: await bytesOf(file) });
    const rival = fileOfTable.get(filled.param);
    // They may be two parts of the table or two versions of it, and only the visitor knows which.
    if (rival !== undefined) return { message: t.twoFilesForTable(rival, file.name, filled.param) };
    fileOfTable.set(filled.param, file.name);
    text = filled.text;
  }
  return { text, message: [...fileOfTable].map(([table, file]) => t.tableFilled(file, table)).join("") + t.undoTables };
}
