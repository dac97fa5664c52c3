//! Bounds, refutations and solutions from a linear relaxation, for models that are mostly linear.
//!
//! A float never proves anything: [`simplex`] suggests, and [`certificate`] confirms in integers.

mod branching;
mod certificate;
mod columns;
mod farkas;
mod knapsacks;
mod relaxation;
mod rows;
mod simplex;
mod subtours;
mod tree;

pub use farkas::infeasible_subset;
pub use tree::Tree;

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::{Flat, Linear, Lit};
use cmodel_encode::presolve::narrowed;
use cmodel_work::{Context, Result, Ticks, UNLIMITED, declined};

/// Branch and cut as a solver. It keeps its tree only while the question stays the same.
pub struct BranchAndCut {
    /// With the size of the model and the assumptions that it is for.
    tree: Option<(Tree, [usize; 2], Vec<Lit>)>,
    /// The effort that it has been given for this question.
    credit: Ticks,
    context: Context,
}

impl BranchAndCut {
    pub fn new(context: &Context) -> BranchAndCut {
        BranchAndCut { tree: None, credit: 0, context: context.clone() }
    }
}

impl Solver for BranchAndCut {
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], effort: Ticks) -> Result<Verdict> {
        let size = [flat.vars.len(), flat.constraints.len()];
        let mut tree = match self.tree.take() {
            Some((tree, known, assumed)) if known == size && assumed == assumptions => tree,
            _ => {
                self.credit = 0;
                let flat = narrowed(flat, assumptions, self.context.interrupt())?;
                let Some(tree) = Tree::new(flat, &Linear::default(), &self.context) else {
                    return declined("the model is too large for a linear relaxation");
                };
                tree
            }
        };
        // A relaxation that refutes nothing at its root seldom does so later.
        let is_unpromising = tree.is_past_root() && effort != UNLIMITED;
        self.credit = self.credit.saturating_add(if is_unpromising { effort / 8 } else { effort });
        let effort = if self.credit < tree.root_effort() { 0 } else { self.credit.saturating_sub(tree.spent) };
        let verdict = match tree.search(0, effort)? {
            Some(values) => return Ok(Verdict::Model(values)),
            None if tree.dual_bound() > 0 => Verdict::Unsatisfiable,
            None => self.context.check_interrupt().map(|()| Verdict::OutOfEffort)?,
        };
        self.tree = Some((tree, size, assumptions.to_vec()));
        Ok(verdict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn branch_and_cut_conforms() {
        crate::conformance::check(&|context| Box::new(BranchAndCut::new(context)));
    }
}
