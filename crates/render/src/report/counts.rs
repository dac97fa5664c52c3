//! Tables of counts and shares, in words and as JSON.

use crate::documents::{self, CountRow};
use crate::draw::json::scalar;
use cmodel_model::limits::grouped;
use cmodel_model::typed::{Body, Enum, Item, Layout, Type, labels};
use cmodel_model::{Puzzle, put};
use cmodel_results::{Counts, Shares};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use serde_json::Value;

/// Only a plan's cost can leave 64 bits.
pub fn value_text(ty: Type, value: i128, enums: &[Enum]) -> String {
    i64::try_from(value).map_or_else(|_| value.to_string(), |value| ty.show(value, enums))
}

pub fn table_document(ty: Type, counts: &Counts, enums: &[Enum]) -> documents::Counts {
    let row = |(&value, count): (&i128, &BigUint)| {
        let value = i64::try_from(value).map_or_else(|_| value.to_string().into(), |value| scalar(ty, value, enums));
        CountRow { value, count: count.to_string() }
    };
    documents::Counts { counts: counts.iter().map(row).collect(), complete: true }
}

fn shown_items(puzzle: &Puzzle) -> &[Item] {
    if let Body::Model(model) = &puzzle.body { &model.shown } else { &[] }
}

/// Rounded, but never to none or all unless that is exact.
fn percentage(count: &BigUint, total: &BigUint) -> String {
    match ((count * 2000u32 + total) / (total * 2u8)).to_u32().unwrap_or(0) {
        _ if count == total => "100%".to_owned(),
        0 => "<0.1%".to_owned(),
        1000.. => ">99.9%".to_owned(),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

pub fn shares_text(puzzle: &Puzzle, shares: &Shares) -> String {
    if shares.total.is_zero() {
        return "No solution.\n".to_owned();
    }
    let ending = if shares.total == 1u8.into() { "" } else { "s" };
    let mut text = format!("{} solution{ending}.\n", grouped(&shares.total));
    for ((name, ty), counts) in labels(shown_items(puzzle), &puzzle.enums).into_iter().zip(&shares.of_values) {
        let share = |(&value, count)| {
            format!("{} in {}", value_text(ty, value, &puzzle.enums), percentage(count, &shares.total))
        };
        put!(text, "{name}: {}\n", counts.iter().map(share).collect::<Vec<_>>().join(", "));
    }
    text
}

/// Takes as many cells as the layout has.
fn in_shape<'a>(layout: &Layout, cells: &mut impl Iterator<Item = &'a Counts>, enums: &[Enum]) -> Value {
    match layout {
        Layout::List(_, parts) => parts.iter().map(|part| in_shape(part, cells, enums)).collect(),
        Layout::Scalar(ty) => {
            let counts = cells.next().into_iter().flatten();
            counts.map(|(&value, count)| (value_text(*ty, value, enums), count.to_string())).collect()
        }
    }
}

pub fn shares_document(puzzle: &Puzzle, shares: &Shares) -> documents::Shares {
    let mut cells = shares.of_values.iter();
    let item = |item: &Item| (item.name.clone(), in_shape(&item.layout, &mut cells, &puzzle.enums));
    let items = shown_items(puzzle).iter().map(item).collect();
    documents::Shares { count: shares.total.to_string(), shares: items, complete: true }
}
