#pragma once

#include <functional>
#include <marionet.hpp>
#include <set>
#include <string>

#include "Textures.h"
#include "base/CCData.h"

namespace marionet {
namespace detail {

// Marionet's assets, with files from FileUtils and pictures from TextureCache and SpriteFrameCache.
//
// Only Marionet knows which pictures a file names and where to look for them. So a load that asks for one is told
// that it has not arrived, and is run again once the engine's has been supplied.
class Files {
public:
    using Load = std::function<mn_status(mn_assets)>;

    enum class Pages {
        // From the engine, if it can read them.
        Straight,
        // Marionet decodes those that the engine would premultiply a second time.
        Premultiplied,
    };

    explicit Files(Textures &textures);
    Files(const Files &) = delete;
    Files &operator=(const Files &) = delete;

    // Both log a failure. `folder` is that of the outfit's file, if it has one.
    bool loadRig(Pages pages, const Load &load);
    bool loadOutfit(const std::string &folder, const Load &load);

    void removeUnused();

private:
    // What one load has found out.
    struct Search {
        Pages pages = Pages::Straight;
        bool isOutfit = false;
        std::string folder;
        // The text of the Spine atlases that an outfit names. Their pages may be premultiplied.
        std::string spineAtlases;
        std::set<std::string> wanted, missing;
        // What has been asked of the engine, and what it had.
        std::set<std::string> triedPictures, triedFrames, pictures, frames;
        cocos2d::Data file;
    };

    bool run(const Load &load);
    mn_status read(const std::string &path, const uint8_t **bytes, size_t *length);
    bool isForEngine(const std::string &path) const;
    bool supplyPictures();
    bool supplyFrames();

    Textures &_textures;
    Search _search;
    Assets _assets;
};

// Where FileUtils finds a file, or empty. It logs nothing.
std::string fullPathOf(const std::string &path);

// All but the last part of a path, with its slash.
std::string folderOf(const std::string &path);

bool enginePremultiplies(const std::string &path);

}  // namespace detail
}  // namespace marionet
