//! The filter for a condition of any form. It tries each value by interval arithmetic on the others.

use super::slots::{Filtered, require};
use super::unknowns::{Ranks, ranks_in};
use cmodel_model::bounds::{self, Range};
use cmodel_model::eval;
use cmodel_model::expr::{Expr, Exprs, Node};
use cmodel_model::op::Op;

/// Where a node's value comes from.
enum Source {
    /// A slot, with its values by rank. A wide unknown's second rank has none.
    Slot(usize, Vec<i64>),
    /// The places of the arguments among the earlier nodes.
    Arguments(Vec<usize>),
}

/// The condition's nodes, in order.
pub struct RangeFilter(Vec<(Node, Source)>);

impl RangeFilter {
    /// `slot` gives a cell's slot and values.
    pub fn new(exprs: &Exprs, schedule: &[Expr], mut slot: impl FnMut(usize) -> (usize, Vec<i64>)) -> RangeFilter {
        // A schedule leaves out the constants.
        let mut order: Vec<Expr> =
            schedule.iter().flat_map(|&expr| &exprs[expr].args).chain(schedule).copied().collect();
        order.sort_unstable();
        order.dedup();
        let node = |&expr: &Expr| {
            let node = exprs[expr].clone();
            let source = if let Op::Cell(cell) = node.op {
                let (slot, values) = slot(cell as usize);
                Source::Slot(slot, values)
            } else {
                Source::Arguments(node.args.iter().map(|arg| order.partition_point(|own| own < arg)).collect())
            };
            (node, source)
        };
        RangeFilter(order.iter().map(node).collect())
    }

    pub fn apply(&self, sets: &mut [Ranks]) -> Filtered {
        require(self.is_possible(sets))?;
        let mut trial = sets.to_vec();
        for (slot, set) in sets.iter_mut().enumerate().filter(|(_, set)| !set.is_power_of_two()) {
            let before = *set;
            for rank in ranks_in(before) {
                trial[slot] = 1 << rank;
                *set &= !(Ranks::from(!self.is_possible(&trial)) << rank);
            }
            trial[slot] = before;
            require(*set != 0)?;
        }
        Ok(())
    }

    /// A range holds every value that its node has where that is defined.
    fn is_possible(&self, sets: &[Ranks]) -> bool {
        let mut ranges: Vec<Range> = Vec::with_capacity(self.0.len());
        let mut args = Vec::new();
        for (node, source) in &self.0 {
            let range = match source {
                Source::Slot(slot, values) => {
                    let set = sets[*slot];
                    values.get(set.ilog2() as usize).map(|&hi| (values[set.trailing_zeros() as usize], hi))
                }
                Source::Arguments(places) => {
                    args.clear();
                    args.extend(places.iter().map(|&place| ranges[place]));
                    range_of(node, &args)
                }
            };
            ranges.push(range.unwrap_or((node.lo, node.hi)));
        }
        ranges.last() != Some(&(0, 0))
    }
}

fn range_of(node: &Node, args: &[Range]) -> Option<Range> {
    let exact = (!args.is_empty() && args.iter().all(|(lo, hi)| lo == hi))
        .then(|| eval::apply(&node.op, &mut Vec::from_iter(args.iter().map(|range| range.0))));
    let (lo, hi) = match exact {
        Some(None) if node.boolean => (0, 0),
        Some(value) => (value?, value?),
        None => bounds::of(&node.op, args).filter(|(lo, hi)| lo <= hi)?,
    };
    // An undefined argument makes a condition false, whatever the others are.
    let may_be_undefined = node.partial_args || bounds::can_be_undefined(&node.op, args);
    Some(if node.boolean && may_be_undefined { (0, hi.max(0)) } else { (lo, hi) })
}
