//! Tables of counts: by the value of an expression, and by the value of each shown cell.

use super::count::Count;
use super::error::Error;
use super::options::Options;
use super::puzzle::Puzzle;
use super::report::{Report, confirmed_line, display_as_text};
use crate::backend::Backend;
use crate::solving;
use cmodel_model::table::guarded;
use cmodel_model::typed::{Body, Type};
use cmodel_render::report;
use cmodel_results::{CountTable, PlanMeasure};
use cmodel_work::{Stop, Usage};

/// What `cmodel count --by` says.
pub struct Counts {
    puzzle: Puzzle,
    table: CountTable,
    confirmed_by: Option<Backend>,
}

impl Counts {
    /// Each value that some solution gives, in rising order and as it would be written, with how many give it.
    pub fn rows(&self) -> Vec<(String, Count)> {
        let shown = |value: i128| report::counts::value_text(self.table.ty, value, &self.puzzle.file().enums);
        self.table.counts.iter().map(|(&value, count)| (shown(value), Count(count.clone()))).collect()
    }

    /// As `--format csv` writes them.
    pub fn to_csv(&self) -> String {
        let is_text = matches!(self.table.ty.when_defined(), Type::Enum(_));
        let row =
            |(value, count): (String, Count)| vec![if is_text { guarded(&value) } else { value }, count.to_string()];
        let rows: Vec<Vec<String>> = [vec!["value".to_owned(), "count".to_owned()]]
            .into_iter()
            .chain(self.rows().into_iter().map(row))
            .collect();
        report::csv::document(&rows, !rows.iter().all(|row| row[0].is_ascii()))
    }

    #[doc(hidden)]
    pub fn document(&self) -> cmodel_render::documents::Counts {
        report::counts::table_document(self.table.ty, &self.table.counts, &self.puzzle.file().enums)
    }
}

impl Report for Counts {
    fn to_text(&self, _colour: bool) -> String {
        self.rows().iter().map(|(value, count)| format!("{value}\t{count}\n")).collect()
    }

    fn to_json(&self) -> String {
        confirmed_line(self.document(), self.confirmed_by)
    }
}

display_as_text!(Counts);

/// What `cmodel hint --shares` says.
pub struct Shares {
    puzzle: Puzzle,
    shares: cmodel_results::Shares,
    confirmed_by: Option<Backend>,
}

impl Shares {
    /// The number of solutions.
    pub fn count(&self) -> Count {
        Count(self.shares.total.clone())
    }
}

impl Report for Shares {
    fn to_text(&self, _colour: bool) -> String {
        report::counts::shares_text(self.puzzle.file(), &self.shares)
    }

    fn to_json(&self) -> String {
        confirmed_line(report::counts::shares_document(self.puzzle.file(), &self.shares), self.confirmed_by)
    }
}

display_as_text!(Shares);

impl Puzzle {
    /// The exact number of solutions for each value of an expression over the shown values. For a plan, the
    /// expression is `steps` or `cost`.
    ///
    /// ```
    /// let dice = cmodel::Puzzle::parse("variables: {a: 1..6, b: 1..6}")?;
    /// let (total, ways) = &dice.count_by("a + b", &cmodel::Options::new())?.rows()[5];
    /// assert_eq!((total.as_str(), ways.to_u128()), ("7", Some(6)));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn count_by(&self, expression: &str, options: &Options) -> Result<Counts, Error> {
        if let Body::Plan(plan) = &self.file().body {
            let (table, confirmed_by) = self.reviewed_work(options, |run| {
                let measure = PlanMeasure::named(expression).ok_or(Stop::Declined(Usage::PlanMeasure.into()))?;
                solving::count_plans_by(self.file(), plan, measure, run)
            })?;
            return Ok(Counts { puzzle: self.clone(), table, confirmed_by });
        }
        let puzzle = self.with_measure(expression, options)?;
        let (table, confirmed_by) =
            puzzle.reviewed_work(options, |run| solving::count_by_measure(puzzle.file(), run))?;
        Ok(Counts { puzzle, table, confirmed_by })
    }

    /// For each shown cell of a model, how many solutions give it each value.
    ///
    /// ```
    /// use cmodel::Report;
    ///
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..3, y: 1..3}\nconstraints: x < y")?;
    /// let shares = puzzle.shares(&cmodel::Options::new())?.to_json();
    /// assert!(shares.contains(r#""x": {"1": "2", "2": "1"}"#));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn shares(&self, options: &Options) -> Result<Shares, Error> {
        let (shares, confirmed_by) = self.reviewed_work(options, |run| solving::shares(self.file(), run))?;
        Ok(Shares { puzzle: self.clone(), shares, confirmed_by })
    }
}
