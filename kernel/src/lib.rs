//! The cycle, sessions, perception and score.
