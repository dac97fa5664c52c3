//! Any bytes, as a whole file.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(cmodel_fuzz::read("fuzz", bytes)));
