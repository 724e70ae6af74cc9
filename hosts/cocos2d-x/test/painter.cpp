#include "painter.h"

Painted::Painted(const char *skeletonFile, const char *atlasFile) {
    auto options = marionet::sized<mn_rig_options>();
    options.atlas = atlasFile;
    mn_node root{};
    marionet::check(mn_scene_new(_scene.put()));
    marionet::check(mn_scene_root(_scene, &root));
    marionet::check(mn_node_add_skeleton(root, assets.rig(skeletonFile, &options), &_node));
    marionet::check(mn_node_get_skeleton(_node, &skeleton));
}

void Painted::play(const char *animation, int frames) {
    if (animation) marionet::check(mn_skeleton_play(skeleton, 0, animation, true, nullptr));
    marionet::check(mn_scene_advance(_scene, 0, nullptr));
    for (int frame = 0; frame < frames; ++frame) marionet::check(mn_scene_advance(_scene, FRAME, nullptr));
}

void Painted::swap(const char *slot, const char *key, const mn_swap_options *options) {
    marionet::check(mn_skeleton_swap(skeleton, slot, assets.picture(key), options));
}

Picture Painted::as(const Node *like, float scale) {
    const AffineTransform world = like->getNodeToWorldAffineTransform();
    const Color3B color = like->getDisplayedColor();
    marionet::check(mn_node_set_color(_node, {color.r, color.g, color.b, 255}));
    marionet::check(mn_node_set_opacity(_node, like->getDisplayedOpacity()));

    auto view = marionet::sized<mn_view>();
    view.width = WIDTH;
    view.height = HEIGHT;
    view.background = {BACKGROUND.r, BACKGROUND.g, BACKGROUND.b, 255};
    view.camera = {world.a * scale, world.b * scale, world.c * scale, world.d * scale, world.tx, world.ty};
    view.has_camera = true;
    auto options = marionet::sized<mn_painter_options>();
    options.premultiplied = true;
    marionet::Painter painter;
    Picture picture(4 * WIDTH * HEIGHT);
    marionet::check(mn_painter_new(&options, painter.put()));
    marionet::check(mn_scene_draw(_scene, &view));
    marionet::check(mn_painter_paint_scene(painter, _scene, picture.data(), picture.size()));
    return picture;
}
