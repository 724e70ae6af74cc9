// Does the editor's part: compiles the built extension's scripts and effect, and lays out its asset bundle.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import babel from '@babel/core';
import preset from '@cocos/creator-programming-babel-preset-cc';
import { build } from 'esbuild';

export const here = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const ASSETS = here('dist/marionet/assets');

const CREATORS_COMPILER = {
  name: 'creator',
  setup(bundler) {
    bundler.onResolve({ filter: /^db:\/\/marionet\// }, ({ path }) => ({
      path: join(ASSETS, `${path.slice('db://marionet/'.length)}.ts`),
    }));
    bundler.onLoad({ filter: /\.(ts|mjs)$/ }, async ({ path }) => {
      const presets = [
        [preset.default ?? preset, { allowDeclareFields: true, useDefineForClassFields: true }],
      ];
      return { contents: (await babel.transformFileAsync(path, { presets, configFile: false })).code };
    });
  },
};

/** `contents` is a module that exports what is wanted of the extension. */
export async function compileScripts(contents, outfile, engine = { external: ['cc'] }) {
  const stdin = { contents, resolveDir: ASSETS };
  await build({ stdin, outfile, bundle: true, format: 'esm', ...engine, plugins: [CREATORS_COMPILER] });
}

const CAMERA_BLOCK = `layout(std140) uniform CCCamera {
  highp mat4 cc_matView, cc_matViewInv, cc_matProj, cc_matProjInv, cc_matViewProj;
};`;
const FORMATS = { vec2: 21, vec3: 32, vec4: 44 };
const [ONE, ONE_MINUS_SRC_ALPHA] = [1, 4];

/** The effect's own two programs, in the form that the editor gives them. Its passes are restated here. */
export function compileEffect(text, name) {
  const [vertex, fragment] = Array.from(text.matchAll(/CCProgram \S+ %\{(.*?)\}%/gs), (match) => match[1]);
  const attributes = Array.from(vertex.matchAll(/^ *in (vec\d) (\w+);/gm), ([, type, name], location) => {
    return { name, format: FORMATS[type], location, defines: [] };
  });
  const glsl3 = {
    vert: `${vertex.replace(/#include .*cc-global>/, CAMERA_BLOCK)} void main() { gl_Position = vert(); }`,
    frag: `${fragment.replace(/#pragma.*|layout\(set.*?\)/g, '')} out vec4 result; void main() { result = frag(); }`,
  };
  const none = { blocks: [], samplerTextures: [], buffers: [], images: [] };
  const builtins = {
    statistics: {},
    globals: { ...none, blocks: [{ name: 'CCCamera', defines: [] }] },
    locals: { ...none, samplerTextures: [{ name: 'cc_spriteTexture', defines: [] }] },
  };
  const hash = Array.from(name).reduce((sum, letter) => sum * 31 + letter.charCodeAt(0), 0) % 2 ** 31;
  const defines = [{ name: 'TWO_COLORED', type: 'boolean' }];
  const shader = { name, hash, glsl3, builtins, defines, attributes, ...none };
  const pass = {
    program: name,
    blendState: { targets: [{ blend: true, blendSrc: ONE, blendDst: ONE_MINUS_SRC_ALPHA }] },
    rasterizerState: { cullMode: 0 },
    depthStencilState: { depthTest: false, depthWrite: false },
  };
  const shaders = [{ ...shader, textures: [], samplers: [], subpassInputs: [] }];
  return { __type__: 'cc.EffectAsset', _name: name, techniques: [{ passes: [pass] }], shaders };
}

/** The bundle `marionet`, as a build has it. */
export function writeBundle(folder) {
  const place = (path) => (mkdirSync(dirname(join(folder, path)), { recursive: true }), join(folder, path));
  const uuids = ['marionet.effect', 'engine.bin', 'engine-nosimd.bin'].map((name) => {
    const file = join(ASSETS, 'marionet', name);
    const { uuid, importer } = JSON.parse(readFileSync(`${file}.meta`));
    const path = `${uuid.slice(0, 2)}/${uuid}`;
    const asset =
      importer === 'effect'
        ? compileEffect(readFileSync(file, 'utf8'), 'marionet')
        : { __type__: 'cc.BufferAsset', _native: '.bin' };
    writeFileSync(place(`import/${path}.json`), JSON.stringify(asset));
    if (asset._native) copyFileSync(file, place(`native/${path}.bin`));
    return uuid;
  });
  const tables = { paths: {}, scenes: {}, packs: {}, versions: {}, redirect: [], deps: [], extensionMap: {} };
  const config = {
    name: 'marionet',
    importBase: 'import',
    nativeBase: 'native',
    debug: true,
    uuids,
    ...tables,
  };
  writeFileSync(place('config.json'), JSON.stringify(config));
  writeFileSync(place('index.js'), '');
}
