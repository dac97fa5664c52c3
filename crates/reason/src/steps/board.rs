//! What is known so far, and the log of how it came to be.
//!
//! A value that is found rules itself out among its rivals at once. Those removals are silent: nobody would call one a
//! step, so a step that rests on one cites its rule and its cause as its own.

use super::parts::Part;
use super::unknowns::{Ranks, Unknowns, ranks_in};
use cmodel_results::{Argument, Aspect, Deduction, Fact};
use std::collections::BTreeSet;

/// Ranks of the unknown at a place.
pub type Removal = (usize, Ranks);

/// A deduction that could be made next.
#[derive(Clone)]
pub struct Move {
    pub removes: Vec<Removal>,
    /// The places whose one remaining value it finds.
    pub settles: Vec<usize>,
    /// What it needs to be gone.
    pub premises: Vec<Removal>,
    pub rules: Vec<usize>,
    pub argument: Argument,
    pub effort: u32,
}

impl Move {
    /// With nothing in it yet.
    pub fn opening() -> Move {
        let argument = Argument::Opening;
        Move { removes: Vec::new(), settles: Vec::new(), premises: Vec::new(), rules: Vec::new(), argument, effort: 0 }
    }
}

pub struct Logged {
    pub deduction: Deduction,
    pub is_silent: bool,
}

pub struct Board<'a> {
    pub unknowns: &'a Unknowns,
    pub parts: &'a [Part],
    /// For each place: the parts that have it.
    pub watchers: Vec<Vec<usize>>,
    pub sets: Vec<Ranks>,
    /// For each place: whether its value is stated or has been found. Having one value left is not enough.
    pub is_settled: Vec<bool>,
    /// For each part: whether one of its unknowns has changed since it was last looked at.
    pub is_stale: Vec<bool>,
    pub log: Vec<Logged>,
    /// For each fact that was found, by its place and rank: where in the log.
    removed_by: Vec<Vec<Option<usize>>>,
    settled_by: Vec<Option<usize>>,
}

impl<'a> Board<'a> {
    /// The `stated` places have their values from the start.
    pub fn new(unknowns: &'a Unknowns, parts: &'a [Part], stated: &BTreeSet<usize>) -> Board<'a> {
        let entries = &unknowns.entries;
        let mut watchers = vec![Vec::new(); entries.len()];
        for (number, part) in parts.iter().enumerate() {
            for &place in &part.scope {
                watchers[place].push(number);
            }
        }
        let mut board = Board {
            unknowns,
            parts,
            watchers,
            sets: entries.iter().map(|entry| entry.all()).collect(),
            is_settled: entries.iter().map(|entry| entry.is_constant()).collect(),
            is_stale: vec![true; parts.len()],
            log: Vec::new(),
            removed_by: entries.iter().map(|entry| vec![None; entry.values.len() + 1]).collect(),
            settled_by: vec![None; entries.len()],
        };
        for &place in stated {
            board.sets[place] = 1 << entries[place].solved;
            board.is_settled[place] = true;
        }
        for &place in stated {
            board.rule_out_among_rivals(place);
        }
        board
    }

    pub fn all(&self, part: &Part) -> Vec<Ranks> {
        part.scope.iter().map(|&place| self.unknowns.entries[place].all()).collect()
    }

    /// The facts that say that these ranks are gone.
    pub fn facts(&self, (place, ranks): Removal) -> Vec<Fact> {
        let entry = &self.unknowns.entries[place];
        match ranks {
            0 => Vec::new(),
            _ if self.is_settled[place] => vec![entry.fact(entry.solved, true)],
            _ => ranks_in(ranks).map(|rank| entry.fact(rank, false)).collect(),
        }
    }

    /// Where in the log a fact was found. `None` if it is stated.
    pub fn source(&self, fact: &Fact) -> Option<usize> {
        let place = self.unknowns.place(fact.unknown);
        let rank = self.unknowns.entries[place].values.binary_search(&fact.value).ok()?;
        if fact.holds { self.settled_by[place] } else { self.removed_by[place][rank] }
    }

    pub fn play(&mut self, next: Move, is_silent: bool) {
        let using = BTreeSet::from_iter(next.premises.iter().flat_map(|&premise| self.facts(premise)));
        let mut finds = Vec::new();
        for &(place, ranks) in &next.removes {
            let entry = &self.unknowns.entries[place];
            debug_assert!(ranks >> entry.solved & 1 == 0, "a deduction removes a value of a solution");
            for rank in ranks_in(ranks & self.sets[place]) {
                self.removed_by[place][rank] = Some(self.log.len());
                finds.extend((!next.settles.contains(&place)).then(|| entry.fact(rank, false)));
            }
            self.sets[place] &= !ranks;
            for &part in &self.watchers[place] {
                self.is_stale[part] = true;
            }
        }
        for &place in &next.settles {
            let entry = &self.unknowns.entries[place];
            self.is_settled[place] = true;
            self.settled_by[place] = Some(self.log.len());
            finds.push(entry.fact(entry.solved, true));
        }
        finds.sort_by_key(|fact| (!fact.holds, fact.unknown));
        let Move { rules, argument, effort, settles, .. } = next;
        let premises = Vec::from_iter(using);
        let deduction =
            Deduction { told: finds.len(), finds, using: premises.clone(), premises, rules, argument, effort };
        self.log.push(Logged { deduction, is_silent });
        for place in settles {
            self.rule_out_among_rivals(place);
        }
    }

    fn rule_out_among_rivals(&mut self, place: usize) {
        let parts = self.parts;
        for number in self.watchers[place].clone() {
            let part = &parts[number];
            self.is_stale[number] = true;
            if part.ground.aspect != Aspect::Once {
                continue;
            }
            let alone = |&own: &usize| if own == place { self.sets[own] } else { self.unknowns.entries[own].all() };
            let mut left: Vec<Ranks> = part.scope.iter().map(alone).collect();
            let filtered = part.filter.apply(&mut left);
            debug_assert!(filtered.is_ok(), "a value of a solution has a rival");
            let removes = part.scope.iter().zip(left).map(|(&own, left)| (own, self.sets[own] & !left));
            let next = Move {
                removes: removes.filter(|removal| removal.1 != 0).collect(),
                settles: Vec::new(),
                premises: vec![(place, self.unknowns.entries[place].all() & !self.sets[place])],
                rules: part.ground.rule.into_iter().collect(),
                argument: Argument::Rule(part.ground),
                effort: 0,
            };
            if !next.removes.is_empty() {
                self.play(next, true);
            }
        }
    }

    /// The move that leaves a part's unknowns these sets, if that is news. It settles those that it leaves one value.
    pub fn move_by(&self, part: &Part, left: &[Ranks], effort: impl Fn(u32) -> u32) -> Option<Move> {
        let before = part.sets(&self.sets);
        let changed = Vec::from_iter((0..left.len()).filter(|&slot| left[slot] != before[slot]));
        changed.first()?;
        let is_settling = |slot: usize| left[slot].is_power_of_two() && left[slot] != before[slot];
        let allowed = |slot: usize| if is_settling(slot) { left[slot] } else { left[slot] | !before[slot] };
        let allowed = Vec::from_iter((0..left.len()).map(allowed));
        let is_settled = |slot: usize| self.is_settled[part.scope[slot]];
        let needed = super::premises::premises(&part.filter, &before, &self.all(part), Some(&allowed), is_settled);
        let premises = Vec::from_iter(part.scope.iter().copied().zip(needed).filter(|premise| premise.1 != 0));
        Some(Move {
            removes: changed.iter().map(|&slot| (part.scope[slot], before[slot] & !left[slot])).collect(),
            settles: changed.iter().filter(|&&slot| is_settling(slot)).map(|&slot| part.scope[slot]).collect(),
            effort: effort(self.causes(&premises)),
            premises,
            rules: part.ground.rule.into_iter().collect(),
            argument: Argument::Rule(part.ground),
        })
    }

    /// How many unknowns a person must look at to see that these ranks are gone, beyond those that are filled in.
    pub fn causes(&self, premises: &[Removal]) -> u32 {
        let open = premises.iter().filter(|premise| !self.is_settled[premise.0]);
        let sources =
            open.flat_map(|&(place, ranks)| ranks_in(ranks).filter_map(move |rank| self.removed_by[place][rank]));
        let cause = |source: usize| match &self.log[source] {
            Logged { is_silent: true, deduction } => deduction.using.first().map(|fact| Ok(fact.unknown)),
            Logged { is_silent: false, .. } => Some(Err(source)),
        };
        BTreeSet::from_iter(sources.filter_map(cause)).len() as u32
    }
}
