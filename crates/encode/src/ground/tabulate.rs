//! Replaces a constraint that would need many helpers by clauses over its own variables.
//!
//! Helpers hide from an engine which values go together, and those of products and quotients have many more values
//! than the user's variables. A tangled constraint over a few small variables is listed whole. An awkward one about a
//! block, or about a member of an `all_different`, is split into [cases](super::cases).

use super::bindings::Bindings;
use super::cases;
use super::trial::Trial;
use crate::flat::{Flat, Formula, Lit, Var};
use cmodel_model::expr::{Expr, Exprs, Node};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Model;
use rustc_hash::FxHashSet;

/// With fewer assignments than this, the helpers of a tangled constraint are small too.
const LEAST_ASSIGNMENTS: u128 = 2000;
const MOST_ASSIGNMENTS: u128 = 100_000;
const MOST_CLAUSES: u128 = 2500;
/// How many operations may be evaluated for all tangled constraints together, and for all awkward ones.
const OPERATIONS_FOR_LISTS: u128 = 10_000_000;
const OPERATIONS_FOR_CASES: u128 = 60_000_000;

/// What an expression has in it, at any depth.
#[derive(Clone, Copy, Default)]
struct Traits {
    /// It multiplies variables.
    has_product: bool,
    /// It divides by a variable, or divides a product of variables.
    is_tangled: bool,
    /// It has a product, a division, a variable index, a scattered set, or a choice among equations.
    is_awkward: bool,
}

impl Traits {
    fn of(exprs: &Exprs, node: &Node, known: &[Traits]) -> Traits {
        let is_variable = |&arg: &Expr| !matches!(exprs[arg].op, Op::Const(_));
        let below = |has: fn(&Traits) -> bool| node.args.iter().any(|arg| has(&known[arg.0 as usize]));
        let is_equation = |&&arg: &&Expr| {
            let compares_two = exprs[arg].args.iter().all(is_variable);
            let is_distance = exprs[arg].args.iter().any(|&side| exprs[side].op == Op::Abs);
            exprs[arg].op == Op::Compare(Comparison::Equal) && (compares_two || is_distance)
        };
        let divides = matches!(node.op, Op::Quotient | Op::Remainder);
        let has_product = below(|own| own.has_product) || node.op == Op::Times && node.args.iter().all(is_variable);
        let is_awkward = match &node.op {
            Op::Pick { .. } => !exprs[node.args[0]].boolean,
            Op::Within(values) => values.intervals().len() > 2,
            Op::Any => node.args.iter().filter(is_equation).count() > 1,
            op => *op == Op::OneOf,
        };
        Traits {
            has_product,
            is_tangled: below(|own| own.is_tangled)
                || divides && (is_variable(&node.args[1]) || below(|own| own.has_product)),
            is_awkward: is_awkward || has_product || divides || below(|own| own.is_awkward),
        }
    }
}

pub struct Tabulator<'a> {
    trial: Trial<'a>,
    /// For each expression.
    traits: Vec<Traits>,
    /// The members of the `all_different`s.
    members: FxHashSet<Var>,
    left_for_lists: u128,
    left_for_cases: u128,
}

impl<'a> Tabulator<'a> {
    /// `None` if there is surely nothing to tabulate.
    pub fn new(model: &'a Model, bindings: &'a Bindings) -> Option<Self> {
        let exprs = &model.exprs;
        let nodes = || (0..exprs.size() as u32).map(|index| &exprs[Expr(index)]);
        let is_cause = |node: &Node| matches!(node.op, Op::Quotient | Op::Remainder | Op::AllDifferent);
        (bindings.has_blocks() || nodes().any(is_cause)).then_some(())?;
        let mut traits = Vec::with_capacity(exprs.size());
        for node in nodes() {
            traits.push(Traits::of(exprs, node, &traits));
        }
        model.constraints.iter().find(|constraint| traits[constraint.expr.0 as usize].is_awkward)?;
        let trial = Trial::new(model, bindings);
        let groups = nodes().filter(|node| node.op == Op::AllDifferent);
        let members = groups.flat_map(|group| &group.args).filter_map(|&member| trial.var(member)).collect();
        let left_for_lists = OPERATIONS_FOR_LISTS;
        Some(Tabulator { trial, traits, members, left_for_lists, left_for_cases: OPERATIONS_FOR_CASES })
    }

    pub fn clauses(&mut self, expr: Expr, flat: &Flat) -> Option<Formula> {
        let traits = self.traits[expr.0 as usize];
        if traits.is_awkward && (self.trial.bindings.has_blocks() || !self.members.is_empty()) {
            let bindings = self.trial.bindings;
            let may_pivot = |var: Var| bindings.is_block(var) || self.members.contains(&var);
            let split = cases::split(&mut self.trial, expr, flat, &may_pivot, &mut self.left_for_cases);
            if split.is_some() {
                return split;
            }
        }
        traits.is_tangled.then(|| self.listed(expr, flat))?
    }

    /// One clause for each assignment to all but the widest variable.
    fn listed(&mut self, expr: Expr, flat: &Flat) -> Option<Formula> {
        let schedule = self.trial.scheduler.schedule([expr]);
        self.left_for_lists = self.left_for_lists.checked_sub(schedule.len() as u128)?;
        let mut vars = self.trial.vars(&schedule);
        let size = |var: Var| flat.domain(var).size();
        vars.sort_by_key(|&var| size(var));
        let (&widest, others) = vars.split_last()?;
        let clauses = others.iter().try_fold(1u128, |product, &var| product.checked_mul(size(var)))?;
        let assignments = clauses.checked_mul(size(widest))?;
        if clauses > MOST_CLAUSES || !(LEAST_ASSIGNMENTS..=MOST_ASSIGNMENTS).contains(&assignments) {
            return None;
        }
        self.left_for_lists = self.left_for_lists.checked_sub(assignments * schedule.len() as u128)?;
        let mut all = Vec::new();
        for mut number in 0..clauses {
            let mut lits = Vec::new();
            for &var in others {
                let value = flat.domain(var).nth(number % size(var))?;
                number /= size(var);
                self.trial.assign(var, value);
                lits.push(Lit::equal(var, value).negated().into());
            }
            let allowed = self.trial.values_where(expr, &schedule, widest, flat.domain(widest));
            lits.push(Lit { var: widest, values: allowed }.into());
            all.push(Formula::Any(lits));
        }
        Some(Formula::All(all))
    }
}
