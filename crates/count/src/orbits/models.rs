//! Models that ask about a move: which solutions it leaves unchanged, and which it takes to something else.

use super::shapes::shapes;
use cmodel_model::domain::Domain;
use cmodel_model::expr::Expr;
use cmodel_model::op::{Comparison, Op};
use cmodel_model::symmetry::{Move, Renaming};
use cmodel_model::typed::{Constraint, Item, Layout, Model, Ranking, Rule, Type};
use cmodel_work::{Refusal, Result, Span, Stop};
use rustc_hash::FxHashSet;

/// A copy of a model that grows.
struct Draft(Model);

impl Draft {
    fn apply(&mut self, op: Op, args: &[Expr], is_boolean: bool) -> Result<Expr> {
        self.0.exprs.apply(op, args.into(), is_boolean).map_err(|_| Stop::Refused(Refusal::Overflow(None)))
    }

    fn equal(&mut self, a: Expr, b: Expr) -> Result<Expr> {
        self.apply(Op::Compare(Comparison::Equal), &[a, b], true)
    }

    fn within(&mut self, expr: Expr, values: Domain) -> Result<Expr> {
        self.apply(Op::Within(values.into()), &[expr], true)
    }

    fn require(&mut self, expr: Expr) {
        let rule = Rule::implied("symmetry", "a symmetry", Span::START);
        self.0.constraints.push(Constraint::new(expr, &rule));
    }

    fn renamed(&mut self, expr: Expr, renaming: &Renaming) -> Result<Expr> {
        if renaming.is_empty() {
            return Ok(expr);
        }
        let mut coefficients = vec![1];
        let mut args = vec![expr];
        for &(old, new) in renaming {
            coefficients.push(new.checked_sub(old).ok_or(Stop::Refused(Refusal::Overflow(None)))?);
            args.push(self.within(expr, Domain::single(old))?);
        }
        self.apply(Op::Sum(coefficients.into()), &args, false)
    }

    /// The shown values after the move.
    fn image(&mut self, change: &Move) -> Result<Vec<Expr>> {
        change.0.iter().map(|(source, renaming)| self.renamed(self.0.shown_values[*source], renaming)).collect()
    }

    /// For each expression of the original: the same, with these in the place of its variables.
    fn copies(&mut self, original: &Model, cells: &[Expr]) -> Result<Vec<Expr>> {
        let mut copies: Vec<Expr> = Vec::new();
        for expr in (0..original.exprs.size() as u32).map(Expr) {
            let node = &original.exprs[expr];
            let args = Vec::from_iter(node.args.iter().map(|arg| copies[arg.0 as usize]));
            copies.push(match node.op {
                Op::Cell(cell) => cells[cell as usize],
                _ if args[..] == node.args[..] => expr,
                _ => self.apply(node.op.clone(), &args, node.boolean)?,
            });
            if !node.partial && matches!(node.op, Op::Pick { lazy: true, .. }) {
                self.0.exprs.declare_total(copies[expr.0 as usize]);
            }
        }
        Ok(copies)
    }
}

/// The model without its objectives, whose solutions are those with these scores.
pub fn optimal_only(model: &Model, scores: &[i64]) -> Result<Model> {
    let mut draft = Draft(Model { ranking: Ranking::default(), ..model.clone() });
    for (objective, &score) in model.ranking.objectives.iter().zip(scores) {
        let has_score = draft.within(objective.expr, Domain::single(score))?;
        draft.require(has_score);
    }
    Ok(draft.0)
}

/// The solutions that the move leaves as they are.
pub fn fixed_by(model: &Model, change: &Move) -> Result<Model> {
    let mut draft = Draft(model.clone());
    for (at, (source, renaming)) in change.0.iter().enumerate() {
        let own = model.shown_values[at];
        let is_same = if *source != at {
            let image = draft.renamed(model.shown_values[*source], renaming)?;
            draft.equal(own, image)?
        } else if !renaming.is_empty() {
            let changed = Domain::from_iter(renaming.iter().map(|&(old, _)| old));
            draft.within(own, Domain::range(i64::MIN, i64::MAX).without(&changed))?
        } else {
            continue;
        };
        draft.require(is_same);
    }
    Ok(draft.0)
}

/// The solutions that none of the moves makes smaller, in dictionary order. The first of each class is among them.
pub fn without_larger<'a>(model: &Model, moves: impl Iterator<Item = &'a Move>) -> Result<Model> {
    let mut draft = Draft(model.clone());
    for change in moves {
        let pairs = model.shown_values.iter().copied().zip(draft.image(change)?);
        let (own, image): (Vec<Expr>, Vec<Expr>) = pairs.filter(|(own, image)| own != image).unzip();
        if !own.is_empty() {
            let is_no_larger = draft.apply(Op::LexLe(own.len()), &[own, image].concat(), true)?;
            draft.require(is_no_larger);
        }
    }
    Ok(draft.0)
}

/// The solutions whose image is none, or has another measure. `None` unless each variable is shown.
pub fn breaking(model: &Model, change: &Move) -> Result<Option<Model>> {
    let mut draft = Draft(model.clone());
    let image = draft.image(change)?;
    let mut cells = vec![None; model.variables.domains.len()];
    for (&own, &image) in model.shown_values.iter().zip(&image) {
        if let Op::Cell(cell) = model.exprs[own].op {
            cells[cell as usize] = Some(image);
        }
    }
    let Some(cells) = cells.into_iter().collect::<Option<Vec<Expr>>>() else { return Ok(None) };
    let copies = draft.copies(model, &cells)?;
    let copy = |expr: Expr| copies[expr.0 as usize];
    let shapes = shapes(&draft.0.exprs);
    let shape = |expr: Expr| shapes[expr.0 as usize];
    let known = FxHashSet::from_iter(model.constraints.iter().map(|constraint| shape(constraint.expr)));
    let moved = model.constraints.iter().map(|constraint| copy(constraint.expr));
    let mut needed = Vec::from_iter(moved.filter(|&expr| !known.contains(&shape(expr))));
    for (&cell, domain) in cells.iter().zip(&model.variables.domains) {
        needed.push(draft.within(cell, domain.clone())?);
    }
    let measures = model.measure.iter().map(|measure| (measure.expr, measure.expr));
    for (own, wanted) in model.shown_values.iter().copied().zip(image).chain(measures) {
        if shape(copy(own)) != shape(wanted) {
            needed.push(draft.equal(copy(own), wanted)?);
        }
    }
    let holds = draft.apply(Op::All, &needed, true)?;
    let fails = draft.apply(Op::Not, &[holds], true)?;
    draft.require(fails);
    Ok(Some(draft.0))
}

/// The solutions whose image is one too, with the same measure. A hidden copy of each variable makes that image.
pub fn doubled(model: &Model, change: &Move) -> Result<Model> {
    let mut draft = Draft(model.clone());
    let mut cells = Vec::new();
    for domain in &model.variables.domains {
        let variables = &mut draft.0.variables;
        cells.push(draft.0.exprs.cell(variables.domains.len(), domain));
        variables.domains.push(domain.clone());
        variables.items.push(Item { name: "image".to_owned(), layout: Layout::Scalar(Type::Int) });
    }
    let copies = draft.copies(model, &cells)?;
    model.constraints.iter().for_each(|constraint| draft.require(copies[constraint.expr.0 as usize]));
    let measures = model.measure.iter().map(|measure| (measure.expr, measure.expr));
    for (own, wanted) in model.shown_values.iter().copied().zip(draft.image(change)?).chain(measures) {
        let is_same = draft.equal(copies[own.0 as usize], wanted)?;
        draft.require(is_same);
    }
    Ok(draft.0)
}
