// Paths of the user's files, which have forward slashes and start at the top of their drop.

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}

/** Without `.` and `..`. What leads out of the top stays at the top, as in a URL. */
export function tidy(path: string): string {
  const parts: string[] = [];
  for (const part of path.normalize().split(/[/\\]/)) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** Whether both may mean one file. A file that is chosen alone has lost its folders. */
export function endAlike(one: string, other: string): boolean {
  const [first, second] = [`/${one.toLowerCase()}`, `/${other.toLowerCase()}`];
  return first.endsWith(second) || second.endsWith(first);
}

/** A name that every system can store, and that an outfit does not take for `ATLAS#FRAME`. */
export function safeName(name: string): string {
  return name.replace(/[<>:"/\\|?*#%\p{Cc}]/gu, '_');
}

/** `name`, or else the first of `name (2)`, `name (3)`… that is free in every letter case. */
export function freeName(name: string, taken: Iterable<string>): string {
  const used = new Set([...taken].map((other) => other.toLowerCase()));
  let free = name;
  for (let copy = 2; used.has(free.toLowerCase()); copy++)
    free = name.replace(/(?<=.)(\.[^.]*)?$/, ` (${copy})$1`);
  return free;
}
