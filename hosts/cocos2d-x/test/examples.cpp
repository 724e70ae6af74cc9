// The wardrobe, and the manual's code.

#include "Wardrobe.h"
#include "painter.h"

namespace {

void tap(const Vec2 &point) {
    GLView &view = *Director::getInstance()->getOpenGLView();
    intptr_t finger = 0;
    float x = point.x, y = HEIGHT - point.y;
    view.handleTouchesBegin(1, &finger, &x, &y);
    view.handleTouchesEnd(1, &finger, &x, &y);
}

Character *heroOf(Node &parent) {
    for (Node *child : parent.getChildren()) {
        if (auto *hero = dynamic_cast<Character *>(child)) return hero;
    }
    throw std::runtime_error("there is no character");
}

class HelloWorld : public Scene {
public:
    CREATE_FUNC(HelloWorld);

    bool init() override {
        if (!Scene::init()) return false;
#include "manual.inc"
        return true;
    }
};

}  // namespace

TEST(theWardrobeDressesItsCharacter) {
    Director::getInstance()->replaceScene(Wardrobe::create());
    step(2);
    Character *hero = heroOf(scene());
    for (const char *name : {"hat-pirate", "face-cat", "tool-axe"}) tap(scene().getChildByName(name)->getPosition());
    EQUAL(hero->getCurrent()->animation->name, "wave");
    step(30);
    save(screen(), "wardrobe.png");

    for (Node *child : scene().getChildren()) child->setVisible(child == hero || child == scene().getDefaultCamera());
    hero->clearTracks();
    hero->setToSetupPose();
    Painted painted("puppet.json");
    painted.swap("hat", "props.plist#hat-pirate.png");
    painted.swap("face", "props.plist#face-cat.png");
    painted.swap("weapon", "props.plist#tool-axe.png");
    ALIKE(screen(), painted.as(hero));
    tap(hero->getPosition() + Vec2(0, 100));
    ALIKE(screen(), Painted("puppet.json").as(hero));
}

TEST(theManualsCodeRuns) {
    const Picture empty = screen();
    Director::getInstance()->replaceScene(HelloWorld::create());
    step(2);
    CHECK(heroOf(scene())->getCurrent());
    step(100);
    UNLIKE(screen(), empty);
    save(screen(), "manual.png");
}
