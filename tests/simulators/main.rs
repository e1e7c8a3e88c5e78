//! The laws of the simulators other than the crowd, alone and together, without a kernel.

#[macro_use]
mod rig;

mod air;
mod air_streets;
mod air_weight;
mod bodies;
mod brigades;
mod clearing;
mod collapse;
mod events;
mod fire;
mod gas;
mod gas_indoors;
mod health;
mod landslide;
mod pheromone;
mod rescue;
mod shedding;
mod smoke;
mod street;
mod tanks;
mod tanks_events;
mod warnings;
