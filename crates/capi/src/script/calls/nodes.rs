//! What a game reads of a node in every frame.

use crate::calls::nodes::NodeHandle;
use crate::calls::prelude::*;

/// One number of an `mn_node_info`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum NodeNumber {
    X,
    Y,
    Rotation,
    ScaleX,
    ScaleY,
    Opacity,
    Z,
    Visible,
}

/// Reads one, with no object made for the rest.
pub extern "C" fn mn_script_node_number(
    node: NodeHandle,
    which: Code<NodeNumber>,
    number: Out<f64>,
) -> Status {
    call(|| {
        const READERS: &[fn(mn::NodeRef<'_>) -> f64] = &[
            |node| node.position().x.into(),
            |node| node.position().y.into(),
            |node| node.rotation().into(),
            |node| node.scale().x.into(),
            |node| node.scale().y.into(),
            |node| node.opacity().into(),
            |node| node.z().into(),
            |node| u8::from(node.is_visible()).into(),
        ];
        node.read(|node| number.set(which.pick("number", READERS)?(node)))
    })
}
