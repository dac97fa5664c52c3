//! Frontier-based search, after Knuth's Simpath and Kawahara, Inoue, Iwashita and Minato (2017).
//!
//! The frontier is the nodes that have both decided and undecided neighbours. Each has a slot in the key, which says
//! how it is linked to the others: by [`mates`] for a loop, and by a [`partition`] for the other shapes.

mod mates;
mod partition;
mod schedule;

pub use schedule::{MOST_SLOTS, Schedule};

use crate::network::Shape;
use cmodel_work::states::Field;
use std::sync::Arc;

/// What happens on the frontier at a level. Nodes are given by their slots, and a table has an entry for each value.
enum Event {
    Edge {
        ends: [u8; 2],
        is_used: Box<[bool]>,
    },
    Node {
        slot: u8,
        is_on: Box<[bool]>,
    },
    /// An edge between two nodes that have both been decided.
    Link([u8; 2]),
    OneEdgeLeft(u8),
    Leave(u8),
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Growing = 0,
    /// The shape is whole, and nothing more may be added.
    Complete = 1,
    Spoiled = 2,
    /// The constraint holds, whatever follows.
    Met = 3,
}

/// Where a constraint about a graph keeps its state. The slots are zero unless it is [`Status::Growing`].
pub struct Fields {
    pub status: Field,
    pub is_negated: Field,
    pub slots: Vec<Field>,
}

/// What one level does to one constraint about a graph.
pub struct Step {
    shape: Shape,
    fields: Arc<Fields>,
    events: Vec<Event>,
    /// For each value, if the level has a literal of `unless`: whether it lifts the constraint.
    lifts: Option<Box<[bool]>>,
    /// For each value, if the level decides it: whether the shape is forbidden rather than wanted.
    negates: Option<Box<[bool]>>,
    knows_polarity: bool,
    may_yet_be_lifted: bool,
    is_last: bool,
}

impl Step {
    /// Changes the key for the value of this rank. False if the constraint can no longer be met.
    #[inline]
    pub fn apply(&self, key: &mut [u64], rank: usize) -> bool {
        use Status::*;
        let fields = &*self.fields;
        let before = [Growing, Complete, Spoiled, Met][fields.status.get(key) as usize & 3];
        let mut status = match (before, self.shape) {
            _ if self.lifts.as_ref().is_some_and(|lifts| lifts[rank]) => Met,
            (Growing, Shape::Loop { .. }) => mates::follow(&self.events, &fields.slots, key, rank),
            (Growing, shape) => partition::follow(&self.events, shape, &fields.slots, key, rank),
            (Complete, _) => after_completion(&self.events, rank),
            _ => before,
        };
        if status == Growing && self.negates.is_none() && !self.is_last {
            return true;
        }
        let is_negated = self.negates.as_ref().map_or(fields.is_negated.get(key) == 1, |negates| negates[rank]);
        if status == Spoiled && self.knows_polarity {
            if is_negated {
                status = Met;
            } else if !self.may_yet_be_lifted {
                return false;
            }
        }
        if before == Growing && status != Growing {
            for slot in fields.slots.iter() {
                slot.set(key, 0);
            }
        }
        fields.status.set(key, if self.is_last { 0 } else { status as u64 });
        fields.is_negated.set(key, (is_negated && status != Met && !self.is_last).into());
        let has_shape = status == Complete || status == Growing && self.shape != Shape::Loop { may_be_empty: false };
        !self.is_last || status == Met || has_shape != is_negated
    }

    pub fn ticks(&self) -> usize {
        let unpacking = if matches!(self.shape, Shape::Loop { .. }) { 0 } else { self.fields.slots.len() };
        2 * self.events.len() + unpacking
    }
}

/// A shape that is complete stays so only if none of these events adds to it.
fn after_completion(events: &[Event], rank: usize) -> Status {
    let adds =
        |event: &Event| matches!(event, Event::Edge { is_used: on, .. } | Event::Node { is_on: on, .. } if on[rank]);
    if events.iter().any(adds) { Status::Spoiled } else { Status::Complete }
}
