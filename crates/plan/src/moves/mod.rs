//! The steps that apply in a state, where they are not grounded: found by trying each choice, or by the caller's method.

mod lookahead;

use cmodel_model::eval::Evaluator;
use cmodel_model::expr::Expr;
use cmodel_model::typed::{Action, Plan, Step};
use cmodel_work::{Context, Result};
pub(crate) use lookahead::Lookahead;

/// Takes a step, its cost, and the state that it leads to, which may yet break an `always` rule.
pub type Visit<'v> = &'v mut dyn FnMut(&Step, i64, &[i64]) -> Result<()>;

pub trait Moves {
    /// In the order of the steps. The state is not a goal.
    fn from(&mut self, state: &[i64], visit: Visit) -> Result<()>;
}

/// What can be worked out, and tested, once so many choices are made.
#[derive(Clone, Default)]
struct ChoiceLevel {
    schedule: Vec<Expr>,
    conditions: Vec<Expr>,
}

/// Tries each choice in turn, and drops it as soon as a condition fails, or is bound to.
pub struct Tried<'a> {
    plan: &'a Plan,
    context: &'a Context,
    evaluator: Evaluator<'a>,
    lookahead: Lookahead<'a>,
    /// For each action: a stage for each number of choices made, and the schedule of its effects and cost.
    actions: Vec<(Vec<ChoiceLevel>, Vec<Expr>)>,
    cells: Vec<i64>,
    next: Vec<i64>,
    step: Step,
}

impl<'a> Tried<'a> {
    pub fn new(plan: &'a Plan, context: &'a Context) -> Self {
        let mut lookahead = Lookahead::new(&plan.exprs, plan.start.len());
        let prepare = |action: &Action| {
            let mut stages = vec![ChoiceLevel::default(); action.choices.domains.len() + 1];
            let mut done = vec![false; plan.exprs.size()];
            let conditions: Vec<Expr> = action.when.iter().map(|condition| condition.expr).collect();
            let schedule = plan.exprs.schedule(conditions.clone(), &mut done);
            for &expr in &schedule {
                stages[lookahead.needs(expr)].schedule.push(expr);
            }
            for &expr in &conditions {
                stages[lookahead.needs(expr)].conditions.push(expr);
            }
            lookahead.add_action(action.choices.domains.len(), &schedule, &conditions);
            (stages, plan.exprs.schedule(action.effects.iter().map(|effect| effect.1).chain([action.cost]), &mut done))
        };
        let actions = plan.actions.iter().map(prepare).collect();
        let step = Step { action: 0, choices: Vec::new() };
        Tried {
            plan,
            context,
            evaluator: Evaluator::new(&plan.exprs),
            lookahead,
            actions,
            cells: Vec::new(),
            next: Vec::new(),
            step,
        }
    }

    fn take(&mut self, action: usize, visit: Visit) -> Result<()> {
        let written = &self.plan.actions[action];
        let (state, choices) = self.cells.split_at(self.plan.start.len());
        self.evaluator.run(&self.actions[action].1, &self.cells);
        state.clone_into(&mut self.next);
        for &(cell, value) in written.effects.iter() {
            self.next[cell] = self.evaluator.value(value).unwrap_or(state[cell]);
        }
        self.step.action = action;
        choices.clone_into(&mut self.step.choices);
        visit(&self.step, self.evaluator.value(written.cost).unwrap_or(0), &self.next)
    }

    /// Like [`Moves::from`], but it gives up after so many choices have been dropped. Returns whether it came to the end.
    pub fn visit_within(&mut self, state: &[i64], mut most_dropped: u64, visit: Visit) -> Result<bool> {
        for (action, written) in self.plan.actions.iter().enumerate() {
            let domains = &written.choices.domains;
            state.clone_into(&mut self.cells);
            if domains.iter().any(|domain| domain.is_empty()) {
                continue;
            }
            'choices: loop {
                let made = self.cells.len() - state.len();
                let stage = &self.actions[action].0[made];
                self.evaluator.run(&stage.schedule, &self.cells);
                if stage.conditions.iter().all(|&condition| self.evaluator.holds(condition))
                    && self.lookahead.is_possible(action, made, &self.evaluator)
                {
                    if let Some(domain) = domains.get(made) {
                        self.cells.push(domain.lo());
                        continue;
                    }
                    self.take(action, visit)?;
                } else if let Some(left) = most_dropped.checked_sub(1) {
                    most_dropped = left;
                } else {
                    return Ok(false);
                }
                self.context.check_interrupt()?;
                for domain in domains[..made].iter().rev() {
                    if let Some(next) = self.cells.pop().and_then(|last| domain.at_least(last.checked_add(1)?)) {
                        self.cells.push(next);
                        continue 'choices;
                    }
                }
                break;
            }
        }
        Ok(true)
    }
}

impl Moves for Tried<'_> {
    fn from(&mut self, state: &[i64], visit: Visit) -> Result<()> {
        self.visit_within(state, u64::MAX, visit).map(drop)
    }
}
