//! Families that other programs run and this one does not, told apart so that an error can name them.

use super::counts;

/// The family of a rule given in lower case, if it is one of those.
pub(super) fn family(name: &str) -> Option<&'static str> {
    let has_counts = name.starts_with('b') && counts::looks_like(name) && name.contains('s');
    match name {
        _ if name.starts_with("3d") => Some("three-dimensional"),
        _ if has_counts && name.ends_with("fc") => Some("far-corners"),
        _ if has_counts && name.ends_with("fe") => Some("far-edges"),
        _ if has_counts && name.ends_with("v2") => Some("isotropic range-2 von Neumann"),
        _ => None,
    }
}
