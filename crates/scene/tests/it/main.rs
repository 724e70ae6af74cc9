//! Tests of the caches, the tree, sprites and scene files, on fixtures that are made in memory.

mod caches;
mod costs;
mod dress_up;
mod fixtures;
mod frame_animations;
mod loading;
mod nodes;
mod props;
mod redrawing;
mod scene_files;
mod separate_alpha;
mod skeleton_pages;
mod sprites;
