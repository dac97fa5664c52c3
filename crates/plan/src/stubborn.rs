//! Partial-order reduction: of steps whose order does not matter, a search for one plan tries only some first.
//!
//! Operators fall into classes, such that any two of different classes commute, and neither changes whether the other
//! applies or what it costs. Take a part of the goal that a state fails. Every plan from there changes one of that
//! part's cells, so it has a step from the classes that can. The first such step can be moved to the front. Those
//! classes are therefore a stubborn set (Valmari, 1991), and the only operators that need be tried.

use crate::ground::{Condition, Fact, Grounded, Updates};
use crate::packed::Layout;
use cmodel_model::expr::{Expr, Scheduler};
use cmodel_model::graph::DisjointSets;
use cmodel_model::memo::Memo;
use cmodel_model::typed::Plan;
use std::collections::BTreeSet;

/// The most entries in all stubborn sets together.
const MOST_ENTRIES: usize = 4_000_000;

enum Part {
    Fact(Fact),
    Other(Expr),
}

pub struct StubbornSets<'a> {
    plan: &'a Plan,
    /// The parts of the goal, each with its operators in order. The smallest sets come first.
    sets: Vec<(Part, Vec<u32>)>,
    memo: Memo,
    cells: Vec<i64>,
}

/// The operators that have to do with one cell.
#[derive(Clone, Default)]
struct Users {
    writers: Vec<usize>,
    /// Those that look at it for anything but its own next value.
    readers: Vec<usize>,
    /// The writers' different effects.
    effects: BTreeSet<Expr>,
}

fn users(plan: &Plan, grounded: &Grounded, scheduler: &mut Scheduler, updates: &mut Updates) -> Vec<Users> {
    let mut users = vec![Users::default(); plan.start.len()];
    for (number, operator) in grounded.operators.iter().enumerate() {
        let mut read = operator.condition.rest.clone();
        read.push(operator.cost);
        for &(cell, value) in &operator.effects {
            users[cell].writers.push(number);
            users[cell].effects.insert(value);
            read.extend(updates.table(cell, value).is_none().then_some(value));
        }
        let facts = operator.condition.facts.iter().map(|fact| fact.0);
        for cell in facts.chain(scheduler.cells(read)) {
            users[cell].readers.push(number);
        }
    }
    users
}

/// Whether the effects on a cell give it the same value in any order.
fn commute(cell: usize, effects: &BTreeSet<Expr>, updates: &mut Updates) -> bool {
    let tables: Option<BTreeSet<Vec<usize>>> =
        effects.iter().map(|&value| updates.table(cell, value).map(<[usize]>::to_vec)).collect();
    let agree = |f: &Vec<usize>, g: &Vec<usize>| (0..f.len()).all(|rank| f[g[rank]] == g[f[rank]]);
    tables.is_some_and(|tables| tables.iter().all(|f| tables.iter().take_while(|&g| g < f).all(|g| agree(f, g))))
}

/// For each operator: one operator that stands for its class.
fn classes(
    plan: &Plan,
    operators: usize,
    users: &[Users],
    scheduler: &mut Scheduler,
    updates: &mut Updates,
) -> Vec<usize> {
    let mut classes = DisjointSets::new(operators);
    let mut join = |group: Vec<usize>| {
        for pair in group.windows(2) {
            classes.join(pair[0], pair[1]);
        }
    };
    for (cell, Users { writers, readers, effects }) in users.iter().enumerate() {
        let is_harmless = writers.is_empty() || readers.is_empty() && commute(cell, effects, updates);
        if !is_harmless {
            join([&writers[..], readers].concat());
        }
    }
    // Steps in another order pass through other states, so all that change the cells of one rule are one class.
    for rule in &plan.always {
        join(scheduler.cells([rule.expr]).iter().flat_map(|&cell| &users[cell].writers).copied().collect());
    }
    (0..operators).map(|operator| classes.find(operator)).collect()
}

impl<'a> StubbornSets<'a> {
    /// `None` if no set would leave an operator out.
    pub fn new(plan: &'a Plan, grounded: &Grounded) -> Option<Self> {
        let mut scheduler = Scheduler::new(&grounded.exprs);
        let mut updates = Updates::new(&grounded.exprs, &plan.state.domains);
        let users = users(plan, grounded, &mut scheduler, &mut updates);
        let classes = classes(plan, grounded.operators.len(), &users, &mut scheduler, &mut updates);
        let goal = Condition::new(&plan.exprs, plan.goal.iter().map(|goal| goal.expr))?;
        if classes.iter().all(|&class| class == classes[0])
            || (goal.facts.len() + goal.rest.len()) * classes.len() > MOST_ENTRIES
        {
            return None;
        }
        let facts = goal.facts.iter().map(|&fact| (Part::Fact(fact), vec![fact.0]));
        let others = goal.rest.iter().map(|&expr| (Part::Other(expr), scheduler.cells([expr])));
        let mut sets = Vec::new();
        for (part, cells) in facts.chain(others) {
            let needed: BTreeSet<usize> =
                cells.iter().flat_map(|&cell| &users[cell].writers).map(|&writer| classes[writer]).collect();
            let set: Vec<u32> = (0..).zip(&classes).filter(|pair| needed.contains(pair.1)).map(|pair| pair.0).collect();
            sets.extend((set.len() < classes.len()).then_some((part, set)));
        }
        sets.sort_by_key(|set| set.1.len());
        (!sets.is_empty()).then(|| StubbornSets { plan, sets, memo: Memo::new(&plan.exprs), cells: Vec::new() })
    }

    /// The operators to try in a state. `None` stands for all.
    pub fn operators(&mut self, layout: &Layout, key: &[u64]) -> Option<&[u32]> {
        layout.unpack(key, &mut self.cells);
        self.memo.forget();
        let failed = self.sets.iter().find(|set| match set.0 {
            Part::Fact((cell, value)) => self.cells[cell] != value,
            Part::Other(expr) => !self.memo.holds(&self.plan.exprs, expr, &self.cells),
        });
        failed.map(|set| &set.1[..])
    }
}
