#pragma once

#include "game.h"

// The same character without the engine: Marionet reads the files, and its CPU painter paints it.
class Painted {
public:
    explicit Painted(const char *skeletonFile, const char *atlasFile = nullptr);

    void play(const char *animation, int frames);
    void swap(const char *slot, const char *key, const mn_swap_options *options = nullptr);

    // Where `like` is, and in its colour and opacity.
    Picture as(const Node *like, float scale = 1);

    marionet::Assets assets{"."};
    mn_skeleton skeleton{};

private:
    marionet::Scene _scene;
    mn_node _node{};
};
