//! Random problems of the kinds that people optimise. Every engine and lane finds the optimum that brute force does,
//! and claims no floor above it.

use super::{built, describe, every_assignment, minimising_by, on, read, seeds};
use crate::auto::Strategy;
use crate::auto::table::Minimiser;

use crate::backend::Backend;
use crate::models::{Best, Optimiser, presolved_for};
use cmodel_encode::ground::Verifier;
use cmodel_encode::ground::ground;
use cmodel_model::check::Checked;
use cmodel_model::check::ModelChecker;
use cmodel_model::typed::{Body, Model};
use cmodel_optimise::{News, Objective};
use cmodel_work::Stop;
use fastrand::Rng;

fn numbers(random: &mut Rng, count: usize, range: std::ops::RangeInclusive<i64>) -> Vec<i64> {
    (0..count).map(|_| random.i64(range.clone())).collect()
}

fn table(random: &mut Rng, rows: usize, columns: usize, range: std::ops::RangeInclusive<i64>) -> Vec<Vec<i64>> {
    (0..rows).map(|_| numbers(random, columns, range.clone())).collect()
}

/// The variables are `x`, with this length and domain. Then come the constraints, and the objective.
pub fn problem(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let a = numbers(random, 12, 1..=30);
    let b = numbers(random, 12, -9..=40);
    let m = table(random, 12, 12, 0..=25);
    let short = numbers(random, 4, 0..=4);
    let k = random.i64(0..=9);
    let (size, domain, constraints, objective) = match seed % 11 {
        0 => (
            12,
            "0..1",
            "all(sum(m[r, i] * x[i] for i in 1..12) <= 30 + 9 * k for r in 1..3)",
            "-sum(b[i] * x[i] for i in 1..12)",
        ),
        1 => (
            12,
            "0..1",
            "all(any(x[i] == 1 for i in 1..12 if m[r, i] < 8) for r in 1..12)",
            "sum(a[i] * x[i] for i in 1..12)",
        ),
        2 => (
            7,
            "1..3",
            "all(sum(a[i] * (x[i] == v) for i in 1..7) <= 32 + 2 * k for v in 1..3)",
            "sum(m[i, x[i]] for i in 1..7)",
        ),
        3 => (6, "1..6", "circuit(x) and x[1] != x[2] + k", "sum(m[i, x[i]] for i in 1..6)"),
        4 => (6, "1..6", "subcircuit(x)", "sum(m[i, x[i]] - (x[i] != i) * (k + 5) for i in 1..6)"),
        5 => (
            4,
            "0..9",
            "no_overlap(x, short) and x[1] + k // 3 <= x[2]",
            "sum(a[i] * max(0, x[i] - m[1, i] // 6) for i in 1..4)",
        ),
        6 => (
            4,
            "0..9",
            "cumulative(x, short, [a[i] % 4 for i in 1..4], 2 + k // 4)",
            "max(x[i] + short[i] for i in 1..4) * 9 + x[1]",
        ),
        7 => (
            2,
            "-70..90",
            "x[1] * x[2] >= 37 * k and a[1] * x[1] - b[1] * x[2] != k and x[1] % 7 != 3",
            "abs(x[1] - b[2]) * 3 + abs(x[2] + a[2])",
        ),
        8 => (
            12,
            "0..1",
            "connected([[x[4 * r + c] == 1 for c in 1..4] for r in 0..2]) and sum(x) >= k // 2",
            "sum((b[i] - 14) * x[i] for i in 1..12)",
        ),
        9 => (
            5,
            "1..6",
            "all_different(x) and (x[1] < x[2] -> x[3] + x[4] <= k)",
            "sum(a[i] * m[x[i], x[i + 1]] for i in 1..4)",
        ),
        _ => (
            4,
            "-3..6",
            "sum(a[i] * x[i] for i in 1..4) == b[1] + 5 * k",
            "[20 * x[1], b[2] * x[2], x[1] - 30 * x[3]][x[4] % 3 + 1] + x[2]",
        ),
    };
    let objectives = if seed.is_multiple_of(5) {
        format!("[\"({objective}) // 8\", \"x[1] - x[2]\"]")
    } else {
        format!("\"{objective}\"")
    };
    let aim = if seed.is_multiple_of(7) { "maximize" } else { "minimize" };
    let params = format!("params: {{a: {a:?}, b: {b:?}, m: {m:?}, short: {short:?}, k: {k}}}");
    format!(
        "{params}\nvariables:\n  x: {{shape: [{size}], domain: {domain}}}\nconstraints: \"{constraints}\"\n{aim}: {objectives}\n"
    )
}

/// The best and the worst solution.
fn extremes(model: &Model) -> Option<[Checked; 2]> {
    let mut checker = ModelChecker::new(model);
    let sign = model.ranking.objectives[0].sign() as i64;
    let ranked = |cells: Vec<i64>| {
        checker.check(&cells).ok().map(|()| (Vec::from_iter(checker.scores().map(|score| sign * score)), cells))
    };
    let all: Vec<(Vec<i64>, Vec<i64>)> = every_assignment(model).into_iter().filter_map(ranked).collect();
    Some([all.iter().min()?, all.iter().max()?].map(|(_, cells)| Checked::new(model, cells).unwrap()))
}

fn strategies(seed: u64) -> Vec<Strategy> {
    let rare = [Backend::Varisat, Backend::Cadical, Backend::Z3, Backend::Propagate][seed as usize / 11 % 4];
    let mut all: Vec<Strategy> = built([Backend::Auto, Backend::Huub, rare]).map(|backend| on(backend).strategy).into();
    all.push(minimising_by(Minimiser::EagerDescent));
    // A relaxation knows nothing of products, so on its own it would try every point of that wide family.
    all.extend((seed % 11 != 7).then(|| minimising_by(Minimiser::BranchAndCut)));
    all.extend(
        [Minimiser::LazyDescent, Minimiser::Cores].map(minimising_by).into_iter().filter(|_| cfg!(feature = "huub")),
    );
    all
}

#[test]
fn every_engine_finds_the_optimum_and_no_floor_is_above_it() {
    let mut compared = 0;
    let mut declined = 0;
    for seed in seeds(66) {
        let text = problem(seed);
        let puzzle = read(&problem(seed));
        let Body::Model(model) = &puzzle.body else { panic!() };
        let extremes = extremes(model);
        let sign = model.ranking.objectives[0].sign();
        let optimum = extremes.as_ref().map(|[best, _]| best.scores.clone());
        for strategy in strategies(seed) {
            let context = format!("seed {seed}, {}\n{text}", describe(&strategy));
            let grounded = ground(model, strategy.interrupt()).unwrap();
            let problem = presolved_for(grounded.clone(), strategy.takes_to_minimise(), &strategy).unwrap();
            let aim = Objective::new(&problem.costs[0], seed);
            let mut found = None;
            let ended = strategy.minimise(&problem.flat, aim, None, None, &mut |news| {
                match news {
                    News::Better(values) => found = Some(Verifier::new(model, &problem).checked(values)?.scores[0]),
                    News::DualBound(floor) => {
                        assert!(optimum.iter().all(|best| floor <= sign * i128::from(best[0])), "{context}")
                    }
                }
                Ok(())
            });
            if matches!(ended, Err(Stop::Declined(_))) {
                declined += 1;
                continue;
            }
            assert_eq!((ended, found), (Ok(()), optimum.as_ref().map(|best| best[0])), "{context}");
            compared += 1;
            let worst = extremes.clone().map(|[_, worst]| worst);
            let mut best = Best { solution: worst, bounds: Vec::new() };
            if !matches!(
                Optimiser::new(model, &strategy).run(grounded, &mut best, &mut |_| Ok(())),
                Err(Stop::Declined(_))
            ) {
                assert_eq!(best.solution.map(|best| best.scores), optimum, "from the worst, {context}");
            }
        }
    }
    assert!(10 * declined < compared, "{declined} declined, {compared} compared");
}

#[test]
fn large_neighbourhoods_lead_from_the_worst_solution_to_the_best() {
    let mut tried = 0;
    let mut reached = 0;
    for seed in seeds(33) {
        let puzzle = read(&problem(seed));
        let strategy = minimising_by(Minimiser::Neighbourhoods(0));
        let Body::Model(model) = &puzzle.body else { panic!() };
        let Some([best, worst]) = extremes(model) else { continue };
        let mut found = Best { solution: Some(worst), bounds: Vec::new() };
        let optimiser = Optimiser { effort: 10_000_000, ..Optimiser::new(model, &strategy) };
        optimiser.run(ground(model, strategy.interrupt()).unwrap(), &mut found, &mut |_| Ok(())).unwrap();
        tried += 1;
        reached += usize::from(found.solution.is_some_and(|found| found.scores[0] == best.scores[0]));
    }
    assert!(4 * reached > 3 * tried, "{reached} of {tried}");
}

#[test]
fn the_course_of_a_search_does_not_depend_on_the_threads() {
    let text =
        "variables:\n  mark: {shape: [9], domain: 0..81}\nconstraints:\n- all(mark[i] < mark[i + 1] for i in 1..8)
- all_different(mark[j] - mark[i] for i in 1..9 for j in i + 1..9)\nminimize: mark[9] * 2 + mark[5]";
    let puzzle = read(text);
    let Body::Model(model) = &puzzle.body else { panic!() };
    let course = |jobs: usize| {
        let mut strategy = Strategy::default();
        let mut course = Vec::new();
        strategy.context.resources.jobs = jobs;
        let optimiser = Optimiser { effort: 60_000_000, ..Optimiser::new(model, &strategy) };
        let mut note = |better: &Checked| {
            course.push(better.cells.clone());
            Ok(())
        };
        optimiser.run(ground(model, strategy.interrupt()).unwrap(), &mut Best::default(), &mut note).unwrap();
        course
    };
    assert!(course(1).len() > 1);
    assert_eq!(course(1), course(3));
}
