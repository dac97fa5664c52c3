//! A river crossing in its own terms, and the plan with one action that it is shorthand for.

use crate::build::{Builder, Scalar};
use crate::diagnostic::{Result, plural};
use crate::domain::Domain;
use crate::op::{Comparison, Op};
use crate::source::Span;
use crate::typed::{Action, Constraint, Plan, Rule, RuleKind, Site, Type, Variables};
use std::mem::take;
use std::sync::Arc;

/// A river's plan has one state cell per group (its head count on the left bank), then one that is true while the
/// boat is on the left. Its one action chooses a head count per group.
#[derive(Clone, Debug)]
pub struct River {
    pub groups: Vec<(String, i64)>,
    pub seats: i64,
}

impl River {
    pub fn is_boat_left(&self, state: &[i64]) -> bool {
        state[self.groups.len()] == 1
    }

    /// The head counts on the left bank, and on the right.
    pub fn banks(&self, state: &[i64]) -> [Vec<i64>; 2] {
        let right = self.groups.iter().zip(state).map(|((_, heads), left)| heads - left);
        [state[..self.groups.len()].to_vec(), right.collect()]
    }
}

/// Each group's head count in each place.
pub(crate) struct Places {
    pub left: Vec<Scalar>,
    pub right: Vec<Scalar>,
    pub aboard: Vec<Scalar>,
    boat_left: Scalar,
    state: Variables,
}

/// Where the file says who can cross.
pub(crate) struct Crew {
    pub seats: Span,
    pub rowers: Option<(Vec<usize>, Span)>,
}

fn head_count(builder: &mut Builder, name: &str, most: i64, span: Span) -> Result<Scalar> {
    Ok(builder.array(name, &Domain::range(0, most), Type::Int, &[], span)?[0])
}

fn require_aboard(builder: &mut Builder, counts: &[Scalar], allowed: Domain, rule: &Arc<Rule>) -> Result<()> {
    let span = rule.span;
    let total = builder.weighted_sum(&counts.iter().map(|&count| (1, count)).collect::<Vec<_>>(), span)?;
    let holds = builder.within(total, allowed, span)?;
    builder.require_at(holds, rule, Site::Boat);
    Ok(())
}

impl Places {
    pub fn declare(river: &River, builder: &mut Builder, span: Span) -> Result<Places> {
        let mut left = Vec::new();
        let mut right = Vec::new();
        let mut aboard = Vec::new();
        for (name, heads) in &river.groups {
            let on_left = head_count(builder, name, *heads, span)?;
            left.push(on_left);
            right.push(builder.weighted_sum(&[(1, Scalar::int(*heads)), (-1, on_left)], span)?);
        }
        let boat_left = Scalar { ty: Type::Bool, ..head_count(builder, "boat is left", 1, span)? };
        let state = take(&mut builder.variables);
        builder.first_cell = state.domains.len();
        for (name, heads) in &river.groups {
            aboard.push(head_count(builder, name, river.seats.min(*heads), span)?);
        }
        Ok(Places { left, right, aboard, boat_left, state })
    }

    /// The builder holds the user's conditions on the boat.
    pub fn into_plan(
        self,
        river: &River,
        mut builder: Builder,
        always: Vec<Constraint>,
        crew: Crew,
        span: Span,
    ) -> Result<Plan> {
        let someone = || Domain::range(1, i64::MAX);
        let text = format!("the boat carries at most {}", plural(river.seats, "traveller"));
        let seats = Rule::of_kind(RuleKind::Seats { seats: river.seats }, text, crew.seats);
        require_aboard(&mut builder, &self.aboard, Domain::range(0, river.seats), &seats)?;
        if let Some((groups, span)) = crew.rowers {
            let names: Vec<String> = groups.iter().map(|&group| river.groups[group].0.clone()).collect();
            let rowers: Vec<Scalar> = groups.iter().map(|&group| self.aboard[group]).collect();
            let text = format!("someone must row: {}", names.join(" or "));
            require_aboard(
                &mut builder,
                &rowers,
                someone(),
                &Rule::of_kind(RuleKind::Rowers { groups: names }, text, span),
            )?;
        }
        let written_conditions = builder.constraints.len();
        require_aboard(
            &mut builder,
            &self.aboard,
            someone(),
            &Rule::of_kind(RuleKind::Crew, "the boat can't cross empty", crew.seats),
        )?;

        let boarding = Rule::of_kind(RuleKind::Boarding, "only those on the boat's bank can board", span);
        let mut effects = Vec::new();
        for (group, (name, heads)) in river.groups.iter().enumerate() {
            let mut after = |sign| builder.weighted_sum(&[(1, self.left[group]), (sign, self.aboard[group])], span);
            let args = [self.boat_left, after(1)?, after(-1)?];
            let next = builder.apply(Op::Pick { first: 0, lazy: true }, &args, Type::Int, span)?;
            effects.push((group, builder.expr(next)));
            let is_present = builder.within(next, Domain::range(0, *heads), span)?;
            builder.require(is_present, &boarding, name);
        }
        let boat_right = builder.negate(self.boat_left, span)?;
        effects.push((river.groups.len(), builder.expr(boat_right)));
        let choices = take(&mut builder.variables);
        let when = take(&mut builder.constraints);
        let cost = builder.exprs.constant(1);
        let cross =
            Action { name: "cross".to_owned(), choices, when, written_conditions, cost, cost_floor: None, effects };

        let arrived = Rule::of_kind(RuleKind::Goal, "everyone, and the boat, must end on the right bank", span);
        for ((name, _), &left) in river.groups.iter().zip(&self.left) {
            let is_across = builder.compare(Comparison::Equal, left, Scalar::int(0), span)?;
            builder.require(is_across, &arrived, name);
        }
        builder.require(boat_right, &arrived, "the boat");
        let start = river.groups.iter().map(|group| group.1).chain([1]).collect();
        let exprs = builder.exprs;
        let goal = builder.constraints;
        Ok(Plan {
            exprs,
            state: self.state,
            start,
            actions: vec![cross],
            always,
            goal,
            has_costs: false,
            least_cost: 1,
        })
    }
}
