//! Write rescue agents: perception, a world model, path finding and the sample team.
