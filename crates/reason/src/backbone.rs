//! The backbone: the shown values that all solutions share.

use crate::engines::{Engines, Purpose};
use crate::flips::Flipper;
use crate::oracle::Oracle;
use cmodel_encode::ground::{Problem, Verifier};
use cmodel_model::typed::Model;
use cmodel_results::Backbone;
use cmodel_solve::Verdict;
use cmodel_work::{Result, unless_cut_short};

/// One question about all values at once is the quickest, but proves nothing until the last, and its clauses pile up.
const MOST_JOINT_QUESTIONS: usize = 64;

/// For each shown value, whether the domains alone fix it.
pub fn fixed_values(problem: &Problem) -> Vec<bool> {
    problem.shown.iter().map(|view| view.bounds(&problem.flat)).map(|(least, most)| least == most).collect()
}

/// `None` if there is no solution. All solutions of the problem have these scores, and the file itself fixes the
/// values that are `given`.
pub fn find(
    model: &Model,
    problem: &Problem,
    scores: Vec<i64>,
    given: Vec<bool>,
    engines: &dyn Engines,
) -> Result<Option<Backbone>> {
    let mut oracle = Oracle::new(&problem.flat, Purpose::Backbone, engines)?;
    let mut verifier = Verifier::new(model, problem);
    let Some(values) = oracle.solve(&[])? else { return Ok(None) };
    let first = verifier.checked(&values)?;
    let forced = fixed_values(problem);
    let mut shared = Backbone { first: first.shown, scores, second: None, forced, given, easiest: None, stop: None };
    let mut settled = settle(&mut shared, problem, &mut oracle, &mut verifier, Flipper::new(model, &first.cells));
    if settled.is_ok() && shared.second.is_none() {
        settled = engines.review_unique(model, &shared.first, &shared.scores, &[]);
    }
    shared.stop = unless_cut_short(settled)?.err();
    Ok(Some(shared))
}

/// Proves each value forced, or finds a solution without it.
///
/// A solver tends to change as few values as it can. So each solution is explored by flips, and the solver is asked to
/// change a whole batch of values, which grows while that succeeds. A batch is spread over the open values, since
/// those that lie far apart seldom constrain each other.
fn settle(
    shared: &mut Backbone,
    problem: &Problem,
    oracle: &mut Oracle,
    verifier: &mut Verifier,
    mut flipper: Flipper,
) -> Result<()> {
    let first = shared.first.clone();
    let differs = |at: usize| problem.shown[at].equal_to(&problem.flat, first[at]).negated();
    let mut open: Vec<usize> = (0..first.len()).filter(|&at| !shared.forced[at]).collect();
    let mut joint_questions = MOST_JOINT_QUESTIONS;
    let mut batches = Batches::default();
    while let Some(&last) = open.last() {
        let other = if let Some(batch) = batches.next(&open) {
            let Verdict::Model(values) = oracle.solve_briefly(&batch.into_iter().map(differs).collect::<Vec<_>>())?
            else {
                batches.failed();
                continue;
            };
            values
        } else if joint_questions > 0 {
            joint_questions -= 1;
            oracle.require(open.iter().map(|&at| differs(at)).collect());
            let answer = match shared.second {
                None => oracle.solve(&[])?.map_or(Verdict::Unsatisfiable, Verdict::Model),
                Some(_) => oracle.solve_briefly(&[])?,
            };
            match answer {
                Verdict::Model(values) => values,
                Verdict::Unsatisfiable => break,
                Verdict::OutOfEffort => {
                    joint_questions = 0;
                    continue;
                }
            }
        } else if let Some(values) = oracle.solve(&[differs(last)])? {
            values
        } else {
            shared.forced[last] = true;
            open.pop();
            continue;
        };
        batches.succeeded();
        let other = verifier.checked(&other)?;
        open.retain(|&at| other.shown[at] == first[at]);
        shared.second.get_or_insert(other.shown);
        flipper.explore(other.cells, &mut open);
    }
    for &at in open.iter() {
        shared.forced[at] = true;
    }
    Ok(())
}

/// Picks the values that the solver is asked to change together.
#[derive(Default)]
struct Batches {
    /// Below 2, there is no batch.
    size: usize,
    /// How many have been picked. It shifts each against the last, so that a forced value does not spoil them all.
    picked: usize,
}

impl Batches {
    fn next(&mut self, open: &[usize]) -> Option<Vec<usize>> {
        self.size = self.size.min(open.len());
        if self.size < 2 {
            return None;
        }
        self.picked += 1;
        let stride = open.len() / self.size;
        Some(open.iter().copied().skip(self.picked % stride).step_by(stride).collect())
    }

    fn succeeded(&mut self) {
        self.size = 2 * self.size.max(1);
    }

    fn failed(&mut self) {
        self.size /= 4;
    }
}
