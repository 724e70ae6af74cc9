// A small file server for the dress-up page, the Rust example and the tests. It listens on this machine only.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const FOLDERS = {
  '/marionet/': here('../dist/'),
  '/demo/': here('../../crates/marionet/demo/'),
  '/rust/': here('../examples/rust/'),
  '/': here('../page/'),
};

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** `folders` maps more URL prefixes to folders. Port 0 takes any free one. */
export async function serve({ port = 0, folders = {} } = {}) {
  const mounts = [...Object.entries(folders), ...Object.entries(FOLDERS)];
  const server = createServer(async (request, response) => {
    try {
      const file = fileFor(request.url, mounts);
      const bytes = await readFile(file);
      const type = TYPES[extname(file)] ?? 'application/octet-stream';
      response.writeHead(200, {
        'content-type': type,
        'content-length': bytes.length,
        'cache-control': 'no-cache',
      });
      response.end(bytes);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve, reject) => server.on('error', reject).listen(port, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function fileFor(address, mounts) {
  const path = decodeURIComponent(new URL(address, 'http://localhost').pathname).replace(
    /\/$/,
    '/index.html',
  );
  const [prefix, folder] = mounts.find(([prefix]) => path.startsWith(prefix));
  const file = join(folder, path.slice(prefix.length));
  if (!file.startsWith(join(folder, sep))) throw new Error('outside the folder');
  return file;
}
