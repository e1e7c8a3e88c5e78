//! GeoTIFF: one band of heights, in strips or tiles. Only the part that is asked for is read.

mod band;
mod metadata;
mod write;

pub use write::{Sheet, write_geotiff};

use crate::{HIGHEST_M, MAX_CELLS, Raster, cells};
use band::{Band, Part};
use glam::{DAffine2, DMat2, DVec2, UVec2, dvec2};
use metadata::Metadata;
use rescuesim_geometry::Bounds;
use rescuesim_projection::{GeoKeys, Projection};
use std::io;
use std::path::Path;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

/// Of the part that is read. More than [`MAX_CELLS`] are thinned.
const MAX_READ_CELLS: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum GeoTiffError {
    #[error("it is a picture or has several bands, and not one band of heights")]
    Picture,
    #[error("it does not say where it lies; export it as a GeoTIFF")]
    Unplaced,
    #[error("{0}")]
    Other(String),
}

type Result<T> = std::result::Result<T, GeoTiffError>;

impl From<TiffError> for GeoTiffError {
    fn from(error: TiffError) -> Self {
        Self::Other(match error {
            TiffError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                "it is cut off".into()
            }
            TiffError::LimitsExceeded => "a strip or tile of it is over 256 MiB".into(),
            TiffError::UnsupportedError(error) => format!("{error}; save it with LZW or Deflate"),
            error => format!("it is no TIFF, or a damaged one: {error}"),
        })
    }
}

impl From<io::Error> for GeoTiffError {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

pub struct GeoTiff {
    heights: Band,
    /// It is 0 at holes.
    mask: Option<Band>,
    metadata: Metadata,
    size: UVec2,
    /// From columns and rows, counted from the outer corner of the first cell in the file.
    to_map: DAffine2,
    /// `Err` holds why it is unknown.
    pub projection: std::result::Result<Option<Projection>, String>,
}

impl GeoTiff {
    pub fn open(path: &Path) -> Result<Self> {
        let mut heights = Band::open(path, 0)?;
        let metadata = Metadata(text(&mut heights, metadata::TAG));
        let has_alpha = match heights.decoder.colortype() {
            Ok(ColorType::Gray(8..)) => false,
            Ok(ColorType::Multiband { bit_depth: 8.., num_samples: 2 })
                if is_second_alpha(&mut heights, &metadata)? =>
            {
                true
            }
            _ => return Err(GeoTiffError::Picture),
        };
        let (mut to_map, size) = (placement(&mut heights)?, heights.size()?);
        let text = &text(&mut heights, Tag::GeoAsciiParamsTag);
        let doubles = &numbers(&mut heights, Tag::GeoDoubleParamsTag)?;
        let directory =
            &heights.decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let keys = GeoKeys { directory, doubles, text };
        if keys.ties_middles() {
            to_map.translation -= to_map.matrix2 * DVec2::splat(0.5);
        }
        let mask = if has_alpha { Some(Band::open(path, 1)?) } else { open_mask(path, size)? };
        Ok(Self { heights, mask, metadata, size, to_map, projection: keys.projection() })
    }

    pub fn bounds(&self) -> Bounds {
        around(Bounds { min: DVec2::ZERO, max: self.size.as_dvec2() }, self.to_map)
    }

    /// Along its rows and along its columns.
    pub fn cell_size(&self) -> DVec2 {
        dvec2(self.to_map.x_axis.length(), self.to_map.y_axis.length())
    }

    pub fn cell_count(&self) -> u64 {
        count(self.size)
    }

    /// The cells that meet the window, with north up. They may all be holes. Their heights are metres,
    /// from the unit that the band names or else from that of `projection`.
    pub fn read(&mut self, window: Bounds, projection: Option<&Projection>) -> Result<Raster> {
        let part @ Part { first, size, stride } = self.part_under(window)?;
        let to_metres = self.scale(projection)?;
        let mut heights = vec![f32::NAN; count(size) as usize];
        self.heights.read(part, |cell, number| heights[cell] = to_metres(number))?;
        if let Some(mask) = &mut self.mask {
            let all = std::mem::replace(&mut heights, vec![f32::NAN; count(size) as usize]);
            mask.read(part, |cell, it| {
                heights[cell] = if it > 0.0 { all[cell] } else { f32::NAN }
            })?;
        }
        let corner = first.as_dvec2() + 0.5 - f64::from(stride) / 2.0;
        let cell_m = DVec2::splat(stride.into());
        Ok(turned_north(Raster { corner, cell_m, columns: size.x, heights }, self.to_map, window))
    }

    fn part_under(&self, window: Bounds) -> Result<Part> {
        let span = around(window, self.to_map.inverse());
        let first = span.min.as_uvec2().min(self.size - 1);
        let wanted = span.max.ceil().as_uvec2().clamp(first + 1, self.size) - first;
        if count(wanted) > MAX_READ_CELLS {
            let UVec2 { x, y } = wanted;
            let cause = format!("it has {x} x {y} cells, over the limit of {MAX_READ_CELLS}");
            return Err(GeoTiffError::Other(cause + "; clip it to the part that matters"));
        }
        let part = |stride| Part { first, size: (wanted - 1) / stride + 1, stride };
        Ok((1..)
            .map(part)
            .find(|part| count(part.size) <= MAX_CELLS as u64)
            .expect("one cell fits"))
    }

    /// Files often mark holes without saying so, by numbers that no ground has.
    fn scale(&mut self, projection: Option<&Projection>) -> Result<impl Fn(f32) -> f32 + use<>> {
        let no_data = text(&mut self.heights, Tag::GdalNodata).trim().parse().unwrap_or(f32::NAN);
        let [scale, offset] = ["scale", "offset"].map(|role| self.metadata.number(role));
        let (scale, offset) = (scale.unwrap_or(1.0), offset.unwrap_or(0.0));
        let unit_m = self.metadata.unit_m()?.or(projection.map(Projection::height_unit_m));
        let unit_m = unit_m.unwrap_or(1.0) as f32;
        Ok(move |number| {
            let height_m: f32 = (number * scale + offset) * unit_m;
            let is_ground = height_m.abs() <= HIGHEST_M && number != -9999.0;
            if is_ground && number != no_data { height_m } else { f32::NAN }
        })
    }
}

fn is_second_alpha(image: &mut Band, metadata: &Metadata) -> Result<bool> {
    let extra = image.decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?;
    Ok(matches!(extra.as_deref(), Some([1 | 2]))
        || metadata.item(1, "colorinterp").is_some_and(|it| it.eq_ignore_ascii_case("alpha")))
}

/// GDAL keeps it within the file, or beside it.
fn open_mask(path: &Path, size: UVec2) -> Result<Option<Band>> {
    let beside = path.with_added_extension("msk");
    let open = || {
        let mut mask = match Band::open_mask(path)? {
            Some(within) => within,
            None if beside.is_file() => Band::open(&beside, 0)?,
            None => return Ok(None),
        };
        match matches!(mask.decoder.colortype()?, ColorType::Gray(1 | 8)) && mask.size()? == size {
            true => Ok(Some(mask)),
            false => Err(GeoTiffError::Other("it does not fit the heights".into())),
        }
    };
    open().map_err(|cause| GeoTiffError::Other(format!("its mask or an overview is bad: {cause}")))
}

fn placement(image: &mut Band) -> Result<DAffine2> {
    let [scale, ties, matrix] =
        [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
            .map(|tag| numbers(image, tag));
    let to_map = DAffine2::from_cols_array(&match (&scale?[..], &ties?[..], &matrix?[..]) {
        (&[dx, dy, ..], &[column, row, _, x, y, ..], _) => {
            [dx, 0.0, 0.0, -dy, x - column * dx, y + row * dy]
        }
        (.., &[xx, xy, _, x, yx, yy, _, y, ..]) => [xx, yx, xy, yy, x, y],
        _ => return Err(GeoTiffError::Unplaced),
    });
    match to_map.is_finite() && to_map.matrix2.determinant().abs() > 1e-18 {
        true => Ok(to_map),
        false => Err(GeoTiffError::Other("its cells have no size, or no place".into())),
    }
}

/// `grid` lies in the file's columns and rows. It keeps its heights unless those are at an angle.
fn turned_north(mut grid: Raster, to_map: DAffine2, window: Bounds) -> Raster {
    let (all, DMat2 { x_axis, y_axis }) = (around(grid.bounds(), to_map), to_map.matrix2);
    if x_axis.y == 0.0 && y_axis.x == 0.0 {
        if y_axis.y < 0.0 {
            grid.heights.reverse();
        }
        if (y_axis.y < 0.0) != (x_axis.x < 0.0) {
            grid.heights.chunks_mut(grid.columns as usize).for_each(<[f32]>::reverse);
        }
        let cell_m = grid.cell_m * dvec2(x_axis.x, y_axis.y).abs();
        return Raster { corner: all.min, cell_m, ..grid };
    }
    let corner = all.min.max(window.min);
    let extent = all.max.min(window.max) - corner;
    let size_with = |side: f64| (extent / side).ceil().max(DVec2::ONE);
    let finest = grid.cell_m.x * x_axis.length().min(y_axis.length());
    let mut sides = std::iter::successors(Some(finest), |side| Some(side * 1.1));
    let side = sides.find(|&side| size_with(side).element_product() <= MAX_CELLS as f64);
    let (side, to_grid) = (side.expect("one cell fits"), to_map.inverse());
    let middle = |cell: UVec2| to_grid.transform_point2(corner + (cell.as_dvec2() + 0.5) * side);
    let size = size_with(side).as_uvec2();
    let heights = cells(size).map(|cell| grid.sample(middle(cell))).collect();
    Raster { corner, cell_m: DVec2::splat(side), columns: size.x, heights }
}

/// Bounds round what a box becomes.
fn around(Bounds { min, max }: Bounds, way: DAffine2) -> Bounds {
    let corners = [min, max, dvec2(min.x, max.y), dvec2(max.x, min.y)];
    Bounds::around(corners.map(|corner| way.transform_point2(corner)))
}

fn count(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

fn text(image: &mut Band, tag: Tag) -> String {
    image.decoder.get_tag_ascii_string(tag).unwrap_or_default()
}

fn numbers(image: &mut Band, tag: Tag) -> Result<Vec<f64>> {
    Ok(image.decoder.find_tag(tag)?.map_or(Ok(vec![]), Value::into_f64_vec)?)
}
