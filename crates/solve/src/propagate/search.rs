//! Depth-first search that can be paused, and that goes on from where it was when the model only gets narrower.

use super::bits::Bits;
use super::domains::{Conflict, Domains};
use super::network::{Literal, Network};
use super::probe::probe;
use crate::solver::Verdict;
use cmodel_encode::flat::{Constraint, Flat, Lit, Role};
use cmodel_work::Result;
use cmodel_work::{Ticks, UNLIMITED};

/// A search, whatever the number of words in its domains.
pub trait AnySearch: Send {
    fn add(&mut self, flat: &Flat, constraint: &Constraint) -> Result<()>;
    fn assume(&mut self, assumptions: &[Lit]);
    fn advance(&mut self, ticks: Ticks) -> Verdict;
    /// Leaves the solution that was just found, and all that have the same shown values.
    fn skip(&mut self);
    /// Looks for a solution elsewhere in the tree, and leaves the search where it is.
    fn probe(&self, ticks: Ticks) -> Option<Vec<i64>>;
    fn ticks(&self) -> Ticks;
    fn is_diving(&self) -> bool;
    fn tree_size(&self) -> Ticks;
}

struct Decision<const W: usize> {
    /// What holds once this branch is done.
    otherwise: Literal<W>,
    trail_length: usize,
    tier: usize,
    /// The other branch's share of the tree.
    share: f64,
}

pub struct Search<const W: usize> {
    network: Network<W>,
    domains: Domains<W>,
    /// Every variable of one tier is fixed before any of the next is tried.
    tiers: [Vec<u32>; 3],
    decisions: Vec<Decision<W>>,
    assumed: Vec<Literal<W>>,
    /// The propagators from this one on came during the search, so older nodes have not seen them.
    first_late: usize,
    is_diving: bool,
    is_exhausted: bool,
    /// The shares of the tree that lie under this node, and that are done.
    share: f64,
    done: f64,
    ticks_before: Ticks,
}

impl<const W: usize> Search<W> {
    /// Only a search that tries the shown variables first can [skip](AnySearch::skip).
    pub fn new(flat: &Flat, shown_first: bool) -> Result<Self> {
        let network = Network::new(flat)?;
        let mut tiers: [Vec<u32>; 3] = Default::default();
        for var in flat.all_vars().filter(|&var| flat.domain(var).fixed().is_none()) {
            let tier = match flat.vars[var.index()].role {
                Role::Shown => 0,
                Role::Hidden => usize::from(shown_first),
                Role::Helper => 2,
            };
            tiers[tier].push(var.0);
        }
        let domains = Domains::new(&network);
        let first_late = network.propagators.len();
        Ok(Search {
            network,
            domains,
            tiers,
            decisions: Default::default(),
            assumed: Default::default(),
            first_late,
            is_diving: true,
            is_exhausted: false,
            share: 1.0,
            done: 0.0,
            ticks_before: 0,
        })
    }

    fn restart(&mut self) {
        self.ticks_before += self.domains.ticks;
        self.domains = Domains::new(&self.network);
        self.first_late = self.network.propagators.len();
        self.is_exhausted = false;
        self.share = 1.0;
        self.done = 0.0;
        self.decisions.clear();
    }

    /// Brings the node up to date with what came after it was made.
    fn refresh(&mut self) -> std::result::Result<(), Conflict> {
        self.domains.wake_from(&self.network, self.first_late);
        self.assumed.iter().try_for_each(|&literal| self.domains.restrict(literal))
    }

    fn backtrack(&mut self) {
        self.is_diving = false;
        loop {
            self.done += self.share;
            let Some(decision) = self.decisions.pop() else {
                self.is_exhausted = true;
                return;
            };
            self.share = decision.share;
            self.domains.undo(decision.trail_length);
            if self.domains.restrict(decision.otherwise).and_then(|()| self.refresh()).is_ok() {
                return;
            }
        }
    }

    /// The open variable with the fewest values, its tier, and how many they are.
    fn choose(&mut self) -> Option<(u32, usize, u32)> {
        for (tier, vars) in self.tiers.iter().enumerate().skip(self.decisions.last().map_or(0, |last| last.tier)) {
            let mut best = (u32::MAX, 0);
            for &var in vars {
                let set = self.domains.sets[var as usize];
                if !set.is_single() {
                    best = best.min((set.count(), var));
                    if best.0 == 2 {
                        break;
                    }
                }
            }
            self.domains.ticks += 4 + vars.len() as Ticks / 4;
            if best.0 != u32::MAX {
                return Some((best.1, tier, best.0));
            }
        }
        None
    }
}

impl<const W: usize> AnySearch for Search<W> {
    fn add(&mut self, flat: &Flat, constraint: &Constraint) -> Result<()> {
        self.network.add(flat, constraint)
    }

    fn assume(&mut self, assumptions: &[Lit]) {
        let new: Vec<Literal<W>> = assumptions.iter().map(|lit| self.network.literal(lit)).collect();
        let narrows = |(old, new): (&Literal<W>, &Literal<W>)| old.0 == new.0 && old.1 & new.1 == new.1;
        if new.len() < self.assumed.len() || !self.assumed.iter().zip(&new).all(narrows) {
            self.restart();
        }
        self.assumed = new;
        if !self.is_exhausted && self.refresh().is_err() {
            self.backtrack();
        }
    }

    fn advance(&mut self, ticks: Ticks) -> Verdict {
        let deadline = self.domains.ticks.saturating_add(ticks);
        while !self.is_exhausted {
            if self.domains.ticks > deadline {
                return Verdict::OutOfEffort;
            }
            if self.domains.propagate(&self.network).is_err() {
                self.backtrack();
                continue;
            }
            let Some((var, tier, size)) = self.choose() else {
                self.domains.ticks += self.domains.sets.len() as Ticks;
                return Verdict::Model(self.domains.solution(&self.network));
            };
            let least = Bits::single(self.domains.sets[var as usize].first());
            let share = self.share / f64::from(size);
            self.decisions.push(Decision {
                otherwise: (var, !least),
                trail_length: self.domains.trail.len(),
                tier,
                share: self.share - share,
            });
            self.share = share;
            // The variable has this value, so there is no conflict yet.
            let _ = self.domains.restrict((var, least));
        }
        Verdict::Unsatisfiable
    }

    fn skip(&mut self) {
        while let Some(decision) = self.decisions.pop_if(|last| last.tier > 0) {
            self.share += decision.share;
        }
        self.backtrack();
    }

    fn probe(&self, ticks: Ticks) -> Option<Vec<i64>> {
        // The search has moved on since the last probe, so its ticks make a new seed.
        probe(&self.network, &self.tiers, &self.assumed, (self.ticks(), ticks))
    }

    fn ticks(&self) -> Ticks {
        self.ticks_before + self.domains.ticks
    }

    fn is_diving(&self) -> bool {
        self.is_diving
    }

    fn tree_size(&self) -> Ticks {
        if self.done > 0.0 { (self.domains.ticks as f64 / self.done) as Ticks } else { UNLIMITED }
    }
}
