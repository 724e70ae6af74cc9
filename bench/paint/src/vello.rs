//! The sprite workload in `vello_cpu`, with its fast 8-bit pipeline and the best SIMD level that it finds.

use std::sync::Arc;

use bench_paint::{SIDE, Sprites, view};
use marionet_core::Color;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{ImageQuality, ImageSampler};
use vello_cpu::{
    Image, ImageSource, Pixmap, RasterizerSettings, RenderContext, RenderMode, RenderSettings, Resources,
    TargetInit, Tint, TintMode, color,
};

pub(crate) struct Vello<'a> {
    sprites: &'a Sprites,
    image: Image,
    context: RenderContext,
    resources: Resources,
    target: Pixmap,
}

impl<'a> Vello<'a> {
    pub(crate) fn new(sprites: &'a Sprites) -> Self {
        let (data, canvas) = (sprites.texture.data(), view().pixel_size());
        let mut page = Pixmap::new(data.size().x as u16, data.size().y as u16);
        page.data_as_u8_slice_mut().copy_from_slice(data.levels()[0].as_bytes());
        let sampler = ImageSampler::default().with_quality(ImageQuality::Medium);
        let (width, height) = (canvas.x as u16, canvas.y as u16);
        let one_thread = RenderSettings { num_threads: 0, ..RenderSettings::default() };
        Self {
            sprites,
            image: Image { image: ImageSource::Pixmap(Arc::new(page)), sampler },
            context: RenderContext::new_with(width, height, one_thread),
            resources: Resources::new(),
            target: Pixmap::new(width, height),
        }
    }

    pub(crate) fn paint(&mut self) {
        self.paint_with(None);
    }

    pub(crate) fn paint_with_hard_edges(&mut self) -> &[u8] {
        self.paint_with(Some(127));
        self.target.data_as_u8_slice()
    }

    fn paint_with(&mut self, aliasing_threshold: Option<u8>) {
        let (view, context) = (view(), &mut self.context);
        context.reset();
        context.set_aliasing_threshold(aliasing_threshold);
        context.set_paint(self.image.clone());
        for sprite in &self.sprites.sprites {
            let (min, max) = (sprite.source.min.as_dvec2(), sprite.source.max.as_dvec2());
            let source = Rect::new(min.x, min.y, max.x, max.y);
            let scale = f64::from(SIDE) / (max - min);
            let center = view.scene_to_pixels().transform_point2(sprite.center).as_dvec2();
            let placed = Affine::translate(-source.center().to_vec2())
                .then_scale_non_uniform(scale.x, scale.y)
                .then_rotate(-f64::from(sprite.angle))
                .then_translate((center.x, center.y).into());
            context.set_transform(placed);
            let tint = Tint { color: to_vello(sprite.tint), mode: TintMode::Multiply };
            context.set_tint((sprite.tint != Color::WHITE).then_some(tint));
            context.fill_rect(&source);
        }
        context.flush();
        let settings = RasterizerSettings {
            render_mode: RenderMode::OptimizeSpeed,
            target_init: TargetInit::Clear(to_vello(view.background())),
            ..RasterizerSettings::default()
        };
        context.render_with(&mut self.target, &mut self.resources, settings);
    }
}

fn to_vello(Color { r, g, b, a }: Color) -> color::AlphaColor<color::Srgb> {
    color::AlphaColor::from_rgba8(r, g, b, a)
}
