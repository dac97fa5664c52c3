//! Counts and listings up to symmetry, against classes that are worked out from every solution.

use super::{asking, on, one_of, read, seeds, solutions};
use crate::backend::Backend;
use crate::solving::count;
use cmodel_results::{Amount, Question};
use cmodel_work::{Refusal, Stop};
use fastrand::Rng;
use std::collections::BTreeSet;

/// A 3x3 matrix of values from -1 to 1, row by row.
type Matrix = Vec<i64>;

fn moved(x: &Matrix, source: impl Fn(usize, usize) -> [usize; 2]) -> Matrix {
    (0..9).map(|at| source(at / 3, at % 3)).map(|[r, c]| x[3 * r + c]).collect()
}

/// An entry, with images that generate what it does.
type Entry = (&'static str, fn(&Matrix) -> Vec<Matrix>);

const ENTRIES: [Entry; 9] = [
    ("move: {x: transposed(x)}", |x| vec![moved(x, |r, c| [c, r])]),
    ("move: {x: turned(x)}", |x| vec![moved(x, |r, c| [2 - c, r])]),
    ("move: {x: rotated(x)}", |x| vec![moved(x, |r, c| [(r + 1) % 3, c])]),
    ("move: {x: '[[-v for v in row] for row in reversed(x)]'}", |x| {
        vec![moved(x, |r, c| [2 - r, c]).iter().map(|v| -v).collect()]
    }),
    ("values_of: x", |x| vec![x.iter().map(|v| -v).collect(), x.iter().map(|v| (v + 2) % 3 - 1).collect()]),
    ("{values_of: x, among: [1, -1]}", |x| vec![x.iter().map(|v| -v).collect()]),
    ("rows_of: x", |x| vec![moved(x, |r, c| [2 - r, c]), moved(x, |r, c| [(r + 1) % 3, c])]),
    ("columns_of: x", |x| vec![moved(x, |r, c| [r, 2 - c]), moved(x, |r, c| [r, (c + 1) % 3])]),
    ("nodes_of: x", |x| vec![moved(x, |r, c| [2 - r, 2 - c]), moved(x, |r, c| [(r + 1) % 3, (c + 1) % 3])]),
];

const RULES: [&str; 7] = [
    "all(x[i, j] != x[i, k] for i in 1..3 for j in 1..3 for k in 1..j - 1)",
    "all(all_different(line) for line in x + transposed(x))",
    "count(x, 0) == 7",
    "count(x, 0) >= 7 and sum(x) == 0",
    "count(x, 0) == 6 and connected([[v != 0 for v in row] for row in x])",
    "count(x, 0) > 6 and x[1, 1] <= x[3, 3]",
    "distinct(x) == 1 or sum(x) > 9",
];

#[test]
fn classes_are_counted_and_listed_and_a_false_symmetry_is_refused() {
    let mut refused = 0;
    for seed in seeds(90) {
        let mut random = Rng::with_seed(seed);
        let entries = Vec::from_iter((0..random.usize(1..4)).map(|_| ENTRIES[random.usize(..ENTRIES.len())]));
        let variables = one_of(&mut random, &["x", "x", "y"]);
        let shown = if variables == "y" { "define: {x: '[[-v for v in row] for row in y]'}\nshow: x\n" } else { "" };
        let text = format!(
            "variables: {{{variables}: {{shape: [3, 3], domain: -1..1}}}}\n{shown}constraints: \"{}\"\nsymmetry:\n{}",
            one_of(&mut random, &RULES),
            String::from_iter(entries.iter().map(|entry| format!("  - {}\n", entry.0))),
        );
        let puzzle = read(&text);
        let all = BTreeSet::from_iter(solutions(&puzzle, &on(Backend::Propagate), Amount::All).unwrap());
        let images = |x: &Matrix| Vec::from_iter(entries.iter().flat_map(|entry| entry.1(x)));
        let backend = [Backend::Auto, Backend::Varisat][seed as usize % 2];
        let run = asking(Question { up_to_symmetry: true, ..Question::default() }, backend);
        if !all.iter().flat_map(images).all(|image| all.contains(&image)) {
            assert!(matches!(count(&puzzle, &run), Err(Stop::Refused(Refusal::Unfit(_, Some(_))))), "{text}");
            refused += 1;
            continue;
        }
        let mut left = all.clone();
        let mut firsts = Vec::new();
        while let Some(first) = left.pop_first() {
            let mut pending = images(&first);
            while let Some(image) = pending.pop() {
                pending.extend(if left.remove(&image) { images(&image) } else { Vec::new() });
            }
            firsts.push(first);
        }
        assert_eq!(count(&puzzle, &run).unwrap(), firsts.len().into(), "{text}");
        let mut listed = solutions(&puzzle, &run, Amount::All).unwrap();
        listed.sort();
        assert_eq!(listed, firsts, "{text}");
    }
    assert!((1..seeds(90).count()).contains(&refused));
}
