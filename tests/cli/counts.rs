//! Counts by structure against published values, tables of counts, and what bad input to them says.

use crate::cmodel;
use serde_json::json;

const LATTICE: &str = "variables: {a: {shape: [n, n - 1], domain: bool}, d: {shape: [n - 1, n], domain: bool}}
define: {g: 'lattice(a, d)'}";

fn count(model: &str) -> String {
    let ran = cmodel("count -", model);
    assert_eq!(ran.stderr, "");
    ran.stdout.trim().to_owned()
}

fn on_lattice(n: usize, rule: &str) -> String {
    format!("params: {{n: {n}}}\n{LATTICE}\nconstraints: '{rule}'")
}

#[test]
fn grids_have_the_counts_of_the_oeis() {
    assert_eq!(count(&on_lattice(7, "loop(g)")), "487150371");
    assert_eq!(count(&on_lattice(8, "loop(g) and all(degree(g, [r, c]) == 2 for r in 1..n for c in 1..n)")), "4638576");
    assert_eq!(count(&on_lattice(6, "acyclic(g) and count(a) + count(d) == 35")), "32565539635200");
    assert_eq!(count("variables: {x: {shape: [5, 5], domain: bool}}\nconstraints: connected(x)"), "2301878");
    let margins = "constraints: all(count(x[i]) == 5 and count(x[.., i]) == 5 for i in 1..10)";
    assert_eq!(
        count(&format!("variables: {{x: {{shape: [10, 10], domain: bool}}}}\n{margins}")),
        "6736218287430460752"
    );
}

/// The layers are large enough to be shared among threads, and the counts take two words.
#[test]
fn threads_do_not_change_a_count() {
    for jobs in [1, 3] {
        let ran = cmodel(&format!("count models/grid_paths.yaml -D n=12 --jobs {jobs}"), "");
        assert_eq!(ran.stdout, "182413291514248049241470885236\n");
    }
}

#[test]
fn trees_and_wide_integers_are_counted() {
    let tree = "variables: {x: {shape: [127], domain: 1..3}}\nconstraints: all(x[i] != x[i // 2] for i in 2..127)";
    assert_eq!(count(tree), (3u128 << 126).to_string());
    let wide = "variables: {x: 1..300000, y: 1..300000, z: 1..300000}\nconstraints: x < y < z";
    assert_eq!(count(wide), (300_000u64 * 299_999 * 299_998 / 6).to_string());
}

#[test]
fn a_solver_multiplies_independent_parts() {
    let model = "variables: {x: {shape: [20, 3], domain: 1..3}, spare: 1..10}\nconstraints: all(all_different(row) for row in x)";
    assert_eq!(cmodel("count - --backend varisat", model).stdout.trim(), (10 * 6u64.pow(20)).to_string());
}

#[test]
fn a_large_connected_region_is_found() {
    let model = "variables: {x: {shape: [50, 50], domain: bool}}\nconstraints: connected(x) and x[1, 1] and x[50, 50] and not x[1, 2]";
    for more in ["", " and count(x) == 1250"] {
        assert_eq!(cmodel("solve -", format!("{model}{more}")).status, 0);
    }
}

#[test]
fn a_large_circuit_is_found() {
    let model = "variables: {next: {shape: [120], domain: 1..120}}
constraints: circuit(next) and all(next[i] in [(i + 2) % 120 + 1, (i + 4) % 120 + 1, (i + 7) % 120 + 1] for i in 1..120)";
    assert_eq!(cmodel("solve - --backend varisat", model).status, 0);
}

#[test]
fn a_stopped_count_gives_a_bound_and_names_what_was_wide() {
    let ran = cmodel("count models/grid_paths.yaml -D n=16 --backend diagram --memory 50M --format json", "");
    assert!(ran.status == 3 && ran.stderr.contains("of them from `one path"), "{}", ran.stderr);
    // The count itself has 52 digits.
    assert!((20..=52).contains(&ran.json()["at_least"].as_str().unwrap().len()), "{}", ran.stdout);
}

#[test]
fn counts_go_by_members_and_booleans() {
    let model =
        "enums: {Side: [tails, heads]}\nvariables: {coin: Side, die: 1..6}\nconstraints: coin == heads -> die > 4";
    for backend in ["diagram", "varisat"] {
        assert_eq!(cmodel(&format!("count - --by coin --backend {backend}"), model).stdout, "tails\t6\nheads\t2\n");
        let rows = json!([{"value": false, "count": "6"}, {"value": true, "count": "2"}]);
        let ran = cmodel(&format!("count - --by die==6 --format json --backend {backend}"), model);
        assert_eq!(ran.json(), json!({"counts": rows, "complete": true, "confirmed_by": null}));
        let shares = cmodel(&format!("hint - --shares --format json --backend {backend}"), model).json();
        assert_eq!((&shares["count"], &shares["shares"]["coin"]), (&json!("8"), &json!({"tails": "6", "heads": "2"})));
    }
}

#[test]
fn plans_are_counted_by_steps_and_cost_alike_on_the_graph_and_by_a_solver() {
    let plan = "state: {x: {domain: 0..4, start: 0}}
actions: {step: {set: {x: x + 1}, cost: 2}, leap: {set: {x: x + 2}, cost: 5}}
goal: x == 4";
    for flags in ["", "--max-steps 9 --allow-repeats", "--backend varisat"] {
        assert_eq!(cmodel(&format!("count - --by steps {flags}"), plan).stdout, "2\t1\n3\t3\n4\t1\n");
        assert_eq!(cmodel(&format!("count - --by cost {flags}"), plan).stdout, "8\t1\n9\t3\n10\t1\n");
    }
    assert!(cmodel("count - --by x", plan).stderr.contains("`--by steps`"));
}

#[test]
fn each_reads_standard_input_once() {
    let ran = cmodel("count - --each n=2..3,7 --format json", "params: {n: 1}\nvariables: {x: 1..n, y: bool}");
    let rows = json!([{"value": 2, "count": "4"}, {"value": 3, "count": "6"}, {"value": 7, "count": "14"}]);
    assert_eq!(ran.json(), json!({"counts": rows, "complete": true}));
}

#[test]
fn bad_graphs_and_measures_have_a_place() {
    let listed = |rule: &str| format!("variables: {{u: {{shape: [2], domain: bool}}}}\nconstraints: '{rule}'");
    for (flags, model, message) in [
        ("", on_lattice(3, "path(g, [1, 1], [4, 1])"), "unknown node: the graph has no [4, 1]"),
        ("", on_lattice(3, "degree(g, 2) == 1"), "unknown node"),
        ("", on_lattice(3, "loop(lattice(d, a))"), "no lattice: [2, 3] and [3, 2]"),
        ("", on_lattice(3, "loop(a)"), "expected a graph"),
        ("", on_lattice(3, "count(g) == 2"), "a graph has no value"),
        ("", listed("degree(graph([[1, 2], [2, 3]], u), 4) == 1"), "the graph has no 4"),
        ("", listed("loop(graph([[1, 2]], u))"), "1 edge, but this has 2 Booleans"),
        ("", listed("loop(graph([[1, 2], [3, 3]], u))"), "edge 2 joins the node 3 to itself"),
        ("", listed("connected(u, [[1, 3]])"), "out of range"),
        ("--by count(d)", on_lattice(3, "loop(g)") + "\nshow: [a]", "`d[1,1]`, which is hidden"),
        ("--by a", on_lattice(3, "loop(g)"), "expected a single value"),
    ] {
        let ran = cmodel(&format!("count - --format json {flags}"), &model);
        let error = &ran.json()["errors"][0];
        assert!(ran.status == 2 && error["line"].is_u64() && ran.stderr.contains(message), "{model}\n{}", ran.stderr);
    }
}

#[test]
fn loop_free_walks_are_counted_without_listing() {
    // OEIS A007764. With a way that is open in one direction only, the steps no longer pair up.
    let walks = "state: {r: {domain: 1..7, start: 1}, c: {domain: 1..7, start: 1}}\ngoal: r == 7 and c == 7\n\
                 actions: {go: {choose: {a: -1..1, b: -1..1}, when: abs(a) + abs(b) == 1 and RULE, set: {r: r + a, c: c + b}}}";
    let count = |rule: &str, flags: &str| {
        cmodel(&format!("count - {flags}"), walks.replace("RULE", rule)).stdout.trim().parse::<u64>().unwrap()
    };
    assert_eq!(count("true", ""), 575_780_564);
    assert_eq!(count("true", "--shard 1/2") + count("true", "--shard 2/2"), 575_780_564);
    // A path that goes up along the left edge has shut itself in.
    assert_eq!(count("(c > 1 or a >= 0)", ""), 575_780_564);
}

#[test]
fn the_empty_plan_is_in_one_shard() {
    let file = "state: {x: {domain: 0..1, start: 0}}\nactions: {up: {set: {x: 1}}}\ngoal: x == 0";
    let counts =
        [1, 2, 3].map(|part| cmodel(&format!("count - --shard {part}/3"), file).stdout.trim().parse::<u8>().unwrap());
    assert_eq!(counts.iter().sum::<u8>(), 1);
}

#[test]
fn a_count_that_the_residual_search_wins_is_not_lost() {
    let model = "variables: {x: -1..2, t: bool, p: -2..2, e: bool, u: bool, f: bool, d: bool, q: -2..2, g: 0..2, \
        r: 1..3, h: -1..0, k: 1..3}\nshow: [x]\n\
        constraints: u and r == abs(x) // d and t == ((x < 0) == (x < 0)) and e == (f == p * q)";
    assert_eq!(cmodel("count - --jobs 1", model).stdout, "3\n");
}
