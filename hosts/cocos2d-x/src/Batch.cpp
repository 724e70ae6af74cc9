#include "Batch.h"

namespace marionet {
namespace detail {
namespace {

using cocos2d::Mat4;

// In the order of mn_blend_factor.
const GLenum BLEND_FACTORS[] = {GL_ZERO,
                                GL_ONE,
                                GL_SRC_COLOR,
                                GL_ONE_MINUS_SRC_COLOR,
                                GL_SRC_ALPHA,
                                GL_ONE_MINUS_SRC_ALPHA,
                                GL_DST_COLOR,
                                GL_ONE_MINUS_DST_COLOR,
                                GL_DST_ALPHA,
                                GL_ONE_MINUS_DST_ALPHA,
                                GL_SRC_ALPHA_SATURATE};

// Puts the dark colour in z, if it is wanted, and tells whether any is not black.
bool copyVertices(const Vertex *from, size_t count, bool wantsDark, cocos2d::V3F_C4B_T2F *to) {
    const int32_t mask = wantsDark ? -1 : 0;
    int32_t anyDark = 0;
    for (const Vertex *end = from + count; from != end; ++from, ++to) {
        const int32_t dark = (from->dark.r | from->dark.g << 8 | from->dark.b << 16) & mask;
        anyDark |= dark;
        // Field by field, since the engine's constructors are not inline.
        to->vertices.x = from->x;
        to->vertices.y = from->y;
        to->vertices.z = static_cast<float>(dark);
        to->colors.r = from->color.r;
        to->colors.g = from->color.g;
        to->colors.b = from->color.b;
        to->colors.a = from->color.a;
        to->texCoords.u = from->u;
        to->texCoords.v = from->v;
    }
    return anyDark != 0;
}

// Whether it takes the node's plane to the one where z is 0.
bool isFlat(const Mat4 &transform) { return transform.m[2] == 0 && transform.m[6] == 0 && transform.m[14] == 0; }

// The same for x and y, but with z passed through.
Mat4 keepingZ(Mat4 flat) {
    flat.m[8] = flat.m[9] = 0;
    flat.m[10] = 1;
    return flat;
}

}  // namespace

void Batch::add(const Visit &visit, const Piece &piece) {
    const cocos2d::TrianglesCommand::Triangles triangles{
        _vertices.take(piece.vertexCount), _indices.take(piece.indexCount), static_cast<int>(piece.vertexCount),
        static_cast<int>(piece.indexCount)};
    for (size_t index = 0; index < piece.indexCount; ++index) {
        triangles.indices[index] = static_cast<uint16_t>(piece.indices[index] - piece.firstVertex);
    }
    const bool isCustom =
        visit.program && visit.program->getGLProgram() != shaders.stock(Sampling::Premultiplied)->getGLProgram();
    const bool hasDark = copyVertices(piece.vertices + piece.firstVertex, piece.vertexCount,
                                      visit.hasTwoColors && !isCustom, triangles.verts);

    const Sampling sampling = piece.page.sampling;
    cocos2d::GLProgramState *program = isCustom ? visit.program : shaders.stock(sampling);
    Mat4 transform = visit.transform;
    if (hasDark || !program) {
        program = isFlat(visit.transform) ? shaders.twoColor(sampling) : shaders.twoColor(sampling, visit.transform);
        transform = isFlat(visit.transform) ? keepingZ(visit.transform) : Mat4::IDENTITY;
    }

    if (_commandCount == _commands.size()) _commands.emplace_back();
    Command &command = _commands[_commandCount++];
    command.program = program;
    const cocos2d::BlendFunc blend{BLEND_FACTORS[piece.blend.source], BLEND_FACTORS[piece.blend.destination]};
    command.triangles.init(visit.globalZ, piece.page.texture.get(), program, blend, triangles, transform, visit.flags);
    // Its depth in a 3D scene goes by where the node really is.
    command.triangles.RenderCommand::init(visit.globalZ, visit.transform, visit.flags);
    visit.renderer.addCommand(&command.triangles);
}

void Batch::endFrame() {
    for (; _commandCount > 0; --_commandCount) _commands[_commandCount - 1].program = nullptr;
    _vertices.clear();
    _indices.clear();
    shaders.endFrame();
}

}  // namespace detail
}  // namespace marionet
