//! Makes terms in normal form. Every rule here keeps the meaning for all values within the variables' bounds.
//!
//! The rules aim at one thing: that residuals with the same meaning come out as the same term.

use super::refute::{cut_off, may_hold};
use super::terms::{Kind, Term, Terms};
use cmodel_model::bounds;
use cmodel_model::domain::Domain;
use cmodel_model::eval;
use cmodel_model::graph::Property;
use cmodel_model::op::{Comparison, Op};
use std::rc::Rc;

const BOOLEAN: (i64, i64) = (0, 1);

impl Terms {
    /// The operation with this number, applied.
    pub fn apply(&mut self, number: u32, args: &[Term], is_boolean: bool) -> Term {
        let op = self.op(number);
        let undefined = if is_boolean { Term::FALSE } else { Term::UNDEFINED };
        let needed = if matches!(*op, Op::Pick { lazy: true, .. }) { &args[..1] } else { args };
        if needed.contains(&Term::UNDEFINED) {
            return undefined;
        }
        let are_total = needed.iter().all(|&arg| !self[arg].is_partial);
        if let (Op::Pick { first, .. }, true) = (&*op, are_total)
            && let Some(index) = self.value(args[0])
        {
            return eval::pick(index, *first, &args[1..]).copied().unwrap_or(undefined);
        }
        if let Some(mut values) = args.iter().map(|&arg| self.value(arg)).collect::<Option<Vec<_>>>() {
            return eval::apply(&op, &mut values).map_or(undefined, |value| self.constant(value));
        }
        let simpler = if are_total { self.of_total(number, &op, args) } else { None };
        simpler.unwrap_or_else(|| self.other(number, args, is_boolean))
    }

    /// `None` if no rule applies.
    fn of_total(&mut self, number: u32, op: &Op, args: &[Term]) -> Option<Term> {
        Some(match op {
            Op::Sum(coefficients) => self.sum(coefficients.iter().copied().zip(args.iter().copied()), 0),
            Op::Times => match (self.value(args[0]), self.value(args[1])) {
                (Some(factor), _) => self.sum([(factor, args[1])], 0),
                (_, Some(factor)) => self.sum([(factor, args[0])], 0),
                _ => return None,
            },
            Op::Remainder => {
                let reduced = self.modulo(args[0], self.value(args[1]).filter(|&modulus| modulus > 0)?);
                (reduced != args[0]).then(|| self.apply(number, &[reduced, args[1]], false))?
            }
            Op::Min | Op::Max => self.extreme(number, args, *op == Op::Max),
            Op::Count | Op::OneOf => {
                let equal =
                    Vec::from_iter(args[1..].iter().map(|&item| self.compare(Comparison::Equal, item, args[0])));
                if *op == Op::OneOf { self.any(equal) } else { self.sum(equal.into_iter().map(|term| (1, term)), 0) }
            }
            Op::Not => self.not(args[0]),
            Op::All => self.all(args.to_vec()),
            Op::Any => self.any(args.to_vec()),
            Op::Compare(comparison) => self.compare(*comparison, args[0], args[1]),
            Op::Within(values) => self.within(args[0], values),
            Op::ListsEqual(wanted) => {
                let equal = self.pairwise(Comparison::Equal, &args[..args.len() / 2], &args[args.len() / 2..]);
                if *wanted { equal } else { self.not(equal) }
            }
            Op::AllEqual => self.pairwise(Comparison::Equal, args, &args[1..]),
            Op::Increasing => self.pairwise(Comparison::AtMost, args, &args[1..]),
            Op::AllDifferent => self.all_different(args),
            Op::LexLe(length) => self.lex_le(&args[..*length], &args[*length..]),
            _ if !may_hold(self, op, args) => Term::FALSE,
            Op::Subgraph(graph, Property::ConnectedNodes) => {
                let cut_off = cut_off(self, graph, args);
                cut_off.first()?;
                let mut conditions = Vec::from_iter(cut_off.iter().map(|&node| self.not(args[node])));
                let mut rest = args.to_vec();
                cut_off.into_iter().for_each(|node| rest[node] = Term::FALSE);
                conditions.push(self.apply(number, &rest, true));
                self.all(conditions)
            }
            _ => return None,
        })
    }

    fn other(&mut self, number: u32, args: &[Term], is_boolean: bool) -> Term {
        let op = self.op(number);
        let ranges = Vec::from_iter(args.iter().map(|&arg| (self[arg].lo, self[arg].hi)));
        let is_partial = args.iter().any(|&arg| self[arg].is_partial) || bounds::can_be_undefined(&op, &ranges);
        let range = if is_boolean { Some(BOOLEAN) } else { bounds::of(&op, &ranges) };
        self.has_overflowed |= range.is_none();
        match range.unwrap_or(BOOLEAN) {
            (lo, hi) if lo == hi && !is_partial => self.constant(lo),
            range => self.intern(Kind::Other { op: number, is_boolean }, args, range, is_partial && !is_boolean),
        }
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Term)>, constant: i64) -> Term {
        let mut constant = i128::from(constant);
        let mut parts: Vec<(Term, i128)> = Vec::new();
        for (factor, term) in terms {
            let factor = i128::from(self.narrow(factor.into()));
            match &self[term].kind {
                Kind::Const(value) => constant += factor * i128::from(*value),
                Kind::Sum(inner, offset) => {
                    constant += factor * i128::from(*offset);
                    parts.extend(
                        self[term].args.iter().zip(&**inner).map(|(&arg, &own)| (arg, factor * i128::from(own))),
                    );
                }
                _ => parts.push((term, factor)),
            }
        }
        self.spent += 4 * parts.len() as u64;
        parts.sort_unstable_by_key(|part| part.0);
        let mut args = Vec::with_capacity(parts.len());
        let mut coefficients = Vec::with_capacity(parts.len());
        let mut lo = constant;
        let mut hi = constant;
        for same in parts.chunk_by(|a, b| a.0 == b.0) {
            let coefficient = self.narrow(same.iter().map(|part| part.1).sum());
            if coefficient != 0 {
                let node = &self[same[0].0];
                let (least, most) = bounds::product((coefficient, coefficient), (node.lo, node.hi));
                lo += least;
                hi += most;
                args.push(same[0].0);
                coefficients.push(coefficient);
            }
        }
        let constant = self.narrow(constant);
        let range = (self.narrow(lo), self.narrow(hi));
        match (&args[..], &coefficients[..], constant) {
            ([], ..) => self.constant(constant),
            ([only], [1], 0) => *only,
            _ => self.intern(Kind::Sum(coefficients.into(), constant), &args, range, false),
        }
    }

    /// A term with the same remainder, whose coefficients are less than the modulus.
    fn modulo(&mut self, term: Term, modulus: i64) -> Term {
        let Kind::Sum(coefficients, constant) = self[term].kind.clone() else { return term };
        let args = self[term].args.clone();
        let reduced = coefficients.iter().map(|coefficient| coefficient.rem_euclid(modulus));
        self.sum(reduced.zip(args.iter().copied()), constant.rem_euclid(modulus))
    }

    /// Without the arguments that can't get past another.
    fn extreme(&mut self, number: u32, args: &[Term], is_max: bool) -> Term {
        let range = |&arg: &Term| if is_max { (self[arg].lo, self[arg].hi) } else { (-self[arg].hi, -self[arg].lo) };
        let leader = args.iter().copied().max_by_key(range).unwrap_or(Term::UNDEFINED);
        let mut kept = Vec::from_iter(args.iter().copied().filter(|arg| range(arg).1 > range(&leader).0));
        kept.push(leader);
        kept.sort_unstable();
        kept.dedup();
        if kept.len() == 1 { leader } else { self.other(number, &kept, false) }
    }

    pub fn compare(&mut self, comparison: Comparison, a: Term, b: Term) -> Term {
        let differences = match comparison {
            Comparison::Equal | Comparison::Unequal if a != b && self.var(a).and(self.var(b)).is_some() => {
                return self.intern(
                    Kind::Equal(comparison == Comparison::Equal),
                    &[a.min(b), a.max(b)],
                    BOOLEAN,
                    false,
                );
            }
            Comparison::Equal => Domain::single(0),
            Comparison::Unequal => Domain::from_intervals([(i64::MIN, -1), (1, i64::MAX)]),
            Comparison::Less => Domain::range(i64::MIN, -1),
            Comparison::AtMost => Domain::range(i64::MIN, 0),
        };
        let difference = self.sum([(1, a), (-1, b)], 0);
        self.within(difference, &differences)
    }

    /// That each of one list compares so with the one beside it in the other.
    fn pairwise(&mut self, comparison: Comparison, left: &[Term], right: &[Term]) -> Term {
        let pairs = left.iter().zip(right).map(|(&a, &b)| self.compare(comparison, a, b)).collect();
        self.all(pairs)
    }

    pub fn not(&mut self, condition: Term) -> Term {
        self.within(condition, &Domain::single(0))
    }

    /// The term must be total.
    pub fn within(&mut self, term: Term, values: &Domain) -> Term {
        let node = self[term].clone();
        let possible = Domain::range(node.lo, node.hi);
        let values = values.intersection(&possible);
        if values.is_empty() || values == possible {
            return Term::of(!values.is_empty());
        } else if (node.lo, node.hi) == BOOLEAN && values.contains(1) {
            return term;
        }
        let mapped = |map: &dyn Fn(i64) -> i64| {
            Domain::from_intervals(
                values.intervals().iter().map(|&(lo, hi)| (map(lo).min(map(hi)), map(lo).max(map(hi)))),
            )
        };
        match &node.kind {
            Kind::Sum(coefficients, constant) if *constant != 0 => {
                let linear = self.sum(coefficients.iter().copied().zip(node.args.iter().copied()), 0);
                return self.within(linear, &mapped(&|value| value - constant));
            }
            Kind::Sum(coefficients, _) if **coefficients == [-1] => {
                return self.within(node.args[0], &mapped(&|value| -value));
            }
            Kind::Sum(coefficients, _) if values.fixed().is_some_and(|value| value == node.lo || value == node.hi) => {
                let is_most = values.contains(node.hi);
                let at_its_end = |(&arg, &coefficient): (&Term, &i64)| {
                    let end = if is_most == (coefficient > 0) { self[arg].hi } else { self[arg].lo };
                    self.within(arg, &Domain::single(end))
                };
                let ends = node.args.iter().zip(&**coefficients).map(at_its_end).collect();
                return self.all(ends);
            }
            // The rest of the conditions are being negated here.
            Kind::Within(inner) => {
                let arg = &self[node.args[0]];
                return self.within(node.args[0], &Domain::range(arg.lo, arg.hi).without(inner));
            }
            Kind::Equal(wanted) => return self.intern(Kind::Equal(!wanted), &node.args, BOOLEAN, false),
            Kind::All | Kind::Any => {
                let negated = node.args.iter().map(|&arg| self.not(arg)).collect();
                return self.connective(node.kind == Kind::Any, negated);
            }
            Kind::Other { op, is_boolean: false } => match *self.op(*op) {
                Op::Abs => return self.within(node.args[0], &values.union(&mapped(&|value| -value))),
                Op::Pick { .. } => {
                    let arms = node.args[1..].iter().map(|&arm| self.within(arm, &values));
                    let args = Vec::from_iter([node.args[0]].into_iter().chain(arms));
                    return self.apply(*op, &args, true);
                }
                _ => {}
            },
            _ => {}
        }
        self.intern(Kind::Within(Rc::new(values)), &[term], BOOLEAN, false)
    }

    pub fn all(&mut self, conditions: Vec<Term>) -> Term {
        self.connective(true, conditions)
    }

    pub fn any(&mut self, conditions: Vec<Term>) -> Term {
        self.connective(false, conditions)
    }

    fn connective(&mut self, is_all: bool, conditions: Vec<Term>) -> Term {
        let kind = if is_all { Kind::All } else { Kind::Any };
        let mut args = Vec::with_capacity(conditions.len());
        self.spent += 3 * conditions.len() as u64;
        for condition in conditions {
            if condition == Term::of(!is_all) {
                return condition;
            } else if matches!((&self[condition].kind, is_all), (Kind::All, true) | (Kind::Any, false)) {
                args.extend_from_slice(&self[condition].args);
            } else if condition != Term::of(is_all) {
                args.push(condition);
            }
        }
        args.sort_unstable();
        args.dedup();
        if self.merge_ranges(is_all, &mut args) {
            return self.connective(is_all, args);
        }
        match args[..] {
            [] => Term::of(is_all),
            [only] => only,
            _ => self.intern(kind, &args, BOOLEAN, false),
        }
    }

    /// Makes one condition of those that restrict the same term. Returns whether there were any such.
    fn merge_ranges(&mut self, is_all: bool, args: &mut [Term]) -> bool {
        let is_range = |&at: &usize| matches!(self[args[at]].kind, Kind::Within(_));
        let mut ranges = Vec::from_iter((0..args.len()).filter(is_range).map(|at| (self[args[at]].args[0], at)));
        ranges.sort_unstable();
        let mut has_merged = false;
        for same in ranges.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
            let mut merged = if is_all { Domain::range(i64::MIN, i64::MAX) } else { Domain::default() };
            for &(_, at) in same {
                if let Kind::Within(values) = &self[args[at]].kind {
                    merged = if is_all { merged.intersection(values) } else { merged.union(values) };
                }
                args[at] = Term::of(is_all);
            }
            args[same[0].1] = self.within(same[0].0, &merged);
            has_merged = true;
        }
        has_merged
    }

    /// The values that are taken become conditions on each of the other arguments.
    pub fn all_different(&mut self, args: &[Term]) -> Term {
        let mut open = args.to_vec();
        open.sort_unstable();
        if open.windows(2).any(|pair| pair[0] == pair[1]) {
            return Term::FALSE;
        }
        let taken = Domain::from_iter(open.iter().filter_map(|&arg| self.value(arg)));
        open.retain(|&arg| self.value(arg).is_none());
        let mut conditions = Vec::new();
        if !taken.is_empty() {
            let left = Domain::range(i64::MIN, i64::MAX).without(&taken);
            conditions.extend(open.iter().map(|&arg| self.within(arg, &left)));
        }
        if open.len() > 1 {
            conditions.push(self.intern(Kind::AllDifferent, &open, BOOLEAN, false));
        }
        self.all(conditions)
    }

    /// Without the leading pairs that are equal, and those after the first that can't be.
    fn lex_le(&mut self, left: &[Term], right: &[Term]) -> Term {
        let mut kept: [Vec<Term>; 2] = Default::default();
        let mut holds_at_a_tie = left.len() <= right.len();
        for (&a, &b) in left.iter().zip(right).filter(|(a, b)| a != b) {
            if self[a].hi < self[b].lo || self[b].hi < self[a].lo {
                holds_at_a_tie = self[a].hi < self[b].lo;
                break;
            }
            kept[0].push(a);
            kept[1].push(b);
        }
        let [mut left, right] = kept;
        match (&left[..], &right[..]) {
            ([], _) => Term::of(holds_at_a_tie),
            ([a], [b]) => self.compare(if holds_at_a_tie { Comparison::AtMost } else { Comparison::Less }, *a, *b),
            _ => {
                // The longer list comes later, if the shorter one is its beginning.
                left.extend((!holds_at_a_tie).then_some(Term::FALSE));
                let number = self.number_of(&Op::LexLe(left.len()));
                self.other(number, &[left, right].concat(), true)
            }
        }
    }
}
