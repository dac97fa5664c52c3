//! The ways in which YAML reads something other than what people meant, each with its remedy.

use super::{Content, Node, Style};
use crate::diagnostic::{Diagnostic, Result, error};
use crate::source::{Sources, Span};
use crate::syntax::{Ast, Form};
use crate::text::{check_punctuation, wide_punctuation};

/// Why text that was meant as `key: value` is not.
pub fn misread_entry(node: &Node) -> Option<Box<Diagnostic>> {
    let Content::Text(text, Style::Plain) = &node.content else { return None };
    if let Err(wide) = check_punctuation(text, |_, _| node.span) {
        return Some(wide);
    }
    let (key, value) = text.split_once(':')?;
    let value: String = value.chars().take(40).collect();
    Some(error(node.span, "YAML needs a space after the colon").help(format!("write `{key}: {value}`")))
}

pub fn check_flow_scalar(node: &Node) -> Result<()> {
    let text = node.as_str();
    if text.matches('(').count() > text.matches(')').count() {
        return Err(error(
            node.span,
            "YAML cuts this expression at the comma or bracket, because it stands inside `[...]` or `{...}`",
        )
        .help("put the whole expression in double quotes, or give each entry a line of its own"));
    }
    Ok(())
}

/// Refuses a list entry that YAML has joined to the line above, where it would read as a subtraction.
pub fn check_continuation(sources: &Sources, node: &Node) -> Result<()> {
    let Content::Text(_, Style::Plain) = node.content else { return Ok(()) };
    let mut at = node.span.start as usize;
    let mut depth = 0;
    let mut may_end = false;
    for line in sources.text(node.span).split_inclusive('\n') {
        let entry = line.trim_start();
        if may_end && entry.starts_with('-') && !entry.starts_with("->") {
            let dash = at + line.len() - entry.len();
            return Err(error(
                Span::new(dash, dash + 1),
                "this entry is indented too far, so it continues the line above as a subtraction",
            )
            .help("indent it like the entry above; if you do mean to subtract, end the line above with the `-`"));
        }
        depth += line.matches(['(', '[']).count() as isize - line.matches([')', ']']).count() as isize;
        if let Some(last) = line.trim_end().chars().last() {
            may_end = depth <= 0 && !"+-*/%<>=,".contains(last);
        }
        at += line.len();
    }
    Ok(())
}

/// A scalar without the line that holds its `|` or `>`.
fn body(sources: &Sources, node: &Node) -> Span {
    let header = match (&node.content, sources.text(node.span).split_inclusive('\n').next()) {
        (Content::Text(_, Style::Literal | Style::Folded), Some(line)) if line.starts_with(['|', '>']) => line.len(),
        _ => 0,
    };
    Span { start: node.span.start + header as u32, ..node.span }
}

/// The places of the lines of a scalar that start like the entries of a list, and whether the first line is one.
fn entry_lines(sources: &Sources, node: &Node) -> (Vec<Span>, bool) {
    let body = body(sources, node);
    let mut at = body.start as usize;
    let mut dashes = Vec::new();
    let mut opens_with_one = false;
    let mut is_first = true;
    for line in sources.text(body).split_inclusive('\n') {
        let content = line.trim_start().trim_start_matches(|c| is_first && matches!(c, '"' | '\''));
        if content.starts_with("- ") {
            let dash = at + line.len() - content.len();
            dashes.push(Span::new(dash, dash + 1));
            opens_with_one |= is_first;
        }
        is_first &= content.is_empty();
        at += line.len();
    }
    (dashes, opens_with_one)
}

/// Refuses a list of conditions that a stray `|`, `>` or pair of quotes has made one text.
pub fn check_list_as_text(sources: &Sources, node: &Node) -> Result<()> {
    let (dashes, opens_with_one) = entry_lines(sources, node);
    let (cause, remedy) = match node.content {
        _ if !opens_with_one => return Ok(()),
        Content::Text(_, Style::Literal) => ("the `|` after the key makes", "the `|`"),
        Content::Text(_, Style::Folded) => ("the `>` after the key, like `|`, makes", "the `>`"),
        Content::Text(_, Style::Quoted) if dashes.len() > 1 => ("the quotes make", "the quotes"),
        _ => return Ok(()),
    };
    Err(error(dashes[0], format!("{cause} this list one expression, in which each `-` is a minus"))
        .help(format!("remove {remedy}; if you do mean a minus, write it without a space: `-x`")))
}

/// Whether this calls a function whose value is a condition.
fn calls_condition(ast: &Ast) -> bool {
    matches!(&ast.form, Form::Call(name, _) if crate::builtins::Builtin::named(name).is_some_and(|builtin| builtin.is_condition))
}

/// The one of these dashes that is read as a minus, although it has a whole condition on either side.
fn dash_between_conditions(ast: &Ast, dashes: &[Span]) -> Option<Span> {
    let (first, links) = match &ast.form {
        Form::Compare(first, links) if first.span.start == ast.span.start => (first, links),
        Form::And(_) | Form::Or(_) | Form::Implies(_) | Form::Equivalent(_) | Form::Not(_) => {
            return ast.children().into_iter().find_map(|operand| dash_between_conditions(operand, dashes));
        }
        _ => return None,
    };
    let operands = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
    operands.enumerate().find_map(|(position, operand)| {
        let Form::Sum(terms) = &operand.form else { return None };
        let is_in_parentheses =
            terms[0].1.span.start != operand.span.start && terms[terms.len() - 1].1.span.end != operand.span.end;
        terms.windows(2).filter(|_| !is_in_parentheses).find_map(|pair| {
            let ends_condition = position > 0 || calls_condition(&pair[0].1);
            let starts_condition = position < links.len() || calls_condition(&pair[1].1);
            let between = pair[0].1.span.end..pair[1].1.span.start;
            dashes.iter().copied().find(|dash| ends_condition && starts_condition && between.contains(&dash.start))
        })
    })
}

/// Refuses lines that are one subtraction, but look like a list: the first starts with `- ` and none with `+`, or such
/// a line is a condition that follows another.
pub fn check_list_in_block(sources: &Sources, node: &Node, ast: &Ast) -> Result<()> {
    let (cause, is_block) = match node.content {
        Content::Text(_, Style::Literal) => ("the `|`", true),
        Content::Text(_, Style::Folded) => ("the `>`", true),
        Content::Text(_, Style::Quoted) => ("the quotes", false),
        _ => return Ok(()),
    };
    let (dashes, opens_with_one) = entry_lines(sources, node);
    let is_sum = sources.text(body(sources, node)).lines().any(|line| line.trim_start().starts_with('+'));
    let is_list = opens_with_one && !is_sum && (is_block || dashes.len() > 1);
    let (dash, remedy) = match dash_between_conditions(ast, &dashes) {
        _ if is_list => (dashes[0], "write it without a space: `-x`"),
        Some(dash) => (dash, "end the line above with the `-`"),
        None => return Ok(()),
    };
    Err(error(dash, format!("this `-` is a minus, because with {cause} these lines are one expression"))
        .help(format!("for a list, remove {cause} and start each entry with `- `; for a minus, {remedy}")))
}

/// The second dash of an entry `- - x`, which YAML takes for the start of a list within a list.
pub fn second_dash(sources: &Sources, entry: &Node) -> Option<Span> {
    let Content::Text(_, Style::Plain) = entry.content else { return None };
    let before = sources.text(Span { start: 0, end: entry.span.start }).trim_end_matches(' ');
    let is_second = before.strip_suffix('-')?.trim_end_matches(' ').ends_with('-');
    is_second.then(|| Span::new(before.len() - 1, before.len()))
}

pub fn tag(sources: &Sources, value: Span, tag: &str) -> Box<Diagnostic> {
    // The parser gives the place of the value, which may be on a later line than its tag.
    let before = sources.text(Span { start: 0, end: value.start });
    let span = before.rfind('!').map_or(value, |at| Span::new(at, at + 1));
    let operand = Some(tag.trim_start_matches('!')).filter(|rest| !rest.is_empty()).unwrap_or(sources.text(value));
    let operand = if !operand.is_empty() && operand.chars().all(char::is_alphanumeric) { operand } else { "..." };
    error(span, "YAML takes `!` for the start of a tag, and would drop it")
        .help(format!("for a negation write `not {operand}`"))
}

pub fn too_deep(span: Span) -> Box<Diagnostic> {
    crate::diagnostic::past_limit(span, crate::limits::YAML_DEPTH, "levels of nested YAML lists and mappings")
}

/// The parser's complaint, with the likely cause as seen from its line.
pub fn syntax_error(sources: &Sources, span: Span, complaint: &str) -> Box<Diagnostic> {
    if complaint.contains("recursion limit") {
        return too_deep(span);
    }
    let previous = Span { start: span.start.saturating_sub(1), end: span.start };
    let here = sources.place(span);
    let at_line_start = here.line_text.chars().take(here.column - 1).all(char::is_whitespace);
    let above = (at_line_start && here.line > 1).then(|| {
        let before = sources.text(Span { start: 0, end: previous.end }).trim_end();
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        (&before[start..], Span::new(start, before.len()))
    });
    for (line, place) in [(here.line_text, span)].into_iter().chain(above) {
        let code = line.split(" #").next().unwrap_or(line).trim();
        if let Some((_, wide, plain)) = wide_punctuation(code) {
            return error(place, format!("`{wide}` is full-width punctuation"))
                .help(format!("write `{plain}` instead"));
        }
        if let Some((key, value)) =
            code.split_once(':').filter(|(_, value)| value.starts_with(|c: char| !c.is_whitespace()))
        {
            return error(place, "YAML needs a space after the colon").help(format!("write `{key}: {value}`"));
        }
    }
    let line = here.line_text.trim();
    let value = line.strip_prefix("- ").or(line.split_once(": ").map(|(_, value)| value)).unwrap_or(line).trim();
    let index_in_flow = value.starts_with(['[', '{']) && value[1..].contains('[');
    let help = if line.contains(['“', '”', '‘', '’']) {
        "these are curly quotes: write straight ones (\")"
    } else if complaint.contains("unknown anchor") {
        "after `*`, write a name that an `&name` above has given; an expression that starts with `*` needs double quotes"
    } else if index_in_flow && complaint.contains("flow") {
        "brackets inside `{...}` or `[...]` confuse YAML: put the entry in double quotes, or give each entry a line of its own"
    } else if value.starts_with('!') {
        "YAML takes `!` for the start of a tag: for a negation write `not`"
    } else if value.starts_with(['[', '*', '&', '%', '@', '`', '"', '\'']) && !at_line_start {
        "put the whole expression in double quotes: YAML gives its first character a meaning of its own"
    } else if complaint.contains("flow") {
        "look for a `[` or `{` that is not closed, here or above; put an entry that holds brackets in double quotes"
    } else {
        "check the indentation here and on the line above; text that holds `: ` needs quotes, and a drawing needs `|` after its key"
    };
    error(span, format!("this is not valid YAML: {complaint}")).help(help)
}
