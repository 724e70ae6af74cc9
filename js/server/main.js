// What `cargo xtask serve` runs.

import { serve } from './server.js';

const port = Number(process.argv[2] ?? 8080);
try {
  const { url } = await serve({ port });
  console.log(`The dress-up page:  ${url}\nThe Rust example:   ${url}rust/\nCtrl-C stops the server.`);
} catch (error) {
  console.error(
    `error: cannot listen on port ${port}: ${error.code ?? error.message}\n help: choose another with --port`,
  );
  process.exitCode = 1;
}
