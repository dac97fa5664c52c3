//! Turns the log into steps. Only what leads to a shown value is told, and silent removals go into the steps that use them.

use super::board::Board;
use cmodel_results::{Argument, Aspect, Deduction, Fact, Ground};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Teller {
    pub steps: Vec<Deduction>,
    /// Places in the log.
    told: BTreeSet<usize>,
}

impl Teller {
    /// Tells an entry of the log, after all that it rests on.
    pub fn tell(&mut self, board: &Board, entry: usize) {
        let mut due = BTreeSet::new();
        let mut pending = vec![entry];
        while let Some(entry) = pending.pop() {
            if !self.told.contains(&entry) && due.insert(entry) {
                pending.extend(board.log[entry].deduction.using.iter().filter_map(|fact| board.source(fact)));
            }
        }
        for entry in due.into_iter().filter(|&entry| !board.log[entry].is_silent) {
            self.told.insert(entry);
            self.add(with_silent_causes(board, entry));
        }
    }

    /// A link goes into the step before it, if it only passes on what that one finds.
    fn add(&mut self, step: Deduction) {
        let is_link = matches!(step.argument, Argument::Rule(Ground { aspect: Aspect::Link, .. }));
        let leads_here = |last: &&mut Deduction| is_link && step.using.iter().any(|fact| last.finds.contains(fact));
        let Some(last) = self.steps.last_mut().filter(leads_here) else { return self.steps.push(step) };
        let using = last.using.iter().chain(&step.using).filter(|fact| !last.finds.contains(fact));
        last.using = sorted(using.copied());
        last.rules = sorted(last.rules.iter().copied().chain(step.rules));
        last.finds.extend(step.finds);
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    BTreeSet::from_iter(items).into_iter().collect()
}

fn with_silent_causes(board: &Board, entry: usize) -> Deduction {
    let step = &board.log[entry].deduction;
    let mut rules = step.rules.clone();
    let mut using = Vec::<Fact>::new();
    for fact in &step.using {
        match board.source(fact).map(|source| &board.log[source]).filter(|source| source.is_silent) {
            Some(source) => {
                rules.extend(&source.deduction.rules);
                using.extend(&source.deduction.using);
            }
            None => using.push(*fact),
        }
    }
    Deduction { rules: sorted(rules.into_iter()), using: sorted(using.into_iter()), ..step.clone() }
}
