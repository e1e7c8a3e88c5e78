//! `import`: from files of a real place to a scenario.

use crate::INTERRUPTED;
use anstream::{print, println};
use clap::Args;
use rescuesim_import::{Clip, Projection, Request, Scratch, import, survey};
use rescuesim_record::BadInput;
use std::path::PathBuf;

#[derive(Args)]
pub struct ImportOptions {
    /// OpenStreetMap (.osm, .osm.gz, .osm.bz2, .pbf), terrain (.tif, .asc), meshes (.obj, .ply, .gltf, .glb), point clouds
    /// (.las, .laz), plans (.wkt, .geojson), or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for scenario.toml, the map, a preview and a report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the import that the folder holds, and with it any edits of its scenario.toml
    #[arg(long)]
    overwrite: bool,
    /// Of the files that name none, as in EPSG:28992; or a PROJ string [default: local metres]
    #[arg(long, value_name = "CRS", value_parser = Projection::parse)]
    projection: Option<Projection>,
    /// Keep only this box, in the map's metres or in degrees of longitude and latitude
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", allow_hyphen_values = true)]
    clip: Option<Clip>,
    /// Find ground and buildings from their shape, even where a point cloud has classes
    #[arg(long)]
    ignore_classes: bool,
    /// The axis of meshes that points to the sky [default: found from their shape]
    #[arg(long, value_name = "AXIS", value_parser = ["y", "z"], ignore_case = true)]
    up: Option<String>,
    /// Also write DIR/league, a map folder of the RoboCup Rescue league
    #[arg(long)]
    league: bool,
}

pub fn run(options: ImportOptions) -> anyhow::Result<()> {
    let ImportOptions { files, out, overwrite, projection, clip, ignore_classes, up, league } =
        options;
    let up =
        up.map(|axis| if axis.eq_ignore_ascii_case("y") { survey::Up::Y } else { survey::Up::Z });
    let survey = survey::Options { ignore_classes, up };
    let scratch = Scratch::default();
    let request = Request {
        files,
        out,
        projection,
        clip,
        survey,
        overwrite,
        league,
        scratch: scratch.clone(),
    };
    ctrlc::set_handler(move || scratch.remove_and_exit(INTERRUPTED))?;
    let report = import(&request).map_err(|error| BadInput(error.0))?;
    print!("{}", report.summary());
    let (out, scenario) = (request.out.display(), request.out.join("scenario.toml"));
    println!(
        "Look at preview.png and report.txt in {out}, then: rescuesim run {}",
        scenario.display()
    );
    Ok(())
}
