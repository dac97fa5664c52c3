//! Interchangeable values, such as colours or days: a state needs to know only the pattern in which they are left.

use super::formula::Formula;
use super::space::{Space, State, ranks};
use super::terms::{Kind, Term, Var};
use cmodel_model::domain::Domain;

/// A value's pattern has a bit for each variable that has lost some value.
type Pattern = u128;

impl Space {
    /// The values that a term names, if its variables have one domain and are only ever tested for equality.
    pub(super) fn named_values(&mut self, term: Term, vars: &[Var]) -> Option<Domain> {
        let domain = self.variables[*vars.first()? as usize].domain.clone();
        let is_alike = |&var: &Var| self.variables[var as usize].domain == domain;
        if domain.size() < 3 || !vars.iter().all(is_alike) {
            return None;
        }
        let mut named = Domain::default();
        for subterm in self.subterms(term) {
            let node = &self.terms[subterm];
            let vars = node.args.iter().filter(|&&arg| self.terms.var(arg).is_some()).count();
            match &node.kind {
                _ if vars == 0 => {}
                Kind::Equal(_) | Kind::AllDifferent if vars == node.args.len() => {}
                Kind::Within(values) => {
                    let inside = domain.intersection(values);
                    named = named.union(&std::cmp::min_by_key(domain.without(&inside), inside, Domain::size));
                }
                _ => return None,
            }
        }
        (named.size() + 1 < domain.size()).then_some(named)
    }

    /// The ranks of the values that can trade places, in rising order, each with its pattern in a state.
    pub(super) fn patterns(&mut self, state: &State, formula: &Formula) -> Vec<(Pattern, usize)> {
        let entries = state.narrowed.chunks(1 + self.width);
        let Some(named) = formula.named_values.as_ref().filter(|_| entries.len() <= Pattern::BITS as usize) else {
            return Vec::new();
        };
        let free = ranks(self.full(formula.vars[0])).filter(|&rank| !named.contains(self.values[rank]));
        let has = |entry: &[u64], rank: usize| Pattern::from(entry[1 + rank / 64] >> (rank % 64) & 1);
        let pattern = |rank| entries.clone().fold(0, |pattern, entry| pattern << 1 | has(entry, rank));
        let patterns = Vec::from_iter(free.map(|rank| (pattern(rank), rank)));
        self.terms.spent += (patterns.len() * (2 + entries.len()) / 2) as u64;
        patterns
    }

    /// Renames the values so that their patterns rise. The state keeps its count.
    pub(super) fn sort_values(&mut self, state: &mut State, formula: &Formula) {
        let unsorted = self.patterns(state, formula);
        let mut sorted = unsorted.clone();
        sorted.sort_unstable_by_key(|entry| entry.0);
        for (&(old, rank), (new, _)) in unsorted.iter().zip(sorted).filter(|(old, new)| old.0 != new.0) {
            for (place, entry) in state.narrowed.chunks_mut(1 + self.width).rev().enumerate() {
                entry[1 + rank / 64] ^= (((old ^ new) >> place & 1) as u64) << (rank % 64);
            }
        }
    }
}
