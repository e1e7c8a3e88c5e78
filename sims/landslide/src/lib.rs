//! Earth, rock or snow that slides over the terrain.
