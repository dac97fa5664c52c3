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

/// The rows that broken wishes cite differ from file to file.
fn without_places(mut result: serde_json::Value) -> serde_json::Value {
    for wish in result["broken"].as_array_mut().unwrap() {
        wish["data"].take();
    }
    result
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
    assert_eq!(clean["broken"][0]["data"][0]["row"], 2);
    let clean = without_places(clean);
    assert_eq!((&clean["penalty"], &clean["broken"][0]["cost"]), (&5.into(), &4.into()));
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(
            without_places(with_asks("saved.csv", &bytes, "--format json").json()),
            clean,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    let rows = r#"[{"cook": "Zoë D'Arcy", "day": 1, "meal": "dinner", "weight": 4}, ["王芳", 2, "dinner", 3], ["王芳", 1, "dinner", 2]]"#;
    assert_eq!(without_places(with_asks("asks.json", rows, "--format json").json()), clean);
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_has_the_columns() {
    let ran = cmodel("solve - --data asks=tests/cli/asks.xlsx --format json", MODEL);
    assert_eq!(without_places(ran.json()), without_places(with_asks("same.csv", ASKS, "--format json").json()));
    assert!(with_asks("broken.xlsx", ASKS, "").stderr.contains("this is no workbook"));
}

#[test]
fn a_fault_in_the_data_points_at_its_cell() {
    let faults = [
        ("Zoe DArcy,1,lunch,1", "5:1", "did you mean `Zoë D'Arcy`?"),
        ("王芳,31,lunch,1", "5:4", "out of range 1..2"),
        ("王芳,,lunch,1", "5:4", "this cell is used in `a.day`"),
        ("王芳,1,lunch", "5:11", "is_blank"),
        ("王芳,1,lunch,1.5.2", "5:12", "is not a number"),
        ("王芳,1,lunch,1.000", "5:12", "separator of thousands"),
        ("王芳,1,lunch,1,5", "5:14", "more cells than the header"),
        ("王芳,1,lunch,-2", "5:12", "negative"),
        ("王芳,Monday,lunch,2", "5:4", "not a number"),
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
    let same = check("same_roster.csv", &csv).stdout;
    assert!(same.starts_with("The answer keeps every rule.\nPenalty: 0.\n"), "{same}");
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
        "variables: {x: {shape: [2], domain: 1..2}, y: {shape: [2], domain: 1..2}}\nconstraints: all_different(x - y)";
    assert!(cmodel("solve -", lists).stderr.contains("`[x[i] - y[i] for i in 1..len(x)]`"));
    assert!(cmodel("count models/queens.yaml -D n=1..10", "").stderr.contains("--each n=1..10"));
    assert!(cmodel(&format!("solve - --data {}", saved("bare.csv", ASKS)), MODEL).stderr.contains("--data NAME="));
}

/// The one value of `x` when a CSV file replaces `own`, or else the exit status and the message.
fn x_with(model: &str, name: &str, text: &str) -> String {
    let ran = cmodel(&format!("solve - --data own={}", saved(name, text)), model);
    if ran.status == 0 { ran.stdout.trim().to_owned() } else { format!("{}: {}", ran.status, ran.stderr) }
}

#[test]
fn a_total_is_left_out_only_where_its_label_and_its_sum_agree() {
    let model = "params: {own: {table: hours}}\nvariables: {x: 0..999}\nconstraints: x == sum(own.hours)";
    for (rows, expected) in [
        ("A,30\nB,20\nTotal,50", "x = 50"),
        ("A,30\nB,20\n,50", "x = 50"),
        ("TOTAL HOURS,50\nA,30\nB,20", "x = 50"),
        ("A,1\nB,2\nWard total,3\nC,4\nSubtotal,4\nGrand total:,7", "x = 7"),
        ("A,30\nB,20\nC,50", "x = 100"),
        ("A,30\nTotal,7\nB,20", "x = 57"),
        ("1,5,late\n2,6,new\n3,11,", "x = 22"),
        ("A,30\nB,20\nTotal,7", "totals.csv:4:1: error: this row looks like a total"),
        ("A,30\nB,20\nTotal Energies,50", "totals.csv:4:1: error: this row may be a total"),
        ("A,1.2E+02", "x = 120"),
        ("A,1.25E+01\nB,0.5", "x = 13"),
        ("A,1.23457E+11", "has rounded"),
        ("A,#DIV/0!", "totals.csv:2:3: error: this cell holds the spreadsheet's error"),
    ] {
        let found = x_with(model, "totals.csv", &format!("name,hours,note\n{rows}"));
        assert!(found == expected || found.starts_with("2: ") && found.contains(expected), "{rows}: {found}");
    }
}

#[test]
fn a_head_above_a_list_is_no_member() {
    let model = "enums: {own: [title]}\nvariables: {x: 0..9}\nconstraints: x == len(own)";
    for list in ["A\nB", "Name\nA\nB", "Ward 3\n\nFull names\nA\nB", "sep=;\nOwn\nName\nB", "Title\nB", ",ID\n,7\n,8"] {
        assert_eq!(x_with(model, "listed.csv", list), "x = 2", "{list}");
    }
    for list in ["Room\n101\n102", "Ward 3\n\nA\nB", "Staff\nStudent\nGuest"] {
        assert!(x_with(model, "listed.csv", list).contains("may be a head"), "{list}");
    }
}

#[test]
fn a_cell_means_the_same_in_its_usual_spellings() {
    let answers = "params: {own: {table: wanted}}\nvariables: {x: 0..9}\nconstraints: x == count(own.wanted)";
    assert_eq!(x_with(answers, "answers.csv", "wanted\nYes\nNo\nYES"), "x = 2");
    let times = "enums: {Slot: ['9:00', '14:00']}\nparams: {own: {table: \"at\\n9:00\"}}\nvariables: {x: 0..9}
constraints: x == sum(position(row.at) for row in own)";
    assert_eq!(x_with(times, "times.csv", "at\n09:00\n2:00 PM\n14:00:00"), "x = 5");
    let marks =
        "enums: {Mark: ['.', x]}\nclues: {cell: ['x.', '..']}\nvariables: {cell: {shape: [2, 2], domain: Mark}}";
    assert_eq!(cmodel("count -", marks).stdout, "8\n");
}

#[test]
fn a_sheet_can_be_named_after_its_workbook() {
    let ran = cmodel("solve - --data asks=tests/cli/asks.xlsx#Absent", MODEL);
    assert!(ran.status == 2 && ran.stderr.contains("the workbook has no sheet `Absent`"), "{}", ran.stderr);
}

#[test]
fn the_gallery_ignores_none_of_its_data() {
    let outside = cmodel("solve models/roster.yaml -D sick=[[Amara,2027-03-01]]", "");
    assert!(outside.status == 2 && outside.stderr.contains("2027-03-01 is out of range"), "{}", outside.stderr);
    let shop = cmodel("solve models/job_shop.yaml -D machine=[[1,4],[1,4]] -D length=[[1,5],[1,5]] --format json", "");
    assert_eq!(shop.json()["objective"], 11);
}
