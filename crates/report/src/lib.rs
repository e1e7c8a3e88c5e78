//! A run as one HTML file, for somebody who has never seen rescuesim.
