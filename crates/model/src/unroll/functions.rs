//! Calls of the built-in functions: the arguments that each takes, and the operation that it becomes.

use super::call::Call;
use super::grids::{AROUND, BY_AN_EDGE};
use super::{List, Scalar, Unroller, Value};
use crate::builtins::{Builtin, Function};
use crate::diagnostic::{Result, error};
use crate::graph::Property;
use crate::op::{Automaton, Op};
use crate::quantity::Quantity;
use crate::source::Span;
use crate::syntax::{Ast, Name};
use crate::typed::Type;

/// Passes a scalar of the right type.
type Demand<'a> = fn(&Unroller<'a>, Scalar, Span) -> Result<Scalar>;

impl<'a> Unroller<'a> {
    pub(super) fn call(&mut self, name: &Name, args: &[Ast], span: Span) -> Result<Value> {
        if let Some(define) = self.user_function(name) {
            return self.substitute(name, &define, args, span);
        }
        let builtin = Builtin::named(name).ok_or_else(|| self.unknown_function(name, span))?;
        let call = Call { builtin, args, span };
        let mut ty = if builtin.is_condition { Type::Bool } else { Type::Int };
        let total = |terms: Vec<Scalar>| (Op::Sum(vec![1; terms.len()].into()), terms);
        let (op, scalars) = match builtin.function {
            Function::Len => return self.length(call.only()?).map(Value::from),
            Function::Count if args.len() != 1 => return self.count_of(call.exactly()?, span).map(Value::from),
            Function::Sum
            | Function::Product
            | Function::Count
            | Function::Min
            | Function::Max
            | Function::All
            | Function::Any
            | Function::AllDifferent => return self.aggregate(call).map(Value::from),
            Function::Routes => self.routes(call.exactly()?)?,
            Function::Along => return self.along(call.exactly()?, span),
            Function::RouteNumbers => return self.route_numbers(call.exactly()?, span),
            Function::VisitNumbers => return self.visit_numbers(call.exactly()?, span),
            Function::Position => return self.position_in_enum(call.only()?).map(Value::from),
            Function::Table => return self.among_rows(call.exactly()?, span).map(Value::from),
            Function::Graph => return self.graph(call.exactly()?),
            Function::Digraph => return self.digraph(call.only()?),
            Function::Lattice => return self.lattice(call.exactly()?, span),
            Function::Neighbours => return self.neighbours(call.exactly()?, &BY_AN_EDGE),
            Function::Around => return self.neighbours(call.exactly()?, &AROUND),
            Function::Reversed => return self.reversed(call.only()?),
            Function::Rotated => return self.rotated(call.only()?),
            Function::Transposed => return self.columns(call.only()?, false),
            Function::Turned => return self.columns(call.only()?, true),
            Function::Index => return self.first_place(call.exactly()?, span).map(Value::from),
            Function::Distinct => {
                let (items, _) = self.comparable(args, span)?;
                return self.distinct(&items, span).map(Value::from);
            }
            Function::Sorted => {
                let (items, ty) = self.ordered(args, span)?;
                return self.sorted(items, ty, span);
            }
            Function::ByRoom => return self.by_room(call.exactly()?),
            Function::Turns => return self.orientations(call.only()?, false),
            Function::Flips => return self.orientations(call.only()?, true),
            Function::Round => {
                let (x, places) = if let [x, places] = args { (x, Some(places)) } else { (call.only()?, None) };
                return self.round(x, places, span).map(Value::from);
            }
            Function::Sqrt => return self.square_root(call.only()?),
            Function::Weekday => return self.weekday(call.only()?).map(Value::from),
            Function::DateOf => return self.part_of_moment(Quantity::Date, call.only()?).map(Value::from),
            Function::TimeOf => return self.part_of_moment(Quantity::Time, call.only()?).map(Value::from),
            Function::IsBlank => return self.is_blank(call.only()?),
            Function::Degree => total(self.incident(call.exactly()?)?),
            Function::Leading => total(self.prefixes(call.only()?)?),
            Function::RegionSize => self.region_size(call.exactly()?)?,
            Function::Abs => {
                let number = self.number(call.only()?)?;
                ty = number.ty.of_arithmetic();
                (Op::Abs, vec![number])
            }
            Function::AllEqual => (Op::AllEqual, self.comparable(args, span)?.0),
            Function::Increasing => (Op::Increasing, self.ordered(args, span)?.0),
            Function::AllDifferentExcept => (Op::AllDifferentExcept, self.value_then_list(call.exactly()?, span)?),
            Function::Runs => self.runs(call.exactly()?)?,
            Function::LexLe => self.lex_le(call.exactly()?, span)?,
            Function::Circuit => (Op::Circuit { may_skip: false }, self.successors(name, call.only()?)?.1),
            Function::Subcircuit => (Op::Circuit { may_skip: true }, self.successors(name, call.only()?)?.1),
            Function::Loop => self.of_edges(Property::Loop, call.only()?)?,
            Function::Acyclic => return Ok(self.acyclic(call.only()?, span)?.into()),
            Function::Path => self.path(call.exactly()?)?,
            Function::Connected => self.connected(call)?,
            Function::Shaped => self.shaped(call.exactly()?)?,
            Function::Regular => self.regular(call.exactly()?)?,
            Function::NoOverlap => return self.no_overlap(call).map(Value::from),
            Function::Cumulative => self.cumulative(call)?,
        };
        Ok(self.builder.apply(op, &scalars, ty, span)?.into())
    }

    fn length(&mut self, ast: &Ast) -> Result<Scalar> {
        match self.value(ast)? {
            Value::Optional(items) => self
                .builder
                .weighted_sum(&Vec::from_iter(items.iter().map(|&(is_present, _)| (1, is_present))), ast.span),
            list => Ok(Scalar::int(self.as_list(list, ast.span)?.size())),
        }
    }

    /// `count(list, value)`.
    fn count_of(&mut self, [list_ast, value]: &[Ast; 2], span: Span) -> Result<Scalar> {
        let list = self.value(list_ast)?;
        let mut scalars = vec![self.scalar(value)?];
        if list.has_optional_items() {
            return self.count_optional(&list, scalars[0], span);
        }
        self.flatten_into(&list, list_ast.span, &mut scalars)?;
        self.settle(&mut scalars, span)?;
        self.type_of_all(&scalars, span)?;
        self.builder.apply(Op::Count, &scalars, Type::Int, span)
    }

    /// A function of all the scalars in its arguments, which passes over those that are absent.
    fn aggregate(&mut self, Call { builtin, args, span }: Call) -> Result<Scalar> {
        let function = builtin.function;
        let values: Vec<Value> = args.iter().map(|arg| self.value(arg)).collect::<Result<_>>()?;
        if values.iter().any(Value::has_optional_items) {
            return self.of_optional(function, &values, span);
        }
        let demand: Demand = match function {
            Function::Sum | Function::Product => Self::as_number,
            Function::Count | Function::All | Function::Any => Self::as_boolean,
            _ => |_, scalar, _| Ok(scalar),
        };
        let mut scalars = Vec::new();
        values.iter().zip(args).try_for_each(|(value, arg)| self.gather_into(value, arg.span, demand, &mut scalars))?;
        let (op, ty) = match function {
            Function::Sum | Function::Count => {
                return self.add(&Vec::from_iter(scalars.into_iter().map(|term| (1, term))), span);
            }
            Function::Product => return self.product(&scalars, span),
            Function::All => (Op::All, Type::Bool),
            Function::Any => (Op::Any, Type::Bool),
            Function::AllDifferent => {
                self.settle(&mut scalars, span)?;
                self.type_of_all(&scalars, span)?;
                (Op::AllDifferent, Type::Bool)
            }
            _ if scalars.is_empty() => {
                let name = builtin.name();
                return Err(error(span, format!("`{name}` of an empty list has no value"))
                    .help(format!("give it one more argument: `{name}(0, [...])`")));
            }
            _ => {
                self.settle_for_order(&mut scalars, span)?;
                (if function == Function::Min { Op::Min } else { Op::Max }, self.type_of_all(&scalars, span)?)
            }
        };
        self.builder.apply(op, &scalars, ty, span)
    }

    /// The scalars in all of `args`, each of which passes `demand`, if need be as the number that it spells.
    pub(super) fn gather(&mut self, args: &[Ast], demand: Demand<'a>) -> Result<Vec<Scalar>> {
        let mut scalars = Vec::new();
        for arg in args {
            let value = self.value(arg)?;
            self.gather_into(&value, arg.span, demand, &mut scalars)?;
        }
        Ok(scalars)
    }

    fn gather_into(&mut self, value: &Value, span: Span, demand: Demand<'a>, scalars: &mut Vec<Scalar>) -> Result<()> {
        let before = scalars.len();
        self.flatten_into(value, span, scalars)?;
        for scalar in &mut scalars[before..] {
            if let Err(fault) = demand(self, *scalar, span) {
                *scalar = self.spelt_number(*scalar, span)?;
                demand(self, *scalar, span).map_err(|_| fault)?;
            }
        }
        Ok(())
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

    fn lex_le(&mut self, [a, b]: &[Ast; 2], span: Span) -> Result<(Op, Vec<Scalar>)> {
        let mut a = self.row(a)?;
        let mut b = self.row(b)?;
        for (a, b) in a.iter_mut().zip(&mut b) {
            [*a, *b] = self.settled_for_order([*a, *b], span)?;
            self.common_type(a.ty, b.ty, span)?;
        }
        Ok((Op::LexLe(a.len()), [a, b].concat()))
    }

    fn position_in_enum(&mut self, ast: &Ast) -> Result<Scalar> {
        let member = self.scalar(ast)?;
        // A date or a time in a table equals the member that spells it.
        let spelt = self
            .declared_enums()
            .map(|id| self.settled_as(member, Type::Enum(id)))
            .filter(|spelt| spelt.ty != member.ty);
        let member = if let [only] = Vec::from_iter(spelt)[..]
            && member.ty.moment().is_some()
        {
            only
        } else {
            member
        };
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

    /// The argument of a circuit or of routes, as a list and as its scalars.
    pub(super) fn successors(&mut self, name: &str, next: &Ast) -> Result<(List, Vec<Scalar>)> {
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
        Ok((list, successors))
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
}
