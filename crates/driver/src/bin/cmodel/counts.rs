//! `count`: one number, an estimate, or a table.

use crate::args::Format;
use crate::each::Table;
use crate::errors::Failure;
use crate::files::Inputs;
use crate::job::Job;
use crate::output::Exit;
use cmodel::support::documents::{Confirmed, Count};
use cmodel::support::json_line;
use cmodel::{Backend, Puzzle, Report};
use serde_json::{Value, json};

pub fn count(job: &Job, puzzle: &Puzzle) -> Result<Exit, Failure> {
    let count = puzzle.count(&job.options)?.to_string();
    let confirmed_by = job.monitor.confirmed_by().map(Backend::name);
    job.output.finish(&match job.common.format {
        Format::Text => count + "\n",
        Format::Csv => format!("count\n{count}\n"),
        format => job
            .output
            .document(&json_line(&Confirmed { result: Count { count, complete: true }, confirmed_by }), format),
    });
    Ok(Exit::Done)
}

pub fn estimate(job: &Job, puzzle: &Puzzle, seed: u64) -> Result<Exit, Failure> {
    let options = job.common.timeout.into_iter().fold(job.options.clone().seed(seed), cmodel::Options::timeout);
    let estimate = puzzle.estimate(&options)?;
    let [low, high] = estimate.interval().unwrap_or_default();
    match job.common.format {
        Format::Csv => job.output.finish(&format!("estimate,low,high\n{},{low},{high}\n", estimate.value())),
        _ => job.print(&estimate),
    }
    Ok(Exit::Done)
}

pub fn count_by(job: &Job, puzzle: &Puzzle, expression: &str) -> Result<Exit, Failure> {
    let counts = puzzle.count_by(expression, &job.options)?;
    match job.common.format {
        Format::Csv => job.output.finish(&counts.to_csv()),
        _ => job.print(&counts),
    }
    Ok(Exit::Done)
}

/// Prints the rows for each choice of the params as soon as they are known.
pub fn count_each(job: &Job, table: &Table) -> Result<Exit, Failure> {
    let inputs = Inputs::read(job)?;
    let mut header = if table.has_pairs() { "first,second,count\n" } else { "value,count\n" };
    for values in table.choices() {
        let texts = Vec::from_iter(values.iter().map(i64::to_string));
        let params = Vec::from_iter(table.params.iter().zip(&texts).map(|(each, text)| (&*each.name, &**text)));
        let puzzle = inputs.puzzle(&params)?;
        puzzle.warnings().iter().for_each(|warning| job.output.warn(warning));
        let is_csv = job.common.format == Format::Csv;
        // What follows the params' values on each line.
        let ends = if let Some(expression) = &table.by {
            let counts = puzzle.count_by(expression, &job.options)?;
            counts
                .document()
                .counts
                .into_iter()
                .for_each(|row| table.add_row(json!([values[0], row.value]), row.count));
            let text = if is_csv { counts.to_csv() } else { counts.to_text(false) };
            text.lines().skip(is_csv.into()).map(str::to_owned).collect()
        } else {
            let count = puzzle.count(&job.options)?.to_string();
            table.add_row(if table.has_pairs() { json!(values) } else { Value::from(values[0]) }, count.clone());
            vec![count]
        };
        let separator = if is_csv { "," } else { "\t" };
        let lines = String::from_iter(ends.iter().map(|end| format!("{}{separator}{end}\n", texts.join(separator))));
        if !job.prints_object() {
            job.output.append(|pending| {
                pending.text += &(if is_csv { std::mem::take(&mut header) } else { "" }.to_owned() + &lines)
            });
            job.output.flush();
        }
    }
    if job.prints_object() {
        job.output.finish(&job.output.document(&table.json(true), job.common.format));
    }
    Ok(Exit::Done)
}
