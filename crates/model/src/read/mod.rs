//! The four kinds of file, each lowered to a typed model or plan.

mod balloon;
mod cells;
mod clues;
mod conditions;
mod costs;
mod declarations;
mod domains;
pub mod drawing;
mod enums;
mod grids;
mod inline;
mod keys;
mod matrices;
mod measure;
mod model;
mod near;
mod overrides;
mod params;
pub mod parts;
mod picture;
mod plan;
mod report;
mod river;
mod sayings;
mod schema;
mod setter;
mod symbols;
mod symmetry;
mod tables;
mod values;
mod wishes;
mod words;

pub use declarations::define_name;
pub use inline::with_table;
pub use keys::{canonical as canonical_key, value as value_under};
pub use measure::finish_with_measure;
pub use schema::{Vocabulary, schema, vocabulary};
pub use symbols::{Symbol, SymbolKind};
pub use wishes::has_key_of_long_wish;

use crate::clues::{ClueGrid, Clues};
use crate::diagnostic::{Diagnostic, Result, Severity, error};
use crate::picture::Picture;
use crate::quantity::Amount;
use crate::report::{Phrase, Report};
use crate::source::{Sources, Span};
use crate::symmetry::Symmetry;
use crate::syntax::Name;
use crate::typed::Body;
use crate::unroll::Unroller;
use crate::yaml::edit::Template;
use crate::yaml::{self, Content, Node};
use crate::{Puzzle, Shorthand};
use cmodel_work::Interrupt;
use cmodel_work::Usage;
use keys::{File, Section, Written};
use overrides::Overrides;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// A model file, and what replaces its params.
#[derive(Clone, Copy, Default)]
pub struct Input<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// Later ones win.
    pub data: &'a [Data<'a>],
    /// `-D name=value`, which wins over data files.
    pub params: &'a [(&'a str, &'a str)],
    /// For a model: an expression to count its solutions by.
    pub measure: Option<&'a str>,
    /// Whether the file's `setter` is read too.
    pub with_setter: bool,
    pub near: Option<Near<'a>>,
}

/// An earlier answer to a model, from which a solution is to differ little.
#[derive(Clone, Copy)]
pub struct Near<'a> {
    /// For each shown value.
    pub before: &'a [Option<i64>],
    /// What each change adds to the first aim. Without it, the changes rank before all aims.
    pub change_cost: Option<Amount>,
}

/// A data file.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// The one param that it replaces. Without one, it is a mapping from their names.
    pub param: Option<&'a str>,
    /// Whether its quoted text is never an expression.
    pub is_of_values: bool,
}

#[derive(Debug)]
pub enum ReadError {
    Invalid(Vec<Diagnostic>, Box<Sources>),
    Interrupted,
}

/// More errors than this in one run are more likely echoes than news.
const MOST_ERRORS: usize = 20;

/// What reading has found, whether or not the file is free of errors.
pub struct Analysis {
    /// The names that the file declares, in the order in which they were read.
    pub symbols: Vec<Symbol>,
    /// The puzzle with its warnings, or the errors. Each has the sources that the places refer to.
    pub puzzle: std::result::Result<Puzzle, ReadError>,
}

pub fn read(input: Input, interrupt: &Interrupt) -> std::result::Result<Puzzle, ReadError> {
    read_for(input, false, interrupt).puzzle
}

/// Reads for an editor, which also wants the symbols of a file with errors, and their summaries.
pub fn analyse(input: Input, interrupt: &Interrupt) -> Analysis {
    read_for(input, true, interrupt)
}

fn read_for(input: Input, is_for_editor: bool, interrupt: &Interrupt) -> Analysis {
    let mut sources = Sources::default();
    let parsed = root(&mut sources, input).and_then(|(file, root)| {
        let measure = input.measure.map(|expression| measure::parse(&mut sources, expression)).transpose()?;
        let overrides = Overrides::parse(&mut sources, input, &root)?;
        Ok((file, root, overrides, measure))
    });
    let (file, root, overrides, measure) = match parsed {
        Ok(parsed) => parsed,
        Err(fault) => {
            return Analysis { symbols: Vec::new(), puzzle: Err(ReadError::Invalid(vec![*fault], Box::new(sources))) };
        }
    };
    let mut reader = Reader { measure, near: input.near, is_for_editor, ..Reader::new(&sources, overrides, interrupt) };
    let lowered = reader.file(&root).and_then(|lowered| {
        let is_wanted = input.with_setter && reader.faults.is_empty();
        Ok((lowered, if is_wanted { reader.setter(&root, file)? } else { None }))
    });
    let clues = (!reader.clue_grids.is_empty()).then(|| Clues {
        grids: std::mem::take(&mut reader.clue_grids),
        constraints: reader.clue_constraints.clone(),
        template: Template { file, replaced_params: reader.overrides.as_edits(&sources, &root) },
    });
    let Reader {
        unroller: Unroller { enums, warnings, .. },
        mut faults,
        symbols,
        name,
        description,
        ranged,
        picture,
        reports,
        sayings,
        called,
        symmetries,
        ..
    } = reader;
    let mut warnings = warnings.into_inner();
    warnings.sort_by_key(|warning| warning.span.start);
    let puzzle = match lowered {
        Ok(((body, shorthand), setter)) if faults.is_empty() => {
            let has_setter = keys::value(&root, "setter").is_some();
            Ok(Puzzle {
                name,
                description,
                enums,
                body,
                shorthand,
                clues,
                has_setter,
                setter,
                symmetries,
                picture,
                reports,
                sayings,
                called,
                sources,
                warnings,
            })
        }
        _ if interrupt.is_raised() => Err(ReadError::Interrupted),
        lowered => {
            faults.extend(lowered.err().map(|fault| *fault));
            faults.retain(|fault| fault.severity != Severity::Echo);
            faults.sort_by_key(|fault| fault.span.start);
            faults.dedup_by(|a, b| a.span == b.span);
            if let Some(range) = ranged.first() {
                faults.truncate(1);
                for fault in faults.iter_mut() {
                    fault.help = Some(Usage::RangeAsParam(range.clone()).into());
                }
            }
            Err(ReadError::Invalid(faults, Box::new(sources)))
        }
    };
    Analysis { symbols, puzzle }
}

fn root(sources: &mut Sources, input: Input) -> Result<(Span, Node)> {
    let file = crate::text::add_file(sources, input.name, input.bytes)?;
    yaml::parse(sources, file)?.map(|root| (file, root)).ok_or_else(|| {
        error(Span { start: file.start, end: file.start }, "the file is empty").help(Usage::StartingFile)
    })
}

struct Reader<'a> {
    unroller: Unroller<'a>,
    faults: Vec<Diagnostic>,
    symbols: Vec<Symbol>,
    /// Whether the symbols get summaries.
    is_for_editor: bool,
    overrides: Overrides,
    /// Those that name a param of the `setter`.
    for_setter: Overrides,
    /// The tables that have been read, by their params.
    sheets: FxHashMap<String, Rc<tables::Filled>>,
    /// For each param and column that gives an enum its members, that enum.
    column_enums: FxHashMap<(String, usize), u32>,
    /// The params that were single values and are replaced by ranges, with those.
    ranged: Vec<String>,
    measure: Option<Node>,
    near: Option<Near<'a>>,
    /// In the order of the file.
    defines: Vec<Name>,
    drawn_clues: Vec<clues::Drawn>,
    clue_grids: Vec<ClueGrid>,
    clue_constraints: Range<usize>,
    symmetries: Vec<Symmetry>,
    picture: Option<Picture>,
    reports: Vec<Report>,
    sayings: Vec<Option<Vec<Phrase>>>,
    called: Vec<(String, Vec<String>)>,
    name: Option<String>,
    description: Option<String>,
}

impl<'a> Reader<'a> {
    fn new(sources: &'a Sources, overrides: Overrides, interrupt: &Interrupt) -> Self {
        Reader {
            unroller: Unroller::new(sources, interrupt.clone()),
            faults: Vec::new(),
            symbols: Vec::new(),
            is_for_editor: false,
            overrides,
            for_setter: Overrides::default(),
            sheets: FxHashMap::default(),
            column_enums: FxHashMap::default(),
            ranged: Vec::new(),
            measure: None,
            near: None,
            defines: Vec::new(),
            drawn_clues: Vec::new(),
            clue_grids: Vec::new(),
            clue_constraints: 0..0,
            symmetries: Vec::new(),
            picture: None,
            reports: Vec::new(),
            sayings: Vec::new(),
            called: Vec::new(),
            name: None,
            description: None,
        }
    }

    /// Notes an error and goes on, so that one run reports several.
    fn attempt<T>(&mut self, part: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match part(self) {
            Ok(value) => Ok(Some(value)),
            Err(fault) if fault.severity == Severity::Fatal || self.faults.len() >= MOST_ERRORS => Err(fault),
            Err(fault) => {
                self.faults.push(*fault);
                Ok(None)
            }
        }
    }

    fn file(&mut self, root: &Node) -> Result<(Body, Shorthand)> {
        let find = |name: &str| keys::value(root, name);
        let marks = [("board", "balloon"), ("travellers", "river"), ("state", "plan")];
        // These only choose the kind in whose terms a misspelt `board` or `state` is reported.
        let hints = [("balloons", "balloon"), ("seats", "river"), ("actions", "plan")];
        let hints = hints.into_iter().filter(|_| find("variables").is_none());
        let implied =
            marks.into_iter().chain(hints).find(|(key, _)| find(key).is_some()).map_or("model", |(_, kind)| kind);
        let kind = find("kind").map_or(Ok(implied), |kind| kind.text("balloon, river, plan or model"))?;
        let top = Span { start: root.span.start, end: root.span.start };
        match kind.chars().map(crate::text::narrow).collect::<String>().to_lowercase().as_str() {
            "model" => self.prepare(root).and_then(|keys| self.model(&keys)),
            "balloon" => self.prepare(root).and_then(|keys| self.balloon(&keys, root.span)),
            "river" => self.prepare(root).and_then(|keys| self.river(&keys, top)),
            "plan" => self.prepare(root).and_then(|keys| self.plan(&keys, top)),
            _ => Err(error(find("kind").map_or(top, |kind| kind.span), format!("unknown kind `{kind}`"))
                .suggest(kind, ["balloon", "river", "plan", "model"])),
        }
    }

    /// Reads the keys that every kind takes, and returns the others.
    fn prepare<Keys: Section>(&mut self, root: &Node) -> Result<Keys> {
        let entries = root.entries("keys and their values, such as `variables:` and `constraints:`")?;
        let (File { common, own }, faults) = File::<Keys>::gather(entries);
        if !faults.is_empty() {
            // Whatever the misspelt key held would now be reported as missing.
            self.faults.extend(faults.iter().take(MOST_ERRORS).cloned());
            return Err(echo(faults[0].span));
        }
        let text =
            |node: Option<&Node>| node.map(|node| node.text("a line of text").map(|text| text.trim().to_owned()));
        self.name = text(common.name.as_deref()).transpose()?;
        self.description = text(common.description.as_deref()).transpose()?;
        let enums = named(&common.enums, "`name: [member, ...]`")?;
        let params = named(&common.params, "`name: value`")?;
        self.reserve_for_setter(root)?;
        let clues = keys::value(root, "clues");
        let of_clues = clues.map_or(Ok(Vec::new()), clues::replaceable)?;
        self.overrides.check_names(enums.iter().chain(params).map(|(key, _)| key).chain(of_clues).map(Node::as_str))?;
        self.declare_enums(enums, params)?;
        clues.map_or(Ok(()), |clues| self.draw_clues(clues))?;
        self.declare_defines(named(&common.define, "`name: expression`")?)?;
        self.declare_params(params)?;
        Ok(own)
    }
}

fn echo(span: Span) -> Box<Diagnostic> {
    error(span, "").severity(Severity::Echo)
}

/// The entries under a key that may be absent.
fn named<'a, Shape>(section: &'a Option<Written<Shape>>, wanted: &str) -> Result<&'a [(Node, Node)]> {
    section.as_deref().map_or(Ok(&[]), |node| node.entries(wanted))
}

fn required<'a, Shape>(section: &'a Option<Written<Shape>>, place: Span, example: &str) -> Result<&'a Written<Shape>> {
    let key = example.split(':').next().unwrap_or(example);
    section
        .as_ref()
        .ok_or_else(|| error(place, format!("`{key}` is missing")).help(format!("add it, such as `{example}`")))
}

/// The items of a list, or the one value that stands in its place.
pub fn one_or_many(node: &Node) -> &[Node] {
    if let Content::List(items) = &node.content { items } else { std::slice::from_ref(node) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_errors_keeps_its_symbols_and_their_places() {
        let text = "params: {n: 3, m: 1 +}\nenums: {Colour: [red]}\nvariables: {x: 1..k}\ndefine: {'f(a)': a * n}";
        let analysis = analyse(Input { name: "", bytes: text.as_bytes(), ..Input::default() }, &Interrupt::default());
        let Err(ReadError::Invalid(faults, sources)) = &analysis.puzzle else { panic!("there are errors") };
        assert_eq!(faults.len(), 2);
        let describe =
            |symbol: &Symbol| format!("{:?} {} {}", symbol.kind, symbol.name, sources.place(symbol.span).line);
        let mut symbols: Vec<String> = analysis.symbols.iter().map(describe).collect();
        symbols.sort();
        assert_eq!(symbols, ["Define f 4", "Enum Colour 2", "Member red 2", "Param m 1", "Param n 1", "Variable x 3"]);
    }
}
