//! A count that can be put aside when its effort runs out, and taken up again.

use crate::budget::{Budget, Pause, Result, finished};
use crate::compiler::Compiler;
use crate::distribution::{Distribution, product, term_of};
use crate::method::{Method, Started};
use crate::sweep::Stream;
use cmodel_encode::flat::{Linear, Term, Var};
use cmodel_work::{Stop, Ticks, UNLIMITED};
use num_bigint::BigUint;

/// Counts the assignments to the shown variables that extend to a solution, by the value of a sum.
pub struct Counting<'a> {
    compiler: Compiler<'a>,
    measure: &'a Linear,
    /// For each part that is done.
    counts: Vec<Distribution>,
    /// The next part, if it is under way.
    stream: Option<Stream>,
    pause: Pause<'a>,
}

impl<'a> Counting<'a> {
    /// The measure must depend on the shown values alone. A constant one gives the plain count.
    pub fn new(compiler: Compiler<'a>, measure: &'a Linear) -> Self {
        Counting { compiler, measure, counts: Vec::new(), stream: None, pause: &|_| Ok(()) }
    }

    pub fn with_pauses(self, pause: Pause<'a>) -> Self {
        Counting { pause, ..self }
    }

    /// `None` if the effort was not enough. Work that is far ahead of any search costs `discount` times less.
    pub fn resume(&mut self, effort: Ticks, discount: usize) -> cmodel_work::Result<Option<Distribution>> {
        let mut budget = Budget::new(self.compiler.context, effort);
        budget.discount = discount;
        budget.pause = self.pause;
        let result = finished(self.work(&mut budget));
        if result.is_err() {
            self.stream = None;
        }
        result
    }

    /// With no limit on the effort.
    pub fn finish(mut self) -> cmodel_work::Result<Distribution> {
        self.resume(UNLIMITED, 1)?.ok_or(Stop::GAVE_UP)
    }

    fn work(&mut self, budget: &mut Budget) -> Result<Distribution> {
        let Compiler { flat, context, preference } = self.compiler;
        let cases = self.compiler.product_cases(budget)?;
        let (parts, free) = self.compiler.parts(&cases);
        let terms_of = |vars: &[Var]| -> Vec<Term> {
            vars.iter().filter_map(|&var| term_of(&self.measure.terms, var)).cloned().collect()
        };
        let sizes = |vars: &[Var]| -> Vec<BigUint> { vars.iter().map(|&var| flat.domain(var).size().into()).collect() };
        let held = budget.held;
        while let Some(part) = parts.get(self.counts.len()) {
            budget.held = held;
            let Some(stream) = &mut self.stream else {
                match Method::new(flat, part, preference).count(&terms_of(&part.vars), budget)? {
                    Started::Counted(counts) => self.counts.push(counts),
                    Started::Streaming(stream) => self.stream = Some(stream),
                }
                continue;
            };
            let at_least = |bound: BigUint| {
                let done: Vec<BigUint> = self.counts.iter().map(Distribution::total).collect();
                let bound = bound * product(&done) * product(&sizes(&free));
                if self.counts.len() + 1 == parts.len() {
                    context.progress.proved_at_least(bound);
                } else {
                    // The parts still to come have a solution each, if one of the whole is known.
                    context.progress.proved_at_least_if_solvable(bound);
                }
            };
            let counts = stream.run(budget, &at_least)?;
            self.counts.push(counts);
            self.stream = None;
        }
        let (measured, others): (Vec<Var>, _) =
            free.iter().partition(|&&var| term_of(&self.measure.terms, var).is_some());
        let mut factors = sizes(&others);
        let mut total = Distribution::single(self.measure.constant, 1u8.into());
        for term in terms_of(&measured) {
            let domain = flat.domain(term.var);
            budget.fit(usize::try_from(term.most_classes(domain)).unwrap_or(usize::MAX).saturating_mul(256))?;
            let classes = term.classes(domain).into_iter().map(|(value, values)| (value, values.size().into()));
            total = total.with_independent(&Distribution(classes.collect()), context)?;
        }
        for counts in &self.counts {
            match counts.0.get(&0) {
                Some(count) if counts.0.len() == 1 => factors.push(count.clone()),
                _ => total = total.with_independent(counts, context)?,
            }
        }
        budget.report();
        Ok(total.with_independent(&Distribution::single(0, product(&factors)), context)?)
    }
}
