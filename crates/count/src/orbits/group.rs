//! The group that some symmetries generate, and its conjugacy classes.
//!
//! Entries that commute with all others are factors of their own, and the classes of a product are the products of
//! classes. A factor that is any order of n things has a class for each partition of n. Any other is listed.

use cmodel_model::symmetry::{Form, Move, Symmetry};
use cmodel_work::{Context, Result, declined};
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

/// The most shown values in all the moves that are listed at once.
const MOST_LISTED: usize = 4_000_000;

const TOO_LARGE: &str = "these symmetries make too many different kinds of move; declare fewer of them";

/// Moves that leave equally many solutions unchanged.
#[derive(Clone)]
pub struct Class {
    pub example: Move,
    pub size: BigUint,
}

#[derive(Clone, Default)]
pub struct Group {
    pub entries: Vec<Symmetry>,
}

impl Group {
    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.entries.iter().flat_map(|entry| &entry.moves)
    }

    pub fn is_trivial(&self) -> bool {
        self.moves().next().is_none()
    }

    /// Whether a solution that none of the [`Group::moves`] makes smaller is the first of its class.
    pub fn is_sortable(&self) -> bool {
        self.entries.len() <= 1 && self.entries.iter().all(|entry| entry.form == Form::Sortable)
    }

    /// The class of a solution, or `None` once it is seen to have a member that `is_allowed` refuses.
    pub fn orbit(&self, shown: &[i64], is_allowed: impl Fn(&[i64]) -> bool) -> Option<Vec<Vec<i64>>> {
        let mut orbit = vec![shown.to_vec()];
        let mut seen = FxHashSet::from_iter([shown.to_vec()]);
        let mut next = 0;
        while next < orbit.len() {
            for image in Vec::from_iter(self.moves().map(|own| Vec::from_iter(own.image(&orbit[next])))) {
                is_allowed(&image).then_some(())?;
                orbit.extend(seen.insert(image.clone()).then_some(image));
            }
            next += 1;
        }
        Some(orbit)
    }

    /// Whether a solution is the first of its class, in dictionary order.
    pub fn is_first(&self, shown: &[i64]) -> bool {
        self.moves().all(|own| shown.iter().copied().le(own.image(shown)))
            && (self.is_sortable() || self.orbit(shown, |image| shown <= image).is_some())
    }

    /// Every move of the group, the identity first.
    pub fn elements(&self, size: usize, context: &Context) -> Result<Vec<Move>> {
        closure(Move::identity(size), self.moves(), |element, own| element.then(own), context)
    }

    /// The identity's class is the first. One move may stand in several classes, each of which then counts.
    pub fn classes(&self, size: usize, context: &Context) -> Result<Vec<Class>> {
        let mut classes = vec![Class { example: Move::identity(size), size: 1u8.into() }];
        for factor in self.factors() {
            let own = match &factor.entries[..] {
                [entry] if entry.form != Form::Move => by_partitions(&entry.moves, size)?,
                _ => factor.listed_classes(size, context)?,
            };
            if classes.len() * own.len() * size > MOST_LISTED {
                return declined(TOO_LARGE);
            }
            let product = |a: &Class, b: &Class| Class { example: a.example.then(&b.example), size: &a.size * &b.size };
            classes = classes.iter().flat_map(|a| own.iter().map(|b| product(a, b))).collect();
        }
        Ok(classes)
    }

    /// Groups of entries, such that the moves of each commute with those of all the others.
    fn factors(&self) -> Vec<Group> {
        let mut factors: Vec<Group> = Vec::new();
        for entry in &self.entries {
            let clashes = |own: &Move| entry.moves.iter().any(|other| own.then(other) != other.then(own));
            let joined = factors.extract_if(.., |factor| factor.moves().any(clashes)).flat_map(|factor| factor.entries);
            let entries = joined.chain([entry.clone()]).collect();
            factors.push(Group { entries });
        }
        factors
    }

    fn listed_classes(&self, size: usize, context: &Context) -> Result<Vec<Class>> {
        let mut seen = FxHashSet::default();
        let mut classes = Vec::new();
        for element in self.elements(size, context)? {
            if !seen.contains(&element) {
                let conjugate = |element: &Move, own: &Move| own.inverse().then(element).then(own);
                let members = closure(element.clone(), self.moves(), conjugate, context)?;
                classes.push(Class { example: element, size: members.len().into() });
                seen.extend(members);
            }
        }
        Ok(classes)
    }
}

/// All that some steps lead to from a move, that move first.
fn closure<'a>(
    start: Move,
    moves: impl Iterator<Item = &'a Move>,
    step: impl Fn(&Move, &Move) -> Move,
    context: &Context,
) -> Result<Vec<Move>> {
    let moves = Vec::from_iter(moves);
    let mut seen = FxHashSet::from_iter([start.clone()]);
    let mut found = vec![start];
    let mut next = 0;
    while next < found.len() {
        context.check_interrupt()?;
        if found.len() * found[0].0.len() > MOST_LISTED {
            return declined(TOO_LARGE);
        }
        for own in &moves {
            let reached = step(&found[next], own);
            found.extend(seen.insert(reached.clone()).then_some(reached));
        }
        next += 1;
    }
    Ok(found)
}

/// The classes of all orders of some things, from the swaps of their neighbours: one for each list of cycle lengths.
fn by_partitions(swaps: &[Move], size: usize) -> Result<Vec<Class>> {
    let things = swaps.len() + 1;
    let orders: BigUint = (1..=things).map(BigUint::from).product();
    let mut classes = Vec::new();
    let mut pending = vec![Vec::<usize>::new()];
    while let Some(lengths) = pending.pop() {
        let left = things - lengths.iter().sum::<usize>();
        let longest = lengths.last().map_or(left, |&last| last.min(left));
        pending.extend((1..=longest).rev().map(|length| [&lengths[..], &[length]].concat()));
        if left > 0 {
            continue;
        } else if classes.len() * size.max(things) > MOST_LISTED {
            return declined(TOO_LARGE);
        }
        let mut class = Class { example: Move::identity(size), size: orders.clone() };
        let mut first = 0;
        for same in lengths.chunk_by(|a, b| a == b) {
            for (earlier, &length) in same.iter().enumerate() {
                class.example = swaps[first..first + length - 1].iter().fold(class.example, |all, swap| all.then(swap));
                class.size /= length * (earlier + 1);
                first += length;
            }
        }
        classes.push(class);
    }
    Ok(classes)
}
