//! Random tables, compiled, against reading them line by line.

use super::symmetry::NEIGHBOURHOODS;
use super::{File, Flaw};
use crate::base::budget::Monitor;
use fastrand::Rng;

const STATES: usize = 3;
const VARIABLES: [(&str, &[usize]); 4] = [("a", &[2, 0, 1]), ("b", &[1, 0]), ("c", &[0, 1, 2]), ("d", &[2, 1])];

/// Whether a line's neighbours can meet the cell's under a symmetry, by its name.
fn meets(symmetry: &str, sets: &[Vec<usize>], ring: &[usize]) -> bool {
    let size = ring.len();
    let fits = |place: &dyn Fn(usize) -> usize| (0..size).all(|at| sets[at].contains(&ring[place(at) % size]));
    let turns = symmetry.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
    match symmetry {
        "permute" if size == 0 => true,
        "permute" => (0..size).any(|at| {
            sets[0].contains(&ring[at]) && meets(symmetry, &sets[1..], &[&ring[..at], &ring[at + 1..]].concat())
        }),
        "reflect" => fits(&|at| at) || fits(&|at| 1 - at),
        _ => (0..turns)
            .map(|turn| turn * size / turns)
            .any(|shift| fits(&|at| at + shift) || (symmetry.contains("reflect") && fits(&|at| size - at + shift))),
    }
}

fn result_of(line: &[&str], symmetry: &str, cells: &[usize]) -> Option<usize> {
    let is_bound = |name: &str| line.iter().filter(|&&word| word == name).count() > 1;
    (0..3 * 2 * 3 * 2).find_map(|mut assignment| {
        let mut meanings = vec![("0", vec![0]), ("1", vec![1]), ("2", vec![2])];
        for (name, values) in VARIABLES {
            meanings.push((name, if is_bound(name) { vec![values[assignment % values.len()]] } else { values.into() }));
            assignment /= values.len();
        }
        let sets: Vec<Vec<usize>> =
            line.iter().map(|word| meanings.iter().find(|known| known.0 == *word).unwrap().1.clone()).collect();
        (sets[0].contains(&cells[0]) && meets(symmetry, &sets[1..cells.len()], &cells[1..]))
            .then(|| sets[cells.len()][0])
    })
}

#[test]
fn a_compiled_table_gives_the_first_match() {
    let mut rng = Rng::with_seed(1);
    let symmetries = "none permute rotate2 rotate3 rotate4 rotate6 rotate8 rotate4reflect rotate6reflect rotate8reflect reflect reflect_horizontal";
    let mut changes = 0;
    for (neighbourhood, symmetry) in
        NEIGHBOURHOODS.iter().flat_map(|kind| symmetries.split(' ').map(move |name| (kind, name)))
    {
        if neighbourhood.orders(symmetry).is_none() {
            continue;
        }
        let size = neighbourhood.ring.len() + 1;
        let mut lines = vec![vec!["0"; size + 1]];
        for _ in 0..24 {
            let mut line: Vec<&str> = (0..size).map(|_| ["0", "1", "2", "a", "b", "c", "d"][rng.usize(..7)]).collect();
            line.push(line[rng.usize(..size)]);
            lines.push(line);
        }
        let mut text = format!("n_states:{STATES}\nneighborhood:{}\nsymmetries:{symmetry}\n", neighbourhood.name);
        text.extend(
            VARIABLES.map(|(name, values)| format!("var {name}={values:?}\n").replace('[', "{").replace(']', "}")),
        );
        text.extend(lines.iter().map(|line| line.join(",") + "\n"));
        let (_, tree) = File::new("Random", "table", &text).transitions(&Monitor::new(usize::MAX)).unwrap().unwrap();
        for _ in 0..100 {
            let cells: Vec<usize> = (0..size).map(|_| rng.usize(..STATES)).collect();
            let expected = lines.iter().find_map(|line| result_of(line, symmetry, &cells)).unwrap_or(cells[0]);
            let found = cells.iter().fold(tree.roots[0][0], |node, state| tree.entries[node as usize + state]);
            assert_eq!(found as usize, expected, "{cells:?} under\n{text}");
            changes += usize::from(expected != cells[0]);
        }
    }
    assert!(changes > 200);
}

#[test]
fn a_table_that_would_explode_is_refused() {
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables = ["a", "b", "c", "d"].map(|name| format!("var {name}={{{}}}\n", all.join(","))).concat();
    let text = format!("n_states:256\nneighborhood:Moore\nsymmetries:rotate8\n{variables}1,a,b,c,d,d,c,b,a,2\n");
    let flaw = File::new("Huge", "table", &text).transitions(&Monitor::new(usize::MAX)).unwrap_err();
    assert!(matches!(&flaw, Flaw::Malformed { line: Some(8), cause } if cause.contains("too large")), "{flaw:?}");
}
