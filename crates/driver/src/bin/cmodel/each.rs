//! `count --each`: one count for each value of a param.

use cmodel::support::documents::{CountRow, Counts};
use cmodel::support::json_line;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct Each {
    pub name: String,
    ranges: Vec<RangeInclusive<i64>>,
    /// The rows so far, for a document that a stop cuts short.
    rows: Arc<Mutex<Vec<CountRow>>>,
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
        Ok(Each { name: name.trim().to_owned(), ranges, rows: Arc::default() })
    }

    pub fn json(&self, is_complete: bool) -> String {
        let counts = self.rows.lock().unwrap_or_else(PoisonError::into_inner).clone();
        json_line(&Counts { counts, complete: is_complete })
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.ranges.iter().cloned().flatten()
    }

    pub fn add_row(&self, value: i64, count: String) {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner).push(CountRow { value: value.into(), count });
    }
}
