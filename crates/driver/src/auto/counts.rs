//! Counting the solutions of a flat model: by a diagram where one fits, and otherwise by listing each part.

use super::Strategy;
use super::diagrams::DiagramTries;
use super::features::has_graphs;
use super::portfolio::LEARNING;
use super::rival::{Aim, Rival};
use super::scout::Scouted;
use crate::backend::Backend;
use crate::listing::cubes::{Cubes, Digest};
use cmodel_count::parts::{Part, split};
use cmodel_count::{Counting, Distribution, Shares};
use cmodel_encode::flat::{Flat, Linear, Var};
use cmodel_model::domain::Domain;
use cmodel_solve::{Engine, Verdict};
use cmodel_work::scheduler::{Scheduler, Terms};
use cmodel_work::{ENOUGH, GO_ON, Result, Ticks, UNLIMITED, attempt};
use num_bigint::BigUint;

/// The model with only one part left open, and every other variable fixed as in `values`.
fn alone(flat: &Flat, part: &Part, values: &[i64]) -> Flat {
    let constraints = part.constraints.iter().copied().cloned().collect();
    let mut alone = Flat { vars: flat.vars.clone(), constraints, origins: flat.origins.clone(), ..*flat };
    for var in flat.all_vars().filter(|var| part.vars.binary_search(var).is_err()) {
        alone.vars[var.index()].domain = Domain::single(values[var.index()]);
    }
    alone
}

fn restricted(measure: &Linear, vars: &[Var]) -> Linear {
    let terms = measure.terms.iter().filter(|term| vars.binary_search(&term.var).is_ok());
    Linear { terms: terms.cloned().collect(), constant: 0 }
}

impl Strategy {
    /// The number of solutions with each value of the measure. Those that are listed on the way go through `digest`.
    pub fn count(&self, flat: &Flat, measure: &Linear, digest: impl Digest, rival: &Rival) -> Result<Distribution> {
        let pause = |foreseen| rival.keep_pace(foreseen);
        let mut counting = Counting::new(self.compiler(flat), measure).with_pauses(&pause);
        let mut discount = 1;
        // Until a solver has had a turn, nothing says that the model is too loose for it.
        let resume =
            |effort| counting.resume(effort, std::mem::replace(&mut discount, self.knobs.discount_for_merging));
        let mut diagram = DiagramTries::new(self, resume).resuming();
        let size: usize = flat.constraints.iter().map(|constraint| constraint.vars().count()).sum();
        if let Some(counts) =
            diagram.try_with(self.knobs.first_diagram + self.knobs.first_diagram_per_term * size as Ticks)?
        {
            return Ok(counts);
        }
        if let Some(counts) = self.count_if_few(flat, measure, digest.clone())? {
            return Ok(counts);
        }
        let (parts, free) = split(flat, &flat.constraints.iter().collect::<Vec<_>>());
        if parts.len() > 1 || !free.is_empty() {
            return self.multiply(flat, (parts, free), measure, digest, rival);
        }
        let mut listed = Distribution::default();
        let mut own = digest.clone();
        let scouted = self.scout(flat, &mut diagram, UNLIMITED, &|| rival.keep_pace(0), &mut |values| {
            own(values, &mut Vec::new())?;
            listed.add(measure.value(values), 1u8.into());
            self.progress().proved_at_least(listed.total());
            GO_ON
        })?;
        match scouted {
            Scouted::Exhausted | Scouted::Enough => Ok(listed),
            Scouted::Diagram(counts) => Ok(counts),
            Scouted::Many(cubes) => self.count_by_listing(&cubes, &mut diagram, measure, digest, rival),
        }
    }

    /// The same, where there is no typed model for a rival.
    pub fn count_alone(&self, flat: &Flat, measure: &Linear, digest: impl Digest) -> Result<Distribution> {
        self.rivalled(None, Aim::Exact, |strategy, rival| strategy.count(flat, measure, digest, rival))?.exact()
    }

    /// A model about a graph often has clues that leave one solution. Clause learning shows that long before a
    /// diagram that does not know it is finished.
    fn count_if_few(&self, flat: &Flat, measure: &Linear, mut digest: impl Digest) -> Result<Option<Distribution>> {
        let may_have_clues = flat.constraints.len() >= self.knobs.least_constraints_for_few;
        if self.backend != Backend::Auto || !may_have_clues || !has_graphs(flat) {
            return Ok(None);
        }
        let engine = if Engine::Huub.is_built() { Engine::Huub } else { LEARNING };
        let mut list = || {
            let mut blocked = self.decomposed(flat, engine.takes())?;
            let mut counts = Distribution::default();
            let mut solver = engine.start(self.encodings, &self.context)?;
            for found in 0..=self.knobs.few_solutions {
                self.progress().saw(found);
                let values = match solver.solve(&blocked, &[], self.knobs.for_few_solutions)? {
                    Verdict::Model(values) => values,
                    Verdict::Unsatisfiable => {
                        self.context.ledger.record_proof(engine.reasoner());
                        return Ok(Some(counts));
                    }
                    Verdict::OutOfEffort => break,
                };
                digest(&values, &mut Vec::new())?;
                counts.add(measure.value(&values), 1u8.into());
                blocked.to_mut().exclude(&values);
            }
            Ok(None)
        };
        self.progress().note("back end", engine.name());
        Ok(attempt(list())?.flatten())
    }

    /// Counts each part on its own, within a solution of the rest so that the checker still sees whole solutions.
    fn multiply(
        &self,
        flat: &Flat,
        (mut parts, free): (Vec<Part>, Vec<Var>),
        measure: &Linear,
        digest: impl Digest,
        rival: &Rival,
    ) -> Result<Distribution> {
        let least = || Ok(Some(flat.vars.iter().map(|var| var.domain.lo()).collect()));
        let Some(values) = (if parts.len() > 1 { self.first(flat) } else { least() })? else {
            return Ok(Distribution::default());
        };
        let own_measure = Linear { constant: measure.constant, ..restricted(measure, &free) };
        let unconstrained = alone(flat, &Part { vars: free, constraints: Vec::new() }, &values);
        let mut total = Counting::new(self.compiler(&unconstrained), &own_measure).finish()?;
        // The small parts come first, so that a stop in a large one leaves a better bound.
        parts.sort_by_key(|part| part.vars.len());
        for part in &parts {
            let counts =
                self.count(&alone(flat, part, &values), &restricted(measure, &part.vars), digest.clone(), rival)?;
            total = total.with_independent(&counts, &self.context)?;
            self.progress().proved_at_least(total.total());
        }
        Ok(total)
    }

    fn count_by_listing(
        &self,
        cubes: &Cubes,
        diagram: &mut DiagramTries<Distribution>,
        measure: &Linear,
        mut digest: impl Digest,
        rival: &Rival,
    ) -> Result<Distribution> {
        let ticks_per_solution = match cubes.engine {
            Engine::Propagate => self.knobs.ticks_per_propagated_solution,
            Engine::Varisat | Engine::Cadical | Engine::Z3 | Engine::Huub => self.knobs.ticks_per_blocked_solution,
        };
        let mut listed = 0;
        let mut counts = Distribution::default();
        let mut counted = None;
        let mut beside = Scheduler::new(&self.context);
        beside.add(
            Terms { is_complete: false, ..Terms::new(None, 1) },
            Box::new(|credit| diagram.resume(credit, UNLIMITED)),
        );
        let with_measure = move |values: &[i64], record: &mut Vec<i64>| {
            digest(values, record)?;
            let value = measure.value(values);
            record.extend([(value >> 64) as i64, value as i64]);
            Ok(())
        };
        let _ = cubes.list(&self.context, with_measure, !measure.terms.is_empty(), &mut |batch| {
            listed += batch.count;
            self.progress().saw(listed);
            if measure.terms.is_empty() {
                counts.add(measure.constant, batch.count.into());
            }
            for &[high, low] in batch.records().filter_map(|record| record.last_chunk()) {
                counts.add(i128::from(high) << 64 | i128::from(low as u64), 1u8.into());
            }
            // A listing can't pause, so the others have their turns between the batches.
            let spent = batch.count.saturating_mul(ticks_per_solution);
            self.context.ledger.charge(cubes.engine.name(), spent);
            rival.keep_pace(0)?;
            // A rival that is ahead does better what the listing does, and so takes most of its place.
            let instead = if rival.is_ahead_of(listed) { spent * self.knobs.rival_over_listing } else { 0 };
            rival.catch_up(rival.spent() + instead)?;
            counted = beside.first_report(&(), (spent + instead) / self.knobs.diagram_share)?;
            if counted.is_some() { ENOUGH } else { GO_ON }
        })?;
        Ok(counted.unwrap_or(counts))
    }

    /// The number of solutions, if they are few enough to list or no diagram fits; otherwise that diagram.
    pub(super) fn diagram_or_count<T>(
        &self,
        flat: &Flat,
        digest: impl Digest,
        build: impl FnMut(Ticks) -> Result<Option<T>>,
    ) -> Result<std::result::Result<T, BigUint>> {
        let mut diagram = DiagramTries::new(self, build);
        if let Some(built) = diagram.try_with(self.knobs.first_diagram_for_draws)? {
            return Ok(Ok(built));
        }
        let total = self.count_alone(flat, &Linear::default(), digest)?.total();
        let built = if total > self.knobs.most_listed_for_draws.into() { diagram.try_with(UNLIMITED)? } else { None };
        Ok(built.ok_or(total))
    }

    /// How many solutions give each value to each view. A record of `digest` has the values of those views.
    pub fn shares(&self, flat: &Flat, views: &[Linear], digest: impl Digest) -> Result<Shares> {
        let build = |effort| self.compiler(flat).shares(views, effort);
        let total = match self.diagram_or_count(flat, digest.clone(), build)? {
            Ok(shares) => return Ok(shares),
            Err(total) => total,
        };
        let mut of_views = vec![Distribution::default(); views.len()];
        let _ = self.list(flat, digest, &mut |record| {
            for (counts, &value) in of_views.iter_mut().zip(record) {
                counts.add(value.into(), 1u8.into());
            }
            GO_ON
        })?;
        Ok(Shares { total, of_views })
    }

    /// The shares behind a picture, whatever the back end. `None` where the diagram does not fit.
    pub fn shares_for_picture(&self, flat: &Flat, views: &[Linear]) -> Result<Option<Shares>> {
        let mut modest = self.clone();
        // Memory bounds the time.
        modest.context.resources.memory = self.context.resources.memory.min(self.knobs.memory_for_picture);
        Ok(attempt(modest.compiler(flat).shares(views, self.knobs.diagram_for_picture))?.flatten())
    }
}
