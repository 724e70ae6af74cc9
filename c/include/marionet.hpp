// Marionet for C++11 and later: owners for the handles of marionet.h, and its commonest calls as methods.
// MIT OR Apache-2.0.
//
// An owner converts to its handle, so every C call takes one:
//
//     marionet::check(mn_skeleton_hide(hero, "hat"));
//
// A failure throws marionet::Error. Where exceptions are off it prints the message and aborts, so there use the
// C calls, with `put()` for the handles that they give, wherever a failure can be expected.

#ifndef MARIONET_HPP
#define MARIONET_HPP

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "marionet.h"

namespace marionet {

// A call's failure. `what()` is its message.
class Error : public std::runtime_error {
public:
    Error(mn_status status, const char *message) : std::runtime_error(message), status_(status) {}
    mn_status status() const noexcept { return status_; }

private:
    mn_status status_;
};

// Throws unless a call worked.
inline void check(mn_status status) {
    if (status == MN_STATUS_OK) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw Error(status, mn_error_message());
#else
    std::fprintf(stderr, "marionet: %s\n", mn_error_message());
    std::abort();
#endif
}

// A struct that is zero but for its `size`.
template <typename Struct>
Struct sized() noexcept {
    Struct value{};
    value.size = sizeof value;
    return value;
}

// A copy of a list that Marionet lends.
inline std::vector<std::string> strings(const mn_text_list &list) {
    return std::vector<std::string>(list.items, list.items + list.count);
}

// Frees a handle as it goes out of scope. It can be moved, which leaves the null handle, but not copied.
template <typename Handle, mn_status (*Free)(Handle)>
class Owner {
public:
    Owner() noexcept = default;
    Owner(Owner &&other) noexcept : handle_(other.release()) {}
    Owner &operator=(Owner &&other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Owner() { reset(); }

    operator Handle() const noexcept { return handle_; }
    explicit operator bool() const noexcept { return handle_.id != 0; }

    // Frees what it has, and gives a C call the place for a new handle.
    Handle *put() noexcept {
        reset();
        return &handle_;
    }

    // Frees what it has, and owns `handle` instead.
    void reset(Handle handle = Handle{}) noexcept {
        if (handle_.id != 0 && handle_.id != handle.id) Free(handle_);
        handle_ = handle;
    }

    // Leaves the freeing to the caller.
    Handle release() noexcept {
        const Handle handle = handle_;
        handle_ = Handle{};
        return handle;
    }

private:
    Handle handle_{};
};

using FlipBook = Owner<mn_flip_book, mn_flip_book_free>;
using Frame = Owner<mn_frame, mn_frame_free>;
using Painter = Owner<mn_painter, mn_painter_free>;
using Rig = Owner<mn_rig, mn_rig_free>;
using Scene = Owner<mn_scene, mn_scene_free>;
using SharedPoses = Owner<mn_shared_poses, mn_shared_poses_free>;
using Tracker = Owner<mn_tracker, mn_tracker_free>;

// Each method is the `mn_assets_` call of its name.
class Assets : public Owner<mn_assets, mn_assets_free> {
public:
    Assets() noexcept = default;
    explicit Assets(const mn_asset_options &options) { check(mn_assets_new(&options, put())); }

    // The files of a folder on disk.
    explicit Assets(const char *folder) {
        auto options = sized<mn_asset_options>();
        options.folder = folder;
        check(mn_assets_new(&options, put()));
    }

    void add_file(const char *path, const void *bytes, size_t length) {
        check(mn_assets_add_file(*this, path, static_cast<const uint8_t *>(bytes), length));
    }

    void load_atlas(const char *path) { check(mn_assets_load_atlas(*this, path)); }

    Frame picture(const char *key) {
        Frame frame;
        check(mn_assets_picture(*this, key, frame.put()));
        return frame;
    }

    // `mn_rig_load`.
    Rig rig(const char *path, const mn_rig_options *options = nullptr) {
        Rig loaded;
        check(mn_rig_load(*this, path, options, loaded.put()));
        return loaded;
    }
};

// Each method is the `mn_skeleton_` call of its name. A scene's nodes and their skeletons belong to the scene,
// so keep those as plain handles.
class Skeleton : public Owner<mn_skeleton, mn_skeleton_free> {
public:
    Skeleton() noexcept = default;
    explicit Skeleton(mn_rig rig) { check(mn_skeleton_new(rig, put())); }

    Skeleton clone() const {
        Skeleton copy;
        check(mn_skeleton_clone(*this, copy.put()));
        return copy;
    }

    // Both return the entry's id.
    uint32_t play(uint32_t track, const char *animation, bool looping) {
        uint32_t entry = 0;
        check(mn_skeleton_play(*this, track, animation, looping, &entry));
        return entry;
    }
    uint32_t queue(uint32_t track, const char *animation, bool looping, double delay = 0) {
        uint32_t entry = 0;
        check(mn_skeleton_queue(*this, track, animation, looping, delay, &entry));
        return entry;
    }

    void advance(double seconds) { check(mn_skeleton_advance(*this, seconds)); }

    // False when there are no more. The event's strings are lent.
    bool next_event(mn_event &event) {
        event = sized<mn_event>();
        check(mn_skeleton_next_event(*this, &event));
        return event.kind != MN_EVENT_KIND_NONE;
    }

    mn_matrix get_bone_world(const char *bone) const {
        mn_matrix world{};
        check(mn_skeleton_get_bone_world(*this, bone, &world));
        return world;
    }

    void set_skins(const std::vector<const char *> &skins, bool keep_slots = false) {
        check(mn_skeleton_set_skins(*this, skins.data(), skins.size(), keep_slots));
    }

    void swap(const char *slot, mn_frame frame, const mn_swap_options *options = nullptr) {
        check(mn_skeleton_swap(*this, slot, frame, options));
    }
    void unswap(const char *slot, const char *attachment = nullptr) {
        check(mn_skeleton_unswap(*this, slot, attachment));
    }

    void overlay(const char *slot, mn_frame frame, const mn_swap_options *options = nullptr) {
        check(mn_skeleton_overlay(*this, slot, frame, options));
    }
    void borrow_slots(mn_rig lender, const char *json) { check(mn_skeleton_borrow_slots(*this, lender, json)); }

    void adjust_picture(const char *slot, uint32_t index, mn_adjustment how, mn_vec2 by) {
        check(mn_skeleton_adjust_picture(*this, slot, index, how, by));
    }
    std::vector<std::string> get_dress_warnings() const {
        mn_text_list warnings{};
        check(mn_skeleton_get_dress_warnings(*this, &warnings));
        return {warnings.items, warnings.items + warnings.count};
    }

    void wear(mn_assets assets, const char *json) { check(mn_skeleton_wear(*this, assets, json)); }
    void undress() { check(mn_skeleton_undress(*this)); }
};

}  // namespace marionet

#endif
