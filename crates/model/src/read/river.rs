//! The keys of the `river` kind.

use super::keys::RiverKeys;
use super::{Reader, SymbolKind, one_or_many, required};
use crate::Shorthand;
use crate::build::Scalar;
use crate::diagnostic::{Result, error};
use crate::river::{Crew, Places, River};
use crate::source::Span;
use crate::typed::Site;
use crate::typed::{Body, Type};
use crate::unroll::{Binding, Value};
use crate::yaml::{Content, Node};

impl Reader<'_> {
    pub(super) fn river(&mut self, keys: &RiverKeys, top: Span) -> Result<(Body, Shorthand)> {
        let travellers = required(&keys.travellers, top, "travellers: {missionaries: 3, monsters: 3}")?;
        // Where a rule limits the boat, it may have a seat for everyone.
        let boat = match (keys.seats.as_deref(), keys.safe_in_boat.as_deref()) {
            (None, Some(rule)) => rule.span,
            _ => required(&keys.seats, top, "seats: 2")?.span,
        };
        let seats = match keys.seats.as_deref() {
            Some(node) => self.attempt(|this| this.integer(node, 1, "the number of seats"))?,
            None => None,
        };
        let groups = self.groups(travellers)?;
        let everyone = groups.iter().fold(0i64, |heads, group| heads.saturating_add(group.1));
        let seats = seats.unwrap_or(everyone.max(1));
        self.stop_if_faulty()?;
        self.check_defines(&[])?;
        let river = River { groups, seats };
        let span = travellers.key.span;
        let places = Places::declare(&river, &mut self.unroller.builder, span)?;

        let safe = keys.safe.as_deref();
        let on_bank = keys.safe_on_bank.as_deref();
        let in_boat = keys.safe_in_boat.as_deref();
        self.safety(&river, &places.left, [safe, on_bank], Site::LeftBank)?;
        self.safety(&river, &places.right, [safe, on_bank], Site::RightBank)?;
        let always = std::mem::take(&mut self.unroller.builder.constraints);
        self.safety(&river, &places.aboard, [safe, in_boat], Site::Boat)?;
        let rowers =
            keys.rowers.as_deref().map(|node| rowers(&river, node).map(|groups| (groups, node.span))).transpose()?;
        let crew = Crew { seats: boat, rowers };
        let plan = places.into_plan(&river, std::mem::take(&mut self.unroller.builder), always, crew, span)?;
        Ok((Body::Plan(plan), Shorthand::River(river)))
    }

    fn groups(&mut self, node: &Node) -> Result<Vec<(String, i64)>> {
        let wanted = "`group: head count` for each group, or a list of individuals";
        let entries: Vec<(&Node, Option<&Node>)> = match &node.content {
            Content::List(names) => names.iter().map(|name| (name, None)).collect(),
            _ => node.entries(wanted)?.iter().map(|(name, heads)| (name, Some(heads))).collect(),
        };
        if entries.is_empty() {
            return Err(error(node.span, "there are no travellers").help(format!("write {wanted}")));
        }
        let mut groups = Vec::new();
        for (name, heads) in &entries {
            let heads = self.attempt(|this| heads.map_or(Ok(1), |heads| this.integer(heads, 0, "this head count")))?;
            groups.push((name.as_str().to_owned(), heads.unwrap_or(0)));
        }
        // Each place gives the names their real values.
        entries
            .iter()
            .try_for_each(|(name, _)| self.declare(name, SymbolKind::Group, |_| Ok(Scalar::int(0).into())))?;
        Ok(groups)
    }

    /// The user's rules for one place, where each group's name is its head count there.
    fn safety(&mut self, river: &River, counts: &[Scalar], rules: [Option<&Node>; 2], site: Site) -> Result<()> {
        for ((name, heads), &count) in river.groups.iter().zip(counts) {
            let ty = if *heads == 1 { Type::Bool } else { Type::Int };
            self.unroller.bind(name, Binding::Value(Value::Scalar(Scalar { ty, ..count })));
        }
        let first = self.unroller.builder.constraints.len();
        for rules in rules {
            self.conditions(rules, &site.to_string())?;
        }
        self.unroller.builder.place_from(first, site);
        self.stop_if_faulty()
    }
}

fn rowers(river: &River, node: &Node) -> Result<Vec<usize>> {
    let names = || river.groups.iter().map(|(name, _)| name.as_str());
    let find = |rower: &Node| {
        let name = rower.text("a list of groups")?;
        crate::text::check_punctuation(name, |_, _| rower.span)?;
        names()
            .position(|group| group == name)
            .ok_or_else(|| error(rower.span, format!("unknown group `{name}`")).suggest(name, names()))
    };
    one_or_many(node).iter().map(find).collect()
}
