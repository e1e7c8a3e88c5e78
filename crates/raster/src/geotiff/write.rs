//! Writes a grid as a GeoTIFF.

use super::metadata::{self, Metadata};
use crate::Raster;
use glam::{DVec2, UVec2};
use rescuesim_projection::{GeoKeys, Projection};
use std::io::{self, Seek, Write};
use tiff::TiffResult;
use tiff::encoder::compression::{CompressionAlgorithm, Deflate};
use tiff::encoder::{DeflateLevel, TiffEncoder};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, SampleFormat, Tag};

const STRIP_CELLS: u32 = 1 << 18;

/// One band of numbers, and where it lies.
pub struct Sheet<'a> {
    /// The outer corner of its south-western cell.
    pub corner: DVec2,
    pub cell_m: DVec2,
    pub size: UVec2,
    pub name: &'a str,
    pub unit: &'a str,
    /// The file names it only if it has a code.
    pub projection: Option<&'a Projection>,
}

/// Holes are NaN.
pub fn write_geotiff(
    raster: &Raster,
    projection: Option<&Projection>,
    out: impl Write + Seek,
) -> io::Result<()> {
    let (&Raster { corner, cell_m, .. }, size) = (raster, raster.size());
    Sheet { corner, cell_m, size, name: "height", unit: "metre", projection }.write(
        out,
        |y, row| {
            row.copy_from_slice(&raster.heights[y as usize * row.len()..][..row.len()]);
        },
    )
}

impl Sheet<'_> {
    /// `fill` gets each row's number from the south, and its cells as zeros. Holes are NaN.
    pub fn write(&self, out: impl Write + Seek, fill: impl Fn(u32, &mut [f32])) -> io::Result<()> {
        self.write_strips(out, fill).map_err(io::Error::other)
    }

    /// Tag by tag, since the library compresses only an image that is all in memory.
    fn write_strips(
        &self,
        out: impl Write + Seek,
        fill: impl Fn(u32, &mut [f32]),
    ) -> TiffResult<()> {
        let Self { corner, cell_m, size, name, unit, projection } = *self;
        let mut encoder = TiffEncoder::new(out)?;
        let mut image = encoder.image_directory()?;
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        let rows_per_strip = STRIP_CELLS.div_ceil(size.x);
        for rows in Vec::from_iter((0..size.y).rev()).chunks(rows_per_strip as usize) {
            let (mut cells, mut strip) = (vec![0.0; rows.len() * size.x as usize], Vec::new());
            rows.iter().zip(cells.chunks_mut(size.x as usize)).for_each(|(&y, row)| fill(y, row));
            let mut deflate = Deflate::with_level(DeflateLevel::Fast);
            deflate.write_to(&mut strip, bytemuck::cast_slice(&cells))?;
            offsets.push(u32::try_from(image.write_data(&strip[..])?)?);
            lengths.push(u32::try_from(strip.len())?);
        }
        image.write_tag(Tag::ImageWidth, size.x)?;
        image.write_tag(Tag::ImageLength, size.y)?;
        for (tag, value) in [
            (Tag::BitsPerSample, 32),
            (Tag::SamplesPerPixel, 1),
            (Tag::SampleFormat, SampleFormat::IEEEFP.to_u16()),
            (Tag::Compression, CompressionMethod::Deflate.to_u16()),
            (Tag::PhotometricInterpretation, PhotometricInterpretation::BlackIsZero.to_u16()),
        ] {
            image.write_tag(tag, value)?;
        }
        image.write_tag(Tag::RowsPerStrip, rows_per_strip)?;
        image.write_tag(Tag::StripOffsets, &offsets[..])?;
        image.write_tag(Tag::StripByteCounts, &lengths[..])?;
        let north = corner.y + f64::from(size.y) * cell_m.y;
        image.write_tag(Tag::ModelPixelScaleTag, &[cell_m.x, cell_m.y, 0.0][..])?;
        image.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.x, north, 0.0][..])?;
        image.write_tag(Tag::GdalNodata, "nan")?;
        image.write_tag(metadata::TAG, &*Metadata::of_band(name, unit).0)?;
        if let Some(code) = projection.and_then(Projection::epsg) {
            image.write_tag(Tag::GeoKeyDirectoryTag, &GeoKeys::directory_of(code)[..])?;
        }
        image.finish()
    }
}
