//! Claims that the checker can't see: optima, "no solution", "unique" and counts.

use crate::{CMODEL, Ran, cmodel, root, saved};
use std::process::Command;

const LAZY_BACKENDS: &[&str] = if cfg!(feature = "huub") { &["auto", "huub"] } else { &["auto"] };

/// Jobs on one machine, of which none starts in a break.
const BREAK: &str = "
params: {minutes: [135, 75, 130, 135, 120], weight: [5, 1, 4, 2, 1]}
variables:
  start: {shape: [len(minutes)], domain: [0..239, 300..900]}
constraints: no_overlap(start, minutes)
minimize: sum(weight[j] * (start[j] + minutes[j]) for j in 1..len(minutes))";

/// The product's domain has a gap between 0 and the least period.
const LAPS: &str = "
params: {least: [73, 94, 84, 39, 70], most: [92, 132, 122, 76, 97]}
variables:
  period: 24..400
  at: {shape: [0..5], domain: 0..400}
  laps: {shape: [5], domain: 0..4}
constraints:
  - at[0] == 0 and sum(laps) <= 2
  - all(at[i] <= period for i in 1..5)
  - all(least[i] <= at[i] + period * laps[i] - at[i - 1] <= most[i] for i in 1..5)
minimize: period";

const BEFORE_ZERO: &str = "
params: {days: [3, 2, 4]}
variables: {start: {shape: [3], domain: -60..-1}}
constraints:
  - all(start[i] + days[i] <= 0 for i in 1..3)
  - cumulative(start, days, [2, 3, 3], 4)";

const LONG_AND_SHORT: &str = "
variables: {s: {shape: [3], domain: 0..10000000}}
constraints: cumulative(s, [2592000, 1, 5], [2, 2, 1], 3)
minimize: max(s[1] + 2592000, s[2] + 1, s[3] + 5)";

fn assert_optimum(flags: &str, model: &str, optimum: i64) {
    for backend in LAZY_BACKENDS {
        let json = cmodel(&format!("solve - --format json --backend {backend} {flags}"), model).json();
        assert_eq!((&json["status"], &json["objective"]), (&"optimal".into(), &optimum.into()), "{backend}\n{model}");
    }
}

#[test]
fn gaps_in_wide_domains_hide_no_solution() {
    assert_optimum("", BREAK, 3745);
    assert_optimum("-D minutes=[130,135,100,35,115,110] -D weight=[2,4,4,3,3,4]", BREAK, 6240);
    assert_optimum("", LAPS, 120);
}

#[test]
fn tasks_may_start_before_zero_and_be_of_any_length() {
    let latest_first_day = format!("{BEFORE_ZERO}\nmaximize: min(start)");
    assert_optimum("", &latest_first_day, -9);
    assert_eq!(cmodel("count -", latest_first_day).stdout, "6\n");
    assert_optimum("", LONG_AND_SHORT, 2_592_001);
}

#[test]
fn published_optima_are_proved() {
    // Fisher and Thompson's 6x6 job shop takes 55, on whatever clock and with a machine as a resource of one unit.
    let shop = std::fs::read_to_string(root().join("models/job_shop.yaml")).unwrap();
    let before_zero = shop.replace("0..sum(length)", "-300..-1");
    assert_optimum("", &before_zero, -245);
    let machine = "cumulative(on(m, start), on(m, length), [1 for j in 1..jobs], 1)";
    assert_optimum("", &before_zero.replace("no_overlap(on(m, start), on(m, length))", machine), -245);
    let with_a_gap = shop.replace("0..sum(length)", "\"[0..100, 150..900]\"");
    assert_optimum("", &with_a_gap, 55);
    // The least energy of a sequence of ten signs (OEIS A102780).
    let signs = "variables: {s: {shape: [10], domain: [-1, 1]}}
minimize: sum(sum(s[i] * s[i + k] for i in 1..10 - k) ** 2 for k in 1..9)";
    assert_optimum("", signs, 13);
    // The shortest Golomb ruler with seven marks (OEIS A003022).
    assert_optimum("-D n=7", &std::fs::read_to_string(root().join("models/golomb.yaml")).unwrap(), 25);
}

#[test]
fn small_claims_are_confirmed_by_another_back_end() {
    for (words, model) in [
        ("solve -", "variables: {x: 1..9, y: 1..9}\nconstraints: x * y == 11"),
        ("solve -", "variables: {x: 1..9, y: 1..9}\nconstraints: x + y <= 11\nmaximize: [x * y, x]"),
        ("solve - --all", "variables: {x: 1..9}\nconstraints: x * x == 49"),
        ("solve models/river.yaml", ""),
        ("solve models/river.yaml -D m=4 -D c=4", ""),
        ("solve models/bridge_and_torch.yaml", ""),
        ("solve models/golomb.yaml -D n=5", ""),
        ("solve models/queens.yaml --all --verify", ""),
        ("solve - --verify", LAPS),
        ("count models/queens.yaml --verify", ""),
        ("count models/queens.yaml --by queen[1] --verify", ""),
        ("hint models/sudoku.yaml", ""),
        ("hint models/river.yaml -D m=1 -D c=1", ""),
        ("explain models/river.yaml -D m=4 -D c=4", ""),
        ("explain models/queens.yaml -D n=3", ""),
        (
            "generate - --seed 1",
            "variables: {x: {shape: [4], domain: 1..4}}\nconstraints: all_different(x)\nclues: {x: ....}",
        ),
    ] {
        let ran = cmodel(&format!("{words} --format json --stats"), model);
        let json = ran.json();
        let confirmer = json["confirmed_by"].as_str().unwrap_or_else(|| panic!("{words}: {json}"));
        assert!(ran.stderr.contains(&format!("confirmed by: {confirmer}\n")), "{words}: {}", ran.stderr);
    }
    for words in ["solve models/queens.yaml", "solve models/golomb.yaml --backend varisat"] {
        assert_eq!(cmodel(&format!("{words} --format json"), "").json().get("confirmed_by"), Some(&().into()));
    }
}

#[test]
fn a_verification_that_does_not_finish_is_unknown() {
    let ran = cmodel(
        "count - --verify --timeout 1",
        "variables: {x: {shape: [60], domain: 0..1}}\nconstraints: sum(x) == 30",
    );
    assert_eq!((ran.status, &*ran.stdout), (3, ""));
}

/// Runs the command with an engine that denies every solution after so many.
fn with_fault(fault: &str, words: &str) -> Ran {
    let mut command = Command::new(CMODEL);
    let output =
        command.args(words.split_whitespace()).env("CMODEL_FAULT", fault).current_dir(root()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), stdout, stderr }
}

fn assert_disputed(fault: &str, words: &str) -> serde_json::Value {
    let ran = with_fault(fault, &format!("{words} --format json"));
    assert!(ran.status == 4 && ran.stderr.contains("disagree about"), "{words}: {}{}", ran.stdout, ran.stderr);
    let json = ran.json();
    assert!(json["status"] == "unknown" && json["confirmed_by"].is_null() && json.get("bound").is_none(), "{json}");
    json
}

#[cfg(feature = "huub")]
#[test]
fn a_fault_in_an_engine_is_caught_by_default() {
    let tasks = saved("before_zero.yaml", BEFORE_ZERO);
    assert_eq!(with_fault("huub:0", &format!("solve {tasks} --backend huub")).stdout, "No solution.\n");
    let json = assert_disputed("huub:0", &format!("solve {tasks}"));
    assert_eq!(cmodel(&format!("check {tasks} -"), json["solutions"][0].to_string()).status, 0);

    // Local search would find the optimum before the faulty engine had a turn, but for the sum.
    let jobs = saved("break.yaml", BREAK.replace("start, minutes)", "start, minutes) and sum(start) == 1777"));
    let believed = with_fault("huub:1", &format!("solve {jobs} --backend huub --format json")).json();
    assert!(believed["status"] == "optimal" && believed["objective"].as_i64() > Some(4142), "{believed}");
    let json = assert_disputed("huub:1", &format!("solve {jobs}"));
    assert!(json["objective"].as_i64() < believed["objective"].as_i64(), "{json}");
}

#[test]
fn a_verification_catches_a_fault_in_a_named_back_end() {
    for (fault, words, shows_a_solution) in [
        ("varisat:0", "solve models/q3.yaml", true),
        ("varisat:1", "solve models/golomb.yaml", true),
        ("varisat:0", "solve models/river.yaml", true),
        ("varisat:5", "solve models/queens.yaml --all", true),
        ("varisat:0", "count models/queens.yaml", true),
        ("varisat:0", "explain models/queens.yaml", true),
        ("varisat:1", "hint models/queens.yaml", true),
    ] {
        let json = assert_disputed(fault, &format!("{words} --backend varisat --verify"));
        assert_eq!(json["solutions"][0].is_object(), shows_a_solution, "{words}: {json}");
    }
}

#[test]
fn a_valid_start_outlasts_any_timeout() {
    let tour = "variables: {next: {shape: [500], domain: 1..500}}\nconstraints: circuit(next)";
    let next: Vec<usize> = (2..=500).chain([1]).collect();
    let start = saved("tour_start.json", format!("{{\"next\": {next:?}}}"));
    let longest_leg = "minimize: max(next[i] * (i % 7 + 1) % 1009 for i in 1..500)";
    for (model, status) in [(tour.to_owned(), 0), (format!("{tour}\n{longest_leg}"), 3)] {
        let ran = cmodel(&format!("solve - --start {start} --timeout 1 --format json"), model);
        assert_eq!((ran.status, ran.json()["solutions"][0]["next"].as_array().map(Vec::len)), (status, Some(500)));
    }
}
