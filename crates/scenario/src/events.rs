//! Whether doors, falling objects and spaces that cave in are on the map.

use crate::document::Document;
use crate::site::Site;
use crate::source::Result;
use rescuesim_settings::Settings;

pub(crate) fn place(document: &Document, settings: &mut Settings, site: &Site) -> Result<()> {
    for (index, falling) in settings.falling.iter().enumerate() {
        site.locate(falling.at.local(site.map.origin).truncate()).map_err(
            |(problem, remedy)| document.refuse(&format!("falling.{index}.at"), problem, remedy),
        )?;
    }
    Ok(())
}
