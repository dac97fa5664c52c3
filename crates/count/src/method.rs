//! Chooses how a part is compiled, from estimates of the work.

use crate::budget::{Budget, Result};
use crate::distribution::Distribution;
use crate::intervals::Chain;
use crate::order::{self, Order};
use crate::parts::Part;
use crate::structure::{Drawer, Structure};
use crate::sweep::{Stream, Sweep};
use crate::tree::{Elimination, Tree};
use cmodel_encode::flat::{Constraint, Flat, Relation, Term, UNBOUNDED, Var};
use cmodel_work::Ticks;
use cmodel_work::random::Random;
use num_bigint::BigUint;

/// An edge of a tree costs about two to this power edges of a sweep.
const TREE_HANDICAP: f64 = 3.0;
/// A tree of up to two to this power edges is built whatever the effort, at about so many ticks for each.
const SURE_TREE: f64 = 19.0;
const TICKS_PER_TREE_EDGE: Ticks = 100;
/// A sweep that may take over two to this power states says what makes it so wide, in case it is stopped.
const WORTH_A_WORD: f64 = 22.0;
/// A [`Preference`] gives way where it would take much more than two to this power edges.
const MOST_FORCED_WORK: f64 = 18.0;
/// Past this span, the weights of a sum don't fit a word.
const WIDEST_MEASURE: i128 = 1 << 61;

/// Overrides the choice of method, so that tests can play the methods off against each other on small models.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Preference {
    #[default]
    Fastest,
    /// A tree wherever there is a small one.
    Tree,
    /// A sweep in the best order, with a search for symmetries however narrow it is.
    Sweep,
    /// A sweep in an order that is drawn from this seed.
    Shuffled(u64),
}

/// A count that has been made, or begun.
pub enum Started {
    Counted(Distribution),
    Streaming(Stream),
}

pub struct Method<'a> {
    flat: &'a Flat,
    part: &'a Part<'a>,
    order: Order,
    preference: Preference,
}

impl<'a> Method<'a> {
    pub fn new(flat: &'a Flat, part: &'a Part<'a>, preference: Preference) -> Self {
        let mut order = order::best(flat, part, preference == Preference::Sweep);
        let bits = || part.vars.iter().map(|&var| (flat.domain(var).size() as f64).log2()).sum::<f64>();
        if let Preference::Shuffled(seed) = preference
            && bits() < 1.5 * MOST_FORCED_WORK
        {
            let mut random = Random::new(seed);
            order.vars.sort_by_cached_key(|_| random.below(&u32::MAX.into()));
        }
        Method { flat, part, order, preference }
    }

    fn sweep(&self, distinct: bool, budget: &Budget) -> Sweep<'a> {
        if self.order.log_work > WORTH_A_WORD {
            budget.context.progress.obstacle(Some(order::bottleneck(self.flat, self.part, &self.order.vars)));
        }
        let is_wide = self.order.is_wide() || self.preference != Preference::Fastest;
        Sweep::new(self.flat, self.part, self.order.vars.clone(), distinct, is_wide)
    }

    /// A tree for these of the part's constraints, if it promises less work than the sweep.
    fn tree(
        &self,
        constraints: &[&Constraint],
        distinct: bool,
        to_beat: f64,
        budget: &mut Budget,
    ) -> Result<Option<Tree>> {
        let most_work = match self.preference {
            Preference::Fastest if self.order.is_wide() => to_beat - TREE_HANDICAP,
            Preference::Tree => MOST_FORCED_WORK,
            _ => return Ok(None),
        };
        let projects = distinct && self.part.has_hidden(self.flat);
        let elimination = Elimination::new(self.flat, (&self.part.vars, constraints), projects, most_work, budget)?;
        let Some(elimination) = elimination.filter(|found| found.log_work < most_work) else { return Ok(None) };
        if elimination.log_work < SURE_TREE {
            budget.allow(TICKS_PER_TREE_EDGE * elimination.log_work.exp2() as Ticks);
        }
        let widest = elimination.buckets.iter().map(|bucket| bucket.context.len()).max().unwrap_or(0);
        budget.context.progress.note("tree decomposition", format!("width {widest}"));
        Tree::new(self.flat, &elimination, projects, budget).map(Some)
    }

    fn whole_tree(&self, distinct: bool, budget: &mut Budget) -> Result<Option<Tree>> {
        self.tree(&self.part.constraints, distinct, self.order.log_work, budget)
    }

    /// With `distinct`, the solutions differ in their shown values.
    pub fn compile<T>(
        &self,
        distinct: bool,
        budget: &mut Budget,
        mut work: impl FnMut(Box<dyn Structure>, &mut Budget) -> Result<T>,
    ) -> Result<T> {
        match self.whole_tree(distinct, budget)? {
            Some(tree) => work(Box::new(tree), budget),
            None => {
                self.sweep(distinct, budget).with_fallback(budget, |sweep, budget| work(sweep.compile(budget)?, budget))
            }
        }
    }

    pub fn drawer(&self, budget: &mut Budget) -> Result<Box<dyn Drawer>> {
        match self.whole_tree(true, budget)? {
            Some(tree) => Box::new(tree).into_drawer(budget),
            None => self.sweep(true, budget).with_fallback(budget, Sweep::drawer),
        }
    }

    /// Counts by the value of a sum over the part's variables, which may have no terms.
    pub fn count(&self, measure: &[Term], budget: &mut Budget) -> Result<Started> {
        let (least, most) = self.flat.bounds(measure);
        if most - least >= WIDEST_MEASURE {
            return crate::budget::declined("the values to count by lie too far apart for the diagram");
        }
        if let Some(count) = if measure.is_empty() { self.count_in_all(budget)? } else { None } {
            return Ok(Started::Counted(Distribution::single(0, count)));
        }
        if let Some(tree) = self.whole_tree(true, budget)? {
            return tree.count(self.flat, measure, UNBOUNDED, budget).map(Started::Counted);
        }
        self.sweep(true, budget).with_fallback(budget, |sweep, budget| match sweep.stream(measure, budget)? {
            Some(stream) => Ok(Started::Streaming(stream)),
            None => sweep.count(measure, budget).map(Started::Counted),
        })
    }

    /// By the methods that give only a total, where one of them fits.
    fn count_in_all(&self, budget: &mut Budget) -> Result<Option<BigUint>> {
        let fits = |chain: &Chain| chain.width() < (budget.context.resources.memory / 32) as i128;
        let chain = |order: &[Var]| Chain::new(self.flat, self.part, order).filter(fits);
        if let (Some(chain), Preference::Fastest) =
            (chain(&self.order.vars).or_else(|| chain(&self.part.vars)), self.preference)
        {
            return chain.count(budget).map(Some);
        }
        self.count_around_a_sum(budget)
    }

    /// A sum over many variables would tie a tree into one node. So the longest is left out, and the tree's solutions
    /// are counted by its value.
    fn count_around_a_sum(&self, budget: &mut Budget) -> Result<Option<BigUint>> {
        let mut others = self.part.constraints.clone();
        let longest = (0..others.len()).max_by_key(|&at| others[at].vars().count()).map(|at| others.swap_remove(at));
        let Some(Constraint { unless, relation: Relation::Sum { terms, lo, hi }, .. }) = longest else {
            return Ok(None);
        };
        let (least, most) = self.flat.bounds(terms);
        let is_long = 2 * terms.len() > self.part.vars.len();
        if !is_long
            || !unless.is_empty()
            || others.is_empty()
            || self.part.has_hidden(self.flat)
            || most - least >= WIDEST_MEASURE
        {
            return Ok(None);
        }
        let polynomial_bits = ((most.min(*hi) - least).max(1) as f64).log2();
        let tree = self.tree(&others, true, self.order.log_work - polynomial_bits, budget)?;
        let Some(tree) = tree else { return Ok(None) };
        Ok(Some(tree.count(self.flat, terms, *hi, budget)?.0.range(lo..).map(|entry| entry.1).sum()))
    }
}
