//! Filters on variables, gaps, `routes` and `along`, each also negated, against their meanings as written here.

use super::{assignments, model_runs, read, seeds, solutions};
use cmodel_results::Amount;
use cmodel_work::Stop;
use fastrand::Rng;
use std::collections::BTreeSet;

type Meaning = Box<dyn Fn(&[i64]) -> bool>;

fn matrix(random: &mut Rng, size: usize, values: std::ops::RangeInclusive<i64>) -> Vec<Vec<i64>> {
    (0..size).map(|_| (0..size).map(|_| random.i64(values.clone())).collect()).collect()
}

/// A condition on `x`, of four cells from -1 to 2, with optional items.
fn optional(random: &mut Rng) -> (String, Meaning) {
    let [k, least] = [random.i64(-1..3), random.i64(-1..4)];
    // The item can be undefined, and is then sometimes absent and sometimes not.
    let divisor = random.i64(-1..3);
    let is_partial = random.bool();
    let item = if is_partial { format!("4 // (v - {divisor})") } else { "v".to_owned() };
    let list = format!("[{item} for v in x if v >= {least}]");
    let value = move |v: i64| {
        if is_partial { (v != divisor).then(|| (4.0 / (v - divisor) as f64).floor() as i64) } else { Some(v) }
    };
    type Holds = fn(&[i64], i64) -> bool;
    let (text, holds): (String, Holds) = match random.usize(..9) {
        0 => (format!("sum({list}) <= {k}"), |items, k| items.iter().sum::<i64>() <= k),
        1 => (format!("min({list}) == {k}"), |items, k| items.iter().min() == Some(&k)),
        2 => (format!("max({list} + [0]) > {k}"), |items, k| items.iter().chain(&[0]).any(|&item| item > k)),
        3 => (format!("all_different({list})"), |items, _| BTreeSet::from_iter(items).len() == items.len()),
        4 => (format!("count({list}, {k}) == 1"), |items, k| items.iter().filter(|&&item| item == k).count() == 1),
        5 => (format!("{k} in {list}"), |items, k| items.contains(&k)),
        6 => (format!("product({list}) == 2 * {k}"), |items, k| items.iter().product::<i64>() == 2 * k),
        7 => (format!("all(w != {k} for w in {list})"), |items, k| !items.contains(&k)),
        _ => (format!("max({list}, {list}) <= len({list}) + {k}"), |items, k| {
            items.iter().max().is_some_and(|&most| most <= items.len() as i64 + k)
        }),
    };
    let meaning = move |x: &[i64]| {
        let items: Option<Vec<i64>> = x.iter().filter(|&&v| v >= least).map(|&v| value(v)).collect();
        items.is_some_and(|items| holds(&items, k))
    };
    (text, Box::new(meaning))
}

/// Three tasks that start at the first three cells. The last cell says which are present, and is one's length.
fn tasks(random: &mut Rng) -> (String, Meaning) {
    let gaps = matrix(random, 3, 0..=1);
    let absent = random.i64(-1..3);
    let lengths = [random.i64(0..3), random.i64(1..3)];
    let starts = format!("[x[t] for t in 1..3 if x[4] + t != {absent} + 2]");
    let lengths_text = format!("[{}, {}, x[4]]", lengths[0], lengths[1]);
    let is_cumulative = random.bool();
    let text = if is_cumulative {
        format!("cumulative({starts}, {lengths_text}, [2, 1, 2], 3)")
    } else {
        format!("no_overlap({starts}, {lengths_text}, {gaps:?})")
    };
    let meaning = move |x: &[i64]| {
        let length = |t: usize| if x[3] + t as i64 == absent + 1 { 0 } else { [lengths[0], lengths[1], x[3]][t] };
        let load =
            |time: i64| (0..3).filter(|&t| x[t] <= time && time < x[t] + length(t)).map(|t| [2, 1, 2][t]).sum::<i64>();
        let is_spaced = |a: usize, b: usize| {
            a == b || length(a) <= 0 || length(b) <= 0 || x[b] < x[a] || x[a] + length(a) + gaps[a][b] <= x[b]
        };
        if is_cumulative {
            (-1..6).all(|time| load(time) <= 3)
        } else {
            (0..3).all(|a| (0..3).all(|b| is_spaced(a, b)))
        }
    };
    (text, Box::new(meaning))
}

/// The routes, each as its stops from 0, if there are any such.
fn routes_of(next: &[i64], depot: usize) -> Option<Vec<Vec<usize>>> {
    let mut routes = Vec::new();
    for first in (0..next.len()).filter(|&stop| stop != depot && !next.contains(&(stop as i64 + 1))) {
        let mut route = vec![first];
        while next[route[route.len() - 1]] != depot as i64 + 1 {
            let after = next[route[route.len() - 1]] - 1;
            route.push(usize::try_from(after).ok().filter(|&after| after < next.len() && route.len() < 9)?);
        }
        routes.push(route);
    }
    let mut all = routes.concat();
    all.sort_unstable();
    (next[depot] == depot as i64 + 1 && all.into_iter().eq((0..next.len()).filter(|&stop| stop != depot)))
        .then_some(routes)
}

/// Four stops, of which two may share a cell.
fn routes(random: &mut Rng) -> (String, Meaning) {
    let [depot, stop, last] = [random.usize(..4), random.usize(..4), [3, 3, 3, 0][random.usize(..4)]];
    let steps = matrix(random, 4, -2..=4);
    let least = matrix(random, 4, -1..=3).remove(0);
    let k = random.i64(0..5);
    let args = format!("[x[1] + 2, x[2] + 2, x[3] + 2, x[{}] + {}], {}", last + 1, 2, depot + 1);
    let form = random.usize(..5);
    let text = match form {
        0 => format!("routes({args})"),
        1 => format!("along({args}, {steps:?}, {least:?})[{}] <= {k}", stop + 1),
        2 => format!("along({args}, {steps:?}, [v + x[2] for v in {least:?}])[{}] <= {k}", stop + 1),
        3 => format!("visit_numbers({args})[{}] == {k} % 3", stop + 1),
        _ => format!("route_numbers({args})[{}] == {k} % 3", stop + 1),
    };
    let meaning = move |x: &[i64]| {
        let Some(routes) = routes_of(&[x[0] + 2, x[1] + 2, x[2] + 2, x[last] + 2], depot) else { return false };
        let place = routes
            .iter()
            .enumerate()
            .find_map(|(number, route)| Some((number + 1, &route[..=route.iter().position(|&own| own == stop)?])));
        let (number, stops) = place.unwrap_or((0, &[]));
        let least = |own: usize| least[own] + if form == 2 { x[1] } else { 0 };
        let (_, value) = stops
            .iter()
            .fold((depot, least(depot)), |(before, value), &own| (own, least(own).max(value + steps[before][own])));
        [true, value <= k, value <= k, stops.len() as i64 == k % 3, number as i64 == k % 3][form]
    };
    (text, Box::new(meaning))
}

/// A model of four cells with one condition, and what that means.
pub fn sample(seed: u64) -> (String, Meaning) {
    let random = &mut Rng::with_seed(seed);
    let (text, meaning) = [optional, tasks, routes][seed as usize % 3](random);
    let is_negated = random.bool();
    let text = format!(
        "variables: {{x: {{shape: [4], domain: -1..2}}}}\nconstraints: \"{}({text})\"\n",
        if is_negated { "not " } else { "" }
    );
    (text, Box::new(move |x| meaning(x) != is_negated))
}

#[test]
fn every_back_end_gives_optional_items_gaps_and_routes_their_meanings() {
    let all = assignments(&vec![vec![-1, 0, 1, 2]; 4]);
    let mut compared = 0;
    for seed in seeds(180) {
        let (text, meaning) = sample(seed);
        let expected: BTreeSet<Vec<i64>> = all.iter().filter(|x| meaning(x)).cloned().collect();
        let puzzle = read(&text);
        let runs = model_runs(seed);
        for run in runs.iter().skip(seed as usize / 3 % 3).step_by(3) {
            match solutions(&puzzle, run, Amount::All) {
                Err(Stop::Declined(_)) => {}
                found => {
                    assert_eq!(
                        found.map(|found| (found.len(), BTreeSet::from_iter(found))),
                        Ok((expected.len(), expected.clone())),
                        "seed {seed}, {:?}\n{text}",
                        run.strategy.backend
                    );
                    compared += 1;
                }
            }
        }
    }
    assert!(compared > 0);
}

#[test]
fn a_join_visits_the_rows_that_a_scan_does() {
    for seed in seeds(60) {
        let random = &mut Rng::with_seed(seed);
        let rows = matrix(random, 6, -1..=1);
        let table: String = rows.iter().map(|row| format!("\\n{},{},{}", row[0], row[1], row[2])).collect();
        let text = format!(
            "params: {{t: {{table: \"a,b,c{table}\"}}}}\nvariables: {{x: 0..1}}\nshow: [x, v]
define: {{v: \"sum(q.c + 2 for p in t for q in t if p.c != q.c and q.a == p.b if q.b == x and 1 - p.a == q.c)\"}}"
        );
        let pairs = || rows.iter().flat_map(|p| rows.iter().map(move |q| (p, q)));
        let total = |x: i64| {
            pairs()
                .filter(|(p, q)| p[2] != q[2] && q[0] == p[1] && q[1] == x && 1 - p[0] == q[2])
                .map(|(_, q)| q[2] + 2)
                .sum()
        };
        let found = solutions(&read(&text), &model_runs(seed)[0], Amount::All).map(BTreeSet::from_iter);
        assert_eq!(found, Ok(BTreeSet::from([vec![0, total(0)], vec![1, total(1)]])), "seed {seed}\n{text}");
    }
}
