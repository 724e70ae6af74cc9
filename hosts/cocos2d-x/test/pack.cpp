// What `marionet pack` writes, loaded by the engine's own SpriteFrameCache, against the loose pictures.

#include "game.h"

namespace {

std::vector<std::string> filesIn(const std::string &folder, const std::string &extension) {
    std::vector<std::string> names;
    for (const std::string &path : FileUtils::getInstance()->listFiles(folder)) {
        if (FileUtils::getInstance()->getFileExtension(path) == extension)
            names.push_back(path.substr(path.rfind('/') + 1));
    }
    return names;
}

// Four at a time, on whole pixels.
Picture show(const Vector<Sprite *> &sprites) {
    for (ssize_t index = 0; index < sprites.size(); ++index) {
        sprites.at(index)->setAnchorPoint(Vec2::ZERO);
        sprites.at(index)->setPosition(10.0f + 120 * index, 5.0f + 210 * (index % 2));
        scene().addChild(sprites.at(index));
    }
    const Picture picture = screen();
    clearScene();
    return picture;
}

struct Packed {
    long pages, polygons, turned;
};

Packed checkPacking(const std::string &folder, const std::string &options) {
    if (!FileUtils::getInstance()->isDirectoryExist("loose")) runProgram("unpack props.plist -o loose");
    runProgram("pack loose -o " + folder + "/sheet.plist " + options);
    SpriteFrameCache &cache = *SpriteFrameCache::getInstance();
    Packed packed{};
    for (const std::string &plist : filesIn(folder, ".plist")) {
        cache.addSpriteFramesWithFile(folder + "/" + plist);
        ++packed.pages;
    }
    const std::vector<std::string> names = filesIn("loose", ".png");
    CHECK(names.size() > 10);
    for (size_t first = 0; first < names.size(); first += 4) {
        Vector<Sprite *> loose, framed;
        for (size_t index = first; index < first + 4; ++index) {
            const std::string &name = names[index % names.size()];
            SpriteFrame *frame = cache.getSpriteFrameByName(name);
            CHECK(frame);
            packed.polygons += frame->hasPolygonInfo();
            packed.turned += frame->isRotated();
            loose.pushBack(Sprite::create("loose/" + name));
            framed.pushBack(Sprite::createWithSpriteFrame(frame));
            CHECK(framed.back()->getContentSize().equals(loose.back()->getContentSize()));
        }
        ALIKE(show(framed), show(loose), {1, 0});
    }
    return packed;
}

}  // namespace

TEST(packedQuadsLookAsTheLoosePictures) {
    const Packed packed = checkPacking("quads", "");
    CHECK(packed.pages == 1 && packed.polygons == 0 && packed.turned > 0);
}

TEST(packedPolygonsLookAsTheLoosePictures) {
    const Packed packed = checkPacking("polygons", "--polygons");
    CHECK(packed.polygons > 10 && packed.turned > 0);
}

TEST(packedPagesLookAsTheLoosePictures) { CHECK(checkPacking("pages", "--max-size 512").pages > 1); }

TEST(packedPolygonPagesLookAsTheLoosePictures) {
    const Packed packed =
        checkPacking("polygon-pages", "--polygons --max-size 512 --power-of-two --extrude 1 --trim-margin 1");
    CHECK(packed.pages > 1 && packed.polygons > 10);
}
