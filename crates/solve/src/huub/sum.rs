//! The propagator for `active -> sum <= most`, on bounds.
//!
//! It explains lazily, and spends whatever the sum has to spare on dropping and weakening the reasons.

use super::reasons::weakest;
use super::sat::Controls;
use super::{Atom, Int};
use huub::actions::{
    BoolInitActions, BoolInspectionActions, BoolPropagationActions, ConstructionActions, InitActions, IntEvent,
    IntInitActions, IntInspectionActions, IntPropCond, IntPropagationActions, PostingActions, PropagationActions,
    ReasoningContext, ReasoningEngine, Trailed, TrailingActions,
};
use huub::constraints::{BoolSolverActions, IntSolverActions, Propagator};
use huub::solver::IntLitMeaning;
use std::rc::Rc;

/// A longer sum keeps its least value up to date, rather than adding it up each time.
const LONGEST_ADDED_UP: usize = 4;

const TICKS_PER_ADVICE: u64 = 6;
const TICKS_PER_OPERAND: u64 = 2;

/// A weight that is 0 where its integer is, and rises with it. The integer runs from 0 to `top`.
#[derive(Clone, Debug)]
pub struct Operand {
    pub int: Int,
    pub top: i64,
    pub weights: Weights,
    /// Whether the integer falls as its variable rises. Huub misreads the literals of such a view if it has an offset,
    /// so they are read through its negation.
    pub is_reversed: bool,
}

#[derive(Clone, Debug)]
pub enum Weights {
    Times(i64),
    Table(Rc<[i64]>),
}

impl Operand {
    pub fn weight(&self, value: i64) -> i64 {
        match &self.weights {
            Weights::Times(factor) => factor * value,
            Weights::Table(table) => table[value as usize],
        }
    }

    fn rising(&self) -> Int {
        if self.is_reversed { -self.int } else { self.int }
    }

    pub fn heaviest(&self) -> i64 {
        self.weight(self.top)
    }

    /// The greatest value whose weight is at most this, which is not negative.
    fn last_within(&self, weight: i64) -> i64 {
        match &self.weights {
            Weights::Times(1) => weight,
            Weights::Times(factor) => weight / factor,
            Weights::Table(table) => table.partition_point(|&entry| entry <= weight) as i64 - 1,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sum {
    active: Atom,
    /// The heaviest come first.
    operands: Vec<Operand>,
    most: i64,
    /// For a long sum: its least value, and that of each operand.
    tracked: Option<(Trailed<i64>, Vec<Trailed<i64>>)>,
    controls: Rc<Controls>,
}

impl Sum {
    pub fn post(
        solver: &mut super::Engine,
        active: Atom,
        mut operands: Vec<Operand>,
        most: i64,
        controls: &Rc<Controls>,
    ) {
        operands.sort_by_key(|operand| -operand.heaviest());
        let tracked = (operands.len() > LONGEST_ADDED_UP).then(|| {
            let weights: Vec<i64> = operands.iter().map(|operand| operand.weight(operand.int.min(solver))).collect();
            let total = solver.new_trailed(weights.iter().sum::<i64>());
            (total, weights.into_iter().map(|weight| solver.new_trailed(weight)).collect())
        });
        controls.charge(100 * operands.len() as u64);
        solver.add_propagator(Box::new(Sum { active, operands, most, tracked, controls: controls.clone() }));
    }

    fn add_up<C: ReasoningContext>(&self, context: &C) -> i64
    where
        Int: IntInspectionActions<C>,
    {
        self.operands.iter().map(|operand| operand.weight(operand.int.min(context))).sum()
    }

    fn slack<C: ReasoningContext + TrailingActions>(&self, context: &C) -> i64
    where
        Int: IntInspectionActions<C>,
    {
        self.most - self.tracked.as_ref().map_or_else(|| self.add_up(context), |(total, _)| context.trailed(*total))
    }

    fn can_propagate<C: ReasoningContext + TrailingActions>(&self, context: &C) -> bool
    where
        Int: IntInspectionActions<C>,
        Atom: BoolInspectionActions<C>,
    {
        match self.active.val(context) {
            Some(false) => false,
            None => self.slack(context) < 0,
            Some(true) => self.slack(context) < self.operands[0].heaviest(),
        }
    }
}

impl<E> Propagator<E> for Sum
where
    E: ReasoningEngine<Atom = Atom>,
    Int: IntSolverActions<E>,
    Atom: BoolSolverActions<E>,
{
    fn initialize(&mut self, context: &mut E::InitializationContext<'_>) {
        for (at, operand) in self.operands.iter().enumerate() {
            operand.int.advise_when(context, IntPropCond::LowerBound, at as u64);
        }
        self.active.advise_when_fixed(context, 0);
        context.enqueue_now(true);
    }

    fn advise_of_bool_change(&mut self, context: &mut E::NotificationContext<'_>, _: u64) -> bool {
        self.controls.charge(TICKS_PER_ADVICE);
        self.can_propagate(context)
    }

    fn advise_of_int_change(&mut self, context: &mut E::NotificationContext<'_>, at: u64, _: IntEvent) -> bool {
        self.controls.charge(TICKS_PER_ADVICE);
        if let Some((total, weights)) = &self.tracked {
            let operand = &self.operands[at as usize];
            let tracked = weights[at as usize];
            let weight = operand.weight(operand.int.min(context));
            let rise = weight - context.trailed(tracked);
            if rise == 0 {
                return false;
            }
            context.set_trailed(tracked, weight);
            context.set_trailed(*total, context.trailed(*total) + rise);
        }
        self.can_propagate(context)
    }

    fn propagate(&mut self, context: &mut E::PropagationContext<'_>) -> Result<(), E::Conflict> {
        let slack = self.slack(context);
        if slack < 0 {
            let reason = context.deferred_reason(self.operands.len() as u64);
            return self.active.fix(context, false, reason);
        }
        if self.active.val(context) != Some(true) {
            return Ok(());
        }
        for (at, operand) in self.operands.iter().enumerate().take_while(|(_, operand)| operand.heaviest() > slack) {
            self.controls.charge(TICKS_PER_OPERAND);
            let (least, greatest) = operand.int.bounds(context);
            let allowed = operand.weight(least) + slack;
            if operand.weight(greatest) > allowed {
                let reason = context.deferred_reason(at as u64);
                operand.int.tighten_max(context, operand.last_within(allowed), reason)?;
            }
        }
        Ok(())
    }

    /// `subject` is the position of the operand that was bounded, or past the last if the sum was too large.
    fn explain(&mut self, context: &mut E::ExplanationContext<'_>, lit: Atom, subject: u64) -> Vec<Atom> {
        self.controls.charge(2 * TICKS_PER_OPERAND * self.operands.len() as u64);
        let mut spare = self.add_up(context) - self.most - 1;
        let mut reasons = Vec::new();
        if let Some(operand) = self.operands.get(subject as usize) {
            let least = operand.int.min(context);
            let first_out = match operand.rising().lit_meaning(context, lit) {
                _ if operand.top == 1 => 1,
                Some(IntLitMeaning::Less(bound)) if !operand.is_reversed => bound,
                Some(IntLitMeaning::GreaterEq(bound)) if operand.is_reversed => 1 - bound,
                _ => least,
            };
            spare += operand.weight(first_out.clamp(least, operand.top)) - operand.weight(least);
            reasons.push(self.active);
        }
        for (_, operand) in self.operands.iter().enumerate().rev().filter(|&(at, _)| at as u64 != subject) {
            let weight = operand.weight(operand.int.min(context));
            if weight <= spare.max(0) {
                spare -= weight;
            } else if spare <= 0 || operand.top == 1 {
                reasons.push(operand.int.min_lit(context));
            } else {
                let enough = operand.last_within(weight - spare - 1) + 1;
                let wanted = if operand.is_reversed {
                    IntLitMeaning::Less(1 - enough)
                } else {
                    IntLitMeaning::GreaterEq(enough)
                };
                let (reason, stated) = match weakest(context, operand.rising(), wanted) {
                    (reason, IntLitMeaning::GreaterEq(bound)) => (reason, bound),
                    (reason, IntLitMeaning::Less(bound)) => (reason, 1 - bound),
                    (reason, _) => (reason, enough),
                };
                spare -= weight - operand.weight(stated.clamp(enough, operand.top)).min(weight);
                reasons.push(reason);
            }
        }
        reasons
    }
}
