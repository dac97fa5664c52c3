//! `report`: the tables that people get.

use super::keys::{ReportKeys, Section};
use super::{Reader, named, one_or_many};
use crate::build::Scalar;
use crate::diagnostic::{Result, error};
use crate::picture::Datum;
use crate::report::{Entry, Head, Report, Row};
use crate::source::Span;
use crate::syntax::{Ast, Clause, Form, Name};
use crate::table::head_key;
use crate::typed::{Axis, Type};
use crate::unroll::{Unroller, Value};
use crate::yaml::Node;

fn datum(unroller: &mut Unroller, value: &Value, span: Span) -> Result<Datum> {
    let scalar = unroller.as_scalar(value, span)?;
    Ok(Datum { expr: unroller.builder.expr(scalar), ty: scalar.ty, is_given: false })
}

pub(super) fn entry(unroller: &mut Unroller, value: &Value, span: Span) -> Result<Entry> {
    match value {
        Value::Blank(_) => Ok(Entry::List(Vec::new())),
        Value::List(_) | Value::Optional(_) => {
            let mut items = Vec::new();
            for (is_present, item) in unroller.optional_items(value, span)? {
                if !matches!(item, Value::Blank(_)) {
                    items.push((unroller.builder.expr(is_present), datum(unroller, &item, span)?));
                }
            }
            Ok(Entry::List(items))
        }
        _ => datum(unroller, value, span).map(Entry::Value),
    }
}

/// Makes any text in quotes that an entry may have as its value known, although no enum has it.
pub(super) fn declare_texts(unroller: &mut Unroller, ast: &Ast) {
    match &ast.form {
        Form::Text(text) => _ = unroller.text(text),
        Form::If(parts) => parts[1..].iter().for_each(|branch| declare_texts(unroller, branch)),
        _ => {}
    }
}

impl Reader<'_> {
    pub(super) fn report(&mut self, name: &Node, node: &Node) -> Result<Report> {
        let keys = ReportKeys::read(node)?;
        let mut report = Report {
            name: name.text("the report's name")?.to_owned(),
            span: name.span,
            heads: Vec::new(),
            rows: Vec::new(),
            sort: Vec::new(),
            matrix_of: None,
        };
        match &keys.matrix {
            Some(matrix) if node.entries("")?.len() > 1 => {
                return Err(error(matrix.key.span, "a `matrix` goes with no other key")
                    .help("for more columns or another order, write `for`, `columns`, `across` and `cell`"));
            }
            Some(matrix) => self.matrix_report(matrix, &mut report)?,
            None => self.listed_report(&keys, node, &mut report)?,
        }
        for key in keys.sort.as_deref().map_or(&[][..], one_or_many) {
            let written = key.text("the head of a column")?;
            let head = written.trim_start_matches('-');
            let texts = || {
                report.heads.iter().map_while(|own| if let Head::Text(text) = own { Some(text.as_str()) } else { None })
            };
            let column = texts()
                .position(|own| head_key(own) == head_key(head))
                .ok_or_else(|| error(key.span, format!("this report has no column `{head}`")).suggest(head, texts()))?;
            report.sort.push((column, head != written));
        }
        Ok(report)
    }

    fn entry_expression(&mut self, node: &Node, locals: &mut Vec<Name>) -> Result<Ast> {
        let ast = self.parse(node)?;
        declare_texts(&mut self.unroller, &ast);
        self.unroller.check_names(&ast, locals, &[])?;
        Ok(ast)
    }

    /// The heads that `across` makes, which are the same in every row.
    fn heads_across(&mut self, node: &Node) -> Result<Vec<Head>> {
        let misshapen =
            || error(node.span, "`across` takes one loop over constants").help("write one such as `s in Shift`");
        let loops = self.loops(Some(node), &mut Vec::new())?;
        let Some(Clause::For(names, _)) =
            loops.first().filter(|_| loops[1..].iter().all(|clause| matches!(clause, Clause::If(_))))
        else {
            return Err(misshapen());
        };
        let variable = Ast { span: node.span, form: Form::Name(names[0].0.clone()) };
        let mut heads = Vec::new();
        self.unroller.each_optional(&loops, &mut |unroller, is_present| {
            let head = unroller.scalar(&variable)?;
            let code = head.constant().filter(|_| is_present.constant().is_some()).ok_or_else(misshapen)?;
            unroller.push(&mut heads, Head::Value(head.ty, code), node.span)
        })?;
        Ok(heads)
    }

    fn listed_report(&mut self, keys: &ReportKeys, node: &Node, report: &mut Report) -> Result<()> {
        let mut locals = Vec::new();
        let loops = self.loops(keys.r#for.as_deref(), &mut locals)?;
        super::required(&keys.columns, node.span, "columns: {nurse: n, day: d}")?;
        let mut columns = Vec::new();
        for (head, value) in named(&keys.columns, "`head: value` for each column")? {
            report.heads.push(Head::Text(head.text("a head")?.to_owned()));
            columns.push(self.entry_expression(value, &mut locals)?);
        }
        let mut across = None;
        if keys.across.is_some() || keys.cell.is_some() {
            let loop_node = super::required(&keys.across, node.span, "across: s in Shift")?;
            report.heads.extend(self.heads_across(loop_node)?);
            let loops = self.loops(Some(loop_node), &mut locals)?;
            let cell = super::required(&keys.cell, node.span, "cell: count(shift[.., d], s)")?;
            across = Some((loops, self.entry_expression(cell, &mut locals)?));
        }
        if report.heads.is_empty() {
            return Err(error(node.span, "this report has no column").help("write `columns: {head: value}`"));
        }
        self.unroller.each_optional(&loops, &mut |unroller, is_present| {
            let mut entries = Vec::new();
            let mut add = |unroller: &mut Unroller, ast: &Ast| {
                let value = unroller.value(ast)?;
                entries.push(entry(unroller, &value, ast.span)?);
                Ok(())
            };
            columns.iter().try_for_each(|ast| add(unroller, ast))?;
            if let Some((loops, cell)) = &across {
                unroller.each_optional(loops, &mut |unroller, _| add(unroller, cell))?;
            }
            let row = Row { is_present: unroller.builder.expr(is_present), entries };
            unroller.push(&mut report.rows, row, node.span)
        })
    }

    fn matrix_report(&mut self, node: &Node, report: &mut Report) -> Result<()> {
        let misshapen = || {
            error(node.span, "this is no matrix whose rows have one length")
                .help("for anything else, write the report with `for` and `columns`")
        };
        let Value::List(matrix) = self.value(node)? else { return Err(misshapen()) };
        let head = |axis: Axis, at: i64| Scalar { ty: axis.by, ..Scalar::int(axis.first + at) };
        let corner = match matrix.axis().by {
            Type::Enum(id) => self.unroller.enums[id as usize].name.clone(),
            _ => node.as_str().to_owned(),
        };
        report.heads.push(Head::Text(corner));
        for (at, row) in (0..).zip(matrix.iter()) {
            let Value::List(row) = row else { return Err(misshapen()) };
            self.unroller.spend(row.size() as usize, node.span)?;
            if at == 0 {
                report
                    .heads
                    .extend((0..row.size()).map(|column| Head::Value(row.axis().by, row.axis().first + column)));
            }
            let values = [head(matrix.axis(), at).into()].into_iter().chain(row.iter());
            let entries: Vec<Entry> =
                values.map(|value| entry(&mut self.unroller, &value, node.span)).collect::<Result<_>>()?;
            if entries.len() != report.heads.len() {
                return Err(misshapen());
            }
            report.rows.push(Row { is_present: self.unroller.builder.expr(Scalar::bool(true)), entries });
        }
        report.matrix_of = Some(node.as_str().to_owned()).filter(|name| crate::syntax::is_name(name));
        Ok(())
    }
}
