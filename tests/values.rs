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

#[test]
fn a_packed_pattern_comes_back_whole_with_no_rule_folders() {
    let folder = tempfile::tempdir().unwrap();
    let fade = "# a comment\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1002\n2000\n";
    std::fs::write(folder.path().join("Fade.rule"), fade).unwrap();
    let (mut space, mut options) = (Space::default(), ReadOptions::default());
    options.rules.folders.push(folder.path().into());
    options.rules.markings = true;
    for rule in ["Life", "B03/S23", "B3/S23:T9,9", "345/2/4", "LifeHistory", "WireWorld", "Fade", "R2,C0,S2-3,B3"] {
        let text = format!("#N a name\nx = 0, y = 0, rule = {rule}\nb2o$2o$bo!");
        let start = space.read_bytes(text.as_bytes(), &options).unwrap();
        let pattern = space.step(&start, 1u32).unwrap();
        let packed = space.pack(&pattern).unwrap();
        let back = space.read_bytes(&packed, &ReadOptions::default()).unwrap();
        assert_eq!((&back, back.generation(), back.name()), (&pattern, &1u32.into(), Some("a name")));
    }
    assert_eq!(space.take_warnings(), []);
}
