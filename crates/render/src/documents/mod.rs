//! The shape of each result's JSON. The fields are written in this order.
//!
//! A solution's shape is that of its file, so it is a [`Value`]. Counts are digits in a string, since they have no limit.

mod page;

pub use page::*;

use cmodel_model::typed::{Enum, RuleKind, Site, Type};
use cmodel_results::Status;
use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// One value. A number keeps all its digits, as it is written.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    /// A date, a time or both.
    Moment(String),
}

impl Scalar {
    pub fn of(ty: Type, code: i64, enums: &[Enum]) -> Scalar {
        match ty.when_defined() {
            _ if ty.is_null(code) => Scalar::Null,
            Type::Bool => Scalar::Bool(code != 0),
            Type::Enum(_) => Scalar::Text(ty.show(code, enums)),
            defined if defined.moment().is_some() => Scalar::Moment(ty.show(code, enums)),
            _ => Scalar::Number(ty.show(code, enums)),
        }
    }
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Scalar::Null => f.write_str("null"),
            Scalar::Bool(truth) => write!(f, "{truth}"),
            Scalar::Number(text) | Scalar::Text(text) | Scalar::Moment(text) => f.write_str(text),
        }
    }
}

impl Serialize for Scalar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Scalar::Null => serializer.serialize_none(),
            Scalar::Bool(truth) => serializer.serialize_bool(*truth),
            Scalar::Number(digits) => {
                RawValue::from_string(digits.clone()).map_err(S::Error::custom)?.serialize(serializer)
            }
            Scalar::Text(text) | Scalar::Moment(text) => serializer.serialize_str(text),
        }
    }
}

/// An object whose keys keep their order.
#[derive(Clone, Debug)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A row of a table that an instance of a rule is about.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CitedRow {
    pub file: String,
    /// `None` unless the file is a workbook.
    pub sheet: Option<String>,
    pub row: usize,
}

/// A result, with the back end that has confirmed its claims.
#[derive(Clone, Debug, Serialize)]
pub struct Confirmed<T> {
    #[serde(flatten)]
    pub result: T,
    pub confirmed_by: Option<&'static str>,
}

/// One instance of a rule.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CitedRule {
    /// The rule's name, or else its text, and the instance.
    pub name: String,
    pub line: usize,
    pub text: String,
    pub column: usize,
    pub rule: Option<String>,
    pub instance: String,
    /// For a wish, what it costs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub cost: Option<Scalar>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub data: Vec<CitedRow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<RuleKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
}

/// The value of an objective, or of each where they are ranked.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Ranks {
    One(Scalar),
    Ranked(Vec<Scalar>),
}

/// All that `solve` says beside the solutions.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub status: Status,
    #[serde(flatten)]
    pub scores: Scores,
    /// Each has a `cell`, and its value `from` the earlier answer `to` this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Named<Scalar>>>,
    pub complete: bool,
    pub confirmed_by: Option<&'static str>,
    /// For each report, a record for each row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Named<Vec<Named<Scalar>>>>,
}

/// A bound is there only while the solution is not proved the best.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scores {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Scalar>,
    /// The penalty by the names of the wishes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub costs: Option<Named<Scalar>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty_bound: Option<Scalar>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub broken: Option<Vec<CitedRule>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Ranks>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<Ranks>,
}

/// What a command says where it was stopped before it had a result.
#[derive(Clone, Debug, Serialize)]
pub struct Stopped {
    /// The keys of the result, each with `null`.
    #[serde(flatten)]
    pub missing: Map<String, Value>,
    #[serde(flatten)]
    pub known: Option<Unfinished>,
    pub complete: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Unfinished {
    Count {
        at_least: String,
        #[serde(flatten)]
        estimate: Option<Estimate>,
    },
    Other {
        status: Status,
    },
}

/// Each of these is text that reads as a number. The ends of the interval are `None` where the samples support none.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Estimate {
    pub estimate: String,
    pub low: Option<String>,
    pub high: Option<String>,
}

/// What `count --estimate` says.
#[derive(Clone, Debug, Serialize)]
pub struct Estimated {
    /// Where the exact count came first.
    pub count: Option<String>,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub complete: bool,
}

/// An item of `errors` or `warnings`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Complaint {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub message: String,
    pub help: Option<String>,
}

/// What a command says of bad input.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", rename = "error")]
pub struct Refused {
    pub errors: Vec<Complaint>,
}

/// What `count` says.
#[derive(Clone, Debug, Serialize)]
pub struct Count {
    pub count: String,
    pub complete: bool,
}

/// What `count --by` and `count --each` say.
#[derive(Clone, Debug, Serialize)]
pub struct Counts {
    pub counts: Vec<CountRow>,
    pub complete: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct CountRow {
    pub value: Value,
    pub count: String,
}

/// What `hint --shares` says.
#[derive(Clone, Debug, Serialize)]
pub struct Shares {
    pub count: String,
    pub shares: Map<String, Value>,
    pub complete: bool,
}

/// What `check` says.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Verdict {
    OfFile { valid: bool, kind: &'static str },
    OfAnswers(Box<Answers>),
}

#[derive(Clone, Debug, Serialize)]
pub struct Answers {
    pub valid: bool,
    pub faults: Vec<Fault>,
    /// The score of the answer, if there is only one.
    #[serde(flatten)]
    pub score: Score,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<Score>,
}

/// Why an answer is no solution.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fault {
    pub remarks: Vec<String>,
    pub broken: Vec<CitedRule>,
    pub step: Option<usize>,
    /// Which answer, from 1.
    pub answer: usize,
}

/// How good an answer is.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    /// Which answer, where there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Scalar>,
    /// The penalty by the names of the wishes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub costs: Option<Named<Scalar>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub broken: Option<Vec<CitedRule>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<i128>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Ranks>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact: Option<bool>,
}

/// What `explain` says.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Explanation {
    Solvable {
        conflict: [CitedRule; 0],
        status: Status,
    },
    Conflict {
        conflict: Vec<CitedRule>,
        minimal: bool,
        complete: bool,
        #[serde(flatten)]
        advice: Option<BoardAdvice>,
    },
    Blocked {
        conflict: Vec<CitedRule>,
        together: bool,
        reachable: usize,
        states: Option<Vec<Value>>,
        shortest: Option<usize>,
        complete: bool,
    },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BoardAdvice {
    pub nearest: Option<NearestMiss>,
    pub repair: Option<BoardRepair>,
    pub slips: Vec<Slip>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NearestMiss {
    pub cell: Vec<Vec<i64>>,
    pub torques: [i64; 2],
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BoardRepair {
    pub cell: Vec<Vec<i64>>,
    /// The row and the column of each placed balloon that must go.
    #[serde(rename = "move")]
    pub moved: Vec<[usize; 2]>,
}

/// A likely mistake in entering a board.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Slip {
    OffCentre { row: usize, column: usize },
    Grade { from: i64, to: i64 },
    Lift { from: i64, to: i64 },
    Count { lift: i64, change: i64 },
    Cell { row: usize, column: usize },
}

/// What `explain --repair` says.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Repair {
    /// Nothing need be given up, or nothing would help.
    None {
        give_up: Option<[CitedRule; 0]>,
        status: Status,
        complete: bool,
    },
    Found {
        give_up: Vec<CitedRule>,
        minimal: bool,
        complete: bool,
        solutions: [Value; 1],
    },
}

/// What `hint` says.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Hint {
    NoSolution {
        unique: bool,
        forced: (),
        status: Status,
    },
    Found {
        unique: Option<bool>,
        forced: Forced,
        #[serde(flatten)]
        detail: Option<Box<HintDetail>>,
        /// Those that lead to the one value.
        #[serde(skip_serializing_if = "Option::is_none")]
        steps: Option<Vec<Step>>,
        complete: bool,
    },
    WrongEntries {
        unique: bool,
        forced: (),
        wrong: Vec<String>,
        complete: bool,
    },
}

/// A solution, with `null` for all that is not forced.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Forced {
    Values(Value),
    Plan { states: Vec<Option<Value>>, actions: Vec<Option<Value>>, cost: Option<i128> },
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HintDetail {
    /// The one thing that is given away, unless nothing is left to find.
    Hint(Option<OneHint>),
    /// Two that differ.
    Solutions([Value; 2]),
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum OneHint {
    Value { name: String, value: Value, forced: bool },
    Step { action: Value, forced: bool },
}

/// One deduction. Its `finds` follow from its `rules`, its `using` and the domains alone.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub finds: Vec<StepFact>,
    pub using: Vec<StepFact>,
    pub rules: Vec<CitedRule>,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum StepFact {
    Value { name: String, value: Value },
    Not { name: String, not: Value },
}

/// The entries to take back; or, with a status, that there is no solution whatever they are.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Impasse {
    pub wrong: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
}

/// What `steps` says.
#[derive(Clone, Debug, Serialize)]
pub struct Steps {
    pub steps: Vec<Step>,
    pub solved: bool,
    #[serde(flatten)]
    pub impasse: Option<Impasse>,
    pub complete: bool,
}

/// What `grade` says.
#[derive(Clone, Debug, Serialize)]
pub struct Grade {
    pub difficulty: Option<cmodel_results::Difficulty>,
    pub score: Option<u32>,
    pub unique: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    pub complete: bool,
}

/// What `check --entries` says.
#[derive(Clone, Debug, Serialize)]
pub struct EntriesVerdict {
    pub valid: bool,
    #[serde(flatten)]
    pub impasse: Impasse,
}

/// What `generate` says.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Generated {
    File { file: String, minimal: bool, complete: bool },
    None { file: (), status: NoPuzzle, complete: bool },
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum NoPuzzle {
    Unsatisfiable,
    NeverUnique,
}

/// A file's parts, for a program that shows it in its own way.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outline {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub board: Option<BoardOutline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub river: Option<RiverOutline>,
    pub kind: &'static str,
    pub objective: bool,
    /// The direction of each rank of the objective, with the penalty first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximize: Option<Vec<bool>>,
    /// Whether new clues can be generated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub clues: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BoardOutline {
    pub width: usize,
    /// A cell is -1 if it is blocked, and otherwise the lift that is placed there.
    pub cells: Vec<i64>,
    /// Each lift, and how many balloons have it.
    pub stock: Vec<[i64; 2]>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RiverOutline {
    pub groups: Vec<(String, i64)>,
    pub seats: i64,
    pub rules: Vec<RiverRule>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RiverRule {
    pub name: Option<String>,
    pub text: String,
    pub banks: bool,
    pub boat: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<RuleKind>,
}

/// The tree of plans, laid out for drawing.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tree<State> {
    pub nodes: Vec<TreeNode<State>>,
    /// From which node to which, and whether a plan takes that step.
    pub links: Vec<(usize, usize, bool)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TreeNode<State> {
    pub state: State,
    pub row: usize,
    pub offset: f64,
    pub goal: bool,
    pub used: bool,
    pub dead_end: bool,
    pub parts: bool,
    pub meets: bool,
}
