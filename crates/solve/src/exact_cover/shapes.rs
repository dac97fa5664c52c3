//! Reads a model that only says which shape the cells of each value form.

use super::{ExactCover, MOST_PIECES, Placement};
use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Model;

/// `None` unless each value of each open cell belongs to a shape, and the other constraints speak of single cells.
pub fn cover(model: &Model) -> Option<ExactCover> {
    let exprs = &model.exprs;
    let has_shapes = model.constraints.iter().any(|constraint| matches!(exprs[constraint.expr].op, Op::Shaped(_)));
    if !has_shapes || model.shown_values != exprs.cells() {
        return None;
    }
    let mut domains = model.variables.domains.clone();
    let mut shapes = Vec::new();
    for node in model.constraints.iter().map(|constraint| constraint.expr) {
        match &exprs[node].op {
            Op::Shaped(placements) => shapes.push((cells_with_value(exprs, &exprs[node].args)?, placements)),
            _ => {
                let (cell, values) = cell_among(exprs, node)?;
                domains[cell] = domains[cell].intersection(&values);
            }
        }
    }
    // What is left of each domain when the shapes have taken their values. No two may take the same.
    let mut spare = model.variables.domains.clone();
    let mut placements = Vec::new();
    for (item, ((value, cells), positions)) in (domains.len()..).zip(&shapes) {
        if shapes.iter().filter(|((other, _), _)| other == value).count() > 1 {
            return None;
        }
        for &cell in cells.iter() {
            spare[cell] = spare[cell].without(&Domain::single(*value));
        }
        let placed = positions.iter().map(|positions| positions.iter().map(|&at| cells[at]).collect::<Vec<_>>());
        let fitting = placed.filter(|cells| cells.iter().all(|&cell| domains[cell].contains(*value)));
        placements.extend(fitting.map(|cells| Placement {
            ways: vec![cells.iter().map(|&cell| (cell, *value)).collect()],
            items: [cells, vec![item]].concat(),
        }));
    }
    let mut defaults = vec![0; domains.len()];
    let mut is_required = vec![true; domains.len() + shapes.len()];
    for (cell, domain) in domains.iter().enumerate() {
        if !domain.intersection(&spare[cell]).is_empty() {
            defaults[cell] = domain.fixed()?;
            is_required[cell] = false;
        }
    }
    (shapes.len() <= MOST_PIECES).then(|| ExactCover::new(defaults, is_required, placements))?
}

/// The cell and the values, if the expression says that one cell has one of some values.
fn cell_among(exprs: &Exprs, expr: Expr) -> Option<(usize, Domain)> {
    let ops: Vec<&Op> = exprs[expr].args.iter().map(|&arg| &exprs[arg].op).collect();
    let (cell, values) = match (&exprs[expr].op, &ops[..]) {
        (Op::Within(values), [Op::Cell(cell)]) => (cell, (**values).clone()),
        (Op::Compare(comparison), [Op::Cell(cell), Op::Const(value)] | [Op::Const(value), Op::Cell(cell)]) => {
            match comparison {
                Comparison::Equal => (cell, Domain::single(*value)),
                Comparison::Unequal => (cell, Domain::range(i64::MIN, i64::MAX).without(&Domain::single(*value))),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some((*cell as usize, values))
}

/// The value and the cells, if each flag says that another cell has that same value.
fn cells_with_value(exprs: &Exprs, flags: &[Expr]) -> Option<(i64, Vec<usize>)> {
    let flags: Vec<(usize, Domain)> = flags.iter().map(|&flag| cell_among(exprs, flag)).collect::<Option<_>>()?;
    let value = flags.first()?.1.fixed()?;
    let is_fit = flags.iter().all(|flag| flag.1.fixed() == Some(value)) && flags.is_sorted_by(|a, b| a.0 < b.0);
    is_fit.then(|| (value, flags.into_iter().map(|flag| flag.0).collect()))
}
