//! The plain painter that tests hold the fast one against: one pixel at a time, in floating point.

use glam::{DVec2, DVec4, Vec4Swizzles};
use marionet_core::{
    AlphaMode, Blend, BlendFactor, Canvas, Color, DrawList, Filter, Image, Limits, PixelRect, Result,
    Sampling, TextureData, Vertex,
};

use crate::rules::{self, NEAREST_BIAS, Projection};

/// Paints slowly, by the definition of each step.
pub fn paint_reference(list: &DrawList) -> Result<Canvas> {
    let view = list.view();
    let size = view.pixel_size();
    Limits::default().check_canvas(size.x, size.y)?;
    let mut canvas = Image::filled(size.x, size.y, view.background());
    let (projection, alpha_rule) = (Projection::new(view), list.alpha_rule());
    for run in list.runs() {
        let state = run.state();
        let data = state.texture.map(rules::texels_of).transpose()?;
        let pen = Pen {
            texture: data.as_deref().zip(state.texture.map(|texture| texture.sampling())),
            color_blend: state.blend,
            alpha_blend: state.blend.for_alpha(alpha_rule),
            clip: rules::clip(view, state.scissor),
        };
        for indices in list.indices()[run.indices()].as_chunks::<3>().0 {
            let corners = indices.map(|index| list.vertices()[index as usize]);
            if let Some(triangle) = Triangle::new(corners, &projection) {
                pen.paint(&triangle, &mut canvas);
            }
        }
    }
    Ok(Canvas::from_painted(canvas, view.background()))
}

/// A triangle that winds clockwise as seen on the canvas.
struct Triangle {
    corners: [Vertex; 3],
    places: [DVec2; 3],
    double_area: f64,
}

impl Triangle {
    fn new(mut corners: [Vertex; 3], projection: &Projection) -> Option<Self> {
        let [a, b, c] = corners.map(|corner| projection.place(&corner));
        let double_area = (b - a).perp_dot(c - a);
        if double_area < 0.0 {
            corners.swap(1, 2);
        }
        let places = corners.map(|corner| projection.place(&corner));
        double_area.is_normal().then_some(Self { corners, places, double_area: double_area.abs() })
    }

    /// The edge that faces each corner, as a start and a direction.
    fn edges(&self) -> [(DVec2, DVec2); 3] {
        let [a, b, c] = self.places;
        [(b, c - b), (c, a - c), (a, b - a)]
    }

    /// How much each corner counts at `point`.
    fn weights(&self, point: DVec2) -> [f64; 3] {
        self.edges().map(|(start, along)| along.perp_dot(point - start) / self.double_area)
    }

    fn covers(&self, point: DVec2) -> bool {
        self.edges().into_iter().zip(self.weights(point)).all(|((_, along), weight)| {
            let is_left_or_bottom = along.y < 0.0 || (along.y == 0.0 && along.x < 0.0);
            weight > 0.0 || (weight == 0.0 && is_left_or_bottom)
        })
    }

    fn uv(&self, point: DVec2) -> DVec2 {
        self.corners.iter().zip(self.weights(point)).map(|(corner, weight)| rules::uv(corner) * weight).sum()
    }

    fn color(&self, point: DVec2, which: fn(&Vertex) -> Color) -> DVec4 {
        self.corners
            .iter()
            .zip(self.weights(point))
            .map(|(corner, weight)| unit(which(corner)) * weight)
            .sum()
    }
}

/// A run's state.
struct Pen<'a> {
    texture: Option<(&'a TextureData, Sampling)>,
    color_blend: Blend,
    alpha_blend: Blend,
    clip: PixelRect,
}

impl Pen<'_> {
    fn paint(&self, triangle: &Triangle, canvas: &mut Image) {
        let [a, b, c] = triangle.places;
        let (min, max) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().as_uvec2());
        let clip = self.clip;
        for y in min.y.max(clip.y)..max.y.min(clip.y + clip.height) {
            for x in min.x.max(clip.x)..max.x.min(clip.x + clip.width) {
                let center = DVec2::new(x.into(), y.into()) + 0.5;
                if triangle.covers(center) {
                    let pixel = &mut canvas.row_mut(y)[x as usize];
                    *pixel = self.blend(self.fragment(triangle, center), unit(*pixel));
                }
            }
        }
    }

    fn fragment(&self, triangle: &Triangle, point: DVec2) -> DVec4 {
        let sample = self.texture.map_or(DVec4::ONE, |(data, sampling)| {
            let uv = triangle.uv(point);
            let [across, down] = [DVec2::X, DVec2::Y].map(|step| triangle.uv(point + step) - uv);
            let sample = filter(&data.levels()[rules::mip_level(data, across, down)], sampling, uv);
            match data.alpha_mode() {
                AlphaMode::MultiplyAfterFilter => (sample.xyz() * sample.w).extend(sample.w),
                _ => sample,
            }
        });
        let light = triangle.color(point, |corner| corner.color);
        let dark = triangle.color(point, |corner| corner.dark);
        let white = 1.0 + (sample.w - 1.0) * dark.w;
        (sample * light + ((white - sample.xyz()) * dark.xyz()).extend(0.0)).clamp(DVec4::ZERO, DVec4::ONE)
    }

    fn blend(&self, fragment: DVec4, canvas: DVec4) -> Color {
        let [color, alpha] = [self.color_blend, self.alpha_blend].map(|blend| {
            fragment * factor(blend.src, fragment, canvas) + canvas * factor(blend.dst, fragment, canvas)
        });
        color.with_w(alpha.w).to_array().map(|channel| (channel * 255.0 + 0.5) as u8).into()
    }
}

fn unit(color: Color) -> DVec4 {
    DVec4::from_array(color.to_array().map(f64::from)) / 255.0
}

fn filter(image: &Image, sampling: Sampling, uv: DVec2) -> DVec4 {
    let texel = |place: DVec2| {
        let x = wrap(place.x, image.width(), sampling.repeat_x);
        unit(image.row(wrap(place.y, image.height(), sampling.repeat_y))[x as usize])
    };
    let place = uv * DVec2::new(image.width().into(), image.height().into());
    if sampling.filter == Filter::Nearest {
        return texel((place + NEAREST_BIAS).floor());
    }
    let corner = (place - 0.5).floor();
    let weight = place - 0.5 - corner;
    let row = |left: DVec2| texel(left).lerp(texel(left + DVec2::X), weight.x);
    row(corner).lerp(row(corner + DVec2::Y), weight.y)
}

fn wrap(index: f64, size: u32, repeat: bool) -> u32 {
    (if repeat { index.rem_euclid(size.into()) } else { index } as u32).min(size - 1)
}

fn factor(factor: BlendFactor, fragment: DVec4, canvas: DVec4) -> DVec4 {
    match factor {
        BlendFactor::One => DVec4::ONE,
        BlendFactor::SrcColor => fragment,
        BlendFactor::OneMinusSrcColor => 1.0 - fragment,
        BlendFactor::SrcAlpha => fragment.wwww(),
        BlendFactor::OneMinusSrcAlpha => 1.0 - fragment.wwww(),
        BlendFactor::DstColor => canvas,
        BlendFactor::OneMinusDstColor => 1.0 - canvas,
        BlendFactor::DstAlpha => canvas.wwww(),
        BlendFactor::OneMinusDstAlpha => 1.0 - canvas.wwww(),
        BlendFactor::SrcAlphaSaturate => DVec4::splat(fragment.w.min(1.0 - canvas.w)).with_w(1.0),
        _ => DVec4::ZERO,
    }
}
