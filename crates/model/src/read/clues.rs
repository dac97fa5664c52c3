//! The key `clues`.

use super::drawing::{self, Field};
use super::keys::{self, ClueKeys, Section};
use super::overrides::Replacement;
use super::{Reader, SymbolKind, named, required};
use crate::build::Scalar;
use crate::clues::{BLANK, CLUES_LEFT_OUT, ClueGrid};
use crate::diagnostic::{Result, error, plural, warning};
use crate::domain::Domain;
use crate::op::Op;
use crate::source::Span;
use crate::table::{self, Grid};
use crate::text::narrow;
use crate::typed::{Rule, Site, Type};
use crate::unroll::{Binding, Value};
use crate::yaml::edit::Slot;
use crate::yaml::{Content, Node};
use cmodel_work::Usage;

/// One entry of `clues`, before the variables are known.
pub struct Drawn {
    key: Node,
    /// Empty if `-D` has asked for another size, or if there is a `sheet`.
    rows: Vec<Vec<Field>>,
    /// A spreadsheet's grid, whose blank edges are known only from the size of what it gives clues to.
    sheet: Option<Grid>,
    legend: Vec<(Node, Node)>,
    slot: Slot,
}

fn long_form(node: &Node) -> Result<Option<ClueKeys>> {
    matches!(node.content, Content::Map(_)).then(|| ClueKeys::read(node)).transpose()
}

fn sign_of(key: &Node) -> String {
    key.as_str().chars().map(narrow).collect()
}

/// The names that `-D` and `--data` can replace: those of the grids, and of their sizes.
pub fn replaceable(clues: &Node) -> Result<Vec<&Node>> {
    let mut names = Vec::new();
    for (key, node) in clues.entries("`name: drawing`")? {
        names.push(key);
        names.extend(keys::value(node, "size").into_iter().flat_map(super::one_or_many));
    }
    Ok(names)
}

impl Reader<'_> {
    /// Splits each drawing into cells, and declares the names of its size.
    pub(super) fn draw_clues(&mut self, clues: &Node) -> Result<()> {
        for (key, node) in clues.entries("`name: drawing`")? {
            let drawn = self.drawn(clues.span, key, node)?;
            self.drawn_clues.push(drawn);
        }
        Ok(())
    }

    fn drawn(&mut self, parent: Span, key: &Node, node: &Node) -> Result<Drawn> {
        let sources = self.unroller.sources;
        let long = long_form(node)?;
        let (parent, own_key, own, mut legend) = match &long {
            Some(keys) => {
                let grid = required(&keys.grid, node.span, "grid: |")?;
                (node.span, &grid.key, &**grid, named(&keys.legend, "`sign: value`")?.to_vec())
            }
            None => (parent, key, node, Vec::new()),
        };
        let replacement = self.overrides.of(key);
        let mut text = own.clone();
        if let Some(Replacement::Yaml(node)) = &replacement {
            text = node.clone();
            if let Some(keys) = long_form(node)? {
                text = (**required(&keys.grid, node.span, "grid: |")?).clone();
                legend.extend_from_slice(named(&keys.legend, "`sign: value`")?);
            }
        }
        let is_sign =
            |sign: &str| legend.iter().any(|(key, _)| sign_of(key) == sign) || self.unroller.member(sign).is_some();
        let sheet = match &replacement {
            Some(Replacement::Text { sheets, is_spreadsheet: true }) => {
                Grid::read(sources, table::only_sheet(sheets)?)?
            }
            _ => None,
        };
        let mut rows = match replacement {
            _ if sheet.is_some() => Vec::new(),
            Some(Replacement::Text { sheets, .. }) => drawing::bare_fields(sources, sheets[0].1)?,
            Some(Replacement::Yaml(_)) => {
                drawing::fields(sources, &Node { span: text.span, ..key.clone() }, &text, &is_sign)?
            }
            None => drawing::fields(sources, own_key, &text, &is_sign)?,
        };
        if let Some(size) = long.as_ref().and_then(|keys| keys.size.as_deref()) {
            let drawn = match (&sheet, drawing::size(sources, own_key, own)) {
                (Some(grid), own_size) => grid.size(own_size),
                // One line with as many cells as the file's own drawing has them row by row.
                (None, Some([height, width])) if rows.len() == 1 && rows[0].len() == height * width => {
                    Ok([height, width])
                }
                (None, _) => Ok([rows.len(), rows[0].len()]),
            };
            if !self.declare_size(size, drawn)? && self.overrides.of(key).is_none() {
                rows.clear();
                let help = Usage::GenerateForSize;
                self.unroller.warn(*warning(size.span, CLUES_LEFT_OUT).help(help));
            }
        }
        Ok(Drawn { key: key.clone(), rows, sheet, legend, slot: Slot::new(sources, parent, own_key, own) })
    }

    /// Declares the two names. Returns whether they are the size that is drawn, since `-D` may give them other values.
    fn declare_size(&mut self, size: &Node, drawn: Result<[usize; 2]>) -> Result<bool> {
        let Content::List(names) = &size.content else { return Err(size.mismatch("two names: `[rows, columns]`")) };
        if names.len() != 2 {
            return Err(error(size.span, "a drawing's size has two names").help("write `[rows, columns]`"));
        }
        let mut fits = true;
        for (axis, name) in names.iter().enumerate() {
            let drawn = drawn.clone().map(|size| size[axis] as i64);
            let length = match self.overrides.of(name) {
                Some(Replacement::Yaml(node)) => self.integer(&node, 1, "this size")?,
                Some(Replacement::Text { sheets, .. }) => {
                    return Err(
                        error(sheets[0].1, "a size is one number").help(Usage::ParamAsNumber(name.as_str().to_owned()))
                    );
                }
                None => drawn.clone()?,
            };
            fits &= drawn.is_ok_and(|drawn| drawn == length);
            self.declare(name, SymbolKind::Param, |_| Ok(Scalar::int(length).into()))?;
        }
        Ok(fits)
    }

    /// Adds a constraint for each clue.
    pub(super) fn clues(&mut self) -> Result<()> {
        let first = self.unroller.builder.constraints.len();
        for drawn in std::mem::take(&mut self.drawn_clues) {
            let grid = self.attempt(|this| this.clue_grid(drawn))?;
            self.clue_grids.extend(grid);
        }
        self.clue_constraints = first..self.unroller.builder.constraints.len();
        Ok(())
    }

    /// The cells that a name stands for, and how many of them make a row.
    fn target(&mut self, key: &Node) -> Result<(Vec<Scalar>, usize)> {
        let is_known = matches!(
            self.unroller.binding(key.as_str()),
            Some(Binding::Value(_) | Binding::Define(_) | Binding::Broken)
        );
        if !is_known {
            let names = self.unroller.builder.variables.items.iter().map(|item| item.name.as_str());
            return Err(
                error(key.span, format!("`{}` is no variable or define", key.as_str())).suggest(key.as_str(), names)
            );
        }
        let value = self.value(key)?;
        let cells = self.unroller.flatten(&value, key.span)?;
        if cells.iter().all(|cell| cell.constant().is_some()) {
            return Err(error(key.span, format!("`{}` is a constant, so it takes no clues", key.as_str()))
                .help("name a variable or a define; a drawing that the rules read goes under `params`"));
        }
        match value {
            Value::List(_) if value.rank() > 1 => {
                self.unroller.cells(value, key.span).map(|(cells, [_, columns])| (cells, columns))
            }
            _ => Ok((cells.clone(), cells.len())),
        }
    }

    fn clue_grid(&mut self, Drawn { key, rows, sheet, legend, slot }: Drawn) -> Result<ClueGrid> {
        let (cells, columns) = self.target(&key)?;
        let ty = self.unroller.type_of_all(&cells, key.span)?;
        let size = [cells.len() / columns, columns];
        let rows = sheet.map_or(Ok(rows), |grid| grid.of_size(size).map(drawing::fields_of_cells))?;
        check_size(&key, &rows, size)?;
        let legend = legend.iter().map(|(sign, node)| self.legend_entry(sign, node, ty)).collect::<Result<_>>()?;
        let exprs = cells.iter().map(|&cell| self.unroller.builder.expr(cell)).collect();
        let given = vec![None; cells.len()];
        let kept = vec![None; cells.len()];
        let mut grid = ClueGrid { name: key.as_str().to_owned(), columns, ty, cells: exprs, given, legend, kept, slot };
        let is_zero_blank = ty != Type::Bool && (0..cells.len()).all(|at| !self.domain_of(&grid, at).contains(0));
        for (at, field) in rows.iter().flatten().enumerate() {
            let Some(value) = self.clue(&grid, field, is_zero_blank)? else { continue };
            let site = (columns < cells.len()).then(|| Site::cell(at, columns));
            let place = site.map_or_else(|| format!("cell {}", at + 1), |site| site.to_string());
            let domain = self.domain_of(&grid, at);
            if !domain.contains(value) {
                let [lo, hi] = [domain.lo(), domain.hi()].map(|end| ty.show(end, &self.unroller.enums));
                return Err(error(
                    field.span,
                    format!("the clue `{}` is outside the domain of `{}` in {place}", field.text, grid.name),
                )
                .help(format!("write one of its values, which lie from {lo} to {hi}, or `.` for no clue")));
            }
            grid.given[at] = Some(value);
            let holds = self.unroller.builder.within(cells[at], Domain::single(value), field.span)?;
            let rule = Rule::implied("clue", format!("`{}` is {} here", grid.name, field.text), field.span);
            match site {
                Some(site) => self.unroller.builder.require_at(holds, &rule, site),
                None => self.unroller.builder.require(holds, &rule, place),
            }
        }
        Ok(grid)
    }

    fn domain_of(&self, grid: &ClueGrid, at: usize) -> Domain {
        let builder = &self.unroller.builder;
        let node = &builder.exprs[grid.cells[at]];
        match node.op {
            Op::Cell(cell) => builder.variables.domains[cell as usize].clone(),
            _ => Domain::range(node.lo, node.hi),
        }
    }

    fn legend_entry(&mut self, sign: &Node, node: &Node, ty: Type) -> Result<(String, i64)> {
        if sign_of(sign) == BLANK {
            return Err(error(sign.span, "among clues, `.` is a cell that has none").help("choose another sign"));
        }
        let value = self.value(node)?;
        let value = self.unroller.settled_as(self.unroller.as_scalar(&value, node.span)?, ty);
        self.unroller.common_type(ty, value.ty, node.span)?;
        Ok((sign_of(sign), self.unroller.as_constant(value, node.span)?))
    }

    /// `None` for a cell that has no clue.
    fn clue(&self, grid: &ClueGrid, field: &Field, is_zero_blank: bool) -> Result<Option<i64>> {
        let text = field.text.as_str();
        if text == BLANK {
            return Ok(None);
        }
        let in_legend = |is_same: fn(&str, &str) -> bool| {
            grid.legend.iter().rfind(|(sign, _)| is_same(sign, text)).map(|entry| entry.1)
        };
        let plain = match grid.ty {
            Type::Int | Type::Nullable(_) => text.parse().ok().filter(|&number| number != 0 || !is_zero_blank),
            Type::Bool => table::boolean(text, true).map(i64::from).or((text == "#").then_some(1)),
            Type::Quantity(quantity) => {
                crate::quantity::Amount::of_plain(text).and_then(|found| found.ok()?.code_as(quantity))
            }
            Type::Enum(id) => self.unroller.member_in_any_case(id, text),
        };
        let value = in_legend(|a, b| a == b).or(plain).or_else(|| in_legend(str::eq_ignore_ascii_case));
        if value.is_some() || ["_", "·", "。"].contains(&text) || text == "0" && is_zero_blank {
            return Ok(value);
        }
        let wanted = match grid.ty {
            _ if !grid.legend.is_empty() => {
                grid.legend.iter().map(|(sign, _)| format!("`{sign}`")).collect::<Vec<_>>().join(", ")
            }
            Type::Int | Type::Nullable(_) => "a whole number".to_owned(),
            Type::Bool => "1, 0".to_owned(),
            Type::Quantity(quantity) => quantity.noun().to_owned(),
            Type::Enum(id) => format!("a member of `{}`", self.unroller.enums[id as usize].name),
        };
        Err(error(field.span, format!("`{text}` has no meaning among these clues"))
            .help(format!("write {wanted} or `.`")))
    }
}

fn check_size(key: &Node, rows: &[Vec<Field>], [height, width]: [usize; 2]) -> Result<()> {
    let name = key.as_str();
    let whole = |row: &[Field]| row[0].span.to(row[row.len() - 1].span);
    match rows {
        [] => Ok(()),
        [line] if line.len() == height * width => Ok(()),
        [line] => Err(error(
            whole(line),
            format!("this line has {}, but `{name}` has {}", plural(line.len(), "cell"), height * width),
        )
        .help("write one character for each cell, with `.` where there is no clue")),
        _ if [rows.len(), rows[0].len()] == [height, width] => Ok(()),
        _ => {
            let drawn = format!("{} of {}", plural(rows.len(), "row"), plural(rows[0].len(), "cell"));
            Err(error(whole(&rows[0]), format!("this drawing has {drawn}, but `{name}` has {height} of {width}"))
                .help("draw every cell, with `.` where there is no clue"))
        }
    }
}
