// Usage: node run-wasm.mjs PROGRAM.wasm
// Runs a program that was built for WASI. Its clock gives the processor time used.
import { readFileSync } from "node:fs";

let memory;
const view = () => new DataView(memory.buffer);
const kNotSupported = 58;

const calls = {
  clock_time_get(_clock, _precision, result) {
    const { user, system } = process.cpuUsage();
    view().setBigUint64(result, BigInt(user + system) * 1000n, true);
    return 0;
  },
  fd_write(file, pieces, count, result) {
    let written = 0;
    for (let piece = pieces; piece < pieces + 8 * count; piece += 8) {
      const [start, length] = new Uint32Array(memory.buffer, piece, 2);
      const bytes = new Uint8Array(memory.buffer, start, length).slice();
      (file === 1 ? process.stdout : process.stderr).write(bytes);
      written += length;
    }
    view().setUint32(result, written, true);
    return 0;
  },
  proc_exit: (status) => process.exit(status),
};

// Node 18 has its own WASI only behind a flag that later versions warn about.
const wasi = new Proxy(calls, { get: (_, name) => calls[name] ?? (() => kNotSupported) });
const instance = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(process.argv[2])), {
  wasi_snapshot_preview1: wasi,
});
memory = instance.exports.memory;
instance.exports._start();
