//! Tracing, judged only by the triangles that come out.

mod contract;
mod random;
mod shapes;
