//! Names in general, and those of defines and variables.

use super::keys::{Section, Variable};
use super::{Reader, SymbolKind, echo, one_or_many, required};
use crate::diagnostic::{Result, error};
use crate::limits;
use crate::source::Span;
use crate::syntax::{self, Ast, Form, Name};
use crate::unroll::{Binding, Define, Value};
use crate::yaml::{Content, Node};
use std::rc::Rc;

type Arguments = Vec<(Name, Span)>;

/// The name in a define's key, which may have arguments.
pub fn define_name(key: &Node) -> &str {
    key.as_str().split('(').next().unwrap_or_default().trim()
}

impl Reader<'_> {
    pub(super) fn check_new(&self, name: &str, span: Span) -> Result<()> {
        crate::text::check_punctuation(name, |_, _| span)?;
        if syntax::is_keyword(name) {
            return Err(error(span, format!("`{name}` is a word of the language")).help("choose another name"));
        }
        if !syntax::is_name(name) {
            return Err(error(span, format!("`{name}` can't be a name"))
                .help("write letters, digits and `_`, starting with a letter"));
        }
        if self.unroller.binding(name).is_some() {
            return Err(error(span, format!("`{name}` is declared twice")).help("rename one of the two"));
        }
        Ok(())
    }

    /// Gives a new name the value that `read` finds. After an error the name stays known, so uses of it are quiet.
    pub(super) fn declare(
        &mut self,
        key: &Node,
        kind: SymbolKind,
        read: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<()> {
        if self.attempt(|this| this.check_new(key.text("a name")?, key.span))?.is_some() {
            let value = self.attempt(read)?;
            self.note_symbol(key.as_str(), kind, key.span, value.as_ref());
            self.unroller.bind(key.as_str(), value.map_or(Binding::Broken, Binding::Value));
        }
        Ok(())
    }

    pub(super) fn declare_defines(&mut self, entries: &[(Node, Node)]) -> Result<()> {
        for (key, body) in entries {
            let Some((name, parameters)) = self.attempt(|this| this.signature(key))? else { continue };
            self.note_symbol(&name, SymbolKind::Define, key.span, None);
            let body = self.attempt(|this| this.parse(body))?;
            self.unroller.bind(
                &name,
                body.map_or(Binding::Broken, |body| Binding::Define(Rc::new(Define { parameters, body }))),
            );
            self.defines.push(name);
        }
        Ok(())
    }

    fn signature(&self, key: &Node) -> Result<(Name, Option<Arguments>)> {
        let misshapen =
            |span| error(span, "this is not a name with arguments").help("write `name`, or `\"name(a, b)\"`");
        let argument = |arg: &Ast| {
            if let Form::Name(name) = &arg.form { Ok((name.clone(), arg.span)) } else { Err(misshapen(arg.span)) }
        };
        let (name, parameters) = match key.as_str().contains('(').then(|| self.parse(key)).transpose()? {
            None => (key.as_str().into(), None),
            Some(Ast { form: Form::Call(name, args), .. }) => {
                (name, Some(args.iter().map(argument).collect::<Result<_>>()?))
            }
            Some(_) => return Err(misshapen(key.span)),
        };
        self.check_new(&name, key.span)?;
        Ok((name, parameters))
    }

    /// Checks the names in every define, used or not. `free` are the names that some place of use may supply.
    pub(super) fn check_defines(&mut self, free: &[Name]) -> Result<()> {
        for name in std::mem::take(&mut self.defines) {
            let Some(Binding::Define(define)) = self.unroller.binding(&name) else { continue };
            let define = define.clone();
            let mut locals = Vec::new();
            let checked = self.attempt(|this| {
                this.unroller.introduce(define.parameters.as_deref().unwrap_or_default(), &mut locals)?;
                this.unroller.check_names(&define.body, &mut locals, free)
            })?;
            if checked.is_none() {
                self.unroller.bind(&name, Binding::Broken);
            }
        }
        self.summarise_defines();
        Ok(())
    }

    /// Declares each `x: DOMAIN` or `x: {domain, shape}`.
    pub(super) fn declare_variables(&mut self, entries: &[(Node, Node)]) -> Result<()> {
        for (key, node) in entries {
            self.declare(key, SymbolKind::Variable, |this| {
                let Content::Map(_) = node.content else { return this.variable(key, node, None, None) };
                let keys = Variable::read(node)?;
                this.variable(
                    key,
                    required(&keys.domain, key.span, "domain: 1..9")?,
                    keys.step.as_deref(),
                    keys.shape.as_deref(),
                )
            })?;
        }
        Ok(())
    }

    pub(super) fn variable(
        &mut self,
        key: &Node,
        domain: &Node,
        step: Option<&Node>,
        shape: Option<&Node>,
    ) -> Result<Value> {
        let (domain, ty) = match step {
            Some(step) => self.stepped_domain(domain, step)?,
            None => self.domain(domain)?,
        };
        let span = shape.unwrap_or(key).span;
        let written = shape.map_or(&[][..], one_or_many);
        self.check_digit_groups(written)?;
        let dimensions: Vec<_> = written.iter().map(|node| self.dimension(node)).collect::<Result<_>>()?;
        let room = dimensions.iter().fold(1usize, |room, &(_, size)| room.saturating_mul(size.max(1)));
        if room <= limits::CELLS {
            self.unroller.spend(room * (dimensions.len() + domain.intervals().len()), span)?;
        }
        let cells = self.unroller.builder.array(key.as_str(), &domain, ty, &dimensions, span)?;
        Ok(Value::nested(&dimensions, &cells))
    }

    /// Stops where later parts would only repeat the errors so far.
    pub(super) fn stop_if_faulty(&self) -> Result<()> {
        self.faults.first().map_or(Ok(()), |fault| Err(echo(fault.span)))
    }
}
