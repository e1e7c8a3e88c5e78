//! The formats. Every reader gives finite points with z up, and triangles whose corners exist.

mod accessors;
mod axes;
pub mod gltf;
mod las;
mod las_header;
mod laz_chunks;
mod obj;
mod placement;
mod ply;

pub use axes::{Guess, Signs};

use super::mesh::Mesh;
use super::{Format, Options, Up};
use crate::{ImportError, Projection, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

/// Of one OBJ, PLY or glTF file, which is in memory whole.
pub const MOST_TRIANGLES: usize = 20_000_000;
const MOST_POINTS: usize = 40_000_000;
/// Nothing on Earth is higher or deeper.
pub const HIGHEST_M: f64 = 12_000.0;
const FARTHEST: f64 = 1e9;
const CUT_OFF: &str = "the file is cut off";

/// The error is the cause, in words.
type Reading<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// What a file tells of its coordinates.
#[derive(Debug, Default)]
pub struct Facts {
    pub projection: Option<Projection>,
    /// Why the projection that it names cannot be used. The user may name another.
    pub unusable: Option<String>,
    /// For the report, if its shape showed that it does not stand as its format does.
    pub turned: Option<&'static str>,
}

pub fn file(
    path: &Path,
    format: Format,
    options: &Options,
    guess: Guess,
    take: &mut dyn FnMut(Mesh),
) -> Result<Facts> {
    let mut read = || -> Reading<Facts> {
        let (mut mesh, usual, own_centre) = match format {
            Format::Las => return las::read(path, options.ignore_classes, take),
            Format::Obj => (obj::read(open_text(path)?)?, Up::Z, None),
            Format::Ply => (ply::read(open_text(path)?)?, Up::Z, None),
            Format::Gltf => gltf::read(path).map(|(mesh, centre)| (mesh, Up::Y, centre))?,
        };
        let (named, origin) = placement::of(path)?;
        // Tiles that come with such a file stand as their format does, even those of a cliff.
        let up = options.up.or((named.is_some() && usual == Up::Z).then_some(usual));
        let facts = axes::stand_up(&mut mesh, up, usual, own_centre.unwrap_or(origin), guess)?;
        check_numbers(&mesh)?;
        let mut heights = mesh.points.iter().map(|point| point.at.z);
        match heights.find(|height| height.abs() > HIGHEST_M) {
            Some(height) if !mesh.triangles.is_empty() => return Err(too_high(height).into()),
            _ => take(mesh),
        }
        Ok(Facts { projection: facts.projection.or(named), ..facts })
    };
    read().map_err(|cause| ImportError::in_file(path, cause))
}

pub fn too_high(height: f64) -> String {
    format!(
        "a height of {height:.0} is over {HIGHEST_M} m from the sea; give metres, or name the axis with --up"
    )
}

/// As it is, unless a byte order mark says otherwise.
fn open_text(path: &Path) -> io::Result<impl BufRead> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    let text = decoder.utf8_passthru(true).strip_bom(true).build(File::open(path)?);
    Ok(BufReader::with_capacity(1 << 16, text))
}

fn check_numbers(mesh: &Mesh) -> Reading<()> {
    let is_sound = |at: glam::DVec3| at.is_finite() && at.abs().max_element() < FARTHEST;
    match mesh.points.iter().find(|point| !is_sound(point.at)) {
        Some(point) => {
            Err(format!("a vertex lies at {:?}, which is no place", point.at.to_array()).into())
        }
        None => Ok(()),
    }
}

fn check_size(points: usize, triangles: usize) -> Reading<()> {
    for (count, most, what) in
        [(points, MOST_POINTS, "points"), (triangles, MOST_TRIANGLES, "triangles")]
    {
        if count > most {
            return Err(format!(
                "it has over {most} {what}, the limit for one file; export it in tiles"
            )
            .into());
        }
    }
    Ok(())
}

fn check_indices(indices: &[u32], points: usize) -> Reading<()> {
    match indices.iter().find(|&&index| index as usize >= points) {
        Some(index) => {
            Err(format!("a face names vertex {index}, and there are only {points}").into())
        }
        None => Ok(()),
    }
}
