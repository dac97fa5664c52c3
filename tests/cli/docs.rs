//! Runs the examples in the docs and in the gallery's comments.
//!
//! A `console` block is a transcript, in which a line of `...` stands for any lines. A `yaml` block must be well
//! formed, and if its first line is a comment that names a file, later transcripts can use it.

use crate::{cmodel, root, shell};
use std::fs;
use std::path::{Path, PathBuf};

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && fits(rest, &actual[1..]),
    }
}

/// Returns how many commands it ran.
fn replay(transcript: &[&str], folder: &Path) -> usize {
    let examples = transcript.chunk_by(|_, next| !next.starts_with("$ "));
    let run = |example: &&[&str]| {
        let line = example[0].strip_prefix("$ ").expect("a transcript starts with a command");
        let line =
            if cfg!(feature = "z3") { line.to_owned() } else { line.replace("--backend z3", "--backend varisat") };
        let output = shell(&line.replace("scripts/run", "cmodel"), folder);
        // In a build without Huub, propagation gives the second opinion.
        let expected = example[1..].join("\n");
        let expected = if cfg!(feature = "huub") { expected } else { expected.replace("\"huub\"", "\"propagate\"") };
        assert!(fits(&Vec::from_iter(expected.lines()), &Vec::from_iter(output.lines())), "$ {line}\n{output}");
    };
    examples.inspect(run).count()
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

#[test]
fn the_gallery_has_the_answers_that_it_says() {
    for path in files("models", "yaml") {
        let text = fs::read_to_string(&path).unwrap();
        let comments =
            text.lines().map_while(|line| line.strip_prefix('#')).map(|line| line.strip_prefix("   ").unwrap_or(line));
        let transcript: Vec<&str> = comments.skip_while(|line| !line.starts_with("$ ")).collect();
        assert!(replay(&transcript, &root()) > 0, "{} has no example", path.display());
    }
}

#[test]
fn the_docs_say_what_happens() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("docs");
    let mut commands = 0;
    fs::create_dir_all(folder.join("models")).unwrap();
    for model in ["yaml", "xlsx"].into_iter().flat_map(|extension| files("models", extension)) {
        fs::copy(&model, folder.join("models").join(model.file_name().unwrap())).unwrap();
    }
    // That page needs MiniZinc, so `tests/outside/under_minizinc.py` runs it.
    let pages = files("docs", "md").into_iter().filter(|page| !page.ends_with("minizinc.md"));
    for page in pages.chain([root().join("README.md")]) {
        for block in fs::read_to_string(page).unwrap().split("\n```").skip(1).step_by(2) {
            match block.split_once('\n') {
                Some(("console", transcript)) => commands += replay(&transcript.lines().collect::<Vec<_>>(), &folder),
                Some(("yaml", text)) => match text
                    .lines()
                    .next()
                    .and_then(|line| line.strip_prefix("# "))
                    .filter(|name| name.ends_with(".yaml"))
                {
                    Some(name) => fs::write(folder.join(name), text).unwrap(),
                    None => assert_eq!(cmodel("check -", text).stderr, "", "{text}"),
                },
                _ => {}
            }
        }
    }
    assert!(commands > 15);
}

#[test]
fn each_function_gives_what_its_examples_say() {
    let page = fs::read_to_string(root().join("docs/functions.md")).unwrap();
    let names = page.split("```").nth(1).unwrap().strip_prefix("yaml").unwrap();
    let examples = page.lines().filter_map(|line| line.strip_prefix("- `")?.strip_suffix("`.")?.split_once("` is `"));
    let check = |(expression, value): &(&str, &str)| {
        let constraint = serde_json::json!(format!("({expression}) == ({value})"));
        let ran = cmodel("count -", format!("{names}constraints: {constraint}"));
        assert_eq!(ran.stdout, "1\n", "{expression}: {}", ran.stderr);
    };
    assert!(examples.inspect(check).count() >= page.matches("\n## ").count());
}

#[test]
fn the_centrifuge_has_its_published_counts() {
    let counts = (0..=12)
        .map(|tubes| cmodel(&format!("count models/centrifuge.yaml -D k={tubes}"), "").stdout.trim().to_owned());
    assert_eq!(counts.collect::<Vec<_>>().join(" "), "1 0 6 4 15 12 24 12 15 4 6 0 1");
}

#[test]
fn no_solution_of_q3_balances_it_off_centre() {
    let all = cmodel("solve models/q3.yaml --all --format json", "").json();
    let moved = |solution: &serde_json::Value| {
        let rows: Vec<Vec<i64>> = serde_json::from_value(solution["cell"].clone()).unwrap();
        serde_json::json!({"cell": rows.iter().map(|row| [&[0], &row[..]].concat()).chain([vec![0; 5]]).collect::<Vec<_>>()})
    };
    let answer =
        serde_json::json!({"solutions": all["solutions"].as_array().unwrap().iter().map(moved).collect::<Vec<_>>()});
    let faults = cmodel("check models/q3_off_centre.yaml - --format json", answer.to_string()).json()["faults"].take();
    assert_eq!(faults.as_array().unwrap().len(), 96);
    assert!(faults.as_array().unwrap().iter().all(|fault| fault["remarks"][0].as_str().unwrap().contains("tilts")));
}

#[test]
fn each_starting_file_has_a_solution() {
    for kind in ["balloon", "river", "model", "plan"] {
        assert_eq!(cmodel("solve -", cmodel(&format!("new {kind}"), "").stdout).status, 0, "{kind}");
    }
}

#[test]
fn the_index_names_every_model_once() {
    let index = fs::read_to_string(root().join("models/README.md")).unwrap();
    for model in files("models", "yaml") {
        assert_eq!(
            index.matches(&format!("({})", model.file_name().unwrap().display())).count(),
            1,
            "{}",
            model.display()
        );
    }
}
