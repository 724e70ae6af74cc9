// What the header promises about threads.

#include <pthread.h>

#include "studio.h"

typedef struct {
    const Studio *studio;
    mn_assets assets;
    mn_shared_poses poses;
    int steps;
} Worker;

static void *work(void *argument) {
    const Worker *worker = argument;
    TEXT_IS(mn_error_message(), "");
    mn_skeleton own = new_skeleton(worker->assets, "hero.json", NULL);
    OK(mn_skeleton_share_poses(own, worker->poses));
    OK(mn_skeleton_swap(own, "head", worker->studio->yellow, NULL));
    OK(mn_skeleton_play(own, 0, "slide", true, NULL));
    for (int step = 0; step < worker->steps; step++) OK(mn_skeleton_advance(own, 0.25));
    COLOR_IS(skeleton_pixel(own, worker->steps % 4 * 5, 6), YELLOW);
    FAILS(mn_skeleton_hide(own, "theirs"), UNKNOWN_NAME, "theirs");
    OK(mn_skeleton_free(own));
    OK(mn_assets_free(worker->assets));
    return NULL;
}

TEST(threads_share_rigs_frames_and_poses_but_not_errors) {
    Studio studio = open_studio();
    mn_shared_poses poses;
    Worker workers[4];
    pthread_t threads[COUNT(workers)];
    OK(mn_shared_poses_new(4, &poses));
    FAILS(mn_skeleton_hide(studio.hero, "mine"), UNKNOWN_NAME, "mine");
    for (size_t index = 0; index < COUNT(workers); index++) {
        workers[index] = (Worker){&studio, .poses = poses, .steps = 20 + (int)index};
        OK(mn_assets_clone(studio.assets, &workers[index].assets));
        CHECK(pthread_create(&threads[index], NULL, work, &workers[index]) == 0);
    }
    for (size_t index = 0; index < COUNT(workers); index++) CHECK(pthread_join(threads[index], NULL) == 0);
    CHECK(strstr(mn_error_message(), "mine"));
    OK(mn_shared_poses_free(poses));
    close_studio(&studio);
}
