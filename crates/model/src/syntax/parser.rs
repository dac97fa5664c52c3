//! A precedence-climbing parser for expressions.

use super::lexer::{self, Token};
use super::{Arithmetic, Ast, Clause, Form, Name, Relation};
use crate::diagnostic::{Diagnostic, Result, error, past_limit};
use crate::limits;
use crate::source::Span;

/// From the loosest binding to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    If,
    Equivalent,
    Implies,
    Or,
    And,
    Not,
    Compare,
    Range,
    Sum,
    Product,
    Sign,
    Power,
}

/// `offsets` gives the source offset of each byte of `text`.
pub fn parse(text: &str, offsets: &[u32]) -> Result<Ast> {
    let mut parser = Parser { tokens: lexer::tokens(text, offsets)?, at: 0, depth: 0 };
    let ast = parser.expression(Level::If)?;
    match parser.peek() {
        Token::End => Ok(ast),
        Token::Sign("for") => Err(parser
            .unexpected("an operator")
            .help("a loop needs a function or brackets around it: `all(... for i in 1..n)`")),
        Token::Sign(",") => Err(parser
            .unexpected("an operator")
            .help("write a list in brackets, `[1, 2]`, or join conditions with `and`")),
        _ => Err(parser.unexpected("an operator")),
    }
}

/// What follows a comprehension's first `for`.
pub fn parse_loops(text: &str, offsets: &[u32]) -> Result<Vec<Clause>> {
    let mut parser = Parser { tokens: lexer::tokens(text, offsets)?, at: 0, depth: 0 };
    if parser.sign() != "for" {
        parser.tokens.insert(0, (Token::Sign("for"), parser.span()));
    }
    let clauses = parser.clauses()?;
    if *parser.peek() == Token::End { Ok(clauses) } else { Err(parser.unexpected("`for` or `if`")) }
}

struct Parser {
    tokens: Vec<(Token, Span)>,
    at: usize,
    depth: usize,
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.at].0
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    fn sign(&self) -> &'static str {
        if let Token::Sign(sign) = self.peek() { sign } else { "" }
    }

    fn eat(&mut self, sign: &str) -> bool {
        let found = self.sign() == sign;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> Box<Diagnostic> {
        let found = match self.peek() {
            Token::Int(value) => format!("`{value}`"),
            Token::Amount(amount) => format!("`{amount}`"),
            Token::Name(name) => format!("`{name}`"),
            Token::Text(text) => format!("`\"{text}\"`"),
            Token::Sign(sign) => format!("`{sign}`"),
            Token::End => "the end of the expression".to_owned(),
        };
        let help = match found.trim_matches('`').to_lowercase().as_str() {
            "mod" => "write `%`".to_owned(),
            "div" => "write `//`".to_owned(),
            "xor" => "write `!=` between the two conditions".to_owned(),
            "implies" => "write `->`".to_owned(),
            "where" => "filter a loop with `if`".to_owned(),
            word if lexer::is_keyword(word) && self.sign().is_empty() => format!("write `{word}` in lower case"),
            _ => format!("write {wanted} here"),
        };
        error(self.span(), format!("expected {wanted}, found {found}")).help(help)
    }

    fn finish(&self, start: Span, form: Form) -> Ast {
        Ast { span: start.to(self.tokens[self.at - 1].1), form }
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::EXPRESSION_DEPTH {
            return Err(past_limit(self.span(), limits::EXPRESSION_DEPTH, "levels of nesting in an expression"));
        }
        Ok(())
    }

    fn infix_level(&self) -> Option<Level> {
        Some(match self.sign() {
            "if" => Level::If,
            "<->" => Level::Equivalent,
            "->" => Level::Implies,
            "or" => Level::Or,
            "and" => Level::And,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" => Level::Compare,
            ".." => Level::Range,
            "+" | "-" => Level::Sum,
            "*" | "/" | "//" | "%" => Level::Product,
            "**" => Level::Power,
            _ => return None,
        })
    }

    fn expression(&mut self, loosest: Level) -> Result<Ast> {
        let depth = self.depth;
        let start = self.span();
        self.deepen()?;
        let mut left = self.prefix()?;
        while let Some(level) = self.infix_level().filter(|&level| level >= loosest) {
            self.deepen()?;
            let form = self.infix(level, left)?;
            left = self.finish(start, form);
        }
        self.depth = depth;
        Ok(left)
    }

    fn infix(&mut self, level: Level, left: Ast) -> Result<Form> {
        let sign = self.sign();
        let pair = |parser: &mut Parser, left: Ast, tighter: Level| -> Result<Box<[Ast; 2]>> {
            parser.at += 1;
            Ok(Box::new([left, parser.expression(tighter)?]))
        };
        Ok(match level {
            Level::If => {
                self.at += 1;
                let condition = self.expression(Level::Equivalent)?;
                self.expect("else")?;
                Form::If(Box::new([condition, left, self.expression(Level::If)?]))
            }
            Level::Equivalent => Form::Equivalent(pair(self, left, Level::Implies)?),
            Level::Implies => Form::Implies(pair(self, left, Level::Implies)?),
            Level::Or => Form::Or(self.chain(left, "or", Level::And)?),
            Level::And => Form::And(self.chain(left, "and", Level::Not)?),
            Level::Compare => {
                let mut links = Vec::new();
                while let Some(relation) = self.relation()? {
                    links.push((relation, self.expression(Level::Range)?));
                }
                Form::Compare(Box::new(left), links)
            }
            Level::Range => Form::Range(pair(self, left, Level::Sum)?),
            Level::Sum => {
                let mut terms = vec![(1, left)];
                while let sign @ ("+" | "-") = self.sign() {
                    self.at += 1;
                    terms.push((if sign == "+" { 1 } else { -1 }, self.expression(Level::Product)?));
                }
                Form::Sum(terms)
            }
            _ => {
                let operator = match sign {
                    "*" => Arithmetic::Times,
                    "/" => Arithmetic::Ratio,
                    "//" => Arithmetic::Quotient,
                    "%" => Arithmetic::Remainder,
                    _ => Arithmetic::Power,
                };
                Form::Arithmetic(operator, pair(self, left, Level::Sign)?)
            }
        })
    }

    fn chain(&mut self, first: Ast, sign: &str, tighter: Level) -> Result<Vec<Ast>> {
        let mut operands = vec![first];
        while self.eat(sign) {
            operands.push(self.expression(tighter)?);
        }
        Ok(operands)
    }

    fn relation(&mut self) -> Result<Option<Relation>> {
        if self.eat("not") {
            return self.expect("in").map(|()| Some(Relation::NotIn));
        }
        let relation = match self.sign() {
            "==" => Relation::Equal,
            "!=" => Relation::Unequal,
            "<" => Relation::Less,
            "<=" => Relation::AtMost,
            ">" => Relation::Greater,
            ">=" => Relation::AtLeast,
            "in" => Relation::In,
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(relation))
    }

    fn prefix(&mut self) -> Result<Ast> {
        let start = self.span();
        let form = match self.sign() {
            "not" => {
                // As in Python: `a == not b or c` could be read in two ways.
                let before = self.at.checked_sub(1).map(|before| &self.tokens[before].0);
                if let Some(Token::Sign(
                    "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "//" | "%" | "**" | "..",
                )) = before
                {
                    return Err(error(start, "`not` binds more loosely than the operator before it")
                        .help("put it in parentheses: `(not p)`"));
                }
                self.at += 1;
                Form::Not(Box::new(self.expression(Level::Not)?))
            }
            "-" if self.tokens[self.at + 1].0 == Token::Int(i64::MIN.unsigned_abs()) => {
                self.at += 2;
                Form::Int(i64::MIN)
            }
            sign @ ("-" | "+") => {
                self.at += 1;
                Form::Sum(vec![(if sign == "+" { 1 } else { -1 }, self.expression(Level::Sign)?)])
            }
            _ => return self.indexed(),
        };
        Ok(self.finish(start, form))
    }

    fn indexed(&mut self) -> Result<Ast> {
        let start = self.span();
        let mut base = self.atom()?;
        while let sign @ ("[" | ".") = self.sign() {
            self.at += 1;
            self.deepen()?;
            if sign == "." {
                let (column, place) = self.name()?;
                base = self.finish(start, Form::Field(Box::new(base), column, place));
                continue;
            }
            let mut indices = Vec::new();
            while indices.is_empty() || self.eat(",") {
                indices.push(if self.eat("..") { None } else { Some(self.expression(Level::If)?) });
            }
            self.expect("]")?;
            base = self.finish(start, Form::Index(Box::new(base), indices));
        }
        Ok(base)
    }

    fn atom(&mut self) -> Result<Ast> {
        let (token, start) = self.tokens[self.at].clone();
        self.at += 1;
        let form = match token {
            Token::Int(value) => Form::Int(value.try_into().map_err(|_| lexer::too_large(start))?),
            Token::Amount(amount) => Form::Amount(amount),
            Token::Sign("true" | "True" | "TRUE") => Form::Bool(true),
            Token::Sign("false" | "False" | "FALSE") => Form::Bool(false),
            Token::Name(name) if self.eat("(") => Form::Call(name, self.items(")")?.0),
            Token::Name(name) => Form::Name(name),
            Token::Text(text) => Form::Text(text),
            Token::Sign(".") if matches!(self.peek(), Token::Int(_)) => return Err(lexer::misshapen_decimal(start)),
            Token::Sign(open @ ("(" | "[")) => {
                let (mut items, looped) = self.items(if open == "(" { ")" } else { "]" })?;
                if looped || (open == "(" && items.len() == 1) {
                    items.remove(0).form
                } else if open == "[" {
                    Form::List(items)
                } else {
                    return Err(error(start, "parentheses hold one expression")
                        .help("write a list with square brackets: `[a, b]`"));
                }
            }
            _ => {
                self.at -= 1;
                return Err(self.unexpected("a value"));
            }
        };
        Ok(self.finish(start, form))
    }

    /// Items up to the closing bracket, and whether they are one comprehension that has no brackets of its own.
    fn items(&mut self, close: &str) -> Result<(Vec<Ast>, bool)> {
        let mut items = Vec::new();
        while !self.eat(close) {
            let start = self.span();
            let item = self.expression(Level::If)?;
            if self.sign() == "for" {
                let clauses = self.clauses()?;
                let comprehension = self.finish(start, Form::Comprehension(Box::new(item), clauses));
                if !items.is_empty() || self.sign() == "," {
                    return Err(error(comprehension.span, "this comprehension is not the only item")
                        .help("give it brackets of its own: `count([x[i] for i in 1..n], 3)`"));
                }
                self.expect(close)?;
                return Ok((vec![comprehension], true));
            }
            items.push(item);
            if !self.eat(",") && self.sign() != close {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok((items, false))
    }

    fn clauses(&mut self) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        let depth = self.depth;
        while let "for" | "if" = self.sign() {
            self.deepen()?;
            if self.eat("if") {
                clauses.push(Clause::If(self.expression(Level::Equivalent)?));
                continue;
            }
            self.at += 1;
            let bracketed = self.eat("(");
            let mut names = Vec::new();
            while names.is_empty() || self.eat(",") {
                names.push(self.name()?);
            }
            if bracketed {
                self.expect(")")?;
            }
            self.expect("in")?;
            clauses.push(Clause::For(names, self.expression(Level::Equivalent)?));
        }
        self.depth = depth;
        Ok(clauses)
    }

    fn name(&mut self) -> Result<(Name, Span)> {
        let (Token::Name(name), span) = self.tokens[self.at].clone() else { return Err(self.unexpected("a name")) };
        self.at += 1;
        Ok((name, span))
    }
}
