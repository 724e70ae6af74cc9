//! The options that say how each `--swap` is placed.

use marionet::glam::Vec2;
use marionet::{Order, Pivot, Placing};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(crate) struct PlacingArgs {
    /// Draw a swapped picture whole and unbent on a mesh, on the bone that weighs most
    #[arg(long, conflicts_with = "extend")]
    rigid: bool,
    /// Grow a mesh beyond its outline to hold a swapped picture
    #[arg(long)]
    extend: bool,
    /// The bone that a swapped picture follows
    #[arg(long, value_name = "NAME")]
    bone: Option<String>,
    /// The pixel of a swapped picture, from its top left, that lands on the bone; or `anchor` for the frame's own
    #[arg(long, value_name = "X,Y", value_parser = parse_pivot, allow_hyphen_values = true)]
    pivot: Option<Pivot>,
    /// Move a swapped picture towards the old one's right and top
    #[arg(long, value_name = "X,Y", value_parser = parse_pair, allow_hyphen_values = true)]
    offset: Option<Vec2>,
    /// Turn a swapped picture clockwise
    #[arg(long, value_name = "DEGREES", value_parser = parse_number, allow_hyphen_values = true)]
    rotation: Option<f32>,
    /// Scale a swapped picture, by K or X,Y
    #[arg(long, value_name = "K", value_parser = parse_scale, allow_hyphen_values = true)]
    swap_scale: Option<Vec2>,
    /// Draw a swapped picture just behind this slot
    #[arg(long, value_name = "SLOT", conflicts_with = "after")]
    before: Option<String>,
    /// Draw a swapped picture just in front of this slot
    #[arg(long, value_name = "SLOT")]
    after: Option<String>,
}

fn parse_number(text: &str) -> Result<f32, &'static str> {
    text.trim().parse().ok().filter(|number: &f32| number.is_finite()).ok_or("write a number, as in -12.5")
}

fn parse_pair(text: &str) -> Result<Vec2, &'static str> {
    let pair = text.split_once(',').and_then(|(x, y)| parse_number(x).ok().zip(parse_number(y).ok()));
    pair.map(Vec2::from).ok_or("write X,Y, as in 12,-40")
}

fn parse_scale(text: &str) -> Result<Vec2, &'static str> {
    if text.contains(',') { parse_pair(text) } else { parse_number(text).map(Vec2::splat) }
}

fn parse_pivot(text: &str) -> Result<Pivot, &'static str> {
    if text.eq_ignore_ascii_case("anchor") { Ok(Pivot::Anchor) } else { parse_pair(text).map(Pivot::At) }
}

impl PlacingArgs {
    pub(crate) fn placing(&self) -> Placing {
        let mut placing = Placing::default();
        (placing.rigid, placing.extend, placing.pivot) = (self.rigid, self.extend, self.pivot);
        placing.bone.clone_from(&self.bone);
        placing.offset = self.offset.unwrap_or(placing.offset);
        placing.rotation = self.rotation.unwrap_or(placing.rotation);
        placing.scale = self.swap_scale.unwrap_or(placing.scale);
        placing.order = self.before.clone().map(Order::Before).or(self.after.clone().map(Order::After));
        placing
    }

    /// The flags that were given.
    pub(crate) fn given(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--rigid", self.rigid),
            ("--extend", self.extend),
            ("--bone", self.bone.is_some()),
            ("--pivot", self.pivot.is_some()),
            ("--offset", self.offset.is_some()),
            ("--rotation", self.rotation.is_some()),
            ("--swap-scale", self.swap_scale.is_some()),
            ("--before", self.before.is_some()),
            ("--after", self.after.is_some()),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag))
    }
}
