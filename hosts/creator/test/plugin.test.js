// The JSB binding and its CMake plug-in, against the engine's own plug-in search and headers.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';

import { here } from './support/compile.js';

const NATIVE = process.env.CREATOR_NATIVE;
const skip = !NATIVE && "skipped: CREATOR_NATIVE does not name the engine's `native` folder";

test(
  "the engine finds the plug-in, and its binding compiles against the engine's headers",
  { skip },
  (context) => {
    const [engine, project] = [resolve(NATIVE), mkdtempSync(join(tmpdir(), 'marionet-creator-'))];
    const run = (program, ...given) => execFileSync(program, given, { cwd: project, encoding: 'utf8' });
    context.after(() => rmSync(project, { recursive: true }));
    writeFileSync(join(project, 'folders.txt'), here('dist'));
    run(
      process.execPath,
      join(engine, 'cmake/scripts/plugins_parser.js'),
      'folders.txt',
      join(project, 'plugins.cmake'),
      'android',
    );
    assert.match(readFileSync(join(project, 'plugins.cmake'), 'utf8'), /find_package\(marionet_jsb/);

    const includes = [
      '',
      'cocos',
      'external/sources',
      'external/linux/include',
      'external/linux/include/v8',
      'external/linux/include/libuv',
    ];
    writeFileSync(join(project, 'library.a'), '');
    writeFileSync(
      join(project, 'CMakeLists.txt'),
      `cmake_minimum_required(VERSION 3.16)
    project(game CXX)
    set(CC_PROJECT_DIR "\${CMAKE_CURRENT_LIST_DIR}")
    set(MARIONET_LIBRARY "\${CC_PROJECT_DIR}/library.a")
    set(ENGINE_NAME cocos_engine)
    add_library(cocos_engine INTERFACE)
    target_include_directories(cocos_engine SYSTEM INTERFACE ${includes.map((path) => `"${join(engine, path)}"`).join(' ')})
    target_compile_definitions(cocos_engine INTERFACE CC_PLATFORM_LINUX=6 CC_PLATFORM=6 SCRIPT_ENGINE_TYPE=2)
    include(plugins.cmake)`,
    );
    run('cmake', '-B', 'build');
    run('cmake', '--build', 'build');
    const symbols = run('nm', 'build/libmarionet_jsb.a');
    assert.match(symbols, / T cc_load_plugin_marionet_jsb\n/);
    assert.match(symbols, / U mn_script_call\n/);
  },
);
