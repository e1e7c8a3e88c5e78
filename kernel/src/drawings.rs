//! Holds a team's drawings to their limits. They go to the recording, and nowhere else.

use crate::team_seat::TeamSeat;
use rescuesim_proto::{Drawing, DrawingShape, Outcome};
use std::collections::BTreeMap;

/// The name under which an agent is told that a drawing was left out, after all its commands.
const DRAW: &str = "draw";

/// Each agent is told of its first fault only, and agent 0 of all strangers.
pub(crate) fn accept(team: &mut TeamSeat, cycle: u32, mut drawings: Vec<Drawing>) -> Vec<Drawing> {
    drawings.sort_by_key(|drawing| drawing.agent);
    let (mut sheet, mut faults) = (Sheet::default(), BTreeMap::new());
    drawings.retain(|drawing @ &Drawing { agent, .. }| {
        if !team.has(agent) {
            faults.entry(0).or_insert_with(|| format!("{agent} is not an agent of this team"));
            return false;
        }
        if sheet.agent != agent {
            sheet = Sheet { agent, ..Sheet::default() };
        }
        let verdict = check(drawing).and_then(|()| sheet.add(drawing));
        verdict.map_err(|fault| _ = faults.entry(agent).or_insert(fault)).is_ok()
    });
    for (agent, fault) in faults {
        let (command, sequence) = (DRAW.into(), u32::MAX);
        team.refuse(Outcome { cycle, agent, sequence, command, ..Outcome::refused(fault) }, None);
    }
    drawings
}

/// What one agent has drawn so far in this cycle.
#[derive(Default)]
struct Sheet {
    agent: u32,
    drawings: usize,
    points: usize,
}

impl Sheet {
    fn add(&mut self, drawing: &Drawing) -> Result<(), String> {
        let (drawings, points) = (self.drawings + 1, self.points + drawing.points.len() / 2);
        let (most_drawings, most_points) = (Drawing::MAX_PER_AGENT, Drawing::MAX_POINTS_PER_AGENT);
        if drawings > most_drawings || points > most_points {
            return Err(format!(
                "an agent may make {most_drawings} drawings in a cycle, with {most_points} points in all"
            ));
        }
        (self.drawings, self.points) = (drawings, points);
        Ok(())
    }
}

fn check(drawing: &Drawing) -> Result<(), String> {
    let (numbers, most_bytes) = (drawing.points.len(), Drawing::MAX_TEXT_BYTES);
    let not_finite = drawing.points.iter().find(|number| !number.is_finite());
    Err(match (drawing.shape(), not_finite) {
        (DrawingShape::Unspecified, _) => "a drawing is a dot, a line or a note".into(),
        (_, Some(number)) => format!("a drawing's points hold {number}"),
        (DrawingShape::Line, _) if numbers < 4 || numbers % 2 == 1 => {
            "a line takes x and y of two or more points".into()
        }
        (DrawingShape::Dot | DrawingShape::Note, _) if numbers != 2 => {
            "a dot or a note takes x and y of one point".into()
        }
        (DrawingShape::Dot | DrawingShape::Line, _) if !drawing.text.is_empty() => {
            "only a note has text".into()
        }
        _ if drawing.text.len() > most_bytes => format!("a note may have {most_bytes} bytes"),
        _ if drawing.colour > Some(0xff_ff_ff) => "a colour is 0xRRGGBB".into(),
        _ => return Ok(()),
    })
}
