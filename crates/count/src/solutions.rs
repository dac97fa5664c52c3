//! Listings, draws, optima and shares of a whole model, put together from those of its parts.

use crate::budget::{Budget, Result, declined, finished};
use crate::compiler::Compiler;
use crate::distribution::{Distribution, product};
use crate::structure::{Drawer, Lister, NEVER};
use cmodel_encode::flat::{Flat, Linear, Var};
use cmodel_work::random::Random;
use cmodel_work::{Context, Flow, GO_ON, Sink, Ticks, proceed};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashMap;

fn least_values(flat: &Flat) -> Vec<i64> {
    flat.vars.iter().map(|var| var.domain.lo()).collect()
}

pub struct Listing<'a> {
    flat: &'a Flat,
    parts: Vec<Box<dyn Lister>>,
    free: Vec<Var>,
}

impl Listing<'_> {
    pub fn each(mut self, context: &Context, visit: Sink<[i64]>) -> cmodel_work::Result<Flow> {
        let mut values = least_values(self.flat);
        if !self.parts.iter_mut().all(|part| part.first(&mut values)) {
            return GO_ON;
        }
        loop {
            context.check_interrupt()?;
            proceed!(visit(&values));
            if !self.advance(&mut values) {
                return GO_ON;
            }
        }
    }

    /// Turns like an odometer. False once it has gone all the way round.
    fn advance(&mut self, values: &mut [i64]) -> bool {
        for &var in self.free.iter().rev() {
            let domain = self.flat.domain(var);
            let next = values[var.index()].checked_add(1).and_then(|next| domain.at_least(next));
            values[var.index()] = next.unwrap_or(domain.lo());
            if next.is_some() {
                return true;
            }
        }
        for part in self.parts.iter_mut().rev() {
            if part.next(values) {
                return true;
            }
            part.first(values);
        }
        false
    }
}

pub struct Sampler<'a> {
    flat: &'a Flat,
    parts: Vec<Box<dyn Drawer>>,
    free: Vec<Var>,
}

impl Sampler<'_> {
    /// Every solution is equally likely. `None` if there is none.
    pub fn draw(&self, random: &mut Random) -> Option<Vec<i64>> {
        let mut values = least_values(self.flat);
        self.parts.iter().all(|part| part.draw(random, &mut values)).then_some(())?;
        for &var in &self.free {
            let domain = self.flat.domain(var);
            values[var.index()] = domain.nth(random.below(&domain.size().into()).to_u128()?)?;
        }
        Some(values)
    }
}

/// How many solutions there are, and how many of them give each value to each of some views.
#[derive(Debug, PartialEq)]
pub struct Shares {
    pub total: BigUint,
    pub of_views: Vec<Distribution>,
}

impl<'a> Compiler<'a> {
    /// Without `distinct`, shown values may repeat, which is cheaper where one solution is enough.
    pub fn listing(&self, effort: Ticks, distinct: bool) -> cmodel_work::Result<Option<Listing<'a>>> {
        let built = self.each_part(&mut Budget::new(self.context, effort), |method, budget| {
            method.compile(distinct, budget, |structure, budget| structure.into_lister(budget))
        });
        Ok(finished(built)?.map(|(parts, free)| Listing { flat: self.flat, parts, free }))
    }

    pub fn sampler(&self, effort: Ticks) -> cmodel_work::Result<Option<Sampler<'a>>> {
        let built = self.each_part(&mut Budget::new(self.context, effort), |method, budget| method.drawer(budget));
        Ok(finished(built)?.map(|(parts, free)| Sampler { flat: self.flat, parts, free }))
    }

    /// A solution of the least cost, if there is any.
    pub fn minimum(&self, cost: &Linear, effort: Ticks) -> cmodel_work::Result<Option<Option<Vec<i64>>>> {
        finished(self.cheapest(cost, &mut Budget::new(self.context, effort)))
    }

    fn cheapest(&self, cost: &Linear, budget: &mut Budget) -> Result<Option<Vec<i64>>> {
        let (least, most) = cost.bounds(self.flat);
        if most - least >= NEVER.into() {
            return declined("the objective is too large for the diagram");
        }
        let mut values = least_values(self.flat);
        for term in &cost.terms {
            let domain = self.flat.domain(term.var);
            let floor = term.bounds(domain).0;
            values[term.var.index()] = term.preimage(domain, floor, floor).lo();
        }
        let (solvable, _) = self.each_part(budget, |method, budget| {
            method.compile(false, budget, |structure, budget| structure.cheapest(&cost.terms, &mut values, budget))
        })?;
        Ok(solvable.into_iter().all(|is_solvable| is_solvable).then_some(values))
    }

    /// Each view must be of a shown variable, or constant.
    pub fn shares(&self, views: &[Linear], effort: Ticks) -> cmodel_work::Result<Option<Shares>> {
        finished(self.marginals(views, &mut Budget::new(self.context, effort)))
    }

    fn marginals(&self, views: &[Linear], budget: &mut Budget) -> Result<Shares> {
        let (parts, free) = self.each_part(budget, |method, budget| {
            method.compile(true, budget, |structure, budget| structure.marginals(budget))
        })?;
        let sizes = free.iter().map(|&var| BigUint::from(self.flat.domain(var).size()));
        let total = product(&parts.iter().map(|part| part[0].1.total()).chain(sizes).collect::<Vec<_>>());
        let within_parts: FxHashMap<Var, Distribution> = parts.into_iter().flatten().collect();
        let mut of_views = vec![Distribution::default(); views.len()];
        for (view, shares) in views.iter().zip(&mut of_views).filter(|_| !total.is_zero()) {
            let Some(term) = view.terms.first() else {
                shares.add(view.constant, total.clone());
                continue;
            };
            let domain = self.flat.domain(term.var);
            let entry_bytes = 128 + total.bits() as usize / 8;
            budget
                .hold(usize::try_from(term.most_classes(domain)).unwrap_or(usize::MAX).saturating_mul(entry_bytes))?;
            let counts: Vec<(i128, BigUint)> = match within_parts.get(&term.var) {
                Some(counts) => {
                    counts.0.iter().map(|(&value, count)| (term.weight(value as i64), count.clone())).collect()
                }
                None => {
                    term.classes(domain).into_iter().map(|(weight, values)| (weight, values.size().into())).collect()
                }
            };
            let of_the_rest = &total / counts.iter().map(|entry| &entry.1).sum::<BigUint>();
            for (weight, count) in counts {
                shares.add(view.constant + weight, count * &of_the_rest);
            }
        }
        Ok(Shares { total, of_views })
    }
}
