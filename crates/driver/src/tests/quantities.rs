//! Decimals, dates and times against arithmetic of their own: fractions, and a calendar that counts its days one by one.

use super::{model_runs, one_of, read, seeds, solutions};
use cmodel_model::typed::Body;
use cmodel_results::Amount;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Every value here is a whole number of these parts of 1.
const ONE: i128 = 1_000_000_000_000;

/// An expression's text, and its value for each pair of the variables. `None` is undefined.
type Term = (String, Rc<dyn Fn([i128; 2]) -> Option<i128>>);

fn exact(text: &str) -> i128 {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    format!("{whole}{fraction:0<12}").parse().unwrap()
}

fn literal(random: &mut Rng) -> &'static str {
    one_of(random, &["0", "2", "-3", "0.5", "-0.25", "1.10", "0.3", "7.5", "2.0", "-1.5", "0.05"])
}

fn rounded(dividend: i128, divisor: i128, step: i128) -> Option<i128> {
    let (size, unit) = ((dividend * ONE).abs(), (divisor * step).abs());
    let whole = size.checked_div(unit)?;
    Some((whole + i128::from(2 * (size % unit) >= unit)) * step * dividend.signum() * divisor.signum())
}

fn leaf(random: &mut Rng) -> Term {
    match random.usize(..4) {
        at @ (0 | 1) => (["x", "y"][at].to_owned(), Rc::new(move |values| Some(values[at]))),
        _ => {
            let text = literal(random);
            (format!("({text})"), Rc::new(move |_| Some(exact(text))))
        }
    }
}

fn term(random: &mut Rng, depth: usize) -> Term {
    if depth == 0 {
        return leaf(random);
    }
    let (a, left) = term(random, depth - 1);
    let choice = random.usize(..14);
    let (b, right) = match choice {
        // A constant divisor of 0 is an error.
        7..=9 if random.bool() => ("y".to_owned(), Rc::new(|values: [i128; 2]| Some(values[1])) as Rc<dyn Fn(_) -> _>),
        7..=9 => ("(-0.75)".to_owned(), Rc::new(|_| Some(exact("-0.75"))) as Rc<dyn Fn(_) -> _>),
        _ => term(random, depth - 1),
    };
    let floor = |a: i128, b: i128| (b != 0).then(|| (a * b.signum()).div_euclid(b.abs()));
    type Apply = Box<dyn Fn(i128, i128) -> Option<i128>>;
    let (text, apply): (String, Apply) = match choice {
        0 => (format!("({a} + {b})"), Box::new(|a, b| Some(a + b))),
        1 => (format!("({a} - {b})"), Box::new(|a, b| Some(a - b))),
        2 | 3 => (format!("({a} * {b})"), Box::new(|a, b| Some(a * b / ONE))),
        4 => (format!("max({a}, {b})"), Box::new(|a, b| Some(a.max(b)))),
        5 => (format!("sum([abs({a}), {b}, {b}])"), Box::new(|a, b| Some(a.abs() + 2 * b))),
        6 => (format!("sorted([{a}, {b}])[1]"), Box::new(|a, b| Some(a.min(b)))),
        7 => (format!("({a} // {b})"), Box::new(move |a, b| Some(floor(a, b)? * ONE))),
        8 => (format!("({a} % {b})"), Box::new(move |a, b| Some(a - floor(a, b)? * b))),
        9 => (format!("round({a} / {b}, 1)"), Box::new(|a, b| rounded(a, b, ONE / 10))),
        10 => (format!("(round({a}) + 0 * {b})"), Box::new(|a, _| rounded(a, ONE, ONE))),
        11 => (format!("(round(4 * {a}, -1) - {b})"), Box::new(|a, b| Some(rounded(4 * a, ONE, 10 * ONE)? - b))),
        12 => (
            format!("count([{a}, 0.5, 2], {b})"),
            Box::new(|a, b| Some([a, ONE / 2, 2 * ONE].iter().filter(|&&own| own == b).count() as i128 * ONE)),
        ),
        _ => (format!("[{a}, {b}][1 + ({a} < {b})]"), Box::new(|a, b| Some(a.max(b)))),
    };
    (text, Rc::new(move |values| apply(left(values)?, right(values)?)))
}

/// Each solution's values as they are printed, by each back end in turn.
fn printed(text: &str, seed: u64) -> Vec<Vec<String>> {
    let puzzle = read(text);
    let Body::Model(model) = &puzzle.body else { panic!("this is a model") };
    let types: Vec<_> = model.shown.iter().flat_map(|item| item.layout.types()).collect();
    let runs = model_runs(seed);
    let mut found = runs
        .iter()
        .cycle()
        .skip(seed as usize % runs.len())
        .filter_map(|run| solutions(&puzzle, run, Amount::All).ok());
    let show = |values: Vec<i64>| types.iter().zip(values).map(|(ty, code)| ty.show(code, &[])).collect();
    found.next().unwrap().into_iter().map(show).collect()
}

#[test]
fn decimals_agree_with_fractions() {
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        let domains = [(); 2].map(|()| {
            let step = one_of(random, &["0.25", "0.5", "0.3", "1", "2", "0.10"]);
            (one_of(random, &["-1", "-0.5", "0", "0.15"]), one_of(random, &["1", "0.9", "1.26"]), step)
        });
        let (a, left) = term(random, 2);
        let (b, right) = term(random, 1);
        let (condition, holds): (String, fn(i128, i128) -> bool) = match random.usize(..6) {
            0 => (format!("{a} <= {b}"), |a, b| a <= b),
            1 => (format!("{a} != {b}"), |a, b| a != b),
            2 => (format!("{a} in [{b}, 0.5, 1]"), |a, b| [b, ONE / 2, ONE].contains(&a)),
            3 => {
                (format!("{a} + {b} in [0..0.75, 2]"), |a, b| (0..=ONE * 3 / 4).contains(&(a + b)) || a + b == 2 * ONE)
            }
            4 => (
                format!("not table([{a}, {b}], [[0.5, 0.5], [0.333, 0], [0, 0]]) and {a} == {a} and {b} == {b}"),
                |a, b| a != b || ![0, ONE / 2].contains(&a),
            ),
            _ => (format!("no_overlap([{a}, {b}], [0.5, 1])"), |a, b| a + ONE / 2 <= b || b + ONE <= a),
        };
        let [x, y] = domains.map(|(lo, hi, step)| format!("{{domain: {lo}..{hi}, step: {step}}}"));
        let text = format!(
            "variables: {{x: {x}, y: {y}}}\ndefine: {{z: \"{a}\"}}\nconstraints: \"{condition}\"\nshow: [x, y, z]"
        );
        let [xs, ys] = domains.map(|(lo, hi, step)| (exact(lo)..=exact(hi)).step_by(exact(step) as usize));
        let solution = |values: [i128; 2]| {
            Some(left(values)?)
                .filter(|&a| right(values).is_some_and(|b| holds(a, b)))
                .map(|z| vec![values[0], values[1], z])
        };
        let expected: BTreeSet<Vec<i128>> =
            xs.flat_map(|x| ys.clone().map(move |y| [x, y])).filter_map(solution).collect();
        let found = printed(&text, seed).into_iter().map(|values| values.iter().map(|text| exact(text)).collect());
        assert_eq!(found.collect::<BTreeSet<Vec<i128>>>(), expected, "seed {seed}\n{text}");
    }
}

/// Each day from Monday 1894-01-01 on.
fn calendar() -> Vec<String> {
    let mut days = Vec::new();
    for (year, month) in (1894..2106).flat_map(|year| (1..=12).map(move |month| (year, month))) {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = [31, 28 + i32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
        days.extend((1..=length).map(|day| format!("{year}-{month:02}-{day:02}")));
    }
    days
}

#[test]
fn dates_and_times_agree_with_a_calendar() {
    let days = calendar();
    let clock = |minutes: i64| format!("{:02}:{:02}", minutes / 60, minutes % 60);
    for seed in seeds(120) {
        let random = &mut Rng::with_seed(seed);
        let edge = one_of(random, &["1900-02-25", "1969-12-28", "2000-02-25", "2028-02-25", "2100-02-25"]);
        let first = if random.bool() {
            random.usize(500..days.len() - 500)
        } else {
            days.binary_search(&edge.to_owned()).unwrap()
        };
        let (later, minutes, start, weekday) =
            (random.i64(-400..400), random.i64(-3000..3000), random.i64(0..1440), random.usize(1..=7));
        let text = format!(
            "variables: {{d: {}..{}, t: {{domain: {}..{}, step: 45}}}}
define: {{a: d + {later}, b: d + t + {minutes}, c: d - {}, e: time_of(b) - 00:00, f: weekday(b)}}
constraints: weekday(d) != {weekday} and t + d != {} {}
show: [d, t, a, b, c, e, f]",
            days[first],
            days[first + 8],
            clock(start),
            clock(start + 100),
            days[first + 3],
            days[first + start as usize / 1440],
            clock(start)
        );
        let mut expected = BTreeSet::new();
        for (day, time) in (first..=first + 8).flat_map(|day| [0, 45, 90].map(|offset| (day, start + offset))) {
            let moment = day as i64 * 1440 + time + minutes;
            if day % 7 + 1 != weekday && (day, time) != (first, start) {
                expected.insert(vec![
                    days[day].clone(),
                    clock(time),
                    days[(day as i64 + later) as usize].clone(),
                    format!("{} {}", days[moment as usize / 1440], clock(moment % 1440)),
                    (day as i64 - first as i64 - 3).to_string(),
                    (moment % 1440).to_string(),
                    (moment / 1440 % 7 + 1).to_string(),
                ]);
            }
        }
        assert_eq!(BTreeSet::from_iter(printed(&text, seed)), expected, "seed {seed}\n{text}");
    }
}

#[test]
fn a_key_finds_the_rows_that_a_scan_finds() {
    for seed in seeds(120) {
        let random = &mut Rng::with_seed(seed);
        let spread = [1, 1, 3, 100][random.usize(..4)];
        let all = (-1..3).flat_map(|a| (0..3).map(move |b| (a * spread, b)));
        let rows: Vec<(i64, i64, i64)> = all
            .map(|(a, b)| (a, b, random.i64(-2..3), random.usize(..3) > 0 || (a, b) == (0, 1)))
            .filter_map(|(a, b, value, is_kept)| is_kept.then_some((a, b, value)))
            .collect();
        let table: String = rows.iter().rev().map(|(a, b, value)| format!("\\n{a},{b},{value}")).collect();
        let (second, of_second): (_, fn(i64, i64) -> i64) =
            [("y", (|_, y| y) as fn(_, _) -> _), ("1", |_, _| 1), ("x", |x, _| x)][random.usize(..3)];
        let text = format!(
            "params: {{t: {{key: [a, b], table: \"a,b,value{table}\"}}}}\nvariables: {{x: [{}, 0, 1, {}], y: 0..3}}
define: {{v: \"t[x, {second}].value\", has: \"[x, {second}] in t\"}}\nshow: [x, y, v, has]",
            -spread,
            2 * spread
        );
        let solution = |(x, y): (i64, i64)| {
            let row = rows.iter().find(|row| (row.0, row.1) == (x, of_second(x, y)));
            vec![
                x.to_string(),
                y.to_string(),
                row.map_or("null".to_owned(), |row| row.2.to_string()),
                row.is_some().to_string(),
            ]
        };
        let expected: BTreeSet<_> =
            [-spread, 0, 1, 2 * spread].into_iter().flat_map(|x| (0..=3).map(move |y| (x, y))).map(solution).collect();
        assert_eq!(BTreeSet::from_iter(printed(&text, seed)), expected, "seed {seed}\n{text}");
    }
}
