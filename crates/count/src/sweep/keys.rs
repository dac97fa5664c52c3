//! A state's key: what the open constraints still need, packed into words, and how each value changes it.
//!
//! A clause takes one bit (it is met), and so does each value of an `all_different` (it is taken). A sum takes a
//! counter, and a graph a slot for each node of its frontier. A field is zero before its constraint opens and after it
//! closes, so later ones can use the same bits. The first key is zero, and the last ones hold only the measure.

use super::frontier::{Fields, Step};
use super::symmetry::{self, Class, Group};
use super::trackers::{Memory, Tracker, trackers};
use crate::budget::{Budget, Result, declined};
use crate::structure::excesses;
use crate::sums::SumLevel;
use cmodel_encode::flat::{Constraint, Flat, Lit, Term, Var};
use cmodel_work::Stop;
use cmodel_work::states::{Field, Packing};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// With this many constraints open at once there is no hope.
const MOST_WORDS: usize = 128;
const TOO_WIDE: Stop =
    Stop::Exhausted("too many constraints are open at once for the diagram, whatever its memory; try another back end");
const MOST_VALUES: u128 = 1 << 20;
/// In a larger model, the search for symmetries would take too long.
const MOST_ENTRIES_TO_MERGE: usize = 200_000;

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
        let inside = lo <= sum && sum + self.rest <= hi;
        let outside = hi < sum || sum + self.rest < lo;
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
        flags.bits |= bit;
        flags.strict |= if strict { bit } else { 0 };
    }
}

pub struct Level {
    pub values: Vec<i64>,
    /// For each value; `None` if it clashes with itself.
    sets: Vec<Option<Vec<Flags>>>,
    closes: Vec<Flags>,
    counters: Vec<Counter>,
    frontiers: Vec<Step>,
    /// What each value adds to the measure.
    measure: Option<(Field, Vec<i64>)>,
    /// What is interchangeable after this level.
    pub groups: Vec<Group>,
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
        if let Some((field, weights)) = &self.measure {
            field.set(key, field.get(key) + weights[rank] as u64);
        }
        self.frontiers.iter().all(|step| step.apply(key, rank))
    }

    /// Changes a key into one that has as many completions, and that symmetric keys share.
    #[inline]
    pub fn sort(&self, key: &mut [u64]) {
        for group in self.groups.iter() {
            group.sort(key);
        }
    }

    pub fn ticks_per_edge(&self) -> usize {
        let frontiers: usize = self.frontiers.iter().map(Step::ticks).sum();
        6 + self.counters.len() + frontiers + self.groups.iter().map(Group::ticks).sum::<usize>()
    }
}

pub struct Keys {
    pub words: usize,
    pub levels: Vec<Level>,
    /// The field of the measure, and the value that its zero stands for.
    measure: (Field, i128),
    /// The most partial sums of any counter that can be swapped with two others or more, which is more than tables hold.
    pub widest_merged_sum: i128,
}

/// For each counter that can be swapped, the greatest need of any like it. They all count down from that.
fn shared_scales(trackers: &[Tracker], classes: &[Class]) -> FxHashMap<usize, i128> {
    let members = || classes.iter().flat_map(Class::trackers);
    let mut greatest = FxHashMap::default();
    for at in members() {
        let need: &mut i128 = greatest.entry(trackers[at].signature(at)).or_default();
        *need = trackers[at].anchor().max(*need);
    }
    members().map(|at| (at, greatest[&trackers[at].signature(at)])).collect()
}

fn bits_for(greatest: i128) -> u32 {
    greatest.max(1).ilog2() + 1
}

impl Keys {
    /// With `merges`, the levels can [sort](Level::sort) keys where the constraints are symmetric.
    pub fn new(
        flat: &Flat,
        order: &[Var],
        (constraints, measure): (&[&Constraint], &[Term]),
        merges: bool,
        budget: &mut Budget,
    ) -> Result<Keys> {
        if order.iter().any(|&var| flat.domain(var).size() > MOST_VALUES) {
            return declined(
                "the diagram tries every value of a variable or intermediate result, and one has over a million",
            );
        }
        let size = |var: Var| flat.domain(var).size() as usize;
        let entries: usize = order.iter().copied().chain(constraints.iter().flat_map(|c| c.vars())).map(size).sum();
        budget.spend(8 * entries)?;
        budget.hold(32 * entries)?;
        let trackers = trackers(flat, order, constraints, measure).ok_or(TOO_WIDE)?;
        let is_too_large =
            |tracker: &Tracker| matches!(&tracker.memory, Memory::Sum { stages, .. } if stages[0].total >= 1 << 61);
        if trackers.iter().any(is_too_large) {
            return declined("a sum is too large for the diagram");
        }
        let values: Vec<Vec<i64>> = order.iter().map(|&var| flat.domain(var).values().collect()).collect();
        let classes =
            if merges && entries < MOST_ENTRIES_TO_MERGE { symmetry::classes(&trackers, &values) } else { Vec::new() };
        let scales = shared_scales(&trackers, &classes);
        let (least, most) = flat.bounds(measure);
        let (words, fields) = allocate(&trackers, &scales, most - least, budget)?;
        let first_fields: Vec<Field> = fields.iter().map(|fields| fields[0]).collect();
        let level = |(at, values): (usize, Vec<i64>)| Level {
            sets: vec![Some(Vec::new()); values.len()],
            values,
            closes: Vec::new(),
            counters: Vec::new(),
            frontiers: Vec::new(),
            measure: None,
            groups: classes.iter().flat_map(|class| class.groups_after(at, &trackers, &first_fields)).collect(),
        };
        let levels = values.into_iter().enumerate().map(level).collect();
        let of_large_classes = classes.iter().filter(|class| class.size() > 2).flat_map(Class::trackers);
        let widest_merged_sum = of_large_classes.map(|at| scales[&at]).max().unwrap_or(0);
        let mut keys = Keys { words, levels, measure: (Field::default(), least), widest_merged_sum };
        for (at, (tracker, fields)) in trackers.into_iter().zip(fields).enumerate() {
            keys.track(tracker, &fields, scales.get(&at).copied());
        }
        Ok(keys)
    }

    pub fn follow_graphs(&self) -> bool {
        self.levels.iter().any(|level| !level.frontiers.is_empty())
    }

    pub fn merge_states(&self) -> bool {
        self.levels.iter().any(|level| !level.groups.is_empty())
    }

    /// The value of the measure in a key after the last level.
    pub fn measured(&self, key: &[u64]) -> i128 {
        self.measure.1 + i128::from(self.measure.0.get(key))
    }

    fn track(&mut self, tracker: Tracker, fields: &[Field], scale: Option<i128>) {
        let field = fields[0];
        let shared_base = scale.map(|scale| tracker.anchor() - scale);
        match tracker.memory {
            Memory::Flag { lits, at_most_one, at_least_one } => {
                for (level, lit) in lits.iter() {
                    self.set_where(*level, lit, field, at_most_one);
                }
                raise(&mut self.levels[tracker.last].closes, field, at_least_one);
            }
            Memory::Sum { stages, wants_inside } => self.count(&stages, field, wants_inside, shared_base),
            Memory::Frontier(schedule) => {
                let fields = Fields { status: field, is_negated: fields[1], slots: fields[2..].to_vec() };
                for (level, step) in schedule.into_steps(fields) {
                    self.levels[level].frontiers.push(step);
                }
            }
            Memory::Measure(terms) => {
                self.measure.0 = field;
                for (level, term) in terms {
                    self.levels[level].measure = Some((field, excesses(Some(term), &self.levels[level].values)));
                }
            }
        }
    }

    fn set_where(&mut self, level: usize, lit: &Lit, field: Field, at_most_one: bool) {
        let Level { values, sets, .. } = &mut self.levels[level];
        for &(lo, hi) in lit.values.intervals() {
            for set in &mut sets[values.partition_point(|&v| v < lo)..values.partition_point(|&v| v <= hi)] {
                set.take_if(|flags| {
                    flags.iter().any(|flags| flags.word == field.word && flags.strict >> field.shift & 1 == 1)
                });
                for flags in set.iter_mut() {
                    raise(flags, field, at_most_one);
                }
            }
        }
    }

    fn count(&mut self, stages: &[SumLevel], field: Field, wants_inside: bool, shared_base: Option<i128>) {
        let last_unless = stages.iter().rposition(|stage| stage.unless.is_some()).unwrap_or(0);
        let base = |at: usize| shared_base.unwrap_or(stages[at].undecided.0) as i64;
        // A need that was swapped in may lie beyond what this sum could reach, so a bound that does not bind must go.
        let (lo, hi) = stages[0].bounds;
        let total = stages[0].total;
        let bounds = (if lo == 0 { i64::MIN } else { lo as i64 }, if hi == total { i64::MAX } else { hi as i64 });
        for (at, stage) in stages.iter().enumerate() {
            let level = &mut self.levels[stage.level];
            level.counters.push(Counter {
                field,
                bases: (at.checked_sub(1).map(base), base(at)),
                weights: level.values.iter().map(|&value| stage.effect(value)).collect(),
                rest: stage.rest as i64,
                bounds,
                wants_inside,
                may_yet_be_lifted: at < last_unless,
            });
        }
    }
}

/// The length of a key, and each tracker's fields. `span` is that of the measure.
fn allocate(
    trackers: &[Tracker],
    scales: &FxHashMap<usize, i128>,
    span: i128,
    budget: &mut Budget,
) -> Result<(usize, Vec<Vec<Field>>)> {
    let mut packing = Packing::default();
    let mut all = Vec::<Vec<Field>>::new();
    let mut by_end = BinaryHeap::<Reverse<(usize, usize)>>::new();
    for (at, tracker) in trackers.iter().enumerate() {
        budget.spend(20)?;
        while let Some(&Reverse((_, closed))) = by_end.peek().filter(|open| open.0.0 < tracker.first) {
            for &field in all[closed].iter() {
                packing.free(field);
            }
            by_end.pop();
        }
        let widths = match &tracker.memory {
            Memory::Flag { .. } => vec![1],
            Memory::Sum { stages, .. } => {
                let own = || stages.iter().map(SumLevel::width).max().unwrap_or(0) - 1;
                vec![bits_for(i128::from(OPEN) + scales.get(&at).copied().unwrap_or_else(own))]
            }
            Memory::Frontier(schedule) => [vec![2, 1], vec![schedule.bits_per_slot(); schedule.slots]].concat(),
            Memory::Measure(_) => vec![bits_for(span)],
        };
        all.push(widths.into_iter().map(|bits| packing.allocate(bits)).collect());
        by_end.push(Reverse((tracker.last, at)));
        if packing.words() > MOST_WORDS {
            return Err(TOO_WIDE.into());
        }
    }
    Ok((packing.words(), all))
}
