//! River crossings, in terms of banks and crews.

mod drawing;

use super::kind::Kind;
use crate::documents::{Outline, RiverOutline, RiverRule};
use crate::draw::figure::Figure;
use crate::draw::json::Shapes;
use cmodel_model::diagnostic::{Result, error, plural};
use cmodel_model::river::River;
use cmodel_model::typed::{Body, Constraint, Plan, Rule, Step};
use cmodel_model::yaml::{Content, Node};
use cmodel_model::{Puzzle, put};

/// `missionaries ×2, monsters ×1`, since a group's name has no singular that we could know. One who is a group of
/// their own goes by name.
fn company(river: &River, heads: &[i64]) -> String {
    let present = river.groups.iter().zip(heads.iter().copied()).filter(|(_, heads)| *heads != 0);
    let names: Vec<String> = present
        .map(|((name, all), heads)| if (*all, heads) == (1, 1) { name.clone() } else { format!("{name} ×{heads}") })
        .collect();
    if names.is_empty() { "nobody".to_owned() } else { names.join(", ") }
}

/// A river's rules, each with where it holds.
fn rules(plan: &Plan) -> Vec<RiverRule> {
    let in_boat = &plan.actions[0].when[..plan.actions[0].written_conditions];
    let mut rules: Vec<&Rule> = plan.always.iter().chain(in_boat).map(|constraint| &*constraint.rule).collect();
    rules.sort_by_key(|rule| rule.span.start);
    rules.dedup();
    let is_among = |rule: &Rule, constraints: &[Constraint]| constraints.iter().any(|other| *other.rule == *rule);
    let describe = |rule: &Rule| RiverRule {
        name: rule.name.clone(),
        text: rule.text.clone(),
        banks: is_among(rule, &plan.always),
        boat: is_among(rule, in_boat),
        kind: rule.kind.clone(),
    };
    rules.into_iter().map(describe).collect()
}

fn boat_side(river: &River, state: &[i64]) -> &'static str {
    if river.is_boat_left(state) { "left" } else { "right" }
}

/// Head counts by group, where those that stay behind may be left out; or the travellers one by one.
fn read_crew(river: &River, node: &Node) -> Result<Vec<i64>> {
    let aboard: Vec<(&Node, Option<&Node>)> = match &node.content {
        Content::Map(entries) => entries.iter().map(|(group, heads)| (group, Some(heads))).collect(),
        Content::List(travellers) => travellers.iter().map(|group| (group, None)).collect(),
        Content::Text(..) => vec![(node, None)],
    };
    let mut crew = vec![0i64; river.groups.len()];
    let names = || river.groups.iter().map(|(name, _)| name.as_str());
    for (group, heads) in aboard {
        let name = group.text("a group's name")?;
        let unknown = || error(group.span, format!("unknown group `{name}`")).suggest(name, names());
        let at = names().position(|known| known == name).ok_or_else(unknown)?;
        crew[at] += heads.map_or(Ok(1), Node::integer)?;
    }
    Ok(crew)
}

impl Kind for River {
    fn summary(&self, _puzzle: &Puzzle) -> (&'static str, String) {
        ("river", format!("{} and {}", plural(self.groups.len(), "group"), plural(self.seats, "seat")))
    }

    fn outline(&self, puzzle: &Puzzle) -> Outline {
        let Body::Plan(plan) = &puzzle.body else { return Outline::default() };
        let river = RiverOutline { groups: self.groups.clone(), seats: self.seats, rules: rules(plan) };
        Outline { river: Some(river), ..Outline::default() }
    }

    fn plan_heads(&self, _plan: &Plan) -> (&'static str, Vec<String>) {
        ("crossing", ["left bank", "boat", "right bank"].map(str::to_owned).into())
    }

    fn state_cells(&self, _puzzle: &Puzzle, _plan: &Plan, state: &[i64]) -> Vec<String> {
        let [left, right] = self.banks(state).map(|heads| company(self, &heads));
        vec![left, boat_side(self, state).to_owned(), right]
    }

    fn step_in_words(&self, _puzzle: &Puzzle, _plan: &Plan, before: &[i64], step: &Step) -> String {
        format!("{} to the {}", company(self, &step.choices), if self.is_boat_left(before) { "right" } else { "left" })
    }

    fn step_cell(&self, _puzzle: &Puzzle, _plan: &Plan, before: &[i64], step: &Step) -> String {
        format!("{} {}", if self.is_boat_left(before) { "-->" } else { "<--" }, company(self, &step.choices))
    }

    fn write_state(&self, shapes: &Shapes, state: &[i64], text: &mut String) {
        // A bank has the shape of a crew.
        for (lead, heads) in [r#"{"left": "#, r#", "right": "#].into_iter().zip(self.banks(state)) {
            text.push_str(lead);
            shapes.write_choices(0, &heads, text);
        }
        put!(text, r#", "boat": "{}"}}"#, boat_side(self, state));
    }

    fn scene(&self, _puzzle: &Puzzle, _plan: &Plan, state: &[i64]) -> Figure {
        drawing::scene(self, state)
    }

    fn legend(&self) -> Figure {
        drawing::legend(self)
    }

    fn read_choices(&self, node: &Node) -> Option<Result<Vec<i64>>> {
        Some(read_crew(self, node))
    }

    fn why_not_chosen(&self, group: usize, heads: i64) -> Option<String> {
        let (name, all) = &self.groups[group];
        Some(if heads > self.seats {
            format!("the boat has only {}.", plural(self.seats, "seat"))
        } else {
            format!("the group {name} has {}.", plural(all, "traveller"))
        })
    }
}
