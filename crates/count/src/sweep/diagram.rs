//! All layers of a sweep, and the questions that they answer.

use super::skeleton::{self, Layer};
use super::tables::{PartialSums, Tables};
use super::tally::{Products, Tally};
use crate::budget::{Budget, Result, filled};
use crate::distribution::{Distribution, term_of};
use crate::structure::{Drawer, Lister, Marginals, NEVER, Structure, excesses};
use cmodel_encode::flat::{Term, Var};
use cmodel_work::Stop;
use cmodel_work::random::Random;
use num_bigint::BigUint;
use num_traits::Zero;

/// Where a path is at one level: its state and partial sums.
type Place = (usize, PartialSums);

/// Unlike the layers, tables are work of a known size that is sure to give the answer, so this much is always worth
/// it. A count pays no effort for them at all: tables that are full mean solutions too many to list.
const SURE_WORK: usize = 64_000_000;

const START: Place = (0, [0; 2]);

pub struct Diagram {
    pub order: Vec<Var>,
    /// For each level.
    pub values: Vec<Vec<i64>>,
    pub tables: Tables,
    /// If `tables` is a projection: the layers that it was made from, and which levels it keeps.
    pub hidden: Option<(Vec<Layer>, Vec<bool>)>,
    /// The measure of each state after the last level.
    pub ends: Vec<i128>,
}

impl Diagram {
    /// The solutions by their measure.
    pub fn count(&self, budget: &mut Budget) -> Result<Distribution> {
        if let [only] = self.ends[..] {
            return Ok(Distribution::single(only, self.total(&self.tallies(false, budget)?)));
        }
        let levels = self.order.len();
        let mut arrivals = self.first_arrivals()?;
        let mut counts = Distribution::default();
        for level in 0..levels {
            self.arrive(level, &mut arrivals, budget)?;
        }
        for (state, &value) in self.ends.iter().enumerate() {
            counts.add(value, self.tables.cells_of(levels, state).map(|cell| arrivals.value(cell)).sum());
        }
        Ok(counts)
    }

    /// The first level has one cell, or none if there is no solution.
    fn first_arrivals(&self) -> Result<Tally> {
        Tally::ones(self.tables.cells(0))
    }

    /// From the number of paths into each cell of a level, works out those into the next.
    fn arrive(&self, level: usize, arrivals: &mut Tally, budget: &mut Budget) -> Result<()> {
        let cells = self.tables.cells(level + 1);
        arrivals.make_room(self.tables.layers[level].edges.len().max(1), &mut Vec::new(), budget)?;
        budget.fit(8 * (arrivals.planes.len() + 1) * cells.max(self.tables.cells(level)))?;
        for plane in &mut arrivals.planes {
            budget.context.check_interrupt()?;
            let mut sums = filled(0, cells)?;
            self.tables.each_run(level, |_, from, to, length| {
                sums[to..][..length].iter_mut().zip(&plane[from..]).for_each(|(sum, paths)| *sum += paths)
            });
            *plane = sums;
        }
        Ok(())
    }

    /// For each cell, the number of ways to complete it: of every level if `keep`, otherwise of the first alone.
    fn tallies(&self, keep: bool, budget: &mut Budget) -> Result<Vec<Tally>> {
        let tables = &self.tables;
        let levels = self.order.len();
        let largest = (0..=levels).map(|level| tables.cells(level)).max().unwrap_or(0);
        budget.fit(
            if keep {
                (0..=levels).map(|level| tables.cells(level)).fold(0, usize::saturating_add)
            } else {
                2 * largest
            }
            .saturating_mul(8),
        )?;
        let mut tally = Tally::ones(tables.cells(levels))?;
        let mut kept = Vec::new();
        let mut spare = Vec::new();
        for level in (0..levels).rev() {
            if keep {
                budget.hold(8 * tally.planes.len() * tables.cells(level + 1))?;
                kept.push(tally.clone());
            }
            tally.make_room(tables.layers[level].fan, &mut spare, budget)?;
            budget.fit(8 * (tally.planes.len() + 1) * largest)?;
            for plane in &mut tally.planes {
                // Fresh memory costs more than the additions do, so each plane is written over one that is done with.
                if spare.capacity() < largest {
                    spare = filled(0, largest)?;
                }
                spare.resize(tables.cells(level), 0);
                tables.sweep(level, (plane, &mut spare), budget, 0, |sum, ways, _| sum + ways)?;
                std::mem::swap(plane, &mut spare);
            }
        }
        kept.push(tally);
        kept.reverse();
        Ok(kept)
    }

    fn total(&self, tallies: &[Tally]) -> BigUint {
        self.first_cell().map_or(BigUint::ZERO, |cell| tallies[0].value(cell))
    }

    fn first_cell(&self) -> Option<usize> {
        self.tables.cell(0, START.0, START.1)
    }

    /// Every level's cells, from those after the last level, which are all `end`. See [`Tables::sweep`].
    fn fold_back<T: Copy + Send + Sync>(
        &self,
        budget: &mut Budget,
        [start, end]: [T; 2],
        fold: impl Fn(T, T, usize, usize) -> T + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let tables = &self.tables;
        let levels = self.order.len();
        budget.hold(
            (0..=levels).map(|level| tables.cells(level)).fold(0, usize::saturating_add).saturating_mul(size_of::<T>()),
        )?;
        budget.spend(tables.ticks().saturating_sub(SURE_WORK))?;
        let mut all = vec![filled(end, tables.cells(levels))?];
        for level in (0..levels).rev() {
            let mut cells = filled(start, tables.cells(level))?;
            tables
                .sweep(level, (&all[all.len() - 1], &mut cells), budget, start, |a, b, rank| fold(a, b, level, rank))?;
            all.push(cells);
        }
        all.reverse();
        Ok(all)
    }

    /// Writes a path's values to its variables.
    fn write(&self, path: &Path, from: usize, values: &mut [i64]) {
        let mut put = |ranks: &[usize], from| {
            (from..ranks.len()).for_each(|level| values[self.order[level].index()] = self.values[level][ranks[level]])
        };
        match &self.hidden {
            None => put(&path.ranks, from),
            Some((layers, is_shown)) => {
                let mut ranks = path.ranks.clone();
                skeleton::complete(layers, is_shown, &mut ranks);
                put(&ranks, 0);
            }
        }
    }
}

impl Structure for Diagram {
    fn into_lister(self: Box<Self>, budget: &mut Budget) -> Result<Box<dyn Lister>> {
        let is_alive = self.fold_back(budget, [false, true], |any, next, _, _| any | next)?;
        Ok(Box::new(PathLister { path: Path::new(&self), diagram: *self, is_alive }))
    }

    fn into_drawer(self: Box<Self>, budget: &mut Budget) -> Result<Box<dyn Drawer>> {
        Ok(Box::new(PathDrawer { tallies: self.tallies(true, budget)?, diagram: *self }))
    }

    fn cheapest(&self, cost: &[Term], values: &mut [i64], budget: &mut Budget) -> Result<bool> {
        let weigh = |(&var, values): (&Var, &Vec<i64>)| excesses(term_of(cost, var), values);
        let weights: Vec<Vec<i64>> = self.order.iter().zip(&self.values).map(weigh).collect();
        let costs =
            self.fold_back(budget, [NEVER, 0], |best, next, level, rank| best.min(next + weights[level][rank]))?;
        let Some(mut left) = self.first_cell().map(|cell| costs[0][cell]).filter(|&cost| cost < NEVER) else {
            return Ok(false);
        };
        let mut path = Path::new(self);
        for (level, weights) in weights.iter().enumerate() {
            if !path.step(self, level, 0, |rank, cell| costs[level + 1][cell] + weights[rank] == left) {
                return Err(Stop::Internal("the diagram lost its cheapest path".into()).into());
            }
            left -= weights[path.ranks[level]];
        }
        self.write(&path, 0, values);
        Ok(true)
    }

    /// The paths through an edge are those into its start, times those out of its end.
    fn marginals(&self, budget: &mut Budget) -> Result<Marginals> {
        budget.spend(self.tables.ticks().saturating_sub(SURE_WORK))?;
        let completions = self.tallies(true, budget)?;
        let mut arrivals = self.first_arrivals()?;
        let mut marginals = Vec::new();
        for (level, &var) in self.order.iter().enumerate() {
            let mut sums = vec![Products::new(&arrivals, &completions[level + 1]); self.tables.layers[level].fan];
            self.tables.each_run(level, |rank, from, to, length| sums[rank].add(from, to, length));
            let mut marginal = Distribution::default();
            for (&value, sum) in self.values[level].iter().zip(sums) {
                marginal.add(value.into(), sum.value());
            }
            marginals.push((var, marginal));
            self.arrive(level, &mut arrivals, budget)?;
        }
        Ok(marginals)
    }
}

struct PathLister {
    diagram: Diagram,
    /// For each cell of each level, whether it can be completed.
    is_alive: Vec<Vec<bool>>,
    path: Path,
}

impl PathLister {
    fn step(&mut self, level: usize, first: usize) -> bool {
        self.path.step(&self.diagram, level, first, |_, cell| self.is_alive[level + 1][cell])
    }

    fn take_first_edges(&mut self, from: usize) {
        for level in from..self.diagram.order.len() {
            self.step(level, 0);
        }
    }
}

impl Lister for PathLister {
    fn first(&mut self, values: &mut [i64]) -> bool {
        let is_solvable = self.diagram.first_cell().is_some_and(|cell| self.is_alive[0][cell]);
        if is_solvable {
            self.take_first_edges(0);
            self.diagram.write(&self.path, 0, values);
        }
        is_solvable
    }

    fn next(&mut self, values: &mut [i64]) -> bool {
        let mut levels = (0..self.diagram.order.len()).rev();
        let Some(changed) = levels.find(|&level| self.step(level, self.path.ranks[level] + 1)) else { return false };
        self.take_first_edges(changed + 1);
        self.diagram.write(&self.path, changed, values);
        true
    }
}

/// Knows in how many ways each cell can be completed, so it can find the path with any number.
struct PathDrawer {
    diagram: Diagram,
    tallies: Vec<Tally>,
}

impl Drawer for PathDrawer {
    fn draw(&self, random: &mut Random, values: &mut [i64]) -> bool {
        let total = self.diagram.total(&self.tallies);
        if total.is_zero() {
            return false;
        }
        let mut number = random.below(&total);
        let mut path = Path::new(&self.diagram);
        for level in 0..self.diagram.order.len() {
            path.step(&self.diagram, level, 0, |_, cell| {
                let ways = self.tallies[level + 1].value(cell);
                let is_here = number < ways;
                if !is_here {
                    number -= ways;
                }
                is_here
            });
        }
        self.diagram.write(&path, 0, values);
        true
    }
}

/// A way through all levels.
struct Path {
    ranks: Vec<usize>,
    places: Vec<Place>,
}

impl Path {
    fn new(diagram: &Diagram) -> Path {
        Path { ranks: vec![0; diagram.order.len()], places: vec![START; diagram.order.len() + 1] }
    }

    /// At this level, takes the first edge from rank `first` on that `accept` accepts, given its rank and the cell
    /// that it leads to.
    #[inline]
    fn step(
        &mut self,
        diagram: &Diagram,
        level: usize,
        first: usize,
        mut accept: impl FnMut(usize, usize) -> bool,
    ) -> bool {
        let (state, point) = self.places[level];
        let tables = &diagram.tables;
        for (rank, target) in tables.layers[level].from(state).skip_while(|edge| edge.0 < first) {
            let point = tables.moved(level, rank, point);
            if tables.cell(level + 1, target, point).is_some_and(|cell| accept(rank, cell)) {
                self.ranks[level] = rank;
                self.places[level + 1] = (target, point);
                return true;
            }
        }
        false
    }
}
