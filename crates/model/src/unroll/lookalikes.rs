//! Refuses text that is a valid expression here, but means something else wherever people know it from: the range
//! `[1-9]`, and digits in groups as in `[1,000, 2,500]`.

use super::{Unroller, Value};
use crate::diagnostic::{Result, error};
use crate::source::Span;
use crate::syntax::{Ast, Form};

/// Where an item of a written list stands.
#[derive(Clone, Copy, PartialEq)]
pub enum ItemPlace {
    AmongOthers,
    Alone,
    AloneInDomain,
}

impl ItemPlace {
    pub fn in_list_of(items: usize) -> ItemPlace {
        if items == 1 { ItemPlace::Alone } else { ItemPlace::AmongOthers }
    }
}

fn is_literal(ast: &Ast) -> bool {
    match &ast.form {
        Form::Int(_) => true,
        Form::Sum(terms) => terms.len() == 1 && is_literal(&terms[0].1),
        _ => false,
    }
}

/// The digits that end the text, unless they end a name.
fn last_digits(text: &str) -> &str {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    if before.ends_with(unicode_ident::is_xid_continue) { "" } else { &text[before.len()..] }
}

fn first_digits(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())]
}

impl Unroller<'_> {
    /// The value of an item in a written list. Parentheses around it show that a subtraction is meant.
    pub fn list_item(&mut self, item: &Ast, place: ItemPlace) -> Result<Value> {
        let value = self.value(item)?;
        let (Form::Sum(terms), Value::Scalar(scalar)) = (&item.form, &value) else { return Ok(value) };
        let ([(1, first), (-1, last), ..], Some(difference @ ..=0)) = (&terms[..], scalar.constant()) else {
            return Ok(value);
        };
        let text = self.sources.text(item.span);
        let is_of_numbers = terms.len() == 2 && is_literal(first) && is_literal(last);
        // `[n-1]` is an everyday subtraction, and 0 an everyday result of `[a-b]`.
        let rises = is_literal(first) && !is_literal(last) || difference < 0;
        let is_decrement = !is_literal(first) && is_literal(last);
        let looks_like_range = match place {
            ItemPlace::AmongOthers => false,
            ItemPlace::Alone => difference < 0 && !is_decrement && !text.contains(' '),
            ItemPlace::AloneInDomain => rises,
        };
        if first.span.start != item.span.start || !(is_of_numbers || looks_like_range) {
            return Ok(value);
        }
        let range = format!("{}..{}", self.sources.text(first.span), self.sources.text(last.span.to(item.span)));
        Err(error(item.span, format!("`{text}` looks like a range, but is a subtraction with the value {difference}"))
            .help(format!("for a range, write `{range}`; for the subtraction, write `({text})`")))
    }

    /// Refuses the items of a list or a call where a leading zero, or spaces after the other commas, show that a comma
    /// separates thousands.
    pub fn check_digit_groups(&self, items: &[Span]) -> Result<()> {
        let mut groups = Vec::new();
        let mut has_spaced_comma = false;
        let mut has_other_tight_comma = false;
        // Whether the item to the left of the comma is itself a later group, as the `000` of `1,000,000` is.
        let mut continues = false;
        for pair in items.windows(2) {
            let between = self.sources.text(Span { start: pair[0].end, end: pair[1].start });
            let left = last_digits(self.sources.text(pair[0]));
            let right = first_digits(self.sources.text(pair[1]));
            let can_lead = (1..=3).contains(&left.len()) && (continues || !left.starts_with('0'));
            continues = between == "," && can_lead && right.len() == 3;
            if continues {
                let span = Span::new(pair[0].end as usize - left.len(), pair[1].start as usize + right.len());
                groups.push((span, right.starts_with('0')));
            }
            has_other_tight_comma |= between == "," && !continues;
            has_spaced_comma |= between.starts_with(", ") && !between.contains('\n');
        }
        let by_spacing = groups.first().filter(|_| has_spaced_comma && !has_other_tight_comma);
        let Some(&(span, _)) = groups.iter().find(|(_, has_leading_zero)| *has_leading_zero).or(by_spacing) else {
            return Ok(());
        };
        let text = self.sources.text(span);
        Err(error(span, format!("`{text}` looks like digits in groups, but a comma separates two items")).help(
            format!(
                "for one number, write `{}` or `{}`; for two, write `{}`",
                text.replace(',', ""),
                text.replace(',', "_"),
                text.replace(',', ", ")
            ),
        ))
    }
}
