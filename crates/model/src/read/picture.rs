//! The key `picture`.

use super::keys::{BarKeys, MapKeys, PictureKeys, Section};
use super::{Reader, required};
use crate::build::Scalar;
use crate::diagnostic::{Result, error, plural};
use crate::picture::{Bar, Datum, Layer, Layers, Lines, Map, Picture, Places};
use crate::unroll::{Binding, Value};
use crate::yaml::Node;

/// The height and width of the first layer, which the others must have too.
type Size = Option<[usize; 2]>;

impl Reader<'_> {
    pub(super) fn picture(&mut self, node: &Node) -> Result<Picture> {
        let keys = PictureKeys::read(node)?;
        let other_kind = keys.bars.as_ref().map(|bars| &bars.key).or(keys.map.as_ref().map(|map| &map.key));
        if let Some(key) = other_kind.filter(|_| node.entries("").is_ok_and(|all| all.len() > 1)) {
            return Err(error(key.span, "a picture has either bars, a map or a grid")
                .help(format!("keep `{}` alone", key.as_str())));
        }
        match (&keys.bars, &keys.map) {
            (Some(bars), _) => self.bars(bars).map(Picture::Bars),
            (_, Some(map)) => self.map(map).map(Picture::Map),
            _ => self.layers(&keys, node).map(|layers| Picture::Grid(layers.into())),
        }
    }

    /// So many constant numbers.
    fn measures(&mut self, node: &Node, count: usize) -> Result<Vec<f64>> {
        let value = self.value(node)?;
        let numbers = self.unroller.flatten(&value, node.span)?;
        if numbers.len() != count {
            return Err(error(
                node.span,
                format!("the map needs {}, but here are {}", plural(count, "number"), numbers.len()),
            )
            .help("give one for each stop, or under `distance` for each pair of stops"));
        }
        let measure = |number: Scalar| {
            let unit = self.unroller.as_number(number, node.span)?.ty.unit().unwrap_or(crate::quantity::Unit::ONE);
            Ok(self.unroller.as_constant(number, node.span)? as f64 * f64::from(unit.multiple)
                / 10f64.powi(unit.places.into()))
        };
        numbers.into_iter().map(measure).collect()
    }

    fn map(&mut self, node: &Node) -> Result<Map> {
        let keys = MapKeys::read(node)?;
        let next = required(&keys.next, node.span, "next: next")?;
        let list = self.value(next).and_then(|value| self.unroller.as_list(value, next.span))?;
        let scalars: Vec<Scalar> =
            list.iter().map(|stop| self.unroller.as_scalar(&stop, next.span)).collect::<Result<_>>()?;
        let stops = scalars.len();
        let mut depot = None;
        if let Some(node) = keys.depot.as_deref() {
            let stop = self.value(node).and_then(|value| self.unroller.as_scalar(&value, node.span))?;
            depot = Some(self.unroller.position(&list, stop, node.span)? as usize);
        }
        let places = match keys.distance.as_deref() {
            Some(distance) => Places::Distances(self.measures(distance, stops * stops)?),
            None => {
                let x = self.measures(required(&keys.x, node.span, "x: stops.x")?, stops)?;
                let y = self.measures(required(&keys.y, node.span, "y: stops.y")?, stops)?;
                Places::Points(x.into_iter().zip(y).map(<[f64; 2]>::from).collect())
            }
        };
        Ok(Map { next: scalars.into_iter().map(|stop| self.datum(stop)).collect(), axis: list.axis(), depot, places })
    }

    fn datum(&mut self, scalar: Scalar) -> Datum {
        Datum { expr: self.unroller.builder.expr(scalar), ty: scalar.ty, is_given: scalar.constant().is_some() }
    }

    fn data(&mut self, value: &Value, node: &Node) -> Result<Vec<Datum>> {
        Ok(self.unroller.flatten(value, node.span)?.into_iter().map(|scalar| self.datum(scalar)).collect())
    }

    fn layers(&mut self, keys: &PictureKeys, whole: &Node) -> Result<Layers> {
        let mut size = None;
        let mut layer = |node: Option<&Node>| node.map_or(Ok(Layer::new()), |node| self.layer(node, &mut size));
        let mut layers = Layers {
            numbers: layer(keys.numbers.as_deref())?,
            shade: layer(keys.shade.as_deref())?,
            circles: layer(keys.circles.as_deref())?,
            rooms: layer(keys.rooms.as_deref())?,
            cages: layer(keys.cages.as_deref())?,
            corners: layer(keys.corners.as_deref())?,
            sums_across: layer(keys.sums_across.as_deref())?,
            sums_down: layer(keys.sums_down.as_deref())?,
            ..Layers::default()
        };
        layers.lines = keys.lines.as_deref().map(|node| self.lines(node, &mut size)).transpose()?;
        let Some([rows, columns]) = size.filter(|size| !size.contains(&0)) else {
            return Err(error(whole.span, "this picture has no cells")
                .help("give a matrix to `numbers`, `shade`, `circles` or `rooms`"));
        };
        layers.rows = rows;
        layers.columns = columns;
        if let Some(node) = keys.blank.as_deref() {
            let value = self.value(node)?;
            let values = self.unroller.flatten(&value, node.span)?;
            layers.blank =
                values.into_iter().map(|value| self.unroller.as_constant(value, node.span)).collect::<Result<_>>()?;
        }
        layers.row_notes = self.notes(keys.row_notes.as_deref(), rows, "row")?;
        layers.column_notes = self.notes(keys.column_notes.as_deref(), columns, "column")?;
        Ok(layers)
    }

    /// A list counts as a matrix of one row.
    fn matrix(&mut self, value: Value, node: &Node) -> Result<(Layer, [usize; 2])> {
        let value = if value.rank() == 1 { Value::list(vec![value]) } else { value };
        let (cells, size) = self.unroller.cells(value, node.span)?;
        Ok((cells.into_iter().map(|cell| Some(self.datum(cell))).collect(), size))
    }

    fn layer(&mut self, node: &Node, size: &mut Size) -> Result<Layer> {
        let value = self.value(node)?;
        let (mut layer, own) = self.matrix(value, node)?;
        let usual = *size.get_or_insert(own);
        if own != usual {
            return Err(error(node.span, format!("this layer has the shape {own:?}, but another has {usual:?}"))
                .help("give every layer a value for each cell"));
        }
        if let Some(clues) = self.clue_grids.iter().find(|grid| grid.name == node.as_str()) {
            // A define that has clues describes the answer, and only the clues are for the reader.
            let is_define = matches!(self.unroller.binding(&clues.name), Some(Binding::Define(_)));
            let is_answer = !is_define || self.unroller.builder.is_shown(&clues.name);
            for (cell, given) in layer.iter_mut().zip(&clues.given) {
                *cell = cell
                    .map(|datum| Datum { is_given: given.is_some(), ..datum })
                    .filter(|datum| datum.is_given || is_answer);
            }
        }
        Ok(layer)
    }

    fn lines(&mut self, node: &Node, size: &mut Size) -> Result<Lines> {
        let value = self.value(node)?;
        let pair = self.unroller.as_list(value, node.span)?;
        if pair.size() != 2 || pair.get(0).rank() != 2 {
            return Err(error(node.span, "`lines` takes two matrices").help("write `[across, down]`, as for `lattice`"));
        }
        let (across, [rows, gaps]) = self.matrix(pair.get(0), node)?;
        let (down, down_size) = if rows > 1 { self.matrix(pair.get(1), node)? } else { (Layer::new(), [0, gaps + 1]) };
        let cells = *size.get_or_insert([rows, gaps + 1]);
        let join_corners = [rows - 1, gaps] == cells;
        if down_size != [rows - 1, gaps + 1] || !join_corners && [rows, gaps + 1] != cells {
            let [height, width] = cells;
            let centres = [[height, width - 1], [height - 1, width]];
            let corners = [[height + 1, width], [height, width + 1]];
            return Err(error(node.span, format!("these lines have the shapes {:?} and {down_size:?}", [rows, gaps]))
                .help(format!(
                    "between the cells' centres they need {centres:?}, and between their corners {corners:?}"
                )));
        }
        Ok(Lines { across, down, join_corners })
    }

    fn notes(&mut self, node: Option<&Node>, count: usize, line: &str) -> Result<Vec<Vec<Datum>>> {
        let Some(node) = node else { return Ok(Vec::new()) };
        let value = self.value(node)?;
        let list = self.unroller.as_list(value, node.span)?;
        if list.size() != count as i64 {
            return Err(error(
                node.span,
                format!("the picture has {}, but here are {}", plural(count, line), plural(list.size(), "note")),
            )
            .help("give a value or a list for each"));
        }
        list.iter().map(|note| self.data(&note, node)).collect()
    }

    fn bars(&mut self, node: &Node) -> Result<Vec<Bar>> {
        let keys = BarKeys::read(node)?;
        let start = required(&keys.start, node.span, "start: start")?;
        let starts = self.value(start).and_then(|value| self.data(&value, start))?;
        let mut for_each_bar = |node: &Node| match self.value(node)? {
            Value::Scalar(same) => Ok(vec![self.datum(same); starts.len()]),
            value => match self.data(&value, node)? {
                data if data.len() == starts.len() => Ok(data),
                data => Err(error(node.span, format!("there are {} starts, but {} here", starts.len(), data.len()))
                    .help("give one value for each bar")),
            },
        };
        let lengths = for_each_bar(required(&keys.length, node.span, "length: length")?)?;
        let rows = keys.row.as_deref().map(&mut for_each_bar).transpose()?;
        let labels = keys.label.as_deref().map(&mut for_each_bar).transpose()?;
        // The chart has one axis, so decimals are drawn in one unit.
        let scalar = |datum: &Datum| Scalar { ty: datum.ty, operand: crate::build::Operand::Expr(datum.expr) };
        let mut times: Vec<Scalar> = starts.iter().chain(&lengths).map(scalar).collect();
        self.unroller.unify_units(&mut times, node.span)?;
        let times: Vec<Datum> = times.into_iter().map(|time| self.datum(time)).collect();
        let (starts, lengths) = times.split_at(starts.len());
        let bar = |at: usize| Bar {
            start: starts[at],
            length: lengths[at],
            row: rows.as_ref().map_or_else(|| self.datum(Scalar::int(at as i64 + 1)), |rows| rows[at]),
            label: labels.as_ref().map(|labels| labels[at]),
        };
        Ok((0..starts.len()).map(bar).collect())
    }
}
