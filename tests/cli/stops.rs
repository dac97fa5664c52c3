//! A command that is stopped still prints whole documents, with all that it had found.

use crate::{cmodel, root, shell};
use serde_json::{Value, json};

/// Clause learning can't refute these in any useful time.
const PIGEONS: &str = "variables: {x: {domain: bool, shape: [30, 29]}}\nconstraints:\n- all(any(x[i]) for i in 1..30)\n\
    - all(not (x[i, h] and x[j, h]) for h in 1..29 for i in 1..30 for j in i + 1..30)";

#[test]
fn every_stopped_command_prints_one_object() {
    for command in ["solve", "count", "hint", "explain"] {
        let ran = cmodel(&format!("{command} - --backend varisat --format json --timeout 0.3"), PIGEONS);
        assert_eq!((ran.status, &ran.json()["complete"]), (3, &json!(false)), "{command}");
        assert!(command != "count" || ran.json() == json!({"count": null, "at_least": "0", "complete": false}));
    }
}

#[test]
fn a_slow_reader_gets_whole_lines() {
    for (format, last) in [("jsonl", "tail -n 1"), ("json", "cat")] {
        let line = format!(
            "cmodel solve models/open6.yaml --all --format {format} --timeout 1 2>/dev/null | (sleep 3; {last})"
        );
        let document: Value = serde_json::from_str(&shell(&line, &root())).unwrap();
        assert!(document["cell"].is_array() || document["solutions"][100]["cell"].is_array(), "{format}");
    }
}

#[test]
fn a_stopped_search_prints_its_best_solution() {
    // Every hole takes one pigeon, which is easy to reach and hard to prove the best.
    let file = PIGEONS.replace("- all(any(x[i]) for i in 1..30)\n", "") + "\nmaximize: count(any(x[i]) for i in 1..30)";
    let ran = cmodel("solve - --backend varisat --timeout 3 --format json", file);
    assert_eq!((ran.status, &ran.json()["status"]), (3, &json!("unknown")));
    assert!(ran.json()["objective"].is_i64() && ran.json()["solutions"][0]["x"].is_array(), "{}", ran.stdout);
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_the_machines_memory_is_unknown() {
    let file = "variables: {x: {shape: [60, 60], domain: 1..30}}\\nconstraints: all(sum(x[i]) == 900 and sum(x[.., i]) == 900 for i in 1..60)";
    let backend = if cfg!(feature = "z3") { "z3" } else { "varisat" };
    for kilobytes in [100_000, 200_000, 300_000] {
        let line = format!(
            "ulimit -v {kilobytes}; printf '{file}' | cmodel count - --backend {backend} --format json; echo $?"
        );
        let output = shell(&line, &root());
        assert!(
            output.contains("the machine") && output.contains("\"complete\": false") && output.ends_with("3\n"),
            "{output}"
        );
    }
}

#[test]
fn a_limit_that_memory_does_not_raise_says_so() {
    let file = "variables: {x: {shape: [200], domain: bool}}\nconstraints: all(x[i] or x[j] for i in 1..200 for j in 1..i - 1)";
    let ran = cmodel("count - --backend diagram", file);
    assert!(
        ran.status == 3 && ran.stderr.contains("whatever its memory") && !ran.stderr.contains("--memory"),
        "{}",
        ran.stderr
    );
}

#[test]
fn draws_from_a_shard_end_even_where_it_has_no_class() {
    let board = "board: ['...']\nballoons: {1: 0..2}\ntolerance: 1";
    let mut statuses = Vec::new();
    for (shard, backend) in (1..=6).flat_map(|shard| ["auto", "varisat"].map(|backend| (shard, backend))) {
        let flags = format!("- --shard {shard}/6 --up-to-symmetry --backend {backend} --timeout 60");
        let is_empty = cmodel(&format!("count {flags}"), board).stdout == "0\n";
        statuses.push(cmodel(&format!("solve {flags} --random"), board).status);
        assert_eq!(statuses.last(), Some(&i32::from(is_empty)), "{flags}");
    }
    assert!(statuses.contains(&0) && statuses.contains(&1));
}

#[test]
fn a_stopped_search_says_what_it_knows() {
    let file = "state: {x: {shape: [40], domain: bool, start: false}}\ngoal: sum(2 * i * x[i] for i in 1..40) == 801\n\
                actions: {flip: {choose: {i: 1..40}, set: {\"x[i]\": \"not x[i]\"}}}";
    for (flag, known) in [("", "proved so far: no plan within"), ("--any", "proved so far: no goal among")] {
        let ran = cmodel(&format!("solve - --timeout 0.5 --backend search {flag}"), file);
        assert!(ran.status == 3 && ran.stderr.contains(known), "{}", ran.stderr);
        assert!(
            ran.stderr.contains("most choices are in `x`, which has 40 cells of up to 2 values\ntry: "),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn a_search_that_passes_its_memory_is_unknown() {
    let file = "variables: {x: {shape: [60, 60], domain: 1..30}}\n\
                constraints: all(sum(x[i]) == 900 and sum(x[.., i]) == 900 for i in 1..60)";
    let backend = if cfg!(feature = "cadical") { "cadical" } else { "varisat" };
    let ran = cmodel(&format!("solve - --backend {backend} --memory 20M --timeout 60 --format json"), file);
    assert_eq!((ran.status, &ran.json()["status"]), (3, &json!("unknown")));
    let message = "unknown: the memory budget ran out; `--memory` raises it\ntoo large: most choices are in `x`";
    assert!(ran.stderr.starts_with(message), "{}", ran.stderr);
}

#[test]
fn a_seed_draws_the_same_whatever_the_memory() {
    let file = "variables: {x: {shape: [8], domain: 1..3}}\nconstraints: all(x[i] != x[i + 1] for i in 1..7)";
    let [plain, tight] =
        ["", "--memory 1K"].map(|flag| cmodel(&format!("solve - --random -n 5 --seed 3 {flag}"), file));
    assert_eq!((tight.status, &tight.stdout), (0, &plain.stdout), "{}", tight.stderr);
}
