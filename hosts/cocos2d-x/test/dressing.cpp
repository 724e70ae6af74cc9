// Swaps and outfits from the engine's textures, against the CPU painter's from the same files.

#include "painter.h"

namespace {

std::string outfit(const std::string &item) { return R"({"version": 2, "items": [)" + item + "]}"; }

std::string swapItem(const std::string &slot, const std::string &picture) {
    return R"({"name": ")" + slot + R"(", "swap": [{"slot": ")" + slot + R"(", "picture": ")" + picture + R"("}]})";
}

}  // namespace

TEST(aTextureGoesOnARegionOrAMeshOfOneCharacter) {
    Character *hero = enter("puppet.json");
    Character *other = enter("puppet.json");
    other->setVisible(false);
    const Picture plain = screen();
    Painted painted("puppet.json");
    for (const char *slot : {"hat", "cape"}) {
        CHECK(hero->swap(slot, textures().addImage("totem.png")));
        painted.swap(slot, "totem.png");
    }
    UNLIKE(screen(), plain);
    ALIKE(screen(), painted.as(hero));

    hero->setVisible(false);
    other->setVisible(true);
    ALIKE(screen(), plain, EXACT);
    other->setVisible(false);
    hero->setVisible(true);
    CHECK(hero->unswap("hat") && hero->unswap("cape"));
    ALIKE(screen(), plain, EXACT);
}

TEST(aSpriteFrameMayBeTurnedAndTrimmed) {
    for (const float contentScale : {1.0f, 2.0f}) {
        Director::getInstance()->setContentScaleFactor(contentScale);
        SpriteFrameCache::getInstance()->removeSpriteFrames();
        Character *hero = enter("puppet.json");
        Painted painted("puppet.json");
        const char *const swaps[][2] = {
            {"hat", "hat-pirate.png"}, {"weapon", "tool-sword.png"}, {"cape", "face-cat.png"}};
        for (const auto &swap : swaps) {
            CHECK(hero->swap(swap[0], prop(swap[1])));
            painted.swap(swap[0], (std::string("props.plist#") + swap[1]).c_str());
        }
        Director::getInstance()->setContentScaleFactor(1);
        ALIKE(screen(), painted.as(hero));
        clearScene();
    }
}

TEST(aPolygonFrameShowsNothingOutsideItsPolygon) {
    writeFile("corner.plist", R"(<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>
        <key>frames</key><dict><key>corner</key><dict>
          <key>aliases</key><array/><key>spriteOffset</key><string>{-3,4}</string>
          <key>spriteSize</key><string>{64,56}</string><key>spriteSourceSize</key><string>{80,72}</string>
          <key>textureRect</key><string>{{0,4},{64,56}}</string><key>textureRotated</key><false/>
          <key>triangles</key><string>0 1 2</string><key>vertices</key><string>5 4 69 4 5 60</string>
          <key>verticesUV</key><string>0 4 64 4 0 60</string></dict></dict>
        <key>metadata</key><dict><key>format</key><integer>3</integer><key>size</key><string>{128,64}</string>
          <key>textureFileName</key><string>totem.png</string></dict></dict></plist>)");
    SpriteFrameCache::getInstance()->addSpriteFramesWithFile("corner.plist");
    SpriteFrame *polygon = SpriteFrameCache::getInstance()->getSpriteFrameByName("corner");
    Character *hero = enter("puppet.json");
    CHECK(hero->swap("face", SpriteFrame::createWithTexture(polygon->getTexture(), polygon->getRect(), false,
                                                            polygon->getOffset(), polygon->getOriginalSize())));
    const Picture whole = screen();
    CHECK(hero->wear(outfit(swapItem("face", "corner.plist#corner"))) && hero->unswap("face"));
    const Picture wanted = screen();
    UNLIKE(wanted, whole);
    hero->undress();
    CHECK(hero->swap("face", polygon));
    ALIKE(screen(), wanted);
}

TEST(aStraightTextureIsBlendedAsOne) {
    std::vector<uint8_t> rgba;
    for (int index = 0; index < 16 * 16; ++index) rgba.insert(rgba.end(), {250, 120, 30, static_cast<uint8_t>(index)});
    RefPtr<Texture2D> texture;
    texture.weakAssign(new Texture2D);
    texture->initWithData(rgba.data(), rgba.size(), Texture2D::PixelFormat::RGBA8888, 16, 16, {16, 16});
    marionet::Frame frame;
    marionet::check(mn_frame_from_pixels("fade", 16, 16, rgba.data(), rgba.size(), frame.put()));

    Character *totem = enter("totem.json");
    totem->setOpacity(200);
    Painted painted("totem.json");
    for (const char *slot : {"base", "body", "glow"}) {
        CHECK(totem->swap(slot, texture));
        marionet::check(mn_skeleton_swap(painted.skeleton, slot, frame, nullptr));
    }
    ALIKE(screen(), painted.as(totem));
}

TEST(swapOptionsMeanWhatAnOutfitFilesDo) {
    Character *hero = enter("puppet.json");
    marionet::SwapOptions options;
    options.attachment = "pinwheel";
    options.fit = MN_FIT_NATURAL;
    options.offset = {10, -20};
    options.rotation = 30;
    options.scale = {0.5f, 0.7f};
    CHECK(hero->swap("weapon", prop("tool-axe.png"), options));
    CHECK(hero->overlay("badge", prop("badge-star.png")) && hero->dye("cape", {255, 0, 0, 255}) && hero->hide("hair"));

    Painted painted("puppet.json");
    const std::string same = outfit(R"({"name": "all", "dye": {"cape": "#ff0000"}, "hide": ["hair"],
        "overlay": [{"slot": "badge", "picture": "props.plist#badge-star.png"}],
        "swap": [{"slot": "weapon", "picture": "props.plist#tool-axe.png", "attachment": "pinwheel",
                  "fit": "natural", "offset": [10, -20], "rotation": 30, "scale": [0.5, 0.7]}]})");
    marionet::check(mn_skeleton_wear(painted.skeleton, painted.assets, same.c_str()));
    ALIKE(screen(), painted.as(hero));

    CHECK(hero->unswap("weapon", "pinwheel") && hero->removeOverlays("badge") && hero->undye("cape") &&
          hero->unhide("hair"));
    ALIKE(screen(), Painted("puppet.json").as(hero));
}

TEST(aPictureMayBeRigidExtendedHeldAndReordered) {
    Character *hero = enter("puppet.json");
    hero->setAnimation(0, "walk", true);
    marionet::SwapOptions rigid, extended, held;
    rigid.rigid = true;
    rigid.after = "torso";
    extended.extend = true;
    extended.fit = MN_FIT_NATURAL;
    held.pivot_kind = MN_PIVOT_KIND_ANCHOR;
    held.before = "cape";
    SpriteFrame *sword = prop("tool-sword.png")->clone();
    sword->setAnchorPoint({0.25f, 0.5f});
    CHECK(hero->swap("cape", prop("face-robot.png"), rigid));
    CHECK(hero->swap("weapon", sword, held));
    // It splits the triangles without losing any.
    CHECK(hero->addSlotNode("torso", Node::create()) && hero->addSlotNode("cape", Node::create()));
    step(10);

    Painted painted("puppet.json");
    const std::string same = outfit(R"({"name": "all", "swap": [
        {"slot": "cape", "picture": "props.plist#face-robot.png", "rigid": true, "after": "torso"},
        {"slot": "weapon", "picture": "props.plist#tool-sword.png", "pivot": [30, 129], "before": "cape"}]})");
    marionet::check(mn_skeleton_wear(painted.skeleton, painted.assets, same.c_str()));
    painted.play("walk", 10);
    ALIKE(screen(), painted.as(hero));
    hero->undress();
    CHECK(hero->wear(same));
    ALIKE(screen(), painted.as(hero));

    CHECK(hero->swap("cape", prop("hat-crown.png"), extended));
    const char *grown = R"({"name": "grown", "swap": [
        {"slot": "cape", "picture": "props.plist#hat-crown.png", "extend": true, "fit": "natural"}]})";
    marionet::check(mn_skeleton_put_on(painted.skeleton, painted.assets, grown));
    ALIKE(screen(), painted.as(hero));
}

TEST(aSettingThatHasNoEffectIsLoggedOnce) {
    Character *hero = enter("puppet.json");
    marionet::SwapOptions extended;
    extended.extend = true;
    CHECK(hero->swap("hat", prop("hat-top.png"), extended));
    LOGGED("slot \"hat\"");
    CHECK(hero->swap("weapon", prop("tool-axe.png")));
}

TEST(anOutfitMayBorrowFromAnotherRig) {
    const std::string json =
        outfit(R"({"name": "loan", "borrow": [{"rig": "puppet.json", "slots": [{"slot": "head", "from": "hat"}]}]})");
    Character *totem = enter("totem.json");
    const Picture own = screen();
    CHECK(totem->wear(json));
    Painted painted("totem.json");
    marionet::check(mn_skeleton_wear(painted.skeleton, painted.assets, json.c_str()));
    UNLIKE(screen(), own);
    ALIKE(screen(), painted.as(totem));
}

TEST(anOutfitsPicturesComeFromTheEnginesCaches) {
    writeFile("outfits/near.png", readFile("totem.png"));
    writeFile("outfits/guard.outfit.json",
              outfit(R"({"name": "uniform", "skins": ["sailor"]},)" + swapItem("cape", "near.png") + "," +
                     swapItem("hat", "props.plist#hat-viking.png") + "," + swapItem("weapon", "tool-axe.png") + "," +
                     swapItem("face", "face-cat") + "," + swapItem("scarf", "totem.png")));
    Texture2D *props = prop("tool-axe.png")->getTexture();
    step();
    const long unworn = props->getReferenceCount();
    Character *hero = enter("puppet.json");
    CHECK(hero->wearFile("outfits/guard.outfit.json"));
    Painted painted("puppet.json");
    painted.assets.load_atlas("props.plist");
    marionet::check(mn_skeleton_wear_file(painted.skeleton, painted.assets, "outfits/guard.outfit.json"));
    const Picture dressed = screen();
    ALIKE(dressed, painted.as(hero));
    EQUAL(props->getReferenceCount(), unworn + 3);
    EQUAL(textures().getTextureForKey("outfits/near.png")->getReferenceCount(), 2);

    const std::string saved = hero->getOutfit();
    CHECK(hero->takeOff("hat") && hero->putOn(swapItem("weapon", "tool-wand.png")));
    marionet::check(mn_skeleton_take_off(painted.skeleton, "hat"));
    painted.swap("weapon", "tool-wand.png");
    ALIKE(screen(), painted.as(hero));
    CHECK(hero->wear(saved));
    ALIKE(screen(), dressed, EXACT);
    hero->undress();
    step();
    EQUAL(props->getReferenceCount(), unworn);
}

TEST(anOutfitMayNameARegionOfAPremultipliedAtlas) {
    const std::string json = outfit(swapItem("base", "puppet.atlas#glow") + "," + swapItem("head", "puppet.atlas#cap"));
    Character *totem = enter("totem.json");
    CHECK(totem->wear(json));
    Painted painted("totem.json");
    marionet::check(mn_skeleton_wear(painted.skeleton, painted.assets, json.c_str()));
    ALIKE(screen(), painted.as(totem));
    CHECK(textures().getCachedTextureInfo().find("marionet:") != std::string::npos);
    totem->undress();
    step();
    CHECK(textures().getCachedTextureInfo().find("marionet:") == std::string::npos);
}

TEST(aBadSwapOrOutfitIsLoggedAndChangesNothing) {
    Character *hero = enter("puppet.json");
    CHECK(hero->wear(outfit(swapItem("hat", "props.plist#hat-top.png"))));
    const Picture before = screen();
    CHECK(!hero->swap("wepon", prop("tool-axe.png")));
    LOGGED("\"weapon\"");
    CHECK(!hero->swap("weapon", prop("no-such-frame")));
    LOGGED("null");
    CHECK(!hero->overlay("weapon", textures().addImage("no-such.png")));
    LOGGED("null");
    CHECK(!hero->wearFile("nowhere.outfit.json"));
    LOGGED("nowhere.outfit.json");
    CHECK(!hero->wear(outfit(swapItem("face", "face-cat.png") + "," + swapItem("hat", "100%s.png"))));
    LOGGED("100%s.png");
    CHECK(!hero->putOn(swapItem("hat", "props.plist#hat-tip.png")));
    LOGGED("hat-top");
    CHECK(!hero->wear(R"({"version": 1, "itmes": []})"));
    LOGGED("itmes");
    ALIKE(screen(), before, EXACT);
}
