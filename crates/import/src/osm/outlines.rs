//! Objects as points, lines and outlines in local metres.

use super::objects::{Objects, Relation, Way};
use super::tags::Tags;
use crate::layout::shapes::clipped_ring;
use glam::DVec2;
use rayon::prelude::*;
use rescuesim_geometry::{Bounds, Polygon, overlay};
use std::collections::{BTreeMap, BTreeSet};

/// An outline is cut off this far outside the window.
const SURROUNDINGS_M: f64 = 1000.0;

pub type Line = Vec<DVec2>;

pub struct Atlas<'a> {
    pub objects: &'a Objects,
    /// By node.
    points: Vec<DVec2>,
    pub window: Bounds,
}

/// A closed way or a multipolygon.
pub struct Outline<'a> {
    pub name: String,
    pub tags: &'a Tags,
    /// A whole ring ends where it starts.
    pub outers: Vec<Line>,
    pub inners: Vec<Line>,
    pub is_relation: bool,
    /// Whether the file lacks some of its nodes or ways, or its rings do not close.
    pub has_gaps: bool,
    window: Bounds,
}

impl<'a> Atlas<'a> {
    pub fn new(
        objects: &'a Objects,
        place: &(impl Fn(DVec2) -> DVec2 + Sync),
        window: Bounds,
    ) -> Self {
        let points = objects.nodes.par_iter().map(|node| place(node.body.degrees())).collect();
        Self { objects, points, window }
    }

    /// The nodes that have tags.
    pub fn spots(&self) -> impl Iterator<Item = (DVec2, &'a Tags)> {
        let all = self.points.iter().zip(&self.objects.nodes).map(|(&at, node)| (at, &node.tags));
        all.filter(|(point, tags)| tags.count() > 0 && self.window.contains(*point))
    }

    fn point(&self, id: i64) -> Option<DVec2> {
        Some(self.points[self.objects.node_index(id)?]).filter(|point| point.is_finite())
    }

    /// Straight over the nodes that the file lacks.
    pub fn line(&self, way: &Way) -> Line {
        way.body.iter().filter_map(|&id| self.point(id)).collect()
    }

    /// The runs between the nodes that the file lacks.
    pub fn runs(&self, way: &Way) -> Vec<Line> {
        let points: Vec<_> = way.body.iter().map(|&id| self.point(id)).collect();
        let runs = points.split(Option::is_none).filter(|run| run.len() > 1);
        runs.map(|run| run.iter().flatten().copied().collect()).collect()
    }

    pub fn outlines(&self) -> Vec<Outline<'a>> {
        let (mut outlines, mut taken) = (Vec::new(), BTreeSet::new());
        for relation in self.objects.relations.iter().filter(|it| !it.body.is_empty()) {
            let outers = relation.body.iter().filter(|member| !member.is_inner);
            let outers: Vec<_> = outers.filter_map(|it| self.objects.way(it.way)).collect();
            // The tags of a building with a courtyard used to go on its outer way.
            let tags = match outers[..] {
                [way] if relation.tags.count() == 1 && way.tags.has("building") => &way.tags,
                _ => &relation.tags,
            };
            taken.extend(outers.iter().filter(|_| tags.has("building")).map(|way| way.id));
            outlines.push(self.of_relation(relation, tags));
        }
        let is_area = |way: &&Way| {
            let is_closed = way.body.len() > 2 && way.body.first() == way.body.last();
            match way.tags.has("building") {
                true => !taken.contains(&way.id),
                false => is_closed && way.tags.count() > 0,
            }
        };
        outlines.extend(self.objects.ways.iter().filter(is_area).map(|way| self.of_way(way)));
        outlines
    }

    fn of_way(&self, way: &'a Way) -> Outline<'a> {
        let mut ring = self.line(way);
        let has_gaps = ring.len() < way.body.len() || ring.first() != ring.last();
        ring.extend(ring.first().copied().filter(|first| Some(first) != ring.last()));
        let (name, outers, window) = (format!("way {}", way.id), vec![ring], self.window);
        Outline {
            name,
            tags: &way.tags,
            outers,
            inners: vec![],
            is_relation: false,
            has_gaps,
            window,
        }
    }

    fn of_relation(&self, relation: &Relation, tags: &'a Tags) -> Outline<'a> {
        let mut has_gaps = false;
        let [outers, inners] = [false, true].map(|is_inner| {
            let members = relation.body.iter().filter(|member| member.is_inner == is_inner);
            let ids: BTreeSet<_> = members.map(|member| member.way).collect();
            let lines = ids.into_iter().filter_map(|id| {
                let way = self.objects.way(id);
                let line = way.map(|way| self.line(way));
                has_gaps |= way.zip(line.as_ref()).is_none_or(|it| it.1.len() < it.0.body.len());
                line
            });
            let rings = chained(lines.collect());
            has_gaps |= rings.iter().any(|ring| ring.first() != ring.last());
            rings
        });
        let (name, window) = (format!("relation {}", relation.id), self.window);
        Outline { name, tags, outers, inners, is_relation: true, has_gaps, window }
    }
}

impl Outline<'_> {
    pub fn meets_window(&self) -> bool {
        Bounds::around(self.outers.iter().flatten().copied()).meets(&self.window)
    }

    /// With its gaps closed by straight lines. That of a way may cross itself.
    pub fn shapes(&self) -> Vec<Polygon> {
        let near = |ring: &Line| {
            let ring = &ring[usize::from(ring.len() > 1 && ring.first() == ring.last())..];
            clipped_ring(ring, self.window.grown(SURROUNDINGS_M))
        };
        let rings = self.outers.iter().map(near).filter(|ring| ring.len() > 2).collect();
        let mut whole = Polygon { rings };
        if !self.is_relation {
            return Vec::from_iter((!whole.rings.is_empty()).then_some(whole));
        }
        // Without its outer ring, a courtyard would count as a building.
        let is_inside = |ring: &Line| !self.has_gaps || ring.iter().any(|&it| whole.contains(it));
        let holes: Vec<_> = self.inners.iter().map(near).filter(is_inside).collect();
        whole.rings.extend(holes);
        overlay::even_odd(&whole.rings)
    }
}

/// Joins lines that share an end, whichever way they run.
pub fn chained(mut lines: Vec<Line>) -> Vec<Line> {
    lines.retain(|line| line.len() > 1);
    let key = |point: DVec2| point.to_array().map(f64::to_bits);
    let mut ends = BTreeMap::<_, Vec<usize>>::new();
    for (index, line) in lines.iter().enumerate().filter(|it| it.1.first() != it.1.last()) {
        for end in [line[0], line[line.len() - 1]] {
            ends.entry(key(end)).or_default().push(index);
        }
    }
    let mut chains = Vec::new();
    for index in 0..lines.len() {
        let mut chain = std::mem::take(&mut lines[index]);
        for _ in 0..2 {
            while let Some(&end) = chain.last().filter(|&end| *end != chain[0])
                && let Some(next) = ends.get_mut(&key(end)).and_then(Vec::pop)
            {
                let mut line = std::mem::take(&mut lines[next]);
                if line.first() != Some(&end) {
                    line.reverse();
                }
                chain.extend(line.into_iter().skip(1));
            }
            chain.reverse();
        }
        chains.extend((!chain.is_empty()).then_some(chain));
    }
    chains
}
