//! SMT-LIB 2, in the logic of linear integer arithmetic unless there is a product.

use super::Export;
use crate::Result;
use crate::flat::{Relation, Var};
use crate::smt::{Number, Smt, Sort, Truth, Word, WordParts};
use cmodel_model::domain::Domain;
use std::fmt::Write;

struct Printer<'a> {
    name: &'a dyn Fn(Var) -> String,
}

fn application(operator: &str, args: impl IntoIterator<Item = String>) -> String {
    format!("({operator} {})", args.into_iter().collect::<Vec<_>>().join(" "))
}

impl Printer<'_> {
    /// `|mod|` is the same symbol as `mod`, so a plain name gets a prefix that no theory's has.
    fn symbol(&self, var: Var, suffix: &str) -> String {
        let name = (self.name)(var);
        let prefix = if name.contains(['[', '$', '@']) || !suffix.is_empty() { "" } else { "v." };
        let safe = name.replace(|c: char| c == '|' || c == '\\' || c.is_control(), "?");
        // Two names may differ only in what has been replaced.
        let number = if safe == name { String::new() } else { format!("#{}", var.0) };
        format!("|{prefix}{safe}{number}{suffix}|")
    }

    fn flag(&self, var: Var, value: i64) -> String {
        self.symbol(var, &format!("={value}"))
    }

    fn truth(&self, truth: &Truth) -> String {
        let truths = |operator, parts: &[Truth], empty: &str| match parts {
            [] => empty.to_owned(),
            [only] => self.truth(only),
            _ => application(operator, parts.iter().map(|part| self.truth(part))),
        };
        match truth {
            Truth::Flag(var, value) => self.flag(*var, *value),
            Truth::Not(inner) => application("not", [self.truth(inner)]),
            Truth::And(parts) => truths("and", parts, "true"),
            Truth::Or(parts) => truths("or", parts, "false"),
            Truth::AtMost(a, b) => application("<=", [self.number(a), self.number(b)]),
            Truth::Equal(a, b) => application("=", [self.number(a), self.number(b)]),
            Truth::Distinct(parts) => application("distinct", parts.iter().map(|part| self.number(part))),
            Truth::Within(word, lo, hi) => {
                let bounded = |operator, bound: &u64| {
                    application(operator, [self.word(word, word.bits()), format!("(_ bv{bound} {})", word.bits())])
                };
                match (*lo, *hi == word.most) {
                    _ if lo == hi => bounded("=", lo),
                    (0, _) => bounded("bvule", hi),
                    (_, true) => bounded("bvuge", lo),
                    _ => application("and", [bounded("bvuge", lo), bounded("bvule", hi)]),
                }
            }
        }
    }

    fn word(&self, word: &Word, bits: u32) -> String {
        let constant = |value: u64| format!("(_ bv{value} {bits})");
        match &word.parts {
            WordParts::Cases(cases) => cases.iter().fold(constant(0), |rest, (when, weight)| {
                application("ite", [self.truth(when), constant(*weight), rest])
            }),
            WordParts::Add(_) if bits > word.bits() => {
                format!("((_ zero_extend {}) {})", bits - word.bits(), self.word(word, word.bits()))
            }
            WordParts::Add(halves) => application("bvadd", halves.iter().map(|half| self.word(half, bits))),
        }
    }

    fn number(&self, number: &Number) -> String {
        match number {
            Number::Constant(value) if *value < 0 => format!("(- {})", -value),
            Number::Constant(value) => value.to_string(),
            Number::Var(var) => self.symbol(*var, ""),
            Number::Add(parts) => application("+", parts.iter().map(|part| self.number(part))),
            Number::Times(parts) => application("*", parts.iter().map(|part| self.number(part))),
            Number::If(condition, weight) => {
                application("ite", [self.truth(condition), self.number(&Number::Constant(*weight)), "0".to_owned()])
            }
        }
    }
}

/// With `one_hot`, the terms are those that the Z3 back end gets.
pub fn smtlib(export: &Export, one_hot: bool) -> Result<String> {
    let mut smt = Smt::new(one_hot);
    let name = export.names();
    let assertions = smt.encode(export.flat);
    let printer = Printer { name: &name };
    let flags = |var: Var| {
        let (sort, domain) = &smt.vars[var.index()];
        let with_flags = match sort {
            Sort::Boolean => Domain::single(domain.hi()),
            Sort::OneHot => domain.clone(),
            Sort::Fixed(_) | Sort::Integer => Domain::default(),
        };
        with_flags.values().collect::<Vec<i64>>().into_iter()
    };
    let mut text = export.head(";", |var| match &smt.vars[var.index()] {
        (Sort::Integer, _) => (0, vec![(1, printer.symbol(var, ""))]),
        (_, domain) => (
            domain.lo().into(),
            flags(var).map(|value| (i128::from(value) - i128::from(domain.lo()), printer.flag(var, value))).collect(),
        ),
    });
    let linear = !export.flat.constraints.iter().any(|constraint| matches!(constraint.relation, Relation::Product(_)));
    let logic = if one_hot {
        "ALL"
    } else if linear {
        "QF_LIA"
    } else {
        "QF_NIA"
    };
    let _ = writeln!(text, "(set-option :produce-models true)\n(set-logic {logic})");
    for var in export.flat.all_vars() {
        if smt.vars[var.index()].0 == Sort::Integer {
            let _ = writeln!(text, "(declare-const {} Int)", printer.symbol(var, ""));
        }
        for value in flags(var) {
            cmodel_model::put!(text, "(declare-const {} Bool)\n", printer.flag(var, value));
        }
    }
    for same in assertions.chunk_by(|a, b| a.0 == b.0) {
        let _ = writeln!(
            text,
            "; {}",
            same[0].0.map_or("domains".to_owned(), |origin| format!("from {}", export.title(origin)))
        );
        for (_, truth) in same.iter() {
            cmodel_model::put!(text, "(assert {})\n", printer.truth(truth));
        }
    }
    if let Some((cost, maximize)) = export.cost {
        let cost = printer.number(&smt.number(&cost.terms, cost.constant));
        let _ = writeln!(text, "; The objective needs a solver that optimises, such as Z3.");
        let _ = writeln!(
            text,
            "{}",
            if maximize { format!("(maximize (- {cost}))") } else { format!("(minimize {cost})") }
        );
    }
    Ok(text + "(check-sat)\n(get-model)\n")
}
