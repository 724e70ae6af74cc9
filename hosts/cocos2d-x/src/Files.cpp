#include "Files.h"

#include <algorithm>
#include <initializer_list>

#include "2d/CCSpriteFrameCache.h"
#include "base/CCDirector.h"
#include "platform/CCFileUtils.h"
#include "renderer/CCTextureCache.h"
#include "report.h"

namespace marionet {
namespace detail {
namespace {

using cocos2d::FileUtils;

bool hasExtension(const std::string &path, std::initializer_list<const char *> extensions) {
    const std::string extension = FileUtils::getInstance()->getFileExtension(path);
    return std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

}  // namespace

Files::Files(Textures &textures) : _textures(textures) {
    auto callbacks = sized<mn_file_callbacks>();
    callbacks.user = this;
    callbacks.read = [](void *files, const char *path, const uint8_t **bytes, size_t *length) {
        return static_cast<Files *>(files)->read(path, bytes, length);
    };
    auto options = sized<mn_asset_options>();
    options.callbacks = &callbacks;
    options.trust_page_paths = true;
    worked(mn_assets_new(&options, _assets.put()));
}

bool Files::loadRig(Pages pages, const Load &load) {
    _search.pages = pages;
    return run(load);
}

bool Files::loadOutfit(const std::string &folder, const Load &load) {
    _search.isOutfit = true;
    _search.folder = folder;
    return run(load);
}

void Files::removeUnused() { worked(mn_assets_remove_unused(_assets)); }

bool Files::run(const Load &load) {
    mn_status status = MN_STATUS_OK;
    std::string failure;
    do {
        status = load(_assets);
        failure = mn_error_message();
    } while (status != MN_STATUS_OK && (supplyPictures() || (status == MN_STATUS_NOT_FOUND && supplyFrames())));
    if (status != MN_STATUS_OK) report(failure);

    mn_text_list warnings{};
    worked(mn_assets_take_warnings(_assets, &warnings));
    for (const std::string &warning : strings(warnings)) report(warning);
    // The engine's caches decide what stays loaded.
    for (const std::string &path : _search.pictures) worked(mn_assets_remove_texture(_assets, path.c_str(), nullptr));
    for (const std::string &name : _search.frames) worked(mn_assets_remove_frame(_assets, name.c_str(), nullptr));
    _search = Search();
    return status == MN_STATUS_OK;
}

mn_status Files::read(const std::string &path, const uint8_t **bytes, size_t *length) {
    const std::string fullPath = fullPathOf(path);
    if (fullPath.empty()) {
        _search.missing.insert(path);
        return MN_STATUS_NOT_FOUND;
    }
    if (isForEngine(path)) {
        _search.wanted.insert(path);
        return MN_STATUS_PENDING;
    }
    _search.file = FileUtils::getInstance()->getDataFromFile(fullPath);
    *bytes = _search.file.getBytes();
    *length = _search.file.getSize();
    if (_search.isOutfit && path.find(".atlas") != std::string::npos) {
        _search.spineAtlases.append(*bytes, *bytes + *length);
    }
    return MN_STATUS_OK;
}

bool Files::isForEngine(const std::string &path) const {
    // What the engine could not read goes to Marionet, which has more formats, and else says what is wrong.
    if (_search.triedPictures.count(path) > 0) return false;
    if (!enginePremultiplies(path)) {
        return hasExtension(path, {".jpg", ".jpeg", ".pkm", ".pvr", ".ccz", ".gz", ".dds", ".ktx", ".tga", ".tiff"});
    }
    const std::string name = path.substr(folderOf(path).size());
    return _search.pages == Pages::Straight && _search.spineAtlases.find(name) == std::string::npos;
}

bool Files::supplyPictures() {
    const bool isWanted = !_search.wanted.empty();
    for (const std::string &path : _search.wanted) {
        _search.triedPictures.insert(path);
        cocos2d::Texture2D *texture = cocos2d::Director::getInstance()->getTextureCache()->addImage(path);
        if (texture && worked(mn_assets_add_texture(_assets, path.c_str(), _textures.frameOf(texture)))) {
            _search.pictures.insert(path);
        }
    }
    _search.wanted.clear();
    return isWanted;
}

bool Files::supplyFrames() {
    if (!_search.isOutfit) return false;
    const size_t known = _search.frames.size();
    for (const std::string &path : _search.missing) {
        const bool isBeside = path.compare(0, _search.folder.size(), _search.folder) == 0;
        const std::string name = isBeside ? path.substr(_search.folder.size()) : path;
        // The engine logs each name that it lacks, so it is not asked for what is plainly a file.
        const bool isFile = name.find('#') != std::string::npos || !fullPathOf(name).empty();
        if (isFile || !_search.triedFrames.insert(name).second) continue;
        cocos2d::SpriteFrame *frame = cocos2d::SpriteFrameCache::getInstance()->getSpriteFrameByName(name);
        if (frame && worked(mn_assets_add_frame(_assets, name.c_str(), _textures.frameOf(frame)))) {
            _search.frames.insert(name);
        }
    }
    return _search.frames.size() > known;
}

std::string fullPathOf(const std::string &path) {
    FileUtils &files = *FileUtils::getInstance();
    const bool wasLogging = files.isPopupNotify();
    files.setPopupNotify(false);
    const std::string fullPath = files.isFileExist(path) ? files.fullPathForFilename(path) : "";
    files.setPopupNotify(wasLogging);
    return fullPath;
}

std::string folderOf(const std::string &path) { return path.substr(0, path.find_last_of("/\\") + 1); }

bool enginePremultiplies(const std::string &path) { return hasExtension(path, {".png", ".webp"}); }

}  // namespace detail
}  // namespace marionet
