//! Adds formulas to a flat model, either as constraints or as literals that stand for them.

use super::globals::{Global, Reified, TAKES_BASIC, Takes};
use super::{Constraint, Flat, Linear, Lit, Origin, Relation, Role, Term, UNBOUNDED, Var};
use crate::Result;
use cmodel_model::domain::Domain;
use cmodel_model::source::Span;
use cmodel_work::Interrupt;
use cmodel_work::Refusal;
use num_integer::{div_ceil, div_floor, gcd};
use rustc_hash::FxHashMap;

/// Weights stay below this, so that sums of millions of them still fit 128 bits.
const HEAVIEST: u128 = 1 << 96;

/// A Boolean combination, with negations pushed down to the leaves.
#[derive(Clone, Debug)]
pub enum Formula {
    Is(Lit),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Range(Vec<Term>, i128, i128),
    NotEqual(Vec<Term>, i128),
    /// With whether it holds or is negated.
    Global(Box<Global>, bool),
}

impl Formula {
    pub(crate) fn size(&self) -> usize {
        match self {
            Formula::Is(_) => 1,
            Formula::All(parts) | Formula::Any(parts) => parts.iter().map(Formula::size).sum(),
            Formula::Range(terms, ..) | Formula::NotEqual(terms, _) => terms.len(),
            Formula::Global(global, _) => global.get().arguments().iter().map(|argument| argument.terms.len()).sum(),
        }
    }
}

impl From<Lit> for Formula {
    fn from(lit: Lit) -> Formula {
        Formula::Is(lit)
    }
}

impl From<bool> for Formula {
    fn from(truth: bool) -> Formula {
        Formula::Is(Lit::constant(truth))
    }
}

impl std::ops::Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self {
            Formula::Is(lit) => Formula::Is(lit.negated()),
            Formula::All(parts) => Formula::Any(parts.into_iter().map(Self::not).collect()),
            Formula::Any(parts) => Formula::All(parts.into_iter().map(Self::not).collect()),
            Formula::Range(terms, lo, hi) if lo == hi => Formula::NotEqual(terms, lo),
            Formula::Range(terms, lo, UNBOUNDED) => Formula::Range(terms, -UNBOUNDED, lo - 1),
            Formula::Range(terms, lo, hi) if lo == -UNBOUNDED => Formula::Range(terms, hi + 1, UNBOUNDED),
            Formula::Range(terms, lo, hi) => Formula::Any(vec![
                Formula::Range(terms.clone(), -UNBOUNDED, lo - 1),
                Formula::Range(terms, hi + 1, UNBOUNDED),
            ]),
            Formula::NotEqual(terms, value) => Formula::Range(terms, value, value),
            Formula::Global(global, holds) => Formula::Global(global, !holds),
        }
    }
}

/// What a helper stands for. Equal definitions share one helper.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Definition {
    Any(Vec<Lit>),
    Range(Vec<Term>, i128, i128),
    Equal(Linear),
    Max(Vec<Linear>),
    Product(Linear, Linear),
    Quotient(Linear, Linear),
    Cases(Vec<(Lit, Linear)>),
}

pub struct Builder {
    pub flat: Flat,
    pub(crate) helpers: FxHashMap<Definition, Var>,
    /// A solver already holds the variables before this one, so their domains must stay as they are.
    sealed: usize,
    pub(super) origin: u32,
    /// The globals that stay whole. The others are decomposed as they are added.
    pub(super) keeps: Takes,
    size: usize,
    interrupt: Interrupt,
}

impl Builder {
    pub fn new(flat: Flat, interrupt: &Interrupt) -> Builder {
        Builder {
            flat,
            helpers: FxHashMap::default(),
            sealed: 0,
            origin: 0,
            keeps: TAKES_BASIC,
            size: 0,
            interrupt: interrupt.clone(),
        }
    }

    pub fn keeping(self, keeps: Takes) -> Builder {
        Builder { keeps, ..self }
    }

    /// From now on the model only grows, as a solver needs it to.
    pub fn seal(&mut self) {
        self.sealed = self.flat.vars.len();
    }

    /// Names the origin of what is added next.
    pub fn begin(&mut self, title: &str, span: Option<Span>) {
        self.begin_untitled(span);
        self.flat.origins[self.origin as usize].title = title.into();
    }

    /// For a rule that may only narrow a domain, and so need no title.
    pub(crate) fn begin_untitled(&mut self, span: Option<Span>) {
        self.origin = self.flat.origins.len() as u32;
        self.flat.origins.push(Origin { title: Default::default(), span });
    }

    pub(crate) fn title_if_used(&mut self, title: impl FnOnce() -> String) {
        if self.flat.constraints.last().is_some_and(|last| last.origin == self.origin) {
            self.flat.origins[self.origin as usize].title = title().into();
        }
    }

    pub(crate) fn overflow(&self) -> Refusal {
        Refusal::Overflow(self.flat.span_of(self.origin))
    }

    /// Refuses work that would take the model past its limit, before it is done.
    pub(crate) fn afford(&self, size: usize) -> Result<()> {
        if self.interrupt.is_raised() {
            return Err(Refusal::Interrupted);
        }
        if self.size.saturating_add(size) > self.flat.most_terms {
            return Err(Refusal::PastLimit(
                self.flat.most_terms,
                "terms after grounding",
                self.flat.span_of(self.origin),
            ));
        }
        Ok(())
    }

    pub(crate) fn spend(&mut self, size: usize) -> Result<()> {
        self.afford(size)?;
        self.size += size;
        Ok(())
    }

    pub fn variable(&mut self, domain: Domain, role: Role) -> Result<Var> {
        self.spend(1)?;
        if domain.is_empty() {
            self.push(Vec::new(), Relation::False)?;
        }
        Ok(self.flat.add_var(if domain.is_empty() { Domain::single(0) } else { domain }, role))
    }

    /// The helper with this definition. If it is new, `define` must give it one value for every assignment.
    pub(crate) fn helper(
        &mut self,
        definition: Definition,
        domain: Domain,
        define: impl FnOnce(&mut Self, Var) -> Result<()>,
    ) -> Result<Var> {
        if let Some(&known) = self.helpers.get(&definition) {
            return Ok(known);
        }
        let var = self.variable(domain, Role::Helper)?;
        define(self, var)?;
        self.helpers.insert(definition, var);
        Ok(var)
    }

    pub(crate) fn push(&mut self, unless: Vec<Lit>, relation: Relation) -> Result<()> {
        let Some(unless) = self.flat.disjunction(unless) else { return Ok(()) };
        if let ([only], Relation::False) = (&unless[..], &relation)
            && only.var.index() >= self.sealed
        {
            self.flat.vars[only.var.index()].domain = only.values.clone();
            return Ok(());
        }
        let deltas = match &relation {
            Relation::Sum { terms, .. } | Relation::NotEqual { terms, .. } => {
                terms.iter().map(|term| term.deltas.len()).sum()
            }
            _ => 0,
        };
        let constraint = Constraint { unless, relation, origin: self.origin };
        self.spend(2 + constraint.vars().count() + deltas / 2)?;
        self.flat.constraints.push(constraint);
        Ok(())
    }

    pub fn sum<'a>(&self, parts: impl IntoIterator<Item = (i128, &'a Linear), IntoIter: Clone>) -> Result<Linear> {
        let parts = parts.into_iter();
        self.afford(
            parts
                .clone()
                .flat_map(|(_, part)| &part.terms)
                .map(|term| 1 + term.deltas.len() / 2)
                .take(self.flat.most_terms + 1)
                .sum(),
        )?;
        let modest = |term: &Term| {
            let domain = self.flat.domain(term.var);
            let farthest = domain.lo().unsigned_abs().max(domain.hi().unsigned_abs()).max(1);
            term.slope.unsigned_abs().saturating_mul(farthest.into()) < HEAVIEST
                && term.deltas.iter().all(|delta| delta.1.unsigned_abs() < HEAVIEST)
        };
        let total = Linear::sum(parts)
            .filter(|total| total.constant.unsigned_abs() < HEAVIEST && total.terms.iter().all(modest));
        let mut total = total.ok_or_else(|| self.overflow())?;
        total.tidy(&self.flat);
        Ok(total)
    }

    /// That `lo <= linear <= hi`, in a normal form, so that equal statements look equal.
    pub fn range(&self, mut linear: Linear, lo: i128, hi: i128) -> Formula {
        linear.tidy(&self.flat);
        if linear.terms.len() <= 1 {
            return linear.among(&self.flat, [(lo, hi)]).into();
        }
        let (least, most) = self.flat.bounds(&linear.terms);
        let lo = (lo - linear.constant).max(least);
        let hi = (hi - linear.constant).min(most);
        if lo > hi || (lo, hi) == (least, most) {
            return (lo <= hi).into();
        }
        let mut weights =
            linear.terms.iter().flat_map(|term| term.deltas.iter().map(|delta| delta.1).chain([term.slope]));
        let sign = weights.clone().find(|&weight| weight != 0).map_or(1, i128::signum);
        let mut divisor = 0;
        while let Some(weight) = weights.next().filter(|_| divisor != 1) {
            divisor = gcd(divisor, weight);
        }
        let unit = sign * divisor;
        if unit != 1 {
            for term in &mut linear.terms {
                term.slope /= unit;
                for delta in term.deltas.iter_mut() {
                    delta.1 /= unit;
                }
            }
        }
        let [(first, least), (last, most)] =
            if unit > 0 { [(lo, least), (hi, most)] } else { [(hi, most), (lo, least)] };
        let lo = div_ceil(first, unit);
        let hi = div_floor(last, unit);
        if lo >= hi {
            return if lo == hi { Formula::Range(linear.terms, lo, hi) } else { false.into() };
        }
        Formula::Range(
            linear.terms,
            if first == least { -UNBOUNDED } else { lo },
            if last == most { UNBOUNDED } else { hi },
        )
    }

    /// That `lo <= a - b <= hi`.
    pub fn difference(&self, a: &Linear, b: &Linear, lo: i128, hi: i128) -> Result<Formula> {
        Ok(self.range(self.sum([(1, a), (-1, b)])?, lo, hi))
    }

    pub fn equal(&self, a: &Linear, b: &Linear) -> Result<Formula> {
        self.difference(a, b, 0, 0)
    }

    pub fn at_most(&self, a: &Linear, b: &Linear) -> Result<Formula> {
        self.difference(a, b, -UNBOUNDED, 0)
    }

    /// Requires the formula, unless one of the literals holds.
    pub fn post(&mut self, formula: Formula, unless: &[Lit]) -> Result<()> {
        match formula {
            Formula::Is(lit) => self.push([unless, &[lit]].concat(), Relation::False),
            Formula::All(parts) => parts.into_iter().try_for_each(|part| self.post(part, unless)),
            Formula::Any(parts) => {
                let mut unless = unless.to_vec();
                let mut compound = Vec::new();
                spread(parts, &mut unless, &mut compound);
                let Some(mut unless) = self.flat.disjunction(unless) else { return Ok(()) };
                // One part needs no helper: it is required unless another holds. A long `unless` is not worth repeating.
                let long = unless.len() + compound.len() > 4;
                let last = compound.pop_if(|last| !long || !matches!(last, Formula::All(_)));
                for part in compound {
                    unless.push(self.reify(part)?);
                }
                self.post(last.unwrap_or(false.into()), &unless)
            }
            Formula::Range(terms, lo, hi) => self.push(unless.to_vec(), Relation::Sum { terms, lo, hi }),
            Formula::NotEqual(terms, value) => self.push(unless.to_vec(), Relation::NotEqual { terms, value }),
            Formula::Global(global, holds) => self.post_global(*global, Lit::constant(holds), unless),
        }
    }

    fn post_global(&mut self, global: Global, truth: Lit, unless: &[Lit]) -> Result<()> {
        let Some(unless) = self.flat.disjunction(unless.to_vec()) else { return Ok(()) };
        let relation = Relation::Global(Box::new(Reified { global, truth }));
        self.add_global(Constraint { unless, relation, origin: self.origin })
    }

    /// A literal that is true just where the formula is.
    pub fn reify(&mut self, formula: Formula) -> Result<Lit> {
        let (definition, formula) = match formula {
            Formula::Is(lit) => return Ok(lit),
            Formula::Range(_, _, UNBOUNDED) | Formula::NotEqual(..) | Formula::All(_) => {
                return Ok(self.reify(!formula)?.negated());
            }
            Formula::Global(global, holds) => {
                let flag = self.variable(Domain::range(0, 1), Role::Helper)?;
                self.post_global(*global, Lit::equal(flag, 1), &[])?;
                return Ok(Lit::equal(flag, holds.into()));
            }
            Formula::Range(ref terms, lo, hi) => (Definition::Range(terms.clone(), lo, hi), formula),
            Formula::Any(parts) => {
                let mut lits = Vec::new();
                let mut compound = Vec::new();
                spread(parts, &mut lits, &mut compound);
                for part in compound {
                    lits.push(self.reify(part)?);
                }
                let Some(mut lits) = self.flat.disjunction(lits) else { return Ok(Lit::constant(true)) };
                if lits.len() <= 1 {
                    return Ok(lits.pop().unwrap_or(Lit::constant(false)));
                }
                (Definition::Any(lits.clone()), Formula::Any(lits.into_iter().map(Formula::Is).collect()))
            }
        };
        let var = self.helper(definition, Domain::range(0, 1), |this, var| {
            this.post(formula.clone(), &[Lit::equal(var, 0)])?;
            this.post(!formula, &[Lit::equal(var, 1)])
        })?;
        Ok(Lit::equal(var, 1))
    }
}

/// Sorts the parts of a disjunction, and of those nested in it, into literals and the rest.
fn spread(parts: Vec<Formula>, lits: &mut Vec<Lit>, compound: &mut Vec<Formula>) {
    for part in parts {
        match part {
            Formula::Is(lit) => lits.push(lit),
            Formula::Any(parts) => spread(parts, lits, compound),
            Formula::All(parts) if parts.len() == 1 => spread(parts, lits, compound),
            part => compound.push(part),
        }
    }
}
