// Importing this registers the loader and the render pipe, so import it before `Application.init`.

import { extensions } from 'pixi.js';

import { CharacterPipe } from './pipe.js';
import { rigLoader } from './rig-loader.js';

extensions.add(CharacterPipe, rigLoader);

export { CharacterView } from './character-view.js';
export type { CharacterViewOptions } from './character-view.js';
export type { RigData } from './rig-loader.js';
