import { parseArgs } from 'node:util';

/** The options of `cargo xtask bench`. */
export function readOptions(more = {}) {
  const flag = { type: 'boolean' };
  const values = { corpus: { type: 'string' }, only: { type: 'string', multiple: true } };
  const flags = { json: flag, quick: flag, 'cpu-time': flag, ...more };
  return parseArgs({ options: { ...flags, ...values } }).values;
}

/** Prints one result, as the benchmarks in Rust do. */
export function report({ workload, name, peer, oursMs, peerMs }, { json }) {
  const [ours, theirs] = [oursMs, peerMs].map((ms) => `${ms.toFixed(3).padStart(10)} ms`);
  const ratio = (peerMs / oursMs).toFixed(2).padStart(7);
  console.log(
    json
      ? JSON.stringify({ workload, case: name, peer, ours_ms: oursMs, peer_ms: peerMs })
      : `${workload.padEnd(16)} ${name.padEnd(36)} ${ours}   ${peer} ${theirs} ${ratio}×`,
  );
}
