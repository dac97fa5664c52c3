//! DIMACS CNF with a projection, and the same clauses with names for a person to read.

use super::Export;
use crate::Result;
use crate::cnf::{Bit, Cnf, Forced, Notes};
use crate::flat::Var;
use cmodel_work::Refusal;
use std::collections::BTreeSet;
use std::fmt::Write;

fn encode(export: &Export, forced: Forced) -> Result<Cnf> {
    if export.cost.is_some() {
        return Err(Refusal::Unfit("DIMACS can't hold an objective; OPB, SMT-LIB and LP can".into(), None));
    }
    let mut cnf = Cnf::new(forced, export.interrupt);
    cnf.notes = Some(Notes::default());
    cnf.encode(export.flat)?;
    Ok(cnf)
}

/// The clauses, one to a line, with a comment wherever their origin changes.
fn write_clauses(export: &Export, cnf: &Cnf, text: &mut String, comment: &str, line: impl Fn(&[Bit], &mut String)) {
    let mut origins = cnf.notes.iter().flat_map(|notes| &notes.origins).peekable();
    let mut at = 0;
    for clause in cnf.clauses.split_inclusive(|&bit| bit == 0) {
        if let Some((_, origin)) = std::iter::from_fn(|| origins.next_if(|(start, _)| *start <= at)).last() {
            let _ = writeln!(text, "{comment} {}", export.title(*origin));
        }
        line(&clause[..clause.len() - 1], text);
        at += clause.len();
    }
}

pub fn dimacs(export: &Export) -> Result<String> {
    let mut cnf = encode(export, Forced::default())?;
    let mut projection = BTreeSet::new();
    let head = export.head("c", |var: Var| {
        let domain = export.flat.domain(var);
        let parts: Vec<(i128, Bit)> = if cnf.is_binary(var) {
            cnf.digits(var).into_iter().enumerate().map(|(place, digit)| (1 << place, digit)).collect()
        } else {
            domain
                .values()
                .skip(1)
                .map(|value| (i128::from(value) - i128::from(domain.lo()), cnf.equal(var, value)))
                .collect()
        };
        projection.extend(parts.iter().map(|part| part.1));
        (domain.lo().into(), parts.into_iter().map(|(weight, bit)| (weight, format!("x{bit}"))).collect())
    });
    // The shown variables that no constraint mentions have only now been given their clauses.
    cnf.check_size(None)?;
    if projection.is_empty() {
        // Counters take an empty projection for none at all, so project on a variable that is always true.
        cnf.variables += 1;
        cnf.clauses.extend([cnf.variables, 0]);
        projection.insert(cnf.variables);
    }
    let mut text = format!(
        "c t pmc\n{head}p cnf {} {}\nc p show ",
        cnf.variables,
        cnf.clauses.iter().filter(|&&bit| bit == 0).count()
    );
    let line = |bits: &[Bit], text: &mut String| {
        for bit in bits.iter() {
            cmodel_model::put!(text, "{bit} ");
        }
        text.push_str("0\n");
    };
    line(&projection.into_iter().collect::<Vec<_>>(), &mut text);
    write_clauses(export, &cnf, &mut text, "c from", line);
    Ok(text)
}

/// Clauses such as `-cell[1,2]=3 | t7`, grouped by the constraint they come from.
pub fn readable_cnf(export: &Export, forced: Forced) -> Result<String> {
    let cnf = encode(export, forced)?;
    let name_of = export.names();
    let mut text = String::new();
    let name = |&bit: &Bit| {
        let meaning = cnf.notes.as_ref().and_then(|notes| notes.meanings.get(&bit.abs()));
        let name = meaning.map_or_else(|| format!("t{}", bit.abs()), |(var, test)| name_of(*var) + test);
        if bit < 0 { format!("-{name}") } else { name }
    };
    write_clauses(export, &cnf, &mut text, "#", |bits, text| {
        let _ = writeln!(
            text,
            "{}",
            if bits.is_empty() { "false".to_owned() } else { bits.iter().map(name).collect::<Vec<_>>().join(" | ") }
        );
    });
    Ok(text)
}
