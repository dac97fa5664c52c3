//! New puzzles from a file's `setter`.

use super::cmodel;

/// Each row has as many ones as its total says, and a cell that is shown has its value.
const ROWS: &str = r##"
params:
  seen: {legend: {"?": -1}, grid: ["1?", "00"]}
  total: [1, 0]
variables:
  bit: {shape: [len(seen), len(seen)], domain: 0..1}
constraints:
  - all(sum(bit[r]) == total[r] for r in 1..len(seen))
  - all(bit[r, c] == seen[r, c] for r in 1..len(seen) for c in 1..len(seen) if seen[r, c] >= 0)
setter:
  params: {n: 3}
  variables:
    bit: {shape: [n, n], domain: 0..1}
  pattern: bit
  sets:
    seen: {value: bit, plainer: "[[-1 for x in row] for row in bit]"}
    total: "[sum(row) for row in bit]"
"##;

#[test]
fn every_genre_with_a_setter_gives_a_new_puzzle_with_one_solution() {
    let sized =
        ["akari", "hashi", "hitori", "nurikabe", "kakuro", "minesweeper"].map(|genre| (genre, "-Drows=6 -Dcolumns=5"));
    let others = [("killer_sudoku", ""), ("star_battle", "-Dn=5"), ("nonogram", "-Dheight=4 -Dwidth=6")];
    for (genre, size) in sized.into_iter().chain(others) {
        let made = cmodel(&format!("generate models/{genre}.yaml --seed 3 {size}"), "");
        assert_eq!((made.status, &*made.stderr), (0, ""), "{genre}");
        assert_eq!(cmodel("count - --backend z3", &made.stdout).stdout, "1\n", "{genre}");
        assert_ne!(cmodel("draw -", &made.stdout).stdout, cmodel(&format!("draw models/{genre}.yaml"), "").stdout);
    }
}

#[test]
fn a_row_shows_all_its_ones_or_all_its_zeros_and_no_more() {
    for seed in 0..12 {
        let made = cmodel(&format!("generate - -Dn=4 --seed {seed}"), ROWS).stdout;
        let rows = made.split('"').find(|part| part.contains("\\n")).unwrap().split("\\n");
        let totals = made.split_once("total: [").unwrap().1.split(']').next().unwrap().split(", ");
        for (row, total) in rows.zip(totals.map(|total| total.parse::<usize>().unwrap())) {
            let shown = [row.matches('1').count(), row.matches('0').count()];
            let needed: &[_] = if total % 4 == 0 { &[[0, 0]] } else { &[[total, 0], [0, 4 - total]] };
            assert!(row.len() == 4 && needed.contains(&shown), "seed {seed}: {made}");
        }
    }
}

#[test]
fn akari_is_set_to_a_grade_and_with_symmetric_walls() {
    for difficulty in ["easy", "hard"] {
        let made = cmodel(&format!("generate models/akari.yaml --symmetric --difficulty {difficulty}"), "").stdout;
        assert_eq!(cmodel("grade - --format json", &made).json()["difficulty"], difficulty);
        let drawing = made.split_once("grid: |").unwrap().1.split_once("rows:").unwrap().0;
        let walls = Vec::from_iter(drawing.chars().filter(|c| !c.is_whitespace()).map(|c| c != '.'));
        assert!(walls.len() == 49 && walls.iter().eq(walls.iter().rev()), "{drawing}");
    }
}

#[test]
fn a_param_of_the_file_reaches_the_setter_and_the_new_file() {
    let made = cmodel("generate models/minesweeper.yaml -Dmines=3", "").stdout;
    assert!(made.contains("mines: 3\n"), "{made}");
    assert_eq!(cmodel("count -", &made).stdout, "1\n");
}

#[test]
fn a_setter_whose_every_drawing_is_ambiguous_says_so() {
    let blind = ROWS
        .replace("value: bit,", "value: '[[-1 for x in row] for row in bit]',")
        .replace("  pattern: bit", "  constraints: all(sum(row) == 1 for row in bit)");
    let ran = cmodel("generate - --format json", &blind);
    assert_eq!((ran.status, &ran.json()["status"]), (1, &"never_unique".into()));
}

#[test]
fn a_faulty_setter_is_an_error_with_its_place() {
    for (old, new, message) in [
        ("    total: \"[sum", "    totals: \"[sum", "the file has no param `totals` to set"),
        ("  pattern: bit", "  patern: bit", "unknown key `patern`"),
        ("value: bit,", "value: bit, without: 0,", "a drawing needs all its cells"),
        ("for row in bit]\"}", "for row in bit[1..2]]\"}", "shape"),
        ("[sum(row) for row in bit]", "[1]", "<generated>:"),
        ("setter:", "clues: {bit: [.., ..]}\nsetter:", "there is both `clues` and `setter`"),
    ] {
        let ran = cmodel("generate -", ROWS.replace(old, new));
        assert!(ran.status == 2 && ran.stderr.contains(message) && ran.stderr.contains(" | "), "{new}: {}", ran.stderr);
    }
}
