//! A plan, grounded one step at a time.
//!
//! Every step takes an action, and the choices of the actions not taken are fixed, so a solution is one plan and
//! each plan is one solution. States follow from the steps, which makes them helpers.

use super::expression::{Lowering, Sharing};
use crate::Result;
use crate::flat::{Builder, Flat, Formula, Linear, Lit, Role, Var};
use cmodel_model::domain::Domain;
use cmodel_model::typed::{Constraint, Plan, Step};
use cmodel_work::Interrupt;

#[derive(Clone, Copy, Default)]
pub struct UnrollingOptions {
    pub allow_repeats: bool,
    pub track_cost: bool,
}

/// The variables of one step.
pub struct StepVars {
    pub action: Var,
    /// For each action.
    pub choices: Vec<Vec<Var>>,
}

pub struct Unrolling<'a> {
    pub builder: Builder,
    /// The first state, and one after each step.
    pub states: Vec<Vec<Linear>>,
    pub steps: Vec<StepVars>,
    /// That the last state meets the goal.
    pub at_goal: Lit,
    /// The cost of all steps, as a view, if it is tracked.
    pub cost: Linear,
    plan: &'a Plan,
    sharing: Sharing,
    options: UnrollingOptions,
}

impl<'a> Unrolling<'a> {
    pub fn new(plan: &'a Plan, start: &[i64], options: UnrollingOptions, interrupt: &Interrupt) -> Result<Self> {
        let mut unrolling = Unrolling {
            builder: Builder::new(Flat::default(), interrupt),
            states: Vec::new(),
            steps: Vec::new(),
            at_goal: Lit::constant(false),
            cost: 0.into(),
            plan,
            sharing: Sharing::of(&plan.exprs),
            options,
        };
        unrolling.arrive(start.iter().map(|&value| value.into()).collect())?;
        Ok(unrolling)
    }

    /// Adds a step. From now on the state before it is not a goal.
    pub fn extend(&mut self) -> Result<()> {
        let plan = self.plan;
        let number = self.steps.len() + 1;
        let builder = &mut self.builder;
        let before = &self.states[number - 1];
        builder.begin(&format!("step {number}: the plan goes on"), None);
        builder.post(self.at_goal.negated().into(), &[])?;
        let action = builder.variable(Domain::range(1, plan.actions.len() as i64), Role::Shown)?;
        let mut choices = Vec::new();
        let mut costs = Vec::new();
        let mut writers = vec![Vec::new(); before.len()];
        for (index, written) in (1..).zip(&plan.actions) {
            let taken = Lit::equal(action, index);
            let own = &written.choices.domains;
            builder.begin(&format!("step {number}: {}", written.name), None);
            // An action with an empty choice is never taken, but the others still can be.
            let choose = |domain: &Domain| {
                builder.variable(if domain.is_empty() { Domain::single(0) } else { domain.clone() }, Role::Shown)
            };
            let vars: Vec<Var> = own.iter().map(choose).collect::<Result<_>>()?;
            builder.post(own.iter().all(|domain| !domain.is_empty()).into(), &[taken.negated()])?;
            vars.iter().zip(own).try_for_each(|(&var, domain)| {
                builder.post(Lit::equal(var, domain.lo()).into(), std::slice::from_ref(&taken))
            })?;
            let cells: Vec<Linear> = before.iter().cloned().chain(vars.iter().map(|&var| var.into())).collect();
            let mut lowering = Lowering::new(builder, &plan.exprs, &self.sharing, &cells);
            require_all(&mut lowering, &written.when, &format!("step {number}"), &[taken.negated()])?;
            lowering.builder.begin(&format!("step {number}: effects of {}", written.name), None);
            for &(cell, value) in &written.effects {
                writers[cell].push((index, lowering.integer(value)?));
            }
            if self.options.track_cost {
                costs.push((taken, lowering.integer(written.cost)?));
            }
            choices.push(vars);
        }
        builder.begin(&format!("step {number}: the next state"), None);
        let mut after = Vec::new();
        for ((old, writes), domain) in before.iter().zip(writers).zip(&plan.state.domains) {
            if writes.is_empty() {
                after.push(old.clone());
                continue;
            }
            let new: Linear = builder.variable(domain.clone(), Role::Helper)?.into();
            let written = Lit { var: action, values: writes.iter().map(|write| write.0).collect() };
            builder.post(builder.equal(&new, old)?, &[written])?;
            writes.iter().try_for_each(|(index, value)| {
                builder.post(builder.equal(&new, value)?, &[Lit::equal(action, *index).negated()])
            })?;
            after.push(new);
        }
        let cost = builder.cases(costs)?;
        self.cost = builder.view(&builder.sum([(1, &self.cost), (1, &cost)])?)?;
        self.steps.push(StepVars { action, choices });
        self.arrive(after)
    }

    fn arrive(&mut self, state: Vec<Linear>) -> Result<()> {
        let place = format!("state {}", self.states.len());
        let mut lowering = Lowering::new(&mut self.builder, &self.plan.exprs, &self.sharing, &state);
        require_all(&mut lowering, &self.plan.always, &place, &[])?;
        lowering.builder.begin(&format!("{place}: goal"), self.plan.goal.first().map(|goal| goal.rule.span));
        let goal: Result<Vec<Formula>> = self.plan.goal.iter().map(|goal| lowering.formula(goal.expr)).collect();
        self.at_goal = self.builder.reify(Formula::All(goal?))?;
        if !self.options.allow_repeats {
            self.builder.begin(&format!("{place}: differs from every earlier state"), None);
            for earlier in &self.states {
                let same: Result<Vec<Formula>> =
                    earlier.iter().zip(&state).map(|(a, b)| self.builder.equal(a, b)).collect();
                self.builder.post(!Formula::All(same?), &[])?;
            }
        }
        self.states.push(state);
        self.builder.seal();
        Ok(())
    }

    /// The steps that a solution of the flat model stands for.
    pub fn decode(&self, values: &[i64]) -> Vec<Step> {
        let step = |vars: &StepVars| {
            let action = values[vars.action.index()] as usize - 1;
            Step { action, choices: vars.choices[action].iter().map(|var| values[var.index()]).collect() }
        };
        self.steps.iter().map(step).collect()
    }
}

fn require_all(lowering: &mut Lowering, constraints: &[Constraint], place: &str, unless: &[Lit]) -> Result<()> {
    constraints.iter().try_for_each(|constraint| {
        lowering.builder.begin(&format!("{place}: {}", constraint.title()), Some(constraint.rule.span));
        lowering.require(constraint.expr, unless)
    })
}
