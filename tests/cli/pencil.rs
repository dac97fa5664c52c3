//! Clues, new puzzles and pictures.

#[path = "insight.rs"]
mod insight;

use crate::{cmodel, root, saved, shell};

const ROW: &str = "variables:\n  x: {shape: [2, 2], domain: 1..4}\nconstraints: all_different(x)\n";

fn count(file: &str, flags: &str) -> String {
    let ran = cmodel(&format!("count - {flags}"), file);
    ran.stdout.trim().to_owned() + &ran.stderr
}

#[test]
fn clues_mean_the_same_however_they_are_written() {
    for clues in
        ["|\n    1.\n    .4", "1..4", "1004", "[[1, .], [., 4]]", "\"1 . . 4\"", "{grid: a..4, legend: {A: 1}}"]
    {
        assert_eq!(count(&format!("{ROW}clues:\n  x: {clues}"), ""), "2", "{clues}");
    }
    let file = format!("{ROW}clues: {{x: ....}}");
    let drawing = saved("clues.txt", "\u{feff}1 .\r\n. 4\r\n\r\n");
    assert_eq!(
        [count(&file, ""), count(&file, "-D x=1004"), count(&file, &format!("--data x={drawing}"))],
        ["24", "2", "2"]
    );
}

#[test]
fn a_drawing_after_d_is_not_read_as_yaml() {
    let file = saved("shades.yaml", "variables: {x: {shape: [2, 3], domain: bool}}\nclues: {x: ......}");
    let count = |value: &str| shell(&format!("cmodel count '{file}' -D 'x={value}'"), &root());
    let bare = ["#....#", "...\n##.", "#..\n.#.\n", ". # . . # ."];
    for value in bare.into_iter().chain([r##""#....#""##, r###"[..., "##."]"###, "{grid: a....a, legend: {a: true}}"]) {
        assert_eq!(count(value), "16\n", "{value}");
    }
    assert!(count("...\n......").contains("this row has 6 cells, but another has 3"));
}

#[test]
fn a_generated_file_stands_alone_whatever_the_layout_of_the_old_one() {
    let files = [
        (format!("clues:\n  x: |\n    1.\n    ..\n# kept\n{ROW}"), ""),
        (format!("{ROW}clues:\n  x: 1... # a remark\n# kept"), "--symmetric"),
        (format!("# kept\n{ROW}clues: {{x: {{grid: [\"..\", \"..\"]}}}}"), ""),
        (
            "# kept\nparams: {n: 2}\nvariables: {x: {shape: [n], domain: 8..12}}\nclues: {x: ..}".to_owned(),
            "-D n=3 -D x=...",
        ),
        ("board:\n  - \"...#\"\n  - \"....\"\n  - \"....\"\n# kept\nballoons: {1: 2, 2: 1}".to_owned(), ""),
        ("# kept\nboard: [....., ....., ....., ....., .....]\nballoons: {2: 6}".to_owned(), "--symmetric"),
    ];
    for (file, flags) in files {
        let [new, again] = [1, 2].map(|jobs| cmodel(&format!("generate - --seed 7 -j{jobs} {flags}"), &file));
        assert_eq!((new.status, &new.stdout), (0, &again.stdout), "{file}\n{}", new.stderr);
        assert!(new.stdout.contains("# kept"), "{}", new.stdout);
        assert_eq!(count(&new.stdout, ""), "1", "{}", new.stdout);
    }
}

#[test]
fn generate_says_where_no_clues_will_do() {
    let twins = cmodel("generate -", "variables: {x: {shape: [2], domain: 1..2}, y: bool}\nclues: {x: ..}");
    assert_eq!((twins.status, twins.stdout.as_str()), (1, "No puzzle: even all the clues leave two solutions.\n"));
    let board = cmodel("generate -", "board: [...]\nlevers: {rows: [0], columns: [0, 0, 0]}\nballoons: [1, 2]");
    assert!(board.stdout.starts_with("No puzzle: whichever cells are blocked"), "{}{}", board.stdout, board.stderr);
    let none = cmodel("generate - --format json", "variables: {x: 1..2}\nconstraints: x > 2\nclues: {x: .}");
    assert_eq!((none.status, &none.json()["status"]), (1, &"unsatisfiable".into()));
}

#[test]
fn a_drawing_of_any_size_replaces_the_clues() {
    let drawing = saved("slitherlink.txt", "33\n");
    assert_eq!(
        cmodel(&format!("solve models/slitherlink.yaml --data clue={drawing}"), "").stdout,
        "┌──────┐\n│ 3  3 │\n└──────┘\n"
    );
    let new = cmodel("generate models/slitherlink.yaml -D rows=3 -D columns=5 --seed 1", "");
    assert_eq!((count(&new.stdout, ""), new.stderr), ("1".to_owned(), String::new()));
    assert_eq!(
        cmodel("solve - --format json", new.stdout).json()["solutions"][0]["down"][2].as_array().unwrap().len(),
        6
    );
}

#[test]
fn one_line_with_all_the_cells_keeps_the_size_of_the_drawing() {
    let file = "clues: {x: {size: [r, c], grid: [1.., ...]}}\nvariables: {x: {shape: [r, c], domain: 1..3}}\n\
        constraints: all(all_different(row) for row in x)";
    assert_eq!([count(file, "-D x=1..2.."), count(file, "-D x=1.")], ["4", "2"]);
}

#[test]
fn the_unsolved_picture_has_the_clues_and_no_more() {
    let texts = |words: &str| cmodel(words, "").stdout.matches("<text").count();
    assert_eq!([texts("draw models/sudoku.yaml"), texts("solve models/sudoku.yaml --format svg")], [30, 81]);
    assert_eq!(texts("draw models/slitherlink.yaml"), texts("solve models/slitherlink.yaml --format svg"));
}

#[test]
fn a_picture_hides_no_shown_value_and_keeps_text_as_text() {
    let file = "enums: {e: [\"<b>\"]}\nvariables: {x: {shape: [1], domain: e}, y: 5..5}\npicture: {numbers: x}";
    assert_eq!(cmodel("solve -", file).stdout.split_whitespace().collect::<Vec<_>>(), ["<b>", "y", "=", "5"]);
    assert!(cmodel("solve - --format svg", file).stdout.contains("&lt;b&gt;"));
}

#[test]
fn a_generated_grid_keeps_its_shape() {
    for (rows, columns, domain) in
        [(3, 1, "10..12"), (3, 1, "10..99"), (1, 3, "10..12"), (1, 1, "10..11"), (2, 1, "-2..-1")]
    {
        let file = format!(
            "clues:\n  d:\n    size: [rows, columns]\n    grid: .\n\
             variables: {{d: {{shape: [rows, columns], domain: {domain}}}}}\nconstraints: all_different(d)"
        );
        let new = cmodel(&format!("generate - --seed 1 -D rows={rows} -D columns={columns}"), file);
        assert_eq!(count(&new.stdout, ""), "1", "{}{}", new.stdout, new.stderr);
        let solved = cmodel("solve - --format jsonl", &new.stdout).json();
        let lengths = [&solved["d"], &solved["d"][0]].map(|list| list.as_array().unwrap().len());
        assert_eq!(lengths, [rows, columns], "{}", new.stdout);
    }
}

#[test]
fn a_repair_is_drawn_without_the_clues_that_it_gives_up() {
    let rules = "variables: {x: {shape: [3], domain: 1..3}, y: 1..1}\ndefine: {d: \"[3 * v for v in x]\"}\n\
                 constraints: [\"x[1] == 1\", \"x[2] == 2\", \"x[3] > x[2]\", \"x[3] > x[1]\", \"x[3] != x[1]\"]";
    for (rest, drawn) in [
        ("clues: {x: \"1.1\"}\npicture: {numbers: x}", " 1  2  3\n"),
        ("clues: {d: \"3.3\"}\npicture: {numbers: d}", " 3  .  .\n"),
        ("clues: {d: \"3.3\"}\npicture: {numbers: d}\nshow: [y]", " 3  .  .\n"),
    ] {
        let ran = cmodel("explain - --repair", format!("{rules}\n{rest}"));
        assert!(ran.stdout.contains("clue, cell 3") && ran.stdout.contains(drawn), "{}{}", ran.stdout, ran.stderr);
    }
}
