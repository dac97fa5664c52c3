//! The arguments of `no_overlap` and `cumulative`. A task that is absent gets the length 0, and so occupies nothing.

use super::call::Call;
use super::optional::Items;
use super::{Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::op::Op;
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::Type;

impl Unroller<'_> {
    pub(super) fn no_overlap(&mut self, call: Call) -> Result<Scalar> {
        let (lists, gaps_ast) = match call.args {
            [starts, lengths, gaps] => ([starts, lengths], Some(gaps)),
            _ => (call.exactly::<2>()?.each_ref(), None),
        };
        let [mut starts, mut lengths] = self.tasks(lists)?;
        let tasks = starts.len();
        lengths.extend(gaps_ast.map(|ast| self.gaps(ast, tasks)).transpose()?.unwrap_or_default());
        self.on_one_scale(&mut starts, &mut lengths, lists.map(|list| list.span))?;
        let gaps: Vec<i64> = lengths.split_off(tasks).iter().filter_map(|gap| gap.constant()).collect();
        let args = [starts, lengths].concat();
        let are_apart = self.builder.apply(Op::NoOverlap, &args, Type::Bool, call.span)?;
        if gaps.iter().all(|&gap| gap == 0) {
            return Ok(are_apart);
        }
        let keep_gaps = self.builder.apply(Op::Gaps(gaps.into()), &args, Type::Bool, call.span)?;
        self.both([are_apart, keep_gaps], call.span)
    }

    /// Row by row.
    fn gaps(&mut self, ast: &Ast, tasks: usize) -> Result<Vec<Scalar>> {
        let matrix = self.list(ast)?;
        let is_row = |row: Value| matches!(&row, Value::List(cells) if cells.size() == tasks as i64 && row.rank() == 1);
        if matrix.size() != tasks as i64 || !matrix.iter().all(is_row) {
            return Err(error(ast.span, format!("this is no matrix of {tasks} rows and {tasks} columns"))
                .help("give a gap for each pair of tasks; those that a constant filter leaves out do not count"));
        }
        let gaps = self.flatten(&Value::List(matrix), ast.span)?;
        for &gap in &gaps {
            if self.as_constant(gap, ast.span)? < 0 {
                return Err(self.blame(gap, error(ast.span, "a gap is negative").help("write gaps of 0 or more")));
            }
        }
        Ok(gaps)
    }

    pub(super) fn cumulative(&mut self, call: Call) -> Result<(Op, Vec<Scalar>)> {
        let [starts_ast, lengths_ast, demands_ast, capacity] = call.exactly()?;
        let [mut starts, mut lengths, mut amounts] = self.tasks([starts_ast, lengths_ast, demands_ast])?;
        self.on_one_scale(&mut starts, &mut lengths, [starts_ast.span, lengths_ast.span])?;
        for demand in &amounts {
            self.as_number(*demand, demands_ast.span)?;
        }
        amounts.push(self.number(capacity)?);
        self.unify_units(&mut amounts, call.span)?;
        Ok((Op::Cumulative, [starts, lengths, amounts].concat()))
    }

    /// Gives points, such as starts, and distances between them one unit. Between dates a distance is in days, and
    /// between times in minutes.
    pub(super) fn on_one_scale(
        &mut self,
        points: &mut Vec<Scalar>,
        distances: &mut Vec<Scalar>,
        [of_points, of_distances]: [Span; 2],
    ) -> Result<()> {
        if points.iter().any(|point| point.ty.moment().is_some()) {
            self.type_of_all(points, of_points)?;
            return distances
                .iter_mut()
                .try_for_each(|distance| self.as_whole(*distance, of_distances).map(|whole| *distance = whole));
        }
        points.iter().try_for_each(|&point| self.as_number(point, of_points).map(drop))?;
        distances.iter().try_for_each(|&distance| self.as_number(distance, of_distances).map(drop))?;
        let count = points.len();
        points.append(distances);
        self.unify_units(points, of_points)?;
        *distances = points.split_off(count);
        Ok(())
    }

    /// Lists with one value for each task. The first has the starts, and the second the lengths.
    fn tasks<const N: usize>(&mut self, lists: [&Ast; N]) -> Result<[Vec<Scalar>; N]> {
        let mut columns: [Vec<Scalar>; N] = std::array::from_fn(|_| Vec::new());
        let mut presence: Vec<Scalar> = Vec::new();
        for (at, list) in lists.iter().enumerate() {
            let mut items = Items::default();
            let value = self.value(list)?;
            self.flatten_optional(&value, Scalar::bool(true), list.span, &mut items)?;
            if at == 0 {
                presence = vec![Scalar::bool(true); items.scalars.len()];
            } else if items.scalars.len() != presence.len() {
                return Err(error(
                    list.span,
                    format!("there are {} starts, but {} here", presence.len(), items.scalars.len()),
                )
                .help("give one value for each task, with the same constant filters"));
            }
            for (is_present, own) in presence.iter_mut().zip(items.presence) {
                *is_present = self.both([*is_present, own], list.span)?;
            }
            columns[at] =
                items.scalars.into_iter().map(|item| self.spelt_number(item, list.span)).collect::<Result<_>>()?;
        }
        for (at, column) in columns.iter_mut().enumerate() {
            for (item, &is_present) in column.iter_mut().zip(&presence) {
                if at == 1 || self.builder.is_partial(*item) {
                    let absent = if at == 0 { self.builder.range(*item).0 } else { 0 };
                    *item = self.present_or(is_present, *item, absent, lists[at].span)?;
                }
            }
        }
        Ok(columns)
    }
}
