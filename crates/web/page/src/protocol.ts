// Generated from crates/web/src/protocol.rs by `CMODEL_BLESS=1 scripts/test`.

export type BoardAdvice = { nearest: NearestMiss | null, repair: BoardRepair | null, slips: Array<Slip>, };

export type BoardOutline = { width: number, 
/**
 * A cell is -1 if it is blocked, and otherwise the lift that is placed there.
 */
cells: Array<number>, 
/**
 * Each lift, and how many balloons have it.
 */
stock: Array<[number, number]>, };

export type BoardRepair = { cell: Array<Array<number>>, 
/**
 * The row and the column of each placed balloon that must go.
 */
move: Array<[number, number]>, };

export type Choice = { value: number, 
/**
 * `None` if the value leaves the place empty.
 */
sign: string | null, };

export type CitedRow = { file: string, 
/**
 * `None` unless the file is a workbook.
 */
sheet: string | null, row: number, };

export type CitedRule = { 
/**
 * The rule's name, or else its text, and the instance.
 */
name: string, line: number, text: string, column: number, rule: string | null, instance: string, 
/**
 * For a wish, what it costs.
 */
cost?: number | null, data?: Array<CitedRow>, kind?: RuleKind | null, site?: Site | null, };

export type Command = { "command": "vocabulary" } | { "command": "table", name: string, file: string, } | { "command": "resize", group: string | null, count: number, } | { "command": "read" } | { "command": "parts" } | { "command": "set_part", name: string, cells: Array<Array<string>>, } | { "command": "play", entries: Array<[number, number]>, } | { "command": "guide", entries: Array<[number, number]>, wants_step: boolean, } | { "command": "solve", number: number, } | { "command": "best" } | { "command": "generate", 
/**
 * The position of a difficulty, from the easiest.
 */
grade: number | null, } | { "command": "sheets", number: number, } | { "command": "count" } | { "command": "explain" } | { "command": "repair" } | { "command": "hint" } | { "command": "next_balloon" } | { "command": "check", answer: object, } | { "command": "plans" };

export type Estimate = { estimate: string, low: string | null, high: string | null, };

export type Explained = { 
/**
 * `None` if there is a solution.
 */
explanation: Explanation | null, text: string, marks: Array<Mark>, };

export type Explanation = { conflict: Array<CitedRule>, complete: boolean, minimal: boolean, 
/**
 * How many states a plan can reach.
 */
reachable: number | null, together: boolean, advice: BoardAdvice | null, };

export type Fault = { remarks: Array<string>, broken: Array<CitedRule>, step: number | null, 
/**
 * Which answer, from 1.
 */
answer: number, };

export type Found = { text: string, json: string, csv: string, svg: string | null, 
/**
 * Of a plan.
 */
scenes: Array<StepScene>, 
/**
 * Of its workbook, if the model has reports.
 */
sheets: Array<SheetRows>, scores: Scores, proved: boolean, };

export type Guide = { "is": "no_solution" } | { "is": "wrong", wrong: Array<number>, } | { "is": "right" } | { "is": "step", finds: Array<[number, number]>, 
/**
 * Otherwise it is a value of just one of the solutions.
 */
is_forced: boolean, sentences: Array<string>, 
/**
 * Those of the last deduction.
 */
rules: Array<CitedRule>, picture: string | null, };

export type Hint = { subject: Subject, unique: boolean | null, complete: boolean, 
/**
 * What all solutions share, drawn.
 */
shared: string | null, 
/**
 * Two solutions that differ, drawn.
 */
pair: [string, string] | null, };

export type Mark = { line: number, column: number, length: number, message: string, };

export type NearestMiss = { cell: Array<Array<number>>, torques: [number, number], };

export type News = { result: Found | null, at_least: string | null, estimate: Estimate | null, };

export type NextBalloon = { cell: number, lift: number, forced: boolean, };

export type NoPuzzle = "unsatisfiable" | "never_unique";

export type Part = { name: string, form: PartForm, 
/**
 * Row by row, as they are written. A number or a list is one row.
 */
cells: Array<Array<string>>, 
/**
 * The signs that a drawing's legend explains.
 */
legend: Array<string>, 
/**
 * Whether a drawing may have another size.
 */
is_resizable: boolean, 
/**
 * For lists that the picture writes in a margin: 0 if there is one for each row, and 1 if for each column.
 */
axis: number | null, };

export type PartForm = "clues" | "grid" | "rooms" | "number" | "list" | "lists";

export type PlayGrid = { rows: number, columns: number, 
/**
 * The picture's width and height.
 */
size: [number, number], 
/**
 * The top left corner of the first cell.
 */
origin: [number, number], side: number, 
/**
 * Whether edges join the cells' corners rather than their centres.
 */
joins_corners: boolean, targets: Array<Target>, clue_signs: { [key in string]?: Array<string> }, };

export type Reading = { 
/**
 * Whether a river's file gives head counts, rather than listing individuals.
 */
counted: boolean, 
/**
 * The unsolved puzzle as SVG, if the file says how it is drawn.
 */
picture: string | null, warnings: Array<Mark>, board?: BoardOutline | null, river?: RiverOutline | null, kind: string, objective: boolean, 
/**
 * The direction of each rank of the objective, with the penalty first.
 */
maximize?: Array<boolean> | null, 
/**
 * Whether new clues can be generated.
 */
clues?: boolean, name: string | null, description: string | null, grid: PlayGrid | null, has_picture: boolean, has_symmetry: boolean, has_reports: boolean, has_setter: boolean, };

export type Refusal = { failure: string, kind: RefusalKind, marks: Array<Mark>, 
/**
 * How many solutions the search for a new puzzle had tried, if that gave up.
 */
tries: number | null, };

export type RefusalKind = "input" | "memory" | "undecided" | "other";

export type Reply = { "command": "vocabulary" } & Vocabulary | { "command": "table", text: string, param: string, } | { "command": "resize", text: string | null, } | { "command": "read" } & Reading | { "command": "parts", parts: Array<Part>, } | { "command": "set_part", text: string | null, } | { "command": "play", picture: string | null, is_solved: boolean, } | { "command": "guide", guide: Guide, } | { "command": "solve", solution: { cell?: number[][] } | null, } | { "command": "best", result: Found | null, } | { "command": "generate", text: string | null, status: NoPuzzle | null, } | { "command": "sheets" } & Sheets | { "command": "count", count: string, optimal: boolean, } | { "command": "explain" } & Explained | { "command": "repair", 
/**
 * `None` if nothing would help.
 */
give_up: Array<CitedRule> | null, is_least: boolean, result: Found | null, } | { "command": "hint", hint: Hint | null, } | { "command": "next_balloon", hint: NextBalloon | null, } | { "command": "check", fault: Fault | null, } | { "command": "plans", plans: Array<Array<Array<number>>>, complete: boolean, tree: Tree<Array<number>> | null, };

export type RiverOutline = { groups: Array<[string, number]>, seats: number, rules: Array<RiverRule>, };

export type RiverRule = { name: string | null, text: string, banks: boolean, boat: boolean, kind?: RuleKind | null, };

export type RuleKind = { "is": "blocked_cell" } | { "is": "placed_balloon" } | { "is": "stock", lift: number, } | { "is": "row_balance" } | { "is": "column_balance" } | { "is": "total_lift" } | { "is": "seats", seats: number, } | { "is": "rowers", groups: Array<string>, } | { "is": "crew" } | { "is": "boarding" } | { "is": "goal" };

export type Scores = { penalty: Array<string> | null, penalty_bound: Array<string> | null, objective: Array<string> | null, bound: Array<string> | null, };

export type SheetCell = { text: string, truth: boolean | null, 
/**
 * A spreadsheet's number for it, and that number's format.
 */
number: [number, string] | null, };

export type SheetRows = { name: string, 
/**
 * Whether it is a report or the costs, rather than variables that are kept for reading back.
 */
is_for_people: boolean, 
/**
 * The heads are the first.
 */
rows: Array<Array<SheetCell>>, };

export type Sheets = { puzzle: string | null, solution: string | null, };

export type Site = { "is": "cell", row: number, column: number, } | { "is": "left_bank" } | { "is": "right_bank" } | { "is": "boat" };

export type Slip = { "kind": "off_centre", row: number, column: number, } | { "kind": "grade", from: number, to: number, } | { "kind": "lift", from: number, to: number, } | { "kind": "count", lift: number, change: number, } | { "kind": "cell", row: number, column: number, };

export type StepScene = { 
/**
 * The step that leads here. The start has none.
 */
words: string | null, svg: string, };

export type Subject = "solution" | "optimum" | "plan";

export type Target = { shown: number, kind: TargetKind, 
/**
 * From 0. For an edge, these are of the point at its left or top end.
 */
row: number, column: number, choices: Array<Choice>, };

export type TargetKind = "cell" | "across" | "down";

export type Tree<State> = { nodes: Array<TreeNode<State>>, 
/**
 * From which node to which, and whether a plan takes that step.
 */
links: Array<[number, number, boolean]>, };

export type TreeNode<State> = { state: State, row: number, offset: number, goal: boolean, used: boolean, dead_end: boolean, parts: boolean, meets: boolean, };

export type Vocabulary = { 
/**
 * The keys that may stand under each key. Those of the top level stand under the empty one.
 */
keys: { [key in string]?: Array<string> }, functions: Array<string>, };
