//! Tables, members that are any text, wishes, and CSV in both directions.

use crate::{Ran, cmodel, saved};

const MODEL: &str = r#"
enums:
  Cook: {column: cooks.name}
  Meal: [lunch, dinner, "=none"]
params:
  cooks:
    table: |
      name,trained
      Zoë D'Arcy,true
      王芳,false
  asks:
    table: |
      cook,day,meal,weight
      王芳,1,lunch,1
variables:
  duty: {shape: [Cook, 2], domain: Meal}
constraints:
  - lunch: all(any(duty[c.name, d] == lunch for c in cooks if c.trained) for d in 1..2)
  - dinner: all(count(duty[.., d], dinner) <= 1 for d in 1..2)
prefer:
  - asked: {for: a in asks, rule: "duty[a.cook, a.day] == a.meal", weight: a.weight}
  - rest: duty["王芳", 2] == '=none'
"#;

const ASKS: &str = "cook,day,meal,weight\nZoë D'Arcy,1,dinner,4\n王芳,2,dinner,3\n王芳,1,dinner,2\n";

fn with_asks(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> Ran {
    cmodel(&format!("solve - --data asks={} {flags}", saved(name, bytes)), MODEL)
}

#[test]
fn a_table_as_people_save_it_gives_the_clean_result() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", ASKS.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        ASKS.to_owned(),
        format!("\u{feff}{}", ASKS.replace(',', ";").replace('\n', "\r\n").replace(";4", ";4,0")),
        format!("Asks, May\n,,,\n{}\n\n", ASKS.to_uppercase().replace(',', " , ")),
        ASKS.replace('ë', "e\u{308}").replace('\'', "’").replace(",3\n", ",3.0\n"),
        "Weight,Note,Meal,Day,Cook\n4,\"a, b\nc\",dinner,1,\"Zoë D'Arcy\"\n3,,dinner,2,王芳\n,only a note,,,\n2,x,dinner,1,王芳".to_owned(),
    ];
    let clean = with_asks("clean.csv", ASKS, "--format json").json();
    assert_eq!((&clean["penalty"], &clean["broken"][0]["cost"]), (&5.into(), &4.into()));
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            with_asks("saved.csv", &bytes, "--format json").json(),
            clean,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    let rows = r#"[{"cook": "Zoë D'Arcy", "day": 1, "meal": "dinner", "weight": 4}, ["王芳", 2, "dinner", 3], ["王芳", 1, "dinner", 2]]"#;
    assert_eq!(with_asks("asks.json", rows, "--format json").json(), clean);
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_has_the_columns() {
    let ran = cmodel("solve - --data asks=tests/cli/asks.xlsx --format json", MODEL);
    assert_eq!(ran.json(), with_asks("same.csv", ASKS, "--format json").json());
    assert!(with_asks("broken.xlsx", ASKS, "").stderr.contains("this is no workbook"));
}

#[test]
fn a_fault_in_the_data_points_at_its_cell() {
    let faults = [
        ("Zoe DArcy,1,lunch,1", "5:1", "did you mean `Zoë D'Arcy`?"),
        ("王芳,31,lunch,1", "5:4", "out of range 1..2"),
        ("王芳,,lunch,1", "5:4", "`day` of this row is empty"),
        ("王芳,1,lunch", "5:11", "`weight` of this row is empty"),
        ("王芳,1,lunch,1.5", "5:12", "is a decimal"),
        ("王芳,1,lunch,1.000", "5:12", "separator of thousands"),
        ("王芳,1,lunch,1,5", "5:14", "more cells than the header"),
        ("王芳,1,lunch,-2", "5:12", "negative"),
        ("王芳,Monday,lunch,2", "5:4", "not an integer"),
        ("\"王芳,1,lunch,2\n王芳,1,lunch,2", "5:1", "never closed"),
    ];
    for (row, place, words) in faults {
        let ran = with_asks("faulty.csv", format!("{ASKS}{row}\n"), "");
        assert!(
            ran.status == 2 && ran.stderr.contains(&format!("faulty.csv:{place}:")) && ran.stderr.contains(words),
            "{}",
            ran.stderr
        );
    }
    assert!(with_asks("narrow.csv", "cook,day,meal\n", "").stderr.contains("no column `weight`"));
    assert!(with_asks("latin.csv", b"cook,day,meal,weight\nZo\xeb", "").stderr.contains("CSV UTF-8"));
}

#[test]
fn csv_is_safe_in_a_spreadsheet_and_is_read_back() {
    let csv = cmodel("solve - --format csv", MODEL).stdout;
    assert_eq!(csv, "\u{feff}duty,1,2\nZoë D'Arcy,lunch,lunch\n王芳,lunch,'=none\n");
    let check = |name: &str, text: &str| cmodel(&format!("check - {}", saved(name, text)), MODEL);
    assert_eq!(check("same_roster.csv", &csv).stdout, "The answer is a solution.\nEvery wish is granted.\n");
    let edited = check("edited.csv", "Roster\nduty;2;1\n王芳;Lunch;lunch\nZoë D'Arcy;dinner;lunch");
    assert!(
        edited.status == 1 && edited.stdout.contains("lunch, d = 2") && edited.stdout.contains("(costs 1)"),
        "{}",
        edited.stdout
    );
    for file in ["queens.yaml -D n=5", "q3.yaml", "river.yaml", "hanoi.yaml --shortest"] {
        for amount in ["", "-n 3"] {
            let csv = cmodel(&format!("solve models/{file} {amount} --format csv"), "").stdout;
            assert_eq!(cmodel(&format!("check models/{file} -"), &csv).status, 0, "{csv}");
        }
    }
}

#[test]
fn a_shared_member_goes_by_its_use() {
    let head =
        "enums: {Fruit: [lime, orange], Colour: [orange, red, lime]}\nvariables: {f: Fruit, c: Colour}\nconstraints: ";
    let count = |constraint: &str| cmodel("count -", format!("{head}{constraint}"));
    for (constraint, expected) in
        [("f < orange and c > orange", "2"), ("c in [lime, orange]", "4"), ("position(c) == 3 -> f == lime", "5")]
    {
        assert_eq!(count(constraint).stdout.trim(), expected, "{constraint}");
    }
    assert!(count("lime < orange").stderr.contains("nothing here says which is meant"));
}

#[test]
fn help_is_about_what_was_written() {
    let lists =
        "variables: {x: {shape: [2], domain: 1..2}, y: {shape: [2], domain: 1..2}}\nconstraints: all_different(x + y)";
    assert!(cmodel("solve -", lists).stderr.contains("`[x[i] + y[i] for i in 1..len(x)]`"));
    assert!(cmodel("count models/queens.yaml -D n=1..10", "").stderr.contains("--each n=1..10"));
    assert!(cmodel(&format!("solve - --data {}", saved("bare.csv", ASKS)), MODEL).stderr.contains("--data NAME="));
}
