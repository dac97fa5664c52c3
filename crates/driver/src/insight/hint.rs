//! What all solutions share.

use super::flips::Flipper;
use crate::auto::{Consultant, Strategy};
use crate::backend::Backend;
use crate::models::{Best, Claim, Verifier, optimal, presolved};
use crate::plans::Plans;
use crate::plans::claims::review_unique;
use crate::run::Run;
use crate::solving::review_none;
use cmodel_count::{Distribution, Shares};
use cmodel_encode::flat::{Flat, Lit};
use cmodel_encode::ground::{Problem, ground};
use cmodel_encode::presolve::narrowed;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Model, Plan};
use cmodel_results::{Backbone, Hint, Opening, Pick, Selection};
use cmodel_solve::Verdict;
use cmodel_work::{ENOUGH, GO_ON, Result};
use num_traits::ToPrimitive;

/// One question about all values at once is the quickest, but proves nothing until the last, and its clauses pile up.
const MOST_JOINT_QUESTIONS: usize = 64;

/// `None` if there is no solution.
pub fn hint(puzzle: &Puzzle, run: &Run) -> Result<Option<Hint>> {
    run.check_fit(puzzle)?;
    let hint = match &puzzle.body {
        Body::Model(model) => backbone(model, &run.strategy)?.map(Hint::Model),
        Body::Plan(plan) => opening(plan, run)?.map(Hint::Plan),
    };
    if hint.is_none() {
        review_none(puzzle, run)?;
    }
    Ok(hint)
}

fn opening(plan: &Plan, run: &Run) -> Result<Option<Opening>> {
    let pick = if run.question.selection.pick == Pick::All { Pick::Shortest } else { run.question.selection.pick };
    let mut opening: Option<Opening> = None;
    let selection = Selection { pick, ..run.question.selection };
    let _ = Plans::new(plan, selection, run)?.on_graph().outermost(&mut |trace| {
        let Some(known) = &mut opening else {
            opening = Some(Opening { first: trace.clone(), second: None, shared: trace.steps.len() });
            return GO_ON;
        };
        let same = known.first.steps.iter().zip(&trace.steps).take_while(|(a, b)| a == b).count();
        if same < known.shared {
            known.second = Some(trace.clone());
            known.shared = same;
        }
        if known.shared == 0 { ENOUGH } else { GO_ON }
    })?;
    if let Some(Opening { first, second: None, .. }) = &opening {
        review_unique(plan, selection, &run.strategy, first)?;
    }
    Ok(opening)
}

struct Asker<'a> {
    flat: Flat,
    consultant: Option<Consultant>,
    strategy: &'a Strategy,
}

impl Asker<'_> {
    fn briefly(&mut self, assumptions: &[Lit]) -> Result<Verdict> {
        let Some(Consultant { solver, effort }) = &mut self.consultant else { return Ok(Verdict::OutOfEffort) };
        solver.solve(&self.flat, assumptions, *effort)
    }

    fn ask(&mut self, assumptions: &[Lit]) -> Result<Option<Vec<i64>>> {
        match self.briefly(assumptions)? {
            Verdict::Model(values) => Ok(Some(values)),
            Verdict::Unsatisfiable => Ok(None),
            Verdict::OutOfEffort => self.strategy.first(&narrowed(&self.flat, assumptions, self.strategy.interrupt())?),
        }
    }
}

fn backbone(model: &Model, strategy: &Strategy) -> Result<Option<Backbone>> {
    let mut best = Best::default();
    let grounded = optimal(model, strategy, 0, &mut best, &mut |_| Ok(()))?;
    let is_given = |problem: &Problem| {
        problem.shown.iter().map(|view| view.bounds(&problem.flat)).map(|(lo, hi)| lo == hi).collect()
    };
    let given =
        if !model.ranking.is_empty() { is_given(&ground(model, strategy.interrupt())?) } else { is_given(&grounded) };
    let problem = presolved(grounded, strategy)?;
    let consultant = strategy.consultant_for_backbone()?;
    let flat =
        if consultant.is_some() { strategy.for_solvers(&problem.flat)?.into_owned() } else { problem.flat.clone() };
    let mut asker = Asker { flat, consultant, strategy };
    let mut verifier = Verifier::new(model, &problem);
    let Some(values) = asker.ask(&[])? else { return Ok(None) };
    let first = verifier.checked(&values)?;
    let mut shared = Backbone {
        first: first.shown,
        scores: best.solution.map(|best| best.scores).unwrap_or_default(),
        second: None,
        forced: is_given(&problem),
        given,
        stop: None,
    };
    match settle(&mut shared, &problem, &mut asker, &mut verifier, Flipper::new(model, &first.cells)) {
        Err(stop) if !stop.is_unknown() => return Err(stop),
        settled => shared.stop = settled.err(),
    }
    if shared.second.is_none() && shared.stop.is_none() {
        match (Claim::Unique { shown: &shared.first, scores: &shared.scores, given: &[] }).review(model, strategy) {
            Err(stop) if !stop.is_unknown() => return Err(stop),
            reviewed => shared.stop = reviewed.err(),
        }
    }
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
    asker: &mut Asker,
    verifier: &mut Verifier,
    mut flipper: Flipper,
) -> Result<()> {
    let first = shared.first.clone();
    let differs = |at: usize| problem.shown[at].among(&problem.flat, [(first[at].into(), first[at].into())]).negated();
    let mut open: Vec<usize> = (0..first.len()).filter(|&at| !shared.forced[at]).collect();
    let mut joint_questions = MOST_JOINT_QUESTIONS;
    let mut batches = Batches::default();
    while let Some(&last) = open.last() {
        asker.strategy.context.check_interrupt()?;
        let other = if let Some(batch) = batches.next(&open) {
            let Verdict::Model(values) = asker.briefly(&batch.into_iter().map(differs).collect::<Vec<_>>())? else {
                batches.failed();
                continue;
            };
            values
        } else if joint_questions > 0 {
            joint_questions -= 1;
            asker.flat.add_clause(open.iter().map(|&at| differs(at)).collect());
            let answer = match shared.second {
                None => asker.ask(&[])?.map_or(Verdict::Unsatisfiable, Verdict::Model),
                Some(_) => asker.briefly(&[])?,
            };
            match answer {
                Verdict::Model(values) => values,
                Verdict::Unsatisfiable => break,
                Verdict::OutOfEffort => {
                    joint_questions = 0;
                    continue;
                }
            }
        } else if let Some(values) = asker.ask(&[differs(last)])? {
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

/// For each shown value, the share of the solutions in which it is not 0. `None` where the diagram does not fit.
pub fn shares(model: &Model, strategy: &Strategy) -> Result<Option<Vec<f64>>> {
    // Only the diagram works them out, so the model is prepared for it.
    let diagram = Strategy { backend: Backend::Diagram, ..strategy.clone() };
    let problem = presolved(optimal(model, strategy, 0, &mut Best::default(), &mut |_| Ok(()))?, &diagram)?;
    let Some(Shares { total, of_views }) = diagram.shares_for_picture(&problem.flat, &problem.shown)? else {
        return Ok(None);
    };
    let share = |counts: &Distribution| {
        let used = &total - counts.0.get(&0).cloned().unwrap_or_default();
        ((used << 32u8) / total.clone().max(1u8.into())).to_f64().unwrap_or(0.0) / 2f64.powi(32)
    };
    Ok(Some(of_views.iter().map(share).collect()))
}
