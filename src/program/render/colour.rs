//! Rows of coloured pixels, as text with escape sequences.

pub type Colour = [u8; 3];

/// A row with two columns for each pixel, and a faint dot in those that are empty.
pub fn wide_cells(row: &[Colour], background: Colour) -> String {
    let faint = background.map(|channel| if channel < 128 { channel + 48 } else { channel - 48 });
    line(row.iter().map(|&pixel| if pixel == background { ("· ", faint, background) } else { ("██", pixel, pixel) }))
}

/// Two rows in one line.
pub fn half_blocks(upper: &[Colour], lower: Option<&[Colour]>, background: Colour) -> String {
    line(upper.iter().enumerate().map(|(x, &top)| match lower.map_or(background, |lower| lower[x]) {
        bottom if (top, bottom) == (background, background) => (" ", top, bottom),
        bottom if top == background => ("▄", bottom, top),
        bottom => (if top == bottom { "█" } else { "▀" }, top, bottom),
    }))
}

/// Pieces of text, each with its colour and that behind it.
fn line(pieces: impl Iterator<Item = (&'static str, Colour, Colour)>) -> String {
    let (mut line, mut current) = (String::new(), None);
    for (text, front @ [r, g, b], back @ [back_r, back_g, back_b]) in pieces {
        if current.replace((front, back)) != Some((front, back)) {
            line += &format!("\x1b[38;2;{r};{g};{b};48;2;{back_r};{back_g};{back_b}m");
        }
        line += text;
    }
    line + "\x1b[0m"
}
