//! ESRI's ASCII grid: pairs of key and number, and then the heights row by row from the north.
//! Line ends mean nothing. `dx`, `dy`, `nan` and decimal commas are no part of it, but GDAL has them.

use crate::{HIGHEST_M, MAX_CELLS, Raster};
use glam::dvec2;
use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::{Range, RangeInclusive};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const USUAL_NO_DATA: f32 = -9999.0;
const METRES: Unit = Unit {
    cells: 0.01..=10_000.0,
    remedy: "give metres, not degrees, or convert it with `rescuesim import --projection EPSG:4326`",
};
const DEGREES: Unit = Unit {
    cells: 1e-7..=0.1,
    remedy: "its projection is in degrees; if the grid is in metres, name the projection of those",
};
const FARTHEST_M: f64 = 1e8;
const HEADER: &str = "an ESRI ASCII grid begins with ncols, nrows, xllcorner, yllcorner and cellsize; \
                      `gdal_translate -of AAIGrid` makes one of other formats";

#[derive(Clone, Debug, thiserror::Error)]
#[error("{problem}")]
pub struct AsciiError {
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    pub problem: String,
    pub remedy: &'static str,
}

type Result<T> = std::result::Result<T, AsciiError>;

/// Of a grid's coordinates.
struct Unit {
    cells: RangeInclusive<f64>,
    /// For numbers that do not fit it.
    remedy: &'static str,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    start: usize,
}

impl Word<'_> {
    const START: Self = Self { text: "", start: 0 };

    fn refuse<T>(self, problem: impl Into<String>, remedy: &'static str) -> Result<T> {
        let span = self.start..self.start + self.text.len();
        Err(AsciiError { span, problem: problem.into(), remedy })
    }

    fn number(self) -> Result<f64> {
        let number = self.text.parse().or_else(|_| self.text.replacen(',', ".", 1).parse());
        number.or_else(|_| self.refuse("this is not a number", "put spaces between plain numbers"))
    }

    fn within(self, range: RangeInclusive<f64>, remedy: &'static str) -> Result<f64> {
        let (number, (least, most)) = (self.number()?, range.clone().into_inner());
        match range.contains(&number) {
            true => Ok(number),
            false => self.refuse(format!("this is not between {least} and {most}"), remedy),
        }
    }
}

/// The word after each key.
struct Header<'a>(BTreeMap<&'static str, Word<'a>>);

impl<'a> Header<'a> {
    fn read(words: &mut Peekable<impl Iterator<Item = Word<'a>>>) -> Result<Self> {
        let mut values = BTreeMap::new();
        let is_key =
            |word: &Word| word.text.starts_with(char::is_alphabetic) && word.number().is_err();
        while let Some(word) = words.next_if(is_key) {
            let Some(key) = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word.text)) else {
                return word.refuse("this is no key of an ESRI ASCII grid", HEADER);
            };
            let Some(value) = words.next() else {
                return word.refuse("the grid is cut off in its header", "copy or export it again");
            };
            if values.insert(key, value).is_some() {
                return word.refuse(format!("the grid has `{key}` twice"), "keep one of them");
            }
        }
        Ok(Self(values))
    }

    /// The first of these keys that it has, and its value.
    fn any(&self, keys: &[&'static str]) -> Result<(&'static str, Word<'a>)> {
        let found = keys.iter().find_map(|&key| Some((key, *self.0.get(key)?)));
        found.map_or_else(
            || Word::START.refuse(format!("the grid has no `{}`", keys[0]), HEADER),
            Ok,
        )
    }

    /// The number of cells, their size and where they begin, along one axis.
    fn axis(
        &self,
        [count, size, corner, centre]: [&'static str; 4],
        unit: &Unit,
    ) -> Result<(usize, f64, f64)> {
        let (_, word) = self.any(&[count])?;
        let count = word.number()?;
        if count < 1.0 || count.fract() != 0.0 {
            return word.refuse("this is no number of cells", "give a whole number from 1");
        }
        let cell_m = self.any(&["cellsize", size])?.1.within(unit.cells.clone(), unit.remedy)?;
        let (key, word) = self.any(&[corner, centre])?;
        let start = word.within(-FARTHEST_M..=FARTHEST_M, unit.remedy)?;
        Ok((count as usize, cell_m, if key == centre { start - cell_m / 2.0 } else { start }))
    }
}

pub fn parse_ascii(text: &str) -> Result<Raster> {
    parse(text, &METRES)
}

/// Its `corner` and `cell_m` are degrees too.
pub fn parse_ascii_in_degrees(text: &str) -> Result<Raster> {
    parse(text, &DEGREES)
}

fn parse(text: &str, unit: &Unit) -> Result<Raster> {
    let word = |word| Word { text: word, start: word.as_ptr().addr() - text.as_ptr().addr() };
    let mut words = text.split_whitespace().map(word).peekable();
    let header = Header::read(&mut words)?;
    let (columns, width_m, west) = header.axis(["ncols", "dx", "xllcorner", "xllcenter"], unit)?;
    let (rows, length_m, south) = header.axis(["nrows", "dy", "yllcorner", "yllcenter"], unit)?;
    let (count, mut last) = (columns.saturating_mul(rows), header.any(&["ncols"])?.1);
    if count > MAX_CELLS {
        let problem =
            format!("the grid has {columns} x {rows} cells, over the limit of {MAX_CELLS}");
        return last.refuse(problem, "cut out the part that matters, or make its cells larger");
    }
    let no_data = header.0.get("nodata_value").map(|word| word.number()).transpose()?;
    let no_data = no_data.map_or(USUAL_NO_DATA, |value| value as f32);

    let mut heights = Vec::with_capacity(count);
    for word in words.by_ref().take(count) {
        last = word;
        heights.push(height(word, no_data)?);
    }
    let wanted = format!("{columns} x {rows} heights");
    if heights.len() < count {
        let problem = format!("the grid is cut off after {} of its {wanted}", heights.len());
        last.refuse(problem, "copy or export it again")
    } else if let Some(extra) = words.next() {
        extra.refuse(format!("the grid goes on after its {wanted}"), "correct `ncols` or `nrows`")
    } else if heights.iter().all(|height| height.is_nan()) {
        last.refuse("no cell of the grid has a height", "export a part that has data")
    } else {
        heights.reverse();
        heights.chunks_mut(columns).for_each(<[f32]>::reverse);
        let (corner, cell_m) = (dvec2(west, south), dvec2(width_m, length_m));
        Ok(Raster { corner, cell_m, columns: columns as u32, heights })
    }
}

fn height(word: Word, no_data: f32) -> Result<f32> {
    let height = word.number()? as f32;
    // The lowest f32 is a common mark, and is printed to different lengths in the header and below.
    if height == no_data || height.max(no_data) < -1e38 {
        Ok(f32::NAN)
    } else if height.abs() > HIGHEST_M {
        let remedy = "give metres; if this marks a hole, name it as the `NODATA_value`";
        word.refuse(format!("this height is over {HIGHEST_M} m from the sea"), remedy)
    } else {
        Ok(height)
    }
}
