//! Counts wide integers in a chain of plain sums, by adding over intervals with prefix sums rather than value by value.
//!
//! Between two variables a single integer must say all that matters: the last variable's value, or the partial sum of
//! the one sum that is open.

use crate::budget::{Budget, Result, filled};
use crate::distribution::term_of;
use crate::parts::Part;
use cmodel_encode::flat::{Flat, Relation, Term, Var};
use cmodel_model::domain::Domain;
use num_bigint::BigUint;
use num_integer::{div_ceil, div_floor};
use num_traits::{NumAssignRef, NumRef};

/// With fewer values than this in every variable, the sweep is as good.
const LEAST_WIDE: u128 = 256;
const MOST_VARIABLES: usize = 1000;
/// Keeps every product of a factor and a state within 128 bits.
const LARGEST: i128 = 1 << 40;

/// `lo <= factor * state + slope * value <= hi`
struct Bound {
    factor: i128,
    slope: i128,
    lo: i128,
    hi: i128,
}

enum Step {
    /// Every open sum ends here, and the next state is this variable's value.
    Close(Vec<Bound>),
    /// The open sum goes on, and the next state is `factor * state + slope * value`.
    Add { factor: i128, slope: i128 },
}

pub struct Chain<'a> {
    steps: Vec<(&'a Domain, Step)>,
}

/// How many partial assignments have each state, from `first` on.
struct Ways<T> {
    first: i128,
    counts: Vec<T>,
}

impl<'a> Chain<'a> {
    /// `None` unless the part is such a chain in this order.
    pub fn new(flat: &'a Flat, part: &Part, order: &[Var]) -> Option<Chain<'a>> {
        let is_modest = |&var: &Var| {
            flat.domain(var).lo().unsigned_abs().max(flat.domain(var).hi().unsigned_abs()) < LARGEST as u64
        };
        if order.len() > MOST_VARIABLES || part.has_hidden(flat) || !order.iter().all(is_modest) {
            return None;
        }
        order.iter().find(|&&var| flat.domain(var).size() >= LEAST_WIDE)?;
        let is_plain = |term: &Term| term.deltas.is_empty() && (1..LARGEST).contains(&term.slope.abs());
        let mut sums = Vec::new();
        for constraint in &part.constraints {
            let Relation::Sum { terms, lo, hi } = &constraint.relation else { return None };
            (constraint.unless.is_empty() && terms.len() > 1 && terms.iter().all(is_plain)).then_some(())?;
            sums.push((terms, *lo, *hi));
        }
        // Each open sum, with the factor by which the state gives its partial sum.
        let mut open = Vec::<(usize, i128)>::new();
        let mut seen = vec![0; sums.len()];
        let mut steps = Vec::new();
        for &var in order {
            let slope = |sum: usize| term_of(sums[sum].0, var).map(|term| term.slope);
            let opened: Vec<_> =
                (0..sums.len()).filter(|&sum| seen[sum] == 0).filter_map(|sum| Some((sum, slope(sum)?))).collect();
            for (sum, seen) in seen.iter_mut().enumerate() {
                *seen += usize::from(slope(sum).is_some());
            }
            let step = match open[..] {
                _ if open.iter().all(|&(sum, _)| seen[sum] == sums[sum].0.len()) => {
                    let bound =
                        |(sum, factor)| Some(Bound { factor, slope: slope(sum)?, lo: sums[sum].1, hi: sums[sum].2 });
                    Step::Close(std::mem::replace(&mut open, opened).into_iter().map(bound).collect::<Option<_>>()?)
                }
                [(sum, factor)] if opened.is_empty() => {
                    open = vec![(sum, 1)];
                    Step::Add { factor, slope: slope(sum)? }
                }
                _ => return None,
            };
            steps.push((flat.domain(var), step));
        }
        Some(Chain { steps })
    }

    /// The most states between two variables.
    pub fn width(&self) -> i128 {
        let mut width = 0i128;
        let mut widest = 0;
        for (domain, step) in &self.steps {
            let span = i128::from(domain.hi()) - i128::from(domain.lo());
            width = match step {
                Step::Close(_) => span,
                Step::Add { factor, slope } => width.saturating_mul(factor.abs()).saturating_add(span * slope.abs()),
            };
            widest = widest.max(width);
        }
        widest.saturating_add(1)
    }

    pub fn count(&self, budget: &mut Budget) -> Result<BigUint> {
        let bits: f64 = self.steps.iter().map(|(domain, _)| (domain.size() as f64).log2()).sum();
        let bytes = if bits < 126.0 { 16 } else { 48 + bits as usize / 8 };
        budget.fit(usize::try_from(self.width()).unwrap_or(usize::MAX).saturating_mul(2 * bytes))?;
        (budget.pause)((self.width() as u64).saturating_mul((self.steps.len() * bytes / 8) as u64))?;
        if bits < 126.0 { self.count_in::<u128>(budget).map(BigUint::from) } else { self.count_in(budget) }
    }

    fn count_in<T: NumRef + NumAssignRef + Clone>(&self, budget: &Budget) -> Result<T> {
        let mut ways = Ways { first: 0, counts: vec![T::one()] };
        for (domain, step) in &self.steps {
            budget.context.check_interrupt()?;
            ways = match *step {
                Step::Close(ref bounds) => ways.close(domain, bounds)?,
                Step::Add { factor, slope } => ways.add(domain, factor, slope, budget)?,
            };
        }
        Ok(ways.counts.iter().fold(T::zero(), |total, count| total + count))
    }
}

impl Bound {
    /// The least and greatest state that meets it with this value.
    fn states(&self, value: i64) -> (i128, i128) {
        let lo = self.lo - self.slope * i128::from(value);
        let hi = self.hi - self.slope * i128::from(value);
        match self.factor {
            1 => (lo, hi),
            -1 => (-hi, -lo),
            2.. => (div_ceil(lo, self.factor), div_floor(hi, self.factor)),
            _ => (div_ceil(hi, self.factor), div_floor(lo, self.factor)),
        }
    }
}

impl<T: NumRef + NumAssignRef + Clone> Ways<T> {
    fn last(&self) -> i128 {
        self.first + self.counts.len() as i128 - 1
    }

    /// Adds to each count the one so many places before it, from the first on.
    fn accumulate(&mut self, stride: usize) {
        for at in stride..self.counts.len() {
            let (before, here) = self.counts.split_at_mut(at);
            here[0] += &before[at - stride];
        }
    }

    fn close(mut self, domain: &Domain, bounds: &[Bound]) -> Result<Self> {
        self.accumulate(1);
        let mut counts = filled(T::zero(), (domain.hi() - domain.lo()) as usize + 1)?;
        for value in domain.values() {
            let limits = bounds.iter().map(|bound| bound.states(value));
            let (lo, hi) = limits.fold((self.first, self.last()), |a, b| (a.0.max(b.0), a.1.min(b.1)));
            if lo <= hi {
                let count = &mut counts[(value - domain.lo()) as usize];
                *count += &self.counts[(hi - self.first) as usize];
                if lo > self.first {
                    *count -= &self.counts[(lo - 1 - self.first) as usize];
                }
            }
        }
        Ok(Ways { first: domain.lo().into(), counts })
    }

    /// Each state adds its count where a run of values starts, and takes it away just after the run.
    fn add(self, domain: &Domain, factor: i128, slope: i128, budget: &Budget) -> Result<Self> {
        let scaled = |by: i128, lo: i128, hi: i128| ((by * lo).min(by * hi), (by * lo).max(by * hi));
        let states = scaled(factor, self.first, self.last());
        let values = scaled(slope, domain.lo().into(), domain.hi().into());
        let first = states.0 + values.0;
        let stride = slope.unsigned_abs() as usize;
        let length = (states.1 + values.1 - first) as usize + 1;
        let marks = |offset: &dyn Fn((i128, i128)) -> i128| -> Result<Self> {
            let mut marks = Ways { first, counts: filled(T::zero(), length)? };
            for &(lo, hi) in domain.intervals() {
                budget.context.check_interrupt()?;
                let offset = offset(scaled(slope, lo.into(), hi.into())) - first;
                for (state, count) in (self.first..).zip(&self.counts) {
                    if let Some(mark) = marks.counts.get_mut((factor * state + offset) as usize) {
                        *mark += count;
                    }
                }
            }
            marks.accumulate(stride);
            Ok(marks)
        };
        let mut started = marks(&|run| run.0)?;
        let ended = marks(&|run| run.1 + slope.abs())?;
        for (count, ended) in started.counts.iter_mut().zip(&ended.counts) {
            *count -= ended;
        }
        Ok(started)
    }
}
