//! Which files there are to import, and what each holds by its ending.

use crate::{ImportError, Report, Result, osm, survey};
use rescuesim_raster::{GeoTiff, GeoTiffError};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 20_000;
const MAX_FOLDER_DEPTH: usize = 8;
/// They come with the files that we read, and a shell's `*` takes them along.
const COMPANIONS: [&str; 11] =
    ["prj", "mtl", "bin", "jpg", "jpeg", "png", "tfw", "ovr", "msk", "lax", "aux"];
const ENDINGS: &str =
    ".osm, .pbf, .tif, .asc, .obj, .ply, .gltf, .glb, .las, .laz, .wkt and .geojson";

pub(crate) enum Kind {
    Osm(osm::Format),
    Survey(survey::Format),
    GeoTiff,
    AsciiGrid,
    Wkt,
    GeoJson,
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match &*ending(path) {
            "osm" | "xml" if ending(&path.with_extension("")) != "aux" => {
                Self::Osm(osm::Format::Xml)
            }
            "gz" | "bz2" if ending(&path.with_extension("")) == "osm" => {
                Self::Osm(osm::Format::Xml)
            }
            "pbf" => Self::Osm(osm::Format::Pbf),
            "obj" => Self::Survey(survey::Format::Obj),
            "ply" => Self::Survey(survey::Format::Ply),
            "gltf" | "glb" => Self::Survey(survey::Format::Gltf),
            "las" | "laz" => Self::Survey(survey::Format::Las),
            "tif" | "tiff" => Self::GeoTiff,
            "asc" => Self::AsciiGrid,
            "wkt" => Self::Wkt,
            "geojson" | "json" => Self::GeoJson,
            _ => return None,
        })
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// In the order given, each once. All have a [`Kind`].
pub(crate) fn list(named: &[PathBuf], report: &mut Report) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let has_others = named.iter().any(|path| Kind::of(path).is_some());
    for path in named {
        let found = fs::metadata(path).map_err(|error| ImportError::in_file(path, error))?;
        if found.is_dir() {
            let before = files.len();
            search(path, MAX_FOLDER_DEPTH, &mut files, report)?;
            if files.len() == before {
                return Err(ImportError::in_file(
                    path,
                    format!("this folder has none of {ENDINGS}"),
                ));
            }
        } else if Kind::of(path).is_some() {
            files.push(path.clone());
        } else if !(has_others && is_companion(path)) {
            let cause =
                format!("its ending is of no format that can be imported; those are {ENDINGS}");
            return Err(ImportError::in_file(path, cause));
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|path| seen.insert(path.canonicalize().unwrap_or(path.clone())));
    pass_over_pictures(&mut files, named, report);
    match files.len() {
        0 => Err(ImportError("there is no file to import".into())),
        1..=MAX_FILES => Ok(files),
        _ => Err(ImportError(format!("there are over {MAX_FILES} files, which is the limit"))),
    }
}

/// A TIFF may be a mesh's texture, or the orthophoto in a survey's folder. With nothing else to
/// import it stays, and is refused for what it is.
fn pass_over_pictures(files: &mut Vec<PathBuf>, named: &[PathBuf], report: &mut Report) {
    let has_survey = files.iter().any(|path| matches!(Kind::of(path), Some(Kind::Survey(_))));
    let is_picture = |path: &PathBuf| {
        matches!(Kind::of(path), Some(Kind::GeoTiff))
            && match GeoTiff::open(path) {
                Err(GeoTiffError::Picture) => has_survey || !named.contains(path),
                Err(GeoTiffError::Unplaced) => lies_by_mesh(path, files),
                _ => false,
            }
    };
    let (pictures, rest): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_picture);
    if !rest.is_empty() {
        pictures.iter().for_each(|it| report.drop("TIFF files that are pictures", it.display()));
        *files = rest;
    }
}

/// In its folder, or in one below that.
fn lies_by_mesh(path: &Path, files: &[PathBuf]) -> bool {
    use survey::Format::{Gltf, Obj, Ply};
    let mut meshes =
        files.iter().filter(|it| matches!(Kind::of(it), Some(Kind::Survey(Obj | Ply | Gltf))));
    meshes.any(|mesh| mesh.parent().is_some_and(|folder| path.starts_with(folder)))
}

fn is_companion(path: &Path) -> bool {
    COMPANIONS.contains(&&*ending(path)) || ending(path) == "xml"
}

/// A survey's folder holds XML and JSON that are no maps, so those two count only when they are named.
fn search(
    folder: &Path,
    depth: usize,
    files: &mut Vec<PathBuf>,
    report: &mut Report,
) -> Result<()> {
    let entries = fs::read_dir(folder).and_then(|all| all.map(|it| Ok(it?.path())).collect());
    let entries: BTreeSet<_> = entries.map_err(|error| ImportError::in_file(folder, error))?;
    for path in entries {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if is_hidden || is_companion(&path) || files.len() > MAX_FILES {
            continue;
        } else if path.is_dir() && depth > 0 && !crate::folder::is_import(&path) {
            search(&path, depth - 1, files, report)?;
        } else if Kind::of(&path).is_some() && ending(&path) != "json" {
            files.push(path);
        } else {
            report.drop("entries of folders that are no input", path.display());
        }
    }
    Ok(())
}
