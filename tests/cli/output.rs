//! Formats, exit statuses, and the ways in which a command can end.

use crate::{CMODEL, assert_snapshot, cmodel, root, shell};
use serde_json::json;
use std::io::Read;
use std::process::{Command, Stdio};

#[test]
fn what_solve_prints_passes_check() {
    for file in ["q2", "river", "hanoi", "zebra", "roster", "bridge_and_torch"] {
        for flags in ["--format json", "--format yaml", "--format jsonl", "--format json -n 3", "--format yaml -n 3"] {
            let answer = cmodel(&format!("solve models/{file}.yaml {flags}"), "").stdout;
            let checked = cmodel(&format!("check models/{file}.yaml -"), &answer);
            assert_eq!(checked.status, 0, "{file} {flags}: {}{}", checked.stdout, checked.stderr);
        }
    }
}

#[test]
fn json_says_what_is_proved() {
    let summary = |words: &str| {
        let ran = cmodel(&format!("solve {words} --format json"), "");
        let keys = ["status", "complete", "objective"];
        json!([ran.status, ran.json()["solutions"].as_array().unwrap().len(), keys.map(|key| ran.json()[key].take())])
    };
    assert_eq!(summary("models/q2.yaml"), json!([0, 1, ["solved", false, null]]));
    assert_eq!(summary("models/q2.yaml -n 6"), json!([0, 6, ["solved", false, null]]));
    assert_eq!(summary("models/q2.yaml -n 7"), json!([0, 6, ["solved", true, null]]));
    assert_eq!(summary("models/golomb.yaml --all"), json!([0, 4, ["optimal", true, 17]]));
    assert_eq!(summary("models/queens.yaml -D n=3"), json!([1, 0, ["unsatisfiable", true, null]]));
    assert_eq!(summary("models/river.yaml --max-steps 10"), json!([1, 0, ["none_within_bound", true, null]]));
    assert_eq!(
        summary("models/river.yaml -D m=4 -D c=4 --backend varisat"),
        json!([1, 0, ["unsatisfiable", true, null]])
    );
    let counted = cmodel("count models/q3.yaml --format json", "").stdout;
    assert_eq!(counted, "{\"count\": \"96\", \"complete\": true, \"confirmed_by\": null}\n");
}

#[test]
fn counts_outgrow_every_machine_word() {
    let ways = |file: &str, flags: &str| cmodel(&format!("count - {flags}"), file).stdout.trim().to_owned();
    // 200 choose 100 in dense tables, and the 202nd Fibonacci number in the keys alone.
    assert_eq!(
        ways("variables: {x: {shape: [200], domain: bool}}\nconstraints: sum(x) == 100", "--backend diagram"),
        "90548514656103281165404177077484163874504589675413336841320"
    );
    assert_eq!(
        ways(
            "variables: {x: {shape: [200], domain: bool}}\nconstraints: all(not (x[i] and x[i + 1]) for i in 1..199)",
            "--backend diagram"
        ),
        "734544867157818093234908902110449296423351"
    );
    let coins = "state: {n: {domain: 0..100, start: 0}}\nactions: {heads: {set: {n: n + 1}}, tails: {set: {n: n + 1}}}\ngoal: n == 100";
    assert_eq!(ways(coins, "--shortest"), (1u128 << 100).to_string());
}

#[test]
fn wide_domains_work_on_every_solver() {
    let file = "variables: {x: 1..1000000000, y: 1..1000000000}\nconstraints: [x + 3 * y == 2000000001, x % 1000 == 999]\nmaximize: x - y";
    for backend in ["auto", "varisat", if cfg!(feature = "z3") { "z3" } else { "auto" }] {
        let solution = cmodel(&format!("solve - --format jsonl --backend {backend}"), file).json();
        assert_eq!(solution, json!({"x": 999_999_999, "y": 333_333_334}), "{backend}");
    }
}

#[test]
fn an_optimum_is_found_between_the_values_that_are_tried_first() {
    let head = "variables: {x: {shape: [4], domain: 0..3000}}\nminimize: x[4]\nconstraints:\n- all(x[i] + 7 <= x[i + 1] for i in 1..3)\n";
    for (more, optimum) in [("", 21), ("- x[1] + x[2] + x[3] == 1001", 348)] {
        assert_eq!(
            cmodel("solve - --format json --backend varisat", format!("{head}{more}")).json()["objective"],
            optimum
        );
    }
}

#[test]
fn running_out_is_unknown_and_keeps_what_was_found() {
    let count = cmodel("count models/open6.yaml --backend varisat --timeout 0.5", "");
    assert!(count.status == 3 && count.stdout.is_empty() && count.stderr.contains("at least"), "{}", count.stderr);
    let listing = cmodel("solve models/queens.yaml -D n=30 --all --format json --timeout 0.5", "");
    assert_eq!(
        (listing.status, &listing.json()["status"], &listing.json()["complete"]),
        (3, &json!("unknown"), &json!(false))
    );
    let optimum = cmodel("solve models/golomb.yaml -D n=15 --timeout 1", "");
    assert!(optimum.status == 3 && !optimum.stdout.contains(", proved optimal"), "{}", optimum.stdout);
    let diagram = cmodel("count models/open6.yaml --backend diagram --memory 2M", "");
    assert!(
        diagram.status == 3 && diagram.stdout.is_empty() && diagram.stderr.contains("--memory"),
        "{}",
        diagram.stderr
    );
    let plan = cmodel("solve models/eight_puzzle.yaml --backend search --memory 100K", "");
    assert!(plan.status == 3 && plan.stderr.contains("no plan within"), "{}", plan.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_ends_a_listing_with_a_whole_document() {
    ["INT", "TERM"].into_iter().for_each(signalled_listing);
}

#[cfg(target_os = "linux")]
fn signalled_listing(signal: &str) {
    let mut command = Command::new(CMODEL);
    command.args("solve models/queens.yaml -D n=30 --all --format json".split(' ')).current_dir(root());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut stdout = child.stdout.take().unwrap();
    let mut text = String::new();
    stdout.by_ref().take(1).read_to_string(&mut text).unwrap();
    shell(&format!("kill -{signal} {}", child.id()), &root());
    stdout.read_to_string(&mut text).unwrap();
    let document: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!((child.wait().unwrap().code(), &document["status"]), (Some(3), &json!("unknown")));
    assert!(document["solutions"][0]["queen"].is_array());
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    assert_eq!(shell("(cmodel solve models/open6.yaml --all; echo $? >&2) | head -n 1 >/dev/null", &root()), "0\n");
    assert!(
        shell("cmodel solve models/q3.yaml >/dev/full; echo $?", &root())
            .ends_with("No space left on device (os error 28)\n2\n")
    );
}

#[test]
fn users_text_stays_text() {
    let file = "name: \"<script>\\e[2J\\n(assert false)\"\nstate: {x: {domain: 0..1, start: 0}}\nactions: {\"<b>&\\e[31m\\n(exit)\": {set: {x: 1}}}\ngoal: x == 1";
    let [text, svg, smtlib] =
        ["solve -", "solve - --format svg", "encode - --steps 1 --to smtlib"].map(|words| cmodel(words, file).stdout);
    assert!(text.contains("<b>&") && !text.contains('\x1b'), "{text}");
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<script>") && !svg.contains('\x1b'), "{svg}");
    assert!(
        smtlib.contains("(exit)")
            && smtlib.lines().all(|line| line.starts_with(';') || !line.contains("(exit)") && line != "(assert false)"),
        "{smtlib}"
    );
}

#[test]
fn results_as_people_read_them() {
    let cases = [
        ("solve - -n 1", "travellers: {传教士: 2, 野人: 2}\nseats: 2\nsafe: 传教士 == 0 or 传教士 >= 野人"),
        ("check models/river.yaml -", "[{monsters: 2}, monsters, {missionaries: 3}]"),
        ("check models/wolf_goat_cabbage.yaml -", "[[farmer, goat], [wolf]]"),
        ("check models/q3.yaml -", "6..3\n.1#.\n.##.\n...5"),
        ("check models/zebra.yaml -", "{owns_zebra: [true, false, false, false, false], home: [2, 4, 3, 1, 5]}"),
        ("explain -", "board: ['.#..', '####', '##.#', '####']\nballoons: {2: 1, 1: 2}"),
        ("explain -", "board: ['6.1', '...', '...']\nballoons: {6: 1, 1: 2}"),
        ("explain models/jugs.yaml -D want=6", ""),
        ("explain models/hanoi.yaml --max-steps 2", ""),
        ("hint models/wolf_goat_cabbage.yaml", ""),
        ("hint models/river.yaml --one", ""),
        ("hint models/sudoku.yaml --one", ""),
    ];
    let transcript = cases.map(|(words, input)| (words, cmodel(&format!("{words} --backend varisat"), input)));
    assert_snapshot(
        "results",
        &transcript.map(|(words, ran)| format!("$ cmodel {words}\n{}[exit {}]\n\n", ran.stdout, ran.status)).concat(),
    );
}

#[test]
fn shares_shade_the_cells() {
    // The two balloons stand opposite each other, in one of four ways.
    let picture = cmodel("hint - --format svg", "board: [..., ..., ...]\nballoons: {1: 2}").stdout;
    assert_eq!(picture.matches(">25%<").count(), 8, "{picture}");
}

#[test]
fn yaml_quotes_what_older_readers_take_for_other_things() {
    let text = cmodel("solve - --format yaml", "enums: {S: [on]}\nvariables: {no: S}").stdout;
    assert!(text.contains(r#""no": "on""#), "{text}");
}

#[test]
fn the_shortest_plan_is_the_cheapest_of_its_length() {
    let file = "state: {x: {domain: 0..2, start: 0}}\ngoal: x == 2\n\
        actions: {dear: {cost: 9, set: {x: 2}}, fair: {cost: 5, set: {x: 2}}, slow: {set: {x: x + 1}}}";
    for backend in ["auto", "varisat"] {
        assert_eq!(cmodel(&format!("solve - --shortest --format jsonl --backend {backend}"), file).json()["cost"], 5);
    }
}

#[test]
fn all_different_propagates_past_512_values() {
    let file = "variables: {x: {shape: [600], domain: 1..600}}\nconstraints: all_different(x)";
    let ran = cmodel("solve - --stats", file);
    assert!(ran.status == 0 && ran.stderr.contains("back end: propagate"), "{}", ran.stderr);
    let few = "variables: {x: {shape: [2], domain: 1..600}, y: 1..2}\nconstraints: all_different(x, y // 2 + 70)";
    assert_eq!(cmodel("count - --backend propagate", few).stdout, format!("{}\n", 2 * 599 * 598));
}

#[test]
fn exports_keep_to_what_their_readers_take() {
    let members: Vec<String> = (0..400).map(|number| format!("成员{number}")).collect();
    let file = format!(
        "name: ind est\nenums: {{E: [{}]}}\nvariables: {{e: E, f: E}}\nconstraints:\n  {}: e != 成员7 or f == 成员9",
        members.join(", "),
        "名".repeat(300)
    );
    let lp = cmodel("encode - --to lp", &file);
    assert!(lp.stderr.is_empty() && lp.stdout.lines().all(|line| line.len() <= 560), "{}", lp.stderr);
    assert!(lp.stdout.find("\nEnd\n").unwrap() < lp.stdout.find("\\ map e = ").unwrap());
    assert!(!cmodel("encode - --to dimacs", &file).stdout.contains("\nc ind"));
    for rule in ["x + 5 <= y or y + 5 <= x", "x <= 500000 * (y % 2)"] {
        let wide =
            cmodel("encode - --to lp", format!("variables: {{x: 0..999999, y: 0..999999}}\nconstraints: {rule}"));
        assert!(
            wide.status == 2 && wide.stderr.starts_with("<stdin>:2:14: error: in LP this needs a big-M"),
            "{}",
            wide.stderr
        );
    }
}

#[test]
fn a_picture_words_a_step_as_its_action_says() {
    let plan = |says: &str| {
        format!(
            "state: {{x: {{domain: 0..2, start: 0}}}}\ngoal: x == 2\nactions:\n  add:\n    choose: {{by: [2]}}\n    set: {{x: x + by}}\n    says: {says}"
        )
    };
    let drawn = cmodel("solve - --format svg", plan("from {x} add {by}, {'even' if by == 2 else 'odd'} <b>"));
    assert!(drawn.stdout.contains("1. from 0 add 2, even &lt;b&gt;"), "{}{}", drawn.stdout, drawn.stderr);
    for (says, fault) in [("add {by", "never closed"), ("add {bye}", "did you mean `by`")] {
        let refused = cmodel("solve -", plan(says));
        assert!(refused.status == 2 && refused.stderr.contains(fault), "{}", refused.stderr);
    }
}

#[test]
fn a_count_that_is_far_off_is_a_slip() {
    for (count, slip) in [(11, "10 fewer of lift 6"), (5, "of lift 6")] {
        let ran = cmodel(
            "explain -",
            format!("board: ['....', '.##.', '.##.', '....']\nballoons: {{6: {count}, 3: 2, 2: 2, 1: 6}}"),
        );
        assert!(ran.stdout.contains("One count is off") && ran.stdout.contains(slip), "{}", ran.stdout);
    }
}
