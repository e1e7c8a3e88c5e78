//! The RoboCup Rescue league's map and scenario files.
