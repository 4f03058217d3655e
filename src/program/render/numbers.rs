//! Numbers for people. Results never use these: they are always exact.

use hashlife::BigInt;
pub use hashlife::picture::brief;
use num_traits::Signed;
use std::time::Duration;

pub fn brief_signed(number: &BigInt) -> String {
    format!("{}{}", if number.is_negative() { "-" } else { "" }, brief(number.magnitude()))
}

pub fn duration(time: Duration) -> String {
    match time.as_millis() {
        ..10 => format!("{:.1} ms", time.as_secs_f64() * 1e3),
        milliseconds @ 10..1000 => format!("{milliseconds} ms"),
        1000..60_000 => format!("{:.1} s", time.as_secs_f64()),
        _ => humantime::format_duration(Duration::from_secs(time.as_secs())).to_string(),
    }
}

pub fn mebibytes(bytes: usize) -> String {
    let amount = format!("{:.1}", bytes as f64 / f64::from(1 << 20));
    format!("{} MiB", amount.trim_end_matches(".0"))
}
