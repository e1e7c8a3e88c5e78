//! Burns buildings down.
