// Marionet: 2D sprites and Spine characters, with any part swappable for any picture.
// Generated from crates/capi by `cargo xtask bindings`; do not edit. MIT OR Apache-2.0.
//
// Failures
//   Nearly every call returns an mn_status, and mn_error_message() says why one failed. A null, freed or
//   foreign handle, a null pointer, a short buffer, a string that is not UTF-8 or a number out of range
//   gives a status, never a crash. A pointer that is not NULL must be as good as its type and count say.
//
// Who owns what
//   - A handle is a number in a struct, and {0} is the null handle. Free each one that a call gives you with its
//     _free call, in any order: whatever still uses the thing keeps it alive. Nodes are the exception, and belong
//     to their scene. A call that fails gives the null handle.
//   - A texture is named by an id, which keeps nothing alive. A tracker tells when one has gone.
//   - Marionet copies what it is given, and keeps no pointer but those of mn_file_callbacks.
//   - Strings are UTF-8. Those that Marionet gives are lent: they last until the same thread's next call that gives
//     a string has returned, so they can be passed to that call. Copy what you keep.
//
// Results and buffers
//   A pointer for a plain result may be NULL if the result is not wanted. A call that fills a buffer takes its
//   capacity in items, and gives the count. With NULL and 0 it gives only the count. With too little room it
//   gives the count, and fails.
//
// Structs that grow
//   A struct that starts with `size` may get more fields in later releases. Zero it and set `size` to its sizeof,
//   whether you pass it in or get it back:
//
//       mn_swap_options options = {sizeof options};
//
//   Zero is the default for each option, and NULL stands for options that are all zero. Enums may get more values.
//
// Threads
//   - Any call may be made on any thread, and the last error is each thread's own.
//   - Rigs, frames, flip-books, shared poses and textures may be used by many threads at once.
//   - Assets, skeletons, trackers, painters, and a scene with all its nodes, are for one call at a time. A second
//     call does not wait: it fails with MN_STATUS_INVALID_ARGUMENT. So pose different skeletons on different
//     threads, and give each thread that loads its own mn_assets_clone.
