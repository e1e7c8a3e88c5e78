//! Points and the triangles between them. A point cloud is a mesh with no triangles.

use super::table::Counts;
use glam::DVec3;
use meshopt::SimplifyOptions;

/// Points nearer than this are one.
const WELD_M: f64 = 0.005;

/// In sRGB.
pub type Colour = [u8; 3];

/// What a file says that a point lies on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    #[default]
    Unknown,
    Ground,
    Building,
    Plant,
    Water,
    Noise,
}

/// Which of a laser pulse's returns a point is. Leaves split a pulse, and roofs do not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Echo {
    #[default]
    Only,
    Early,
    Last,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub at: DVec3,
    pub colour: Option<Colour>,
    pub class: Class,
    pub echo: Echo,
}

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub points: Vec<Point>,
    /// Each index is one of `points`.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn counts(&self) -> Counts {
        Counts { points: self.points.len() as u64, triangles: self.triangles.len() as u64 }
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Point; 3] {
        triangle.map(|index| self.points[index as usize])
    }

    pub fn append(&mut self, other: Self) {
        let first = self.points.len() as u32;
        self.points.extend(other.points);
        self.triangles.extend(other.triangles.iter().map(|it| it.map(|index| first + index)));
    }

    /// Cuts a polygon into triangles. It may be concave.
    pub fn add_face(&mut self, face: &[u32]) {
        if let &[a, b, c] = face {
            return self.triangles.push([a, b, c]);
        }
        let at = |index: u32| self.points[index as usize].at;
        let ring = Vec::from_iter(face.iter().map(|&index| (at(index) - at(face[0])).to_array()));
        let (mut flat, mut ears) = (Vec::new(), Vec::<usize>::new());
        if earcut::utils3d::project3d_to_2d(&ring, ring.len(), &mut flat) {
            earcut::Earcut::new().earcut_slice(&flat, &[], &mut ears);
        }
        self.triangles.extend(ears.as_chunks().0.iter().map(|ear| ear.map(|corner| face[corner])));
    }

    /// Joins the triangles that touch, as at the seams of textures and tiles.
    pub fn weld(&mut self) {
        let key = |point: &Point| (point.at / WELD_M).round().as_ivec3().extend(point.class as i32);
        let keys = Vec::from_iter(self.points.iter().map(key));
        let (count, places) = meshopt::generate_vertex_remap(&keys, None);
        self.points = meshopt::remap_vertex_buffer(&self.points, count, &places);
        self.triangles.as_flattened_mut().iter_mut().for_each(|it| *it = places[*it as usize]);
        self.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        self.drop_loose_points();
    }

    /// Down to so many triangles, unless that moves the surface by more than `error_m`.
    pub fn reduce(&mut self, triangles: usize, error_m: f32, options: SimplifyOptions) {
        if self.triangles.len() > triangles {
            let first = self.points[0].at;
            let near = |point: &Point| (point.at - first).as_vec3().to_array();
            let positions = Vec::from_iter(self.points.iter().map(near));
            let indices = self.triangles.as_flattened();
            let options = options | SimplifyOptions::ErrorAbsolute;
            let kept = meshopt::simplify_decoder(
                indices,
                &positions,
                3 * triangles,
                error_m,
                options,
                None,
            );
            self.triangles = kept.as_chunks().0.to_vec();
        }
        self.drop_loose_points();
    }

    pub fn drop_loose_points(&mut self) {
        let mut places = vec![u32::MAX; self.points.len()];
        let mut kept = Vec::new();
        for index in self.triangles.as_flattened_mut() {
            let place = &mut places[*index as usize];
            if *place == u32::MAX {
                *place = kept.len() as u32;
                kept.push(self.points[*index as usize]);
            }
            *index = *place;
        }
        self.points = kept;
    }
}
