#include "Wardrobe.h"

USING_NS_CC;

namespace {

// The scene is laid out in squares, with the character in the first three columns.
constexpr int COLUMNS = 9;
constexpr int ROWS = 5;

float squareSide() {
    const Size visible = Director::getInstance()->getVisibleSize();
    return std::min(visible.width / COLUMNS, visible.height / ROWS);
}

Vec2 place(float column, float row) {
    const Director &director = *Director::getInstance();
    const Vec2 middle = director.getVisibleOrigin() + director.getVisibleSize() / 2;
    return middle + Vec2(column - COLUMNS / 2.0f, row - ROWS / 2.0f) * squareSide();
}

}  // namespace

bool Wardrobe::init() {
    _hero = marionet::SkeletonAnimation::createWithJsonFile("puppet.json", "puppet.atlas");
    if (!Scene::init() || !_hero) return false;
    addChild(LayerColor::create(Color4B(46, 52, 72, 255)));

    _hero->setPosition(place(1.3f, 0.5f));
    _hero->setScale(3.6f * squareSide() / _hero->getBoundingBox().size.height);
    _hero->setDefaultMix(0.2f);
    _hero->setAnimation(0, "idle", true);
    addChild(_hero);

    SpriteFrameCache::getInstance()->addSpriteFramesWithFile("props.plist");
    addShelf(3, "hat", {"hat-crown", "hat-pirate", "hat-straw", "hat-top", "hat-viking"});
    addShelf(2, "face", {"face-cat", "face-clown", "face-robot"});
    addShelf(1, "weapon", {"tool-axe", "tool-flower", "tool-lantern", "tool-sword", "tool-wand"});

    auto *listener = EventListenerTouchOneByOne::create();
    listener->onTouchBegan = [this](Touch *began, Event *) {
        touch(convertTouchToNodeSpace(began));
        return true;
    };
    _eventDispatcher->addEventListenerWithSceneGraphPriority(listener, this);
    return true;
}

void Wardrobe::addShelf(int row, const std::string &slot, const std::vector<std::string> &props) {
    float column = 4;
    for (const std::string &name : props) {
        Sprite *sprite = Sprite::createWithSpriteFrameName(name + ".png");
        const Size size = sprite->getContentSize();
        sprite->setScale(0.95f * squareSide() / std::max(size.width, size.height));
        sprite->setPosition(place(column++, row + 0.5f));
        addChild(sprite, 0, name);
        _props.push_back({sprite, slot});
    }
}

void Wardrobe::touch(const Vec2 &point) {
    for (const Prop &prop : _props) {
        if (!prop.sprite->getBoundingBox().containsPoint(point)) continue;
        _hero->swap(prop.slot, prop.sprite->getSpriteFrame());
        _hero->setAnimation(0, "wave", false);
        _hero->addAnimation(0, "idle", true);
        return;
    }
    if (_hero->getBoundingBox().containsPoint(point)) _hero->undress();
}
