//! Checks solutions of the flat model against the typed one.

use super::problem::Problem;
use cmodel_model::check::{Checked, Fault, ModelChecker};
use cmodel_model::typed::Model;
use cmodel_work::{Result, Stop};

#[derive(Clone)]
pub struct Verifier<'a> {
    checker: ModelChecker<'a>,
    problem: &'a Problem,
    cells: Vec<i64>,
}

impl<'a> Verifier<'a> {
    pub fn new(model: &'a Model, problem: &'a Problem) -> Self {
        Verifier { checker: ModelChecker::new(model), problem, cells: Vec::new() }
    }

    fn verify(&mut self, values: &[i64]) -> Result<()> {
        self.cells.clear();
        self.cells.extend(self.problem.cells.iter().map(|cell| cell.value(values) as i64));
        let complaint = match self.checker.check(&self.cells) {
            Err(Fault::Domain(_)) => "has a value outside its domain".to_owned(),
            Err(Fault::Broken(broken)) => format!("breaks `{}`", broken[0].title()),
            Ok(()) => return Ok(()),
        };
        Err(Stop::Internal(format!("the checker rejected a solution that {complaint}")))
    }

    pub fn shown(&mut self, values: &[i64]) -> Result<Vec<i64>> {
        self.verify(values).map(|()| self.checker.shown().collect())
    }

    pub fn checked(&mut self, values: &[i64]) -> Result<Checked> {
        Ok(Checked {
            shown: self.shown(values)?,
            cells: self.cells.clone(),
            scores: self.checker.scores().collect(),
            broken: self.checker.broken_wishes(),
        })
    }

    /// Lets only solutions with these scores through.
    pub fn digest(mut self, scores: &'a [i64]) -> impl FnMut(&[i64], &mut Vec<i64>) -> Result<()> + Clone + Sync + 'a {
        move |values: &[i64], record: &mut Vec<i64>| {
            self.verify(values)?;
            record.extend(self.checker.shown());
            if !self.checker.scores().eq(scores.iter().copied()) {
                return Err(Stop::Internal("the checker rejected a solution that is not optimal".into()));
            }
            Ok(())
        }
    }
}
