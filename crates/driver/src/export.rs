//! `encode`: a file in another solver's format.

use crate::run::Run;
use cmodel_encode::export::Export;
use cmodel_encode::flat::globals::{TAKES_BASIC, decompose};
use cmodel_encode::flat::{Builder, Flat, Linear, Var};
use cmodel_encode::ground::{Problem, Unrolling, UnrollingOptions, ground_cell_by_cell};
use cmodel_encode::presolve::tighten;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Item, Model, Plan, Type, labels};
use cmodel_results::Pick;
use cmodel_work::{Result, Usage, declined};

/// Writes a flat model in one format.
pub type Writer = fn(&Export) -> cmodel_encode::Result<String>;

#[derive(Default)]
struct Named {
    flat: Flat,
    shown: Vec<(String, Var)>,
    hidden: Vec<(String, Var)>,
    cost: Option<(Linear, bool)>,
    remarks: Vec<String>,
}

fn named(
    puzzle: &Puzzle,
    items: &[Item],
    prefix: &str,
    vars: impl IntoIterator<Item = Option<Var>>,
) -> Vec<(String, Var)> {
    labels(items, &puzzle.enums)
        .into_iter()
        .zip(vars)
        .filter_map(|((name, _), var)| Some((format!("{prefix}{name}"), var?)))
        .collect()
}

/// With whether it is the negation of what the user maximises. Ranked costs become one sum, in which each weighs more
/// than all later ones can.
fn single_cost(model: &Model, problem: &Problem) -> Result<Option<(Linear, bool)>> {
    let Some((last, earlier)) = problem.costs.split_last() else { return Ok(None) };
    let builder = Builder::new(problem.flat.clone(), &Default::default());
    let mut total = last.clone();
    for cost in earlier.iter().rev() {
        let (least, most) = total.bounds(&problem.flat);
        total = builder.sum([(most - least + 1, cost), (1, &total)])?;
    }
    Ok(Some((total, model.ranking.objectives.iter().all(|objective| objective.maximize))))
}

fn of_model(puzzle: &Puzzle, model: &Model, run: &Run) -> Result<Named> {
    let problem = ground_cell_by_cell(model, run.strategy.interrupt())?;
    let mut remarks = Vec::new();
    if problem.costs.len() > 1 {
        remarks.push("the ranked objectives are one weighted sum".to_owned());
    }
    for (name, ty) in labels(&model.shown, &puzzle.enums) {
        if let Type::Nullable(nullable) = ty {
            remarks.push(format!("null: {name} = {}", nullable.null));
        }
        if let Type::Quantity(quantity) = ty.when_defined() {
            remarks.push(format!("codes of {name}: 0 is {}, and 1 is {}", quantity.show(0), quantity.show(1)));
        }
    }
    for objective in &model.ranking.objectives {
        if let Type::Quantity(quantity) = objective.ty {
            remarks.push(format!("codes of an objective: 0 is {}, and 1 is {}", quantity.show(0), quantity.show(1)));
        }
    }
    Ok(Named {
        shown: named(puzzle, &model.shown, "", problem.shown.iter().map(Linear::as_var)),
        hidden: named(puzzle, &model.variables.items, "", problem.cells.iter().map(Linear::as_var)),
        cost: single_cost(model, &problem)?,
        flat: problem.flat,
        remarks,
    })
}

fn of_plan(puzzle: &Puzzle, plan: &Plan, run: &Run) -> Result<Named> {
    let selection = run.question.selection;
    if selection.most_steps != Some(selection.least_steps) {
        return declined(Usage::ExportNeedsSteps);
    }
    let options =
        UnrollingOptions { allow_repeats: selection.allow_repeats, track_cost: selection.pick == Pick::Cheapest };
    let mut unrolling = Unrolling::new(plan, &plan.start, options, run.strategy.interrupt())?;
    let mut all = Named::default();
    (0..selection.least_steps).try_for_each(|_| unrolling.extend())?;
    unrolling.builder.begin("the last state is a goal", None);
    unrolling.builder.post(unrolling.at_goal.clone().into(), &[])?;
    for (number, (step, state)) in (1..).zip(unrolling.steps.iter().zip(&unrolling.states[1..])) {
        all.shown.push((format!("step{number}.action"), step.action));
        for (index, (action, vars)) in (1..).zip(plan.actions.iter().zip(&step.choices)) {
            let prefix = if plan.actions.len() == 1 {
                format!("step{number}.with.")
            } else {
                format!("step{number}.with{index}.")
            };
            all.shown.extend(named(puzzle, &action.choices.items, &prefix, vars.iter().copied().map(Some)));
        }
        all.hidden.extend(named(
            puzzle,
            &plan.state.items,
            &format!("state{number}."),
            state.iter().map(Linear::as_var),
        ));
    }
    all.remarks = (1..).zip(&plan.actions).map(|(index, action)| format!("action {index}: {}", action.name)).collect();
    Ok(Named { flat: unrolling.builder.flat, cost: options.track_cost.then_some((unrolling.cost, false)), ..all })
}

pub fn encode(puzzle: &Puzzle, write: Writer, run: &Run) -> Result<String> {
    run.check_fit(puzzle)?;
    let Named { mut flat, shown, hidden, mut cost, mut remarks } = match &puzzle.body {
        Body::Model(model) => of_model(puzzle, model, run),
        Body::Plan(plan) => of_plan(puzzle, plan, run),
    }?;
    decompose(&mut flat, TAKES_BASIC, run.strategy.interrupt())?;
    tighten(&mut flat, run.strategy.interrupt())?;
    for cost in cost.iter_mut() {
        cost.0.tidy(&flat);
    }
    remarks.splice(0..0, puzzle.name.as_ref().map(|name| format!("name: {name}")));
    remarks
        .extend(puzzle.enums.iter().map(|known| format!("enum {}, from 1: {}", known.name, known.members.join(", "))));
    let cost = cost.as_ref().map(|(cost, maximize)| (cost, *maximize));
    let export = Export {
        flat: &flat,
        shown: &shown,
        hidden: &hidden,
        cost,
        remarks: &remarks,
        interrupt: run.strategy.interrupt(),
    };
    Ok(write(&export)?)
}
