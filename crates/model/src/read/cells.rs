//! The values of a table's cells. The model's own rows say what kind of value a column holds, and the data says which
//! type of that kind: whole numbers or decimals, and the members of which enum.

use super::Reader;
use crate::build::{Operand, Scalar};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::quantity::{Amount, Quantity, Unit, readings};
use crate::table::{self, Cell, Dialect, Locale};
use crate::typed::Type;
use crate::unroll::Value;

/// How many of a column's cells show its kind.
const CELLS_SAMPLED: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Numbers, dates or times.
    Amount,
    Bool,
    Member(u32),
    /// What no enum has.
    Text,
    Mixed,
}

/// The cells of one column, and those that stand for them in the model.
pub struct Column<'a> {
    pub head: &'a str,
    pub cells: Vec<&'a Cell>,
    pub sample: Vec<&'a Cell>,
    pub locale: Locale<'a>,
    /// Where something else has decided it.
    pub kind: Option<Kind>,
}

fn sampled<'a>(cells: &'a [&'a Cell]) -> impl Iterator<Item = &'a Cell> + Clone {
    cells.iter().copied().filter(|cell| !cell.text.is_empty()).take(CELLS_SAMPLED)
}

fn tabled(cell: &Cell, ty: Type, code: i64) -> Scalar {
    Scalar { ty, operand: Operand::Tabled(code, cell.span.start) }
}

fn is_not(cell: &Cell, what: &str, head: Option<&str>) -> Box<Diagnostic> {
    let column = head.map_or(String::new(), |head| format!(", as the column `{head}` needs"));
    match cell.text.as_str() {
        "" => error(cell.span, "this cell is empty"),
        text => error(cell.span, format!("`{text}` is not {what}{column}")),
    }
}

/// What the amounts of one column have in common.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// That of most of them. Numbers are all alike, and a date goes with dates that have a time.
    quantity: Option<Quantity>,
    /// The places that the model writes, if any number is a decimal.
    written_places: Option<u8>,
}

fn family(quantity: Quantity) -> Quantity {
    match quantity {
        Quantity::Decimal(_) => Quantity::Decimal(Unit::ONE),
        Quantity::Date | Quantity::DateTime => Quantity::Date,
        Quantity::Time => Quantity::Time,
    }
}

impl Shape {
    fn of(sample: &[Amount], amounts: impl Iterator<Item = Amount> + Clone) -> Shape {
        let is_uniform = sample.iter().all(|amount| family(amount.quantity) == family(sample[0].quantity));
        let occurs = |own: &Quantity| amounts.clone().any(|amount| family(amount.quantity) == *own);
        let expected = sample.first().map(|amount| family(amount.quantity));
        // A number in a column of dates or times is a cell that has lost its format.
        let expected_here = expected.filter(|own| !own.is_decimal() || occurs(own));
        let own = expected_here.or(amounts.clone().next().map(|amount| family(amount.quantity))).or(expected);
        let has_time =
            amounts.clone().chain(sample.iter().copied()).any(|amount| amount.quantity == Quantity::DateTime);
        let quantity = own.map(|own| if own == Quantity::Date && has_time { Quantity::DateTime } else { own });
        let unit = |amount: Amount| Type::Quantity(amount.quantity).unit();
        let is_whole = amounts.filter_map(unit).all(Unit::is_whole);
        let written = sample.iter().copied().filter_map(unit).map(|unit| unit.written_places);
        let has_decimals = !is_whole || written.clone().any(|places| places > 0);
        Shape {
            quantity: quantity.filter(|_| is_uniform),
            written_places: has_decimals.then(|| written.min().unwrap_or(0)),
        }
    }

    /// `None` if the amount does not belong in the column.
    fn scalar(self, cell: &Cell, amount: Amount) -> Option<Scalar> {
        if self.quantity.is_some_and(|own| family(own) != family(amount.quantity)) {
            return None;
        }
        Some(match (amount.quantity, self.written_places) {
            (Quantity::Decimal(_), None) => tabled(cell, Type::Int, amount.code),
            (Quantity::Decimal(unit), Some(places)) => tabled(
                cell,
                Type::decimal(Unit { written_places: unit.written_places.max(places), ..unit }),
                amount.code,
            ),
            (own, _) => {
                let quantity = self.quantity.unwrap_or(own);
                tabled(cell, Type::Quantity(quantity), amount.code_as(quantity)?)
            }
        })
    }
}

impl Reader<'_> {
    pub(super) fn column_values(&mut self, column: &Column) -> Result<Vec<Value>> {
        let kind = column.kind.unwrap_or_else(|| self.column_kind(column));
        let amounts: Vec<Option<Result<Amount>>> = match kind {
            Kind::Amount | Kind::Mixed => column.cells.iter().map(|cell| column.locale.amount(cell)).collect(),
            Kind::Bool | Kind::Member(_) | Kind::Text => Vec::new(),
        };
        let sample: Vec<Amount> =
            sampled(&column.sample).filter_map(|cell| Amount::of_plain(&cell.text)?.ok()).collect();
        let shape = Shape::of(&sample, amounts.iter().filter_map(|amount| amount.as_ref()?.as_ref().ok().copied()));
        let mut amounts = amounts.into_iter();
        let faults = self.faults.len();
        let mut values = Vec::with_capacity(column.cells.len());
        self.unroller.allow_for_data(column.cells.len());
        for &cell in &column.cells {
            self.unroller.spend(1, cell.span)?;
            let amount = amounts.next().flatten();
            let head = Some(column.head);
            let value = self.attempt(|this| match kind {
                _ if cell.text.is_empty() => Ok(Value::Blank(cell.span.start)),
                Kind::Amount => {
                    amount.transpose()?.and_then(|amount| shape.scalar(cell, amount)).map(Value::from).ok_or_else(
                        || {
                            let quantity = shape.quantity.unwrap_or(Quantity::Decimal(Unit::ONE));
                            let noun = if quantity.is_decimal() { "a number" } else { quantity.noun() };
                            is_not(cell, noun, head)
                                .help(format!("write one such as `{}`, or leave the cell empty", quantity.example()))
                        },
                    )
                }
                Kind::Bool => table::boolean(&cell.text, true)
                    .map(|truth| tabled(cell, Type::Bool, truth.into()).into())
                    .ok_or_else(|| is_not(cell, "a Boolean", head).help("write Yes or No, or `true` or `false`")),
                Kind::Member(id) => this.member_cell(cell, id, head).map(Value::from),
                Kind::Text => {
                    let text = this.unroller.text(table::unguarded(&cell.text));
                    Ok(tabled(cell, text.ty, text.constant().unwrap_or(1)).into())
                }
                Kind::Mixed => this.any_cell(cell, &column.locale).map(Value::from),
            })?;
            // One cell with two readings means that all have.
            if value.is_none() && column.locale.meanings(cell).is_some_and(|found| matches!(found, Ok((_, Some(_))))) {
                break;
            }
            values.extend(value);
        }
        self.faults.get(faults).map_or(Ok(values), |fault| Err(super::echo(fault.span)))
    }

    fn kind_of(&self, cell: &Cell) -> Kind {
        let member = self.unroller.declared_enums().find(|&id| self.member_of(id, &cell.text).is_some());
        // Members equal the integers, dates and times that they spell. Other amounts, such as `1.10` or `2E1`, are names.
        let is_plain = || {
            cell.text.parse::<i64>().is_ok()
                || Amount::of_plain(&cell.text)
                    .is_some_and(|found| found.is_ok_and(|amount| !amount.quantity.is_decimal()))
        };
        match member {
            _ if readings(&cell.text).is_some() && (member.is_none() || is_plain()) => Kind::Amount,
            _ if table::boolean(&cell.text, false).is_some() => Kind::Bool,
            Some(id) => Kind::Member(id),
            None if table::yes_or_no(&cell.text).is_some() => Kind::Bool,
            None => Kind::Text,
        }
    }

    fn column_kind(&self, column: &Column) -> Kind {
        let kinds = |cells: &[&Cell]| -> Vec<Kind> { sampled(cells).map(|cell| self.kind_of(cell)).collect() };
        let own = kinds(&column.cells);
        let sample = Some(kinds(&column.sample)).filter(|kinds| !kinds.is_empty()).unwrap_or(own.clone());
        let is_word = |kind: &Kind| matches!(kind, Kind::Member(_) | Kind::Text);
        let only = |kinds: &[Kind]| kinds.first().copied().filter(|first| kinds.iter().all(|kind| kind == first));
        if !sample.iter().all(is_word) {
            let has_only_members = own.iter().all(|kind| matches!(kind, Kind::Member(_)));
            let members = self.commonest_enum(sampled(&column.cells)).filter(|_| has_only_members);
            return match only(&sample) {
                Some(Kind::Amount) => members.map_or(Kind::Amount, Kind::Member),
                kind => kind.unwrap_or(Kind::Mixed),
            };
        }
        // Names that no longer exist say nothing, since the enum may have been replaced too.
        let sample_enum = sample.iter().copied().find(|kind| *kind != Kind::Text);
        let texts = own.iter().filter(|&&kind| kind == Kind::Text).count();
        match self.commonest_enum(sampled(&column.cells)) {
            _ if sample_enum.is_none() && 2 * texts > own.len() => Kind::Text,
            Some(id) => Kind::Member(id),
            None => sample_enum.or(only(&own)).unwrap_or(if texts > 0 { Kind::Text } else { Kind::Mixed }),
        }
    }

    /// The enum that has the most of the first cells. `None` if none has any, or several have them all.
    pub(super) fn commonest_enum<'c>(&self, cells: impl Iterator<Item = &'c Cell> + Clone) -> Option<u32> {
        let hits =
            |id: u32| cells.clone().take(CELLS_SAMPLED).filter(|cell| self.member_of(id, &cell.text).is_some()).count();
        let counts: Vec<(u32, usize)> = self.unroller.declared_enums().map(|id| (id, hits(id))).collect();
        let most = counts.iter().map(|pair| pair.1).max().filter(|&most| most > 0)?;
        let mut best = counts.iter().filter(|pair| pair.1 == most);
        best.next().filter(|_| best.next().is_none()).map(|pair| pair.0)
    }

    pub(super) fn member_of(&self, id: u32, text: &str) -> Option<i64> {
        let exact = self.unroller.enums_with(text).iter().find(|meaning| meaning.0 == id).map(|meaning| meaning.1);
        exact.or_else(|| self.unroller.member_in_any_case(id, table::unguarded(text))).or_else(|| {
            let moment = Amount::of_plain(text)?.ok().filter(|amount| !amount.quantity.is_decimal())?;
            let member = self.unroller.settled_as(Scalar::amount(moment), Type::Enum(id));
            member.constant().filter(|_| member.ty == Type::Enum(id))
        })
    }

    pub(super) fn member_cell(&self, cell: &Cell, id: u32, head: Option<&str>) -> Result<Scalar> {
        table::check_value(cell)?;
        self.member_of(id, &cell.text).map(|number| tabled(cell, Type::Enum(id), number)).ok_or_else(|| {
            is_not(cell, &self.unroller.describe_type(Type::Enum(id)), head)
                .help("spell it as the enum does")
                .suggest(&cell.text, self.unroller.enums[id as usize].members.iter().map(String::as_str))
        })
    }

    /// A cell as a value of whichever type fits.
    pub(super) fn any_cell(&self, cell: &Cell, locale: &Locale) -> Result<Scalar> {
        table::check_value(cell)?;
        let found = match self.kind_of(cell) {
            Kind::Amount => locale.amount(cell).transpose()?.map(|amount| match amount.as_integer() {
                Some(whole) => tabled(cell, Type::Int, whole),
                None => tabled(cell, Type::Quantity(amount.quantity), amount.code),
            }),
            Kind::Bool => table::boolean(&cell.text, true).map(|truth| tabled(cell, Type::Bool, truth.into())),
            Kind::Member(id) => {
                let first = self.member_cell(cell, id, None)?;
                let is_shared = self
                    .unroller
                    .declared_enums()
                    .any(|other| other > id && self.member_of(other, &cell.text).is_some());
                let own = first.ty.show(first.constant().unwrap_or(1), &self.unroller.enums);
                if is_shared {
                    self.unroller.member(&cell.text).or_else(|| self.unroller.member(&own))
                } else {
                    Some(first)
                }
            }
            Kind::Text | Kind::Mixed => None,
        };
        found.ok_or_else(|| {
            is_not(cell, "a number, a date, a time, a Boolean or an enum's member", None)
                .help("write one of those; text is a member once an enum has it, such as `Name: {column: staff.name}`")
                .suggest_if_near(&cell.text, self.unroller.all_members())
        })
    }

    /// Whether the cell has a value on its own.
    pub(super) fn is_value(&self, cell: &Cell) -> bool {
        self.any_cell(cell, &Locale::of(&[], Dialect::Yaml)).is_ok()
    }

    pub(super) fn is_member(&self, cell: &Cell) -> bool {
        matches!(self.kind_of(cell), Kind::Member(_))
    }
}
