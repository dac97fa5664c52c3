//! `{words: TEXT}`: a list of words, each a list of its letters, which are the members of one enum.

use super::Reader;
use super::keys::{self, Section, WordKeys};
use super::overrides::Replacement;
use crate::diagnostic::{Result, error, printable};
use crate::table::{self, Cell};
use crate::typed::Type;
use crate::unroll::Value;
use crate::yaml::{Content, Node};

/// The words of a text, or of a list of texts.
fn written_words(node: &Node) -> Result<Vec<Cell>> {
    let parts = super::one_or_many(node).iter().map(|part| Ok(table::split_words(part.text("a word")?, part.span)));
    Ok(parts.collect::<Result<Vec<_>>>()?.concat())
}

fn letters(word: &Cell) -> impl Iterator<Item = Cell> {
    word.text.chars().map(|letter| Cell { text: letter.into(), span: word.span })
}

impl Reader<'_> {
    pub(super) fn is_word_list(&self, node: &Node) -> bool {
        keys::entry(node, "words").is_some_and(|(key, _)| self.unroller.member(key.as_str()).is_none())
    }

    pub(super) fn word_list(&mut self, key: &Node, written: &Node) -> Result<Value> {
        let words = match self.overrides.of(key).unwrap_or_else(|| Replacement::Yaml(written.clone())) {
            Replacement::Text { sheets, is_spreadsheet } => {
                table::saved_words(self.unroller.sources, key.as_str(), table::only_sheet(&sheets)?, is_spreadsheet)?
            }
            Replacement::Yaml(node) if matches!(node.content, Content::Map(_)) => {
                written_words(super::required(&WordKeys::read(&node)?.words, node.span, "words: cold warm")?)?
            }
            Replacement::Yaml(node) => written_words(&node)?,
        };
        let Some(first) = words.first() else { return Ok(Value::list(Vec::new())) };
        let sample: Vec<Cell> = words.iter().flat_map(letters).take(100).collect();
        let alphabet = self.commonest_enum(sample.iter()).ok_or_else(|| {
            error(first.span, "a word's letters must be the members of just one enum")
                .help("declare them, as in `enums: {Letter: [a, b, c]}`")
        })?;
        words.iter().map(|word| self.spelt(word, alphabet)).collect::<Result<_>>().map(Value::list)
    }

    fn spelt(&mut self, word: &Cell, alphabet: u32) -> Result<Value> {
        self.unroller.spend(word.text.len(), word.span)?;
        let member = |letter: Cell| {
            self.member_cell(&letter, alphabet, None).map(Value::from).map_err(|_| {
                let wanted = self.unroller.describe_type(Type::Enum(alphabet));
                error(
                    word.span,
                    format!("`{}` in `{}` is not {wanted}", printable(&letter.text), printable(&word.text)),
                )
                .help("add the letter to the enum, or remove the word")
            })
        };
        letters(word).map(member).collect::<Result<_>>().map(Value::list)
    }
}
