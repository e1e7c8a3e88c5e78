//! Holds the sizes in a LAZ file against its length, since the decoder allocates by them.

use super::Reading;
use super::las_header::{Source, bytes_at, explain, too_few};
use las::{Header, LazParallelism, point::Format};
use laz::laszip::ChunkTable;
use std::io::{Seek, SeekFrom};

/// Larger chunks are unpacked one point after the other.
const MOST_CHUNK_BYTES: u64 = 64 << 20;

/// `start` is where the points begin.
pub fn check(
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
        return Err(damaged.into());
    }
    let (format, mut next) = (header.point_format(), start + 8);
    for chunk in chunks().filter(|chunk| format.is_extended && chunk.byte_count > 0) {
        if layer_bytes(file, format, next)? > chunk.byte_count {
            return Err("a chunk of its points is damaged".into());
        }
        next += chunk.byte_count;
    }
    if chunks().fold(0, |sum, it| it.point_count.saturating_add(sum)) < count {
        Err(too_few(count).into())
    } else if chunks().any(|it| it.point_count > MOST_CHUNK_BYTES / point_bytes) {
        Ok(LazParallelism::No)
    } else {
        Ok(LazParallelism::Yes)
    }
}

/// From LAS 1.4 on, a chunk has its first point, its count, and then the size of each layer.
fn layer_bytes(file: &mut Source, format: &Format, chunk: u64) -> Reading<u64> {
    let optional = [format.has_color, format.has_nir, format.has_waveform].map(u64::from);
    let layers = 9 + optional.iter().sum::<u64>() + u64::from(format.extra_bytes);
    let first = chunk + u64::from(format.len()) + 4;
    let size = |layer| Ok(u64::from(u32::from_le_bytes(bytes_at(file, first + 4 * layer)?)));
    (0..layers).map(size).sum()
}
