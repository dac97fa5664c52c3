//! What each predicate means: FlatZinc's built-ins, and the globals of our MiniZinc library.

use crate::arguments::Arguments;
use crate::instance::{Claim, Function, Term};
use cmodel_model::diagnostic::{Result, error};
use cmodel_model::graph::{Graph, Property};
use cmodel_model::op::{Automaton, Comparison, Op};
use std::sync::Arc;

/// These take a Boolean for their result even without `_reif`.
const CONNECTIVES: [&str; 5] = ["bool_and", "bool_or", "bool_xor", "array_bool_and", "array_bool_or"];

pub fn claim(args: &Arguments) -> Result<Claim> {
    let (name, form) = match args.predicate.rsplit_once('_') {
        Some((name, form @ ("reif" | "imp"))) => (name, form),
        _ => (args.predicate, ""),
    };
    let plain = match arithmetic(name, args)? {
        Some(claim) => claim,
        None => Claim::Holds(relation(name, args)?),
    };
    let claim = match form {
        "imp" => Claim::Holds(Term::op(Op::Any, [not(args.bool()?), condition(plain)])),
        _ if form == "reif" || CONNECTIVES.contains(&name) && args.left() == 1 => match args.bool()? {
            Term::Const(1) => plain,
            Term::Const(_) => Claim::Holds(not(condition(plain))),
            result => Claim::Function { value: condition(plain), result },
        },
        _ => plain,
    };
    args.require(args.left() == 0, "has too many arguments")?;
    Ok(claim)
}

fn not(condition: Term) -> Term {
    Term::op(Op::Not, [condition])
}

fn compare(comparison: Comparison, a: Term, b: Term) -> Term {
    Term::op(Op::Compare(comparison), [a, b])
}

pub fn sum(terms: impl IntoIterator<Item = (i64, Term)>) -> Term {
    let (coefficients, terms): (Vec<i64>, Vec<Term>) = terms.into_iter().unzip();
    Term::op(Op::Sum(coefficients.into()), terms)
}

/// An equation with its last term on the right, which is where FlatZinc has the constant.
pub fn equation(terms: &[(i64, Term)]) -> Term {
    match terms {
        [(1, left), (-1, right)] => compare(Comparison::Equal, left.clone(), right.clone()),
        [left @ .., (-1, right)] => compare(Comparison::Equal, sum(left.to_vec()), right.clone()),
        _ => compare(Comparison::Equal, sum(terms.to_vec()), Term::Const(0)),
    }
}

fn condition(claim: Claim) -> Term {
    match claim {
        Claim::Holds(condition) => condition,
        Claim::Function { value, result } => compare(Comparison::Equal, value, result),
        Claim::Equation(terms) => equation(&terms),
    }
}

fn weighted(args: &Arguments) -> Result<Vec<(i64, Term)>> {
    let coefficients = args.constants()?;
    let terms = args.ints()?;
    args.require_same_lengths(&[coefficients.len(), terms.len()])?;
    Ok(coefficients.into_iter().zip(terms).collect())
}

/// The predicates that can define one of their arguments.
fn arithmetic(name: &str, args: &Arguments) -> Result<Option<Claim>> {
    let binary =
        |function: Function| -> Result<Term> { Ok(Term::Call(Box::new((function, vec![args.int()?, args.int()?])))) };
    let value = match name {
        "int_eq" | "bool_eq" | "bool2int" => {
            return Ok(Some(Claim::Equation(vec![(1, args.int()?), (-1, args.int()?)])));
        }
        "int_plus" => return Ok(Some(Claim::Equation(vec![(1, args.int()?), (1, args.int()?), (-1, args.int()?)]))),
        "int_lin_eq" | "bool_lin_eq" => {
            let mut terms = weighted(args)?;
            terms.push((-1, args.int()?));
            return Ok(Some(Claim::Equation(terms)));
        }
        "array_int_maximum" | "array_int_minimum" => {
            let result = args.int()?;
            let items = args.ints()?;
            args.require(!items.is_empty(), "needs an array that is not empty")?;
            let value = Term::op(if name == "array_int_maximum" { Op::Max } else { Op::Min }, items);
            return Ok(Some(Claim::Function { value, result }));
        }
        "bool_not" => not(args.bool()?),
        "int_abs" => Term::op(Op::Abs, [args.int()?]),
        "int_times" => binary(Function::Op(Op::Times))?,
        "int_max" => binary(Function::Op(Op::Max))?,
        "int_min" => binary(Function::Op(Op::Min))?,
        "int_div" => binary(Function::Div)?,
        "int_mod" => binary(Function::Mod)?,
        "int_pow" | "int_pow_fixed" => binary(Function::Pow)?,
        "array_int_element"
        | "array_bool_element"
        | "array_var_int_element"
        | "array_var_bool_element"
        | "array_var_int_element_nonshifted"
        | "array_var_bool_element_nonshifted" => {
            Term::op(Op::Pick { first: 1, lazy: false }, [vec![args.int()?], args.ints()?].concat())
        }
        _ => return Ok(None),
    };
    Ok(Some(Claim::Function { value, result: args.int()? }))
}

fn relation(name: &str, args: &Arguments) -> Result<Term> {
    let compared = |left: Term, suffix: &str| -> Result<Term> {
        Ok(match suffix {
            "ne" | "xor" => compare(Comparison::Unequal, left, args.int()?),
            "le" => compare(Comparison::AtMost, left, args.int()?),
            "lt" => compare(Comparison::Less, left, args.int()?),
            "ge" => compare(Comparison::AtMost, args.int()?, left),
            _ => compare(Comparison::Less, args.int()?, left),
        })
    };
    let suffix = name.rsplit('_').next().unwrap_or(name);
    Ok(match name {
        "int_ne" | "int_le" | "int_lt" | "int_ge" | "int_gt" | "bool_ne" | "bool_xor" => compared(args.int()?, suffix)?,
        "int_lin_ne" | "int_lin_le" | "int_lin_lt" | "int_lin_ge" | "int_lin_gt" | "bool_lin_ne" | "bool_lin_le"
        | "bool_lin_lt" | "bool_lin_ge" | "bool_lin_gt" => compared(sum(weighted(args)?), suffix)?,
        "bool_le" => Term::op(Op::Any, [not(args.bool()?), args.bool()?]),
        "bool_lt" => Term::op(Op::All, [not(args.bool()?), args.bool()?]),
        "bool_and" => Term::op(Op::All, [args.bool()?, args.bool()?]),
        "bool_or" => Term::op(Op::Any, [args.bool()?, args.bool()?]),
        "array_bool_and" => Term::op(Op::All, args.bools()?),
        "array_bool_or" => Term::op(Op::Any, args.bools()?),
        "bool_clause" => {
            let mut literals = args.bools()?;
            literals.extend(args.bools()?.into_iter().map(not));
            Term::op(Op::Any, literals)
        }
        "array_bool_xor" => {
            let parity = Term::op(Op::Remainder, [sum(args.bools()?.into_iter().map(|b| (1, b))), Term::Const(2)]);
            compare(Comparison::Equal, parity, Term::Const(1))
        }
        "set_in" => {
            let member = args.int()?;
            Term::op(Op::Within(Box::new(args.set()?)), [member])
        }
        _ => global(name, args)?,
    })
}

/// These mean what the typed model's operations mean. The library sees to the differences from MiniZinc's.
fn global(name: &str, args: &Arguments) -> Result<Term> {
    Ok(match name {
        "cmodel_all_different" => Term::op(Op::AllDifferent, args.ints()?),
        "cmodel_all_different_except" => Term::op(Op::AllDifferentExcept, [vec![args.int()?], args.ints()?].concat()),
        "cmodel_circuit" | "cmodel_subcircuit" => {
            let first = args.constant()?;
            let successors = args.ints()?;
            // In MiniZinc no node of a circuit follows itself, not even the only one.
            if name == "cmodel_circuit" && successors.len() == 1 {
                return Ok(Term::op(Op::Any, []));
            }
            let from_one = |next: Term| sum([(1, next), (-1, Term::Const(first)), (1, Term::Const(1))]);
            let successors = if first == 1 { successors } else { successors.into_iter().map(from_one).collect() };
            Term::op(Op::Circuit { may_skip: name == "cmodel_subcircuit" }, successors)
        }
        "cmodel_lex_le" => {
            let a = args.ints()?;
            let b = args.ints()?;
            Term::op(Op::LexLe(a.len()), [a, b].concat())
        }
        "cmodel_no_overlap" => {
            let starts = args.ints()?;
            let lengths = args.ints()?;
            args.require_same_lengths(&[starts.len(), lengths.len()])?;
            Term::op(Op::NoOverlap, [starts, lengths].concat())
        }
        "cmodel_cumulative" => {
            let starts = args.ints()?;
            let lengths = args.ints()?;
            let demands = args.ints()?;
            args.require_same_lengths(&[starts.len(), lengths.len(), demands.len()])?;
            Term::op(Op::Cumulative, [starts, lengths, demands, vec![args.int()?]].concat())
        }
        "cmodel_table" => {
            let items = args.ints()?;
            let cells = args.constants()?;
            args.require(!items.is_empty() && cells.len().is_multiple_of(items.len()), "needs whole rows")?;
            Term::op(Op::Table(cells.chunks(items.len()).map(<[i64]>::to_vec).collect()), items)
        }
        "cmodel_regular" => {
            let word = args.ints()?;
            let moves = args.constants()?;
            let start = args.constant()?;
            let ends = args.constants()?;
            args.require(moves.len().is_multiple_of(3), "needs three numbers for each move")?;
            let moves = moves.chunks(3).map(|one| (one[0], one[1], one[2])).collect();
            Term::op(Op::Regular(Arc::new(Automaton { moves, start, ends })), word)
        }
        "cmodel_connected" | "cmodel_acyclic" | "cmodel_path" => subgraph(name, args)?,
        _ => {
            let help = match name {
                _ if name.contains("float") => "cmodel has no floats; scale the numbers to integers",
                _ => "compile the model with `minizinc -c --solver cmodel`, or give cmodel the `.mzn` file",
            };
            return Err(error(args.span, format!("unknown predicate `{}`", args.predicate)).help(help));
        }
    })
}

fn subgraph(name: &str, args: &Arguments) -> Result<Term> {
    let from = args.constants()?;
    let to = args.constants()?;
    let used = args.bools()?;
    args.require_same_lengths(&[from.len(), to.len(), used.len()])?;
    args.require(from.iter().zip(&to).all(|(a, b)| a != b), "needs edges between different nodes")?;
    let ends = if name == "cmodel_path" { vec![args.constant()?, args.constant()?] } else { Vec::new() };
    let mut names = [&from[..], &to, &ends].concat();
    names.sort_unstable();
    names.dedup();
    let node = |name: i64| names.partition_point(|&other| other < name);
    let graph = Graph { nodes: names.len(), edges: from.iter().zip(&to).map(|(&a, &b)| [node(a), node(b)]).collect() };
    let property = match name {
        "cmodel_path" => Property::Path([node(ends[0]), node(ends[1])]),
        "cmodel_acyclic" => Property::Acyclic,
        _ => Property::ConnectedEdges,
    };
    Ok(Term::op(Op::Subgraph(Arc::new(graph), property), used))
}
