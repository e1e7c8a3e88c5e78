//! Keeps the marks that agents leave on the ground.
