//! What can be claimed of a model beyond one solution, and the search for a solution that refutes it.

use super::first_solution;
use crate::auto::Strategy;
use crate::review::{Objection, review};
use cmodel_encode::flat::{Builder, Formula, Linear, UNBOUNDED};
use cmodel_encode::ground::{Problem, ground_cell_by_cell};
use cmodel_model::check::Checked;
use cmodel_model::typed::Model;
use cmodel_work::{Result, Stop};
use cmodel_work::{Subject, Witness};

#[derive(Clone, Copy)]
pub enum Claim<'a> {
    NoSolution,
    /// No solution ranks better than these scores.
    Optimal(&'a [i64]),
    /// All solutions with these scores and the `given` shown values begin with these shown values.
    Unique {
        shown: &'a [i64],
        scores: &'a [i64],
        given: &'a [Option<i64>],
    },
}

/// The scores, each signed so that less is better.
fn costs(model: &Model, scores: &[i64]) -> Vec<i128> {
    let objectives = model.ranking.objectives.iter();
    objectives.zip(scores).map(|(objective, &score)| objective.sign() * i128::from(score)).collect()
}

impl Claim<'_> {
    fn subject(self) -> Subject {
        match self {
            Claim::NoSolution => Subject::Solvable,
            Claim::Optimal(_) => Subject::Optimum,
            Claim::Unique { .. } => Subject::UniqueSolution,
        }
    }

    /// What a solution must meet to refute the claim.
    fn denial(self, model: &Model, problem: &Problem, builder: &Builder) -> Formula {
        let equals = |(sum, &value): (&Linear, &i128)| builder.range(sum.clone(), value, value);
        match self {
            Claim::NoSolution => true.into(),
            Claim::Optimal(scores) => {
                let best = costs(model, scores);
                let is_better_at = |rank: usize| {
                    let is_less = builder.range(problem.costs[rank].clone(), -UNBOUNDED, best[rank] - 1);
                    Formula::All(problem.costs.iter().zip(&best[..rank]).map(equals).chain([is_less]).collect())
                };
                Formula::Any((0..best.len()).map(is_better_at).collect())
            }
            Claim::Unique { shown, scores, .. } => {
                let values: Vec<i128> = shown.iter().map(|&value| value.into()).collect();
                let is_other = !Formula::All(problem.shown.iter().zip(&values).map(equals).collect());
                Formula::All(problem.costs.iter().zip(&costs(model, scores)).map(equals).chain([is_other]).collect())
            }
        }
    }

    /// The checker's word that a solution refutes the claim.
    fn is_refuted_by(self, model: &Model, solution: &Checked) -> bool {
        match self {
            Claim::NoSolution => true,
            Claim::Optimal(scores) => costs(model, &solution.scores) < costs(model, scores),
            Claim::Unique { shown, scores, .. } => solution.scores == scores && !solution.shown.starts_with(shown),
        }
    }

    fn counterexample(self, model: &Model, challenger: &Strategy) -> Result<Option<Checked>> {
        let given = if let Claim::Unique { given, .. } = self { given } else { &[] };
        let grounded = ground_cell_by_cell(model, challenger.interrupt())?.pinned(given, challenger.interrupt())?;
        let denied = grounded.with(challenger.interrupt(), |builder| Ok(self.denial(model, &grounded, builder)))?;
        match first_solution(model, denied, challenger)? {
            Some(solution) if !self.is_refuted_by(model, &solution) => {
                Err(Stop::Internal("the checker rejected a second opinion".into()))
            }
            found => Ok(found),
        }
    }

    /// Puts the claim to a second method. A solution that refutes it is left in `found`.
    pub fn review_into(self, model: &Model, strategy: &Strategy, found: &mut Option<Checked>) -> Result<()> {
        review(strategy, strategy.knobs.table.challenge_model, &mut |_, challenger| {
            let Some(solution) = self.counterexample(model, challenger)? else { return Ok(None) };
            let witness = Some(Witness::Cells(found.insert(solution).cells.clone()));
            Ok(Some(Objection { subject: self.subject(), witness }))
        })
    }

    pub fn review(self, model: &Model, strategy: &Strategy) -> Result<()> {
        self.review_into(model, strategy, &mut None)
    }
}
