//! `count --each`: one count for each value of a param.

use cmodel::support::documents::{CountRow, Counts};
use cmodel::support::json_line;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct Each {
    pub name: String,
    ranges: Vec<RangeInclusive<i64>>,
}

impl Each {
    pub fn parse(text: &str) -> Result<Each, &'static str> {
        const ADVICE: &str = "write NAME=FIRST..LAST, such as n=1..10, or a list, such as n=2,4,8";
        let range = |piece: &str| {
            let (first, last) = piece.split_once("..").unwrap_or((piece, piece));
            Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
        };
        let (name, values) = text.split_once('=').ok_or(ADVICE)?;
        let ranges =
            values.trim().trim_matches(['[', ']']).split(',').map(range).collect::<Option<_>>().ok_or(ADVICE)?;
        Ok(Each { name: name.trim().to_owned(), ranges })
    }

    fn values(&self) -> impl Iterator<Item = i64> {
        self.ranges.iter().cloned().flatten()
    }
}

/// A count for each value of a param; or for each pair of values of two params, or of a param and an expression.
#[derive(Clone)]
pub struct Table {
    /// One or two.
    pub params: Vec<Each>,
    pub by: Option<String>,
    /// The rows so far, for a document that a stop cuts short.
    rows: Arc<Mutex<Vec<CountRow>>>,
}

impl Table {
    pub fn new(params: Vec<Each>, by: Option<String>) -> Result<Table, &'static str> {
        match &params[..] {
            [a, b] if a.name == b.name => Err("both `--each` name one param; join their values, as in n=1..3,8"),
            _ if params.len() + by.iter().len() > 2 => {
                Err("a table has two sides; give `--each` twice, or once with `--by`")
            }
            _ => Ok(Table { params, by, rows: Arc::default() }),
        }
    }

    pub fn has_pairs(&self) -> bool {
        self.params.len() > 1 || self.by.is_some()
    }

    /// A value for each param. The last one changes fastest.
    pub fn choices(&self) -> impl Iterator<Item = Vec<i64>> {
        self.params[0].values().flat_map(|first| {
            let pairs = self.params[1..].iter().flat_map(Each::values).map(move |second| vec![first, second]);
            pairs.chain((self.params.len() == 1).then(|| vec![first]))
        })
    }

    pub fn json(&self, is_complete: bool) -> String {
        let counts = self.rows.lock().unwrap_or_else(PoisonError::into_inner).clone();
        json_line(&Counts { counts, complete: is_complete })
    }

    pub fn add_row(&self, value: serde_json::Value, count: String) {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner).push(CountRow { value, count });
    }
}
