//! The crowd paper's kinds, ways, strategies and events, each with its switch on and off.

mod events;
mod experiments;
mod film;
mod flight;
mod hills;
mod kinds;
mod landslide;
mod shelter;
mod strategies;
mod ways;
