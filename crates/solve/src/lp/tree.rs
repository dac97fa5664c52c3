//! Branch and cut, in dives from the most promising nodes.
//!
//! A node is closed only by exact reasoning: a row that can't hold, a certificate, or values that break the model.

use super::branching::{Branch, PseudoCosts};
use super::certificate::Certificate;
use super::knapsacks;
use super::relaxation::{MOST_ROWS, Relaxation};
use super::rows::{Bounds, Row};
use super::simplex::Simplex;
use crate::solver::Guide;
use cmodel_encode::flat::{Flat, Linear, Lit};
use cmodel_work::{Context, Result, Stop, Ticks};
use std::rc::Rc;

/// The root's cuts end after so many rounds in which the bound has hardly risen.
const MOST_IDLE_ROUNDS: u32 = 4;
const MOST_ROWS_AT_ROOT: usize = 300;
const MOST_ROWS_AT_NODE: usize = 8;
/// How many columns without a record are tried out at one node.
const MOST_TRIED: usize = 4;
/// The stored numbers of all open nodes.
const MOST_STORED: usize = 4_000_000;
const FAILED: Stop = Stop::Exhausted("the linear relaxation could not be solved");

struct Node {
    bounds: Bounds,
    /// The parent's. `None` at a root that has not been solved.
    simplex: Option<Rc<Simplex>>,
    /// `None` at the root.
    branch: Option<Branch>,
    floor: i128,
    /// Its part of the whole tree, if every split were even.
    share: f64,
}

pub struct Tree {
    flat: Flat,
    cost: Linear,
    relaxation: Relaxation,
    /// The rows that come from the model. Cuts follow them.
    model_rows: usize,
    open: Vec<Node>,
    /// No solution that costs more is wanted.
    ceiling: i128,
    found: Option<Vec<i64>>,
    /// The root's latest certificate and point.
    root: Option<(Certificate, Vec<f64>)>,
    is_diving: bool,
    idle_rounds: u32,
    pseudo_costs: PseudoCosts,
    pub spent: Ticks,
    context: Context,
}

impl Tree {
    /// `None` if the model has no relaxation of a useful size.
    pub fn new(flat: Flat, cost: &Linear, context: &Context) -> Option<Tree> {
        let relaxation = Relaxation::new(&flat, cost)?;
        let bounds = relaxation.columns.bounds.clone();
        let (floor, ceiling) = cost.bounds(&flat);
        let terms: usize = relaxation.rows.all.iter().map(|row| 4 + row.terms.len()).sum();
        Some(Tree {
            flat,
            cost: cost.clone(),
            model_rows: relaxation.rows.all.len(),
            relaxation,
            pseudo_costs: PseudoCosts::new(bounds.len()),
            open: vec![Node { bounds, simplex: None, branch: None, floor, share: 1.0 }],
            ceiling,
            found: None,
            root: None,
            is_diving: true,
            idle_rounds: 0,
            spent: 40 * terms as Ticks,
            context: context.clone(),
        })
    }

    /// Whether every constraint has a linear form, and few need a large factor for it.
    pub fn is_faithful(&self) -> bool {
        self.relaxation.is_faithful
    }

    /// Roughly what solving the root takes, which can't be done in instalments.
    pub fn root_effort(&self) -> Ticks {
        self.relaxation.root_effort()
    }

    pub fn is_past_root(&self) -> bool {
        self.open.iter().all(|node| node.branch.is_some())
    }

    /// No solution within the ceiling costs less. It is past the ceiling once the search is over.
    pub fn dual_bound(&self) -> i128 {
        self.open.iter().map(|node| node.floor).fold(self.ceiling + 1, i128::min)
    }

    /// Roughly how much of the tree has been searched, from 0 to 1.
    pub fn progress(&self) -> f64 {
        1.0 - self.open.iter().map(|node| node.share).sum::<f64>()
    }

    /// What the root's certificate says of every solution that costs at most so much. That may be more than the
    /// ceiling, but no more than the model allows.
    pub fn implied(&self, most: i128) -> Vec<Lit> {
        let mut bounds = self.relaxation.columns.bounds.clone();
        for root in self.root.iter() {
            root.0.narrow(&mut bounds, most.min(self.cost.bounds(&self.flat).1));
        }
        self.relaxation.columns.literals(&bounds)
    }

    /// Whether a solution meets every row, the cuts included.
    #[cfg(feature = "conformance")]
    pub fn admits(&self, values: &[i64]) -> bool {
        let point = self.relaxation.columns.point(values);
        self.relaxation.rows.all.iter().all(|row| row.violation(&point) == 0.0)
    }

    pub fn guide(&self) -> Option<Guide> {
        self.root.as_ref().map(|(certificate, point)| self.relaxation.columns.guide(point, &certificate.reduced))
    }

    /// A dive goes on with the child that was added last. After it comes the node with the least floor, while there
    /// is room for a wide tree.
    fn next_node(&mut self, is_diving: bool) -> Option<Node> {
        let stored: usize = self.open.len() * self.open.last()?.simplex.as_ref().map_or(0, |simplex| simplex.size());
        if is_diving || 2 * stored > MOST_STORED || self.cost.terms.is_empty() {
            return self.open.pop();
        }
        self.open.retain(|node| node.floor <= self.ceiling);
        let objective = |node: &Node| node.simplex.as_ref().map_or(0.0, |simplex| simplex.objective());
        let best = (0..self.open.len())
            .rev()
            .min_by(|&a, &b| objective(&self.open[a]).total_cmp(&objective(&self.open[b])))?;
        Some(self.open.remove(best))
    }

    /// The best solution within the ceiling that it finds with this effort. The ceiling then lies below that.
    pub fn search(&mut self, ceiling: i128, effort: Ticks) -> Result<Option<Vec<i64>>> {
        self.ceiling = self.ceiling.min(ceiling);
        let limit = self.spent.saturating_add(effort);
        while self.spent < limit && !self.context.interrupt().is_raised() {
            let Some(node) = self.next_node(self.is_diving) else { break };
            let others = self.open.len();
            // A node that could not be worked on stays open, so that the floor stays true.
            let stub = Node { bounds: Vec::new(), simplex: None, ..node };
            if node.floor <= self.ceiling && self.expand(node).is_none() {
                self.open.push(stub);
                self.context.check_interrupt()?;
                return self.found.take().map(Some).ok_or(FAILED);
            }
            self.is_diving = self.open.len() > others;
        }
        Ok(self.found.take())
    }

    /// Closes the node, or puts what is left of it back. `None` if the floats failed.
    fn expand(&mut self, mut node: Node) -> Option<()> {
        if node.bounds.len() != self.relaxation.columns.bounds.len() {
            return None;
        }
        let changed = match node.branch {
            Some(branch) => {
                node.bounds[branch.column] = branch.bounds;
                vec![branch.column]
            }
            None => (0..node.bounds.len()).collect(),
        };
        if !self.propagate(&mut node.bounds, changed) {
            return Some(());
        }
        let mut simplex = match node.simplex.take() {
            Some(shared) => Rc::unwrap_or_clone(shared),
            None => self.solve_afresh(&Vec::from_iter(0..self.relaxation.eager), &node.bounds)?,
        };
        let before = simplex.objective();
        let mut branch = node.branch;
        loop {
            let is_open;
            (simplex, is_open) = self.bound(simplex, &mut node)?;
            if let Some(branch) = branch.take() {
                self.pseudo_costs.record(branch, self.capped(simplex.objective()) - before);
            }
            if !is_open {
                return Some(());
            }
            let rows = self.separate(&simplex, node.branch.is_none());
            if rows.is_empty() {
                return self.split(node, simplex);
            }
            if node.branch.is_none() {
                return self.cut_root(node, simplex, rows);
            }
            simplex = self.add_rows(simplex, &rows)?;
        }
    }

    fn solve_afresh(&mut self, rows: &[usize], bounds: &Bounds) -> Option<Simplex> {
        Simplex::new(&self.relaxation, rows, bounds, self.context.interrupt(), &mut self.spent)
    }

    /// The program's objective, but no more than it takes to close a node.
    fn capped(&self, objective: f64) -> f64 {
        objective.min((self.ceiling + 1) as f64 + self.relaxation.cost.most as f64)
    }

    fn propagate(&mut self, bounds: &mut Bounds, changed: Vec<usize>) -> bool {
        let mut work = 0;
        let is_possible = self.relaxation.rows.propagate(bounds, changed, &mut work);
        self.spent += 3 * work as Ticks;
        is_possible
    }

    /// Brings the program within the node's bounds, and narrows those by its certificate. False if that closes it.
    /// The program is told only of the bounds that its point breaks, since each costs a call.
    fn bound(&mut self, mut simplex: Simplex, node: &mut Node) -> Option<(Simplex, bool)> {
        let mut is_narrowed = false;
        for _ in 0..=4 * node.bounds.len() + 4 {
            let point = simplex.point();
            let excess = |column: usize| {
                (node.bounds[column].0 as f64 - point[column]).max(point[column] - node.bounds[column].1 as f64)
            };
            let worst = (0..point.len())
                .filter(|&column| excess(column) > 1e-5)
                .max_by(|&a, &b| excess(a).total_cmp(&excess(b)));
            let seems_closed = simplex.objective() > self.ceiling as f64 + self.relaxation.cost.most as f64 + 1e-6;
            if worst.is_none() || seems_closed {
                let certificate = Certificate::new(&self.relaxation, &simplex.multipliers());
                self.spent += 2 * simplex.size() as Ticks;
                node.floor = node.floor.max(certificate.floor(&node.bounds));
                if node.floor > self.ceiling {
                    return Some((simplex, false));
                }
                if worst.is_none() {
                    let changed =
                        if is_narrowed { Vec::new() } else { certificate.narrow(&mut node.bounds, self.ceiling) };
                    if node.branch.is_none() {
                        self.root = Some((certificate, point));
                    }
                    if changed.is_empty() {
                        return Some((simplex, true));
                    } else if !self.propagate(&mut node.bounds, changed) {
                        return Some((simplex, false));
                    }
                    is_narrowed = true;
                }
            }
            if let Some(column) = worst {
                simplex = simplex.with_bounds(column, node.bounds[column], &mut self.spent)?;
            }
            self.context.check_interrupt().ok()?;
        }
        None
    }

    /// The positions of the rows that the point violates most: known ones, or else new cuts.
    fn separate(&mut self, simplex: &Simplex, is_root: bool) -> Vec<usize> {
        let point = simplex.point();
        let relaxation = &mut self.relaxation;
        if simplex.breaks_inequalities() || simplex.row_count() > 2 * MOST_ROWS {
            return Vec::new();
        }
        let bounds = &relaxation.columns.bounds;
        let mut cuts: Vec<Row> = relaxation.circuits.iter().flat_map(|arcs| arcs.cuts(&point, bounds)).collect();
        self.spent += relaxation.circuits.iter().map(|arcs| (arcs.0.len() as Ticks).pow(3)).sum::<Ticks>();
        if is_root && self.idle_rounds < MOST_IDLE_ROUNDS {
            let rows = &relaxation.rows.all[relaxation.choices..relaxation.eager];
            cuts.extend(rows.iter().flat_map(|row| knapsacks::cuts(row, &point, bounds)));
            self.spent += 50 * simplex.size() as Ticks;
        }
        for cut in cuts {
            if !relaxation.rows.all[self.model_rows..].contains(&cut) {
                relaxation.rows.push(cut);
            }
        }
        let lazy = relaxation.rows.all.iter().enumerate().skip(relaxation.eager);
        self.spent += lazy.clone().map(|(_, row)| 2 + row.terms.len() as Ticks).sum::<Ticks>();
        let mut violated: Vec<(f64, usize)> =
            lazy.map(|(at, row)| (row.violation(&point), at)).filter(|pair| pair.0 > 1e-4).collect();
        violated.sort_by(|a, b| b.0.total_cmp(&a.0));
        violated
            .into_iter()
            .map(|pair| pair.1)
            .take(if is_root { MOST_ROWS_AT_ROOT } else { MOST_ROWS_AT_NODE })
            .collect()
    }

    fn add_rows(&mut self, mut simplex: Simplex, rows: &[usize]) -> Option<Simplex> {
        for &at in rows {
            self.context.check_interrupt().ok()?;
            if self.relaxation.rows.all[at].violation(&simplex.point()) > 1e-4 {
                simplex = simplex.with_row(at, &self.relaxation.rows.all[at], &mut self.spent)?;
            }
        }
        Some(simplex)
    }

    /// One round of cuts. Rows can only be added one at a time, so for many it is quicker to start afresh.
    fn cut_root(&mut self, node: Node, simplex: Simplex, rows: Vec<usize>) -> Option<()> {
        let before = simplex.objective();
        let simplex = if rows.len() > 20 + simplex.row_count() / 8 {
            self.solve_afresh(&[simplex.own_rows(), rows].concat(), &node.bounds)?
        } else {
            self.add_rows(simplex, &rows)?
        };
        let gap = (self.capped(f64::INFINITY) - before).min(1.0 + before.abs() / 20.0);
        self.idle_rounds += u32::from(simplex.objective() - before <= gap / 100.0);
        self.open.push(Node { simplex: Some(Rc::new(simplex)), ..node });
        Some(())
    }

    fn split(&mut self, node: Node, simplex: Simplex) -> Option<()> {
        let point = simplex.point();
        let mut candidates = self.pseudo_costs.candidates(&point, &node.bounds);
        let untried = candidates.iter().filter(|split| !self.pseudo_costs.is_reliable(split[0].column));
        let untried: Vec<Branch> =
            untried.take(if self.cost.terms.len() > 1 { MOST_TRIED } else { 0 }).flatten().copied().collect();
        for branch in untried {
            let tried = simplex.clone().with_bounds(branch.column, branch.bounds, &mut self.spent);
            let objective = self.capped(tried.map_or(f64::INFINITY, |tried| tried.objective()));
            self.pseudo_costs.record(branch, objective - simplex.objective());
        }
        candidates.sort_by(|a, b| self.pseudo_costs.score(b).total_cmp(&self.pseudo_costs.score(a)));
        let Some(mut split) = candidates.first().copied().or_else(|| self.check(&node, &point)) else {
            return Some(());
        };
        // The last is taken first. Going up fixes more, so that is the way to go unless the value is near the lower side.
        if split[0].distance < 0.3 {
            split.reverse();
        }
        if self.open.len() * (simplex.size() + node.bounds.len()) > MOST_STORED {
            return None;
        }
        self.spent += 4 * simplex.size() as Ticks;
        let simplex = Some(Rc::new(simplex));
        let child = |branch| Node {
            bounds: node.bounds.clone(),
            simplex: simplex.clone(),
            branch: Some(branch),
            share: node.share / 2.0,
            ..node
        };
        self.open.extend(split.map(child));
        Some(())
    }

    /// At a whole point: keeps it if it is a solution, and gives a split unless nothing better is left in the node.
    fn check(&mut self, node: &Node, point: &[f64]) -> Option<[Branch; 2]> {
        let whole: Vec<i64> =
            point.iter().zip(&node.bounds).map(|(value, &(lo, hi))| (value.round() as i64).clamp(lo, hi)).collect();
        let columns = &self.relaxation.columns;
        let flat = &self.flat;
        let values = columns.values(&whole);
        self.spent += 20 * flat.constraints.len() as Ticks;
        let in_gap = flat.all_vars().find(|&var| !flat.domain(var).contains(values[var.index()]));
        let broken = flat.constraints.iter().find(|constraint| !constraint.holds(&values));
        let cost = self.cost.value(&values);
        if in_gap.is_none() && broken.is_none() && cost <= self.ceiling {
            self.ceiling = cost - 1;
            self.found = Some(values);
        }
        if node.floor > self.ceiling {
            return None;
        }
        let at_fault = in_gap.into_iter().chain(broken.into_iter().flat_map(|constraint| constraint.vars()));
        let width = |column: &usize| node.bounds[*column].1 - node.bounds[*column].0;
        let open = at_fault.flat_map(|var| columns.of(var)).filter(|column| width(column) > 0);
        let column = match open.min_by_key(|column| (width(column), whole[*column] == 0)) {
            None if in_gap.is_some() || broken.is_some() => return None,
            column => column.or_else(|| (0..whole.len()).find(|column| width(column) > 0))?,
        };
        Some(Branch::around(column, whole[column] as f64, &node.bounds))
    }
}
