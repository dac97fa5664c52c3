//! Reads a model as a few members that are shared out among groups, with a cost for each pair in the same group.
//!
//! A member is a variable, and its group is its value. What does not fit that reading is left out, so the least cost
//! of a grouping is a bound on the model's.

use cmodel_encode::flat::{Constraint, Flat, Linear, Relation, Role, Term, Var};
use std::collections::{BTreeMap, BTreeSet};

/// All subsets of so many members may have to be tried.
const MOST_MEMBERS: usize = 24;

/// A set of members, as bits.
pub type Members = u32;

/// A bound on a sum over the members of one group.
#[derive(Clone, PartialEq)]
pub struct Capacity {
    /// For each member.
    pub loads: Vec<i128>,
    pub lo: i128,
    pub hi: i128,
}

#[derive(Clone, PartialEq)]
pub struct Group {
    /// For each member: its cost in this group, or `None` if it can't be in it.
    pub costs: Vec<Option<i128>>,
    pub capacities: Vec<Capacity>,
}

pub struct Grouping {
    pub members: Vec<Var>,
    /// The value for each group.
    values: Vec<i64>,
    pub groups: Vec<Group>,
    /// For two members: what it costs if they are together.
    pub pair_costs: Vec<Vec<i128>>,
    /// For each member: those that it may not be with.
    pub enemies: Vec<Members>,
    /// What is added to the cost of every grouping.
    pub base: i128,
    /// The helpers that are 1 just where two members are together.
    flags: BTreeMap<Var, [usize; 2]>,
}

impl Grouping {
    /// `None` unless the members are few, and most of the cost is for pairs.
    pub fn of(flat: &Flat, cost: &Linear) -> Option<Grouping> {
        let members: Vec<Var> = [Role::Shown, Role::Hidden].into_iter().flat_map(|role| flat.open_vars(role)).collect();
        let has_few_values = |&var: &Var| flat.domain(var).size() <= MOST_MEMBERS as u128;
        (members.len() <= MOST_MEMBERS && members.iter().all(has_few_values)).then_some(())?;
        let values = Vec::from_iter(BTreeSet::from_iter(members.iter().flat_map(|&var| flat.domain(var).values())));
        let empty_group = |&value: &i64| Group {
            costs: members.iter().map(|&var| flat.domain(var).contains(value).then_some(0)).collect(),
            capacities: Vec::new(),
        };
        let mut grouping = Grouping {
            groups: values.iter().map(empty_group).collect(),
            pair_costs: vec![vec![0; members.len()]; members.len()],
            enemies: vec![0; members.len()],
            base: cost.constant,
            flags: BTreeMap::new(),
            members,
            values,
        };
        grouping.find_flags(flat);
        let for_pairs = cost.terms.iter().filter(|term| grouping.flags.contains_key(&term.var)).count();
        (2 * for_pairs > cost.terms.len()).then_some(())?;
        for term in &cost.terms {
            grouping.add_cost(flat, term);
        }
        for constraint in flat.constraints.iter().filter(|constraint| constraint.unless.is_empty()) {
            grouping.add_constraint(flat, constraint);
        }
        Some(grouping)
    }

    fn member(&self, var: Var) -> Option<usize> {
        self.members.iter().position(|&member| member == var)
    }

    /// The two members, if the terms are their difference.
    fn pair(&self, terms: &[Term]) -> Option<[usize; 2]> {
        let [a, b] = terms else { return None };
        (a.slope == -b.slope && a.slope != 0 && a.deltas.is_empty() && b.deltas.is_empty()).then_some(())?;
        Some([self.member(a.var)?, self.member(b.var)?])
    }

    fn find_flags(&mut self, flat: &Flat) {
        let mut if_set = BTreeSet::new();
        let mut if_clear = BTreeSet::new();
        for constraint in &flat.constraints {
            let [escape] = &constraint.unless[..] else { continue };
            let domain = flat.domain(escape.var);
            let is_flag = (domain.lo(), domain.hi()) == (0, 1) && self.member(escape.var).is_none();
            let (terms, implications) = match &constraint.relation {
                Relation::Sum { terms, lo: 0, hi: 0 } if is_flag && !escape.values.contains(1) => (terms, &mut if_set),
                Relation::NotEqual { terms, value: 0 } if is_flag && !escape.values.contains(0) => {
                    (terms, &mut if_clear)
                }
                _ => continue,
            };
            implications.extend(self.pair(terms).map(|pair| (escape.var, pair)));
        }
        self.flags = if_set.intersection(&if_clear).copied().collect();
    }

    fn add_cost(&mut self, flat: &Flat, term: &Term) {
        if let Some(&[a, b]) = self.flags.get(&term.var) {
            self.base += term.weight(0);
            self.pair_costs[a][b] += term.weight(1) - term.weight(0);
            self.pair_costs[b][a] = self.pair_costs[a][b];
        } else if let Some(member) = self.member(term.var) {
            for (group, &value) in self.groups.iter_mut().zip(&self.values) {
                group.costs[member] = group.costs[member].map(|cost| cost + term.weight(value));
            }
        } else {
            self.base += term.bounds(flat.domain(term.var)).0;
        }
    }

    fn add_constraint(&mut self, flat: &Flat, constraint: &Constraint) {
        let rivals: Vec<usize> = match &constraint.relation {
            Relation::NotEqual { terms, value: 0 } => self.pair(terms).into_iter().flatten().collect(),
            Relation::Sum { terms, lo, hi } => {
                for group in 0..self.groups.len() {
                    let capacity = self.capacity(flat, terms, self.values[group], *lo, *hi);
                    self.groups[group].capacities.extend(capacity);
                }
                return;
            }
            _ => {
                let views = constraint.all_different().unwrap_or_default();
                views.iter().filter_map(|view| self.member(view.as_var()?)).collect()
            }
        };
        let all = rivals.iter().fold(0, |all: Members, member| all | 1 << member);
        for member in rivals {
            self.enemies[member] |= all & !(1 << member);
        }
    }

    /// The sum as a capacity of the group with this value, if it depends only on who is in that group.
    fn capacity(&self, flat: &Flat, terms: &[Term], value: i64, lo: i128, hi: i128) -> Option<Capacity> {
        let mut capacity = Capacity { loads: vec![0; self.members.len()], lo, hi };
        for term in terms {
            let member = self.member(term.var)?;
            let domain = flat.domain(term.var);
            let mut elsewhere = domain.values().filter(|&other| other != value).map(|other| term.weight(other));
            let outside = elsewhere.next()?;
            elsewhere.all(|weight| weight == outside).then_some(())?;
            capacity.loads[member] = if domain.contains(value) { term.weight(value) - outside } else { 0 };
            capacity.lo -= outside;
            capacity.hi -= outside;
        }
        Some(capacity)
    }

    /// The model's solution with these members in each group, if that is one.
    pub fn solution(&self, flat: &Flat, groups: &[Members]) -> Option<Vec<i64>> {
        let mut values: Vec<i64> = flat.vars.iter().map(|var| var.domain.lo()).collect();
        for (member, var) in self.members.iter().enumerate() {
            values[var.index()] = self.values[groups.iter().position(|group| group >> member & 1 == 1)?];
        }
        for (flag, pair) in &self.flags {
            let [a, b] = pair.map(|member| values[self.members[member].index()]);
            values[flag.index()] = (a == b).into();
        }
        flat.holds(&values).then_some(values)
    }
}
