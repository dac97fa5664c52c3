//! States, and the step from one to the next: a variable gets a value, and what follows from that is propagated.

use super::formula::Formula;
use super::import::{Imported, Variable};
use super::substitute::{Marks, Substitution};
use super::terms::{Few, Kind, Term, Terms, Var};
use cmodel_model::typed::Model;
use cmodel_work::{Result, Stop, declined};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A domain is a set of bits, one for each value that any variable has.
const MOST_VALUES: usize = 4096;
/// A model with more expressions has residuals that take too long to make.
const MOST_EXPRESSIONS: usize = 1_000_000;

/// What is left to be decided. Each of its variables has two values or more, and no condition reads one alone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub term: Term,
    /// For each of its variables that has lost a value, in rising order: the variable, and the words of its domain.
    pub narrowed: Box<[u64]>,
}

/// Each of its solutions is one of each state, with any values for the variables that nothing reads any more.
pub struct Outcome {
    pub states: Vec<State>,
    /// How many values each of those has, if it is shown and has several.
    pub free: Vec<u32>,
}

/// A term, taken apart into what it says of single variables and the rest.
pub struct Reduction {
    /// As in a state, but a variable may come twice.
    allowed: Vec<u64>,
    rest: Term,
}

#[derive(Clone)]
pub struct Space {
    pub(super) terms: Terms,
    pub(super) variables: Vec<Variable>,
    root: Term,
    pub(super) measure: Option<Var>,
    /// Every value of any variable, in rising order. A value's rank is its position here.
    pub(super) values: Vec<i64>,
    /// The words in a domain.
    pub(super) width: usize,
    /// The domains as they were declared.
    full: Vec<u64>,
    /// The domains during a step.
    current: Vec<u64>,
    /// Room for a state that is being made.
    narrowed: Vec<u64>,
    pub(super) formulas: FxHashMap<Term, Rc<Formula>>,
    /// For some terms, their variables.
    pub(super) scopes: Vec<Option<Rc<[Var]>>>,
    /// What is left of a term once a variable has the value of some rank.
    residuals: FxHashMap<(Term, Var, u32), Rc<Reduction>>,
    /// For a condition and one of its variables, the values that don't make it false.
    supports: FxHashMap<(Term, Var), Rc<[u64]>>,
    pub(super) substitution: Substitution,
    pub(super) seen: Marks<u32>,
}

/// The ranks of a domain's values.
pub fn ranks(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    let mut at = 0;
    let mut word = words[0];
    std::iter::from_fn(move || {
        while word == 0 {
            at += 1;
            word = *words.get(at)?;
        }
        let rank = 64 * at + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(rank)
    })
}

pub fn size(words: &[u64]) -> u32 {
    words.iter().map(|word| word.count_ones()).sum()
}

impl Space {
    /// The model has no objective.
    pub fn new(model: &Model) -> Result<Space> {
        if model.exprs.size() > MOST_EXPRESSIONS {
            return declined("the model has over a million expressions");
        }
        let Imported { terms, variables, root, measure } = Imported::new(model);
        let mut values = BTreeSet::new();
        for domain in variables.chunk_by(|a, b| a.domain == b.domain).map(|same| &same[0].domain) {
            values.extend(domain.values().take(MOST_VALUES + 1));
            if values.len() > MOST_VALUES {
                return declined("the model's variables have over 4,096 values between them");
            }
        }
        let values = Vec::from_iter(values);
        let width = values.len().div_ceil(64).max(1);
        let mut full = vec![0; width * variables.len()];
        for (variable, words) in variables.iter().zip(full.chunks_mut(width)) {
            for rank in variable.domain.values().filter_map(|value| values.binary_search(&value).ok()) {
                words[rank / 64] |= 1 << (rank % 64);
            }
        }
        let space = Space {
            terms,
            variables,
            root,
            measure,
            values,
            width,
            current: full.clone(),
            narrowed: Vec::new(),
            full,
            formulas: FxHashMap::default(),
            scopes: Vec::new(),
            residuals: FxHashMap::default(),
            supports: FxHashMap::default(),
            substitution: Substitution::default(),
            seen: Marks::default(),
        };
        space.check(usize::MAX).map(|()| space)
    }

    /// Fails once the terms can't be trusted, or take more than so many bytes.
    pub(super) fn check(&self, most_bytes: usize) -> Result<()> {
        if self.terms.has_overflowed {
            return declined("the model's numbers are too large");
        }
        if self.terms.bytes > most_bytes { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    pub(super) fn full(&self, var: Var) -> &[u64] {
        &self.full[var as usize * self.width..][..self.width]
    }

    /// In the state that was last loaded.
    pub(super) fn domain(&self, var: Var) -> &[u64] {
        &self.current[var as usize * self.width..][..self.width]
    }

    fn domain_mut(&mut self, var: Var) -> &mut [u64] {
        &mut self.current[var as usize * self.width..][..self.width]
    }

    pub(super) fn load(&mut self, state: &State, formula: &Formula) {
        let first = formula.vars.first().map_or(0, |&var| var as usize * self.width);
        let end = formula.vars.last().map_or(0, |&var| (var as usize + 1) * self.width);
        self.current[first..end].copy_from_slice(&self.full[first..end]);
        for entry in state.narrowed.chunks(1 + self.width) {
            self.domain_mut(entry[0] as Var).copy_from_slice(&entry[1..]);
        }
    }

    /// The whole model, where the measure has the value of this rank. `None` if it is seen to have no solution.
    pub(super) fn start(&mut self, measured: Option<usize>, splits: bool) -> Option<Outcome> {
        self.current.clone_from(&self.full);
        let vars = Vec::from_iter(0..self.variables.len() as Var);
        let reduction = match self.measure.zip(measured) {
            Some((var, rank)) => self.assign(self.root, var, rank),
            None => Rc::new(self.reduce(self.root)),
        };
        self.propagate(&vars, reduction, splits)
    }

    /// `None` if no solution is seen to have this value. With `splits`, each component is a state of its own.
    pub(super) fn step(
        &mut self,
        state: &State,
        formula: &Formula,
        var: Var,
        rank: usize,
        splits: bool,
    ) -> Option<Outcome> {
        self.load(state, formula);
        let reduction = self.assign(state.term, var, rank);
        self.propagate(&formula.vars, reduction, splits)
    }

    fn assign(&mut self, term: Term, var: Var, rank: usize) -> Rc<Reduction> {
        self.domain_mut(var).fill(0);
        self.domain_mut(var)[rank / 64] = 1 << (rank % 64);
        let key = (term, var, rank as u32);
        if let Some(known) = self.residuals.get(&key) {
            return known.clone();
        }
        let residual = self.with_values(term, &[(var, rank)]);
        let reduction = Rc::new(self.reduce(residual));
        self.terms.bytes += 120 + 8 * reduction.allowed.len();
        self.residuals.insert(key, reduction.clone());
        reduction
    }

    fn with_values(&mut self, term: Term, assigned: &[(Var, usize)]) -> Term {
        let replacement = |&(var, rank): &(Var, usize)| {
            (var, self.variables[var as usize].term, self.terms.constant(self.values[rank]))
        };
        let replacements = Vec::from_iter(assigned.iter().map(replacement));
        self.substitution.apply(&mut self.terms, term, &replacements)
    }

    fn reduce(&mut self, term: Term) -> Reduction {
        let mut allowed = Vec::new();
        let mut rest = self.terms.conjuncts(term).to_vec();
        let before = rest.len();
        rest.retain(|&conjunct| {
            let few = self.terms[conjunct].few;
            let probed = match few {
                Few::One(var) => &[var][..],
                Few::Two(a, b) if self.is_nonlinear_sum(conjunct) => &[a, b][..],
                _ => &[],
            };
            for &var in probed {
                allowed.push(var.into());
                allowed.extend_from_slice(&self.supports(conjunct, var));
            }
            !matches!(few, Few::One(_))
        });
        self.terms.spent += 2 * before as u64;
        Reduction { allowed, rest: if rest.len() == before { term } else { self.terms.all(rest) } }
    }

    /// Such a condition, as on a distance, often leaves each variable a few of its values whatever the other has.
    fn is_nonlinear_sum(&self, condition: Term) -> bool {
        let Kind::Within(_) = self.terms[condition].kind else { return false };
        let sum = &self.terms[self.terms[condition].args[0]];
        matches!(sum.kind, Kind::Sum(..)) && sum.args.iter().any(|&arg| self.terms.var(arg).is_none())
    }

    pub(super) fn supports(&mut self, condition: Term, var: Var) -> Rc<[u64]> {
        if let Some(known) = self.supports.get(&(condition, var)) {
            return known.clone();
        }
        let mut words = self.full(var).to_vec();
        for rank in ranks(&words.clone()) {
            let node = &self.terms[condition];
            let holds = match &node.kind {
                Kind::Within(values) if self.terms.var(node.args[0]).is_some() => values.contains(self.values[rank]),
                _ => self.with_values(condition, &[(var, rank)]) != Term::FALSE,
            };
            words[rank / 64] ^= u64::from(!holds) << (rank % 64);
            self.terms.spent += 3;
        }
        self.terms.bytes += 60 + 8 * words.len();
        self.supports.entry((condition, var)).or_insert(words.into()).clone()
    }

    /// Narrows the domains, and gives their values to the variables that have one left, until there are no more.
    fn propagate(&mut self, vars: &[Var], mut reduction: Rc<Reduction>, splits: bool) -> Option<Outcome> {
        loop {
            let mut fixed = Vec::new();
            for entry in reduction.allowed.chunks(1 + self.width) {
                let domain = self.domain_mut(entry[0] as Var);
                domain.iter_mut().zip(&entry[1..]).for_each(|(word, allowed)| *word &= allowed);
                let mut left = ranks(domain);
                let least = left.next()?;
                if left.next().is_none() {
                    fixed.push((entry[0] as Var, least));
                }
            }
            self.terms.spent += 40 + reduction.allowed.len() as u64;
            reduction = match fixed[..] {
                _ if reduction.rest == Term::FALSE => return None,
                [] => return self.outcome(vars, reduction.rest, splits),
                [(var, rank)] => self.assign(reduction.rest, var, rank),
                _ => {
                    let residual = self.with_values(reduction.rest, &fixed);
                    Rc::new(self.reduce(residual))
                }
            };
        }
    }

    /// `vars` are those that were open before the step.
    fn outcome(&mut self, vars: &[Var], term: Term, splits: bool) -> Option<Outcome> {
        let formula = self.formula(term);
        if formula.distinct.iter().any(|vars| self.values_left(vars) < vars.len()) {
            return None;
        }
        if !formula.tallies.iter().all(|tally| self.may_reach(tally)) {
            return None;
        }
        self.terms.spent += formula.tallies.iter().map(|tally| 3 * tally.terms.len() as u64).sum::<u64>();
        let mut open = formula.vars.iter().peekable();
        let gone = vars.iter().filter(|var| open.next_if_eq(var).is_none() && self.variables[**var as usize].is_shown);
        let free = gone.map(|&var| size(self.domain(var))).filter(|&size| size > 1).collect();
        self.terms.spent += 60 + 3 * vars.len() as u64;
        let states = match &formula.components[..] {
            _ if term == Term::TRUE => Vec::new(),
            components @ [_, ..] if splits => {
                let state = |&component: &Term| {
                    let formula = self.formula(component);
                    self.state(component, &formula)
                };
                components.iter().map(state).collect()
            }
            _ => vec![self.state(term, &formula)],
        };
        Some(Outcome { states, free })
    }

    fn state(&mut self, term: Term, formula: &Formula) -> State {
        self.narrowed.clear();
        for &var in &formula.vars {
            let words = var as usize * self.width..(var as usize + 1) * self.width;
            if words.clone().any(|at| self.current[at] != self.full[at]) {
                self.narrowed.push(var.into());
                self.narrowed.extend(words.map(|at| self.current[at]));
            }
        }
        let mut state = State { term, narrowed: self.narrowed[..].into() };
        self.sort_values(&mut state, formula);
        state
    }

    /// How many values the variables have left between them.
    pub(super) fn values_left(&self, vars: &[Var]) -> usize {
        self.union(vars).map(|word| word.count_ones() as usize).sum()
    }

    /// The words of the values that any of the variables has left.
    pub(super) fn union(&self, vars: &[Var]) -> impl Iterator<Item = u64> {
        (0..self.width).map(|at| vars.iter().fold(0, |word, &var| word | self.current[var as usize * self.width + at]))
    }
}
