//! The `river` kind: shorthand for a plan with one action. [`River`] describes its cells.

use super::conditions::implied;
use super::keys::RiverKeys;
use super::{Reader, one_or_many, required};
use crate::diagnostic::{Result, error, plural};
use crate::domain::Domain;
use crate::expr::{Comparison, Op};
use crate::source::Span;
use crate::typed::{Action, Body, Constraint, Plan, River, Shorthand, Type, Variables};
use crate::unroll::{Binding, Scalar, Value};
use crate::yaml::{Content, Node};

impl Reader<'_> {
    pub(super) fn river(&mut self, keys: &RiverKeys, top: Span) -> Result<(Body, Shorthand)> {
        let travellers = required(&keys.travellers, top, "travellers: {missionaries: 3, monsters: 3}")?;
        let seats_node = required(&keys.seats, top, "seats: 2")?;
        let seats = self.attempt(|this| this.integer(seats_node, 1, "the number of seats"))?.unwrap_or(1);
        let groups = self.groups(travellers)?;
        self.stop_if_faulty()?;
        self.check_defines(&[])?;
        let (river, span) = (River { groups, seats }, travellers.key.span);

        let (mut state, mut choices) = (Variables::default(), Variables::default());
        let (mut left, mut right, mut aboard) = (Vec::new(), Vec::new(), Vec::new());
        for (name, heads) in &river.groups {
            left.push(self.head_count(name, *heads, 0, span, &mut state)?);
            right.push(self.unroller.weighted_sum(&[(1, Scalar::int(*heads)), (-1, left[left.len() - 1])], span)?);
        }
        let boat_left = Scalar { ty: Type::Bool, ..self.head_count("boat is left", 1, 0, span, &mut state)? };
        for (name, heads) in &river.groups {
            aboard.push(self.head_count(name, seats.min(*heads), state.domains.len(), span, &mut choices)?);
        }

        let (mut always, mut when, mut goal) = (Vec::new(), Vec::new(), Vec::new());
        let (safe, on_bank, in_boat) =
            (keys.safe.as_deref(), keys.safe_on_bank.as_deref(), keys.safe_in_boat.as_deref());
        self.safety(&river, &left, [safe, on_bank], "on the left bank", &mut always)?;
        self.safety(&river, &right, [safe, on_bank], "on the right bank", &mut always)?;
        self.safety(&river, &aboard, [safe, in_boat], "in the boat", &mut when)?;
        let rule =
            implied("seats", format!("the boat carries at most {}", plural(seats, "traveller")), seats_node.span);
        let fits = self.total_within(&aboard, Domain::range(0, seats), span)?;
        self.require(fits, &rule, "in the boat", &mut when);
        if let Some(node) = keys.rowers.as_deref() {
            let rowers = rowers(&river, node)?;
            let names: Vec<&str> = rowers.iter().map(|&group| river.groups[group].0.as_str()).collect();
            let rowed = self.total_within(
                &rowers.iter().map(|&group| aboard[group]).collect::<Vec<_>>(),
                Domain::range(1, i64::MAX),
                span,
            )?;
            self.require(
                rowed,
                &implied("rowers", format!("someone must row: {}", names.join(" or ")), node.span),
                "in the boat",
                &mut when,
            );
        }
        let written_conditions = when.len();
        let manned = self.total_within(&aboard, Domain::range(1, i64::MAX), span)?;
        self.require(manned, &implied("crew", "the boat can't cross empty", seats_node.span), "in the boat", &mut when);

        let arrived = implied("goal", "everyone, and the boat, must end on the right bank", span);
        let mut effects = Vec::new();
        for (group, (name, heads)) in river.groups.iter().enumerate() {
            let mut after = |sign| self.unroller.weighted_sum(&[(1, left[group]), (sign, aboard[group])], span);
            let args = [boat_left, after(1)?, after(-1)?];
            let next = self.unroller.make(Op::Pick { first: 0, lazy: true }, &args, Type::Int, span)?;
            effects.push((group, self.unroller.expr(next)));
            let present = self.unroller.within(next, Domain::range(0, *heads), span)?;
            self.require(
                present,
                &implied("boarding", "only those on the boat's bank can board", span),
                name.as_str(),
                &mut when,
            );
            let across = self.unroller.compare(Comparison::Equal, left[group], Scalar::int(0), span)?;
            self.require(across, &arrived, name.as_str(), &mut goal);
        }
        let boat_right = self.unroller.negate(boat_left, span)?;
        effects.push((river.groups.len(), self.unroller.expr(boat_right)));
        self.require(boat_right, &arrived, "the boat", &mut goal);

        let cross = Action {
            name: "cross".to_owned(),
            choices,
            when,
            written_conditions,
            cost: self.unroller.exprs.constant(1),
            effects,
        };
        let start = river.groups.iter().map(|group| group.1).chain([1]).collect();
        let exprs = std::mem::take(&mut self.unroller.exprs);
        let plan = Plan { exprs, state, start, actions: vec![cross], always, goal, has_costs: false };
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
        entries.iter().try_for_each(|(name, _)| self.declare(name, |_| Ok(Scalar::int(0).into())))?;
        Ok(groups)
    }

    fn head_count(
        &mut self,
        name: &str,
        most: i64,
        first_cell: usize,
        span: Span,
        into: &mut Variables,
    ) -> Result<Scalar> {
        let value = self.add_array(name, (&Domain::range(0, most), Type::Int), &[], span, first_cell, into)?;
        self.unroller.as_scalar(&value, span)
    }

    fn total_within(&mut self, counts: &[Scalar], allowed: Domain, span: Span) -> Result<Scalar> {
        let total = self.unroller.weighted_sum(&counts.iter().map(|&count| (1, count)).collect::<Vec<_>>(), span)?;
        self.unroller.within(total, allowed, span)
    }

    /// The user's rules for one place, where each group's name is its head count there.
    fn safety(
        &mut self,
        river: &River,
        counts: &[Scalar],
        rules: [Option<&Node>; 2],
        place: &str,
        into: &mut Vec<Constraint>,
    ) -> Result<()> {
        for ((name, heads), &count) in river.groups.iter().zip(counts) {
            let ty = if *heads == 1 { Type::Bool } else { Type::Int };
            self.unroller.bind(name, Binding::Value(Value::Scalar(Scalar { ty, ..count })));
        }
        rules.into_iter().try_for_each(|rules| self.conditions(rules, place, into))?;
        self.stop_if_faulty()
    }
}

fn rowers(river: &River, node: &Node) -> Result<Vec<usize>> {
    let names = || river.groups.iter().map(|(name, _)| name.as_str());
    let find = |rower: &Node| {
        let name = rower.text("a list of groups")?;
        crate::yaml::check_punctuation(name, |_, _| rower.span)?;
        names()
            .position(|group| group == name)
            .ok_or_else(|| error(rower.span, format!("unknown group `{name}`")).suggest(name, names()))
    };
    one_or_many(node).iter().map(find).collect()
}
