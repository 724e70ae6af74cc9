// A character among the engine's other nodes.

#include "painter.h"

namespace {

const Vec2 TOTEM_BASE = FEET + Vec2(0, 30);

Sprite *square(Color3B color, float side, Vec2 position) {
    Sprite *sprite = Sprite::create();
    sprite->setTextureRect({0, 0, side, side});
    sprite->setColor(color);
    sprite->setPosition(position);
    return sprite;
}

// The totem with only its first slots, which share a blend.
Character *plainTotem() {
    Character *totem = enter("totem.json");
    for (const char *slot : {"glow", "shade", "shine", "head"}) totem->hide(slot);
    return totem;
}

}  // namespace

TEST(charactersAndSpritesOfOneTextureAreOneDrawCall) {
    for (int index = 0; index < 50; ++index) {
        plainTotem()->setTwoColorTint(false);
        scene().addChild(Sprite::create("totem.png"));
    }
    EQUAL(drawCalls(), 1);
}

TEST(charactersWithDifferentDarkColoursAreOneDrawCall) {
    for (int index = 0; index < 50; ++index) {
        Character *totem = plainTotem();
        totem->setPositionX(10.0f * index);
        totem->setAnimation(0, "sway", true)->trackTime = index / 50.0f;
    }
    EQUAL(drawCalls(), 1);
}

TEST(globalZOrdersItAmongSprites) {
    Character *totem = enter("totem.json");
    const Color3B own = pixelAt(screen(), TOTEM_BASE);
    scene().addChild(square(Color3B::RED, 40, TOTEM_BASE));
    CHECK(pixelAt(screen(), TOTEM_BASE) == Color3B::RED);
    totem->setGlobalZOrder(1);
    CHECK(pixelAt(screen(), TOTEM_BASE) == own);
    totem->setGlobalZOrder(-1);
    totem->setLocalZOrder(5);
    CHECK(pixelAt(screen(), TOTEM_BASE) == Color3B::RED);
}

TEST(aClippingNodeCutsIt) {
    Character *totem = Character::createWithFile("totem.json");
    totem->setPosition(FEET);
    ClippingNode *clip = ClippingNode::create(square(Color3B::WHITE, 600, {0, 240}));
    clip->addChild(totem);
    scene().addChild(clip);
    Picture wanted = Painted("totem.json").as(totem);
    for (size_t index = 0; index < wanted.size(); ++index) {
        if (index / 4 % WIDTH >= 300) wanted[index] = wanted[index % 4];
    }
    ALIKE(screen(), wanted);
}

TEST(itCanBeAClippingNodesStencil) {
    Character *totem = Character::createWithFile("totem.json");
    totem->setPosition(FEET);
    ClippingNode *clip = ClippingNode::create(totem);
    clip->setAlphaThreshold(0.5f);
    clip->addChild(LayerColor::create(Color4B::RED));
    scene().addChild(clip);
    const Picture picture = screen();
    CHECK(pixelAt(picture, TOTEM_BASE) == Color3B::RED);
    CHECK(pixelAt(picture, FEET + Vec2(0, 170)) == Color3B::RED);
    // Inside the base's quad, where its picture is clear.
    CHECK(pixelAt(picture, FEET + Vec2(-77, 0)) == Color3B(BACKGROUND));
}

TEST(aCustomShaderDrawsAllOfIt) {
    const char *fragment = R"(
        varying vec4 v_fragmentColor;
        varying vec2 v_texCoord;
        uniform vec4 u_filter;
        void main() { gl_FragColor = u_filter * v_fragmentColor * texture2D(CC_Texture0, v_texCoord); })";
    Character *totem = enter("totem.json");
    const Picture plain = screen();
    GLProgramState *stock = totem->getGLProgramState();
    totem->setTwoColorTint(false);
    totem->setColor({255, 0, 102});
    const Picture wanted = screen();

    auto *custom = GLProgramState::create(GLProgram::createWithByteArrays(ccPositionTextureColor_noMVP_vert, fragment));
    custom->setUniformVec4("u_filter", {1, 0, 0.4f, 1});
    totem->setTwoColorTint(true);
    totem->setColor(Color3B::WHITE);
    totem->setGLProgramState(custom);
    ALIKE(screen(), wanted);
    totem->setGLProgramState(stock);
    ALIKE(screen(), plain, EXACT);
}

TEST(aSlotNodeIsDrawnWhereAnOverlayWouldBe) {
    Character *hero = enter("puppet.json");
    hero->setCascadeOpacityEnabled(true);
    hero->setOpacity(200);
    hero->setAnimation(0, "dance", true);
    Painted painted("puppet.json");
    painted.play("dance", 0);
    const Picture bare = screen();

    // The slot is empty, between the torso and the sleeve, and in the middle of a run.
    Sprite *sprite = Sprite::create("totem.png");
    CHECK(hero->addSlotNode("badge", sprite));
    marionet::check(mn_skeleton_overlay(painted.skeleton, "badge", painted.assets.picture("totem.png"), nullptr));
    UNLIKE(screen(), bare);
    for (int round = 0; round < 2; ++round) {
        ALIKE(screen(), painted.as(hero));
        step(17);
        painted.play(nullptr, 17);
    }

    const marionet::Bone &bone = *hero->findBone("badge");
    const Vec2 middle = sprite->convertToWorldSpaceAR(Vec2::ZERO);
    NEAR(middle.x, FEET.x + bone.worldX);
    NEAR(middle.y, FEET.y + bone.worldY);
    CHECK(sprite->isRunning());
    sprite->removeFromParent();
    marionet::check(mn_skeleton_remove_overlays(painted.skeleton, "badge"));
    ALIKE(screen(), painted.as(hero));
}

TEST(slotNodesKeepTheOrderOfTheirSlots) {
    Character *totem = enter("totem.json");
    const Color3B own = pixelAt(screen(), TOTEM_BASE);
    const Vec2 onBase = TOTEM_BASE - FEET;
    CHECK(totem->addSlotNode("shine", square(Color3B::GREEN, 10, onBase)));
    CHECK(totem->addSlotNode("base", square(Color3B::RED, 20, onBase)));
    CHECK(pixelAt(screen(), TOTEM_BASE) == Color3B::GREEN);
    CHECK(pixelAt(screen(), TOTEM_BASE - Vec2(0, 8)) == Color3B::RED);
    totem->removeAllChildren();
    CHECK(pixelAt(screen(), TOTEM_BASE) == own);
    CHECK(totem->addSlotNode("base", square(Color3B::BLUE, 20, onBase)));
    CHECK(pixelAt(screen(), TOTEM_BASE) == Color3B::BLUE);

    CHECK(!totem->addSlotNode("bse", Node::create()));
    LOGGED("base");
    CHECK(!totem->addSlotNode("base", totem));
    LOGGED("has a parent");
    CHECK(!totem->addSlotNode("base", nullptr));
    LOGGED("null");
}

TEST(aCharacterMayShowNothingButItsSlotNodes) {
    Character *totem = enter("totem.json");
    for (const marionet::SlotData &slot : totem->getSkeletonData()->getSlots()) totem->setAttachment(slot.name, "");
    EQUAL(drawCalls(), 0);
    CHECK(totem->addSlotNode("base", square(Color3B::RED, 20, Vec2::ZERO)));
    CHECK(pixelAt(screen(), FEET) == Color3B::RED);
    totem->removeAllChildren();
    totem->setSlotsToSetupPose();
    ALIKE(screen(), Painted("totem.json").as(totem));
}

TEST(onlyItsCamerasDrawIt) {
    Character *totem = enter("totem.json");
    totem->setCameraMask(static_cast<unsigned short>(CameraFlag::USER1));
    CHECK(totem->addSlotNode("head", Node::create()));
    EQUAL(drawCalls(), 0);
    Camera *camera = Camera::create();
    camera->setCameraFlag(CameraFlag::USER1);
    scene().addChild(camera);
    ALIKE(screen(), Painted("totem.json").as(totem));
}

TEST(eachVisitKeepsItsPoseUntilItIsDrawn) {
    const Vec2 apart(220, 0);
    enter("totem.json")->setPosition(FEET - apart / 2);
    Character *second = enter("totem.json");
    second->setPosition(FEET + apart / 2);
    second->setAnimation(0, "bow", false)->trackTime = 0.4f;
    const Picture wanted = screen();
    clearScene();

    RenderTexture *sheet = RenderTexture::create(WIDTH, HEIGHT);
    sheet->setPosition(WIDTH / 2, HEIGHT / 2);
    sheet->getSprite()->setBlendFunc(BlendFunc::DISABLE);
    scene().addChild(sheet);
    const Color4F background(BACKGROUND);
    sheet->beginWithClear(background.r, background.g, background.b, 1);
    {
        AutoreleasePool gone;
        Character *model = Character::createWithFile("totem.json");
        model->setPosition(FEET - apart / 2);
        model->visit();
        model->setPosition(FEET + apart / 2);
        model->setAnimation(0, "bow", false)->trackTime = 0.4f;
        model->visit();
    }
    sheet->end();
    ALIKE(screen(), wanted);
}

TEST(aMeshMayHaveMoreIndicesThanTheEnginesBuffer) {
    std::string triangles = "[";
    for (int count = 0; count < Renderer::INDEX_VBO_SIZE / 3; ++count) triangles += "0,0,1,";
    writeFile("dense.json", replaced(readFile("totem.json"), "[0, 1, 2, 2, 3, 0]", triangles + "0,1,2,2,3,0]"));
    Character *totem = enter("dense.json", "totem.atlas");
    ALIKE(screen(), Painted("totem.json").as(totem));
}

TEST(itsShadersAreMadeAgainWhenTheContextHasBeenLost) {
    // The program that was used last is then one of Marionet's.
    plainTotem();
    const Picture before = screen();
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    GL::useProgram(0);
    glDeleteProgram(program);
    Director::getInstance()->getEventDispatcher()->dispatchCustomEvent(EVENT_RENDERER_RECREATED);
    ALIKE(screen(), before, EXACT);
}
