//! Short dives for permutations, which take each value while it can still be taken.
//!
//! Where every value must be used, the danger is to strand one. So a dive tries each value of the variable with the
//! fewest, and keeps the one that leaves the next choice tightest. On a tour this is Warnsdorff's rule. Like the other
//! probes it can find a solution, but never prove that there is none.

use super::bits::Bits;
use super::domains::Domains;
use super::network::{Demand, Network};
use cmodel_work::{Ticks, UNLIMITED};
use fastrand::Rng;

/// A variable with more values gets one at random.
const MOST_TRIED: u32 = 12;

pub fn has_permutation<const W: usize>(network: &Network<W>) -> bool {
    network.propagators.iter().any(|propagator| matches!(propagator.demand, Demand::Cover(_)))
}

/// A solution, if some dive from these domains ends in one. `vars` are all the open variables.
pub fn probe<const W: usize>(
    network: &Network<W>,
    domains: Domains<W>,
    vars: &[u32],
    random: Rng,
    deadline: Ticks,
) -> Option<Vec<i64>> {
    let mut dive = Dive { network, domains, vars, random };
    let root = dive.domains.checkpoint();
    while dive.domains.ticks < deadline {
        let Some((_, var)) = dive.tightest().1 else { return Some(dive.domains.solution(network)) };
        if !dive.best_value(var).is_some_and(|rank| dive.assign(var, rank)) {
            dive.domains.undo(root);
        }
    }
    None
}

struct Dive<'a, const W: usize> {
    network: &'a Network<W>,
    domains: Domains<W>,
    vars: &'a [u32],
    random: Rng,
}

impl<const W: usize> Dive<'_, W> {
    /// How many variables are open; and the one of them with the fewest values, after that number.
    fn tightest(&mut self) -> (usize, Option<(u32, u32)>) {
        self.domains.ticks += self.vars.len() as Ticks;
        let sizes = self.vars.iter().map(|&var| (self.domains.sets[var as usize].count(), var));
        let open = sizes.filter(|&(size, _)| size > 1);
        (open.clone().count(), open.min())
    }

    fn assign(&mut self, var: u32, rank: usize) -> bool {
        self.domains.restrict((var, Bits::single(rank))).is_ok()
            && self.domains.propagate(self.network, UNLIMITED).is_ok()
    }

    /// `None` if every value fails at once.
    fn best_value(&mut self, var: u32) -> Option<usize> {
        let set = self.domains.sets[var as usize];
        if set.count() > MOST_TRIED {
            return set.iter().nth(self.random.u32(..set.count()) as usize);
        }
        let mut scores = Vec::new();
        for rank in set.iter() {
            let checkpoint = self.domains.checkpoint();
            if self.assign(var, rank) {
                let (open, tightest) = self.tightest();
                scores.push((open, tightest.map(|(size, _)| size), self.random.u32(..), rank));
            }
            self.domains.undo(checkpoint);
        }
        scores.into_iter().min().map(|(.., rank)| rank)
    }
}

#[cfg(test)]
mod tests {
    use crate::propagate::Propagation;
    use crate::solver::{Solver, Verdict};
    use cmodel_encode::flat::globals::AllDifferent;
    use cmodel_encode::flat::{Builder, Flat, Lit, Role};
    use cmodel_model::domain::Domain;

    #[test]
    fn a_dive_finds_a_path_through_a_random_graph_and_obeys_assumptions() {
        let mut found = 0;
        for seed in 0..30 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut builder = Builder::new(Flat::default(), &Default::default());
            let stops = Vec::from_iter((0..20).map(|_| builder.variable(Domain::range(-9, 10), Role::Shown).unwrap()));
            builder.post(AllDifferent { items: stops.iter().map(|&var| var.into()).collect() }.into(), &[]).unwrap();
            let mut flat = builder.flat;
            for node in -9..=10 {
                let onward: Domain = (0..6).map(|_| random.i64(-9..=10)).collect();
                for pair in stops.windows(2) {
                    let next = Lit { var: pair[1], values: onward.clone() };
                    flat.add_clause(vec![Lit::equal(pair[0], node).negated(), next]);
                }
            }
            let assumed = [Lit::equal(stops[0], 3)];
            let mut solver = Propagation::new(&Default::default());
            assert_eq!(solver.solve(&flat, &assumed, 1), Ok(Verdict::OutOfEffort));
            let Some(values) = solver.probe(500_000) else { continue };
            assert!(flat.holds(&values) && assumed[0].holds(&values), "seed {seed}");
            found += 1;
        }
        assert!(found >= 15, "{found}");
    }
}
