//! GeoTIFF: one band of heights, in strips or tiles. Only the part that is asked for is read.

use crate::{HIGHEST_M, MAX_CELLS, Raster, cells};
use glam::{DVec2, UVec2, dvec2};
use rescuesim_geometry::Bounds;
use rescuesim_projection::{GeoKeys, Projection};
use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use std::path::Path;
use tiff::decoder::{Decoder, DecodingResult, ifd::Value};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

/// Of the part that is read. More than [`MAX_CELLS`] are thinned.
const MAX_READ_CELLS: u64 = 1 << 30;
/// GDAL's, as XML. It may hold a scale and an offset for the numbers.
const METADATA: Tag = Tag::Unknown(42112);

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct GeoTiffError(String);

type Result<T> = std::result::Result<T, GeoTiffError>;

impl From<TiffError> for GeoTiffError {
    fn from(error: TiffError) -> Self {
        Self(match error {
            TiffError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                "it is cut off".into()
            }
            TiffError::LimitsExceeded => "a strip or tile of it is over 256 MiB".into(),
            TiffError::UnsupportedError(error) => format!("{error}; save it with LZW or Deflate"),
            error => format!("it is no TIFF, or a damaged one: {error}"),
        })
    }
}

pub struct GeoTiff {
    decoder: Decoder<BufReader<File>>,
    size: UVec2,
    /// The outer corner of the first cell in the file, and the step to the next along each axis.
    start: DVec2,
    step: DVec2,
    /// `Err` holds why it is unknown.
    pub projection: std::result::Result<Option<Projection>, String>,
}

impl GeoTiff {
    pub fn open(path: &Path) -> Result<Self> {
        let refuse = |cause: &str| Err(GeoTiffError(cause.into()));
        let file = File::open(path).map_err(|error| GeoTiffError(error.to_string()))?;
        let mut decoder = Decoder::new(BufReader::new(file))?;
        if !matches!(decoder.colortype()?, ColorType::Gray(8..)) {
            return refuse("it is a picture or has several bands, and not one band of heights");
        }
        let mut numbers = |tag| decoder.find_tag(tag)?.map_or(Ok(vec![]), Value::into_f64_vec);
        let doubles = &numbers(Tag::GeoDoubleParamsTag)?;
        let (scale, ties) = (numbers(Tag::ModelPixelScaleTag)?, numbers(Tag::ModelTiepointTag)?);
        let (start, step) =
            match (&scale[..], &ties[..], &numbers(Tag::ModelTransformationTag)?[..]) {
                (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
                    (dvec2(x - column * dx, y + row * dy), dvec2(dx, -dy))
                }
                (.., &[dx, 0.0, _, x, 0.0, dy, _, y, ..]) => (dvec2(x, y), dvec2(dx, dy)),
                (.., []) => return refuse("it does not say where it lies; export it as a GeoTIFF"),
                _ => return refuse("its grid is rotated; turn it north, as with `gdalwarp`"),
            };
        if !(start + step).is_finite() || step.abs().min_element() < 1e-9 {
            return refuse("its cells have no size, or no place");
        }
        let directory =
            &decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let keys =
            GeoKeys { directory, doubles, text: &text(&mut decoder, Tag::GeoAsciiParamsTag) };
        let start = if keys.ties_middles() { start - step / 2.0 } else { start };
        let (size, projection) = (decoder.dimensions()?.into(), keys.projection());
        Ok(Self { decoder, size, start, step, projection })
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around([self.start, self.start + self.step * self.size.as_dvec2()])
    }

    pub fn cell_size(&self) -> DVec2 {
        self.step.abs()
    }

    pub fn cell_count(&self) -> u64 {
        count(self.size)
    }

    /// The cells that meet the window, in the file's own units. They may all be holes.
    pub fn read(&mut self, window: Bounds) -> Result<Raster> {
        let span = Bounds::around([window.min, window.max].map(|at| (at - self.start) / self.step));
        let first = span.min.as_uvec2().min(self.size - 1);
        let wanted = span.max.ceil().as_uvec2().clamp(first + 1, self.size) - first;
        if count(wanted) > MAX_READ_CELLS {
            let UVec2 { x, y } = wanted;
            let cause = format!("it has {x} x {y} cells, over the limit of {MAX_READ_CELLS}");
            return Err(GeoTiffError(cause + "; clip it to the part that matters"));
        }
        let kept = |stride: u32| (wanted - 1) / stride + 1;
        let stride = (1..).find(|&stride| kept(stride).element_product() as usize <= MAX_CELLS);
        let (stride, to_height) = (stride.expect("one cell fits"), self.heights());
        let (size, chunk) = (kept(stride), UVec2::from(self.decoder.chunk_dimensions()));
        let mut heights = vec![f32::NAN; size.element_product() as usize];
        let lengths = self.decoder.find_tag_unsigned_vec::<u64>(Tag::TileByteCounts)?;
        let lengths = lengths
            .or(self.decoder.find_tag_unsigned_vec(Tag::StripByteCounts)?)
            .unwrap_or_default();
        let (first_chunk, last_chunk) = (first / chunk, (first + wanted - 1) / chunk);
        for place in cells(last_chunk - first_chunk + 1).map(|offset| first_chunk + offset) {
            let index = place.y * self.size.x.div_ceil(chunk.x) + place.x;
            // GDAL's sparse files leave out what has no data.
            if lengths.get(index as usize) == Some(&0) {
                continue;
            }
            let (numbers, corner) = (numbers(self.decoder.read_chunk(index)?), place * chunk);
            let own = UVec2::from(self.decoder.chunk_data_dimensions(index));
            let kept_before = |cell: UVec2| (cell.saturating_sub(first) + stride - 1) / stride;
            let (from, to) = (kept_before(corner), kept_before(corner + own).min(size));
            for cell in cells(to.saturating_sub(from)).map(|offset| from + offset) {
                let within = first + cell * stride - corner;
                let cell = UVec2::select(self.step.cmplt(DVec2::ZERO), size - 1 - cell, cell);
                heights[(cell.y * size.x + cell.x) as usize] =
                    to_height(numbers[(within.y * own.x + within.x) as usize]);
            }
        }
        let step = self.step * f64::from(stride);
        let start = self.start + self.step * (first.as_dvec2() + 0.5) - step / 2.0;
        let corner = start.min(start + step * size.as_dvec2());
        Ok(Raster { corner, cell_m: step.abs(), columns: size.x, heights })
    }

    /// Files often mark holes without saying so, by numbers that no ground has.
    fn heights(&mut self) -> impl Fn(f32) -> f32 + use<> {
        let no_data = text(&mut self.decoder, Tag::GdalNodata).trim().parse().unwrap_or(f32::NAN);
        let metadata = text(&mut self.decoder, METADATA);
        let stated = |role: &str| -> Option<f32> {
            let (_, rest) = metadata.split_once(&format!("role=\"{role}\">"))?;
            rest.split('<').next()?.parse().ok()
        };
        let (scale, offset) = (stated("scale").unwrap_or(1.0), stated("offset").unwrap_or(0.0));
        let unit_m =
            self.projection.iter().flatten().map(Projection::height_unit_m).product::<f64>();
        move |number| {
            let height = number * scale + offset;
            let is_ground = (height * unit_m as f32).abs() <= HIGHEST_M && number != -9999.0;
            if is_ground && number != no_data { height } else { f32::NAN }
        }
    }
}

fn count(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

fn text(decoder: &mut Decoder<BufReader<File>>, tag: Tag) -> String {
    decoder.get_tag_ascii_string(tag).unwrap_or_default()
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

/// Holes are NaN. The file names the projection only if that has a code.
pub fn write_geotiff(
    raster: &Raster,
    projection: Option<&Projection>,
    out: impl Write + Seek,
) -> io::Result<()> {
    let (size, Bounds { min, max }) = (raster.size(), raster.bounds());
    let write = || {
        let compression = Compression::Deflate(DeflateLevel::Fast);
        let mut encoder = TiffEncoder::new(out)?.with_compression(compression);
        let mut image = encoder.new_image::<Gray32Float>(size.x, size.y)?;
        let tags = image.encoder();
        tags.write_tag(Tag::ModelPixelScaleTag, &[raster.cell_m.x, raster.cell_m.y, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, min.x, max.y, 0.0][..])?;
        tags.write_tag(Tag::GdalNodata, "nan")?;
        if let Some(code) = projection.and_then(Projection::epsg) {
            tags.write_tag(Tag::GeoKeyDirectoryTag, &GeoKeys::directory_of(code)[..])?;
        }
        let from_north = raster.heights.chunks(size.x as usize).rev().flatten();
        image.write_data(&Vec::from_iter(from_north.copied()))
    };
    write().map_err(io::Error::other)
}
