//! The common names of objects in Conway's Life.

use hashbrown::HashMap;
use std::sync::LazyLock;

static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| named_objects().collect());

/// The name of the object that has this code in Life.
pub(crate) fn name(apgcode: &str) -> Option<&'static str> {
    NAMES.get(apgcode).copied()
}

/// The code and the name of each.
pub(crate) fn named_objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The name that is spelt so, if there is one.
pub(crate) fn known_name(text: &str) -> Option<&'static str> {
    NAMES.values().copied().find(|&name| name == text)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_published_code_is_the_code_of_its_cells() {
        let mut universe = crate::Universe::default();
        for (&code, &name) in super::NAMES.iter().filter(|(code, _)| **code != "xs0_0") {
            universe.load_from(code.as_bytes()).unwrap();
            assert_eq!(universe.ask(|space, now| space.apgcode(now, 100)).unwrap().as_deref(), Some(code));
            // A few names, such as the bi-block's, are of several objects.
            let census = universe.ask(|space, now| space.census(now, 0u32)).unwrap().unwrap();
            let is_one = census.objects.len() == 1 && census.objects[0].count == 1u32.into();
            assert!(census.settled && (!is_one || census.objects[0].name == Some(name)), "{name}");
        }
    }
}
