//! Takes a model's rules apart into what a person applies at one go, each part with the [filter](super::filter) that fits it.

use super::filter::{Filter, Takers};
use super::graphs::{Demand, GraphFilter};
use super::ranges::RangeFilter;
use super::slots::{Flag, Term};
use super::unknowns::{Ranks, Unknowns};
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Exprs, Scheduler};
use cmodel_model::graph::{Graph, Property};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Model;
use cmodel_results::{Aspect, Ground, Unknown};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

/// Of a table's unknowns together.
const MOST_ASSIGNMENTS: usize = 4096;
/// A person does not go through the combinations of more unknowns.
const MOST_COMBINED: usize = 16;
/// A larger condition of no known form is left to the solver.
const MOST_OPERATIONS: usize = 600;

pub struct Part {
    pub ground: Ground,
    /// The place of the unknown in each slot.
    pub scope: Vec<usize>,
    pub filter: Rc<Filter>,
}

impl Part {
    pub fn sets(&self, all: &[Ranks]) -> Vec<Ranks> {
        self.scope.iter().map(|&place| all[place]).collect()
    }
}

/// `stated` are the constraints that only give a clue, which a walk takes as a fact.
pub fn parts(model: &Model, unknowns: &Unknowns, stated: &BTreeSet<usize>) -> Vec<Part> {
    let mut splitter = Splitter {
        exprs: &model.exprs,
        unknowns,
        evaluator: Evaluator::new(&model.exprs),
        scheduler: Scheduler::new(&model.exprs),
        cells: unknowns.entries.iter().map(|entry| entry.values[entry.solved]).collect(),
        rule: None,
        parts: Vec::new(),
    };
    for (rule, constraint) in model.constraints.iter().enumerate().filter(|(rule, _)| !stated.contains(rule)) {
        let first = splitter.parts.len();
        splitter.rule = Some(rule);
        splitter.split(constraint.expr);
        let combined = combinations(&splitter.parts[first..]);
        splitter.parts.extend(combined);
    }
    splitter.rule = None;
    for (place, entry) in unknowns.entries.iter().enumerate() {
        if matches!(entry.unknown, Unknown::Shown(_)) {
            splitter.definition(place);
        }
    }
    splitter.parts
}

/// The search through a rule's combinations, where that can find more than its parts do.
fn combinations(parts: &[Part]) -> Option<Part> {
    let scope = Vec::from_iter(BTreeSet::from_iter(parts.iter().flat_map(|part| part.scope.iter().copied())));
    let is_exact = |part: &Part| match &*part.filter {
        Filter::Table(_) | Filter::Runs { .. } => true,
        Filter::Sum { terms, .. } => {
            terms.iter().all(|term| term.by_rank.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1))
        }
        _ => false,
    };
    let has_graph = parts.iter().any(|part| matches!(*part.filter, Filter::Graph(_)));
    let overlaps = parts.iter().map(|part| part.scope.len()).sum::<usize>() > scope.len();
    (!has_graph && (2..=MOST_COMBINED).contains(&scope.len()) && (overlaps || !parts.iter().all(is_exact)))
        .then_some(())?;
    let slots = |part: &Part| part.scope.iter().map(|place| scope.partition_point(|own| own < place)).collect();
    let filters = parts.iter().map(|part| (part.filter.clone(), slots(part))).collect();
    let ground = Ground { aspect: Aspect::Combinations, ..parts[0].ground };
    Some(Part { ground, filter: Filter::Combinations(filters).into(), scope })
}

/// The places of a part's unknowns, as they are given slots.
#[derive(Default)]
struct Scope {
    places: Vec<usize>,
    slots: BTreeMap<usize, usize>,
}

impl Scope {
    fn slot(&mut self, place: usize) -> usize {
        *self.slots.entry(place).or_insert_with(|| {
            self.places.push(place);
            self.places.len() - 1
        })
    }
}

/// A function of one unknown, by its place. A constant is one of any unknown.
struct Unary {
    place: Option<usize>,
    by_rank: Vec<i64>,
}

struct Splitter<'a> {
    exprs: &'a Exprs,
    unknowns: &'a Unknowns,
    evaluator: Evaluator<'a>,
    scheduler: Scheduler<'a>,
    cells: Vec<i64>,
    rule: Option<usize>,
    parts: Vec<Part>,
}

impl Splitter<'_> {
    fn add(&mut self, aspect: Aspect, scope: &[usize], filter: Filter) {
        if !scope.is_empty() {
            self.parts.push(Part {
                ground: Ground { rule: self.rule, aspect },
                scope: scope.to_vec(),
                filter: filter.into(),
            });
        }
    }

    fn open_cells(&mut self, expr: Expr) -> Vec<usize> {
        let cells = self.scheduler.cells([expr]);
        cells.into_iter().filter(|&cell| !self.unknowns.entries[cell].is_constant()).collect()
    }

    fn split(&mut self, expr: Expr) {
        let mut pending = vec![expr];
        let mut seen = BTreeSet::new();
        while let Some(expr) = pending.pop() {
            let node = &self.exprs[expr];
            if !seen.insert(expr) {
                continue;
            } else if node.op == Op::All && !node.partial_args {
                pending.extend(node.args.iter().rev());
                continue;
            }
            let known = match &node.op {
                Op::AllDifferent => self.all_different(&node.args),
                Op::Subgraph(graph, property) => self.subgraph(graph, *property, &node.args),
                Op::Runs(lengths) => self.runs(lengths, &node.args),
                _ => self.link(expr).or_else(|| self.region_size(expr)).or_else(|| self.sum(expr)),
            };
            known.or_else(|| self.table(expr, Aspect::Whole)).unwrap_or_else(|| self.ranges(expr));
        }
    }

    fn unary(&mut self, expr: Expr) -> Option<Unary> {
        let place = match self.open_cells(expr)[..] {
            [] => None,
            [cell] if !self.unknowns.entries[cell].is_wide => Some(cell),
            _ => return None,
        };
        let schedule = self.scheduler.schedule([expr]);
        let entry = &self.unknowns.entries[place.unwrap_or(0)];
        let value = |&value: &i64| {
            self.cells[place.unwrap_or(0)] = value;
            self.evaluator.run(&schedule, &self.cells);
            self.evaluator.value(expr)
        };
        Some(Unary { place, by_rank: entry.values.iter().map(value).collect::<Option<_>>()? })
    }

    fn terms(&mut self, exprs: &[Expr], scope: &mut Scope) -> Option<Vec<Term>> {
        let unaries = exprs.iter().map(|&expr| self.unary(expr)).collect::<Option<Vec<Unary>>>()?;
        let any = unaries.iter().find_map(|unary| unary.place)?;
        let ranks = self.unknowns.entries[any].values.len();
        let term = |unary: Unary| match unary.place {
            Some(place) => Term { slot: scope.slot(place), by_rank: unary.by_rank },
            None => Term { slot: scope.slot(any), by_rank: vec![unary.by_rank[0]; ranks] },
        };
        Some(unaries.into_iter().map(term).collect())
    }

    fn flags(&mut self, exprs: &[Expr], scope: &mut Scope) -> Option<Vec<Flag>> {
        Some(self.terms(exprs, scope)?.iter().map(|term| flag_where(term, |value| value != 0)).collect())
    }

    fn all_different(&mut self, members: &[Expr]) -> Option<()> {
        let mut scope = Scope::default();
        let terms = self.terms(members, &mut scope)?;
        let values = BTreeSet::from_iter(terms.iter().flat_map(|term| term.by_rank.iter().copied()));
        let takers = |&value: &i64| {
            let flags = terms.iter().map(|term| flag_where(term, |own| own == value));
            Takers::from_iter(flags.filter(|flag| flag.true_for != 0))
        };
        self.add(Aspect::Once, &scope.places, Filter::Once(values.iter().map(takers).collect()));
        for value in values.iter().filter(|_| values.len() == terms.len()) {
            self.add(Aspect::Somewhere(*value), &scope.places, Filter::Somewhere(takers(value)));
        }
        Some(())
    }

    fn runs(&mut self, lengths: &[i64], cells: &[Expr]) -> Option<()> {
        let mut scope = Scope::default();
        let flags = self.flags(cells, &mut scope)?;
        let length = |&length: &i64| usize::try_from(length).ok().filter(|length| (1..=cells.len()).contains(length));
        let lengths = lengths.iter().map(length).collect::<Option<_>>()?;
        self.add(Aspect::Whole, &scope.places, Filter::Runs { flags, lengths });
        Some(())
    }

    fn subgraph(&mut self, graph: &Arc<Graph>, property: Property, chosen: &[Expr]) -> Option<()> {
        let mut scope = Scope::default();
        let flags = self.flags(chosen, &mut scope)?;
        let (cycle, reach) = match property {
            Property::Loop => (Some(true), Some(Demand::EdgesReach(Vec::new()))),
            Property::Path([from, to]) if from == to => return None,
            Property::Path(ends) => (Some(false), Some(Demand::EdgesReach(ends.to_vec()))),
            Property::Acyclic => (Some(false), None),
            Property::ConnectedEdges => (None, Some(Demand::EdgesReach(Vec::new()))),
            Property::ConnectedNodes => (None, Some(Demand::NodesReach)),
        };
        if matches!(property, Property::Loop | Property::Path(_)) {
            for (node, edges) in graph.incidence().iter().enumerate() {
                let is_end = matches!(property, Property::Path(ends) if ends.contains(&node));
                let edges =
                    Vec::from_iter(edges.iter().map(|&edge| (scope.places[flags[edge].slot], flags[edge].true_for)));
                self.degree(&edges, if is_end { &[1] } else { &[0, 2] });
            }
        }
        let cycle = cycle.map(|allows_one| (Aspect::Cycle, Demand::NoCycle { allows_one }));
        for (aspect, demand) in cycle.into_iter().chain(reach.map(|demand| (Aspect::Reach, demand))) {
            self.add(
                aspect,
                &scope.places,
                Filter::Graph(GraphFilter { graph: graph.clone(), flags: flags.clone(), demand }),
            );
        }
        Some(())
    }

    /// Each edge is a place, and the ranks for which it is chosen.
    fn degree(&mut self, edges: &[(usize, Ranks)], allowed: &[usize]) {
        let mut scope = Scope::default();
        let flags = Vec::from_iter(edges.iter().map(|&(place, true_for)| Flag { slot: scope.slot(place), true_for }));
        let degree = |ranks: &[u8]| flags.iter().filter(|flag| flag.true_for >> ranks[flag.slot] & 1 == 1).count();
        if let Some(rows) = rows(self.unknowns, &scope.places, |ranks| allowed.contains(&degree(ranks))) {
            self.add(Aspect::Degree, &scope.places, Filter::Table(rows));
        }
    }

    /// One part for each value that the region's root can have.
    fn region_size(&mut self, expr: Expr) -> Option<()> {
        let exprs = self.exprs;
        let (&Op::Compare(Comparison::Equal), &[region, size]) = (&exprs[expr].op, &exprs[expr].args[..]) else {
            return None;
        };
        let (&Op::RegionSize { columns, root }, &Op::Const(size)) = (&exprs[region].op, &exprs[size].op) else {
            return None;
        };
        let size = usize::try_from(size).ok()?;
        let mut scope = Scope::default();
        let cells = self.terms(&exprs[region].args, &mut scope)?;
        let graph = Arc::new(Graph::grid(cells.len() / columns, columns));
        for value in BTreeSet::from_iter(cells[root].by_rank.iter().copied()) {
            let flags = cells.iter().map(|cell| flag_where(cell, |own| own == value)).collect();
            let filter = GraphFilter { graph: graph.clone(), flags, demand: Demand::RegionSize { root, size } };
            self.add(Aspect::Whole, &scope.places, Filter::Graph(filter));
        }
        Some(())
    }

    fn link(&mut self, expr: Expr) -> Option<()> {
        let node = &self.exprs[expr];
        let is_plain = |&arg: &Expr| matches!(self.exprs[arg].op, Op::Cell(_));
        let is_equation = matches!(node.op, Op::Compare(Comparison::Equal) | Op::AllEqual);
        (is_equation && node.args.iter().all(is_plain)).then(|| self.table(expr, Aspect::Link))?
    }

    /// A bound on a sum of functions of single unknowns. A disjunction is one too.
    fn sum(&mut self, expr: Expr) -> Option<()> {
        const UNBOUNDED: i128 = 1 << 100;
        let node = &self.exprs[expr];
        let difference = || vec![(1, node.args[0]), (-1, node.args[1])];
        let (mut pending, lo, hi) = match &node.op {
            Op::Any => (node.args.iter().map(|&arg| (1, arg)).collect(), 1, UNBOUNDED),
            Op::Compare(Comparison::Equal) => (difference(), 0, 0),
            Op::Compare(Comparison::Less) => (difference(), -UNBOUNDED, -1),
            Op::Compare(Comparison::AtMost) => (difference(), -UNBOUNDED, 0),
            Op::Within(values) if values.intervals().len() == 1 => {
                (vec![(1, node.args[0])], values.lo().into(), values.hi().into())
            }
            _ => return None,
        };
        let mut constant = 0;
        let mut totals = BTreeMap::<usize, Vec<i64>>::new();
        let mut room = 100 * MOST_OPERATIONS;
        while let Some((factor, expr)) = pending.pop() {
            room = room.checked_sub(1)?;
            let node = &self.exprs[expr];
            let unaries = match (&node.op, node.args.first().map(|&first| &self.exprs[first].op)) {
                (Op::Sum(factors), _) => {
                    let scaled =
                        factors.iter().zip(&node.args).map(|(own, &arg)| Some((own.checked_mul(factor)?, arg)));
                    pending.extend(scaled.collect::<Option<Vec<_>>>()?);
                    continue;
                }
                (Op::Count, Some(&Op::Const(counted))) => {
                    let items = node.args[1..].iter().map(|&item| self.unary(item)).collect::<Option<Vec<Unary>>>()?;
                    let matches = |item: &Unary| item.by_rank.iter().map(|&value| (value == counted).into()).collect();
                    items.iter().map(|item| Unary { place: item.place, by_rank: matches(item) }).collect()
                }
                _ => vec![self.unary(expr)?],
            };
            for Unary { place, by_rank } in unaries {
                let Some(place) = place else {
                    constant += i128::from(factor.checked_mul(by_rank[0])?);
                    continue;
                };
                for (total, value) in
                    totals.entry(place).or_insert_with(|| vec![0; by_rank.len()]).iter_mut().zip(&by_rank)
                {
                    *total = total.checked_add(value.checked_mul(factor)?)?;
                }
            }
        }
        let scope: Vec<usize> = totals.keys().copied().collect();
        let terms = totals.into_values().enumerate().map(|(slot, by_rank)| Term { slot, by_rank }).collect();
        self.add(Aspect::Whole, &scope, Filter::Sum { terms, lo: lo - constant, hi: hi - constant });
        Some(())
    }

    fn table(&mut self, expr: Expr, aspect: Aspect) -> Option<()> {
        let scope = self.open_cells(expr);
        let rows = self.rows_where(expr, &scope, |value, _| value.is_some_and(|value| value != 0))?;
        self.add(aspect, &scope, Filter::Table(rows));
        Some(())
    }

    /// Ties a shown value that is not a cell to the cells that it is worked out from.
    fn definition(&mut self, place: usize) {
        let entry = &self.unknowns.entries[place];
        let scope = [vec![place], self.open_cells(entry.expr)].concat();
        if let Some(rows) =
            self.rows_where(entry.expr, &scope, |value, ranks| value == Some(entry.values[ranks[0] as usize]))
        {
            self.add(Aspect::Link, &scope, Filter::Table(rows));
        }
    }

    fn rows_where(
        &mut self,
        expr: Expr,
        scope: &[usize],
        test: impl Fn(Option<i64>, &[u8]) -> bool,
    ) -> Option<Vec<u8>> {
        let schedule = self.scheduler.schedule([expr]);
        rows(self.unknowns, scope, |ranks| {
            for (&place, &rank) in scope.iter().zip(ranks) {
                self.cells[place] = self.unknowns.entries[place].values[rank as usize];
            }
            self.evaluator.run(&schedule, &self.cells);
            test(self.evaluator.value(expr), ranks)
        })
    }

    fn ranges(&mut self, expr: Expr) {
        let schedule = self.scheduler.schedule([expr]);
        if schedule.len() <= MOST_OPERATIONS {
            let mut scope = Scope::default();
            let filter = RangeFilter::new(self.exprs, &schedule, |cell| {
                (scope.slot(cell), self.unknowns.entries[cell].values.clone())
            });
            self.add(Aspect::Whole, &scope.places, Filter::Ranges(filter));
        }
    }
}

fn flag_where(term: &Term, test: impl Fn(i64) -> bool) -> Flag {
    Flag { slot: term.slot, true_for: term.ranks_where(test) }
}

/// The combinations of ranks that pass a test. `None` if there are too many to try.
fn rows(unknowns: &Unknowns, scope: &[usize], mut test: impl FnMut(&[u8]) -> bool) -> Option<Vec<u8>> {
    let size =
        |&place: &usize| Some(&unknowns.entries[place]).filter(|entry| !entry.is_wide).map(|entry| entry.values.len());
    let sizes = scope.iter().map(size).collect::<Option<Vec<usize>>>()?;
    let all = sizes.iter().try_fold(1, |all: usize, &size| Some(all * size).filter(|&all| all <= MOST_ASSIGNMENTS))?;
    let mut rows = Vec::new();
    let mut ranks = vec![0; scope.len()];
    for mut number in 0..all {
        for (rank, size) in ranks.iter_mut().zip(&sizes) {
            *rank = (number % size) as u8;
            number /= size;
        }
        if test(&ranks) {
            rows.extend(&ranks);
        }
    }
    Some(rows)
}
