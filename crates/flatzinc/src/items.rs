//! Splits a file into its items, so that the parser sees one at a time and each has a place.
//!
//! The parser refuses some annotations and some spacing that FlatZinc allows. So an item is handed on without its
//! comments, without the annotations that mean nothing to us, and with no space around its punctuation. It also
//! takes the start of `falsePos` for a Boolean, so such a name is handed on with `_` before it.

use cmodel_model::diagnostic::{Result, error, past_limit};
use cmodel_model::limits::YAML_DEPTH;
use cmodel_model::source::Span;

const KEPT_ANNOTATIONS: [&str; 5] = ["output_var", "output_array", "defines_var", "mzn_path", "mzn_constraint_name"];

#[derive(Clone, Copy)]
pub struct Items<'a> {
    text: &'a str,
    /// The offset of the text among all sources.
    base: usize,
    at: usize,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn starts_like_boolean(word: &str) -> bool {
    ["true", "false"].iter().any(|boolean| word != *boolean && word.trim_start_matches('_').starts_with(boolean))
}

/// A name from an item, as the file has it.
pub fn unescaped(name: &str) -> &str {
    name.strip_prefix('_').filter(|own| starts_like_boolean(own)).unwrap_or(name)
}

impl<'a> Items<'a> {
    pub fn new(text: &'a str, file: Span) -> Self {
        Items { text, base: file.start as usize, at: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.base + start, self.base + self.at)
    }

    /// Passes spaces and comments, and says whether there were any.
    fn skip_space(&mut self) -> bool {
        let start = self.at;
        loop {
            let rest = self.rest().trim_start();
            self.at = self.text.len() - rest.len();
            if !rest.starts_with('%') {
                return self.at > start;
            }
            self.at += rest.find('\n').unwrap_or(rest.len());
        }
    }

    /// A word, a string or one other character; nothing at the end of the file.
    fn token(&mut self) -> &'a str {
        let rest = self.rest();
        let length = match rest.chars().next() {
            None => 0,
            Some('"') => {
                let mut is_escaped = true;
                let closes = |byte: u8| {
                    let was_escaped = is_escaped;
                    is_escaped = byte == b'\\' && !was_escaped;
                    byte == b'"' && !was_escaped
                };
                rest.bytes().position(closes).map_or(rest.len(), |last| last + 1)
            }
            Some(first) if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            Some(other) => other.len_utf8(),
        };
        self.at += length;
        &rest[..length]
    }

    /// Passes an annotation that we don't use, if one starts here.
    fn skip_annotation(&mut self) -> bool {
        if !self.rest().starts_with("::") {
            return false;
        }
        let mut ahead = Items { at: self.at + 2, ..*self };
        ahead.skip_space();
        let name = ahead.token();
        if KEPT_ANNOTATIONS.contains(&name) || !name.starts_with(|c| is_word(c) || c == '"') {
            return false;
        }
        *self = ahead;
        ahead.skip_space();
        let mut depth = 0;
        while depth > 0 || ahead.rest().starts_with('(') {
            match ahead.token() {
                "(" => depth += 1,
                ")" => depth -= 1,
                "" | ";" => break,
                _ => {}
            }
            if depth == 0 {
                *self = ahead;
                break;
            }
            ahead.skip_space();
        }
        true
    }

    /// Copies tokens up to the item's end, or until `item` is longer than `most`. Gives the last one's place.
    fn copy(&mut self, item: &mut String, most: usize) -> Result<Span> {
        let start = self.at;
        let mut depth = 0usize;
        loop {
            let mut is_spaced = self.skip_space();
            while self.skip_annotation() {
                self.skip_space();
                is_spaced = true;
            }
            let before = self.at;
            let token = self.token();
            match token {
                "" => {
                    let span = Span::new(self.base + start, self.base + start);
                    return Err(error(span, "the file ends within this item").help("end each item with `;`"));
                }
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > YAML_DEPTH {
                return Err(past_limit(self.span_from(before), YAML_DEPTH, "levels of nesting"));
            }
            if is_spaced && !matches!(token, "(" | ")" | "," | ":" | ";") && !item.ends_with('(') {
                item.push(' ');
            }
            if starts_like_boolean(token) {
                item.push('_');
            }
            item.push_str(token);
            if token == ";" || item.len() > most {
                return Ok(self.span_from(before));
            }
        }
    }

    /// Puts the next item in `item`, and gives its place. `None` at the end of the file.
    pub fn next(&mut self, item: &mut String) -> Result<Option<Span>> {
        item.clear();
        self.skip_space();
        let start = self.at;
        if self.rest().is_empty() {
            return Ok(None);
        }
        self.copy(item, usize::MAX)?;
        Ok(Some(self.span_from(start)))
    }

    /// The place in the file of the token at an offset in an item's text.
    pub fn locate(&self, item: Span, offset: usize) -> Span {
        Items { at: item.start as usize - self.base, ..*self }.copy(&mut String::new(), offset).unwrap_or(item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_lose_their_comments_and_the_annotations_that_we_do_not_use() {
        let text = "% one; two\nconstraint f ( x , 1 ) :: g(h([1]), \";)\\\"\") :: defines_var(x) % ;\n :: domain ;\nsolve::s(x)satisfy;";
        let mut items = Items::new(text, Span::START);
        let mut item = String::new();
        let mut all = Vec::new();
        while items.next(&mut item).unwrap().is_some() {
            all.push(item.clone());
        }
        assert_eq!(all, ["constraint f(x, 1):: defines_var(x);", "solve satisfy;"]);
    }
}
