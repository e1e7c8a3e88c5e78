//! Adds harm up into hit points.
