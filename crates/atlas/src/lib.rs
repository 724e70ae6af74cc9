//! Reading, unpacking and packing sprite atlases for Marionet.
