// The engine's picture of a character, against the CPU painter's.

#include <cstdlib>

#include "painter.h"

TEST(thePuppetLooksAsPainted) {
    Character *hero = enter("puppet.json");
    Painted painted("puppet.json");
    ALIKE(screen(), painted.as(hero));
    for (const char *animation : {"walk", "jump", "dance"}) {
        hero->setAnimation(0, animation, true);
        step(20);
        painted.play(animation, 20);
        ALIKE(screen(), painted.as(hero));
    }
}

TEST(blendModesDarkColoursAndClipsLookAsPainted) {
    Character *totem = enter("totem.json");
    Painted painted("totem.json");
    totem->setAnimation(0, "sway", true);
    painted.play("sway", 0);
    for (int round = 0; round < 3; ++round) {
        ALIKE(screen(), painted.as(totem));
        step(13);
        painted.play(nullptr, 13);
    }
}

TEST(itFollowsItsOwnAndItsParentsTransform) {
    Character *totem = Character::createWithJsonFile("totem.json", "totem.atlas", 0.75f);
    Node *parent = Node::create();
    parent->setPosition(250, 100);
    parent->setRotation(25);
    parent->addChild(totem);
    scene().addChild(parent);
    totem->setScale(-1.2f, 0.9f);
    totem->setSkewX(10);
    Painted painted("totem.json");
    ALIKE(screen(), painted.as(totem, 0.75f));
    parent->setPositionX(300);
    ALIKE(screen(), painted.as(totem, 0.75f));
}

TEST(colourAndOpacityCascade) {
    Character *totem = enter("totem.json");
    const Picture plain = screen();
    scene().setCascadeColorEnabled(true);
    scene().setCascadeOpacityEnabled(true);
    scene().setColor({255, 160, 90});
    scene().setOpacity(200);
    totem->setOpacity(160);
    EQUAL(totem->getDisplayedOpacity(), 125);
    UNLIKE(screen(), plain);
    ALIKE(screen(), Painted("totem.json").as(totem));
    totem->setOpacity(0);
    EQUAL(drawCalls(), 0);
}

TEST(twoColourTintCanBeTurnedOff) {
    const std::string json = readFile("totem.json");
    writeFile("light.json", replaced(replaced(json, R"(, "dark": "c81464")", ""), R"(, "dark": "0aff81")", ""));
    Character *totem = enter("totem.json");
    CHECK(totem->isTwoColorTint());
    const Picture tinted = screen();
    totem->setTwoColorTint(false);
    UNLIKE(screen(), tinted);
    ALIKE(screen(), Painted("light.json", "totem.atlas").as(totem));
}

TEST(darkColoursStayOnACharacterThatIsNotFlat) {
    Character *totem = enter("totem.json");
    // The default camera looks at the middle of the screen, from so far that the plane at 0 fills it.
    totem->setPositionZ(-Director::getInstance()->getZEye() / 4);
    Node *seen = Node::create();
    seen->setPosition(FEET.lerp(Vec2(WIDTH, HEIGHT) / 2, 0.2f));
    seen->setScale(0.8f);
    const Picture wanted = Painted("totem.json").as(seen);
    ALIKE(screen(), wanted);

    // Without perspective, a turn away only makes it narrower.
    Director::getInstance()->setProjection(Director::Projection::_2D);
    totem->setPositionZ(0);
    totem->setRotation3D({0, 60, 0});
    ALIKE(screen(), Painted("totem.json").as(totem));
}

TEST(spinesExamplesLookAsPainted) {
    const char *corpus = std::getenv("MARIONET_CORPUS");
    if (!corpus) return note("SKIPPED Spine's examples: MARIONET_CORPUS is not set");
    const char *const examples[][2] = {{"3.8/raptor/raptor-pro.json", "walk"},
                                       {"4.2/spineboy/spineboy-pro.skel", "hoverboard"},
                                       {"4.2/tank/tank-pro.skel", "shoot"},
                                       {"4.3/spineboy/spineboy-pro.json", "run"}};
    for (const auto &example : examples) {
        const std::string file = corpus + std::string("/spine/") + example[0];
        Character *character = enter(file, "", 0.3f);
        Painted painted(file.c_str());
        character->setAnimation(0, example[1], true);
        step(12);
        painted.play(example[1], 12);
        ALIKE(screen(), painted.as(character, 0.3f));
        clearScene();
    }
}
