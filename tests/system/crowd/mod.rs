//! The crowd paper's kinds, ways, strategies and events, each with its switch on and off.

mod events;
mod film;
mod flight;
mod kinds;
mod landslide;
mod shelter;
mod strategies;
mod ways;
