#include "Textures.h"

#include <algorithm>
#include <functional>
#include <locale>
#include <sstream>
#include <vector>

#include "base/CCDirector.h"
#include "base/ccUtils.h"
#include "platform/CCImage.h"
#include "renderer/CCTextureCache.h"
#include "report.h"

namespace marionet {
namespace detail {
namespace {

using cocos2d::SpriteFrame;
using cocos2d::Texture2D;

cocos2d::TextureCache &textureCache() { return *cocos2d::Director::getInstance()->getTextureCache(); }

Sampling samplingOf(const Texture2D &texture, bool isPremultiplied) {
    if (texture.getAlphaTexture()) return isPremultiplied ? Sampling::MaskedPremultiplied : Sampling::Masked;
    return isPremultiplied || texture.hasPremultipliedAlpha() ? Sampling::Premultiplied : Sampling::Straight;
}

mn_alpha alphaOf(Sampling sampling) {
    switch (sampling) {
        case Sampling::Straight: return MN_ALPHA_STRAIGHT;
        case Sampling::Masked: return MN_ALPHA_MULTIPLY_AFTER_FILTER;
        default: return MN_ALPHA_PREMULTIPLIED;
    }
}

// Marionet asks only that this is not 0: pages are looked up by its own ids, which cannot clash with a game's.
uint64_t hostId(const Texture2D *texture) { return reinterpret_cast<uintptr_t>(texture); }

mn_region regionOf(const SpriteFrame &frame) {
    const cocos2d::Rect &rect = frame.getRectInPixels();
    const cocos2d::Size &whole = frame.getOriginalSizeInPixels();
    const cocos2d::Vec2 &offset = frame.getOffsetInPixels();
    auto region = sized<mn_region>();
    region.rect = {rect.origin.x, rect.origin.y, rect.size.width, rect.size.height};
    region.turn = frame.isRotated() ? MN_TURN_CLOCKWISE : MN_TURN_NONE;
    region.trim = {(whole.width - rect.size.width) / 2 + offset.x, (whole.height - rect.size.height) / 2 - offset.y};
    region.source_size = {whole.width, whole.height};
    region.has_anchor = frame.hasAnchorPoint();
    if (region.has_anchor) region.anchor = {frame.getAnchorPoint().x, frame.getAnchorPoint().y};
    return region;
}

// An mn_region cannot hold a polygon, but an atlas can. This one has the frame "frame" on the page "page.png".
std::string atlasOfPolygon(const SpriteFrame &frame, const Texture2D &texture) {
    const mn_region region = regionOf(frame);
    const auto &mesh = frame.getPolygonInfo().triangles;
    // SpriteFrameCache counts each vertex twice, and leaves the second half unset.
    const int cornerCount =
        mesh.indexCount > 0 ? *std::max_element(mesh.indices, mesh.indices + mesh.indexCount) + 1 : 0;
    const float pixelsPerPoint = CC_CONTENT_SCALE_FACTOR();
    std::ostringstream json;
    json.imbue(std::locale::classic());
    const auto list = [&json](const char *key, int count, const std::function<void(int)> &item) {
        json << ",\"" << key << "\":[";
        for (int index = 0; index < count; ++index) {
            json << (index > 0 ? "," : "");
            item(index);
        }
        json << ']';
    };
    const auto box = [&json](const char *key, float x, float y, float width, float height) {
        json << ",\"" << key << "\":{\"x\":" << x << ",\"y\":" << y << ",\"w\":" << width << ",\"h\":" << height << '}';
    };
    json << R"({"meta":{"image":"page.png"},"frames":{"frame":{"trimmed":true,"rotated":)";
    json << (frame.isRotated() ? "true" : "false");
    box("frame", region.rect.x, region.rect.y, region.rect.width, region.rect.height);
    box("spriteSourceSize", region.trim.x, region.trim.y, region.rect.width, region.rect.height);
    box("sourceSize", 0, 0, region.source_size.x, region.source_size.y);
    if (region.has_anchor) json << R"(,"pivot":{"x":)" << region.anchor.x << R"(,"y":)" << 1 - region.anchor.y << '}';
    list("vertices", cornerCount, [&](int index) {
        const cocos2d::Vec3 &corner = mesh.verts[index].vertices;
        json << corner.x * pixelsPerPoint << ',' << region.source_size.y - corner.y * pixelsPerPoint;
    });
    list("verticesUV", cornerCount, [&](int index) {
        const cocos2d::Tex2F &place = mesh.verts[index].texCoords;
        json << place.u * texture.getPixelsWide() << ',' << place.v * texture.getPixelsHigh();
    });
    list("triangles", mesh.indexCount, [&](int index) { json << mesh.indices[index]; });
    json << "}}}";
    return json.str();
}

void cutPolygon(const std::string &atlas, mn_frame page, Frame &cut) {
    Assets assets;
    const auto *bytes = reinterpret_cast<const uint8_t *>(atlas.data());
    if (worked(mn_assets_new(nullptr, assets.put())) && worked(mn_assets_add_texture(assets, "page.png", page)) &&
        worked(mn_assets_add_file(assets, "SpriteFrame", bytes, atlas.size()))) {
        worked(mn_assets_picture(assets, "SpriteFrame#frame", cut.put()));
    }
}

}  // namespace

Textures::Textures() { worked(mn_tracker_new(_tracker.put())); }

Frame Textures::frameOf(Texture2D *texture) {
    Frame frame;
    if (!texture || texture->getName() == 0) {
        report("the picture is null, or has no pixels");
        return frame;
    }
    const Sampling sampling = samplingOf(*texture, false);
    auto info = sized<mn_frame_info>();
    if (worked(mn_frame_from_host_texture(texture->getPath().c_str(), hostId(texture), texture->getPixelsWide(),
                                          texture->getPixelsHigh(), alphaOf(sampling), frame.put())) &&
        worked(mn_frame_get_info(frame, &info))) {
        _pages[info.texture] = {texture, sampling, false};
    }
    return frame;
}

Frame Textures::frameOf(SpriteFrame *frame) {
    Texture2D *texture = frame ? frame->getTexture() : nullptr;
    const Frame whole = frameOf(texture);
    Frame part;
    if (!frame || !whole) return part;
    if (frame->hasPolygonInfo()) {
        // The rectangles of polygons may overlap on the page.
        cutPolygon(atlasOfPolygon(*frame, *texture), whole, part);
    } else {
        const mn_region region = regionOf(*frame);
        worked(mn_frame_from_region(whole, &region, part.put()));
    }
    return part;
}

bool Textures::bind(uint64_t page, Texture2D *texture, bool isPremultiplied) {
    const Sampling sampling = samplingOf(*texture, isPremultiplied);
    _pages[page] = {texture, sampling, false};
    return worked(mn_texture_bind(page, hostId(texture), alphaOf(sampling)));
}

const Page *Textures::find(uint64_t id) {
    auto found = _pages.find(id);
    if (found == _pages.end()) {
        Texture2D *texture = upload(id, "marionet:" + std::to_string(id));
        const Page page{texture, texture ? samplingOf(*texture, false) : Sampling::Straight, true};
        found = _pages.emplace(id, page).first;
    }
    return found->second.texture ? &found->second : nullptr;
}

void Textures::releaseUnused() {
    auto event = sized<mn_texture_event>();
    while (worked(mn_tracker_next(_tracker, &event)) && event.kind != MN_TEXTURE_CHANGE_KIND_NONE) {
        const auto found = _pages.find(event.texture);
        if (event.kind != MN_TEXTURE_CHANGE_KIND_FREED || found == _pages.end()) continue;
        if (found->second.isUpload) textureCache().removeTexture(found->second.texture);
        _pages.erase(found);
    }
}

Texture2D *upload(uint64_t id, const std::string &key) {
    auto info = sized<mn_texture_info>();
    if (!worked(mn_texture_get_info(id, &info))) return nullptr;
    const std::string name = info.name;
    std::vector<uint8_t> rgba(size_t{4} * info.width * info.height);
    if (!worked(mn_texture_read_pixels(id, 0, rgba.data(), rgba.size(), nullptr))) return nullptr;

    cocos2d::RefPtr<cocos2d::Image> image;
    image.weakAssign(new cocos2d::Image);
    Texture2D *texture = nullptr;
    if (image->initWithRawData(rgba.data(), rgba.size(), info.width, info.height, 8,
                               info.alpha == MN_ALPHA_PREMULTIPLIED)) {
        texture = textureCache().addImage(image, key);
    }
    if (texture) {
        applyParameters(info, *texture);
    } else {
        report(name + ": the engine cannot make a texture of " + std::to_string(info.width) + " x " +
               std::to_string(info.height) + " pixels");
    }
    return texture;
}

void applyParameters(const mn_texture_info &info, Texture2D &texture) {
    // A texture that is shared with sprites keeps what the game gave it, unless the atlas asks for something.
    if (info.filter == MN_FILTER_LINEAR && !info.repeats_x && !info.repeats_y) return;
    const GLuint filter = info.filter == MN_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
    const auto isPowerOfTwo = [](int side) { return cocos2d::ccNextPOT(side) == side; };
    const bool canRepeat = isPowerOfTwo(texture.getPixelsWide()) && isPowerOfTwo(texture.getPixelsHigh());
    const auto wrap = [=](bool repeats) -> GLuint { return repeats && canRepeat ? GL_REPEAT : GL_CLAMP_TO_EDGE; };
    const Texture2D::TexParams parameters{filter, filter, wrap(info.repeats_x), wrap(info.repeats_y)};
    for (Texture2D *plane : {&texture, texture.getAlphaTexture()}) {
        if (plane) plane->setTexParameters(parameters);
    }
}

}  // namespace detail
}  // namespace marionet
