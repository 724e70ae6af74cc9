// Makes dist/marionet, the folder that a project puts in its `extensions`, from extension/ and the npm package.

import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

import babel from '@babel/core';
import spread from '@babel/plugin-transform-spread';
import { buildSync } from 'esbuild';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const [PACKAGE, OUT] = [here('../../js/dist'), here('dist/marionet')];
const ASSETS = join(OUT, 'assets');

/** The editor's importer for each kind of file, and that importer's version in 3.8.5. */
const IMPORTERS = {
  '': ['directory', '1.2.0'],
  '.bin': ['buffer', '1.0.3'],
  '.effect': ['effect', '1.7.1'],
  '.mjs': ['javascript', '4.0.24'],
  '.ts': ['typescript', '4.0.24'],
};
const NATIVE_PLATFORMS = ['android', 'ios', 'mac', 'windows'];

/** Scenes name a component by its script's id, so a file that defines one must keep its path. */
function uuidOf(path) {
  const hash = createHash('md5').update(`marionet:${path}`).digest('hex');
  return hash.replace(/(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
}

if (!existsSync(join(PACKAGE, 'engine.wasm'))) {
  console.error('js/dist has no engine.wasm: run `cargo xtask js` first');
  process.exit(1);
}
rmSync(OUT, { recursive: true, force: true });
cpSync(here('extension'), OUT, { recursive: true });
for (const name of ['LICENSE-APACHE', 'LICENSE-MIT']) cpSync(here(`../../${name}`), join(OUT, name));

// Creator knows no .wasm, but gives a .bin's bytes on every platform.
for (const name of ['engine', 'engine-nosimd']) {
  cpSync(join(PACKAGE, `${name}.wasm`), join(ASSETS, 'marionet', `${name}.bin`));
}
const { outputFiles } = buildSync({
  entryPoints: [join(PACKAGE, 'engine.js')],
  write: false,
  bundle: true,
  format: 'esm',
  target: 'es2022',
  define: { 'import.meta.url': 'undefined' },
});
// Creator's loose mode, which is on by default, would spread a Set or a Map as one item.
const core = babel.transformSync(outputFiles[0].text, { plugins: [spread], configFile: false });
writeFileSync(join(ASSETS, 'core.mjs'), core.code);
const isDeclaration = (path) => path.endsWith('.d.ts') || statSync(path).isDirectory();
cpSync(PACKAGE, join(OUT, 'types'), { recursive: true, filter: isDeclaration });
writeFileSync(join(ASSETS, 'core.d.mts'), "export * from '../types/engine.js';\n");

for (const path of readdirSync(ASSETS, { recursive: true })) {
  const [importer, ver] = IMPORTERS[extname(path)] ?? ['*', '1.0.0'];
  const uuid = uuidOf(path.replaceAll(sep, '/'));
  const userData = path === 'marionet' ? { isBundle: true } : {};
  const meta = { ver, importer, imported: true, uuid, files: [], subMetas: {}, userData };
  writeFileSync(join(ASSETS, `${path}.meta`), `${JSON.stringify(meta, null, 2)}\n`);
}

// The engine looks for a plug-in's CMake package in a folder for each platform.
for (const platform of NATIVE_PLATFORMS) {
  mkdirSync(join(OUT, 'native', platform));
  const config = `set(MARIONET_PLATFORM ${platform})\ninclude("\${CMAKE_CURRENT_LIST_DIR}/../marionet_jsb.cmake")\n`;
  writeFileSync(join(OUT, 'native', platform, 'marionet_jsb-config.cmake'), config);
}
