// Swaps, overlays, dyes and outfits.

#include <algorithm>

#include "Character.h"
#include "Stage.h"
#include "marionet/SkeletonAnimation.h"

namespace marionet {
namespace {

using detail::Character;
using detail::Stage;
using detail::worked;

using Put = mn_status (*)(mn_skeleton, const char *, mn_frame, const mn_swap_options *);
using Dress = mn_status (*)(mn_skeleton, mn_assets, const char *);

void reportIdleSettings(Character &character) {
    mn_text_list lent{};
    if (!worked(mn_skeleton_get_dress_warnings(character.actor.asItIs(), &lent))) return;
    std::vector<std::string> warnings = strings(lent), &known = character.dressWarnings;
    for (const std::string &warning : warnings) {
        if (std::find(known.begin(), known.end(), warning) == known.end()) detail::report(warning);
    }
    known.swap(warnings);
}

template <typename Picture>
bool put(Put how, Character &character, const std::string &slot, Picture *picture, const SwapOptions &options) {
    const Frame frame = Stage::get().textures.frameOf(picture);
    if (!frame || !worked(how(character.actor.upToDate(), slot.c_str(), frame, &options))) return false;
    reportIdleSettings(character);
    return true;
}

bool dress(Dress how, Character &character, const std::string &folder, const std::string &text) {
    const mn_skeleton skeleton = character.actor.upToDate();
    const auto load = [&](mn_assets assets) { return how(skeleton, assets, text.c_str()); };
    if (!Stage::get().outfits.loadOutfit(folder, load)) return false;
    reportIdleSettings(character);
    return true;
}

}  // namespace

bool SkeletonAnimation::swap(const std::string &slotName, cocos2d::Texture2D *picture, const SwapOptions &options) {
    return put(mn_skeleton_swap, *_character, slotName, picture, options);
}

bool SkeletonAnimation::swap(const std::string &slotName, cocos2d::SpriteFrame *picture, const SwapOptions &options) {
    return put(mn_skeleton_swap, *_character, slotName, picture, options);
}

bool SkeletonAnimation::unswap(const std::string &slotName, const std::string &attachmentName) {
    const char *attachment = attachmentName.empty() ? nullptr : attachmentName.c_str();
    return worked(mn_skeleton_unswap(_character->actor.upToDate(), slotName.c_str(), attachment));
}

bool SkeletonAnimation::overlay(const std::string &slotName, cocos2d::Texture2D *picture, const SwapOptions &options) {
    return put(mn_skeleton_overlay, *_character, slotName, picture, options);
}

bool SkeletonAnimation::overlay(const std::string &slotName, cocos2d::SpriteFrame *picture,
                                const SwapOptions &options) {
    return put(mn_skeleton_overlay, *_character, slotName, picture, options);
}

bool SkeletonAnimation::removeOverlays(const std::string &slotName) {
    return worked(mn_skeleton_remove_overlays(_character->actor.upToDate(), slotName.c_str()));
}

bool SkeletonAnimation::dye(const std::string &slotName, const cocos2d::Color4B &color) {
    return worked(mn_skeleton_dye(_character->actor.asItIs(), slotName.c_str(), {color.r, color.g, color.b, color.a}));
}

bool SkeletonAnimation::undye(const std::string &slotName) {
    return worked(mn_skeleton_undye(_character->actor.asItIs(), slotName.c_str()));
}

bool SkeletonAnimation::hide(const std::string &slotName) {
    return worked(mn_skeleton_hide(_character->actor.asItIs(), slotName.c_str()));
}

bool SkeletonAnimation::unhide(const std::string &slotName) {
    return worked(mn_skeleton_unhide(_character->actor.asItIs(), slotName.c_str()));
}

bool SkeletonAnimation::wearFile(const std::string &outfitFile) {
    return dress(mn_skeleton_wear_file, *_character, detail::folderOf(outfitFile), outfitFile);
}

bool SkeletonAnimation::wear(const std::string &outfitJson) {
    return dress(mn_skeleton_wear, *_character, "", outfitJson);
}

bool SkeletonAnimation::putOn(const std::string &itemJson) {
    return dress(mn_skeleton_put_on, *_character, "", itemJson);
}

bool SkeletonAnimation::takeOff(const std::string &itemName) {
    return worked(mn_skeleton_take_off(_character->actor.upToDate(), itemName.c_str()));
}

std::string SkeletonAnimation::getOutfit() const {
    const char *json = nullptr;
    return worked(mn_skeleton_get_outfit(_character->actor.asItIs(), &json)) ? json : "";
}

void SkeletonAnimation::undress() { worked(mn_skeleton_undress(_character->actor.upToDate())); }

}  // namespace marionet
