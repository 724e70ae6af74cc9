// All that the package needs of a build of the core: calls by number, and memory that both sides can reach.

/** A pointer of the core's, in two halves because a number cannot hold 64 bits. */
export interface Address {
  readonly low: number;
  readonly high: number;
}

/** Memory that stays at its address until it is freed. */
export interface Block extends Address {
  /** In WebAssembly, any call may cut this view loose: read the property again. */
  readonly bytes: Uint8Array;
  free(): void;
}

export interface Shell {
  readonly name: 'wasm' | 'native';
  /** `mn_script_call`, whose arguments lie at an address. */
  call(number: number, low: number, high: number): number;
  /** Zeroed, and aligned for anything. */
  allocate(length: number): Block;
  /** These bytes, or a copy, where the core can read them. */
  lend(bytes: Uint8Array): Block;
  /** The core's own memory, where a script can view it. */
  view?(address: Address, length: number): Uint8Array;
}

/** A binding of the native library: Node's addon, or an engine's own. */
export interface NativeBinding {
  /** `mn_script_call(number, high << 32 | low)`. */
  call(number: number, low: number, high: number): number;
  /** Writes the low and the high 32 bits of the address of `bytes`, which must not move while they live. */
  addressOf(bytes: Uint8Array, address: Uint32Array): void;
}

export function nativeShell(binding: NativeBinding): Shell {
  const address = new Uint32Array(2);
  function lend(bytes: Uint8Array): Block {
    binding.addressOf(bytes, address);
    // As signed numbers, which engines pass on without allocating. The garbage collector frees the bytes.
    return { low: (address[0] ?? 0) | 0, high: (address[1] ?? 0) | 0, bytes, free: () => undefined };
  }
  return {
    name: 'native',
    call: (number, low, high) => binding.call(number, low, high),
    allocate: (length) => lend(new Uint8Array(new ArrayBuffer(length))),
    lend,
  };
}
