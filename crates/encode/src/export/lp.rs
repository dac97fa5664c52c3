//! The CPLEX LP format.

use super::Export;
use super::integer_program::{Program, Row};
use crate::Result;
use cmodel_work::{Refusal, Usage};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// LP solvers read numbers as doubles, which hold integers exactly up to this.
const EXACT: i128 = 1 << 53;

/// Solvers take a column within 10^-5 of an integer for that integer. So a coefficient that is this many times another
/// in its row can hide a whole unit of the other's column.
const UNSAFE_RATIO: i128 = 100_000;
/// So many terms fit the format's 560 characters in a line.
const TERMS_IN_A_LINE: usize = 5;

/// Refuses a program that solvers could get wrong.
pub fn lp(export: &Export) -> Result<String> {
    let mut program = Program::new(export)?;
    let mut values = FxHashMap::default();
    for (name, var) in export.shown {
        let value = program.value(*var);
        let fits = value.terms.len() <= TERMS_IN_A_LINE;
        values.entry(*var).or_insert_with(|| if fits { value } else { program.single_column(*var, name) });
    }
    let too_large = |number: i128| number.abs() > EXACT;
    let unfit = |place| Refusal::Unfit("LP can't hold a number past 2^53 exactly; OPB and SMT-LIB can".into(), place);
    if let Some(row) = program
        .rows
        .iter()
        .find(|row| row.terms.iter().map(|weight| weight.1).chain(row.lo).chain(row.hi).any(too_large))
    {
        return Err(unfit(row.origin.and_then(|origin| export.flat.span_of(origin))));
    }
    if program
        .columns
        .iter()
        .map(|column| column.most)
        .chain(program.cost.terms.iter().map(|term| term.1))
        .chain([program.cost.constant])
        .any(too_large)
    {
        return Err(unfit(None));
    }
    check_tolerance(export, &program)?;
    // The number keeps names apart and clear of the format's keywords; the rest is for the reader.
    let name = |column: usize| {
        let meaning = program.columns[column].meaning.as_deref().unwrap_or("").replace('=', " is ").replace('-', "m");
        let words: String = meaning
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(|word| format!("_{word}"))
            .collect();
        format!("x{}{}", column + 1, &words[..words.len().min(60)])
    };
    // `one` carries constants, and stands in where a row has no column left.
    let sum = |weights: &mut dyn Iterator<Item = (usize, i128)>| {
        let terms = weights.enumerate().map(|(at, (column, weight))| {
            format!(
                "{}{} {} {}",
                if at > 0 && at % TERMS_IN_A_LINE == 0 { "\n   " } else { " " },
                if weight < 0 { '-' } else { '+' },
                weight.abs(),
                name(column)
            )
        });
        Some(terms.collect::<String>()).filter(|terms| !terms.is_empty()).unwrap_or(" 0 one".to_owned())
    };
    let map = export.head("\\", |var| {
        let value = &values[&var];
        (value.constant, value.terms.iter().map(|&(column, weight)| (weight, name(column))).collect())
    });
    let mut text = "\\ The map of the variables follows End.\n".to_owned();
    let (sense, sign) = if export.cost.is_some_and(|cost| cost.1) { ("Maximize", -1) } else { ("Minimize", 1) };
    // Readers forget a column that no row or objective mentions.
    let mut mentioned = vec![false; program.columns.len()];
    for &(column, _) in program.rows.iter().flat_map(|row| &row.terms) {
        mentioned[column] = true;
    }
    let costs: FxHashMap<usize, i128> = program.cost.terms.iter().copied().collect();
    let weight = |column: usize| costs.get(&column).map(|weight| sign * weight).or((!mentioned[column]).then_some(0));
    let mut objective = (0..program.columns.len()).filter_map(|column| Some((column, weight(column)?))).peekable();
    let terms = if objective.peek().is_some() { sum(&mut objective) } else { String::new() };
    let constant = sign * program.cost.constant;
    let _ = writeln!(
        text,
        "{sense}\n objective:{terms} {} {} one\nSubject To\n unit: one = 1",
        if constant < 0 { '-' } else { '+' },
        constant.abs()
    );
    let mut number = 0;
    for same in program.rows.chunk_by(|a, b| a.origin == b.origin) {
        let _ = writeln!(
            text,
            "\\ {}",
            same[0].origin.map_or("domains".to_owned(), |origin| format!("from {}", export.title(origin)))
        );
        for row in same {
            let sides = if row.lo == row.hi { [("=", row.lo), ("", None)] } else { [(">=", row.lo), ("<=", row.hi)] };
            for (relation, bound) in sides.into_iter().filter_map(|(relation, bound)| Some((relation, bound?))) {
                number += 1;
                let _ = writeln!(text, " r{number}:{} {relation} {bound}", sum(&mut row.terms.iter().copied()));
            }
        }
    }
    let (binary, general): (Vec<usize>, Vec<usize>) =
        (0..program.columns.len()).partition(|&column| program.columns[column].most == 1);
    text.push_str("Bounds\n 1 <= one <= 1\n");
    for &column in general.iter() {
        cmodel_model::put!(text, " 0 <= {} <= {}\n", name(column), program.columns[column].most);
    }
    for (section, columns) in
        [("Binaries", binary), ("Generals", general)].into_iter().filter(|section| !section.1.is_empty())
    {
        let _ = writeln!(text, "{section}");
        for &column in columns.iter() {
            cmodel_model::put!(text, " {}\n", name(column));
        }
    }
    // CBC recurses once for each comment line in a row, unless it has seen the end.
    Ok(text + "End\n" + &map)
}

/// Refuses a large big-M row, whether it stands for a condition or the file has written it out.
fn check_tolerance(export: &Export, program: &Program) -> Result<()> {
    let is_lopsided = |row: &&Row| {
        let sizes = || row.terms.iter().map(|weight| weight.1.abs());
        sizes().min().zip(sizes().max()).is_some_and(|(least, most)| most / least >= UNSAFE_RATIO)
    };
    let origin = match (program.big_m, program.rows.iter().find(is_lopsided)) {
        ((big_m, origin), _) if big_m >= UNSAFE_RATIO => origin,
        (_, Some(row)) => row.origin,
        _ => return Ok(()),
    };
    Err(Refusal::Unfit(Usage::UnsafeBigM.into(), origin.and_then(|origin| export.flat.span_of(origin))))
}
