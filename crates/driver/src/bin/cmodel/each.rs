//! `count --each`: one count for each value of a param.

use crate::args::Format;
use crate::errors::Failure;
use crate::files::Inputs;
use crate::job::Job;
use crate::output::Exit;
use cmodel::support::documents::{CountRow, Counts};
use cmodel::support::json_line;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone)]
pub struct Each {
    name: String,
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

    pub fn count(&self, job: &Job) -> Result<Exit, Failure> {
        let inputs = Inputs::read(job)?;
        let mut header = "value,count\n";
        for value in self.ranges.iter().cloned().flatten() {
            let puzzle = inputs.puzzle(Some((&self.name, &value.to_string())))?;
            for warning in puzzle.warnings().iter() {
                job.output.warn(warning);
            }
            let count = puzzle.count(&job.options)?.to_string();
            let row = match job.common.format {
                Format::Text => format!("{value}\t{count}\n"),
                Format::Csv => format!("{}{value},{count}\n", std::mem::take(&mut header)),
                _ => String::new(),
            };
            job.output.append(|pending| pending.text += &row);
            job.output.flush();
            self.rows.lock().unwrap_or_else(PoisonError::into_inner).push(CountRow { value: value.into(), count });
        }
        if job.prints_object() {
            job.output.finish(&job.output.document(&self.json(true), job.common.format));
        }
        Ok(Exit::Done)
    }
}
