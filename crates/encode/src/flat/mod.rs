//! The flat model: integer variables, with clauses, sums, products and global constraints over them.
//!
//! Invariant: every [`Role::Helper`] is a total function of the other variables, and is defined unconditionally.
//! So a constraint can be negated, and the flat model has as many solutions as the user's variables have.

mod arithmetic;
mod builder;
pub mod globals;
mod linear;

pub use builder::{Builder, Formula};
pub use linear::{Linear, Term, supports};

use cmodel_model::domain::Domain;
use cmodel_model::source::Span;
use globals::Reified;

/// The most values that are listed one by one.
pub const LISTABLE: u128 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

impl Var {
    /// Is 0 in every flat model, so that true and false are literals like any other.
    pub const ZERO: Var = Var(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Helper,
    /// Needs some value that works, but does not tell solutions apart.
    Hidden,
    Shown,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Never empty.
    pub domain: Domain,
    pub role: Role,
}

/// The statement that a variable takes one of some values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lit {
    pub var: Var,
    pub values: Domain,
}

impl Lit {
    pub fn constant(truth: bool) -> Lit {
        Lit::equal(Var::ZERO, (!truth).into())
    }

    pub fn equal(var: Var, value: i64) -> Lit {
        Lit { var, values: Domain::single(value) }
    }

    pub fn negated(&self) -> Lit {
        Lit { var: self.var, values: Domain::range(i64::MIN, i64::MAX).without(&self.values) }
    }

    pub fn holds(&self, values: &[i64]) -> bool {
        self.values.contains(values[self.var.index()])
    }
}

/// A bound of a sum that does not bind. Every real sum stays far inside it.
pub const UNBOUNDED: i128 = 1 << 120;

#[derive(Clone, Debug, PartialEq)]
pub enum Relation {
    /// False: with its `unless`, a clause.
    False,
    /// `lo <= sum <= hi`. The terms are sorted by variable, one for each.
    Sum {
        terms: Vec<Term>,
        lo: i128,
        hi: i128,
    },
    /// `sum != value`
    NotEqual {
        terms: Vec<Term>,
        value: i128,
    },
    /// `a * b == c`. Its `unless` is empty.
    Product([Var; 3]),
    Global(Box<Reified>),
}

/// A clause with a relation as its last member: the relation must hold, unless a literal of `unless` does.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    /// Sorted by variable, one for each.
    pub unless: Vec<Lit>,
    pub relation: Relation,
    /// An index into [`Flat::origins`].
    pub origin: u32,
}

impl Constraint {
    /// Its variables. One may appear more than once.
    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        let mut terms: &[Term] = &[];
        let mut factors: &[Var] = &[];
        let mut of_global = Vec::new();
        match &self.relation {
            Relation::False => {}
            Relation::Sum { terms: own, .. } | Relation::NotEqual { terms: own, .. } => terms = own,
            Relation::Product(vars) => factors = vars,
            Relation::Global(reified) => {
                let arguments = reified.global.get().arguments();
                of_global.extend(arguments.iter().flat_map(|argument| &argument.terms).map(|term| term.var));
                of_global.extend(Some(reified.truth.var).filter(|&var| var != Var::ZERO));
            }
        }
        let unless = self.unless.iter().map(|lit| lit.var);
        unless.chain(terms.iter().map(|term| term.var)).chain(factors.iter().copied()).chain(of_global)
    }

    /// Its meaning, given a value for every variable.
    pub fn holds(&self, values: &[i64]) -> bool {
        let sum = |terms: &[Term]| terms.iter().map(|term| term.weight(values[term.var.index()])).sum::<i128>();
        let value = |var: &Var| i128::from(values[var.index()]);
        self.unless.iter().any(|lit| lit.holds(values))
            || match &self.relation {
                Relation::False => false,
                Relation::Sum { terms, lo, hi } => (*lo..=*hi).contains(&sum(terms)),
                Relation::NotEqual { terms, value } => sum(terms) != *value,
                Relation::Product([a, b, c]) => value(a) * value(b) == value(c),
                Relation::Global(reified) => reified.global.get().holds(values) == reified.truth.holds(values),
            }
    }
}

/// Where a constraint comes from: the user's name for it with its loop indices and step, and its place.
#[derive(Clone, Debug)]
pub struct Origin {
    pub title: std::sync::Arc<str>,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Flat {
    pub vars: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    pub origins: Vec<Origin>,
    /// The limit on its variables, terms and literals.
    pub most_terms: usize,
}

impl Default for Flat {
    fn default() -> Flat {
        let zero = Variable { domain: Domain::single(0), role: Role::Helper };
        Flat {
            vars: vec![zero],
            constraints: Vec::new(),
            origins: vec![Origin { title: "search".into(), span: None }],
            most_terms: crate::limits::FLAT_SIZE,
        }
    }
}

impl Flat {
    pub fn domain(&self, var: Var) -> &Domain {
        &self.vars[var.index()].domain
    }

    /// The number of variables, and of their uses.
    pub fn size(&self) -> usize {
        self.vars.len() + self.constraints.iter().map(|constraint| constraint.vars().count()).sum::<usize>()
    }

    pub fn add_var(&mut self, domain: Domain, role: Role) -> Var {
        self.vars.push(Variable { domain, role });
        Var(self.vars.len() as u32 - 1)
    }

    pub fn all_vars(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.vars.len() as u32).map(Var)
    }

    /// The variables of this role that have more than one value.
    pub fn open_vars(&self, role: Role) -> impl Iterator<Item = Var> {
        self.all_vars().filter(move |&var| self.vars[var.index()].role == role && self.domain(var).fixed().is_none())
    }

    /// What the domains alone say of a literal.
    pub fn truth(&self, lit: &Lit) -> Option<bool> {
        let domain = self.domain(lit.var);
        let shared = domain.intersection(&lit.values);
        if shared.is_empty() { Some(false) } else { (shared == *domain).then_some(true) }
    }

    /// A disjunction in normal form: sorted, one literal for each variable, none decided. `None` if it is true.
    pub fn disjunction(&self, mut lits: Vec<Lit>) -> Option<Vec<Lit>> {
        if let [only] = &mut lits[..] {
            let domain = self.domain(only.var);
            only.values = only.values.intersection(domain);
            let is_true = only.values == *domain;
            lits.retain(|lit| !lit.values.is_empty());
            return (!is_true).then_some(lits);
        }
        lits.sort_by_key(|lit| lit.var);
        let mut merged = Vec::with_capacity(lits.len());
        for same in lits.chunk_by(|a, b| a.var == b.var) {
            let domain = self.domain(same[0].var);
            let values = match same {
                [only] => only.values.intersection(domain),
                _ => Domain::from_intervals(same.iter().flat_map(|lit| lit.values.intervals()).copied())
                    .intersection(domain),
            };
            if values == *domain {
                return None;
            }
            merged.extend((!values.is_empty()).then_some(Lit { var: same[0].var, values }));
        }
        Some(merged)
    }

    /// Adds a clause that belongs to the search rather than to the user's file.
    pub fn add_clause(&mut self, lits: Vec<Lit>) {
        self.constraints.extend(self.disjunction(lits).map(|unless| Constraint {
            unless,
            relation: Relation::False,
            origin: 0,
        }));
    }

    /// Rules out every solution with these shown values.
    pub fn exclude(&mut self, values: &[i64]) {
        let differs = self.open_vars(Role::Shown).map(|var| Lit::equal(var, values[var.index()]).negated()).collect();
        self.add_clause(differs);
    }

    pub fn holds(&self, values: &[i64]) -> bool {
        self.constraints.iter().all(|constraint| constraint.holds(values))
    }

    /// Whether presolve has found that there is no solution.
    pub fn is_contradictory(&self) -> bool {
        matches!(&self.constraints[..], [Constraint { unless, relation: Relation::False, .. }] if unless.is_empty())
    }

    /// The least and greatest value of a sum of terms.
    pub fn bounds(&self, terms: &[Term]) -> (i128, i128) {
        terms
            .iter()
            .map(|term| term.bounds(self.domain(term.var)))
            .fold((0, 0), |sum, (lo, hi)| (sum.0 + lo, sum.1 + hi))
    }

    /// `a * b == c` as one conditional sum for each value of the smaller factor. `None` if it has more than `most`.
    pub fn product_cases(&self, [a, b, c]: [Var; 3], most: u128) -> Option<Vec<Constraint>> {
        let (a, b) = if self.domain(a).size() <= self.domain(b).size() { (a, b) } else { (b, a) };
        let case = |value: i64| {
            let terms = Linear::sum([(value.into(), &b.into()), (-1, &c.into())])?.terms;
            let unless = vec![Lit::equal(a, value).negated()];
            Some(Constraint { unless, relation: Relation::Sum { terms, lo: 0, hi: 0 }, origin: 0 })
        };
        if self.domain(a).size() > most {
            return None;
        }
        self.domain(a).values().map(case).collect()
    }

    pub fn span_of(&self, origin: u32) -> Option<Span> {
        self.origins[origin as usize].span
    }
}
