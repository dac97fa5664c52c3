//! The key `symmetry`. It is read once the model is finished, since it speaks of the shown values.

use super::keys::{Section, SymmetryKeys};
use super::{Reader, SymbolKind, one_or_many};
use crate::build::Scalar;
use crate::diagnostic::{Diagnostic, Result, error};
use crate::domain::Domain;
use crate::expr::Scheduler;
use crate::memo::Memo;
use crate::op::Op;
use crate::source::Span;
use crate::symmetry::{Form, Move, Renaming, Symmetry};
use crate::typed::{Axis, Layout, Model, Type};
use crate::unroll::{Binding, Value};
use crate::yaml::Node;
use std::ops::Range;

/// The most values that an entry may rename.
const MOST_VALUES: u128 = 1000;

/// A shown name, with a variable of its own for each of its values.
struct Shown {
    name: String,
    layout: Layout,
    /// Among all shown values.
    positions: Range<usize>,
    /// Those that any of them can have.
    values: Domain,
    stand_in: Value,
}

fn shaped(layout: &Layout, cells: &mut dyn Iterator<Item = Scalar>) -> Value {
    match layout {
        Layout::Scalar(ty) => Scalar { ty: ty.when_defined(), ..cells.next().unwrap_or(Scalar::int(0)) }.into(),
        Layout::List(axis, items) => Value::array(*axis, items.iter().map(|item| shaped(item, cells)).collect()),
    }
}

/// How many values they have between them.
fn total_size(shown: &[Shown]) -> usize {
    shown.last().map_or(0, |last| last.positions.end)
}

fn no_move(span: Span, fault: &str) -> Box<Diagnostic> {
    error(span, format!("this is no move: {fault}"))
        .help("write each name's new value so that it moves the cells about, or renames their values one for one")
}

impl Reader<'_> {
    pub(super) fn symmetries(&mut self, node: &Node, model: &Model) -> Result<Vec<Symmetry>> {
        let variables = self.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Variable);
        let names = variables.map(|symbol| &symbol.name).chain(model.shown.iter().map(|item| &item.name));
        let bound = Vec::from_iter(names.filter_map(|name| Some((name.clone(), self.unroller.binding(name)?.clone()))));
        bound.iter().for_each(|(name, _)| self.unroller.unbind(name));
        let shown = self.stand_ins(model, node.span)?;
        let entries = one_or_many(node).iter().map(|entry| self.symmetry(entry, &shown)).collect();
        bound.into_iter().for_each(|(name, binding)| self.unroller.bind(&name, binding));
        self.unroller.builder = Default::default();
        entries
    }

    /// Binds each shown name to new variables, whose numbers are the positions of its values.
    fn stand_ins(&mut self, model: &Model, span: Span) -> Result<Vec<Shown>> {
        let mut shown: Vec<Shown> = Vec::new();
        for item in &model.shown {
            let first = total_size(&shown);
            let positions = first..first + item.layout.size();
            let domains = model.shown_values[positions.clone()].iter().map(|&expr| match model.exprs[expr].op {
                Op::Cell(cell) => model.variables.domains[cell as usize].clone(),
                _ => Domain::range(model.exprs[expr].lo, model.exprs[expr].hi),
            });
            let values = domains.reduce(|all, own| all.union(&own)).unwrap_or(Domain::single(0));
            let cells = self.unroller.builder.array(
                &item.name,
                &values,
                Type::Int,
                &[(Axis::FROM_ONE, positions.len())],
                span,
            )?;
            let stand_in = shaped(&item.layout, &mut cells.into_iter());
            self.unroller.bind(&item.name, Binding::Value(stand_in.clone()));
            shown.push(Shown { name: item.name.clone(), layout: item.layout.clone(), positions, values, stand_in });
        }
        Ok(shown)
    }

    fn symmetry(&mut self, node: &Node, shown: &[Shown]) -> Result<Symmetry> {
        let keys = SymmetryKeys::read(node)?;
        let is_alone = node.entries("")?.len() == 1 + usize::from(keys.values_of.is_some() && keys.among.is_some());
        let (form, moves) = match (&keys.r#move, &keys.values_of, &keys.rows_of, &keys.columns_of, &keys.nodes_of) {
            (Some(new), ..) if is_alone => (Form::Move, vec![self.declared_move(new, shown)?]),
            (_, Some(names), ..) if is_alone => {
                (Form::Sortable, self.value_swaps(names, keys.among.as_deref(), shown)?)
            }
            (_, _, Some(names), ..) if is_alone => (Form::Sortable, index_swaps(names, &[0], shown)?),
            (_, _, _, Some(names), _) if is_alone => (Form::Sortable, index_swaps(names, &[1], shown)?),
            (.., Some(names)) if is_alone => (Form::Nodes, index_swaps(names, &[0, 1], shown)?),
            _ => {
                return Err(error(node.span, "this is not one symmetry").help(
                    "start each with `- `, and one of `move`, `values_of`, `rows_of`, `columns_of` and `nodes_of`",
                ));
            }
        };
        Ok(Symmetry { span: node.span, form, moves })
    }

    fn declared_move(&mut self, node: &Node, shown: &[Shown]) -> Result<Move> {
        let size = total_size(shown);
        let mut whole = Move::identity(size);
        for (name, new) in node.entries("`name: its new value`, such as `{bead: rotated(bead)}`")? {
            let target = named(name, shown)?;
            let value = self.value(new)?;
            let pairs = self.unroller.paired(&target.stand_in, &value, new.span)?;
            let exprs = Vec::from_iter(pairs.into_iter().map(|pair| self.unroller.builder.expr(pair.1)));
            let arena = &self.unroller.builder.exprs;
            let mut scheduler = Scheduler::new(arena);
            let mut memo = Memo::new(arena);
            let mut cells = vec![0; size];
            for (at, expr) in target.positions.clone().zip(exprs) {
                let [source] = scheduler.cells([expr])[..] else {
                    return Err(no_move(new.span, "each new cell must come from one old cell"));
                };
                let is_copy = matches!(arena[expr].op, Op::Cell(_));
                let is_alike = shown.iter().any(|own| own.positions.contains(&source) && own.values == target.values);
                if !is_alike || !is_copy && target.values.size() > MOST_VALUES {
                    return Err(no_move(
                        new.span,
                        "its cells must have the same values, and at most 1,000 to be renamed",
                    ));
                }
                let mut renaming = Renaming::new();
                for old in target.values.values().take_while(|_| !is_copy) {
                    cells[source] = old;
                    memo.forget();
                    renaming.extend(memo.value(arena, expr, &cells).map(|new| (old, new)));
                }
                if !is_copy && Domain::from_iter(renaming.iter().map(|&(_, new)| new)) != target.values {
                    return Err(no_move(new.span, "it does not give each value once"));
                }
                renaming.retain(|(old, new)| old != new);
                whole.0[at] = (source, renaming);
            }
        }
        let mut sources = Vec::from_iter(whole.0.iter().map(|cell| cell.0));
        sources.sort_unstable();
        if !sources.into_iter().eq(0..size) {
            return Err(no_move(node.span, "it takes some cell twice, and loses another"));
        }
        Ok(whole)
    }

    fn value_swaps(&mut self, names: &Node, among: Option<&Node>, shown: &[Shown]) -> Result<Vec<Move>> {
        let targets = one_or_many(names).iter().map(|name| named(name, shown)).collect::<Result<Vec<_>>>()?;
        let mut values = targets.iter().fold(Domain::default(), |all, own| all.union(&own.values));
        if let Some(node) = among {
            let list = self.value(node)?;
            let listed = self.unroller.flatten(&list, node.span)?.into_iter();
            values = listed.map(|value| self.unroller.as_constant(value, node.span)).collect::<Result<_>>()?;
        }
        if values.size() > MOST_VALUES || targets.iter().any(|own| !values.without(&own.values).is_empty()) {
            return Err(error(among.unwrap_or(names).span, "these values can't trade places")
                .help("list up to 1,000 under `among`, all of which each name can have"));
        }
        let swap = |(a, b)| {
            let mut whole = Move::identity(total_size(shown));
            for at in targets.iter().flat_map(|own| own.positions.clone()) {
                whole.0[at].1 = vec![(a, b), (b, a)];
            }
            whole
        };
        Ok(values.values().zip(values.values().skip(1)).map(swap).collect())
    }
}

fn named<'a>(name: &Node, shown: &'a [Shown]) -> Result<&'a Shown> {
    let text = name.text("the name of something that is shown")?;
    shown.iter().find(|own| own.name == text).ok_or_else(|| {
        error(name.span, format!("`{text}` is not shown, and a symmetry acts on what is"))
            .help("name a variable, or add this name to `show`")
            .suggest(text, shown.iter().map(|own| own.name.as_str()))
    })
}

/// The swaps of two neighbouring indices, at each of these depths that a name has. It must have the first of them.
fn index_swaps(names: &Node, depths: &[usize], shown: &[Shown]) -> Result<Vec<Move>> {
    let misfit = || {
        error(names.span, "these have no such indices, or not the same number of them")
            .help("name lists for `rows_of`, matrices for `columns_of`, and square matrices for `nodes_of`")
    };
    let mut swaps: Option<Vec<Move>> = None;
    for name in one_or_many(names) {
        let target = named(name, shown)?;
        let paths = target.layout.paths();
        let last = paths.iter().map(|path| path.get(depths[0])).max().flatten().ok_or_else(misfit)?;
        let size = total_size(shown);
        let swaps = swaps.get_or_insert_with(|| vec![Move::identity(size); *last]);
        if swaps.len() != *last || paths.iter().any(|path| depths.iter().any(|&depth| path.get(depth) > Some(last))) {
            return Err(misfit());
        }
        for (first, swap) in swaps.iter_mut().enumerate() {
            for (at, path) in target.positions.clone().zip(&paths) {
                let mut source = path.clone();
                for (_, index) in source.iter_mut().enumerate().filter(|(depth, _)| depths.contains(depth)) {
                    *index = if (first..=first + 1).contains(index) { 2 * first + 1 - *index } else { *index };
                }
                swap.0[at].0 = target.positions.start + paths.binary_search(&source).map_err(|_| misfit())?;
            }
        }
    }
    swaps.ok_or_else(misfit)
}
