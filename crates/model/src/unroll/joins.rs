//! Joins: a loop over a table whose filter asks for one value in a column visits only the rows that have it.

use super::tables::column_at;
use super::{List, Table, Unroller, Value};
use crate::source::Span;
use crate::syntax::{Ast, Clause, Form, Name, Relation};
use crate::typed::Type;

/// Below so many rows, a scan is as quick as a look-up.
const LEAST_ROWS: usize = 4;

fn mentions(ast: &Ast, name: &Name) -> bool {
    matches!(&ast.form, Form::Name(own) if own == name) || ast.children().into_iter().any(|child| mentions(child, name))
}

/// The head and the other side, if this is `row.head == other` and that side does not depend on the row.
fn equality<'a>(ast: &'a Ast, row: &Name) -> Option<(&'a Name, &'a Ast)> {
    let Form::Compare(left, links) = &ast.form else { return None };
    let [(Relation::Equal, right)] = &links[..] else { return None };
    [(&**left, right), (right, &**left)].into_iter().find_map(|(field, other)| match &field.form {
        Form::Field(base, head, _) if matches!(&base.form, Form::Name(own) if own == row) && !mentions(other, row) => {
            Some((head, other))
        }
        _ => None,
    })
}

impl Table {
    /// `None` if the column has blanks, or cells of several types.
    fn type_of_column(&self, column: usize) -> Option<Type> {
        let of_cell =
            |row: usize| if let Value::Scalar(scalar) = self.cell(row, column) { Some(scalar.ty) } else { None };
        let uniform = || of_cell(0).filter(|&ty| (1..self.rows()).all(|row| of_cell(row) == Some(ty)));
        *self.column_types.borrow_mut().entry(column).or_insert_with(uniform)
    }
}

impl Unroller<'_> {
    /// The rows that can pass the filters after a loop. `None` if they can't be looked up, which includes every case in
    /// which the filter itself has something to say of a fault.
    pub(super) fn matching_rows(&mut self, list: &Value, names: &[(Name, Span)], rest: &[Clause]) -> Option<Value> {
        let (Value::List(List::Table(table)), [(row, _)]) = (list, names) else { return None };
        let filters = rest.iter().map_while(|clause| if let Clause::If(filter) = clause { Some(filter) } else { None });
        let conditions = filters.flat_map(|filter| {
            if let Form::And(parts) = &filter.form { parts.iter() } else { std::slice::from_ref(filter).iter() }
        });
        let mut columns = Vec::new();
        let mut codes = super::value::Codes::new();
        for (head, other) in
            conditions.filter_map(|condition| equality(condition, row)).filter(|_| table.rows() >= LEAST_ROWS)
        {
            let column = column_at(table, head, other.span).ok()?;
            let (Some(ty), Ok(wanted)) = (table.type_of_column(column), self.scalar(other)) else { continue };
            let wanted = self.settled_as(wanted, ty);
            if let Some(code) = wanted.constant().filter(|_| wanted.ty == ty && !columns.contains(&column)) {
                columns.push(column);
                codes.push(code);
            }
        }
        let index = (!columns.is_empty()).then(|| table.index(&columns))?;
        let rows = index.get(&codes).into_iter().flatten();
        Some(Value::list(rows.map(|&at| Value::List(List::Row(table.clone(), at as usize))).collect()))
    }
}
