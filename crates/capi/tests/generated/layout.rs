//! Where C puts a struct's fields, with pointers of 4 bytes and of 8.

use crate::model::{Api, Kind};

/// A number of bytes for each width of pointer.
#[derive(Clone, Copy)]
pub(crate) struct Bytes([usize; 2]);

/// As TypeScript.
impl std::fmt::Display for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [narrow, wide] = self.0;
        if narrow == wide { write!(f, "{narrow}") } else { write!(f, "(m.isWide ? {wide} : {narrow})") }
    }
}

impl Api {
    pub(crate) fn size(&self, kind: &Kind) -> Bytes {
        Bytes([4, 8].map(|pointer| self.measure(kind, pointer).0))
    }

    pub(crate) fn offsets(&self, name: &str) -> Vec<Bytes> {
        let [narrow, wide] = [4, 8].map(|pointer| self.place(name, pointer).0);
        narrow.into_iter().zip(wide).map(|(narrow, wide)| Bytes([narrow, wide])).collect()
    }

    /// The size and the alignment.
    fn measure(&self, kind: &Kind, pointer: usize) -> (usize, usize) {
        let size = match kind {
            Kind::Struct(name) => return self.place(name, pointer).1,
            Kind::Number(name) => name[1..].parse().map_or(pointer, |bits: usize| bits / 8),
            Kind::Flag => 1,
            Kind::Handle | Kind::Enum(_) => 4,
            Kind::Text | Kind::Pointer(..) | Kind::Opaque => pointer,
        };
        (size, size)
    }

    fn place(&self, name: &str, pointer: usize) -> (Vec<usize>, (usize, usize)) {
        let (mut offsets, mut end, mut widest) = (Vec::new(), 0usize, 1);
        for field in &self.structs[name] {
            let (size, alignment) = self.measure(&field.kind, pointer);
            offsets.push(end.next_multiple_of(alignment));
            (end, widest) = (end.next_multiple_of(alignment) + size, widest.max(alignment));
        }
        (offsets, (end.next_multiple_of(widest), widest))
    }
}
