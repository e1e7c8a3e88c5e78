//! Releases toxic gas and keeps each person's toxic load.
