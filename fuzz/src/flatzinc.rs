//! Any text as the constraints of a FlatZinc file. It may declare more names, and end with a goal of its own.
#![no_main]

const DECLARATIONS: &str = "var -3..4: x :: output_var; var {0, 2, 5}: y; var int: z; var int: w :: output_var;
var bool: p :: output_var; var bool: q; array [1..3] of var int: a = [x, y, z];";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let goal = if text.contains("solve") { "" } else { "solve satisfy;" };
    cmodel_fuzz::read("fuzz.fzn", format!("{DECLARATIONS}{text}{goal}").as_bytes());
});
