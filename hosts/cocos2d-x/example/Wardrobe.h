#pragma once

#include <marionet/SkeletonAnimation.h>

#include "cocos2d.h"

// A character beside a shelf of props. Touch a prop to put it on, and the character to take all of them off.
// It needs the puppet's and the props' files from `examples/art` among the game's resources.
class Wardrobe : public cocos2d::Scene {
public:
    CREATE_FUNC(Wardrobe);
    bool init() override;

private:
    void addShelf(int row, const std::string &slot, const std::vector<std::string> &props);
    void touch(const cocos2d::Vec2 &point);

    struct Prop {
        cocos2d::Sprite *sprite;
        std::string slot;
    };

    marionet::SkeletonAnimation *_hero = nullptr;
    std::vector<Prop> _props;
};
