//! The server's answers without the protocol. `tests/outside/test_lsp.py` asks through a real client.

use crate::analysis::{analyse, published};
use crate::completion::completions;
use crate::document::Document;
use crate::hover::hover;
use crate::outline::Kind;
use crate::rename::rename;
use crate::text::Text;
use cmodel_work::{Interrupt, Span};
use lsp_types::{CompletionTextEdit, HoverContents, Position};

fn analysed(text: &str) -> Document {
    let (document, order) = Document::new(text.to_owned(), None);
    order.reply.send(analyse(text, &Interrupt::default()).unwrap()).ok().unwrap();
    document
}

/// A `§` in the text marks the cursor.
fn at_cursor(marked: &str) -> (Document, u32) {
    (analysed(&marked.replace('§', "")), marked.find('§').unwrap() as u32)
}

fn offered(marked: &str) -> Vec<String> {
    let (document, offset) = at_cursor(marked);
    completions(&document, offset).into_iter().map(|item| item.label).collect()
}

fn shown(marked: &str) -> String {
    let (document, offset) = at_cursor(marked);
    let HoverContents::Markup(markup) = hover(&document, offset).unwrap().contents else { unreachable!() };
    markup.value.lines().next().unwrap().to_owned()
}

fn renamed(marked: &str, new: &str) -> Result<String, String> {
    let (document, offset) = at_cursor(marked);
    rename(&document, offset, new).map(|spans| document.text.replaced(&spans, new))
}

fn gallery() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../models")).unwrap();
    let mut paths = Vec::from_iter(folder.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    paths.sort();
    paths.iter().map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn columns_count_the_utf16_units_of_the_text_as_it_was_typed() {
    for (typed, line, column) in [
        ("constraints:\n  \"😀 é\": oops > 1", 1, 10),
        ("\u{feff}constraints: oops", 0, 14),
        ("name: a\r\nconstraints:\r\n\t- 1 <\u{a0}\u{200b}oops\r\n", 2, 8),
        ("name: a\rconstraints: >\r  1 <\r  oops", 3, 2),
    ] {
        let text = Text::new(typed.to_owned());
        let error = &analyse(typed, &Interrupt::default()).unwrap().diagnostics[0];
        let range = published(error, &text, ToString::to_string).range;
        assert_eq!((range.start, range.end), (Position::new(line, column), Position::new(line, column + 4)), "{typed}");
        assert_eq!(text.offset(range.start), error.span.start);
    }
}

#[test]
fn keys_are_offered_by_place_and_kind() {
    assert_eq!(offered("variables:\n  x: {§"), ["domain", "shape", "step"]);
    assert_eq!(offered("state:\n  x:\n    domain: 1..2\n    s§"), ["domain", "shape", "start", "step"]);
    assert_eq!(offered("actions:\n  go: {when: true, §}"), ["choose", "cost", "says", "set", "when"]);
    assert_eq!(offered("variables:\n  a: &v {shape: [2], do§}"), ["domain", "shape", "step"]);
    assert_eq!(offered("state: {}\nzero_cost: §"), ["free", "blocked"]);
    let of_river = offered("travellers: [a]\nse§");
    assert!(of_river.contains(&"seats".to_owned()));
    assert!(!of_river.iter().any(|key| key == "variables" || key == "travellers" || key == "sum"));
    for nothing in
        ["variables:\n  x§", "# a com§", "board: |\n  ..\n  §", "name: my §", "actions:\n  go: {says: walk fr§}"]
    {
        assert_eq!(offered(nothing), [""; 0], "{nothing}");
    }
}

#[test]
fn names_are_offered_in_half_typed_text() {
    let model = "enums:\n  Hue: [red]\nvariables:\n  x: Hue\ndefine:\n  f(a): a\nconstraints:\n";
    for line in ["  - x == §", "  - \"[x, §", "  - all(§", "  - rule {§", "- x == r§\n- x == red"] {
        let offered = offered(&format!("{model}{line}"));
        assert!(["x", "red", "Hue", "f", "sum"].iter().all(|name| offered.contains(&name.to_string())), "{line}");
        assert!(!offered.contains(&"a".to_owned()), "{line}");
    }
    assert_eq!(offered(&format!("{model}  - all(x != h for h in Hue if §"))[0], "h");
    assert_eq!(offered(&format!("{model}  - \"{{§}} ok\": all(x != h for h in Hue)"))[0], "h");
    assert!(
        offered("state: {x: {domain: 1..2, start: 1}}\nactions:\n  go:\n    says: to {§").contains(&"x".to_owned())
    );
}

#[test]
fn columns_and_members_are_offered_from_tables() {
    let tables = "enums: {N: {column: t.who}}\n\
        params: {t: {table: \"who,Hourly rate\\nAl Roe,3\"}, u: {table: \"day\\n1\"}}\nconstraints: ";
    for row in ["t[1].§", "sum(t.§)", "all(p.§ for p in t)", "all(q.day > p.§ for q in u for p in t)"] {
        assert_eq!(offered(&format!("{tables}{row}")), ["who", "hourly_rate"], "{row}");
    }
    for (typed, inserted) in [("A§", "'Al Roe'"), ("'A§'", "Al Roe")] {
        let (document, offset) = at_cursor(&format!("{tables}t[1].who == {typed}"));
        let member = completions(&document, offset).into_iter().find(|item| item.label == "Al Roe").unwrap();
        assert!(matches!(member.text_edit, Some(CompletionTextEdit::Edit(edit)) if edit.new_text == inserted));
    }
    let (changed, _) = Document::new(tables.replace("t.who", "t."), Some(analysed(&format!("{tables}true"))));
    assert_eq!(completions(&changed, tables.find("who").unwrap() as u32)[0].label, "who");
}

#[test]
fn a_hover_gives_the_type_and_the_shape() {
    let model = "enums: {Hue: [red, blue]}\nparams: {n: 3, rows: [[1], [2, 3]]}\n\
        variables:\n  x: {shape: [Hue, n, 0..1], domain: [0, 2..4]}\n  sum: Hue\ndefine: {part: 'x[red]'}\nshow: ";
    for (name, words) in [
        ("§x", "variable `x`: an array of shape `[Hue, 3, 0..1]`, each an integer in `0, 2..4`"),
        ("§part", "define `part`: an array of shape `[3, 0..1]`, each an integer"),
        ("§n", "param `n`: an integer, `3`"),
        ("§rows", "param `rows`: a list of 2 lists that differ in length"),
        ("§Hue", "enum `Hue`: 2 members: `red, blue`"),
        ("§blue", "member `blue` of `Hue`"),
        ("§sum", "variable `sum`: a member of `Hue`"),
        ("§sum(x)", "`sum(xs)`"),
        ("x\n§minimize: n", "A number to make as small as possible, or a list of them in rank."),
    ] {
        assert_eq!(shown(&format!("{model}{name}")), words);
    }
}

#[test]
fn a_rename_follows_scopes() {
    let rules = "constraints:\n- row {I}: all(I > 0 for I in 1..2)\n- all(i > 0 for i in 1..2)";
    assert_eq!(renamed(&rules.replace("(I", "(§I").replace('I', "i"), "r"), Ok(rules.replace('I', "r")));
    let plan = "state: {x: {domain: 0..3, start: 0}}\ngoal: x == 3\nactions:\n  \
        a: {choose: {D: 1..2}, set: {x: x + D}, says: 'add {D}'}\n  b: {choose: {d: 1..2}, set: {x: x - d}}";
    assert_eq!(renamed(&plan.replace("+ D", "+ §D").replace('D', "d"), "up"), Ok(plan.replace('D', "up")));
    let members = "enums: {S: [M, b]}\nparams:\n  p: {M: 1, b: 2}\n  t: {table: \"s,day\n\n    M,1\"}\n\
        constraints: t[1].s == 'M' and t[1].day == p[M]";
    assert_eq!(renamed(&members.replace("p[M", "p[§M").replace('M', "day"), "noon"), Ok(members.replace('M', "noon")));
}

#[test]
fn a_member_that_is_no_name_can_be_renamed() {
    let model = "enums: {S: [day, M]}\nparams:\n  t:\n    table: |\n      s\n      M\nconstraints: t[1].s == 'M'";
    let marked = model.replace("'M", "'§M").replace('M', "night shift");
    assert_eq!(renamed(&marked, "late"), Ok(model.replace('M', "late")));
}

#[test]
fn a_rename_that_could_change_the_meaning_is_refused() {
    let model = "variables: {§x: 1..3, y: 1..3}\nconstraints:\n- all(x > i for i in 1..2)\n";
    for new in ["y", "i", "for", "two words", ""] {
        assert!(renamed(model, new).is_err(), "{new}");
    }
    assert!(renamed(&format!("{model}- x + ("), "z").unwrap_err().contains("does not parse"));
    assert!(renamed("define:\n  §f(a): a\nconstraints: f(1) == abs(-1)", "abs").is_err());
    assert!(renamed("enums: {C: [§R, G]}\nparams: {g: {grid: RG}}\nconstraints: g[1, 1] == R", "red").is_err());
    assert!(renamed(&format!("{model}- unknown > 1"), "z").is_ok());
}

/// The reader finds any mention that the outline has missed, as an unknown name or as another model.
#[test]
fn every_name_of_the_gallery_can_be_renamed_at_once() {
    for (path, original) in gallery() {
        let document = analysed(&original);
        let outline = document.outline();
        assert!(!outline.has_guesses, "{path}");
        let is_own = |mention: &&crate::outline::Mention| {
            // Drawings and words spell members letter by letter.
            outline.declaration_of(mention).is_some_and(|own| own.kind != Kind::Member || own.name.len() > 1)
        };
        let ends =
            outline.mentions.iter().filter(is_own).map(|mention| Span { start: mention.span.end, ..mention.span });
        let text = document.text.replaced(&Vec::from_iter(ends), "_new");
        let [before, after] = [&original, &text].map(|text| analyse(text, &Interrupt::default()).unwrap());
        assert!(before.meaning.is_some() && before.meaning == after.meaning, "{path}: {:?}\n{text}", after.diagnostics);
    }
}

#[test]
fn no_half_typed_text_stops_an_answer() {
    let mut random = fastrand::Rng::with_seed(34);
    let slips =
        ["", "[", "{", "\"", "'", ": ", "\n", "\t", "- ", " for ", "😀", "\r", "\u{200b}", "\0", "&a ", "*a", "."];
    for (_, original) in gallery() {
        for round in 0..30 {
            let mut text: Vec<char> = original.chars().collect();
            let at = random.usize(..text.len());
            let end = if round % 3 == 0 { text.len() } else { (at + random.usize(..20)).min(text.len()) };
            text.splice(at..end, random.choice(slips).unwrap().chars());
            let typed = String::from_iter(&text);
            // The reader has fuzz tests of its own, and takes most of the time.
            let document = if round == 1 { analysed(&typed) } else { Document::new(typed, None).0 };
            let line = text[..at].iter().filter(|&&c| c == '\n').count() as u32;
            let offset = document.text.offset(Position::new(line, random.u32(..80)));
            completions(&document, offset);
            hover(&document, offset);
            for mention in &document.outline().mentions {
                let range = document.text.range(mention.span);
                let span = Span { start: document.text.offset(range.start), end: document.text.offset(range.end) };
                assert_eq!(document.text.sources.text(span), mention.name, "{}", document.text.typed);
            }
        }
    }
}
