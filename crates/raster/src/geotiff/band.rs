//! One band of one image in a TIFF file, which is read a strip or tile at a time.

use super::Result;
use crate::cells;
use glam::UVec2;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::{PlanarConfiguration, Tag};

/// Of NewSubfileType: a mask that is no overview.
const FULL_MASK: u32 = 4;
/// Of PhotometricInterpretation.
const MASK: u8 = 4;
const GREY: u8 = 1;
/// Overviews halve an image's size, and each may have a mask.
const MOST_IMAGES: usize = 64;

/// Every `stride`th cell along both axes, in the file's order.
#[derive(Clone, Copy)]
pub struct Part {
    pub first: UVec2,
    pub size: UVec2,
    pub stride: u32,
}

pub struct Band {
    pub decoder: Decoder<Source>,
    number: u32,
}

impl Band {
    /// Of the first image. Bands count from 0.
    pub fn open(path: &Path, number: u32) -> Result<Self> {
        let source = Source { file: BufReader::new(File::open(path)?), grey_at: None };
        Ok(Self { decoder: Decoder::new(source)?, number })
    }

    /// The further image of a file that marks the first one's holes with 0.
    pub fn open_mask(path: &Path) -> Result<Option<Self>> {
        let Self { mut decoder, number } = Self::open(path, 0)?;
        for image in 1..MOST_IMAGES {
            if !decoder.more_images() {
                break;
            }
            decoder.next_image()?;
            if decoder.find_tag_unsigned(Tag::NewSubfileType)? == Some(FULL_MASK) {
                let directory = decoder.ifd_pointer().expect("an image is open");
                decoder.inner().call_mask_grey(directory.0)?;
                decoder.seek_to_image(image)?;
                return Ok(Some(Self { decoder, number }));
            }
        }
        Ok(None)
    }

    pub fn size(&mut self) -> Result<UVec2> {
        Ok(self.decoder.dimensions()?.into())
    }

    /// Gives each number with its place in the part, counted row by row.
    pub fn read(&mut self, part: Part, mut take: impl FnMut(usize, f32)) -> Result<()> {
        let Part { first, size, stride } = part;
        let chunk = UVec2::from(self.decoder.chunk_dimensions());
        let chunks = (self.size()? - 1) / chunk + 1;
        let decoder = &mut self.decoder;
        let layout = decoder.find_tag_unsigned(Tag::PlanarConfiguration)?;
        let (plane, sample, samples) = match layout.and_then(PlanarConfiguration::from_u16) {
            Some(PlanarConfiguration::Planar) => (self.number, 0, 1),
            _ => (0, self.number, decoder.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1)),
        };
        let is_packed = decoder.colortype()?.bit_depth() == 1;
        let lengths = decoder.find_tag_unsigned_vec::<u64>(Tag::TileByteCounts)?;
        let lengths =
            lengths.or(decoder.find_tag_unsigned_vec(Tag::StripByteCounts)?).unwrap_or_default();
        let (first_chunk, last_chunk) = (first / chunk, (first + (size - 1) * stride) / chunk);
        for place in cells(last_chunk - first_chunk + 1).map(|offset| first_chunk + offset) {
            let index = (plane * chunks.y + place.y) * chunks.x + place.x;
            // GDAL's sparse files leave out what has no data.
            if lengths.get(index as usize) == Some(&0) {
                continue;
            }
            let (numbers, corner) = (numbers(decoder.read_chunk(index)?), place * chunk);
            let own = UVec2::from(decoder.chunk_data_dimensions(index));
            let number_at = |UVec2 { x, y }| match is_packed {
                true => {
                    let byte = numbers[(y * own.x.div_ceil(8) + x / 8) as usize] as u8;
                    f32::from(byte >> (7 - x % 8) & 1)
                }
                false => numbers[((y * own.x + x) * samples + sample) as usize],
            };
            let kept_before = |cell: UVec2| (cell.saturating_sub(first) + stride - 1) / stride;
            let (from, to) = (kept_before(corner), kept_before(corner + own).min(size));
            for cell in cells(to.saturating_sub(from)).map(|offset| from + offset) {
                take(
                    (cell.y * size.x + cell.x) as usize,
                    number_at(first + cell * stride - corner),
                );
            }
        }
        Ok(())
    }
}

fn numbers(chunk: DecodingResult) -> Vec<f32> {
    macro_rules! cast {
        ($($kind:ident)*) => {
            match chunk {
                DecodingResult::F32(all) => all,
                DecodingResult::F16(all) => all.into_iter().map(f32::from).collect(),
                $(DecodingResult::$kind(all) => all.into_iter().map(|it| it as f32).collect(),)*
            }
        };
    }
    cast!(U8 U16 U32 U64 I8 I16 I32 I64 F64)
}

/// The library decodes no mask, but it does a grey image, which differs from one in a single byte.
pub struct Source {
    file: BufReader<File>,
    /// Where that byte is.
    grey_at: Option<u64>,
}

impl Source {
    fn call_mask_grey(&mut self, directory: u64) -> io::Result<()> {
        /// PhotometricInterpretation and the type SHORT, in each byte order. A count and a value follow.
        const ENTRY: [[u8; 4]; 2] = [[6, 1, 3, 0], [1, 6, 0, 3]];
        let mut bytes = Vec::new();
        self.file.seek(SeekFrom::Start(directory))?;
        self.file.by_ref().take(1024).read_to_end(&mut bytes)?;
        let entry = bytes.array_windows().position(|start| ENTRY.contains(start));
        let value = entry.and_then(|at| (at..bytes.len()).take(14).find(|&at| bytes[at] == MASK));
        self.grey_at = value.map(|at| directory + at as u64);
        Ok(())
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(grey_at) = self.grey_at else { return self.file.read(buffer) };
        let (start, count) = (self.file.stream_position()?, self.file.read(buffer)?);
        if (start..start + count as u64).contains(&grey_at) {
            buffer[(grey_at - start) as usize] = GREY;
        }
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
