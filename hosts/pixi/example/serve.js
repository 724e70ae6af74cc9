// Puts the example in a new Vite project, and serves that.

import { inCheckout, newProject } from '../test/support/project.js';

const project = newProject();
project.copy(inCheckout('hosts/pixi/example'), '.');
console.log(`The wardrobe is at ${(await project.serve()).url}`);
process.on('SIGINT', () => process.exit());
