//! People from a CSV file, as spreadsheets and people save one.

use crate::source::{Excerpt, Result, Source};
use csv::{ReaderBuilder, StringRecord, Trim};
use rescuesim_settings::{MAX_PEOPLE, MapPoint};

const DELIMITERS: [u8; 3] = *b",;\t";
/// Room for a title above the header.
const MAX_HEADER_ROW: usize = 30;

/// Each column, and the headings that mean it once case, spaces and signs are dropped.
const COLUMNS: [(&str, &[&str]); 4] = [
    ("x", &["x", "xm"]),
    ("y", &["y", "ym"]),
    ("time_s", &["times", "timesec", "timeseconds"]),
    ("exit", &["exit"]),
];

pub(crate) struct Row<'a> {
    pub at: MapPoint,
    pub time_s: f64,
    pub exit: Option<String>,
    pub line: Excerpt<'a>,
}

type Record<'a> = (StringRecord, Excerpt<'a>);

pub(crate) fn read(file: &Source) -> Result<Vec<Row<'_>>> {
    let (delimiter, header_row, header) = find_header(file)?;
    let [x, y, time_s, exit] = find_columns(&header)?;
    let body = || records(file, delimiter).skip(header_row + 1);
    let has_decimal_commas = body().any(|(record, _)| {
        [x, y, time_s].iter().any(|&column| shows_decimal_comma(cell(&record, column)))
    });
    let mut rows = Vec::new();
    for (record, line) in body() {
        if record.iter().skip(header.0.len()).any(|extra| !extra.is_empty()) {
            let problem = format!("this row has more cells than the header's {}", header.0.len());
            return Err(line.refuse(problem, "name every column, and write decimals with a point"));
        }
        if rows.len() == MAX_PEOPLE {
            return Err(
                line.refuse("there are too many rows", format!("give at most {MAX_PEOPLE}"))
            );
        }
        let read = |name, column| number(name, cell(&record, column), has_decimal_commas, &line);
        let at = MapPoint([read("x", x)?, read("y", y)?]);
        let time_s = if cell(&record, time_s).is_empty() { 0.0 } else { read("time_s", time_s)? };
        if !(0.0..=1e9).contains(&time_s) {
            let remedy = "give the seconds after the start, from 0 to 1000000000";
            return Err(line.refuse(format!("`time_s` is {time_s}, which is out of range"), remedy));
        }
        let exit = Some(cell(&record, exit)).filter(|name| !name.is_empty()).map(String::from);
        rows.push(Row { at, time_s, exit, line });
    }
    if rows.is_empty() {
        return Err(header.1.refuse("this file has nobody in it", "add a row for each person"));
    }
    Ok(rows)
}

/// Those that are not empty, each with its text.
fn records(file: &Source, delimiter: u8) -> impl Iterator<Item = Record<'_>> {
    let mut format = ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    let mut reader = format.from_reader(file.text.as_bytes());
    let all = std::iter::from_fn(move || {
        let (mut record, start) = (StringRecord::new(), reader.position().byte() as usize);
        let more = reader.read_record(&mut record).expect("any text is rows of some length");
        let end = reader.position().byte() as usize;
        let start = end - file.text[start..end].trim_start_matches(['\r', '\n']).len();
        more.then(|| (record, file.at(start..end)))
    });
    all.filter(|(record, _)| !record.as_slice().is_empty())
}

fn cell(record: &StringRecord, column: Option<usize>) -> &str {
    column.and_then(|column| record.get(column)).unwrap_or_default()
}

fn plain(heading: &str) -> String {
    heading.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// The first row that names x and y, with the delimiter under which it does.
fn find_header(file: &Source) -> Result<(u8, usize, Record<'_>)> {
    let names_both = |(_, (record, _)): &(usize, Record)| {
        let names = |headings: &[&str]| record.iter().any(|cell| headings.contains(&&*plain(cell)));
        COLUMNS[..2].iter().all(|(_, headings)| names(headings))
    };
    let found = DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = records(file, delimiter).take(MAX_HEADER_ROW).enumerate();
        rows.find(names_both).map(|(row, header)| (delimiter, row, header))
    });
    found.ok_or_else(|| {
        let remedy = "start with x,y or x,y,time_s,exit, parted by commas, semicolons or tabs";
        file.whole().refuse("no header names the columns `x` and `y`", remedy)
    })
}

/// Other columns are passed over, unless one looks like a misspelling of ours.
fn find_columns((header, line): &Record) -> Result<[Option<usize>; 4]> {
    let mut columns = [None; 4];
    for (column, (name, headings)) in columns.iter_mut().zip(COLUMNS) {
        let mut found = (0..header.len()).filter(|&i| headings.contains(&&*plain(&header[i])));
        *column = found.next();
        if found.next().is_some() {
            return Err(line.refuse(format!("two columns are named `{name}`"), "keep one of them"));
        }
        let looks_alike = |heading: &&str| {
            let heading = plain(heading);
            heading.contains(name.trim_end_matches("_s"))
                || strsim::osa_distance(&heading, headings[0]) == 1
                || (name == "time_s" && ["t", "ts"].contains(&&*heading))
        };
        if let (None, Some(heading)) = (column, header.iter().find(looks_alike)) {
            let remedy = format!("name it `{name}` if it is that, or else something less alike");
            return Err(line.refuse(format!("the column `{heading}` would be passed over"), remedy));
        }
    }
    Ok(columns)
}

/// A comma that cannot be one between thousands, as that in 1,234 could.
fn shows_decimal_comma(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, rest)| {
        let is_number = rest.bytes().all(|byte| byte.is_ascii_digit());
        is_number && (rest.len() != 3 || whole.len() > 3 || whole.starts_with('0'))
    })
}

fn number(name: &str, text: &str, has_decimal_commas: bool, line: &Excerpt) -> Result<f64> {
    let (problem, remedy) = if has_decimal_commas && text.contains('.') {
        ("in a file with decimal commas", "write all decimals one way, and no thousands marks")
    } else if !has_decimal_commas && text.contains(',') {
        ("whose comma may mark decimals or thousands", "write decimals with a point, and no commas")
    } else {
        match text.replace(',', ".").replace('\u{2212}', "-").parse::<f64>() {
            Ok(number) if number.is_finite() => return Ok(number),
            _ => ("which is not a number", "give a number without a unit, such as 12.5"),
        }
    };
    Err(line.refuse(format!("`{name}` is \"{text}\", {problem}"), remedy))
}
