// What the tests are written with: the real engine, stepped a frame at a time. It runs in a folder `art`, which is made
// anew for each run. A picture that fails is saved beside that.

#pragma once

#include <marionet/SkeletonAnimation.h>

#include <functional>
#include <string>
#include <vector>

#include "cocos2d.h"

USING_NS_CC;
using Character = marionet::SkeletonAnimation;

#define TEST(name)                                         \
    static void name();                                    \
    static const bool name##Added = addTest(#name, &name); \
    static void name()

#define HERE __FILE__ ":" TO_TEXT(__LINE__)
#define TO_TEXT(token) QUOTED(token)
#define QUOTED(token) #token
#define CHECK(...) check(HERE, static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)
#define EQUAL(found, wanted) checkEqual(HERE, found, wanted)
#define NEAR(found, wanted) checkNear(HERE, found, wanted)
// Marionet has logged these words since the last such check. Any other message of Marionet's fails the test.
#define LOGGED(words) checkLogged(HERE, words)
#define ALIKE(...) checkAlike(HERE, __VA_ARGS__)
#define UNLIKE(one, other) CHECK(countDiffering(one, other, 16) > 200)

constexpr int WIDTH = 640;
constexpr int HEIGHT = 480;
constexpr float FRAME = 1.0f / 64;
const Color4B BACKGROUND(70, 90, 110, 255);
// Where a character stands.
const Vec2 FEET(300, 30);

// RGBA, top row first.
using Picture = std::vector<uint8_t>;

// How far two pictures may differ: in levels of 255, but for a few pixels on edges.
struct Tolerance {
    int levels;
    int strayPixels;
};
constexpr Tolerance EXACT{0, 0};
constexpr Tolerance CLOSE{3, 8};

bool addTest(const char *name, void (*run)());
void check(const char *place, bool holds, const std::string &what);
void checkEqual(const char *place, const std::string &found, const std::string &wanted);
void checkEqual(const char *place, long found, long wanted);
void checkNear(const char *place, float found, float wanted);
void checkLogged(const char *place, const std::string &words);
void checkAlike(const char *place, const Picture &found, const Picture &wanted, Tolerance tolerance = CLOSE);
void note(const std::string &text);

Scene &scene();
TextureCache &textures();
// Empties the scene.
void clearScene();
// A character in the scene, at FEET.
Character *enter(const std::string &skeleton, const std::string &atlas = "", float scale = 1);
SpriteFrame *prop(const std::string &name);

void step(int frames = 1, float seconds = FRAME);
// Draws a frame in which no time passes.
Picture screen();
long drawCalls();

int countDiffering(const Picture &one, const Picture &other, int levels);
Color3B pixelAt(const Picture &picture, Vec2 point);
void save(const Picture &picture, const std::string &name);

std::string readFile(const std::string &path);
void writeFile(const std::string &path, const std::string &bytes);
std::string replaced(std::string text, const std::string &old, const std::string &with);
void runProgram(const std::string &arguments);
