#pragma once

#include <marionet.hpp>
#include <string>
#include <unordered_map>

#include "2d/CCSpriteFrame.h"
#include "base/CCRefPtr.h"
#include "renderer/CCTexture2D.h"

namespace marionet {
namespace detail {

// How a shader gets a colour from a texture. A mask is the `@alpha` texture beside an ETC1 one.
enum class Sampling { Premultiplied, Straight, Masked, MaskedPremultiplied };

struct Page {
    cocos2d::RefPtr<cocos2d::Texture2D> texture;
    Sampling sampling;
    // Whether the pixels are Marionet's, and so are of no use to the engine once Marionet has dropped them.
    bool isUpload;
};

// The engine's texture for each of Marionet's, retained until that has gone.
class Textures {
public:
    Textures();

    // These log a failure, and give the null handle.
    Frame frameOf(cocos2d::Texture2D *texture);
    Frame frameOf(cocos2d::SpriteFrame *frame);

    // `isPremultiplied` is for pixels that are so although the engine does not know it.
    bool bind(uint64_t page, cocos2d::Texture2D *texture, bool isPremultiplied);

    // Null if nothing can be drawn for it, which is logged once.
    const Page *find(uint64_t id);

    // No command may be waiting to be drawn.
    void releaseUnused();

private:
    Tracker _tracker;
    std::unordered_map<uint64_t, Page> _pages;
};

// Puts Marionet's pixels in TextureCache, which also brings them back when Android has lost the context.
cocos2d::Texture2D *upload(uint64_t id, const std::string &key);

// Gives a texture the filter and the wrapping that its atlas states.
void applyParameters(const mn_texture_info &info, cocos2d::Texture2D &texture);

}  // namespace detail
}  // namespace marionet
