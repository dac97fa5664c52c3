//! The checker: interprets the typed model. It sees nothing of the flat model or its encodings. Its evaluator also
//! folds constants, tabulates small constraints and steps through plans, so the random tests have one of their own.

use crate::eval::Evaluator;
use crate::expr::{Expr, Exprs};
use crate::typed::{Broken, Constraint, Model, Plan, Step, Variables, Wish};

fn schedule(exprs: &Exprs, constraints: &[Constraint], others: impl IntoIterator<Item = Expr>) -> Vec<Expr> {
    exprs.schedule(constraints.iter().map(|c| c.expr).chain(others), &mut vec![false; exprs.size()])
}

fn first_outside(variables: &Variables, cells: &[i64]) -> Option<usize> {
    assert_eq!(variables.domains.len(), cells.len(), "an assignment has one value for each cell");
    variables.domains.iter().zip(cells).position(|(domain, &value)| !domain.contains(value))
}

/// Why an assignment or a step is wrong.
#[derive(Debug)]
pub enum Fault<'a> {
    /// The cell with this number is outside its domain.
    Domain(usize),
    Broken(Vec<&'a Constraint>),
}

fn require<'a>(evaluator: &Evaluator, constraints: &'a [Constraint]) -> Result<(), Fault<'a>> {
    let broken: Vec<_> = constraints.iter().filter(|c| !evaluator.holds(c.expr)).collect();
    if broken.is_empty() { Ok(()) } else { Err(Fault::Broken(broken)) }
}

#[derive(Clone)]
pub struct ModelChecker<'a> {
    model: &'a Model,
    evaluator: Evaluator<'a>,
    schedule: Vec<Expr>,
}

impl<'a> ModelChecker<'a> {
    pub fn new(model: &'a Model) -> Self {
        let wanted =
            model.shown_values.iter().copied().chain(model.ranking.objectives.iter().map(|objective| objective.expr));
        let schedule = schedule(&model.exprs, &model.constraints, wanted);
        ModelChecker { model, evaluator: Evaluator::new(&model.exprs), schedule }
    }

    pub fn check(&mut self, cells: &[i64]) -> Result<(), Fault<'a>> {
        if let Some(cell) = first_outside(&self.model.variables, cells) {
            return Err(Fault::Domain(cell));
        }
        self.evaluator.run(&self.schedule, cells);
        require(&self.evaluator, &self.model.constraints)
    }

    /// The shown values of the assignment that last passed.
    pub fn shown(&self) -> impl Iterator<Item = i64> {
        self.model.shown_values.iter().map(|&expr| self.evaluator.value(expr).unwrap_or(0))
    }

    /// The wishes that the last assignment within the domains breaks.
    pub fn broken_wishes(&self) -> Vec<Broken> {
        let broken = |(position, wish): (usize, &Wish)| {
            let factor = match wish.amount {
                Some(amount) => self.evaluator.value(amount).unwrap_or(0),
                None => (!self.evaluator.holds(wish.constraint.expr)).into(),
            };
            (factor != 0).then(|| Broken { wish: position, cost: wish.weight.saturating_mul(factor) })
        };
        self.model.ranking.wishes.iter().flatten().enumerate().filter_map(broken).collect()
    }

    /// The value of each objective for the assignment that last passed.
    pub fn scores(&self) -> impl Iterator<Item = i64> {
        self.model.ranking.objectives.iter().map(|objective| self.evaluator.value(objective.expr).unwrap_or(0))
    }
}

/// A plan that has been replayed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trace {
    /// One more than there are steps.
    pub states: Vec<Vec<i64>>,
    pub steps: Vec<Step>,
    pub cost: i128,
}

/// Why a list of steps is no plan.
#[derive(Debug)]
pub enum PlanFault<'a> {
    /// The next step does not apply in the last state of the trace.
    Step(Fault<'a>),
    /// The last state of the trace breaks a rule.
    State(Fault<'a>),
    /// The last state of the trace meets the goal, but more steps follow.
    PastGoal,
    Unfinished(Fault<'a>),
}

pub struct PlanChecker<'a> {
    plan: &'a Plan,
    evaluator: Evaluator<'a>,
    always: Vec<Expr>,
    goal: Vec<Expr>,
    actions: Vec<Vec<Expr>>,
}

impl<'a> PlanChecker<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let exprs = &plan.exprs;
        let actions = plan.actions.iter().map(|action| {
            schedule(exprs, &action.when, action.effects.iter().map(|&(_, value)| value).chain([action.cost]))
        });
        PlanChecker {
            plan,
            evaluator: Evaluator::new(exprs),
            always: schedule(exprs, &plan.always, []),
            goal: schedule(exprs, &plan.goal, []),
            actions: actions.collect(),
        }
    }

    pub fn allowed(&mut self, state: &[i64]) -> Result<(), Fault<'a>> {
        self.evaluator.run(&self.always, state);
        require(&self.evaluator, &self.plan.always)
    }

    pub fn at_goal(&mut self, state: &[i64]) -> Result<(), Fault<'a>> {
        self.evaluator.run(&self.goal, state);
        require(&self.evaluator, &self.plan.goal)
    }

    pub fn is_goal(&mut self, state: &[i64]) -> bool {
        self.evaluator.run(&self.goal, state);
        self.plan.goal.iter().all(|goal| self.evaluator.holds(goal.expr))
    }

    /// The next state and the step's cost.
    pub fn apply(&mut self, state: &[i64], step: &Step) -> Result<(Vec<i64>, i64), Fault<'a>> {
        let action = &self.plan.actions[step.action];
        if let Some(cell) = first_outside(&action.choices, &step.choices) {
            return Err(Fault::Domain(cell));
        }
        self.evaluator.run(&self.actions[step.action], &[state, &step.choices].concat());
        require(&self.evaluator, &action.when)?;
        let mut next = state.to_vec();
        for &(cell, value) in &action.effects {
            next[cell] = self.evaluator.value(value).unwrap_or(state[cell]);
        }
        Ok((next, self.evaluator.value(action.cost).unwrap_or(0)))
    }

    /// Replays the steps as far as they go, and says why they are no plan if they are not.
    pub fn replay(&mut self, steps: &[Step]) -> (Trace, Result<(), PlanFault<'a>>) {
        let mut trace = Trace { states: vec![self.plan.start.clone()], steps: Vec::new(), cost: 0 };
        let verdict = self.extend(&mut trace, steps);
        (trace, verdict)
    }

    fn extend(&mut self, trace: &mut Trace, steps: &[Step]) -> Result<(), PlanFault<'a>> {
        self.allowed(&trace.states[0]).map_err(PlanFault::State)?;
        for (index, step) in steps.iter().enumerate() {
            if self.is_goal(&trace.states[index]) {
                return Err(PlanFault::PastGoal);
            }
            let (next, cost) = self.apply(&trace.states[index], step).map_err(PlanFault::Step)?;
            trace.states.push(next);
            trace.steps.push(step.clone());
            trace.cost += i128::from(cost);
            self.allowed(&trace.states[index + 1]).map_err(PlanFault::State)?;
        }
        self.at_goal(&trace.states[steps.len()]).map_err(PlanFault::Unfinished)
    }
}

/// An assignment that has passed the checker.
#[derive(Clone, Debug)]
pub struct Checked {
    pub cells: Vec<i64>,
    pub shown: Vec<i64>,
    /// The value of each objective.
    pub scores: Vec<i64>,
    pub broken: Vec<Broken>,
}

impl Checked {
    /// `None` if these cells are no solution of this model.
    pub fn new(model: &Model, cells: &[i64]) -> Option<Checked> {
        let mut checker = ModelChecker::new(model);
        (cells.len() == model.variables.domains.len() && checker.check(cells).is_ok()).then(|| Checked {
            cells: cells.to_vec(),
            shown: checker.shown().collect(),
            scores: checker.scores().collect(),
            broken: checker.broken_wishes(),
        })
    }
}
