//! Where in the file's structure the cursor is. It is read off the text before it, which need not be YAML yet.

use cmodel_model::syntax::continues_name;

pub struct Cursor {
    /// The keys around it as they are written, from the top level inwards.
    pub path: Vec<String>,
    /// Whether a key could start here.
    pub is_at_key: bool,
    pub is_in_comment: bool,
    /// Whether it is in a part of a sentence that stands between braces.
    pub is_in_braces: bool,
    /// Whether it follows the dot of `row.column`.
    pub is_at_column: bool,
}

/// A line's indentation with the dashes of its list items, and the rest.
fn split_indent(line: &str) -> (usize, &str) {
    let mut rest = line.trim_start_matches(' ');
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start_matches(' ');
    }
    (line.len() - rest.len(), rest)
}

fn is_blank_or_anchor(text: &str) -> bool {
    let text = text.trim();
    text.is_empty() || text.strip_prefix('&').is_some_and(|name| name.chars().all(continues_name))
}

fn unquoted(key: &str) -> String {
    key.trim().trim_matches(['"', '\'']).to_owned()
}

/// The keys of the block mappings around the line that follows `above`.
fn block_path(above: &str, mut indent: usize) -> Vec<String> {
    let mut path = Vec::new();
    for (own_indent, line) in above.lines().rev().map(split_indent) {
        if own_indent < indent && !line.is_empty() && !line.starts_with('#') {
            path.extend(line.split_once(':').map(|(key, _)| unquoted(key)));
            indent = own_indent;
        }
    }
    path.reverse();
    path
}

impl Cursor {
    /// `before` is the text up to the start of the word under the cursor.
    pub fn after(before: &str) -> Cursor {
        let (above, line) = before.rsplit_once('\n').unwrap_or(("", before));
        let (indent, line) = split_indent(line);
        let mut path = block_path(above, indent);
        // The line, and each bracket that is open in it: its sign, and the key of its current entry.
        let mut open = vec![('{', None)];
        let mut entry_start = 0;
        let mut quote = None;
        let mut is_in_comment = false;
        for (at, c) in line.char_indices() {
            let innermost = open.len() - 1;
            let is_first = is_blank_or_anchor(&line[entry_start..at]);
            let starts_entry = match c {
                '"' | '\'' if quote == Some(c) || quote.is_none() && is_first => {
                    quote = quote.xor(Some(c));
                    false
                }
                _ if quote.is_some() => false,
                '#' if at == 0 || line[..at].ends_with(' ') => {
                    is_in_comment = true;
                    break;
                }
                ':' if open[innermost] == ('{', None) && !line[at + 1..].starts_with(continues_name) => {
                    open[innermost].1 = Some(unquoted(&line[entry_start..at]));
                    true
                }
                // A brace within a rule's name opens an expression, and no mapping.
                '{' | '[' | '(' => {
                    open.push((if is_first { c } else { '(' }, None));
                    is_first && c != '('
                }
                '}' | ']' | ')' if innermost > 0 => {
                    open.pop();
                    false
                }
                ',' if innermost > 0 && open[innermost].0 != '(' => {
                    open[innermost].1 = None;
                    true
                }
                _ => false,
            };
            if starts_entry {
                entry_start = at + 1;
            }
        }
        let is_at_key = open.last() == Some(&('{', None)) && matches!(line[entry_start..].trim_start(), "" | "\"");
        path.extend(open.into_iter().filter_map(|(_, key)| key));
        let is_at_column = line.strip_suffix('.').is_some_and(|row| row.ends_with(|c| c == ']' || continues_name(c)));
        let is_in_braces = line[entry_start..].rfind('{') > line[entry_start..].rfind('}');
        Cursor { path, is_at_key, is_in_comment, is_in_braces, is_at_column }
    }
}
