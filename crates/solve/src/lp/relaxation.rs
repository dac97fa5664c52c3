//! The linear relaxation of a flat model: rows that every solution meets. What has no linear form is left out.
//!
//! [`cmodel_encode::linearise`] has what this shares with the exported integer program, and says why the rest differs.

use super::columns::Columns;
use super::rows::{Row, Rows};
use super::subtours::Arcs;
use cmodel_encode::flat::globals::{Circuit, Element, Global};
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, Relation, Term, UNBOUNDED, Var, supports};
use cmodel_encode::linearise::{Affine, sides};
use cmodel_work::Ticks;

/// A simplex step costs too much with more rows, or more terms in them.
pub const MOST_ROWS: usize = 4000;
const MOST_TERMS: usize = 400_000;
/// So many clauses are in the program from the start. If there are more, each waits until it is violated.
const MOST_EAGER_CLAUSES: usize = 1500;

pub struct Relaxation {
    pub columns: Columns,
    pub rows: Rows,
    /// For each row of the model, the position of its constraint. `None` for a choice of a value.
    pub sources: Vec<Option<usize>>,
    /// The rows that say which value a variable takes come first, and are so many.
    pub choices: usize,
    /// So many rows are in the program from the start.
    pub eager: usize,
    /// `cost - constant <= 0`, as a row.
    pub cost: Row,
    pub circuits: Vec<Arcs>,
    /// Whether no constraint was left out, and most need no large factor.
    pub is_faithful: bool,
}

struct Linearisation<'a> {
    flat: &'a Flat,
    columns: &'a Columns,
    sums: Vec<Row>,
    clauses: Vec<Row>,
    /// With a large factor on the literals of `unless`. They seldom bind.
    conditional: Vec<Row>,
    circuits: Vec<Arcs>,
}

impl Relaxation {
    /// `None` if the model is too large, or its cost is not linear.
    pub fn new(flat: &Flat, cost: &Linear) -> Option<Relaxation> {
        let columns = Columns::new(flat, cost)?;
        let cost = Row::at_most(columns.sum(&cost.terms, cost.constant)?, 0, &columns.bounds)?;
        let mut parts = Linearisation {
            flat,
            columns: &columns,
            sums: Vec::new(),
            clauses: Vec::new(),
            conditional: Vec::new(),
            circuits: Vec::new(),
        };
        let mut left_out = 0;
        let mut sources_by_kind = [Vec::new(), Vec::new(), Vec::new()];
        for (at, constraint) in flat.constraints.iter().enumerate() {
            left_out += usize::from(parts.add(constraint).is_none());
            for (sources, rows) in sources_by_kind.iter_mut().zip([&parts.sums, &parts.clauses, &parts.conditional]) {
                sources.resize(rows.len(), Some(at));
            }
        }
        let Linearisation { sums, clauses, conditional, circuits, .. } = parts;
        let choice = |columns: std::ops::Range<usize>| Row {
            terms: columns.map(|column| (column, 1)).collect(),
            most: 1,
            is_equation: true,
        };
        let is_faithful = left_out == 0 && conditional.len() <= sums.len() + clauses.len();
        let choices = columns.choices().count();
        let eager = choices + sums.len() + if clauses.len() <= MOST_EAGER_CLAUSES { clauses.len() } else { 0 };
        let mut rows = Rows::default();
        for row in columns.choices().map(choice).chain(sums).chain(clauses).chain(conditional) {
            rows.push(row);
        }
        let terms: usize = rows.all[..eager].iter().map(|row| row.terms.len()).sum();

        (eager <= MOST_ROWS && terms <= MOST_TERMS).then_some(Relaxation {
            columns,
            rows,
            sources: [vec![None; choices], sources_by_kind.concat()].concat(),
            choices,
            eager,
            cost,
            circuits,
            is_faithful,
        })
    }

    /// Roughly what solving the rows that it starts with takes.
    pub fn root_effort(&self) -> Ticks {
        let rows = &self.rows.all[..self.eager];
        let terms: usize = rows.iter().map(|row| row.terms.len()).sum();
        (2 * rows.len() * (terms + 4 * self.columns.bounds.len() + 14 * rows.len())) as Ticks
    }
}

impl Linearisation<'_> {
    /// `None` if some of it was left out.
    fn add(&mut self, constraint: &Constraint) -> Option<()> {
        match (&constraint.relation, constraint.required_global()) {
            (Relation::False, _) => self.clause(&constraint.unless),
            (Relation::Sum { terms, lo, hi }, _) => self.range(&constraint.unless, terms, (*lo, *hi)),
            (Relation::NotEqual { terms, value }, _) => self.not_equal(&constraint.unless, terms, *value),
            (Relation::Product(vars), _) => self.product(*vars),
            (_, Some(Global::AllDifferent(global))) => self.all_different(&global.items),
            (_, Some(Global::Circuit(circuit))) => self.circuit(circuit),
            (_, Some(Global::Element(element))) => self.element(element),
            _ => None,
        }
    }

    fn count(&self, lits: &[Lit]) -> Option<Affine> {
        let mut count = Affine::default();
        for lit in lits {
            count.add(1, &self.columns.truth(lit)?);
        }
        Some(count)
    }

    fn clause(&mut self, lits: &[Lit]) -> Option<()> {
        if let Some(count) = self.count(lits) {
            let mut missing = Affine::new(1, []);
            missing.add(-1, &count);
            self.clauses.push(Row::at_most(missing, 0, &self.columns.bounds)?);
            return Some(());
        }
        // One literal may be an interval of an integer: that is a sum that holds unless one of the others does.
        let (linear, other): (Vec<Lit>, Vec<Lit>) =
            lits.iter().cloned().partition(|lit| self.columns.truth(lit).is_some());
        let [Lit { var, values }] = &other[..] else { return None };
        let values = values.intersection(self.flat.domain(*var));
        self.range(&linear, &Linear::from(*var).terms, (values.lo().into(), values.hi().into()))?;
        (values.intervals().len() == 1).then_some(())
    }

    fn range(&mut self, unless: &[Lit], terms: &[Term], (lo, hi): (i128, i128)) -> Option<()> {
        let sum = self.columns.sum(terms, 0)?;
        let escapes = self.count(unless)?;
        if lo == hi && unless.is_empty() {
            self.sums.push(Row { is_equation: true, ..Row::at_most(sum, hi, &self.columns.bounds)? });
            return Some(());
        }
        let [lower, upper] = sides((lo, hi), self.flat.bounds(terms));
        for (sign, side) in [(1, upper), (-1, lower)] {
            let Some(side) = side else { continue };
            let mut left = Affine::default();
            left.add(sign, &sum);
            left.add(sign * side.big_m, &escapes);
            let rows = if unless.is_empty() { &mut self.sums } else { &mut self.conditional };
            rows.push(Row::at_most(left, sign * side.bound, &self.columns.bounds)?);
        }
        Some(())
    }

    fn not_equal(&mut self, unless: &[Lit], terms: &[Term], value: i128) -> Option<()> {
        let [a, b] = terms else { return None };
        if [a, b].iter().any(|term| self.flat.domain(term.var).size() > 32) {
            return None;
        }
        for (weight, values) in a.classes(self.flat.domain(a.var)) {
            let rest = b.preimage(self.flat.domain(b.var), value - weight, value - weight);
            if !rest.is_empty() {
                let pair = [Lit { var: a.var, values }.negated(), Lit { var: b.var, values: rest }.negated()];
                self.clause(&[unless, &pair].concat())?;
            }
        }
        Some(())
    }

    /// McCormick's envelope, which is not exact.
    fn product(&mut self, [a, b, product]: [Var; 3]) -> Option<()> {
        let ends = |var: Var| [self.flat.domain(var).lo(), self.flat.domain(var).hi()].map(i128::from);
        for (a_side, a_end) in ends(a).into_iter().enumerate() {
            for (b_side, b_end) in ends(b).into_iter().enumerate() {
                let parts = [(1, &product.into()), (-b_end, &a.into()), (-a_end, &b.into())];
                let corner = -a_end * b_end;
                let range = if a_side == b_side { (corner, UNBOUNDED) } else { (-UNBOUNDED, corner) };
                self.range(&[], &Linear::sum(parts)?.terms, range)?;
            }
        }
        None
    }

    fn all_different(&mut self, items: &[Linear]) -> Option<()> {
        let is_listed = |term: &Term| self.columns.of(term.var).len() > 1 || self.flat.domain(term.var).size() <= 2;
        if !items.iter().all(|item| item.terms.len() <= 1 && item.terms.iter().all(is_listed)) {
            return None;
        }
        let supports = supports(self.flat, items);
        for (_, lits) in &supports {
            let row = Row::at_most(self.count(lits)?, 1, &self.columns.bounds)?;
            self.sums.push(Row { is_equation: supports.len() == items.len(), ..row });
        }
        Some(())
    }

    fn circuit(&mut self, circuit: &Circuit) -> Option<()> {
        self.all_different(&circuit.next)?;
        let places = circuit.next.len() as i128;
        let mut arcs = Vec::new();
        for (from, successor) in (1..).zip(&circuit.next) {
            let arc = |to: i128| successor.among(self.flat, [(to, to)]);
            self.clause(&[successor.among(self.flat, [(1, places)])])?;
            if !circuit.may_skip && places > 1 {
                self.clause(&[arc(from).negated()])?;
            }
            arcs.push((1..=places).map(|to| self.columns.truth(&arc(to))).collect::<Option<_>>()?);
        }
        self.circuits.push(Arcs(arcs));
        Some(())
    }

    /// The result lies within the bounds of the item that is picked, and is equal to it.
    fn element(&mut self, element: &Element) -> Option<()> {
        let cases = element.cases(self.flat);
        let result = self.columns.sum(&element.result.terms, element.result.constant)?;
        for sign in [1, -1] {
            let mut side = Affine::default();
            side.add(sign, &result);
            for (lit, item) in &cases {
                let (least, most) = item.bounds(self.flat);
                side.add(if sign > 0 { -most } else { least }, &self.columns.truth(lit)?);
            }
            self.sums.push(Row::at_most(side, 0, &self.columns.bounds)?);
        }
        for (lit, item) in &cases {
            let difference = Linear::sum([(1, item), (-1, &element.result)])?;
            self.range(&[lit.negated()], &difference.terms, (-difference.constant, -difference.constant))?;
        }
        Some(())
    }
}
