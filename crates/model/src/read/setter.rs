//! The key `setter`. It is read after the file's own model, and only for `generate`.
//!
//! It sees the file's params, enums and defines. A name that it declares again has the new meaning from then on, inside
//! those defines too.

use super::keys::{self, Section, SetKeys, SetterKeys};
use super::{Reader, SymbolKind, define_name, drawing, named, required};
use crate::build::Scalar;
use crate::diagnostic::{Result, error, warning};
use crate::op::Comparison;
use crate::setter::{FOR_THE_SETTER, Form, SetParam, Setter};
use crate::source::Span;
use crate::text::narrow;
use crate::typed::Rule;
use crate::unroll::{Unroller, Value};
use crate::yaml::Node;
use crate::yaml::edit::{Slot, Template};
use cmodel_work::Usage;
use std::ops::Range;

fn setter_keys(root: &Node) -> Result<Option<SetterKeys>> {
    keys::value(root, "setter").map(SetterKeys::read).transpose()
}

impl Reader<'_> {
    /// Keeps the values for the setter's params from the file's params of the same names.
    pub(super) fn reserve_for_setter(&mut self, root: &Node) -> Result<()> {
        let Some(setter) = setter_keys(root)? else { return Ok(()) };
        if let Some((key, _)) = keys::entry(root, "clues") {
            return Err(error(key.span, "there is both `clues` and `setter`")
                .help("keep one; a setter can set the clues too, if they are a param"));
        }
        self.for_setter = self.overrides.split_off(named(&setter.params, "`name: value`")?);
        if let Some(span) = self.for_setter.first_place() {
            self.unroller.warn(*warning(span, FOR_THE_SETTER).help(Usage::GenerateForSize));
        }
        Ok(())
    }

    pub(super) fn setter(&mut self, root: &Node, file: Span) -> Result<Option<Setter>> {
        let (Some(keys), Some(whole)) = (setter_keys(root)?, keys::value(root, "setter")) else { return Ok(None) };
        let sets = required(&keys.sets, whole.span, "sets: {clue: numbers}")?.entries("`param: value`")?;
        let places = sets.iter().map(|(name, _)| self.place_of_param(root, name)).collect::<Result<Vec<_>>>()?;
        self.overrides.split_off(sets);
        let template = Template { file, replaced_params: self.overrides.as_edits(self.unroller.sources, root) };

        self.declare_for_setter(&keys)?;
        self.conditions(keys.constraints.as_deref(), "")?;
        let symmetry = keys.pattern.as_deref().map(|node| self.half_turn(node)).transpose()?;
        let params = sets.iter().zip(places).map(|((_, node), (form, slot))| self.set_param(node, form, slot));
        let params = params.collect::<Result<_>>()?;
        let model = std::mem::take(&mut self.unroller.builder).finish();
        Ok(Some(Setter { model, symmetry, params, template }))
    }

    fn declare_for_setter(&mut self, keys: &SetterKeys) -> Result<()> {
        for symbol in self.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Variable) {
            self.unroller.unbind(&symbol.name);
        }
        self.overrides = std::mem::take(&mut self.for_setter);
        for (key, written) in named(&keys.params, "`name: value`")? {
            let value = self.param(key, written);
            self.unroller.unbind(key.as_str());
            self.declare(key, SymbolKind::Param, |_| value)?;
        }
        let defines = named(&keys.define, "`name: expression`")?;
        let variables = named(&keys.variables, "`name: domain`, such as `x: 1..9`")?;
        for (key, _) in defines.iter().chain(variables) {
            self.unroller.unbind(define_name(key));
        }
        self.declare_defines(defines)?;
        self.declare_variables(variables)?;
        self.summarise_defines();
        Ok(())
    }

    /// How and where the file writes the param of this name.
    fn place_of_param(&mut self, root: &Node, name: &Node) -> Result<(Form, Slot)> {
        let sources = self.unroller.sources;
        let section = keys::value(root, "params").unwrap_or(root);
        let params = keys::value(root, "params").map_or(Ok(&[][..]), |params| params.entries("`name: value`"))?;
        let Some((key, written)) = params.iter().find(|(key, _)| key.as_str() == name.as_str()) else {
            return Err(error(name.span, format!("the file has no param `{}` to set", name.as_str()))
                .help("name one of those under `params`")
                .suggest(name.as_str(), params.iter().map(|(key, _)| key.as_str())));
        };
        if let Some((key, rooms)) = keys::entry(written, "rooms") {
            Ok((Form::Rooms, Slot::new(sources, written.span, key, rooms)))
        } else if let Some((key, grid)) = keys::entry(written, "grid") {
            Ok((Form::Grid(self.signs(written, key, grid)?), Slot::new(sources, written.span, key, grid)))
        } else {
            Ok((Form::Lists(None), Slot::new(sources, section.span, key, written)))
        }
    }

    /// The legend of a grid, and the usual signs that it leaves free. A grid that writes `0` goes on doing so.
    fn signs(&mut self, written: &Node, key: &Node, grid: &Node) -> Result<Vec<(String, i64)>> {
        let mut signs = Vec::new();
        for (sign, node) in keys::value(written, "legend").map_or(Ok(&[][..]), |legend| legend.entries(""))? {
            let value = self.value(node)?;
            let value = self.unroller.as_constant(self.unroller.as_scalar(&value, node.span)?, node.span)?;
            signs.push((sign.as_str().chars().map(narrow).collect::<String>(), value));
        }
        let cells = drawing::fields(self.unroller.sources, key, grid, &|_| false)?;
        let writes_zero = cells.iter().flatten().any(|cell| cell.text == "0");
        for (sign, value) in [("#", -1), (".", 0)] {
            if signs.iter().all(|(own, _)| own != sign) && !(value == 0 && writes_zero) {
                signs.push((sign.to_owned(), value));
            }
        }
        Ok(signs)
    }

    fn set_param(&mut self, node: &Node, form: Form, slot: Slot) -> Result<SetParam> {
        let long = keys::entry(node, "value").map(|_| SetKeys::read(node)).transpose()?.unwrap_or_default();
        let node = long.value.as_deref().unwrap_or(node);
        let value = self.value(node)?;
        let cells = match form {
            Form::Lists(_) => self.unroller.flatten(&value, node.span)?,
            _ => self.cells_of_drawing(&value, node)?,
        };
        let mut plainer = Vec::new();
        if let Some(node) = long.plainer.as_deref() {
            let other = self.value(node)?;
            plainer.extend(self.unroller.paired(&value, &other, node.span)?.into_iter().map(|pair| pair.1));
        }
        let form = match (form, &long.without) {
            (Form::Lists(_), Some(node)) => Form::Lists(Some(self.integer(node, i64::MIN, "this value")?)),
            (_, Some(node)) => {
                return Err(error(node.key.span, "a drawing needs all its cells").help("remove `without`"));
            }
            (form, None) => form,
        };
        let mut exprs = |cells: Vec<Scalar>| cells.into_iter().map(|cell| self.unroller.builder.expr(cell)).collect();
        Ok(SetParam { layout: Unroller::layout(&value), cells: exprs(cells), plainer: exprs(plainer), form, slot })
    }

    fn cells_of_drawing(&mut self, value: &Value, node: &Node) -> Result<Vec<Scalar>> {
        let (cells, _) = self.unroller.cells(value.clone(), node.span)?;
        if cells.is_empty() {
            return Err(error(node.span, "this drawing would have no cells").help("ask for a larger size"));
        }
        Ok(cells)
    }

    /// Adds the constraints that make a matrix the same after a half turn, and returns their positions.
    fn half_turn(&mut self, node: &Node) -> Result<Range<usize>> {
        let value = self.value(node)?;
        let cells = self.cells_of_drawing(&value, node)?;
        self.unroller.type_of_all(&cells, node.span)?;
        let rule = Rule::implied("symmetric", "the pattern is the same after a half turn", node.span);
        let builder = &mut self.unroller.builder;
        let first = builder.constraints.len();
        for (&cell, &image) in cells.iter().zip(cells.iter().rev()).take(cells.len() / 2) {
            let is_same = builder.compare(Comparison::Equal, cell, image, node.span)?;
            builder.require(is_same, &rule, "");
        }
        Ok(first..builder.constraints.len())
    }
}
