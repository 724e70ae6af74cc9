//! Real Bevy apps without a window. Those that draw need an adapter, and Mesa's software one will do.

mod drawing;
mod dress_up;
mod game;
mod loading;
mod manual;
mod memory;
mod playing;
mod sprites;
