//! 2D sprites and skeletal characters: Cocos2d-x atlases and Spine 3.6 to 4.3, with run-time dress-up.
