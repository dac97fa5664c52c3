//! Blocks, case splits, claims and groupings, against the checker on every assignment.

use super::{every_assignment, leaked, model_runs, on, one_of, read, seeds, solutions};
use crate::auto::Strategy;
use crate::auto::knobs::KNOBS;
use crate::auto::table::{Minimiser, row};
use crate::backend::Backend;
use crate::models::presolved_for;
use crate::solving::count;
use cmodel_encode::flat::Role;
use cmodel_encode::ground::{Verifier, ground};
use cmodel_model::check::ModelChecker;
use cmodel_model::typed::Body;
use cmodel_optimise::{Grouping, News, Objective};
use cmodel_results::Amount;
use cmodel_solve::exact_cover::ExactCover;
use cmodel_work::Stop;
use fastrand::Rng;
use std::collections::BTreeSet;

/// A row and a column for each of three stops, some of them hidden.
pub fn walk(random: &mut Rng) -> String {
    let steps = [
        "abs(r[i] - r[i + 1]) * abs(c[i] - c[i + 1]) <= 1",
        "r[i] * c[i + 1] != r[i + 1] * c[i]",
        "r[i] // c[i + 1] >= 0",
        "r[i] == r[i + 1] or c[i] == c[i + 1] + 1",
        "[2, -1][r[i]] <= c[i + 1]",
        "not ([2, -1][r[i]] <= c[i + 1])",
        "r[i] + c[i + 1] in [-2, 0, 2]",
    ];
    let member = one_of(random, &["3 * r[i] + c[i]", "r[i] + c[i]", "r[i] * c[i]", "r[i] // c[i]"]);
    let own = one_of(random, &["true", "r[1] != c[1]", "r[2] + c[2] > 9", "r[3] * r[3] == c[3]", "r[1] == 1"]);
    let show = one_of(random, &["r, c", "r", "c, total"]);
    let step = one_of(random, &steps);
    format!(
        "variables: {{r: {{shape: [3], domain: 0..2}}, c: {{shape: [3], domain: -1..1}}}}\ndefine: {{total: sum(r)}}
constraints:\n  - all_different({member} for i in 1..3)\n  - {own}\n  - all({step} for i in 1..2)\nshow: [{show}]\n"
    )
}

/// Pieces on a board that they fill, or overfill, or leave a gap in.
pub fn packing(random: &mut Rng) -> String {
    let sizes = [random.u8(1..=2), random.u8(2..=3)];
    let cell = one_of(random, &["board[1 + at[p] // 2, 1 + (at[p] + k * turn[p]) % 2]", "row[at[p] + k * turn[p]]"]);
    let mark = one_of(random, &["p", "p", "p", "1", "p + k"]);
    let relation = one_of(random, &["==", "==", "==", "!=", "<="]);
    let extra = one_of(random, &["true", "row[1] <= row[4]", "at[1] < at[2]"]);
    let show = one_of(random, &["row", "row, at, turn", "row, at"]);
    format!(
        "params: {{size: {sizes:?}}}
variables: {{row: {{shape: [4], domain: 1..3}}, at: {{shape: [2], domain: 0..4}}, turn: {{shape: [2], domain: [-1, 1]}}}}
define: {{board: \"[[row[1], row[2]], [row[3], row[4]]]\"}}
constraints:\n  - all({cell} {relation} {mark} for p in 1..2 for k in 0..size[p] - 1)\n  - {extra}\nshow: [{show}]\n"
    )
}

/// Pieces whose squares are all different, beside a square that may be taken already.
fn strips(random: &mut Rng) -> String {
    let sizes = [(); 3].map(|()| random.u8(1..=2));
    let taken = one_of(random, &["", ", 2", ", 9"]);
    let rule = one_of(random, &["true", "at[1] == 1 and turn[1] == 1", "all(0 <= at[p] + turn[p] <= 4 for p in 1..3)"]);
    let show = one_of(random, &["at, turn", "at, turn", "at"]);
    format!(
        "params: {{size: {sizes:?}}}\nvariables: {{at: {{shape: [3], domain: 0..4}}, turn: {{shape: [3], domain: -1..2}}}}
constraints:\n  - all_different([at[p] + k * turn[p] for p in 1..3 for k in 1..size[p]]{taken})\n  - {rule}\nshow: [{show}]\n"
    )
}

pub fn numbering(random: &mut Rng) -> String {
    let rules = [
        "all(p[i] == 4 or any(p[j] == p[i] + 1 for j in 1..4 if abs(i - j) in 1..2) for i in 1..4)",
        "all(any(abs(p[j] - p[i]) == 1 for j in 1..4 if (i + j) % 2 == 1) for i in 1..4)",
        "not all(p[1] != p[j] - 2 and p[1] != q[j] for j in 1..3)",
        "all(q[p[i]] == i for i in 1..4)",
        "all(q[p[i]] == i for i in 1..3)",
        "all(q[p[i] - 1] == i for i in 1..3)",
        "all(q[p[i]] == 1 + i // 2 for i in 1..4)",
        "all(p[p[i]] == i for i in 1..4)",
        "all(q[p[i]] == i and p[q[i]] == i for i in 1..4)",
        "all(p[i] * p[i + 1] % 3 != q[1] - 1 for i in 1..3)",
        "all(p[i] + p[i + 1] in [3, 5, 7] for i in 1..3)",
    ];
    let [first, second] = [(); 2].map(|()| one_of(random, &rules));
    let second = if random.bool() { second } else { "q[2] != 3" };
    format!(
        "variables: {{p: {{shape: [4], domain: 1..4}}, q: {{shape: [4], domain: 1..4}}}}
constraints:\n  - all_different(p)\n  - {first}\n  - {second}\nshow: [{}]\n",
        one_of(random, &["p", "p, q"])
    )
}

#[test]
fn blocks_cases_and_claims_keep_the_solutions() {
    let mut with_solutions = [0; 4];
    let mut with_blocks = 0;
    let mut covers = [0; 4];
    for seed in seeds(240) {
        let family = seed as usize % 4;
        let text = [walk, packing, numbering, strips][family](&mut Rng::with_seed(seed));
        let puzzle = read(&text);
        let Body::Model(model) = &puzzle.body else { panic!("not a model") };
        let mut checker = ModelChecker::new(model);
        let shown = |cells: Vec<i64>| checker.check(&cells).is_ok().then(|| Vec::from_iter(checker.shown()));
        let expected = Vec::from_iter(BTreeSet::from_iter(every_assignment(model).into_iter().filter_map(shown)));
        with_solutions[family] += usize::from(!expected.is_empty());
        let problem = ground(model, &Default::default()).unwrap();
        with_blocks += usize::from(problem.cells.iter().any(|cell| cell.as_var().is_none()));
        covers[family] += usize::from(!expected.is_empty() && ExactCover::of(model, &Default::default()).is_some());
        let mut runs = model_runs(seed);
        for run in [runs.swap_remove(seed as usize / 4 % runs.len()), on(Backend::Auto)] {
            let mut found = solutions(&puzzle, &run, Amount::All).unwrap();
            found.sort();
            assert_eq!(found, expected, "seed {seed}, {:?}\n{text}", run.strategy.backend);
            assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "seed {seed}\n{text}");
        }
    }
    assert!(with_solutions.iter().all(|&count| count >= 10) && with_blocks >= 60, "{with_solutions:?} {with_blocks}");
    assert!(covers[1] > 0 && covers[3] >= 10, "{covers:?}");
}

/// Says whether a grouping leaves nothing out, too.
fn teams(random: &mut Rng) -> (String, bool) {
    let like: Vec<Vec<i64>> = (0..6).map(|_| (0..6).map(|_| random.i64(-9..10)).collect()).collect();
    let understood = [
        "all(count(at, t) == 2 for t in -1..1)",
        "all(count(at, t) <= 3 for t in -1..1)",
        "all(count(at, t) >= 3 for t in -1..1)",
        "count(at, 0) == 1",
        "all(sum(like[1, a] * (at[a] == t) for a in 1..6) <= 4 for t in -1..1)",
        "at[1] != at[2] and at[2] != at[6]",
        "all_different(at[1], at[3], at[5])",
        "at[4] != 0",
        "at[1] == at[5]",
    ];
    let rules = [(); 2].map(|()| one_of(random, &understood));
    let other = one_of(random, &["true", "true", "at[1] + at[2] < at[3]"]);
    let extra = one_of(random, &["0", "0", "like[2, at[3] + 2]"]);
    let aim = one_of(random, &["minimize", "maximize"]);
    let text = format!(
        "params: {{like: {like:?}}}\nvariables: {{at: {{shape: [6], domain: -1..1}}}}
constraints:\n  - {}\n  - {}\n  - {other}
{aim}: sum(like[a, b] * (at[a] {} at[b]) for a in 1..6 for b in a + 1..6) + {extra}\n",
        rules[0],
        rules[1],
        one_of(random, &["==", "!="])
    );
    (text, other == "true")
}

#[test]
fn subsets_give_a_true_bound_and_the_optimum_where_they_leave_nothing_out() {
    let mut knobs = KNOBS;
    knobs.table.minimise.rows = Box::leak(Box::new([row(Minimiser::Subsets, 1)]));
    let strategy = Strategy { knobs: leaked(knobs), ..Strategy::default() };
    let mut proved = 0;
    for seed in seeds(200) {
        let (text, is_understood) = teams(&mut Rng::with_seed(seed));
        let puzzle = read(&text);
        let Body::Model(model) = &puzzle.body else { panic!("not a model") };
        let sign = model.ranking.objectives[0].sign();
        let mut checker = ModelChecker::new(model);
        let cost = |cells: Vec<i64>| checker.check(&cells).ok().and_then(|()| checker.scores().next());
        let least = every_assignment(model).into_iter().filter_map(cost).map(|score| sign * i128::from(score)).min();
        let problem = ground(model, strategy.interrupt()).unwrap();
        let problem = presolved_for(problem, strategy.takes_to_minimise(), &strategy).unwrap();
        let is_grouping = Grouping::of(&problem.flat, &problem.costs[0]).is_some();
        let aim = Objective::new(&problem.costs[0], seed);
        let mut found = None;
        let ended = is_grouping.then(|| {
            strategy.minimise(&problem.flat, aim, None, None, &mut |news| {
                match news {
                    News::Better(values) => found = Some(Verifier::new(model, &problem).checked(values)?.scores[0]),
                    News::DualBound(bound) => assert!(least.is_none_or(|least| bound <= least), "seed {seed}\n{text}"),
                }
                Ok(())
            })
        });
        match ended {
            Some(Ok(())) => assert_eq!(found.map(|score| sign * i128::from(score)), least, "seed {seed}\n{text}"),
            Some(Err(Stop::Declined(_))) | None => continue,
            Some(Err(stop)) => panic!("seed {seed}: {stop:?}"),
        }
        proved += usize::from(is_understood && problem.flat.open_vars(Role::Shown).count() > 3);
    }
    assert!(proved >= 60, "{proved}");
}
