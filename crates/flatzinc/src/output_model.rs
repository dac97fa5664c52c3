//! Recovers a MiniZinc model's own output variables from its output model, the `.ozn` file.
//!
//! FlatZinc's outputs are only what that file needs. An optional variable is a pair there, of which the value means
//! nothing while the variable is absent, and a set is a Boolean for each element. Version 2.10 also flattens arrays
//! under made-up names, and leaves out those that are fixed. The file declares how each is put together again.
//!
//! What this does not understand stays as FlatZinc has it, so two solutions that differ are never made one.

use crate::instance::{Output, Term};
use cmodel_model::op::{Comparison, Op};
use cmodel_model::source::Span;
use cmodel_model::typed::{Axis, Type};
use rustc_hash::{FxHashMap, FxHashSet};

const INTRODUCED: &str = "X_INTRODUCED_";

/// How the names start of the functions that make an optional value of whether it occurs and what it then is.
const OPTIONAL: &str = "reverse_map_var_opt";

/// No declaration that we follow is nested this deeply.
const DEEPEST: usize = 32;

/// An array of one type, which is a value or a field of it. With no dimensions it is a scalar.
#[derive(Clone)]
struct Part {
    /// What is added to the variable's name, such as `_occurs`.
    suffix: String,
    ty: Type,
    dimensions: Vec<(Axis, usize)>,
    cells: Vec<Term>,
}

fn scalar(ty: Type, cell: Term) -> Vec<Part> {
    vec![Part { suffix: String::new(), ty, dimensions: Vec::new(), cells: vec![cell] }]
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Splits at a sign outside all brackets.
fn split(text: &str, sign: char) -> Vec<&str> {
    let mut depth = 0;
    let is_split = |c: char| {
        depth += i64::from("([{".contains(c)) - i64::from(")]}".contains(c));
        c == sign && depth == 0
    };
    text.split(is_split).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The name and the definition in a line such as `array [0..1] of int: x = array1d(0..1,y);`.
fn definition(line: &str) -> Option<(&str, &str)> {
    let (head, value) = line.strip_suffix(';')?.split_once(" = ")?;
    let is_declaration = !["output", "function", "predicate", "test"].contains(&words(head).next()?);
    let name = *split(head, ':').get(1)?;
    is_declaration.then_some((name, value))
}

/// The names that a model declares as variables. Once they are fixed, the output model has them like parameters.
fn declared_variables(model: &str) -> FxHashSet<String> {
    let code: Vec<&str> = model.lines().filter_map(|line| line.split('%').next()).collect();
    let variable = |item: &str| {
        let parts = split(item, ':');
        let is_declaration = !words(item).any(|word| ["function", "predicate", "constraint"].contains(&word));
        let is_variable = is_declaration && words(parts.first()?).any(|word| word == "var");
        is_variable.then(|| words(parts.get(1)?).next().map(str::to_owned))?
    };
    code.join("\n").split(';').filter_map(variable).collect()
}

/// An array whose items are values of one shape.
fn array(items: Vec<Vec<Part>>) -> Option<Vec<Part>> {
    let length = items.len();
    let mut items = items.into_iter();
    let mut parts = items.next()?;
    for item in items {
        if item.len() != parts.len() {
            return None;
        }
        for (part, own) in parts.iter_mut().zip(item) {
            if (&part.suffix, part.ty, &part.dimensions) != (&own.suffix, own.ty, &own.dimensions) {
                return None;
            }
            part.cells.extend(own.cells);
        }
    }
    for part in parts.iter_mut() {
        part.dimensions.insert(0, (Axis::FROM_ONE, length));
    }
    Some(parts)
}

fn index_set(range: &str) -> Option<(Axis, usize)> {
    let (first, last) = range.split_once("..")?;
    let first: i64 = first.parse().ok()?;
    let length = last.parse::<i64>().ok()?.checked_sub(first)?.checked_add(1)?;
    Some((Axis { first, by: Type::Int }, length.try_into().ok()?))
}

struct OutputModel<'a> {
    definitions: FxHashMap<&'a str, &'a str>,
    outputs: Vec<Output>,
    /// The position of each of those, by its name.
    positions: FxHashMap<String, usize>,
    /// The positions of the outputs that the value being read is made of.
    used: Vec<usize>,
}

impl OutputModel<'_> {
    fn value(&mut self, text: &str, depth: usize) -> Option<Vec<Part>> {
        let depth = Some(depth + 1).filter(|&depth| depth < DEEPEST)?;
        if let Some(&at) = self.positions.get(text) {
            self.used.push(at);
            let Output { ty, dimensions, cells, .. } = &self.outputs[at];
            return Some(vec![Part {
                suffix: String::new(),
                ty: *ty,
                dimensions: dimensions.clone(),
                cells: cells.clone(),
            }]);
        } else if let Some(&defined) = self.definitions.get(text) {
            return self.value(defined, depth);
        } else if let Ok(number) = text.parse() {
            return Some(scalar(Type::Int, Term::Const(number)));
        } else if let Ok(truth) = text.parse::<bool>() {
            return Some(scalar(Type::Bool, Term::Const(truth.into())));
        } else if let Some(rows) = text.strip_prefix("[|").and_then(|rest| rest.strip_suffix("|]")) {
            return array(split(rows, '|').into_iter().map(|row| self.list(row, depth)).collect::<Option<_>>()?);
        } else if let Some(items) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return self.list(items, depth);
        }
        let (function, arguments) = text.strip_suffix(')')?.split_once('(')?;
        self.call(function, &split(arguments, ','), depth)
    }

    fn list(&mut self, items: &str, depth: usize) -> Option<Vec<Part>> {
        array(split(items, ',').into_iter().map(|item| self.value(item, depth)).collect::<Option<_>>()?)
    }

    fn term(&mut self, text: &str, depth: usize) -> Option<Term> {
        match &self.value(text, depth)?[..] {
            [Part { dimensions, cells, .. }] if dimensions.is_empty() => cells.first().cloned(),
            _ => None,
        }
    }

    fn fields<'t>(&mut self, fields: impl Iterator<Item = (String, &'t str)>, depth: usize) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        for (name, text) in fields {
            let named = |part: Part| Part { suffix: format!("_{name}{}", part.suffix), ..part };
            parts.extend(self.value(text, depth)?.into_iter().map(named));
        }
        Some(parts)
    }

    fn call(&mut self, function: &str, arguments: &[&str], depth: usize) -> Option<Vec<Part>> {
        match (function, arguments) {
            // A tuple or a record.
            ("", _) => {
                let fields = arguments.iter().enumerate().map(|(at, &field)| match split(field, ':')[..] {
                    [name, value] => (name.to_owned(), value),
                    _ => ((at + 1).to_string(), field),
                });
                self.fields(fields, depth)
            }
            ("reverse_map_ab2si", [elements]) => self.value(elements, depth),
            ("int_ne", [left, right]) => {
                let sides = [self.term(left, depth)?, self.term(right, depth)?];
                Some(scalar(Type::Bool, Term::op(Op::Compare(Comparison::Unequal), sides)))
            }
            (_, [occurs, value]) if function.starts_with(OPTIONAL) => {
                self.fields([("occurs".to_owned(), *occurs), ("value".to_owned(), *value)].into_iter(), depth)
            }
            (_, [ranges @ .., items]) if function == format!("array{}d", ranges.len()) => {
                let dimensions: Vec<(Axis, usize)> =
                    ranges.iter().map(|range| index_set(range)).collect::<Option<_>>()?;
                let size = dimensions.iter().try_fold(1usize, |size, axis| size.checked_mul(axis.1))?;
                let mut parts = self.value(items, depth)?;
                for part in &mut parts {
                    part.dimensions.first().filter(|axis| axis.1 == size && size > 0)?;
                    part.dimensions.splice(..1, dimensions.iter().copied());
                }
                Some(parts)
            }
            _ => None,
        }
    }

    /// Makes the value of an absent variable 0 or false, unless something else shows it too.
    fn hide_absent_values(&mut self, text: &str) {
        let mut guards: FxHashMap<usize, Vec<Term>> = FxHashMap::default();
        for (start, _) in text.match_indices(OPTIONAL) {
            let arguments = text[start..].split(['(', ')']).nth(1).and_then(|both| both.split_once(','));
            if let Some((occurs, value)) = arguments.filter(|(_, value)| value.starts_with(INTRODUCED))
                && let Some(&at) = self.positions.get(value)
                && let Some(occurs) = self.term(occurs, 0)
            {
                guards.entry(at).or_default().push(occurs);
            }
        }
        let mut mentions = vec![0; self.outputs.len()];
        for &at in words(text).filter_map(|word| self.positions.get(word)) {
            mentions[at] += 1;
        }
        for (at, occurs) in guards {
            let Output { ty, cells, .. } = &mut self.outputs[at];
            // The one further mention is its declaration.
            if let [value] = &mut cells[..]
                && mentions[at] == occurs.len() + 1
            {
                let mask = if *ty == Type::Bool { Op::All } else { Op::Times };
                *value = Term::op(mask, [Term::op(Op::Any, occurs), value.clone()]);
            }
        }
    }
}

/// FlatZinc's outputs as the model declares them. `text` is the output model, and `model` the model's own text.
pub fn restore(outputs: Vec<Output>, text: &str, model: &str, span: Span) -> Vec<Output> {
    // The file lists the model's variables from the last to the first.
    let definitions: Vec<(&str, &str)> = text.lines().rev().filter_map(definition).collect();
    let positions = outputs.iter().enumerate().map(|(at, output)| (output.name.clone(), at)).collect();
    let mut reader =
        OutputModel { definitions: definitions.iter().copied().collect(), outputs, positions, used: Vec::new() };
    reader.hide_absent_values(text);
    let variables = declared_variables(model);
    let mut taken: FxHashSet<String> = reader.positions.keys().cloned().collect();
    let mut is_replaced = vec![false; reader.outputs.len()];
    let mut restored: Vec<(usize, Output)> = Vec::new();
    for (name, value) in definitions.into_iter().filter(|(name, _)| !name.starts_with(INTRODUCED)) {
        reader.used.clear();
        let Some(parts) = reader.value(value, 0) else { continue };
        let names: Vec<String> = parts.iter().map(|part| name.trim_matches('\'').to_owned() + &part.suffix).collect();
        let is_introduced = |at: &usize| reader.outputs[*at].name.starts_with(INTRODUCED);
        let introduced: Vec<usize> = reader.used.iter().copied().filter(is_introduced).collect();
        let is_fixed_variable = reader.used.is_empty() && variables.contains(name);
        if introduced.is_empty() && !is_fixed_variable || names.iter().any(|name| taken.contains(name)) {
            continue;
        }
        for &at in introduced.iter() {
            is_replaced[at] = true;
        }
        let position = introduced.first().copied().unwrap_or(usize::MAX);
        let span = reader.outputs.get(position).map_or(span, |output| output.span);
        for (name, Part { ty, dimensions, cells, .. }) in names.into_iter().zip(parts) {
            taken.insert(name.clone());
            restored.push((position, Output { name, ty, dimensions, cells, span }));
        }
    }
    restored.extend(reader.outputs.into_iter().enumerate().filter(|(at, _)| !is_replaced[*at]));
    restored.sort_by_key(|(position, _)| *position);
    restored.into_iter().map(|(_, output)| output).collect()
}
