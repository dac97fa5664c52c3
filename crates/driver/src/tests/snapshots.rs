//! Encodings for a person to review. They only detect change: the random tests say whether they are right.

use super::asking;
use crate::backend::Backend;
use crate::export::{Writer, encode};
use cmodel_encode::export;
use cmodel_model::Input;
use cmodel_results::{Question, Selection};

fn root() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({snapshot_path => root().join("snapshots"), prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

/// The clauses with names in place of numbers.
const READABLE_CNF: Writer = |flat| export::readable_cnf(flat, Default::default());
const SMTLIB: Writer = |flat| export::smtlib(flat, false);
/// The SMT-LIB of what the z3 back end is given.
const FOR_Z3: Writer = |flat| export::smtlib(flat, true);

fn encoded(text: &str, steps: Option<usize>, write: Writer) -> String {
    let puzzle = cmodel_model::read(Input { bytes: text.as_bytes(), ..Input::default() }, &Default::default()).unwrap();
    let selection = Selection { least_steps: steps.unwrap_or(0), most_steps: steps, ..Selection::default() };
    encode(&puzzle, write, &asking(Question { selection, ..Question::default() }, Backend::Auto)).unwrap()
}

#[test]
fn whole_encodings_of_small_puzzles() {
    let balloon = "board: ['.#.', '#.#', '.#.']\nballoons: {3: 1, 1: 2}";
    let river =
        "travellers: {missionaries: 2, monsters: 1}\nseats: 2\nsafe: missionaries == 0 or missionaries >= monsters";
    for (name, text, steps) in [("balloon", balloon, None), ("river_3_steps", river, Some(3))] {
        for (form, target) in [("cnf", READABLE_CNF), ("smtlib", SMTLIB), ("z3", FOR_Z3)] {
            assert_snapshot(&format!("{name}_{form}"), &encoded(text, steps, target));
        }
    }
    assert_snapshot("balloon_lp", &encoded(balloon, None, export::lp));
}

#[test]
fn sizes_of_large_ones() {
    let size = |(name, steps): (&str, Option<usize>)| {
        let text = std::fs::read_to_string(root().join(format!("models/{name}.yaml"))).unwrap();
        let dimacs = encoded(&text, steps, export::dimacs);
        let smtlib = encoded(&text, steps, SMTLIB);
        format!(
            "{name}: {}, {} assertions\n",
            dimacs.lines().find(|line| line.starts_with("p ")).unwrap(),
            smtlib.matches("(assert ").count()
        )
    };
    assert_snapshot(
        "sizes",
        &[("q1", None), ("q2", None), ("q3", None), ("lingo", None), ("open6", None), ("river", Some(11))]
            .map(size)
            .concat(),
    );
}
