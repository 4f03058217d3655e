//! The marks of History and Super patterns last, while questions see the live cells.

use crate::common::*;
use hashlife::reference::StateMap;
use hashlife::{Combination, PasteMode, Pattern, ReadOptions, Rect, Rule, Space, Transform};
use std::fs;

fn states_of(space: &mut Space, pattern: &Pattern) -> Vec<(Cell, u8)> {
    let mut cells = Vec::new();
    let listed = space.for_each_state(pattern, |x, y, state| {
        cells.push(((x.try_into().unwrap(), y.try_into().unwrap()), state));
        Ok(())
    });
    listed.map(|()| cells).unwrap()
}

fn marks_of(space: &mut Space, pattern: &Pattern) -> Vec<(Cell, u8)> {
    let marked = space.with_marks(pattern).unwrap();
    states_of(space, &marked)
}

fn live_among(marks: &[(Cell, u8)]) -> Vec<(Cell, u8)> {
    marks.iter().filter(|(_, state)| state % 2 == 1).map(|&(cell, _)| (cell, 1)).collect()
}

/// A square of random states, read from RLE.
fn random(space: &mut Space, rng: &mut fastrand::Rng, rule: &str, states: &[u8]) -> Pattern {
    let mut row = || String::from_iter((0..12).map(|_| *rng.choice(states).unwrap() as char));
    let text = format!("x = 12, y = 12, rule = {rule}\n{}!", [(); 12].map(|()| row()).join("$"));
    space.read(text.as_bytes(), &ReadOptions::default()).unwrap()
}

#[test]
fn every_state_is_as_the_state_stepper_has_it() {
    let (mut space, mut rng) = (Space::default(), fastrand::Rng::with_seed(1));
    for (rule, states) in [
        ("LifeHistory", "....AAABCDE"),
        ("LifeHistory", "......AAAABCDEF"),
        ("B36/S23Super:T20,16", "........AACEGHIJKMNOPRTVX"),
        ("LifeSuper", "........AACEFGHIJKMNOPRTVX"),
        ("B2/S34HHistory", "...ABCF"),
    ] {
        let mut pattern = random(&mut space, &mut rng, rule, states.as_bytes());
        let mut expected: StateMap = marks_of(&mut space, &pattern).into_iter().collect();
        let all_states = rule.parse::<Rule>().unwrap().with_marks();
        for generations in [1, 7, 0, 20, 3] {
            (0..generations).for_each(|_| expected.step(&all_states, 0));
            pattern = space.step(&pattern, generations as u32).unwrap();
            assert_eq!(states_of(&mut space, &pattern), live_among(&expected.cells()), "{rule}");
            if generations != 7 {
                assert_eq!(marks_of(&mut space, &pattern), expected.cells(), "{rule}");
            }
        }
        let packed = space.pack(&pattern).unwrap();
        let unpacked = space.read_bytes(&packed, &ReadOptions::default()).unwrap();
        assert!(unpacked == pattern && marks_of(&mut space, &unpacked) == expected.cells(), "{rule}");
    }
}

#[test]
fn an_edit_does_to_the_live_cells_what_it_does_without_marks() {
    type Edit = fn(&mut Space, &Pattern, &Pattern) -> Result<Pattern, hashlife::Error>;
    let edits: [Edit; 11] = [
        |space, a, _| space.shift(a, 5, -3),
        |space, a, _| space.transform(a, Transform::RotateCw),
        |space, a, _| space.clear(a, &Rect::new(2, 2, 5u32, 4u32)),
        |space, a, _| space.envelope(a, 3u32),
        |space, a, b| space.combine(a, b, Combination::Or),
        |space, a, b| space.combine(a, b, Combination::Minus),
        |space, a, b| space.paste(a, b, 3, 4, Transform::FlipX, PasteMode::Or),
        |space, a, b| space.paste(a, b, 3, 4, Transform::SwapXy, PasteMode::Xor),
        |space, a, b| space.paste(a, b, 3, 4, Transform::Identity, PasteMode::And),
        |space, a, b| space.paste(a, b, 3, 4, Transform::Rotate180, PasteMode::Copy),
        |space, a, _| space.with_rule(a, "B36/S23:T60,60".parse()?),
    ];
    let (mut space, mut rng) = (Space::default(), fastrand::Rng::with_seed(2));
    for (number, edit) in edits.into_iter().enumerate() {
        let [first, second] = [3u32, 0].map(|age| {
            let start = random(&mut space, &mut rng, "LifeHistory", b"...AABCD");
            space.step(&start, age).unwrap()
        });
        let edited = edit(&mut space, &first, &second).unwrap();
        assert!(edited == edit(&mut space, &first.without_marks(), &second.without_marks()).unwrap(), "{number}");
        let marks = marks_of(&mut space, &edited);
        assert_eq!(live_among(&marks), states_of(&mut space, &edited), "{number}");
        assert!(marks.iter().any(|&(_, state)| state == 4), "{number}");
    }
}

/// The last line that commands print after a blinker with a marked end is loaded.
fn after_marked_blinker(commands: &str) -> String {
    eval(&format!("pattern x = 3, y = 1, rule = LifeHistory AAC!\n{commands}")).lines().last().unwrap().into()
}

#[test]
fn marks_last_through_commands_until_they_are_dropped() {
    for (commands, printed) in [
        ("step; rle", ".A$BAD$.A!"),
        ("step; save a.mc; new; rule Seeds; load a.mc; rle", ".A$BAD$.A!"),
        ("step; save a.rle; load a.rle; population", "3"),
        ("step; rule", "B3/S23"),
        ("step; census", "1  blinker (xp2_7)"),
        ("step 2; stabilize; rle", ".B$2AC$.B!"),
        ("reach 1 1 1 1; rle", ".A$BAD$.A!"),
        ("rewind 1; rle", "A$AD$A!"),
        ("store a; load block; clear 0 0 9 9; paste a 0 0; rle", "2AC!"),
        ("set 4 0 4; rle", "2AC.D!"),
        ("step; recolor 4 2; rle", ".A$BAB$.A!"),
        ("recolor 3 4; population", "2"),
        ("step; markings drop; rle", "o$o$o!"),
        ("step; markings on; rule LifeHistory; population", "5"),
        ("markings on; rule LifeHistory; step; markings drop; rle", "o$o$o!"),
        ("step; board", "[[1],[1],[1]]"),
    ] {
        assert_eq!(after_marked_blinker(commands), printed, "{commands}");
    }
}

#[test]
fn what_would_lose_marks_or_overlook_walls_is_refused() {
    for (commands, cause) in [
        ("save a.cells", "cannot hold the markings"),
        ("rule 345/2/4", "cannot have the marks"),
        ("set 9 9 6; census", "walls"),
        ("set 9 9 6; period", "walls"),
        ("set 9 9 6; stabilize", "walls"),
    ] {
        let run = run(&["x = 3, y = 1, rule = LifeHistory AAC!", "-e", commands]);
        assert!(run.status == 1 && run.err.contains(cause), "{commands}: {}", run.err);
    }
}

#[test]
fn pictures_and_checkpoints_are_those_of_every_state() {
    let made = |flags: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        let start = ["x = 3, y = 3, rule = LifeHistory .C$2.A$AEA!", "--checkpoint", "run.mc"];
        let run = |commands: &str| run_in(folder.path(), &[&start, flags, &["-e", commands]].concat(), "").out;
        let shown = run("step 9") + &run("step 20; show; image a.png; gif a.gif 3");
        (shown, ["a.png", "a.gif"].map(|name| fs::read(folder.path().join(name)).unwrap()))
    };
    assert!(made(&[]) == made(&["--markings"]));
}
