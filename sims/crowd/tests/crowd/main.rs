//! The crowd as the kernel sees it, with no kernel.

mod commands;
mod crowds;
mod flight;
mod obstacles;
mod repeatability;
mod rescuers;
mod scene;
mod walking;
