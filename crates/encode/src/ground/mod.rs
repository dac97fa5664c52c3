//! Grounding: from a typed model, or so many steps of a plan, to the flat model.

mod bindings;
mod blocks;
mod cases;
mod expression;
mod problem;
mod regions;
mod routes;
mod steps;
mod tabulate;
mod trial;
mod verifier;

pub use problem::Problem;
pub use steps::{Unrolling, UnrollingOptions};
pub use verifier::Verifier;

use crate::Result;
use crate::flat::globals::TAKES_ALL;
use crate::flat::{Builder, Flat, Lit, Role};
use bindings::Bindings;
use blocks::Block;
use cmodel_model::domain::Domain;
use cmodel_model::expr::Expr;
use cmodel_model::op::Op;
use cmodel_model::typed::{Constraint, Model};
use cmodel_work::Interrupt;
use expression::{Lowering, Sharing};
use rustc_hash::FxHashSet;
use tabulate::Tabulator;

/// The global constraints stay whole.
pub fn ground(model: &Model, interrupt: &Interrupt) -> Result<Problem> {
    Ok(ground_with(model, blocks::blocks(model), false, interrupt)?.0)
}

/// `None`, at little cost, if no cells make a block.
pub fn ground_if_in_blocks(model: &Model, interrupt: &Interrupt) -> Result<Option<Problem>> {
    let blocks = Some(blocks::blocks(model)).filter(|blocks| !blocks.is_empty());
    blocks.map(|blocks| Ok(ground_with(model, blocks, false, interrupt)?.0)).transpose()
}

/// Each cell gets a variable of its own, as an export and a second opinion need.
pub fn ground_cell_by_cell(model: &Model, interrupt: &Interrupt) -> Result<Problem> {
    Ok(ground_with(model, Vec::new(), false, interrupt)?.0)
}

/// Grounds each constraint so that it holds only where its own literal, a selector, does.
pub fn ground_with_selectors(model: &Model, interrupt: &Interrupt) -> Result<(Problem, Vec<Lit>)> {
    ground_with(model, Vec::new(), true, interrupt)
}

fn ground_with(
    model: &Model,
    blocks: Vec<Block>,
    has_selectors: bool,
    interrupt: &Interrupt,
) -> Result<(Problem, Vec<Lit>)> {
    let empty = Flat { most_terms: crate::limits::FLAT_SIZE + model.extra_room, ..Flat::default() };
    let mut builder = Builder::new(empty, interrupt).keeping(TAKES_ALL);
    let met: FxHashSet<Expr> = blocks.iter().flat_map(|block| &block.rules).copied().collect();
    let bindings = Bindings::new(&model.variables, blocks, &mut builder)?;
    let cells = bindings.views();
    let sharing = Sharing::of(&model.exprs);
    let mut lowering = Lowering::new(&mut builder, &model.exprs, &sharing, &cells);
    let mut tabulator = Tabulator::new(model, &bindings);
    let mut selectors = vec![Lit::constant(true); model.constraints.len()];
    // What narrows a single variable goes first, so that tables and helpers are built over what is left.
    let is_leaf = |&arg: &Expr| matches!(model.exprs[arg].op, Op::Cell(_) | Op::Const(_));
    let is_simple =
        |c: &Constraint| model.exprs[c.expr].args.len() <= 2 && model.exprs[c.expr].args.iter().all(is_leaf);
    for simple in [true, false] {
        for (constraint, selector) in model
            .constraints
            .iter()
            .zip(&mut selectors)
            .filter(|(c, _)| is_simple(c) == simple && !met.contains(&c.expr))
        {
            lowering.builder.begin_untitled(Some(constraint.rule.span));
            if has_selectors {
                *selector = Lit::equal(lowering.builder.variable(Domain::range(0, 1), Role::Hidden)?, 1);
            }
            let unless = has_selectors.then(|| selector.negated());
            match tabulator.as_mut().and_then(|tabulator| tabulator.clauses(constraint.expr, &lowering.builder.flat)) {
                Some(clauses) => lowering.builder.post(clauses, unless.as_slice())?,
                None => lowering.require(constraint.expr, unless.as_slice())?,
            }
            lowering.builder.title_if_used(|| constraint.title());
        }
    }
    lowering.builder.begin("objective", None);
    let costs = model.ranking.objectives.iter().filter(|_| !has_selectors).map(|objective| {
        let value = lowering.integer(objective.expr)?;
        lowering.builder.sum([(objective.sign(), &value)])
    });
    let costs = costs.collect::<Result<_>>()?;
    let measure = model.measure.map(|measure| lowering.integer(measure.expr)).transpose()?.unwrap_or_default();
    lowering.builder.begin("show", None);
    let mut shown = Vec::new();
    let is_shown = bindings.wholly_shown(model);
    for &expr in &model.shown_values {
        let view = match model.exprs[expr].op {
            Op::Cell(cell) if is_shown[cell as usize] => {
                lowering.builder.flat.vars[bindings.var(cell as usize).index()].role = Role::Shown;
                cells[cell as usize].clone()
            }
            _ => {
                let var = lowering.integer(expr).and_then(|value| lowering.builder.var_of(&value))?;
                lowering.builder.flat.vars[var.index()].role = Role::Shown;
                var.into()
            }
        };
        shown.push(view);
    }
    Ok((Problem { flat: builder.flat, cells, shown, costs, measure }, selectors))
}
