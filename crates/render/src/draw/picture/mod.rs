//! Draws what a file's `picture` describes, as SVG and for a terminal.

mod bars;
mod grid;
mod map;
mod terminal;

pub use grid::SIDE;

use super::figure::Figure;
use super::text::Style;
use super::values::Shown;
use cmodel_model::eval;
use cmodel_model::expr::{Expr, Exprs, Node};
use cmodel_model::op::Op;
use cmodel_model::picture::{Datum, Layer, Layers, Picture};
use cmodel_model::typed::{Enum, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// Light enough for black text, and of different greys in print.
const TINTS: [&str; 8] = ["#bfdbfe", "#fde68a", "#f9a8a8", "#bbf7d0", "#d8b4fe", "#fdba74", "#e5e7eb", "#67e8f9"];

fn tint(value: i64) -> &'static str {
    TINTS[value.wrapping_sub(1).rem_euclid(TINTS.len() as i64) as usize]
}

/// A picture with its values worked out, as far as they are known.
pub struct Scene<'a> {
    picture: &'a Picture,
    enums: &'a [Enum],
    values: FxHashMap<Expr, Shown>,
    /// For values that are not known: the share of the solutions that use them.
    pub shares: FxHashMap<Expr, f64>,
    /// Whether what is not known is left empty, as in a puzzle, rather than asked about, as in a hint.
    pub is_unsolved: bool,
    /// Whether the values are a player's entries, which are drawn in a colour of their own.
    pub is_played: bool,
    /// What a step follows from.
    cited: FxHashSet<Expr>,
}

impl<'a> Scene<'a> {
    pub fn new(picture: &'a Picture, exprs: &Exprs, enums: &'a [Enum], known: FxHashMap<Expr, Shown>) -> Self {
        let values = evaluate(exprs, picture.exprs(), known);
        Scene {
            picture,
            enums,
            values,
            shares: FxHashMap::default(),
            is_unsolved: false,
            is_played: false,
            cited: FxHashSet::default(),
        }
    }

    /// Sets off these values, and what is drawn from one of them alone.
    pub fn citing(mut self, exprs: &Exprs, cited: &[Expr]) -> Self {
        self.cited.extend(cited);
        for expr in self.picture.exprs() {
            let mut open = exprs[expr].args.iter().filter(|&&arg| !matches!(exprs[arg].op, Op::Const(_)));
            if open.next().is_some_and(|arg| cited.contains(arg)) && open.next().is_none() {
                self.cited.insert(expr);
            }
        }
        self
    }

    fn is_cited(&self, layer: &Layer, at: usize) -> bool {
        datum(layer, at).is_some_and(|datum| self.cited.contains(&datum.expr))
    }

    /// What the terminal writes in a cell, if anything.
    pub fn sign(&self, layers: &Layers, at: usize) -> Option<String> {
        terminal::word(self, layers, at).map(|(sign, _)| sign)
    }

    pub fn figure(&self) -> Figure {
        match self.picture {
            Picture::Grid(layers) => grid::figure(self, layers),
            Picture::Bars(bars) => bars::figure(self, bars),
            Picture::Map(stops) => map::figure(self, stops),
        }
    }

    /// Bars and maps have no form for a terminal.
    pub fn text(&self, style: Style) -> Option<String> {
        if let Picture::Grid(layers) = self.picture { Some(terminal::text(self, layers, style)) } else { None }
    }

    fn shown(&self, datum: Datum) -> Shown {
        self.values[&datum.expr]
    }

    fn word(&self, datum: Datum) -> Option<String> {
        self.shown(datum).value().map(|value| datum.ty.show(value, self.enums))
    }

    /// `None` where the layer has nothing, or nothing that is known.
    fn value(&self, layer: &Layer, at: usize) -> Option<i64> {
        self.shown(datum(layer, at)?).value()
    }

    /// The word for a value that is neither unknown nor 0.
    fn unless_zero(&self, layer: &Layer, at: usize) -> Option<String> {
        self.value(layer, at).filter(|&value| value != 0).and_then(|_| self.word(datum(layer, at)?))
    }

    /// What is written in a cell: its number, if that is known and no blank.
    fn number(&self, layers: &Layers, at: usize) -> Option<(Datum, String)> {
        self.value(&layers.numbers, at).filter(|value| !layers.blank.contains(value))?;
        datum(&layers.numbers, at).and_then(|datum| Some((datum, self.word(datum)?)))
    }

    /// Whether a cell's shade is true or negative. Other shades are tints.
    pub fn is_dark(&self, shade: &Layer, at: usize) -> bool {
        let is_boolean = datum(shade, at).is_some_and(|datum| datum.ty == Type::Bool);
        self.value(shade, at).is_some_and(|value| value < 0 || value > 0 && is_boolean)
    }

    /// Whether both cells are known, and differ.
    fn differ(&self, layer: &Layer, a: usize, b: usize) -> bool {
        self.value(layer, a).zip(self.value(layer, b)).is_some_and(|(a, b)| a != b)
    }

    fn is_marked(&self, layer: &Layer, at: usize) -> bool {
        datum(layer, at).is_some_and(|datum| matches!(self.shown(datum), Shown::Marked(_)))
    }

    /// The value that a hint leaves open here.
    fn open(&self, layer: &Layer, at: usize) -> Option<Datum> {
        datum(layer, at).filter(|&datum| !self.is_unsolved && self.shown(datum) == Shown::Unknown)
    }

    /// Whether a hint leaves some of a layer open. An edge that is known to have no line is then crossed out.
    fn has_open(&self, layer: &Layer) -> bool {
        (0..layer.len()).any(|at| self.open(layer, at).is_some())
    }
}

fn datum(layer: &Layer, at: usize) -> Option<Datum> {
    layer.get(at).copied().flatten()
}

/// The value of each root, as far as it follows from the known ones.
pub fn evaluate(exprs: &Exprs, roots: Vec<Expr>, mut known: FxHashMap<Expr, Shown>) -> FxHashMap<Expr, Shown> {
    let mut is_known = vec![false; exprs.size()];
    for expr in known.keys() {
        is_known[expr.0 as usize] = true;
    }
    let value = |known: &FxHashMap<Expr, Shown>, expr: Expr| match exprs[expr].op {
        Op::Const(value) => Shown::Value(value),
        _ => known.get(&expr).copied().unwrap_or(Shown::Unknown),
    };
    for expr in exprs.schedule(roots.iter().copied(), &mut is_known) {
        let args: Vec<Shown> = exprs[expr].args.iter().map(|&arg| value(&known, arg)).collect();
        known.insert(expr, apply(&exprs[expr], &args));
    }
    roots.into_iter().map(|expr| (expr, value(&known, expr))).collect()
}

/// A result is unknown if it needs an unknown value, and marked if it needs a marked one.
fn apply(node: &Node, args: &[Shown]) -> Shown {
    let undefined = if node.boolean { Shown::Value(0) } else { Shown::Undefined };
    let needed = if matches!(node.op, Op::Pick { lazy: true, .. }) { &args[..1] } else { args };
    let result = match (&node.op, args.first().and_then(|index| index.value())) {
        _ if needed.contains(&Shown::Undefined) => undefined,
        (Op::Cell(_), _) => Shown::Unknown,
        (Op::Pick { first, .. }, Some(index)) => {
            let picked = index.checked_sub(*first).and_then(|at| args[1..].get(usize::try_from(at).ok()?));
            picked.copied().unwrap_or(undefined)
        }
        (op, _) => match args.iter().map(|arg| arg.value()).collect::<Option<Vec<i64>>>() {
            Some(mut values) => eval::apply(op, &mut values).map_or(undefined, Shown::Value),
            None => Shown::Unknown,
        },
    };
    let is_marked = args.iter().any(|arg| matches!(arg, Shown::Marked(_)));
    result.value().map_or(result, if is_marked { Shown::Marked } else { Shown::Value })
}
