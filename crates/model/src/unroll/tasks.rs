//! The arguments of `no_overlap` and `cumulative`.

use super::call::Call;
use super::{Scalar, Unroller};
use crate::diagnostic::{Result, error};
use crate::op::Op;
use crate::syntax::Ast;

impl Unroller<'_> {
    pub(super) fn no_overlap(&mut self, call: Call) -> Result<(Op, Vec<Scalar>)> {
        let [starts, lengths] = call.exactly()?;
        Ok((Op::NoOverlap, self.tasks(starts, lengths)?))
    }

    pub(super) fn cumulative(&mut self, call: Call) -> Result<(Op, Vec<Scalar>)> {
        let [starts, lengths, demands, capacity] = call.exactly()?;
        let tasks = self.tasks(starts, lengths)?;
        let mut amounts = self.for_each_task(demands, tasks.len() / 2)?;
        amounts.push(self.number(capacity)?);
        self.unify_units(&mut amounts, call.span)?;
        Ok((Op::Cumulative, [tasks, amounts].concat()))
    }

    /// The starts and then the lengths, in one unit. Beside dates a length is in days, and beside times in minutes.
    fn tasks(&mut self, starts_ast: &Ast, lengths_ast: &Ast) -> Result<Vec<Scalar>> {
        let span = starts_ast.span;
        let mut starts =
            self.gather(std::slice::from_ref(starts_ast), |this, start, span| match start.ty.moment() {
                Some(_) => Ok(start),
                None => this.as_number(start, span),
            })?;
        let mut lengths = self.for_each_task(lengths_ast, starts.len())?;
        if starts.iter().any(|start| start.ty.moment().is_some()) {
            self.type_of_all(&starts, span)?;
            for length in &mut lengths {
                *length = self.as_whole(*length, lengths_ast.span)?;
            }
        }
        starts.append(&mut lengths);
        self.unify_units(&mut starts, span)?;
        Ok(starts)
    }

    fn for_each_task(&mut self, list: &Ast, tasks: usize) -> Result<Vec<Scalar>> {
        let numbers = self.gather(std::slice::from_ref(list), Self::as_number)?;
        if numbers.len() != tasks {
            return Err(error(list.span, format!("there are {tasks} starts, but {} here", numbers.len()))
                .help("give one value for each task"));
        }
        Ok(numbers)
    }
}
