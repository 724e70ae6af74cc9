#pragma once

#include <array>
#include <vector>

#include "Textures.h"
#include "base/CCRefPtr.h"
#include "renderer/CCGLProgramState.h"

namespace marionet {
namespace detail {

// The engine's own programs wherever they will do, so that characters batch with sprites, and ours for a dark colour.
//
// A triangles command has no attribute to spare, and one uniform for each dark colour would split the batch at every
// slot. But a flat character has no use for z, and a float holds 24 bits exactly: so z carries the dark colour.
class Shaders {
public:
    // Null for a sampling that the engine has no program for.
    cocos2d::GLProgramState *stock(Sampling sampling);

    // Takes x and y to be in the world, at a z of 0.
    cocos2d::GLProgramState *twoColor(Sampling sampling);
    // Takes them to be in the space of `model`. The state is good for this frame.
    cocos2d::GLProgramState *twoColor(Sampling sampling, const cocos2d::Mat4 &model);

    void endFrame();
    void forgetLostPrograms();

private:
    struct Variant {
        cocos2d::RefPtr<cocos2d::GLProgramState> stock, flat;
        std::vector<cocos2d::RefPtr<cocos2d::GLProgramState>> placed;
        size_t placedCount = 0;
    };

    Variant &variant(Sampling sampling) { return _variants[static_cast<size_t>(sampling)]; }

    std::array<Variant, 4> _variants;
};

}  // namespace detail
}  // namespace marionet
