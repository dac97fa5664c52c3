//! The flat model as tables. A variable's values go by their ranks, so a domain is a set of bits.

use super::bits::Bits;
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, Relation, Term};
use cmodel_work::{Result, declined};
use rustc_hash::FxHashSet;

/// Entries in all tables together.
const MOST_ENTRIES: usize = 32_000_000;
/// Sums stay below this, so that no step on the way leaves 64 bits.
const HEAVIEST: i128 = 1 << 60;

pub type Literal<const W: usize> = (u32, Bits<W>);

#[derive(Clone, Copy, PartialEq)]
pub enum Slope {
    Rising,
    Falling,
    Mixed,
}

pub struct Weights {
    pub var: u32,
    pub slope: Slope,
    pub by_rank: Box<[i64]>,
}

pub enum Demand {
    False,
    Sum {
        terms: Vec<Weights>,
        lo: i64,
        hi: i64,
    },
    NotEqual {
        terms: Vec<Weights>,
        value: i64,
    },
    /// That every value of the group with this number is taken.
    Cover(usize),
}

pub struct Propagator<const W: usize> {
    pub unless: Vec<Literal<W>>,
    pub demand: Demand,
}

/// An `all_different`. Its values are numbered.
pub struct Group {
    /// Each member's variable, and the value for each of its ranks.
    pub members: Vec<(u32, Vec<u32>)>,
    /// For each value: the ways in which it can be taken, by member.
    pub supports: Vec<Vec<Support>>,
}

/// A rank of a member's variable at which the member takes some value.
#[derive(Clone, Copy)]
pub struct Support {
    pub member: u32,
    pub var: u32,
    pub rank: u32,
}

#[derive(Default)]
pub struct Network<const W: usize> {
    pub values: Vec<Vec<i64>>,
    pub propagators: Vec<Propagator<W>>,
    pub groups: Vec<Group>,
    /// For each variable: a propagator, which wakes when the variable changes and has none of these values left.
    pub watchers: Vec<Vec<(u32, Bits<W>)>>,
    /// For each variable: a group, and which member of it the variable is.
    pub memberships: Vec<Vec<(u32, u32)>>,
    entries: usize,
}

impl<const W: usize> Network<W> {
    pub fn new(flat: &Flat) -> Result<Self> {
        let mut network = Network::default();
        network.spend(flat.vars.iter().map(|var| var.domain.size() as usize).sum())?;
        network.values = flat.vars.iter().map(|var| var.domain.values().collect()).collect();
        network.watchers.resize(flat.vars.len(), Vec::new());
        network.memberships.resize(flat.vars.len(), Vec::new());
        flat.constraints.iter().try_for_each(|constraint| network.add(flat, constraint))?;
        Ok(network)
    }

    fn spend(&mut self, entries: usize) -> Result<()> {
        self.entries += entries;
        if self.entries > MOST_ENTRIES {
            declined("this model is too large for the propagate back end")
        } else {
            Ok(())
        }
    }

    pub fn literal(&self, lit: &Lit) -> Literal<W> {
        let values = &self.values[lit.var.index()];
        let ranks = |&(lo, hi): &(i64, i64)| values.partition_point(|&v| v < lo)..values.partition_point(|&v| v <= hi);
        (lit.var.0, lit.values.intervals().iter().flat_map(ranks).collect())
    }

    pub fn add(&mut self, flat: &Flat, constraint: &Constraint) -> Result<()> {
        let clamp = |bound: i128| bound.clamp(-2 * HEAVIEST, 2 * HEAVIEST) as i64;
        let demand = match &constraint.relation {
            Relation::False => Demand::False,
            Relation::Sum { terms, lo, hi } => {
                Demand::Sum { terms: self.weights(terms)?, lo: clamp(*lo), hi: clamp(*hi) }
            }
            Relation::NotEqual { terms, value } => {
                Demand::NotEqual { terms: self.weights(terms)?, value: clamp(*value) }
            }
            Relation::Global(_) => return self.add_group(constraint.basic_global()),
            Relation::Product(vars) => {
                let cases = flat.product_cases(*vars, u128::MAX).unwrap_or_default();
                return cases.iter().try_for_each(|case| self.add(flat, case));
            }
        };
        self.attach(constraint.unless.iter().map(|lit| self.literal(lit)).collect(), demand);
        Ok(())
    }

    fn attach(&mut self, unless: Vec<Literal<W>>, demand: Demand) {
        let vars: Vec<u32> = match &demand {
            Demand::False => Vec::new(),
            Demand::Sum { terms, .. } | Demand::NotEqual { terms, .. } => terms.iter().map(|term| term.var).collect(),
            Demand::Cover(group) => self.groups[*group].members.iter().map(|member| member.0).collect(),
        };
        for (var, quiet) in unless.iter().copied().chain(vars.into_iter().map(|var| (var, Bits::EMPTY))) {
            self.watchers[var as usize].push((self.propagators.len() as u32, quiet));
        }
        self.propagators.push(Propagator { unless, demand });
    }

    fn weights(&mut self, terms: &[Term]) -> Result<Vec<Weights>> {
        let mut all = Vec::new();
        let mut reach = 0;
        for term in terms {
            self.spend(self.values[term.var.index()].len())?;
            let weights = self.values[term.var.index()].iter().map(|&value| term.weight(value));
            reach += weights.clone().map(i128::abs).max().unwrap_or(0);
            if reach >= HEAVIEST {
                return declined("a sum is too large for the propagate back end");
            }
            let by_rank: Box<[i64]> = weights.map(|weight| weight as i64).collect();
            let slope = match (by_rank.is_sorted(), by_rank.iter().rev().is_sorted()) {
                (true, _) => Slope::Rising,
                (_, true) => Slope::Falling,
                _ => Slope::Mixed,
            };
            all.push(Weights { var: term.var.0, slope, by_rank });
        }
        Ok(all)
    }

    fn add_group(&mut self, views: &[Linear]) -> Result<()> {
        let var_of = |view: &Linear| view.terms.first().map_or(0, |term| term.var.index());
        self.spend(views.iter().map(|view| self.values[var_of(view)].len()).sum())?;
        let taken = |view: &Linear| -> Vec<i128> {
            let weigh = |&value: &i64| view.constant + view.terms.first().map_or(0, |term| term.weight(value));
            self.values[var_of(view)].iter().map(weigh).collect()
        };
        let distinct: FxHashSet<i128> = views.iter().flat_map(taken).collect();
        let mut values: Vec<i128> = distinct.into_iter().collect();
        values.sort_unstable();
        let mut group = Group { members: Vec::new(), supports: vec![Vec::new(); values.len()] };
        for (member, view) in (0..).zip(views) {
            let var = var_of(view) as u32;
            let by_rank: Vec<u32> =
                taken(view).iter().map(|value| values.partition_point(|known| known < value) as u32).collect();
            for (rank, &value) in (0..).zip(&by_rank) {
                group.supports[value as usize].push(Support { member, var, rank });
            }
            self.memberships[var as usize].push((self.groups.len() as u32, member));
            group.members.push((var, by_rank));
        }
        self.groups.push(group);
        match values.len().cmp(&views.len()) {
            std::cmp::Ordering::Less => self.attach(Vec::new(), Demand::False),
            std::cmp::Ordering::Equal => self.attach(Vec::new(), Demand::Cover(self.groups.len() - 1)),
            std::cmp::Ordering::Greater => {}
        }
        Ok(())
    }
}
