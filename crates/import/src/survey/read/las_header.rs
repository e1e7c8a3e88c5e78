//! What a LAS file says of itself. The libraries allocate by its counts, so those are held against
//! its length first.

use super::{CUT_OFF, Reading, laz_chunks};
use las::{Header, LazParallelism, Reader, ReaderOptions, raw};
use rescuesim_projection::{GeoKeys, Projection};
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const MOST_POINTS: u64 = 2_000_000_000;
const GEO_KEY_RECORDS: [u16; 3] = [34735, 34736, 34737];

pub type Source = BufReader<File>;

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
        parallelism = laz_chunks::check(&mut file, &header, start, length)?;
    } else if start + count * u64::from(header.point_format().len()) > length {
        return Err(too_few(count).into());
    }
    file.rewind()?;
    let options = ReaderOptions::default().with_laz_parallelism(parallelism);
    Ok(Reader::with_options(file, options).map_err(explain)?)
}

pub fn bytes_at<const N: usize>(file: &mut Source, start: u64) -> Reading<[u8; N]> {
    let mut bytes = [0; N];
    let read = file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes));
    Ok(read.map(|()| bytes).map_err(|_| CUT_OFF)?)
}

pub fn too_few(count: u64) -> String {
    format!("{CUT_OFF}, or has fewer than the {count} points that its header counts")
}

pub fn explain(error: las::Error) -> String {
    match error {
        las::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            CUT_OFF.into()
        }
        _ => format!("its header is damaged: {error}"),
    }
}

pub fn projection(header: &Header) -> Result<Option<Projection>, String> {
    let text = String::from_utf8_lossy(header.get_wkt_crs_bytes().unwrap_or_default());
    let text = text.trim_matches(|it: char| it == '\0' || it == '\'' || it.is_whitespace());
    if !text.is_empty() {
        return Projection::stated(text);
    }
    let [directory, doubles, text] = GEO_KEY_RECORDS.map(|id| {
        let record = header.all_vlrs().find(|it| it.is_crs() && it.record_id == id);
        record.map_or(&[][..], |record| &record.data)
    });
    let keys = GeoKeys {
        directory: &Vec::from_iter(
            directory.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)),
        ),
        doubles: &Vec::from_iter(doubles.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it))),
        text: &String::from_utf8_lossy(text),
    };
    keys.projection()
}
