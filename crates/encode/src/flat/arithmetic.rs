//! Integer operations. A function of one variable with few values is a table; anything else gets a helper.

use super::builder::{Builder, Definition, Formula};
use super::globals::Element;
use super::{LISTABLE, Linear, Lit, Relation, Role, Term, UNBOUNDED, Var};
use crate::Result;
use cmodel_model::bounds::hull;
use cmodel_model::domain::Domain;
use num_integer::div_floor;

/// A product is split into cases if one factor has no more values than this.
const FEW_FACTORS: u128 = 32;

impl Builder {
    fn span(&self, (lo, hi): (i128, i128)) -> Result<Domain> {
        Ok(Domain::range(lo.try_into().map_err(|_| self.overflow())?, hi.try_into().map_err(|_| self.overflow())?))
    }

    /// A set that holds every value of the sum.
    pub(crate) fn values_of(&self, linear: &Linear) -> Result<Domain> {
        let span = self.span(linear.bounds(&self.flat))?;
        Ok(match &linear.terms[..] {
            [Term { var, .. }] if linear.as_var().is_some() => self.flat.domain(*var).clone(),
            [term] if term.most_classes(self.flat.domain(term.var)) <= 256 => {
                linear.cases(&self.flat).iter().map(|case| case.0 as i64).collect()
            }
            _ => span,
        })
    }

    /// A variable that equals the sum.
    pub fn var_of(&mut self, linear: &Linear) -> Result<Var> {
        if let Some(var) = linear.as_var() {
            return Ok(var);
        }
        self.helper(Definition::Equal(linear.clone()), self.values_of(linear)?, |this, var| {
            this.post(this.equal(linear, &var.into())?, &[])
        })
    }

    /// The same value, in at most one term.
    pub fn view(&mut self, linear: &Linear) -> Result<Linear> {
        if linear.terms.len() <= 1 {
            return Ok(linear.clone());
        }
        let (lo, hi) = self.flat.bounds(&linear.terms);
        // Sums that differ only by a constant share a helper, if that keeps it within 64 bits.
        let shift = if lo.abs().max(hi.abs()) < 1 << 62 { linear.constant } else { 0 };
        let var = self.var_of(&Linear { terms: linear.terms.clone(), constant: linear.constant - shift })?;
        Ok(Linear { constant: shift, ..var.into() })
    }

    pub(crate) fn views(&mut self, linears: &[Linear]) -> Result<Vec<Linear>> {
        linears.iter().map(|linear| self.view(linear)).collect()
    }

    /// 1 where the literal holds, otherwise 0.
    pub fn indicator(&mut self, lit: &Lit) -> Result<Linear> {
        let domain = self.flat.domain(lit.var);
        let inside = domain.intersection(&lit.values);
        let outside = domain.without(&lit.values);
        let (listed, delta) = if inside.size() <= outside.size() { (&inside, 1) } else { (&outside, -1) };
        if listed.size() > 256 {
            let flag = self.helper(Definition::Any(vec![lit.clone()]), Domain::range(0, 1), |this, flag| {
                this.post(lit.clone().into(), &[Lit::equal(flag, 0)])?;
                this.post(lit.negated().into(), &[Lit::equal(flag, 1)])
            });
            return Ok(flag?.into());
        }
        let term = Term { var: lit.var, slope: 0, deltas: listed.values().map(|value| (value, delta)).collect() };
        let mut linear = Linear { terms: vec![term], constant: (delta < 0).into() };
        linear.tidy(&self.flat);
        Ok(linear)
    }

    /// How many of the formulas hold.
    pub(crate) fn count(&mut self, formulas: impl IntoIterator<Item = Formula>) -> Result<Linear> {
        let indicators: Result<Vec<Linear>> =
            formulas.into_iter().map(|formula| self.reify(formula).and_then(|lit| self.indicator(&lit))).collect();
        self.sum(indicators?.iter().map(|indicator| (1, indicator)))
    }

    pub(crate) fn lex_le(&mut self, a: &[Linear], b: &[Linear]) -> Result<Formula> {
        let mut tied = Lit::constant(true);
        let mut parts = Vec::new();
        for (at, (x, y)) in a.iter().zip(b).enumerate() {
            parts.push(Formula::Any(vec![tied.negated().into(), self.at_most(x, y)?]));
            if at + 1 < a.len() {
                tied = self.reify(Formula::All(vec![tied.into(), self.equal(x, y)?]))?;
            }
        }
        parts.extend((a.len() > b.len()).then(|| tied.negated().into()));
        Ok(Formula::All(parts))
    }

    pub(crate) fn pairwise_sums(&self, a: &[Linear], b: &[Linear]) -> Result<Vec<Linear>> {
        a.iter().zip(b).map(|(a, b)| self.sum([(1, a), (1, b)])).collect()
    }

    /// The table of `function`, if all of `args` depend on one variable at most, with few values.
    fn tabulate(&mut self, args: &[&Linear], function: impl Fn(&[i128]) -> Option<i128>) -> Result<Option<Linear>> {
        let mut vars = args.iter().flat_map(|arg| &arg.terms).map(|term| term.var);
        let var = vars.next().unwrap_or(Var::ZERO);
        let size = self.flat.domain(var).size();
        if vars.any(|other| other != var) || size > LISTABLE {
            return Ok(None);
        }
        self.spend(size as usize * args.len() / 4)?;
        let weigh = |value: i64| {
            let args: Vec<i128> = args
                .iter()
                .map(|arg| arg.terms.iter().fold(arg.constant, |sum, term| sum + term.weight(value)))
                .collect();
            Some((value, function(&args).filter(|result| result.abs() <= 1 << 64)?))
        };
        let weights: Option<Vec<_>> = self.flat.domain(var).values().map(weigh).collect();
        Ok(Some(Linear::table(var, &weights.ok_or_else(|| self.overflow())?)))
    }

    /// The value of the one case whose literal holds. Exactly one always does, and all are on one variable.
    pub fn cases(&mut self, cases: Vec<(Lit, Linear)>) -> Result<Linear> {
        self.cases_defined_by(cases, |this, cases, result| {
            cases.iter().try_for_each(|(lit, linear)| this.post(this.equal(linear, &result)?, &[lit.negated()]))
        })
    }

    /// `define` is called only if the result needs a helper.
    fn cases_defined_by(
        &mut self,
        mut cases: Vec<(Lit, Linear)>,
        define: impl FnOnce(&mut Self, &[(Lit, Linear)], Linear) -> Result<()>,
    ) -> Result<Linear> {
        cases.retain(|(lit, _)| self.flat.truth(lit) != Some(false));
        if cases.windows(2).all(|pair| pair[0].1 == pair[1].1) {
            return Ok(cases.pop().map_or(0.into(), |case| case.1));
        }
        let var = cases[0].0.var;
        let domain = self.flat.domain(var).clone();
        if domain.size() <= LISTABLE && cases.iter().flat_map(|case| &case.1.terms).all(|term| term.var == var) {
            self.spend(domain.size() as usize / 4)?;
            let mut weights = Vec::new();
            for (lit, linear) in &cases {
                let weigh =
                    |value| (value, linear.terms.iter().fold(linear.constant, |sum, term| sum + term.weight(value)));
                weights.extend(domain.intersection(&lit.values).values().map(weigh));
            }
            weights.sort_unstable();
            return Ok(Linear::table(var, &weights));
        }
        let options: Result<Vec<Domain>> = cases.iter().map(|case| self.values_of(&case.1)).collect();
        let values = Domain::from_intervals(options?.iter().flat_map(Domain::intervals).copied());
        Ok(self
            .helper(Definition::Cases(cases.clone()), values, |this, result| define(this, &cases, result.into()))?
            .into())
    }

    /// The item that `index` picks, counting from `first`. Out of range it is the least value of the first item.
    pub(crate) fn pick(&mut self, index: &Linear, first: i64, items: &[Linear]) -> Result<Linear> {
        let index = self.view(index)?;
        let first = i128::from(first);
        let Some(otherwise) = items.first().map(|item| item.bounds(&self.flat).0) else { return Ok(0.into()) };
        let element = Element { index, first, items: items.to_vec(), otherwise, result: Linear::default() };
        let cases = element.cases(&self.flat);
        // An `if` is no more than its two cases.
        if items.len() <= 2 {
            return self.cases(cases);
        }
        self.cases_defined_by(cases, |this, _, result| this.post(Element { result, ..element }.into(), &[]))
    }

    pub(crate) fn max(&mut self, args: &[Linear]) -> Result<Linear> {
        let bounds: Vec<_> = args.iter().map(|arg| arg.bounds(&self.flat)).collect();
        let (floor, surest) = bounds.iter().enumerate().map(|(at, bounds)| (bounds.0, at)).max().unwrap_or_default();
        let contenders: Vec<&Linear> =
            (0..args.len()).filter(|&at| at == surest || bounds[at].1 > floor).map(|at| &args[at]).collect();
        if let [only] = contenders[..] {
            return Ok(only.clone());
        }
        if let Some(table) = self.tabulate(&contenders, |values| values.iter().copied().max())? {
            return Ok(table);
        }
        let domain = self.span((floor, hull(bounds.iter().map(|bounds| bounds.1)).1))?;
        let result = self.helper(Definition::Max(args.to_vec()), domain, |this, result| {
            let result = result.into();
            let mut reached = Vec::new();
            for arg in contenders {
                this.post(this.at_most(arg, &result)?, &[])?;
                reached.push(this.at_most(&result, arg)?);
            }
            this.post(Formula::Any(reached), &[])
        });
        Ok(result?.into())
    }

    pub(crate) fn min(&mut self, args: &[Linear]) -> Result<Linear> {
        let negated: Result<Vec<_>> = args.iter().map(|arg| self.sum([(-1, arg)])).collect();
        let greatest = self.max(&negated?)?;
        self.sum([(-1, &greatest)])
    }

    pub(crate) fn abs(&mut self, arg: &Linear) -> Result<Linear> {
        let (lo, hi) = arg.bounds(&self.flat);
        if lo >= 0 || hi <= 0 {
            return self.sum([(if lo >= 0 { 1 } else { -1 }, arg)]);
        }
        let arg = self.view(arg)?;
        match self.tabulate(&[&arg], |values| Some(values[0].abs()))? {
            Some(table) => Ok(table),
            None => self.max(&[self.sum([(-1, &arg)])?, arg, 0.into()]),
        }
    }

    pub(crate) fn times(&mut self, a: &Linear, b: &Linear) -> Result<Linear> {
        if let Some((factor, other)) =
            a.as_constant().map(|factor| (factor, b)).or(b.as_constant().map(|factor| (factor, a)))
        {
            return self.sum([(factor, other)]);
        }
        if let Some(table) = self.tabulate(&[a, b], |values| values[0].checked_mul(values[1]))? {
            return Ok(table);
        }
        let a_values = self.values_of(a)?;
        let b_values = self.values_of(b)?;
        if a_values.size().min(b_values.size()) <= FEW_FACTORS {
            let (few, other) = if a_values.size() <= b_values.size() { (a, b) } else { (b, a) };
            let listable = few.terms.iter().all(|term| term.most_classes(self.flat.domain(term.var)) <= LISTABLE);
            let few = if listable { self.view(few)? } else { self.var_of(few)?.into() };
            let other = self.view(other)?;
            let cases = few.cases(&self.flat).into_iter().map(|(factor, lit)| Ok((lit, self.sum([(factor, &other)])?)));
            return self.cases(cases.collect::<Result<_>>()?);
        }
        // `3 * x * x` is a multiple of a square, and a square has much better bounds than a product of two variables.
        for (scaled, other) in [(a, b), (b, a)] {
            if let ([Term { var, slope, deltas }], 0) = (&scaled.terms[..], scaled.constant)
                && deltas.is_empty()
                && *slope != 1
            {
                let product = self.times(&(*var).into(), other)?;
                return self.sum([(*slope, &product)]);
            }
        }
        let (lo, hi) = cmodel_model::bounds::product((a_values.lo(), a_values.hi()), (b_values.lo(), b_values.hi()));
        let domain = self.span((if a == b { lo.max(0) } else { lo }, hi))?;
        let factors = [self.var_of(a)?, self.var_of(b)?];
        let definition = Definition::Product(a.clone(), b.clone());
        Ok(self
            .helper(definition, domain, |this, result| {
                this.push(Vec::new(), Relation::Product([factors[0], factors[1], result]))
            })?
            .into())
    }

    pub(crate) fn power(&mut self, base: &Linear, exponent: u32) -> Result<Linear> {
        if exponent <= 1 {
            return Ok(if exponent == 0 { 1.into() } else { base.clone() });
        }
        let base = self.view(base)?;
        let root = self.power(&base, exponent / 2)?;
        let square = self.times(&root, &root)?;
        if exponent.is_multiple_of(2) { Ok(square) } else { self.times(&square, &base) }
    }

    /// The quotient, rounded down, and the remainder. A divisor of 0 counts as 1: the caller tracks definedness.
    pub fn divide(&mut self, dividend: &Linear, divisor: &Linear) -> Result<(Linear, Linear)> {
        let divisor = self.view(divisor)?;
        let zero = divisor.among(&self.flat, [(0, 0)]);
        let divisor = self.cases(vec![(zero.negated(), divisor), (zero, 1.into())])?;
        if let Some(quotient) = self.tabulate(&[dividend, &divisor], |values| Some(div_floor(values[0], values[1])))? {
            let multiple = self.times(&quotient, &divisor)?;
            return Ok((quotient, self.sum([(1, dividend), (-1, &multiple)])?));
        }
        let (lo, hi) = dividend.bounds(&self.flat);
        let (d_lo, d_hi) = divisor.bounds(&self.flat);
        let extremes = [d_lo, d_hi, -1, 1].into_iter().filter(|&d| d != 0 && (d_lo..=d_hi).contains(&d));
        let quotients = self.span(hull(extremes.flat_map(|d| [div_floor(lo, d), div_floor(hi, d)])))?;
        let remainders = self.span(((d_lo + 1).min(0), (d_hi - 1).max(0)))?;
        // The two are defined together, and the remainder is the variable right after the quotient.
        let quotient =
            self.helper(Definition::Quotient(dividend.clone(), divisor.clone()), quotients, |this, quotient| {
                let remainder: Linear = this.variable(remainders, Role::Helper)?.into();
                let multiple = this.multiple(quotient, &divisor, (lo - (d_hi - 1).max(0), hi - (d_lo + 1).min(0)))?;
                this.post(this.range(this.sum([(1, &multiple), (1, &remainder), (-1, dividend)])?, 0, 0), &[])?;
                let positive = this.reify(this.range(divisor.clone(), 1, UNBOUNDED))?;
                let within = |sign: i128| -> Result<Formula> {
                    let remainder = this.sum([(sign, &remainder)])?;
                    let divisor = this.sum([(sign, &divisor)])?;
                    Ok(Formula::All(vec![
                        this.difference(&remainder, &divisor, -UNBOUNDED, -1)?,
                        this.range(remainder, 0, UNBOUNDED),
                    ]))
                };
                let if_positive = within(1)?;
                let if_negative = within(-1)?;
                this.post(if_positive, &[positive.negated()])?;
                this.post(if_negative, &[positive])
            })?;
        Ok((quotient.into(), Var(quotient.0 + 1).into()))
    }

    /// A quotient times its divisor, which is known to lie within `bounds`: near the dividend. The product of the
    /// two factors' own bounds can be far past 64 bits.
    fn multiple(&mut self, quotient: Var, divisor: &Linear, bounds: (i128, i128)) -> Result<Linear> {
        let quotients = self.flat.domain(quotient);
        let divisors = self.values_of(divisor)?;
        let products = cmodel_model::bounds::product((quotients.lo(), quotients.hi()), (divisors.lo(), divisors.hi()));
        if divisor.terms.is_empty() || self.span(products).is_ok() {
            return self.times(&quotient.into(), divisor);
        }
        let domain = self.span((bounds.0.max(products.0), bounds.1.min(products.1)))?;
        let divisor = self.var_of(divisor)?;
        let multiple = self.variable(domain, Role::Helper)?;
        self.push(Vec::new(), Relation::Product([quotient, divisor, multiple]))?;
        Ok(multiple.into())
    }

    /// That the sum is one of some values.
    pub(crate) fn within(&mut self, linear: &Linear, values: &Domain) -> Result<Formula> {
        let (lo, hi) = linear.bounds(&self.flat);
        let values = values.intersection(&Domain::clamped(lo, hi));
        let pieces = values.intervals().iter().map(|&(lo, hi)| (i128::from(lo), i128::from(hi)));
        if linear.terms.len() <= 1 || !(1..=3).contains(&values.intervals().len()) {
            return Ok(if values.is_empty() {
                false.into()
            } else {
                self.view(linear)?.among(&self.flat, pieces).into()
            });
        }
        let gaps = values
            .intervals()
            .windows(2)
            .map(|pair| !self.range(linear.clone(), (pair[0].1 + 1).into(), (pair[1].0 - 1).into()));
        Ok(Formula::All(gaps.chain([self.range(linear.clone(), values.lo().into(), values.hi().into())]).collect()))
    }
}
