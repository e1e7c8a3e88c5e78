//! Turns a recording into files for other tools, in the map's own coordinates.
