//! Lowers `routes` and `along`. Every helper has one value for each value of `next`, also where that forms no routes.

use crate::Result;
use crate::flat::{Builder, Formula, Linear, Lit, Role, UNBOUNDED};
use cmodel_model::domain::Domain;
use cmodel_model::routes::Along;

pub struct Routes {
    /// That `next` forms routes.
    pub hold: Lit,
    /// For each stop, the number of the one before it.
    before: Vec<Linear>,
}

fn is(builder: &Builder, linear: &Linear, stop: usize) -> Formula {
    builder.range(linear.clone(), stop as i128 + 1, stop as i128 + 1)
}

fn helper(builder: &mut Builder, domain: Domain) -> Result<Linear> {
    builder.variable(domain, Role::Helper).map(Linear::from)
}

/// A condition as a literal. If it is required, it is posted, and the literal is true.
fn literal(builder: &mut Builder, condition: Formula, is_required: bool) -> Result<Lit> {
    if !is_required {
        return builder.reify(condition);
    }
    builder.post(condition, &[]).map(|()| Lit::constant(true))
}

impl Routes {
    pub fn new(builder: &mut Builder, next: &[Linear], depot: usize, is_required: bool) -> Result<Routes> {
        let count = next.len();
        builder.afford(count * count)?;
        let next: Vec<Linear> = next.iter().map(|own| builder.view(own)).collect::<Result<_>>()?;
        let stops = || (0..count).filter(|&stop| stop != depot);
        let mut parts = vec![is(builder, &next[depot], depot)];
        for stop in stops() {
            let arrivals: Vec<Formula> = stops().map(|other| is(builder, &next[other], stop)).collect();
            let arrivals = builder.count(arrivals)?;
            parts.extend([
                builder.range(next[stop].clone(), 1, count as i128),
                !is(builder, &next[stop], stop),
                builder.range(arrivals, 0, 1),
            ]);
        }
        let are_chains = literal(builder, Formula::All(parts), is_required)?;
        let mut before = vec![Linear::from(depot as i64 + 1); count];
        for stop in stops() {
            let numbers = Domain::range(1, count as i64).without(&Domain::single(stop as i64 + 1));
            before[stop] = helper(builder, numbers)?;
            builder.post(is(builder, &before[stop], depot), std::slice::from_ref(&are_chains))?;
            for other in stops().filter(|&other| other != stop) {
                let arrives = is(builder, &next[other], stop);
                let precedes = is(builder, &before[stop], other);
                builder.post(Formula::Any(vec![!precedes.clone(), arrives.clone()]), &[])?;
                builder.post(Formula::Any(vec![!Formula::from(are_chains.clone()), !arrives, precedes]), &[])?;
            }
        }
        // A stop's rank is its place on its route. On a cycle, ranks rise until they reach the number of stops.
        let most = count as i64 - i64::from(is_required);
        let mut ranks = vec![Linear::from(0); count];
        for stop in stops() {
            ranks[stop] = helper(builder, Domain::range(1, most))?;
        }
        let mut parts = vec![Formula::from(are_chains)];
        for stop in stops() {
            let earlier = builder.pick(&before[stop], 1, &ranks)?;
            let rank = Linear { constant: earlier.constant + 1, ..earlier };
            let rank = if is_required { rank } else { builder.min(&[rank, most.into()])? };
            builder.post(builder.equal(&ranks[stop], &rank)?, &[])?;
            parts.push(builder.range(ranks[stop].clone(), -UNBOUNDED, count as i128 - 1));
        }
        Ok(Routes { hold: literal(builder, Formula::All(parts), is_required)?, before })
    }

    /// The value at each stop. Without routes, it is the least.
    pub fn values(&self, builder: &mut Builder, along: &Along) -> Result<Vec<Linear>> {
        let stops = || (0..self.before.len()).filter(|&stop| stop != along.depot);
        let least: Vec<Linear> = along.least.iter().map(|&least| least.into()).collect();
        let mut values = least.clone();
        for stop in stops() {
            values[stop] = helper(builder, Domain::range(along.least[stop], along.most))?;
        }
        for stop in stops() {
            let from = |(other, value): (usize, &Linear)| match other == stop {
                true => least[stop].clone(),
                false => Linear { constant: value.constant + i128::from(along.step(other, stop)), ..value.clone() },
            };
            let arrivals: Vec<Linear> = values.iter().enumerate().map(from).collect();
            let arrival = builder.pick(&self.before[stop], 1, &arrivals)?;
            let value = builder.max(&[least[stop].clone(), arrival])?;
            builder.post(builder.equal(&values[stop], &value)?, &[self.hold.negated()])?;
            builder.post(builder.equal(&values[stop], &least[stop])?, std::slice::from_ref(&self.hold))?;
        }
        Ok(values)
    }
}
