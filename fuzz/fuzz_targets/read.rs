//! Any bytes are a pattern or an error, and a pattern survives being written and read again.
//! `FUZZ_PREFIX` is put before each input, to keep the fuzzer on one reader: `#MCell`, say, or for
//! zip archives the bytes `PK\x03\x04`.
#![no_main]

use hashlife::{Format, Options, Universe};
use std::io::Read;
use std::sync::LazyLock;

static OPTIONS: LazyLock<Options> = LazyLock::new(Options::default);
static PREFIX: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_PREFIX").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = OPTIONS.clone();
    options.memory = 256 << 20;
    let mut universe = Universe::new(options);
    if universe.load_from(PREFIX.as_bytes().chain(bytes)).is_err() {
        return;
    }
    let facts = |universe: &mut Universe| {
        (
            universe.population().unwrap(),
            universe.bounding_box(),
            universe.generation().clone(),
            universe.rule().clone(),
        )
    };
    let cells = universe.snapshot();
    let before = facts(&mut universe);
    for format in [Format::Macrocell, Format::Rle] {
        let mut text = Vec::new();
        let is_small_enough = format == Format::Macrocell || before.0 < 10_000u32.into();
        if is_small_enough
            && universe.ask_for_output(&mut text, |space, now, out| space.write(now, format, out)).is_ok()
        {
            universe.load_from(&text[..]).unwrap();
            assert_eq!(facts(&mut universe), before);
            assert_eq!(universe.snapshot(), cells);
        }
    }
});
