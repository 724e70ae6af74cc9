// Makes the WebAssembly module small to download: shrink.js IN.wasm OUT.wasm.
//
// Stable Rust cannot leave out panic messages, so that is done here. A panic is still a trap, which the
// package reports as an internal error. The native build keeps the message.

import { readFileSync, writeFileSync } from 'node:fs';

import binaryen from 'binaryen';

/** Parts of the mangled names of the standard library's functions that only panic. */
const PANICS =
  /4core9panicking|4core.*(_fail|_failed|_fail_rt)(17h|$)|17capacity_overflow|18handle_alloc_error|7raw_vec12handle_error/;
const FEATURES =
  'BulkMemory BulkMemoryOpt Multivalue MutableGlobals NontrappingFPToInt ReferenceTypes SIMD128 SignExt';

/** Zeroes each record of a panic's file, line and column, and its path, which only those functions read. */
function blankPanicPlaces(file) {
  const module = binaryen.readBinary(file);
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegment('.rodata'));
  module.dispose();
  const before = Buffer.from(data);
  const constants = file.subarray(file.indexOf(before));
  for (let at = 0; at + 16 <= before.length; at += 4) {
    const [address, length, line, column] = [0, 4, 8, 12].map((field) => before.readUInt32LE(at + field));
    const [start, end] = [address - offset, address - offset + length];
    const isPlace = start >= 0 && length < 512 && line < 100_000 && column < 1000;
    if (isPlace && /^[^\0]+\.rs\0$/.test(before.toString('latin1', start, end + 1))) {
      constants.fill(0, at, at + 16).fill(0, start, end);
    }
  }
}

const [input, output] = process.argv.slice(2);
const file = readFileSync(input);
blankPanicPlaces(file);

const module = binaryen.readBinary(file);
module.setFeatures(FEATURES.split(' ').reduce((all, name) => all | binaryen.Features[name], 0));
for (let index = 0; index < module.getNumFunctions(); index++) {
  const body = module.getFunctionByIndex(index);
  if (PANICS.test(binaryen.getFunctionInfo(body).name)) binaryen.Function.setBody(body, module.unreachable());
}
binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
module.optimize();
// Functions of like names have like code, which gzip finds only if they lie near each other.
module.runPasses(['reorder-functions-by-name']);
if (!module.validate()) throw new Error(`${input} is not valid after shrinking`);
writeFileSync(output, module.emitBinary());
