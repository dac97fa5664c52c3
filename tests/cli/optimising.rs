//! Ranked objectives, bounds, starts and seeds, and refutations that need a total.

use crate::{cmodel, saved};
use std::collections::BTreeSet;

const RULER: &str =
    "variables:\n  mark: {shape: [15], domain: 0..400}\nconstraints:\n- all(mark[i] < mark[i + 1] for i in 1..14)
- all_different(mark[j] - mark[i] for i in 1..15 for j in i + 1..15)\nminimize: mark[15]";

#[test]
fn ranked_objectives_are_a_list() {
    let text = "variables: {x: 0..3, y: 0..3}\nconstraints: x + y <= 4\nmaximize: [x + y, -x]";
    let answer = cmodel("solve - --format json", text).json();
    assert_eq!(answer["objective"].to_string() + &answer["solutions"].to_string(), r#"[4,-1][{"x":1,"y":3}]"#);
    assert_eq!(cmodel("count -", text).stdout, "1\n");
    assert!(cmodel("solve -", "variables: {x: 0..3}\nminimize: []").stderr.contains("is empty"));
}

#[test]
fn a_stopped_search_keeps_its_start_and_has_a_bound() {
    let start = saved("ruler.json", r#"{"mark": [0, 4, 20, 30, 57, 59, 62, 76, 100, 111, 123, 136, 144, 145, 151]}"#);
    let answer = cmodel(&format!("solve - --start {start} --timeout 2 --format json"), RULER).json();
    assert_eq!((&answer["status"], &answer["objective"]), (&"unknown".into(), &151.into()));
    assert!((14..151).contains(&answer["bound"].as_i64().unwrap()));
    assert!(cmodel(&format!("solve - --start {start} --timeout 2"), RULER).stdout.contains("a gap of "));
}

#[test]
fn an_invalid_start_is_only_a_suggestion() {
    let ran = cmodel("solve models/queens.yaml --start - --format jsonl", "queen: [1, 5, 8, 6, 3, 7, 2, 2]");
    assert_eq!((ran.status, ran.stdout.trim()), (0, r#"{"queen": [1, 5, 8, 6, 3, 7, 2, 4]}"#));
    assert!(ran.stderr.starts_with("<stdin>:1:1: warning: "), "{}", ran.stderr);
    assert_eq!(cmodel("solve models/queens.yaml --start -", "queen: [1, 2]").status, 2);
}

#[test]
fn a_seed_varies_the_solution_and_repeats_it() {
    for file in ["queens.yaml", "q3.yaml --backend varisat", "river.yaml"] {
        let solution = |seed: u64| cmodel(&format!("solve models/{file} --seed {seed} --format jsonl"), "").stdout;
        assert!((0..10).map(solution).collect::<BTreeSet<_>>().len() > 2, "{file}");
        assert_eq!(solution(3), solution(3));
    }
}

#[test]
fn a_total_that_does_not_fit_is_refuted_and_explained() {
    let text = "variables:\n  duty: {shape: [15, 23], domain: bool}\nconstraints:
- needed: all(count(duty[.., d]) >= 4 for d in 1..23)\n- allowed: all(count(duty[p]) <= 6 for p in 1..15)";
    assert_eq!(cmodel("solve - --timeout 100", text).status, 1);
    assert_eq!(cmodel("explain - --timeout 100 --format json", text).json()["conflict"].as_array().unwrap().len(), 38);
}
