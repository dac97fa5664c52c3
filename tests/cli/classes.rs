//! Symmetries, estimates and tables of counts, as the command gives them.

use super::cmodel;
use serde_json::json;

const RING: &str = "variables: {x: {shape: [4], domain: 0..1}}\nconstraints: sum(x) == 1\nclues: {x: ....}\nsymmetry: {move: {x: rotated(x)}}";
const DICE: &str = "params: {n: 1, faces: 2}\nvariables: {die: {shape: [n], domain: 1..faces}}";

#[test]
fn hint_and_generate_take_a_class_for_one_solution() {
    let is_unique = |flags: &str| cmodel(&format!("hint - --format json {flags}"), RING).json()["unique"].clone();
    assert_eq!([is_unique(""), is_unique("--up-to-symmetry")], [false, true]);
    let count_of_new = |flags: &str| cmodel("count -", &cmodel(&format!("generate - {flags}"), RING).stdout).stdout;
    assert_eq!([count_of_new(""), count_of_new("--up-to-symmetry")], ["1\n", "4\n"]);
}

#[test]
fn a_faulty_symmetry_is_an_error_with_its_place() {
    for (entry, message) in [
        ("{move: {x: '[x[1], x[1], x[2], x[3]]'}}", "it takes some cell twice"),
        ("{move: {x: '[x[1] + x[2], x[2], x[3], x[4]]'}}", "each new cell must come from one old cell"),
        ("{move: {x: '[v * 2 for v in x]'}}", "it does not give each value once"),
        ("{columns_of: x}", "these have no such indices"),
        ("{values_of: y}", "`y` is not shown"),
        ("{values_of: x, among: [1, 2]}", "these values can't trade places"),
        ("{values_of: x, rows_of: x}", "this is not one symmetry"),
        ("{values_of: x}", "this is no symmetry: it takes the solution {x: ["),
    ] {
        let ran = cmodel("count - --up-to-symmetry", RING.replace("{move: {x: rotated(x)}}", entry));
        assert!(ran.status == 2 && ran.stderr.contains(message) && ran.stderr.contains(":4:"), "{}", ran.stderr);
    }
}

#[test]
fn classes_are_not_counted_by_a_value_that_differs_within_one() {
    assert_eq!(cmodel("count - --up-to-symmetry --by sum(x)", RING).stdout, "1\t1\n");
    assert_eq!(cmodel("count - --up-to-symmetry --by x[1]", RING).status, 2);
}

#[test]
fn a_table_has_a_row_for_each_pair() {
    let table = cmodel("count - --each n=2 --each faces=2,3 --format json", DICE).json();
    assert_eq!(table["counts"], json!([{"value": [2, 2], "count": "4"}, {"value": [2, 3], "count": "9"}]));
    assert_eq!(
        cmodel("count - --each n=1 --by die[1] --format csv", DICE).stdout,
        "first,second,count\n1,1,1\n1,2,1\n"
    );
    assert_eq!(cmodel("count - --each n=1 --each faces=2 --by die[1]", DICE).status, 2);
}

#[test]
fn an_estimate_is_never_given_as_a_count() {
    let model = "variables: {p: {shape: [24], domain: 1..24}}\nconstraints: all_different(p) and all(abs(p[i] - p[i + 1]) != 1 for i in 1..23)";
    let found = cmodel("count - --estimate --format json", model).json();
    let [low, estimate, high] =
        ["low", "estimate", "high"].map(|key| found[key].as_str().unwrap().parse::<f64>().unwrap());
    // As n grows, the share of such permutations tends to 1 / e^2 from below.
    let limit = (1..=24).map(f64::from).product::<f64>() / 2f64.exp();
    assert!(
        found["count"].is_null() && low < estimate && estimate < high && (estimate / limit - 1.0).abs() < 0.05,
        "{found}"
    );
}
