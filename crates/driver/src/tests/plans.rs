//! On random small plans, search and every solver give the plans that brute force through the checker does.

use super::syntax::{Generator, Scope};
use super::{asking, assignments, built, read, seeds};
use crate::backend::Backend;
use crate::insight::hint::{Hint, hint};
use crate::outcome::Found;
use crate::question::Pick;
use crate::question::Selection;
use crate::question::Shard;
use crate::question::{Amount, Question};
use crate::run::Run;
use crate::solving::{count, solve};
use cmodel_model::Puzzle;
use cmodel_model::check::{PlanChecker, Trace};
use cmodel_model::typed::{Body, Plan, Step};
use cmodel_work::GO_ON;
use fastrand::Rng;

fn random_river(random: &mut Rng) -> String {
    let rules = ["a == 0 or a >= b", "a != b or a == 0", "a + b != 2", "true"];
    let (a, b, seats) = (random.u8(1..=2), random.u8(1..=2), random.u8(2..=3));
    let rowers = ["[a]", "[a, b]"][random.usize(..2)];
    format!(
        "travellers: {{a: {a}, b: {b}}}\nseats: {seats}\nsafe_on_bank: \"{}\"\nrowers: {rowers}",
        rules[random.usize(..4)]
    )
}

fn random_plan(random: &mut Rng) -> String {
    let scope = Scope { integers: vec![("x".into(), 0), ("c".into(), 1)], booleans: vec![("p".into(), 2)] };
    let mut text = format!(
        "state:\n  x: {{domain: 0..3, start: 0}}\n  p: {{domain: bool, start: false}}\ngoal: x == {} and p\nactions:\n",
        random.u8(..4)
    );
    text += "  flip: {set: {p: not p}}\n";
    for name in ["first", "second"] {
        let (has_cost, is_guarded) = (random.bool(), random.bool());
        let mut generator = Generator { random, scope: &scope };
        text += &format!("  {name}:\n    choose: {{c: 1..2}}\n    set: {{x: \"{} % 5\"}}\n", generator.integer(2).text);
        text.extend(is_guarded.then(|| format!("    when: \"{}\"\n", generator.boolean(1).text)));
        text.extend(has_cost.then(|| "    cost: c * 2 + x - 2\n".to_owned()));
    }
    text
}

fn brute_force(plan: &Plan, selection: Selection) -> Vec<Trace> {
    let mut checker = PlanChecker::new(plan);
    let choices = |action: usize| {
        assignments(
            &plan.actions[action].choices.domains.iter().map(|domain| domain.values().collect()).collect::<Vec<_>>(),
        )
    };
    let steps: Vec<Step> = (0..plan.actions.len())
        .flat_map(|action| choices(action).into_iter().map(move |choices| Step { action, choices }))
        .collect();
    let (mut pending, mut plans) = (vec![Vec::new()], Vec::new());
    while let Some(taken) = pending.pop() {
        let (trace, verdict) = checker.replay(&taken);
        let (last, earlier) = trace.states.split_last().unwrap();
        match verdict {
            _ if !selection.allow_repeats && earlier.contains(last) => {}
            Ok(()) => plans.extend((taken.len() >= selection.least_steps).then_some(trace)),
            Err(cmodel_model::check::PlanFault::Unfinished(_)) if selection.most_steps != Some(taken.len()) => {
                pending.extend(steps.iter().map(|step| [&taken[..], std::slice::from_ref(step)].concat()));
            }
            Err(_) => {}
        }
    }
    let weight = |trace: &Trace| [0, trace.steps.len() as i128, trace.cost][selection.pick as usize];
    let best = plans.iter().map(weight).min();
    plans.retain(|trace| Some(weight(trace)) == best);
    plans.sort();
    plans
}

fn found(puzzle: &Puzzle, run: &Run, amount: Amount) -> Vec<Trace> {
    let mut plans = Vec::new();
    let outcome = solve(puzzle, run, amount, &mut |found| {
        plans.extend(if let Found::Plan(trace) = found { Some(trace.clone()) } else { None });
        GO_ON
    });
    assert_eq!(outcome.stop, None);
    plans
}

#[test]
fn every_back_end_finds_the_plans_that_brute_force_does() {
    let mut with_plans = 0;
    for seed in seeds(120) {
        let mut random = Rng::with_seed(seed);
        let text = if seed % 3 == 0 { random_river(&mut random) } else { random_plan(&mut random) };
        let (puzzle, most_steps) = (read(&text), random.bool().then(|| random.usize(..6)));
        let Body::Plan(plan) = &puzzle.body else { panic!("not a plan") };
        let (pick, least_steps) = (
            [Pick::All, Pick::Shortest, Pick::Cheapest][random.usize(..3)],
            most_steps.filter(|_| random.bool()).unwrap_or(0),
        );
        let selection =
            Selection { pick, least_steps, most_steps, allow_repeats: most_steps.is_some() && random.bool() };
        let expected = brute_force(plan, selection);
        let best =
            brute_force(plan, Selection { pick: if pick == Pick::All { Pick::Cheapest } else { pick }, ..selection });
        let least_cost = best.iter().map(|trace| trace.cost).min();
        let best: Vec<Trace> = best.into_iter().filter(|trace| Some(trace.cost) == least_cost).collect();
        let hinted =
            brute_force(plan, Selection { pick: if pick == Pick::All { Pick::Shortest } else { pick }, ..selection });
        with_plans += usize::from(!expected.is_empty());
        for backend in built([
            Backend::Search,
            Backend::Varisat,
            [Backend::Z3, Backend::Cadical, Backend::Propagate][seed as usize / 3 % 3],
        ]) {
            let (run, context) = (
                asking(Question { selection, ..Question::default() }, backend),
                format!("seed {seed}, {backend:?}, {selection:?}\n{text}"),
            );
            let mut all = found(&puzzle, &run, Amount::All);
            assert!(all.is_sorted_by_key(|trace| trace.steps.len()), "{context}");
            all.sort();
            assert_eq!(all, expected, "{context}");
            assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "{context}");
            let (one, drawn) =
                (found(&puzzle, &run, Amount::One), found(&puzzle, &run, Amount::Random { draws: 2, seed }));
            assert!(one.len() == best.len().min(1) && one.iter().all(|one| best.contains(one)), "{context}");
            assert!(drawn.len() == 2 * one.len() && drawn.iter().all(|one| expected.contains(one)), "{context}");
            let opening = hint(&puzzle, &run).unwrap().map(|hint| {
                if let Hint::Plan(opening) = hint { (opening.shared, opening.second.is_some()) } else { panic!() }
            });
            let shared = |first: &Trace| {
                (0..first.steps.len())
                    .take_while(|&at| hinted.iter().all(|other| other.steps.get(at) == first.steps.get(at)))
                    .count()
            };
            assert_eq!(opening, hinted.first().map(|first| (shared(first), hinted.len() > 1)), "{context}");
        }
        let shard = |index| {
            found(
                &puzzle,
                &asking(
                    Question { selection, shard: Some(Shard { index, of: 2 }), up_to_symmetry: false },
                    Backend::Auto,
                ),
                Amount::All,
            )
        };
        let mut sharded = [shard(0), shard(1)].concat();
        sharded.sort();
        assert_eq!(sharded, expected, "seed {seed}");
    }
    assert!(with_plans * 3 > seeds(120).count(), "only {with_plans} have a plan");
}
