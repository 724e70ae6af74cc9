// The same game code on the engine's own SkeletonAnimation, which is run as a black box.

#include <spine/spine-cocos2dx.h>

#include <cstdlib>

#include "game.h"

namespace {

struct Engines {
    using Node = spine::SkeletonAnimation;
    using Entry = spTrackEntry;
    using Event = spEvent;
};

struct Ours {
    using Node = marionet::SkeletonAnimation;
    using Entry = marionet::TrackEntry;
    using Event = marionet::Event;
};

struct Record {
    std::string heard;
    std::vector<Picture> pictures;
    std::vector<float> numbers;
};

template <typename Runtime>
Record playTotem() {
    using Entry = typename Runtime::Entry;
    Record record;
    int frame = 0;
    const auto hear = [&](const std::string &what) {
        return [&, what](Entry *entry) {
            record.heard += std::to_string(frame) + ":" + what + ":" + entry->animation->name + " ";
        };
    };
    auto *totem = Runtime::Node::createWithJsonFile("totem.json", "totem.atlas", 0.9f);
    // With it, the engine's draws slots in their neighbours' blend modes.
    totem->setTwoColorTint(false);
    totem->setPosition(FEET);
    scene().addChild(totem);
    totem->setStartListener(hear("start"));
    totem->setInterruptListener(hear("interrupt"));
    totem->setEndListener(hear("end"));
    totem->setDisposeListener(hear("dispose"));
    totem->setCompleteListener(hear("complete"));
    totem->setEventListener([&](Entry *entry, typename Runtime::Event *event) {
        hear(event->data->name + std::to_string(event->intValue) + event->stringValue)(entry);
    });
    const auto run = [&](int frames) {
        for (const int end = frame + frames; frame < end; ++frame) step();
        record.pictures.push_back(screen());
        const auto *top = totem->findBone("top");
        record.numbers.insert(record.numbers.end(), {top->worldX, top->worldY, top->a, top->b, top->c, top->x});
    };

    totem->setMix("sway", "bow", 0.2f);
    totem->setAnimation(0, "sway", true);
    totem->setTrackCompleteListener(totem->addAnimation(0, "bow", false, 1.3f), hear("its own complete"));
    run(30);
    run(60);
    run(40);
    totem->setSkin("jewel");
    totem->setToSetupPose();
    totem->setTimeScale(0.5f);
    totem->setAnimation(0, "sway", true)->timeScale = 3;
    totem->addAnimation(0, "bow", false, 5);
    run(20);
    totem->setEmptyAnimation(0, 0.1f);
    run(30);
    totem->setDisposeListener(nullptr);
    clearScene();
    return record;
}

// In the middle of the body, where it is opaque.
template <typename Runtime>
Color3B tintedBody() {
    auto *totem = Runtime::Node::createWithJsonFile("totem.json", "totem.atlas");
    totem->setTwoColorTint(true);
    totem->setPosition(FEET);
    totem->setAnimation(0, "sway", true);
    scene().addChild(totem);
    step(16);
    const Color3B color = pixelAt(screen(), FEET + Vec2(-25, 165));
    clearScene();
    return color;
}

}  // namespace

TEST(gameCodeGetsTheSameFromTheEnginesSkeletonAnimation) {
    const Record ours = playTotem<Ours>(), engines = playTotem<Engines>();
    EQUAL(ours.heard, engines.heard);
    for (size_t index = 0; index < ours.numbers.size(); ++index) NEAR(ours.numbers[index], engines.numbers[index]);
    for (size_t index = 0; index < ours.pictures.size(); ++index) ALIKE(ours.pictures[index], engines.pictures[index]);
}

TEST(aDarkColourIsThatOfTheEnginesSkeletonAnimation) {
    const Color3B ours = tintedBody<Ours>(), engines = tintedBody<Engines>();
    CHECK(std::max({std::abs(ours.r - engines.r), std::abs(ours.g - engines.g), std::abs(ours.b - engines.b)}) <= 2);
}
