//! A haul's totals as text, so that searches on several machines can be brought together.
//!
//! A line is a word, then numbers with spaces between them, and then any texts, each after a tab:
//!
//! | Word | Numbers | Texts |
//! |---|---|---|
//! | `soups` | The first of a run, and the one after its last | |
//! | `object` | The count, and the sample soups | The code, and the name if it has one |
//! | `undecided` | The soups | |
//! | `lived` | A lifespan and its soup | |
//! | `given` | None if the soups are given patterns, and then one such line with each soup that has a name | Its name |

use super::Haul;
use super::tally::{Kind, Tally};
use crate::base::error::{Error, ReadError};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

impl Haul {
    /// Which soups were counted and what they left, as text that every later release reads.
    pub fn record(&self) -> String {
        let Tally { kinds, remarks, undecided, longest } = &self.tally;
        let spaced = |numbers: &[u64]| numbers.iter().map(|number| format!(" {number}")).collect::<String>();
        let line = |word: &str, (apgcode, kind): (&String, &Kind)| {
            format!("{word} {}{}\t{apgcode}\t{}\n", kind.count, spaced(&kind.samples), kind.name.unwrap_or_default())
        };
        let mut lines: Vec<String> = kinds.iter().map(|kind| line("object", kind)).collect();
        lines.extend(remarks.iter().map(|kind| line("remark", kind)));
        lines.sort();
        lines.extend(self.ranges.iter().map(|range| format!("soups {} {}\n", range.start, range.end)));
        lines.extend(longest.iter().map(|(Reverse(lifespan), soup)| format!("lived {lifespan} {soup}\n")));
        lines.push(format!("undecided{}\n", spaced(undecided)));
        if let Some(sources) = &self.sources {
            lines.push("given\n".into());
            lines.extend(
                sources.iter().map(|(soup, name)| format!("given {soup}\t{}\n", name.replace(char::is_control, " "))),
            );
        }
        lines.concat()
    }

    /// The haul of this rule, symmetry and seed whose [`record`](Self::record) is given.
    pub fn with_record(&self, record: &str) -> Result<Self, Error> {
        let faulty = |line, cause: &str| ReadError { line, cause: cause.into() };
        let (mut ranges, mut tally, mut sources) = (Vec::new(), Tally::default(), None);
        for (line, number) in record.lines().zip(1..) {
            read_line(line, &mut ranges, &mut tally, &mut sources)
                .ok_or_else(|| faulty(Some(number), "this is no part of a haul"))?;
        }
        if ranges.is_empty() {
            return Err(faulty(None, "the haul does not say which soups it counts").into());
        }
        let mut haul = self.clone();
        (haul.ranges, haul.tally, haul.sources) = (ranges, tally, sources);
        Ok(haul)
    }
}

fn read_line(
    line: &str,
    ranges: &mut Vec<Range<u64>>,
    tally: &mut Tally,
    sources: &mut Option<BTreeMap<u64, String>>,
) -> Option<()> {
    let mut texts = line.split('\t');
    let mut words = texts.next()?.split(' ');
    let word = words.next()?;
    let numbers: Vec<u64> = words.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    match (word, &numbers[..]) {
        ("soups", &[start, end]) if start <= end && ranges.last().is_none_or(|last| last.end < start) => {
            ranges.push(start..end);
        }
        ("object" | "remark", &[count, ref samples @ ..]) => {
            let (apgcode, name) = (texts.next()?, crate::objects::ash::known_name(texts.next()?));
            let kinds = if word == "object" { &mut tally.kinds } else { &mut tally.remarks };
            kinds.insert(apgcode.into(), Kind { name, count, samples: samples.into() });
        }
        ("undecided", _) => tally.undecided = numbers,
        ("lived", &[lifespan, soup]) => tally.longest.push((Reverse(lifespan), soup)),
        ("given", []) => *sources = Some(BTreeMap::new()),
        ("given", &[soup]) => _ = sources.as_mut()?.insert(soup, texts.next()?.into()),
        _ => return None,
    }
    Some(())
}
