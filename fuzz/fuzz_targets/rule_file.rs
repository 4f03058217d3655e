//! Any rule file, embedded in a pattern, is an error or a rule that steps as the state stepper does.
#![no_main]

use hashlife::{Options, Universe};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let mut options = Options::default();
    (options.memory, options.threads) = (64 << 20, 1);
    let mut universe = Universe::new(options);
    let file = [b"x = 3, y = 2, rule = Fuzz\nA.A$2A!\n@RULE Fuzz\n", text].concat();
    if universe.load_from(&file[..]).is_ok() {
        assert!(universe.ask(|space, now| space.verify(now, 3)).unwrap().is_some());
    }
});
