//! What `regular`, `runs` and `table` decompose to: a deterministic automaton, unrolled and minimised, with a helper for its state
//! after each input. The state is 0 once no ending can be accepted, so the helpers are total.

use crate::Result;
use crate::flat::{Builder, Formula, Linear, Lit, Role};
use cmodel_model::domain::Domain;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::hash::Hash;

/// For each state of a layer, its moves as `(letter, state of the next layer)`.
type Layer = Vec<Vec<(i64, usize)>>;

const DEAD: i64 = 0;

/// Groups pairs by their first part.
pub(super) fn grouped<T>(pairs: impl IntoIterator<Item = (i64, T)>) -> BTreeMap<i64, Vec<T>> {
    let mut groups: BTreeMap<i64, Vec<T>> = BTreeMap::new();
    for (key, item) in pairs {
        groups.entry(key).or_default().push(item);
    }
    groups
}

/// The position of an item in a list without repeats, to which it is added if it is new.
fn number_in<T: Clone + Eq + Hash>(list: &mut Vec<T>, numbers: &mut FxHashMap<T, usize>, item: T) -> usize {
    *numbers.entry(item).or_insert_with_key(|item| {
        list.push(item.clone());
        list.len() - 1
    })
}

impl Builder {
    /// The state is the number of finished runs and the length of the current one.
    pub(crate) fn runs(&mut self, cells: &[Linear], lengths: &[i64]) -> Result<Formula> {
        let moves = |_, &(done, length): &(usize, i64)| match lengths.get(done) {
            None => vec![(0, (done, 0))],
            Some(&wanted) if length == wanted => vec![(0, (done + 1, 0))],
            Some(_) if length == 0 => vec![(0, (done, 0)), (1, (done, 1))],
            Some(_) => vec![(1, (done, length + 1))],
        };
        self.accepts(cells, (0, 0), moves, |&(done, length)| lengths[done..].is_empty() || lengths[done..] == [length])
    }

    pub(super) fn accepts<State: Clone + Eq + Hash>(
        &mut self,
        word: &[Linear],
        start: State,
        moves: impl Fn(usize, &State) -> Vec<(i64, State)>,
        accepting: impl Fn(&State) -> bool,
    ) -> Result<Formula> {
        let mut states = vec![start];
        let mut layers = Vec::<Layer>::new();
        let mut size = 0;
        for (position, input) in word.iter().enumerate() {
            let letters = self.values_of(input)?;
            let mut numbers = FxHashMap::default();
            let mut next = Vec::new();
            let mut layer = Layer::new();
            for state in &states {
                let mut out = Vec::new();
                for (letter, target) in
                    moves(position, state).into_iter().filter(|(letter, _)| letters.contains(*letter))
                {
                    out.push((letter, number_in(&mut next, &mut numbers, target)));
                }
                size += 1 + out.len();
                layer.push(out);
                self.afford(size)?;
            }
            states = next;
            layers.push(layer);
        }
        let mut live: Vec<Option<usize>> = states.iter().map(|state| accepting(state).then_some(0)).collect();
        for layer in layers.iter_mut().rev() {
            live = minimise(layer, &live);
        }
        if live[0].is_none() {
            return Ok(false.into());
        }
        let mut state = Linear::from(1);
        for (position, (layer, input)) in layers.iter().zip(word).enumerate() {
            let width = layers.get(position + 1).map_or(1, Vec::len);
            let input = self.view(input)?;
            let next = self.variable(Domain::range(DEAD, width as i64), Role::Helper)?.into();
            self.transition(layer, [&state, &input, &next])?;
            state = next;
        }
        Ok(self.range(state, 1, 1))
    }

    /// Defines the next state. Beyond the moves themselves, the clauses let any two of the three narrow the third.
    fn transition(&mut self, layer: &Layer, [state, input, next]: [&Linear; 3]) -> Result<()> {
        let moves: Vec<[i64; 3]> = (1..)
            .zip(layer)
            .flat_map(|(from, moves)| moves.iter().map(move |&(letter, to)| [from, letter, to as i64 + 1]))
            .collect();
        let flat = &self.flat;
        let among = |view: &Linear, values: &mut dyn Iterator<Item = i64>| {
            view.among(flat, values.map(|value| (value.into(), value.into())))
        };
        let is = |view: &Linear, value: i64| among(view, &mut [value].into_iter());
        let part = |view: &Linear, moves: &[[i64; 3]], at: usize| among(view, &mut moves.iter().map(|parts| parts[at]));
        let by = |at: usize, moves: &[[i64; 3]]| grouped(moves.iter().map(|&parts| (parts[at], parts)));
        let dead = is(next, DEAD);
        let mut clauses: Vec<Vec<Lit>> =
            vec![vec![is(state, DEAD).negated(), dead.clone()], vec![part(input, &moves, 1), dead.clone()]];
        for (from, out) in by(0, &moves) {
            let elsewhere = is(state, from).negated();
            clauses.push(vec![elsewhere.clone(), part(input, &out, 1), dead.clone()]);
            clauses.push(vec![elsewhere.clone(), part(next, &out, 2), dead.clone()]);
            clauses.extend(
                by(2, &out)
                    .iter()
                    .map(|(&to, same)| vec![elsewhere.clone(), part(input, same, 1).negated(), is(next, to)]),
            );
        }
        for (to, into) in by(2, &moves) {
            clauses
                .extend([(state, 0), (input, 1)].map(|(view, at)| vec![is(next, to).negated(), part(view, &into, at)]));
        }
        for (letter, with) in by(1, &moves) {
            clauses.extend(
                [(state, 0), (next, 2)]
                    .map(|(view, at)| vec![is(input, letter).negated(), part(view, &with, at), dead.clone()]),
            );
        }
        clauses.into_iter().try_for_each(|clause| self.post(false.into(), &clause))
    }
}

/// Drops the states that lead nowhere and merges those that behave alike. `next` maps the old states of the next
/// layer to its new ones, and so does the result for this layer.
fn minimise(layer: &mut Layer, next: &[Option<usize>]) -> Vec<Option<usize>> {
    let mut numbers: FxHashMap<Vec<(i64, usize)>, usize> = FxHashMap::default();
    let old = std::mem::take(layer);
    let renumber = |moves: Vec<(i64, usize)>| {
        let live: Vec<_> = moves.into_iter().filter_map(|(letter, to)| Some((letter, next[to]?))).collect();
        (!live.is_empty()).then(|| number_in(layer, &mut numbers, live))
    };
    old.into_iter().map(renumber).collect()
}
