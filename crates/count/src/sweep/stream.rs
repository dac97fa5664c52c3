//! Counts paths with only two layers in memory, and can be put aside between any two.
//!
//! A layer is a list of records: a key, then the number of paths to it, lowest word first. Successors are sorted into
//! shards by their hash and merged shard by shard, which keeps each table in the cache and the threads apart.

use super::keys::{Keys, Level};
use crate::budget::{Budget, Result};
use crate::distribution::Distribution;
use cmodel_work::Ticks;
use cmodel_work::progress::Activity;
use cmodel_work::threads::on_each;
use num_bigint::BigUint;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

const EDGES_PER_SHARD: usize = 8192;
const MOST_SHARDS: usize = 512;
/// So many edges are followed before their ends are merged.
const EDGES_PER_BATCH: usize = 1 << 18;
const EDGES_FOR_THREADS: usize = 20_000;
/// Where a state stands for this many partial assignments, no search would get as far in the same time.
const MERGING_THAT_PAYS: u128 = 1 << 12;
/// A search sees late that a graph has gone wrong, so there far less is enough.
const MERGING_THAT_PAYS_ON_GRAPHS: u128 = 4;
/// A lower bound is worked out when a layer first has this many states, and again each time that it has grown much.
const STATES_FOR_A_BOUND: usize = 150_000;
const STATES_PER_BOUNDING_STATE: usize = 256;

#[derive(Clone, Copy)]
struct Format {
    words: usize,
    limbs: usize,
}

impl Format {
    fn stride(self) -> usize {
        self.words + self.limbs
    }
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0, |hash: u64, &word| {
        let product = u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Records with distinct keys, and an open-addressed index of them.
#[derive(Default)]
// Neighbours belong to different threads, and must not share a cache line.
#[repr(align(128))]
struct Shard {
    records: Vec<u64>,
    /// One more than a record's number, or zero.
    index: Vec<u32>,
    top_total: u128,
}

impl Shard {
    fn make_room(&mut self, more: usize, format: Format) {
        let needed = 2 * (self.records.len() + more) / format.stride();
        if self.index.len() > needed {
            return;
        }
        self.index.clear();
        self.index.resize((needed + 1).next_power_of_two(), 0);
        let mask = self.index.len() - 1;
        for (number, record) in (1..).zip(self.records.chunks_exact(format.stride())) {
            let mut at = hash(&record[..format.words]) as usize & mask;
            while self.index[at] != 0 {
                at = (at + 1) & mask;
            }
            self.index[at] = number;
        }
    }

    #[inline(always)]
    fn merge(&mut self, arrivals: &[u64], format: Format) {
        let words = format.words;
        let stride = format.stride();
        let mask = self.index.len() - 1;
        let mut fresh = (self.records.len() / stride) as u32;
        let mut top_total = 0;
        for arrival in arrivals.chunks_exact(stride) {
            // The lower limbs carry one at most.
            top_total += u128::from(arrival[stride - 1]) + 1;
            let mut at = hash(&arrival[..words]) as usize & mask;
            loop {
                let Some(number) = self.index[at].checked_sub(1) else {
                    fresh += 1;
                    self.index[at] = fresh;
                    self.records.extend_from_slice(arrival);
                    break;
                };
                let (key, count) = self.records[number as usize * stride..][..stride].split_at_mut(words);
                if key.iter().zip(arrival).all(|(a, b)| a == b) {
                    let mut carry = 0;
                    for (limb, &more) in count.iter_mut().zip(&arrival[words..]) {
                        let sum = u128::from(*limb) + u128::from(more) + carry;
                        *limb = sum as u64;
                        carry = sum >> 64;
                    }
                    break;
                }
                at = (at + 1) & mask;
            }
        }
        self.top_total += top_total;
    }
}

/// Follows every edge of some records, and files the new ones by shard. Their counts may have one more limb.
#[inline(always)]
fn expand(level: &Level, records: &[u64], old_stride: usize, new: Format, buckets: &mut [Vec<u64>]) {
    let mut record = vec![0; new.stride()];
    let mask = buckets.len() - 1;
    let record = &mut record[..new.stride()];
    for old in records.chunks_exact(old_stride) {
        for (at, limb) in record.iter_mut().enumerate().skip(new.words) {
            *limb = old.get(at).copied().unwrap_or(0);
        }
        for rank in 0..level.values.len() {
            let key = &mut record[..new.words];
            key.copy_from_slice(&old[..new.words]);
            if level.apply(key, rank) {
                level.sort(key);
                buckets[(hash(key) >> 48) as usize & mask].extend_from_slice(record);
            }
        }
    }
}

/// Runs a body with the commonest formats as constants, so that their copies and comparisons are unrolled.
macro_rules! specialised {
    ($format:ident, $body:expr) => {
        specialised!($format, $body, (1, 1), (1, 2), (2, 1), (2, 2), (2, 3), (3, 1), (3, 2))
    };
    ($format:ident, $body:expr, $(($words:literal, $limbs:literal)),*) => {
        match ($format.words, $format.limbs) {
            $(($words, $limbs) => {
                let $format = Format { words: $words, limbs: $limbs };
                $body
            })*
            _ => $body,
        }
    };
}

struct Layer {
    format: Format,
    shards: Vec<Vec<u64>>,
    /// The sum of the highest limbs of the counts, or a little more.
    top_total: u128,
}

/// Memory that is used again from level to level.
#[derive(Default)]
struct Scratch {
    /// For each thread, a bucket for each shard.
    buckets: Vec<Vec<Vec<u64>>>,
    shards: Vec<Shard>,
}

/// Does each of so many tasks once. Each thread has one of the `workers` to itself.
fn share_out<W: Send>(workers: &mut [W], tasks: usize, work: impl Fn(&mut W, usize) + Sync) {
    let threads = workers.len();
    let next = AtomicUsize::new(0);
    let workers = Mutex::new(workers.iter_mut());
    on_each(threads, || {
        let Some(worker) = lock(&workers).next() else { return };
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&task| task < tasks);
        for task in std::iter::from_fn(claim) {
            work(worker, task);
        }
    });
}

impl Layer {
    fn records(&self) -> impl Iterator<Item = &[u64]> {
        self.shards.iter().flat_map(|shard| shard.chunks_exact(self.format.stride()))
    }

    fn states(&self) -> usize {
        self.shards.iter().map(Vec::len).sum::<usize>() / self.format.stride()
    }

    fn advance(&mut self, level: &Level, scratch: &mut Scratch, budget: &mut Budget) -> Result<()> {
        let old = self.format;
        let states = self.states();
        let fan = level.values.len();
        // No count of the next layer is more than all of this one together, times the fan.
        let may_overflow = (self.top_total + states as u128) * fan as u128 > u64::MAX.into();
        let format = Format { limbs: old.limbs + usize::from(may_overflow), ..old };
        let edges = states.saturating_mul(fan);
        let shard_count = (edges / EDGES_PER_SHARD).clamp(1, MOST_SHARDS).next_power_of_two();
        let threads = if edges < EDGES_FOR_THREADS { 1 } else { budget.context.resources.jobs };
        scratch.shards.resize_with(shard_count, Shard::default);
        scratch.buckets.resize_with(threads, Vec::new);
        for buckets in scratch.buckets.iter_mut() {
            buckets.resize_with(shard_count, Vec::new);
        }
        let shards: Vec<Mutex<&mut Shard>> = scratch.shards.iter_mut().map(Mutex::new).collect();
        let states_per_task = (EDGES_PER_SHARD / fan).max(1);
        let tasks: Vec<&[u64]> =
            self.shards.iter().flat_map(|shard| shard.chunks(states_per_task * old.stride())).collect();
        for batch in tasks.chunks((EDGES_PER_BATCH / (states_per_task * fan)).max(1)) {
            budget.context.check_interrupt()?;
            // Vectors that grow leave up to half of their room unused.
            let stored = shards.iter().map(|shard| lock(shard).records.len()).sum::<usize>() / format.stride();
            let arriving = (batch.len() * states_per_task).min(states) * fan;
            budget.fit((states + stored + arriving).saturating_mul(12 * format.stride() + 8))?;
            share_out(&mut scratch.buckets, batch.len(), |buckets, task| {
                specialised!(format, expand(level, batch[task], old.stride(), format, buckets))
            });
            share_out(&mut vec![(); threads], shard_count, |(), number| {
                let mut shard = lock(&shards[number]);
                let arrivals = scratch.buckets.iter().map(|all| &all[number]);
                shard.make_room(arrivals.clone().map(Vec::len).sum(), format);
                for arrivals in arrivals {
                    specialised!(format, shard.merge(arrivals, format));
                }
            });
            scratch.buckets.iter_mut().flatten().for_each(Vec::clear);
        }
        self.shards.resize_with(shard_count, Vec::new);
        for (records, shard) in self.shards.iter_mut().zip(&mut scratch.shards) {
            std::mem::swap(records, &mut shard.records);
            shard.records.clear();
            shard.index.clear();
        }
        self.format = format;
        self.top_total = scratch.shards.iter_mut().map(|shard| std::mem::take(&mut shard.top_total)).sum();
        Ok(())
    }

    /// Half are the states with the most paths. Those tend to be hard to complete, so the other half are those with
    /// the least left open.
    fn most_promising(&self, most: usize) -> Layer {
        let mut records: Vec<&[u64]> = self.records().collect();
        if records.len() > most {
            // The keys break ties, so that the choice does not depend on the threads.
            let by_paths = |a: &&[u64], b: &&[u64]| b.iter().rev().cmp(a.iter().rev());
            let open = |record: &[u64]| record[..self.format.words].iter().map(|word| word.count_ones()).sum::<u32>();
            records.select_nth_unstable_by(most / 2, by_paths);
            records[most / 2..]
                .select_nth_unstable_by(most / 2, |a, b| open(a).cmp(&open(b)).then_with(|| by_paths(a, b)));
            records.truncate(most);
        }
        Layer { shards: vec![records.concat()], ..*self }
    }

    fn count_of(&self, record: &[u64]) -> BigUint {
        BigUint::new(record[self.format.words..].iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
    }
}

pub struct Stream {
    keys: Keys,
    /// How many levels have been swept.
    done: usize,
    /// What they took.
    ticks: usize,
    layer: Layer,
    states_for_next_bound: usize,
}

impl Stream {
    pub fn new(keys: Keys) -> Stream {
        let start = [vec![0; keys.words], vec![1]].concat();
        let layer = Layer { format: Format { words: keys.words, limbs: 1 }, shards: vec![start], top_total: 1 };
        Stream { keys, done: 0, ticks: 0, layer, states_for_next_bound: STATES_FOR_A_BOUND }
    }

    /// Goes on to the end, if the effort lasts. On the way, `at_least` is told of lower bounds on the total.
    pub fn run(&mut self, budget: &mut Budget, at_least: &dyn Fn(BigUint)) -> Result<Distribution> {
        let mut scratch = Scratch::default();
        let paying = if self.keys.follow_graphs() { MERGING_THAT_PAYS_ON_GRAPHS } else { MERGING_THAT_PAYS };
        while let Some(level) = self.keys.levels.get(self.done) {
            let states = self.layer.states();
            if states >= self.states_for_next_bound {
                self.states_for_next_bound = 4 * states;
                at_least(self.lower_bound(states / STATES_PER_BOUNDING_STATE, budget)?);
            }
            let ticks = states
                .saturating_mul(level.values.len() * (level.ticks_per_edge() + self.layer.format.stride()))
                .saturating_add(50);
            let merges_well = self.layer.format.limbs > 1 || self.layer.top_total > paying * states as u128;
            // With a third of the work done, as far as this layer's width can tell, it is best to finish.
            let to_come = ticks.saturating_mul(self.keys.levels.len() - self.done);
            let is_well_on = to_come <= self.ticks.saturating_mul(2);
            budget.spend(match merges_well {
                true if is_well_on && budget.discount > 1 => 0,
                true => ticks / budget.discount,
                false => ticks,
            })?;
            // No other method merges the states of a graph, so one that does it well need not give way.
            let is_unrivalled = merges_well && self.keys.follow_graphs();
            if !is_well_on && !is_unrivalled {
                (budget.pause)(self.ticks.saturating_add(to_come) as Ticks)?;
            }
            self.ticks = self.ticks.saturating_add(ticks);
            if states >= EDGES_FOR_THREADS {
                budget.context.progress.doing(Activity::Layer { done: self.done, of: self.keys.levels.len(), states });
            }
            self.layer.advance(level, &mut scratch, budget)?;
            self.done += 1;
            budget.widest = budget.widest.max(self.layer.states());
        }
        let mut counts = Distribution::default();
        for record in self.layer.records() {
            counts.add(self.keys.measured(record), self.layer.count_of(record));
        }
        Ok(counts)
    }

    /// The paths that pass only through so many states of each layer, as in a restricted decision diagram.
    fn lower_bound(&self, width: usize, budget: &mut Budget) -> Result<BigUint> {
        let mut layer = self.layer.most_promising(width);
        let mut scratch = Scratch::default();
        for level in &self.keys.levels[self.done..] {
            layer.advance(level, &mut scratch, budget)?;
            layer = layer.most_promising(width);
        }
        Ok(layer.records().map(|record| layer.count_of(record)).sum())
    }
}
