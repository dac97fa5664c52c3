//! Faults of a file that only a search can find: an objective that is undefined in some solution, a wish whose cost
//! is negative in one, and a step whose cost is too low. A file in which bounds rule these out needs no search.

use crate::auto::Strategy;
use crate::backend::Backend;
use crate::models::any_solution;
use crate::run::Run;
use cmodel_model::Puzzle;
use cmodel_model::build::{Builder, Operand, Scalar};
use cmodel_model::diagnostic::{Diagnostic, error};
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::Op;
use cmodel_model::typed::{Body, Constraint, Enum, Item, Model, Plan, Type, Variables, labels};
use cmodel_optimise::local::is_plainly_defined;
use cmodel_plan::low_cost::{self, LowCost, Search};
use cmodel_work::{Result, Stop, attempt};

/// The most values that a message lists.
const MOST_VALUES: usize = 12;

/// The first such fault. If a model has none, the constraints that its objectives are defined are redundant, and go.
pub fn resolve(puzzle: &mut Puzzle, strategy: &Strategy) -> Result<Option<Box<Diagnostic>>> {
    match &mut puzzle.body {
        Body::Plan(plan) => cost_too_low(plan, &puzzle.enums, strategy),
        Body::Model(model) => {
            let positions = std::mem::take(&mut model.ranking.definedness);
            let claims: Vec<Constraint> = positions.iter().rev().map(|&at| model.constraints.remove(at)).collect();
            let is_plain = |claim: &&Constraint| {
                let node = &model.exprs[claim.expr];
                node.op != Op::All && is_plainly_defined(model, node.args[0])
            };
            for claim in claims.iter().rev().filter(|claim| !is_plain(claim)) {
                if let Some(cells) =
                    counterexample(&model.exprs, &model.variables, &model.constraints, claim, strategy)?
                {
                    let fault = if model.exprs[claim.expr].op == Op::All { bad_cost } else { undefined_objective };
                    return Ok(Some(fault(model, claim, &cells, &puzzle.enums)));
                }
            }
            Ok(None)
        }
    }
}

/// Checked values of the variables that meet the premises and break the claim.
fn counterexample(
    exprs: &Exprs,
    variables: &Variables,
    premises: &[Constraint],
    claim: &Constraint,
    strategy: &Strategy,
) -> Result<Option<Vec<i64>>> {
    let mut builder = Builder::with_extra_room(exprs.size());
    builder.exprs = exprs.clone();
    builder.variables = variables.clone();
    builder.constraints = premises.to_vec();
    builder.hide_variables();
    let holds = Scalar { ty: Type::Bool, operand: Operand::Expr(claim.expr) };
    let fails = builder.negate(holds, claim.rule.span).map_err(|fault| Stop::Internal(fault.message))?;
    builder.require(fails, &claim.rule, "");
    let model = builder.finish();
    // A named back end may be unfit for this question, and yet fit for the command's own.
    let named = strategy.check_fit(false).and_then(|()| any_solution(&model, &[], &strategy.aside()));
    let found = match named {
        Err(stop) if strategy.backend == Backend::Auto => return Err(stop),
        named => attempt(named)?.map_or_else(|| any_solution(&model, &[], &automatic(strategy)), Ok)?,
    };
    Ok(found.map(|solution| solution.cells))
}

fn automatic(strategy: &Strategy) -> Strategy {
    Strategy { backend: Backend::Auto, ..strategy.aside() }
}

/// `n = 0, cost = 3`, for the cells that an expression reads.
fn values_read(exprs: &Exprs, root: Expr, items: &[Item], cells: &[i64], enums: &[Enum]) -> String {
    let names = labels(items, enums);
    let assignment = |expr: Expr| {
        let Op::Cell(cell) = exprs[expr].op else { return None };
        let (name, ty) = &names[cell as usize];
        Some(format!("{name} = {}", ty.show(cells[cell as usize], enums)))
    };
    let schedule = exprs.schedule([root], &mut vec![false; exprs.size()]);
    let mut values: Vec<String> = schedule.into_iter().filter_map(assignment).take(MOST_VALUES + 1).collect();
    if let Some(excess) = values.get_mut(MOST_VALUES) {
        "...".clone_into(excess);
    }
    values.join(", ")
}

fn evaluated<'a>(exprs: &'a Exprs, root: Expr, cells: &[i64]) -> Evaluator<'a> {
    let mut evaluator = Evaluator::new(exprs);
    evaluator.run(&exprs.schedule([root], &mut vec![false; exprs.size()]), cells);
    evaluator
}

/// The operation that makes an undefined expression so, although its own arguments are defined.
fn origin_of_undefined(exprs: &Exprs, evaluator: &Evaluator, mut expr: Expr) -> Expr {
    loop {
        let node = &exprs[expr];
        let cause = match (&node.op, evaluator.value(node.args[0])) {
            (&Op::Pick { first, lazy: true }, Some(index)) => {
                index.checked_sub(first).and_then(|at| node.args[1..].get(usize::try_from(at).ok()?))
            }
            _ => node.args.iter().find(|&&arg| evaluator.value(arg).is_none()),
        };
        let Some(&cause) = cause else { return expr };
        expr = cause;
    }
}

/// The claim is `0 <= cost` for each instance of a wish.
fn bad_cost(model: &Model, claim: &Constraint, cells: &[i64], enums: &[Enum]) -> Box<Diagnostic> {
    let evaluator = evaluated(&model.exprs, claim.expr, cells);
    let instances = &model.exprs[claim.expr].args;
    let broken = instances.iter().copied().find(|&instance| !evaluator.holds(instance)).unwrap_or(instances[0]);
    let values = values_read(&model.exprs, broken, &model.variables.items, cells, enums);
    let (problem, help) = match model.exprs[broken].args.get(1).and_then(|&cost| evaluator.value(cost)) {
        Some(_) => ("negative", "a cost is never below 0: write `max(0, ...)` for a shortfall, or use `minimize`"),
        None => ("undefined", "rule such solutions out under `constraints`, or give them a cost: `a if c else 0`"),
    };
    error(claim.rule.span, format!("this cost is {problem} in a solution with {values}")).help(help)
}

fn undefined_objective(model: &Model, claim: &Constraint, cells: &[i64], enums: &[Enum]) -> Box<Diagnostic> {
    // The claim is `objective == objective`.
    let objective = model.exprs[claim.expr].args[0];
    let origin = origin_of_undefined(&model.exprs, &evaluated(&model.exprs, objective, cells), objective);
    let (read, cause, example) = match model.exprs[origin].op {
        Op::Pick { .. } => (model.exprs[origin].args[0], "an index is out of range", "xs[i] if i >= 1 else 0"),
        _ => (origin, "it divides by zero", "a // n if n != 0 else 0"),
    };
    let values = values_read(&model.exprs, read, &model.variables.items, cells, enums);
    error(claim.rule.span, format!("this objective is undefined in a solution with {values}: {cause}"))
        .help(format!("rule such solutions out under `constraints`, or give them a value: `{example}`"))
}

/// First asks a solver whether the cost can be too low in any state, and only then whether such a state is reached.
fn cost_too_low(plan: &Plan, enums: &[Enum], strategy: &Strategy) -> Result<Option<Box<Diagnostic>>> {
    let mut suspect = None;
    for (number, action) in plan.actions.iter().enumerate() {
        let Some(floor) = action.cost_floor.filter(|_| suspect.is_none()) else { continue };
        let mut premises = [&action.when[..], &plan.always].concat();
        let claim = premises.remove(floor);
        let variables = Variables {
            items: [&plan.state.items[..], &action.choices.items].concat(),
            domains: [&plan.state.domains[..], &action.choices.domains].concat(),
            determined: Vec::new(),
        };
        let cells = counterexample(&plan.exprs, &variables, &premises, &claim, strategy)?;
        suspect = cells.map(|cells| LowCost { action: number, cells });
    }
    let Some(suspect) = suspect else { return Ok(None) };
    let run = Run { strategy: automatic(strategy), ..Run::default() };
    Ok(match attempt(low_cost::search(plan, run.search_setup()))?.unwrap_or(Search::TooManyStates) {
        Search::NeverReached => None,
        Search::Reached(step) => Some(low_cost_error(plan, &step, "is", enums)),
        Search::TooManyStates => {
            let mut fault = low_cost_error(plan, &suspect, "can be", enums);
            fault.note = Some("there are too many states to tell whether a plan can get there".to_owned());
            Some(fault)
        }
    })
}

fn low_cost_error(plan: &Plan, step: &LowCost, verb: &str, enums: &[Enum]) -> Box<Diagnostic> {
    let action = &plan.actions[step.action];
    let floor = &action.when[action.cost_floor.expect("only a cost with a floor can be too low")];
    let cost = evaluated(&plan.exprs, action.cost, &step.cells).value(action.cost).unwrap_or_default();
    let items = [&plan.state.items[..], &action.choices.items].concat();
    let values = values_read(&plan.exprs, action.cost, &items, &step.cells, enums);
    let place = if values.is_empty() { values } else { format!(" where {values}") };
    let (problem, help) = if cost == 0 {
        (
            "which may mean that it is free or that it is impossible",
            "add `zero_cost: free` or `zero_cost: blocked` to the plan, or rule this case out under `when`",
        )
    } else {
        (
            "which is negative",
            "write costs of 0 or more; to rule out steps that cost 0 or less, add `zero_cost: blocked`",
        )
    };
    error(floor.rule.span, format!("the cost of `{}` {verb} {cost}{place}, {problem}", action.name)).help(help)
}
