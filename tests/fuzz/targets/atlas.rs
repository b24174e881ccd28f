#![no_main]
libfuzzer_sys::fuzz_target!(|data: &[u8]| modpacker_fuzz::atlas(data));
