//! Ranks solutions by how many shown values differ from those of an earlier answer.

use super::wishes::Wishes;
use super::{Near, Reader};
use crate::build::{Operand, Scalar};
use crate::diagnostic::Result;
use crate::op::Comparison;
use crate::source::Span;
use crate::typed::{Earlier, Objective, Rule, Type};

impl Reader<'_> {
    /// Puts the penalty, and the changes to any earlier answer, before the file's objectives.
    pub(super) fn rank(&mut self, mut wishes: Option<Wishes>, span: Span) -> Result<()> {
        let Some(Near { before, change_cost }) = self.near else {
            return wishes.map_or(Ok(()), |wishes| self.prefer(wishes, span));
        };
        let changes = self.changes(before, span)?;
        let has_aim = wishes.is_some() || !self.unroller.builder.ranking.is_empty();
        let change_cost = change_cost.filter(|_| has_aim);
        if let Some(each) = change_cost {
            let each = each.as_integer().map_or(Scalar::amount(each), Scalar::int);
            let cost = self.unroller.times(each, changes, span)?;
            self.unroller.forget_cells_read();
            match &mut wishes {
                Some(wishes) => {
                    let rule = Rule::implied("changes", "each changed cell has a cost", span);
                    wishes.add_amount(&mut self.unroller, &rule, cost)?;
                }
                None => self.add_to_first_objective(cost, span)?,
            }
        }
        wishes.map_or(Ok(()), |wishes| self.prefer(wishes, span))?;
        let builder = &mut self.unroller.builder;
        if change_cost.is_none() {
            let expr = builder.expr(changes);
            builder.ranking.objectives.insert(0, Objective { expr, maximize: false, ty: Type::Int });
        }
        builder.ranking.earlier = Some(Earlier { values: before.to_vec(), is_ranked: change_cost.is_none() });
        Ok(())
    }

    fn changes(&mut self, before: &[Option<i64>], span: Span) -> Result<Scalar> {
        let builder = &mut self.unroller.builder;
        let mut terms = Vec::new();
        for (expr, &old) in builder.solution().1.into_iter().zip(before) {
            let Some(old) = old else { continue };
            let new = Scalar { ty: Type::Int, operand: Operand::Expr(expr) };
            terms.push((1, builder.compare(Comparison::Unequal, new, Scalar::int(old), span)?));
        }
        builder.weighted_sum(&terms, span)
    }

    fn add_to_first_objective(&mut self, cost: Scalar, span: Span) -> Result<()> {
        let first = self.unroller.builder.ranking.objectives[0];
        let terms = [(1, Scalar { ty: first.ty, operand: Operand::Expr(first.expr) }), (first.sign() as i64, cost)];
        let sum = self.unroller.add_any(&terms, span)?;
        let expr = self.unroller.builder.expr(sum);
        self.unroller.builder.ranking.objectives[0] = Objective { expr, ty: sum.ty, ..first };
        Ok(())
    }
}
