//! Arithmetic on dates and times.

use super::{Scalar, Unroller};
use crate::diagnostic::{Result, error};
use crate::op::Op;
use crate::quantity::Quantity::{self, Date, DateTime, Time};
use crate::quantity::calendar::{DAY_MINUTES, DAYS, DAYS_SINCE_MONDAY};
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::Type;

/// The result of `a + b` or `a - b`, where `None` is an integer, with the factor for each side's code.
fn combination(a: Option<Quantity>, sign: i64, b: Option<Quantity>) -> Option<(Option<Quantity>, [i64; 2])> {
    Some(match (a, sign, b) {
        (_, _, None) => (a, [1, 1]),
        (None, 1, _) => (b, [1, 1]),
        (_, -1, _) if a == b => (None, [1, 1]),
        (Some(Date), 1, Some(Time)) => (Some(DateTime), [DAY_MINUTES, 1]),
        (Some(Time), 1, Some(Date)) => (Some(DateTime), [1, DAY_MINUTES]),
        (Some(DateTime), -1, Some(Date)) => (Some(Time), [1, DAY_MINUTES]),
        _ => return None,
    })
}

impl Unroller<'_> {
    /// A sum in which some term is a date or a time. It goes from the left, since that decides whether an integer counts
    /// days or minutes.
    pub(super) fn add_moments(&mut self, terms: &[(i64, Scalar)], span: Span) -> Result<Scalar> {
        let mut kind = None;
        let mut scaled: Vec<(i64, Scalar)> = Vec::new();
        for &(sign, term) in terms {
            let own = term.ty.moment();
            let term = if own.is_some() { term } else { self.as_whole(term, span)? };
            let Some((result, [before, factor])) = combination(kind, sign, own) else {
                let [a, b] = [kind, own].map(|side| side.map_or("a number", Quantity::noun));
                let problem = if sign == 1 {
                    format!("{b} can't be added to {a}")
                } else {
                    format!("{b} can't be taken from {a}")
                };
                return Err(error(span, problem).help(
                    "add a number of days to a date, and of minutes to a time; two dates or two times differ by such a number, as in `t - 00:00`",
                ));
            };
            for (coefficient, _) in &mut scaled {
                *coefficient = coefficient.saturating_mul(before);
            }
            scaled.push((sign * factor, term));
            kind = result;
        }
        let sum = Scalar { ty: kind.map_or(Type::Int, Type::Quantity), ..self.builder.weighted_sum(&scaled, span)? };
        let per_day = match kind {
            Some(Date) => 1,
            Some(DateTime) => DAY_MINUTES,
            _ => return Ok(sum),
        };
        let (lo, hi) = self.builder.range(sum);
        if lo <= hi && ![lo, hi].iter().all(|end| DAYS.contains(&end.div_euclid(per_day))) {
            return Err(error(span, "this date could fall outside the years 1 to 9999").help("add fewer days"));
        }
        Ok(sum)
    }

    /// A date or a date with a time, as the days since 1970 or as the minutes since its midnight.
    pub(super) fn part_of_moment(&mut self, part: Quantity, ast: &Ast) -> Result<Scalar> {
        let moment = self.scalar(ast)?;
        let moment = self.spelt_number(moment, ast.span)?;
        let op = if part == Date { Op::Quotient } else { Op::Remainder };
        match moment.ty.moment() {
            Some(own) if own == part => Ok(moment),
            Some(DateTime) => {
                self.builder.apply(op, &[moment, Scalar::int(DAY_MINUTES)], Type::Quantity(part), ast.span)
            }
            _ => Err(error(ast.span, format!("expected {}, found {}", part.noun(), self.describe_type(moment.ty)))
                .help(format!("write one such as `{}`", part.example()))),
        }
    }

    pub(super) fn weekday(&mut self, ast: &Ast) -> Result<Scalar> {
        let date = self.part_of_moment(Date, ast)?;
        let since_monday = self.builder.weighted_sum(&[(1, date), (DAYS_SINCE_MONDAY, Scalar::int(1))], ast.span)?;
        let from_zero = self.builder.apply(Op::Remainder, &[since_monday, Scalar::int(7)], Type::Int, ast.span)?;
        self.builder.weighted_sum(&[(1, from_zero), (1, Scalar::int(1))], ast.span)
    }
}
