//! Models that only say which shape the cells of each value form. These are exact cover problems.
//!
//! The items are the cells and the shapes, and the options are the placements. The search is Knuth's Algorithm X: it
//! branches on the item with the fewest options left.

use crate::solver::Verdict;
use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Model;
use cmodel_work::{Context, Result, Ticks};

/// Past this many words of bit sets, the other engines are the better choice.
const MOST_WORDS: usize = 1 << 22;
/// Each shape adds a level to the search, with a copy of the placements that are left.
const MOST_SHAPES: usize = 1000;

struct Placement {
    value: i64,
    /// Its cells, and last the item of its shape.
    items: Vec<usize>,
}

pub struct ExactCover {
    cells: usize,
    items: usize,
    placements: Vec<Placement>,
    /// The items of each placement, as so many words of bits.
    masks: Vec<u64>,
    words: usize,
}

/// The cell and the values, if the expression says that one cell has one of some values.
fn cell_among(exprs: &Exprs, expr: Expr) -> Option<(usize, Domain)> {
    let ops: Vec<&Op> = exprs[expr].args.iter().map(|&arg| &exprs[arg].op).collect();
    let (cell, values) = match (&exprs[expr].op, &ops[..]) {
        (Op::Within(values), [Op::Cell(cell)]) => (cell, (**values).clone()),
        (Op::Compare(comparison), [Op::Cell(cell), Op::Const(value)] | [Op::Const(value), Op::Cell(cell)]) => {
            match comparison {
                Comparison::Equal => (cell, Domain::single(*value)),
                Comparison::Unequal => (cell, Domain::range(i64::MIN, i64::MAX).without(&Domain::single(*value))),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some((*cell as usize, values))
}

/// The value and the cells, if each flag says that another cell has that same value.
fn cells_with_value(exprs: &Exprs, flags: &[Expr]) -> Option<(i64, Vec<usize>)> {
    let flags: Vec<(usize, Domain)> = flags.iter().map(|&flag| cell_among(exprs, flag)).collect::<Option<_>>()?;
    let value = flags.first()?.1.fixed()?;
    let is_fit = flags.iter().all(|flag| flag.1.fixed() == Some(value)) && flags.is_sorted_by(|a, b| a.0 < b.0);
    is_fit.then(|| (value, flags.into_iter().map(|flag| flag.0).collect()))
}

impl ExactCover {
    /// `None` unless each value of each open cell belongs to a shape, and the other constraints speak of single cells.
    pub fn of(model: &Model) -> Option<Self> {
        let exprs = &model.exprs;
        let has_shapes = model.constraints.iter().any(|constraint| matches!(exprs[constraint.expr].op, Op::Shaped(_)));
        if !has_shapes || !model.ranking.is_empty() || model.shown_values != exprs.cells() {
            return None;
        }
        let mut domains = model.variables.domains.clone();
        let mut shapes = Vec::new();
        for node in model.constraints.iter().map(|constraint| constraint.expr) {
            match &exprs[node].op {
                Op::Shaped(placements) => shapes.push((cells_with_value(exprs, &exprs[node].args)?, placements)),
                _ => {
                    let (cell, values) = cell_among(exprs, node)?;
                    domains[cell] = domains[cell].intersection(&values);
                }
            }
        }
        // What is left of each domain when the shapes have taken their values. No two may take the same.
        let mut spare = model.variables.domains.clone();
        let mut placements = Vec::new();
        for (item, ((value, cells), positions)) in (domains.len()..).zip(&shapes) {
            if shapes.iter().filter(|((other, _), _)| other == value).count() > 1 {
                return None;
            }
            for &cell in cells.iter() {
                spare[cell] = spare[cell].without(&Domain::single(*value));
            }
            let placed = positions.iter().map(|positions| positions.iter().map(|&at| cells[at]).collect::<Vec<_>>());
            let fitting = placed.filter(|cells| cells.iter().all(|&cell| domains[cell].contains(*value)));
            placements.extend(fitting.map(|cells| Placement { value: *value, items: [cells, vec![item]].concat() }));
        }
        for (cell, domain) in
            domains.iter().enumerate().filter(|(cell, domain)| !domain.intersection(&spare[*cell]).is_empty())
        {
            placements.push(Placement { value: domain.fixed()?, items: vec![cell] });
        }
        let items = domains.len() + shapes.len();
        let words = items.div_ceil(64);
        if words * placements.len() > MOST_WORDS || shapes.len() > MOST_SHAPES {
            return None;
        }
        let mut masks = vec![0; words * placements.len()];
        for (mask, placement) in masks.chunks_mut(words).zip(&placements) {
            for item in placement.items.iter() {
                mask[item / 64] |= 1 << (item % 64);
            }
        }
        Some(ExactCover { cells: domains.len(), items, placements, masks, words })
    }

    /// The number of items in all placements.
    pub fn size(&self) -> usize {
        self.placements.iter().map(|placement| placement.items.len()).sum()
    }

    fn mask(&self, placement: u32) -> &[u64] {
        &self.masks[placement as usize * self.words..][..self.words]
    }
}

/// A node of the search tree, whose branches are the placements that cover one item.
struct Level {
    item: usize,
    /// The node's range in [`Search::live`].
    first: usize,
    end: usize,
    /// The place in that range after the branch that has been taken, if one has.
    next: usize,
}

/// A search that can be paused.
pub struct Search<'a> {
    cover: &'a ExactCover,
    /// The placements that are still possible, for each level in turn.
    live: Vec<u32>,
    levels: Vec<Level>,
    /// Whether the placements after the last level's are those of a node that has yet to be visited.
    is_at_new_node: bool,
    /// The items that are not covered yet, as bits.
    open: Vec<u64>,
    tallies: Vec<u32>,
    cells: Vec<i64>,
    pub spent: Ticks,
}

impl<'a> Search<'a> {
    pub fn new(cover: &'a ExactCover) -> Self {
        let mut open = vec![0; cover.words];
        for item in 0..cover.items {
            open[item / 64] |= 1 << (item % 64);
        }
        let mut cells = vec![0; cover.cells];
        let mut live = Vec::new();
        for (number, Placement { value, items }) in (0..).zip(&cover.placements) {
            // A cell that belongs to no shape has its value from the start.
            if let [cell] = items[..] {
                cells[cell] = *value;
                open[cell / 64] &= !(1 << (cell % 64));
            } else {
                live.push(number);
            }
        }
        let tallies = vec![0; cover.items];
        Search { cover, live, levels: Vec::new(), is_at_new_node: true, open, tallies, cells, spent: 0 }
    }

    /// The cells of the next solution. The verdict is `Unsatisfiable` once there are no more.
    pub fn next(&mut self, effort: Ticks, context: &Context) -> Result<Verdict> {
        let limit = self.spent.saturating_add(effort);
        while self.spent < limit {
            context.check_interrupt()?;
            if std::mem::take(&mut self.is_at_new_node) {
                let first = self.levels.last().map_or(0, |level| level.end);
                let Some(item) = self.tightest(first) else { return Ok(Verdict::Model(self.cells.clone())) };
                if self.tallies[item] > 0 {
                    self.levels.push(Level { item, first, end: self.live.len(), next: first });
                }
            }
            let Some(level) = self.levels.pop() else { return Ok(Verdict::Unsatisfiable) };
            self.take_next_branch(level);
        }
        Ok(Verdict::OutOfEffort)
    }

    /// Undoes the level's last branch. If it has another, the level goes back on the stack.
    fn take_next_branch(&mut self, level: Level) {
        let Level { item, first, end, next } = level;
        let cover = self.cover;
        if next > first {
            self.toggle(cover.mask(self.live[next - 1]));
        }
        let covers_item = |&at: &usize| cover.mask(self.live[at])[item / 64] >> (item % 64) & 1 == 1;
        let Some(at) = (next..end).find(covers_item) else { return };
        let mask = cover.mask(self.live[at]);
        let Placement { value, items } = &cover.placements[self.live[at] as usize];
        for &cell in &items[..items.len() - 1] {
            self.cells[cell] = *value;
        }
        // Every placement is copied, and those that clash are overwritten, which needs no branch.
        self.live.resize(end + end - first, 0);
        let (old, new) = self.live.split_at_mut(end);
        let mut kept = 0;
        for &other in &old[first..] {
            new[kept] = other;
            kept += usize::from(cover.mask(other).iter().zip(mask).fold(0, |shared, (a, b)| shared | a & b) == 0);
        }
        self.live.truncate(end + kept);
        self.toggle(mask);
        self.levels.push(Level { next: at + 1, ..level });
        self.is_at_new_node = true;
    }

    fn toggle(&mut self, items: &[u64]) {
        for (open, taken) in self.open.iter_mut().zip(items) {
            *open ^= taken;
        }
    }

    /// The open item that the fewest of the live placements from `first` on would cover.
    fn tightest(&mut self, first: usize) -> Option<usize> {
        self.spent += (self.tallies.len() + 4 * (self.live.len() - first)) as Ticks;
        self.tallies.fill(0);
        for &placement in &self.live[first..] {
            for &item in self.cover.placements[placement as usize].items.iter() {
                self.tallies[item] += 1;
            }
        }
        let mut best = None;
        for (word, mut bits) in self.open.iter().copied().enumerate() {
            while bits != 0 {
                let item = 64 * word + bits.trailing_zeros() as usize;
                best = best.filter(|&best: &usize| self.tallies[best] <= self.tallies[item]).or(Some(item));
                bits &= bits - 1;
            }
        }
        best
    }
}
