//! Files that mean something other than they seem to, and ordinary files that must not be refused.

use crate::{assert_snapshot, cmodel};
use serde_json::json;

const XY: &str = "variables: {x: 0..3, y: 0..3, p: bool}\n";
const COLOURS: &str = "enums: {Colour: [red, green]}\nvariables: {x: {shape: [Colour], domain: bool}}\n";

fn roads(tolls: &str) -> String {
    format!(
        "params: {{toll: {tolls}}}\nstate: {{at: {{domain: 1..2, start: 1}}}}\ngoal: at == 2\n\
         actions:\n  drive:\n    choose: {{to: 1..2}}\n    when: to != at\n    cost: toll[at, to]\n    set: {{at: to}}"
    )
}

#[test]
fn a_list_that_yaml_reads_as_minus_signs_is_an_error() {
    let plan = "state: {x: {domain: 0..3, start: 0}}\nactions: {up: {set: {x: x + 1}}}\n";
    let files = [
        format!("{XY}constraints: |\n  - x > 1\n  - y > 1"),
        format!("{XY}constraints: >-\n\n  - x > 1\n  - y > 1"),
        format!("{XY}constraints:\n  low: |\n    - x > 1"),
        format!("{XY}constraints: \"- x > 1\n  - y > 1\""),
        format!("{XY}constraints:\n  - - x + y == 3"),
        format!("{XY}constraints:\n  named:\n  - p\n  - - x < y or p"),
        format!("{plan}goal: |\n  - x > 1\n  - x < 3"),
    ];
    let refuse = |file: &String| {
        let ran = cmodel("count -", file);
        assert_eq!(ran.status, 2, "{file}");
        ran.stderr
    };
    assert_snapshot("errors_in_lists", &files.iter().map(refuse).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_released_meaning_stays_and_gets_a_warning() {
    let cases = [
        ("variables: {x: [1-9]}".to_owned(), 1),
        ("params: {n: 4}\nvariables: {x: [1-n]}".to_owned(), 1),
        (format!("{XY}constraints: x in [0, 1 - 3]"), 8),
        (format!("{XY}constraints: |\n  x > 1\n  - y > 1"), 0),
        (format!("{COLOURS}constraints: all(x[c] for c in Colour if c == 1)"), 4),
        (roads("[[0, 0], [1, 0]]"), 0),
    ];
    let warn = |(file, count): &(String, u32)| {
        let ran = cmodel("count -", file);
        assert_eq!((ran.status, ran.stdout), (0, format!("{count}\n")), "{file}");
        assert_eq!(ran.stderr.matches(": warning: ").count(), 1, "{file}");
        ran.stderr
    };
    assert_snapshot("warnings", &cases.iter().map(warn).collect::<Vec<_>>().join("\n"));
    let explained = cmodel("explain -", roads("[[0, 0], [1, 0]]")).stdout;
    assert!(explained.contains("a cost of 0 or less rules out the action `drive`  (then 1 step)"), "{explained}");
}

#[test]
fn what_means_what_it_says_is_read_without_a_word() {
    let shift = "state: {x: {domain: 0..9, start: 1}}\nactions:\n  <<: {set: {x: 2 * x}}\ngoal: x == 8";
    let cases = [
        (format!("{XY}constraints: |\n  x\n  - y == 3"), 2),
        (format!("{XY}constraints:\n  - -x + y == 3"), 2),
        (format!("{XY}constraints:\n  - - x > 1\n    - y > 1\n  - - p"), 4),
        ("params: {n: 4}\nvariables: {x: [1-n, n-1, 9-1]}".to_owned(), 3),
        (format!("{COLOURS}params: {{g: {{grid: red .}}}}\nconstraints: all(x[c] for c in g[1] if c != 0)"), 2),
        (format!("{COLOURS}params: {{g: {{grid: red .}}}}\nconstraints: all(x[red] for c in g[1] if c == green)"), 4),
        (roads("[[0, 1], [1, 0]]"), 1),
        (r#"{"$schema": "cmodel.json", "name": "\ud83c\udf88", "variables": {"x": "1..3"}}"#.to_owned(), 3),
        ("variables:\n  a: &a {domain: 1..2, shape: [2]}\n  b: {<<: *a, domain: 1..3}".to_owned(), 36),
        ("variables:\n  b:\n    <<: [{domain: 1..3}, {domain: bool, shape: [2]}]".to_owned(), 9),
        (shift.to_owned(), 1),
    ];
    for (file, count) in cases {
        let ran = cmodel("count -", &file);
        assert_eq!((ran.stdout, ran.stderr), (format!("{count}\n"), String::new()), "{file}");
    }
}

#[test]
fn an_escaped_emoji_is_one_character_and_moves_no_error() {
    let file = r#"{"variables": {"x": "1..3"}, "constraints": {"\ud83c\udf88 \\ud83c": "x > 3"}}"#;
    let cited = cmodel("explain - --format json", file).json()["conflict"][0].take();
    assert_eq!((&cited["name"], &cited["column"]), (&json!(r"🎈 \ud83c"), &json!(file.find("x >").unwrap() + 1)));
}

#[test]
fn wide_quotients_and_remainders_are_solved() {
    let file = "variables: {x: -4000000000..4000000000, y: 1..4000000000}\nconstraints: [x % y == 3, x // y == -2]";
    for backend in ["auto", "varisat", if cfg!(feature = "z3") { "z3" } else { "auto" }] {
        let solution = cmodel(&format!("solve - --format jsonl --backend {backend}"), file).json();
        let [x, y] = ["x", "y"].map(|name| solution[name].as_i64().unwrap());
        assert_eq!((x.rem_euclid(y), x.div_euclid(y)), (3, -2), "{backend}");
    }
}

#[test]
fn an_answer_may_leave_out_a_shown_define() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("twice.yaml");
    for hidden in ["", ", y: 2..3"] {
        let condition = if hidden.is_empty() { "x > 1" } else { "x == y" };
        let file = format!(
            "variables: {{x: 1..3{hidden}}}\nconstraints: {condition}\ndefine: {{twice: 2 * x}}\nshow: [x, twice]"
        );
        std::fs::write(&path, file).unwrap();
        let status = |answer: &str| cmodel(&format!("check {} -", path.display()), answer).status;
        assert_eq!(["x: 2", "{x: 2, twice: 4}", "{x: 2, twice: 5}", "x: 1", "twice: 4"].map(status), [0, 0, 1, 1, 2]);
    }
}

#[test]
fn bad_input_is_json_too() {
    let error = |words: &str, file: &str| {
        let ran = cmodel(&format!("{words} --format json"), file);
        assert!(ran.status == 2 && ran.json()["status"] == "error" && ran.stderr.contains("error: "), "{words}");
        ran.json()["errors"][0].take()
    };
    assert_eq!(
        error("solve -", "variables: {x: 1..3}\nconstraints: y > 1"),
        json!({"file": "<stdin>", "line": 2, "column": 14, "message": "unknown name `y`", "help": "write one of: x"})
    );
    assert_eq!(error("check models/queens.yaml -", "queen: [1]")["line"], 1);
    assert_eq!(error("count missing.yaml", "")["file"], "missing.yaml");
    for words in ["count models/q3.yaml --shortest", "count models/q3.yaml --no-such-flag"] {
        assert!(error(words, "")["message"].as_str().unwrap().contains("--"), "{words}");
    }
    assert_eq!(cmodel("solve - --format jsonl", "variables: {x: y}").stdout, "");
}
