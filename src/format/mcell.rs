//! Reads Mirek's Cellebration's files: lines such as `#GAME`, `#RULE` and `#BOARD`, and then RLE
//! in `#L` lines. Cells land where Golly puts them.

use super::detect::{Preview, begins};
use super::fields::first_word;
use super::header::{Header, Kind};
use super::text::{Line, Text, error_at};
use crate::base::error::Fault;
use crate::base::geometry::Coord;
use crate::engine::store::{Keep, Store};
use crate::engine::tree::{self, Canvas, Held, Tree};
use crate::rule;
use num_bigint::BigInt;

/// The games that are not run. Their notations may look like those of other rules.
const OTHER_GAMES: [&str; 4] = ["1-D binary", "1-D totalistic", "Special rules", "User DLL"];
/// The games that have no default rule, and whether a state that the rule lacks is an error, rather than a colour.
const OWN_GAMES: [(&str, bool); 8] = [
    ("Cyclic CA", true),
    ("General binary", false),
    ("Margolus", false),
    ("Neumann binary", false),
    ("Rules table", true),
    ("Vote for Life", false),
    ("Weighted Generations", false),
    ("Weighted Life", false),
];

/// The two rules of the game "Rules table" that have other names.
const LIFE_TABLE: &str = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1";
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

pub(super) fn is_own(preview: Preview) -> bool {
    begins(preview.first_line(), "#MCell")
}

pub(super) fn read(store: &mut Store, text: &mut Text, header: &mut Header) -> Result<Tree, Fault> {
    let mut settings = Settings::default();
    let mut cells = Cells { canvas: Canvas::new(store), x: 0, y: 0, count: None, prefix: None, extent: None };
    let (mut has_cells, mut in_cells) = (false, false);
    while let Some(line) = text.next_line()? {
        let mut data = line.text;
        if !line.continued {
            let (keyword, rest) = split_keyword(line.text);
            (in_cells, data) = (keyword == "#L", rest);
            if keyword.starts_with('#') {
                settings.in_comment = keyword == "#D";
            }
            if !in_cells {
                settings.read(&keyword, rest, &line, has_cells, header)?;
            }
        }
        if in_cells {
            if !std::mem::replace(&mut has_cells, true) {
                settings.name_rule(header)?;
            }
            cells.read(data, &line, &settings, header)?;
        }
    }
    if !has_cells {
        settings.name_rule(header)?;
    }

    let (drawn, extent) = (cells.canvas.finish()?, cells.extent);
    let (Some((width, height)), Some([left, top, right, bottom])) = (settings.board, extent) else { return Ok(drawn) };
    let corner =
        |side: u32, filled: u64| BigInt::from((i128::from(side) + 1 - i128::from(filled)) / 2 - i128::from(side / 2));
    let (x, y) = (corner(width, right - left), corner(height, bottom - top));
    let drawn = Held::new(store, drawn);
    Ok(store.retrying(Keep::Nothing, |store| tree::shift(store, drawn.tree(), &x, &y))?)
}

/// A line's first word in capitals, and the rest.
fn split_keyword(line: &str) -> (String, &str) {
    let line = line.trim_ascii_start();
    let keyword = first_word(line);
    (keyword.to_ascii_uppercase(), &line[keyword.len()..])
}

struct GivenRule {
    text: String,
    line: u64,
    /// It is from a `#GOLLY` line, and so not in the game's notation.
    is_for_golly: bool,
}

#[derive(Default)]
struct Settings {
    game: String,
    game_line: u64,
    rule: Option<GivenRule>,
    board: Option<(u32, u32)>,
    wraps: bool,
    colours: usize,
    has_exact_states: bool,
    /// The longer table for History numbers its states in another way.
    renumbers: bool,
    /// The last keyword was `#D`, whose line a mail program may have broken.
    in_comment: bool,
}

impl Settings {
    /// Reads any line but `#L`.
    fn read(
        &mut self,
        keyword: &str,
        rest: &str,
        line: &Line,
        has_cells: bool,
        header: &mut Header,
    ) -> Result<(), Fault> {
        let value = rest.trim_ascii();
        match keyword {
            _ if self.in_comment && !keyword.is_empty() && !keyword.starts_with('#') => {
                header.add_comment(Kind::Remark, line.text)?;
            }
            "#D" => header.add_comment(Kind::Remark, rest)?,
            "#RULE" | "#GOLLY" if self.rule.is_some() || value.is_empty() => {}
            "#RULE" | "#GOLLY" | "#BOARD" | "#WRAP" if has_cells => {
                return Err(line.error(format!("{keyword} must come before the #L lines")));
            }
            "#RULE" | "#GOLLY" => {
                let is_for_golly = keyword == "#GOLLY";
                let text = if rule::parse(value).is_ok() { value } else { first_word(value) };
                self.rule = Some(GivenRule { text: text.into(), line: line.number, is_for_golly });
            }
            "#GAME" => {
                self.game = value.chars().take(60).flat_map(char::escape_debug).collect();
                self.game_line = line.number;
            }
            "#BOARD" => {
                let side = |text: &str| text.trim_ascii().parse().ok();
                let size = value.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
                let size = size.ok_or_else(|| line.error("#BOARD takes a size such as 60x40"))?;
                self.board = Some(size).filter(|&size| size != (0, 0));
            }
            "#CCOLORS" => self.colours = value.parse().unwrap_or(0),
            "#WRAP" => {
                self.wraps = value.parse::<u32>().map_err(|_| line.error("#WRAP takes 0 or 1"))? != 0;
            }
            _ if keyword.starts_with("#L") && keyword.contains(['.', '$']) => {
                return Err(line.error("a blank is missing after #L"));
            }
            _ if keyword.is_empty() || keyword.starts_with('#') => {}
            _ => return Err(line.error("every line of an MCell file must start with #")),
        }
        Ok(())
    }

    fn name_rule(&mut self, header: &mut Header) -> Result<(), Fault> {
        let (given, line) = self.rule.as_ref().map_or(("B3/S23", 1), |rule| (rule.text.as_str(), rule.line));
        self.renumbers = given.strip_prefix(HISTORY_TABLE).is_some_and(|rest| rest.starts_with(','));
        let rule = match given {
            LIFE_TABLE => "B3/S23",
            _ if given == HISTORY_TABLE || self.renumbers => "LifeHistory",
            _ => given,
        };
        let is_translated = rule != given || self.rule.as_ref().is_some_and(|rule| rule.is_for_golly);
        let alone = rule::standing_alone(&self.game, rule, self.colours).filter(|_| !is_translated);
        let rule = alone.as_deref().unwrap_or(rule);
        let on_board = |(width, height)| {
            let surface = if self.wraps { 'T' } else { 'P' };
            format!("{}:{surface}{width},{height}", rule.split(':').next().unwrap_or(rule))
        };
        let ruling = &mut header.ruling;
        ruling.name(&self.board.map_or(rule.into(), on_board), line)?;

        let is_rule_file = ruling.file_rule().is_some_and(|rule| rule.source().is_some());
        let is_other_game = OTHER_GAMES.iter().any(|game| game.eq_ignore_ascii_case(&self.game));
        let own_game = OWN_GAMES.iter().find(|(game, _)| game.eq_ignore_ascii_case(&self.game));
        if own_game.is_some() && self.rule.is_none() && !ruling.is_overridden() {
            return Err(error_at(self.game_line, format!("the MCell game {} needs a #RULE line", self.game)));
        }
        self.has_exact_states = own_game.is_some_and(|game| game.1) && !is_translated && !ruling.is_overridden();
        if !is_other_game || is_translated || is_rule_file || ruling.is_overridden() {
            return Ok(());
        }
        ruling.forget_name();
        Err(error_at(self.game_line, format!("the MCell game {} is not supported", self.game)))
    }
}

struct Cells<'a> {
    canvas: Canvas<'a>,
    x: u64,
    y: u64,
    count: Option<u32>,
    /// What a letter from `a` to `j` adds to the state that follows.
    prefix: Option<u32>,
    /// The left, top, right and bottom edges of the cells, with any markings that are dropped.
    extent: Option<[u64; 4]>,
}

impl Cells<'_> {
    fn read(&mut self, data: &str, line: &Line, settings: &Settings, header: &mut Header) -> Result<(), Fault> {
        let lone_prefix = || line.error("a letter from a to j must be followed by one from A to X");
        for symbol in data.chars() {
            match symbol {
                'A'..='X' => {
                    let state = match self.prefix.take().unwrap_or(0) + (symbol as u32 - '@' as u32) {
                        8 if settings.renumbers => 4,
                        3 if settings.renumbers => 5,
                        5 if settings.renumbers => 3,
                        state => state,
                    };
                    let state =
                        if state < header.ruling.state_count() || settings.has_exact_states { state } else { 1 };
                    self.draw(header.ruling.state(state, line)?)?;
                }
                _ if self.prefix.is_some() => return Err(lone_prefix()),
                'a'..='j' => self.prefix = Some(24 * (symbol as u32 - '`' as u32)),
                '0'..='9' => {
                    let digit = symbol as u32 - '0' as u32;
                    let count = self.count.unwrap_or(0).checked_mul(10).and_then(|tens| tens.checked_add(digit));
                    self.count = Some(count.ok_or_else(|| line.error("the run count is too large"))?);
                }
                '.' => self.x = self.x.saturating_add(self.take_count()),
                '$' => (self.x, self.y) = (0, self.y.saturating_add(self.take_count())),
                ' ' | '\t' => {}
                _ => return Err(line.error(format!("the character {symbol:?} has no meaning in MCell's cells"))),
            }
            if self.count == Some(0) {
                return Err(line.error("a run count of 0 has no meaning"));
            }
            if self.x.max(self.y) >> 62 != 0 {
                return Err(line.error("the pattern is too large for an MCell file"));
            }
        }
        match (self.prefix, self.count) {
            _ if line.unfinished => Ok(()),
            (Some(_), _) => Err(lone_prefix()),
            (_, Some(_)) => Err(line.error("the line ends with a count, which in MCell does not run on to the next")),
            _ => Ok(()),
        }
    }

    fn take_count(&mut self) -> u64 {
        self.count.take().unwrap_or(1).into()
    }

    fn draw(&mut self, state: u8) -> Result<(), Fault> {
        let (x, y, length) = (self.x, self.y, self.take_count());
        if state != 0 {
            self.canvas.draw_state(&Coord::Small(x as i64), &Coord::Small(y as i64), length.into(), state)?;
        }
        self.x += length;
        let [left, top, right, _] = self.extent.unwrap_or([x, y, x, y]);
        self.extent = Some([left.min(x), top, right.max(self.x), y + 1]);
        Ok(())
    }
}
