//! The names of a document: where each is declared, and where it is mentioned. Nothing is evaluated.
//!
//! Declarations outside expressions that have one name are one symbol. A setter may declare a name again, and a define
//! that uses it then means both, so they can only be renamed together.

mod expressions;
mod salvage;
mod sections;

use crate::text::Text;
use cmodel_model::builtins::Builtin;
use cmodel_model::source::{Sources, Span};
use cmodel_model::syntax::is_name;
use cmodel_model::yaml;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Param,
    Enum,
    Member,
    Variable,
    Define,
    /// A define with arguments.
    Function,
    Group,
    Choice,
    Argument,
    LoopVariable,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Param => "param",
            Kind::Enum => "enum",
            Kind::Member => "member",
            Kind::Variable => "variable",
            Kind::Define | Kind::Function => "define",
            Kind::Group => "traveller or group",
            Kind::Choice => "choice of an action",
            Kind::Argument => "argument",
            Kind::LoopVariable => "loop variable",
        }
    }
}

pub struct Declaration {
    pub name: String,
    pub kind: Kind,
    /// The name itself.
    pub span: Span,
    /// The text that declares it: an entry with its value, or a loop.
    pub source: Span,
    /// The part of the file in which it can be used.
    pub scope: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    /// Whatever has that name in the whole file, which may be nothing.
    Global,
    /// The declaration at this position.
    Local(usize),
    Builtin,
}

pub struct Mention {
    pub name: String,
    pub span: Span,
    pub referent: Referent,
}

#[derive(Default)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    /// In the order of the text. The name in a declaration is a mention too.
    pub mentions: Vec<Mention>,
    /// The keys of the top level, in their usual spelling.
    pub sections: Vec<String>,
    /// Whether some part did not parse, so that its names were only picked out as words.
    pub has_guesses: bool,
}

fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}

impl Outline {
    pub fn of(text: &Text) -> Outline {
        let parsed = yaml::parse(&text.sources, text.whole).ok().flatten();
        let mut walker = Walker {
            sources: &text.sources,
            outline: Outline { has_guesses: parsed.is_none(), ..Outline::default() },
            scope: text.whole,
            locals: Vec::new(),
            members: FxHashSet::default(),
            functions: FxHashSet::default(),
        };
        walker.file(&parsed.unwrap_or_else(|| salvage::tree(&text.sources, text.whole)));
        let mut outline = walker.outline;
        outline.mentions.sort_by_key(|mention| mention.span.start);
        // An alias repeats the nodes of its anchor, with their places.
        outline.mentions.dedup_by_key(|mention| mention.span.start);
        outline
    }

    pub fn mention_at(&self, offset: u32) -> Option<&Mention> {
        self.mentions.iter().rfind(|mention| touches(mention.span, offset))
    }

    pub fn references<'a>(&'a self, to: &'a Mention) -> impl Iterator<Item = &'a Mention> {
        self.mentions.iter().filter(move |mention| mention.name == to.name && mention.referent == to.referent)
    }

    /// Of several with the name, the one in the narrowest scope around the mention.
    pub fn declaration_of(&self, mention: &Mention) -> Option<&Declaration> {
        match mention.referent {
            Referent::Local(at) => self.declarations.get(at),
            Referent::Builtin => None,
            Referent::Global => {
                let is_namesake = |own: &&Declaration| {
                    own.name == mention.name && !matches!(own.kind, Kind::Argument | Kind::LoopVariable)
                };
                let distance = |own: &&Declaration| {
                    (own.span != mention.span, !touches(own.scope, mention.span.start), own.scope.end - own.scope.start)
                };
                self.declarations.iter().filter(is_namesake).min_by_key(distance)
            }
        }
    }

    pub fn is_declaration(&self, mention: &Mention) -> bool {
        self.declaration_of(mention).is_some_and(|declaration| declaration.span == mention.span)
    }

    pub fn in_scope_at(&self, offset: u32) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(move |declaration| touches(declaration.scope, offset))
    }
}

/// Goes through a file's tree, and fills the outline.
struct Walker<'a> {
    sources: &'a Sources,
    outline: Outline,
    /// The scope of what is declared now: the file, its setter, an action, or an expression.
    scope: Span,
    /// The positions of the local declarations that are in force, the innermost last.
    locals: Vec<usize>,
    /// Those that the file lists, without the ones that read as numbers or dates.
    members: FxHashSet<String>,
    /// The defines that take arguments.
    functions: FxHashSet<String>,
}

impl Walker<'_> {
    /// Where a name stands in a stretch of text that may also hold quotes or arguments.
    fn place_of(&self, name: &str, within: Span) -> Option<Span> {
        let start = within.start as usize + self.sources.text(within).find(name)?;
        (is_name(name) || self.members.contains(name)).then(|| Span::new(start, start + name.len()))
    }

    fn note(&mut self, name: &str, within: Span, referent: Referent) {
        let mention = self.place_of(name, within).map(|span| Mention { name: name.to_owned(), span, referent });
        self.outline.mentions.extend(mention);
    }

    fn mention(&mut self, name: &str, within: Span) {
        let local = self.locals.iter().rfind(|&&at| self.outline.declarations[at].name == name);
        self.note(name, within, local.map_or(Referent::Global, |&at| Referent::Local(at)));
    }

    /// A variable may have a function's name, which then still calls the function.
    fn call(&mut self, name: &str, within: Span) {
        let is_builtin = !self.functions.contains(name) && Builtin::named(name).is_some();
        self.note(name, within, if is_builtin { Referent::Builtin } else { Referent::Global });
    }

    fn add_declaration(&mut self, name: &str, kind: Kind, within: Span, source: Span) -> Option<usize> {
        let span = self.place_of(name, within)?;
        self.outline.declarations.push(Declaration { name: name.to_owned(), kind, span, source, scope: self.scope });
        Some(self.outline.declarations.len() - 1)
    }

    fn declare(&mut self, name: &str, kind: Kind, within: Span, source: Span) {
        self.add_declaration(name, kind, within, source);
        self.note(name, within, Referent::Global);
    }

    fn declare_local(&mut self, name: &str, kind: Kind, within: Span, source: Span) {
        let at = self.add_declaration(name, kind, within, source);
        self.locals.extend(at);
        self.mention(name, within);
    }

    /// The locals that `walk` declares end with it.
    fn within(&mut self, scope: Span, walk: impl FnOnce(&mut Self)) {
        let outer_scope = std::mem::replace(&mut self.scope, scope);
        let outer_locals = self.locals.len();
        walk(self);
        self.scope = outer_scope;
        self.locals.truncate(outer_locals);
    }
}
