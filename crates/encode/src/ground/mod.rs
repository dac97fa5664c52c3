//! Grounding: from a typed model, or so many steps of a plan, to the flat model.

mod expression;
mod regions;
mod steps;
mod tabulate;

pub use steps::{Unrolling, UnrollingOptions};

use crate::Result;
use crate::flat::globals::TAKES_ALL;
use crate::flat::{Builder, Flat, Formula, Linear, Lit, Role, Var};
use cmodel_model::domain::Domain;
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::typed::{Constraint, Model};
use cmodel_work::Interrupt;
use expression::{Lowering, Sharing};
use tabulate::Tabulator;

/// A flat model, and the user's values in its terms.
#[derive(Clone, Debug)]
pub struct Problem {
    pub flat: Flat,
    /// Each cell of the typed model. These and `shown` are views: they have one term at most.
    pub cells: Vec<Linear>,
    pub shown: Vec<Linear>,
    /// To be minimised, in rank: the user's objectives, negated if they maximise them.
    pub costs: Vec<Linear>,
    /// What the solutions are counted by; zero if nothing.
    pub measure: Linear,
}

/// The global constraints stay whole.
pub fn ground(model: &Model, interrupt: &Interrupt) -> Result<Problem> {
    Ok(ground_with(model, false, interrupt)?.0)
}

/// Grounds each constraint so that it holds only where its own literal, a switch, does.
pub fn ground_with_switches(model: &Model, interrupt: &Interrupt) -> Result<(Problem, Vec<Lit>)> {
    ground_with(model, true, interrupt)
}

fn ground_with(model: &Model, switched: bool, interrupt: &Interrupt) -> Result<(Problem, Vec<Lit>)> {
    let empty = Flat { most_terms: crate::limits::FLAT_SIZE + model.extra_room, ..Flat::default() };
    let mut builder = Builder::new(empty, interrupt).keeping(TAKES_ALL);
    let vars: Vec<Var> = model
        .variables
        .domains
        .iter()
        .map(|domain| builder.variable(domain.clone(), Role::Hidden))
        .collect::<Result<_>>()?;
    for &cell in &model.variables.determined {
        builder.flat.vars[vars[cell].index()].role = Role::Helper;
    }
    let cells: Vec<Linear> = vars.iter().copied().map(Linear::from).collect();
    let sharing = Sharing::of(&model.exprs);
    let mut lowering = Lowering::new(&mut builder, &model.exprs, &sharing, &cells);
    let mut tabulator = Tabulator::new(&model.exprs);
    let mut switches = vec![Lit::constant(true); model.constraints.len()];
    // What narrows a single variable goes first, so that tables and helpers are built over what is left.
    let is_leaf = |&arg: &Expr| matches!(model.exprs[arg].op, Op::Cell(_) | Op::Const(_));
    let is_simple =
        |c: &Constraint| model.exprs[c.expr].args.len() <= 2 && model.exprs[c.expr].args.iter().all(is_leaf);
    for simple in [true, false] {
        for (constraint, switch) in model.constraints.iter().zip(&mut switches).filter(|(c, _)| is_simple(c) == simple)
        {
            lowering.builder.begin_untitled(Some(constraint.rule.span));
            if switched {
                *switch = Lit::equal(lowering.builder.variable(Domain::range(0, 1), Role::Hidden)?, 1);
            }
            let guard = switched.then(|| switch.negated());
            match tabulator
                .as_mut()
                .and_then(|tabulator| tabulator.clauses(constraint.expr, &lowering.builder.flat, &vars))
            {
                Some(clauses) => lowering.builder.post(clauses, guard.as_slice())?,
                None => lowering.require(constraint.expr, guard.as_slice())?,
            }
            lowering.builder.title_if_used(|| constraint.title());
        }
    }
    lowering.builder.begin("objective", None);
    let costs = model.ranking.objectives.iter().filter(|_| !switched).map(|objective| {
        let value = lowering.integer(objective.expr)?;
        lowering.builder.sum([(objective.sign(), &value)])
    });
    let costs = costs.collect::<Result<_>>()?;
    let measure = model.measure.map(|measure| lowering.integer(measure.expr)).transpose()?.unwrap_or_default();
    lowering.builder.begin("show", None);
    let mut shown = Vec::new();
    for &expr in &model.shown_values {
        let var = if let Op::Cell(cell) = model.exprs[expr].op {
            vars[cell as usize]
        } else {
            lowering.integer(expr).and_then(|value| lowering.builder.var_of(&value))?
        };
        lowering.builder.flat.vars[var.index()].role = Role::Shown;
        shown.push(var.into());
    }
    Ok((Problem { flat: builder.flat, cells, shown, costs, measure }, switches))
}

impl Problem {
    /// The same problem with one more constraint.
    pub fn with(
        &self,
        interrupt: &Interrupt,
        formula: impl FnOnce(&mut Builder) -> Result<Formula>,
    ) -> Result<Problem> {
        let mut narrowed = self.clone();
        let mut builder = Builder::new(narrowed.flat, interrupt);
        let formula = formula(&mut builder)?;
        builder.post(formula, &[])?;
        narrowed.flat = builder.flat;
        Ok(narrowed)
    }
}
