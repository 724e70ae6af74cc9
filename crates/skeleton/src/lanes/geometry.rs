//! Vectors and matrices of the plane, in lanes.

use std::ops::{Add, Mul, Neg, Sub};

use glam::Vec2;

use super::{Lanes, Real};

#[derive(Clone, Copy)]
pub(crate) struct Vector<T> {
    pub(crate) x: T,
    pub(crate) y: T,
}

/// The x axis, then the y axis.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<L: Lanes>(pub(crate) L::Four);

#[derive(Clone, Copy)]
pub(crate) struct Affine<L: Lanes> {
    pub(crate) matrix: Matrix<L>,
    pub(crate) origin: Vector<L>,
}

impl<T: Real> Vector<T> {
    #[inline(always)]
    pub(crate) fn new(x: impl Into<T>, y: impl Into<T>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    #[inline(always)]
    pub(crate) fn splat(vector: Vec2) -> Self {
        Self::new(vector.x, vector.y)
    }

    #[inline(always)]
    pub(crate) fn select(mask: T::Mask, if_set: Self, otherwise: Self) -> Self {
        Self::new(T::select(mask, if_set.x, otherwise.x), T::select(mask, if_set.y, otherwise.y))
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> T {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub(crate) fn length(self) -> T {
        self.dot(self).sqrt()
    }

    /// A quarter turn counter-clockwise.
    #[inline(always)]
    pub(crate) fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned by the angle of the unit vector `turn`.
    #[inline(always)]
    pub(crate) fn turned(self, turn: Self) -> Self {
        Self::new(turn.x * self.x - turn.y * self.y, turn.y * self.x + turn.x * self.y)
    }

    /// As seen by someone who looks along `axis`, and scaled by its length.
    #[inline(always)]
    pub(crate) fn relative_to(self, axis: Self) -> Self {
        Self::new(axis.dot(self), axis.cross(self))
    }

    /// Each part times its own factor.
    #[inline(always)]
    pub(crate) fn scaled(self, factors: Self) -> Self {
        Self::new(self.x * factors.x, self.y * factors.y)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub(crate) fn is_not_zero(self) -> T::Mask {
        self.x.differs(0.0) | self.y.differs(0.0)
    }
}

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub(crate) fn widen(self) -> Vector<L::Double> {
        Vector::new(self.x.widen(), self.y.widen())
    }

    #[inline(always)]
    pub(crate) fn narrow(vector: Vector<L::Double>) -> Self {
        Self::new(L::narrow(vector.x), L::narrow(vector.y))
    }

    /// `[x, y, x, y]`.
    #[inline(always)]
    pub(crate) fn twice(self) -> L::Four {
        Matrix::from_axes(self, self).0
    }
}

impl<T: Real> Add for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<T: Real> Sub for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<T: Real> Mul<T> for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<T: Real> Neg for Vector<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl<L: Lanes> Matrix<L> {
    #[inline(always)]
    pub(crate) fn from_axes(x_axis: Vector<L>, y_axis: Vector<L>) -> Self {
        Self(L::pack([x_axis.x, x_axis.y, y_axis.x, y_axis.y]))
    }

    #[inline(always)]
    pub(crate) fn diagonal(scale: Vector<L>) -> Self {
        Self::from_axes(Vector::new(scale.x, 0.0), Vector::new(0.0, scale.y))
    }

    #[inline(always)]
    pub(crate) fn select(mask: L::Mask, if_set: Self, otherwise: Self) -> Self {
        Self(L::select_four(mask, if_set.0, otherwise.0))
    }

    #[inline(always)]
    pub(crate) fn axes(self) -> [Vector<L>; 2] {
        let [a, b, c, d] = L::unpack(self.0);
        [Vector::new(a, b), Vector::new(c, d)]
    }

    #[inline(always)]
    pub(crate) fn x_axis(self) -> Vector<L> {
        self.axes()[0]
    }

    #[inline(always)]
    pub(crate) fn y_axis(self) -> Vector<L> {
        self.axes()[1]
    }

    #[inline(always)]
    pub(crate) fn determinant(self) -> L {
        self.x_axis().cross(self.y_axis())
    }

    /// 1 for a matrix that keeps the sense of turning, else -1.
    #[inline(always)]
    pub(crate) fn handedness(self) -> L {
        self.sense(-1.0)
    }

    /// The same with any number for a matrix that does not.
    #[inline(always)]
    pub(crate) fn sense(self, if_mirrored: f32) -> L {
        L::select(self.determinant().above(0.0), 1.0, if_mirrored)
    }

    /// The inverse, or zero for a matrix that has none.
    #[inline(always)]
    pub(crate) fn inverse(self) -> Self {
        let ([a, b, c, d], factor) = (L::unpack(self.0), L::from(1.0).ratio(self.determinant()));
        Self(L::pack([d, -b, -c, a]) * L::pack([factor; 4]))
    }

    /// Followed by a turn through the angle of the unit vector `turn`.
    #[inline(always)]
    pub(crate) fn turned(self, turn: Vector<L>) -> Self {
        Self::from_axes(turn, turn.perp()) * self
    }

    /// Followed by a scaling along the outer axes.
    #[inline(always)]
    pub(crate) fn scaled(self, factors: Vector<L>) -> Self {
        Self(self.0 * factors.twice())
    }

    /// Each axis times its own factor.
    #[inline(always)]
    pub(crate) fn stretched(self, Vector { x, y }: Vector<L>) -> Self {
        Self(self.0 * L::pack([x, x, y, y]))
    }
}

impl<L: Lanes> Mul for Matrix<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        let ([x_axis, y_axis], [a, b, c, d]) = (self.axes(), L::unpack(inner.0));
        Self(x_axis.twice() * L::pack([a, a, c, c]) + y_axis.twice() * L::pack([b, b, d, d]))
    }
}

impl<L: Lanes> Mul<Vector<L>> for Matrix<L> {
    type Output = Vector<L>;

    #[inline(always)]
    fn mul(self, vector: Vector<L>) -> Vector<L> {
        (self * Self::from_axes(vector, vector)).x_axis()
    }
}

impl<L: Lanes> Affine<L> {
    #[inline(always)]
    pub(crate) fn select(mask: L::Mask, if_set: Self, otherwise: Self) -> Self {
        let matrix = Matrix::select(mask, if_set.matrix, otherwise.matrix);
        Self { matrix, origin: Vector::select(mask, if_set.origin, otherwise.origin) }
    }

    #[inline(always)]
    pub(crate) fn point(self, point: Vector<L>) -> Vector<L> {
        self.matrix * point + self.origin
    }

    /// Followed by a scaling along the outer axes.
    #[inline(always)]
    pub(crate) fn scaled(self, factors: Vector<L>) -> Self {
        Self { matrix: self.matrix.scaled(factors), origin: self.origin.scaled(factors) }
    }
}

impl<L: Lanes> Mul for Affine<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self { matrix: self.matrix * inner.matrix, origin: self.point(inner.origin) }
    }
}
