//! Depth-first search that can be paused, and that goes on from where it was when the model only gets narrower.

use super::bits::Bits;
use super::domains::{Conflict, Domains};
use super::network::{Network, Restriction};
use super::probe::probe;
use crate::solver::Verdict;
use cmodel_encode::flat::{Constraint, Flat, Lit, Role, Var};
use cmodel_model::domain::Domain;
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
    otherwise: Restriction<W>,
    checkpoint: usize,
    tier: usize,
    /// The other branch's share of the tree.
    share: f64,
}

pub struct Search<const W: usize> {
    network: Network<W>,
    domains: Domains<W>,
    /// Every variable of one tier is fixed before any of the next is tried.
    tiers: [Vec<u32>; 3],
    /// The wide variables of each tier, which `tiers` leaves out.
    wide_tiers: [Vec<u32>; 3],
    decisions: Vec<Decision<W>>,
    assumed: Vec<Restriction<W>>,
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
        let mut wide_tiers: [Vec<u32>; 3] = Default::default();
        for var in flat.all_vars().filter(|&var| flat.domain(var).fixed().is_none()) {
            let tier = match flat.vars[var.index()].role {
                Role::Shown => 0,
                Role::Hidden => usize::from(shown_first),
                Role::Helper => 2,
            };
            let tiers = if network.is_wide(var) { &mut wide_tiers } else { &mut tiers };
            tiers[tier].push(var.0);
        }
        let domains = Domains::new(&network);
        let first_late = network.propagators.len();
        Ok(Search {
            network,
            domains,
            tiers,
            wide_tiers,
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
        self.assumed.iter().try_for_each(|restriction| self.domains.impose(&self.network, restriction))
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
            self.domains.undo(decision.checkpoint);
            if self.domains.impose(&self.network, &decision.otherwise).and_then(|()| self.refresh()).is_ok() {
                return;
            }
        }
    }

    /// The open variable with the fewest values, its tier, and how many they are.
    fn choose(&mut self) -> Option<(u32, usize, u64)> {
        const NONE: (u64, u32) = (u64::MAX, u32::MAX);
        for (tier, vars) in self.tiers.iter().enumerate().skip(self.decisions.last().map_or(0, |last| last.tier)) {
            let mut best = NONE;
            for &var in vars {
                let set = self.domains.sets[var as usize];
                if !set.is_single() {
                    best = best.min((set.count().into(), var));
                    if best.0 == 2 {
                        break;
                    }
                }
            }
            for &var in &self.wide_tiers[tier] {
                let [lo, hi] = self.domains.ends[var as usize];
                if lo < hi {
                    best = best.min((hi.abs_diff(lo).saturating_add(1), var));
                }
            }
            self.domains.ticks += 4 + (vars.len() + self.wide_tiers[tier].len()) as Ticks / 4;
            if best != NONE {
                return Some((best.1, tier, best.0));
            }
        }
        None
    }

    /// Tries a variable's least value, or the lower half of a wide one's values.
    fn branch(&mut self, var: u32, tier: usize, size: u64) {
        let (first, otherwise, parts) = if self.network.is_wide(Var(var)) {
            let [lo, hi] = self.domains.ends[var as usize];
            let middle = lo.saturating_add_unsigned(hi.abs_diff(lo) / 2);
            let half = |lo, hi| Restriction::Wide(Lit { var: Var(var), values: Domain::range(lo, hi) });
            (half(lo, middle), half(middle + 1, hi), 2)
        } else {
            let least = Bits::single(self.domains.sets[var as usize].first());
            (Restriction::Listed((var, least)), Restriction::Listed((var, !least)), size)
        };
        let share = self.share / parts as f64;
        let checkpoint = self.domains.checkpoint();
        self.decisions.push(Decision { otherwise, checkpoint, tier, share: self.share - share });
        self.share = share;
        let narrowed = self.domains.impose(&self.network, &first);
        debug_assert!(narrowed.is_ok(), "the first branch has the least value");
    }
}

impl<const W: usize> AnySearch for Search<W> {
    fn add(&mut self, flat: &Flat, constraint: &Constraint) -> Result<()> {
        self.network.add(flat, constraint)
    }

    fn assume(&mut self, assumptions: &[Lit]) {
        let new: Vec<Restriction<W>> = assumptions.iter().map(|lit| self.network.restriction(lit)).collect();
        if new.len() < self.assumed.len() || !self.assumed.iter().zip(&new).all(|(old, new)| new.implies(old)) {
            self.restart();
        }
        self.domains.assumed = assumptions.iter().filter(|lit| self.network.is_wide(lit.var)).cloned().collect();
        self.assumed = new;
        if !self.is_exhausted && self.refresh().is_err() {
            self.backtrack();
        }
    }

    fn advance(&mut self, ticks: Ticks) -> Verdict {
        let deadline = self.domains.ticks.saturating_add(ticks);
        while !self.is_exhausted {
            match self.domains.propagate(&self.network, deadline) {
                Ok(true) => {}
                Ok(false) => return Verdict::OutOfEffort,
                Err(Conflict) => {
                    self.backtrack();
                    continue;
                }
            }
            let Some((var, tier, size)) = self.choose() else {
                self.domains.ticks += self.domains.sets.len() as Ticks;
                return Verdict::Model(self.domains.solution(&self.network));
            };
            self.branch(var, tier, size);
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
        // A dive has no way to weigh the values of a wide variable.
        if self.wide_tiers.iter().any(|tier| !tier.is_empty()) {
            return None;
        }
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
