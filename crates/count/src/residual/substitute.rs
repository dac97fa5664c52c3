//! Puts terms in the place of variables.

use super::terms::{Kind, Term, Terms, Var, bit};
use cmodel_model::op::Comparison;

/// A value for each term, which are all forgotten at once.
#[derive(Clone, Default)]
pub struct Marks<T> {
    marks: Vec<(u32, T)>,
    generation: u32,
}

impl<T: Copy + Default> Marks<T> {
    pub fn forget(&mut self, terms: &Terms) {
        self.generation += 1;
        self.marks.resize(terms.size(), Default::default());
    }

    pub fn get(&self, term: Term) -> Option<T> {
        self.marks.get(term.0 as usize).filter(|mark| mark.0 == self.generation).map(|mark| mark.1)
    }

    /// The term must be older than the last call of `forget`.
    pub fn set(&mut self, term: Term, value: T) {
        self.marks[term.0 as usize] = (self.generation, value);
    }
}

#[derive(Clone, Default)]
pub struct Substitution {
    /// The number of what each term has become.
    done: Marks<u32>,
    /// The bits of the variables that are replaced.
    reads: u64,
}

impl Substitution {
    /// Each replacement is a variable, its own term, and a term that stays within its bounds.
    pub fn apply(&mut self, terms: &mut Terms, term: Term, replacements: &[(Var, Term, Term)]) -> Term {
        self.done.forget(terms);
        self.reads = 0;
        for &(var, own, replacement) in replacements {
            self.reads |= bit(var);
            self.done.set(own, replacement.0);
        }
        self.of(terms, term)
    }

    fn of(&mut self, terms: &mut Terms, term: Term) -> Term {
        if terms[term].reads & self.reads == 0 {
            return term;
        } else if let Some(done) = self.done.get(term) {
            return Term(done);
        }
        let result = self.rebuilt(terms, term);
        self.done.set(term, result.0);
        result
    }

    fn rebuilt(&mut self, terms: &mut Terms, term: Term) -> Term {
        let old = terms[term].args.clone();
        let kind = terms[term].kind.clone();
        terms.spent += 10 + 2 * old.len() as u64;
        let mut args = Vec::with_capacity(old.len());
        for &arg in old.iter() {
            let new = self.of(terms, arg);
            if matches!((&kind, new), (Kind::All, Term::FALSE) | (Kind::Any, Term::TRUE)) {
                return new;
            }
            args.push(new);
        }
        match kind {
            _ if *args == *old => term,
            Kind::Const(_) | Kind::Undefined | Kind::Var(_) => term,
            Kind::Sum(coefficients, constant) => terms.sum(coefficients.iter().copied().zip(args), constant),
            Kind::Within(values) => terms.within(args[0], &values),
            Kind::All => terms.all(args),
            Kind::Any => terms.any(args),
            Kind::Equal(true) => terms.compare(Comparison::Equal, args[0], args[1]),
            Kind::Equal(false) => terms.compare(Comparison::Unequal, args[0], args[1]),
            Kind::AllDifferent => terms.all_different(&args),
            Kind::Other { op, is_boolean } => terms.apply(op, &args, is_boolean),
        }
    }
}
