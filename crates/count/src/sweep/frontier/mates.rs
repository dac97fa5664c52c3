//! A loop that is under way is a set of paths. The slot of each end of a path names the other end: its mate.

use super::{Event, Status, after_completion};
use cmodel_work::states::Field;

const UNTOUCHED: u64 = 0;
/// The node can take no more edges.
const FULL: u64 = 1;
/// The codes from here on are those of the mate's slot.
pub const MATES: u64 = 2;

#[inline]
pub(super) fn follow(events: &[Event], slots: &[Field], key: &mut [u64], rank: usize) -> Status {
    for (at, event) in events.iter().enumerate() {
        match *event {
            Event::Edge { ends, ref is_used } if is_used[rank] => {
                let [a, b] = ends.map(usize::from);
                let code_a = slots[a].get(key);
                let code_b = slots[b].get(key);
                if code_a == FULL || code_b == FULL {
                    return Status::Spoiled;
                }
                let far_end = |node: usize, code: u64| if code == UNTOUCHED { node } else { (code - MATES) as usize };
                let far_a = far_end(a, code_a);
                let far_b = far_end(b, code_b);
                slots[a].set(key, FULL);
                slots[b].set(key, FULL);
                if far_a == b {
                    let has_other_paths = slots.iter().any(|slot| slot.get(key) >= MATES);
                    return if has_other_paths { Status::Spoiled } else { after_completion(&events[at + 1..], rank) };
                }
                slots[far_a].set(key, MATES + far_b as u64);
                slots[far_b].set(key, MATES + far_a as u64);
            }
            // A loop can't pass through on one edge, so such a node is as good as full, and the two states merge.
            Event::OneEdgeLeft(node) if slots[usize::from(node)].get(key) == UNTOUCHED => {
                slots[usize::from(node)].set(key, FULL)
            }
            Event::Leave(node) if slots[usize::from(node)].get(key) >= MATES => return Status::Spoiled,
            Event::Leave(node) => slots[usize::from(node)].set(key, UNTOUCHED),
            _ => {}
        }
    }
    Status::Growing
}
