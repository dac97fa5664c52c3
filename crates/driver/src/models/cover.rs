//! Models that only say which shape the cells of each value form. These are exact cover problems.
//!
//! The items are the cells and the shapes, and the options are the placements. The search is Knuth's Algorithm X: it
//! branches on the item with the fewest options left.

use cmodel_model::check::ModelChecker;
use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Model;
use cmodel_work::{Context, Flow, GO_ON, Reasoner, Result, Sink, Stop, Ticks, proceed};

/// Past this many words of bit sets, the other engines are the better choice.
const MOST_WORDS: usize = 1 << 22;
/// The search goes one call deeper for each shape.
const MOST_SHAPES: usize = 1000;

struct Placement {
    value: i64,
    /// Its cells, and last the item of its shape.
    items: Vec<usize>,
}

pub struct ExactCover<'a> {
    model: &'a Model,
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

impl<'a> ExactCover<'a> {
    /// `None` unless each value of each open cell belongs to a shape, and the other constraints speak of single cells.
    pub fn of(model: &'a Model) -> Option<Self> {
        let exprs = &model.exprs;
        let has_shapes = model.constraints.iter().any(|constraint| matches!(exprs[constraint.expr].op, Op::Shaped(_)));
        (has_shapes && model.ranking.is_empty() && model.shown_values == exprs.cells()).then_some(())?;
        let mut domains = model.variables.domains.clone();
        let mut shapes = Vec::new();
        for node in model.constraints.iter().map(|constraint| constraint.expr) {
            match &exprs[node].op {
                Op::Shaped(placements) => shapes.push((cells_with_value(exprs, &exprs[node].args)?, placements)),
                _ => {
                    cell_among(exprs, node).map(|(cell, values)| domains[cell] = domains[cell].intersection(&values))?
                }
            }
        }
        // What is left of each domain when the shapes have taken their values. No two may take the same.
        let mut spare = model.variables.domains.clone();
        let mut placements = Vec::new();
        for (item, ((value, cells), positions)) in (domains.len()..).zip(&shapes) {
            shapes.iter().filter(|((other, _), _)| other == value).nth(1).is_none().then_some(())?;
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
        (words * placements.len() <= MOST_WORDS && shapes.len() <= MOST_SHAPES).then_some(())?;
        let mut masks = vec![0; words * placements.len()];
        for (mask, placement) in masks.chunks_mut(words).zip(&placements) {
            for item in placement.items.iter() {
                mask[item / 64] |= 1 << (item % 64);
            }
        }
        Some(ExactCover { model, items, placements, masks, words })
    }

    /// Gives the sink the cells of each solution, after the checker has passed them.
    pub fn list(&self, context: &Context, sink: Sink<[i64]>) -> Result<Flow> {
        context.progress.note("back end", "exact cover");
        let mut checker = ModelChecker::new(self.model);
        let mut checked = |cells: &[i64]| match checker.check(cells) {
            Ok(()) => sink(cells),
            Err(_) => Err(Stop::Internal("the checker rejected an exact cover".into())),
        };
        let mut search = Search {
            cover: self,
            context,
            live: Vec::new(),
            tallies: vec![0; self.items],
            cells: vec![0; self.model.variables.domains.len()],
            spent: 0,
        };
        let mut open = vec![0; self.words];
        for item in 0..self.items {
            open[item / 64] |= 1 << (item % 64);
        }
        // A cell that belongs to no shape has its value from the start.
        for (number, Placement { value, items }) in self.placements.iter().enumerate() {
            match items[..] {
                [cell] => {
                    search.cells[cell] = *value;
                    open[cell / 64] &= !(1 << (cell % 64));
                }
                _ => search.live.push(number as u32),
            }
        }
        let listed = search.branch(0, &mut open, &mut checked);
        context.ledger.charge(Reasoner::ExactCover.name(), search.spent);
        context.ledger.record_proof(Reasoner::ExactCover);
        context.ledger.record_model_size(self.placements.iter().map(|placement| placement.items.len()).sum());
        listed
    }

    pub fn count(&self, context: &Context) -> Result<u64> {
        let mut count = 0;
        let _ = self.list(context, &mut |_| {
            count += 1;
            context.progress.saw(count);
            GO_ON
        })?;
        Ok(count)
    }

    fn mask(&self, placement: u32) -> &[u64] {
        &self.masks[placement as usize * self.words..][..self.words]
    }
}

struct Search<'a> {
    cover: &'a ExactCover<'a>,
    context: &'a Context,
    /// The placements that are still possible, for each level of the search in turn.
    live: Vec<u32>,
    tallies: Vec<u32>,
    cells: Vec<i64>,
    spent: Ticks,
}

impl Search<'_> {
    /// The open item that the fewest of the live placements from `first` on would cover.
    fn tightest(&mut self, first: usize, open: &[u64]) -> Option<usize> {
        self.spent += (self.tallies.len() + 4 * (self.live.len() - first)) as Ticks;
        self.tallies.fill(0);
        for &placement in &self.live[first..] {
            for &item in self.cover.placements[placement as usize].items.iter() {
                self.tallies[item] += 1;
            }
        }
        let mut best = None;
        for (word, mut bits) in open.iter().copied().enumerate() {
            while bits != 0 {
                let item = 64 * word + bits.trailing_zeros() as usize;
                best = best.filter(|&best: &usize| self.tallies[best] <= self.tallies[item]).or(Some(item));
                bits &= bits - 1;
            }
        }
        best
    }

    fn branch(&mut self, first: usize, open: &mut [u64], sink: Sink<[i64]>) -> Result<Flow> {
        self.context.check_interrupt()?;
        let Some(item) = self.tightest(first, open) else { return sink(&self.cells) };
        if self.tallies[item] == 0 {
            return GO_ON;
        }
        let cover = self.cover;
        let end = self.live.len();
        for at in first..end {
            let mask = cover.mask(self.live[at]);
            let Placement { value, items } = &cover.placements[self.live[at] as usize];
            if mask[item / 64] >> (item % 64) & 1 == 0 {
                continue;
            }
            for &cell in items[..items.len() - 1].iter() {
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
            for (open, taken) in open.iter_mut().zip(mask) {
                *open ^= taken;
            }
            proceed!(self.branch(end, open, sink));
            for (open, taken) in open.iter_mut().zip(mask) {
                *open ^= taken;
            }
            self.live.truncate(end);
        }
        GO_ON
    }
}
