//! A run as one HTML file, for somebody who has never seen rescuesim. `docs/report.md` says what is in it.
//!
//! `findings` plays the recording once, and `page` writes up what it found.

mod findings;
mod page;

use anyhow::Result;
use findings::Findings;
use rescuesim_record::Replay;
use rescuesim_record::output::to_file;
use std::{io::Write, path::Path};

pub fn write(replay: &mut Replay, path: &Path) -> Result<()> {
    let recording = replay.path().to_owned();
    to_file(&recording, path, |file| {
        let findings = Findings::gather(replay)?;
        Ok(file.write_all(page::whole(replay, &findings).into_string().as_bytes())?)
    })
}
