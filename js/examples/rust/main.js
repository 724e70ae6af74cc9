// Fetches what the Rust program asks for, then shows its frames.

const [canvas, status] = [document.querySelector('canvas'), document.querySelector('p')];
const game = (await WebAssembly.instantiateStreaming(fetch('example.wasm'))).instance.exports;
const text = (bytes) => new TextDecoder().decode(bytes);

function mailbox(length) {
  const start = game.mailbox(length);
  return new Uint8ClampedArray(game.memory.buffer, start, length);
}

function reply(length) {
  if (length < 0) throw new Error(text(mailbox(-length)));
  return mailbox(length);
}

async function decode(file) {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none' });
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

async function load() {
  for (let path; (path = text(reply(game.wanted())));) {
    const response = await fetch(`../demo/${path}`);
    if (!response.ok) throw new Error(`${path}: the server answered ${response.status}`);
    const file = await response.blob();
    const page = file.type.startsWith('image/') && (await decode(file));
    const bytes = page ? page.data : new Uint8Array(await file.arrayBuffer());
    mailbox(bytes.length).set(bytes);
    reply(page ? game.page_arrived(page.width, page.height) : game.file_arrived());
  }
}

function show(now, before = now) {
  const pixels = reply(game.frame((now - before) / 1000, canvas.width, canvas.height));
  canvas.getContext('2d').putImageData(new ImageData(pixels, canvas.width), 0, 0);
  status.textContent = 'Loaded, posed and painted in Rust.';
  requestAnimationFrame((next) => show(next, now));
}

load().then(
  () => requestAnimationFrame(show),
  (error) => (status.textContent = error.message),
);
