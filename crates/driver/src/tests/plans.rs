//! On random small plans, every method gives the plans that brute force does. The oracle has its own rules of the game.

use super::syntax::{Generator, Scope};
use super::{asking, assignments, built, read, seeds};
use crate::ambiguities::resolve;
use crate::auto::knobs::{KNOBS, Knobs};
use crate::auto::table::{PlanCounter, PlanFinder, Row, Rows, row};
use crate::backend::Backend;
use crate::hint::hint;
use crate::run::Run;
use crate::solving::{count, count_plans_by, solve};
use cmodel_count::Distribution;
use cmodel_model::Puzzle;
use cmodel_model::typed::{Body, Step};
use cmodel_results::{Amount, Found, Hint, Pick, PlanMeasure, Question, Selection, Shard};
use cmodel_work::GO_ON;
use cmodel_work::scheduler::Rounds;
use fastrand::Rng;

/// The steps out of a state, each with its cost and the next state.
type Moves = Box<dyn Fn(&[i64]) -> Vec<(Step, i64, Vec<i64>)>>;

type Test = Box<dyn Fn(&[i64]) -> bool>;

struct Game {
    text: String,
    /// `None` if it breaks a rule.
    start: Option<Vec<i64>>,
    moves: Moves,
    is_goal: Test,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Trace {
    steps: Vec<Step>,
    cost: i128,
}

/// A state has the head counts on the left bank, and 1 if the boat is there.
fn random_river(random: &mut Rng) -> Game {
    type Rule = fn(i64, i64) -> bool;
    let rules: [(&str, Rule); 4] = [
        ("a == 0 or a >= b", |a, b| a == 0 || a >= b),
        ("a != b or a == 0", |a, b| a != b || a == 0),
        ("a + b != 2", |a, b| a + b != 2),
        ("true", |_, _| true),
    ];
    let a = random.i64(1..=2);
    let b = random.i64(1..=2);
    let seats = random.i64(2..=3);
    let all_row = random.bool();
    let (rule, is_safe) = rules[random.usize(..4)];
    let rowers = if all_row { "[a, b]" } else { "[a]" };
    let is_allowed = move |at: &[i64]| {
        (0..=a).contains(&at[0]) && (0..=b).contains(&at[1]) && is_safe(at[0], at[1]) && is_safe(a - at[0], b - at[1])
    };
    let moves = move |at: &[i64]| {
        let crews = assignments(&[(0..=a).collect(), (0..=b).collect()]).into_iter();
        let crews = crews.filter(|crew| crew[0] + crew[1] <= seats && (crew[0] > 0 || all_row && crew[1] > 0));
        let cross = |crew: Vec<i64>| {
            let next = vec![at[0] - (2 * at[2] - 1) * crew[0], at[1] - (2 * at[2] - 1) * crew[1], 1 - at[2]];
            (Step { action: 0, choices: crew }, 1, next)
        };
        crews.map(cross).filter(|step| is_allowed(&step.2)).collect()
    };
    Game {
        text: format!("travellers: {{a: {a}, b: {b}}}\nseats: {seats}\nsafe_on_bank: \"{rule}\"\nrowers: {rowers}"),
        start: Some(vec![a, b, 1]).filter(|start| is_allowed(start)),
        moves: Box::new(moves),
        is_goal: Box::new(|at| at == [0, 0, 0]),
    }
}

fn random_plan(random: &mut Rng) -> Game {
    let scope = Scope { integers: vec![("x".into(), 0), ("c".into(), 1)], booleans: vec![("p".into(), 2)] };
    let goal = random.i64(0..4);
    let is_free = random.bool();
    let mut actions = Vec::new();
    let mut text = if is_free { "zero_cost: free\n" } else { "" }.to_owned();
    text += &format!(
        "state:\n  x: {{domain: 0..3, start: 0}}\n  p: {{domain: bool, start: false}}\ngoal: x == {goal} and p\n"
    );
    text += "actions:\n  flip: {set: {p: not p}}\n";
    for name in ["first", "second"] {
        let has_cost = random.bool();
        let is_guarded = random.bool();
        let mut generator = Generator { random, scope: &scope };
        let value = generator.integer(2);
        let guard = is_guarded.then(|| generator.boolean(1));
        text += &format!("  {name}:\n    choose: {{c: 1..2}}\n    set: {{x: \"{} % 5\"}}\n", value.text);
        text.extend(guard.iter().map(|guard| format!("    when: \"{}\"\n", guard.text)));
        text.extend(has_cost.then_some("    cost: c + x % 2 - 2 + 3 * (x == 2)\n"));
        actions.push((value, guard, has_cost));
    }
    let moves = move |at: &[i64]| {
        let mut moves = vec![(Step { action: 0, choices: Vec::new() }, 1, vec![at[0], 1 - at[1]])];
        for ((value, guard, has_cost), action) in actions.iter().zip(1..) {
            for c in 1..=2 {
                let cells = [at[0], c, at[1]];
                let cost = if *has_cost { c + at[0] % 2 - 2 + 3 * i64::from(at[0] == 2) } else { 1 };
                let applies = guard.iter().all(|guard| (guard.value)(&cells) == Some(1)) && cost >= i64::from(!is_free);
                let next = (value.value)(&cells).map(|x| x.rem_euclid(5)).filter(|&x| x < 4 && applies);
                moves.extend(next.map(|x| (Step { action, choices: vec![c] }, cost, vec![x, at[1]])));
            }
        }
        moves
    };
    Game { text, start: Some(vec![0, 0]), moves: Box::new(moves), is_goal: Box::new(move |at| at == [goal, 1]) }
}

/// Tiles that slide into a gap, some of which may also be swapped. Both families of abstractions say much here.
fn random_tiles(random: &mut Rng) -> Game {
    let mut start = vec![0, 1, 2, 3];
    let reach = random.i64(2..=3);
    let swap_cost = random.i64(1..=4);
    random.shuffle(&mut start);
    let can_swap = random.u8(..4) == 0;
    let is_tile_cost = random.bool();
    let mut text = format!("state: {{t: {{shape: [4], domain: 0..3, start: {start:?}}}}}\ngoal: t == [1, 2, 3, 0]\n");
    text += "define: {gap: \"sum(p * (t[p] == 0) for p in 1..4)\"}\nactions:\n  slide:\n";
    text += &format!(
        "    choose: {{d: [-{reach}, -1, 1, {reach}]}}\n    set: {{\"t[gap]\": \"t[gap + d]\", \"t[gap + d]\": 0}}\n"
    );
    text.extend(is_tile_cost.then_some("    cost: t[gap + d]\n"));
    text.extend(can_swap.then(|| {
        format!("  swap: {{when: \"t[4] == 0\", cost: {swap_cost}, set: {{\"t[1]\": \"t[2]\", \"t[2]\": \"t[1]\"}}}}\n")
    }));
    let moves = move |at: &[i64]| {
        let gap = at.iter().position(|&tile| tile == 0).unwrap();
        let mut moves = Vec::new();
        let swapped = |a: usize, b: usize| {
            (0..4)
                .map(|p| {
                    at[if p == a {
                        b
                    } else if p == b {
                        a
                    } else {
                        p
                    }]
                })
                .collect()
        };
        for d in [-reach, -1, 1, reach].into_iter().filter(|d| (0..4).contains(&(gap as i64 + d))) {
            let from = (gap as i64 + d) as usize;
            moves.push((
                Step { action: 0, choices: vec![d] },
                if is_tile_cost { at[from] } else { 1 },
                swapped(gap, from),
            ));
        }
        moves.extend(
            (can_swap && gap == 3).then(|| (Step { action: 1, choices: Vec::new() }, swap_cost, swapped(0, 1))),
        );
        moves
    };
    Game { text, start: Some(start), moves: Box::new(moves), is_goal: Box::new(|at| at == [1, 2, 3, 0]) }
}

fn brute_force(game: &Game, selection: Selection) -> Vec<Trace> {
    let beginning = |start: &Vec<i64>| (vec![start.clone()], Trace { steps: Vec::new(), cost: 0 });
    let mut pending = Vec::from_iter(game.start.iter().map(beginning));
    let mut plans = Vec::new();
    while let Some((states, trace)) = pending.pop() {
        if (game.is_goal)(&states[trace.steps.len()]) {
            plans.extend((trace.steps.len() >= selection.least_steps).then_some(trace));
        } else if selection.most_steps != Some(trace.steps.len()) {
            for (step, cost, next) in (game.moves)(&states[trace.steps.len()]) {
                if selection.allow_repeats || !states.contains(&next) {
                    let longer =
                        Trace { steps: [&trace.steps[..], &[step]].concat(), cost: trace.cost + i128::from(cost) };
                    pending.push(([&states[..], &[next]].concat(), longer));
                }
            }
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
        plans.extend(if let Found::Plan(trace) = found {
            Some(Trace { steps: trace.steps.clone(), cost: trace.cost })
        } else {
            None
        });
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
        let game = [random_river, random_plan, random_tiles, random_plan][seed as usize % 4](&mut random);
        // Solvers take too long to list all the ways to slide tiles.
        let is_bounded = random.bool() || seed % 4 == 2;
        let text = &game.text;
        let puzzle = read(&game.text);
        let most_steps = is_bounded.then(|| random.usize(..7));
        let pick = [Pick::All, Pick::Shortest, Pick::Cheapest][random.usize(..3)];
        let least_steps = most_steps.filter(|_| random.bool()).unwrap_or(0);
        let selection =
            Selection { pick, least_steps, most_steps, allow_repeats: most_steps.is_some() && random.bool() };
        let expected = brute_force(&game, selection);
        let best =
            brute_force(&game, Selection { pick: if pick == Pick::All { Pick::Cheapest } else { pick }, ..selection });
        let least_cost = best.iter().map(|trace| trace.cost).min();
        let best: Vec<Trace> = best.into_iter().filter(|trace| Some(trace.cost) == least_cost).collect();
        let hinted =
            brute_force(&game, Selection { pick: if pick == Pick::All { Pick::Shortest } else { pick }, ..selection });
        with_plans += usize::from(!expected.is_empty());
        for backend in built([
            Backend::Search,
            Backend::Varisat,
            [Backend::Z3, Backend::Cadical, Backend::Propagate][seed as usize / 3 % 3],
        ]) {
            let run = asking(Question { selection, ..Question::default() }, backend);
            let context = format!("seed {seed}, {backend:?}, {selection:?}\n{text}");
            let mut all = found(&puzzle, &run, Amount::All);
            assert!(all.is_sorted_by_key(|trace| trace.steps.len()), "{context}");
            all.sort();
            assert_eq!(all, expected, "{context}");
            assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "{context}");
            let one = found(&puzzle, &run, Amount::One);
            let drawn = found(&puzzle, &run, Amount::Random { draws: 2, seed });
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
                    Question { selection, shard: Some(Shard { index, of: 2 }), ..Question::default() },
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

#[test]
fn a_cost_is_refused_just_where_a_step_from_a_reachable_state_has_it() {
    let mut refused = 0;
    for seed in seeds(200) {
        let mut random = Rng::with_seed(seed);
        let costs: Vec<Vec<i64>> = (0..4).map(|_| (0..4).map(|_| random.i64(-1..6)).collect()).collect();
        let roads: Vec<Vec<bool>> = (0..4).map(|_| (0..4).map(|_| random.u8(..5) < 2).collect()).collect();
        let shut = random.usize(1..6);
        let (key, least) = [("", 1), ("zero_cost: free\n", 0), ("zero_cost: blocked\n", i64::MIN)][seed as usize % 3];
        let text = format!(
            "{key}params: {{toll: {costs:?}, road: {roads:?}}}\nstate: {{at: {{domain: 1..4, start: 1}}}}\n\
             goal: at == 4\nalways: at != {}\nactions:\n  drive:\n    choose: {{to: 1..4}}\n    \
             when: road[at, to]\n    cost: toll[at, to]\n    set: {{at: to}}",
            shut + 1
        );
        let mut reached = vec![0];
        let mut is_faulty = false;
        for turn in 0..4 {
            let Some(&from) = reached.get(turn).filter(|&&from| from != 3) else { continue };
            for to in (0..4).filter(|&to| roads[from][to] && to != shut) {
                is_faulty |= costs[from][to] < least;
                reached.extend((!reached.contains(&to)).then_some(to));
            }
        }
        let fault = resolve(&mut read(&text), &Default::default()).unwrap();
        assert_eq!(fault.is_some(), is_faulty, "seed {seed}\n{text}");
        refused += usize::from(is_faulty);
    }
    assert!(refused > 10, "{refused} refused");
}

#[test]
fn the_methods_for_large_plans_agree_with_brute_force() {
    for seed in seeds(600) {
        let mut random = Rng::with_seed(seed);
        let game = [random_river, random_plan, random_tiles, random_plan][seed as usize % 4](&mut random);
        let puzzle = read(&game.text);
        let Body::Plan(plan) = &puzzle.body else { panic!("not a plan") };
        let most_steps = (random.u8(..3) == 0 || game.text.contains("swap")).then(|| random.usize(..12));
        let pick = [Pick::All, Pick::All, Pick::Shortest, Pick::Cheapest][random.usize(..4)];
        let selection = Selection {
            pick,
            most_steps,
            least_steps: most_steps.filter(|_| random.bool()).unwrap_or(0),
            allow_repeats: false,
        };
        let context = format!("seed {seed}, {selection:?}\n{}", game.text);
        let run = |question: Question| {
            let mut run = asking(question, if seed % 8 < 4 { Backend::Search } else { Backend::Auto });
            run.strategy.knobs = &FOR_LARGE_PLANS;
            run
        };
        for shard in [None, Some(Shard { index: 1, of: 2 })] {
            let run = run(Question { selection, shard, ..Question::default() });
            let mut expected = brute_force(&game, selection);
            expected.retain(|trace| shard.is_none_or(|shard| shard.holds_plan(&trace.steps)));
            assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "{context}");
            for measure in [PlanMeasure::Steps, PlanMeasure::Cost] {
                let mut counts = Distribution::default();
                for trace in expected.iter() {
                    counts.add(
                        if measure == PlanMeasure::Cost { trace.cost } else { trace.steps.len() as i128 },
                        1u8.into(),
                    )
                }
                assert_eq!(count_plans_by(&puzzle, plan, measure, &run).unwrap().counts, counts.0, "{context}");
            }
            let draws = 40 * expected.len().clamp(1, 8);
            let drawn = found(&puzzle, &run, Amount::Random { draws: draws as u64, seed });
            assert!(
                drawn.len() == draws * expected.len().min(1) && drawn.iter().all(|one| expected.contains(one)),
                "{context}"
            );
            let is_fair = |trace: &Trace| (12..80).contains(&drawn.iter().filter(|&one| one == trace).count());
            assert!(expected.len() > 8 || expected.iter().all(is_fair), "{context}");
        }
        let within = brute_force(&game, Selection { pick: Pick::All, ..selection });
        let rank = |trace: &Trace| (if pick == Pick::Shortest { trace.steps.len() } else { 0 }, trace.cost);
        let one = found(&puzzle, &run(Question { selection, ..Question::default() }), Amount::One);
        assert_eq!(one.first().map(rank), within.iter().map(rank).min(), "{context}");
        let question = Question {
            selection: Selection { pick: Pick::All, ..selection },
            takes_any_plan: true,
            ..Question::default()
        };
        let any = found(&puzzle, &run(question), Amount::One);
        assert!(any.len() == one.len() && any.iter().all(|any| within.contains(any)), "{context}");
    }
}

/// Sends small plans to the methods that are meant for large ones.
const FOR_LARGE_PLANS: Knobs = {
    const BY_PARTS: &[Row<PlanCounter>] = &[row(PlanCounter::Diagram, 1)];
    let mut knobs = Knobs { few_states: 0, most_walked: 2, listing_before_draws: 0, ..KNOBS };
    knobs.table.count_loop_free_plans.rows = BY_PARTS;
    // The search gets a few states in each round, and the solver joins it at once.
    const TAKING_TURNS: &[Row<PlanFinder>] = &[row(PlanFinder::Search, 1), row(PlanFinder::Unrolling, 1)];
    knobs.table.best_plan = Rows { rounds: Rounds::growing(2000, 2), rows: TAKING_TURNS };
    knobs
};
