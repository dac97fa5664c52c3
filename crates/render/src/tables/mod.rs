//! What a solution has to say as tables of typed fields: its reports, its costs, its changes and its variables. Text,
//! CSV, JSON and workbooks are all written from these.

pub mod book;
pub mod cells;
mod reports;
#[cfg(not(target_family = "wasm"))]
pub mod workbook;

pub use reports::{entry_field, head_field, reports};

use crate::documents::{Named, Scalar};
use crate::draw::text::{BOLD, Cell, DIM, Style, plain};
use cmodel_model::diagnostic::printable;
use cmodel_model::table::guarded;
use cmodel_model::typed::{Broken, Enum, Model, Type, labels};

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Empty,
    Text(String),
    Value(Type, i64),
}

impl Field {
    pub fn text(&self, enums: &[Enum]) -> String {
        match self {
            Field::Empty => String::new(),
            Field::Text(text) => text.clone(),
            Field::Value(ty, code) => ty.show(*code, enums),
        }
    }

    pub fn is_text(&self) -> bool {
        match self {
            Field::Empty => false,
            Field::Text(_) => true,
            Field::Value(ty, _) => matches!(ty.when_defined(), Type::Enum(_)),
        }
    }

    /// As it is safe to put in CSV.
    pub fn guarded(&self, enums: &[Enum]) -> String {
        if self.is_text() { guarded(&self.text(enums)) } else { self.text(enums) }
    }

    pub fn scalar(&self, enums: &[Enum]) -> Scalar {
        match self {
            Field::Empty => Scalar::Null,
            Field::Text(text) => Scalar::Text(text.clone()),
            Field::Value(ty, code) => Scalar::of(*ty, *code, enums),
        }
    }

    fn is_number(&self) -> bool {
        matches!(self, Field::Value(ty, _) if *ty != Type::Bool && ty.when_defined().unit().is_some())
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Field {
        Field::Text(text.to_owned())
    }
}

#[derive(Debug)]
pub struct Table {
    pub name: String,
    pub heads: Vec<Field>,
    /// Each has a field for each head.
    pub rows: Vec<Vec<Field>>,
}

impl Table {
    fn new(name: &str, heads: &[&str], rows: Vec<Vec<Field>>) -> Table {
        Table { name: name.to_owned(), heads: heads.iter().map(|&head| head.into()).collect(), rows }
    }

    /// Under its name, with numbers to the right.
    pub fn text(&self, enums: &[Enum], style: Style) -> String {
        let heads = self.heads.iter().map(|head| (printable(&head.text(enums)), DIM)).collect();
        let cell = |field: &Field| match field {
            Field::Value(Type::Bool, 0) => (".".to_owned(), DIM),
            Field::Value(Type::Bool, _) => plain("yes"),
            _ => plain(field.text(enums)),
        };
        let body = self.rows.iter().map(|row| row.iter().map(cell).collect());
        let rows: Vec<Vec<Cell>> = [heads].into_iter().chain(body).collect();
        let to_right: Vec<bool> =
            (0..self.heads.len()).map(|at| self.rows.iter().any(|row| row[at].is_number())).collect();
        format!(
            "{}:\n{}",
            style.paint(&printable(&self.name), BOLD),
            style.table(&rows, "  ", "  ", |column| to_right[column])
        )
    }

    /// A record for each row.
    pub fn records(&self, enums: &[Enum]) -> Vec<Named<Scalar>> {
        let heads: Vec<String> = self.heads.iter().map(|head| head.text(enums)).collect();
        let record =
            |row: &Vec<Field>| Named(heads.iter().cloned().zip(row.iter().map(|field| field.scalar(enums))).collect());
        self.rows.iter().map(record).collect()
    }
}

/// The penalty, split by the names of the wishes.
pub fn costs(model: &Model, broken: &[Broken]) -> Table {
    let ranking = &model.ranking;
    let mut totals = vec![0i64; ranking.cost_names.len()];
    for own in broken {
        let name = ranking.wishes.as_ref().map(|wishes| wishes[own.wish].constraint.rule.label());
        if let Some(at) = ranking.cost_names.iter().position(|known| Some(known.as_str()) == name) {
            totals[at] = totals[at].saturating_add(own.cost);
        }
    }
    let row = |(name, total): (&String, i64)| vec![name.as_str().into(), Field::Value(ranking.cost_type(), total)];
    Table::new("Costs", &["name", "cost"], ranking.cost_names.iter().zip(totals).map(row).collect())
}

/// The shown values that differ from those of the earlier answer, if there is one.
pub fn changes(model: &Model, enums: &[Enum], shown: &[i64]) -> Option<Table> {
    let earlier = model.ranking.earlier.as_ref()?;
    let row = |(((name, ty), old), &new): (((String, Type), &Option<i64>), &i64)| {
        let old = old.filter(|&old| old != new)?;
        Some(vec![Field::Text(name), Field::Value(ty, old), Field::Value(ty, new)])
    };
    let rows = labels(&model.shown, enums).into_iter().zip(&earlier.values).zip(shown).filter_map(row).collect();
    Some(Table::new("Changes", &["cell", "from", "to"], rows))
}
