//! The search for the least cost, in one solver.
//!
//! Halving the gap takes few steps but can ask questions that are as hard as the final proof. So a bold bound gets
//! little effort, and only "anything better than the best so far" gets all that it needs. Bold bounds gallop down
//! from the best solution while they succeed, and then work up from the dual bound while they are refuted.

use cmodel_encode::flat::{Builder, Flat, Linear, Lit, Role, UNBOUNDED};
use cmodel_model::domain::Domain;
use cmodel_solve::{Metered, Solver, Verdict};
use cmodel_work::bisection::{Gap, Reply, bisect};
use cmodel_work::{Interrupt, Result, Ticks, UNLIMITED};

/// A cost with up to this many values gets a variable, so that a new bound needs no new constraint.
const MOST_COSTS: i128 = 500;

/// The usual effort for a bound well below the incumbent.
pub const BOLD_EFFORT: Ticks = 2_000_000;

pub type Improved<'a> = &'a mut dyn FnMut(&[i64]) -> Result<()>;

/// How a bound on the cost is put to the solver.
enum Bounding {
    /// The cost has one term, so a bound is a literal.
    Literal,
    /// The cost is at most this variable, which is pinned to each bound. What is learnt holds for lower ones too.
    Cutoff(Linear),
    /// Each bound is a new constraint with a selector. This is the last one.
    Selector(Option<(i128, Lit)>),
}

pub struct Descent {
    builder: Builder,
    cost: Linear,
    bounding: Bounding,
    pub solver: Metered,
    /// The effort for a bound well below the incumbent.
    bold_effort: Ticks,
    /// How far below the cutoff the next bound lies.
    stride: i128,
    /// How many solutions it has found since a bold bound last failed.
    streak: u32,
    /// The lowest bound that has been too hard to refute quickly. `None` until a cautious question has been too hard.
    too_hard: Option<i128>,
}

impl Descent {
    pub fn new(
        flat: Flat,
        cost: &Linear,
        mut solver: Box<dyn Solver>,
        bold_effort: Ticks,
        interrupt: &Interrupt,
    ) -> Result<Descent> {
        let mut builder = Builder::new(flat, interrupt);
        let (least, most) = cost.bounds(&builder.flat);
        let mut cost = builder.sum([(1, cost)])?;
        solver.aim_at(&cost);
        let bounding = match (i64::try_from(least), i64::try_from(most)) {
            _ if cost.terms.len() <= 1 => Bounding::Literal,
            (Ok(least), Ok(most)) if solver.has_lazy_integers() => {
                let cutoff = builder.variable(Domain::range(least, most), Role::Hidden)?.into();
                builder.post(builder.at_most(&cost, &cutoff)?, &[])?;
                Bounding::Cutoff(cutoff)
            }
            _ if most - least <= MOST_COSTS => {
                cost = builder.view(&cost)?;
                Bounding::Literal
            }
            _ => Bounding::Selector(None),
        };
        Ok(Descent {
            builder,
            cost,
            bounding,
            solver: Metered::new(solver),
            bold_effort,
            stride: 0,
            streak: 0,
            too_hard: None,
        })
    }

    /// Advice: to search near this solution of the model that it was given.
    pub fn search_near(&mut self, values: &[i64]) {
        let cutoff = matches!(self.bounding, Bounding::Cutoff(_)).then(|| self.cost.value(values) as i64);
        self.solver.solver.search_near(&[values, cutoff.as_slice()].concat());
    }

    fn ask(&mut self, bound: i128, effort: Ticks) -> Result<Verdict> {
        let builder = &mut self.builder;
        let assumptions = match &mut self.bounding {
            Bounding::Literal => vec![self.cost.among(&builder.flat, [(-UNBOUNDED, bound)])],
            Bounding::Cutoff(cutoff) => {
                [(-UNBOUNDED, bound), (bound, UNBOUNDED)].map(|side| cutoff.among(&builder.flat, [side])).into()
            }
            Bounding::Selector(Some((same, selector))) if *same == bound => vec![selector.clone()],
            Bounding::Selector(last) => {
                builder
                    .flat
                    .add_clause(vec![last.take().map_or(Lit::constant(true), |(_, selector)| selector.negated())]);
                let selector = Lit::equal(builder.variable(Domain::range(0, 1), Role::Hidden)?, 1);
                builder.post(builder.range(self.cost.clone(), -UNBOUNDED, bound), &[selector.negated()])?;
                *last = Some((bound, selector.clone()));
                vec![selector]
            }
        };
        builder.seal();
        self.solver.solve(&builder.flat, &assumptions, effort)
    }

    /// Narrows the gap until it is closed or the effort is spent. A later call goes on from there.
    pub fn run(&mut self, gap: &mut Gap, effort: Ticks, improved: Improved) -> Result<()> {
        let (least, most) = self.cost.bounds(&self.builder.flat);
        let limit = self.solver.spent.saturating_add(effort);
        *gap = Gap { dual_bound: gap.dual_bound.max(least), cutoff: gap.cutoff.min(most) };
        bisect(gap, |gap| {
            if self.solver.spent >= limit {
                return Ok(Reply::Abandoned);
            }
            let rising = self.too_hard.map(|hard| Gap { cutoff: hard.min(gap.cutoff) - 1, ..gap });
            let rising = rising.filter(|rising| {
                self.stride == 0 && 8 * (rising.cutoff - rising.dual_bound) >= gap.cutoff - gap.dual_bound
            });
            let bound = rising.map_or((gap.cutoff - self.stride).max(gap.middle()), Gap::middle);
            let is_bold = bound < gap.cutoff;
            let left = if effort == UNLIMITED { effort } else { limit - self.solver.spent };
            Ok(match self.ask(bound, if is_bold { self.bold_effort } else { left })? {
                Verdict::Model(values) => {
                    improved(&values)?;
                    let cost = self.cost.value(&values);
                    self.streak += 1;
                    self.stride = if self.streak > 1 { (2 * self.stride).max(bound - cost).max(1) } else { 0 };
                    Reply::Found(cost)
                }
                Verdict::Unsatisfiable => {
                    self.stride /= 2;
                    Reply::Refuted(bound)
                }
                Verdict::OutOfEffort if rising.is_some() => {
                    self.too_hard = Some(bound);
                    Reply::Undecided
                }
                Verdict::OutOfEffort if is_bold => {
                    self.stride /= 8;
                    self.streak = 0;
                    Reply::Undecided
                }
                Verdict::OutOfEffort => {
                    if left > 4 * self.bold_effort {
                        self.too_hard.get_or_insert(bound);
                    }
                    Reply::Abandoned
                }
            })
        })
    }
}
