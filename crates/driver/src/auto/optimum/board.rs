//! Takes in solutions and floors, and passes on those that are news.

use super::standing::Standing;
use cmodel_encode::flat::Linear;
use cmodel_work::Result;
use std::sync::Arc;

pub enum News<'a> {
    Better(&'a [i64]),
    /// No solution costs less.
    Floor(i128),
}

pub type Listener<'a> = &'a mut dyn FnMut(News) -> Result<()>;

/// The standing, and who is told of its changes.
pub struct Board<'a> {
    pub standing: Standing,
    pub cost: &'a Linear,
    pub listener: Listener<'a>,
}

impl Board<'_> {
    /// Says whether the solution is better.
    pub fn offer(&mut self, values: &[i64]) -> Result<bool> {
        let cost = self.cost.value(values);
        let standing = &mut self.standing;
        if cost > standing.gap.ceiling {
            return Ok(false);
        }
        standing.gap.ceiling = cost - 1;
        standing.idle_rounds = 0;
        standing.best = values.get(..standing.flat.vars.len()).map(Arc::from);
        (self.listener)(News::Better(values)).map(|()| true)
    }

    /// No solution within the ceiling costs less than this.
    pub fn raise_floor(&mut self, floor: i128) -> Result<()> {
        let gap = &mut self.standing.gap;
        gap.floor = gap.floor.max(floor.min(gap.ceiling + 1));
        (self.listener)(News::Floor(gap.floor))
    }
}
