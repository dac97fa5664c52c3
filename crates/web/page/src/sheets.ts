// A solution's reports and costs: as tables on the screen, and as a workbook.

import writeWorkbook from "write-excel-file/browser";
import { h } from "./dom";
import type { SheetCell, SheetRows } from "./engine";
import { t } from "./strings";

/** A phone can't lay out many more rows while better solutions keep coming. The workbook has them all. */
const MOST_SHOWN_ROWS = 500;
/** In characters. */
const WIDEST_COLUMN = 60;

export const isCosts = ({ name }: SheetRows): boolean => name === "Costs";

/** Its first row and column stay in view while the rest scrolls. */
export function table(sheet: SheetRows): HTMLElement {
  const [heads, ...rows] = sheet.rows;
  const words = ({ text, truth }: SheetCell) => (truth === null ? text : truth ? "✓" : "");
  const cell = (own: SheetCell, at: number) => h(at ? "td" : "th", { scope: at ? undefined : "row", class: own.number ? "amount" : undefined }, words(own));
  const head = ({ text }: SheetCell, at: number) => h("th", { scope: "col", class: at > 0 && rows[0]?.[at].number !== null && "amount" }, isCosts(sheet) ? t.costHeads[at] : text);
  const title = isCosts(sheet) ? t.costs : sheet.name;
  return h("section", {},
    h("h3", {}, title),
    h("div", { class: "table", tabindex: 0, role: "group", "aria-label": title },
      h("table", {}, h("thead", {}, h("tr", {}, heads.map(head))), h("tbody", {}, rows.slice(0, MOST_SHOWN_ROWS).map((row) => h("tr", {}, row.map(cell))))),
    ),
    rows.length > MOST_SHOWN_ROWS && h("p", { class: "note" }, t.moreRows(rows.length - MOST_SHOWN_ROWS)),
  );
}

/** As a spreadsheet takes it from the clipboard. Text that it would take for a formula starts with an apostrophe. */
export function tabbed({ rows }: SheetRows): string {
  const guarded = ({ text, number }: SheetCell) => (!number && /^[=+\-@]/.test(text) ? `'${text}` : text).replace(/\s/g, " ");
  return rows.map((row) => row.map(guarded).join("\t")).join("\n");
}

export function workbook(sheets: SheetRows[]): Promise<Blob> {
  const value = ({ text, truth, number }: SheetCell) =>
    truth !== null ? { type: Boolean, value: truth } : number ? { type: Number, value: number[0], format: number[1] } : { type: String, value: text };
  const sheet = ({ name, rows }: SheetRows) => ({
    sheet: name,
    data: rows.map((row, at) => row.map((cell) => ({ ...value(cell), fontWeight: at ? undefined : ("bold" as const) }))),
    columns: rows[0].map((_, column) => ({ width: Math.min(WIDEST_COLUMN, 3 + rows.reduce((most, row) => Math.max(most, row[column].text.length), 0)) })),
    stickyRowsCount: 1,
    stickyColumnsCount: 1,
  });
  return writeWorkbook(sheets.map(sheet)).toBlob();
}
