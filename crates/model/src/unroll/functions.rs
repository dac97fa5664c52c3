//! The built-in functions: the arguments that each takes, and the operation that it becomes.

use super::{Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::graph::Property;
use crate::op::{Automaton, Op};
use crate::source::Span;
use crate::syntax::{Ast, Name};
use crate::typed::Type;

pub const FUNCTIONS: [&str; 36] = [
    "sum",
    "all",
    "any",
    "min",
    "max",
    "all_different",
    "all_equal",
    "increasing",
    "count",
    "all_different_except",
    "abs",
    "len",
    "position",
    "neighbours",
    "neighbors",
    "runs",
    "lex_le",
    "table",
    "circuit",
    "subcircuit",
    "graph",
    "lattice",
    "degree",
    "loop",
    "path",
    "acyclic",
    "connected",
    "regular",
    "no_overlap",
    "cumulative",
    "by_room",
    "region_size",
    "leading",
    "turns",
    "flips",
    "shaped",
];

/// The functions whose value is a Boolean. A line that starts with `- ` and one of these is meant as an entry of a list.
pub const CONDITIONS: [&str; 19] = [
    "all",
    "any",
    "all_different",
    "all_equal",
    "increasing",
    "all_different_except",
    "runs",
    "lex_le",
    "table",
    "circuit",
    "subcircuit",
    "loop",
    "path",
    "acyclic",
    "connected",
    "regular",
    "no_overlap",
    "cumulative",
    "shaped",
];

/// Advice on a function that other languages have.
pub fn stranger(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write a range as `1..n`, which includes both ends",
        "forall" => "write `all(... for i in 1..n)`",
        "exists" => "write `any(... for i in 1..n)`",
        "distinct" | "alldiff" => "write `all_different`",
        "int" | "bool2int" => "leave it out: true and false count as 1 and 0",
        "pow" => "write `x ** k`",
        "zip" | "enumerate" => "loop over the indices: `for i in 1..len(xs)`",
        _ => return None,
    })
}

pub(super) fn arguments<'a, const N: usize>(args: &'a [Ast], usage: &str, span: Span) -> Result<&'a [Ast; N]> {
    args.try_into().map_err(|_| {
        error(span, format!("this function does not take {}", crate::diagnostic::plural(args.len(), "argument")))
            .help(format!("write `{usage}`"))
    })
}

impl Unroller<'_> {
    pub(super) fn call(&mut self, name: &Name, args: &[Ast], span: Span) -> Result<Value> {
        if let Some(define) = self.user_function(name) {
            return self.substitute(name, &define, args, span);
        }
        match &**name {
            "len" => Ok(Scalar::int(self.list(&arguments::<1>(args, "len(list)", span)?[0])?.size()).into()),
            "position" => self.position_in_enum(&arguments::<1>(args, "position(member)", span)?[0]).map(Value::from),
            "table" => self.among_rows(arguments(args, "table(xs, rows)", span)?, span).map(Value::from),
            "graph" => self.graph(arguments(args, "graph(edges, used)", span)?),
            "lattice" => self.lattice(arguments(args, "lattice(across, down)", span)?, span),
            "neighbours" | "neighbors" => self.neighbours(arguments(args, "neighbours(matrix, r, c)", span)?),
            "by_room" => self.by_room(arguments(args, "by_room(matrix, rooms)", span)?),
            "turns" | "flips" => {
                self.orientations(&arguments::<1>(args, &format!("{name}(shape)"), span)?[0], &**name == "flips")
            }
            _ => {
                let (op, args, ty) = self.operation(name, args, span)?;
                Ok(self.builder.apply(op, &args, ty, span)?.into())
            }
        }
    }

    /// The scalars in all of `args`, each of which passes `demand`, if need be as the number that it spells.
    pub(super) fn gather(
        &mut self,
        args: &[Ast],
        demand: fn(&Self, Scalar, Span) -> Result<Scalar>,
    ) -> Result<Vec<Scalar>> {
        let mut scalars = Vec::new();
        for arg in args {
            let value = self.value(arg)?;
            let before = scalars.len();
            self.flatten_into(&value, arg.span, &mut scalars)?;
            for scalar in &mut scalars[before..] {
                if let Err(fault) = demand(self, *scalar, arg.span) {
                    *scalar = self.spelt_number(*scalar, arg.span)?;
                    demand(self, *scalar, arg.span).map_err(|_| fault)?;
                }
            }
        }
        Ok(scalars)
    }

    /// The scalars in all of `args`, which can be compared with each other, and their type.
    fn comparable(&mut self, args: &[Ast], span: Span) -> Result<(Vec<Scalar>, Type)> {
        let mut scalars = self.gather(args, |_, scalar, _| Ok(scalar))?;
        self.settle(&mut scalars, span)?;
        let ty = self.type_of_all(&scalars, span)?;
        Ok((scalars, ty))
    }

    /// The same for scalars whose order matters.
    fn ordered(&mut self, args: &[Ast], span: Span) -> Result<(Vec<Scalar>, Type)> {
        let mut scalars = self.gather(args, |_, scalar, _| Ok(scalar))?;
        self.settle_for_order(&mut scalars, span)?;
        let ty = self.type_of_all(&scalars, span)?;
        Ok((scalars, ty))
    }

    /// `value` followed by the scalars of `list`.
    fn value_then_list(&mut self, [list, value]: &[Ast; 2], span: Span) -> Result<Vec<Scalar>> {
        let mut scalars = self.gather(std::slice::from_ref(list), |_, scalar, _| Ok(scalar))?;
        scalars.insert(0, self.scalar(value)?);
        self.settle(&mut scalars, span)?;
        self.type_of_all(&scalars, span)?;
        Ok(scalars)
    }

    fn operation(&mut self, name: &str, args: &[Ast], span: Span) -> Result<(Op, Vec<Scalar>, Type)> {
        let total = |terms: Vec<Scalar>| Ok((Op::Sum(vec![1; terms.len()].into()), terms, Type::Int));
        let (op, scalars) = match name {
            "sum" => return total(self.gather(args, Self::as_number)?),
            "count" if args.len() == 1 => return total(self.gather(args, Self::as_boolean)?),
            "count" => {
                return Ok((
                    Op::Count,
                    self.value_then_list(arguments(args, "count(bs)` or `count(xs, v)", span)?, span)?,
                    Type::Int,
                ));
            }
            "degree" => return total(self.incident(arguments(args, "degree(g, node)", span)?)?),
            "leading" => return total(self.prefixes(&arguments::<1>(args, "leading(bs)", span)?[0])?),
            "region_size" => {
                let (op, cells) = self.region_size(arguments(args, "region_size(matrix, r, c)", span)?)?;
                return Ok((op, cells, Type::Int));
            }
            "abs" => return Ok((Op::Abs, vec![self.number(&arguments::<1>(args, "abs(x)", span)?[0])?], Type::Int)),
            "min" | "max" => {
                let (scalars, ty) = self.ordered(args, span)?;
                if scalars.is_empty() {
                    return Err(error(span, format!("`{name}` of an empty list has no value"))
                        .help(format!("give it one more argument: `{name}(0, [...])`")));
                }
                return Ok((if name == "min" { Op::Min } else { Op::Max }, scalars, ty));
            }
            "all" => (Op::All, self.gather(args, Self::as_boolean)?),
            "any" => (Op::Any, self.gather(args, Self::as_boolean)?),
            "all_different" => (Op::AllDifferent, self.comparable(args, span)?.0),
            "all_equal" => (Op::AllEqual, self.comparable(args, span)?.0),
            "increasing" => (Op::Increasing, self.ordered(args, span)?.0),
            "all_different_except" => (
                Op::AllDifferentExcept,
                self.value_then_list(arguments(args, "all_different_except(xs, v)", span)?, span)?,
            ),
            "runs" => self.runs(arguments(args, "runs(bs, lengths)", span)?)?,
            "lex_le" => {
                let [a, b] = arguments(args, "lex_le(a, b)", span)?;
                let mut a = self.row(a)?;
                let mut b = self.row(b)?;
                for (a, b) in a.iter_mut().zip(&mut b) {
                    [*a, *b] = self.settled_for_order([*a, *b], span)?;
                    self.common_type(a.ty, b.ty, span)?;
                }
                (Op::LexLe(a.len()), [a, b].concat())
            }
            "circuit" | "subcircuit" => {
                self.circuit(name, &arguments::<1>(args, &format!("{name}(next)"), span)?[0])?
            }
            "loop" => self.of_edges(Property::Loop, &arguments::<1>(args, "loop(g)", span)?[0])?,
            "acyclic" => self.of_edges(Property::Acyclic, &arguments::<1>(args, "acyclic(g)", span)?[0])?,
            "path" => self.path(arguments(args, "path(g, from, to)", span)?)?,
            "connected" => self.connected(args, span)?,
            "shaped" => self.shaped(arguments(args, "shaped(matrix, shapes)", span)?)?,
            "regular" => self.regular(arguments(args, "regular(xs, moves, start, ends)", span)?)?,
            "no_overlap" => (Op::NoOverlap, self.tasks(arguments::<2>(args, "no_overlap(starts, lengths)", span)?)?),
            "cumulative" => {
                let [lists @ .., capacity] =
                    arguments::<4>(args, "cumulative(starts, lengths, demands, capacity)", span)?;
                let mut scalars = self.tasks(lists)?;
                scalars.push(self.number(capacity)?);
                (Op::Cumulative, scalars)
            }
            _ => return Err(self.unknown_function(name, span)),
        };
        Ok((op, scalars, Type::Bool))
    }

    fn position_in_enum(&mut self, ast: &Ast) -> Result<Scalar> {
        let member = self.scalar(ast)?;
        match self.settled([member], ast.span)? {
            [member @ Scalar { ty: Type::Enum(_), .. }] => Ok(Scalar { ty: Type::Int, ..member }),
            [other] => {
                Err(error(ast.span, format!("expected a member of an enum, found {}", self.describe_type(other.ty)))
                    .help("a number needs no `position`"))
            }
        }
    }

    /// The scalars of a list, flattened.
    pub(super) fn row(&mut self, ast: &Ast) -> Result<Vec<Scalar>> {
        let list = self.list(ast)?;
        self.flatten(&Value::List(list), ast.span)
    }

    pub(super) fn constants(
        &self,
        scalars: &[Scalar],
        types: impl IntoIterator<Item = Type>,
        span: Span,
    ) -> Result<Vec<i64>> {
        let constant = |(&scalar, ty): (&Scalar, Type)| {
            let scalar = self.settled_as(scalar, ty);
            self.check_type(scalar, ty, span).and_then(|()| self.as_constant(scalar, span))
        };
        scalars.iter().zip(types).map(constant).collect()
    }

    fn constant_rows(&mut self, rows: &Ast, types: &[Type]) -> Result<Vec<Vec<i64>>> {
        let list = self.list(rows)?;
        let read = |row: Value| {
            let scalars = self.flatten(&row, rows.span)?;
            if scalars.len() != types.len() {
                return Err(super::tables::wrong_width(scalars.len(), types.len(), rows.span));
            }
            self.constants(&scalars, types.iter().copied(), rows.span)
        };
        list.iter().map(read).collect()
    }

    fn runs(&mut self, [cells, lengths]: &[Ast; 2]) -> Result<(Op, Vec<Scalar>)> {
        let cells = self.gather(std::slice::from_ref(cells), Self::as_boolean)?;
        let scalars = self.row(lengths)?;
        let mut runs = self.constants(&scalars, std::iter::repeat(Type::Int), lengths.span)?;
        if runs.iter().any(|&run| run < 0) {
            return Err(error(lengths.span, "a run's length is negative")
                .help("write positive lengths, or `[]` for an empty line"));
        }
        // Nonograms print the clue of an empty line as 0, and tables of clues are padded with it.
        runs.retain(|&run| run > 0);
        Ok((Op::Runs(runs.into()), cells))
    }

    fn circuit(&mut self, name: &str, next: &Ast) -> Result<(Op, Vec<Scalar>)> {
        let list = self.list(next)?;
        let successors = self.flatten(&Value::List(list.clone()), next.span)?;
        list.iter().try_for_each(|item| self.check_index_type(&list, self.as_scalar(&item, next.span)?, next.span))?;
        if list.axis().first != 1 {
            return Err(error(
                next.span,
                format!("`{name}` numbers its places from 1, but this array starts at {}", list.axis().first),
            )
            .help("declare it with `shape: [n]` and `domain: 1..n`"));
        }
        Ok((Op::Circuit { may_skip: name == "subcircuit" }, successors))
    }

    fn regular(&mut self, [word, moves, start, ends]: &[Ast; 4]) -> Result<(Op, Vec<Scalar>)> {
        let (letters, letter) = self.comparable(std::slice::from_ref(word), word.span)?;
        let state = self.scalar(start)?;
        let [state] = self.settled([state], start.span)?;
        let moves =
            if letters.is_empty() { Vec::new() } else { self.constant_rows(moves, &[state.ty, letter, state.ty])? };
        let end_states = self.gather(std::slice::from_ref(ends), |_, scalar, _| Ok(scalar))?;
        let automaton = Automaton {
            moves: moves.iter().map(|row| (row[0], row[1], row[2])).collect(),
            start: self.as_constant(state, start.span)?,
            ends: self.constants(&end_states, std::iter::repeat(state.ty), ends.span)?,
        };
        Ok((Op::Regular(automaton.into()), letters))
    }

    /// Lists with one number for each task, one list after the other.
    fn tasks(&mut self, lists: &[Ast]) -> Result<Vec<Scalar>> {
        let mut columns: Vec<Vec<Scalar>> = Vec::new();
        for list in lists {
            let column = self.gather(std::slice::from_ref(list), Self::as_number)?;
            if let Some(starts) = columns.first().filter(|starts| starts.len() != column.len()) {
                return Err(error(list.span, format!("there are {} starts, but {} here", starts.len(), column.len()))
                    .help("give one value for each task"));
            }
            columns.push(column);
        }
        Ok(columns.concat())
    }
}
