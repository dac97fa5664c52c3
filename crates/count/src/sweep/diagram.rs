//! The diagram of one independent part: counts, and the paths that are its solutions.

use crate::budget::Result;
use crate::budget::{Budget, Halt, filled};
use crate::keys::Keys;
use crate::order::Part;
use crate::skeleton::{self, Layer};
use crate::tables::{PartialSums, Tables, dense_sums};
use crate::tally::Tally;
use cmodel_encode::flat::{Constraint, Flat, Role, Var};
use cmodel_work::Stop;
use num_bigint::BigUint;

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
    hidden: Option<(Vec<Layer>, Vec<bool>)>,
}

/// How a part is to be swept.
pub struct Design<'a> {
    flat: &'a Flat,
    part: &'a Part<'a>,
    order: Vec<Var>,
    dense: Vec<usize>,
    projects: bool,
}

impl<'a> Design<'a> {
    /// With `distinct`, each path differs from the others in some shown value.
    pub fn new(flat: &'a Flat, part: &'a Part, distinct: bool) -> Self {
        let order = part.order(flat);
        let projects = distinct && order.iter().any(|var| flat.vars[var.index()].role == Role::Hidden);
        let dense = if projects { Vec::new() } else { dense_sums(flat, &order, &part.constraints) };
        Design { flat, part, order, dense, projects }
    }

    /// Does some work with the tables, or, if they turn out too large, with every sum in the keys.
    pub fn with_fallback<T>(
        mut self,
        budget: &mut Budget,
        work: impl Fn(&Self, &mut Budget) -> Result<T>,
    ) -> Result<T> {
        let held = budget.held;
        match work(&self, budget) {
            Err(Halt::Stopped(Stop::OutOfMemory | Stop::Exhausted(_)))
                if !self.dense.is_empty() && self.could_be_sparse(budget) =>
            {
                (self.dense, budget.held) = (Vec::new(), held);
                work(&self, budget)
            }
            result => result,
        }
    }

    /// Tables that are too large are mostly empty only if there are few assignments to fill them.
    fn could_be_sparse(&self, budget: &Budget) -> bool {
        let bits: f64 = self.order.iter().map(|&var| (self.flat.domain(var).size() as f64).log2()).sum();
        bits / 2.0 < (budget.context.resources.memory as f64).log2()
    }

    fn keys(&self, budget: &mut Budget) -> Result<Keys> {
        let keyed = self.part.constraints.iter().enumerate().filter(|(at, _)| !self.dense.contains(at));
        Keys::new(self.flat, &self.order, &keyed.map(|(_, constraint)| *constraint).collect::<Vec<_>>(), budget)
    }

    pub fn build(&self, budget: &mut Budget) -> Result<Diagram> {
        let keys = self.keys(budget)?;
        let (mut layers, mut hidden) = (skeleton::build(&keys, budget)?, None);
        if self.projects {
            let is_shown: Vec<bool> =
                self.order.iter().map(|var| self.flat.vars[var.index()].role == Role::Shown).collect();
            let projected = skeleton::determinise(&layers, &is_shown, budget)?;
            hidden = Some((std::mem::replace(&mut layers, projected), is_shown));
        }
        let dense: Vec<&Constraint> = self.dense.iter().map(|&at| self.part.constraints[at]).collect();
        let tables = Tables::new(self.flat, &self.order, layers, &dense, budget)?;
        Ok(Diagram {
            order: self.order.clone(),
            values: keys.levels.into_iter().map(|level| level.values).collect(),
            tables,
            hidden,
        })
    }

    pub fn count(&self, budget: &mut Budget) -> Result<BigUint> {
        if self.dense.is_empty() && !self.projects {
            return skeleton::count_paths(&self.keys(budget)?, budget);
        }
        let diagram = self.build(budget)?;
        Ok(diagram.total(&diagram.tallies(false, budget)?))
    }
}

impl Diagram {
    /// For each cell, the number of ways to complete it: of every level if `keep`, otherwise of the first alone.
    pub fn tallies(&self, keep: bool, budget: &mut Budget) -> Result<Vec<Tally>> {
        let (tables, levels) = (&self.tables, self.order.len());
        let largest = (0..=levels).map(|level| tables.cells(level)).max().unwrap_or(0);
        budget.fit(
            if keep {
                (0..=levels).map(|level| tables.cells(level)).fold(0, usize::saturating_add)
            } else {
                2 * largest
            }
            .saturating_mul(8),
        )?;
        let (mut tally, mut kept, mut spare) = (Tally::ones(tables.cells(levels))?, Vec::new(), Vec::new());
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

    pub fn total(&self, tallies: &[Tally]) -> BigUint {
        self.first_cell().map_or(BigUint::ZERO, |cell| tallies[0].value(cell))
    }

    pub fn first_cell(&self) -> Option<usize> {
        self.tables.cell(0, START.0, START.1)
    }

    /// Every level's cells, from those after the last level, which are all `end`. See [`Tables::sweep`].
    pub fn fold_back<T: Copy + Send + Sync>(
        &self,
        budget: &mut Budget,
        [start, end]: [T; 2],
        fold: impl Fn(T, T, usize, usize) -> T + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let (tables, levels) = (&self.tables, self.order.len());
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
    pub fn write(&self, path: &Path, from: usize, values: &mut [i64]) {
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

/// A way through all levels.
pub struct Path {
    pub ranks: Vec<usize>,
    places: Vec<Place>,
}

impl Path {
    pub fn new(diagram: &Diagram) -> Path {
        Path { ranks: vec![0; diagram.order.len()], places: vec![START; diagram.order.len() + 1] }
    }

    /// At this level, takes the first edge from rank `first` on that `accept` accepts, given its rank and the cell
    /// that it leads to.
    #[inline]
    pub fn step(
        &mut self,
        diagram: &Diagram,
        level: usize,
        first: usize,
        mut accept: impl FnMut(usize, usize) -> bool,
    ) -> bool {
        let ((state, point), tables) = (self.places[level], &diagram.tables);
        for (rank, target) in tables.layers[level].from(state).skip_while(|edge| edge.0 < first) {
            let point = tables.moved(level, rank, point);
            if tables.cell(level + 1, target, point).is_some_and(|cell| accept(rank, cell)) {
                (self.ranks[level], self.places[level + 1]) = (rank, (target, point));
                return true;
            }
        }
        false
    }
}
