//! Algorithm X: it branches on the item with the fewest placements left.

use super::ExactCover;
use crate::solver::Verdict;
use cmodel_work::{Context, Result, Ticks};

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
    /// Sets of items, as bits.
    required: Vec<u64>,
    covered: Vec<u64>,
    tallies: Vec<u32>,
    /// At a cover: for each level, which way its piece lies in the next solution.
    ways: Option<Vec<usize>>,
    pub spent: Ticks,
}

impl<'a> Search<'a> {
    pub fn new(cover: &'a ExactCover) -> Self {
        let mut required = vec![0; cover.words];
        for (item, &is_required) in cover.is_required.iter().enumerate() {
            required[item / 64] |= u64::from(is_required) << (item % 64);
        }
        Search {
            cover,
            live: (0..cover.placements.len() as u32).collect(),
            levels: Vec::new(),
            is_at_new_node: true,
            required,
            covered: vec![0; cover.words],
            tallies: vec![0; cover.is_required.len()],
            ways: None,
            spent: 0,
        }
    }

    /// The cells of the next solution. The verdict is `Unsatisfiable` once there are no more.
    pub fn next(&mut self, effort: Ticks, context: &Context) -> Result<Verdict> {
        let limit = self.spent.saturating_add(effort);
        while self.spent < limit {
            context.check_interrupt()?;
            if let Some(cells) = self.next_way() {
                return Ok(Verdict::Model(cells));
            }
            if std::mem::take(&mut self.is_at_new_node) {
                let first = self.levels.last().map_or(0, |level| level.end);
                let Some(item) = self.tightest(first) else {
                    self.ways = Some(vec![0; self.levels.len()]);
                    continue;
                };
                if self.tallies[item] > 0 {
                    self.levels.push(Level { item, first, end: self.live.len(), next: first });
                }
            }
            let Some(level) = self.levels.pop() else { return Ok(Verdict::Unsatisfiable) };
            self.take_next_branch(level);
        }
        Ok(Verdict::OutOfEffort)
    }

    /// The cells for the next way to lie that the pieces of the last cover have, if there is one.
    fn next_way(&mut self) -> Option<Vec<i64>> {
        let mut chosen = self.ways.take()?;
        let mut cells = self.cover.defaults.clone();
        let mut carries = true;
        for (level, way) in self.levels.iter().zip(&mut chosen) {
            let ways = &self.cover.placements[self.live[level.next - 1] as usize].ways;
            for &(cell, value) in &ways[*way] {
                cells[cell] = value;
            }
            if carries {
                *way = (*way + 1) % ways.len();
                carries = *way == 0;
            }
        }
        self.ways = (!carries).then_some(chosen);
        Some(cells)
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
        for (covered, taken) in self.covered.iter_mut().zip(items) {
            *covered ^= taken;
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
        let open = self.required.iter().zip(&self.covered).map(|(required, covered)| required & !covered);
        for (word, mut bits) in open.enumerate() {
            while bits != 0 {
                let item = 64 * word + bits.trailing_zeros() as usize;
                best = best.filter(|&best: &usize| self.tallies[best] <= self.tallies[item]).or(Some(item));
                bits &= bits - 1;
            }
        }
        best
    }
}
