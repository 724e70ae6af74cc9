// WebKitGTK on a display of its own, through WebDriver.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';

const MOST_MS = 120_000;

async function start(program, args, options) {
  const child = spawn(program, args, options);
  await once(child, 'spawn').catch((cause) => {
    throw new Error(`the WebKit tests need ${program}: install webkit2gtk-driver and xvfb`, { cause });
  });
  return child;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Opens `url`. `evaluate` takes an expression, and awaits it. */
export async function openInWebKit(url) {
  const children = [];
  const stop = () => children.reverse().forEach((child) => child.kill());
  const port = await freePort();
  async function command(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }
  try {
    children.push(await start('Xvfb', ['-displayfd', '1'], { stdio: ['ignore', 'pipe', 'ignore'] }));
    const [display] = await once(children[0].stdout, 'data', { signal: AbortSignal.timeout(MOST_MS) });
    const env = {
      ...process.env,
      DISPLAY: `:${Number(display)}`,
      GDK_BACKEND: 'x11',
      LIBGL_ALWAYS_SOFTWARE: '1',
    };
    children.push(await start('WebKitWebDriver', [`--port=${port}`], { env, stdio: 'ignore' }));
    for (const deadline = Date.now() + MOST_MS; Date.now() < deadline; await setTimeout(100)) {
      if (await command('GET', '/status').catch(() => false)) break;
    }
    const capabilities = { alwaysMatch: { timeouts: { script: MOST_MS } } };
    const session = `/session/${(await command('POST', '/session', { capabilities })).sessionId}`;
    await command('POST', `${session}/url`, { url });
    return {
      async evaluate(expression) {
        const script = `Promise.resolve().then(() => ${expression}).then(
          (result) => arguments[0](JSON.stringify({ result })),
          (error) => arguments[0](JSON.stringify({ failure: String(error) })))`;
        const { result, failure } = JSON.parse(
          await command('POST', `${session}/execute/async`, { script, args: [] }),
        );
        if (failure) throw new Error(failure);
        return result;
      },
      close: () => command('DELETE', session).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
