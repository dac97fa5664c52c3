//! A tree decomposition, by the min-fill heuristic: the variable that goes next is the one whose neighbours lack the
//! fewest edges among themselves.

use crate::budget::{Budget, Result};
use crate::order::log_sum;
use crate::sums::positions;
use cmodel_encode::flat::{Constraint, Flat, Role, Var};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A node has at most two to this power edges, whose numbers then fit every machine.
const MOST_BITS: f64 = 30.0;
const MOST_NEIGHBOURS: usize = MOST_BITS as usize;

pub struct Bucket<'a> {
    pub var: Var,
    /// The buckets of its context, which all come earlier.
    pub context: Vec<usize>,
    pub children: Vec<usize>,
    /// Those whose other variables are all in the context.
    pub constraints: Vec<&'a Constraint>,
}

pub struct Elimination<'a> {
    /// The root, which went last, comes first.
    pub buckets: Vec<Bucket<'a>>,
    /// The logarithm of the most edges that the tree can have.
    pub log_work: f64,
}

/// The constraint graph, less the variables that have gone.
struct Primal {
    neighbours: Vec<FxHashSet<usize>>,
    bits: Vec<f64>,
    must_wait: Vec<bool>,
}

impl Primal {
    fn join_all(&mut self, vars: &[usize]) {
        for &a in vars {
            self.neighbours[a].extend(vars.iter().filter(|&&b| b != a));
        }
    }

    fn table_bits(&self, var: usize) -> f64 {
        self.bits[var] + self.neighbours[var].iter().map(|&other| self.bits[other]).sum::<f64>()
    }

    /// The least goes first.
    fn priority(&self, var: usize) -> (bool, usize, usize, usize) {
        let around = &self.neighbours[var];
        if around.len() > MOST_NEIGHBOURS {
            return (self.must_wait[var], usize::MAX, around.len(), var);
        }
        let lacking = |&a: &usize| around.iter().filter(|&&b| a < b && !self.neighbours[a].contains(&b)).count();
        (self.must_wait[var], around.iter().map(lacking).sum(), self.table_bits(var) as usize, var)
    }
}

impl<'a> Elimination<'a> {
    /// With `projects`, the shown variables go last. `None` if a node would have over two to the `most_bits` edges.
    pub fn new(
        flat: &Flat,
        (vars, constraints): (&[Var], &[&'a Constraint]),
        projects: bool,
        most_bits: f64,
        budget: &mut Budget,
    ) -> Result<Option<Self>> {
        let places = positions(vars);
        let scopes: Vec<Vec<usize>> = constraints.iter().map(|c| c.vars().map(|var| places[&var]).collect()).collect();
        if scopes.iter().any(|scope| scope.len() > MOST_NEIGHBOURS) {
            return Ok(None);
        }
        let mut primal = Primal {
            neighbours: vec![FxHashSet::default(); vars.len()],
            bits: vars.iter().map(|&var| (flat.domain(var).size() as f64).log2()).collect(),
            must_wait: vars.iter().map(|var| projects && flat.vars[var.index()].role == Role::Shown).collect(),
        };
        for scope in scopes.iter() {
            primal.join_all(scope);
        }
        let mut priorities: Vec<_> = (0..vars.len()).map(|var| primal.priority(var)).collect();
        let mut queue = BTreeSet::from_iter(priorities.clone());
        let mut gone = Vec::new();
        let mut log_work = 0.0;
        while let Some((.., var)) = queue.pop_first() {
            let bits = primal.table_bits(var);
            if bits > most_bits.min(MOST_BITS) || primal.neighbours[var].len() > MOST_NEIGHBOURS {
                return Ok(None);
            }
            log_work = log_sum(log_work, bits);
            let around = Vec::from_iter(std::mem::take(&mut primal.neighbours[var]));
            budget.spend(100 + around.len().pow(3))?;
            primal.join_all(&around);
            for &other in &around {
                primal.neighbours[other].remove(&var);
            }
            // Variables further away may have lost some fill too. They keep their old turn.
            for &other in &around {
                queue.remove(&priorities[other]);
                priorities[other] = primal.priority(other);
                queue.insert(priorities[other]);
            }
            gone.push((var, around));
        }
        gone.reverse();
        let mut numbers = vec![0; vars.len()];
        for (number, (var, _)) in gone.iter().enumerate() {
            numbers[*var] = number;
        }
        let mut buckets: Vec<Bucket> = Vec::new();
        for (number, (var, around)) in gone.iter().enumerate() {
            let context: Vec<usize> = around.iter().map(|&other| numbers[other]).collect();
            // A piece that shares nothing with the rest hangs from the root.
            if number > 0 {
                buckets[context.iter().copied().max().unwrap_or(0)].children.push(number);
            }
            buckets.push(Bucket { var: vars[*var], context, children: Vec::new(), constraints: Vec::new() });
        }
        for (&constraint, scope) in constraints.iter().zip(&scopes) {
            buckets[scope.iter().map(|&var| numbers[var]).max().unwrap_or(0)].constraints.push(constraint);
        }
        Ok(Some(Elimination { buckets, log_work }))
    }
}
