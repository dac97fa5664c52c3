//! Orders that come from the shape of the constraint graph alone.
//!
//! A landmark is a vertex far from the others. Sorting by the distance from one gives breadth-first order, as Cuthill
//! and McKee do. Sorting by the difference of the distances from two sweeps across from one to the other, which on a
//! grid means row by row or column by column.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

const LANDMARKS: usize = 4;

/// The variables, then the scopes; each variable is joined to the scopes that hold it.
pub struct Incidence {
    neighbours: Vec<Vec<usize>>,
    vars: usize,
}

impl Incidence {
    /// A scope with most of the variables is open all the way in any order, and would hide the distances.
    pub fn new(vars: usize, scopes: &[Vec<usize>]) -> Incidence {
        let mut neighbours = vec![Vec::new(); vars];
        for scope in scopes.iter().filter(|scope| scope.len() > 1 && scope.len() <= (vars / 3).max(4)) {
            let vertex = neighbours.len();
            for &var in scope.iter() {
                neighbours[var].push(vertex);
            }
            neighbours.push(scope.clone());
        }
        Incidence { neighbours, vars }
    }

    /// Each vertex's piece, and its distance from where that piece was entered: `start`, or else its first vertex.
    fn distances(&self, start: usize) -> Vec<(usize, i64)> {
        let mut found = vec![None; self.neighbours.len()];
        for (piece, entry) in [start].into_iter().chain(0..found.len()).enumerate() {
            let mut queue = VecDeque::from([(entry, 0)]);
            while let Some((vertex, distance)) = queue.pop_front() {
                if found[vertex].is_none() {
                    found[vertex] = Some((piece, distance));
                    queue.extend(self.neighbours[vertex].iter().map(|&next| (next, distance + 1)));
                }
            }
        }
        found.into_iter().flatten().collect()
    }

    /// Orders of some vertices, from landmarks among them.
    fn sweeps(&self, among: Range<usize>) -> Vec<Vec<usize>> {
        let mut landmarks = vec![self.distances(among.start)];
        for round in 0..LANDMARKS {
            // Corners have the fewest neighbours, which tells them from the middle where both are as far away.
            let remoteness = |&vertex: &usize| {
                let nearest = landmarks.iter().map(|from| (Reverse(from[vertex].0), from[vertex].1)).min();
                let around: usize = self.neighbours[vertex].iter().map(|&next| self.neighbours[next].len()).sum();
                (nearest.is_some_and(|nearest| nearest.1 > 0), Reverse(if round < 2 { 0 } else { around }), nearest)
            };
            let farthest = among.clone().max_by_key(remoteness).unwrap_or(among.start);
            landmarks.truncate(round);
            landmarks.push(self.distances(farthest));
        }
        let mut orders = Vec::new();
        for (a, from) in landmarks.iter().enumerate() {
            for (b, to) in landmarks.iter().enumerate().filter(|&(b, _)| a <= b) {
                let side = &landmarks[(b + 1) % LANDMARKS];
                let mut order: Vec<usize> = among.clone().collect();
                order.sort_by_key(|&at| {
                    let across = if a == b { from[at].1 } else { from[at].1 - to[at].1 };
                    (from[at].0, across, from[at].1, side[at].1)
                });
                orders.push(order);
            }
        }
        orders
    }

    /// Orders of the variables: by their own distances, and by those of their scopes.
    pub fn orders(&self) -> Vec<Vec<usize>> {
        let mut orders = self.sweeps(0..self.vars);
        let scopes = self.vars..self.neighbours.len();
        if scopes.is_empty() {
            return orders;
        }
        for sweep in self.sweeps(scopes) {
            let mut turns = vec![0; self.neighbours.len()];
            for (turn, scope) in sweep.into_iter().enumerate() {
                turns[scope] = turn;
            }
            let mut order: Vec<usize> = (0..self.vars).collect();
            order.sort_by_cached_key(|&var| {
                let turns = || self.neighbours[var].iter().map(|&scope| turns[scope]);
                (turns().min(), turns().max())
            });
            orders.push(order);
        }
        orders
    }
}
