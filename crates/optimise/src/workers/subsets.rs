//! The worker that finds the best [grouping](crate::grouping) by dynamic programming over subsets.
//!
//! It fills one group at a time, and keeps the cheapest way to use up each set of members. Costs for pairs defeat the
//! other workers' bounds, and groups that are alike multiply their search; neither matters here.

use crate::grouping::{Grouping, Members};
use crate::state::{Findings, SharedState};
use cmodel_encode::flat::{Linear, UNBOUNDED};
use cmodel_work::scheduler::{Task, Turn};
use cmodel_work::{Context, Reasoner, Result, Ticks, declined};
use rustc_hash::FxHashMap;

const MOST_STATES: usize = 1_500_000;
const TICKS_PER_SUBSET: Ticks = 12;

/// For each set of members that are left: the least cost so far, and who was in the last group then.
type Layer = FxHashMap<Members, (i128, Members)>;

pub struct Subsets<'a> {
    cost: &'a Linear,
    context: Context,
    search: Option<Search>,
}

impl<'a> Subsets<'a> {
    pub fn new(cost: &'a Linear, context: Context) -> Self {
        Subsets { cost, context, search: None }
    }
}

impl Task<SharedState, Findings> for Subsets<'_> {
    fn resume(&mut self, state: &SharedState, credit: Ticks) -> Result<Turn<Findings>> {
        let search = match &mut self.search {
            Some(search) if search.is_done() => return declined("the best grouping is known"),
            Some(search) => search,
            none => match Grouping::of(&state.flat, self.cost) {
                Some(grouping) => none.insert(Search::new(grouping)),
                None => return declined("the model is no grouping"),
            },
        };
        search.spent = 0;
        while !search.is_done() {
            self.context.check_interrupt()?;
            if search.spent >= credit {
                return Ok(Turn::new(None, search.spent));
            }
            search.step()?;
        }
        let best = search.best();
        let findings = Findings {
            solution: best.as_ref().and_then(|(_, groups)| search.grouping.solution(&state.flat, groups)),
            dual_bound: best.map_or(UNBOUNDED, |(cost, _)| cost),
            provers: vec![Reasoner::Diagram],
            ..Findings::nothing()
        };
        Ok(Turn::new(Some(findings), search.spent))
    }
}

struct Search {
    grouping: Grouping,
    /// The last one is being filled, by choosing the members of one more group.
    layers: Vec<Layer>,
    /// The states of the layer before it that are still to be extended.
    pending: Vec<(Members, i128)>,
    /// The load on each capacity of the group that is being filled.
    loads: Vec<i128>,
    /// For each of those capacities: whether more members can only add to its load.
    only_grows: Vec<bool>,
    spent: Ticks,
}

impl Search {
    fn new(grouping: Grouping) -> Search {
        let everyone = (1 << grouping.members.len()) - 1;
        let layers = vec![Layer::from_iter([(everyone, (grouping.base, 0))])];
        Search { grouping, layers, pending: Vec::new(), loads: Vec::new(), only_grows: Vec::new(), spent: 0 }
    }

    fn is_done(&self) -> bool {
        self.pending.is_empty() && self.layers.len() > self.grouping.groups.len()
    }

    /// The group that is being filled.
    fn group(&self) -> usize {
        self.layers.len() - 2
    }

    /// Extends one state in every way, or starts on the next group.
    fn step(&mut self) -> Result<()> {
        let Some((left, cost)) = self.pending.pop() else {
            self.start_group();
            return Ok(());
        };
        let later = &self.grouping.groups[self.group()..];
        let required = match later {
            [_] => left,
            // Of groups that are alike, the first may as well be the one with the first member that is left.
            _ if later.windows(2).all(|pair| pair[0] == pair[1]) => left & left.wrapping_neg(),
            _ => 0,
        };
        self.choose(Choice { left, undecided: left, required, chosen: 0, cost });
        if self.layers.iter().map(Layer::len).sum::<usize>() > MOST_STATES {
            return declined("there are too many subsets");
        }
        Ok(())
    }

    fn start_group(&mut self) {
        self.pending = self.layers.last().into_iter().flatten().map(|(&left, best)| (left, best.0)).collect();
        // A table's order differs between machines, and the choice among equals must not.
        self.pending.sort_unstable();
        self.layers.push(Layer::default());
        let capacities = &self.grouping.groups[self.group()].capacities;
        self.only_grows = capacities.iter().map(|capacity| capacity.loads.iter().all(|&load| load >= 0)).collect();
        self.loads = vec![0; capacities.len()];
    }

    /// Keeps the group as it is, if it may be so, and then tries each undecided member as its next one.
    fn choose(&mut self, mut choice: Choice) {
        self.spent += TICKS_PER_SUBSET;
        let group = self.group();
        let mut capacities = self.grouping.groups[group].capacities.iter().zip(&self.loads);
        if choice.required & !choice.chosen == 0 && capacities.all(|(own, load)| (own.lo..=own.hi).contains(load)) {
            let best = self.layers[group + 1].entry(choice.left & !choice.chosen).or_insert((UNBOUNDED, 0));
            *best = (choice.cost, choice.chosen).min(*best);
        }
        while choice.undecided != 0 {
            let member = choice.undecided.trailing_zeros() as usize;
            choice.undecided &= choice.undecided - 1;
            if let Some(extra) = self.cost_of_joining(member, choice.chosen) {
                self.add_loads(member, 1);
                self.choose(Choice { chosen: choice.chosen | 1 << member, cost: choice.cost + extra, ..choice });
                self.add_loads(member, -1);
            }
            if choice.required >> member & 1 == 1 {
                break;
            }
        }
    }

    /// `None` if the member can't join the others, whoever joins later.
    fn cost_of_joining(&self, member: usize, others: Members) -> Option<i128> {
        let group = &self.grouping.groups[self.group()];
        let mut capacities = group.capacities.iter().zip(&self.loads).zip(&self.only_grows);
        let overflows = capacities.any(|((own, load), &only_grows)| only_grows && load + own.loads[member] > own.hi);
        (!overflows && self.grouping.enemies[member] & others == 0).then_some(())?;
        let together = (0..member).filter(|other| others >> other & 1 == 1);
        Some(group.costs[member]? + together.map(|other| self.grouping.pair_costs[member][other]).sum::<i128>())
    }

    fn add_loads(&mut self, member: usize, times: i128) {
        let capacities = &self.grouping.groups[self.group()].capacities;
        for (load, capacity) in self.loads.iter_mut().zip(capacities) {
            *load += times * capacity.loads[member];
        }
    }

    /// The least cost, with the members of each group. `None` if there is no grouping.
    fn best(&self) -> Option<(i128, Vec<Members>)> {
        let cost = self.layers.last()?.get(&0)?.0;
        let mut left = 0;
        let mut groups = Vec::new();
        for layer in self.layers[1..].iter().rev() {
            let chosen = layer.get(&left)?.1;
            groups.push(chosen);
            left |= chosen;
        }
        groups.reverse();
        Some((cost, groups))
    }
}

/// A group that is partly filled.
#[derive(Clone, Copy)]
struct Choice {
    /// Those in no earlier group.
    left: Members,
    undecided: Members,
    required: Members,
    chosen: Members,
    cost: i128,
}
