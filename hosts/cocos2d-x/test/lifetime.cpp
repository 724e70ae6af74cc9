// What is retained, and when it is released.

#include <malloc.h>

#include <limits>

#include "game.h"

namespace {

long heapBytes() {
    const auto heap = mallinfo2();
    return static_cast<long>(heap.uordblks + heap.hblkhd);
}

long glTextureCount() {
    GLuint newest = 0;
    glGenTextures(1, &newest);
    glDeleteTextures(1, &newest);
    long count = 0;
    for (GLuint name = 1; name < newest + 2000; ++name) count += glIsTexture(name);
    return count;
}

RefPtr<Texture2D> newTexture() {
    const std::vector<uint8_t> rgba(4 * 8 * 8, 255);
    RefPtr<Texture2D> texture;
    texture.weakAssign(new Texture2D);
    texture->initWithData(rgba.data(), rgba.size(), Texture2D::PixelFormat::RGBA8888, 8, 8, {8, 8});
    return texture;
}

// Each has all that a character can hold, and its files are loaded anew for each crowd.
void makeAndDropCrowd(int count) {
    for (int index = 0; index < count; ++index) {
        const bool isTotem = index % 2 == 0;
        Character *character = enter(isTotem ? "totem.json" : "puppet.json");
        const char *slot = isTotem ? "head" : "hat";
        character->setScale(0.05f);
        character->setAnimation(0, isTotem ? "sway" : "walk", true);
        character->addAnimation(0, isTotem ? "bow" : "jump", false);
        character->setEventListener([](marionet::TrackEntry *, marionet::Event *) {});
        CHECK(character->findSlot(slot) && character->addSlotNode(slot, Sprite::create("totem.png")));
        CHECK(character->swap(slot, newTexture()) && character->overlay(slot, prop("badge-star.png")));
        CHECK(isTotem || character->putOn(R"({"name": "a", "swap": [{"slot": "weapon", "picture": "tool-axe.png"}]})"));
    }
    step(2);
    clearScene();
    step();
    SpriteFrameCache::getInstance()->removeUnusedSpriteFrames();
    textures().removeUnusedTextures();
}

// The least of a few rounds, since the software renderer now and then holds on to a frame's memory.
long heapAfterCrowds(int rounds) {
    long least = std::numeric_limits<long>::max();
    for (int left = rounds; left > 0; --left) {
        makeAndDropCrowd(100);
        if (left <= 4) least = std::min(least, heapBytes());
    }
    return least;
}

}  // namespace

TEST(aThousandCharactersLeaveMemoryAndTexturesFlat) {
    const long unloaded = glTextureCount();
    const long before = heapAfterCrowds(6);
    const long grown = heapAfterCrowds(10) - before;
    note("1,000 characters changed the heap by " + std::to_string(grown) + " bytes");
    EQUAL(glTextureCount(), unloaded);
    // The allocator's smallest block has 32 bytes.
    CHECK(grown < 8 * 1000);
}

TEST(pagesAreRetainedUntilTheLastCharacterHasGone) {
    Character *first = enter("totem.json"), *second = enter("totem.json");
    CHECK(first->getSkeletonData() == second->getSkeletonData());
    const Picture before = screen();
    RefPtr<Texture2D> page = textures().getTextureForKey("totem.png");
    textures().removeTexture(page);
    ALIKE(screen(), before, EXACT);

    RefPtr<marionet::SkeletonData> kept = first->getSkeletonData();
    clearScene();
    step();
    EQUAL(page->getReferenceCount(), 2);
    kept = nullptr;
    step();
    EQUAL(page->getReferenceCount(), 1);
}

TEST(aSwappedTextureIsRetainedWhileItIsWorn) {
    Character *totem = enter("totem.json");
    const RefPtr<Texture2D> first = newTexture(), second = newTexture();
    CHECK(totem->swap("base", first));
    step();
    EQUAL(first->getReferenceCount(), 2);
    CHECK(totem->swap("base", second));
    step();
    EQUAL(first->getReferenceCount(), 1);
    CHECK(!totem->swap("nowhere", first));
    LOGGED("nowhere");
    CHECK(totem->unswap("base"));
    step();
    EQUAL(first->getReferenceCount(), 1);
    EQUAL(second->getReferenceCount(), 1);
}
