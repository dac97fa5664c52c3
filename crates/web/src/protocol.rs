//! What the page sends and gets. `page/src/protocol.ts` is generated from these types, and a test keeps it so.

use cmodel::support::documents::{
    BoardAdvice, CitedRule, Estimate, Fault, Guide, NoPuzzle, Outline, Particulars, SheetRows, StepScene, Tree,
};
use cmodel::support::{Part, Settings, Vocabulary};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    pub command: Command,
    /// The model file.
    pub text: String,
    #[serde(default)]
    pub settings: Settings,
    /// Workbooks that fill the model's tables: each one's name, and a character for each of its bytes.
    #[serde(default)]
    pub books: Vec<(String, String)>,
}

/// A player's entries: positions among the shown values, each with its value.
pub type Placed = Vec<(usize, i64)>;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    Vocabulary,
    /// Writes a table's rows into the model. `file` has a character for each byte.
    Table {
        name: String,
        file: String,
    },
    /// Sets a group's head count, or without a group the seats.
    Resize {
        group: Option<String>,
        count: i64,
    },
    Read,
    /// The drawings and numbers that set the puzzle, even if the file has an error.
    Parts,
    SetPart {
        name: String,
        cells: Vec<Vec<String>>,
    },
    /// The picture with the entries, and whether they solve the puzzle.
    Play {
        entries: Placed,
    },
    /// Which entries are wrong, and if none is, perhaps the next step.
    Guide {
        entries: Placed,
        wants_step: bool,
    },
    /// Asks for the last of so many solutions.
    Solve {
        number: u64,
    },
    Best,
    Generate {
        /// The position of a difficulty, from the easiest.
        grade: Option<usize>,
    },
    /// With the solution of this number.
    Sheets {
        number: u64,
    },
    Count,
    Explain,
    Repair,
    Hint,
    NextBalloon,
    Check {
        #[cfg_attr(test, ts(type = "object"))]
        answer: Value,
    },
    Plans,
}

/// Each command has the reply of its own name.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Reply {
    Vocabulary(Vocabulary),
    Table {
        text: String,
        param: String,
    },
    Resize {
        text: Option<String>,
    },
    Read(Box<Reading>),
    Parts {
        parts: Vec<Part>,
    },
    SetPart {
        text: Option<String>,
    },
    Play {
        picture: Option<String>,
        is_solved: bool,
    },
    Guide {
        guide: Guide,
    },
    Solve {
        #[cfg_attr(test, ts(type = "{ cell?: number[][] } | null"))]
        solution: Option<Box<RawValue>>,
    },
    Best {
        result: Option<Box<Found>>,
    },
    Generate {
        text: Option<String>,
        status: Option<NoPuzzle>,
    },
    Sheets(Sheets),
    Count {
        count: String,
        optimal: bool,
    },
    Explain(Explained),
    Repair {
        /// `None` if nothing would help.
        give_up: Option<Vec<CitedRule>>,
        is_least: bool,
        result: Option<Box<Found>>,
    },
    Hint {
        hint: Option<Hint>,
    },
    NextBalloon {
        hint: Option<NextBalloon>,
    },
    Check {
        fault: Option<Fault>,
    },
    Plans {
        plans: Vec<Vec<Vec<i64>>>,
        complete: bool,
        tree: Option<Tree<Vec<i64>>>,
    },
}

/// What is sent in place of a reply.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    pub failure: String,
    pub kind: RefusalKind,
    pub marks: Vec<Mark>,
    /// How many solutions the search for a new puzzle had tried, if that gave up.
    pub tries: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RefusalKind {
    Input,
    Memory,
    Undecided,
    Other,
}

/// What "best" or "count" has found so far.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct News {
    pub result: Option<Box<Found>>,
    pub at_least: Option<String>,
    pub estimate: Option<Estimate>,
}

/// A stretch of the file for the editor to underline.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mark {
    pub line: usize,
    pub column: usize,
    pub length: usize,
    pub message: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reading {
    #[serde(flatten)]
    pub outline: Outline,
    #[serde(flatten)]
    pub particulars: Particulars,
    /// Whether a river's file gives head counts, rather than listing individuals.
    pub counted: bool,
    /// The unsolved puzzle as SVG, if the file says how it is drawn.
    pub picture: Option<String>,
    pub warnings: Vec<Mark>,
}

/// One solution, as the command writes it in each format.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Found {
    pub text: String,
    pub json: String,
    pub csv: String,
    pub svg: Option<String>,
    /// Of a plan.
    pub scenes: Vec<StepScene>,
    /// Of its workbook, if the model has reports.
    pub sheets: Vec<SheetRows>,
    pub scores: Scores,
    pub proved: bool,
}

/// Each has a number for every rank, as text, since JavaScript would round those past 2^53.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scores {
    pub penalty: Option<Vec<String>>,
    pub penalty_bound: Option<Vec<String>>,
    pub objective: Option<Vec<String>>,
    pub bound: Option<Vec<String>>,
}

/// What is printed, as SVG.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sheets {
    pub puzzle: Option<String>,
    pub solution: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explained {
    /// `None` if there is a solution.
    pub explanation: Option<Explanation>,
    pub text: String,
    pub marks: Vec<Mark>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    pub conflict: Vec<CitedRule>,
    pub complete: bool,
    pub minimal: bool,
    /// How many states a plan can reach.
    pub reachable: Option<usize>,
    pub together: bool,
    pub advice: Option<BoardAdvice>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    pub subject: Subject,
    pub unique: Option<bool>,
    pub complete: bool,
    /// What all solutions share, drawn.
    pub shared: Option<String>,
    /// Two solutions that differ, drawn.
    pub pair: Option<[String; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Solution,
    Optimum,
    Plan,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NextBalloon {
    pub cell: usize,
    pub lift: i64,
    pub forced: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;
    use ts_rs::{TS, TypeVisitor};

    /// The declarations of some types, and of all that they name.
    #[derive(Default)]
    struct Declarations(BTreeMap<String, String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
                // JSON has one kind of number.
                self.0.insert(T::ident(), format!("\nexport {}\n", T::decl().replace("bigint", "number")));
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn the_page_has_the_types_of_the_protocol() {
        let mut declarations = Declarations::default();
        declarations.visit::<Command>();
        declarations.visit::<Reply>();
        declarations.visit::<Refusal>();
        declarations.visit::<News>();
        let head = "// Generated from crates/web/src/protocol.rs by `CMODEL_BLESS=1 scripts/test`.\n";
        let generated = declarations.0.into_values().fold(head.to_owned(), |all, one| all + &one);
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/page/src/protocol.ts");
        if std::env::var_os("CMODEL_BLESS").is_some() {
            std::fs::write(path, &generated).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == generated, "{head}");
    }
}
