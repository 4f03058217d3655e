//! Random rules of each family that other programs define, each with a plain stepper written from its definition.
//! They share nothing with the library, not even the parser.

use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

pub type Place = (i64, i64);
pub type States = BTreeMap<Place, u8>;
/// The state at an offset from a cell.
type Around<'a> = &'a dyn Fn(Place) -> u8;
/// A cell's next state, from the generation, its place and what is around it.
type Next = dyn Fn(u64, Place, Around) -> u8;

pub struct Definition {
    pub rule: String,
    pub states: u8,
    next: Box<Next>,
}

impl Definition {
    fn new(rule: String, states: u8, next: impl Fn(u64, Place, Around) -> u8 + 'static) -> Self {
        Self { rule, states, next: Box::new(next) }
    }

    /// No rule here reaches further than two cells.
    pub fn step(&self, generation: u64, cells: &States) -> States {
        let near: BTreeSet<Place> =
            cells.keys().flat_map(|&(x, y)| square(2).map(move |to| (x + to.0, y + to.1))).collect();
        let next =
            |(x, y): Place| (self.next)(generation, (x, y), &|(dx, dy)| *cells.get(&(x + dx, y + dy)).unwrap_or(&0));
        near.into_iter().map(|place| (place, next(place))).filter(|&(_, state)| state != 0).collect()
    }
}

pub const FAMILIES: [fn(&mut Rng) -> Definition; 16] = [
    isotropic_hexagonal,
    tripod,
    triangular,
    alternating,
    margolus,
    partitioned,
    catagolue_intervals,
    catagolue_sets,
    bsfkl,
    extended_generations,
    weighted_life,
    weighted_generations,
    general_binary,
    neumann_binary,
    rules_table,
    cyclic,
];

const CLOCKWISE: [Place; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// In reading order, with the centre.
fn square(range: i64) -> impl Iterator<Item = Place> + Clone {
    (-range..=range).flat_map(move |y| (-range..=range).map(move |x| (x, y)))
}

fn count(at: Around, offsets: impl IntoIterator<Item = Place>, state: u8) -> usize {
    offsets.into_iter().filter(|&offset| at(offset) == state).count()
}

fn some_of(rng: &mut Rng, all: impl IntoIterator<Item = usize>) -> Vec<usize> {
    all.into_iter().filter(|_| rng.u8(..5) < 2).collect()
}

fn digits(counts: &[usize]) -> String {
    counts.iter().map(|&count| char::from(b"0123456789xyz"[count])).collect()
}

fn joined<T: ToString>(items: &[T], between: &str) -> String {
    Vec::from_iter(items.iter().map(T::to_string)).join(between)
}

/// The next state as in Generations.
fn aged(state: u8, states: u8, is_born: bool, survives: bool) -> u8 {
    match state {
        0 => is_born.into(),
        1 if survives => 1,
        _ => (state + 1) % states,
    }
}

fn isotropic_hexagonal(rng: &mut Rng) -> Definition {
    const RING: [Place; 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    const SHAPES: &str = "0:000000 1:100000 2o:110000 2m:101000 2p:100100 3o:111000 3m:110100 3p:101010 \
        4o:111100 4m:111010 4p:110110 5:111110 6:111111";
    let mut half = |first: usize| -> (String, Vec<String>) {
        let shapes = SHAPES.split_whitespace().skip(first).filter(|_| rng.u8(..5) < 2);
        let (names, rings): (Vec<_>, Vec<_>) = shapes.map(|shape| shape.split_once(':').unwrap()).unzip();
        let name = |(at, name): (usize, &&str)| {
            if at > 0 && names[at - 1][..1] == name[..1] { name[1..].to_owned() } else { name.to_string() }
        };
        (names.iter().enumerate().map(name).collect(), rings.iter().map(|ring| ring.repeat(2)).collect())
    };
    let ((birth, born), (survival, survives), states) = (half(1), half(0), rng.u8(2..5));
    let rule = if states == 2 { format!("B{birth}/S{survival}H") } else { format!("g{states}b{birth}s{survival}h") };
    Definition::new(rule, states, move |_, _, at| {
        let ring: String = RING.iter().map(|&offset| if at(offset) == 1 { '1' } else { '0' }).collect();
        let mirrored: String = ring.chars().rev().collect();
        let is_among = |twice: &[String]| twice.iter().any(|twice| twice.contains(&ring) || twice.contains(&mirrored));
        aged(at((0, 0)), states, is_among(&born), is_among(&survives))
    })
}

fn tripod(rng: &mut Rng) -> Definition {
    let (birth, survival) = (some_of(rng, 1..4), some_of(rng, 0..4));
    Definition::new(format!("B{}/S{}HT", digits(&birth), digits(&survival)), 2, move |_, _, at| {
        let count = count(at, [(0, -1), (-1, 0), (1, 1)], 1);
        aged(at((0, 0)), 2, birth.contains(&count), survival.contains(&count))
    })
}

fn triangular(rng: &mut Rng) -> Definition {
    let (suffix, picture) = rng
        .choice([
            ("L", "##### ##.## .###."),
            ("LE", "..#.. .#.#. ....."),
            ("LV", "##.## #...# .###."),
            ("LI", "#.#.# .#.#. ..#.."),
            ("LO", ".#.#. #...# .#.#."),
            ("LR", "#...# ..... ..#.."),
            ("LB", ".###. ##.## .#.#."),
        ])
        .unwrap();
    let offsets: Vec<Place> =
        picture.match_indices('#').map(|(at, _)| (at as i64 % 6 - 2, at as i64 / 6 - 1)).collect();
    let (birth, survival, states) = (some_of(rng, 1..=offsets.len()), some_of(rng, 0..=offsets.len()), rng.u8(2..4));
    let (b, s) = (digits(&birth), digits(&survival));
    let rule = if states == 2 { format!("B{b}/S{s}{suffix}") } else { format!("{s}/{b}/{states}{suffix}") };
    Definition::new(rule, states, move |_, (x, y), at| {
        let count = count(at, offsets.iter().map(|&(dx, dy)| (dx, if (x + y) % 2 == 0 { dy } else { -dy })), 1);
        aged(at((0, 0)), states, birth.contains(&count), survival.contains(&count))
    })
}

fn alternating(rng: &mut Rng) -> Definition {
    let states = rng.u8(2..4);
    let halves = [(); 2].map(|()| (some_of(rng, 2..9), some_of(rng, 0..9)));
    let names = halves.clone().map(|(birth, survival)| format!("B{}/S{}/{states}", digits(&birth), digits(&survival)));
    Definition::new(names.join("|").replace("/2", ""), states, move |generation, _, at| {
        let (count, (birth, survival)) = (count(at, CLOCKWISE, 1), &halves[generation as usize % 2]);
        aged(at((0, 0)), states, birth.contains(&count), survival.contains(&count))
    })
}

fn margolus(rng: &mut Rng) -> Definition {
    let (mut table, flashes) = ([(); 16].map(|()| rng.u8(..16)), rng.u8(..3) == 0);
    (table[0], table[15]) = if flashes { (15, 0) } else { (0, table[15]) };
    Definition::new(format!("M{}", joined(&table, ",")), 2, move |generation, (x, y), at| {
        let odd = generation as i64 % 2;
        let (across, down) = ((x + odd) & 1, (y + odd) & 1);
        let block: u8 = (0..4).map(|part| at((part % 2 - across, part / 2 - down)) << part).sum();
        let next = match (flashes, odd) {
            (false, _) => table[block as usize],
            (true, 0) => 15 - table[block as usize],
            (true, _) => table[15 - block as usize],
        };
        next >> (across + 2 * down) & 1
    })
}

fn partitioned(rng: &mut Rng) -> Definition {
    let mut table = [(); 16].map(|()| rng.u8(..16));
    table[0] = 0;
    Definition::new(format!("2PCA4,{}", joined(&table, ",")), 16, move |_, _, at| {
        let parts = [(4, (0, -1), 1), (8, (1, 0), 2), (1, (0, 1), 4), (2, (-1, 0), 8)];
        table[parts.iter().filter(|&&(_, offset, bit)| at(offset) & bit != 0).map(|part| part.0).sum::<usize>()]
    })
}

fn catagolue_intervals(rng: &mut Rng) -> Definition {
    let (states, born, survives) = (rng.u8(2..4), rng.usize(3..8), rng.usize(2..9));
    let (birth, survival) = (born..=born + rng.usize(..4), survives..=survives + rng.usize(..6));
    let rule = format!("g{states}r2b{born}t{}s{survives}t{}", birth.end(), survival.end()).replace("g2", "");
    Definition::new(rule, states, move |_, _, at| {
        let count = count(at, square(2), 1);
        aged(at((0, 0)), states, birth.contains(&count), survival.contains(&count))
    })
}

fn catagolue_sets(rng: &mut Rng) -> Definition {
    let (birth, survival, lone) = (rng.u32(..1 << 24) & !3, rng.u32(..1 << 24), rng.bool());
    Definition::new(format!("r2b{birth:06x}s{survival:06x}{}", if lone { "z" } else { "" }), 2, move |_, _, at| {
        let count = count(at, square(2).filter(|&offset| offset != (0, 0)), 1);
        aged(at((0, 0)), 2, birth << 1 >> count & 1 == 1, (survival << 1 | u32::from(lone)) >> count & 1 == 1)
    })
}

fn bsfkl(rng: &mut Rng) -> Definition {
    let [b, s, mut f, k, l] = [1, 0, 1, 0, 0].map(|least| some_of(rng, least..9));
    f.insert(0, 0);
    let rule = format!("b{}s{}f{}k{}l{}", digits(&b), digits(&s), digits(&f), digits(&k), digits(&l));
    Definition::new(rule, 3, move |_, _, at| {
        let (ones, twos) = (count(at, CLOCKWISE, 1), count(at, CLOCKWISE, 2));
        match at((0, 0)) {
            0 => (b.contains(&ones) && f.contains(&twos)).into(),
            1 if k.contains(&twos) => 0,
            1 => 2 - u8::from(s.contains(&ones)),
            _ => 2 * u8::from(!l.contains(&ones)),
        }
    })
}

fn extended_generations(rng: &mut Rng) -> Definition {
    let (birth, survival, runs) =
        (some_of(rng, 2..9), some_of(rng, 0..9), [rng.usize(..3), rng.usize(1..3), rng.usize(1..3)]);
    let is_active = [vec![false], vec![true; runs[0]], vec![false; runs[1]], vec![true; runs[2]]].concat();
    let (rule, states) =
        (format!("b{}s{}d{}", digits(&birth), digits(&survival), joined(&runs, "-")), is_active.len() as u8);
    Definition::new(rule, states, move |_, _, at| {
        let count = CLOCKWISE.iter().filter(|&&offset| is_active[at(offset) as usize]).count();
        match at((0, 0)) {
            0 => birth.contains(&count).into(),
            state if is_active[state as usize] && survival.contains(&count) => state,
            state => (state + 1) % states,
        }
    })
}

fn weighted_life(rng: &mut Rng) -> Definition {
    let (weights, states) = ([(); 9].map(|()| rng.i32(-1..4)), rng.u8(2..5));
    let (birth, survival) = (some_of(rng, 0..12), some_of(rng, 0..12));
    let places = "NW NN NE WW ME EE SW SS SE".split(' ').zip(weights).map(|(place, weight)| format!("{place}{weight}"));
    let sums = survival.iter().map(|sum| format!("RS{sum}")).chain(birth.iter().map(|sum| format!("RB{sum}")));
    let rule = Vec::from_iter(places.chain([format!("HI{states}")]).chain(sums)).join(",");
    Definition::new(rule, states, move |_, _, at| {
        let sum = square(1).zip(weights).map(|(offset, weight)| weight * i32::from(at(offset) == 1)).sum::<i32>().max(0)
            as usize;
        aged(at((0, 0)), states, sum > 0 && birth.contains(&sum), survival.contains(&sum))
    })
}

fn weighted_generations(rng: &mut Rng) -> Definition {
    let (of_states, of_places) =
        ([0, rng.usize(1..3), rng.usize(..3), rng.usize(..3)], [(); 8].map(|()| rng.usize(..3)));
    let (birth, survival) = (some_of(rng, 2..12), some_of(rng, 0..12));
    let [sw, pw, rs, rb] = [&of_states[..], &of_places, &survival, &birth].map(|list| joined(list, ";"));
    Definition::new(format!("WeightedGen,C4,SW{sw},PW{pw},RS{rs},RB{rb}"), 4, move |_, _, at| {
        let places = square(1).filter(|&offset| offset != (0, 0)).zip(of_places);
        let sum = places.map(|(offset, weight)| weight * of_states[at(offset) as usize]).sum();
        aged(at((0, 0)), 4, birth.contains(&sum), survival.contains(&sum))
    })
}

fn general_binary(rng: &mut Rng) -> Definition {
    let ((name, skip), states) = (rng.choice([("NM", 1), ("NN", 2)]).unwrap(), rng.u8(2..5));
    let [birth, survival] = [1, 0].map(|least| some_of(rng, least..1 << (8 / skip)));
    let [b, s] = [&birth, &survival].map(|yes| {
        let bits = Vec::from_iter((0..1 << (8 / skip)).map(|index| if yes.contains(&index) { 'b' } else { 'a' }));
        String::from_iter(bits.chunk_by(|a, b| a == b).map(|run| format!("{}{}", run.len(), run[0])))
    });
    Definition::new(format!("C{states},{name},S{s},B{b}"), states, move |_, _, at| {
        let index =
            CLOCKWISE.iter().step_by(skip).zip(0..).map(|(&offset, bit)| usize::from(at(offset) == 1) << bit).sum();
        aged(at((0, 0)), states, birth.contains(&index), survival.contains(&index))
    })
}

fn neumann_binary(rng: &mut Rng) -> Definition {
    let states = rng.u8(2..4);
    let table = Vec::from_iter((0..states.pow(5)).map(|index| if index == 0 { 0 } else { rng.u8(..states) }));
    Definition::new(format!("{states}{}", joined(&table, "")), states, move |_, _, at| {
        table[[(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)]
            .into_iter()
            .fold(0, |index, offset| index * states + at(offset)) as usize]
    })
}

fn rules_table(rng: &mut Rng) -> Definition {
    let (is_square, counts_itself, counts_odd, states) = (rng.bool(), rng.bool(), rng.bool(), rng.u8(3..6));
    let table = Vec::from_iter((0..10 * states).map(|index| if index == 0 { 0 } else { rng.u8(..states) }));
    let rule = format!(
        "{},{},{},{}",
        2 - u8::from(is_square),
        u8::from(counts_itself),
        u8::from(counts_odd),
        joined(&table, ",")
    );
    Definition::new(rule, states, move |_, _, at| {
        let counted = square(1).filter(|&(x, y)| (is_square || x * y == 0) && (counts_itself || (x, y) != (0, 0)));
        let count = counted.map(at).filter(|&state| state == 1 || (counts_odd && state % 2 == 1)).count();
        table[10 * at((0, 0)) as usize + count]
    })
}

fn cyclic(rng: &mut Rng) -> Definition {
    let (range, threshold, states, is_square, ages) =
        (rng.i64(1..3), rng.usize(1..4), rng.u8(3..6), rng.bool(), rng.bool());
    let rule = format!(
        "R{range}/T{threshold}/C{states}/{}{}",
        if is_square { "NM" } else { "NN" },
        if ages { "/GH" } else { "" }
    );
    Definition::new(rule, states, move |_, _, at| {
        let (state, near) = (at((0, 0)), square(range).filter(|&(x, y)| is_square || x.abs() + y.abs() <= range));
        let next = (state + 1) % states;
        if (ages && state > 0) || count(at, near, next) >= threshold { next } else { state }
    })
}
