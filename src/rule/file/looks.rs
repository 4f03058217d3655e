//! The `@COLORS` and `@NAMES` sections. As in Golly, a line that makes no sense is ignored.

use super::Line;

/// Each line is `state r g b`, or two colours for a gradient from state 1 to the last.
pub(super) fn colours(lines: &[Line], mut colours: Vec<[u8; 3]>) -> Vec<[u8; 3]> {
    for (_, line) in lines {
        let numbers: Vec<u8> = line.split_whitespace().map_while(|word| word.parse().ok()).take(6).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b] => {
                let steps = (colours.len() - 2).max(1);
                for (step, colour) in colours[1..].iter_mut().enumerate() {
                    let mix = |(from, to): (u8, u8)| usize::from(from) * (steps - step) + usize::from(to) * step;
                    *colour = [(r, last_r), (g, last_g), (b, last_b)]
                        .map(|ends| ((2 * mix(ends) + steps) / (2 * steps)) as u8);
                }
            }
            [state, r, g, b, ..] if usize::from(state) < colours.len() => colours[usize::from(state)] = [r, g, b],
            _ => {}
        }
    }
    colours
}

/// Each line is `state text`.
pub(super) fn names(lines: &[Line], states: u32) -> Vec<Option<String>> {
    let mut names = vec![None; states as usize];
    for (state, text) in lines.iter().filter_map(|(_, line)| line.split_once(char::is_whitespace)) {
        if let Some(name) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
            *name = Some(text.trim().chars().filter(|c| !c.is_control()).take(80).collect());
        }
    }
    names
}
