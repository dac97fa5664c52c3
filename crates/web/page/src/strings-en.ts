import type { CitedRule, RuleKind, Site, Slip } from "./engine";

const plural = (count: number | bigint, noun: string) => `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
const place = (row: number, column: number) => `row ${row}, column ${column}`;
const list = (items: string[]) => items.join(", ");

const IMPLIED_RULES: Partial<Record<RuleKind["is"], string>> = {
  blocked_cell: "the blocked cells",
  placed_balloon: "the balloons that you placed",
  crew: "the boat can't cross empty",
  rowers: "nobody aboard can row",
  seats: "the boat has too few seats",
};

const SITES: Partial<Record<Site["is"], string>> = { left_bank: "on the left bank", right_bank: "on the right bank", boat: "in the boat" };

/** The classics' rules by their names, as what went wrong. */
const RULES = new Map([
  ["not outnumbered", "the monsters outnumber the missionaries"],
  ["chaperoned", "a wife is with another man, without her husband"],
]);

/** The classics' rules, as what must hold rather than what went wrong. */
const DEMANDS = new Map([
  ["not outnumbered", "the monsters must not outnumber the missionaries"],
  ["chaperoned", "no wife is with another man without her husband"],
  ["the wolf would eat the goat", "the wolf is not left with the goat"],
  ["the goat would eat the cabbage", "the goat is not left with the cabbage"],
]);

export const english = {
  views: { balloons: "Balloons", river: "River", model: "Model" },
  stop: "Stop",
  stopped: "Stopped, so the answer is not known.",
  failures: {
    input: "The file has an error.",
    memory: "This needs more memory than the page can use, so the answer is not known.",
    undecided: "The search gave up, so the answer is not known.",
    crash: "The engine failed, most likely for want of memory, so the answer is not known.",
    other: "The engine could not do this.",
  },
  working: "Working…",
  counting: "Counting…",
  share: "Share a link",
  link: "Link",
  copied: "Copied.",
  download: "Save YAML",
  showYaml: "Show the YAML",
  openInEditor: "Open in the editor",
  discard: "Delete",
  confirmDiscard: "Delete this puzzle from this browser? You can restore it until you close this tab.",
  myWork: "My other work",
  standings: {
    unedited: "Nothing of yours to save yet.",
    saved: "Your work is saved in this browser.",
    refused: "This browser could not save. Use Save YAML.",
    deleted: "Deleted in another tab.",
    superseded: "Changed in another tab.",
  },
  saveAgain: "Save this again",
  restore: "Restore",
  unsaved: "Not saved",
  unknown: "Not known.",
  brokenLink: "This link is broken, so it was not opened. Your saved work is as it was.",
  previous: "Previous",
  next: "Next",
  number: (number: number) => `No. ${number}`,
  more: (what: string) => `More: ${what}`,
  fewer: (what: string) => `Fewer: ${what}`,
  list,
  solutions: (count: bigint) => (count ? plural(count, "solution") : "No solution"),
  optimalSolutions: (count: bigint) => plural(count, "optimal solution"),
  atLeast: (count: bigint) => `At least ${plural(count, "solution")}`,
  newPuzzle: "New puzzle",
  noPuzzle: {
    board: {
      noSolution: "No new puzzle: these balloons can't be level on a board of this size, even with no cell blocked.",
      neverUnique: "No new puzzle: whichever cells are blocked, these balloons never have just one solution. Try fewer kinds of balloon.",
      gaveUp: (tries: number) => `New puzzle gave up after ${tries} tries: each had a second solution, even with every spare cell blocked. Try again, or with fewer balloons.`,
    },
    model: {
      noSolution: "No new puzzle: these rules have no solution, even without clues.",
      neverUnique: "No new puzzle: even with every clue given, these rules leave two solutions.",
      gaveUp: (tries: number) => `New puzzle gave up after ${tries} tries: each had a second solution, even with every clue given. Try again, or add a rule.`,
    },
  },
  print: "Print",
  puzzle: "Puzzle",
  solution: "Solution",
  rule: ({ kind, rule, text }: CitedRule) => (kind ? IMPLIED_RULES[kind.is] : RULES.get(rule ?? text)) ?? rule ?? text,

  board: "Board",
  size: "Board size",
  invert: "Invert",
  clear: "Clear",
  undo: "Undo",
  redo: "Redo",
  tool: "What a tap does",
  block: "Block",
  placeLift: (lift: number) => `Place lift ${lift}`,
  place,
  blocked: "blocked",
  empty: "empty",
  placedLift: (lift: number) => `your balloon of lift ${lift}`,
  suggestedLift: (lift: number) => `balloon of lift ${lift}`,
  stock: "Balloons, by lift",
  lift: (lift: number) => `lift ${lift}`,
  total: (lift: number) => `Total lift: ${lift}`,
  start: "Tap or drag to block cells, then add balloons.",
  reveal: "Show the solution",
  oneHint: "One hint",
  hintText: (where: string, lift: number, forced: boolean) =>
    `Tap ${where}: ${forced ? "every" : "one"} solution has lift ${lift} there.`,
  noneLeft: (lift: number) => `No balloon of lift ${lift} is left.`,
  tilt: ([rows, columns]: [number, number]) =>
    [rows && `${Math.abs(rows)} ${rows < 0 ? "up ↑" : "down ↓"}`, columns && `${Math.abs(columns)} ${columns < 0 ? "left ←" : "right →"}`].filter(Boolean).join(" and "),
  tilts: (tilt: string) => `Your balloons tilt it ${tilt}.`,
  level: "Level so far.",
  finished: "Level, with every balloon placed. Solved!",
  crowded: (balloons: number, cells: number) => `There are ${plural(balloons, "balloon")}, but only ${plural(cells, "usable cell")}.`,
  conflict: (rules: string[]) => `These don't go together: ${list(rules)}.`,
  move: (places: string[]) => `Move ${plural(places.length, "balloon")}: ${places.join("; ")}.`,
  nearest: (tilt: string) => `The nearest miss tilts ${tilt}.`,
  slips: "One of these slips would explain it:",
  noSlip: "No single slip in a lift, a count or a cell explains it.",
  findSlip: "All entered? Look for a slip",
  slip(slip: Slip): string {
    switch (slip.kind) {
      case "off_centre": return `${slip.row === 1 ? "top" : "bottom"} ${slip.column === 1 ? "left" : "right"}`;
      case "grade": case "lift": return `a ${slip.from} is a ${slip.to}`;
      case "count": return `one ${slip.change > 0 ? "more" : "fewer"} of lift ${slip.lift}`;
      case "cell": return place(slip.row, slip.column);
    }
  },
  slipKind: (kind: Slip["kind"], ways: string[]): string => ({
    off_centre: `The level sits in a corner of a 5×5 board: ${ways.join("; ")}.`,
    grade: "The balloons of lift 4 are grade 4, which lifts 6.",
    lift: `One balloon has another lift: ${ways.join("; ")}.`,
    count: `One count is off: ${ways.join("; ")}.`,
    cell: `One blocked cell is usable: ${ways.join("; ")}.`,
  })[kind],
  gradeNote: "The game's grade 4 balloon lifts 6.",
  offCentreNote: "A level that looks 4×4 may sit off-centre on 5×5. Enter the whole board, with its blocked edges.",

  classic: "Pick a classic…",
  classics: { missionaries: "Missionaries and monsters", wolf: "Wolf, goat and cabbage", husbands: "The jealous husbands" },
  name: (name: string) => name,
  heads: (name: string, count: number) => `${name} ×${count}`,
  nobody: "nobody",
  seats: "seats",
  leftBank: "Left bank",
  rightBank: "Right bank",
  boatAt: (isLeft: boolean) => `Boat, at the ${isLeft ? "left" : "right"} bank`,
  embark: (name: string) => `Into the boat: ${name}`,
  disembark: (name: string) => `Out of the boat: ${name}`,
  cross: "Cross",
  back: "Back",
  step: "Step",
  restart: "Restart",
  undoCrossings: "Undo brings back your own crossings.",
  tryIt: "Tap travellers to board them, then cross. Or step through a plan.",
  full: (seats: number) => `The boat is full: it has ${plural(seats, "seat")}.`,
  crossing: (who: string, toRight: boolean) => `${who} ${toRight ? "→ to the right" : "← to the left"}`,
  across: (crossings: number) => `Everyone is across, after ${plural(crossings, "crossing")}!`,
  where: ({ site, instance }: CitedRule) => (site && SITES[site.is]) ?? instance,
  breaks: (rule: string, where: string) => `✗ Not allowed ${where}: ${rule}.`,
  unsafeStart: (rule: string, where: string) => `✗ The start itself is unsafe ${where}: ${rule}.`,
  rules: "Rules",
  holdsWhere: (banks: boolean, boat: boolean): string => (banks && boat ? "On both banks and in the boat: " : banks ? "On both banks: " : "In the boat: "),
  ruleInWords: (name: string) => `${DEMANDS.get(name) ?? name}. `,
  crewRule: (_kind: RuleKind, text: string) => `${text[0].toUpperCase()}${text.slice(1)}.`,
  neverEmpty: "The boat never crosses empty.",
  plans: (count: number) => (count ? plural(count, "plan") : "No plan"),
  length: "Length of the plans",
  anyLength: "Any length",
  crossings: (count: number) => plural(count, "crossing"),
  manyPlans: "1,000 plans or more",
  shortest: (count: bigint, steps: number) => `The shortest ${count === 1n ? "takes" : `${count.toLocaleString("en")} take`} ${plural(steps, "crossing")}.`,
  blockedBy: (states: number, rules: string[], together: boolean) =>
    `${states ? `${plural(states, "state")} can be reached.` : "The start itself is unsafe."}${rules.length ? ` What stands in the way: ${rules.join(together ? ", and " : ", or ")}.` : ""}`,
  showSteps: "Show this plan's crossings",
  tree: "Tree of plans",
  treeKey: "The tree of plans. Each box is a state: left bank, the boat's side, right bank. Solid lines belong to plans, and thick ones to this plan. With 1,000 plans or more, only the shortest are drawn.",
  treeTooLarge: "The tree is too large to draw.",
  roles: { start: "start", goal: "goal", deadEnd: "dead end", parts: "plans part", meets: "plans meet" },

  editor: "Model, in YAML",
  gallery: "Open an example…",
  solve: "Solve",
  count: "Count",
  explain: "Explain",
  hint: "Hint",
  modelHelp: "Edit the model, open an example, or drop a file here. Tab takes a suggestion, and Ctrl+Enter solves.",
  subject: (name: string) => name,
  openFile: "Open a file",
  notText: "This file is not UTF-8 text. Save it with that encoding.",
  tableFilled: (file: string, table: string) => `The rows of ${file} are now in the model, under ${table}. `,
  undoTables: "They replace the rows that were there, which Undo brings back.",
  twoFilesForTable: (first: string, second: string, table: string) =>
    `Nothing was opened, because ${first} and ${second} are both for the table ${table}. Open one of them, or put all the rows in one file.`,
  severalModels: (files: string) => `Nothing was opened, because more than one of the files would be the model: ${files}. Open one model at a time, with its CSV files.`,
  objective: "Objective",
  penalty: "Penalty",
  proved: (name: string, value: string) => `${name}: ${value}, proved optimal.`,
  bestSoFar: (name: string, value: string) => `${name}: ${value}, the best so far.`,
  gap: (bound: string, share: string) => ` None is better than ${bound}, a gap of ${share}.`,
  asText: "As text",
  copy: "Copy",
  notCopied: "This browser does not allow copying.",
  saveAs: (format: string) => `Save as ${format}`,
  tryExplain: "No solution. Explain says why.",
  nothingToExplain: "There is a solution, so there is nothing to explain.",
  line: (line: number) => `Line ${line}. `,
  warning: "This may not mean what you intend.",
  comma: ", ",
  colon: ": ",
  /** A name for a rule that a kind of file implies, in place of the engine's English one and its sentence. */
  impliedRule: (_kind: RuleKind): string | undefined => undefined,
  instance: ({ instance }: CitedRule) => instance,
  inConflict: "This rule is part of the reason why there is no solution.",
  clash: (rules: number, isMinimal: boolean): string =>
    rules === 0 ? "There is no solution: some variable's domain has no value."
    : rules === 1 ? "There is no solution, because this rule can't hold."
    : `There is no solution, because these ${rules} rules can't all hold.${isMinimal ? " Without any one of them, the others can." : ""}`,
  noPlan: (states: number, rules: number, together: boolean) =>
    `There is no plan. ${states ? `${plural(states, "state")} can be reached.` : "The start itself breaks a rule."}` +
    (rules ? ` Without ${rules === 1 ? "this rule" : together ? "all of these rules" : "any one of these rules"} there would be a plan.` : ""),
  unfinished: " The search could not be finished.",
  andMore: (count: number) => `and ${count} more`,
  inFull: "The full report",
  hints: {
    solution: { unique: "The solution is unique.", several: "The solution is not unique. ", shared: "These values are the same in all solutions.", nothingShared: "Beyond what the file gives, no value is the same in all solutions.", pair: "Two solutions, with * where they differ." },
    optimum: { unique: "The optimal solution is unique.", several: "The optimal solution is not unique. ", shared: "These values are the same in all of them.", nothingShared: "Beyond what the file gives, no value is the same in all of them.", pair: "Two of them, with * where they differ." },
    plan: { unique: "The shortest plan is unique.", several: "The shortest plan is not unique. ", shared: "All of them begin with these steps.", nothingShared: "They differ from their first step.", pair: "Two of them." },
  },
};
