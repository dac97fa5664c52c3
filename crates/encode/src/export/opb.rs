//! The OPB format of the pseudo-Boolean competition. An integer column becomes its binary digits.

use super::Export;
use super::integer_program::Program;
use crate::Result;
use std::fmt::Write;

pub fn opb(export: &Export) -> Result<String> {
    let program = Program::new(export)?;
    // `x1` is always true: it carries constants, and stands in where a row has no column left.
    let mut starts = vec![2];
    for column in program.columns.iter() {
        starts.push(starts[starts.len() - 1] + (i128::BITS - column.most.leading_zeros()) as usize);
    }
    let digits = |weights: &mut dyn Iterator<Item = (usize, i128)>| -> Vec<(i128, String)> {
        let digits = |(column, weight): (usize, i128)| {
            (starts[column]..starts[column + 1]).enumerate().map(move |(place, x)| (weight << place, format!("x{x}")))
        };
        weights.filter(|weight| weight.1 != 0).flat_map(digits).collect()
    };
    let sum = |parts: &[(i128, String)], sign: i128| {
        parts.iter().map(|(weight, x)| format!("{:+} {x} ", sign * weight)).collect::<String>()
    };
    let mut body = "+1 x1 >= 1 ;\n".to_owned();
    let mut count = 1;
    let mut constrain = |body: &mut String, parts: &[(i128, String)], sign: i128, relation: &str, bound: i128| {
        count += 1;
        let _ = match parts {
            [] => writeln!(body, "+1 x1 {relation} {} ;", sign * bound + 1),
            _ => writeln!(body, "{}{relation} {} ;", sum(parts, sign), sign * bound),
        };
    };
    for (at, column) in program.columns.iter().enumerate().filter(|(_, column)| (column.most + 1).count_ones() != 1) {
        constrain(&mut body, &digits(&mut [(at, 1)].into_iter()), -1, ">=", column.most);
    }
    for same in program.rows.chunk_by(|a, b| a.origin == b.origin) {
        let _ = writeln!(
            body,
            "* {}",
            same[0].origin.map_or("domains".to_owned(), |origin| format!("from {}", export.title(origin)))
        );
        for row in same {
            let parts = digits(&mut row.terms.iter().copied());
            if let Some(value) = row.lo.filter(|_| row.lo == row.hi) {
                constrain(&mut body, &parts, 1, "=", value);
                continue;
            }
            if let Some(lo) = row.lo {
                constrain(&mut body, &parts, 1, ">=", lo);
            }
            if let Some(hi) = row.hi {
                constrain(&mut body, &parts, -1, ">=", hi);
            }
        }
    }
    let mut text = format!("* #variable= {} #constraint= {count}\n", starts[starts.len() - 1] - 1);
    text += &export.head("*", |var| {
        let value = program.value(var);
        (value.constant, digits(&mut value.terms.into_iter()))
    });
    if let Some((_, maximize)) = export.cost {
        let note = if maximize { "* The objective is negated, since this format only minimises.\n" } else { "" };
        let _ = writeln!(
            text,
            "{note}min: {}{:+} x1 ;",
            sum(&digits(&mut program.cost.terms.clone().into_iter()), 1),
            program.cost.constant
        );
    }
    Ok(text + &body)
}
