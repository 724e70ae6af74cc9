// Time, listeners, and reading and changing the pose.

#include "painter.h"

using marionet::TrackEntry;

TEST(aCrowdIsPosedAsEachWouldBeAlone) {
    std::vector<Character *> crowd;
    std::vector<marionet::Skeleton> alone;
    for (int index = 0; index < 21; ++index) {
        const bool isTotem = index % 3 == 0;
        crowd.push_back(enter(isTotem ? "totem.json" : "puppet.json"));
        crowd.back()->setVisible(false);
        crowd.back()->setAnimation(0, isTotem ? "sway" : "walk", true);
        crowd.back()->setTimeScale(1 + index / 8.0f);
        alone.emplace_back(crowd.back()->getSkeletonData()->getRig());
        alone.back().play(0, isTotem ? "sway" : "walk", true);
    }
    // One has an update of its own, and is read in the middle of each frame.
    crowd[4]->unscheduleUpdate();
    scene().schedule([&](float seconds) { crowd[4]->update(2 * seconds); }, "own");
    scene().schedule([&](float) { crowd[5]->getBoundingBox(); }, "read");
    step();
    const float head = crowd[4]->getCurrent()->trackTime;
    step(9);
    scene().unscheduleAllCallbacks();
    for (int index = 0; index < 21; ++index) {
        const char *bone = index % 3 == 0 ? "top" : "front-hand";
        alone[index].advance((index == 4 ? 18 * FRAME : 10 * FRAME) * (1 + index / 8.0f) + (index == 4 ? head : 0));
        NEAR(crowd[index]->findBone(bone)->worldX, alone[index].get_bone_world(bone).tx);
    }
}

TEST(timeStandsStillWhileItIsPausedOrOffStage) {
    RefPtr<Character> totem = enter("totem.json");
    TrackEntry *entry = totem->setAnimation(0, "sway", true);
    step(4);
    totem->pause();
    step(4);
    NEAR(entry->trackTime, 4 * FRAME);
    totem->resume();
    totem->removeFromParent();
    step(4);
    scene().addChild(totem);
    Director::getInstance()->getScheduler()->setTimeScale(2);
    step(4);
    Director::getInstance()->getScheduler()->setTimeScale(1);
    NEAR(entry->trackTime, 12 * FRAME);
    totem->update(1);
    CHECK(entry->isComplete());
    NEAR(entry->getAnimationTime(), 12 * FRAME);
}

TEST(anEntrysFieldsActOnItsPlaying) {
    Character *totem = enter("totem.json");
    TrackEntry *entry = totem->setAnimation(1, "bow", false);
    CHECK(totem->getCurrent(1) == entry && !totem->getCurrent(0) && !entry->loop);
    EQUAL(entry->animation->name, "bow");
    EQUAL(entry->trackIndex, 1);
    NEAR(entry->animationEnd, 0.5f);
    entry->timeScale *= 2;
    entry->alpha = 0.5f;
    step(8);
    NEAR(entry->timeScale, 2);
    NEAR(totem->findBone("top")->x, 10 + 15 * 0.5f);
    entry->animationEnd = 0.1f;
    NEAR(totem->findBone("top")->x, 10 + 6 * 0.5f);
    totem->setEmptyAnimations(0);
    EQUAL(totem->getCurrent(1)->animation->name, "<empty>");
    step(3);
    CHECK(!totem->getCurrent(1));
    NEAR(totem->findBone("top")->x, 10);
}

TEST(bonesAndSlotsCanBeReadAndSet) {
    Character *totem = enter("totem.json", "", 0.5f);
    marionet::Bone *waist = totem->findBone("waist"), *top = totem->findBone("top");
    CHECK(top->parent == waist && !waist->parent->parent && !totem->findBone("tail") && !totem->findSlot("tail"));
    NEAR(waist->data->length, 50);
    NEAR(top->worldY, 115);
    waist->rotation += 90;
    waist->x = 7;
    NEAR(top->worldX, 7 - 55);
    NEAR(waist->b, -1);
    totem->setBonesToSetupPose();
    NEAR(top->worldX, 5);

    marionet::Slot *head = totem->findSlot("head");
    CHECK(head->bone == top && totem->setAttachment("head", "other"));
    EQUAL(head->getAttachmentName(), "other");
    CHECK(totem->setAttachment("head", nullptr));
    EQUAL(head->getAttachmentName(), "");
    head->color.g = 0.2f;
    NEAR(head->color.g, 0.2f);
    totem->setSlotsToSetupPose();
    EQUAL(head->getAttachmentName(), "head");
    NEAR(head->color.g, 1);

    CHECK(totem->setSkins({"jewel"}));
    Painted painted("totem.json");
    const char *skin = "jewel";
    marionet::check(mn_skeleton_set_skins(painted.skeleton, &skin, 1, false));
    ALIKE(screen(), painted.as(totem, 0.5f));
    NEAR(totem->getBoundingBox().getMinY(), FEET.y - 2);
}

TEST(aListenerMayPlayReplaceItselfAndRemoveTheCharacter) {
    Character *totem = enter("totem.json");
    std::string heard;
    totem->setAnimation(0, "bow", false);
    totem->setCompleteListener([&](TrackEntry *) {
        totem->setCompleteListener([&](TrackEntry *) {
            totem->removeFromParent();
            heard += "second ";
        });
        // It completes at once, and also has an event on the way.
        totem->setAnimation(0, "sway", false)->timeScale = 1000;
        totem->setAnimation(1, "bow", false)->timeScale = 1000;
        heard += "first ";
    });
    step(40);
    EQUAL(heard, "first second ");
}

TEST(nothingIsHeardFromACharacterThatHasLeft) {
    RefPtr<Character> totem = enter("totem.json");
    int starts = 0;
    totem->setStartListener([&](TrackEntry *) { ++starts; });
    totem->setAnimation(0, "sway", true);
    totem->update(FRAME);
    totem->removeFromParent();
    step(2);
    EQUAL(starts, 0);
    // Until the game updates it by hand.
    totem->update(FRAME);
    step();
    EQUAL(starts, 1);
}

TEST(itCarriesOnWhenTheGameRemovesAllListeners) {
    Character *totem = enter("totem.json");
    int completions = 0;
    totem->setCompleteListener([&](TrackEntry *) { ++completions; });
    totem->setAnimation(0, "bow", false);
    step();
    Director::getInstance()->getEventDispatcher()->removeAllEventListeners();
    step(40);
    EQUAL(completions, 1);
}

TEST(aWrongNameIsLoggedAndChangesNothing) {
    Character *totem = enter("totem.json");
    TrackEntry *entry = totem->setAnimation(0, "sway", true);
    CHECK(!totem->setAnimation(0, "swat", true));
    LOGGED("\"sway\"");
    CHECK(!totem->addAnimation(-1, "bow", true));
    LOGGED("not -1");
    CHECK(!totem->setAnimation(256, "bow", true));
    LOGGED("not 256");
    CHECK(!totem->setMix("sway", "bw", 1));
    LOGGED("\"bw\"");
    CHECK(!totem->setSkin("jewels"));
    LOGGED("\"jewel\"");
    CHECK(!totem->setAttachment("head", "otter"));
    LOGGED("\"otter\"");
    totem->setTrackEndListener(nullptr, [](TrackEntry *) {});
    LOGGED("null");
    totem->update(NAN);
    LOGGED("not a number");
    step();
    CHECK(totem->getCurrent() == entry);
    NEAR(entry->trackTime, FRAME);
}
