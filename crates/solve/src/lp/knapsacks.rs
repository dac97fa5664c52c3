//! Cuts from one row: lifted covers (Balas, 1975) and mixed-integer rounding (Nemhauser and Wolsey, 1990).
//!
//! The point only guides the choice of a cut. Its factors are worked out in integers.

use super::rows::{Bounds, Row};
use cmodel_encode::linearise::Affine;

/// A cut that is violated by less is not worth a row.
const LEAST_VIOLATION: f64 = 0.01;
const MOST_DIVISORS: usize = 8;

/// A column, measured from one of its bounds so that it runs from 0 to `top`.
#[derive(Clone, Copy)]
struct Item {
    column: usize,
    /// 1 if it is measured up from its lower bound, -1 if down from its upper one.
    direction: i64,
    origin: i64,
    top: i64,
    weight: i64,
    value: f64,
}

/// `sum of weight * item <= room`
struct Knapsack {
    items: Vec<Item>,
    room: i64,
}

/// Some violated cuts from each side of the row.
pub fn cuts(row: &Row, point: &[f64], bounds: &Bounds) -> Vec<Row> {
    let mut sizes = row.terms.iter().map(|term| term.1.abs());
    if sizes.all(|size| size == 1) {
        return Vec::new();
    }
    let mut cuts = Vec::new();
    for &sign in row.signs() {
        let positive = Knapsack::new(row, sign, point, bounds, |factor, _| factor > 0);
        let nearest = Knapsack::new(row, sign, point, bounds, |_, share| share < 0.5);
        let candidates = [positive.lifted_cover(), positive.rounded(), nearest.rounded()];
        let rows = candidates.into_iter().flatten().filter_map(|cut| cut.row(bounds));
        cuts.extend(rows.max_by(|a, b| a.violation(point).total_cmp(&b.violation(point))));
        // This one says how many items fit.
        let lightest = positive.items.iter().map(|item| item.weight).min();
        cuts.extend(lightest.and_then(|divisor| positive.rounded_by(divisor)?.row(bounds)));
    }
    cuts.retain(|cut| cut.violation(point) > LEAST_VIOLATION);
    cuts
}

impl Knapsack {
    /// `is_from_below` is given a column's factor, and how far the point is along its range.
    fn new(row: &Row, sign: i64, point: &[f64], bounds: &Bounds, is_from_below: fn(i64, f64) -> bool) -> Knapsack {
        let mut knapsack = Knapsack { items: Vec::new(), room: sign * row.most };
        for &(column, factor) in &row.terms {
            let (lo, hi) = bounds[column];
            let factor = sign * factor;
            let share = (point[column] - lo as f64) / (hi - lo).max(1) as f64;
            let (direction, origin) = if is_from_below(factor, share) { (1, lo) } else { (-1, hi) };
            let value = direction as f64 * (point[column] - origin as f64);
            knapsack.room -= factor * origin;
            if lo < hi {
                knapsack.items.push(Item {
                    column,
                    direction,
                    origin,
                    top: hi - lo,
                    weight: direction * factor,
                    value,
                });
            }
        }
        knapsack
    }

    fn row(&self, bounds: &Bounds) -> Option<Row> {
        let mut sum = Affine::default();
        for item in &self.items {
            let measured = Affine::new((-item.origin).into(), [(item.column, 1)]);
            sum.add(i128::from(item.weight) * i128::from(item.direction), &measured);
        }
        Row::at_most(sum, self.room.into(), bounds)
    }

    fn efficacy(&self) -> f64 {
        let load: f64 = self.items.iter().map(|item| item.weight as f64 * item.value).sum();
        (load - self.room as f64)
            / self.items.iter().map(|item| (item.weight as f64).powi(2)).sum::<f64>().sqrt().max(1.0)
    }

    /// The best rounding, after division by the weight of some item that lies between its bounds.
    fn rounded(&self) -> Option<Knapsack> {
        let is_between = |item: &&Item| item.value > 0.001 && item.value < item.top as f64 - 0.001;
        let between = self.items.iter().filter(is_between).map(|item| item.weight.abs()).take(MOST_DIVISORS);
        let cuts = between.filter_map(|divisor| self.rounded_by(divisor));
        cuts.max_by(|a, b| a.efficacy().total_cmp(&b.efficacy()))
    }

    fn rounded_by(&self, divisor: i64) -> Option<Knapsack> {
        let spare = self.room.rem_euclid(divisor);
        let round =
            |weight: i64| weight.div_euclid(divisor) * (divisor - spare) + (weight.rem_euclid(divisor) - spare).max(0);
        let items = self.items.iter().map(|item| Item { weight: round(item.weight), ..*item }).collect();
        (spare > 0).then(|| Knapsack { items, room: round(self.room) })
    }

    /// Of some items that don't fit together, one stays out. The others are then lifted into the cut one by one. Items
    /// that the point takes whole are first taken for granted (Gu, Nemhauser and Savelsbergh, 1998).
    fn lifted_cover(&self) -> Option<Knapsack> {
        let mut waiting: Vec<Item> = self.items.iter().copied().filter(|item| item.top == 1).collect();
        waiting.sort_by(|a, b| b.value.total_cmp(&a.value).then(b.weight.cmp(&a.weight)));
        let mut load = 0;
        let last = waiting.iter().position(|item| {
            load += item.weight;
            load > self.room
        })?;
        let mut cover: Vec<Item> = waiting.drain(..=last).collect();
        for at in (0..cover.len()).rev() {
            if load - cover[at].weight > self.room {
                load -= cover[at].weight;
                waiting.insert(0, cover.remove(at));
            }
        }
        let partial = cover.iter().filter(|item| item.value < 0.999).count().max(2).min(cover.len());
        let granted: Vec<Item> = cover.drain(..cover.len() - partial).collect();
        let mut lifting = Lifting {
            cut: Knapsack { items: Vec::new(), room: cover.len() as i64 - 1 },
            lightest: vec![0],
            room: self.room - granted.iter().map(|item| item.weight).sum::<i64>(),
        };
        for item in cover {
            lifting.take(item, 1);
        }
        let (early, late): (Vec<Item>, Vec<Item>) =
            waiting.into_iter().partition(|item| item.value > 0.001 && item.weight <= lifting.room);
        early.into_iter().try_for_each(|item| lifting.lift_up(item))?;
        granted.into_iter().try_for_each(|item| lifting.lift_down(item))?;
        late.into_iter().try_for_each(|item| lifting.lift_up(item))?;
        Some(lifting.cut)
    }
}

/// A cut that holds for the items in it, in a knapsack with so much room.
struct Lifting {
    cut: Knapsack,
    /// For each value of the cut's sum, the least weight that reaches at least that.
    lightest: Vec<i64>,
    room: i64,
}

impl Lifting {
    /// Larger factors make the table long, and the cut weak.
    const MOST_ROOM: i64 = 200;

    fn take(&mut self, item: Item, factor: i64) {
        let step = factor as usize;
        self.lightest.resize((self.lightest.len() + step).min(4 * Self::MOST_ROOM as usize), i64::MAX / 2);
        for sum in (1..self.lightest.len()).rev().filter(|_| step > 0) {
            self.lightest[sum] = self.lightest[sum].min(self.lightest[sum.saturating_sub(step)] + item.weight);
        }
        self.cut.items.push(Item { weight: factor, ..item });
    }

    /// `None` if the table is too short to tell.
    fn most_within(&self, room: i64) -> Option<i64> {
        let most = self.lightest.partition_point(|&weight| weight <= room).saturating_sub(1) as i64;
        (most <= Self::MOST_ROOM).then_some(most)
    }

    fn lift_up(&mut self, item: Item) -> Option<()> {
        self.take(item, (self.cut.room - self.most_within(self.room - item.weight)?).max(0));
        Some(())
    }

    fn lift_down(&mut self, item: Item) -> Option<()> {
        self.room += item.weight;
        let factor = (self.most_within(self.room)? - self.cut.room).max(0);
        self.cut.room += factor;
        self.take(item, factor);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cut_loses_an_integer_point() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut made = 0;
        for _ in 0..3000 {
            let wide = random.usize(..3);
            let bounds: Bounds = (0..7).map(|column| if column < wide { (-1, 2) } else { (0, 1) }).collect();
            let terms =
                (0..7).map(|column| (column, random.i64(1..30) * random.choice([1, 1, 1, -1]).unwrap())).collect();
            let row = Row { terms, most: random.i64(-5..60), is_equation: random.u8(..8) == 0 };
            let coordinate =
                |&(lo, hi): &(i64, i64)| lo as f64 + (hi - lo) as f64 * (2.0 * random.f64() - 0.5).clamp(0.0, 1.0);
            let point: Vec<f64> = bounds.iter().map(coordinate).collect();
            let mut points = vec![Vec::new()];
            for &(lo, hi) in &bounds {
                points =
                    points.iter().flat_map(|start| (lo..=hi).map(move |x| [start, &[x as f64][..]].concat())).collect();
            }
            for cut in cuts(&row, &point, &bounds) {
                made += 1;
                let lost = points.iter().find(|point| row.violation(point) == 0.0 && cut.violation(point) > 0.0);
                assert_eq!(lost, None, "{row:?} {cut:?}");
            }
        }
        assert!(made > 1000);
    }
}
