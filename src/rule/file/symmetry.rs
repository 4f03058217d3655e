//! The neighbourhoods that a table can have, and the symmetries of each.

/// The orders in which a table's line may meet a cell's neighbours.
pub(super) enum Orders {
    Any,
    /// For each, the place in the line of each neighbour.
    These(Vec<Vec<usize>>),
}

pub(super) struct Neighbourhood {
    pub name: &'static str,
    /// The neighbours in the order of a line, which is clockwise.
    pub ring: &'static [(i8, i8)],
    /// Those beside `none` and `permute`.
    symmetries: &'static [&'static str],
}

pub(super) const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood {
        name: "vonNeumann",
        ring: &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"],
    },
    Neighbourhood {
        name: "Moore",
        ring: &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal", "rotate8", "rotate8reflect"],
    },
    Neighbourhood {
        name: "hexagonal",
        ring: &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"],
    },
    Neighbourhood { name: "oneDimensional", ring: &[(-1, 0), (1, 0)], symmetries: &["reflect"] },
];

impl Neighbourhood {
    /// The orders that a symmetry allows, if this neighbourhood has it.
    pub fn orders(&self, symmetry: &str) -> Option<Orders> {
        let (turns, reflects) = match symmetry {
            "permute" => return Some(Orders::Any),
            "none" => (1, false),
            _ if !self.symmetries.contains(&symmetry) => return None,
            // West and east are half a turn apart.
            "reflect" => (2, false),
            "reflect_horizontal" => (1, true),
            _ => (symmetry.trim_matches(char::is_alphabetic).parse().ok()?, symmetry.ends_with("reflect")),
        };
        let size = self.ring.len();
        let mut orders = Vec::new();
        for shift in (0..size).step_by(size / turns) {
            orders.push((0..size).map(|place| (shift + place) % size).collect());
            orders.extend(reflects.then(|| (0..size).map(|place| (shift + size - place) % size).collect()));
        }
        Some(Orders::These(orders))
    }
}
