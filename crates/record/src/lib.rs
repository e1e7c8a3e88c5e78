//! Recordings, result files and exports.
