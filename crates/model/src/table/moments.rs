//! Dates, clock times and durations as text, in one spelling whatever the workbook's locale and date system.

use calamine::ExcelDateTime;

const DAY_MILLISECONDS: i64 = 86_400_000;

/// What a cell's number format shows of a date or time.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    date: bool,
    time: bool,
    milliseconds: bool,
}

impl Shown {
    pub fn of_format(code: &str) -> Shown {
        // Quotes hold literal text, and brackets a locale or a colour.
        let unquoted: String = code.split('"').step_by(2).collect();
        let tokens: String = unquoted.split(['[', ']']).step_by(2).collect::<String>().to_lowercase();
        Shown {
            date: tokens.contains(['d', 'y']),
            time: tokens.contains(['h', 's']),
            milliseconds: tokens.contains("s.0"),
        }
    }
}

/// A date, a time, or both.
#[derive(Clone)]
pub struct Moment {
    date: Option<String>,
    /// Since midnight, or the length of a duration.
    milliseconds: i64,
}

impl Moment {
    /// `None` for a negative date, which a spreadsheet can't show either.
    pub fn of_serial(serial: &ExcelDateTime, is_1904: bool, shown: Shown) -> Option<Moment> {
        let unit = if shown.milliseconds { 1 } else { 1000 };
        let total = ((serial.as_f64() * (DAY_MILLISECONDS / unit) as f64).round() as i64).checked_mul(unit)?;
        if serial.is_duration() {
            return Some(Moment { date: None, milliseconds: total });
        } else if total < 0 {
            return None;
        }
        let days = total / DAY_MILLISECONDS;
        let is_date_only = shown.date && !shown.time;
        let is_time_only = shown.time && !shown.date || days == 0 && !is_date_only;
        let midnight = ExcelDateTime::new(days as f64, calamine::ExcelDateTimeType::DateTime, is_1904);
        let (year, month, day, ..) = midnight.to_ymd_hms_milli();
        Some(Moment {
            date: (!is_time_only).then(|| format!("{year}-{month:02}-{day:02}")),
            milliseconds: if is_date_only { 0 } else { total % DAY_MILLISECONDS },
        })
    }

    /// From ISO 8601, in which a strict workbook stores dates and times.
    pub fn of_iso(text: &str) -> Option<Moment> {
        let (date, time) = match text.trim_end_matches('Z').split_once('T') {
            Some((date, time)) => (date, time),
            None if text.contains(':') => ("", text.trim_end_matches('Z')),
            None => (text, "0"),
        };
        let parts = time.split(':').zip([3600.0, 60.0, 1.0]);
        let seconds: f64 = parts.map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit)).sum::<Option<_>>()?;
        let date = (!date.is_empty()).then(|| date.to_owned());
        Some(Moment { date, milliseconds: (seconds * 1000.0).round() as i64 })
    }

    pub fn has_date_and_time(&self) -> bool {
        self.date.is_some() && self.milliseconds != 0
    }

    /// A date at midnight gets its `00:00` only if `shows_midnight`.
    pub fn text(&self, shows_midnight: bool) -> String {
        let sign = if self.milliseconds < 0 { "-" } else { "" };
        let seconds = self.milliseconds.unsigned_abs() / 1000;
        let mut time = format!("{sign}{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
        match (seconds % 60, self.milliseconds.unsigned_abs() % 1000) {
            (0, 0) => {}
            (seconds, 0) => time += &format!(":{seconds:02}"),
            (seconds, milliseconds) => time += &format!(":{seconds:02}.{milliseconds:03}"),
        }
        match &self.date {
            Some(date) if self.milliseconds == 0 && !shows_midnight => date.clone(),
            Some(date) => format!("{date} {time}"),
            None => time,
        }
    }
}
