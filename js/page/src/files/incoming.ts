// Gathers what the user brings, as files with paths: folders are walked and zip files opened.

import { unzipSync } from 'fflate';

import { baseName, folderOf, tidy } from './paths.js';

export interface Incoming {
  readonly files: { readonly path: string; readonly bytes: Uint8Array<ArrayBuffer> }[];
  readonly problems: string[];
}

/** What a system leaves in folders and zip files. */
const LITTER = /(^|\/)(\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(\/|$)/i;
/** All of it is held in memory, and a small zip file can claim any size. */
const MOST_UNZIPPED_BYTES = 2 ** 30;

export async function fromFiles(files: readonly File[]): Promise<Incoming> {
  const incoming: Incoming = { files: [], problems: [] };
  for (const file of files) await add(incoming, file.webkitRelativePath || file.name, () => file);
  return incoming;
}

/** Call it in the event's own turn: a browser empties `transfer` after that. */
export async function fromDrop(transfer: DataTransfer): Promise<Incoming> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromFiles([...transfer.files]);

  const incoming: Incoming = { files: [], problems: [] };
  for (const entry of entries) {
    if (LITTER.test(entry.name)) continue;
    if (entry.isDirectory) entries.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
    else
      await add(
        incoming,
        entry.fullPath,
        () => new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      );
  }
  return incoming;
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const [reader, all] = [folder.createReader(), [] as FileSystemEntry[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return all;
    all.push(...batch);
  }
}

async function add(incoming: Incoming, given: string, open: () => File | Promise<File>): Promise<void> {
  const path = tidy(given);
  if (LITTER.test(path)) return;
  try {
    const bytes = new Uint8Array(await (await open()).arrayBuffer());
    const isZip = String.fromCharCode(...bytes.subarray(0, 4)) === 'PK\x03\x04';
    incoming.files.push(...(isZip ? unzip(bytes, folderOf(path)) : [{ path, bytes }]));
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    incoming.problems.push(`${baseName(path)}: it cannot be read: ${cause}`);
  }
}

function unzip(zip: Uint8Array, folder: string): Incoming['files'] {
  let size = 0;
  const files = unzipSync(zip, {
    filter({ name, originalSize }) {
      if ((size += originalSize) > MOST_UNZIPPED_BYTES) throw new Error('it holds more than 1 GiB');
      return !name.endsWith('/') && !LITTER.test(tidy(name));
    },
  });
  return Object.entries(files).map(([name, bytes]) => ({ path: folder + tidy(name), bytes }));
}
