//! The common names of objects in Conway's Life.

const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs9_31ego", "integral sign"),
    ("xs9_4aar", "hat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bipond"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_rhewehr", "spark coil"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp30_w33z8kqrqk8zzzx33", "trans-queen bee shuttle"),
    ("xp30_w33z8kqrqk8zzzw33", "cis-queen bee shuttle"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
];

pub(super) fn name(apgcode: &str) -> Option<&'static str> {
    NAMES.iter().find(|entry| entry.0 == apgcode).map(|entry| entry.1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_published_code_is_one_object_with_that_code() {
        let mut universe = crate::Universe::default();
        for &(code, name) in super::NAMES {
            universe.load_from(code.as_bytes()).unwrap();
            assert_eq!(universe.apgcode(100).unwrap().as_deref(), Some(code));
            let census = universe.census(0u32).unwrap().unwrap();
            let objects: Vec<_> = census.objects.iter().map(|entry| (entry.name, entry.count.to_string())).collect();
            assert_eq!(objects, [(Some(name), "1".into())]);
        }
    }
}
