//! The counts at which cells are born, or survive.

use super::number;
use std::ops::RangeInclusive;

/// Intervals in rising order, none empty and no two touching.
#[derive(Clone)]
pub(super) struct Counts(Vec<RangeInclusive<i32>>);

impl Counts {
    pub fn between(least: &str, most: &str) -> Result<Self, String> {
        Ok(Self(vec![between(least, most)?]))
    }

    /// Parses `34..58`.
    pub fn interval(text: &str) -> Result<Self, String> {
        let (least, most) = text.split_once("..").ok_or("after M, S and B each take one interval such as 2..3")?;
        Self::between(least, most)
    }

    /// Parses `9,2-5`, or nothing.
    pub fn list(text: &str) -> Result<Self, String> {
        let ends =
            text.split(',').filter(|_| !text.is_empty()).map(|item| item.split_once('-').unwrap_or((item, item)));
        let mut intervals = ends.map(|(least, most)| between(least, most)).collect::<Result<Vec<_>, _>>()?;
        intervals.sort_unstable_by_key(|interval| *interval.start());
        let mut merged: Vec<RangeInclusive<i32>> = Vec::new();
        for interval in intervals {
            match merged.last_mut() {
                Some(last) if interval.start() - 1 <= *last.end() => {
                    *last = *last.start()..=*last.end().max(interval.end());
                }
                _ => merged.push(interval),
            }
        }
        Ok(Self(merged))
    }

    pub fn as_interval(&self) -> String {
        self.spell(|least, most| format!("{least}..{most}"))
    }

    pub fn as_list(&self) -> String {
        self.spell(|least, most| if least == most { least.to_string() } else { format!("{least}-{most}") })
    }

    fn spell(&self, item: impl Fn(i32, i32) -> String) -> String {
        self.0.iter().map(|interval| item(*interval.start(), *interval.end())).collect::<Vec<_>>().join(",")
    }

    pub fn contains(&self, count: i32) -> bool {
        self.0.iter().any(|interval| interval.contains(&count))
    }

    pub fn last(&self) -> Option<i32> {
        self.0.last().map(|interval| *interval.end())
    }

    /// What each count lacks of `total`.
    pub fn reversed(&self, total: i32) -> Self {
        let reachable = self.0.iter().rev().filter(|interval| *interval.start() <= total);
        Self(reachable.map(|interval| (total - interval.end()).max(0)..=total - interval.start()).collect())
    }

    /// The counts from 0 to `total` that are not among these.
    pub fn others(&self, total: i32) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|interval| interval.end() + 1));
        let ends = self.0.iter().map(|interval| interval.start() - 1).chain([total]);
        Self(starts.zip(ends).map(|(start, end)| start..=end).filter(|gap| !gap.is_empty()).collect())
    }
}

impl From<Counts> for Vec<RangeInclusive<i32>> {
    fn from(counts: Counts) -> Self {
        counts.0
    }
}

fn between(least: &str, most: &str) -> Result<RangeInclusive<i32>, String> {
    let (least, most) = (number(least)?, number(most)?);
    if least > most { Err(format!("the interval from {least} to {most} is reversed")) } else { Ok(least..=most) }
}
