//! A [`Plot`] as an SVG file.

use super::plot::Plot;

const SIZE: (f64, f64) = (800.0, 480.0);

impl Plot {
    /// The chart as the text of an SVG file.
    pub fn svg(&self, title: &str) -> String {
        let widest_label = self.ticks[1].iter().map(|tick| tick.1.len()).max().unwrap_or(0);
        let (left, top, right, bottom) = (50.0 + 8.0 * widest_label as f64, 48.0, SIZE.0 - 60.0, SIZE.1 - 60.0);
        let (x, y) = (|at: f64| left + at * (right - left), |at: f64| bottom - at * (bottom - top));
        let text = |x: f64, y: f64, attributes: &str, text: &str| {
            let is_invalid = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
            let text = text.replace(is_invalid, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{text}</text>"#)
        };
        let line = |from: (f64, f64), to: (f64, f64)| {
            format!(r##"<path d="M{:.1} {:.1}L{:.1} {:.1}" stroke="#d5d9e0"/>"##, from.0, from.1, to.0, to.1)
        };
        let (middle, scale) = (r#"text-anchor="middle""#, if self.logarithmic { " (log scale)" } else { "" });

        let (width, height) = SIZE;
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">"#
            ),
            r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
            text(x(0.5), 28.0, &format!(r#"{middle} font-size="17""#), title),
            text(x(0.5), height - 16.0, middle, &format!("generation{scale}")),
            text(-y(0.5), 22.0, &format!(r#"{middle} transform="rotate(-90)""#), &format!("population{scale}")),
        ];
        for (at, label) in &self.ticks[0] {
            parts.extend([line((x(*at), top), (x(*at), bottom)), text(x(*at), bottom + 20.0, middle, label)]);
        }
        for (at, label) in &self.ticks[1] {
            parts.extend([
                line((left, y(*at)), (right, y(*at))),
                text(left - 8.0, y(*at) + 4.0, r#"text-anchor="end""#, label),
            ]);
        }
        let points: Vec<String> =
            self.points.iter().map(|point| format!("{:.1},{:.1}", x(point.0), y(point.1))).collect();
        parts.push(format!(
            r##"<polyline points="{}" fill="none" stroke="#1f4e9c" stroke-width="1.8" stroke-linejoin="round"/>"##,
            points.join(" ")
        ));
        parts.join("\n") + "\n</svg>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::Plot;

    #[test]
    fn a_title_cannot_break_the_xml() {
        let svg = Plot::new(&[], false).svg("a\u{ffff}<\u{1b}b");
        assert!(svg.contains(">a &lt; b</text>"), "{svg}");
    }
}
