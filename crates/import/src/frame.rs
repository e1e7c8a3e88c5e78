//! The coordinates that all files are brought into.

use crate::clip::fits_degrees;
use crate::inputs::Role;
use crate::{Clip, ImportError, Projection, Report, Request, Result};
use glam::{DVec2, dvec2};
use rescuesim_geometry::{Bounds, Boxes};
use rescuesim_scenario::{MAX_EXTENT_M, local_origin};
use std::path::PathBuf;

/// Tiles with no more than this between them adjoin.
const GAP_M: f64 = 10.0;

/// Where a file lies, in its own coordinates.
#[derive(Clone, Debug)]
pub struct Coverage {
    pub path: PathBuf,
    /// `None` if the file names none.
    pub projection: Option<Projection>,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub struct Frame {
    /// Of the map's own coordinates, which are metres. `None` if they are on no known place.
    pub projection: Option<Projection>,
    /// The local origin in the map's own coordinates.
    pub origin: DVec2,
    /// What is kept, in local metres.
    pub window: Bounds,
}

impl Frame {
    /// Takes a point of that file to local metres, or to NaN if its projection does not reach it.
    pub fn placer(&self, file: &Coverage) -> Result<impl Fn(DVec2) -> DVec2 + Sync + use<>> {
        let (origin, way) = (self.origin, self.way_from(file));
        Ok(move |point| way.as_ref().map_or(point, |(own, ours)| own.convert(ours, point)) - origin)
    }

    /// The other way.
    pub(crate) fn finder(&self, file: &Coverage) -> impl Fn(DVec2) -> DVec2 + Sync + use<> {
        let (origin, way) = (self.origin, self.way_from(file));
        move |at| way.as_ref().map_or(at + origin, |(own, ours)| ours.convert(own, at + origin))
    }

    /// Whether any of it may lie in the window.
    pub(crate) fn meets(&self, file: &Coverage) -> bool {
        self.placer(file).is_ok_and(|place| image(file.bounds, place).meets(&self.window))
    }

    /// The file's projection and ours, if they differ.
    pub(crate) fn way_from(&self, file: &Coverage) -> Option<(Projection, Projection)> {
        file.projection.clone().zip(self.projection.clone()).filter(|(own, ours)| own != ours)
    }

    pub(crate) fn settle(
        files: &[(&Coverage, Role)],
        request: &Request,
        report: &mut Report,
    ) -> Result<Self> {
        let everywhere = Bounds { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
        let projection = choose_projection(files, request)?;
        let whole = Self { projection, origin: DVec2::ZERO, window: everywhere };
        let placed = files.iter().map(|(file, _)| Ok(image(file.bounds, whole.placer(file)?)));
        let placed = placed.collect::<Result<Vec<_>>>()?;
        whole.check_overlap(files, &placed)?;

        let is_bare = files.iter().all(|&(_, role)| role == Role::Terrain);
        let parts = files.iter().zip(&placed).filter_map(|((_, role), bounds)| match role {
            Role::Terrain => is_bare.then_some(*bounds),
            Role::Plan => Some(bounds.grown(GAP_M)),
            Role::Place => Some(*bounds),
        });
        let all = Bounds::around(parts.flat_map(|part| [part.min, part.max]));
        let with_terrain =
            Bounds::around(placed.iter().chain([&all]).flat_map(|part| [part.min, part.max]));
        let clipped = |clip| whole.clip(all, clip).or_else(|_| whole.clip(with_terrain, clip));
        let kept = request.clip.map_or(Ok(all), clipped)?;
        if kept.size().max_element() > MAX_EXTENT_M {
            let (file, _) =
                files.iter().rfind(|it| is_bare || it.1 != Role::Terrain).expect("one is");
            let (DVec2 { x, y }, limit_km) = (kept.size() / 1000.0, MAX_EXTENT_M / 1000.0);
            let cause = format!(
                "the map would be {x:.0} x {y:.0} km, over the limit of {limit_km} km; choose a part \
                 of {} with --clip, and check that the unit is the metre",
                shown(kept)
            );
            return Err(ImportError::in_file(&file.path, cause));
        }
        whole.report_datums(files, report);
        let origin = local_origin(kept);
        Ok(Self {
            origin,
            window: Bounds { min: kept.min - origin, max: kept.max - origin },
            ..whole
        })
    }

    /// Every file must meet another, and so on until all are one.
    fn check_overlap(&self, files: &[(&Coverage, Role)], placed: &[Bounds]) -> Result<()> {
        if let Some(lost) = placed.iter().position(|bounds| !bounds.size().is_finite()) {
            let cause = "it lies nowhere near the other files, or its projection is wrong";
            return Err(ImportError::in_file(&files[lost].0.path, cause));
        }
        let boxes = Boxes::new(placed.iter().copied());
        let (mut is_joined, mut open) = (vec![false; placed.len()], vec![0]);
        while let Some(index) = open.pop() {
            let near = boxes.meeting_unsorted(placed[index].grown(GAP_M));
            open.extend(near.filter(|&other| !std::mem::replace(&mut is_joined[other], true)));
        }
        let Some(apart) = is_joined.iter().position(|is_joined| !is_joined) else { return Ok(()) };
        let [first, second] = [0, apart].map(|index| files[index].0);
        let unnamed = [first, second].into_iter().find(|file| file.projection.is_none());
        let remedy = match unnamed.filter(|_| self.projection.is_some()) {
            Some(file) => format!(
                "{} names no projection: give it with --projection, as in `--projection EPSG:25832`, \
                 or in a .prj file beside it",
                file.path.display()
            ),
            None => "import each place on its own".into(),
        };
        let (other, here, there) = (first.path.display(), shown(placed[apart]), shown(placed[0]));
        let cause =
            format!("it does not overlap {other}: it covers {here}, and that {there}; {remedy}");
        Err(ImportError::in_file(&second.path, cause))
    }

    fn clip(&self, all: Bounds, Clip(given): Clip) -> Result<Bounds> {
        let lon_lat = Projection::lon_lat();
        let is_wide = |kept: &Bounds| kept.size().min_element() >= 1.0;
        let (mut kept, mut extent) = (common(all, given).filter(is_wide), shown(all));
        if let Some(ours) = self.projection.as_ref().filter(|_| kept.is_none()) {
            let degrees @ Bounds { min, max } = image(all, |at| ours.convert(&lon_lat, at));
            kept = common(degrees, given)
                .and_then(|part| common(all, image(part, |at| lon_lat.convert(ours, at))));
            extent += &format!(" in {ours}, or {min:.4} to {max:.4} in longitude and latitude");
        }
        kept.filter(is_wide).ok_or_else(|| {
            ImportError(format!("--clip leaves nothing of the files, which cover {extent}"))
        })
    }

    fn report_datums(&self, files: &[(&Coverage, Role)], report: &mut Report) {
        for (file, _) in files {
            if self.way_from(file).is_some_and(|(own, ours)| !own.has_datum() || !ours.has_datum())
            {
                let what = "files that were aligned with no known datum shift, perhaps 200 m off";
                report.repair(what, file.path.display());
            } else if self.projection.is_some() && file.projection.is_none() {
                report.repair(
                    "files with no projection, taken to have the map's",
                    file.path.display(),
                );
            }
        }
    }
}

/// The first in true metres, or else the UTM zone.
fn choose_projection(files: &[(&Coverage, Role)], request: &Request) -> Result<Option<Projection>> {
    let (lon_lat, mut middle, mut metric) = (Projection::lon_lat(), None, None);
    for (file, _) in files {
        let Some(own) = &file.projection else { continue };
        let own_middle = file.bounds.min.midpoint(file.bounds.max);
        let degrees = own.convert(&lon_lat, own_middle);
        if !degrees.is_finite() || (own.is_in_degrees() && !fits_degrees(file.bounds)) {
            let cause = format!("it covers {}, which is nowhere in {own}", shown(file.bounds));
            return Err(ImportError::in_file(&file.path, cause));
        }
        metric = metric.or_else(|| own.is_metric_at(own_middle).then(|| own.clone()));
        // A wide file may span several zones, of which the clip's is the one that matters.
        let clip = request.clip.map(|Clip(clip)| clip.min.midpoint(clip.max));
        middle = clip
            .filter(|&at| image(file.bounds, |at| own.convert(&lon_lat, at)).contains(at))
            .or(Some(degrees));
    }
    let Some(middle) = middle else { return Ok(None) };
    let named =
        request.projection.clone().filter(|it| it.is_metric_at(lon_lat.convert(it, middle)));
    Ok(metric.or(named).or(Some(Projection::utm_at(middle))))
}

/// Bounds round what a box becomes, whose sides may bend.
pub(crate) fn image(bounds: Bounds, convert: impl Fn(DVec2) -> DVec2) -> Bounds {
    let shares = (0..=8).flat_map(|y| (0..=8).map(move |x| dvec2(x.into(), y.into()) / 8.0));
    let points = shares.map(|share| convert(bounds.min + share * bounds.size()));
    Bounds::around(points.filter(|point| point.is_finite()))
}

fn common(one: Bounds, other: Bounds) -> Option<Bounds> {
    one.meets(&other).then(|| Bounds { min: one.min.max(other.min), max: one.max.min(other.max) })
}

fn shown(Bounds { min, max }: Bounds) -> String {
    format!("{min:.0} to {max:.0}")
}
