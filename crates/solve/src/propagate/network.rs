//! The flat model as tables. A variable's values go by their ranks, so a domain is a set of bits.
//!
//! A variable with more values than a set has bits is wide. Its set has one bit, which means nothing.

use super::bits::Bits;
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, Relation, Term, Var};
use cmodel_model::domain::Domain;
use cmodel_work::{Result, declined};
use rustc_hash::FxHashSet;

/// Entries in all tables together.
const MOST_ENTRIES: usize = 32_000_000;
/// A term of a wide variable takes the memory of so many entries.
const ENTRIES_PER_WIDE_TERM: usize = 16;
/// Sums stay below this, so that no step on the way leaves 64 bits.
const HEAVIEST: i128 = 1 << 60;

pub type Literal<const W: usize> = (u32, Bits<W>);

/// That a variable has one of some values.
#[derive(Clone)]
pub enum Restriction<const W: usize> {
    Listed(Literal<W>),
    Wide(Lit),
}

impl<const W: usize> Restriction<W> {
    pub fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listed(own), Self::Listed(other)) => own.0 == other.0 && own.1 & other.1 == own.1,
            (Self::Wide(own), Self::Wide(other)) => {
                own.var == other.var && own.values.without(&other.values).is_empty()
            }
            _ => false,
        }
    }
}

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

/// The terms of a sum that has wide variables.
pub struct WideTerms {
    pub listed: Vec<Weights>,
    pub wide: Vec<Term>,
}

impl WideTerms {
    fn vars(&self) -> impl Iterator<Item = u32> {
        self.listed.iter().map(|term| term.var).chain(self.wide.iter().map(|term| term.var.0))
    }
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
    WideSum(Box<(WideTerms, (i128, i128))>),
    WideNotEqual(Box<(WideTerms, i128)>),
    /// `a * b == c`, by bounds.
    Product([Var; 3]),
}

pub struct Propagator<const W: usize> {
    pub unless: Vec<Literal<W>>,
    /// The literals of `unless` that are on wide variables.
    pub wide_unless: Box<[Lit]>,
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
    /// For each variable: its domain, if it is wide.
    pub wide: Vec<Option<Domain>>,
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
        for var in &flat.vars {
            let is_wide = var.domain.size() > 64 * W as u128;
            let listed = if is_wide { 1 } else { var.domain.size() as usize };
            network.spend(listed)?;
            network.values.push(var.domain.values().take(listed).collect());
            network.wide.push(is_wide.then(|| var.domain.clone()));
        }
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

    pub fn is_wide(&self, var: Var) -> bool {
        self.wide[var.index()].is_some()
    }

    pub fn restriction(&self, lit: &Lit) -> Restriction<W> {
        if self.is_wide(lit.var) { Restriction::Wide(lit.clone()) } else { Restriction::Listed(self.literal(lit)) }
    }

    /// The ranks of a listed variable's values from `lo` to `hi`.
    pub fn ranks(&self, var: Var, (lo, hi): (i64, i64)) -> std::ops::Range<usize> {
        let values = &self.values[var.index()];
        values.partition_point(|&value| value < lo)..values.partition_point(|&value| value <= hi)
    }

    fn literal(&self, lit: &Lit) -> Literal<W> {
        (lit.var.0, lit.values.intervals().iter().flat_map(|&interval| self.ranks(lit.var, interval)).collect())
    }

    pub fn add(&mut self, flat: &Flat, constraint: &Constraint) -> Result<()> {
        let clamp = |bound: i128| bound.clamp(-2 * HEAVIEST, 2 * HEAVIEST) as i64;
        let has_wide = |terms: &[Term]| terms.iter().any(|term| self.is_wide(term.var));
        let demand = match &constraint.relation {
            Relation::False => Demand::False,
            Relation::Sum { terms, lo, hi } if has_wide(terms) => {
                Demand::WideSum((self.wide_terms(terms)?, (*lo, *hi)).into())
            }
            Relation::NotEqual { terms, value } if has_wide(terms) => {
                Demand::WideNotEqual((self.wide_terms(terms)?, *value).into())
            }
            Relation::Product(vars) if vars.iter().any(|&var| self.is_wide(var)) => Demand::Product(*vars),
            Relation::Sum { terms, lo, hi } => {
                Demand::Sum { terms: self.weights(terms)?, lo: clamp(*lo), hi: clamp(*hi) }
            }
            Relation::NotEqual { terms, value } => {
                Demand::NotEqual { terms: self.weights(terms)?, value: clamp(*value) }
            }
            Relation::Global(_) => return self.add_all_different(flat, constraint.basic_global()),
            Relation::Product(vars) => {
                let cases = flat.product_cases(*vars, u128::MAX).unwrap_or_default();
                return cases.iter().try_for_each(|case| self.add(flat, case));
            }
        };
        self.attach(&constraint.unless, demand);
        Ok(())
    }

    fn attach(&mut self, lits: &[Lit], demand: Demand) {
        let unless = Vec::from_iter(lits.iter().filter(|lit| !self.is_wide(lit.var)).map(|lit| self.literal(lit)));
        let wide_unless: Box<[Lit]> = lits.iter().filter(|lit| self.is_wide(lit.var)).cloned().collect();
        let mut vars: Vec<u32> = match &demand {
            Demand::False => Vec::new(),
            Demand::Sum { terms, .. } | Demand::NotEqual { terms, .. } => terms.iter().map(|term| term.var).collect(),
            Demand::Cover(group) => self.groups[*group].members.iter().map(|member| member.0).collect(),
            Demand::WideSum(sum) => sum.0.vars().collect(),
            Demand::WideNotEqual(sum) => sum.0.vars().collect(),
            Demand::Product(vars) => vars.iter().map(|var| var.0).collect(),
        };
        vars.extend(wide_unless.iter().map(|lit| lit.var.0));
        for (var, quiet) in unless.iter().copied().chain(vars.into_iter().map(|var| (var, Bits::EMPTY))) {
            self.watchers[var as usize].push((self.propagators.len() as u32, quiet));
        }
        self.propagators.push(Propagator { unless, wide_unless, demand });
    }

    fn wide_terms(&mut self, terms: &[Term]) -> Result<WideTerms> {
        let (wide, listed): (Vec<Term>, Vec<Term>) = terms.iter().cloned().partition(|term| self.is_wide(term.var));
        self.spend(ENTRIES_PER_WIDE_TERM * wide.len())?;
        Ok(WideTerms { listed: self.weights(&listed)?, wide })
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

    /// The listed members make a group. A wide one is compared with each of the others.
    fn add_all_different(&mut self, flat: &Flat, views: &[Linear]) -> Result<()> {
        let (mut wide, mut listed): (Vec<Linear>, Vec<Linear>) =
            views.iter().cloned().partition(|view| view.terms.iter().any(|term| self.is_wide(term.var)));
        self.add_group(&listed)?;
        while let Some(view) = wide.pop() {
            for other in &listed {
                let Some(mut difference) = Linear::sum([(1, &view), (-1, other)]) else {
                    return declined("a sum is too large for the propagate back end");
                };
                difference.tidy(flat);
                let terms = self.wide_terms(&difference.terms)?;
                self.attach(&[], Demand::WideNotEqual((terms, -difference.constant).into()));
            }
            listed.push(view);
        }
        Ok(())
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
            std::cmp::Ordering::Less => self.attach(&[], Demand::False),
            std::cmp::Ordering::Equal => self.attach(&[], Demand::Cover(self.groups.len() - 1)),
            std::cmp::Ordering::Greater => {}
        }
        Ok(())
    }
}
