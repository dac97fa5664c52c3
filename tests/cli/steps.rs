//! Steps, entries, grades and booklets, as the command gives them.

use super::{cmodel, saved};
use serde_json::json;

const PENCIL: [&str; 10] =
    ["sudoku", "kakuro", "slitherlink", "masyu", "hashi", "akari", "hitori", "nurikabe", "star_battle", "nonogram"];

#[test]
fn each_genre_is_walked_to_its_end_in_words() {
    for genre in PENCIL {
        let walk = cmodel(&format!("steps models/{genre}.yaml --format json"), "").json();
        assert_eq!(walk["solved"], true, "{genre}");
        for text in walk["steps"].as_array().unwrap().iter().map(|step| step["text"].as_str().unwrap()) {
            assert!(!text.contains(['`', '{', '=']) && text.ends_with('.'), "{genre}: {text}");
        }
    }
}

#[test]
fn a_solution_as_it_is_drawn_reads_as_entries() {
    for genre in PENCIL.into_iter().chain(["q3"]) {
        let drawn = saved(&format!("{genre}-entries.txt"), cmodel(&format!("solve models/{genre}.yaml"), "").stdout);
        let ran = cmodel(&format!("check models/{genre}.yaml --entries {drawn}"), "");
        assert_eq!(ran.status, 0, "{genre}: {}{}", ran.stdout, ran.stderr);
        let found = |flags: &str| {
            let walk = cmodel(&format!("steps models/{genre}.yaml --format json {flags}"), "").json();
            walk["steps"].as_array().unwrap().iter().map(|step| step["finds"].as_array().unwrap().len()).sum::<usize>()
        };
        assert!(genre == "q3" || found(&format!("--entries {drawn}")) < found(""), "{genre}");
    }
}

#[test]
fn a_wrong_entry_is_named_and_a_clue_is_not() {
    let rows = "532.7....\n6..195...\n.98....6.\n8...6...3\n4..8.3..1\n7...2...6\n.6....28.\n...419..5\n....8..79\n";
    let entries = saved("slip.txt", rows);
    for command in ["check", "hint", "hint --one", "steps"] {
        let ran = cmodel(&format!("{command} models/sudoku.yaml --entries {entries} --format json"), "");
        assert_eq!((ran.status, &ran.json()["wrong"]), (1, &json!(["digit[1,3]"])), "{command}");
    }
    let short = saved("short.txt", &rows[10..]);
    let ran = cmodel(&format!("check models/sudoku.yaml --entries {short}"), "");
    assert!(ran.status == 2 && ran.stderr.contains("this drawing has 8 rows"), "{}", ran.stderr);
}

#[test]
fn a_name_quotes_its_loop_variables_and_keeps_other_braces() {
    let model = "variables: {x: {shape: [2], domain: 0..1}}
constraints: {\"cell {i} of {1, 2} has {i} pip(s) {soon}\": \"all(x[i] == i for i in 1..2)\"}";
    assert!(cmodel("explain -", model).stdout.contains("cell 2 of {1, 2} has 2 pips {soon}\n"));
}

#[test]
fn pages_keep_a_users_text_as_text() {
    let model = "name: <b>\nvariables: {x: {shape: [1, 3], domain: 1..3}}\nclues: {x: 12.}
constraints: {\"<i> holds for every cell\": all_different(x)}\npicture: {numbers: x}";
    for command in ["steps - --format html", "steps - --format svg", "generate - -n 2 --seed 1 --format html"] {
        let page = cmodel(command, model).stdout;
        assert!(page.contains("&lt;b&gt;") && !page.contains("<b>") && !page.contains("<i>"), "{page}");
    }
}

#[test]
fn a_grade_that_no_puzzle_has_is_unknown_and_says_what_was_found() {
    let model = "variables: {x: {shape: [3], domain: 1..3}}\nconstraints: all_different(x)\nclues: {x: ...}";
    let ran = cmodel("generate - --difficulty hard --seed 1", model);
    assert!(ran.status == 3 && ran.stderr.contains("the nearest was easy"), "{}", ran.stderr);
}

#[test]
fn a_value_that_follows_at_once_from_the_entries_is_a_hint() {
    let ran = cmodel("hint models/magic_square.yaml --one --entries -", "square: [[2, 9, 4], [null, 5, 3], [6, 1, 8]]");
    assert!(ran.stdout.starts_with("Forced: square[2,1] = 7."), "{}", ran.stdout);
}
