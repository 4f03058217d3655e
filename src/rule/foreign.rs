//! Families that other programs run and this one does not, told apart so that an error can name them.

use super::counts;

/// The family of a rule given in lower case, if it is one of those.
pub(super) fn family(name: &str) -> Option<&'static str> {
    let is_block_list = name.strip_prefix('m').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if matches!(name, "jvn29" | "nobili32" | "hutton32" | "jvn-29" | "jvn-32" | "modjvn-32") {
        Some("multi-state von Neumann (JvN)")
    } else if name.starts_with("3d") {
        Some("three-dimensional")
    } else if is_block_list && name.contains([',', ';']) || name.starts_with("ms,d") {
        Some("Margolus")
    } else if name.starts_with("2pca4,") {
        Some("partitioned (PCA)")
    } else if counts::looks_like(name) {
        family_of_counts(name)
    } else {
        None
    }
}

/// The families that LifeViewer and lifelib write as birth and survival counts.
fn family_of_counts(name: &str) -> Option<&'static str> {
    let has_only = |counts: &str, letters: &str| {
        counts.chars().all(|c| c.is_ascii_digit() || "bs/_".contains(c) || letters.contains(c))
    };
    let is_counts_and =
        |letters: &str, suffix: &str| name.strip_suffix(suffix).is_some_and(|rest| has_only(rest, letters));
    if name.contains('|') {
        Some("alternating")
    } else if is_counts_and("omp-", "h") && name.contains(['o', 'm', 'p']) {
        Some("isotropic hexagonal")
    } else if is_counts_and("", "ht") {
        Some("hexagonal tripod")
    } else if ["l", "le", "lv", "li", "lo"].iter().any(|suffix| is_counts_and("xyz", suffix)) {
        // A triangle has up to twelve neighbours: x, y and z are the counts 10 to 12.
        Some("triangular")
    } else {
        None
    }
}
