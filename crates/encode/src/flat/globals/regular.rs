//! `regular`: an automaton, which need not be deterministic, accepts a word.

use super::Decomposable;
use super::automaton::grouped;
use crate::Result;
use crate::flat::{Builder, Formula, Linear};
use cmodel_model::domain::Domain;
use cmodel_model::op::Automaton;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Regular {
    pub word: Vec<Linear>,
    pub automaton: Arc<Automaton>,
}

impl Decomposable for Regular {
    fn arguments(&self) -> Vec<&Linear> {
        self.word.iter().collect()
    }

    fn arguments_mut(&mut self) -> Vec<&mut Linear> {
        self.word.iter_mut().collect()
    }

    fn holds(&self, values: &[i64]) -> bool {
        let mut states = Domain::single(self.automaton.start);
        for letter in self.word.iter().map(|letter| letter.value(values)) {
            let open =
                self.automaton.moves.iter().filter(|&&(from, on, _)| i128::from(on) == letter && states.contains(from));
            states = open.map(|&(_, _, to)| to).collect();
        }
        self.automaton.ends.iter().any(|&end| states.contains(end))
    }

    /// By the subset construction: the state is the set of states that some run has reached.
    fn decompose(&self, builder: &mut Builder) -> Result<Formula> {
        let Regular { word, automaton } = self;
        let from = grouped(automaton.moves.iter().map(|&(from, letter, to)| (from, (letter, to))));
        let moves = |_, states: &Domain| {
            let by_letter = grouped(states.values().filter_map(|state| from.get(&state)).flatten().copied());
            by_letter.into_iter().map(|(letter, targets)| (letter, targets.into_iter().collect())).collect()
        };
        builder.accepts(word, Domain::single(automaton.start), moves, |states| {
            automaton.ends.iter().any(|&end| states.contains(end))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flat::globals::testing::check_decomposition;

    #[test]
    fn the_decomposition_means_the_same() {
        let moves = vec![(1, 0, 1), (1, 1, 1), (1, 1, 2), (2, 2, 3), (3, 0, 3)];
        let automaton = Arc::new(Automaton { moves, start: 1, ends: vec![3] });
        check_decomposition(&[(0, 2); 3], |word| Regular { word: word.to_vec(), automaton: automaton.clone() }.into());
    }
}
