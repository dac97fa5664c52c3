//! Tests of proofs that need no brute force. Each model has a planted solution, so no claim may exclude it, and any
//! checked solution refutes a claim that it beats.

mod generator;

use super::{built, describe, minimising_by, on, read, seeds};
use crate::auto::Strategy;
use crate::auto::table::Minimiser;

use crate::backend::Backend;
use crate::models::presolved_for;
use cmodel_encode::flat::globals::{TAKES_CUTS, TAKES_PROPAGATED, Takes, decompose};
use cmodel_encode::flat::{Flat, Linear, Lit, UNBOUNDED};
use cmodel_encode::ground::Verifier;
use cmodel_encode::ground::{Problem, ground};
use cmodel_model::Puzzle;
use cmodel_model::check::Checked;
use cmodel_model::domain::Domain;
use cmodel_model::typed::{Body, Model};
use cmodel_optimise::{News, Objective};
use cmodel_solve::lp::Tree;
use cmodel_solve::{Engine, Verdict};
use cmodel_work::{Allowance, Context, Stop, Ticks, attempt};
use fastrand::Rng;
use generator::{Disguise, Planted};

/// For each question to a solver.
const EFFORT: Ticks = 3_000_000;
/// Past so many values in all, an encoding of every value takes too long for a test.
const MOST_ENCODED_VALUES: u128 = 3000;

struct Case {
    puzzle: Puzzle,
    planted: Checked,
    /// For a failure's message.
    label: String,
}

impl Case {
    fn new(seed: u64, disguise: Disguise) -> Case {
        let (text, cells) = Planted::new(seed).written(disguise, seed);
        let puzzle = read(&text);
        let label = format!("seed {seed}, planted {cells:?}\n{text}");
        let Body::Model(model) = &puzzle.body else { panic!("{label}") };
        let planted = Checked::new(model, &cells).unwrap_or_else(|| panic!("the checker rejects {label}"));
        Case { puzzle, planted, label }
    }

    fn model(&self) -> &Model {
        let Body::Model(model) = &self.puzzle.body else { unreachable!() };
        model
    }

    fn presolved(&self, takes: Takes) -> Problem {
        let strategy = Strategy::default();
        presolved_for(ground(self.model(), strategy.interrupt()).unwrap(), takes, &strategy).unwrap()
    }

    /// Literals that leave only the planted solution.
    fn pins(&self, problem: &Problem) -> Vec<Lit> {
        let pin = |(cell, &value): (&Linear, &i64)| cell.among(&problem.flat, [(value.into(), value.into())]);
        problem.cells.iter().zip(&self.planted.cells).map(pin).collect()
    }

    /// The optimum that the strategy proves, if it gets so far. Its floors must not pass the planted cost.
    fn optimum(&self, strategy: &Strategy, effort: Ticks) -> Option<i64> {
        let mut strategy = strategy.clone();
        strategy.context.resources.allowance = Allowance::of(2 * effort);
        let problem = self.presolved(strategy.takes_to_minimise());
        let label = format!("{}, {}", describe(&strategy), self.label);
        let aim = Objective { effort, ..Objective::new(&problem.costs[0], 0) };
        let mut best = None;
        let mut floor = -UNBOUNDED;
        let ended = strategy.minimise(&problem.flat, aim, None, None, &mut |news| {
            match news {
                News::Better(values) => best = Some(Verifier::new(self.model(), &problem).checked(values)?.scores[0]),
                News::DualBound(raised) => floor = raised,
            }
            assert!(floor <= self.planted.scores[0].into(), "a floor of {floor}: {label}");
            Ok(())
        });
        attempt(ended).unwrap_or_else(|stop| panic!("{stop:?}: {label}"))?;
        let best = best.unwrap_or_else(|| panic!("no solution: {label}"));
        (floor == best.into()).then_some(best)
    }
}

fn disguise(seed: u64) -> Disguise {
    Disguise { is_shifted: seed & 1 == 1, is_mirrored: seed & 2 == 2, is_reordered: seed & 4 == 4 }
}

fn is_encodable(flat: &Flat) -> bool {
    flat.vars.iter().map(|var| var.domain.size()).sum::<u128>() <= MOST_ENCODED_VALUES
}

/// A random bound on a variable. Most such questions have no solution, which is when solvers learn.
fn random_bound(flat: &Flat, random: &mut Rng) -> Option<Lit> {
    let open: Vec<_> = flat.all_vars().filter(|&var| flat.domain(var).fixed().is_none()).collect();
    let var = random.choice(open)?;
    let value = random.i64(flat.domain(var).lo()..flat.domain(var).hi());
    let at_most = Lit { var, values: Domain::range(i64::MIN, value) };
    Some(if random.bool() { at_most } else { at_most.negated() })
}

/// Asks one solver many questions. The planted solution and all that it finds are its debug solutions: no refutation
/// may cover one, and what it has learnt by the end must still admit each. Returns how many questions it answered.
fn question(case: &Case, problem: &Problem, engine: Engine, seed: u64) -> Result<usize, Stop> {
    let flat = &problem.flat;
    let label = format!("{engine:?}, {}", case.label);
    let mut random = Rng::with_seed(seed);
    let mut context = Context::default();
    context.resources.allowance = Allowance::of(40 * EFFORT);
    let mut solver = engine.start(Default::default(), &context)?;
    let mut verifier = Verifier::new(case.model(), problem);
    let mut known: Vec<Vec<i64>> = Vec::new();
    let mut cores: Vec<Vec<Lit>> = Vec::new();
    let mut answered = 0;
    for _ in 0..12 {
        let bounds: Vec<Lit> = (0..random.usize(..4)).filter_map(|_| random_bound(flat, &mut random)).collect();
        match solver.solve(flat, &bounds, EFFORT)? {
            Verdict::Model(values) => {
                verifier.checked(&values)?;
                assert!(bounds.iter().all(|bound| bound.holds(&values)), "{label}");
                known.push(values);
            }
            Verdict::Unsatisfiable => {
                cores.push(solver.core(flat, &bounds)?.iter().map(|&at| bounds[at].clone()).collect())
            }
            Verdict::OutOfEffort => continue,
        }
        answered += 1;
    }
    known.push(solver.find(flat, &case.pins(problem))?.unwrap_or_else(|| panic!("the planted one is lost: {label}")));
    for values in &known {
        assert!(cores.iter().all(|core| !core.iter().all(|lit| lit.holds(values))), "a false core: {label}");
        let pins: Vec<Lit> = flat.all_vars().map(|var| Lit::equal(var, values[var.index()])).collect();
        assert!(solver.find(flat, &pins)?.is_some(), "{values:?} is lost: {label}");
    }
    Ok(answered)
}

#[test]
fn nothing_that_a_solver_learns_excludes_a_solution() {
    let mut answered = [0; Engine::ALL.len()];
    let is_built = |engine: Engine| engine.require_built().is_ok();
    let others: Vec<Engine> = Engine::ALL.into_iter().filter(|&engine| engine != Engine::Huub).collect();
    for seed in seeds(100) {
        let case = Case::new(seed, disguise(seed));
        for (at, engine) in Engine::ALL.into_iter().enumerate().filter(|&(_, engine)| is_built(engine)) {
            // The others take turns, since they are slow on wide domains.
            if engine != Engine::Huub && engine != others[seed as usize % others.len()] {
                continue;
            }
            let problem = case.presolved(engine.takes());
            if matches!(engine, Engine::Huub | Engine::Propagate) || is_encodable(&problem.flat) {
                let asked = attempt(question(&case, &problem, engine, seed));
                answered[at] +=
                    asked.unwrap_or_else(|stop| panic!("{stop:?}: {engine:?}, {}", case.label)).unwrap_or(0);
            }
        }
    }
    println!("{:?} answered {answered:?} questions", Engine::ALL);
    assert!(Engine::ALL.into_iter().zip(answered).all(|(engine, count)| count > 0 || !is_built(engine)));
}

/// In this case Huub rejects one full assignment after another, and each moves a bound by one value.
#[cfg(feature = "huub")]
#[test]
fn rejected_assignments_count_as_effort() {
    let seed = 2260;
    let case = Case::new(seed, disguise(seed));
    let asked = question(&case, &case.presolved(Engine::Huub.takes()), Engine::Huub, seed);
    assert!(attempt(asked).is_ok(), "{}", case.label);
}

/// The planted solution as values of the flat model, which shows that presolve has kept it.
fn planted_values(case: &Case, problem: &Problem) -> Vec<i64> {
    let values = Strategy::default().completed(&problem.flat, &case.pins(problem)).unwrap();
    let values = values.unwrap_or_else(|| panic!("presolve has lost the planted solution: {}", case.label));
    assert_eq!(problem.costs[0].value(&values), case.planted.scores[0].into(), "{}", case.label);
    values
}

#[test]
fn no_presolve_cut_or_certificate_excludes_the_planted_solution() {
    let mut relaxed = 0;
    for seed in seeds(100) {
        let case = Case::new(seed, disguise(seed));
        planted_values(&case, &case.presolved(TAKES_CUTS));
        let problem = case.presolved(TAKES_PROPAGATED);
        let values = planted_values(&case, &problem);
        let cost = problem.costs[0].value(&values);
        let Some(mut tree) = Tree::new(problem.flat.clone(), &problem.costs[0], &Context::default()) else { continue };
        let Some(found) = attempt(tree.search(cost, EFFORT)).unwrap() else { continue };
        assert!(tree.admits(&values), "a row cuts it off: {}", case.label);
        assert!(found.is_some() || tree.dual_bound() <= cost, "a floor of {}: {}", tree.dual_bound(), case.label);
        assert!(tree.implied(cost).iter().all(|lit| lit.holds(&values)), "{}", case.label);
        relaxed += 1;
    }
    assert!(2 * relaxed > seeds(100).count());
}

/// `auto`, and those of the single methods that can take the model in a test's time.
fn strategies(case: &Case, seed: u64) -> Vec<Strategy> {
    let mut all = Vec::new();
    if cfg!(feature = "huub") {
        all.extend([Strategy::default(), on(Backend::Huub).strategy, minimising_by(Minimiser::Cores)]);
    }
    let mut flat = case.presolved(TAKES_PROPAGATED).flat;
    decompose(&mut flat, TAKES_CUTS, &Default::default()).unwrap();
    if is_encodable(&flat) {
        let named = built([Backend::Varisat, Backend::Cadical, Backend::Z3, Backend::Auto]);
        all.push(if seed % 5 < 4 {
            on(named[seed as usize % 5]).strategy
        } else {
            minimising_by(Minimiser::EagerDescent)
        });
    }
    all
}

#[test]
fn every_method_proves_one_optimum_however_the_model_is_written() {
    let mut compared = 0;
    for seed in seeds(60) {
        let plain = Case::new(seed, Disguise::default());
        let disguised = Case::new(seed, disguise(1 + seed % 7));
        let mut optima = Vec::new();
        for case in [&plain, &disguised] {
            optima.extend(strategies(case, seed).iter().filter_map(|strategy| case.optimum(strategy, 5 * EFFORT)));
        }
        assert!(optima.iter().all(|&optimum| optimum == optima[0]), "{optima:?}: {}\n{}", plain.label, disguised.label);
        compared += usize::from(optima.len() > 1);
    }
    println!("{compared} models had optima to compare");
    assert!(5 * compared > seeds(60).count());
}
