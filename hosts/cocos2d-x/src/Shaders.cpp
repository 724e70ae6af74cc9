#include "Shaders.h"

#include <string>

#include "renderer/CCGLProgram.h"

namespace marionet {
namespace detail {
namespace {

using cocos2d::GLProgram;
using cocos2d::GLProgramState;

const char *const TWO_COLOR_VERTEX = R"(
attribute vec4 a_position;
attribute vec2 a_texCoord;
attribute vec4 a_color;
uniform mat4 u_model;
varying vec2 v_texCoord;
varying vec4 v_light;
varying vec3 v_dark;

void main() {
    vec3 shifted = floor(a_position.z * vec3(1.0, 0.00390625, 0.0000152587890625));
    v_dark = (shifted - 256.0 * vec3(shifted.yz, 0.0)) / 255.0;
    v_light = a_color;
    v_texCoord = a_texCoord;
    gl_Position = CC_PMatrix * (u_model * vec4(a_position.xy, 0.0, 1.0));
}
)";

const char *const TWO_COLOR_FRAGMENT = R"(
varying vec2 v_texCoord;
varying vec4 v_light;
varying vec3 v_dark;

void main() {
    vec4 texel = texture2D(CC_Texture0, v_texCoord);
#ifdef HAS_MASK
    texel.a = texture2D(CC_Texture1, v_texCoord).r;
#endif
#ifdef MULTIPLIES
    texel.rgb *= texel.a;
#endif
#ifdef IS_STRAIGHT
    float white = 1.0;
#else
    float white = texel.a;
#endif
    gl_FragColor = vec4(texel.rgb * v_light.rgb + (white - texel.rgb) * v_dark, texel.a * v_light.a);
}
)";

std::string definesFor(Sampling sampling) {
    switch (sampling) {
        case Sampling::Straight: return "IS_STRAIGHT";
        case Sampling::Masked: return "HAS_MASK;MULTIPLIES";
        case Sampling::MaskedPremultiplied: return "HAS_MASK";
        default: return "";
    }
}

}  // namespace

GLProgramState *Shaders::stock(Sampling sampling) {
    auto &state = variant(sampling).stock;
    if (!state && sampling != Sampling::MaskedPremultiplied) {
        state = GLProgramState::getOrCreateWithGLProgramName(
            sampling == Sampling::Masked ? GLProgram::SHADER_NAME_ETC1AS_POSITION_TEXTURE_COLOR_NO_MVP
                                         : GLProgram::SHADER_NAME_POSITION_TEXTURE_COLOR_NO_MVP);
    }
    return state;
}

GLProgramState *Shaders::twoColor(Sampling sampling) {
    auto &state = variant(sampling).flat;
    if (!state) {
        state = GLProgramState::create(
            GLProgram::createWithByteArrays(TWO_COLOR_VERTEX, TWO_COLOR_FRAGMENT, definesFor(sampling)));
        state->setUniformMat4("u_model", cocos2d::Mat4::IDENTITY);
    }
    return state;
}

GLProgramState *Shaders::twoColor(Sampling sampling, const cocos2d::Mat4 &model) {
    Variant &chosen = variant(sampling);
    if (chosen.placedCount == chosen.placed.size()) {
        chosen.placed.emplace_back(GLProgramState::create(twoColor(sampling)->getGLProgram()));
    }
    GLProgramState *state = chosen.placed[chosen.placedCount++];
    state->setUniformMat4("u_model", model);
    return state;
}

void Shaders::endFrame() {
    for (Variant &each : _variants) {
        // The game may empty the engine's cache, and its sprites would then have another state.
        each.stock = nullptr;
        each.placedCount = 0;
    }
}

void Shaders::forgetLostPrograms() {
    for (Variant &each : _variants) {
        // Its number may be another program's in the new context, and must not be deleted.
        if (each.flat) each.flat->getGLProgram()->reset();
        each = Variant();
    }
}

}  // namespace detail
}  // namespace marionet
