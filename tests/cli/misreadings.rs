//! Files that mean something other than they seem to, and ordinary files that must not be refused.

use crate::{assert_snapshot, cmodel};
use serde_json::json;

const XY: &str = "variables: {x: 0..3, y: 0..3, p: bool}\n";
const COLOURS: &str = "enums: {Colour: [red, green]}\nvariables: {x: {shape: [Colour], domain: bool}}\n";

const ROOMS: &str = "enums: {Room: [201, 101, 102]}\nvariables: {r: Room, n: 100..103}\n";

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

/// Writes a file for the commands that read something else from standard input, and returns its path.
fn saved(name: &str, text: &str) -> String {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, text).unwrap();
    path.display().to_string()
}

#[test]
fn what_looks_like_something_else_is_an_error() {
    let files = [
        "variables: {x: [1-9]}".to_owned(),
        "params: {n: 1}\nvariables: {x: [1 - n]}".to_owned(),
        format!("{XY}constraints: x in [0, 1 - 3]"),
        "params: {stock: [1,000, 2]}".to_owned(),
        "params: {stock: [1,200, 2,500]}".to_owned(),
        "variables: {x: [0..10,000]}".to_owned(),
        "variables: {x: {shape: [1,000], domain: bool}}".to_owned(),
        format!("{XY}minimize: min(x, 1,500)"),
        format!("{XY}constraints: x < 2027-02-01"),
        "params: {first: 2027-02-30}".to_owned(),
        format!("{XY}constraints: x < 1-2-2027"),
        "enums: {Day: [2027-02-01]}\nvariables: {d: Day}\nconstraints: d != 2027-02-02".to_owned(),
        format!("{XY}constraints: |\n  x > 1\n  - y > 1"),
        format!("{XY}constraints: |\n  x > 1\n  - all_different(x, y)"),
        format!("{XY}minimize: |\n  - x\n  - y"),
        format!("{COLOURS}constraints: all(x[c] for c in Colour if c == 1)"),
        format!("{ROOMS}constraints: r != 103"),
        roads("[[0, 0], [1, 0]]"),
        format!("zero_cost: free\n{}", roads("[[0, -1], [1, 0]]")),
        format!("zero_cost: none\n{}", roads("[[0, 1], [1, 0]]")),
        format!("{XY}minimize: [x, x // y]"),
        format!("{XY}params: {{t: [4, 5, 6]}}\nconstraints: y > 0\nmaximize: t[x] // y"),
    ];
    let refuse = |file: &String| {
        let ran = cmodel("count -", file);
        assert_eq!(ran.status, 2, "{file}");
        ran.stderr
    };
    assert_snapshot("errors_in_meanings", &files.iter().map(refuse).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_member_equals_the_number_that_it_spells() {
    let cases = [
        ("r == 101 and n == 100", 1),
        ("r == n", 2),
        ("r <= 150 and n == 100", 2),
        ("r in 100..199 and n in Room", 4),
        ("r in [101, 201] and n == 100", 2),
        ("r + 1 == n", 2),
        ("max(r, 102) == n", 2),
        ("seats[101] == 20 and seats[n] == 30", 3),
        ("count([r, n], 102) == 1", 5),
        ("all_different(r, n, 201)", 6),
        ("table([r, n], [[101, 100], [201, '102']])", 2),
        ("any(r == cell and n == 100 for cell in drawn[1] if cell != 0)", 1),
        ("any(r == own and n == 100 for own in Room for b in booked if own == b.room)", 1),
    ];
    let params =
        "params:\n  seats: {201: 10, 101: 20, 102: 30}\n  drawn: {grid: . 102}\n  booked: {table: \"room\\n201\"}\n";
    for (condition, count) in cases {
        let ran = cmodel("count -", format!("{ROOMS}{params}constraints: {condition}"));
        assert_eq!((ran.stdout, ran.stderr), (format!("{count}\n"), String::new()), "{condition}");
    }
    let plan = "enums: {Room: [201, 101, 102]}\nstate: {at: {domain: Room, start: 201}}\ngoal: at == 102\n\
                actions: {go: {choose: {to: 100..103}, set: {at: to}}}";
    assert_eq!(cmodel("count -", plan).stdout, "2\n");
}

#[test]
fn a_plan_says_what_a_cost_of_zero_means() {
    let file = |meaning: &str| format!("zero_cost: {meaning}\n{}", roads("[[0, 0], [1, 0]]"));
    assert_eq!(cmodel("count -", file("free")).stdout, "1\n");
    assert_eq!(cmodel("count -", file("blocked")).stdout, "0\n");
    let explained = cmodel("explain -", file("blocked")).stdout;
    assert!(explained.contains("a cost of 0 or less rules out the action `drive`  (then 1 step)"), "{explained}");
}

#[test]
fn an_undefined_value_is_shown_as_null_and_read_back() {
    let file = "enums: {E: [a, b]}\nvariables: {d: 0..2}\ndefine: {ratio: 6 // d, e: 'E[d]'}\nshow: [d, ratio, e]\n";
    let path = saved("null.yaml", file);
    let run = |words: &str, input: &str| cmodel(&words.replace("FILE", &path), input);
    assert_eq!(run("count FILE", "").stdout, "3\n");
    assert_eq!(run("count FILE --by ratio", "").stdout, "3\t1\n6\t1\nnull\t1\n");
    for (format, row) in [("json", r#"{"d": 0, "ratio": null, "e": null}"#), ("csv", "0,null,null")] {
        let all = run(&format!("solve FILE --all --format {format}"), "").stdout;
        assert!(all.contains(row), "{all}");
        assert_eq!(run("check FILE -", &all).status, 0, "{all}");
    }
    // 7 is the code of `null` here.
    assert!(run("check FILE -", "{d: 0, ratio: 7}").stdout.contains("ratio is null, not 7."));
    assert!(run("check FILE -", "{d: 1, ratio: null}").stdout.contains("ratio is 6, not null."));
    let drawn = cmodel("solve -", format!("{file}constraints: d == 0\npicture: {{numbers: '[5, ratio]'}}")).stdout;
    assert!(drawn.contains("e = null") && !drawn.contains(['7', '?']), "{drawn}");
}

#[test]
fn a_define_under_prefer_is_its_text() {
    let start = "variables: {x: {shape: [2, 2], domain: bool}}\nconstraints: not any(x)\ndefine:\n  \
                 row(r): all(x[r, c] for c in 1..2)\n  rows: all(row(r) for r in 1..2)\n  \
                 every(bs): all(bs)\n  cells: '[x[r, c] for r in 1..2 for c in 1..2]'\n";
    for wish in [
        "rows",
        "all(cells)",
        "every(cells)",
        "every(every(x[r, c] for c in 1..2) for r in 1..2)",
        "{rule: row(r), for: r in 1..2}",
    ] {
        let solved = cmodel("solve - --format json", format!("{start}prefer:\n  - {wish}")).json();
        assert_eq!(
            (&solved["penalty"], &solved["broken"][2]["instance"]),
            (&json!(4), &json!("r = 2, c = 1")),
            "{wish}"
        );
    }
}

#[test]
fn warnings_are_json_too() {
    let file =
        "clues: {x: {size: [rows, columns], grid: '1.'}}\nvariables: {x: {shape: [rows, columns], domain: 1..2}}";
    for command in
        ["solve", "solve --all", "count", "count --each rows=2,3", "check", "hint", "explain", "hint --shares"]
    {
        let ran = cmodel(&format!("{command} - -D columns=3 --format json"), file);
        let warnings = ran.json()["warnings"].take();
        assert_eq!((warnings.as_array().map(Vec::len), &warnings[0]["line"]), (Some(1), &json!(1)), "{command}");
        assert!(ran.stderr.contains(warnings[0]["message"].as_str().unwrap()), "{command}");
    }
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
        (roads("[[0, 1], [0, 0]]"), 1),
        ("variables: {x: [(1-9)], y: [1,200,300], z: [1,2,300, 4], w: [100,200,\n  300,400]}".to_owned(), 48),
        ("enums: {Day: [2027-02-01, 2027-02-02]}\nvariables: {d: Day}\nconstraints: d > 2027-02-01".to_owned(), 1),
        ("enums: {A: [a], B: [a]}\nparams: {g: {grid: a .}}\nconstraints: g[1, 1] != 0".to_owned(), 1),
        (format!("{XY}minimize: |\n  sum(x for i in 1..2 if i > 1)\n  - sum(y for i in 1..2 if i > 1)"), 2),
        (format!("{XY}constraints: y * y >= 9\nminimize: x // y"), 6),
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
    for hidden in ["", ", y: 2..3"] {
        let condition = if hidden.is_empty() { "x > 1" } else { "x == y" };
        let file = format!(
            "variables: {{x: 1..3{hidden}}}\nconstraints: {condition}\ndefine: {{twice: 2 * x}}\nshow: [x, twice]"
        );
        let path = saved("twice.yaml", &file);
        let status = |answer: &str| cmodel(&format!("check {path} -"), answer).status;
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
