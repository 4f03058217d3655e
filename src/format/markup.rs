//! Takes a pattern out of a post: from between Markdown's fences, or a forum's `[code]` tags.
//!
//! Whatever is outside them becomes blank, so each line keeps its number.

use super::detect::Preview;
use super::sequel::starts_rle;
use super::text::Text;
use crate::base::error::Fault;

/// If the text is such a post, leaves only its code.
pub(super) fn unwrap(text: &mut Text) -> Result<(), Fault> {
    if is_post(text.preview()?) { text.rewrite(code_in) } else { Ok(()) }
}

/// A post opens with its code, or has RLE in its code and none before.
fn is_post(preview: &str) -> bool {
    if !["```", "~~~", "[code", "[CODE", "[Code"].iter().any(|mark| preview.contains(mark)) {
        return false;
    }
    let opens = |line: &str| !line.starts_with(['#', '!']) && opener(line).is_some();
    let preview = Preview(preview);
    let comes_first = preview.lines().find(|line| opens(line) || starts_rle(line)).is_some_and(opens);
    comes_first && (opens(preview.first_line()) || code_in(preview.0).lines().any(starts_rle))
}

fn code_in(post: &str) -> String {
    let (mut code, mut is_inside) = (String::new(), false);
    for mut line in post.lines() {
        if !is_inside {
            let opened = opener(line);
            is_inside = opened.is_some();
            line = opened.map_or("", |start| &line[start..]);
        }
        if let Some(end) = closer(line) {
            is_inside = false;
            line = &line[..end];
        }
        code.extend([line, "\n"]);
    }
    code
}

/// Where the code in a line starts, if it does.
fn opener(line: &str) -> Option<usize> {
    if is_fence(line) {
        // One word after a fence names the language, and anything more is code.
        let after = line.trim_ascii_start().trim_start_matches(['`', '~']);
        let is_language = after.trim_ascii().chars().all(char::is_alphanumeric);
        return Some(if is_language { line.len() } else { line.len() - after.len() });
    }
    let start = line.to_ascii_lowercase().find("[code")?;
    Some(start + line[start..].find(']')? + 1)
}

/// Where the code in a line ends, if it does.
fn closer(line: &str) -> Option<usize> {
    if is_fence(line) { Some(0) } else { line.find("```").or_else(|| line.to_ascii_lowercase().find("[/code]")) }
}

fn is_fence(line: &str) -> bool {
    ["```", "~~~"].iter().any(|fence| line.trim_ascii_start().starts_with(fence))
}
