//! Web pages that stand alone and print well. All text that comes from a file is escaped.

use super::figure::escaped;
use cmodel_model::Puzzle;

const STYLE: &str = "
body { font: 11pt/1.4 sans-serif; color: #1f2933; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
figure { margin: 0; break-inside: avoid }
svg { max-width: 100%; height: auto }
.steps, .puzzles, .answers { display: grid; gap: 1.5rem }
.steps { grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)) }
.puzzles { grid-template-columns: 1fr; justify-items: center }
.puzzles svg { width: 11cm; max-height: 11cm }
.answers { grid-template-columns: repeat(3, 1fr) }
h2 { break-before: page }
@page { margin: 15mm }
@media print { body { margin: 0 } }
";

/// `body` is markup.
pub fn page(puzzle: &Puzzle, body: &str) -> String {
    let title = escaped(puzzle.name.as_deref().unwrap_or("cmodel"));
    let description = puzzle.description.as_deref().map(paragraph).unwrap_or_default();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>\n{description}{body}</html>\n"
    )
}

pub fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", escaped(&text.split_whitespace().collect::<Vec<_>>().join(" ")))
}

pub fn figure(svg: &str, caption: &str) -> String {
    format!("<figure>{svg}<figcaption>{}</figcaption></figure>\n", escaped(caption))
}

/// One puzzle of a booklet, with its two pictures as SVG.
pub struct Sheet {
    pub grade: &'static str,
    pub unsolved: String,
    pub solved: String,
}

/// The puzzles in their order, and then their answers from a new page on.
pub fn booklet(puzzle: &Puzzle, sheets: &[Sheet]) -> String {
    let puzzles: String = (1..)
        .zip(sheets)
        .map(|(number, sheet)| figure(&sheet.unsolved, &format!("{number}. {}", sheet.grade)))
        .collect();
    let answers: String =
        (1..).zip(sheets).map(|(number, sheet)| figure(&sheet.solved, &format!("{number}."))).collect();
    page(
        puzzle,
        &format!(
            "<div class=\"puzzles\">\n{puzzles}</div>\n<h2>Answers</h2>\n<div class=\"answers\">\n{answers}</div>\n"
        ),
    )
}
