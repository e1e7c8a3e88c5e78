//! Draws a map and what is on it as a PNG.
