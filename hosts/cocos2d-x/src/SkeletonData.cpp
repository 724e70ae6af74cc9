#include "marionet/SkeletonData.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "Files.h"
#include "Stage.h"
#include "base/CCDirector.h"
#include "renderer/CCTextureCache.h"
#include "report.h"

namespace marionet {
namespace detail {
namespace {

// It retains nothing. It is never destroyed, since a game's own statics may hold characters.
std::unordered_map<std::string, SkeletonData *> &loadedData() {
    static auto *loaded = new std::unordered_map<std::string, SkeletonData *>;
    return *loaded;
}

std::vector<uint64_t> pagesOf(mn_rig rig) {
    size_t count = 0;
    worked(mn_rig_get_pages(rig, nullptr, 0, &count));
    std::vector<uint64_t> pages(count);
    worked(mn_rig_get_pages(rig, pages.data(), count, nullptr));
    return pages;
}

// Loads a rig whose pages are the engine's textures, so that Marionet keeps no pixels.
class RigLoader {
public:
    RigLoader(const std::string &skeletonFile, const std::string &atlasFile, mn_page_alpha pageAlpha)
        : _skeletonFile(skeletonFile), _atlasFile(atlasFile), _pageAlpha(pageAlpha) {}

    Rig load() {
        const bool isStated = _pageAlpha == MN_PAGE_ALPHA_PREMULTIPLIED;
        Rig rig = read(false, isStated);
        if (!rig) return rig;
        const std::vector<uint64_t> pages = pagesOf(rig);
        Rig twin;
        for (size_t index = 0; index < pages.size(); ++index) {
            auto info = sized<mn_texture_info>();
            if (!worked(mn_texture_get_info(pages[index], &info))) return {};
            if (info.unbound_page < 0) {
                // The atlas does not state its size, so it has been loaded with the rig.
                if (info.host_id != 0) applyParameters(info, *_textures.find(pages[index])->texture);
                continue;
            }
            const std::string path = folderOf(_atlasFile.empty() ? _skeletonFile : _atlasFile) + info.name;
            const bool isPremultiplied = info.alpha == MN_ALPHA_PREMULTIPLIED;
            cocos2d::Texture2D *texture = fromCache(path, isPremultiplied);
            if (!texture) {
                // A full load finds pages under other names, decodes them as they are, or says what is wrong.
                if (!twin) twin = read(true, isPremultiplied);
                if (!twin || pagesOf(twin).size() != pages.size()) return twin;
                texture = fromTwin(pagesOf(twin)[index], path, isPremultiplied);
            }
            if (!texture || !_textures.bind(pages[index], texture, isPremultiplied)) return {};
            applyParameters(info, *texture);
        }
        return rig;
    }

private:
    Rig read(bool withPixels, bool isPremultiplied) {
        auto options = sized<mn_rig_options>();
        options.atlas = _atlasFile.empty() ? nullptr : _atlasFile.c_str();
        options.page_alpha = _pageAlpha;
        options.without_pixels = !withPixels;
        Rig rig;
        Files(_textures).loadRig(
            isPremultiplied ? Files::Pages::Premultiplied : Files::Pages::Straight,
            [&](mn_assets assets) { return mn_rig_load(assets, _skeletonFile.c_str(), &options, rig.put()); });
        return rig;
    }

    // Under its own path, the cache would give a sprite's texture of the file, which is premultiplied twice.
    static std::string decodedKey(const std::string &fullPath, bool isPremultiplied) {
        return fullPath + (isPremultiplied ? "#premultiplied" : "#decoded");
    }

    static cocos2d::Texture2D *fromCache(const std::string &path, bool isPremultiplied) {
        const std::string fullPath = fullPathOf(path);
        if (fullPath.empty()) return nullptr;
        cocos2d::TextureCache &cache = *cocos2d::Director::getInstance()->getTextureCache();
        cocos2d::Texture2D *decoded = cache.getTextureForKey(decodedKey(fullPath, isPremultiplied));
        return decoded || (isPremultiplied && enginePremultiplies(path)) ? decoded : cache.addImage(path);
    }

    cocos2d::Texture2D *fromTwin(uint64_t page, const std::string &path, bool isPremultiplied) {
        auto info = sized<mn_texture_info>();
        if (!worked(mn_texture_get_info(page, &info))) return nullptr;
        if (info.host_id != 0) return _textures.find(page)->texture;
        const std::string found = fullPathOf(info.name);
        return upload(page, decodedKey(found.empty() ? path : found, isPremultiplied));
    }

    const std::string &_skeletonFile;
    const std::string &_atlasFile;
    mn_page_alpha _pageAlpha;
    Textures &_textures = Stage::get().textures;
};

}  // namespace
}  // namespace detail

SkeletonData *SkeletonData::create(const std::string &skeletonFile, const std::string &atlasFile, float scale,
                                   mn_page_alpha pageAlpha) {
    if (!std::isfinite(scale) || scale <= 0) {
        detail::report(skeletonFile + ": the scale must be above 0, not " + std::to_string(scale));
        return nullptr;
    }
    // By full paths, since a hot update gives the same names other files.
    std::string key = skeletonFile + '\n' + detail::fullPathOf(skeletonFile) + '\n' + atlasFile + '\n' +
                      detail::fullPathOf(atlasFile) + '\n' + std::to_string(scale) + '\n' +
                      std::to_string(static_cast<unsigned>(pageAlpha));
    SkeletonData *data = nullptr;
    const auto found = detail::loadedData().find(key);
    if (found != detail::loadedData().end()) {
        data = found->second;
        data->retain();
    } else {
        Rig rig = detail::RigLoader(skeletonFile, atlasFile, pageAlpha).load();
        if (!rig) return nullptr;
        data = new SkeletonData(std::move(key), std::move(rig), scale);
    }
    data->autorelease();
    return data;
}

SkeletonData::SkeletonData(std::string key, Rig rig, float scale)
    : _key(std::move(key)), _rig(std::move(rig)), _scale(scale) {
    using detail::worked;
    detail::loadedData()[_key] = this;
    auto info = sized<mn_rig_info>();
    worked(mn_rig_get_info(_rig, &info));
    const std::string file = info.name;

    auto animation = sized<mn_animation_info>();
    for (uint32_t index = 0; index < info.animation_count; ++index) {
        worked(mn_rig_get_animation(_rig, index, &animation));
        _animations.push_back({keep(animation.name), static_cast<float>(animation.duration)});
    }
    auto bone = sized<mn_bone_info>();
    for (uint32_t index = 0; index < info.bone_count; ++index) {
        worked(mn_rig_get_bone(_rig, index, &bone));
        _bones.push_back({keep(bone.name), bone.length * scale, bone.parent});
    }
    auto slot = sized<mn_slot_info>();
    for (uint32_t index = 0; index < info.slot_count; ++index) {
        worked(mn_rig_get_slot(_rig, index, &slot));
        _slots.push_back({keep(slot.name), static_cast<int>(slot.bone)});
    }
    mn_text_list warnings{};
    worked(mn_rig_get_names(_rig, MN_RIG_LIST_WARNINGS, &warnings));
    for (const std::string &warning : strings(warnings)) detail::report(file + ": " + warning);
}

SkeletonData::~SkeletonData() { detail::loadedData().erase(_key); }

const AnimationData *SkeletonData::findAnimation(const std::string &name) const {
    const auto found = std::find_if(_animations.begin(), _animations.end(),
                                    [&](const AnimationData &animation) { return name == animation.name; });
    return found == _animations.end() ? nullptr : &*found;
}

const char *SkeletonData::keep(const char *name) {
    _names.emplace_back(name);
    return _names.back().c_str();
}

}  // namespace marionet
