//! Rasterising the SVG sources.

use std::path::Path;

use marionet_core::{Error, Image, Result};
use resvg::{tiny_skia, usvg};

/// A rasterised source.
pub(crate) struct Picture {
    /// The path below the atlas's folder, with `/` and without `.svg`.
    pub(crate) name: String,
    pub(crate) image: Image,
}

impl Picture {
    pub(crate) fn unpremultiplied(self) -> Self {
        Self { image: self.image.unpremultiplied(), ..self }
    }
}

/// Every SVG file below `folder`, premultiplied and in order of name.
pub(crate) fn render_folder(folder: &Path) -> Result<Vec<Picture>> {
    let unreadable = |cause| Error::io(folder.display().to_string(), &cause);
    let mut pictures = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if path.is_dir() {
            let below = |picture: Picture| Picture { name: format!("{name}/{}", picture.name), ..picture };
            pictures.extend(render_folder(&path)?.into_iter().map(below));
        } else if path.extension().is_some_and(|extension| extension == "svg") {
            pictures.push(Picture { name, image: render(&path)? });
        }
    }
    pictures.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(pictures)
}

/// One file, premultiplied, at the size that its `width` and `height` ask for.
pub(crate) fn render(path: &Path) -> Result<Image> {
    let file = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|cause| Error::io(&file, &cause))?;
    let tree = usvg::Tree::from_data(&bytes, &usvg::Options::default(), &usvg::Resolvers::default())
        .map_err(|cause| Error::malformed(cause.to_string()).in_file(&file))?;
    let size = tree.size().to_int_size();
    let mut pixmap = tiny_skia::Pixmap::new(size.width(), size.height())
        .ok_or_else(|| Error::malformed("the picture is too large").in_file(&file))?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
    Image::from_rgba(size.width(), size.height(), pixmap.take())
}
