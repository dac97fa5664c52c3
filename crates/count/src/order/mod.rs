//! Orders a part's variables so that the layers of its sweep stay narrow.

mod estimate;
mod landmarks;

pub use estimate::log_sum;

use crate::parts::Part;
use crate::sums::positions;
use cmodel_encode::flat::{Flat, Relation, Role, Var};
use estimate::Estimator;
use landmarks::Incidence;
use std::collections::BTreeSet;

/// A sweep of up to two to this power states is over before a better method could be found.
const NARROW: f64 = 15.0;
/// Where the cheap orders all take over two to this power states, no other will do either.
const HOPELESS: f64 = 200.0;

pub struct Order {
    pub vars: Vec<Var>,
    /// The logarithm of about how many states its sweep may have in all.
    pub log_work: f64,
}

impl Order {
    pub fn is_wide(&self) -> bool {
        self.log_work > NARROW
    }
}

/// The best of some candidates. The dearer ones are tried if the first are wide, or if `thorough`.
pub fn best(flat: &Flat, part: &Part, thorough: bool) -> Order {
    if part.vars.len() <= 2 || matches!(part.constraints[..], [only] if !matches!(only.relation, Relation::Global(_))) {
        return Order { vars: part.vars.clone(), log_work: 0.0 };
    }
    let estimator = Estimator::new(flat, part);
    let places = positions(&part.vars);
    let numbered = |scope: Vec<Var>| {
        let mut scope: Vec<usize> = scope.iter().map(|var| places[var]).collect();
        scope.sort_unstable();
        scope.dedup();
        scope
    };
    let scopes: Vec<Vec<usize>> = estimator.scopes().map(numbered).collect();
    let better = |best: Order, candidate: Vec<usize>| {
        let vars: Vec<Var> = candidate.into_iter().map(|at| part.vars[at]).collect();
        let log_work = estimator.log_work(&vars);
        // The user's own order, which comes first, is often a good one for reasons that the estimate can't see.
        if log_work < best.log_work - 0.5 { Order { vars, log_work } } else { best }
    };
    let cheap = [part.as_declared(flat, &scopes), part.as_mentioned(&scopes), part.by_closing(&scopes)];
    let best = cheap.into_iter().fold(Order { vars: part.vars.clone(), log_work: f64::INFINITY }, better);
    if !best.is_wide() && !thorough || best.log_work > HOPELESS {
        return best;
    }
    Incidence::new(part.vars.len(), &scopes).orders().into_iter().fold(best, better)
}

/// What makes a sweep in this order wide, in the user's words.
pub fn bottleneck(flat: &Flat, part: &Part, order: &[Var]) -> String {
    Estimator::new(flat, part).bottleneck(order)
}

/// Candidates, as places in `vars`. The scopes are sorted, and in those terms too.
impl Part<'_> {
    /// The user's order, with each helper just after the variables that define it.
    fn as_declared(&self, flat: &Flat, scopes: &[Vec<usize>]) -> Vec<usize> {
        let mut after: Vec<usize> = (0..self.vars.len()).collect();
        for scope in scopes {
            if let Some((&last, others)) = scope.split_last().filter(|split| !split.1.is_empty())
                && after[last] == last
                && flat.vars[self.vars[last].index()].role == Role::Helper
            {
                after[last] = others.iter().map(|&other| after[other]).max().unwrap_or(last);
            }
        }
        let mut order: Vec<usize> = (0..self.vars.len()).collect();
        order.sort_by_key(|&at| after[at]);
        order
    }

    fn as_mentioned(&self, scopes: &[Vec<usize>]) -> Vec<usize> {
        let mut is_placed = vec![false; self.vars.len()];
        let all = scopes.iter().flatten().copied().chain(0..self.vars.len());
        all.filter(|&at| !std::mem::replace(&mut is_placed[at], true)).collect()
    }

    /// Always works on the constraint that is nearest to being closed, the oldest first.
    fn by_closing(&self, scopes: &[Vec<usize>]) -> Vec<usize> {
        let mut uses = vec![Vec::new(); self.vars.len()];
        for (constraint, scope) in scopes.iter().enumerate() {
            for &at in scope {
                uses[at].push(constraint);
            }
        }
        let mut order = Vec::new();
        let mut is_placed = vec![false; self.vars.len()];
        let mut open = BTreeSet::new();
        let mut keys: Vec<(usize, usize, usize)> =
            (0..scopes.len()).map(|at| (scopes[at].len(), usize::MAX, at)).collect();
        let mut cursors = vec![0; scopes.len()];
        let mut spare = 0..self.vars.len();
        loop {
            let next = match open.first() {
                Some(&(_, _, constraint)) => {
                    let scope: &Vec<usize> = &scopes[constraint];
                    let cursor: &mut usize = &mut cursors[constraint];
                    *cursor += scope[*cursor..].iter().take_while(|&&at| is_placed[at]).count();
                    Some(scope[*cursor])
                }
                None => spare.find(|&at| !is_placed[at]),
            };
            let Some(next) = next else { return order };
            is_placed[next] = true;
            order.push(next);
            for &constraint in &uses[next] {
                let key = &mut keys[constraint];
                open.remove(key);
                key.0 -= 1;
                key.1 = key.1.min(order.len());
                open.extend((key.0 > 0).then_some(*key));
            }
        }
    }
}
