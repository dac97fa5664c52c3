//! Lowers typed expressions. An integer becomes a sum that has some value everywhere, and a literal that says
//! where that value counts as defined.

use super::regions;
use super::routes::Routes;
use crate::Result;
use crate::flat::globals::{Cumulative, NoOverlap, Regular, Subgraph, Table};
use crate::flat::{Builder, Formula, Linear, Lit, UNBOUNDED, Var};
use cmodel_model::domain::Domain;
use cmodel_model::expr::{Expr, Exprs, Node};
use cmodel_model::op::{Comparison, Op, Tasks, TasksWithDemands};
use cmodel_model::routes::Along;
use cmodel_model::{boolean_op, integer_op};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Which expressions are used more than once. Those are lowered once and remembered.
pub struct Sharing(Vec<u8>);

impl Sharing {
    pub fn of(exprs: &Exprs) -> Sharing {
        let mut uses = vec![0u8; exprs.size()];
        for &arg in (0..exprs.size() as u32).flat_map(|index| &exprs[Expr(index)].args) {
            uses[arg.0 as usize] = uses[arg.0 as usize].saturating_add(1);
        }
        Sharing(uses)
    }

    fn is_shared(&self, expr: Expr) -> bool {
        self.0[expr.0 as usize] > 1
    }
}

/// Expressions under one binding of their cells.
pub struct Lowering<'a> {
    pub builder: &'a mut Builder,
    exprs: &'a Exprs,
    sharing: &'a Sharing,
    cells: &'a [Linear],
    integers: FxHashMap<Expr, Linear>,
    truths: FxHashMap<Expr, Lit>,
    definedness: FxHashMap<Expr, Lit>,
    /// By the successors and the depot.
    routes: FxHashMap<(Vec<Expr>, usize), Rc<Routes>>,
    /// The values at all stops, by the address of their constants.
    alongs: FxHashMap<*const Along, Vec<Linear>>,
}

impl<'a> Lowering<'a> {
    pub fn new(builder: &'a mut Builder, exprs: &'a Exprs, sharing: &'a Sharing, cells: &'a [Linear]) -> Self {
        Lowering {
            builder,
            exprs,
            sharing,
            cells,
            integers: Default::default(),
            truths: Default::default(),
            definedness: Default::default(),
            routes: Default::default(),
            alongs: Default::default(),
        }
    }

    pub fn require(&mut self, expr: Expr, unless: &[Lit]) -> Result<()> {
        let node = &self.exprs[expr];
        if node.op == Op::All && !self.sharing.is_shared(expr) {
            // One part at a time, so that what one part fixes simplifies the next.
            return node.args.iter().try_for_each(|&part| self.require(part, unless));
        }
        if let (Op::Routes { depot }, []) = (&node.op, unless) {
            self.routes(node, *depot, true)?;
        }
        let formula = self.formula(expr)?;
        self.builder.post(formula, unless)
    }

    /// The helpers for the routes that a node's arguments form. Those that are required from the start need fewer.
    fn routes(&mut self, node: &Node, depot: usize, is_required: bool) -> Result<Rc<Routes>> {
        let key = (node.args.to_vec(), depot);
        if let Some(known) = self.routes.get(&key) {
            return Ok(known.clone());
        }
        let next = self.integers(&node.args)?;
        let routes = Rc::new(Routes::new(self.builder, &next, depot, is_required)?);
        self.routes.insert(key, routes.clone());
        Ok(routes)
    }

    fn along(&mut self, node: &Node, along: &Along, stop: usize) -> Result<Linear> {
        let key = std::ptr::from_ref(along);
        if !self.alongs.contains_key(&key) {
            let values = self.routes(node, along.depot, false)?.values(self.builder, along)?;
            self.alongs.insert(key, values);
        }
        Ok(self.alongs[&key][stop].clone())
    }

    /// The variable that a cell is bound to, if it is bound to no more than that.
    fn variable(&self, expr: Expr) -> Option<Var> {
        if let Op::Cell(cell) = self.exprs[expr].op { self.cells[cell as usize].as_var() } else { None }
    }

    /// The value of a constant, or of a cell that has only one left. Most cells of a half-filled grid are such.
    fn settled(&self, expr: Expr) -> Option<i64> {
        match self.exprs[expr].op {
            Op::Const(value) => Some(value),
            _ => self.builder.flat.domain(self.variable(expr)?).fixed(),
        }
    }

    pub fn integer(&mut self, expr: Expr) -> Result<Linear> {
        let node = &self.exprs[expr];
        if let Some(value) = self.settled(expr) {
            return Ok(value.into());
        }
        let mut linear = match (&node.op, self.integers.get(&expr)) {
            (Op::Cell(cell), _) => self.cells[*cell as usize].clone(),
            (_, Some(known)) => known.clone(),
            _ => {
                let linear = if node.boolean {
                    self.formula(expr).and_then(|formula| self.builder.count([formula]))?
                } else {
                    self.arithmetic(node)?
                };
                if self.sharing.is_shared(expr) {
                    self.builder.spend(linear.terms.len())?;
                    self.integers.insert(expr, linear.clone());
                }
                linear
            }
        };
        linear.tidy(&self.builder.flat);
        Ok(linear)
    }

    fn integers(&mut self, exprs: &[Expr]) -> Result<Vec<Linear>> {
        let mut lowered = Vec::with_capacity(exprs.len());
        let mut size = 0;
        for &expr in exprs {
            let linear = self.integer(expr)?;
            size += linear.terms.len();
            self.builder.afford(size)?;
            lowered.push(linear);
        }
        Ok(lowered)
    }

    /// How many of the items equal a constant.
    fn occurrences(&mut self, value: i64, items: &[Expr]) -> Result<Linear> {
        let certain = items.iter().filter(|&&item| self.settled(item) == Some(value)).count() as i128;
        let open: Vec<Expr> = items.iter().copied().filter(|&item| self.settled(item).is_none()).collect();
        let open = self.integers(&open)?.into_iter();
        let matches: Vec<Formula> = open.map(|item| self.builder.range(item, value.into(), value.into())).collect();
        let count = self.builder.count(matches)?;
        Ok(Linear { constant: count.constant + certain, ..count })
    }

    fn arithmetic(&mut self, node: &Node) -> Result<Linear> {
        if node.op == Op::Count
            && let Some(value) = self.settled(node.args[0])
        {
            return self.occurrences(value, &node.args[1..]);
        }
        if let Op::Along(along, stop) = &node.op {
            return self.along(node, along, *stop);
        }
        let args = self.integers(&node.args)?;
        let builder = &mut *self.builder;
        match &node.op {
            Op::Sum(coefficients) => builder.sum(coefficients.iter().map(|&c| c.into()).zip(&args)),
            Op::Times => builder.times(&args[0], &args[1]),
            Op::Quotient => Ok(builder.divide(&args[0], &args[1])?.0),
            Op::Remainder => Ok(builder.divide(&args[0], &args[1])?.1),
            Op::Power(exponent) => builder.power(&args[0], *exponent),
            Op::Abs => builder.abs(&args[0]),
            Op::Min => builder.min(&args),
            Op::Max => builder.max(&args),
            Op::Pick { first, .. } => builder.pick(&args[0], *first, &args[1..]),
            Op::Count => {
                let matches: Result<Vec<_>> = args[1..].iter().map(|item| builder.equal(item, &args[0])).collect();
                builder.count(matches?)
            }
            &Op::RegionSize { columns, root } => regions::size(builder, &args, columns, root, i64::MAX),
            op @ (Op::Const(_) | Op::Cell(_) | Op::Along(..) | boolean_op!()) => {
                unreachable!("{op:?} is not arithmetic")
            }
        }
    }

    /// Where the expression has a value.
    fn defined(&mut self, expr: Expr) -> Result<Lit> {
        let node = &self.exprs[expr];
        if !node.partial {
            return Ok(Lit::constant(true));
        }
        if let Some(known) = self.definedness.get(&expr) {
            return Ok(known.clone());
        }
        let formula = self.applicable(node)?;
        let lit = self.builder.reify(formula)?;
        self.definedness.insert(expr, lit.clone());
        Ok(lit)
    }

    /// That the arguments are defined, and that the operation is defined on them.
    fn applicable(&mut self, node: &Node) -> Result<Formula> {
        let mut parts = Vec::new();
        for (position, &arg) in (0..).zip(&node.args).filter(|(_, arg)| self.exprs[**arg].partial) {
            let defined = self.defined(arg)?.into();
            parts.push(match node.op {
                Op::Pick { first, lazy: true } if position > 0 => {
                    let at = i128::from(first) + position - 1;
                    Formula::Any(vec![!self.index_within(node, at, at)?, defined])
                }
                _ => defined,
            });
        }
        match node.op {
            Op::Quotient | Op::Remainder => {
                let divisor = self.integer(node.args[1])?;
                parts.push(!self.builder.range(divisor, 0, 0));
            }
            Op::Pick { first, .. } => {
                parts.push(self.index_within(node, first.into(), i128::from(first) + node.args.len() as i128 - 2)?)
            }
            Op::Along(ref along, _) => parts.push(self.routes(node, along.depot, false)?.hold.clone().into()),
            _ => {}
        }
        Ok(Formula::All(parts))
    }

    fn index_within(&mut self, pick: &Node, lo: i128, hi: i128) -> Result<Formula> {
        let index = self.integer(pick.args[0])?;
        self.integers.insert(pick.args[0], index.clone());
        Ok(self.builder.view(&index)?.among(&self.builder.flat, [(lo, hi)]).into())
    }

    pub fn formula(&mut self, expr: Expr) -> Result<Formula> {
        let node = &self.exprs[expr];
        if !node.boolean {
            let value = self.integer(expr)?;
            return Ok(!self.builder.range(value, 0, 0));
        }
        if let Some(known) = self.truths.get(&expr) {
            return Ok(known.clone().into());
        }
        let mut formula = self.relation(node)?;
        if node.partial_args || matches!(node.op, Op::Pick { .. }) {
            formula = Formula::All(vec![self.applicable(node)?, formula]);
        }
        if self.sharing.is_shared(expr) {
            let lit = self.builder.reify(formula)?;
            self.truths.insert(expr, lit.clone());
            return Ok(lit.into());
        }
        Ok(formula)
    }

    fn formulas(&mut self, exprs: &[Expr]) -> Result<Vec<Formula>> {
        let mut size = 0;
        let lower = |&expr: &Expr| {
            let formula = self.formula(expr)?;
            size += formula.size();
            self.builder.afford(size).map(|()| formula)
        };
        exprs.iter().map(lower).collect()
    }

    /// A Boolean operation, as if its arguments were defined.
    fn relation(&mut self, node: &Node) -> Result<Formula> {
        match &node.op {
            Op::Not => Ok(!self.formula(node.args[0])?),
            Op::All | Op::Min => Ok(Formula::All(self.formulas(&node.args)?)),
            Op::Any | Op::Max => Ok(Formula::Any(self.formulas(&node.args)?)),
            Op::Pick { first, .. } => {
                let items = (i128::from(*first)..).zip(self.formulas(&node.args[1..])?);
                Ok(Formula::All(
                    items
                        .map(|(at, item)| Ok(Formula::Any(vec![!self.index_within(node, at, at)?, item])))
                        .collect::<Result<_>>()?,
                ))
            }
            Op::Within(values) => self.within(node.args[0], values),
            Op::Compare(comparison) => self.comparison(*comparison, node.args[0], node.args[1]),
            Op::Subgraph(graph, property) => {
                let chosen = self.formulas(&node.args)?.into_iter().map(|flag| self.builder.count([flag]));
                Ok(Subgraph { graph: graph.clone(), property: *property, chosen: chosen.collect::<Result<_>>()? }
                    .into())
            }
            Op::Routes { depot } => Ok(self.routes(node, *depot, false)?.hold.clone().into()),
            Op::Shaped(placements) => {
                let flags = self.formulas(&node.args)?;
                regions::shaped(self.builder, flags, placements)
            }
            op => {
                let args = self.integers(&node.args)?;
                global(self.builder, op, &args)
            }
        }
    }

    /// `abs(e) <= t` is a range on `e`, and needs no helper.
    fn within(&mut self, expr: Expr, values: &Domain) -> Result<Formula> {
        let node = &self.exprs[expr];
        if node.op == Op::Abs {
            let sizes = values.intersection(&Domain::range(0, i64::MAX));
            return self.within(
                node.args[0],
                &Domain::from_intervals(sizes.intervals().iter().flat_map(|&(lo, hi)| [(lo, hi), (-hi, -lo)])),
            );
        }
        if let Some(var) = self.variable(expr) {
            return Ok(Lit { var, values: values.intersection(self.builder.flat.domain(var)) }.into());
        }
        let linear = self.integer_up_to(expr, values.hi())?;
        self.builder.within(&linear, values)
    }

    /// For a comparison with values up to `most`: a greater value may come out as any other that is greater.
    fn integer_up_to(&mut self, expr: Expr, most: i64) -> Result<Linear> {
        let node = &self.exprs[expr];
        let Op::RegionSize { columns, root } = node.op else { return self.integer(expr) };
        let cells = self.integers(&node.args)?;
        regions::size(self.builder, &cells, columns, root, most)
    }

    fn comparison(&mut self, comparison: Comparison, a: Expr, b: Expr) -> Result<Formula> {
        let (lo, hi) = match comparison {
            Comparison::Unequal => return Ok(!self.comparison(Comparison::Equal, a, b)?),
            Comparison::Equal => (0, 0),
            Comparison::Less => (-UNBOUNDED, -1),
            Comparison::AtMost => (-UNBOUNDED, 0),
        };
        match (&self.exprs[a].op, &self.exprs[b].op) {
            (Op::Abs, &Op::Const(b)) => self.within(a, &Domain::clamped(i128::from(b) + lo, i128::from(b) + hi)),
            (&Op::Const(a), Op::Abs) => self.within(b, &Domain::clamped(i128::from(a) - hi, i128::from(a) - lo)),
            (_, &Op::Const(b)) => {
                self.integer_up_to(a, b).map(|a| self.builder.range(a, i128::from(b) + lo, i128::from(b) + hi))
            }
            (Op::RegionSize { .. }, Op::RegionSize { .. }) => {
                let a = self.integer(a)?;
                let b = self.integer(b)?;
                self.builder.difference(&a, &b, lo, hi)
            }
            _ => {
                let left = self.integer_up_to(a, self.exprs[b].hi)?;
                let right = self.integer_up_to(b, self.exprs[a].hi)?;
                self.builder.difference(&left, &right, lo, hi)
            }
        }
    }
}

/// A Boolean operation on a list of integers.
fn global(builder: &mut Builder, op: &Op, args: &[Linear]) -> Result<Formula> {
    let (front, back) = args.split_at(args.len() / 2);
    let pairwise = |a: &[Linear], b: &[Linear], relation: fn(&Builder, &Linear, &Linear) -> Result<Formula>| {
        Ok(Formula::All(a.iter().zip(b).map(|(a, b)| relation(builder, a, b)).collect::<Result<_>>()?))
    };
    let later = args.get(1..).unwrap_or_default();
    match op {
        Op::OneOf => Ok(Formula::Any(later.iter().map(|item| builder.equal(&args[0], item)).collect::<Result<_>>()?)),
        Op::ListsEqual(true) => pairwise(front, back, Builder::equal),
        Op::ListsEqual(false) => Ok(!pairwise(front, back, Builder::equal)?),
        Op::AllEqual => pairwise(args, later, Builder::equal),
        Op::Increasing => pairwise(args, later, Builder::at_most),
        Op::AllDifferent => builder.all_different(args, None),
        Op::AllDifferentExcept => builder.all_different(later, Some(&args[0])),
        Op::LexLe(length) => builder.lex_le(&args[..*length], &args[*length..]),
        Op::Runs(lengths) => builder.runs(args, lengths),
        Op::Table(rows) => Ok(Table { items: args.to_vec(), rows: rows.clone() }.into()),
        Op::Regular(automaton) => Ok(Regular { word: args.to_vec(), automaton: automaton.clone() }.into()),
        Op::Circuit { may_skip } => builder.circuit(args, *may_skip),
        Op::NoOverlap => {
            let Tasks { starts, lengths } = Tasks::of(args);
            Ok(NoOverlap { starts: starts.to_vec(), lengths: lengths.to_vec() }.into())
        }
        Op::Gaps(gaps) => keep_gaps(builder, Tasks::of(args), gaps),
        Op::Cumulative => {
            let TasksWithDemands { tasks: Tasks { starts, lengths }, demands, capacity } = TasksWithDemands::of(args);
            let [starts, lengths, demands] = [starts, lengths, demands].map(<[Linear]>::to_vec);
            Ok(Cumulative { starts, lengths, demands, capacity: capacity.clone() }.into())
        }
        Op::Not
        | Op::All
        | Op::Any
        | Op::Compare(_)
        | Op::Within(_)
        | Op::Subgraph(..)
        | Op::Shaped(_)
        | Op::Routes { .. }
        | integer_op!() => {
            unreachable!("{op:?} is no relation on a list")
        }
    }
}

fn keep_gaps(builder: &mut Builder, Tasks { starts, lengths }: Tasks<Linear>, gaps: &[i64]) -> Result<Formula> {
    let count = starts.len();
    builder.afford(count * count)?;
    let mut pairs = Vec::new();
    for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let mut cases = Vec::new();
        for (first, second) in [(a, b), (b, a)] {
            let overrun = builder.sum([(1, &starts[first]), (1, &lengths[first]), (-1, &starts[second])])?;
            cases.push(builder.range(lengths[first].clone(), -UNBOUNDED, 0));
            cases.push(builder.range(overrun, -UNBOUNDED, -i128::from(gaps[first * count + second])));
        }
        pairs.push(Formula::Any(cases));
    }
    Ok(Formula::All(pairs))
}
