//! Pseudo-polynomial dynamic programming, as for a knapsack with two dimensions.
//!
//! Up to two long sums are left out of the keys. Each state then has a table over their partial sums, and an edge adds
//! one table to another with a shift. A table is cut down to the window of partial sums that can both be reached from
//! the start and be completed. With no such sum, each table is one cell.

use crate::budget::Budget;
use crate::budget::Result;

use super::skeleton::Layer;
use crate::sums::{positions, stages};
use cmodel_encode::flat::{Constraint, Flat, Relation, Term, Var};
use cmodel_work::Stop;
use std::ops::Range;
use std::sync::Mutex;

/// The partial sum of each dense sum, or what a value adds to them.
pub type PartialSums = [i32; 2];

/// Below this, a sum costs less in the key.
pub const LEAST_WIDTH: i128 = 16;
/// From here on a layer is worth several threads.
const CELLS_FOR_THREADS: usize = 100_000;

#[derive(Clone, Copy)]
struct Window {
    lo: PartialSums,
    hi: PartialSums,
}

impl Window {
    const EMPTY: Window = Window { lo: [1 << 29; 2], hi: [-(1 << 29); 2] };

    fn is_empty(self) -> bool {
        self.lo[0] > self.hi[0] || self.lo[1] > self.hi[1]
    }

    fn length(self, axis: usize) -> usize {
        if self.is_empty() { 0 } else { (self.hi[axis] - self.lo[axis] + 1) as usize }
    }

    fn shifted(self, by: PartialSums, sign: i32) -> Window {
        let shift = |point: PartialSums| [point[0] + sign * by[0], point[1] + sign * by[1]];
        Window { lo: shift(self.lo), hi: shift(self.hi) }
    }

    fn meet(self, other: Window) -> Window {
        Window {
            lo: [0, 1].map(|axis| self.lo[axis].max(other.lo[axis])),
            hi: [0, 1].map(|axis| self.hi[axis].min(other.hi[axis])),
        }
    }

    fn cover(&mut self, other: Window) {
        if !other.is_empty() {
            self.lo = [0, 1].map(|axis| self.lo[axis].min(other.lo[axis]));
            self.hi = [0, 1].map(|axis| self.hi[axis].max(other.hi[axis]));
        }
    }

    fn index(self, point: PartialSums) -> usize {
        (point[0] - self.lo[0]) as usize * self.length(1) + (point[1] - self.lo[1]) as usize
    }
}

/// Roughly log2 of the ways to give the terms their weights. In an `all_different`, each leaves the next a value less.
fn log_assignments(flat: &Flat, terms: &[Term], constraints: &[&Constraint]) -> f64 {
    let mut taken = vec![0; terms.len()];
    for group in constraints.iter().filter(|constraint| constraint.all_different().is_some()) {
        let members = group.vars().filter_map(|var| terms.binary_search_by_key(&var, |term| term.var).ok());
        for (earlier, member) in (0..).zip(members) {
            taken[member] = taken[member].max(earlier);
        }
    }
    let choices = |(term, taken): (&Term, u128)| term.most_classes(flat.domain(term.var)).saturating_sub(taken).max(1);
    terms.iter().zip(taken).map(|term| (choices(term) as f64).log2()).sum()
}

/// The positions in `constraints` of the sums that are better kept in tables: they span most of the levels, and have
/// many partial sums, but so few for their terms that most of them occur.
pub fn dense_sums(flat: &Flat, order: &[Var], constraints: &[&Constraint]) -> Vec<usize> {
    let places = positions(order);
    let mut found = Vec::new();
    for (at, constraint) in constraints.iter().enumerate() {
        let Relation::Sum { terms, .. } = &constraint.relation else { continue };
        if !constraint.unless.is_empty() || terms.len() < 5 || 2 * terms.len() < order.len() {
            continue;
        }
        let stages = stages(flat, constraint, &places);
        let width = stages.iter().map(|stage| stage.width()).max().unwrap_or(0);
        let bits = log_assignments(flat, terms, constraints);
        found.extend((width >= LEAST_WIDTH && stages[0].total < 1 << 28).then_some((width, at, bits)));
    }
    found.sort_by_key(|sum| -sum.0);
    let mut log_cells = 0.0;
    let is_full = |&(width, _, bits): &(i128, usize, f64)| {
        log_cells += (width as f64).log2();
        log_cells <= 0.5 * bits + 6.0
    };
    found.into_iter().take(2).take_while(is_full).map(|sum| sum.1).collect()
}

/// Where the tables of one level lie among its cells.
struct Offsets {
    windows: Vec<Window>,
    /// One more than there are states.
    starts: Vec<usize>,
}

pub struct Tables {
    pub layers: Vec<Layer>,
    /// For each level and value. Both are empty if no sum is dense.
    shifts: Vec<Vec<PartialSums>>,
    offsets: Vec<Offsets>,
}

impl Tables {
    pub fn new(
        flat: &Flat,
        order: &[Var],
        layers: Vec<Layer>,
        dense: &[&Constraint],
        budget: &mut Budget,
    ) -> Result<Tables> {
        let mut tables = Tables { layers, shifts: Vec::new(), offsets: Vec::new() };
        if dense.is_empty() {
            return Ok(tables);
        }
        tables.shifts = tables.layers.iter().map(|layer| vec![[0; 2]; layer.fan]).collect();
        let mut end = Window { lo: [0; 2], hi: [0; 2] };
        // The widest sum runs along the rows, where the additions are fastest.
        for (axis, sum) in [1, 0].into_iter().zip(dense) {
            for stage in stages(flat, sum, &positions(order)) {
                let shifts = tables.shifts[stage.level].iter_mut().zip(flat.domain(order[stage.level]).values());
                for (shift, value) in shifts {
                    shift[axis] = stage.weight(value) as i32;
                }
                end.lo[axis] = stage.bounds.0 as i32;
                end.hi[axis] = stage.bounds.1 as i32;
            }
        }
        budget.hold(tables.layers.iter().map(|layer| 24 * layer.targets).sum())?;
        budget.spend(tables.layers.iter().map(|layer| 3 * layer.edges.len()).sum())?;
        for windows in tables.windows(end) {
            let mut starts = vec![0usize];
            for window in &windows {
                let end = window
                    .length(0)
                    .checked_mul(window.length(1))
                    .and_then(|cells| cells.checked_add(starts[starts.len() - 1]));
                starts.push(end.filter(|&end| end <= budget.context.resources.memory).ok_or(Stop::OutOfMemory)?);
            }
            budget.largest_table = budget.largest_table.max(starts[windows.len()]);
            tables.offsets.push(Offsets { windows, starts });
        }
        let bits: u32 = order.iter().map(|&var| flat.domain(var).size().ilog2()).sum();
        (budget.pause)((tables.ticks() as u64).saturating_mul(1 + u64::from(bits) / 64))?;
        Ok(tables)
    }

    fn windows(&self, end: Window) -> Vec<Vec<Window>> {
        let levels = self.layers.len();
        let mut all: Vec<Vec<Window>> = vec![vec![Window { lo: [0; 2], hi: [0; 2] }]];
        let anything = Window { lo: Window::EMPTY.hi, hi: Window::EMPTY.lo };
        all.extend(self.layers.iter().map(|layer| vec![anything; layer.targets]));
        all[levels].fill(end);
        let forwards = |all: &mut Vec<Vec<Window>>| {
            for (level, layer) in self.layers.iter().enumerate() {
                let mut reached = vec![Window::EMPTY; layer.targets];
                for (state, window) in all[level].iter().enumerate().filter(|(_, window)| !window.is_empty()) {
                    for (rank, target) in layer.from(state) {
                        reached[target].cover(window.shifted(self.shifts[level][rank], 1).meet(all[level + 1][target]));
                    }
                }
                all[level + 1] = reached;
            }
        };
        forwards(&mut all);
        for (level, layer) in self.layers.iter().enumerate().rev() {
            for state in 0..layer.states() {
                let mut useful = Window::EMPTY;
                for (rank, target) in layer.from(state).filter(|&(_, target)| !all[level + 1][target].is_empty()) {
                    useful.cover(all[level + 1][target].shifted(self.shifts[level][rank], -1).meet(all[level][state]));
                }
                all[level][state] = useful;
            }
        }
        forwards(&mut all);
        all
    }

    /// How many cells a level has. The one after the last has only cells that are solutions.
    pub fn cells(&self, level: usize) -> usize {
        match (self.offsets.get(level), level.checked_sub(1)) {
            (Some(offsets), _) => offsets.starts[offsets.windows.len()],
            (None, Some(before)) => self.layers[before].targets,
            (None, None) => 1,
        }
    }

    /// The cell of a state and partial sums, if they can be part of a solution.
    #[inline]
    pub fn cell(&self, level: usize, state: usize, point: PartialSums) -> Option<usize> {
        let Some(offsets) = self.offsets.get(level) else { return Some(state) };
        let window = offsets.windows[state];
        (!window.meet(Window { lo: point, hi: point }).is_empty()).then(|| offsets.starts[state] + window.index(point))
    }

    #[inline]
    pub fn moved(&self, level: usize, rank: usize, point: PartialSums) -> PartialSums {
        self.shifts.get(level).map_or(point, |shifts| [point[0] + shifts[rank][0], point[1] + shifts[rank][1]])
    }

    /// The cells of a state.
    pub fn cells_of(&self, level: usize, state: usize) -> Range<usize> {
        self.offsets.get(level).map_or(state..state + 1, |offsets| offsets.starts[state]..offsets.starts[state + 1])
    }

    /// Visits the edges between a level's cells and the next one's, in runs of neighbours: each with its rank, its
    /// first cell here and there, and its length.
    pub fn each_run(&self, level: usize, mut visit: impl FnMut(usize, usize, usize, usize)) {
        let layer = &self.layers[level];
        for (state, (rank, target)) in (0..layer.states()).flat_map(|at| layer.from(at).map(move |edge| (at, edge))) {
            let [here, there, ..] = self.offsets.get(level..).unwrap_or(&[]) else {
                visit(rank, state, target, 1);
                continue;
            };
            if there.windows[target].is_empty() {
                continue;
            }
            let window = here.windows[state];
            let source = there.windows[target].shifted(self.shifts[level][rank], -1);
            let shared = window.meet(source);
            for first in (shared.lo[0]..).take(shared.length(0)).map(|row| [row, shared.lo[1]]) {
                let from = here.starts[state] + window.index(first);
                let to = there.starts[target] + source.index(first);
                visit(rank, from, to, shared.length(1));
            }
        }
    }

    /// The work in one sweep over all levels.
    pub fn ticks(&self) -> usize {
        let per_cell = |layer: &Layer| if self.offsets.is_empty() { 8 * layer.fan } else { layer.fan };
        self.layers
            .iter()
            .enumerate()
            .map(|(level, layer)| self.cells(level).saturating_mul(per_cell(layer)) / 16)
            .fold(0, usize::saturating_add)
    }

    /// Works out a level's cells from the next one's. Each starts as `start`, and is folded with the cell at the
    /// end of each of its edges and that edge's rank.
    pub fn sweep<T: Copy + Send + Sync>(
        &self,
        level: usize,
        (next, cells): (&[T], &mut [T]),
        budget: &Budget,
        start: T,
        fold: impl Fn(T, T, usize) -> T + Sync,
    ) -> Result<()> {
        let layer = &self.layers[level];
        let context = budget.context;
        let [here, there, ..] = self.offsets.get(level..).unwrap_or(&[]) else {
            for (state, cell) in cells.iter_mut().enumerate() {
                *cell = layer.from(state).fold(start, |so_far, (rank, target)| fold(so_far, next[target], rank));
            }
            return Ok(context.check_interrupt()?);
        };
        let fill = |state: usize, table: &mut [T]| {
            let window = here.windows[state];
            table.fill(start);
            for (rank, target) in layer.from(state).filter(|&(_, target)| !there.windows[target].is_empty()) {
                let source = there.windows[target].shifted(self.shifts[level][rank], -1);
                let shared = window.meet(source);
                for row in (shared.lo[0]..).take(shared.length(0)) {
                    let from = &next[there.starts[target] + source.index([row, shared.lo[1]])..][..shared.length(1)];
                    let to = &mut table[window.index([row, shared.lo[1]])..][..from.len()];
                    for (to, &from) in to.iter_mut().zip(from) {
                        *to = fold(*to, from, rank);
                    }
                }
            }
        };
        let threads = if cells.len() < CELLS_FOR_THREADS { 1 } else { context.resources.jobs };
        let mut rest = cells;
        let tables =
            here.starts.windows(2).map(move |ends| rest.split_off_mut(..ends[1] - ends[0]).unwrap_or_default());
        let queue = Mutex::new(tables.enumerate().filter(|(_, table)| !table.is_empty()));
        let work = || {
            let mut batch = Vec::new();
            while !context.interrupt().is_raised() {
                // Neighbouring states share sources, and a batch keeps the lock quiet.
                batch.extend(queue.lock().iter_mut().flat_map(|queue| queue.by_ref().take(8)));
                if batch.is_empty() {
                    break;
                }
                for (state, table) in batch.drain(..) {
                    fill(state, table);
                }
            }
        };
        cmodel_work::threads::on_each(threads, work);
        Ok(context.check_interrupt()?)
    }
}
