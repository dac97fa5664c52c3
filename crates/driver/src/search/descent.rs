//! The search for the least cost, in one solver.
//!
//! Halving the gap takes few steps but can ask questions that are as hard as the final proof. So a bold bound gets
//! little effort, and only "anything better than the best so far" gets all that it needs.

use super::bisection::{Gap, Reply, bisect};
use cmodel_encode::flat::{Builder, Flat, Linear, Lit, Role, UNBOUNDED};
use cmodel_model::domain::Domain;
use cmodel_model::limits::Interrupt;
use cmodel_solve::{Solver, Verdict};
use cmodel_work::{Result, Ticks};

/// A cost with up to this many values gets a variable, so that a new bound needs no new constraint.
const MOST_COSTS: i128 = 500;
/// A solver's first steps down are often long ones, and then there is no need to be bold.
const CAUTIOUS_STEPS: i128 = 3;

pub type Improved<'a> = &'a mut dyn FnMut(&[i64]) -> Result<()>;

pub struct Efforts {
    /// For a bound well below the best so far.
    pub bold: Ticks,
    /// For anything better, at first. It doubles whenever it was not enough.
    pub cautious: Ticks,
}

pub struct Descent {
    builder: Builder,
    cost: Linear,
    solver: Box<dyn Solver>,
    /// The last bound, and the literal that asks for it.
    asked: Option<(i128, Lit)>,
}

impl Descent {
    pub fn new(flat: Flat, cost: &Linear, solver: Box<dyn Solver>, interrupt: &Interrupt) -> Result<Descent> {
        let mut builder = Builder::new(flat, interrupt);
        let (least, most) = cost.bounds(&builder.flat);
        let cost = if most - least <= MOST_COSTS { builder.view(cost)? } else { builder.sum([(1, cost)])? };
        Ok(Descent { builder, cost, solver, asked: None })
    }

    fn ask(&mut self, bound: i128, effort: Ticks) -> Result<Verdict> {
        let lit = match self.asked.take() {
            Some((same, lit)) if same == bound => lit,
            _ if self.cost.terms.len() <= 1 => self.cost.among(&self.builder.flat, [(-UNBOUNDED, bound)]),
            earlier => {
                self.builder.flat.add_clause(vec![earlier.map_or(Lit::constant(true), |(_, switch)| switch.negated())]);
                let switch = Lit::equal(self.builder.variable(Domain::range(0, 1), Role::Hidden)?, 1);
                self.builder.post(self.builder.range(self.cost.clone(), -UNBOUNDED, bound), &[switch.negated()])?;
                switch
            }
        };
        self.builder.seal();
        self.asked = Some((bound, lit.clone()));
        self.solver.solve(&self.builder.flat, &[lit], effort)
    }

    /// Closes the gap, unless `is_worth_more` says no when a cautious question has had the effort that it is given.
    pub fn run(
        &mut self,
        gap: &mut Gap,
        mut efforts: Efforts,
        improved: Improved,
        is_worth_more: &mut dyn FnMut(Ticks) -> Result<bool>,
    ) -> Result<()> {
        let (least, most) = self.cost.bounds(&self.builder.flat);
        *gap = Gap { floor: gap.floor.max(least), ceiling: gap.ceiling.min(most) };
        // A bound below this has been too hard to settle quickly.
        let (mut too_hard_below, mut improvements) = (gap.floor, 0);
        bisect(gap, |gap| {
            let untried = Gap { floor: too_hard_below.clamp(gap.floor, gap.ceiling), ..gap };
            let bound = if improvements < CAUTIOUS_STEPS { gap.ceiling } else { untried.middle() };
            let is_bold = bound < gap.ceiling;
            Ok(match self.ask(bound, if is_bold { efforts.bold } else { efforts.cautious })? {
                Verdict::Model(values) => {
                    improved(&values)?;
                    improvements += 1;
                    let cost = self.cost.value(&values);
                    // After many small steps, a bold one is worth another try.
                    if improvements % 16 == 0 {
                        too_hard_below = too_hard_below.min(cost - 1 - improvements);
                    }
                    Reply::Found(cost)
                }
                Verdict::Unsatisfiable => Reply::Refuted(bound),
                Verdict::GaveUp if is_bold => {
                    too_hard_below = bound + 1;
                    Reply::Undecided
                }
                Verdict::GaveUp if is_worth_more(efforts.cautious)? => {
                    efforts.cautious = efforts.cautious.saturating_mul(2);
                    Reply::Undecided
                }
                Verdict::GaveUp => Reply::Abandoned,
            })
        })
    }
}
