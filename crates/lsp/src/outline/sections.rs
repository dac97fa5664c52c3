//! Which parts of a file declare names, which hold expressions, and which are only text.

use super::{Kind, Referent, Walker};
use cmodel_model::source::Span;
use cmodel_model::syntax::{self, Ast, Form};
use cmodel_model::yaml::{Content, Node};
use cmodel_model::{canonical_key, define_name, has_key_of_long_wish, one_or_many, value_under};

fn entries(node: &Node) -> &[(Node, Node)] {
    if let Content::Map(entries) = &node.content { entries } else { &[] }
}

fn entries_under<'a>(mapping: &'a Node, name: &str) -> &'a [(Node, Node)] {
    value_under(mapping, name).map_or(&[], entries)
}

impl Walker<'_> {
    pub(super) fn file(&mut self, root: &Node) {
        self.outline.sections = entries(root).iter().map(|(key, _)| canonical_key(key)).collect();
        let members = entries_under(root, "enums").iter().flat_map(|(_, members)| one_or_many(members));
        let is_word = |member: &&str| member.starts_with(|c: char| c == '_' || c.is_alphabetic() || !c.is_ascii());
        self.members = members.map(Node::as_str).filter(is_word).map(str::to_owned).collect();
        let setter_defines = value_under(root, "setter").map_or(&[][..], |setter| entries_under(setter, "define"));
        let defines = entries_under(root, "define").iter().chain(setter_defines);
        let functions = defines.filter(|(key, _)| key.as_str().contains('('));
        self.functions = functions.map(|(key, _)| define_name(key).to_owned()).collect();
        self.sections(root);
    }

    /// The keys of a file, of its setter or of an action.
    fn sections(&mut self, mapping: &Node) {
        // An action's choices are local unless a define uses them, so the defines come first.
        entries_under(mapping, "define").iter().for_each(|(key, body)| self.define(key, body));
        for (key, node) in entries(mapping) {
            match canonical_key(key).as_str() {
                "kind" | "name" | "description" | "$schema" | "board" | "zero_cost" | "define" | "choose" => {}
                "enums" => self.declare_each(node, Kind::Enum, Self::enum_members),
                "params" => self.declare_each(node, Kind::Param, Self::value),
                "variables" | "state" => self.declare_each(node, Kind::Variable, Self::fields),
                "travellers" => self.travellers(node),
                "constraints" | "always" | "goal" | "when" | "safe" | "safe_on_bank" | "safe_in_boat" => {
                    self.conditions(node, false);
                }
                "prefer" => self.conditions(node, true),
                "clues" => self.keyed_by_names(node, Self::clues),
                "called" => self.keyed_by_names(node, |_, _| {}),
                "sets" => self.keyed_by_names(node, Self::fields),
                "set" | "balloons" | "remaining" => self.keyed_by_names(node, Self::value),
                "report" => entries(node).iter().for_each(|(_, report)| self.with_loops(report)),
                "setter" => self.within(key.span.to(node.span), |this| this.sections(node)),
                "actions" => entries(node).iter().for_each(|(name, action)| self.action(name, action)),
                "says" => self.sentence(node),
                "symmetry" => one_or_many(node).iter().for_each(|symmetry| self.sections(symmetry)),
                "move" => self.keyed_by_names(node, Self::value),
                "picture" => entries(node).iter().for_each(|(_, layer)| self.fields(layer)),
                _ => self.fields(node),
            }
        }
    }

    fn declare_each(&mut self, mapping: &Node, kind: Kind, walk_value: fn(&mut Self, &Node)) {
        for (key, value) in entries(mapping) {
            self.declare(key.as_str(), kind, key.span, key.span.to(value.span));
            walk_value(self, value);
        }
    }

    /// A mapping whose keys are expressions. Anything else is a value.
    fn keyed_by_names(&mut self, node: &Node, walk_value: fn(&mut Self, &Node)) {
        let Content::Map(entries) = &node.content else { return self.value(node) };
        for (key, value) in entries.iter() {
            self.expression(key);
            walk_value(self, value);
        }
    }

    /// A mapping whose keys are the format's own. Anything else is a value.
    fn fields(&mut self, node: &Node) {
        let Content::Map(entries) = &node.content else { return self.value(node) };
        entries.iter().for_each(|(_, value)| self.value(value));
    }

    fn value(&mut self, node: &Node) {
        match &node.content {
            Content::Text(..) => self.expression(node),
            Content::List(_) if self.comprehension(node) => {}
            Content::List(items) => items.iter().for_each(|item| self.value(item)),
            Content::Map(entries) => {
                let is_data = |(key, _): &(Node, Node)| {
                    matches!(canonical_key(key).as_str(), "grid" | "rooms" | "table" | "words")
                        && !self.members.contains(key.as_str())
                };
                if entries.iter().any(is_data) {
                    return self.data(node);
                }
                for (key, value) in entries.iter() {
                    self.member(key.as_str(), key.span);
                    self.value(value);
                }
            }
        }
    }

    /// A drawing or a table, with the keys beside it.
    fn data(&mut self, mapping: &Node) {
        let has_members_as_heads = value_under(mapping, "columns").is_some();
        for (key, node) in entries(mapping) {
            match canonical_key(key).as_str() {
                "table" if !has_members_as_heads => self.records(node),
                "table" | "grid" => self.members_in(node.span),
                "rows" | "columns" | "legend" | "blank" => self.fields(node),
                "size" => {
                    for name in one_or_many(node) {
                        self.declare(name.as_str(), Kind::Param, name.span, key.span.to(node.span));
                    }
                }
                _ => {}
            }
        }
    }

    /// The heads of a table of records name its columns, even where a member has the same name.
    fn records(&mut self, table: &Node) {
        if let Content::List(records) = &table.content {
            return records.iter().flat_map(entries).for_each(|(_, cell)| self.member(cell.as_str(), cell.span));
        }
        let rows = table.as_str().trim_start().split_once('\n').map_or("", |(_, rows)| rows);
        let start = table.offsets(self.sources)[table.as_str().len() - rows.len()];
        self.members_in(Span { start, ..table.span });
    }

    fn clues(&mut self, node: &Node) {
        if let Content::Map(_) = node.content { self.data(node) } else { self.members_in(node.span) }
    }

    fn enum_members(&mut self, node: &Node) {
        if let Some(column) = value_under(node, "column") {
            return self.mention(column.as_str().split('.').next().unwrap_or_default(), column.span);
        }
        for member in one_or_many(node).iter().filter(|member| !member.is_null()) {
            self.declare(member.as_str(), Kind::Member, member.span, member.span);
        }
    }

    fn travellers(&mut self, node: &Node) {
        let Content::List(names) = &node.content else { return self.declare_each(node, Kind::Group, Self::value) };
        names.iter().for_each(|name| self.declare(name.as_str(), Kind::Group, name.span, name.span));
    }

    fn define(&mut self, key: &Node, body: &Node) {
        let name = define_name(key);
        let source = key.span.to(body.span);
        self.declare(name, if self.functions.contains(name) { Kind::Function } else { Kind::Define }, key.span, source);
        self.within(source, |this| {
            if let Ok(Ast { form: Form::Call(_, arguments), .. }) =
                syntax::parse(key.as_str(), &key.offsets(this.sources))
            {
                for argument in arguments {
                    this.declare_local(this.sources.text(argument.span), Kind::Argument, argument.span, key.span);
                }
            }
            this.value(body);
        });
    }

    fn action(&mut self, name: &Node, action: &Node) {
        self.within(name.span.to(action.span), |this| {
            for (key, domain) in entries_under(action, "choose") {
                let mut mentions = this.outline.mentions.iter();
                let is_shared = mentions.any(|own| own.name == key.as_str() && own.referent == Referent::Global);
                let declare = if is_shared { Self::declare } else { Self::declare_local };
                declare(this, key.as_str(), Kind::Choice, key.span, key.span.to(domain.span));
                this.fields(domain);
            }
            this.sections(action);
        });
    }

    /// `may_be_long` allows a wish's long form.
    fn conditions(&mut self, node: &Node, may_be_long: bool) {
        match &node.content {
            Content::Text(..) => self.expression(node),
            Content::List(items) => items.iter().for_each(|item| self.conditions(item, may_be_long)),
            Content::Map(entries) if may_be_long && has_key_of_long_wish(entries) => self.with_loops(node),
            Content::Map(entries) => entries.iter().for_each(|(name, rule)| self.named_rule(name, rule, may_be_long)),
        }
    }

    /// A rule's name may quote the rule's loop variables. Of several with one name, it is taken to mean the first.
    fn named_rule(&mut self, name: &Node, rule: &Node, may_be_long: bool) {
        let first = self.outline.declarations.len();
        self.conditions(rule, may_be_long);
        self.outline.declarations[first..].iter_mut().for_each(|variable| variable.scope.start = name.span.start);
        self.within(name.span, |this| {
            this.locals.extend((first..this.outline.declarations.len()).rev());
            this.sentence(name);
        });
    }

    /// A long wish or a report: its loops hold for its other keys.
    fn with_loops(&mut self, mapping: &Node) {
        self.within(mapping.span, |this| {
            ["for", "across"]
                .into_iter()
                .filter_map(|key| value_under(mapping, key))
                .for_each(|loops| this.loops(loops));
            for (key, node) in entries(mapping) {
                if !matches!(canonical_key(key).as_str(), "for" | "across" | "sort") {
                    this.fields(node);
                }
            }
        });
    }
}
