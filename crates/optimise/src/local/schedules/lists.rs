//! Simulated annealing on a list of the tasks, for any resources and any cost. In the order of the list, each task gets
//! the earliest start at which it fits (the serial schedule generation scheme), and the network judges the result.

use super::structure::Structure;
use crate::local::method::{Annealing, Method, Record};
use crate::local::network::{Compiler, Network, NodeId};
use crate::local::terms::Terms;
use cmodel_model::domain::Domain;
use cmodel_work::Ticks;
use fastrand::Rng;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Usage {
    resource: usize,
    /// Its place among the resource's usages.
    place: usize,
    length: NodeId,
    demand: NodeId,
}

#[derive(Default)]
struct Task {
    time: usize,
    /// With their lags. `None` is time 0.
    predecessors: Vec<(Option<usize>, NodeId)>,
    successors: Vec<usize>,
    usages: Vec<Usage>,
}

struct Resource {
    capacity: Option<NodeId>,
    /// With how many usages it has.
    gaps: Option<(Arc<[i64]>, usize)>,
}

struct Problem {
    tasks: Vec<Task>,
    resources: Vec<Resource>,
    /// The free cells that are no times.
    choices: Vec<usize>,
    domains: Vec<Domain>,
}

/// What is placed on one resource.
#[derive(Clone, Default)]
struct Profile {
    /// Each time at which the load changes, with the load from then on.
    steps: Vec<(i64, i64)>,
    /// Where there are gaps: each usage's place, and its end.
    ends: Vec<(usize, i64)>,
}

impl Profile {
    /// The earliest time from `start` on at which the load stays at most `room` for so long.
    fn fit(&self, mut start: i64, length: i64, room: i64) -> i64 {
        let mut at = self.steps.partition_point(|step| step.0 <= start).saturating_sub(1);
        while let Some(&(_, load)) = self.steps.get(at).filter(|step| step.0 < start + length) {
            at += 1;
            if load > room {
                start = self.steps.get(at).map_or(start, |step| step.0.max(start));
            }
        }
        start
    }

    fn add(&mut self, start: i64, length: i64, demand: i64) {
        let [first, last] = [start, start + length].map(|time| {
            self.steps.binary_search_by_key(&time, |step| step.0).unwrap_or_else(|at| {
                self.steps.insert(at, (time, at.checked_sub(1).map_or(0, |before| self.steps[before].1)));
                at
            })
        });
        self.steps[first..last].iter_mut().for_each(|step| step.1 += demand);
    }
}

#[derive(Clone)]
pub struct TaskLists {
    problem: Arc<Problem>,
    network: Network,
    /// Each task comes after its predecessors.
    list: Vec<usize>,
    profiles: Vec<Profile>,
    /// By how much the tasks miss their domains or exceed capacities.
    excess: i64,
    /// The cost of one unit of violation.
    weight: f64,
    annealing: Annealing,
}

/// The tasks in an order that keeps the precedences, and the earliest due first. Of a cycle, some are not kept.
fn ordered(count: usize, arcs: &[(usize, usize)], key: impl Fn(usize) -> i64) -> Vec<usize> {
    let mut waiting = vec![0i64; count];
    let mut successors = vec![Vec::new(); count];
    for &(from, to) in arcs {
        waiting[to] += 1;
        successors[from].push(to);
    }
    let mut open: std::collections::BTreeSet<(i64, i64, usize)> =
        (0..count).map(|task| (waiting[task], key(task), task)).collect();
    let mut list = Vec::new();
    while let Some((.., task)) = open.pop_first() {
        list.push(task);
        for &later in &successors[task] {
            if open.remove(&(waiting[later], key(later), later)) {
                waiting[later] -= 1;
                open.insert((waiting[later], key(later), later));
            }
        }
    }
    list
}

impl TaskLists {
    pub fn new(terms: &mut Terms, structure: &Structure) -> Option<TaskLists> {
        let count = structure.times.len();
        let domains = terms.domains.clone();
        let choices =
            (0..domains.len()).filter(|&cell| terms.is_free(cell) && structure.tasks[cell].is_none()).collect();
        // A precedence with a negative lag is a deadline relative to another task, which a list can't keep.
        let kept: Vec<_> =
            structure.precedences.iter().filter(|own| own.from.is_none() || own.lag.constant >= 0).collect();
        let arcs: Vec<(usize, usize)> = kept.iter().filter_map(|own| Some((own.from?, own.to))).collect();
        let list = ordered(count, &arcs, |task| domains[structure.times[task]].hi());
        let mut places = vec![0; count];
        list.iter().enumerate().for_each(|(place, &task)| places[task] = place);
        let cost = terms.cost.clone();
        let mut compiler = Compiler::new(terms);
        let mut tasks: Vec<Task> = structure.times.iter().map(|&time| Task { time, ..Task::default() }).collect();
        for own in kept.into_iter().filter(|own| own.from.is_none_or(|from| places[from] < places[own.to])) {
            tasks[own.to].predecessors.push((own.from, compiler.probe(&own.lag)));
            own.from.into_iter().for_each(|from| tasks[from].successors.push(own.to));
        }
        let mut resources = Vec::new();
        for (resource, own) in structure.resources.iter().enumerate() {
            for (place, usage) in own.usages.iter().enumerate() {
                tasks[usage.task].usages.push(Usage {
                    resource,
                    place,
                    length: compiler.probe(&usage.length),
                    demand: compiler.probe(&usage.demand),
                });
            }
            let capacity = own.capacity.as_ref().map(|capacity| compiler.probe(capacity));
            resources.push(Resource { capacity, gaps: own.gaps.clone().map(|gaps| (gaps, own.usages.len())) });
        }
        structure.others.iter().for_each(|(condition, _)| compiler.require(condition));
        let mut search = TaskLists {
            network: compiler.finish(&cost)?,
            profiles: vec![Profile::default(); resources.len()],
            problem: Problem { tasks, resources, choices, domains }.into(),
            list,
            excess: 0,
            weight: 1.0,
            annealing: Annealing::new(0.0, 0.0, 0),
        };
        search.excess = search.decode();
        search.network.commit();
        Some(search)
    }

    /// Sets the times, and returns the excess.
    fn decode(&mut self) -> i64 {
        let TaskLists { problem, network, list, profiles, .. } = self;
        network.settle();
        for profile in profiles.iter_mut() {
            profile.steps.clear();
            profile.ends.clear();
        }
        let mut excess = 0;
        for task in list.iter().map(|&task| &problem.tasks[task]) {
            let domain = &problem.domains[task.time];
            let after = |&(from, lag): &(Option<usize>, NodeId)| {
                from.map_or(0, |from| network.values[problem.tasks[from].time]) + network.value(lag)
            };
            let mut start = task.predecessors.iter().map(after).fold(domain.lo(), i64::max);
            let used = || {
                task.usages
                    .iter()
                    .map(|usage| (usage, network.value(usage.length), network.value(usage.demand)))
                    .filter(|own| own.1 > 0 && own.2 > 0)
            };
            let room = |usage: &Usage, demand: i64| {
                problem.resources[usage.resource].capacity.map_or(1, |capacity| network.value(capacity)) - demand
            };
            let mut effort = 8 + task.predecessors.len() + task.usages.len();
            loop {
                let before = start;
                start = domain.at_least(start).unwrap_or(start);
                for (usage, length, demand) in used() {
                    let profile = &profiles[usage.resource];
                    effort += 8 + profile.steps.len() / 4 + profile.ends.len();
                    start = match &problem.resources[usage.resource].gaps {
                        Some((gaps, usages)) => profile
                            .ends
                            .iter()
                            .map(|&(place, end)| end + gaps[place * usages + usage.place])
                            .fold(start, i64::max),
                        None => profile.fit(start, length, room(usage, demand).max(0)),
                    };
                }
                if start == before {
                    break;
                }
            }
            for (usage, length, demand) in used() {
                excess -= room(usage, demand).min(0);
                match problem.resources[usage.resource].gaps {
                    Some(_) => profiles[usage.resource].ends.push((usage.place, start + length)),
                    None => profiles[usage.resource].add(start, length, demand),
                }
            }
            excess += (start - domain.hi()).max(0);
            network.effort += effort as Ticks;
            network.set(task.time, start.min(domain.hi()));
        }
        network.settle();
        excess
    }

    /// Moves a task to another place between its predecessors and its successors. Returns both places.
    fn shift(&mut self, random: &mut Rng) -> [usize; 2] {
        let from = random.usize(..self.list.len());
        let task = &self.problem.tasks[self.list[from]];
        let first = self.list[..from]
            .iter()
            .rposition(|&other| task.predecessors.iter().any(|own| own.0 == Some(other)))
            .map_or(0, |at| at + 1);
        let last = from + self.list[from + 1..].iter().take_while(|other| !task.successors.contains(other)).count();
        let to = random.usize(first..=last);
        let moved = self.list.remove(from);
        self.list.insert(to, moved);
        [from, to]
    }

    fn step(&mut self, record: &mut Record, random: &mut Rng) {
        let cost = self.network.cost();
        let choices = &self.problem.choices;
        let changes_choice = random.usize(..choices.len() + self.list.len()) < choices.len();
        for _ in 0..if changes_choice { random.usize(1..=2) } else { 0 } {
            let cell = choices[random.usize(..choices.len())];
            let domain = &self.problem.domains[cell];
            self.network.set(cell, domain.nth(random.u128(..domain.size())).unwrap_or(domain.lo()));
        }
        let [from, to] = if changes_choice && random.bool() { [0, 0] } else { self.shift(random) };
        let excess = self.decode();
        let rise = (self.network.cost() - cost) as f64;
        let change = rise + self.weight * (self.network.penalty_change + (excess - self.excess) as f64);
        if self.annealing.hottest == 0.0 && rise > 0.0 {
            // The first move that makes the cost worse gives its scale, and the runs refine that.
            self.annealing = Annealing::new(0.3 * rise, 0.03 * rise, 2000 * self.list.len() as Ticks);
            self.weight = self.weight.max(rise);
        }
        if rise > 0.0 {
            let hottest = &mut self.annealing.hottest;
            *hottest *= if rise > 3.0 * *hottest { 1.002 } else { 0.998 };
            self.annealing.coldest = *hottest / 10.0;
        }
        if !self.annealing.accepts(change, random) {
            let moved = self.list.remove(to);
            self.list.insert(from, moved);
            return self.network.undo();
        }
        self.network.commit();
        self.excess = excess;
        self.offer(record);
    }

    fn is_feasible(&self) -> bool {
        self.excess == 0 && self.network.violated.is_empty()
    }

    fn offer(&self, record: &mut Record) {
        if self.is_feasible() && record.is_beaten_by(self.network.cost()) {
            record.set(self.network.cost(), &self.network.values);
        }
    }
}

impl Method for TaskLists {
    fn run(&mut self, effort: Ticks, record: &mut Record, random: &mut Rng) -> (Ticks, u64) {
        let start = self.network.effort;
        let mut moves = 0;
        self.offer(record);
        while self.network.effort - start < effort {
            let before = self.network.effort;
            self.step(record, random);
            moves += 1;
            self.weight = (self.weight * if self.is_feasible() { 0.999 } else { 1.004 }).clamp(1e-3, 1e15);
            if self.annealing.hottest > 0.0
                && self.annealing.advance(self.network.effort - before)
                && record.cost.is_some()
            {
                self.adopt(&record.cells);
            }
        }
        (self.network.effort - start, moves)
    }

    fn adopt(&mut self, cells: &[i64]) {
        let tasks = &self.problem.tasks;
        let arcs: Vec<(usize, usize)> = tasks
            .iter()
            .enumerate()
            .flat_map(|(from, task)| task.successors.iter().map(move |&to| (from, to)))
            .collect();
        self.list = ordered(tasks.len(), &arcs, |task| cells[tasks[task].time]);
        self.problem.choices.iter().for_each(|&cell| self.network.set(cell, cells[cell]));
        self.excess = self.decode();
        self.network.commit();
    }

    fn duplicate(&self) -> Box<dyn Method> {
        Box::new(self.clone())
    }
}
