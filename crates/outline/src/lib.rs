//! Triangle meshes round the visible pixels of a picture, for Marionet.
