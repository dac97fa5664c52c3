//! How much work a sweep in some order may take, and what makes it so.

use crate::network::{Network, Shape};
use crate::parts::Part;
use crate::sums::{Positions, positions, stages};
use cmodel_encode::flat::{Constraint, Flat, Relation, Var};
use rustc_hash::FxHashMap;

/// A constraint about a graph: its shape, and the variables that meet at each of its nodes.
struct Outline {
    shape: Shape,
    neighbourhoods: Vec<Vec<Var>>,
}

pub struct Estimator<'a> {
    flat: &'a Flat,
    /// With an outline for those about a graph.
    constraints: Vec<(&'a Constraint, Option<Outline>)>,
}

/// Between two levels, a state needs about so many bits for a constraint.
struct Stretch {
    from: usize,
    to: usize,
    bits: f64,
}

/// The logarithm of a sum, from the logarithms of its terms.
pub fn log_sum(a: f64, b: f64) -> f64 {
    a.max(b) + (1.0 + (-(a - b).abs()).exp2()).log2()
}

impl<'a> Estimator<'a> {
    pub fn new(flat: &'a Flat, part: &Part<'a>) -> Self {
        let outline =
            |(network, _): (Network, _)| Outline { shape: network.shape, neighbourhoods: network.neighbourhoods() };
        let constraints = part.constraints.iter().map(|&c| (c, Network::of(flat, c).map(outline))).collect();
        Estimator { flat, constraints }
    }

    /// The sets of variables that are best kept close together.
    pub fn scopes(&self) -> impl Iterator<Item = Vec<Var>> {
        self.constraints.iter().flat_map(|(constraint, outline)| match outline {
            Some(outline) => outline.neighbourhoods.clone(),
            None => vec![constraint.vars().collect()],
        })
    }

    fn bits(&self, var: Var) -> f64 {
        (self.flat.domain(var).size() as f64).log2()
    }

    fn stretches(&self, at: usize, order: &[Var], places: &Positions, each: &mut impl FnMut(Stretch)) {
        let (constraint, outline) = &self.constraints[at];
        if let Some(outline) = outline {
            return outline.stretches(places, each);
        }
        for (seen, pair) in (1..).zip(stages(self.flat, constraint, places).windows(2)) {
            let bits = match &constraint.relation {
                Relation::Global(_) => {
                    let items = constraint.basic_global().len();
                    let each = self.bits(order[pair[0].level]);
                    each.exp2().min(seen.min(items.saturating_sub(seen)) as f64 * each)
                }
                _ => ((pair[0].width() + 2 * i128::from(!constraint.unless.is_empty())).max(1) as f64).log2(),
            };
            each(Stretch { from: pair[0].level, to: pair[1].level, bits });
        }
    }

    /// The logarithm of each layer's width. A layer has no more states than its open constraints can tell apart, and
    /// no more than the variables that they have seen have assignments.
    fn widths(&self, order: &[Var]) -> Vec<f64> {
        let places = positions(order);
        let mut by_rules = vec![0.0; order.len() + 1];
        let mut by_vars = vec![0.0; order.len() + 1];
        let mut needed_until: Vec<usize> = (0..order.len()).collect();
        for (at, (constraint, outline)) in self.constraints.iter().enumerate() {
            let last = constraint.vars().map(|var| places[&var]).max().unwrap_or(0);
            self.stretches(at, order, &places, &mut |Stretch { from, to, bits }| {
                by_rules[from] += bits;
                by_rules[to] -= bits;
                if outline.is_some() {
                    by_vars[from] += bits;
                    by_vars[to] -= bits;
                } else {
                    needed_until[from] = needed_until[from].max(last);
                }
            });
        }
        for (level, &until) in needed_until.iter().enumerate() {
            by_vars[level] += self.bits(order[level]);
            by_vars[until] -= self.bits(order[level]);
        }
        let mut rules = 0.0f64;
        let mut vars = 0.0f64;
        let width = |level: usize| {
            rules += by_rules[level];
            vars += by_vars[level];
            // Neither bound is tight, so the larger one counts for a little too.
            0.9 * rules.min(vars) + 0.1 * rules.max(vars)
        };
        (0..order.len()).map(width).collect()
    }

    /// The logarithm of the sum of the layers' widths.
    pub fn log_work(&self, order: &[Var]) -> f64 {
        self.widths(order).into_iter().fold(0.0, log_sum)
    }

    /// What is open at the widest layer, in the user's words.
    pub fn bottleneck(&self, order: &[Var]) -> String {
        let places = positions(order);
        let widths = self.widths(order);
        let widest = (0..order.len()).max_by(|&a, &b| widths[a].total_cmp(&widths[b])).unwrap_or(0);
        // The instances of a rule share its place in the file.
        let mut rules = FxHashMap::<_, (f64, usize, &str)>::default();
        for (at, (constraint, _)) in self.constraints.iter().enumerate() {
            let origin = &self.flat.origins[constraint.origin as usize];
            self.stretches(at, order, &places, &mut |Stretch { from, to, bits }| {
                if (from..to).contains(&widest) {
                    let rule = rules.entry(origin.span).or_insert((0.0, 0, &origin.title));
                    rule.0 += bits;
                    rule.1 += 1;
                }
            });
        }
        let open: usize = rules.values().map(|rule| rule.1).sum();
        let (_, most, title) = rules.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        format!("the best order found has {open} constraints or nodes open at once, {most} of them from `{title}`")
    }
}

impl Outline {
    /// The figures are the growth rates on a grid: Motzkin's numbers for loops, and Catalan's for partitions.
    fn stretches(&self, places: &Positions, each: &mut impl FnMut(Stretch)) {
        for vars in &self.neighbourhoods {
            let mut levels: Vec<usize> = vars.iter().map(|var| places[var]).collect();
            levels.sort_unstable();
            for (seen, pair) in (1..).zip(levels.windows(2)) {
                let bits = match self.shape {
                    Shape::Loop { .. } if seen == 1 || seen + 1 == levels.len() => 1.5,
                    Shape::Loop { .. } | Shape::Forest => 2.0,
                    Shape::ConnectedEdges => 2.3,
                    Shape::ConnectedNodes => 1.4,
                };
                each(Stretch { from: pair[0], to: pair[1], bits });
            }
        }
    }
}
