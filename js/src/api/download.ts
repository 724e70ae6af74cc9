// Reading a response, up to a limit.

import { blame, MarionetError } from './error.js';

/** The limits that bound one file. */
export interface FileLimits {
  unpackedBytes: number;
  memoryBytes: number;
}

/** Storage buckets answer 403 for a file that they do not have. */
const ABSENT = [403, 404, 410];

/** The bytes that `request` gets, or `undefined` if there is no such file. Errors name it as `name`. */
export async function download(
  name: string,
  request: () => Promise<Response>,
  limits: FileLimits,
): Promise<Uint8Array | undefined> {
  let response: Response | undefined;
  try {
    response = await request();
    if (response.ok ? isWebPage(response) : ABSENT.includes(response.status)) return undefined;
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    checkLength(name, Number(response.headers.get('content-length')), limits);
    return await readBody(response, (length) => checkLength(name, length, limits));
  } catch (error) {
    throw blame(name, 'io', error);
  } finally {
    // Whatever is left unread would hold the connection.
    (response?.body as Partial<ReadableStream> | null | undefined)?.cancel?.().catch(() => undefined);
  }
}

/** The servers of single-page apps answer any unknown path with their page. */
export function isWebPage(response: Response): boolean {
  return response.headers.get('content-type')?.startsWith('text/html') ?? false;
}

export function checkLength(file: string, length: number, limits: FileLimits): void {
  for (const limit of ['unpackedBytes', 'memoryBytes'] as const) {
    if (length > limits[limit]) {
      const reason = `${length} bytes is over the limit \`${limit}\` of ${limits[limit]}`;
      throw new MarionetError('limit-exceeded', reason, { file });
    }
  }
}

/** The stated length may be absent, wrong, or that of the compressed bytes, so what arrives is counted. */
async function readBody(response: Response, check: (length: number) => void): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunksOf(response)) {
    check((length += chunk.length));
    chunks.push(chunk);
  }
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

async function* chunksOf(response: Response): AsyncGenerator<Uint8Array> {
  const body = response.body as ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | null | undefined;
  // The `fetch` option may come from a library, with Node's streams or with none.
  if (!body || !('getReader' in body)) {
    yield* body ?? [new Uint8Array(await response.arrayBuffer())];
    return;
  }
  // Safari's streams cannot be iterated.
  const reader = body.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.releaseLock();
  }
}
