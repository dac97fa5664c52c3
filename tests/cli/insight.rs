//! What `check`, `hint` and `explain` say.

use crate::{cmodel, saved};
use serde_json::json;

#[test]
fn check_gives_the_objective_and_claims_no_optimum() {
    let rules = "variables: {x: 1..9, y: 1..9}\nconstraints: x <= y\nprefer: {small: x < 3}\nminimize: [y, -x]";
    let file = saved("ranked.yaml", rules);
    let text = cmodel(&format!("check {file} -"), "{x: 4, y: 6}").stdout;
    assert!(text.starts_with("The answer keeps every rule.\nPenalty: 1.\nObjective: [6, -4].\n"), "{text}");
    let many = cmodel(&format!("check {file} - --format json"), "x,y\n4,6\n6,4\n2,3");
    let scores = json!([
        {"answer": 1, "penalty": 1, "objective": [6, -4], "exact": true},
        {"answer": 3, "penalty": 0, "objective": [3, -2], "exact": true},
    ]);
    assert_eq!((many.status, &many.json()["scores"]), (1, &scores));
    let hiding = saved("ranked_hidden.yaml", format!("{rules}\nshow: [x]"));
    let completed = cmodel(&format!("check {hiding} - --format json"), "x: 4").json();
    assert_eq!((&completed["objective"], &completed["exact"]), (&json!([4, -4]), &json!(false)));
}

#[test]
fn check_gives_the_cost_of_a_plan_and_calls_no_loop_a_solution() {
    let file = saved(
        "walk.yaml",
        "state: {x: {domain: 0..2, start: 0}}\ngoal: x == 2\n\
         actions: {up: {set: {x: x + 1}, cost: 3}, down: {set: {x: x - 1}, cost: 1}}",
    );
    let check = |flags: &str, answer: &str| cmodel(&format!("check {file} - {flags}"), answer);
    assert_eq!(check("", "[up, up]").stdout, "The answer is a solution.\nIt takes 2 steps and costs 6.\n");
    assert_eq!(check("--format json", "[up, up]").json(), json!({"valid": true, "faults": [], "steps": 2, "cost": 6}));
    let looping = check("", "[up, down, up, up]");
    assert!(looping.status == 0 && looping.stdout.starts_with("The answer keeps every rule."), "{}", looping.stdout);
}

#[test]
fn a_hint_finds_the_few_forced_values_of_a_long_chain() {
    let file = "variables: {x: {shape: [600], domain: bool}}\n\
                constraints: [\"all(x[i] or x[i + 1] for i in 1..599)\", \"x[299] == x[300]\"]";
    let hint = cmodel("hint - --format json", file).json();
    let forced: Vec<usize> = (1..=600).filter(|place| !hint["forced"]["x"][place - 1].is_null()).collect();
    assert_eq!((&hint["unique"], forced), (&json!(false), vec![299, 300]));
}

#[test]
fn a_shortage_is_explained_by_its_counts_alone() {
    let file = "variables: {works: {shape: [8, 14], domain: bool}}\nconstraints:\n\
                - cover: all(count(works[.., d]) >= 4 for d in 1..14)\n\
                - pairs: all(not works[n, d] or not works[n + 1, d] or not works[n + 2, d] for n in 1..6 for d in 1..14)\n\
                - contract: all(count(works[n]) <= (6 if n == 1 else 7) for n in 1..8)";
    let text = cmodel("explain -", file).stdout;
    assert!(text.contains("these 22 rules") && text.contains("      cover, d in 1..14\n"), "{text}");
    assert!(!text.contains("pairs") && text.ends_with("Without any one of them, the others can.\n"), "{text}");
}
