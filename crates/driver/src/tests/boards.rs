//! Random balloon boards against brute force, written three ways.

use super::{asking, assignments, model_runs, on, read, seeds, solutions};
use crate::backend::Backend;
use crate::run::Run;
use crate::solving::count;
use cmodel_results::{Amount, Question};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

struct Board {
    size: [usize; 2],
    is_usable: Vec<bool>,
    /// Lift, least, most.
    stock: Vec<[i64; 3]>,
    tolerance: i64,
}

fn levers(length: usize) -> Vec<i64> {
    [vec![-1, 1], vec![-1, 0, 1], vec![-2, -1, 1, 2]][length - 2].clone()
}

impl Board {
    fn random(seed: u64) -> Board {
        let mut random = Rng::with_seed(seed);
        let size = [[3, 3], [2, 4], [3, 3], [4, 3]][random.usize(..4)];
        let is_open = size[0] * size[1] < 10 && random.bool();
        let mut is_usable: Vec<bool> = (0..size[0] * size[1]).map(|cell| cell < if is_open { 9 } else { 7 }).collect();
        random.shuffle(&mut is_usable);
        let kinds = [vec![1, 2], vec![1, 3], vec![1, 2, 6]][random.usize(..if is_open { 2 } else { 3 })].clone();
        let stock = kinds
            .iter()
            .map(|&lift| (lift, random.i64(0..=3), random.i64(0..=3) / 3))
            .map(|(lift, least, more)| [lift, least, least + more]);
        Board { size, is_usable, stock: stock.collect(), tolerance: random.i64(0..=4) / 2 }
    }

    fn as_balloon(&self) -> String {
        let rows: Vec<String> = self
            .is_usable
            .chunks(self.size[1])
            .map(|row| row.iter().map(|&usable| if usable { '.' } else { '#' }).collect())
            .collect();
        let stock: Vec<String> =
            self.stock.iter().map(|[lift, least, most]| format!("{lift}: {least}..{most}")).collect();
        format!("board: {rows:?}\nballoons: {{{}}}\ntolerance: {}", stock.join(", "), self.tolerance)
    }

    fn as_booleans(&self) -> String {
        let [height, width] = self.size;
        let usable = self.is_usable.chunks(self.size[1]).collect::<Vec<_>>();
        let cells = format!("for r in 1..{height} for c in 1..{width}");
        let torque = |lever: String| {
            format!("abs(sum({lever} * stock[k][1] * p[r, c, k] {cells} for k in 1..len(stock))) <= {}", self.tolerance)
        };
        format!(
            "params: {{stock: {:?}, usable: {usable:?}}}\nvariables: {{p: {{shape: [{height}, {width}, {}], domain: bool}}}}\nconstraints:\n\
             - all(sum(p[r, c]) <= usable[r, c] {cells})\n- all(stock[k][2] <= sum(p[.., .., k]) <= stock[k][3] for k in 1..len(stock))\n- {}\n- {}",
            self.stock,
            self.stock.len(),
            torque(format!("{:?}[r]", levers(height))),
            torque(format!("{:?}[c]", levers(width))),
        )
    }

    fn solutions(&self) -> Vec<Vec<i64>> {
        let lifts: Vec<i64> = [0].into_iter().chain(self.stock.iter().map(|stock| stock[0])).collect();
        let domains: Vec<Vec<i64>> =
            self.is_usable.iter().map(|&usable| if usable { lifts.clone() } else { vec![0] }).collect();
        let [rows, columns] = self.size.map(levers);
        let width = self.size[1];
        let is_level = |cells: &[i64], lever: &dyn Fn(usize) -> i64| {
            (0..cells.len()).map(|at| cells[at] * lever(at)).sum::<i64>().abs() <= self.tolerance
        };
        let is_stocked = |cells: &[i64]| {
            self.stock.iter().all(|&[lift, least, most]| {
                (least..=most).contains(&(cells.iter().filter(|&&cell| cell == lift).count() as i64))
            })
        };
        let mut all = assignments(&domains);
        all.retain(|cells| {
            is_stocked(cells) && is_level(cells, &|at| rows[at / width]) && is_level(cells, &|at| columns[at % width])
        });
        all
    }

    /// The first of each solution's images under the flips that keep the board.
    fn classes(&self) -> BTreeSet<Vec<i64>> {
        let [height, width] = self.size;
        let flipped = |flips: usize, cell: usize| {
            let row = if flips & 1 == 0 { cell / width } else { height - 1 - cell / width };
            let column = if flips & 2 == 0 { cell % width } else { width - 1 - cell % width };
            if flips & 4 == 0 { row * width + column } else { column * width + row }
        };
        let keeps = |&flips: &usize| {
            (0..height * width).all(|cell| self.is_usable[cell] == self.is_usable[flipped(flips, cell)])
        };
        let images = |cells: &Vec<i64>| {
            (0..if height == width { 8 } else { 4 })
                .filter(keeps)
                .map(|flips| (0..cells.len()).map(|cell| cells[flipped(flips, cell)]).collect())
                .min()
        };
        self.solutions().iter().filter_map(images).collect()
    }
}

#[test]
fn every_back_end_finds_the_boards_that_brute_force_does() {
    let mut most = 0;
    for seed in seeds(40) {
        let board = Board::random(seed);
        let expected = board.solutions();
        let classes = Vec::from_iter(board.classes());
        let puzzle = read(&board.as_balloon());
        let booleans = read(&board.as_booleans());
        most = most.max(expected.len());
        for run in model_runs(seed) {
            let context = format!(
                "seed {seed}, {:?}, {:?}\n{}",
                run.strategy.backend,
                run.strategy.encodings,
                board.as_balloon()
            );
            assert_eq!(count(&booleans, &run), Ok(expected.len().into()), "{context}");
            for (up_to_symmetry, expected) in [(false, &expected), (true, &classes)] {
                let run = Run { question: Question { up_to_symmetry, ..run.question }, ..run.clone() };
                let mut found = solutions(&puzzle, &run, Amount::All).unwrap();
                found.sort();
                assert_eq!(&found, expected, "{context}");
                assert_eq!(count(&puzzle, &run), Ok(expected.len().into()), "{context}");
            }
        }
    }
    assert!(most > 300, "no board is large enough to be listed in parts: {most}");
}

#[test]
fn the_order_of_solutions_does_not_depend_on_the_threads() {
    let puzzle = read("variables: {x: {shape: [7], domain: 1..4}}\nconstraints: sum(i * x[i] for i in 1..7) % 9 == 0");
    for backend in [Backend::Auto, Backend::Varisat, Backend::Propagate, Backend::Diagram] {
        let [alone, shared] = [1, 3].map(|jobs| {
            let mut run = on(backend);
            run.strategy.context.resources.jobs = jobs;
            solutions(&puzzle, &run, Amount::All).unwrap()
        });
        assert!(alone.len() > 1000 && alone == shared, "{backend:?}");
    }
}

#[test]
fn draws_are_uniform() {
    let q3 = "board: ['....', '.##.', '.##.', '....']\nballoons: {6: 1, 3: 2, 2: 2, 1: 6}";
    // Here the values of `x` have very different numbers of witnesses.
    let hidden = "variables: {x: 1..12, y: 1..12, free: bool}\nconstraints: y <= x\nshow: [x, free]";
    for (text, backend, up_to_symmetry, kinds) in [
        (q3, Backend::Diagram, false, 96),
        (q3, Backend::Auto, true, 12),
        (hidden, Backend::Diagram, false, 24),
        (hidden, Backend::Varisat, false, 24),
    ] {
        let run = asking(Question { up_to_symmetry, ..Question::default() }, backend);
        let mut seen = BTreeMap::<_, f64>::new();
        for one in solutions(&read(text), &run, Amount::Random { draws: 200 * kinds, seed: 7 }).unwrap() {
            *seen.entry(one).or_default() += 1.0;
        }
        assert_eq!(seen.len() as u64, kinds);
        // Pearson's statistic, within four standard deviations of its mean.
        let statistic = seen.values().map(|times| (times - 200.0).powi(2) / 200.0).sum::<f64>();
        let freedom = kinds as f64 - 1.0;
        assert!(
            (statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
            "{backend:?}: {statistic} with {freedom} degrees of freedom"
        );
    }
}
