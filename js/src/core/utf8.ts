// UTF-8, by hand because mini games have no `TextEncoder` or `TextDecoder`.

/** The most bytes that one unit of a string takes. */
export const BYTES_IN_A_UNIT = 3;

/** Writes `text` from `start`, and returns where it ends. Half of a surrogate pair becomes U+FFFD. */
export function encodeInto(text: string, bytes: Uint8Array, start: number): number {
  let at = start;
  for (let index = 0; index < text.length; index++) {
    let code = text.codePointAt(index) ?? 0;
    if (code > 0xffff) index++;
    else if (code >= 0xd800 && code < 0xe000) code = 0xfffd;
    const more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[at++] = more === 0 ? code : (0xff80 >> more) | (code >> (6 * more));
    for (let left = more - 1; left >= 0; left--) bytes[at++] = 0x80 | ((code >> (6 * left)) & 0x3f);
  }
  return at;
}

export function encode(text: string): Uint8Array {
  const bytes = new Uint8Array(BYTES_IN_A_UNIT * text.length);
  return bytes.subarray(0, encodeInto(text, bytes, 0));
}

/** `bytes` come from the core, so they are sound. */
export function decode(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length;) {
    let code = bytes[at++] ?? 0;
    const more = code < 0x80 ? 0 : code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
    if (more > 0) code &= 0x3f >> more;
    for (let left = more; left > 0; left--) code = (code << 6) | ((bytes[at++] ?? 0) & 0x3f);
    text += String.fromCodePoint(code);
  }
  return text;
}
