//! The rules of LifeViewer, Catagolue and MCell: how they are written, stepped, saved and edited.

use crate::common::*;
use crate::definitions::{Definition, FAMILIES, States};
use fastrand::Rng;
use hashlife::{Format, Pattern, ReadOptions, Rect, Rule, Space, Transform, Warning};

pub const BBM: &str = "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15";
pub const ROTATION: &str = "M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15";

pub fn draw(space: &mut Space, rule: &str, cells: &States) -> Pattern {
    let empty = space.empty(rule.parse().unwrap_or_else(|error| panic!("{rule}: {error}")));
    cells.iter().fold(empty, |drawn, (&(x, y), &state)| space.set_state(&drawn, x, y, state).unwrap())
}

pub fn states(space: &mut Space, pattern: &Pattern) -> States {
    let mut cells = States::new();
    let listed = space.for_each_state(pattern, |x, y, state| {
        cells.insert((x.try_into().unwrap(), y.try_into().unwrap()), state);
        Ok(())
    });
    listed.map(|()| cells).unwrap()
}

/// A square at a place of any parity, across the borders of the nodes.
pub fn soup(rng: &mut Rng, states: u8, side: i64) -> States {
    let (left, top) = (-rng.i64(0..side), 64 - rng.i64(0..side));
    let cells =
        (0..side * side).map(|at| ((left + at % side, top + at / side), [0, 1, rng.u8(..states)][rng.usize(..3)]));
    cells.filter(|&(_, state)| state != 0).collect()
}

fn saved_and_read(space: &mut Space, pattern: &Pattern, format: Format) -> Pattern {
    let mut bytes = Vec::new();
    space.write(pattern, format, &mut bytes).unwrap();
    space.read_bytes(&bytes, &ReadOptions::default()).unwrap_or_else(|error| panic!("{}: {error}", pattern.rule()))
}

#[test]
fn each_family_steps_as_it_is_defined_also_after_saving() {
    let (mut rng, mut space) = (Rng::with_seed(1), Space::default());
    for family in FAMILIES.repeat(5) {
        let definition = family(&mut rng);
        let Definition { rule, states: count, .. } = &definition;
        let (mut cells, mut generation) = (soup(&mut rng, *count, 8), 0);
        let mut pattern = draw(&mut space, rule, &cells);
        assert_eq!(pattern.rule().states(), u32::from(*count), "{rule}");
        for (count, format) in [(1, Format::Rle), (2, Format::Macrocell), (rng.u64(5..10), Format::Rle)] {
            (generation..generation + count).for_each(|generation| cells = definition.step(generation, &cells));
            generation += count;
            pattern = space.step(&pattern, count).unwrap();
            assert!(states(&mut space, &pattern) == cells, "{rule} differs at {generation}");
            let read = saved_and_read(&mut space, &pattern, format);
            assert_eq!(read.rule(), pattern.rule());
            pattern = read;
        }
    }
}

#[test]
fn the_published_vectors_hold() {
    let vectors = [
        ("B2o/S2m34H", "-1 -2 obo$4o$o2bo$bobo$b4o$5bo!"),
        ("B2/S13HT", "2 1 2o$bo!"),
        ("B45/S34xL", "0 0 bobo$o3bo$2o2bo$b3o!"),
        ("B2/S13L", "-1 -1 b5o$o4bo$2ob2o$bo3b2o$7bo$obo4bo$2obob2o!"),
        ("B2/S13LE", "0 0 b3o2$2o!"),
        ("B2/S13LV", "-5 -2 8bo$2b2o2b2obo$o8b2o$3o2bo3bobo$b4o3b2o$2b6o2b2o2$9b2o!"),
        ("B2/S13LI", "-2 0 2b4o$o3bob2o$2b2o3bo$2bobo!"),
        ("B2/S13LO", "-2 -2 2bobo$3bobo$3o2b2o$b2obo2bo$b2ob3obo$3bo3bo!"),
        ("B2/S13LR", "1 0 2o$b2o!"),
        ("B2/S13LB", "-3 -2 3b2obo$2bo6bo$b2ob2ob2o$o2b2o3b2o$4bo2b3o$ob3ob3o!"),
        ("B3/S23|B2/S", "-1 0 2o$2o$bo!"),
        (BBM, "-2 -2 o3$2bo2bo2$obo4bo2$o6bo!"),
        ("M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0", "-1 -1 2b2obo2$2bo$ob2obo!"),
        ("M0,4,8,12,4,12,12,13,8,12,12,14,12,13,14,15", "0 1 obo2$4o2$b2o!"),
        (ROTATION, "-1 0 3bo$obobo$2b3o$3bo!"),
        ("2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15", "1 0 3B$B.2B$.2B!"),
    ];
    let mut space = Space::default();
    let mut after = |rule: &str, cells: &str, generations: u32| {
        let text = format!("x = 0, y = 0, rule = {rule}\n{cells}");
        let start = space.read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap();
        let end = space.step(&start, generations).unwrap();
        states(&mut space, &end)
    };
    for (rule, vector) in vectors {
        let [x, y, cells] = vector.split(' ').collect::<Vec<_>>()[..] else { unreachable!() };
        let (left, top) = (x.parse::<i64>().unwrap(), y.parse::<i64>().unwrap());
        let expected = after(rule, cells, 0).into_iter().map(|((x, y), state)| ((left + x, top + y), state));
        assert_eq!(after(rule, "3o$ob2o$b2o!", 3), States::from_iter(expected), "{rule}");
    }
}

#[test]
fn the_corpus_gives_its_populations() {
    let folder = std::path::Path::new("tests/conformance/families");
    for row in std::fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let [file, generations, population, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let run = run_in(folder, &[file, "-e", &format!("step {generations}; population")], "");
        assert_eq!(run.out.trim(), population, "{file}: {}", run.err);
    }
}

#[test]
fn rules_print_in_canonical_form() {
    for (written, canonical) in [
        ("b2oms2m3omp4-oh", "B2-p/S2m34-oH"),
        ("g3b2os2m34h", "2m34/2o/3H"),
        ("b2s31ht", "B2/S13HT"),
        ("b54sX43l", "B45/S34xL"),
        ("Life|b2s:t20", "B3/S23|B2/S:T20,20"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", BBM),
        ("r2b5t7s4t8", "R2,C0,M1,S4..8,B5..7,NM"),
        ("r2b000070s0003f0", "R2,C0,S5-10,B5-7"),
        ("JvN-29", "JvN29"),
        ("xwireworld", "WireWorld"),
    ] {
        let rule: Rule = written.parse().unwrap();
        assert_eq!((rule.to_string(), canonical.parse::<Rule>().unwrap()), (canonical.into(), rule));
    }
}

#[test]
fn faulty_rules_are_refused_with_their_place() {
    let rules = "B2q/S34H B5o/S34H B4/S2HT B4/S2LE B2/S1wL B3/S23|B2/S|B1/S B3/S23| B3/S23|B03/S23 B3/S23|/2/3 B3/S23|B2/S34H \
        B3/S23|B2/S9 M0,8,4 M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,16 M1,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15 \
        M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15:T9,8 M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15:K8*,8 \
        2PCA4,1,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15 r2b0070s0003f0 b3s23f0l1 b3s23d1-0-1 b03s23d NW1,NN1,XX2 \
        C0,NN,S4a4c,B1a R1/T0/C3/NM 3D4,5/5 B3/S23FC";
    let messages = rules.split_whitespace().map(|rule| format!("{}\n", rule.parse::<Rule>().unwrap_err()));
    insta::assert_snapshot!(messages.collect::<String>());
}

#[test]
fn a_transform_in_a_symmetric_rule_transforms_the_future() {
    let (mut rng, mut space) = (Rng::with_seed(2), Space::default());
    let mirrors = [Transform::FlipX, Transform::FlipY, Transform::Rotate180];
    for (rule, transforms) in [
        (BBM, &[Transform::FlipX, Transform::SwapXy, Transform::RotateCw]),
        ("B45/S34L", &mirrors),
        ("B2/S13LE", &mirrors),
    ] {
        let start = draw(&mut space, rule, &soup(&mut rng, 2, 9));
        for &transform in transforms {
            let (turned, later) = (space.transform(&start, transform).unwrap(), space.step(&start, 7u32).unwrap());
            assert!(space.step(&turned, 7u32).unwrap() == space.transform(&later, transform).unwrap(), "{rule}");
        }
    }
}

#[test]
fn a_move_to_the_other_parity_is_pointed_out() {
    for (rule, dx, dy, warns) in
        [(BBM, 2, 4, false), (BBM, 1, 1, true), ("B45/S34L", 1, 1, false), ("B45/S34L", 0, 1, true)]
    {
        let mut universe = loaded(&format!("x = 2, y = 1, rule = {rule}\n2o!"));
        universe.shift(dx, dy).unwrap();
        assert_eq!(universe.take_warnings().contains(&Warning::OtherParity), warns, "{rule} by {dx}, {dy}");
    }
}

/// A lone ball of the billiard-ball machine moves a cell diagonally in each generation.
#[test]
fn a_jump_keeps_parity() {
    let far = power(10, 30) + 1u32;
    assert_eq!(eval(&format!("rule {BBM}; set 0 0; step {far}; bbox")), format!("{far} {far} 1 1"));
    assert_eq!(
        eval(&format!("rule {BBM}; set 1 0; step 1; step {far} - 1; shift -2 0; bbox")),
        format!("-{} {far} 1 1", &far + 1u32)
    );
}

#[test]
fn a_rule_may_be_typed_with_mcells_semicolons() {
    assert_eq!(eval("rule MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15; rule"), BBM);
}

#[test]
fn a_picture_has_triangles() {
    let mut space = Space::default();
    for (x, base, tip) in [(0, 1, 14), (1, 14, 1)] {
        let (pattern, mut bytes) = (draw(&mut space, "B45/S34L", &[((x, 0), 1)].into()), Vec::new());
        space.write_png(&pattern, Some(&Rect::new(x - 1, 0, 3u32, 1u32)), Some(16), &mut bytes).unwrap();
        let mut pixels = [0; 48 * 16];
        png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().next_frame(&mut pixels).unwrap();
        let live_in = |row: usize| pixels[48 * row..][..48].iter().filter(|&&shade| shade == u8::MAX).count();
        assert!(live_in(base) > 24 && live_in(tip) < 4, "at {x}");
    }
}
