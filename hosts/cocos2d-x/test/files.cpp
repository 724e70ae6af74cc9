// Files as games have them, and bad ones.

#include <cstdio>

#include "base/etc1.h"
#include "painter.h"

namespace {

void writeEtc1(const std::string &path, const std::vector<uint8_t> &rgb, int width, int height) {
    std::vector<uint8_t> file(ETC_PKM_HEADER_SIZE + etc1_get_encoded_data_size(width, height));
    etc1_pkm_format_header(file.data(), width, height);
    etc1_encode_image(rgb.data(), width, height, 3, 3 * width, &file[ETC_PKM_HEADER_SIZE]);
    writeFile(path, {file.begin(), file.end()});
}

// The totem's page, with its alpha in a second file.
void writeEtc1Page(const std::string &path, bool premultiplied) {
    Image page;
    Image::setPNGPremultipliedAlphaEnabled(premultiplied);
    page.initWithImageFile("totem.png");
    Image::setPNGPremultipliedAlphaEnabled(true);
    std::vector<uint8_t> color, alpha;
    for (const uint8_t *pixel = page.getData(); pixel != page.getData() + page.getDataLen(); pixel += 4) {
        color.insert(color.end(), pixel, pixel + 3);
        alpha.insert(alpha.end(), 3, pixel[3]);
    }
    writeEtc1(path, color, page.getWidth(), page.getHeight());
    writeEtc1(path + "@alpha", alpha, page.getWidth(), page.getHeight());
}

void writeAtlas(const std::string &path, const std::string &old, const std::string &with) {
    writeFile(path, replaced(readFile("totem.atlas"), old, with));
}

// The character must hold the texture that the cache has for the file.
void checkUses(const std::string &page) {
    Texture2D *texture = textures().getTextureForKey(page);
    CHECK(texture && texture->getReferenceCount() > 1);
}

}  // namespace

TEST(etc1PagesTakeTheirAlphaFromTheSecondFile) {
    writeEtc1Page("etc.pkm", false);
    writeAtlas("etc.atlas", "totem.png", "etc.pkm");
    Character *totem = enter("totem.json", "etc.atlas");
    totem->setOpacity(220);
    ALIKE(screen(), Painted("totem.json", "etc.atlas").as(totem));
    checkUses("etc.pkm");
    CHECK(textures().getTextureForKey("etc.pkm")->getAlphaTexture());

    Character *hero = enter("puppet.json");
    totem->setVisible(false);
    CHECK(hero->swap("face", textures().addImage("etc.pkm")));
    Painted painted("puppet.json");
    painted.swap("face", "etc.pkm");
    ALIKE(screen(), painted.as(hero));
}

TEST(premultipliedEtc1PagesAreNotMultipliedAgain) {
    writeEtc1Page("bright.pkm", true);
    writeFile("bright.atlas", replaced(replaced(readFile("totem.atlas"), "totem.png", "bright.pkm"), "repeat: none",
                                       "repeat: none\npma: true"));
    Character *totem = enter("totem.json", "bright.atlas");
    ALIKE(screen(), Painted("totem.json", "bright.atlas").as(totem));
    checkUses("bright.pkm");
}

TEST(aPremultipliedPageIsRightEvenIfASpriteHasLoadedIt) {
    Texture2D *sprites = textures().addImage("puppet.png");
    Character *hero = enter("puppet.json");
    ALIKE(screen(), Painted("puppet.json").as(hero));
    EQUAL(sprites->getReferenceCount(), 1);
    checkUses(FileUtils::getInstance()->fullPathForFilename("puppet.png") + "#premultiplied");
}

TEST(anOldAtlasCanBeSaidToBePremultiplied) {
    writeFile("silent.atlas", replaced(readFile("puppet.atlas"), "pma: true\n", ""));
    Character *hero = enter("puppet.json");
    const Picture wanted = screen();
    clearScene();
    hero = Character::createWithData(
        marionet::SkeletonData::create("puppet.json", "silent.atlas", 1, MN_PAGE_ALPHA_PREMULTIPLIED));
    hero->setPosition(FEET);
    scene().addChild(hero);
    ALIKE(screen(), wanted, EXACT);
}

TEST(anOldAtlasSaysByItsNameThatItIsPremultiplied) {
    writeFile("old-pma.atlas", replaced(readFile("puppet.atlas"), "pma: true\n", ""));
    Character *hero = enter("puppet.json", "old-pma.atlas");
    ALIKE(screen(), Painted("puppet.json").as(hero));
}

TEST(anAtlasNeedNotStateItsPageSize) {
    writeAtlas("sizeless.atlas", "size: 128,64\n", "");
    Character *totem = enter("totem.json", "sizeless.atlas");
    ALIKE(screen(), Painted("totem.json").as(totem));
    checkUses("totem.png");
}

TEST(anAtlasChoosesItsFilter) {
    writeAtlas("sharp.atlas", "Linear,Linear", "Nearest,Nearest");
    writeFile("sharp-sizeless.atlas", replaced(readFile("sharp.atlas"), "size: 128,64\n", ""));
    for (const char *atlas : {"sharp.atlas", "sharp-sizeless.atlas"}) {
        Character *totem = enter("totem.json", atlas);
        totem->setPosition(FEET + Vec2(0.13f, 0.21f));
        // A sample on the border of two texels may take either.
        ALIKE(screen(), Painted("totem.json", atlas).as(totem), {3, 100});
        clearScene();
        textures().removeTextureForKey("totem.png");
    }
}

TEST(aPageIsFoundAfterItsConversionToAnotherFormat) {
    writeEtc1Page("converted.pkm", false);
    writeAtlas("converted.atlas", "totem.png", "converted.png");
    Character *totem = enter("totem.json", "converted.atlas");
    ALIKE(screen(), Painted("totem.json", "converted.atlas").as(totem));
    checkUses("converted.pkm");
}

TEST(aHotUpdateMayReplaceTheSkeletonAlone) {
    writeFile("base/角色/a b.json", readFile("totem.json"));
    writeFile("base/角色/a b.atlas", readFile("totem.atlas"));
    writeFile("base/角色/totem.png", readFile("totem.png"));
    writeFile("patch/角色/a b.json", "\xEF\xBB\xBF" + replaced(readFile("totem.json"), "\"bow\"", "\"kneel\""));
    FileUtils &files = *FileUtils::getInstance();
    const std::string art = files.getSearchPaths()[0];
    files.setSearchPaths({art + "base"});
    Character *before = enter("角色/a b.json");
    files.setSearchPaths({art + "patch", art + "base"});
    Character *after = enter("角色/a b.json");
    CHECK(before->findAnimation("bow") && !before->findAnimation("kneel") && after->findAnimation("kneel"));
    before->setVisible(false);
    ALIKE(screen(), Painted("totem.json").as(after));
    CHECK(enter(art + "base/角色/a b.json")->findAnimation("bow"));
}

TEST(aPageThatTheEngineCannotReadIsDecodedOnce) {
    // ETC2, of which ETC1's blocks are a part.
    writeEtc1Page("newer.pkm", false);
    writeFile("newer.pkm", replaced(readFile("newer.pkm"), std::string("PKM 10\0\0", 8), std::string("PKM 20\0\1", 8)));
    CHECK(std::remove("newer.pkm@alpha") == 0);
    writeAtlas("newer.atlas", "totem.png", "newer.pkm");
    CHECK(!textures().addImage("newer.pkm"));
    Character *totem = enter("totem.json", "newer.atlas");
    ALIKE(screen(), Painted("totem.json", "newer.atlas").as(totem));
    enter("totem.json", "newer.atlas", 2);
    const std::string key = FileUtils::getInstance()->fullPathForFilename("newer.pkm") + "#decoded";
    checkUses(key);
    EQUAL(textures().getTextureForKey(key)->getReferenceCount(), 3);
}

TEST(aBadFileIsLoggedWithItsCause) {
    writeFile("cut.json", readFile("totem.json").substr(0, 300));
    writeFile("empty.json", "");
    writeFile("torn.png", readFile("totem.png").substr(0, 20));
    writeAtlas("torn.atlas", "totem.png", "torn.png");
    writeAtlas("pageless.atlas", "totem.png", "gone.png");
    writeAtlas("gemless.atlas", "gem", "stone");
    const char *const cases[][3] = {
        {"nowhere.json", "", "nowhere.json"},
        {"cut.json", "totem.atlas", "cut.json"},
        {"empty.json", "totem.atlas", "empty.json"},
        {"totem.png", "totem.atlas", "totem.png"},
        {"totem.json", "nowhere.atlas", "nowhere.atlas"},
        {"totem.json", "torn.atlas", "torn.png"},
        {"totem.json", "pageless.atlas", "its page \"gone.png\" is missing"},
        {"totem.json", "gemless.atlas", "gem"},
    };
    for (const auto &each : cases) {
        CHECK(!Character::createWithJsonFile(each[0], each[1]));
        LOGGED(each[2]);
    }
    CHECK(!Character::createWithJsonFile("totem.json", "", 0));
    LOGGED("scale");
    CHECK(!Character::createWithData(nullptr));
    LOGGED("null");
    step();
    textures().removeUnusedTextures();
    CHECK(!textures().getTextureForKey("totem.png"));
    Character *totem = enter("totem.json");
    ALIKE(screen(), Painted("totem.json").as(totem));
}
