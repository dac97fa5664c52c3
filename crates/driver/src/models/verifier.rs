//! Checks solutions of the flat model against the typed one.

use crate::search::cubes::Digest;
use cmodel_encode::ground::Problem;
use cmodel_model::check::{Fault, ModelChecker};
use cmodel_model::typed::Model;
use cmodel_results::Found;
use cmodel_work::{Result, Stop};

/// An assignment that has passed the checker.
#[derive(Clone, Debug)]
pub struct Checked {
    pub cells: Vec<i64>,
    pub shown: Vec<i64>,
    /// The value of each objective.
    pub scores: Vec<i64>,
    /// The positions of the wishes that it breaks.
    pub broken: Vec<usize>,
}

impl Checked {
    pub fn found(&self) -> Found<'_> {
        Found::Values { shown: &self.shown, scores: &self.scores, broken: Some(&self.broken) }
    }

    /// `None` if these cells are no solution of this model.
    pub fn new(model: &Model, cells: &[i64]) -> Option<Checked> {
        let mut checker = ModelChecker::new(model);
        (cells.len() == model.variables.domains.len() && checker.check(cells).is_ok()).then(|| Checked {
            cells: cells.to_vec(),
            shown: checker.shown().collect(),
            scores: checker.scores().collect(),
            broken: checker.broken_wishes(),
        })
    }
}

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
    pub fn digest(mut self, scores: &'a [i64]) -> impl Digest + 'a {
        move |values: &[i64], record: &mut Vec<i64>| {
            self.verify(values)?;
            record.extend(self.checker.shown());
            match self.checker.scores().eq(scores.iter().copied()) {
                true => Ok(()),
                false => Err(Stop::Internal("the checker rejected a solution that is not optimal".into())),
            }
        }
    }
}
