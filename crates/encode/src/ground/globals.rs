//! The global constraints, as formulas over helpers that are functions of their arguments.

use super::arithmetic::LISTABLE;
use super::builder::{Builder, Formula};
use crate::Result;
use crate::flat::{Linear, Lit, UNBOUNDED, supports};
use cmodel_model::eval::adjacent;

/// Up to this many points in time, `cumulative` is stated for each of them rather than for each task.
const SHORT_HORIZON: i128 = 256;
const MANY_TASKS: usize = 7;

impl Builder {
    /// How many values the views take between them, if each can be listed.
    fn listed_size(&self, views: &[Linear]) -> Option<usize> {
        let size = |view: &Linear| match &view.terms[..] {
            [] => Some(1),
            [term] => {
                Some(self.flat.domain(term.var).size()).filter(|&size| size <= LISTABLE).map(|size| size as usize)
            }
            _ => None,
        };
        views.iter().map(size).sum()
    }

    pub(super) fn all_different(&mut self, args: &[Linear], exempt: Option<&Linear>) -> Result<Formula> {
        if args.len() <= 2 {
            return self.no_repeats(args, exempt);
        }
        let views: Vec<Linear> = args.iter().map(|arg| self.view(arg)).collect::<Result<_>>()?;
        match self.listed_size(&views) {
            Some(size) if exempt.is_none() => self.spend(size / 8).map(|()| Formula::AllDifferent(views, true)),
            _ => self.no_repeats(&views, exempt),
        }
    }

    /// `all_different` in simpler rules: at most one support for each value, or else a difference for each pair.
    pub(super) fn no_repeats(&mut self, args: &[Linear], exempt: Option<&Linear>) -> Result<Formula> {
        let (pairs, mut parts) = (args.len().saturating_mul(args.len()), Vec::new());
        if self.listed_size(args).is_some_and(|size| size <= 2 * pairs)
            && exempt.is_none_or(|value| value.terms.is_empty())
        {
            self.afford(self.listed_size(args).unwrap_or(0))?;
            for (value, lits) in supports(&self.flat, args) {
                if exempt.is_none_or(|exempt| exempt.constant != value) {
                    let taken = self.count(lits.into_iter().map(Formula::Is))?;
                    parts.push(self.range(taken, 0, 1));
                }
            }
            return Ok(Formula::All(parts));
        }
        self.afford(2 * pairs)?;
        for (at, a) in args.iter().enumerate() {
            let is_exempt = exempt.map_or(Ok(false.into()), |exempt| self.equal(a, exempt))?;
            let is_exempt = self.reify(is_exempt)?;
            for b in &args[at + 1..] {
                parts.push(Formula::Any(vec![is_exempt.clone().into(), !self.equal(a, b)?]));
            }
        }
        Ok(Formula::All(parts))
    }

    /// How many of the formulas hold.
    pub(super) fn count(&mut self, formulas: impl IntoIterator<Item = Formula>) -> Result<Linear> {
        let indicators: Result<Vec<Linear>> =
            formulas.into_iter().map(|formula| self.reify(formula).and_then(|lit| self.indicator(&lit))).collect();
        self.sum(indicators?.iter().map(|indicator| (1, indicator)))
    }

    pub(super) fn lex_le(&mut self, a: &[Linear], b: &[Linear]) -> Result<Formula> {
        let (mut tied, mut parts) = (Lit::constant(true), Vec::new());
        for (at, (x, y)) in a.iter().zip(b).enumerate() {
            parts.push(Formula::Any(vec![tied.negated().into(), self.at_most(x, y)?]));
            if at + 1 < a.len() {
                tied = self.reify(Formula::All(vec![tied.into(), self.equal(x, y)?]))?;
            }
        }
        parts.extend((a.len() > b.len()).then(|| tied.negated().into()));
        Ok(Formula::All(parts))
    }

    /// The walk from 1 is a function of the successors. It must meet every place before it returns.
    pub(super) fn circuit(&mut self, next: &[Linear]) -> Result<Formula> {
        let places = next.len() as i128;
        self.afford(next.len().saturating_mul(4 * next.len()))?;
        let (mut parts, mut walk) = (vec![self.all_different(next, None)?], vec![Linear::from(1)]);
        for (place, successor) in (1..).zip(next) {
            parts.push(self.range(successor.clone(), 1, places));
            parts.extend((places > 1).then(|| !self.range(successor.clone(), place, place)));
            walk.push(self.pick(&walk[walk.len() - 1], 1, next)?);
        }
        parts.extend(walk.pop().map(|end| self.range(end, 1, 1)));
        parts.push(self.all_different(&walk, None)?);
        Ok(Formula::All(parts))
    }

    /// Breadth-first layers from the first true cell must reach every true cell.
    pub(super) fn connected(&mut self, cells: &[Lit], width: usize) -> Result<Formula> {
        let Some(height) = cells.len().checked_div(width) else { return Ok(true.into()) };
        let (mut reached, mut earlier) = (Vec::new(), Lit::constant(false));
        for cell in cells {
            reached.push(self.reify(Formula::All(vec![cell.clone().into(), earlier.negated().into()]))?);
            earlier = self.reify(Formula::Any(vec![cell.clone().into(), earlier.into()]))?;
        }
        // A shortest path never takes all four cells of a 2x2 block.
        let longest = cells.len() - (height / 2) * (width / 2);
        for _ in 1..longest.min(cells.iter().filter(|cell| self.flat.truth(cell) != Some(false)).count()) {
            let spread = |at: usize| {
                let near = adjacent(at, width, cells.len()).chain([at]).map(|other| reached[other].clone().into());
                self.reify(Formula::All(vec![cells[at].clone().into(), Formula::Any(near.collect())]))
            };
            reached = (0..cells.len()).map(spread).collect::<Result<_>>()?;
        }
        Ok(Formula::All(
            cells
                .iter()
                .zip(reached)
                .map(|(cell, reached)| Formula::Any(vec![cell.negated().into(), reached.into()]))
                .collect(),
        ))
    }

    fn ends(&self, starts: &[Linear], lengths: &[Linear]) -> Result<Vec<Linear>> {
        starts.iter().zip(lengths).map(|(start, length)| self.sum([(1, start), (1, length)])).collect()
    }

    pub(super) fn no_overlap(&mut self, starts: &[Linear], lengths: &[Linear]) -> Result<Formula> {
        self.afford(starts.len().saturating_mul(4 * starts.len()))?;
        let (ends, mut parts) = (self.ends(starts, lengths)?, Vec::new());
        for j in 0..starts.len() {
            for i in 0..j {
                let empty = |task: usize| self.range(lengths[task].clone(), -UNBOUNDED, 0);
                parts.push(Formula::Any(vec![
                    empty(i),
                    empty(j),
                    self.at_most(&ends[i], &starts[j])?,
                    self.at_most(&ends[j], &starts[i])?,
                ]));
            }
        }
        // That the tasks need their total length follows, but a solver would have to try their every order to see it.
        let total: Option<i128> = lengths.iter().map(|length| length.as_constant().filter(|&length| length > 0)).sum();
        if let Some(total) = total.filter(|_| starts.len() >= MANY_TASKS) {
            let (first, last) = (self.min(starts)?, self.max(&ends)?);
            parts.push(self.difference(&last, &first, total, UNBOUNDED)?);
        }
        Ok(Formula::All(parts))
    }

    pub(super) fn cumulative(
        &mut self,
        [starts, lengths, demands]: [&[Linear]; 3],
        capacity: &Linear,
    ) -> Result<Formula> {
        let ends = self.ends(starts, lengths)?;
        let first = starts.iter().map(|start| start.bounds(&self.flat).0).min().unwrap_or(0);
        let last = ends.iter().map(|end| end.bounds(&self.flat).1).max().unwrap_or(0);
        let times: Vec<Linear> = if last - first <= SHORT_HORIZON {
            (first..last).map(|constant| Linear { terms: Vec::new(), constant }).collect()
        } else {
            // The load rises only where a task starts, or where one with a negative demand ends.
            let relieving = (0..ends.len()).filter(|&task| demands[task].bounds(&self.flat).0 < 0);
            starts.iter().chain(relieving.map(|task| &ends[task])).cloned().collect()
        };
        let mut parts = vec![self.range(capacity.clone(), 0, UNBOUNDED)];
        for time in &times {
            let mut loads = Vec::new();
            for (task, demand) in demands.iter().enumerate() {
                let running = self.count([Formula::All(vec![
                    self.at_most(&starts[task], time)?,
                    !self.at_most(&ends[task], time)?,
                ])])?;
                loads.push(self.times(&running, demand)?);
            }
            self.spend(loads.len())?;
            parts.push(self.at_most(&self.sum(loads.iter().map(|load| (1, load)))?, capacity)?);
        }
        Ok(Formula::All(parts))
    }
}
