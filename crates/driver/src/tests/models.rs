//! The main test: on random models, every back end's set of solutions is the one that brute force finds.

use super::syntax::{Expression, Generator, Scope};
use super::{assignments, model_runs, read, run_in_turn, seeds, solutions};
use crate::ambiguities::resolve;
use crate::backend::Backend;
use crate::checking::judge;
use crate::explain::explain;
use crate::hint::hint;
use crate::run::Run;
use crate::solving::count;
use cmodel_model::check::ModelChecker;
use cmodel_model::typed::{Body, Model, Type};
use cmodel_reason::repair::repair;
use cmodel_results::{Amount, Answer, Explanation, Hint, Question, Repair, Shard};
use cmodel_work::Stop;
use fastrand::Rng;
use std::collections::BTreeSet;

struct Sample {
    declarations: String,
    domains: Vec<Vec<i64>>,
    constraints: Vec<Expression>,
    /// With its sign: 1 to minimise.
    objective: Option<(Expression, i64)>,
    shown: Vec<(String, Expression)>,
}

fn sample(seed: u64) -> Sample {
    let mut random = Rng::with_seed(seed);
    let mut declarations = "variables:\n".to_owned();
    let mut domains = Vec::new();
    let mut variables = Vec::new();
    let mut scope = Scope { integers: Vec::new(), booleans: Vec::new() };
    for at in 0..random.usize(3..=6) {
        let is_boolean = at == 1 || at > 2 && random.bool();
        let choices = [
            vec![0, 1, 2],
            vec![1, 2, 3],
            vec![-2, -1, 0, 1, 2],
            vec![0, 3],
            vec![-3, 1, 2, 7],
            vec![1, 2, 3, 4],
            vec![2],
        ];
        let name = format!("v{at}");
        let domain = if is_boolean { vec![0, 1] } else { choices[random.usize(..7)].clone() };
        declarations += &format!("  {name}: {}\n", if is_boolean { "bool".to_owned() } else { format!("{domain:?}") });
        if is_boolean { &mut scope.booleans } else { &mut scope.integers }.push((name.clone(), at));
        variables
            .push((name.clone(), Expression { text: name, value: std::rc::Rc::new(move |values| Some(values[at])) }));
        domains.push(domain);
    }
    let constraints = random.usize(1..=3);
    let has_objective = random.u8(..4) == 0;
    let hides = random.u8(..3) == 0;
    variables.retain(|variable| !hides || variable.0 == "v0" || random.bool());
    let sign = if random.bool() { 1 } else { -1 };
    let shows_define = hides && random.bool();
    let mut generator = Generator { random: &mut random, scope: &scope };
    let constraints = (0..constraints).map(|at| generator.boolean(3 - at as u32)).collect();
    variables.extend(shows_define.then(|| ("derived".to_owned(), generator.integer(2))));
    Sample {
        declarations,
        domains,
        constraints,
        objective: has_objective.then(|| (generator.integer(2), sign)),
        shown: variables,
    }
}

impl Sample {
    fn text(&self) -> String {
        let mut text = self.declarations.clone() + "constraints:\n";
        text.extend(self.constraints.iter().map(|constraint| format!("  - \"{}\"\n", constraint.text)));
        text.extend(
            self.objective.iter().map(|(value, sign)| {
                format!("{}: \"{}\"\n", if *sign > 0 { "minimize" } else { "maximize" }, value.text)
            }),
        );
        text.extend(
            self.shown
                .iter()
                .filter(|shown| shown.0 == "derived")
                .map(|shown| format!("define: {{derived: \"{}\"}}\n", shown.1.text)),
        );
        text + &format!("show: {:?}\n", self.shown.iter().map(|shown| &shown.0).collect::<Vec<_>>())
    }

    /// The cost and the shown values of each assignment that meets the constraints.
    fn feasible(&self) -> BTreeSet<(i64, Vec<i64>)> {
        let puzzle = read(&self.text());
        let code = |(shown, item): (&(String, Expression), &cmodel_model::typed::Item), values: &[i64]| match (
            item.layout.types()[0],
            (shown.1.value)(values),
        ) {
            (Type::Nullable(nullable), value) => nullable.encode(value),
            (_, value) => value.expect("a value that can be undefined is nullable"),
        };
        let outcome = |values: Vec<i64>| {
            self.constraints.iter().all(|constraint| (constraint.value)(&values) == Some(1)).then_some(())?;
            let cost = self
                .objective
                .as_ref()
                .map_or(Some(0), |(objective, sign)| Some(sign * (objective.value)(&values)?))?;
            Some((cost, self.shown.iter().zip(&model(&puzzle).shown).map(|shown| code(shown, &values)).collect()))
        };
        assignments(&self.domains).into_iter().filter_map(outcome).collect()
    }

    fn solutions(&self) -> Vec<Vec<i64>> {
        let feasible = self.feasible();
        feasible
            .iter()
            .take_while(|one| Some(one.0) == feasible.first().map(|best| best.0))
            .map(|one| one.1.clone())
            .collect()
    }
}

/// A random model that has an objective, if only a constant.
pub fn text_with_objective(seed: u64) -> String {
    let sample = sample(seed);
    sample.text() + if sample.objective.is_none() { "minimize: 0\n" } else { "" }
}

fn model(puzzle: &cmodel_model::Puzzle) -> &Model {
    let Body::Model(model) = &puzzle.body else { panic!("not a model") };
    model
}

#[test]
fn every_back_end_finds_the_solutions_that_brute_force_does() {
    let mut compared = 0;
    let mut declined = 0;
    let mut solvable = 0;
    for seed in seeds(400) {
        let sample = sample(seed);
        let text = sample.text();
        let expected = sample.solutions();
        let puzzle = read(&text);
        solvable += usize::from(!expected.is_empty());
        for run in model_runs(seed) {
            let context = format!("seed {seed}, {:?}, {:?}\n{text}", run.strategy.backend, run.strategy.encodings);
            match solutions(&puzzle, &run, Amount::All) {
                Err(Stop::Declined(_)) => declined += 1,
                found => {
                    let mut found = found.unwrap_or_else(|stop| panic!("{stop:?}, {context}"));
                    found.sort();
                    assert_eq!(found, expected, "{context}");
                    compared += 1;
                    // Z3 is slow to start, and counts by the same listing.
                    if run.strategy.backend == Backend::Z3 && seed % 8 != 0 {
                        continue;
                    }
                    assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "{context}");
                    let one = solutions(&puzzle, &run, Amount::One).unwrap();
                    assert!(
                        one.len() == expected.len().min(1) && one.iter().all(|one| expected.contains(one)),
                        "{context}"
                    );
                }
            }
        }
    }
    assert!(declined * 50 < compared, "{declined} declined, {compared} compared");
    assert!(solvable * 3 > seeds(400).count(), "only {solvable} models have a solution");
}

#[test]
fn an_objective_is_refused_just_where_some_solution_leaves_it_undefined() {
    let mut refused = 0;
    let mut proved = 0;
    for seed in seeds(600) {
        let sample = sample(seed);
        let Some((objective, _)) = &sample.objective else { continue };
        let is_solution = |values: &&Vec<i64>| sample.constraints.iter().all(|own| (own.value)(values) == Some(1));
        let all = assignments(&sample.domains);
        let is_faulty = all.iter().filter(is_solution).any(|values| (objective.value)(values).is_none());
        let mut puzzle = read(&sample.text());
        let needs_search = !model(&puzzle).ranking.definedness.is_empty();
        let run = run_in_turn(seed);
        let fault = resolve(&mut puzzle, &run.strategy).unwrap();
        assert_eq!(fault.is_some(), is_faulty, "seed {seed}\n{}", sample.text());
        refused += usize::from(is_faulty);
        if needs_search && !is_faulty {
            let mut found = solutions(&puzzle, &Run::default(), Amount::All).unwrap();
            found.sort();
            assert_eq!(found, sample.solutions(), "seed {seed}");
            proved += 1;
        }
    }
    assert!(refused > 5 && proved > 5, "{refused} refused, {proved} proved");
}

#[test]
fn a_constraint_and_its_negation_share_out_the_space() {
    for seed in seeds(200) {
        let sample = sample(seed);
        let run = model_runs(seed).swap_remove(seed as usize % 2);
        let size = |lead: &str| {
            count(&read(&format!("{}constraints: \"{lead}{}\"", sample.declarations, sample.constraints[0].text)), &run)
                .unwrap()
        };
        assert_eq!(size("") + size("not "), assignments(&sample.domains).len().into(), "seed {seed}");
    }
}

#[test]
fn the_checker_accepts_solutions_and_rejects_spoiled_ones() {
    let mut rejected = 0;
    for seed in seeds(150) {
        let sample = sample(seed);
        let puzzle = read(&sample.text());
        let feasible = sample.feasible().into_iter().map(|one| one.1).collect::<BTreeSet<_>>();
        for (at, solution) in feasible.iter().take(4).enumerate() {
            let mut spoiled = solution.clone();
            spoiled[at % solution.len()] ^= 1;
            for answer in [solution.clone(), spoiled] {
                let is_valid =
                    judge(&puzzle, &Answer::Values(answer.iter().copied().map(Some).collect()), &Run::default())
                        .unwrap()
                        .is_valid();
                assert_eq!(is_valid, feasible.contains(&answer), "seed {seed}, {answer:?}\n{}", sample.text());
                rejected += usize::from(!is_valid);
            }
        }
    }
    assert!(rejected > 50);
}

#[test]
fn shards_are_disjoint_and_the_same_on_every_back_end() {
    for seed in seeds(40) {
        let sample = sample(seed);
        let mut all = Vec::new();
        let puzzle = read(&sample.text());
        for index in 0..3 {
            let part = |run: Run| {
                solutions(
                    &puzzle,
                    &Run { question: Question { shard: Some(Shard { index, of: 3 }), ..run.question }, ..run },
                    Amount::All,
                )
                .map(BTreeSet::from_iter)
            };
            let parts: Vec<_> = model_runs(seed).into_iter().map(part).filter_map(Result::ok).collect();
            assert!(parts.len() > 2 && parts.iter().all(|part| *part == parts[0]), "seed {seed}");
            all.extend(parts[0].clone());
        }
        all.sort();
        assert_eq!(all, sample.solutions(), "seed {seed}");
    }
}

#[test]
fn each_conflict_is_unsatisfiable_and_minimal() {
    let mut explained = 0;
    for seed in seeds(250) {
        let sample = sample(seed);
        let puzzle = read(&sample.text());
        let all = assignments(&sample.domains);
        let is_satisfiable = |constraints: Vec<_>| {
            let fewer = Model { constraints, ..model(&puzzle).clone() };
            let mut checker = ModelChecker::new(&fewer);
            all.iter().any(|values| checker.check(values).is_ok())
        };
        for run in model_runs(seed) {
            let conflict = match explain(&puzzle, &run) {
                Err(Stop::Declined(_)) => continue,
                Ok(Some((Explanation::Model(conflict), None))) => conflict.constraints,
                other => {
                    assert!(other.is_ok_and(|found| found.is_none()) && !sample.solutions().is_empty(), "seed {seed}");
                    continue;
                }
            };
            assert!(!is_satisfiable(conflict.clone()), "seed {seed}, {:?}", run.strategy.backend);
            for at in 0..conflict.len() {
                assert!(
                    is_satisfiable([&conflict[..at], &conflict[at + 1..]].concat()),
                    "seed {seed}, {:?}",
                    run.strategy.backend
                );
            }
            explained += 1;
        }
    }
    assert!(explained > 100);
}

#[test]
fn hints_force_just_the_values_that_all_solutions_share() {
    for seed in seeds(150) {
        let sample = sample(seed);
        let puzzle = read(&sample.text());
        let expected = sample.solutions();
        for run in model_runs(seed) {
            let context = format!("seed {seed}, {:?}", run.strategy.backend);
            match hint(&puzzle, &run) {
                Err(Stop::Declined(_)) => {}
                Ok(Some(Hint::Model(shared))) => {
                    let forced: Vec<bool> = (0..shared.first.len())
                        .map(|at| expected.iter().all(|one| one[at] == expected[0][at]))
                        .collect();
                    assert_eq!((&shared.forced, shared.second.is_some()), (&forced, expected.len() > 1), "{context}");
                    assert!(shared.second.iter().chain([&shared.first]).all(|one| expected.contains(one)), "{context}");
                }
                other => assert!(other.is_ok_and(|hint| hint.is_none()) && expected.is_empty(), "{context}"),
            }
        }
    }
}

#[test]
fn penalties_and_repairs_are_the_least_that_brute_force_finds() {
    let mut repaired = 0;
    for seed in seeds(120) {
        let sample = sample(seed);
        // Each constraint stands beside its negation, so that some must go.
        let sides = |at: usize| [(at, true), (at, false)].into_iter().take(if at == 0 { 2 } else { 1 });
        let rules: Vec<(usize, bool)> = (0..sample.constraints.len()).flat_map(sides).collect();
        let text = |&(at, truth): &(usize, bool)| {
            format!("\"{}{}\"", if truth { "" } else { "not " }, sample.constraints[at].text)
        };
        let cost = |values: &Vec<i64>, weight: fn(usize) -> i64| -> i64 {
            let is_broken = |(_, (at, truth)): &(usize, &(usize, bool))| {
                ((sample.constraints[*at].value)(values) == Some(1)) != *truth
            };
            rules.iter().enumerate().filter(is_broken).map(|(number, _)| weight(number)).sum()
        };
        let all = assignments(&sample.domains);
        let weight: fn(usize) -> i64 = |number| (number as i64 * 3 + 2) % 5;
        let least = |weight| all.iter().map(|values| cost(values, weight)).min().unwrap();
        let wish = |(number, rule)| format!("  - {{rule: {}, weight: {}}}\n", text(rule), weight(number));
        let wishes = read(&format!(
            "{}prefer:\n{}",
            sample.declarations,
            rules.iter().enumerate().map(wish).collect::<String>()
        ));
        let strict = read(&format!(
            "{}constraints: [{}]",
            sample.declarations,
            rules.iter().map(text).collect::<Vec<_>>().join(", ")
        ));
        let best: Vec<Vec<i64>> = all.iter().filter(|values| cost(values, weight) == least(weight)).cloned().collect();
        let run = run_in_turn(seed);
        let Ok(mut found) = solutions(&wishes, &run, Amount::All) else { continue };
        found.sort();
        assert_eq!(found, best, "seed {seed}");
        if let Ok(Repair::Found { given_up, shown, .. }) = repair(&strict, &run.strategy) {
            assert_eq!([given_up.len() as i64, cost(&shown, |_| 1)], [least(|_| 1); 2], "seed {seed}");
            repaired += 1;
        }
    }
    assert!(10 * repaired > 9 * seeds(120).count());
}
