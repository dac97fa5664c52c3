//! Splits a flat model into independent parts, and orders each part's variables so that its layers stay narrow.

use crate::sums::{positions, stages};
use cmodel_encode::flat::{Constraint, Flat, Relation, Role, Var};
use std::collections::BTreeSet;

/// Variables that constraints link. Each has more than one value.
#[derive(Default)]
pub struct Part<'a> {
    pub vars: Vec<Var>,
    pub constraints: Vec<&'a Constraint>,
}

/// A variable that is fixed but still mentioned is swept like any other.
pub fn parts<'a>(flat: &Flat, constraints: &[&'a Constraint]) -> Vec<Part<'a>> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents: Vec<usize> = (0..flat.vars.len()).collect();
    let mut is_used: Vec<bool> = flat.vars.iter().map(|var| var.domain.fixed().is_none()).collect();
    let anchor = |constraint: &Constraint| constraint.vars().next().unwrap_or(Var::ZERO);
    for constraint in constraints {
        for var in constraint.vars().chain([anchor(constraint)]) {
            let (a, b) = (root(&mut parents, anchor(constraint).index()), root(&mut parents, var.index()));
            parents[a.max(b)] = a.min(b);
            is_used[var.index()] = true;
        }
    }
    let (mut parts, mut numbers): (Vec<Part>, _) = (Vec::new(), vec![0; flat.vars.len()]);
    for var in flat.all_vars().filter(|var| is_used[var.index()]) {
        let first = root(&mut parents, var.index());
        if first == var.index() {
            numbers[first] = parts.len();
            parts.push(Part::default());
        }
        parts[numbers[first]].vars.push(var);
    }
    for constraint in constraints {
        parts[numbers[root(&mut parents, anchor(constraint).index())]].constraints.push(constraint);
    }
    parts
}

impl Part<'_> {
    /// The best of a few orders, by an estimate of the work.
    pub fn order(&self, flat: &Flat) -> Vec<Var> {
        if self.vars.len() <= 2 || self.constraints.len() <= 1 {
            return self.vars.clone();
        }
        let scopes = self.scopes();
        let candidates = [self.as_declared(flat, &scopes), self.as_mentioned(&scopes), self.by_closing(&scopes)];
        let mut best = (f64::INFINITY, self.vars.clone());
        for candidate in candidates {
            let order: Vec<Var> = candidate.into_iter().map(|at| self.vars[at]).collect();
            let work = self.log_work(flat, &order);
            // The user's own order is often a good one for reasons that the estimate can't see.
            if work < best.0 - 0.5 {
                best = (work, order);
            }
        }
        best.1
    }

    /// Each constraint's variables, by their places in `vars`, sorted.
    fn scopes(&self) -> Vec<Vec<usize>> {
        let places = positions(&self.vars);
        let scope = |constraint: &&Constraint| {
            let mut scope: Vec<usize> = constraint.vars().map(|var| places[&var]).collect();
            scope.sort_unstable();
            scope.dedup();
            scope
        };
        self.constraints.iter().map(scope).collect()
    }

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
        (0..scopes.len()).for_each(|constraint| scopes[constraint].iter().for_each(|&at| uses[at].push(constraint)));
        let (mut order, mut is_placed, mut open) = (Vec::new(), vec![false; self.vars.len()], BTreeSet::new());
        let mut keys: Vec<(usize, usize, usize)> =
            (0..scopes.len()).map(|at| (scopes[at].len(), usize::MAX, at)).collect();
        let (mut cursors, mut spare) = (vec![0; scopes.len()], 0..self.vars.len());
        loop {
            let next = match open.first() {
                Some(&(_, _, constraint)) => {
                    let (scope, cursor): (&Vec<usize>, &mut usize) = (&scopes[constraint], &mut cursors[constraint]);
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
                (key.0, key.1) = (key.0 - 1, key.1.min(order.len()));
                open.extend((key.0 > 0).then_some(*key));
            }
        }
    }

    /// The logarithm of the sum of the layers' widths. A layer has no more states than its open constraints can
    /// tell apart, and no more than the variables that they have seen have assignments.
    fn log_work(&self, flat: &Flat, order: &[Var]) -> f64 {
        let places = positions(order);
        let bits = |var: Var| (flat.domain(var).size() as f64).log2();
        let (mut by_rules, mut by_vars) = (vec![0.0; order.len() + 1], vec![0.0; order.len() + 1]);
        let mut needed_until: Vec<usize> = (0..order.len()).collect();
        for constraint in &self.constraints {
            let stages = stages(flat, constraint, &places);
            for (seen, pair) in (1..).zip(stages.windows(2)) {
                let width = match &constraint.relation {
                    Relation::Global(_) => {
                        let views = constraint.basic_global();
                        let each = bits(order[pair[0].level]);
                        each.exp2().min(seen.min(views.len().saturating_sub(seen)) as f64 * each)
                    }
                    _ => ((pair[0].width() + 2 * i128::from(!constraint.guard.is_empty())).max(1) as f64).log2(),
                };
                by_rules[pair[0].level] += width;
                by_rules[pair[1].level] -= width;
                needed_until[pair[0].level] = needed_until[pair[0].level].max(stages[stages.len() - 1].level);
            }
        }
        for (level, &until) in needed_until.iter().enumerate() {
            by_vars[level] += bits(order[level]);
            by_vars[until] -= bits(order[level]);
        }
        let (mut rules, mut vars, mut total) = (0.0f64, 0.0f64, 0.0f64);
        for level in 0..order.len() {
            (rules, vars) = (rules + by_rules[level], vars + by_vars[level]);
            // Neither bound is tight, so the larger one counts for a little too.
            let width = 0.9 * rules.min(vars) + 0.1 * rules.max(vars);
            total = total.max(width) + (1.0 + (-(total - width).abs()).exp2()).log2();
        }
        total
    }
}
