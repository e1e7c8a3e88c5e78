//! What a LAS file says of itself. The libraries allocate by its counts, so those are held against
//! its length first.

use super::{CUT_OFF, Facts, Reading};
use crate::Projection;
use las::{Header, LazParallelism, Reader, ReaderOptions, raw};
use laz::laszip::ChunkTable;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const MOST_POINTS: u64 = 2_000_000_000;
/// Larger chunks are unpacked one point after the other.
const MOST_CHUNK_BYTES: u64 = 64 << 20;
const GEO_KEYS_RECORD: u16 = 34735;
const VERTICAL_UNITS_KEY: u16 = 4099;

type Source = BufReader<File>;

pub fn open(path: &Path) -> Reading<Reader> {
    let mut file = BufReader::new(File::open(path)?);
    let length = file.get_ref().metadata()?.len();
    if bytes_at(&mut file, 0).ok() != Some(*b"LASF") {
        return Err("it is no LAS or LAZ file: it does not begin with `LASF`".into());
    }
    file.rewind()?;
    let raw = raw::Header::read_from(&mut file).map_err(explain)?;
    let large = raw.large_file.map_or(0, |large| large.number_of_point_records);
    if large.max(raw.number_of_point_records.into()) > MOST_POINTS {
        return Err(
            format!("its header counts over {MOST_POINTS} points, the limit for one file").into()
        );
    }
    if let Some(extended) = raw.evlr {
        let start = extended.start_of_first_evlr;
        if u64::from_le_bytes(bytes_at(&mut file, start.saturating_add(20))?) > length {
            return Err(format!("{CUT_OFF}, or a record's length is wrong").into());
        }
    }
    file.rewind()?;
    let header = Header::new(&mut file).map_err(explain)?;
    let (start, count) = (raw.offset_to_point_data.into(), header.number_of_points());
    let mut parallelism = LazParallelism::No;
    if header.point_format().is_compressed {
        parallelism = check_chunks(&mut file, &header, start, length)?;
    } else if start + count * u64::from(header.point_format().len()) > length {
        return Err(too_few(count).into());
    }
    file.rewind()?;
    let options = ReaderOptions::default().with_laz_parallelism(parallelism);
    Ok(Reader::with_options(file, options).map_err(explain)?)
}

fn check_chunks(
    file: &mut Source,
    header: &Header,
    start: u64,
    length: u64,
) -> Reading<LazParallelism> {
    let (record, count) = (header.laz_vlr().map_err(explain)?, header.number_of_points());
    let point_bytes = u64::from(header.point_format().len());
    if record.items().iter().map(|item| u64::from(item.size())).sum::<u64>() != point_bytes {
        return Err("its header and its compression differ on the size of a point".into());
    }
    let own = header.all_vlrs().find(|record| las::laz::is_laszip_vlr(record));
    // The oldest compression has no chunks.
    if own.is_some_and(|record| record.data.starts_with(&[1, 0])) {
        return Ok(LazParallelism::No);
    }
    let mut table = i64::from_le_bytes(bytes_at(file, start)?);
    if table <= start as i64 {
        // A writer that could not seek has left it at the end.
        table = i64::from_le_bytes(bytes_at(file, length - 8)?);
    }
    let chunks = u32::from_le_bytes(bytes_at(file, (table as u64).saturating_add(4))?);
    let damaged = "its table of chunks is damaged";
    if u64::from(chunks) > length / point_bytes + 1 {
        return Err(damaged.into());
    }
    file.seek(SeekFrom::Start(start))?;
    let table = ChunkTable::read_from(&mut *file, &record).map_err(|_| damaged)?;
    let chunks = || table.as_ref().iter();
    if chunks().fold(0, |sum, it| it.byte_count.saturating_add(sum)) > length {
        Err(damaged.into())
    } else if chunks().fold(0, |sum, it| it.point_count.saturating_add(sum)) < count {
        Err(too_few(count).into())
    } else if chunks().any(|it| it.point_count > MOST_CHUNK_BYTES / point_bytes) {
        Ok(LazParallelism::No)
    } else {
        Ok(LazParallelism::Yes)
    }
}

fn bytes_at<const N: usize>(file: &mut Source, start: u64) -> Reading<[u8; N]> {
    let mut bytes = [0; N];
    let read = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes));
    Ok(read.map(|()| bytes).map_err(|_| CUT_OFF)?)
}

fn too_few(count: u64) -> String {
    format!("{CUT_OFF}, or has fewer than the {count} points that its header counts")
}

fn explain(error: las::Error) -> String {
    match error {
        las::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            CUT_OFF.into()
        }
        _ => format!("its header is damaged: {error}"),
    }
}

pub fn facts(header: &Header) -> Reading<Facts> {
    let text = String::from_utf8_lossy(header.get_wkt_crs_bytes().unwrap_or_default());
    let text = text.trim_matches(|it: char| it == '\0' || it == '\'' || it.is_whitespace());
    if !text.is_empty() {
        let projection = Some(Projection::parse(text)?);
        return Ok(Facts { projection, height_unit_m: vertical_unit_m(text), turned: None });
    }
    let Some(record) = header.all_vlrs().find(|it| it.is_crs() && it.record_id == GEO_KEYS_RECORD)
    else {
        return Ok(Facts::default());
    };
    let keys = Vec::from_iter(record.data.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)));
    let height_unit_m = keys.as_chunks().0.iter().skip(1).find_map(|entry| match entry {
        [VERTICAL_UNITS_KEY, 0, _, 9001] => Some(1.0),
        [VERTICAL_UNITS_KEY, 0, _, 9002] => Some(0.3048),
        [VERTICAL_UNITS_KEY, 0, _, 9003] => Some(1200.0 / 3937.0),
        _ => None,
    });
    Ok(Facts { projection: Projection::from_geo_keys(&keys)?, height_unit_m, turned: None })
}

/// The 0.3048 of `VERT_CS["NAVD88",...,UNIT["foot",0.3048],...]`.
fn vertical_unit_m(text: &str) -> Option<f64> {
    let start = ["VERT_CS[", "VERTCS[", "VERTCRS["].iter().find_map(|word| text.find(word))?;
    let (_, unit) = text[start..].split_once("UNIT[")?;
    let unit_m: f64 = unit.split([',', ']']).nth(1)?.trim().parse().ok()?;
    (0.001..=10.0).contains(&unit_m).then_some(unit_m)
}
