//! Bounds for the variables that have no domain: inferred from the constraints where possible, and otherwise assumed.
//!
//! An end that is known is never tightened, so each variable changes twice at most. Presolve does the rest.

use crate::definitions::Definitions;
use crate::instance::{Claim, Function, Instance, Term};
use cmodel_model::domain::Domain;
use cmodel_model::interval::Interval;
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Assumption;
use num_integer::Roots;
use std::collections::BTreeSet;

pub struct Bounds {
    /// For each variable that no constraint defines: its domain.
    pub domains: Vec<Domain>,
    /// For each constraint: whether one of those domains was inferred from it.
    pub is_premise: Vec<bool>,
    pub assumption: Option<Assumption>,
}

struct Inference<'a> {
    instance: &'a Instance,
    intervals: Vec<Interval>,
    /// For each variable without a domain: the constraints that mention it, with their sizes.
    uses: Vec<Vec<(usize, usize)>>,
    /// For each variable: the constraints that gave it a bound.
    reasons: Vec<Vec<usize>>,
    /// The smallest go first, so that a long sum waits until its terms are known.
    pending: BTreeSet<(usize, usize)>,
    current: Option<usize>,
}

impl<'a> Inference<'a> {
    fn new(instance: &'a Instance) -> Self {
        let declared = |domain: &Domain| Interval::new(domain.lo(), domain.hi());
        let intervals: Vec<Interval> = instance
            .variables
            .iter()
            .map(|variable| variable.domain.as_ref().map(declared).unwrap_or_default())
            .collect();
        let mut uses = vec![Vec::new(); intervals.len()];
        for (at, constraint) in instance.constraints.iter().enumerate() {
            let vars = constraint.claim.vars();
            for &var in vars.iter().filter(|&&var| !intervals[var].is_bounded()) {
                uses[var].push((vars.len(), at));
            }
        }
        let pending = uses.iter().flatten().copied().collect();
        Inference { instance, reasons: vec![Vec::new(); intervals.len()], intervals, uses, pending, current: None }
    }

    fn run(&mut self) {
        while let Some((_, at)) = self.pending.pop_first() {
            self.current = Some(at);
            match &self.instance.constraints[at].claim {
                Claim::Holds(condition) => self.require(condition),
                Claim::Function { value, result } => self.equate(value, result),
                Claim::Equation(terms) => self.confine_sum(
                    terms.iter().map(|(coefficient, term)| (*coefficient, term)).collect(),
                    Interval::new(0, 0),
                ),
            }
        }
        self.current = None;
    }

    fn interval(&self, term: &Term) -> Interval {
        let (function, args) = match term {
            Term::Const(value) => return Interval::new(*value, *value),
            Term::Var(var) => return self.intervals[*var],
            Term::Call(call) => &**call,
        };
        let mut args = args.iter().map(|arg| self.interval(arg));
        let mut magnitude = || args.next().and_then(Interval::magnitude);
        match function {
            Function::Div => Interval::around_zero(magnitude()),
            Function::Mod => Interval::around_zero([magnitude(), magnitude()].into_iter().flatten().min()),
            Function::Pow => {
                let power = |(base, exponent): (i128, i128)| base.max(1).checked_pow(exponent.try_into().ok()?);
                Interval::around_zero(magnitude().zip(magnitude()).and_then(power))
            }
            Function::Op(op) => Interval::of(op, &args.collect::<Vec<_>>()),
        }
    }

    fn equate(&mut self, a: &Term, b: &Term) {
        self.confine(a, self.interval(b));
        self.confine(b, self.interval(a));
    }

    fn require(&mut self, condition: &Term) {
        let Term::Call(call) = condition else { return };
        let (Function::Op(op), args) = &**call else { return };
        let all_within = |this: &mut Self, values: Domain| {
            args.iter().for_each(|arg| this.confine(arg, Interval::new(values.lo(), values.hi())))
        };
        match op {
            Op::Compare(order @ (Comparison::AtMost | Comparison::Less)) => {
                let most = if *order == Comparison::Less { -1 } else { 0 };
                self.confine_sum(vec![(1, &args[0]), (-1, &args[1])], Interval { lo: None, hi: Some(most) })
            }
            Op::Within(values) => all_within(self, (**values).clone()),
            Op::Circuit { .. } => all_within(self, Domain::range(1, args.len() as i64)),
            Op::Table(rows) => all_within(self, rows.iter().flatten().copied().collect()),
            Op::Regular(automaton) => all_within(self, automaton.moves.iter().map(|one| one.1).collect()),
            _ => {}
        }
    }

    /// Takes in that a term is defined, and lies within an interval.
    fn confine(&mut self, term: &Term, within: Interval) {
        let (op, args) = match term {
            Term::Var(var) => return self.bound(*var, within),
            Term::Call(call) => match &**call {
                (Function::Op(op), args) => (op, args),
                _ => return,
            },
            Term::Const(_) => return,
        };
        match op {
            Op::Sum(coefficients) => self.confine_sum(coefficients.iter().copied().zip(args).collect(), within),
            Op::Abs => self.confine(&args[0], Interval::around_zero(within.hi)),
            Op::Max => args.iter().for_each(|arg| self.confine(arg, Interval { lo: None, ..within })),
            Op::Min => args.iter().for_each(|arg| self.confine(arg, Interval { hi: None, ..within })),
            Op::Pick { .. } => self.confine(&args[0], Interval::new(1, args.len() as i64 - 1)),
            Op::Times if args[0] == args[1] => {
                self.confine(&args[0], Interval::around_zero(within.hi.map(|most| most.max(0).sqrt())))
            }
            // Neither factor of a product that is not zero is larger than the product.
            Op::Times if within.lo.is_some_and(|lo| lo > 0) || within.hi.is_some_and(|hi| hi < 0) => {
                args.iter().for_each(|arg| self.confine(arg, Interval::around_zero(within.magnitude())))
            }
            _ => {}
        }
    }

    fn confine_sum(&mut self, terms: Vec<(i64, &Term)>, within: Interval) {
        let parts: Vec<Interval> =
            terms.iter().map(|&(factor, term)| self.interval(term).times(factor.into())).collect();
        let mut later = vec![Interval::new(0, 0); parts.len() + 1];
        for at in (0..parts.len()).rev() {
            later[at] = later[at + 1].plus(parts[at]);
        }
        let mut earlier = Interval::new(0, 0);
        for (at, &(factor, term)) in terms.iter().enumerate() {
            if !parts[at].is_bounded() {
                self.confine(term, within.plus(earlier.plus(later[at + 1]).times(-1)).over(factor.into()));
            }
            earlier = earlier.plus(parts[at]);
        }
    }

    fn bound(&mut self, var: usize, within: Interval) {
        let known = self.intervals[var];
        let fits = |end: &i128| i64::try_from(*end).is_ok();
        self.intervals[var] =
            Interval { lo: known.lo.or(within.lo.filter(fits)), hi: known.hi.or(within.hi.filter(fits)) };
        if self.intervals[var] != known {
            self.reasons[var].extend(self.current);
            self.pending.extend(&self.uses[var]);
        }
    }

    /// The constraints behind the bounds of these variables.
    fn premises(&mut self, mut vars: Vec<usize>) -> Vec<bool> {
        let mut is_premise = vec![false; self.instance.constraints.len()];
        while let Some(var) = vars.pop() {
            for at in std::mem::take(&mut self.reasons[var]) {
                if !std::mem::replace(&mut is_premise[at], true) {
                    vars.extend(self.instance.constraints[at].claim.vars());
                }
            }
        }
        is_premise
    }

    /// How far an assumed bound lies from zero, or from the other bound: well beyond every bound that is known.
    fn reach(&self) -> i128 {
        let largest =
            self.intervals.iter().flat_map(|interval| [interval.lo, interval.hi]).flatten().map(i128::abs).max();
        (100 * largest.unwrap_or(0)).clamp(1_000_000, 1_000_000_000_000)
    }

    fn assumed(&self, var: usize, reach: i128) -> Interval {
        let Interval { lo, hi } = self.intervals[var];
        Interval::new(lo.unwrap_or(hi.unwrap_or(0).min(0) - reach), hi.unwrap_or(lo.unwrap_or(0).max(0) + reach))
    }
}

fn domain(interval: Interval) -> Domain {
    let lo = interval.lo.unwrap_or(i64::MIN.into());
    let hi = interval.hi.unwrap_or(i64::MAX.into());
    // Where the bounds cross, the constraints that gave them refute this one value too, and can be cited for it.
    Domain::clamped(lo, hi.max(lo))
}

/// If the objective has to be given a bound, that becomes its domain in the instance.
pub fn settle(instance: &mut Instance, definitions: &Definitions) -> Bounds {
    let mut inference = Inference::new(instance);
    inference.run();
    let free: Vec<usize> = (0..instance.variables.len()).filter(|&var| definitions.by[var].is_none()).collect();
    let unbounded = |inference: &Inference| free.iter().copied().find(|&var| !inference.intervals[var].is_bounded());
    let mut assumption = None;
    let mut objective_domain = None;
    let reach = inference.reach();
    if let Some(var) = unbounded(&inference) {
        // Leaving out the worst values of the objective loses no optimum, and may bound all the rest.
        if let (Some(objective), Some(aim)) = (instance.objective_var(), &instance.objective) {
            let assumed = inference.assumed(objective, reach);
            let worse = if aim.maximize { Interval { hi: None, ..assumed } } else { Interval { lo: None, ..assumed } };
            if instance.variables[objective].domain.is_none() {
                objective_domain = Some((objective, domain(worse)));
                inference.bound(objective, worse);
                inference.run();
            }
        }
        let still = unbounded(&inference);
        let variable = &instance.variables[still.unwrap_or(var)];
        assumption =
            Some(Assumption { name: variable.name.clone(), span: variable.span, keeps_optimum: still.is_none() });
    }
    let mut domains = vec![Domain::default(); instance.variables.len()];
    for &var in &free {
        domains[var] = instance.variables[var].domain.clone().unwrap_or_else(|| domain(inference.assumed(var, reach)));
    }
    let is_premise = inference.premises(free);
    if let Some((objective, domain)) = objective_domain {
        instance.variables[objective].domain = Some(domain);
    }
    Bounds { domains, is_premise, assumption }
}
