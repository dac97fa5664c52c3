//! The steps that apply in a state, where they are not grounded: found by trying each choice, or by the caller's method.

use cmodel_model::eval::Evaluator;
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::typed::{Action, Plan, Step};
use cmodel_work::{Context, Result};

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

/// Tries each choice in turn, and drops it as soon as a condition fails.
pub struct Tried<'a> {
    plan: &'a Plan,
    context: &'a Context,
    evaluator: Evaluator<'a>,
    /// For each action: a stage for each number of choices made, and the schedule of its effects and cost.
    actions: Vec<(Vec<ChoiceLevel>, Vec<Expr>)>,
    cells: Vec<i64>,
    next: Vec<i64>,
    step: Step,
}

impl<'a> Tried<'a> {
    pub fn new(plan: &'a Plan, context: &'a Context) -> Self {
        let mut needs: Vec<usize> = Vec::new();
        for node in (0..plan.exprs.size() as u32).map(|at| &plan.exprs[Expr(at)]) {
            let own =
                if let Op::Cell(cell) = node.op { (cell as usize + 1).saturating_sub(plan.start.len()) } else { 0 };
            needs.push(node.args.iter().map(|arg| needs[arg.0 as usize]).fold(own, usize::max));
        }
        let prepare = |action: &Action| {
            let mut stages = vec![ChoiceLevel::default(); action.choices.domains.len() + 1];
            let mut done = vec![false; needs.len()];
            let conditions = || action.when.iter().map(|condition| condition.expr);
            for expr in plan.exprs.schedule(conditions(), &mut done) {
                stages[needs[expr.0 as usize]].schedule.push(expr);
            }
            for expr in conditions() {
                stages[needs[expr.0 as usize]].conditions.push(expr);
            }
            (stages, plan.exprs.schedule(action.effects.iter().map(|effect| effect.1).chain([action.cost]), &mut done))
        };
        let actions = plan.actions.iter().map(prepare).collect();
        let step = Step { action: 0, choices: Vec::new() };
        Tried {
            plan,
            context,
            evaluator: Evaluator::new(&plan.exprs),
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
}

impl Moves for Tried<'_> {
    fn from(&mut self, state: &[i64], visit: Visit) -> Result<()> {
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
                if stage.conditions.iter().all(|&condition| self.evaluator.holds(condition)) {
                    if let Some(domain) = domains.get(made) {
                        self.cells.push(domain.lo());
                        continue;
                    }
                    self.take(action, visit)?;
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
        Ok(())
    }
}
