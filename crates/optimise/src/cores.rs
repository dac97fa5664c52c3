//! A dual bound that rises by unsatisfiable cores (OLL: Morgado, Dodaro and Marques-Silva, 2014), with strata of weights.
//!
//! Invariant: every solution has values for the added variables such that
//! `cost == dual_bound + sum of weight * (view - least)`.

use crate::descent::Improved;
use cmodel_encode::flat::{Builder, Flat, Linear, Lit, Role, UNBOUNDED};
use cmodel_model::domain::Domain;
use cmodel_solve::{Metered, Solver, Verdict};
use cmodel_work::{Interrupt, Result, Ticks, declined};

/// A table of weights becomes a step for each, up to so many.
const MOST_STEPS: u128 = 64;
/// The effort for each try at dropping a member of a core.
const FOR_SHRINKING: Ticks = 100_000;
/// Longer cores are not shrunk.
const LONGEST_SHRUNK: usize = 60;

/// A part of the cost that is assumed to be as small as it can be.
struct Soft {
    view: Linear,
    least: i128,
    weight: i128,
    /// A new one is left out until the others can all hold, so that the cores on the way are disjoint.
    is_new: bool,
}

pub struct CoreGuided {
    builder: Builder,
    softs: Vec<Soft>,
    /// Only softs of at least this weight are assumed.
    stratum: i128,
    pub dual_bound: i128,
    pub solver: Metered,
}

impl CoreGuided {
    pub fn new(flat: Flat, cost: &Linear, solver: Box<dyn Solver>, interrupt: &Interrupt) -> Result<CoreGuided> {
        let dual_bound = cost.bounds(&flat).0;
        let mut builder = Builder::new(flat, interrupt);
        let mut softs = Vec::new();
        for term in &cost.terms {
            let domain = builder.flat.domain(term.var).clone();
            if term.deltas.is_empty() {
                let view = builder.sum([(term.slope.signum(), &term.var.into())])?;
                softs.push(Soft { least: view.bounds(&builder.flat).0, view, weight: term.slope.abs(), is_new: false });
            } else if term.most_classes(&domain) <= MOST_STEPS {
                for step in term.classes(&domain).windows(2) {
                    let view = builder
                        .indicator(&Lit { var: term.var, values: term.preimage(&domain, step[1].0, UNBOUNDED) })?;
                    softs.push(Soft { view, least: 0, weight: step[1].0 - step[0].0, is_new: false });
                }
            } else {
                return declined("the cost has too many steps for cores");
            }
        }
        let stratum = softs.iter().map(|soft| soft.weight).max().unwrap_or(1);
        Ok(CoreGuided { builder, softs, stratum, dual_bound, solver: Metered::new(solver) })
    }

    fn ask(&mut self, members: &[usize], effort: Ticks) -> Result<(Verdict, Vec<usize>)> {
        self.builder.seal();
        let flat = &self.builder.flat;
        let at_least = |&at: &usize| self.softs[at].view.among(flat, [(-UNBOUNDED, self.softs[at].least)]);
        let assumptions: Vec<Lit> = members.iter().map(at_least).collect();
        let verdict = self.solver.solve(flat, &assumptions, effort)?;
        let core =
            if verdict == Verdict::Unsatisfiable { self.solver.solver.core(flat, &assumptions)? } else { Vec::new() };
        Ok((verdict, core.into_iter().map(|at| members[at]).collect()))
    }

    fn shrink(&mut self, mut core: Vec<usize>) -> Result<Vec<usize>> {
        let mut needed = 0;
        while needed < core.len() && (2..=LONGEST_SHRUNK).contains(&core.len()) {
            match self.ask(&[&core[..needed], &core[needed + 1..]].concat(), FOR_SHRINKING)? {
                (Verdict::Unsatisfiable, smaller) => core = smaller,
                _ => needed += 1,
            }
        }
        Ok(core)
    }

    /// One of these is above its least value, so their sum is. The sum takes over the weight that they share.
    fn relax(&mut self, core: &[usize]) -> Result<()> {
        let weight = core.iter().map(|&at| self.softs[at].weight).min().unwrap_or(0);
        self.dual_bound += weight;
        if let &[only] = core {
            self.softs[only].least += 1;
            return Ok(());
        }
        let sum = self.builder.sum(core.iter().map(|&at| (1, &self.softs[at].view)))?;
        let least = core.iter().map(|&at| self.softs[at].least).sum::<i128>() + 1;
        let values = Domain::clamped(least, sum.bounds(&self.builder.flat).1.max(least));
        if values.is_empty() {
            return declined("the cost is too large for cores");
        }
        let view = self.builder.variable(values, Role::Hidden)?.into();
        self.builder.post(self.builder.at_most(&sum, &view)?, &[])?;
        for &at in core.iter() {
            self.softs[at].weight -= weight;
        }
        self.softs.push(Soft { view, least, weight, is_new: true });
        Ok(())
    }

    /// Raises the dual bound until it is past the cutoff or the effort is spent. `found` gets any solution on the way.
    pub fn run(&mut self, cutoff: i128, effort: Ticks, found: Improved) -> Result<()> {
        let limit = self.solver.spent.saturating_add(effort);
        while self.dual_bound <= cutoff && self.solver.spent < limit {
            self.softs.retain(|soft| soft.weight > 0);
            let is_assumed = |&at: &usize| !self.softs[at].is_new && self.softs[at].weight >= self.stratum;
            let assumed: Vec<usize> = (0..self.softs.len()).filter(is_assumed).collect();
            match self.ask(&assumed, limit - self.solver.spent)? {
                (Verdict::OutOfEffort, _) => break,
                (Verdict::Unsatisfiable, core) => match &self.shrink(core)?[..] {
                    [] => self.dual_bound = cutoff + 1,
                    core => self.relax(core)?,
                },
                (Verdict::Model(values), _) => {
                    found(&values)?;
                    if assumed.len() == self.softs.len() {
                        break;
                    } else if !self.softs.iter().any(|soft| soft.is_new) {
                        let lighter = self.softs.iter().map(|soft| soft.weight).filter(|&weight| weight < self.stratum);
                        self.stratum = lighter.max().unwrap_or(1).min(1 + self.stratum / 2);
                    }
                    for soft in self.softs.iter_mut() {
                        soft.is_new = false;
                    }
                }
            }
        }
        Ok(())
    }
}
