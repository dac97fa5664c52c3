//! Values as spreadsheets keep them: numbers, each with a format.

use super::{Field, Table};
use crate::documents::{SheetCell, SheetRows};
use cmodel_model::diagnostic::printable_lines;
use cmodel_model::quantity::Quantity;
use cmodel_model::quantity::calendar::DAY_MINUTES;
use cmodel_model::typed::{Enum, Type};

/// A spreadsheet's number for 1970-01-01.
const SERIAL_OF_1970: i64 = 25_569;
/// That for 1900-03-01. Before it, spreadsheets disagree with each other and with the calendar.
const FIRST_SAFE_SERIAL: i64 = 61;
/// A spreadsheet keeps no more digits of a number.
const MOST_DIGITS: usize = 15;

/// The number that a spreadsheet has for a value, with its format. `None` if it has none that is exact.
fn number(ty: Type, code: i64, enums: &[Enum]) -> Option<(f64, String)> {
    let days = |minutes: i64| minutes as f64 / DAY_MINUTES as f64;
    let is_safe = |day: i64| day + SERIAL_OF_1970 >= FIRST_SAFE_SERIAL;
    let (number, format) = match ty {
        Type::Quantity(Quantity::Date) if is_safe(code) => ((code + SERIAL_OF_1970) as f64, "yyyy-mm-dd"),
        Type::Quantity(Quantity::DateTime) if is_safe(code.div_euclid(DAY_MINUTES)) => {
            (days(code + SERIAL_OF_1970 * DAY_MINUTES), "yyyy-mm-dd hh:mm")
        }
        Type::Quantity(Quantity::Time) if (0..DAY_MINUTES).contains(&code) => (days(code), "hh:mm"),
        Type::Quantity(Quantity::Time) if (0..1 << 30).contains(&code) => (days(code), "[hh]:mm"),
        Type::Int | Type::Quantity(Quantity::Decimal(_)) => {
            let text = ty.show(code, enums);
            let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            let digits = text.replace(['-', '.'], "").trim_matches('0').len();
            let format = if places == 0 { "0".to_owned() } else { format!("0.{}", "0".repeat(places)) };
            return Some((
                text.parse().ok().filter(|number: &f64| digits <= MOST_DIGITS && number.abs() < 1e15)?,
                format,
            ));
        }
        _ => return None,
    };
    Some((number, format.to_owned()))
}

pub fn cell(field: &Field, enums: &[Enum]) -> SheetCell {
    let value = match *field {
        Field::Value(ty, code) if !ty.is_null(code) => Some((ty.when_defined(), code)),
        Field::Value(..) | Field::Text(_) | Field::Empty => None,
    };
    SheetCell {
        text: printable_lines(&field.text(enums)),
        truth: value.filter(|&(ty, _)| ty == Type::Bool).map(|(_, code)| code != 0),
        number: value.and_then(|(ty, code)| number(ty, code, enums)),
    }
}

/// For a host that writes the workbook itself.
pub fn sheet(table: &Table, is_for_people: bool, enums: &[Enum]) -> SheetRows {
    let row = |fields: &Vec<Field>| fields.iter().map(|field| cell(field, enums)).collect();
    let rows = [&table.heads].into_iter().chain(&table.rows).map(row).collect();
    SheetRows { name: table.name.clone(), is_for_people, rows }
}
