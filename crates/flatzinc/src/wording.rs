//! Constraints as a MiniZinc user would write them, for files that don't say where they come from.

use crate::definitions::{Definitions, solved_for};
use crate::instance::{Citation, Claim, Function, Instance, Term};
use crate::predicates::equation;
use cmodel_model::diagnostic::{Diagnostic, warning};
use cmodel_model::graph::Property;
use cmodel_model::op::{Comparison, Op};
use cmodel_model::put;
use cmodel_model::source::Span;
use cmodel_model::typed::{Bounding, Rule};
use std::sync::Arc;

/// A constraint is cut off after so many bytes.
const LONGEST: usize = 120;
/// An introduced variable is spelt out only if its definition is this short, and so deep at most.
const MOST_SPELT_OUT: usize = 12;

pub struct Wording<'a> {
    pub instance: &'a Instance,
    pub definitions: &'a Definitions,
}

pub fn warnings(instance: &Instance, bounding: &Bounding) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if let Some(assumption) = bounding.assumption.as_ref().filter(|assumption| !assumption.keeps_optimum) {
        let message = format!("`{}` has no bounds, so only some of its values are tried", assumption.name);
        warnings.push(*warning(assumption.span, message).help("give it a domain, such as `var 0..1000`"));
    }
    if instance.outputs.is_empty() && !instance.variables.is_empty() {
        warnings.push(
            *warning(Span::START, "no variable is output, so all solutions count as one")
                .help("mention the variables in the model's `output` item, or remove that item"),
        );
    }
    warnings
}

fn name(function: &Function) -> &'static str {
    match function {
        Function::Div => "div",
        Function::Mod | Function::Op(Op::Remainder) => "mod",
        Function::Pow => "^",
        Function::Op(op) => match op {
            Op::Times => "*",
            Op::All => "/\\",
            Op::Any => "\\/",
            Op::Compare(Comparison::Equal) => "=",
            Op::Compare(Comparison::Unequal) => "!=",
            Op::Compare(Comparison::Less) => "<",
            Op::Compare(Comparison::AtMost) => "<=",
            Op::Not => "not",
            Op::Abs => "abs",
            Op::Min => "min",
            Op::Max => "max",
            Op::Pick { .. } => "element",
            Op::AllDifferent => "all_different",
            Op::AllDifferentExcept => "all_different_except",
            Op::LexLe(_) => "lex_lesseq",
            Op::Table(_) => "table",
            Op::Circuit { may_skip: false } => "circuit",
            Op::Circuit { may_skip: true } => "subcircuit",
            Op::Regular(_) => "regular",
            Op::NoOverlap => "disjunctive",
            Op::Cumulative => "cumulative",
            Op::Subgraph(_, Property::Path(_)) => "path",
            Op::Subgraph(_, Property::Acyclic) => "acyclic",
            Op::Subgraph(..) => "connected",
            // No predicate of FlatZinc means one of these, or `Wording` writes it without a name.
            Op::Const(_)
            | Op::Cell(_)
            | Op::Sum(_)
            | Op::Quotient
            | Op::Remainder
            | Op::Power(_)
            | Op::Count
            | Op::Within(_)
            | Op::OneOf
            | Op::ListsEqual(_)
            | Op::AllEqual
            | Op::Increasing
            | Op::Runs(_)
            | Op::RegionSize { .. }
            | Op::Routes { .. }
            | Op::Along(..)
            | Op::Gaps(_)
            | Op::Shaped(_) => "constraint",
        },
    }
}

/// How tightly an operator binds. A call binds tightest.
fn precedence(function: &Function) -> u8 {
    match function {
        Function::Op(Op::Any) => 1,
        Function::Op(Op::All) => 2,
        Function::Op(Op::Compare(_) | Op::Within(_)) => 3,
        Function::Op(Op::Sum(_)) => 4,
        Function::Op(Op::Times | Op::Remainder) | Function::Div | Function::Mod | Function::Pow => 5,
        Function::Op(_) => CALL,
    }
}

const CALL: u8 = 6;

impl Wording<'_> {
    pub fn citation(&self, at: usize) -> Citation {
        let constraint = &self.instance.constraints[at];
        if let Some(citation) = &constraint.citation {
            return (**citation).clone();
        }
        let mut text = String::new();
        match &constraint.claim {
            Claim::Holds(condition) => self.write(condition, 0, 0, &mut text),
            Claim::Equation(terms) => self.write(&equation(terms), 0, 0, &mut text),
            Claim::Function { value, result } => {
                // Spelling the result out could only repeat the value.
                self.write(result, 0, MOST_SPELT_OUT, &mut text);
                text += " = ";
                self.write(value, 3, 0, &mut text);
            }
        }
        if text.len() > LONGEST {
            text += " ...";
        }
        let rule =
            Rule { name: constraint.name.as_deref().map(str::to_owned), span: constraint.span, text, kind: None };
        Citation { rule: Arc::new(rule), instance: String::new() }
    }

    /// The definition of a variable that MiniZinc introduced, if it is short.
    fn spelt_out(&self, var: usize) -> Option<Term> {
        let claim = &self.instance.constraints[self.definitions.by[var]?].claim;
        let is_short = match claim {
            Claim::Equation(terms) => terms.len() <= MOST_SPELT_OUT,
            Claim::Function { value, .. } | Claim::Holds(value) => value.has_at_most(&mut (2 * MOST_SPELT_OUT)),
        };
        (is_short && self.instance.variables[var].name.starts_with("X_INTRODUCED")).then(|| solved_for(var, claim))
    }

    /// Puts the term in brackets unless it binds more tightly than `around`.
    fn write(&self, term: &Term, around: u8, depth: usize, text: &mut String) {
        let (function, args) = match term {
            _ if text.len() > LONGEST => return,
            Term::Const(value) => return put!(text, "{value}"),
            Term::Var(var) => {
                return match self.spelt_out(*var).filter(|_| depth < MOST_SPELT_OUT) {
                    Some(definition) => self.write(&definition, around, depth + 1, text),
                    None => text.push_str(&self.instance.variables[*var].name),
                };
            }
            Term::Call(call) => &**call,
        };
        let own = precedence(function);
        let is_bracketed = own <= around || own == CALL;
        put!(text, "{}{}", if own == CALL { name(function) } else { "" }, if is_bracketed { "(" } else { "" });
        for (at, arg) in args.iter().enumerate() {
            match function {
                _ if text.len() > LONGEST => return,
                Function::Op(Op::Sum(coefficients)) => {
                    let signs = if at == 0 { ["", "-"] } else { [" + ", " - "] };
                    text.push_str(signs[usize::from(coefficients[at] < 0)]);
                    if coefficients[at].unsigned_abs() != 1 {
                        put!(text, "{}*", coefficients[at].unsigned_abs());
                    }
                }
                _ if at == 0 => {}
                _ if own == CALL => text.push_str(", "),
                _ => put!(text, " {} ", name(function)),
            }
            self.write(arg, own % CALL, depth, text);
        }
        match function {
            _ if text.len() > LONGEST => return,
            Function::Op(Op::Within(values)) if values.intervals().len() > MOST_SPELT_OUT => text.push_str(" in {...}"),
            Function::Op(Op::Within(values)) => put!(text, " in {values}"),
            _ => {}
        }
        text.push_str(if is_bracketed { ")" } else { "" });
    }
}
