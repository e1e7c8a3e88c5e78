//! Turns fires into smoke and keeps each person's smoke dose.
