//! FlatZinc files, and the solver's protocol. What needs MiniZinc itself is in `tests/outside`.

use crate::{Ran, cmodel, saved};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

fn on(words: &str, text: &str) -> Ran {
    static FILES: AtomicUsize = AtomicUsize::new(0);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}.fzn", FILES.fetch_add(1, Ordering::Relaxed)));
    std::fs::write(&path, text).unwrap();
    cmodel(&format!("{words} {}", path.display()), "")
}

const PAIR: &str = "var 1..3: a; var 1..3: b; var 1..9: spare :: var_is_introduced;
array [1..2] of var int: x :: output_array([0..0, -1..0]) = [a, b];
constraint int_lt(a, b);
constraint int_le(b, spare);
";

/// No proof is near, and each try finds a solution soon.
fn pigeons_in_few_holes() -> String {
    let mut text = "var 1..40: most :: output_var;\n".to_owned();
    text.extend((0..30).map(|a| format!("var 1..40: x{a};\n")));
    for a in 0..30 {
        text += &format!("constraint int_le(x{a}, most);\n");
        text.extend((0..a).map(|b| format!("constraint int_lin_ne([1, -1], [x{a}, x{b}], {});\n", (a * b) % 3 / 2)));
    }
    text + "solve minimize most;"
}

#[test]
fn the_markers_say_what_is_known() {
    let satisfy = format!("{PAIR}solve :: int_search(x, first_fail, indomain_min, complete) satisfy;");
    let marks = |flags: &str, text: &str| {
        let ran = on(&format!("minizinc {flags}"), text);
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stdout.lines().filter(|line| line.starts_with(['-', '='])).map(|line| &line[..1]).collect::<String>()
    };
    assert_eq!(
        ["", "-a", "-n 2", "-n 9 -f -p 2 -r 7"].map(|flags| marks(flags, &satisfy)),
        ["-", "---=", "--", "---="]
    );
    let best = format!("{PAIR}solve maximize a;");
    assert_eq!(on("minizinc", &best).stdout, "x = array2d(0..0, -1..0, [2, 3]);\n----------\n==========\n");
    assert!(marks("-i", &best).ends_with("-="));
    assert!(on("minizinc -s", &best).stdout.ends_with("%%%mzn-stat: objective=2\n%%%mzn-stat-end\n"));
    assert_eq!(
        on("minizinc", &format!("{PAIR}constraint int_lt(b, 2); solve satisfy;")).stdout,
        "=====UNSATISFIABLE=====\n"
    );
    assert_eq!(marks("-t 2000 --backend varisat", &pigeons_in_few_holes()), "-");
}

#[test]
fn hidden_variables_do_not_multiply_a_count() {
    let text = format!("{PAIR}solve satisfy;");
    assert_eq!(on("count", &text).stdout, "3\n");
    assert_eq!(on("count --by x[0,0]", &text).stdout, "2\t1\n3\t2\n");
}

#[test]
fn division_truncates() {
    for (call, result) in [
        ("div(-7, 2", -3),
        ("mod(-7, 2", -1),
        ("div(7, -2", -3),
        ("mod(7, -2", 1),
        ("pow(-1, -3", -1),
        ("pow(2, -1", 0),
    ] {
        let ran =
            on("solve --format jsonl", &format!("var int: x :: output_var; constraint int_{call}, x); solve satisfy;"));
        assert_eq!(ran.json()["x"], result, "{call}");
    }
    let powers = "var -9..9: x :: output_var; var 60..70: y :: output_var; constraint int_pow(x, y, 1); solve satisfy;";
    assert_eq!(on("count", powers).stdout, "17\n");
}

#[test]
fn nothing_is_claimed_from_bounds_that_were_made_up() {
    let model = |rest: &str| format!("var int: x :: output_var; var int: y; constraint int_le(3, x); {rest}");
    assert_eq!(on("count", &model("constraint int_le(x, y); constraint int_le(y, 7); solve satisfy;")).stdout, "5\n");
    for command in ["count", "hint", "explain", "solve --random", "encode --to dimacs"] {
        let ran = on(command, &model("solve satisfy;"));
        assert!(ran.status == 2 && ran.stderr.contains(":1:1: error: `x` has no bounds"), "{command}: {}", ran.stderr);
    }
    assert_eq!(on("solve", &model("solve satisfy;")).status, 0);
    let far = model(
        "constraint int_lin_ne([1], [y], 0); constraint int_times(y, 1000000000, x); constraint int_mod(y, 10000000, 0); solve satisfy;",
    );
    assert_eq!(on("minizinc", &far).stdout, "=====UNKNOWN=====\n");
    assert_eq!(on("solve --format json", &model("solve maximize x;")).json()["status"], "unknown");
    // Only worse solutions were left out here.
    let bounded_below = model("constraint int_le(x, y); solve minimize y;");
    assert_eq!(on("solve --format json", &bounded_below).json()["status"], "optimal");
}

#[test]
fn a_conflict_is_written_in_the_names_of_the_output() {
    let ran = on(
        "explain",
        &format!("{PAIR}constraint int_lin_le([-1, 2], [a, b], 2) :: mzn_constraint_name(\"low\"); solve satisfy;"),
    );
    assert!(
        ran.stdout.contains("x[0,-1] < x[0,0]\n") && ran.stdout.contains("low: -x[0,-1] + 2*x[0,0] <= 2\n"),
        "{}",
        ran.stdout
    );
    let inferred =
        on("explain", "var int: x :: output_var; constraint int_le(5, x); constraint int_le(x, 3); solve satisfy;");
    assert!(inferred.stdout.contains("5 <= x") && inferred.stdout.contains("x <= 3"), "{}", inferred.stdout);
}

#[test]
fn bad_flatzinc_is_refused_with_its_place() {
    for (item, message) in [
        ("var float: f;", ":2:1: error: cmodel has no float variables"),
        ("var set of 1..3: s;", ":2:1: error: cmodel has no set variables"),
        ("constraint gecode_precede([x], 1, 2);", ":2:1: error: unknown predicate `gecode_precede`"),
        ("constraint   int_le(x 3);", ":2:23: error: this is not valid FlatZinc"),
        ("constraint int_le(x, y);", ":2:1: error: unknown name `y`"),
        ("constraint bool_clause([x], []);", "needs an array of Booleans as argument 1"),
        ("constraint int_lin_eq([1, 2], [x], 3);", "needs arrays of the same length"),
        ("constraint int_le(x, 99999999999999999999);", "past the limit of 64 bits"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "don't fit the number of cells"),
    ] {
        let ran = on("minizinc", &format!("var 1..3: x;\n{item}\nsolve satisfy;"));
        assert!(ran.status == 2 && ran.stderr.contains(message), "{item}: {}", ran.stderr);
    }
    assert!(on("count", "var 1..3: x;").stderr.contains("no `solve` item"));
}

#[test]
fn a_file_past_the_limits_of_yaml_is_read() {
    const LENGTH: usize = 210_000;
    let mut text = "var bool: b0 :: output_var;\n".to_owned();
    text.extend((1..LENGTH).map(|at| format!("var bool: b{at};\n")));
    text.extend((1..LENGTH).map(|at| format!("constraint bool_not(b{}, b{at}) :: defines_var(b{at});\n", at - 1)));
    assert!(text.len() > 8 << 20);
    assert_eq!(on("count", &(text + "solve satisfy;")).stdout, "2\n");
}

#[test]
fn a_name_may_start_like_a_keyword() {
    let text = "var bool: falsePos :: output_var; var bool: _falsePos :: output_var; var bool: trueish = falsePos;
array [1..2] of var bool: variables :: output_array([1..2]) = [true, trueish];
constraint bool_clause([false, _falsePos], []); solve maximize falsePos;";
    let expected = "falsePos = true;\n_falsePos = true;\nvariables = array1d(1..2, [true, true]);\n";
    assert_eq!(on("minizinc", text).stdout, format!("{expected}----------\n==========\n"));
}

#[test]
fn one_node_makes_no_circuit() {
    let count =
        |call: &str| on("count", &format!("var bool: b :: output_var; constraint {call}; solve satisfy;")).stdout;
    assert_eq!(["cmodel_circuit(1, [1])", "cmodel_subcircuit(1, [1])"].map(count), ["0\n", "2\n"]);
}

#[test]
fn flatzinc_as_json_is_refused_as_that() {
    let json = r#"{"variables": {}, "constraints": [], "output": [], "solve": {"method": "satisfy"}}"#;
    for name in ["flat.json", "json.fzn"] {
        let ran = cmodel(&format!("count {}", saved(name, json)), "");
        assert!(ran.status == 2 && ran.stderr.contains("FlatZinc as JSON"), "{}", ran.stderr);
    }
}

/// In the form of MiniZinc 2.10, which the tests in `tests/outside` may not have.
#[test]
fn the_output_model_gives_the_outputs_their_names() {
    use cmodel::{Options, Puzzle, Source};
    let flatzinc = "var 1..2: X_INTRODUCED_1_; var bool: X_INTRODUCED_2_ :: output_var;
var bool: X_INTRODUCED_3_ :: output_var;
array [1..2] of var int: X_INTRODUCED_0_ :: output_array([1..2]) = [2, X_INTRODUCED_1_]; solve satisfy;";
    let output_model = "int: n = 5;
array [1..2] of int: fixed = [3,4];
bool: X_INTRODUCED_3_;
bool: X_INTRODUCED_2_;
opt bool: maybe = reverse_map_var_opt(X_INTRODUCED_2_,X_INTRODUCED_3_);
array [1..2] of int: X_INTRODUCED_0_;
array [E,0..1] of int: cell = array2d(1..1,0..1,X_INTRODUCED_0_);
";
    let data = [Source::new("m.mzn", "int: n; array[1..2] of var 1..n: fixed;"), Source::new("m.ozn", output_model)];
    let options = Options::new();
    let puzzle = Puzzle::read(&Source::new("m.fzn", flatzinc), &data, &[], &options).unwrap();
    let by = |expression: &str| puzzle.count_by(expression, &options).map(|counts| counts.to_string());
    assert_eq!(by("cell[1, 1] + fixed[2]").unwrap(), "5\t3\n6\t3");
    assert_eq!(by("maybe_occurs + maybe_value").unwrap(), "0\t2\n1\t2\n2\t2");
    assert!(by("n").is_err());
}
