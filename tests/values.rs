//! Patterns as values: in and out of a space in bulk, between spaces, and under changing options.

mod common;

use common::*;
use hashlife::{ReadOptions, Space};

#[test]
fn a_space_takes_new_options_and_keeps_its_patterns() {
    let mut universe = builtin("acorn");
    let acorn = universe.snapshot();
    let space = universe.space();
    let large = space.soup(acorn.rule().clone(), 4096, 4096, 50, 1).unwrap();
    let mut options = space.options().clone();
    options.memory = 1 << 20;
    assert!(space.configure(options.clone()).unwrap_err().is_out_of_memory());
    assert!(space.options().memory > 1 << 20);

    drop(large);
    for (memory, threads) in [(1 << 20, 1), (1 << 30, 2)] {
        (options.memory, options.threads) = (memory, threads);
        space.configure(options.clone()).unwrap();
        let ash = space.step(&acorn, 5206u32).unwrap();
        assert_eq!(space.population(&ash).unwrap(), 633u32.into());
        assert_eq!(space.soup(acorn.rule().clone(), 4096, 4096, 50, 1).is_ok(), memory > 1 << 20);
    }
}

#[test]
fn a_step_keeps_the_comments_of_its_own_pattern() {
    let mut space = Space::default();
    let texts = ["#N first\n2o$2o!", "#CXRLE Gen=1\n#N second\n2o$2o!"];
    let [first, second] = texts.map(|text| space.read(text.as_bytes(), &ReadOptions::default()).unwrap());
    space.step(&first, 1u32).unwrap();
    assert_eq!(space.step(&second, 1u32).unwrap().name(), Some("second"));
}
