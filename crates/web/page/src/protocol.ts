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

export type Command = { "command": "vocabulary" } | { "command": "table", name: string, file: string, } | { "command": "resize", group: string | null, count: number, } | { "command": "read" } | { "command": "solve", number: number, } | { "command": "best" } | { "command": "generate" } | { "command": "sheets" } | { "command": "count" } | { "command": "explain" } | { "command": "hint" } | { "command": "next_balloon" } | { "command": "check", answer: object, } | { "command": "plans" };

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

export type Found = { text: string, json: string, csv: string, svg: string | null, scores: Scores, proved: boolean, };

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

export type News = { result: Found | null, at_least: string | null, };

export type NextBalloon = { cell: number, lift: number, forced: boolean, };

export type NoPuzzle = "unsatisfiable" | "never_unique";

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
clues?: boolean, };

export type Refusal = { failure: string, kind: RefusalKind, marks: Array<Mark>, 
/**
 * How many solutions the search for a new puzzle had tried, if that gave up.
 */
tries: number | null, };

export type RefusalKind = "input" | "memory" | "undecided" | "other";

export type Reply = { "command": "vocabulary" } & Vocabulary | { "command": "table", text: string, param: string, } | { "command": "resize", text: string | null, } | { "command": "read" } & Reading | { "command": "solve", solution: { cell?: number[][] } | null, } | { "command": "best", result: Found | null, } | { "command": "generate", text: string | null, status: NoPuzzle | null, } | { "command": "sheets" } & Sheets | { "command": "count", count: string, optimal: boolean, } | { "command": "explain" } & Explained | { "command": "hint", hint: Hint | null, } | { "command": "next_balloon", hint: NextBalloon | null, } | { "command": "check", fault: Fault | null, } | { "command": "plans", plans: Array<Array<Array<number>>>, complete: boolean, tree: Tree<Array<number>> | null, };

export type RiverOutline = { groups: Array<[string, number]>, seats: number, rules: Array<RiverRule>, };

export type RiverRule = { name: string | null, text: string, banks: boolean, boat: boolean, kind?: RuleKind | null, };

export type RuleKind = { "is": "blocked_cell" } | { "is": "placed_balloon" } | { "is": "stock", lift: number, } | { "is": "row_balance" } | { "is": "column_balance" } | { "is": "total_lift" } | { "is": "seats", seats: number, } | { "is": "rowers", groups: Array<string>, } | { "is": "crew" } | { "is": "boarding" } | { "is": "goal" };

export type Scores = { penalty: Array<string> | null, penalty_bound: Array<string> | null, objective: Array<string> | null, bound: Array<string> | null, };

export type Sheets = { puzzle: string | null, solution: string | null, };

export type Site = { "is": "cell", row: number, column: number, } | { "is": "left_bank" } | { "is": "right_bank" } | { "is": "boat" };

export type Slip = { "kind": "off_centre", row: number, column: number, } | { "kind": "grade", from: number, to: number, } | { "kind": "lift", from: number, to: number, } | { "kind": "count", lift: number, change: number, } | { "kind": "cell", row: number, column: number, };

export type Subject = "solution" | "optimum" | "plan";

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
