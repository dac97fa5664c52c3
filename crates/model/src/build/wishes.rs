//! Conditions that may be broken, at a cost.

use super::{Builder, Operand, Scalar};
use crate::diagnostic::Result;
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::typed::{Constraint, Model, Objective, Ranking, Type, Wish};

impl Builder {
    /// Makes the total cost of the wishes, which has this type, the first objective.
    pub fn prefer(&mut self, wishes: Vec<Wish>, ty: Type, span: Span) -> Result<()> {
        let mut terms = Vec::new();
        for wish in &wishes {
            let holds = Scalar { ty: Type::Bool, operand: Operand::Expr(wish.constraint.expr) };
            let factor = match wish.amount {
                Some(amount) => Scalar { ty: Type::Int, operand: Operand::Expr(amount) },
                None => self.negate(holds, span)?,
            };
            terms.push((wish.weight, factor));
        }
        let penalty = self.weighted_sum(&terms, span)?;
        let expr = self.expr(penalty);
        self.ranking.objectives.insert(0, Objective { expr, maximize: false, ty });
        self.ranking.wishes = Some(wishes);
        Ok(())
    }
}

impl Model {
    /// Of a model that has no solution: the one in which each constraint is a wish, and nothing else is wished for.
    /// That a value is defined is still required.
    pub fn with_constraints_as_wishes(&self) -> Result<Model> {
        let is_definedness = |constraint: &Constraint| {
            let node = &self.exprs[constraint.expr];
            node.op == Op::Compare(Comparison::Equal) && node.args[0] == node.args[1]
        };
        let (constraints, soft): (Vec<_>, Vec<_>) = self.constraints.iter().cloned().partition(is_definedness);
        let mut builder =
            Builder { exprs: self.exprs.clone(), constraints, extra_room: self.exprs.size(), ..Builder::default() };
        let Some(rule) = soft.first().map(|first| first.rule.clone()) else {
            return Ok(Model { ranking: Ranking { wishes: Some(Vec::new()), ..Ranking::default() }, ..self.clone() });
        };
        builder.prefer(
            soft.into_iter().map(|constraint| Wish { constraint, weight: 1, is_amount: false, amount: None }).collect(),
            Type::Int,
            rule.span,
        )?;
        // That they can't all hold is known, and may have been hard to prove.
        let penalty = Scalar { ty: Type::Int, operand: Operand::Expr(builder.ranking.objectives[0].expr) };
        let breaks_some = builder.compare(Comparison::Less, Scalar::int(0), penalty, rule.span)?;
        builder.require(breaks_some, &rule, "");
        let Builder { exprs, constraints, ranking, .. } = builder;
        Ok(Model {
            exprs,
            constraints,
            ranking,
            extra_room: self.extra_room + 2 * self.constraints.len(),
            ..self.clone()
        })
    }
}
