// The gallery's pictures, which the engine draws while the page is built.

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** The top left corner of a report. */
function corner({ rows }) {
  const cell = ({ text }, row, column) =>
    `<rect x="${60 * column}" y="${40 * row}" width="60" height="40" fill="${row && column ? "#fff" : "#dbeafe"}" stroke="#9aa5b1"/>` +
    `<text x="${60 * column + 30}" y="${40 * row + 25}">${escaped(text.replace(/^\d{4}-/, "").slice(0, 7))}</text>`;
  const cells = rows.slice(0, 4).flatMap((own, row) => own.slice(0, 4).map((one, column) => cell(one, row, column)));
  return `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="160" font-family="sans-serif" font-size="14" text-anchor="middle">${cells.join("")}</svg>`;
}

/** A puzzle that has clues is shown unsolved, a plan by its start, and anything else by a solution. */
export function thumbnail(ask, text) {
  const { kind, clues, has_setter, picture } = ask("read", text);
  if (kind === "model" && (clues || has_setter)) return picture;
  const { result, failure } = ask("best", text);
  if (failure) throw new Error(failure);
  return result.scenes[0]?.svg ?? (picture ? result.svg : corner(result.sheets[0]));
}
