//! Which nodes of the frontier hang together. A piece's label is one more than the least slot in it, so equal
//! partitions have equal keys. Zero is for a node that is off; in a forest, for one that is alone on the frontier.

use super::{Event, MOST_SLOTS, Status, after_completion};
use crate::network::Shape;
use cmodel_work::states::Field;

fn relabel(labels: &mut [u8], old: u8, new: u8) {
    for label in labels.iter_mut() {
        *label = if *label == old { new } else { *label };
    }
}

fn join(labels: &mut [u8], a: u8, b: u8) {
    relabel(labels, a.max(b), a.min(b));
}

#[inline]
pub(super) fn follow(events: &[Event], shape: Shape, slots: &[Field], key: &mut [u64], rank: usize) -> Status {
    let labels = &mut [0u8; MOST_SLOTS][..slots.len()];
    for (label, slot) in labels.iter_mut().zip(slots) {
        *label = slot.get(key) as u8;
    }
    for (at, event) in events.iter().enumerate() {
        match *event {
            Event::Node { slot, ref is_on } if is_on[rank] => labels[usize::from(slot)] = slot + 1,
            Event::Link(ends) => {
                let [a, b] = ends.map(|slot| labels[usize::from(slot)]);
                if a != 0 && b != 0 {
                    join(labels, a, b);
                }
            }
            Event::Edge { ends, ref is_used } if is_used[rank] => {
                let [a, b] = ends.map(|slot| {
                    let label = &mut labels[usize::from(slot)];
                    *label = if *label == 0 { slot + 1 } else { *label };
                    *label
                });
                if a == b && shape == Shape::Forest {
                    return Status::Spoiled;
                }
                join(labels, a, b);
            }
            Event::Leave(slot) if labels[usize::from(slot)] != 0 => {
                let label = std::mem::take(&mut labels[usize::from(slot)]);
                match labels.iter().position(|&other| other == label) {
                    Some(first) if shape == Shape::Forest && !labels[first + 1..].contains(&label) => labels[first] = 0,
                    Some(first) => relabel(labels, label, first as u8 + 1),
                    None if labels.iter().any(|&other| other != 0) => return Status::Spoiled,
                    None => return after_completion(&events[at + 1..], rank),
                }
            }
            _ => {}
        }
    }
    for (&label, slot) in labels.iter().zip(slots) {
        slot.set(key, label.into());
    }
    Status::Growing
}
