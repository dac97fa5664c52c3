//! The flat model as SMT terms: integer arithmetic, or, for sums over small domains, integers of a fixed width.
//!
//! Z3's own pseudo-Boolean constraints are not used: in Z3 4.8.12 they lose solutions once a solver is reused.
//! Division never appears: grounding has defined it by multiplication, with our rounding and our undefined values.

use crate::flat::{Constraint, Flat, Linear, Lit, Relation, Term, UNBOUNDED, Var, supports};
use cmodel_model::domain::Domain;

/// A variable with more values than this is an integer even where one-hot Booleans are allowed.
const MOST_ONE_HOT: u128 = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    /// That a one-hot variable has this value.
    Flag(Var, i64),
    Not(Box<Truth>),
    And(Vec<Truth>),
    Or(Vec<Truth>),
    AtMost(Number, Number),
    Equal(Number, Number),
    Distinct(Vec<Number>),
    /// The word lies in `lo..=hi`, and both fit its width.
    Within(Word, u64, u64),
}

/// An unsigned integer in just enough bits that it never wraps.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub most: u64,
    pub parts: WordParts,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WordParts {
    /// The weight of the one case that holds, or 0 if none does.
    Cases(Vec<(Truth, u64)>),
    Add(Box<[Word; 2]>),
}

impl Word {
    pub fn bits(&self) -> u32 {
        (self.most | 1).ilog2() + 1
    }

    /// Adds neighbours, then their sums, and so on, which keeps most words short.
    fn total(mut words: Vec<Word>) -> Word {
        if words.len() <= 1 {
            return words.pop().unwrap_or(Word { most: 0, parts: WordParts::Cases(Vec::new()) });
        }
        let halves = [words.split_off(words.len() / 2), words].map(Word::total);
        Word { most: halves[0].most + halves[1].most, parts: WordParts::Add(Box::new(halves)) }
    }
}

/// That at most one of the parts holds, and if `needed`, that one does.
fn one_of(parts: Vec<Truth>, needed: bool) -> Truth {
    if parts.len() > MOST_ONE_HOT as usize {
        let count = parts.into_iter().map(|part| Word { most: 1, parts: WordParts::Cases(vec![(part, 1)]) });
        return Truth::Within(Word::total(count.collect()), needed.into(), 1);
    }
    let apart = (1..parts.len())
        .map(|at| Truth::Or(vec![not(parts[at].clone()), not(only_or(parts[..at].to_vec(), Truth::Or))]));
    Truth::And(apart.chain(needed.then(|| Truth::Or(parts.clone()))).collect())
}

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Constant(i128),
    Var(Var),
    Add(Vec<Number>),
    Times(Box<[Number; 2]>),
    /// The weight where the condition holds, otherwise 0.
    If(Box<Truth>, i128),
}

/// How a variable is declared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Fixed(i64),
    /// Two values, and a flag for the higher.
    Boolean,
    /// A flag for each value.
    OneHot,
    Integer,
}

pub struct Smt {
    pub vars: Vec<(Sort, Domain)>,
    one_hot: bool,
    /// How many of the flat model's constraints are encoded.
    done: usize,
}

fn not(truth: Truth) -> Truth {
    if let Truth::Not(inner) = truth { *inner } else { Truth::Not(Box::new(truth)) }
}

fn only_or<T>(mut parts: Vec<T>, join: fn(Vec<T>) -> T) -> T {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

fn between(number: Number, lo: Option<i128>, hi: Option<i128>) -> Truth {
    match (lo, hi) {
        (Some(lo), Some(hi)) if lo == hi => Truth::Equal(number, Number::Constant(lo)),
        _ => {
            let from_below = lo.map(|lo| Truth::AtMost(Number::Constant(lo), number.clone()));
            only_or(
                from_below.into_iter().chain(hi.map(|hi| Truth::AtMost(number, Number::Constant(hi)))).collect(),
                Truth::And,
            )
        }
    }
}

impl Smt {
    /// Without `one_hot` there are no words, and every variable with more than two values is an integer.
    pub fn new(one_hot: bool) -> Smt {
        Smt { vars: Vec::new(), one_hot, done: 0 }
    }

    /// The assertions for what the flat model has gained since the last call, each with its origin if it has one.
    pub fn encode(&mut self, flat: &Flat) -> Vec<(Option<u32>, Truth)> {
        let mut assertions = Vec::new();
        for var in flat.all_vars().skip(self.vars.len()) {
            let domain = flat.domain(var);
            let sort = match domain.size() {
                1 => Sort::Fixed(domain.lo()),
                2 => Sort::Boolean,
                ..=MOST_ONE_HOT if self.one_hot => Sort::OneHot,
                _ => Sort::Integer,
            };
            let pieces =
                domain.intervals().iter().map(|&(lo, hi)| between(Number::Var(var), Some(lo.into()), Some(hi.into())));
            match sort {
                Sort::OneHot => assertions
                    .push((None, one_of(domain.values().map(|value| Truth::Flag(var, value)).collect(), true))),
                Sort::Integer => assertions.push((None, only_or(pieces.collect(), Truth::Or))),
                _ => {}
            }
            self.vars.push((sort, domain.clone()));
        }
        let new = &flat.constraints[std::mem::replace(&mut self.done, flat.constraints.len())..];
        assertions.extend(new.iter().map(|constraint| (Some(constraint.origin), self.constraint(flat, constraint))));
        assertions
    }

    pub fn literal(&self, lit: &Lit) -> Truth {
        let (sort, domain) = &self.vars[lit.var.index()];
        let inside = domain.intersection(&lit.values);
        let outside = domain.without(&lit.values);
        let flags =
            |values: &Domain| only_or(values.values().map(|value| Truth::Flag(lit.var, value)).collect(), Truth::Or);
        match sort {
            _ if inside.is_empty() => Truth::Or(Vec::new()),
            _ if outside.is_empty() => Truth::And(Vec::new()),
            Sort::Boolean if inside.lo() == domain.lo() => not(flags(&outside)),
            Sort::OneHot | Sort::Integer if outside.size() == 1 => {
                not(self.literal(&Lit { var: lit.var, values: outside }))
            }
            Sort::Integer => {
                let bound = |value: i64, end: i64| (value != end).then_some(value.into());
                let piece = |&(lo, hi): &(i64, i64)| match lo == hi {
                    true => between(Number::Var(lit.var), Some(lo.into()), Some(hi.into())),
                    false => between(Number::Var(lit.var), bound(lo, domain.lo()), bound(hi, domain.hi())),
                };
                only_or(inside.intervals().iter().map(piece).collect(), Truth::Or)
            }
            _ => flags(&inside),
        }
    }

    fn constraint(&self, flat: &Flat, constraint: &Constraint) -> Truth {
        let bound = |bound: i128| (bound.abs() != UNBOUNDED).then_some(bound);
        let range = |terms: &[Term], lo: i128, hi: i128| {
            self.weighted(terms, lo, hi).unwrap_or_else(|| between(self.number(terms, 0), bound(lo), bound(hi)))
        };
        let relation = match &constraint.relation {
            Relation::False => None,
            Relation::Sum { terms, lo, hi } => Some(range(terms, *lo, *hi)),
            Relation::NotEqual { terms, value } => {
                Some(self.pair_not_equal(terms, *value).unwrap_or_else(|| not(range(terms, *value, *value))))
            }
            Relation::Global(_) => Some(self.all_different(flat, constraint.basic_global())),
            Relation::Product(vars) => {
                let [a, b, c] = vars.map(|var| self.number(&Linear::from(var).terms, 0));
                Some(Truth::Equal(Number::Times(Box::new([a, b])), c))
            }
        };
        only_or(constraint.unless.iter().map(|lit| self.literal(lit)).chain(relation).collect(), Truth::Or)
    }

    fn all_different(&self, flat: &Flat, views: &[Linear]) -> Truth {
        if !views.iter().all(|view| self.has_flags(&view.terms)) {
            return Truth::Distinct(views.iter().map(|view| self.number(&view.terms, view.constant)).collect());
        }
        let supports = supports(flat, views);
        let once = |(_, lits): &(i128, Vec<Lit>)| {
            one_of(lits.iter().map(|lit| self.literal(lit)).collect(), supports.len() <= views.len())
        };
        Truth::And(supports.iter().map(once).collect())
    }

    fn has_flags(&self, terms: &[Term]) -> bool {
        self.one_hot && terms.iter().all(|term| self.vars[term.var.index()].0 != Sort::Integer)
    }

    fn pair_not_equal(&self, terms: &[Term], total: i128) -> Option<Truth> {
        let ([a, b], true) = (terms, self.has_flags(terms)) else { return None };
        let exclusion = |(weight, values): (i128, Domain)| {
            let partner =
                Lit { var: b.var, values: b.preimage(&self.vars[b.var.index()].1, total - weight, total - weight) };
            (!partner.values.is_empty())
                .then(|| Truth::Or(vec![not(self.literal(&Lit { var: a.var, values })), not(self.literal(&partner))]))
        };
        Some(Truth::And(a.classes(&self.vars[a.var.index()].1).into_iter().filter_map(exclusion).collect()))
    }

    /// The sum as a word, if it is over flags and its weights are small enough.
    fn weighted(&self, terms: &[Term], lo: i128, hi: i128) -> Option<Truth> {
        let mut words = Vec::new();
        let mut least = 0;
        for term in self.has_flags(terms).then_some(terms)? {
            let classes = term.classes(&self.vars[term.var.index()].1);
            let most = u32::try_from(classes[classes.len() - 1].0 - classes[0].0).ok()?.into();
            let case = |(weight, values): &(i128, Domain)| {
                (self.literal(&Lit { var: term.var, values: values.clone() }), (weight - classes[0].0) as u64)
            };
            words.push(Word { most, parts: WordParts::Cases(classes[1..].iter().map(case).collect()) });
            least += classes[0].0;
        }
        words.sort_by_key(|word| word.most);
        let total = Word::total(words);
        let lo = (lo - least).max(0);
        let hi = (hi - least).min(total.most.into());
        Some(if lo > hi { Truth::Or(Vec::new()) } else { Truth::Within(total, lo as u64, hi as u64) })
    }

    pub fn number(&self, terms: &[Term], mut constant: i128) -> Number {
        let mut parts = Vec::new();
        for term in terms {
            let (sort, domain) = &self.vars[term.var.index()];
            let when = |values: Domain, weight: i128| {
                Number::If(Box::new(self.literal(&Lit { var: term.var, values })), weight)
            };
            if *sort == Sort::Integer {
                let scaled = Number::Times(Box::new([Number::Constant(term.slope), Number::Var(term.var)]));
                parts.extend((term.slope != 0).then_some(if term.slope == 1 { Number::Var(term.var) } else { scaled }));
                parts.extend(term.deltas.iter().map(|&(value, delta)| when(Domain::single(value), delta)));
            } else {
                let base = term.weight(domain.lo());
                constant += base;
                parts.extend(
                    term.classes(domain)
                        .into_iter()
                        .filter(|class| class.0 != base)
                        .map(|(weight, values)| when(values, weight - base)),
                );
            }
        }
        parts.extend((constant != 0 || parts.is_empty()).then_some(Number::Constant(constant)));
        only_or(parts, Number::Add)
    }
}
