//! Any text, as a constraint over variables of every sort.
#![no_main]

const MODEL: &str = "
enums: {C: [red, blue]}
params: {n: 3, t: [[1, 2], [3]]}
variables: {x: -3..3, w: 0..1000000000000, p: bool, c: C, a: {shape: [n], domain: 1..n}, m: {shape: [2, C], domain: bool}}
define: {'f(u, v)': u + v}
constraints: |
  ";

libfuzzer_sys::fuzz_target!(|text: &str| drop(cmodel_fuzz::read(
    "fuzz",
    format!("{MODEL}{}", text.replace('\n', " ")).as_bytes()
)));
