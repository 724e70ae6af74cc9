//! Asset caches, the node tree, sprites and scene files for Marionet.
