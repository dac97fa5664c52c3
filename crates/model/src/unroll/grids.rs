//! The functions on matrices: neighbours, rooms, regions, lines of sight and shapes.

use super::{List, Scalar, Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::op::Op;
use crate::source::Span;
use crate::syntax::Ast;
use crate::typed::Type;
use std::collections::{BTreeMap, BTreeSet};

/// Where the cells lie that share an edge with a cell, in reading order.
pub const BY_AN_EDGE: [(i64, i64); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
/// The same for an edge or a corner.
pub const AROUND: [(i64, i64); 8] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// The row and column of each cell, sorted, and shifted so that the least of each is 0.
#[derive(Clone, PartialEq)]
struct Shape(Vec<[i64; 2]>);

impl Shape {
    fn new(mut cells: Vec<[i64; 2]>) -> Shape {
        let [top, left] = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        for cell in cells.iter_mut() {
            *cell = [cell[0] - top, cell[1] - left];
        }
        cells.sort_unstable();
        Shape(cells)
    }

    fn size(&self) -> [i64; 2] {
        [0, 1].map(|axis| self.0.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0))
    }

    fn turned(&self) -> Shape {
        Shape::new(self.0.iter().map(|&[row, column]| [column, -row]).collect())
    }

    fn mirrored(&self) -> Shape {
        Shape::new(self.0.iter().map(|&[row, column]| [row, -column]).collect())
    }

    fn to_matrix(&self) -> Value {
        let [height, width] = self.size();
        let cell = |row, column| Scalar::int(self.0.binary_search(&[row, column]).is_ok().into()).into();
        Value::list((0..height).map(|row| Value::list((0..width).map(|column| cell(row, column)).collect())).collect())
    }
}

impl Unroller<'_> {
    pub(super) fn matrix(&mut self, ast: &Ast) -> Result<(List, usize)> {
        let value = self.value(ast)?;
        self.as_matrix(value, ast.span)
    }

    /// The rows of a rectangular matrix, and its width.
    pub fn as_matrix(&self, value: Value, span: Span) -> Result<(List, usize)> {
        let rows = self.as_list(value, span)?;
        let width = |row: &Value| if let (Value::List(row), 1) = (row, row.rank()) { Some(row.size()) } else { None };
        let first = rows.iter().next().map_or(Some(0), |row| width(&row));
        match first.filter(|_| rows.iter().all(|row| width(&row) == first)) {
            Some(width) => Ok((rows, width as usize)),
            None => {
                Err(error(span, "expected a matrix: a list of rows of equal length")
                    .help("for a single row write `[row]`"))
            }
        }
    }

    /// The cells at these offsets from one, as far as the matrix has them.
    pub(super) fn neighbours(&mut self, [matrix, r, c]: &[Ast; 3], offsets: &[(i64, i64)]) -> Result<Value> {
        let rows = self.list(matrix)?;
        let r_index = self.scalar(r)?;
        let c_index = self.scalar(c)?;
        let row = self.position(&rows, r_index, r.span)?;
        let column = self.position(&self.as_list(rows.get(row), matrix.span)?, c_index, c.span)?;
        let mut cells = Vec::new();
        for (row, column) in offsets.iter().map(|(down, right)| (row + down, column + right)) {
            if (0..rows.size()).contains(&row) {
                let row = self.as_list(rows.get(row), matrix.span)?;
                cells.extend((0..row.size()).contains(&column).then(|| row.get(column)));
            }
        }
        Ok(Value::list(cells))
    }

    /// A matrix's cells row by row, with its height and width.
    pub fn cells(&mut self, value: Value, span: Span) -> Result<(Vec<Scalar>, [usize; 2])> {
        let (rows, width) = self.as_matrix(value, span)?;
        let height = rows.size() as usize;
        let cells = self.flatten(&Value::List(rows), span)?;
        if cells.len() != height * width {
            return Err(error(span, "this matrix has a list in a cell").help("give each cell a single value"));
        }
        Ok((cells, [height, width]))
    }

    fn cells_of(&mut self, ast: &Ast) -> Result<(Vec<Scalar>, [usize; 2])> {
        let value = self.value(ast)?;
        self.cells(value, ast.span)
    }

    pub(super) fn by_room(&mut self, [matrix, rooms]: &[Ast; 2]) -> Result<Value> {
        let (cells, size) = self.cells_of(matrix)?;
        let (marks, size_of_rooms) = self.cells_of(rooms)?;
        if size != size_of_rooms {
            return Err(error(
                rooms.span,
                format!("the rooms have the shape {size_of_rooms:?}, but the matrix {size:?}"),
            )
            .help("give each cell of the matrix its room"));
        }
        let mut by_mark: BTreeMap<i64, Vec<Value>> = BTreeMap::new();
        for (cell, mark) in cells.into_iter().zip(marks) {
            by_mark.entry(self.as_constant(mark, rooms.span)?).or_default().push(cell.into());
        }
        Ok(Value::list(by_mark.into_values().map(Value::list).collect()))
    }

    pub(super) fn region_size(&mut self, [matrix, r, c]: &[Ast; 3]) -> Result<(Op, Vec<Scalar>)> {
        let (rows, columns) = self.matrix(matrix)?;
        let r_index = self.scalar(r)?;
        let c_index = self.scalar(c)?;
        let row = self.position(&rows, r_index, r.span)?;
        let column = self.position(&self.as_list(rows.get(row), matrix.span)?, c_index, c.span)?;
        let (mut cells, _) = self.cells(Value::List(rows), matrix.span)?;
        self.settle(&mut cells, matrix.span)?;
        self.type_of_all(&cells, matrix.span)?;
        Ok((Op::RegionSize { columns, root: row as usize * columns + column as usize }, cells))
    }

    /// For each item of a list: that it and all before it are true.
    pub(super) fn prefixes(&mut self, list: &Ast) -> Result<Vec<Scalar>> {
        let flags = self.gather(std::slice::from_ref(list), Self::as_boolean)?;
        let mut prefixes = vec![Scalar::bool(true)];
        for length in 1..=flags.len() {
            // As in a Fenwick tree, which keeps both the depth and the size small.
            let known = length & (length - 1);
            let parts = [&prefixes[known..=known], &flags[known..length]].concat();
            prefixes.push(self.builder.apply(Op::All, &parts, Type::Bool, list.span)?);
        }
        Ok(prefixes.split_off(1))
    }

    fn shape(&mut self, value: Value, span: Span) -> Result<Shape> {
        let (cells, [_, width]) = self.cells(value, span)?;
        let mut members = Vec::new();
        for (at, cell) in cells.into_iter().enumerate() {
            if self.as_constant(self.as_number(cell, span)?, span)? != 0 {
                members.push([(at / width) as i64, (at % width) as i64]);
            }
        }
        if members.is_empty() {
            return Err(error(span, "this shape has no cells").help("draw its cells as `#`, and the others as `.`"));
        }
        Ok(Shape::new(members))
    }

    pub(super) fn orientations(&mut self, ast: &Ast, may_mirror: bool) -> Result<Value> {
        let value = self.value(ast)?;
        let mut shape = self.shape(value, ast.span)?;
        let mut distinct = Vec::new();
        self.spend(8 * shape.size().iter().product::<i64>() as usize, ast.span)?;
        for turn in 1..=if may_mirror { 8 } else { 4 } {
            if !distinct.contains(&shape) {
                distinct.push(shape.clone());
            }
            shape = if turn == 4 { shape.mirrored() } else { shape.turned() };
        }
        Ok(Value::list(distinct.iter().map(Shape::to_matrix).collect()))
    }

    pub(super) fn shaped(&mut self, [matrix, shapes]: &[Ast; 2]) -> Result<(Op, Vec<Scalar>)> {
        let (cells, [height, width]) = self.cells_of(matrix)?;
        cells.iter().try_for_each(|&cell| self.as_boolean(cell, matrix.span).map(drop))?;
        let list = self.list(shapes)?;
        if Value::List(list.clone()).rank() == 2 {
            return Err(error(shapes.span, "this is one shape, not a list of shapes")
                .help("write `[shape]`, `turns(shape)` or `flips(shape)`"));
        }
        let mut placements = BTreeSet::new();
        for value in list.iter() {
            let shape = self.shape(value, shapes.span)?;
            let [rows, columns] = shape.size();
            for top in 0..=height as i64 - rows {
                for left in 0..=width as i64 - columns {
                    self.spend(shape.0.len(), shapes.span)?;
                    let position = |&[row, column]: &[i64; 2]| (top + row) as usize * width + (left + column) as usize;
                    placements.insert(shape.0.iter().map(position).collect());
                }
            }
        }
        Ok((Op::Shaped(placements.into_iter().collect()), cells))
    }
}
