//! The folder that an import makes. Its files are written and tried elsewhere, and then moved in.

use crate::place::Place;
use crate::scenario_file::ScenarioFile;
use crate::{ImportError, Report, Request, Result, league};
use rescuesim_raster::{Raster, write_geotiff};
use rescuesim_scenario::write_map_file;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

pub(crate) const MAP: &str = "map.geojson";
pub(crate) const TERRAIN: &str = "terrain.tif";
pub(crate) const SCENERY: &str = "scenery.glb";
const PREVIEW: &str = "preview.png";
const REPORT: &str = "report.txt";
const LEAGUE: &str = "league";
const SCENARIO: &str = "scenario.toml";
/// Nothing else in the folder is ever touched.
const OURS: [&str; 7] = [MAP, TERRAIN, SCENERY, PREVIEW, REPORT, LEAGUE, SCENARIO];

/// The first line of the report. Anybody's files may have the names of ours.
const MARK: &str = "Report of rescuesim import\n";

pub(crate) fn is_import(folder: &Path) -> bool {
    let (report, mut start) = (folder.join(REPORT), [0; MARK.len() - 1]);
    report.is_file()
        && File::open(report).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && MARK.as_bytes().starts_with(&start)
}

pub(crate) struct Destination<'a>(&'a Request);

impl<'a> Destination<'a> {
    /// Before any work is done.
    pub fn check(request: &'a Request, files: &[PathBuf]) -> Result<Self> {
        let out = &request.out;
        let refuse = |cause: String| Err(ImportError::in_file(out, cause));
        if out.exists() && !out.is_dir() {
            return refuse("this is a file; give a folder for --out".into());
        }
        for (name, path) in
            OURS.iter().filter_map(|name| Some((name, out.join(name).canonicalize().ok()?)))
        {
            if files
                .iter()
                .any(|file| file.canonicalize().is_ok_and(|file| file.starts_with(&path)))
            {
                return refuse(format!(
                    "its {name} is to be imported, and would be replaced; give another --out"
                ));
            } else if !is_import(out) {
                return refuse(format!("it has a {name} that no import wrote; give another --out"));
            } else if !request.overwrite {
                return refuse(
                    "it holds an import already; give another --out, or --overwrite".into(),
                );
            }
        }
        Ok(Self(request))
    }

    pub fn fill(&self, place: &Place, report: &mut Report) -> Result<()> {
        // On the same disk, where moving is quick and whole.
        let near = self.0.out.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let fill = |scratch: PathBuf| self.fill_by_way_of(&scratch.join("new"), place, report);
        self.0.scratch.within(near, fill).map_err(|error| self.failure(error))?
    }

    fn fill_by_way_of(&self, new: &Path, place: &Place, report: &mut Report) -> Result<()> {
        let (Request { out, scratch, .. }, failed) = (self.0, |error| self.failure(error));
        scratch.undisturbed(|| write_files(new, place)).map_err(failed)?;
        let (tried, preview) = rayon::join(|| try_out(new, place), || place.preview());
        tried?;
        place.describe(report);
        scratch.undisturbed(|| {
            if self.0.league {
                league::write(&new.join(LEAGUE), place, report)?;
            }
            fs::write(new.join(PREVIEW), preview).map_err(failed)?;
            fs::write(new.join(REPORT), format!("{MARK}{}", report.in_full())).map_err(failed)?;
            move_in(new, out).map_err(failed)
        })
    }

    fn failure(&self, error: io::Error) -> ImportError {
        ImportError::in_file(&self.0.out, format!("cannot write there: {error}"))
    }
}

/// Loads it as `run` would. Of a refusal only the problem is told, since the files will be gone.
fn try_out(folder: &Path, place: &Place) -> Result<()> {
    let loaded = rescuesim_scenario::load(&folder.join(SCENARIO).to_string_lossy(), &[]);
    loaded.map(drop).map_err(|error| {
        let (ImportError(report), folder) = (error.into(), folder.join(""));
        let problem = report.lines().next().unwrap_or_default();
        let problem = problem.replace(&*folder.to_string_lossy(), "");
        let (title, size) = (&place.title, place.map.bounds().size());
        ImportError(format!(
            "{title}: no scenario that runs came of its map of {:.1} x {:.1} m: {problem}",
            size.x, size.y
        ))
    })
}

fn write_files(folder: &Path, place: &Place) -> io::Result<()> {
    let projection = place.frame.projection.as_ref();
    let write = |name: &str, fill: &dyn Fn(&mut BufWriter<File>) -> io::Result<()>| {
        let mut file = BufWriter::new(File::create(folder.join(name))?);
        fill(&mut file).and_then(|()| file.flush())
    };
    fs::create_dir(folder)?;
    write(MAP, &|file| write_map_file(&place.map, projection, place.credit, file))?;
    if let Some(ground) = &place.ground {
        let placed = Raster { corner: ground.corner + place.map.origin, ..ground.clone() };
        write(TERRAIN, &|file| write_geotiff(&placed, projection, file))?;
    }
    if let Some(scenery) = &place.scenery {
        fs::write(folder.join(SCENERY), scenery)?;
    }
    fs::write(folder.join(SCENARIO), ScenarioFile(place).to_string())
}

/// An earlier import is set aside, since it may hold the user's work. It comes back if the new files
/// cannot be moved.
fn move_in(new: &Path, out: &Path) -> io::Result<()> {
    if !out.exists() {
        out.parent().map_or(Ok(()), fs::create_dir_all)?;
        return fs::rename(new, out);
    }
    let numbered = |number: u32| out.join(format!("replaced-{number}"));
    let aside = (1..=u32::MAX).map(numbered).find(|folder| !folder.exists()).unwrap_or_default();
    if is_import(out) {
        fs::create_dir(&aside)?;
    }
    let moves = [(out, aside.as_path()), (new, out)].into_iter();
    let moves = moves.flat_map(|(from, to)| OURS.map(|name| (from.join(name), to.join(name))));
    let moves = Vec::from_iter(moves.filter(|(from, _)| from.exists()));
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            moves[..done].iter().rev().try_for_each(|(from, to)| fs::rename(to, from))?;
            return Err(error);
        }
    }
    Ok(())
}
