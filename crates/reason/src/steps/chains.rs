//! The moves that suppose a value, and follow the rules from there until one breaks.
//!
//! The rules are applied breadth first, so a chain is about as short as it can be. It is then traced back from the
//! broken rule, and keeps only the links that led there.

use super::board::{Board, Move, Removal};
use super::grade::{ONE_RULE, SUPPOSITION, TRACING};
use super::parts::Part;
use super::premises::premises;
use super::slots::Failure;
use super::unknowns::{Ranks, ranks_in};
use cmodel_results::{Argument, Aspect, Fact, Ground};
use cmodel_work::{Interrupt, Result, Stop};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// All suppositions are followed for so many links, before any is followed for the next number.
const REACHES: [usize; 4] = [8, 25, 80, 400];
/// A chain that is no more than this harder than the easiest is tried again before all are.
const SLACK: u32 = 5;

/// A place, and a rank that is supposed for it.
type Supposition = (usize, usize);

/// A part that was applied, with its sets before and after. If it failed, there is no after.
struct Link {
    part: usize,
    before: Vec<Ranks>,
    after: std::result::Result<Vec<Ranks>, Failure>,
}

#[derive(Default)]
pub struct Chains {
    /// What else was refuted the last time that all was tried, with the reach and the effort that allows.
    promising: Vec<Supposition>,
    reach: usize,
    effort: u32,
}

impl Chains {
    /// The easiest move, unless that takes `too_much` effort or more.
    pub fn easiest(&mut self, board: &Board, too_much: u32, interrupt: &Interrupt) -> Result<Option<Move>> {
        while let Some(supposition) = self.promising.pop() {
            let is_open = board.sets[supposition.0] >> supposition.1 & 1 == 1;
            let next = is_open.then(|| refutation(board, supposition, self.reach)).flatten();
            if let Some(next) = next.filter(|next| next.effort <= self.effort && next.effort < too_much) {
                return Ok(Some(next));
            }
        }
        for reach in REACHES {
            let mut found = Vec::new();
            for (place, entry) in board.unknowns.entries.iter().enumerate() {
                if interrupt.is_raised() {
                    return Err(Stop::Interrupted);
                }
                // The value of a solution can't be refuted.
                for rank in ranks_in(board.sets[place] & !(1 << entry.solved)) {
                    found.extend(refutation(board, (place, rank), reach).map(|next| ((place, rank), next)));
                }
            }
            found.sort_by_key(|(supposition, next)| {
                std::cmp::Reverse((next.effort, next.settles.is_empty(), *supposition))
            });
            let Some((_, easiest)) = found.pop() else { continue };
            self.reach = reach;
            self.effort = easiest.effort + SLACK;
            self.promising = found.iter().filter(|own| own.1.effort <= self.effort).map(|own| own.0).collect();
            return Ok(Some(easiest).filter(|next| next.effort < too_much));
        }
        Ok(None)
    }
}

fn refutation(board: &Board, (place, rank): Supposition, reach: usize) -> Option<Move> {
    let links = follow(board, (place, rank), reach)?;
    let mut trace =
        Trace { board, needed: BTreeMap::new(), rules: BTreeSet::new(), consequences: Vec::new(), effort: 0 };
    for link in links.iter().rev() {
        trace.keep_if_needed(link);
    }
    let last = links.last()?;
    let part = &board.parts[last.part];
    let entries = &board.unknowns.entries;
    let stranded =
        if let Err(Failure::Stranded(slot)) = last.after { Some(entries[part.scope[slot]].unknown) } else { None };
    // The supposition itself removes the place's other ranks.
    trace.needed.remove(&place);
    let left = board.sets[place] & !(1 << rank);
    let settles = Vec::from_iter(left.is_power_of_two().then_some(place));
    let own = settles.iter().map(|&place| (place, entries[place].all() & !board.sets[place]));
    let premises: Vec<Removal> = trace.needed.into_iter().chain(own).filter(|premise| premise.1 != 0).collect();
    trace.consequences.reverse();
    Some(Move {
        removes: vec![(place, 1 << rank)],
        settles,
        premises,
        rules: trace.rules.into_iter().collect(),
        argument: Argument::Contradiction {
            supposed: entries[place].fact(rank, true),
            consequences: trace.consequences,
            broken: part.ground,
            stranded,
        },
        effort: SUPPOSITION + trace.effort,
    })
}

/// The links up to a failure, if there is one within reach.
fn follow(board: &Board, (place, rank): Supposition, reach: usize) -> Option<Vec<Link>> {
    let mut sets = board.sets.clone();
    let mut is_queued = vec![false; board.parts.len()];
    // The second queue has the rules about whole graphs, which wait until the first is empty.
    let mut queues = [VecDeque::new(), VecDeque::new()];
    let mut changed = vec![place];
    let mut links = Vec::new();
    let mut length = 0;
    let mut own = Vec::new();
    sets[place] = 1 << rank;
    loop {
        for &number in changed.drain(..).flat_map(|place| &board.watchers[place]) {
            let aspect = board.parts[number].ground.aspect;
            if aspect != Aspect::Combinations && !std::mem::replace(&mut is_queued[number], true) {
                queues[usize::from(aspect.is_global())].push_back(number);
            }
        }
        // At the end of its reach, a chain still gets a look at the whole graphs.
        let skipped = usize::from(length >= reach);
        let number = queues[skipped..].iter_mut().find_map(VecDeque::pop_front)?;
        let part = &board.parts[number];
        is_queued[number] = false;
        own.clear();
        own.extend(part.scope.iter().map(|&place| sets[place]));
        if let Err(failure) = part.filter.apply(&mut own) {
            links.push(Link { part: number, before: part.sets(&sets), after: Err(failure) });
            return Some(links);
        }
        changed
            .extend(part.scope.iter().zip(&own).filter(|(place, set)| sets[**place] != **set).map(|(&place, _)| place));
        if !changed.is_empty() {
            links.push(Link { part: number, before: part.sets(&sets), after: Ok(own.clone()) });
            length += usize::from(part.ground.aspect != Aspect::Link);
            for (&place, &set) in part.scope.iter().zip(&own) {
                sets[place] = set;
            }
        }
    }
}

/// A chain as it is traced backwards.
struct Trace<'a> {
    board: &'a Board<'a>,
    /// For each place, the ranks that the later links need to be gone.
    needed: BTreeMap<usize, Ranks>,
    rules: BTreeSet<usize>,
    consequences: Vec<(Ground, Vec<Fact>)>,
    effort: u32,
}

impl Trace<'_> {
    fn keep_if_needed(&mut self, link: &Link) {
        let part = &self.board.parts[link.part];
        let allowed = link.after.as_ref().ok().map(|after| self.take_needed(part, &link.before, after));
        if allowed.as_ref().is_some_and(|allowed| allowed.iter().all(|&set| set == Ranks::MAX)) {
            return;
        }
        let is_settled = |slot: usize| self.board.is_settled[part.scope[slot]];
        let needed = premises(&part.filter, &link.before, &self.board.all(part), allowed.as_deref(), is_settled);
        for (&place, ranks) in part.scope.iter().zip(needed).filter(|(_, ranks)| *ranks != 0) {
            *self.needed.entry(place).or_default() |= ranks;
        }
        self.rules.extend(part.ground.rule);
        self.effort += match part.ground.aspect {
            Aspect::Link => 0,
            Aspect::Once => ONE_RULE / 2,
            Aspect::Cycle | Aspect::Reach => TRACING - SUPPOSITION,
            _ => ONE_RULE,
        };
    }

    /// What a link must leave for the later ones' sake. That is then no longer asked of the earlier ones.
    fn take_needed(&mut self, part: &Part, before: &[Ranks], after: &[Ranks]) -> Vec<Ranks> {
        let mut allowed = vec![Ranks::MAX; part.scope.len()];
        let mut facts = Vec::new();
        for (slot, place) in part.scope.iter().enumerate() {
            let Some(needed) = self.needed.get_mut(place).filter(|needed| **needed & before[slot] & !after[slot] != 0)
            else {
                continue;
            };
            let own = *needed & before[slot] & !after[slot];
            *needed &= !own;
            allowed[slot] = !own;
            if after[slot].is_power_of_two() && before[slot] != after[slot] {
                let fact = self.board.unknowns.entries[*place].fact(after[slot].ilog2() as usize, true);
                facts.push(fact);
            }
        }
        self.consequences.extend((!facts.is_empty()).then_some((part.ground, facts)));
        allowed
    }
}
