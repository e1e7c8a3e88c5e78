//! Reads and checks scenario files, and places their people.
