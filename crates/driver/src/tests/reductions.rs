//! The shortcuts of a search for one plan, against the plain search, which uses nothing but the checker.

use super::syntax::{Generator, Scope};
use super::{assignments, leaked, one_of, read, seeds};
use crate::auto::Strategy;
use crate::auto::knobs::{KNOBS, Knobs};
use cmodel_model::check::PlanChecker;
use cmodel_model::typed::{Body, Plan, Step};
use cmodel_plan::a_star::{AStar, Outcome};
use cmodel_plan::any::any_plan;
use cmodel_plan::both_ends::BothEnds;
use cmodel_plan::moves::{Moves, Tried};
use cmodel_plan::space::Space;
use cmodel_plan::{Setup, SuccessorMethod, plain};
use cmodel_results::{Pick, Selection};
use cmodel_work::Context;
use fastrand::Rng;

struct Method {
    grounds_actions: bool,
    context: Context,
}

impl SuccessorMethod for Method {
    fn grounds_actions(&self) -> bool {
        self.grounds_actions
    }

    fn moves<'a>(&'a self, plan: &'a Plan) -> Box<dyn Moves + 'a> {
        Box::new(Tried::new(plan, &self.context))
    }
}

fn numbers(random: &mut Rng, length: usize, values: std::ops::RangeInclusive<i64>) -> Vec<i64> {
    (0..length).map(|_| random.i64(values.clone())).collect()
}

/// Pieces of two kinds, each with a place and a flag. Some rules and goals tell pieces apart, and some only seem to.
fn pieces(random: &mut Rng) -> String {
    let kinds = numbers(random, 4, 1..=2);
    let places = numbers(random, 4, -1..=2);
    let when = one_of(random, &["true", "not up[p]", "at[p] != at[p % 4 + 1]", "count(at, at[p] + d) < kind[p]"]);
    let cost = one_of(random, &["1", "kind[p]", "1 + up[p]", "2 + d", "1 + (p == 2)"]);
    let always =
        one_of(random, &["true", "count(up) <= 2", "at[1] <= at[2] + 1", "all(count(at, v) < 4 for v in -1..2)"]);
    let goals = [
        "all_equal(at) and any(up)",
        "at == [2, 2, 2, 2]",
        "at[1] == 2 and at[2] == -1 and not up[1]",
        "sum(at) == 6 and count(up) >= 2",
        "count(at, 0) > 2",
        "sum(kind[p] * at[p] for p in 1..4) < -2",
        "sum(at[p] * up[p] for p in 1..4) in 3..4",
        "at[1] - 2 * at[3] == 4",
        "increasing(at) and all_different(at)",
    ];
    let goal = one_of(random, &goals);
    format!(
        "params: {{kind: {kinds:?}}}
state:
  at: {{shape: [4], domain: -1..2, start: {places:?}}}
  up: {{shape: [4], domain: bool, start: false}}
actions:
  slide:
    choose: {{p: 1..4, d: [-1, 1]}}
    when: {when}
    cost: {cost}
    set:
      at[p]: at[p] + d
  flip:
    choose: {{p: 1..4}}
    when: at[p] == kind[p]
    set:
      up[p]: not up[p]
always: {always}
goal: {goal}"
    )
}

/// Buttons that each turn some dials. Their order does not matter, except for those that double or that wait.
fn dials(random: &mut Rng) -> String {
    let mut text =
        format!("state:\n  x: {{shape: [5], domain: 0..2, start: {:?}}}\nactions:\n", numbers(random, 5, 0..=2));
    for button in 0..random.usize(4..9) {
        let mut turns = [0; 5];
        for _ in 0..2 {
            turns[random.usize(..5)] = random.i64(1..=2);
        }
        let factor = if button == 0 && random.bool() { 2 } else { 1 };
        let waits = button == 1 && random.u8(..3) == 0;
        let when = if waits { format!("x[{}] != 1", random.usize(1..=5)) } else { "true".into() };
        let cost = random.i64(1..=3);
        let next = format!("[({factor} * x[i] + {turns:?}[i]) % 3 if {turns:?}[i] > 0 else x[i] for i in 1..5]");
        text += &format!("  press{button}: {{when: '{when}', cost: {cost}, set: {{x: '{next}'}}}}\n");
    }
    let always = one_of(random, &["true", "true", "x[1] + x[2] < 4", "x[5] != 1"]);
    let goal =
        one_of(random, &["x[1..3] == [0, 0, 0]", "x[1] == x[2] and x[4] == 2", "sum(x) <= 1", "count(x, 2) == 4"]);
    format!("{text}always: {always}\ngoal: {goal}")
}

/// Pairs of travellers, whose symmetry moves the choices along with the cells.
fn couples(random: &mut Rng) -> String {
    let rules = [
        "all(W[i] and any(H) -> H[i] for i in 1..3)",
        "all(W[i] and any(H) -> H[i] for i in 1..2)",
        "count(H) == 0 or count(H) >= count(W)",
        "not (w1 and h2) or h1",
    ];
    format!(
        "travellers: [h1, w1, h2, w2, h3, w3]\nseats: {}\ndefine: {{H: '[h1, h2, h3]', W: '[w1, w2, w3]'}}\nsafe: {}\n{}",
        random.usize(1..=3),
        one_of(random, &rules),
        one_of(random, &["", "rowers: [h1, h2, h3]", "rowers: [h1, w2]"])
    )
}

#[test]
fn a_reduced_space_keeps_a_best_plan() {
    let mut reduced_with_a_plan = [0; 3];
    for seed in seeds(450) {
        let mut random = Rng::with_seed(seed);
        let family = seed as usize % 3;
        let text = [pieces, dials, couples][family](&mut random);
        let puzzle = read(&text);
        let Body::Plan(plan) = &puzzle.body else { panic!("not a plan") };
        let method = Method { grounds_actions: random.u8(..4) != 0, context: Context::default() };
        let setup = Setup { context: &method.context, shard: None, successors: &method, most_walked: 0 };
        let pick = if random.bool() { Pick::Shortest } else { Pick::Cheapest };
        let rank = |steps: Vec<Step>| {
            let (trace, verdict) = PlanChecker::new(plan).replay(&steps);
            assert!(verdict.is_ok(), "seed {seed}\n{text}");
            (if pick == Pick::Shortest { steps.len() } else { 0 }, trace.cost)
        };
        let selection = Selection { pick, ..Selection::default() };
        let expected = plain::best(plan, selection, &method.context).unwrap().map(rank);
        let whole = || Space::new(plan, setup);
        reduced_with_a_plan[family] += usize::from(whole().reduced().is_some() && expected.is_some());
        for mut space in [Some(whole()), whole().reduced()].into_iter().flatten() {
            let found = match AStar::new(&space, pick == Pick::Shortest, None).resume(&mut space, usize::MAX).unwrap() {
                Outcome::Plan(steps) => Some(rank(steps)),
                Outcome::NoPlan | Outcome::Paused => None,
            };
            assert_eq!(found, expected, "seed {seed}\n{text}");
        }
        if let Some(mut space) = whole().reduced() {
            assert_eq!(any_plan(&mut space).unwrap().map(rank).is_some(), expected.is_some(), "seed {seed}\n{text}");
        }
    }
    assert!(reduced_with_a_plan.iter().all(|&count| count >= 20), "{reduced_with_a_plan:?}");
}

/// Flips, rotations and dials. Some lose a value, and so can't be undone.
fn turns(random: &mut Rng) -> String {
    let mut start = if random.bool() { numbers(random, 5, -1..=2) } else { vec![-1, 0, 1, 2, 3] };
    random.shuffle(&mut start);
    let moves = [
        "[p[k + 1 - i] if i <= k else p[i] for i in 1..5]",
        "[1 - p[k + 1 - i] if i <= k else p[i] for i in 1..5]",
        "[p[i % k + 1] if i <= k else p[i] for i in 1..5]",
        "[(p[i] + k) % 4 - 1 if abs(i - k) <= 1 else p[i] for i in 1..5]",
        "[p[(i - k + 2) % 3 + k - 1] if abs(i - k) <= 1 and k < 5 else p[i] for i in 1..5]",
        "[p[i % 5 + 1] for i in 1..5]",
        "[p[i] + 1 if i == k else p[i] for i in 1..5]",
        "[p[i] // 2 if i == k else p[i] for i in 1..5]",
        "[p[1] if i == k else p[i] for i in 1..5]",
    ];
    let [first, second] = [(); 2].map(|()| one_of(random, &moves));
    let when = one_of(random, &["true", "true", "p[1] <= p[k]", "p[k] != 0", "k == 3"]);
    let always = one_of(random, &["true", "true", "p[2] != p[3] + 2", "count(p, 2) < 3"]);
    let target = format!("p == {:?}", numbers(random, 5, -1..=2));
    let goals = ["increasing(p)", "all(p[i] >= p[i + 1] for i in 1..4)", "p[1] == 2 and p[2] // p[5] < 0", &target];
    let goal = one_of(random, &goals);
    format!(
        "state: {{p: {{shape: [5], domain: -1..3, start: {start:?}}}}}
actions:
  one: {{choose: {{k: 2..5}}, set: {{p: \"{first}\"}}}}
  two: {{choose: {{k: 2..3}}, when: \"{when}\", set: {{p: \"{second}\"}}}}
always: \"{always}\"
goal: \"{goal}\"
"
    )
}

#[test]
fn a_search_from_both_ends_finds_a_shortest_plan() {
    let mut long_plans = 0;
    let mut without_a_plan = 0;
    for seed in seeds(400) {
        let mut random = Rng::with_seed(seed);
        let text = turns(&mut random);
        let puzzle = read(&text);
        let Body::Plan(plan) = &puzzle.body else { panic!("not a plan") };
        let method = Method { grounds_actions: true, context: Context::default() };
        let setup = Setup { context: &method.context, shard: None, successors: &method, most_walked: 0 };
        let most_steps = (seed % 4 == 0).then(|| random.usize(..4));
        let Some(mut search) = BothEnds::new(&Space::new(plan, setup), most_steps) else { continue };
        let found = loop {
            match search.resume(0).unwrap() {
                Outcome::Plan(steps) => break Some(steps),
                Outcome::NoPlan => break None,
                Outcome::Paused => {}
            }
        };
        assert!(found.iter().all(|steps| PlanChecker::new(plan).replay(steps).1.is_ok()), "seed {seed}\n{text}");
        let selection = Selection { pick: Pick::Shortest, most_steps, ..Selection::default() };
        let expected = plain::best(plan, selection, &method.context).unwrap().map(|steps| steps.len());
        assert_eq!(found.map(|steps| steps.len()), expected, "seed {seed}\n{text}");
        long_plans += usize::from(expected >= Some(3));
        without_a_plan += usize::from(expected.is_none());
    }
    assert!(long_plans >= 20 && without_a_plan >= 20, "{long_plans} {without_a_plan}");
}

#[test]
fn looking_ahead_drops_no_step_and_a_solver_takes_over_where_trying_stops() {
    let names = ["s", "a", "b", "c"].map(String::from);
    let scope = Scope { integers: names.into_iter().zip(0..).collect(), booleans: vec![("f".into(), 4)] };
    let domains = [vec![1], vec![-2, -1, 0, 1, 2], vec![0, 1, 3], vec![-1, 0, 1, 2], vec![0, 1]];
    for seed in seeds(500) {
        let mut random = Rng::with_seed(seed);
        let condition = Generator { random: &mut random, scope: &scope }.boolean(2);
        let text = format!(
            "state: {{s: {{domain: 0..2, start: 1}}}}\ngoal: s == 2\nactions:\n  go:\n    \
             choose: {{a: -2..2, b: [0, 1, 3], c: -1..2, f: bool}}\n    when: \"{}\"\n    set: {{s: 0}}",
            condition.text
        );
        let puzzle = read(&text);
        let Body::Plan(plan) = &puzzle.body else { panic!("not a plan") };
        let mut expected = assignments(&domains);
        expected.retain(|values| (condition.value)(values) == Some(1));
        expected.sort();
        let most_dropped_choices = if seed % 4 == 0 { random.u64(..20) } else { u64::MAX };
        let strategy = Strategy { knobs: leaked(Knobs { most_dropped_choices, ..KNOBS }), ..Strategy::default() };
        let mut found = Vec::new();
        let mut keep = |step: &Step, _, _: &[i64]| {
            found.push([&[1], &step.choices[..]].concat());
            Ok(())
        };
        strategy.moves(plan).from(&plan.start, &mut keep).unwrap();
        assert_eq!(found, expected, "seed {seed}\n{text}");
    }
}
