//! Blend functions, and what they do to the canvas's alpha.

/// What a colour is multiplied by in a blend. These are OpenGL's factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendFactor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The fragment's colour.
    SrcColor,
    /// 1 − the fragment's colour.
    OneMinusSrcColor,
    /// The fragment's alpha.
    SrcAlpha,
    /// 1 − the fragment's alpha.
    OneMinusSrcAlpha,
    /// The canvas's colour.
    DstColor,
    /// 1 − the canvas's colour.
    OneMinusDstColor,
    /// The canvas's alpha.
    DstAlpha,
    /// 1 − the canvas's alpha.
    OneMinusDstAlpha,
    /// `min(fragment alpha, 1 − canvas alpha)` for colour, and 1 for alpha. A source factor only.
    SrcAlphaSaturate,
}

impl BlendFactor {
    /// Every factor, in the order of declaration.
    pub const ALL: &[Self] = &[
        Self::Zero,
        Self::One,
        Self::SrcColor,
        Self::OneMinusSrcColor,
        Self::SrcAlpha,
        Self::OneMinusSrcAlpha,
        Self::DstColor,
        Self::OneMinusDstColor,
        Self::DstAlpha,
        Self::OneMinusDstAlpha,
        Self::SrcAlphaSaturate,
    ];

    /// The name in scene files and dumps, such as `one_minus_src_alpha`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Zero => "zero",
            Self::One => "one",
            Self::SrcColor => "src_color",
            Self::OneMinusSrcColor => "one_minus_src_color",
            Self::SrcAlpha => "src_alpha",
            Self::OneMinusSrcAlpha => "one_minus_src_alpha",
            Self::DstColor => "dst_color",
            Self::OneMinusDstColor => "one_minus_dst_color",
            Self::DstAlpha => "dst_alpha",
            Self::OneMinusDstAlpha => "one_minus_dst_alpha",
            Self::SrcAlphaSaturate => "src_alpha_saturate",
        }
    }
}

impl std::str::FromStr for BlendFactor {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        let all = || Self::ALL.iter().copied();
        all()
            .find(|factor| factor.name() == name)
            .ok_or_else(|| crate::Error::unknown_name("blend factor", name, all().map(Self::name)))
    }
}

/// The canvas becomes `fragment × src + canvas × dst`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    /// The fragment's factor.
    pub src: BlendFactor,
    /// The canvas's factor.
    pub dst: BlendFactor,
}

/// How a painter blends the canvas's alpha channel. A [`DrawList`](crate::DrawList) says which it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaRule {
    /// Alpha is how much of what lies behind is hidden, so glows and shades add none.
    Coverage,
    /// Alpha takes the colour's factors, as in Cocos2d-x. Needed once a blend reads the canvas's alpha.
    LikeColor,
}

impl Blend {
    /// The fragment replaces the canvas.
    pub const DISABLE: Self = Self::new(BlendFactor::One, BlendFactor::Zero);
    /// Normal blending of premultiplied colour.
    pub const PREMULTIPLIED: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
    /// Normal blending of straight colour.
    pub const STRAIGHT: Self = Self::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    /// Adds the fragment times its alpha.
    pub const ADDITIVE: Self = Self::new(BlendFactor::SrcAlpha, BlendFactor::One);

    /// A blend function from its two factors.
    pub const fn new(src: BlendFactor, dst: BlendFactor) -> Self {
        Self { src, dst }
    }

    /// The factors for the alpha channel; those of `self` are for colour.
    #[must_use]
    pub fn for_alpha(self, rule: AlphaRule) -> Self {
        use BlendFactor::{One, OneMinusSrcAlpha, SrcAlpha, Zero};
        match (rule, self.src, self.dst) {
            (AlphaRule::LikeColor, ..) => self,
            (_, One | SrcAlpha, OneMinusSrcAlpha | Zero) => Self::new(One, self.dst),
            // Erasers and masks take coverage away along with colour.
            (_, Zero, OneMinusSrcAlpha | SrcAlpha | Zero) => self,
            _ => Self::new(Zero, One),
        }
    }

    pub(crate) fn reads_canvas_alpha(self) -> bool {
        use BlendFactor::{DstAlpha, OneMinusDstAlpha, SrcAlphaSaturate};
        [self.src, self.dst]
            .iter()
            .any(|factor| matches!(factor, DstAlpha | OneMinusDstAlpha | SrcAlphaSaturate))
    }
}

/// Reads a preset's name: `disable`, `premultiplied`, `straight` or `additive`.
impl std::str::FromStr for Blend {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        const PRESETS: [(&str, Blend); 4] = [
            ("disable", Blend::DISABLE),
            ("premultiplied", Blend::PREMULTIPLIED),
            ("straight", Blend::STRAIGHT),
            ("additive", Blend::ADDITIVE),
        ];
        let preset = PRESETS.iter().find(|preset| preset.0 == name).map(|preset| preset.1);
        preset.ok_or_else(|| crate::Error::unknown_name("blend", name, PRESETS.map(|preset| preset.0)))
    }
}
