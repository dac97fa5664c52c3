//! Bad input, files as people save them, and the limits.

use crate::{assert_snapshot, cmodel, saved};

/// Each ends with exit status 2 and nothing on standard output. The messages are kept as a snapshot.
fn refused(name: &str, cases: &[(&str, &str)]) {
    let mut messages = String::new();
    for (words, file) in cases {
        let ran = cmodel(words, file);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{words}\n{file}\n{}", ran.stderr);
        messages += &format!("$ cmodel {words}\n{}\n", ran.stderr);
    }
    assert_snapshot(name, &messages);
}

fn files<'a>(texts: &[&'a str]) -> Vec<(&'static str, &'a str)> {
    texts.iter().map(|&text| ("count -", text)).collect()
}

#[test]
fn bad_boards() {
    refused(
        "errors_in_boards",
        &files(&[
            "board: |\n  ...\n  ..\n  ...\nballoons: {1: 2}",
            "board: |\n  ...\nbaloons: {1: 2}",
            "board: |\n  ...\nballoons: {1: -2}",
            "board:\n  ...\n  .#.\nballoons: {1: 2}",
            "board: >\n  ...\n  ...\nballoons: {1: 2}",
            "board:\n  - . . .\n  - . # .\nballoons: {1: 2}",
            "board: |\n  010\nballoons: {1: 2}",
            "board: |\n  .6.\nballoons: {1: 2}",
            "board: |\n  ...\nballoons: {6:1}",
            "board: |\n  ...\nballoons: {4: 2}\nlift: 12",
            "board: |\n  ...\nballoons: {1: 2}\nlevers: [-1, 1]",
        ]),
    );
}

#[test]
fn bad_plans() {
    refused(
        "errors_in_plans",
        &files(&[
            "travellers: {a: 1}\nseats: 0",
            "travellers: {a: 1}",
            "travellers: {sheep: -1}\nseats: 2",
            "travellers: {sheep: 1}\nseats: 2\nsafe: shep < 2",
            "travellers: [sheep]\nseats: 2\nrowers: [farmer]",
            "state: {x: {domain: 0..3, start: 4}}\nactions: {up: {set: {x: x + 1}}}\ngoal: x == 3",
            "state: {x: {domain: 0..3, start: 0}}\nactions: {up: {set: {y: x + 1}}}\ngoal: x == 3",
            "state: {x: {shape: [2], domain: 0..3, start: 0}}\nactions: {up: {set: {x[1]: 1}}}\ngoal: x[1] == 3",
        ]),
    );
}

#[test]
fn bad_expressions() {
    let constraints = [
        "- x / 2 == 1",
        "- x and p",
        "- a + 1 == 2",
        "- c == 1",
        "- all(a[i + 1] > 0 for i in 1..3)",
        "- \"x > 1 and \\\"y\\\"\"",
        "- >\n  x > 1 and\n  al(p)",
        "- xx > 1\n- p or q",
        "- x * 9223372036854775807 > 0",
        "- x == 1.",
        "- ! p",
        "- x > 1\n  - x > 2",
        "  [max(x, 1) < 3]",
        "- x == “a”",
    ];
    let head =
        "enums: {C: [red, blue]}\nvariables: {x: 1..3, p: bool, c: C, a: {shape: [3], domain: 1..3}}\nconstraints:\n";
    let texts = constraints.map(|constraints| format!("{head}{constraints}"));
    refused("errors_in_expressions", &files(&texts.each_ref().map(String::as_str)));
}

#[test]
fn bad_files_and_usage() {
    refused(
        "errors_in_usage",
        &[
            ("count missing.yaml", ""),
            ("count -", ""),
            ("count -", "variables: {x: 1..2}\n---\nvariables: {y: 1..2}"),
            ("count -", "variables: {x: 1..2, x: 1..3}"),
            ("count -", "enums: {色: [红，绿]}"),
            ("count -", "```yaml\nvariables: {x: 1..2}\n```"),
            ("count models/queens.yaml -D m=3", ""),
            ("count models/queens.yaml --shortest", ""),
            ("count models/queens.yaml --backend search", ""),
            ("count models/queens.yaml --up-to-symmetry", ""),
            ("count models/river.yaml --allow-repeats", ""),
            ("count models/river.yaml --backend diagram", ""),
            ("encode models/river.yaml --to dimacs", ""),
            ("encode models/golomb.yaml --to dimacs", ""),
            (
                "encode - --to lp",
                "variables: {x: 0..9, y: 0..9}\nconstraints: 9007199254740993 * x + 2 * y >= 9007199254740999",
            ),
            ("check models/q3.yaml -", "...\n..."),
            ("check models/queens.yaml -", "{\"queen\": [1, 2]}"),
            ("check models/hanoi.yaml -", "[jump]"),
        ],
    );
}

#[test]
fn each_limit_is_named() {
    let aliases: String =
        (1..12).map(|n| format!("  a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "))).collect();
    let cases = [
        (format!("#{}", "x".repeat(9 << 20)), "bytes in a file"),
        (format!("params: {{a: {}{}}}", "[".repeat(100), "]".repeat(100)), "64 levels"),
        (format!("params: {{a: {}{}}}", "[".repeat(9000), "]".repeat(9000)), "64 levels"),
        (format!("{{\"params\": {{\"a\": [{}]}}}}", "1,".repeat(4_000_000)), "1,000,000 YAML values\n"),
        (format!("params:\n  a0: &a0 1\n{aliases}"), "YAML values"),
        (format!("constraints: {}true", "not ".repeat(9000)), "levels of nesting"),
        ("variables: {x: {shape: [9000, 9000], domain: bool}}".to_owned(), "200,000 variables"),
        ("constraints: all(true for i in 1..90000 for j in 1..90000 if i < 0)".to_owned(), "steps to unroll"),
        (
            "variables: {x: {shape: [5000], domain: 1..5000}}\nconstraints: circuit(x)".to_owned(),
            "terms after grounding",
        ),
        (
            "variables: {x: {shape: [3000], domain: 0..9}}\ndefine: {s: sum(x)}\nconstraints: count([s for i in 1..1000], 5) == 1"
                .to_owned(),
            "terms after grounding",
        ),
    ];
    for (file, limit) in cases {
        let ran = cmodel("check -", file);
        assert!(
            ran.status == 2 && ran.stderr.contains("past the limit") && ran.stderr.contains(limit),
            "{limit}: {}",
            ran.stderr
        );
    }
}

#[test]
fn files_as_people_save_them_give_the_same_count() {
    let clean = "kind: balloon\nboard: |\n  ....\n  .##.\n  .##.\n  ....\nballoons: {6: 1, 3: 2, 2: 2, 1: 6}\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(clean, u16::to_be_bytes),
        clean.replace("  ", "\t").into_bytes(),
        clean.replace(' ', "\u{a0}").into_bytes(),
        clean.replace('.', "．").replace('#', "＃").replace("balloon\n", "ｂａｌｌｏｏｎ\n").into_bytes(),
        clean.to_uppercase().replace('#', "X").into_bytes(),
        clean.replace("....", "o;o;o;o").replace(".##.", "o;x;x;o").into_bytes(),
    ];
    for (number, variant) in variants.iter().enumerate() {
        assert_eq!(cmodel("count -", variant).stdout, "96\n", "variant {number}");
    }
    let gbk = cmodel("count -", b"name: \xc6\xf8\xc7\xf2\n");
    assert!(gbk.status == 2 && gbk.stderr.contains("GBK"));
}

#[test]
fn bad_clues_and_pictures() {
    let endings = [
        "clues:\n  x: |\n    1.\n    ...",
        "clues:\n  x: |\n    1.\n    .?",
        "clues: {x: 1..}",
        "clues:\n  x: |\n    1..\n    ...",
        "clues: {x: 1..5}",
        "clues: {z: ....}",
        "picture: {numbers: x, shade: \"x[1]\"}",
        "picture: {number: x}",
        "picture: {lines: [x, x]}",
        "show: []\npicture: {numbers: x}",
        "constraints: shaped([[true]], [[1]])",
        "constraints: region_size(x, 3, 1) == 1",
        "constraints: len(by_room(x, [[1]])) == 1",
    ];
    let texts = endings.map(|ending| format!("variables: {{x: {{shape: [2, 2], domain: 1..4}}}}\n{ending}"));
    let others = [("generate -", "variables: {x: bool}"), ("draw -", "variables: {x: bool}")];
    refused("errors_in_clues", &[&files(&texts.each_ref().map(String::as_str))[..], &others].concat());
}

#[test]
fn control_characters_in_names_reach_no_output() {
    let plan = saved(
        "controls.yaml",
        r#"{state: {x: {domain: 0..1, start: 0}}, actions: {"go\e[2J\x9b\x7f": {set: {x: 1}}}, goal: x == 1}"#,
    );
    for format in ["text", "json", "jsonl", "yaml", "csv", "svg"] {
        let printed = cmodel(&format!("solve {plan} --format {format}"), "").stdout;
        assert!(printed.contains("go") && !printed.contains(['\x1b', '\x7f', '\u{9b}']), "{printed:?}");
        if !["text", "svg"].contains(&format) {
            assert_eq!(cmodel(&format!("check {plan} -"), &printed).status, 0, "{printed:?}");
        }
    }
}
