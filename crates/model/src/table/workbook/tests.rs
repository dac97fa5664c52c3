use crate::{Data, Input, Puzzle, ReadError};
use cmodel_work::Interrupt;
use std::io::{Cursor, Write};

/// The cells' styles: plain, `h:mm`, a date, a date and time, `[h]:mm:ss`, `000`, and a border.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>
<borders><border/><border><left style="thin"/></border></borders>
<cellXfs><xf numFmtId="0"/><xf numFmtId="20"/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="46"/>
<xf numFmtId="164"/><xf numFmtId="0" borderId="1"/></cellXfs></styleSheet>"#;

const SLOTS: &str = "enums: {Slot: {column: own.slot}}\nparams: {own: {table: slot}}\nvariables: {pick: Slot}";
const LIST: &str = "enums: {own: [a]}\nvariables: {pick: own}";
const CLUES: &str = "clues: {own: ['...', '...']}\nvariables: {own: {shape: [2, 3], domain: 1..200}}";

/// A cell is XML from its attributes on, a number or a word.
fn sheet_xml(rows: &[&[&str]]) -> String {
    let cell = |text: &&str| match text {
        _ if text.contains('>') => format!("<c {text}</c>"),
        _ if text.is_empty() || text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!("<c t=\"str\"><v>{text}</v></c>"),
    };
    let row = |cells: &&[&str]| format!("<row>{}</row>", cells.iter().map(cell).collect::<String>());
    format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows.iter().map(row).collect::<String>())
}

/// A sheet whose name starts with `hidden` is that.
fn workbook(settings: &str, sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, text: &str| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    };
    let relation = |id: &str, kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationship Id="{id}" Type="{kind}" Target="{target}"/>"#)
    };
    let mut listed = String::new();
    let mut relations = String::new();
    for (at, (name, rows)) in sheets.iter().enumerate() {
        let (state, name) = name.strip_prefix("hidden ").map_or(("visible", *name), |name| ("hidden", name));
        listed += &format!(r#"<sheet name="{name}" state="{state}" r:id="s{at}"/>"#);
        relations += &relation(&format!("s{at}"), "worksheet", &format!("worksheets/{at}.xml"));
        add(&format!("xl/worksheets/{at}.xml"), &sheet_xml(rows));
    }
    let main = relation("main", "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", &format!("<Relationships>{main}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{relations}</Relationships>"));
    add("xl/workbook.xml", &format!("<workbook>{settings}<sheets>{listed}</sheets></workbook>"));
    add("xl/styles.xml", STYLES);
    archive.finish().unwrap().into_inner()
}

fn one_sheet(rows: &[&[&str]]) -> Vec<u8> {
    workbook("", &[("Sheet1", rows)])
}

fn read(model: &str, name: &str, bytes: &[u8]) -> Result<Puzzle, String> {
    let data = [Data { name, bytes, param: Some("own"), is_of_values: false }];
    let input = Input { name: "model.yaml", bytes: model.as_bytes(), data: &data, ..Input::default() };
    crate::read(input, &Interrupt::default()).map_err(|fault| match fault {
        ReadError::Invalid(faults, sources) => faults[0].render(&sources, ToString::to_string),
        ReadError::Interrupted => unreachable!(),
    })
}

/// The members, or else the error.
fn members(model: &str, name: &str, bytes: &[u8]) -> String {
    read(model, name, bytes).map_or_else(|fault| fault, |puzzle| puzzle.enums[0].members.join(" / "))
}

#[test]
fn dates_times_and_ids_are_members_as_they_are_shown() {
    let slots = |settings: &str, cells: &[&str]| {
        let rows: Vec<&[&str]> = [&["slot"][..]].into_iter().chain(cells.chunks(1)).collect();
        members(SLOTS, "b.xlsx", &workbook(settings, &[("a", &rows)]))
    };
    let times = ["s='1'><v>0.375</v>", "s='1'><v>0.458333333</v>", "s='1'><v>0</v>", "s='4'><v>1.0625</v>"];
    assert_eq!(slots("", &times), "09:00 / 11:00 / 00:00 / 25:30");
    let from_1904 = "<workbookPr date1904='1'/>";
    assert_eq!(slots(from_1904, &times), "09:00 / 11:00 / 00:00 / 25:30");
    assert_eq!(slots("", &["s='2'><v>46419</v>", "s='3'><v>46420</v>"]), "2027-02-01 / 2027-02-02");
    assert_eq!(slots(from_1904, &["s='2'><v>44957</v>"]), "2027-02-01");
    let moments = ["s='3'><v>46419.375</v>", "s='3'><v>46419.9999999</v>", "t='d'><v>2027-02-03T08:30:15</v>"];
    assert_eq!(slots("", &moments), "2027-02-01 09:00 / 2027-02-02 00:00 / 2027-02-03 08:30:15");
    assert_eq!(slots("", &["s='5'><v>7</v>", "1234567890123456"]), "007 / 1234567890123456");
}

#[test]
fn a_cell_without_a_value_is_an_error_there() {
    let with = |settings: &str, cell: &str| {
        members(SLOTS, "b.xlsx", &workbook(settings, &[("a", &[&["note", "slot"], &["#REF!", "a"], &["", cell]])]))
    };
    let asks_to_calculate = "<calcPr fullCalcOnLoad=\"1\"/>";
    for (settings, cell, words) in [
        ("", "t='e'><v>#N/A</v>", "`#N/A`"),
        ("", "t='e'><f>A1#</f><v>#SPILL!</v>", "`#SPILL!`"),
        ("", "><f>1+1</f>", "formula"),
        (asks_to_calculate, "><f>1+1</f><v>0</v>", "formula"),
    ] {
        let fault = with(settings, cell);
        assert!(fault.starts_with("b.xlsx:3:2: error") && fault.contains(words), "{fault}");
    }
    assert_eq!(with("", "><f>1-1</f><v>0</v>"), "a / 0");
    assert_eq!(with(asks_to_calculate, "><f>1+1</f><v>2</v>"), "a / 2");
    assert_eq!(with("", "t='str'><f>T(1)</f><v></v>"), "a");
}

#[test]
fn the_sheet_is_the_one_that_is_named_or_the_only_one() {
    let old: &[&[&str]] = &[&["x"], &["y"]];
    let new: &[&[&str]] = &[&["p;"], &["q;"]];
    let list = |name: &str, sheets: &[(&str, &[&[&str]])]| members(LIST, name, &workbook("", sheets));
    assert_eq!(list("b.xlsx", &[("Old", old), ("Own", new)]), "p; / q;");
    assert_eq!(list("b.xlsx", &[("Empty", &[]), ("hidden Old", old), ("New", new)]), "p; / q;");
    assert_eq!(list("b.xlsx#Old", &[("Own", new), ("hidden Old", old)]), "x / y");
    assert!(list("b.xlsx", &[("Old", old), ("New", new)]).contains("could be meant: `Old`, `New`"));
    assert!(list("b.xlsx", &[("Old", old), ("hidden own", new)]).contains("`own` is hidden"));
    assert!(list("b.xlsx#Other", &[("Old", old)]).contains("no sheet `Other`"));
}

#[test]
fn blank_cells_of_a_grid_are_no_clues() {
    let clues = |rows: &[&[&str]]| {
        let given = read(CLUES, "b.xlsx", &one_sheet(rows))?.clues.unwrap().grids.remove(0).given;
        Ok::<Vec<i64>, String>(given.into_iter().map(|clue| clue.unwrap_or(0)).collect())
    };
    assert_eq!(clues(&[&[], &["", "t='str'><v>1.2E+02</v>"]]).unwrap(), [0, 0, 0, 0, 120, 0]);
    assert_eq!(clues(&[&["5"]]).unwrap(), [5, 0, 0, 0, 0, 0]);
    assert_eq!(clues(&[&[], &["", "5"], &["", "", "", "6"]]).unwrap(), [5, 0, 0, 0, 0, 6]);
    assert_eq!(clues(&[&[], &["", "5"], &["", "", "", "s='6'>"]]).unwrap(), [5, 0, 0, 0, 0, 0]);
    assert!(clues(&[&[], &[], &["", "5"]]).unwrap_err().contains("place can't be told"));
    assert!(clues(&[&["5", "."], &[".", "6"]]).unwrap_err().contains("2 rows of 2 cells"));
}
