//! Quantities, workbooks, costs, reports and planning again, as a planner meets them.

use crate::{cmodel, saved};
use rust_xlsxwriter::{Format, Workbook};

const ROSTER: &str = "models/roster.yaml --data models/roster.xlsx";

fn says(words: &str, model: &str, status: i32, expected: &str) {
    let ran = cmodel(words, model);
    let all = ran.stdout + &ran.stderr;
    assert!(ran.status == status && all.contains(expected), "{words}\n{model}\n{}: {all}", ran.status);
}

#[test]
fn amounts_print_as_they_were_written() {
    for (expression, value) in [
        ("10.50 + 1", "11.50"),
        ("7.5 * 20.00 * 1.5", "225.00"),
        ("0.1 * 0.25", "0.025"),
        ("1.1 ** 2", "1.21"),
        ("round(-2.5)", "-3"),
        ("round(1.005, 2)", "1.01"),
        ("round(1 / 3 + 1 / 6)", "1"),
        ("round(sqrt(6.25))", "3"),
        ("round(100 * sqrt(2) - sqrt(3), 3)", "139.689"),
        ("round(1250, -2)", "1300"),
        ("22:30 + 480", "30:30"),
        ("2027-02-28 + 22:30 + 480", "2027-03-01 06:30"),
        ("2028-03-01 - 2028-02-01", "29"),
        ("08:00 + 60 * 7.5", "15:30"),
    ] {
        says("solve -", &format!("define:\n  v: {expression}\nshow: [v]"), 0, &format!("v = {value}\n"));
    }
    let long = "define: {v: 90071992547409931.25, d: 2027-02-01}\nshow: [v, d]";
    says("solve - --format json", long, 0, r#"{"v": 90071992547409931.25, "d": "2027-02-01"}"#);
    says("solve - --format yaml", long, 0, "90071992547409931.25");
}

#[test]
fn quantities_that_do_not_go_together_are_errors() {
    let model = "variables: {d: 2027-02-01..2027-02-09, t: 08:00..09:00, x: {domain: 0..1000000000, step: 0.001}}";
    for (condition, words) in [
        ("d + d > d", "a date can't be added to a date"),
        ("d < t", "a date and a time"),
        ("2 * t > t", "expected a number, found a time"),
        ("d + x > d", "expected a whole number"),
        ("d + 10000000 > d", "years 1 to 9999"),
        ("x / 3 > 1", "only within `round`"),
        ("round(sqrt(x)) > 1", "no `sqrt`"),
        ("round(sqrt(2) * sqrt(2) / 4) == 1", "too near a half"),
        ("x * x > 1", "`x * x` could overflow"),
        ("sum(0.5..2.5) > 1", "has no step"),
        ("t > 08:00:30", "has seconds"),
        ("[1 for i in 1..3 if x > i][1] > 0", "depends on a variable"),
    ] {
        says("count -", &format!("{model}\nconstraints: \"{condition}\""), 2, words);
    }
}

const SHIFTS: &str = "enums: {Nurse: [Ada, Bo]}
params:
  t: {blank: {extra: 0}, table: \"nurse,date,from,rate,extra,team\\nAda,2027-01-01,08:00,1.5,1,red\"}
define: {v: '[[r.date + r.from, r.rate + r.extra, r.team == t[1].team] for r in t]'}
show: [v]";

#[test]
fn a_table_from_any_locale_gives_the_clean_result() {
    let solve = |text: &str| cmodel(&format!("solve - --format jsonl --data t={}", saved("locale.csv", text)), SHIFTS);
    let clean = r#"{"v": [["2027-02-01 20:30", 1250.5, true], ["2027-02-13 06:00", 2.3, false]]}"#;
    for rows in [
        "nurse,date,from,rate,extra,team\nAda,2027-02-01,20:30,1250.5,,A\nBo,2027-02-13,06:00,0.30000000000000004,2,B",
        "Nurse;Date;From;Rate;Extra;Team\nAda;1.2.2027;20:30:00;1.250,5 €;;A\nBo;13.2.2027;6:00;0,3;2;B",
        "nurse,date,from,rate,extra,team\nAda,2/1/27,8:30 PM,\"$1,250.5\",,A\nBo,2/13/27,6:00 AM,30%,2,B",
        "Nurse,When,,Pay,,Team\n,Date,From,Rate,Extra,\nAda,1 Feb 2027,20:30,1250.5,,A\nBo,\"Feb 13, 2027\",06:00,0.3,2,B",
    ] {
        let ran = solve(rows);
        assert_eq!(ran.stdout.trim().replace("2.30", "2.3"), clean, "{rows}\n{}", ran.stderr);
    }
    let serial = solve("nurse,date,from,rate,extra,team\nAda,46419,20:30,1,,A").stderr;
    assert!(serial.contains("`46419` is not a date"), "{serial}");
    let unclear = solve("nurse,date,from,rate,extra,team\nAda,01/02/2027,20:30,1,,A").stderr;
    assert!(unclear.contains("2027-02-01 if the day comes first, and 2027-01-02 if the month does"), "{unclear}");
}

const GRID: &str = "enums: {Nurse: [Ada, Bo]}
params:
  g: {rows: Nurse, columns: 2027-02-01..2027-02-03, blank: false, table: \"name,2027-02-01\\nAda,x\"}
  other: {table: \"a\\n1\"}
show: [g]";

#[test]
fn a_grid_is_read_by_its_heads() {
    let expected = "[[false, true, true], [true, false, false]]";
    for grid in [
        "Leave\n\nName,2027-02-03,2027-02-02,2027-02-01,2027-01-31,Notes\n,Wed,Tue,Mon\nbo,,,Yes,x,hi\nAda,x,TRUE,no\nTotal,1,1,1",
        "Name;1.2.2027;2.2.2027;3.2.2027\nAda;;ja;ja\nBo;ja",
        "Date,Ada,Bo\n2/1/2027,,x\n2/2/2027,x\n2/3/2027,x",
    ] {
        says(&format!("solve - --format json --data g={}", saved("grid.csv", grid)), GRID, 0, expected);
    }
    for (grid, words) in [
        ("Name,2027-02-01\nAdda,x", "did you mean `Ada`"),
        ("Name,2027-02-01,2027-02-01\nAda,x", "occurs twice"),
        ("Name,2027-02-01,2027-02-31\nAda,x,x", "`2027-02-31` is not a date"),
        ("Name,2027-03-01\nAda,x", "no row of this grid has the heads"),
        ("Name,2027-02-01\nAda,maybe", "is not a Boolean"),
    ] {
        says(&format!("solve - --data g={}", saved("bad_grid.csv", grid)), GRID, 2, words);
    }
    let book = |mark: &str| {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet().set_name("G").unwrap();
        sheet.merge_range(0, 0, 0, 3, "Leave", &Format::new()).unwrap();
        sheet.write_row(1, 0, ["Name", "2027-02-01", "2027-02-02", "2027-02-03"]).unwrap();
        sheet.write_column(2, 0, ["Ada", "Bo"]).unwrap().write(3, 1, mark).unwrap();
        sheet.merge_range(2, 2, 2, 3, "x", &Format::new()).unwrap();
        format!("solve - --format json --data {}", saved("merged.xlsx", workbook.save_to_buffer().unwrap()))
    };
    says(&book("x"), GRID, 0, expected);
    says(&book("x"), GRID, 0, "`other` keeps the model's own rows");
    says(&book("?"), GRID, 2, "this is cell B4 of the sheet G");
}

#[test]
fn a_head_is_named_without_its_punctuation() {
    let model = "params: {t: {table: \"Coming? (yes/no)\\nYes\"}}\ndefine: {v: 't[1].coming_yes_no'}\nshow: [v]";
    says("solve -", model, 0, "v = true");
}

#[test]
fn a_cost_is_never_below_zero() {
    let model = "variables: {x: 0..5}\nprefer: {short: {cost: 1.5 * (3 - x)}, even: x % 2 == 0}\n";
    says("solve -", model, 2, "this cost is negative in a solution with x = ");
    let capped = format!("{model}constraints: x <= 3");
    says("solve - --format json", &capped, 0, r#""penalty": 1.0, "costs": {"short": 0.0, "even": 1.0}"#);
    says(
        &format!("check - {} --format json", saved("two.json", r#"{"x": 2}"#)),
        &capped,
        0,
        r#""costs": {"short": 1.5, "even": 0.0}"#,
    );
    says("solve -", "variables: {x: 0..5}\nprefer: {cost: x < 1, other: x > 3}", 0, "Penalty: 1,");
}

#[test]
fn a_change_has_its_rank_or_its_cost() {
    let old = saved("earlier.json", r#"{"x": 4, "y": 6}"#);
    let near = |aim: &str, flags: &str, expected: &str| {
        let model = format!("variables: {{x: 1..9, y: 1..9}}\nconstraints: x != 4\n{aim}");
        says(&format!("solve - --near {old} {flags}"), &model, 0, expected);
    };
    near("minimize: x + y", "", "Changes: 1, proved the fewest.\nObjective: 7,");
    near("minimize: x + y", "--format json", r#""changes": [{"cell": "x", "from": 4, "to": 1}]"#);
    near("minimize: x + y", "--change-cost 4.5", "Objective: 11.0,");
    near("maximize: x + y", "--change-cost 4", "Objective: 11,");
    near("prefer: {low: {cost: x + y}}", "--change-cost 6 --format json", r#""costs": {"low": 7, "changes": 6}"#);
    near("", "--change-cost 6", "Changes: 1,");
}

#[test]
fn what_is_written_is_read_back() {
    for name in ["week.xlsx", "week.csv", "week.json", "week.yaml"] {
        let file = saved(name, "");
        says(&format!("solve {ROSTER} -o {file}"), "", 0, "");
        says(&format!("check {ROSTER} {file}"), "", 0, "The answer keeps every rule.");
        says(&format!("solve {ROSTER} --near {file}"), "", 0, "Changes: 0,");
    }
    let every_form = "enums: {E: ['=1+1', b]}
variables: {a: {shape: [E], domain: 2027-02-01..2027-02-09}, A: {shape: [2, 0..1, E], domain: 23:00..25:00},
  m: {shape: [E, 2], domain: 0..1, step: 0.25}, e: E}
maximize: sum(m) + (A[2, 1, b] - 00:00) + (e == \"=1+1\")";
    let file = saved("forms.xlsx", "");
    says(&format!("solve - -o {file}"), every_form, 0, "Objective: 1505.00,");
    says(&format!("check - {file}"), every_form, 0, "Objective: 1505.00.");
}

#[test]
fn a_list_of_duties_is_read_back() {
    let model = "enums: {N: [Ada, Bo], S: [day, night, 'off']}
variables: {s: {shape: [N, 2], domain: S}}
maximize: count(s, night) * 10 + count(s[Bo], day)
report:
  Duties: {for: 'n in N for d in 1..2 if s[n, d] != off', columns: {day: d, who: n, shift: 's[n, d]'}, sort: [-day, who]}
  Days: {for: d in 1..2, columns: {day: d}, across: k in S, cell: '[n for n in N if s[n, d] == k]'}";
    says("solve - --format csv", model, 0, "day,who,shift\n2,Ada,night\n2,Bo,night\n1,Ada,night\n");
    says("solve - --format json", model, 0, r#""night": "Ada, Bo", "off": null}"#);
    let check = |rows: &str| format!("check - {}", saved("duties.csv", format!("Who;Day;Shift\n{rows}")));
    says(&check("Bo;1;day\nAda;2;night"), model, 0, "Objective: 11.");
    says(&check("Bo;1;day\nBo;1;night"), model, 2, "clashes");
    says(&check("Bo;3;day"), model, 2, "can't have this row");
}

#[test]
fn a_file_is_written_whole_or_not_at_all() {
    let file = saved("kept.csv", "kept");
    for (model, status) in [("variables: {x: 1..2}\nconstraints: x > 2", 1), ("variables: {x: 1..}", 2)] {
        says(&format!("solve - -o {file}"), model, status, "");
    }
    says(
        &format!("solve - --all --timeout 0.2 -o {file}"),
        "variables: {x: {shape: [40], domain: 1..9}}",
        3,
        "No file was written",
    );
    says(&format!("solve - --data t={file} -o {file}"), "params: {t: {table: kept}}", 2, "does not replace it");
    says(&format!("solve - --near {file} -o {file}"), "variables: {x: 1..2}", 2, "does not replace it");
    says("solve - -o plan.pdf", "variables: {x: 1..2}", 2, "does not say which format");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "kept");
    says(&format!("count - -o {file}"), "variables: {x: 1..2}", 0, "");
    assert!(std::fs::read_to_string(&file).unwrap().ends_with("2\n"));
}

#[test]
fn entries_of_members_are_those_that_are_written() {
    let model =
        "enums: {C: [r, g]}\nvariables: {x: {shape: [2, 2], domain: C}}\nconstraints: x[1, 1] == r and x[2, 2] == g";
    says(&format!("check - --entries {}", saved("members.txt", "r .\n. g\n")), model, 0, "");
}

#[test]
fn a_large_matrix_of_data_raises_the_limit_on_steps() {
    let matrix = saved("ones.csv", (["1"; 600].join(",") + "\n").repeat(600));
    let model = format!(
        "params: {{m: [[1]]}}\ndefine: {{v: 'sum({} for row in m for d in row)'}}\nshow: [v]",
        ["d"; 34].join("+")
    );
    says(&format!("solve - --data m={matrix}"), &model, 0, "v = 12240000");
}
