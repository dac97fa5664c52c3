//! What a state must remember of each constraint, between its first level and its last.

use super::frontier::Schedule;
use crate::network::Network;
use crate::structure::excesses;
use crate::sums::{SumLevel, positions, stages};
use cmodel_encode::flat::{Constraint, Flat, Lit, Relation, Term, Var, supports};

pub enum Memory<'a> {
    /// Whether any of some literals, each at its level, has held.
    Flag {
        lits: Vec<(usize, Lit)>,
        at_most_one: bool,
        at_least_one: bool,
    },
    Sum {
        stages: Vec<SumLevel<'a>>,
        wants_inside: bool,
    },
    Frontier(Schedule),
    /// The value of a sum that is asked about, from its terms with their levels. It stays in the key to the end.
    Measure(Vec<(usize, &'a Term)>),
}

pub struct Tracker<'a> {
    pub first: usize,
    pub last: usize,
    pub memory: Memory<'a>,
}

/// Trackers with the same signature ask the same of what is to come, if they hold the same code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Signature {
    Flag { at_most_one: bool, at_least_one: bool },
    Sum { has_floor: bool, has_ceiling: bool, slack: i128, wants_inside: bool },
    Unique(usize),
}

impl<'a> Tracker<'a> {
    fn new(memory: Memory<'a>) -> Self {
        let levels: Vec<usize> = match &memory {
            Memory::Flag { lits, .. } => lits.iter().map(|lit| lit.0).collect(),
            Memory::Sum { stages, .. } => stages.iter().map(|stage| stage.level).collect(),
            Memory::Frontier(schedule) => schedule.levels().collect(),
            Memory::Measure(_) => vec![0, usize::MAX],
        };
        let first = levels.iter().min().unwrap_or(&0);
        let last = levels.iter().max().unwrap_or(&0);
        Tracker { first: *first, last: *last, memory }
    }

    pub fn overlaps(&self, other: &Tracker) -> bool {
        self.first.max(other.first) < self.last.min(other.last)
    }

    /// The bound from which a sum's need is measured.
    pub fn anchor(&self) -> i128 {
        let Memory::Sum { stages, .. } = &self.memory else { return 0 };
        let (lo, hi) = stages[0].bounds;
        if hi < stages[0].total { hi } else { lo }
    }

    pub fn signature(&self, number: usize) -> Signature {
        match &self.memory {
            &Memory::Flag { at_most_one, at_least_one, .. } => Signature::Flag { at_most_one, at_least_one },
            Memory::Sum { stages, wants_inside } => {
                let (lo, hi) = stages[0].bounds;
                let has_floor = lo > 0;
                let has_ceiling = hi < stages[0].total;
                let slack = if has_floor && has_ceiling { hi - lo } else { 0 };
                Signature::Sum { has_floor, has_ceiling, slack, wants_inside: *wants_inside }
            }
            Memory::Frontier(_) | Memory::Measure(_) => Signature::Unique(number),
        }
    }

    /// Each level and rank that changes it, with a number that says how. `values` are those of each level.
    pub fn effects(&self, values: &[Vec<i64>]) -> Vec<(usize, usize, i64)> {
        let mut effects = Vec::new();
        let mut note = |level: usize, all: &mut dyn Iterator<Item = i64>| {
            effects.extend(all.enumerate().filter(|effect| effect.1 != 0).map(|(rank, effect)| (level, rank, effect)))
        };
        match &self.memory {
            Memory::Flag { lits, .. } => {
                for (level, lit) in lits {
                    note(*level, &mut values[*level].iter().map(|&value| lit.values.contains(value).into()));
                }
            }
            Memory::Sum { stages, .. } => {
                for stage in stages {
                    note(stage.level, &mut values[stage.level].iter().map(|&value| stage.effect(value).unwrap_or(-1)));
                }
            }
            // No two choices do the same to a graph.
            Memory::Frontier(schedule) => {
                for level in schedule.levels() {
                    note(level, &mut (1..=values[level].len()).map(|rank| (level as i64) << 32 | rank as i64));
                }
            }
            Memory::Measure(terms) => {
                for &(level, term) in terms {
                    note(level, &mut excesses(Some(term), &values[level]).into_iter());
                }
            }
        }
        effects
    }
}

/// In the order in which they open. `None` if the frontier of a graph has too many nodes.
pub fn trackers<'a>(
    flat: &Flat,
    order: &[Var],
    constraints: &[&'a Constraint],
    measure: &'a [Term],
) -> Option<Vec<Tracker<'a>>> {
    let places = positions(order);
    let flag = |lits: Vec<Lit>, at_most_one, at_least_one| {
        let lits = lits.into_iter().map(|lit| (places.get(&lit.var).copied().unwrap_or(0), lit)).collect();
        Memory::Flag { lits, at_most_one, at_least_one }
    };
    let mut memories = Vec::new();
    for constraint in constraints {
        match (&constraint.relation, Network::of(flat, constraint)) {
            (_, Some(network)) => {
                memories.push(Memory::Frontier(Schedule::new(flat, network, &constraint.unless, (order, &places))?))
            }
            (Relation::False, _) => memories.push(flag(constraint.unless.clone(), false, true)),
            (Relation::Global(_), _) => {
                let views = constraint.basic_global();
                let mut supports = supports(flat, views);
                let is_tight = supports.len() <= views.len();
                // A member that is a constant takes its value at the first level, whatever happens there.
                for lit in supports.iter_mut().flat_map(|support| &mut support.1).filter(|lit| lit.var == Var::ZERO) {
                    *lit = Lit { var: order[0], values: flat.domain(order[0]).clone() };
                }
                let needed = supports.into_iter().filter(|support| is_tight || support.1.len() > 1);
                memories.extend(needed.map(|support| flag(support.1, true, is_tight)));
            }
            (relation, _) => memories.push(Memory::Sum {
                stages: stages(flat, constraint, &places),
                wants_inside: matches!(relation, Relation::Sum { .. }),
            }),
        }
    }
    if !measure.is_empty() {
        memories.push(Memory::Measure(measure.iter().map(|term| (places[&term.var], term)).collect()));
    }
    let mut trackers: Vec<Tracker> = memories.into_iter().map(Tracker::new).collect();
    trackers.sort_by_key(|tracker| tracker.first);
    Some(trackers)
}
