//! Tabu search for the least makespan, where each task needs one machine, which may be a choice.
//!
//! A move takes a task on a critical path, and inserts it elsewhere on its machine or on another. Its worth is estimated
//! from heads and tails (Mastrolilli and Gambardella, 2000; Balas and Vazacopoulos, 1998).

use super::structure::{Split, Structure};
use crate::local::method::{Method, Record};
use crate::local::terms::{Affine, Condition, Terms};
use cmodel_model::op::Op;
use cmodel_work::Ticks;
use fastrand::Rng;
use std::sync::Arc;

const NONE: usize = usize::MAX;
/// The tail of a task that the makespan does not depend on.
const NO_TAIL: i64 = i64::MIN / 4;
/// The slots for the pairs of tasks whose order is tabu.
const TABU_SLOTS: usize = 1 << 18;
/// The search restarts after so many moves that bring no better plan.
const PATIENCE: u32 = 5000;
/// A restart makes fewer random moves than this.
const MOST_SHAKES: usize = 20;

/// One way to do a task.
#[derive(Clone)]
struct Mode {
    /// The value of the task's choice.
    value: i64,
    machine: usize,
    /// Its place in the machine's gaps.
    usage: usize,
    length: i64,
    release: i64,
    /// The least time from its start to the end of everything.
    tail: i64,
    /// The lag to each of its successors.
    lags: Vec<i64>,
}

#[derive(Clone, Default)]
struct Task {
    time: usize,
    /// The cell that chooses its mode.
    choice: Option<usize>,
    latest: i64,
    modes: Vec<Mode>,
    successors: Vec<usize>,
    /// Each with this task's place among its successors.
    predecessors: Vec<(usize, usize)>,
}

struct Problem {
    tasks: Vec<Task>,
    /// For each machine that has gaps, those and how many usages it has.
    gaps: Vec<Option<(Arc<[i64]>, usize)>>,
    /// The cells that are not searched have their values here.
    cells: Vec<i64>,
    /// What is added to the makespan to give the cost.
    offset: i64,
}

#[derive(Clone)]
struct Plan {
    modes: Vec<usize>,
    sequences: Vec<Vec<usize>>,
    makespan: i64,
}

#[derive(Clone, Copy)]
struct Move {
    task: usize,
    mode: usize,
    /// In its new machine's sequence without the task.
    place: usize,
}

#[derive(Clone)]
pub struct Shop {
    problem: Arc<Problem>,
    plan: Plan,
    best: Plan,
    /// The best plan since the last restart.
    best_of_run: Plan,
    places: Vec<usize>,
    lengths: Vec<i64>,
    machines: Vec<usize>,
    heads: Vec<i64>,
    tails: Vec<i64>,
    /// The same by precedences alone.
    own_heads: Vec<i64>,
    own_tails: Vec<i64>,
    order: Vec<usize>,
    waiting: Vec<u32>,
    /// Until when one task may not come before another.
    tabu_orders: Vec<u32>,
    /// Until when a task may not have a mode.
    tabu_modes: Vec<Vec<u32>>,
    iteration: u32,
    idle: u32,
    scratch: Vec<(usize, i64)>,
    effort: Ticks,
}

/// The value of a sum for each value of a task's choice, which it fixes if the task has none yet. `None` if the sum
/// depends on anything else.
fn by_choice(terms: &mut Terms, sum: &Affine, choice: &mut Option<usize>) -> Option<impl Fn(usize) -> i64 + use<>> {
    let mut constant = sum.constant;
    let mut values = Vec::new();
    for &(expr, factor) in &sum.terms {
        let cell = terms.narrow_cell(expr)?;
        let table = terms.table(expr, cell);
        if let [(_, only)] = table[..] {
            constant += factor * only?;
            continue;
        } else if *choice.get_or_insert(cell) != cell {
            return None;
        }
        values.resize(table.len(), 0);
        for (value, (_, own)) in values.iter_mut().zip(table) {
            *value += factor * own?;
        }
    }
    Some(move |mode: usize| constant + values.get(mode).unwrap_or(&0))
}

/// The cost as a constant plus the latest of some starts, each with what follows it.
fn ends(terms: &mut Terms, structure: &Structure) -> Option<(i64, Vec<(usize, Affine)>)> {
    let cost = terms.expanded(&terms.cost);
    let [(expr, 1)] = cost.terms[..] else { return None };
    let node = &terms.exprs[expr];
    let mut ends = Vec::new();
    for &part in if node.op == Op::Max { &node.args[..] } else { std::slice::from_ref(&expr) } {
        let Split { times, rest } = structure.split(terms, &terms.affine(&[(part, 1)]))?;
        let [(task, 1)] = times[..] else { return None };
        ends.push((task, rest));
    }
    Some((cost.constant, ends))
}

impl Problem {
    fn of(terms: &mut Terms, structure: &Structure) -> Option<Problem> {
        // A bound on one time is left to the checker.
        let is_bound = |terms: &mut Terms, condition: &Condition| matches!(condition, Condition::Range { sum, .. } if structure.split(terms, sum).is_some_and(|split| split.times.len() == 1));
        if !structure.others.iter().all(|(condition, is_said)| *is_said || is_bound(terms, condition)) {
            return None;
        }
        let (offset, ends) = ends(terms, structure)?;
        let mut tasks: Vec<Task> = structure
            .times
            .iter()
            .map(|&time| Task { time, latest: terms.domains[time].hi(), ..Task::default() })
            .collect();
        let mut usages: Vec<Vec<_>> = tasks.iter().map(|_| Vec::new()).collect();
        for (machine, resource) in structure.resources.iter().enumerate() {
            resource.capacity.is_none().then_some(())?;
            for (at, usage) in resource.usages.iter().enumerate() {
                usages[usage.task].push((machine, at, by_choice(terms, &usage.length, &mut tasks[usage.task].choice)?));
            }
        }
        let [mut lags, mut releases, mut tails] =
            [(); 3].map(|()| tasks.iter().map(|_| Vec::new()).collect::<Vec<_>>());
        for precedence in &structure.precedences {
            let owner = precedence.from.unwrap_or(precedence.to);
            let lag = by_choice(terms, &precedence.lag, &mut tasks[owner].choice)?;
            let Some(from) = precedence.from else {
                releases[owner].push(lag);
                continue;
            };
            tasks[precedence.to].predecessors.push((from, lags[from].len()));
            tasks[from].successors.push(precedence.to);
            lags[from].push(lag);
        }
        for (task, rest) in &ends {
            tails[*task].push(by_choice(terms, rest, &mut tasks[*task].choice)?);
        }
        let mut is_taken = vec![false; terms.domains.len()];
        for (at, task) in tasks.iter_mut().enumerate() {
            if task.choice.is_some_and(|cell| std::mem::replace(&mut is_taken[cell], true)) {
                return None;
            }
            let values: Vec<i64> = task.choice.map_or(vec![0], |cell| terms.domains[cell].values().collect());
            for (mode, value) in values.into_iter().enumerate() {
                let mut used = usages[at]
                    .iter()
                    .map(|(machine, usage, length)| (*machine, *usage, length(mode)))
                    .filter(|own| own.2 > 0);
                let (machine, usage, length) = used.next().unwrap_or((NONE, 0, 0));
                used.next().is_none().then_some(())?;
                task.modes.push(Mode {
                    value,
                    machine,
                    usage,
                    length,
                    release: releases[at]
                        .iter()
                        .map(|release| release(mode))
                        .fold(terms.domains[task.time].lo(), i64::max),
                    tail: tails[at].iter().map(|tail| tail(mode)).fold(NO_TAIL, i64::max),
                    lags: lags[at].iter().map(|lag| lag(mode)).collect(),
                });
            }
        }
        let gaps =
            structure.resources.iter().map(|resource| Some((resource.gaps.clone()?, resource.usages.len()))).collect();
        Some(Problem { tasks, gaps, cells: terms.domains.iter().map(|domain| domain.lo()).collect(), offset })
    }

    #[inline]
    fn gap(&self, first: &Mode, second: &Mode) -> i64 {
        self.gaps[first.machine].as_ref().map_or(0, |(gaps, usages)| gaps[first.usage * usages + second.usage])
    }

    /// Again and again, of the tasks whose predecessors are placed, places the one that can end first. `None` if the
    /// precedences have a cycle.
    fn dispatched(&self) -> Option<Plan> {
        let count = self.tasks.len();
        let mut plan = Plan { modes: vec![0; count], sequences: vec![Vec::new(); self.gaps.len()], makespan: i64::MAX };
        let mut waiting: Vec<usize> = self.tasks.iter().map(|task| task.predecessors.len()).collect();
        let mut ready: Vec<usize> = (0..count).filter(|&task| waiting[task] == 0).collect();
        let mut earliest = vec![i64::MIN; count];
        let mut free_at = vec![i64::MIN; self.gaps.len()];
        for _ in 0..count {
            let options =
                ready.iter().enumerate().take(200).flat_map(|(at, &task)| {
                    self.tasks[task].modes.iter().enumerate().map(move |mode| (at, task, mode))
                });
            let timed = options.map(|(at, task, (number, mode))| {
                let start =
                    earliest[task].max(mode.release).max(free_at.get(mode.machine).copied().unwrap_or(i64::MIN));
                (2 * start + mode.length, start, at, number)
            });
            let (_, start, at, number) = timed.min()?;
            let task = ready.swap_remove(at);
            let mode = &self.tasks[task].modes[number];
            plan.modes[task] = number;
            if mode.machine != NONE {
                plan.sequences[mode.machine].push(task);
                free_at[mode.machine] = start + mode.length;
            }
            for (&later, lag) in self.tasks[task].successors.iter().zip(&mode.lags) {
                earliest[later] = earliest[later].max(start + lag);
                waiting[later] -= 1;
                ready.extend((waiting[later] == 0).then_some(later));
            }
        }
        Some(plan)
    }
}

impl Shop {
    /// `None` unless the model is such a shop.
    pub fn new(terms: &mut Terms, structure: &Structure) -> Option<Shop> {
        let problem = Problem::of(terms, structure)?;
        let plan = problem.dispatched()?;
        let count = problem.tasks.len();
        let mut shop = Shop {
            tabu_modes: problem.tasks.iter().map(|task| vec![0; task.modes.len()]).collect(),
            problem: problem.into(),
            best: plan.clone(),
            best_of_run: plan.clone(),
            plan: plan.clone(),
            places: vec![0; count],
            lengths: vec![0; count],
            machines: vec![0; count],
            heads: vec![0; count],
            tails: vec![0; count],
            own_heads: vec![0; count],
            own_tails: vec![0; count],
            order: Vec::new(),
            waiting: vec![0; count],
            tabu_orders: vec![0; TABU_SLOTS.min((count * count).next_power_of_two())],
            iteration: 0,
            idle: 0,
            scratch: Vec::new(),
            effort: 0,
        };
        shop.load(plan);
        Some(shop)
    }

    #[inline]
    fn mode(&self, task: usize) -> &Mode {
        &self.problem.tasks[task].modes[self.plan.modes[task]]
    }

    /// The least time between the starts of two tasks that follow each other on a machine.
    #[inline]
    fn spacing(&self, first: usize, second: usize) -> i64 {
        let has_gaps = self.problem.gaps[self.machines[first]].is_some();
        self.lengths[first] + if has_gaps { self.problem.gap(self.mode(first), self.mode(second)) } else { 0 }
    }

    #[inline]
    fn beside(&self, task: usize, offset: isize) -> Option<usize> {
        self.plan.sequences.get(self.machines[task])?.get(self.places[task].wrapping_add_signed(offset)).copied()
    }

    fn load(&mut self, plan: Plan) -> bool {
        self.plan = plan;
        for task in 0..self.places.len() {
            self.lengths[task] = self.mode(task).length;
            self.machines[task] = self.mode(task).machine;
        }
        (0..self.plan.sequences.len()).for_each(|machine| self.number(machine));
        self.schedule()
    }

    fn number(&mut self, machine: usize) {
        for (place, &task) in self.plan.sequences.get(machine).into_iter().flatten().enumerate() {
            self.places[task] = place;
        }
    }

    /// Works out the heads, the tails and the makespan. False if the orders make a cycle.
    fn schedule(&mut self) -> bool {
        let problem = self.problem.clone();
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        for (task, own) in problem.tasks.iter().enumerate() {
            self.waiting[task] =
                own.predecessors.len() as u32 + u32::from(self.machines[task] != NONE && self.places[task] > 0);
            self.own_heads[task] = own.modes[self.plan.modes[task]].release;
            if self.waiting[task] == 0 {
                order.push(task);
            }
        }
        let mut done = 0;
        while let Some(&task) = order.get(done) {
            done += 1;
            let own = &problem.tasks[task];
            let head = self.own_heads[task]
                .max(self.beside(task, -1).map_or(i64::MIN, |before| self.heads[before] + self.spacing(before, task)));
            self.heads[task] = head;
            for (&later, lag) in own.successors.iter().zip(&own.modes[self.plan.modes[task]].lags) {
                self.own_heads[later] = self.own_heads[later].max(head + lag);
            }
            for later in own.successors.iter().copied().chain(self.beside(task, 1)) {
                self.waiting[later] -= 1;
                if self.waiting[later] == 0 {
                    order.push(later);
                }
            }
        }
        self.plan.makespan = i64::MIN;
        for &task in order.iter().rev() {
            self.own_tails[task] = self.tail_in(task, &problem.tasks[task].modes[self.plan.modes[task]]);
            let by_machine =
                self.beside(task, 1).map_or(NO_TAIL, |after| self.spacing(task, after) + self.tails[after]);
            self.tails[task] = self.own_tails[task].max(by_machine);
            self.plan.makespan = self.plan.makespan.max(self.heads[task] + self.tails[task]);
        }
        self.effort += 10 * problem.tasks.len() as Ticks;
        self.order = order;
        done == problem.tasks.len()
    }

    /// A task's tail by its precedences alone, if it had this mode.
    #[inline]
    fn tail_in(&self, task: usize, mode: &Mode) -> i64 {
        self.problem.tasks[task]
            .successors
            .iter()
            .zip(&mode.lags)
            .fold(mode.tail, |tail, (&later, lag)| tail.max(lag + self.tails[later]))
    }

    /// From its end to its start.
    fn critical_path(&self, random: &mut Rng) -> Vec<usize> {
        let is_last = |&task: &usize| self.heads[task] + self.mode(task).tail == self.plan.makespan;
        let mut task = random.choice((0..self.heads.len()).filter(is_last).collect::<Vec<_>>());
        let mut path = Vec::new();
        while let Some(own) = task {
            path.push(own);
            let by_machine = self
                .beside(own, -1)
                .filter(|&before| self.heads[before] + self.spacing(before, own) == self.heads[own]);
            let is_tight =
                |&&(before, at): &&(usize, usize)| self.heads[before] + self.mode(before).lags[at] == self.heads[own];
            let mut seen = 0;
            task = None;
            for before in
                self.problem.tasks[own].predecessors.iter().filter(is_tight).map(|pair| pair.0).chain(by_machine)
            {
                seen += 1;
                if seen == 1 || random.usize(..seen) == 0 {
                    task = Some(before);
                }
            }
        }
        path
    }

    fn slot(&self, first: usize, second: usize) -> usize {
        (first * self.places.len() + second) & (self.tabu_orders.len() - 1)
    }

    /// For a task that moves to another place on its machine: the longest path through what it passes, and whether an
    /// order that it makes is tabu. `None` if it may make a cycle.
    fn estimate_shift(&mut self, task: usize, place: usize) -> Option<(i64, bool)> {
        let sequence = &self.plan.sequences[self.machines[task]];
        let from = self.places[task];
        let other = sequence[place];
        let own = &self.problem.tasks[task];
        // Along a path, heads never fall and tails never rise.
        let may_lead = |a: usize, b: usize| {
            a == b
                || self.heads[a] + self.lengths[a] <= self.heads[b] && self.tails[a] >= self.tails[b] + self.lengths[a]
        };
        let is_cyclic = if place > from {
            own.successors.iter().any(|&later| may_lead(later, other))
        } else {
            own.predecessors.iter().any(|&(earlier, _)| may_lead(other, earlier))
        };
        if is_cyclic {
            return None;
        }
        let (first, last) = (from.min(place), from.max(place));
        let mut shifted = std::mem::take(&mut self.scratch);
        shifted.clear();
        shifted.extend(sequence[first..=last].iter().map(|&own| (own, 0)));
        if place > from {
            shifted.rotate_left(1)
        } else {
            shifted.rotate_right(1)
        }
        let slot = |own: usize| if place > from { self.slot(own, task) } else { self.slot(task, own) };
        let is_tabu = shifted.iter().any(|&(own, _)| own != task && self.tabu_orders[slot(own)] > self.iteration);
        let mut before = first.checked_sub(1).map(|at| (sequence[at], self.heads[sequence[at]]));
        for (own, head) in &mut shifted {
            *head =
                self.own_heads[*own].max(before.map_or(i64::MIN, |(earlier, head)| head + self.spacing(earlier, *own)));
            before = Some((*own, *head));
        }
        let mut after = sequence.get(last + 1).map(|&later| (later, self.tails[later]));
        let mut longest = i64::MIN;
        for &(own, head) in shifted.iter().rev() {
            let tail = self.own_tails[own].max(after.map_or(NO_TAIL, |(later, tail)| self.spacing(own, later) + tail));
            longest = longest.max(head + tail);
            after = Some((own, tail));
        }
        self.effort += 8 + 3 * shifted.len() as Ticks;
        self.scratch = shifted;
        Some((longest, is_tabu))
    }

    /// The best place for a task in another mode, and the longest path through it there.
    fn estimate_change(&mut self, task: usize, number: usize) -> (i64, usize) {
        let mode = &self.problem.tasks[task].modes[number];
        let by_predecessors = self.problem.tasks[task]
            .predecessors
            .iter()
            .map(|&(earlier, at)| self.heads[earlier] + self.mode(earlier).lags[at]);
        let head = by_predecessors.fold(mode.release, i64::max);
        let tail = self.tail_in(task, mode);
        let Some(sequence) = self.plan.sequences.get(mode.machine) else { return (head + tail, 0) };
        let is_same = mode.machine == self.machines[task];
        let at = |place: usize| sequence.get(place + usize::from(is_same && place >= self.places[task])).copied();
        // Between these two places no cycle can arise, and there is a best place.
        let ends_in_time = sequence.partition_point(|&other| self.heads[other] + self.lengths[other] <= head);
        let is_urgent = sequence.partition_point(|&other| self.tails[other] > tail - mode.length);
        let places = if is_same {
            self.places[task]..=self.places[task]
        } else {
            ends_in_time.min(is_urgent)..=ends_in_time.max(is_urgent)
        };
        let through = |place: usize| {
            let before = place.checked_sub(1).and_then(at);
            let head = head.max(before.map_or(i64::MIN, |other| {
                self.heads[other] + self.lengths[other] + self.problem.gap(self.mode(other), mode)
            }));
            let tail =
                tail.max(at(place).map_or(NO_TAIL, |other| {
                    mode.length + self.problem.gap(mode, self.mode(other)) + self.tails[other]
                }));
            (head + tail, place)
        };
        let best = places.clone().map(through).min().unwrap_or_default();
        self.effort += 16 + 2 * places.count() as Ticks;
        best
    }

    /// The best move that is not tabu, or else any. Also returns how many there are.
    fn choose(&mut self, path: &[usize], is_random: bool, random: &mut Rng) -> (Option<Move>, u64) {
        let mut best = None;
        let mut any = None;
        let mut count = 0;
        let record = self.best_of_run.makespan;
        let mut consider = |own: Move, estimate: i64, growth: i64, is_tabu: bool| {
            count += 1;
            if random.u64(..count) == 0 {
                any = Some(own);
            }
            let key = (estimate, growth);
            if (!is_tabu || estimate < record) && best.is_none_or(|(known, _, _)| key <= known) {
                let draw = random.u32(..);
                if best.is_none_or(|(known, tie, _)| (key, draw) < (known, tie)) {
                    best = Some((key, draw, own));
                }
            }
        };
        let machines = std::mem::take(&mut self.machines);
        let blocks: Vec<&[usize]> =
            path.chunk_by(|&a, &b| machines[a] == machines[b] && self.places[a] == self.places[b] + 1).collect();
        self.machines = machines;
        for block in blocks {
            let ends = [block[0], block[block.len() - 1]];
            for &task in block {
                let mode = self.plan.modes[task];
                for &other in if ends.contains(&task) { block } else { &ends[..] } {
                    let place = self.places[other];
                    if other != task
                        && let Some((estimate, is_tabu)) = self.estimate_shift(task, place)
                    {
                        consider(Move { task, mode, place }, estimate, 0, is_tabu);
                    }
                }
                for number in (0..self.tabu_modes[task].len()).filter(|&number| number != mode) {
                    let (estimate, place) = self.estimate_change(task, number);
                    let growth = self.problem.tasks[task].modes[number].length - self.lengths[task];
                    consider(
                        Move { task, mode: number, place },
                        estimate,
                        growth,
                        self.tabu_modes[task][number] > self.iteration,
                    );
                }
            }
        }
        (best.map(|(.., own)| own).filter(|_| !is_random).or(any), count)
    }

    /// Returns the move that takes it back.
    fn apply(&mut self, Move { task, mode, place }: Move) -> Move {
        let back = Move { task, mode: self.plan.modes[task], place: self.places[task] };
        if let Some(sequence) = self.plan.sequences.get_mut(self.machines[task]) {
            sequence.remove(back.place);
        }
        self.number(self.machines[task]);
        self.plan.modes[task] = mode;
        self.lengths[task] = self.mode(task).length;
        self.machines[task] = self.mode(task).machine;
        if let Some(sequence) = self.plan.sequences.get_mut(self.machines[task]) {
            sequence.insert(place, task);
        }
        self.number(self.machines[task]);
        back
    }

    /// Returns how many moves it has estimated.
    fn step(&mut self, is_random: bool, random: &mut Rng) -> u64 {
        self.iteration += 1;
        let path = self.critical_path(random);
        self.effort += 40 + self.heads.len() as Ticks + 8 * path.len() as Ticks;
        let (Some(own), count) = self.choose(&path, is_random, random) else { return 0 };
        let back = self.apply(own);
        let is_acyclic = self.schedule();
        // After a cycle it is the move itself that is tabu, and otherwise its reversal.
        let (own, back) = if is_acyclic { (own, back) } else { (back, self.apply(back)) };
        if !is_acyclic {
            self.schedule();
        }
        let base = 3 + path.len() as u32 / 7;
        let tenure = base + random.u32(..=base);
        if own.mode != back.mode {
            self.tabu_modes[own.task][back.mode] = self.iteration + 2 * tenure;
            return count;
        }
        for place in own.place.min(back.place)..=own.place.max(back.place) {
            let other = self.plan.sequences[self.machines[own.task]][place];
            let slot = if own.place > back.place { self.slot(own.task, other) } else { self.slot(other, own.task) };
            self.tabu_orders[slot] = self.iteration + tenure;
        }
        count
    }

    /// Goes back to the latest of the best plans, and shakes it.
    fn restart(&mut self, random: &mut Rng) {
        if self.best_of_run.makespan <= self.best.makespan {
            self.best = self.best_of_run.clone();
        }
        self.load(self.best.clone());
        for _ in 0..random.usize(2..MOST_SHAKES) {
            self.step(true, random);
        }
        self.best_of_run = self.plan.clone();
        self.idle = 0;
        if self.iteration > u32::MAX / 2 {
            self.iteration = 0;
            self.tabu_orders.fill(0);
            self.tabu_modes.iter_mut().for_each(|modes| modes.fill(0));
        }
    }

    fn offer(&self, record: &mut Record) {
        let problem = &*self.problem;
        let cost = self.plan.makespan + problem.offset;
        if record.is_beaten_by(cost) && problem.tasks.iter().zip(&self.heads).all(|(task, &head)| head <= task.latest) {
            record.set(cost, &problem.cells);
            for (at, task) in problem.tasks.iter().enumerate() {
                record.cells[task.time] = self.heads[at];
                if let Some(cell) = task.choice {
                    record.cells[cell] = self.mode(at).value;
                }
            }
        }
    }
}

impl Method for Shop {
    fn run(&mut self, effort: Ticks, record: &mut Record, random: &mut Rng) -> (Ticks, u64) {
        let start = self.effort;
        let mut moves = 0;
        self.offer(record);
        while self.effort - start < effort {
            moves += self.step(false, random);
            self.idle += 1;
            if self.plan.makespan <= self.best_of_run.makespan {
                self.idle *= u32::from(self.plan.makespan == self.best_of_run.makespan);
                self.best_of_run.clone_from(&self.plan);
                self.offer(record);
            }
            if self.idle > PATIENCE {
                self.restart(random);
            }
        }
        (self.effort - start, moves)
    }

    fn adopt(&mut self, cells: &[i64]) {
        let problem = self.problem.clone();
        let mode = |task: &Task| {
            task.modes.iter().position(|mode| task.choice.is_none_or(|cell| cells[cell] == mode.value)).unwrap_or(0)
        };
        let mut plan = Plan {
            modes: problem.tasks.iter().map(mode).collect(),
            sequences: vec![Vec::new(); problem.gaps.len()],
            makespan: 0,
        };
        for (at, task) in problem.tasks.iter().enumerate() {
            plan.sequences
                .get_mut(task.modes[plan.modes[at]].machine)
                .into_iter()
                .for_each(|sequence| sequence.push(at));
        }
        plan.sequences.iter_mut().for_each(|sequence| sequence.sort_by_key(|&task| cells[problem.tasks[task].time]));
        let own = self.plan.clone();
        if self.load(plan) {
            self.best = self.plan.clone();
            self.best_of_run = self.plan.clone();
            self.idle = 0;
        } else {
            self.load(own);
        }
    }

    fn duplicate(&self) -> Box<dyn Method> {
        Box::new(self.clone())
    }
}
