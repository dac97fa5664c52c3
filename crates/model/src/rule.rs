//! Rules and their instances, as results cite them.

use crate::expr::Expr;
use crate::source::Span;
use serde::Serialize;
use std::fmt;
use std::sync::Arc;

/// Something the user wrote that must hold. One rule gives a [`Constraint`] for each instance of its `all(...)`.
#[derive(Debug, PartialEq)]
pub struct Rule {
    pub name: Option<String>,
    pub span: Span,
    /// The expression as written, or a sentence for a rule that the kind of file implies.
    pub text: String,
    pub kind: Option<RuleKind>,
}

impl Rule {
    /// Its name, or else its text.
    pub fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.text)
    }

    /// A rule that the kind of file implies, with a name and a sentence for messages.
    pub fn implied(name: impl Into<String>, text: impl Into<String>, span: Span) -> Arc<Rule> {
        Arc::new(Rule { name: Some(name.into()), span, text: text.into(), kind: None })
    }

    /// An implied rule that a front end may put into words of its own.
    pub fn of_kind(kind: RuleKind, text: impl Into<String>, span: Span) -> Arc<Rule> {
        Arc::new(Rule { name: Some(kind.name()), span, text: text.into(), kind: Some(kind) })
    }
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub expr: Expr,
    pub rule: Arc<Rule>,
    /// Which instance of the rule: `r = 3`, `on the left bank`, or nothing.
    pub instance: String,
    /// The rule's name with the values that it quotes, if it quotes any.
    pub sentence: Option<String>,
    /// Where the instance applies, if that is a cell or a part of a river.
    pub site: Option<Site>,
    /// For each row of a table that the instance is about, the offset of a cell in it.
    pub rows: Box<[u32]>,
}

impl Constraint {
    /// The only instance of a rule.
    pub fn new(expr: Expr, rule: &Arc<Rule>) -> Constraint {
        Constraint {
            expr,
            rule: rule.clone(),
            instance: String::new(),
            sentence: None,
            site: None,
            rows: Box::default(),
        }
    }

    /// `rows, r = 3`; an unnamed rule goes by its text.
    pub fn title(&self) -> String {
        if let Some(sentence) = &self.sentence {
            return sentence.clone();
        }
        let name = self.rule.label();
        if self.instance.is_empty() { name.to_owned() } else { format!("{name}, {}", self.instance) }
    }
}

/// `2 lamp(s)` as `2 lamps`: each `(s)` goes by the last number before it.
pub fn with_plurals(text: &str) -> String {
    let mut pieces = text.split("(s)");
    let mut done = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let number = done.split(|c: char| !c.is_ascii_digit()).rfind(|digits| !digits.is_empty());
        done += if number == Some("1") { "" } else { "s" };
        done += piece;
    }
    done
}

/// The rules that a board or a river implies.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum RuleKind {
    BlockedCell,
    PlacedBalloon,
    Stock { lift: i64 },
    RowBalance,
    ColumnBalance,
    TotalLift,
    Seats { seats: i64 },
    Rowers { groups: Vec<String> },
    Crew,
    Boarding,
    Goal,
}

impl RuleKind {
    fn name(&self) -> String {
        let name = match self {
            RuleKind::Stock { lift } => return format!("stock of lift {lift}"),
            RuleKind::BlockedCell => "blocked cell",
            RuleKind::PlacedBalloon => "placed balloon",
            RuleKind::RowBalance => "row balance",
            RuleKind::ColumnBalance => "column balance",
            RuleKind::TotalLift => "total lift",
            RuleKind::Seats { .. } => "seats",
            RuleKind::Rowers { .. } => "rowers",
            RuleKind::Crew => "crew",
            RuleKind::Boarding => "boarding",
            RuleKind::Goal => "goal",
        };
        name.to_owned()
    }
}

/// Rows and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Site {
    Cell { row: u32, column: u32 },
    LeftBank,
    RightBank,
    Boat,
}

impl Site {
    /// A cell of a grid with so many columns, by its place from 0.
    pub fn cell(at: usize, columns: usize) -> Site {
        Site::Cell { row: (at / columns + 1) as u32, column: (at % columns + 1) as u32 }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Site::Cell { row, column } => write!(f, "row {row}, column {column}"),
            Site::LeftBank => f.write_str("on the left bank"),
            Site::RightBank => f.write_str("on the right bank"),
            Site::Boat => f.write_str("in the boat"),
        }
    }
}
