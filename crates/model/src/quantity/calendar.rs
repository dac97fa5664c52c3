//! Dates as the days since 1970-01-01, in the Gregorian calendar.

use jiff::SignedDuration;
use jiff::civil::Date;
use std::ops::RangeInclusive;

pub const DAY_MINUTES: i64 = 24 * 60;

/// From 0001-01-01 to 9999-12-31.
pub const DAYS: RangeInclusive<i64> = -719_162..=2_932_896;

const EPOCH: Date = jiff::civil::date(1970, 1, 1);

/// A date plus this, modulo 7, is 0 on a Monday.
pub const DAYS_SINCE_MONDAY: i64 = 3;

/// `None` if there is no such date.
pub fn day_number(year: i64, month: i64, day: i64) -> Option<i64> {
    let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(date.duration_since(EPOCH).as_hours() / 24).filter(|days| DAYS.contains(days))
}

/// Models are checked to stay within [`DAYS`], and what lies outside prints as the nearest date within.
pub fn date_text(days: i64) -> String {
    let since = SignedDuration::from_hours(24 * days.clamp(*DAYS.start(), *DAYS.end()));
    let date = EPOCH.saturating_add(since);
    format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_is_that_of_four_digit_years() {
        assert_eq!(day_number(1, 1, 1), Some(*DAYS.start()));
        assert_eq!(day_number(9999, 12, 31), Some(*DAYS.end()));
        assert_eq!(date_text(*DAYS.end()), "9999-12-31");
        assert_eq!(day_number(2100, 2, 29), None);
    }
}
