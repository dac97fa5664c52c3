//! Tells dates from subtractions. A subtraction of this shape is written with spaces.

/// The length of the date that starts the text: `2027-02-01`, `2027-2-1`, `01-02-2027`, or the month `2027-02`.
pub fn date_length(text: &str) -> Option<usize> {
    let run = &text[..text.bytes().take(12).take_while(|byte| byte.is_ascii_digit() || *byte == b'-').count()];
    let parts: Vec<&str> = run.split('-').take(3).collect();
    let is_year = |part: &str| part.len() == 4 && ("1900".."2200").contains(&part);
    let is_day = |part: &str| part.len() <= 2 && matches!(part.parse(), Ok(1..=31));
    let is_date = match parts[..] {
        [year, month, day] if [year.len(), month.len(), day.len()] == [4, 2, 2] => true,
        [first, middle, last] => is_day(middle) && (is_year(first) && is_day(last) || is_day(first) && is_year(last)),
        [year, month] => is_year(year) && is_day(month) && month.starts_with('0'),
        _ => false,
    };
    is_date.then(|| parts.iter().map(|part| part.len() + 1).sum::<usize>() - 1)
}

#[cfg(test)]
mod tests {
    use super::date_length;

    #[test]
    fn dates_are_told_from_subtractions() {
        for date in ["2027-02-01", "2027-2-1", "2027-02-31", "01-02-2027", "12-31-2027", "2027-02"] {
            for rest in ["", " + 1", "..x"] {
                assert_eq!(date_length(&format!("{date}{rest}")), Some(date.len()), "{date}{rest}");
            }
        }
        for subtraction in ["2027 - 02 - 01", "2027-1", "2027-1999", "100-10-1", "5000-1-2", "2027-02-011", "9-", "7"] {
            assert_eq!(date_length(subtraction), None, "{subtraction}");
        }
    }
}
