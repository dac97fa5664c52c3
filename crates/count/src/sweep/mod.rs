//! The sweep: a decision diagram over one order of the variables, which is a path decomposition of the model.
//!
//! Two partial assignments lead to the same state if the constraints that are still open need the same of the
//! variables to come, so the solutions are the paths through the layers of states. [`trackers`] say what a state
//! remembers, and [`keys`] pack it. A count then takes one [`stream`] of layers; other questions keep them all, as a
//! [`skeleton`] with [`tables`], in a [`diagram`].

mod diagram;
mod frontier;
mod keys;
mod merged;
mod skeleton;
mod stream;
mod symmetry;
mod tables;
mod tally;
mod trackers;

pub use stream::Stream;

use crate::budget::{Budget, Halt, Result};
use crate::distribution::Distribution;
use crate::parts::Part;
use crate::structure::{Drawer, Structure};
use cmodel_encode::flat::{Constraint, Flat, Role, Term, Var};
use cmodel_work::Stop;
use diagram::Diagram;
use keys::Keys;
use merged::Merged;
use tables::{Tables, dense_sums};

/// How a part is to be swept.
pub struct Sweep<'a> {
    flat: &'a Flat,
    part: &'a Part<'a>,
    order: Vec<Var>,
    /// The positions of the constraints that are kept in tables rather than in keys.
    dense: Vec<usize>,
    projects: bool,
    /// Whether there may be states enough to make a search for symmetries worth its time.
    is_wide: bool,
}

impl<'a> Sweep<'a> {
    /// With `distinct`, each path differs from the others in some shown value.
    pub fn new(flat: &'a Flat, part: &'a Part, order: Vec<Var>, distinct: bool, is_wide: bool) -> Self {
        let projects = distinct && part.has_hidden(flat);
        let dense = if projects { Vec::new() } else { dense_sums(flat, &order, &part.constraints) };
        Sweep { flat, part, order, dense, projects, is_wide }
    }

    /// Does some work with the tables, or, if they turn out too large, with every sum in the keys.
    pub fn with_fallback<T>(
        mut self,
        budget: &mut Budget,
        mut work: impl FnMut(&Self, &mut Budget) -> Result<T>,
    ) -> Result<T> {
        let held = budget.held;
        match work(&self, budget) {
            Err(Halt::Stopped(Stop::OutOfMemory | Stop::Exhausted(_)))
                if !self.dense.is_empty() && self.could_be_sparse(budget) =>
            {
                self.dense = Vec::new();
                budget.held = held;
                work(&self, budget)
            }
            result => result,
        }
    }

    /// Tables that are too large are mostly empty only if there are few assignments to fill them.
    fn could_be_sparse(&self, budget: &Budget) -> bool {
        let bits: f64 = self.order.iter().map(|&var| (self.flat.domain(var).size() as f64).log2()).sum();
        bits / 2.0 < (budget.context.resources.memory as f64).log2()
    }

    fn keys(&self, dense: &[usize], measure: &[Term], merges: bool, budget: &mut Budget) -> Result<Keys> {
        let keyed = self.part.constraints.iter().enumerate().filter(|(at, _)| !dense.contains(at));
        let keyed: Vec<&Constraint> = keyed.map(|(_, constraint)| *constraint).collect();
        Keys::new(self.flat, &self.order, (&keyed, measure), merges, budget)
    }

    /// Keys that hold every constraint, where that is best: tables would keep symmetric sums from merging.
    fn whole_keys(&self, measure: &[Term], budget: &mut Budget) -> Result<Option<Keys>> {
        if self.projects {
            return Ok(None);
        }
        if self.dense.is_empty() {
            return self.keys(&[], measure, self.is_wide, budget).map(Some);
        }
        if !self.is_wide {
            return Ok(None);
        }
        let held = budget.held;
        let keys = Some(self.keys(&[], measure, true, budget)?);
        budget.held = held;
        Ok(keys.filter(|keys| keys.widest_merged_sum >= tables::LEAST_WIDTH))
    }

    fn diagram(&self, measure: &[Term], budget: &mut Budget) -> Result<Diagram> {
        let keys = self.keys(&self.dense, measure, false, budget)?;
        let (mut layers, mut ends) = skeleton::build(&keys, budget)?;
        let mut hidden = None;
        if self.projects {
            let is_shown: Vec<bool> =
                self.order.iter().map(|var| self.flat.vars[var.index()].role == Role::Shown).collect();
            let (projected, last_sets) = skeleton::determinise(&layers, &is_shown, budget)?;
            // The measure depends on the shown values alone, so all states of a set agree on it.
            ends = last_sets.iter().map(|set| ends[set[0] as usize]).collect();
            hidden = Some((std::mem::replace(&mut layers, projected), is_shown));
        }
        let dense: Vec<&Constraint> = self.dense.iter().map(|&at| self.part.constraints[at]).collect();
        let tables = Tables::new(self.flat, &self.order, layers, &dense, budget)?;
        let values = keys.levels.into_iter().map(|level| level.values).collect();
        Ok(Diagram { order: self.order.clone(), values, tables, hidden, ends })
    }

    pub fn compile(&self, budget: &mut Budget) -> Result<Box<dyn Structure>> {
        Ok(Box::new(self.diagram(&[], budget)?))
    }

    pub fn drawer(&self, budget: &mut Budget) -> Result<Box<dyn Drawer>> {
        let held = budget.held;
        match self.whole_keys(&[], budget)?.filter(Keys::merge_states) {
            Some(keys) => Ok(Box::new(Merged::new(self.order.clone(), keys, budget)?)),
            None => {
                budget.held = held;
                self.compile(budget)?.into_drawer(budget)
            }
        }
    }

    /// A count by the value of `measure`, if it can be made as a stream.
    pub fn stream(&self, measure: &[Term], budget: &mut Budget) -> Result<Option<Stream>> {
        Ok(self.whole_keys(measure, budget)?.map(Stream::new))
    }

    /// The same count where it can't.
    pub fn count(&self, measure: &[Term], budget: &mut Budget) -> Result<Distribution> {
        self.diagram(measure, budget)?.count(budget)
    }
}
