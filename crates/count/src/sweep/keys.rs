//! A state's key: what the open constraints still need, packed into words, and how each value changes it.
//!
//! A clause takes one bit (it is met), and so does each value of an `all_different` (it is taken). A sum takes a
//! counter. A field is zero before its constraint opens and after it closes, so later ones can use the same bits,
//! and the first and last keys are zero.

use crate::budget::Budget;
use crate::budget::Result;
use crate::budget::declined;
use crate::sums::{SumLevel, positions, stages};
use cmodel_encode::flat::{Constraint, Flat, Lit, Relation, Var, supports};
use cmodel_work::Stop;
use cmodel_work::states::{Field, Packing};

/// With this many constraints open at once there is no hope.
const MOST_WORDS: usize = 128;
const TOO_WIDE: Stop =
    Stop::Exhausted("too many constraints are open at once for the diagram, whatever its memory; try another back end");
const MOST_VALUES: u128 = 1 << 20;

/// A counter's codes. Those from `OPEN` on are partial sums.
const MET: u64 = 0;
const BROKEN: u64 = 1;
const OPEN: u64 = 2;

/// What one level does to one sum.
struct Counter {
    field: Field,
    /// The partial sums that code `OPEN` stands for before and after. There is none before the first level.
    bases: (Option<i64>, i64),
    /// For each value: its weight, or `None` if it lifts the constraint.
    weights: Vec<Option<i64>>,
    rest: i64,
    bounds: (i64, i64),
    wants_inside: bool,
    may_yet_be_lifted: bool,
}

impl Counter {
    #[inline]
    fn next(&self, code: u64, rank: usize) -> Option<u64> {
        let Some(weight) = self.weights[rank] else { return Some(MET) };
        let sum = match self.bases.0 {
            None => weight,
            Some(base) if code >= OPEN => base + (code - OPEN) as i64 + weight,
            Some(_) => return (code == MET || self.may_yet_be_lifted).then_some(code),
        };
        let (lo, hi) = self.bounds;
        let (inside, outside) = (lo <= sum && sum + self.rest <= hi, hi < sum || sum + self.rest < lo);
        if !inside && !outside {
            Some(OPEN + (sum - self.bases.1) as u64)
        } else if inside == self.wants_inside {
            Some(MET)
        } else {
            self.may_yet_be_lifted.then_some(BROKEN)
        }
    }
}

/// Bits of one word of the key.
#[derive(Clone, Copy)]
struct Flags {
    word: usize,
    bits: u64,
    /// Those that matter most: they must not be set yet where a value sets them, and must be set where they close.
    strict: u64,
}

fn raise(flags: &mut Vec<Flags>, field: Field, strict: bool) {
    let bit = 1 << field.shift;
    if flags.iter().all(|flags| flags.word != field.word) {
        flags.push(Flags { word: field.word, bits: 0, strict: 0 });
    }
    for flags in flags.iter_mut().filter(|flags| flags.word == field.word) {
        (flags.bits, flags.strict) = (flags.bits | bit, flags.strict | if strict { bit } else { 0 });
    }
}

pub struct Level {
    pub values: Vec<i64>,
    /// For each value; `None` if it clashes with itself.
    sets: Vec<Option<Vec<Flags>>>,
    closes: Vec<Flags>,
    counters: Vec<Counter>,
}

impl Level {
    /// Changes the key for the value of this rank. False if a constraint can no longer be met.
    #[inline]
    pub fn apply(&self, key: &mut [u64], rank: usize) -> bool {
        let Some(sets) = &self.sets[rank] else { return false };
        for flags in sets {
            if key[flags.word] & flags.strict != 0 {
                return false;
            }
            key[flags.word] |= flags.bits;
        }
        for flags in &self.closes {
            if key[flags.word] & flags.strict != flags.strict {
                return false;
            }
            key[flags.word] &= !flags.bits;
        }
        for counter in &self.counters {
            let Some(next) = counter.next(counter.field.get(key), rank) else { return false };
            counter.field.set(key, next);
        }
        true
    }

    pub fn ticks_per_edge(&self) -> usize {
        6 + self.counters.len()
    }
}

enum Tracker<'a> {
    /// Some literals, each at its level.
    Flag {
        lits: Vec<(usize, Lit)>,
        at_most_one: bool,
        at_least_one: bool,
    },
    Sum {
        stages: Vec<SumLevel<'a>>,
        wants_inside: bool,
    },
}

pub struct Keys {
    pub words: usize,
    pub levels: Vec<Level>,
}

impl Keys {
    pub fn new(flat: &Flat, order: &[Var], constraints: &[&Constraint], budget: &mut Budget) -> Result<Keys> {
        if order.iter().any(|&var| flat.domain(var).size() > MOST_VALUES) {
            return declined(
                "the diagram tries every value of a variable or intermediate result, and one has over a million",
            );
        }
        let size = |var: Var| flat.domain(var).size() as usize;
        let entries: usize = order.iter().copied().chain(constraints.iter().flat_map(|c| c.vars())).map(size).sum();
        budget.spend(8 * entries)?;
        budget.hold(32 * entries)?;
        let level = |&var: &Var| Level {
            values: flat.domain(var).values().collect(),
            sets: vec![Some(Vec::new()); size(var)],
            closes: Vec::new(),
            counters: Vec::new(),
        };
        let mut keys = Keys { words: 1, levels: order.iter().map(level).collect() };
        let mut trackers = trackers(flat, order, constraints);
        trackers.sort_by_key(|tracker| tracker.0);
        let (mut packing, mut to_free) = (Packing::default(), vec![Vec::<Field>::new(); order.len()]);
        let mut freed = 0;
        for ((first, last), tracker) in trackers {
            budget.spend(20)?;
            to_free[freed..first].iter().flatten().for_each(|&field| packing.free(field));
            freed = first;
            let field = packing.allocate(tracker.bits()?);
            keys.words = packing.words();
            if keys.words > MOST_WORDS {
                return Err(TOO_WIDE.into());
            }
            to_free[last].push(field);
            match tracker {
                Tracker::Flag { lits, at_most_one, at_least_one } => {
                    lits.iter().for_each(|(level, lit)| keys.set_where(*level, lit, field, at_most_one));
                    raise(&mut keys.levels[last].closes, field, at_least_one);
                }
                Tracker::Sum { stages, wants_inside } => keys.count(&stages, field, wants_inside),
            }
        }
        Ok(keys)
    }

    fn set_where(&mut self, level: usize, lit: &Lit, field: Field, at_most_one: bool) {
        let Level { values, sets, .. } = &mut self.levels[level];
        for &(lo, hi) in lit.values.intervals() {
            for set in &mut sets[values.partition_point(|&v| v < lo)..values.partition_point(|&v| v <= hi)] {
                set.take_if(|flags| {
                    flags.iter().any(|flags| flags.word == field.word && flags.strict >> field.shift & 1 == 1)
                });
                set.iter_mut().for_each(|flags| raise(flags, field, at_most_one));
            }
        }
    }

    fn count(&mut self, stages: &[SumLevel], field: Field, wants_inside: bool) {
        let last_guard = stages.iter().rposition(|stage| stage.guard.is_some()).unwrap_or(0);
        for (at, stage) in stages.iter().enumerate() {
            let level = &mut self.levels[stage.level];
            let weight = |&value: &i64| {
                (!stage.guard.is_some_and(|lit| lit.values.contains(value))).then(|| stage.weight(value) as i64)
            };
            level.counters.push(Counter {
                field,
                bases: (at.checked_sub(1).map(|before| stages[before].undecided.0 as i64), stage.undecided.0 as i64),
                weights: level.values.iter().map(weight).collect(),
                rest: stage.rest as i64,
                bounds: (stage.bounds.0 as i64, stage.bounds.1 as i64),
                wants_inside,
                may_yet_be_lifted: at < last_guard,
            });
        }
    }
}

impl Tracker<'_> {
    fn bits(&self) -> Result<u32> {
        let Tracker::Sum { stages, .. } = self else { return Ok(1) };
        if stages.iter().any(|stage| stage.total >= 1 << 61) {
            return declined("a sum is too large for the diagram");
        }
        Ok((stages.iter().map(SumLevel::width).max().unwrap_or(0) as u64 + OPEN - 1).ilog2() + 1)
    }
}

/// Each with its first and last level.
fn trackers<'a>(flat: &Flat, order: &[Var], constraints: &[&'a Constraint]) -> Vec<((usize, usize), Tracker<'a>)> {
    let places = positions(order);
    let flag = |lits: Vec<Lit>, at_most_one, at_least_one| {
        let lits: Vec<(usize, Lit)> =
            lits.into_iter().map(|lit| (places.get(&lit.var).copied().unwrap_or(0), lit)).collect();
        let levels = || lits.iter().map(|lit| lit.0);
        ((levels().min().unwrap_or(0), levels().max().unwrap_or(0)), Tracker::Flag { lits, at_most_one, at_least_one })
    };
    let mut trackers = Vec::new();
    for constraint in constraints {
        match &constraint.relation {
            Relation::False => trackers.push(flag(constraint.guard.clone(), false, true)),
            Relation::Global(_) => {
                let views = constraint.basic_global();
                let mut supports = supports(flat, views);
                let is_tight = supports.len() <= views.len();
                // A member that is a constant takes its value at the first level, whatever happens there.
                for lit in supports.iter_mut().flat_map(|support| &mut support.1).filter(|lit| lit.var == Var::ZERO) {
                    *lit = Lit { var: order[0], values: flat.domain(order[0]).clone() };
                }
                trackers.extend(
                    supports
                        .into_iter()
                        .filter(|support| is_tight || support.1.len() > 1)
                        .map(|support| flag(support.1, true, is_tight)),
                );
            }
            relation => {
                let stages = stages(flat, constraint, &places);
                let span = (stages[0].level, stages[stages.len() - 1].level);
                trackers.push((span, Tracker::Sum { stages, wants_inside: matches!(relation, Relation::Sum { .. }) }));
            }
        }
    }
    trackers
}
