#include "game.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <stdexcept>

namespace {

std::map<std::string, void (*)()> &tests() {
    static std::map<std::string, void (*)()> all;
    return all;
}

std::string folder;
std::string currentTest;
size_t logRead = 0;
int worstLevels = 0;
int worstStrays = 0;

// Marionet's messages since the last call. The engine logs to standard output, which goes to a file.
std::string takeLog() {
    const std::string fresh = readFile("../engine.log").substr(logRead);
    logRead += fresh.size();
    const size_t first = fresh.find("marionet: ");
    return first == std::string::npos ? "" : fresh.substr(first);
}

void shell(const std::string &command) { check(HERE, std::system(command.c_str()) == 0, command); }

class Game : public Application {
public:
    bool applicationDidFinishLaunching() override {
        GLContextAttrs withStencil{8, 8, 8, 8, 24, 8, 0};
        GLView::setGLContextAttrs(withStencil);
        Director &director = *Director::getInstance();
        director.setOpenGLView(GLViewImpl::createWithRect("tests", Rect(0, 0, WIDTH, HEIGHT)));
        director.setClearColor(Color4F(BACKGROUND));
        director.runWithScene(Scene::create());
        step();
        return true;
    }
    void applicationDidEnterBackground() override {}
    void applicationWillEnterForeground() override {}
};

bool passes(void (*test)()) {
    Director &director = *Director::getInstance();
    FileUtils::getInstance()->setSearchPaths({folder + "/art"});
    director.setProjection(Director::Projection::DEFAULT);
    director.replaceScene(Scene::create());
    step(2);
    SpriteFrameCache::getInstance()->removeSpriteFrames();
    textures().removeUnusedTextures();
    takeLog();
    worstLevels = worstStrays = 0;
    try {
        test();
        const std::string log = takeLog();
        check(HERE, log.empty(), "nothing else is logged, but there was\n" + log);
    } catch (const std::runtime_error &failure) {
        std::cerr << "FAILED " << currentTest << "\n  " << failure.what() << '\n' << takeLog();
        return false;
    }
    std::cerr << "ok " << currentTest;
    if (worstLevels > 0) std::cerr << " (within " << worstLevels << " levels, but for " << worstStrays << " pixels)";
    std::cerr << '\n';
    return true;
}

}  // namespace

// Runs the tests whose names hold the argument.
int main(int count, char **arguments) {
    std::vector<char> path(4096);
    folder = getcwd(path.data(), path.size());
    shell("rm -rf art && mkdir art && cp '" ART "'/* '" FIXTURES "'/* art");
    CHECK(std::freopen("engine.log", "w", stdout) && chdir("art") == 0);
    // The engine's singletons outlive it.
    (new Game)->applicationDidFinishLaunching();

    int failed = 0, passed = 0;
    for (const auto &test : tests()) {
        currentTest = test.first;
        if (count < 2 || currentTest.find(arguments[1]) != std::string::npos) ++(passes(test.second) ? passed : failed);
    }
    // A game may end with characters on stage.
    enter("totem.json")->setAnimation(0, "sway", true);
    step();
    Director::getInstance()->end();
    Director::getInstance()->mainLoop();
    std::cerr << passed << " passed, " << failed << " failed\n";
    return failed == 0 && passed > 0 ? 0 : 1;
}

bool addTest(const char *name, void (*run)()) { return tests().emplace(name, run).second; }

void check(const char *place, bool holds, const std::string &what) {
    if (!holds) throw std::runtime_error(std::string(place) + ": " + what);
}

void checkEqual(const char *place, const std::string &found, const std::string &wanted) {
    check(place, found == wanted, "found\n    " + found + "\n  and wanted\n    " + wanted);
}

void checkEqual(const char *place, long found, long wanted) {
    checkEqual(place, std::to_string(found), std::to_string(wanted));
}

void checkNear(const char *place, float found, float wanted) {
    check(place, std::abs(found - wanted) < 0.005f, std::to_string(found) + " is not " + std::to_string(wanted));
}

void checkLogged(const char *place, const std::string &words) {
    const std::string log = takeLog();
    check(place, log.find(words) != std::string::npos, "\"" + words + "\" is not in the log:\n" + log);
}

void checkAlike(const char *place, const Picture &found, const Picture &wanted, Tolerance tolerance) {
    Picture empty(found.size());
    for (size_t index = 0; index < empty.size(); ++index) empty[index] = wanted[index % 4];
    check(place, countDiffering(wanted, empty, 16) > 200, "the wanted picture shows something");

    const int strays = countDiffering(found, wanted, tolerance.levels);
    if (strays > tolerance.strayPixels) {
        save(found, currentTest + ".found.png");
        save(wanted, currentTest + ".wanted.png");
        check(place, false, std::to_string(strays) + " pixels differ; see " + currentTest + ".*.png in " + folder);
    }
    worstStrays = std::max(worstStrays, strays);
    while (countDiffering(found, wanted, worstLevels) > strays && worstLevels < tolerance.levels) ++worstLevels;
}

void note(const std::string &text) { std::cerr << "   " << text << '\n'; }

Scene &scene() { return *Director::getInstance()->getRunningScene(); }

TextureCache &textures() { return *Director::getInstance()->getTextureCache(); }

void clearScene() {
    const Vector<Node *> children = scene().getChildren();
    for (Node *child : children) {
        if (child != scene().getDefaultCamera()) child->removeFromParent();
    }
}

Character *enter(const std::string &skeleton, const std::string &atlas, float scale) {
    Character *character = Character::createWithFile(skeleton, atlas, scale);
    CHECK(character);
    character->setPosition(FEET);
    scene().addChild(character);
    return character;
}

SpriteFrame *prop(const std::string &name) {
    SpriteFrameCache::getInstance()->addSpriteFramesWithFile("props.plist");
    return SpriteFrameCache::getInstance()->getSpriteFrameByName(name);
}

void step(int frames, float seconds) {
    for (int frame = 0; frame < frames; ++frame) Director::getInstance()->mainLoop(seconds);
}

Picture screen() {
    Picture upsideDown(4 * WIDTH * HEIGHT), picture;
    EventDispatcher &events = *Director::getInstance()->getEventDispatcher();
    auto *listener = events.addCustomEventListener(Director::EVENT_AFTER_DRAW, [&](EventCustom *) {
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, upsideDown.data());
    });
    step(1, 0);
    events.removeEventListener(listener);
    EQUAL(glGetError(), GL_NO_ERROR);
    for (auto end = upsideDown.end(); end != upsideDown.begin(); end -= 4 * WIDTH) {
        picture.insert(picture.end(), end - 4 * WIDTH, end);
    }
    return picture;
}

long drawCalls() {
    step(1, 0);
    return Director::getInstance()->getRenderer()->getDrawnBatches();
}

int countDiffering(const Picture &one, const Picture &other, int levels) {
    int count = 0;
    const uint8_t *left = one.data(), *right = other.data();
    for (const uint8_t *end = left + one.size(); left != end; left += 4, right += 4) {
        count += std::abs(left[0] - right[0]) > levels || std::abs(left[1] - right[1]) > levels ||
                 std::abs(left[2] - right[2]) > levels;
    }
    return count;
}

Color3B pixelAt(const Picture &picture, Vec2 point) {
    const uint8_t *pixel = &picture[4 * ((HEIGHT - 1 - static_cast<int>(point.y)) * WIDTH + static_cast<int>(point.x))];
    return {pixel[0], pixel[1], pixel[2]};
}

void save(const Picture &picture, const std::string &name) {
    Image image;
    image.initWithRawData(picture.data(), picture.size(), WIDTH, HEIGHT, 8);
    CHECK(image.saveToFile(folder + "/" + name, true));
}

std::string readFile(const std::string &path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

void writeFile(const std::string &path, const std::string &bytes) {
    shell("mkdir -p \"$(dirname '" + path + "')\"");
    CHECK(std::ofstream(path, std::ios::binary) << bytes);
}

std::string replaced(std::string text, const std::string &old, const std::string &with) {
    const size_t place = text.find(old);
    check(HERE, place != std::string::npos, "the text has " + old);
    return text.replace(place, old.size(), with);
}

void runProgram(const std::string &arguments) { shell("'" PROGRAM "' " + arguments + " >> ../program.log 2>&1"); }
