//! Ruin and recreate under simulated annealing: remove a few strings of stops that lie near each other, and insert each
//! stop where it costs least (Christiaens and Vanden Berghe, 2020).
//!
//! Each stop knows its level of every resource, and the most that the rest of its route allows there. So a place is
//! tested in constant time.

use super::structure::{BARRED, Structure};
use crate::local::method::{Annealing, Method, Record};
use crate::local::network::{Compiler, Network};
use crate::local::terms::Terms;
use cmodel_model::domain::Domain;
use cmodel_work::Ticks;
use fastrand::Rng;
use std::sync::Arc;

const MEAN_REMOVED: usize = 10;
const LONGEST_STRING: usize = 10;
/// A stop is first tried beside so many of its nearest.
const NEIGHBOURS: usize = 24;
/// One place in so many is passed over, so that the same removal need not give the same routes.
const BLINK: u32 = 100;
/// On a large map, so many moves in a row stay in one district, whose distances then stay in the processor's cache.
const MOVES_PER_DISTRICT: u32 = 300;
const ABSENT: usize = usize::MAX;

struct Problem {
    structure: Structure,
    /// Row by row, where the arcs have no costs to go by, as when the longest route is to be short.
    lengths: Option<Vec<i64>>,
    /// For each customer, the others from the nearest on.
    nearest: Vec<Vec<u32>>,
    /// The free cells that the routes do not settle, with their domains.
    choices: Vec<(usize, Domain)>,
}

/// A route's place before the stop at this position, or at its end.
#[derive(Clone, Copy)]
struct Place {
    route: usize,
    position: usize,
    cost: i64,
}

#[derive(Clone)]
pub struct Routes {
    problem: Arc<Problem>,
    /// Each with its two ends.
    routes: Vec<Vec<usize>>,
    /// For each route, the cost of its arcs, and `BARRED` more if it breaks a limit.
    route_costs: Vec<i64>,
    absent: Vec<usize>,
    /// For each customer, its route and its position there.
    homes: Vec<(usize, usize)>,
    /// For each customer and resource: its level, and the most that it may be.
    levels: Vec<[i64; 2]>,
    /// The routes that this move has changed, as they were.
    saved: Vec<(usize, Vec<usize>)>,
    /// The routes that have no customer. Of those from one depot, only the last is tried.
    empty: Vec<usize>,
    /// Of the routes and the absent stops.
    cost: i64,
    /// It judges what the structure does not say, if there is any such thing.
    network: Option<Network>,
    cells: Vec<i64>,
    /// The cost of one unit of the network's violations.
    weight: f64,
    /// The stop at the centre of the district that the moves are in.
    district: usize,
    annealing: Annealing,
    effort: Ticks,
}

impl Problem {
    #[inline(always)]
    fn cost(&self, from: usize, to: usize) -> i64 {
        self.structure.costs[from * self.structure.next.len() + to]
    }

    /// What an insertion goes by.
    #[inline(always)]
    fn length(&self, from: usize, to: usize) -> i64 {
        self.lengths.as_ref().unwrap_or(&self.structure.costs)[from * self.structure.next.len() + to]
    }

    /// How badly one stop goes after another: by the cost, and by any wait or overrun of a resource.
    fn remoteness(&self, from: usize, to: usize) -> i64 {
        let count = self.structure.next.len();
        let of_resource = |resource: &super::structure::Resource| {
            let step = resource.steps[from * count + to].max(0);
            let wait = resource.least[to].saturating_sub(resource.most[from]).saturating_sub(step).max(0);
            let overrun = (resource.least[from] + step).saturating_sub(resource.most[to]).max(0);
            (wait / 5 + overrun).min(BARRED)
        };
        self.length(from, to) + self.structure.resources.iter().map(of_resource).sum::<i64>()
    }
}

impl Routes {
    pub fn new(terms: &mut Terms, random: &mut Rng) -> Option<Routes> {
        let structure = Structure::of(terms)?;
        let count = structure.next.len();
        structure.customers.first().and(structure.ends.first())?;
        let mut is_settled = vec![false; terms.domains.len()];
        structure
            .next
            .iter()
            .chain(structure.resources.iter().flat_map(|resource| &resource.cells))
            .flatten()
            .for_each(|&cell| is_settled[cell] = true);
        let choices = (0..is_settled.len())
            .filter(|&cell| terms.is_free(cell) && !is_settled[cell])
            .map(|cell| (cell, terms.domains[cell].clone()))
            .collect();
        let mut cells: Vec<i64> = terms.domains.iter().map(Domain::lo).collect();
        if let (true, Some(cell)) = (structure.has_depot, structure.next[structure.ends[0][0]]) {
            cells[cell] = Some(structure.ends[0][0] as i64 + 1).filter(|&depot| terms.domains[cell].contains(depot))?;
        }
        let mut network = None;
        if !structure.other_conditions.is_empty() || !structure.other_cost.terms.is_empty() {
            let mut compiler = Compiler::new(terms);
            structure.other_conditions.iter().for_each(|condition| compiler.require(condition));
            network = Some(compiler.finish(&structure.other_cost)?);
        }
        let mut problem = Problem {
            lengths: structure.lengths_in_the_cost(terms),
            structure,
            nearest: vec![Vec::new(); count],
            choices,
        };
        for &stop in &problem.structure.customers {
            let mut others: Vec<u32> = problem.structure.customers.iter().map(|&other| other as u32).collect();
            others.sort_by_cached_key(|&other| {
                (
                    other as usize != stop,
                    problem.remoteness(stop, other as usize).min(problem.remoteness(other as usize, stop)),
                )
            });
            others.truncate(8 * NEIGHBOURS);
            problem.nearest[stop] = others;
        }
        let structure = &problem.structure;
        let mut search = Routes {
            routes: Vec::new(),
            route_costs: Vec::new(),
            absent: Vec::new(),
            homes: vec![(ABSENT, 0); count],
            levels: vec![[0; 2]; count * structure.resources.len()],
            saved: Vec::new(),
            empty: Vec::new(),
            cost: 0,
            network,
            cells,
            weight: 1.0,
            district: structure.customers[0],
            annealing: Annealing::new(1.0, 1.0, 1),
            effort: 0,
            problem: problem.into(),
        };
        search.load(search.problem.structure.ends.iter().map(|ends| ends.to_vec()).collect());
        search.recreate(random);
        search.saved.clear();
        search.judge();
        search.network.iter_mut().for_each(Network::commit);
        let problem = &search.problem;
        let arcs = search
            .routes
            .iter()
            .flat_map(|route| route.windows(2))
            .map(|arc| problem.cost(arc[0], arc[1]).abs())
            .filter(|&cost| cost < BARRED);
        let total = arcs.sum::<i64>()
            + search
                .network
                .as_ref()
                .map_or(0, |network| (network.cost() - problem.structure.other_cost.constant).abs());
        let scale = (total as f64 / count as f64).max(1.0);
        search.annealing = Annealing::new(scale, scale / 50.0, 40_000 * count as Ticks);
        search.weight = 10.0 * scale;
        Some(search)
    }

    fn load(&mut self, routes: Vec<Vec<usize>>) {
        self.homes.fill((ABSENT, 0));
        self.route_costs = vec![0; routes.len()];
        self.routes = routes;
        self.cost = 0;
        self.empty.clear();
        (0..self.routes.len()).rev().for_each(|route| self.refresh(route));
        self.absent =
            self.problem.structure.customers.iter().copied().filter(|&stop| self.homes[stop].0 == ABSENT).collect();
        self.cost += self.cost_of_absent();
    }

    fn cost_of_absent(&self) -> i64 {
        self.absent.iter().map(|&stop| self.problem.cost(stop, stop)).sum()
    }

    /// Works out all that follows from a route's stops.
    fn refresh(&mut self, number: usize) {
        let Routes { problem, routes, homes, levels, .. } = self;
        let route = &routes[number][..];
        let resources = &problem.structure.resources;
        let count = homes.len();
        let last = route.len() - 1;
        let mut cost: i64 = route.windows(2).map(|arc| problem.cost(arc[0], arc[1])).sum();
        (1..last).for_each(|position| homes[route[position]] = (number, position));
        let mut is_within = true;
        for (at, resource) in resources.iter().enumerate() {
            let mut level = resource.least[route[0]];
            for arc in route[..last].windows(2) {
                level = resource.least[arc[1]].max(level + resource.steps[arc[0] * count + arc[1]]);
                levels[arc[1] * resources.len() + at][0] = level;
            }
            let mut most = resource.most_at_last[route[last - 1]];
            for arc in route[..last].windows(2).rev() {
                most = most.min(resource.most[arc[1]]);
                let own = &mut levels[arc[1] * resources.len() + at];
                own[1] = most;
                is_within &= own[0] <= most;
                most -= resource.steps[arc[0] * count + arc[1]];
            }
        }
        cost += if is_within { 0 } else { BARRED };
        self.effort += 8 + (route.len() * (1 + 2 * resources.len())) as Ticks;
        self.cost += cost - std::mem::replace(&mut self.route_costs[number], cost);
        match (last == 1, self.empty.iter().rposition(|&own| own == number)) {
            (true, None) => self.empty.push(number),
            (false, Some(at)) => _ = self.empty.remove(at),
            _ => {}
        }
    }

    fn save(&mut self, route: usize) {
        if self.saved.iter().all(|own| own.0 != route) {
            self.saved.push((route, self.routes[route].clone()));
        }
    }

    fn centre_of_ruin(&mut self, random: &mut Rng) -> usize {
        let customers = &self.problem.structure.customers;
        let any = customers[random.usize(..customers.len())];
        if customers.len() <= 8 * NEIGHBOURS {
            return any;
        }
        if random.u32(..MOVES_PER_DISTRICT) == 0 {
            self.district = any;
        }
        self.problem.nearest[self.district][random.usize(..NEIGHBOURS)] as usize
    }

    fn ruin(&mut self, random: &mut Rng) {
        let problem = self.problem.clone();
        let customers = &problem.structure.customers;
        let used = (self.routes.len() - self.empty.len()).max(1);
        let longest = LONGEST_STRING.min(customers.len() / used).max(1);
        let strings = 1 + (random.f64() * (4.0 * MEAN_REMOVED as f64 / (1 + longest) as f64 - 1.0)) as usize;
        let mut removed = 0;
        for &stop in &problem.nearest[self.centre_of_ruin(random)] {
            let (route, position) = self.homes[stop as usize];
            // With few routes, one may lose several strings.
            if route == ABSENT || used > strings && self.saved.iter().any(|own| own.0 == route) {
                continue;
            }
            self.save(route);
            let stops = &mut self.routes[route];
            let size = stops.len() - 2;
            let length = random.usize(1..=size.min(longest));
            // Half of the strings keep some stops in their middle.
            let kept = if length > 1 && length < size && random.bool() {
                1 + random.usize(..size - length).min(random.usize(..=2 * longest))
            } else {
                0
            };
            let span = length + kept;
            let first = random.usize(position.saturating_sub(span - 1).max(1)..=position.min(size + 1 - span));
            let before_kept = if kept > 0 { random.usize(1..length) } else { length };
            for part in [first + before_kept + kept..first + span, first..first + before_kept] {
                for stop in stops.drain(part) {
                    self.homes[stop].0 = ABSENT;
                    self.absent.push(stop);
                    self.cost += problem.cost(stop, stop);
                }
            }
            self.refresh(route);
            removed += 1;
            if removed == strings {
                break;
            }
        }
    }

    /// Keeps this place for a stop if it is better than the best so far, and breaks no limit.
    #[inline(always)]
    fn try_place(&self, stop: usize, route: usize, position: usize, best: &mut Place, random: &mut Rng) {
        let problem = &*self.problem;
        let stops = &self.routes[route];
        let (before, after) = (stops[position - 1], stops[position]);
        let cost = problem.length(before, stop) + problem.length(stop, after) - problem.length(before, after);
        if cost >= best.cost {
            return;
        }
        let resources = &problem.structure.resources;
        let count = self.homes.len();
        for (at, resource) in resources.iter().enumerate() {
            let earlier =
                if position == 1 { resource.least[before] } else { self.levels[before * resources.len() + at][0] };
            let level = resource.least[stop].max(earlier + resource.steps[before * count + stop]);
            let most = match position + 1 == stops.len() {
                true => resource.most_at_last[stop],
                false => self.levels[after * resources.len() + at][1] - resource.steps[stop * count + after],
            };
            if level > most.min(resource.most[stop]) {
                return;
            }
        }
        if random.u32(..BLINK) != 0 {
            *best = Place { route, position, cost };
        }
    }

    fn best_place(&mut self, stop: usize, random: &mut Rng) -> Place {
        let mut best = Place { route: ABSENT, position: 0, cost: self.problem.cost(stop, stop) };
        let mut tried = 0;
        for (rank, &other) in self.problem.nearest[stop].iter().enumerate() {
            if rank >= NEIGHBOURS && best.route != ABSENT {
                break;
            } else if let (route @ ..ABSENT, position) = self.homes[other as usize] {
                self.try_place(stop, route, position, &mut best, random);
                self.try_place(stop, route, position + 1, &mut best, random);
                tried += 2;
            }
        }
        // The depot is near every stop, in that any may start or end a route.
        let few_routes = self.routes.len() - self.empty.len() <= 2 * NEIGHBOURS;
        for (route, stops) in self
            .routes
            .iter()
            .enumerate()
            .take(if few_routes { 4 * NEIGHBOURS } else { 0 })
            .filter(|(_, stops)| stops.len() > 2)
        {
            self.try_place(stop, route, 1, &mut best, random);
            self.try_place(stop, route, stops.len() - 1, &mut best, random);
            tried += 2;
        }
        for &route in self.empty.iter().rev().take(if self.problem.structure.has_depot { 1 } else { 3 }) {
            self.try_place(stop, route, 1, &mut best, random);
        }
        if best.route == ABSENT && best.cost == BARRED && self.homes.len() > 8 * NEIGHBOURS {
            for (route, stops) in self.routes.iter().enumerate() {
                (1..stops.len()).for_each(|position| self.try_place(stop, route, position, &mut best, random));
            }
            tried += self.homes.len();
        }
        self.effort += 20 + 2 * tried as Ticks;
        best
    }

    fn recreate(&mut self, random: &mut Rng) {
        let problem = self.problem.clone();
        let structure = &problem.structure;
        let mut stops = std::mem::take(&mut self.absent);
        let depot = structure.ends[0][0];
        let from_depot = |stop: usize| problem.cost(depot, stop) + problem.cost(stop, depot);
        random.shuffle(&mut stops);
        match (random.u8(..12), random.choice(&structure.resources)) {
            (0 | 1, _) => stops.sort_by_key(|&stop| -from_depot(stop)),
            (2, _) => stops.sort_by_key(|&stop| from_depot(stop)),
            (3..=5, Some(resource)) => stops.sort_by_key(|&stop| {
                resource.most[stop].saturating_sub(resource.least[stop])
                    - resource.steps[depot * self.homes.len() + stop].max(0)
            }),
            (6, Some(resource)) => stops.sort_by_key(|&stop| resource.least[stop]),
            (7, Some(resource)) => stops.sort_by_key(|&stop| -resource.most[stop]),
            _ => {}
        }
        // The network's part of the cost is unknown here, so some moves open a route that the arcs alone would not.
        let mut opens_route = random.u8(..if self.network.is_some() { 8 } else { 30 }) == 0;
        for stop in stops {
            let mut place = Place { route: ABSENT, position: 0, cost: BARRED };
            if let Some(&route) = self.empty.last().filter(|_| std::mem::take(&mut opens_route)) {
                self.try_place(stop, route, 1, &mut place, random);
            }
            let Place { route, position, .. } =
                if place.route == ABSENT { self.best_place(stop, random) } else { place };
            if route == ABSENT {
                self.absent.push(stop);
                continue;
            }
            self.save(route);
            self.routes[route].insert(position, stop);
            self.cost -= problem.cost(stop, stop);
            self.refresh(route);
        }
    }

    fn is_complete(&self) -> bool {
        self.cost < BARRED / 2
    }

    /// The cells for routes that are complete.
    fn write_cells(&mut self) {
        let structure = &self.problem.structure;
        let arcs = self
            .routes
            .iter()
            .flat_map(|route| route[usize::from(structure.has_depot)..].windows(2).map(|arc| (arc[0], arc[1])));
        for (from, to) in arcs.chain(self.absent.iter().map(|&stop| (stop, stop))) {
            structure.next[from].into_iter().for_each(|cell| self.cells[cell] = to as i64 + 1);
        }
        for (at, resource) in structure.resources.iter().enumerate() {
            for (stop, cell) in resource.cells.iter().enumerate().filter_map(|(stop, &cell)| Some((stop, cell?))) {
                let is_visited = self.homes[stop].0 != ABSENT;
                self.cells[cell] = if is_visited {
                    self.levels[stop * structure.resources.len() + at][0]
                } else {
                    resource.least[stop]
                };
            }
        }
        self.effort += self.cells.len() as Ticks;
    }

    /// Brings the network up to date without a commit, and returns by how much its cost and penalty have risen.
    fn judge(&mut self) -> f64 {
        if self.network.is_none() || !self.is_complete() {
            return 0.0;
        }
        self.write_cells();
        let Some(network) = &mut self.network else { return 0.0 };
        let cost = network.cost();
        self.cells.iter().enumerate().for_each(|(cell, &value)| network.set(cell, value));
        network.settle();
        self.effort += std::mem::take(&mut network.effort);
        (network.cost() - cost) as f64 + self.weight * network.penalty_change
    }

    fn step(&mut self, record: &mut Record, random: &mut Rng) {
        let problem = self.problem.clone();
        let cost = self.cost;
        let absent = self.absent.clone();
        let choice = random.choice(&problem.choices).filter(|_| random.bool());
        let old_choice = choice.map(|(cell, domain)| {
            (*cell, std::mem::replace(&mut self.cells[*cell], domain.nth(random.u128(..domain.size())).unwrap_or(0)))
        });
        if choice.is_none() || random.bool() {
            self.ruin(random);
            self.recreate(random);
        }
        self.effort += 100;
        let change = (self.cost - cost) as f64 + self.judge();
        if self.annealing.accepts(change, random) {
            self.saved.clear();
            self.network.iter_mut().for_each(Network::commit);
            return self.offer(record);
        }
        self.network.iter_mut().for_each(Network::undo);
        old_choice.into_iter().for_each(|(cell, value)| self.cells[cell] = value);
        while let Some((route, stops)) = self.saved.pop() {
            self.routes[route] = stops;
            self.refresh(route);
        }
        absent.iter().for_each(|&stop| self.homes[stop].0 = ABSENT);
        self.absent = absent;
        self.cost = cost;
    }

    fn offer(&mut self, record: &mut Record) {
        let is_feasible = self.is_complete() && self.network.as_ref().is_none_or(|network| network.violated.is_empty());
        let cost = self.cost + self.network.as_ref().map_or(self.problem.structure.other_cost.constant, Network::cost);
        self.weight = (self.weight * if is_feasible { 0.999 } else { 1.004 }).clamp(1e-3, 1e15);
        if is_feasible && record.is_beaten_by(cost) {
            self.write_cells();
            record.set(cost, &self.cells);
        }
    }
}

impl Method for Routes {
    fn run(&mut self, effort: Ticks, record: &mut Record, random: &mut Rng) -> (Ticks, u64) {
        let start = self.effort;
        let mut moves = 0;
        self.offer(record);
        while self.effort - start < effort {
            let before = self.effort;
            self.step(record, random);
            moves += 1;
            if self.annealing.advance(self.effort - before) && record.cost.is_some() {
                self.adopt(&record.cells);
            }
        }
        (self.effort - start, moves)
    }

    fn adopt(&mut self, cells: &[i64]) {
        let problem = self.problem.clone();
        let structure = &problem.structure;
        let count = structure.next.len();
        let constant = |stop: usize| (0..count).find(|&to| problem.cost(stop, to) < BARRED).unwrap_or(stop);
        let next: Vec<usize> = (0..count)
            .map(|stop| structure.next[stop].map_or_else(|| constant(stop), |cell| cells[cell] as usize - 1))
            .collect();
        let mut is_customer = vec![false; count];
        structure.customers.iter().for_each(|&stop| is_customer[stop] = true);
        let mut is_first = is_customer.clone();
        next.iter().for_each(|&stop| is_first[stop] = false);
        let mut firsts = (0..count).filter(|&stop| is_first[stop]);
        let route = |&[start, end]: &[usize; 2]| {
            let first = if structure.has_depot { firsts.next() } else { Some(next[start]) };
            let stops = std::iter::successors(first, |&stop| Some(next[stop])).take_while(|&stop| is_customer[stop]);
            [start].into_iter().chain(stops).chain([end]).collect()
        };
        self.load(structure.ends.iter().map(route).collect());
        cells.clone_into(&mut self.cells);
        self.judge();
        self.network.iter_mut().for_each(Network::commit);
    }

    fn duplicate(&self) -> Box<dyn Method> {
        Box::new(self.clone())
    }
}
