//! The `model` kind.

use super::keys::ModelKeys;
use super::{Reader, named, one_or_many};
use crate::Shorthand;
use crate::diagnostic::{Result, error};
use crate::source::Span;
use crate::typed::{Body, Item, Model};
use crate::unroll::{Binding, Unroller};
use crate::yaml::{Content, Node};

/// What a `model` and a `balloon` file have in common.
pub struct Demands<'a> {
    pub constraints: Option<&'a Node>,
    pub prefer: Option<&'a Node>,
    pub minimize: Option<&'a Node>,
    pub maximize: Option<&'a Node>,
    pub show: Option<&'a Node>,
    pub picture: Option<&'a Node>,
    pub report: Option<&'a Node>,
}

impl Reader<'_> {
    pub(super) fn model(&mut self, keys: &ModelKeys) -> Result<(Body, Shorthand)> {
        self.declare_variables(named(&keys.variables, "`name: domain`, such as `x: 1..9`")?)?;
        let constraints = keys.constraints.as_deref();
        let show = keys.show.as_deref();
        let demands = Demands {
            constraints,
            prefer: keys.prefer.as_deref(),
            minimize: keys.minimize.as_deref(),
            maximize: keys.maximize.as_deref(),
            show,
            picture: keys.picture.as_deref(),
            report: keys.report.as_deref(),
        };
        for (name, phrases) in named(&keys.called, "`name: phrases`, such as `lamp: [no lamp, a lamp]`")? {
            self.attempt(|this| this.called(name, phrases))?;
        }
        let body = self.finish_model(demands)?;
        if let (Body::Model(model), Some(node), true) = (&body, keys.symmetry.as_deref(), self.faults.is_empty()) {
            self.symmetries = self.symmetries(node, model)?;
        }
        Ok((body, Shorthand::None))
    }

    fn called(&mut self, name: &Node, phrases: &Node) -> Result<()> {
        if self.unroller.binding(name.as_str()).is_none() {
            return Err(error(name.span, format!("there is no variable or define `{}`", name.as_str()))
                .help("write the name of the one whose values these phrases stand for"));
        }
        let phrase = |node: &Node| match &node.content {
            Content::Text(text, _) if !text.is_empty() => Ok(text.to_string()),
            _ => Err(error(node.span, "this is no phrase").help("write a few words, in quotes if they hold `{}`")),
        };
        let phrases = one_or_many(phrases).iter().map(phrase).collect::<Result<_>>()?;
        self.called.push((name.as_str().to_owned(), phrases));
        Ok(())
    }

    pub(super) fn finish_model(&mut self, demands: Demands) -> Result<Body> {
        self.check_defines(&[])?;
        self.clues()?;
        self.conditions(demands.constraints, "")?;
        self.attempt(|this| this.objective(&demands))?;
        let wishes = demands.prefer.map(|node| self.attempt(|this| this.wishes(node))).transpose()?.flatten();
        if let Some(names) = demands.show {
            self.unroller.builder.hide_variables();
            for name in one_or_many(names) {
                self.attempt(|this| this.show(name))?;
            }
        }
        let aim = demands.prefer.or(demands.minimize).or(demands.maximize).map_or(Span::START, |node| node.span);
        self.attempt(|this| this.rank(wishes, aim))?;
        for (name, node) in
            demands.report.map_or(Ok(&[][..]), |node| node.entries("`name: {for: ..., columns: ...}`"))?
        {
            let report = self.attempt(|this| this.report(name, node))?;
            self.reports.extend(report);
        }
        if let Some(node) = demands.picture {
            self.picture = self.attempt(|this| this.picture(node))?;
        }
        let node = self.measure.take();
        let measure = node.as_ref().map(|node| self.measure(node)).transpose()?;
        let model = Model { measure, ..std::mem::take(&mut self.unroller.builder).finish() };
        if let (Some(measure), Some(node)) = (measure, node) {
            self.check_shown(&model, measure, &node)?;
        }
        if let (Some(picture), Some(node)) = (&self.picture, demands.picture) {
            let given = self.clue_grids.iter().flat_map(|grid| grid.cells.iter().zip(&grid.given));
            let given: Vec<_> = given.filter(|(_, value)| value.is_some()).map(|(&expr, _)| expr).collect();
            if let Some(name) = self.hidden_cell(&model, picture.exprs(), &given) {
                return Err(error(node.span, format!("the picture depends on `{name}`, which is hidden"))
                    .help("add that variable to `show`, or draw shown values alone"));
            }
        }
        for report in &self.reports {
            if let Some(name) = self.hidden_cell(&model, report.exprs().collect(), &[]) {
                return Err(error(report.span, format!("this report depends on `{name}`, which is hidden"))
                    .help("add that variable to `show`"));
            }
        }
        Ok(Body::Model(model))
    }

    fn objective(&mut self, demands: &Demands) -> Result<()> {
        if let (Some(_), Some(second)) = (demands.minimize, demands.maximize) {
            return Err(error(second.span, "there is both `minimize` and `maximize`")
                .help("keep one; `minimize: [a, -b]` ranks two aims, and a weighted sum combines them"));
        }
        let Some(node) = demands.minimize.or(demands.maximize) else { return Ok(()) };
        self.unroller.builder.ranking.is_list = matches!(node.content, Content::List(_));
        if one_or_many(node).is_empty() {
            return Err(
                error(node.span, "this list of objectives is empty").help("write an expression, or remove the key")
            );
        }
        for node in one_or_many(node) {
            let ast = self.expression(node)?;
            let value = self.unroller.magnitude(&ast)?;
            let builder = &mut self.unroller.builder;
            let before = builder.constraints.len();
            builder.optimise(value, demands.maximize.is_some(), node.span)?;
            builder.ranking.definedness.extend(before..builder.constraints.len());
        }
        Ok(())
    }

    fn show(&mut self, node: &Node) -> Result<()> {
        let name = node.text("a list of names")?;
        if !crate::syntax::is_name(name) || node.is_null() {
            return Err(error(node.span, "`show` takes names")
                .help("write a list, `show: [x, y]`; give an expression a name under `define` first"));
        }
        if self.unroller.builder.is_shown(name) {
            return Err(error(node.span, format!("`{name}` is shown twice")).help("remove one of the two"));
        }
        if matches!(self.unroller.binding(name), Some(Binding::Define(define)) if define.parameters.is_some()) {
            return Err(error(node.span, format!("`{name}` takes arguments, so it has no value to show"))
                .help("define a list of its values, and show that"));
        }
        let value = self.value(node)?;
        let mut scalars = self.unroller.flatten(&value, node.span)?;
        for scalar in &mut scalars {
            *scalar = self.unroller.builder.or_null(*scalar, node.span)?;
        }
        let layout = Unroller::layout(&value).with_types(&mut scalars.iter().map(|scalar| scalar.ty));
        self.unroller.builder.show(Item { name: name.to_owned(), layout }, &scalars, node.span)
    }
}
