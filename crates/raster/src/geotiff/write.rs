//! Writes a grid as a GeoTIFF.

use super::metadata;
use crate::Raster;
use rescuesim_geometry::Bounds;
use rescuesim_projection::{GeoKeys, Projection};
use std::io::{self, Seek, Write};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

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
        tags.write_tag(metadata::TAG, metadata::IN_METRES)?;
        if let Some(code) = projection.and_then(Projection::epsg) {
            tags.write_tag(Tag::GeoKeyDirectoryTag, &GeoKeys::directory_of(code)[..])?;
        }
        let from_north = raster.heights.chunks(size.x as usize).rev().flatten();
        image.write_data(&Vec::from_iter(from_north.copied()))
    };
    write().map_err(io::Error::other)
}
