//! Any text is a rule or an error, and a rule's canonical form is the same rule.
#![no_main]

use hashlife::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
});
