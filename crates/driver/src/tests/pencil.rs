//! Regions, shapes, exact covers and generated clues, against brute force that shares nothing with the product.

use super::{assignments, model_runs, on, read, seeds, solutions};
use crate::backend::Backend;
use crate::solving::count;
use cmodel_model::typed::Body;
use cmodel_reason::generate::{Generated, Request, generate};
use cmodel_results::Amount;
use cmodel_solve::exact_cover::ExactCover;
use fastrand::Rng;
use std::collections::BTreeSet;

type Cells = BTreeSet<(i64, i64)>;

fn cells_where(values: &[i64], columns: usize, test: impl Fn(i64) -> bool) -> Cells {
    (0..values.len()).filter(|&at| test(values[at])).map(|at| ((at / columns) as i64, (at % columns) as i64)).collect()
}

fn region_size(values: &[i64], columns: usize, root: usize) -> i64 {
    let alike = cells_where(values, columns, |value| value == values[root]);
    let grow = |region: Cells, _| {
        alike.iter().copied().filter(|a| region.iter().any(|b| (a.0 - b.0).abs() + (a.1 - b.1).abs() <= 1)).collect()
    };
    (0..values.len()).fold(Cells::from([((root / columns) as i64, (root % columns) as i64)]), grow).len() as i64
}

/// Whether the first is the second, shifted, after one of the first so many of the square's symmetries.
fn is_congruent(cells: &Cells, shape: &Cells, symmetries: usize) -> bool {
    let from_first = |cells: &Cells| -> Cells {
        let first = cells.first().copied().unwrap_or_default();
        cells.iter().map(|cell| (cell.0 - first.0, cell.1 - first.1)).collect()
    };
    let images = |(r, c): (i64, i64)| [(r, c), (c, -r), (-r, -c), (-c, r), (r, -c), (c, r), (-r, c), (-c, -r)];
    (0..symmetries).any(|k| from_first(&shape.iter().map(|&cell| images(cell)[k]).collect()) == from_first(cells))
}

/// A list of shapes as text, its one shape, and how many symmetries it allows.
fn random_shapes(random: &mut Rng, cells: usize) -> (String, Cells, usize) {
    let mut flags: Vec<i64> = (0..6).map(|at| (at < cells).into()).collect();
    random.shuffle(&mut flags);
    let matrix = format!("{:?}", [&flags[..3], &flags[3..]]);
    let forms = [(format!("[{matrix}]"), 1), (format!("turns({matrix})"), 4), (format!("flips({matrix})"), 8)];
    let (text, symmetries) = forms[random.usize(..3)].clone();
    (text, cells_where(&flags, 3, |flag| flag == 1), symmetries)
}

fn compare(text: &str, expected: &[Vec<i64>], seed: u64) {
    let puzzle = read(text);
    for run in model_runs(seed) {
        let context = format!("seed {seed}, {:?}\n{text}", run.strategy.backend);
        let mut found = solutions(&puzzle, &run, Amount::All).unwrap();
        found.sort();
        assert_eq!(found, expected, "{context}");
        assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "{context}");
    }
}

#[test]
fn regions_sight_and_shapes_mean_the_same_on_every_back_end() {
    for seed in seeds(36) {
        let mut random = Rng::with_seed(seed);
        let (rows, columns, most) = [(2, 4, 1), (2, 3, 2), (3, 3, 1)][random.usize(..3)];
        let root = random.usize(..rows * columns);
        let other = random.usize(..rows * columns);
        let bound = random.i64(0..6);
        let size = |at: usize| format!("region_size(x, {}, {})", at / columns + 1, at % columns + 1);
        let cells = random.usize(1..=4);
        let (shapes, shape, symmetries) = random_shapes(&mut random, cells);
        let rule = [
            format!("{} == {bound}", size(root)),
            format!("{bound} < {} or {} in [1, 3]", size(root), size(other)),
            format!("{} <= x[1, 1] + 2", size(root)),
            format!("{} < {}", size(root), size(other)),
            format!("leading(v > 0 for row in x for v in row) + {} == {bound}", size(root)),
            format!("shaped([[v == 1 for v in row] for row in x], {shapes})"),
        ];
        let holds = |x: &Vec<i64>| {
            let [own, others] = [root, other].map(|at| region_size(x, columns, at));
            let truths = [
                own == bound,
                bound < own || [1, 3].contains(&others),
                own <= x[0] + 2,
                own < others,
                x.iter().take_while(|&&v| v > 0).count() as i64 + own == bound,
                is_congruent(&cells_where(x, columns, |v| v == 1), &shape, symmetries),
            ];
            truths[seed as usize % 6] == (seed / 6 % 3 > 0)
        };
        let sign = if seed / 6 % 3 > 0 { "" } else { "not " };
        let rule = &rule[seed as usize % 6];
        let text = format!(
            "variables: {{x: {{shape: [{rows}, {columns}], domain: 0..{most}}}}}\nconstraints: \"{sign}({rule})\""
        );
        let expected: Vec<_> =
            assignments(&vec![(0..=most).collect(); rows * columns]).into_iter().filter(holds).collect();
        compare(&text, &expected, seed);
    }
}

#[test]
fn exact_covers_are_those_of_brute_force() {
    let mut with_solutions = 0;
    for seed in seeds(90) {
        let mut random = Rng::with_seed(seed);
        let hole = random.usize(..6);
        let has_hole = seed % 2 == 0;
        let pieces = [1, 2, 3 - usize::from(has_hole)].map(|cells| random_shapes(&mut random, cells));
        let mut text = "variables: {x: {shape: [2, 3], domain: 0..3}}\nconstraints:\n".to_owned();
        for at in 0..6 {
            text += &format!(
                "  - x[{}, {}] {} 0\n",
                at / 3 + 1,
                at % 3 + 1,
                if has_hole && at == hole { "==" } else { "!=" }
            );
        }
        for (value, (shapes, ..)) in (1..).zip(&pieces) {
            text += &format!("  - shaped([[v == {value} for v in row] for row in x], {shapes})\n");
        }
        let fits = |x: &Vec<i64>| {
            let mut each = (1..).zip(&pieces);
            (!has_hole || x[hole] == 0)
                && each.all(|(value, (_, shape, symmetries))| {
                    is_congruent(&cells_where(x, 3, |v| v == value), shape, *symmetries)
                })
        };
        let expected: Vec<_> = assignments(&vec![vec![0, 1, 2, 3]; 6]).into_iter().filter(fits).collect();
        assert!(
            matches!(&read(&text).body, Body::Model(model) if ExactCover::of(model, &Default::default()).is_some()),
            "{text}"
        );
        with_solutions += usize::from(!expected.is_empty());
        compare(&text, &expected, seed);
    }
    assert!(with_solutions > 5, "only {with_solutions} have a solution");
}

#[test]
fn generated_clues_leave_one_solution_and_none_can_be_dropped() {
    for seed in seeds(24) {
        let total = 3 + seed as i64 % 4;
        let is_symmetric = seed % 2 == 0;
        let on_sums = seed % 3 == 0;
        let clue = if on_sums { "[x[i] + x[i % 5 + 1] for i in 1..5]" } else { "x" };
        let text = format!(
            "variables: {{x: {{shape: [5], domain: 0..2}}}}\nconstraints: sum(x) == {total}\ndefine: {{clue: \"{clue}\"}}\nclues: {{clue: 2....}}"
        );
        let puzzle = read(&text);
        let (Body::Model(model), Some(clues)) = (&puzzle.body, &puzzle.clues) else { panic!("no clues") };
        let all: Vec<_> =
            assignments(&vec![vec![0, 1, 2]; 5]).into_iter().filter(|x| x.iter().sum::<i64>() == total).collect();
        let left_by = |given: &[Option<i64>]| {
            let fits = |x: &&Vec<i64>| {
                (0..5).all(|i| given[i].is_none_or(|value| value == x[i] + if on_sums { x[(i + 1) % 5] } else { 0 }))
            };
            all.iter().filter(fits).count()
        };
        for run in model_runs(seed).into_iter().chain([on(Backend::Auto)]) {
            let context = format!("seed {seed}, {:?}", run.strategy.backend);
            let Ok(Generated::Clues { given, stop: None }) = generate(
                model,
                clues,
                &[],
                Request { seed, is_symmetric, difficulty: None },
                &|shown| vec![shown.to_vec()],
                &run.strategy,
            ) else {
                panic!("{context}")
            };
            assert_eq!(left_by(&given[0]), 1, "{context}");
            for at in (0..5).filter(|&at| given[0][at].is_some()) {
                let mut fewer = given[0].clone();
                let image = if is_symmetric { 4 - at } else { at };
                assert!(fewer[image].is_some(), "{context}");
                fewer[at] = None;
                fewer[image] = None;
                assert!(left_by(&fewer) > 1, "{context}");
            }
        }
    }
}
