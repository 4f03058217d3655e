//! The common names of objects in Conway's Life.

use hashbrown::HashMap;
use std::sync::LazyLock;

static NAMES: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| named_objects().map(|[code, name, _]| (code, name)).collect());

/// The name of the object that has this code in Life.
pub(crate) fn name(apgcode: &str) -> Option<&'static str> {
    NAMES.get(apgcode).copied()
}

/// The code, the name and the discoverer of each. The discoverer is empty if it is not known.
pub(crate) fn named_objects() -> impl Iterator<Item = [&'static str; 3]> {
    include_str!("names.tsv").lines().filter(|line| !line.starts_with('#')).map(|line| {
        let mut fields = line.split('\t');
        std::array::from_fn(|_| fields.next().unwrap_or_default())
    })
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
            assert_eq!(universe.ask(|space, now| space.apgcode(now, 1000)).unwrap().as_deref(), Some(code));
            let identity = universe.ask(|space, now| space.identify(now, 1000)).unwrap().unwrap();
            assert_eq!(identity.name, Some(name));
        }
    }
}
