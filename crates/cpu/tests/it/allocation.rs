//! A warm painter allocates nothing.

use marionet_core::Canvas;
use marionet_cpu::CpuPainter;

use crate::options::crowd;

#[test]
fn a_second_frame_allocates_nothing() {
    let list = crowd(300, 300);
    let (mut painter, mut canvas) =
        (CpuPainter::new().with_threads(1).with_pixel_budget(1 << 30), Canvas::default());
    let mut allocations =
        || allocation_counter::measure(|| painter.paint_into(&list, &mut canvas).unwrap()).count_total;
    assert!(allocations() > 0);
    assert_eq!(allocations(), 0);
}
