//! `routes`, and the lists that have a value for each stop on them.

use super::{Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::op::{Comparison, Op};
use crate::routes::Along;
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::{Axis, Type};
use std::sync::Arc;

struct Routes {
    next: Vec<Scalar>,
    axis: Axis,
    depot: usize,
}

impl Routes {
    fn list(&self, values: Vec<Scalar>) -> Value {
        Value::array(self.axis, values.into_iter().map(Value::from).collect())
    }
}

impl Unroller<'_> {
    fn routes_of(&mut self, name: &str, next: &Ast, depot: &Ast) -> Result<Routes> {
        let (list, next) = self.successors(name, next)?;
        let stop = self.scalar(depot)?;
        Ok(Routes { next, axis: list.axis(), depot: self.position(&list, stop, depot.span)? as usize })
    }

    pub(super) fn routes(&mut self, [next, depot]: &[Ast; 2]) -> Result<(Op, Vec<Scalar>)> {
        let Routes { next, depot, .. } = self.routes_of("routes", next, depot)?;
        Ok((Op::Routes { depot }, next))
    }

    pub(super) fn along(&mut self, [next, depot, step_ast, least_ast]: &[Ast; 4], span: Span) -> Result<Value> {
        let routes = self.routes_of("along", next, depot)?;
        let stops = routes.next.len();
        let matrix = self.list(step_ast)?;
        let is_row = |row: Value| matches!(&row, Value::List(cells) if cells.size() == stops as i64 && row.rank() == 1);
        if matrix.size() != stops as i64 || !matrix.iter().all(is_row) {
            return Err(error(step_ast.span, format!("this is no matrix of {stops} rows and {stops} columns"))
                .help("give a step from each stop to each: `[[demand[s] for s in Stop] for p in Stop]`"));
        }
        let mut steps = self.flatten(&Value::List(matrix), step_ast.span)?;
        let least = self.value(least_ast)?;
        let mut least = self.flatten(&least, least_ast.span)?;
        if let [same] = least[..] {
            least = vec![same; stops];
        } else if least.len() != stops {
            return Err(error(least_ast.span, format!("there are {stops} stops, but {} values here", least.len()))
                .help("give one for each stop, or one for all"));
        }
        self.on_one_scale(&mut least, &mut steps, [least_ast.span, step_ast.span])?;
        let ty = least[0].ty.of_arithmetic();
        let constants =
            |scalars: &[Scalar]| scalars.iter().map(|scalar| scalar.constant()).collect::<Option<Vec<i64>>>();
        let values = match constants(&steps).zip(constants(&least)) {
            Some((steps, least)) => self.along_constants(&routes, steps, least, span)?,
            None => self.along_variables(&routes, &steps, &least, span)?,
        };
        Ok(routes.list(values.into_iter().map(|value| Scalar { ty, ..value }).collect()))
    }

    fn along_constants(
        &mut self,
        routes: &Routes,
        steps: Vec<i64>,
        least: Vec<i64>,
        span: Span,
    ) -> Result<Vec<Scalar>> {
        let stops = routes.next.len();
        self.spend(stops * stops / 4, span)?;
        let overflow = || error(span, crate::build::OVERFLOW).help("use a larger unit");
        let along = Arc::new(Along::new(routes.depot, steps, least).ok_or_else(overflow)?);
        (0..stops)
            .map(|stop| self.builder.apply(Op::Along(along.clone(), stop), &routes.next, Type::Int, span))
            .collect()
    }

    /// Each round settles one more stop of every route, so this suits only a few stops.
    fn along_variables(
        &mut self,
        routes: &Routes,
        steps: &[Scalar],
        least: &[Scalar],
        span: Span,
    ) -> Result<Vec<Scalar>> {
        let stops = routes.next.len();
        // This is 0 where there are routes, and undefined elsewhere.
        let zero = self.along_constants(routes, vec![0; stops * stops], vec![0; stops], span)?[0];
        let mut before = Vec::new();
        for stop in 0..stops {
            let mut terms = vec![(routes.depot as i64, Scalar::int(1))];
            for (other, &next) in
                routes.next.iter().enumerate().filter(|&(other, _)| other != routes.depot && stop != routes.depot)
            {
                let precedes = self.builder.compare(Comparison::Equal, next, Scalar::int(stop as i64 + 1), span)?;
                terms.push((other as i64 - routes.depot as i64, precedes));
            }
            before.push(self.builder.weighted_sum(&terms, span)?);
        }
        let mut values = least.to_vec();
        for _ in 1..stops {
            self.spend(stops * stops, span)?;
            let earlier = values.clone();
            for stop in (0..stops).filter(|&stop| stop != routes.depot) {
                let mut args = vec![before[stop]];
                for other in 0..stops {
                    args.push(
                        self.builder.weighted_sum(&[(1, earlier[other]), (1, steps[other * stops + stop])], span)?,
                    );
                }
                let arrival = self.builder.apply(Op::Pick { first: 0, lazy: false }, &args, Type::Int, span)?;
                values[stop] = self.builder.apply(Op::Max, &[least[stop], arrival], Type::Int, span)?;
            }
        }
        let inputs = [&[zero], steps, least].concat();
        values.into_iter().map(|value| self.builder.undefined_with(value, &inputs, span)).collect()
    }

    /// For each stop, how many stops its route has up to it.
    pub(super) fn visit_numbers(&mut self, [next, depot]: &[Ast; 2], span: Span) -> Result<Value> {
        let routes = self.routes_of("visit_numbers", next, depot)?;
        let stops = routes.next.len();
        let numbers = self.along_constants(&routes, vec![1; stops * stops], vec![0; stops], span)?;
        Ok(routes.list(numbers))
    }

    /// For each stop, the number of its route. Routes are numbered in the order of their first stops.
    pub(super) fn route_numbers(&mut self, [next, depot]: &[Ast; 2], span: Span) -> Result<Value> {
        let routes = self.routes_of("route_numbers", next, depot)?;
        let stops = routes.next.len();
        let from_depot = |at: usize| if at / stops == routes.depot { (at % stops) as i64 + 1 } else { 0 };
        let firsts =
            self.along_constants(&routes, (0..stops * stops).map(from_depot).collect(), vec![0; stops], span)?;
        let mut is_first = Vec::new();
        let mut numbers = vec![Scalar::int(0)];
        for (stop, &first) in (1..).zip(&firsts) {
            is_first.push((1, self.builder.compare(Comparison::Equal, first, Scalar::int(stop), span)?));
            numbers.push(self.builder.weighted_sum(&is_first, span)?);
        }
        let number = |first: Scalar| {
            self.builder.apply(Op::Pick { first: 0, lazy: false }, &[&[first], &numbers[..]].concat(), Type::Int, span)
        };
        Ok(routes.list(firsts.into_iter().map(number).collect::<Result<_>>()?))
    }
}
