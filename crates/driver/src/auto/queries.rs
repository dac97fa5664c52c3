//! Finding, listing and drawing the solutions of a flat model.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::features::has_tasks;
use super::scout::Scouted;
use crate::backend::Backend;
use crate::listing::cubes::Digest;
use cmodel_count::Sampler;
use cmodel_encode::flat::{Flat, Lit};
use cmodel_encode::presolve::narrowed;
use cmodel_reason::steering::steer;
use cmodel_solve::Verdict;
use cmodel_work::{ENOUGH, Flow, GO_ON, Result, Sink, proceed};
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

/// The most effort that the root of a relaxation may promise to take, for one subset of the constraints.
#[cfg(not(target_family = "wasm"))]
const LARGEST_ROOT: cmodel_work::Ticks = 4_000_000_000;
/// The budget of branch and cut for one subset of the constraints, in multiples of its root's effort.
#[cfg(not(target_family = "wasm"))]
const ROOTS_PER_QUESTION: cmodel_work::Ticks = 4;

/// How to make uniform draws.
pub enum Draws<'a> {
    From(Sampler<'a>),
    /// By places in a listing of so many solutions.
    ByListing(BigUint),
}

impl Strategy {
    /// One solution.
    pub fn first(&self, flat: &Flat) -> Result<Option<Vec<i64>>> {
        let mut found = None;
        let mut keep = |values: &[i64]| {
            found = Some(values.to_vec());
            ENOUGH
        };
        let mut diagram = DiagramTries::new(self, |effort| self.compiler(flat).listing(effort, false));
        if let Scouted::Diagram(listing) = self.scout(flat, &mut diagram, 0, &|| Ok(()), &mut keep)? {
            let _ = listing.each(&self.context, &mut keep)?;
        }
        Ok(found)
    }

    /// A solution in which these literals hold. It is meant for literals that leave little to search, and takes any
    /// globals.
    pub fn completed(&self, flat: &Flat, pinned: &[Lit]) -> Result<Option<Vec<i64>>> {
        let narrowed = narrowed(flat, pinned, self.interrupt())?;
        let values = self.aside().first(&*self.decomposed(&narrowed, self.takes())?)?;
        Ok(values.map(|values| values[..flat.vars.len()].to_vec()))
    }

    /// Whether one solution is found sooner by [`Strategy::minimise`], which takes more globals whole.
    pub fn finds_by_minimising(&self, flat: &Flat) -> bool {
        self.backend == Backend::Auto && cfg!(feature = "huub") && has_tasks(flat)
    }

    /// Another solution, which meets many of the literals. It tries so many of them at once at first.
    pub fn steered(
        &self,
        flat: &Flat,
        values: Vec<i64>,
        wanted: &[Lit],
        batch: usize,
        questions: usize,
    ) -> Result<Vec<i64>> {
        if self.backend == Backend::Diagram {
            return steer(values, wanted, batch, questions, &mut |lits| self.completed(flat, lits));
        }
        let is_lazy = self.finds_by_minimising(flat);
        let strategy = Strategy { backend: if is_lazy { Backend::Huub } else { self.backend }, ..self.aside() };
        let flat = strategy.for_solvers(flat)?;
        let mut solver = strategy.solver()?;
        steer(values, wanted, batch, questions, &mut |lits| match solver.solve(
            &flat,
            lits,
            self.knobs.steering_question,
        )? {
            Verdict::Model(values) => Ok(Some(values)),
            Verdict::Unsatisfiable | Verdict::OutOfEffort => Ok(None),
        })
    }

    /// Whether questions about a conflict may go to the linear relaxation, which the page lacks.
    pub fn uses_relaxation(&self) -> bool {
        self.backend == Backend::Auto && cfg!(not(target_family = "wasm"))
    }

    /// By branch and cut, which gives up unless the root of its tree comes close to an answer.
    #[cfg_attr(target_family = "wasm", allow(unused_variables))]
    pub fn solve_by_relaxation(&self, flat: &Flat) -> Result<Verdict> {
        #[cfg(not(target_family = "wasm"))]
        if let Some(mut tree) = cmodel_solve::lp::Tree::new(flat.clone(), &Default::default(), &self.context)
            && tree.root_effort() <= LARGEST_ROOT
        {
            let effort = self.knobs.core_question + ROOTS_PER_QUESTION * tree.root_effort();
            match cmodel_work::attempt(tree.search(0, effort))? {
                Some(Some(values)) => return Ok(Verdict::Model(values)),
                Some(None) if tree.dual_bound() > 0 => return Ok(Verdict::Unsatisfiable),
                _ => self.context.check_interrupt()?,
            }
        }
        Ok(Verdict::OutOfEffort)
    }

    /// The positions of some constraints that can't all hold, if the linear relaxation shows that at its root.
    #[cfg_attr(target_family = "wasm", allow(unused_variables))]
    pub fn refute_by_relaxation(&self, flat: &Flat) -> Option<Vec<usize>> {
        #[cfg(not(target_family = "wasm"))]
        return cmodel_solve::lp::infeasible_subset(flat, LARGEST_ROOT, &self.context);
        #[cfg(target_family = "wasm")]
        None
    }

    /// Gives `sink` the record of each solution, once.
    pub fn list(&self, flat: &Flat, digest: impl Digest, sink: Sink<[i64]>) -> Result<Flow> {
        let mut early = FxHashSet::default();
        let mut record = Vec::new();
        let mut own = digest.clone();
        let mut diagram = DiagramTries::new(self, |effort| self.compiler(flat).listing(effort, true));
        let scouted =
            self.scout(flat, &mut diagram, self.knobs.longest_diagram_for_listing, &|| Ok(()), &mut |values| {
                record.clear();
                own(values, &mut record)?;
                early.insert(record.clone());
                sink(&record)
            })?;
        // What scouting found comes up again.
        let mut sink = |record: &[i64]| if !early.is_empty() && early.remove(record) { GO_ON } else { sink(record) };
        match scouted {
            Scouted::Exhausted => GO_ON,
            Scouted::Enough => ENOUGH,
            Scouted::Diagram(listing) => listing.each(&self.context, &mut |values| {
                record.clear();
                own(values, &mut record)?;
                sink(&record)
            }),
            Scouted::Many(cubes) => cubes.list(&self.context, digest, true, &mut |batch| {
                for record in batch.records() {
                    proceed!(sink(record));
                }
                GO_ON
            }),
        }
    }

    pub fn draws<'a>(&'a self, flat: &'a Flat, digest: impl Digest) -> Result<Draws<'a>> {
        let sampler = self.diagram_or_count(flat, digest, |effort| self.compiler(flat).sampler(effort))?;
        Ok(sampler.map_or_else(Draws::ByListing, Draws::From))
    }
}
