//! Short dives that steer every long sum towards its bounds.
//!
//! Search in a fixed order starts with every sum at an extreme, and where sums must balance it stays lost there,
//! however many solutions there are. A dive takes the heavy variables first, with some chance in the order, and
//! gives each the value that leaves its sums nearest to their bounds, in standard deviations of their open terms. It
//! soon gives up for another, so dives can find a solution but never prove that there is none.

use super::bits::Bits;
use super::domains::Domains;
use super::network::{Demand, Literal, Network, Restriction, Weights};
use super::tightest;
use cmodel_work::{Ticks, UNLIMITED};

/// Shorter sums propagate well enough.
const LONG_SUM: usize = 6;
const DEAD_ENDS_IN_A_DIVE: usize = 80;

/// A long sum that must always hold: its terms and its bounds.
fn steered<const W: usize>(network: &Network<W>, propagator: usize) -> Option<(&[Weights], f64, f64)> {
    let propagator = &network.propagators[propagator];
    match &propagator.demand {
        Demand::Sum { terms, lo, hi } if terms.len() >= LONG_SUM && propagator.unless.is_empty() => {
            Some((terms, *lo as f64, *hi as f64))
        }
        _ => None,
    }
}

/// The mean and variance of a term whose values are equally likely. Only arithmetic that every machine rounds alike.
fn moments<const W: usize>(term: &Weights, set: Bits<W>) -> (f64, f64) {
    let weights = set.iter().map(|rank| term.by_rank[rank] as f64);
    let (sum, squares) = weights.fold((0.0, 0.0), |(sum, squares), weight| (sum + weight, squares + weight * weight));
    let size = f64::from(set.count());
    (sum / size, (squares / size - (sum / size) * (sum / size)).max(0.0))
}

struct Dive<'a, const W: usize> {
    network: &'a Network<W>,
    domains: Domains<W>,
    deadline: Ticks,
}

impl<const W: usize> Dive<'_, W> {
    /// For each variable: how far it moves each sum, as a share of what that sum's heaviest term does, added up.
    fn heaviness(&self) -> Vec<f64> {
        let mut heaviness = vec![0.0; self.domains.sets.len()];
        for (terms, ..) in
            (0..self.network.propagators.len()).filter_map(|propagator| steered(self.network, propagator))
        {
            let deviation = |term: &Weights| moments(term, self.domains.sets[term.var as usize]).1.sqrt();
            let heaviest = terms.iter().map(deviation).fold(f64::EPSILON, f64::max);
            for term in terms.iter() {
                heaviness[term.var as usize] += deviation(term) / heaviest;
            }
        }
        heaviness
    }

    fn likeliest(&mut self, var: u32) -> usize {
        let sets = &self.domains.sets;
        let mut misses: Vec<(f64, usize)> = sets[var as usize].iter().map(|rank| (0.0, rank)).collect();
        let watchers = self.network.watchers[var as usize].iter();
        for (terms, lo, hi) in watchers.filter_map(|watcher| steered(self.network, watcher.0 as usize)) {
            let Some(own) = terms.iter().find(|term| term.var == var) else { continue };
            let others = terms.iter().filter(|term| term.var != var).map(|term| moments(term, sets[term.var as usize]));
            let (mean, variance) = others.fold((0.0, 0.0), |total, term| (total.0 + term.0, total.1 + term.1));
            for (miss, rank) in &mut misses {
                let expected = mean + own.by_rank[*rank] as f64;
                let gap = (lo - expected).max(expected - hi).max(0.0);
                *miss += gap * gap / (variance + 0.1);
            }
            self.domains.ticks += 3 * terms.len() as Ticks;
        }
        misses.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
    }

    /// Whether it has fixed every variable.
    fn descend(&mut self, order: &[u32]) -> bool {
        // Each choice: its place in the order, the checkpoint before it, and what holds if it fails.
        let mut choices = Vec::<(usize, usize, Literal<W>)>::new();
        let mut next = 0;
        let mut dead_ends = 0;
        while dead_ends < DEAD_ENDS_IN_A_DIVE && self.domains.ticks < self.deadline {
            let literal = if self.domains.propagate(self.network, UNLIMITED).is_ok() {
                next += order[next..].iter().take_while(|&&var| self.domains.sets[var as usize].is_single()).count();
                let Some(&var) = order.get(next) else { return true };
                let value = Bits::single(self.likeliest(var));
                choices.push((next, self.domains.checkpoint(), (var, !value)));
                (var, value)
            } else {
                let Some((place, checkpoint, otherwise)) = choices.pop() else { return false };
                self.domains.undo(checkpoint);
                next = place;
                dead_ends += 1;
                otherwise
            };
            // The variable has a value on both sides of the choice, so there is no conflict yet.
            let _ = self.domains.restrict(literal);
        }
        false
    }
}

/// A solution, if the effort is enough to come across one. `tiers` hold every open variable.
pub fn probe<const W: usize>(
    network: &Network<W>,
    tiers: &[Vec<u32>],
    assumed: &[Restriction<W>],
    (seed, effort): (u64, Ticks),
) -> Option<Vec<i64>> {
    let has_long_sum = (0..network.propagators.len()).any(|propagator| steered(network, propagator).is_some());
    (has_long_sum || tightest::has_permutation(network)).then_some(())?;
    let mut dive = Dive { network, domains: Domains::new(network), deadline: effort };
    let mut random = fastrand::Rng::with_seed(seed);
    assumed.iter().try_for_each(|restriction| dive.domains.impose(network, restriction)).ok()?;
    dive.domains.propagate(network, UNLIMITED).ok()?;
    if !has_long_sum {
        return tightest::probe(network, dive.domains, &tiers.concat(), random, effort);
    }
    let root = dive.domains.checkpoint();
    let heaviness = dive.heaviness();
    while dive.domains.ticks < effort {
        let mut keyed: Vec<(usize, f64, u32)> = Vec::new();
        for (tier, vars) in tiers.iter().enumerate() {
            keyed.extend(vars.iter().map(|&var| (tier, random.f64() - heaviness[var as usize], var)));
        }
        keyed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        dive.domains.ticks += 1 + 10 * keyed.len() as Ticks;
        if dive.descend(&keyed.iter().map(|key| key.2).collect::<Vec<_>>()) {
            return Some(dive.domains.solution(network));
        }
        dive.domains.undo(root);
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::conformance::equations;
    use crate::propagate::Propagation;
    use crate::solver::{Solver, Verdict};
    use cmodel_encode::flat::{Lit, Var};

    #[test]
    fn probes_obey_assumptions_and_late_clauses_and_cost_the_search_no_solution() {
        let mut probed = 0;
        for seed in 0..60 {
            let start = equations(seed, 7, 2);
            let assumed = [Lit::equal(Var(1), 0).negated()];
            let [alone, together] = [false, true].map(|probes| {
                let mut flat = start.clone();
                let mut solver = Propagation::new(&Default::default());
                let mut all = Vec::new();
                loop {
                    let found = match solver.solve(&flat, &assumed, 2000).unwrap() {
                        Verdict::Unsatisfiable => break,
                        Verdict::Model(values) => Some(values),
                        Verdict::OutOfEffort => probes.then(|| solver.probe(5000)).flatten().inspect(|_| probed += 1),
                    };
                    let Some(values) = found else { continue };
                    assert!(flat.holds(&values) && assumed[0].holds(&values), "seed {seed}");
                    flat.exclude(&values);
                    all.push(values);
                }
                all.sort();
                all
            });
            assert_eq!(alone, together, "seed {seed}");
        }
        assert!(probed > 50, "{probed}");
    }
}
