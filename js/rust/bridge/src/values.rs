//! Arguments as the core's types.

use std::str::FromStr;

use marionet::glam::{Affine2, Vec2};
use marionet::{Blend, BlendFactor, Color, Error, Limits, Rect, Result, View};

use crate::argument::Argument;

impl Argument<'_> {
    pub(crate) fn number(self) -> Result<f32> {
        self.wide().map(|number| number as f32)
    }

    /// A size, a limit or a budget.
    pub(crate) fn amount(self) -> Result<f64> {
        Some(self.wide()?).filter(|&amount| amount >= 0.0).ok_or_else(|| self.expected("0 or more"))
    }

    /// `range` says what a `T` holds.
    pub(crate) fn whole<T: TryFrom<i64>>(self, range: &str) -> Result<T> {
        let number = self.wide()?;
        let whole = T::try_from(number as i64).ok().filter(|_| number as i64 as f64 == number);
        whole.ok_or_else(|| self.expected(&format!("a whole number{range}")))
    }

    pub(crate) fn count(self) -> Result<u32> {
        self.whole(", 0 or more")
    }

    pub(crate) fn byte(self) -> Result<u8> {
        self.whole(" from 0 to 255")
    }

    pub(crate) fn numbers<const N: usize>(self) -> Result<[f32; N]> {
        let wrong = || self.expected(&format!("a list of {N} numbers"));
        let numbers = self.items().map_err(|_| wrong())?.map(Self::number).collect::<Result<Vec<_>>>()?;
        numbers.try_into().map_err(|_| wrong())
    }

    pub(crate) fn pair(self) -> Result<Vec2> {
        self.numbers().map(Vec2::from)
    }

    /// One number for both axes, or one for each.
    pub(crate) fn scale(self) -> Result<Vec2> {
        if self.is_list() { self.pair() } else { self.number().map(Vec2::splat) }
    }

    pub(crate) fn rect(self) -> Result<Rect> {
        self.numbers().map(|[x, y, width, height]| Rect::new(x, y, width, height))
    }

    pub(crate) fn parse<T: FromStr<Err = Error>>(self) -> Result<T> {
        self.check(self.text()?.parse())
    }

    /// What this string stands for among `words`, whatever its letter case.
    pub(crate) fn word<T: Copy>(self, words: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let words: Vec<_> = words.iter().map(|(word, _)| *word).collect();
            self.expected(&format!("one of {}", words.join(", ")))
        })
    }

    /// Three or four bytes, or text such as `#ff8800`.
    pub(crate) fn color(self) -> Result<Color> {
        if !self.is_list() {
            return self.parse();
        }
        match self.items()?.map(Self::byte).collect::<Result<Vec<_>>>()?[..] {
            [r, g, b] => Ok(Color::rgb(r, g, b)),
            [r, g, b, a] => Ok(Color::rgba(r, g, b, a)),
            _ => Err(self.expected("3 or 4 whole numbers from 0 to 255")),
        }
    }

    /// A preset's name, or two factors.
    pub(crate) fn blend(self) -> Result<Blend> {
        if !self.is_list() {
            return self.parse();
        }
        match self.items()?.map(Self::parse).collect::<Result<Vec<_>>>()?[..] {
            [_, BlendFactor::SrcAlphaSaturate] => {
                Err(self.blame(Error::invalid_argument("src_alpha_saturate is a source factor only")))
            }
            [src, dst] => Ok(Blend::new(src, dst)),
            _ => Err(self.expected("a preset or two blend factors")),
        }
    }

    pub(crate) fn limits(self) -> Result<Limits> {
        let known = [
            "textureSide",
            "texturePixels",
            "canvasSide",
            "canvasPixels",
            "unpackedBytes",
            "memoryBytes",
            "count",
            "nesting",
            "animationSeconds",
        ];
        let mut limits = Limits::default();
        for member in self.members(&known)? {
            let most = member.amount()?;
            match member.key() {
                "textureSide" => limits.texture_side = most as u32,
                "texturePixels" => limits.texture_pixels = most as u64,
                "canvasSide" => limits.canvas_side = most as u32,
                "canvasPixels" => limits.canvas_pixels = most as u64,
                "unpackedBytes" => limits.unpacked_bytes = most as u64,
                "memoryBytes" => limits.memory_bytes = most as u64,
                "count" => limits.count = most as usize,
                "nesting" => limits.nesting = most as usize,
                _ => limits.animation_seconds = most,
            }
        }
        Ok(limits)
    }

    pub(crate) fn view(self) -> Result<View> {
        let known = ["width", "height", "pixelRatio", "background", "camera", "center", "zoom", "fit"];
        let members = self.members(&known)?;
        let side = |key| self.require(key)?.amount().map(|points| points.round() as u32);
        let mut view = View::new(side("width")?, side("height")?);
        for member in members.filter(|member| !member.is_null()) {
            view = match member.key() {
                "pixelRatio" if member.number()? <= 0.0 => return Err(member.expected("a number above 0")),
                "pixelRatio" => view.with_pixel_ratio(member.number()?),
                "background" if member.is_list() => view.with_background(member.color()?),
                "background" => view.with_background(member.color()?.premultiplied()),
                "camera" => view.with_camera(Affine2::from_cols_array(&member.numbers()?)),
                "fit" => view.fitting(member.rect()?),
                "center" | "zoom" => {
                    let center = self.get("center").map_or(Ok(view.size() / 2.0), Self::pair)?;
                    view.looking_at(center, self.get("zoom").map_or(Ok(1.0), Self::number)?)
                }
                _ => view,
            };
        }
        Ok(view)
    }
}
