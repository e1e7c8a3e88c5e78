//! The crowd as the kernel sees it, with no kernel.

mod commands;
mod crowds;
mod repeatability;
mod scene;
mod walking;
