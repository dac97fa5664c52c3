//! Counts and draws of the plans that visit no state twice: by listing where they are few, and otherwise by parts.

use crate::components::{Components, TOO_WIDE};
use crate::graph::{Frontier, Graph};
use crate::loop_free;
use cmodel_count::Distribution;
use cmodel_model::typed::Step;
use cmodel_results::{Pick, PlanMeasure, Selection, Shard};
use cmodel_work::random::Random;
use cmodel_work::{Flow, GO_ON, Result, Sink, Ticks, UNLIMITED, attempt, proceed};
use num_bigint::BigUint;

/// Roughly what one step of a listing takes.
const TICKS_PER_STEP: Ticks = 25;
/// So many draws are made at a time.
const BATCH: usize = 2000;
/// Plans that are not selected are drawn and thrown away, unless there are more than so many for each that is.
const MOST_REJECTED: u32 = 1000;

/// Puts a plan's steps and cost into one number, as far as a question needs them.
struct Scale {
    /// More than any plan costs; or 0 if the steps don't matter.
    per_step: i64,
    has_cost: bool,
}

impl Scale {
    fn new(graph: &Graph, selection: Selection, measure: Option<PlanMeasure>) -> Option<Scale> {
        let has_cost = selection.pick == Pick::Cheapest || measure == Some(PlanMeasure::Cost);
        let has_steps = selection.most_steps.is_some() || measure == Some(PlanMeasure::Steps);
        let dearest = graph.labels.iter().map(|label| label.1).max().filter(|_| has_cost).unwrap_or(0);
        let ceiling = dearest.checked_mul(graph.size() as i64)?.checked_add(1).filter(|&ceiling| ceiling < 1 << 60)?;
        Some(Scale { per_step: if has_steps { ceiling } else { 0 }, has_cost })
    }

    fn weights(&self, graph: &Graph) -> Vec<i64> {
        graph.labels.iter().map(|label| self.per_step + if self.has_cost { label.1 } else { 0 }).collect()
    }

    fn steps_and_cost(&self, weight: i128) -> (usize, i128) {
        let steps = weight.checked_div(self.per_step.into()).unwrap_or(0);
        (steps as usize, weight - steps * i128::from(self.per_step))
    }

    fn selected(&self, mut counts: Distribution, selection: Selection) -> Distribution {
        let lengths = selection.least_steps..=selection.most_steps.unwrap_or(usize::MAX);
        counts.0.retain(|&weight, _| lengths.contains(&self.steps_and_cost(weight).0));
        let cheapest = counts.0.keys().map(|&weight| self.steps_and_cost(weight).1).min();
        counts
            .0
            .retain(|&weight, _| selection.pick != Pick::Cheapest || Some(self.steps_and_cost(weight).1) == cheapest);
        counts
    }
}

/// A plan's shard follows from its first steps, so the plans after each such beginning are counted.
fn in_shard(graph: &Graph, components: &mut Components, shard: Shard) -> Result<Distribution> {
    let mut counts = Distribution::default();
    let mut pending = vec![(vec![0], Vec::new())];
    while let Some((states, labels)) = pending.pop() {
        let last = states[labels.len()];
        graph.fit(0)?;
        if labels.len() < Shard::STEPS && !graph.is_goal(last) {
            let onward = components.edges(last).filter(|edge| !states.contains(&edge.target));
            pending.extend(
                onward.map(|edge| ([&states[..], &[edge.target]].concat(), [&labels[..], &[edge.label]].concat())),
            );
        } else if shard.holds_plan(&graph.steps(labels.iter().copied())) {
            let so_far = components.weight(&labels);
            for (weight, count) in components.count_after(&states)?.0 {
                counts.add(so_far + weight, count);
            }
        }
    }
    Ok(counts)
}

/// Expands every state that a selected plan may pass.
fn expand(graph: &mut Graph, selection: Selection) -> Result<()> {
    Frontier::new(graph).advance_to(graph, selection.most_steps.unwrap_or(usize::MAX))
}

/// The parts of the graph, and the selected plans by their weight.
fn by_parts<'a>(
    graph: &'a Graph<'a>,
    scale: &Scale,
    selection: Selection,
    effort: Ticks,
) -> Result<(Components<'a>, Distribution)> {
    let mut components = Components::new(graph, scale.weights(graph), effort)?;
    let shard = graph.setup.shard;
    // Which plans are the cheapest is settled over all shards.
    let needs_all = shard.is_none() || selection.pick == Pick::Cheapest;
    let all = needs_all.then(|| components.count_after(&[0])).transpose()?.map(|all| scale.selected(all, selection));
    let Some(shard) = shard else { return Ok((components, all.unwrap_or_default())) };
    let mut own = scale.selected(in_shard(graph, &mut components, shard)?, selection);
    own.0.retain(|weight, _| all.as_ref().is_none_or(|all| all.0.contains_key(weight)));
    Ok((components, own))
}

/// The selected plans by their measure, counted by parts. `None` if a diagram needs more than `effort`.
pub fn count_by_parts(
    graph: &mut Graph,
    selection: Selection,
    measure: Option<PlanMeasure>,
    effort: Ticks,
) -> Result<Option<Distribution>> {
    expand(graph, selection)?;
    if graph.size() == 0 {
        return Ok(Some(Distribution::default()));
    }
    let scale = Scale::new(graph, selection, measure).ok_or(TOO_WIDE)?;
    let Some((_, by_weight)) = attempt(by_parts(graph, &scale, selection, effort))? else { return Ok(None) };
    let mut counts = Distribution::default();
    for (weight, count) in by_weight.0 {
        let (steps, cost) = scale.steps_and_cost(weight);
        counts.add(measure.map_or(0, |measure| measure.of(steps, cost)), count);
    }
    Ok(Some(counts))
}

/// The selected plans by their measure, counted one by one. `None` if that needs more than `effort`.
pub fn count_by_listing(
    graph: &mut Graph,
    selection: Selection,
    measure: Option<PlanMeasure>,
    effort: Ticks,
) -> Result<Option<Distribution>> {
    let mut counts = std::collections::BTreeMap::<i128, u64>::new();
    let mut listed = 0;
    let flow = loop_free::each(
        graph,
        selection,
        loop_free::Order::Any { effort: effort / TICKS_PER_STEP },
        &mut |graph, labels, cost| {
            listed += 1;
            graph.setup.context.progress.saw(listed);
            *counts.entry(measure.map_or(0, |measure| measure.of(labels.len(), cost))).or_default() += 1;
            GO_ON
        },
    )?;
    Ok(flow
        .is_continue()
        .then(|| Distribution(counts.into_iter().map(|(value, count)| (value, count.into())).collect())))
}

/// Gives the sink uniform draws until it has had enough. `None` where they can't be made by parts.
pub fn draw_by_parts(
    graph: &mut Graph,
    selection: Selection,
    draws: u64,
    random: &mut Random,
    sink: Sink<[Step]>,
) -> Result<Option<Flow>> {
    expand(graph, selection)?;
    let Some(scale) = Scale::new(graph, selection, None) else { return Ok(None) };
    let Some((mut components, selected)) = attempt(by_parts(graph, &scale, selection, UNLIMITED))? else {
        return Ok(None);
    };
    let all = components.count_after(&[0])?.total();
    if selected.total() == BigUint::ZERO {
        return Ok(Some(Flow::Continue(())));
    }
    let Some(tries) = u32::try_from(all / selected.total()).ok().filter(|&tries| tries <= MOST_REJECTED) else {
        return Ok(None);
    };
    let batch = draws.saturating_mul(tries.into()).min(BATCH as u64) as usize;
    let mut give = || loop {
        for labels in components.draw(batch, random)? {
            graph.fit(0)?;
            let steps = graph.steps(labels.iter().copied());
            if selected.0.contains_key(&components.weight(&labels))
                && graph.setup.shard.is_none_or(|shard| shard.holds_plan(&steps))
            {
                proceed!(sink(&steps));
            }
        }
    };
    give().map(Some)
}
