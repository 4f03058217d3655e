//! A pattern that returns is stepped by a remainder and a shift. That must equal plain steps.

use crate::common::*;
use hashlife::{BigInt, BigUint, PasteMode, Pattern, Space, Transform};

const SHIPS: [&str; 4] = ["glider", "lwss", "loafer", "copperhead"];
const TURNS: [Transform; 4] = [Transform::Identity, Transform::RotateCw, Transform::Rotate180, Transform::SwapXyFlip];

fn read(space: &mut Space, name: &str) -> Pattern {
    space.read(hashlife::builtin::find(name).unwrap().as_bytes(), &Default::default()).unwrap()
}

#[test]
fn a_known_period_changes_no_step() {
    let mut rng = fastrand::Rng::with_seed(1);
    let strobing = "x = 3, y = 2, rule = B01234578/S012346\n3o$3o!";
    let names = ["glider", "lwss", "loafer", "copperhead", "pulsar", "queen-bee-shuttle", "block"];
    for text in names.map(|name| hashlife::builtin::find(name).unwrap()).into_iter().chain([strobing]) {
        let mut universe = loaded(text);
        universe.step(rng.u32(..9)).unwrap();
        assert!(universe.period(100).unwrap().is_some());
        for count in [rng.u64(..200), 60, 1, rng.u64(..200)] {
            let expected = expected_after(&mut universe, count);
            universe.step(count).unwrap();
            assert_eq!(cells(&mut universe), expected, "{text}");
        }
    }
}

/// Steps too short to look for a return are the plain ones.
#[test]
fn a_ship_on_a_torus_jumps_to_where_plain_steps_take_it() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (round, grid) in
        ["T97,90", "T100+7,83", "T90,101-30", "T0,77", "T88,0", "T100-99,90"].into_iter().cycle().take(12).enumerate()
    {
        let mut space = Space::default();
        let ship = read(&mut space, SHIPS[round % 4]);
        let empty = space.empty(format!("B3/S23:{grid}").parse().unwrap());
        let start = space
            .paste(&empty, &ship, rng.i32(-25..15), rng.i32(-25..15), TURNS[rng.usize(..4)], PasteMode::Or)
            .unwrap();
        let (stride, strides) = (rng.u32(66_000..70_000), 2);
        let mut plain = start.clone();
        for _ in 0..strides * 2 {
            plain = space.step(&plain, stride).unwrap();
        }
        assert_eq!(space.step(&start, stride * strides * 2).unwrap(), plain, "{grid}");
    }
}

#[test]
fn a_glider_goes_round_a_torus_of_unequal_sides_at_once() {
    let quarter = power(10, 100) / 4u32;
    let [x, y] = [(10_000u32, 5000), (9999, 4999)]
        .map(|(side, half): (u32, i64)| (i64::try_from(&quarter % side).unwrap() + half) % i64::from(side) - half);
    assert_eq!(eval("rule B3/S23:T10000,9999; paste glider 0 0; step 10^100; bbox"), format!("{x} {y} 3 3"));
}

#[test]
fn what_meets_itself_round_a_torus_does_not_jump_as_on_the_plane() {
    for side in 12..40 {
        let mut universe = builtin("queen-bee-shuttle");
        universe.shift(-11, -3).unwrap();
        if universe.set_rule(format!("B3/S23:T{},{side}", side + 10).parse().unwrap()).is_ok() {
            let mut plain = loaded("o!");
            let mut text = Vec::new();
            universe.write(hashlife::Format::Rle, &mut text).unwrap();
            plain.load_from(&text[..]).unwrap();
            universe.step(300_000u32).unwrap();
            (0..3).for_each(|_| plain.step(100_000u32).unwrap());
            assert_eq!(cells(&mut universe), cells(&mut plain), "side {side}");
        }
    }
}

/// An irregular fleet is enough work for the step to look, and a stray cell dies on the way.
#[test]
fn a_large_fleet_lands_where_its_speed_takes_it() {
    let (mut space, mut rng) = (Space::default(), fastrand::Rng::with_seed(3));
    let loafer = read(&mut space, "loafer");
    let mut fleet = space.empty(Default::default());
    for place in 0..400 {
        let ship = space.step(&loafer, rng.u32(..7)).unwrap();
        let (x, y) = (place % 20 * 40 + rng.i32(0..20), place / 20 * 40 + rng.i32(0..20));
        fleet = space.paste(&fleet, &ship, x, y, Transform::Identity, PasteMode::Or).unwrap();
    }
    let start = space.set_state(&fleet, -9, -9, 1).unwrap();
    let periods: BigUint = power(10, 300);
    let landed = space.step(&start, &periods * 7u32 + 3u32).unwrap();
    let soon = space.step(&fleet, 3u32).unwrap();
    // The loafer moves one cell to the left in seven generations.
    assert_eq!(landed, space.shift(&soon, -BigInt::from(periods), 0).unwrap());
}
