// The dress-up page. `?time=0.5` opens it paused at that time.

import { init } from 'marionet';

import { byId, say, setPressed } from './dom.js';
import { explain } from './files/advice.js';
import { demoLibrary } from './files/demo.js';
import { Storage } from './files/storage.js';
import { wireActions } from './panels/actions.js';
import { Bring } from './panels/bring.js';
import { wirePart } from './panels/part.js';
import { wirePlayback } from './panels/playback.js';
import { Wardrobe } from './panels/wardrobe.js';
import { wireKeys } from './stage/keys.js';
import { Pointers } from './stage/pointers.js';
import { Studio } from './studio.js';

byId('close-message').onclick = () => say('');
try {
  await init();
  const storage = new Storage((failure) => {
    byId('not-kept').textContent = failure;
    say(failure, true);
  });
  const studio = await Studio.open(await demoLibrary(), storage);
  const time = new URLSearchParams(location.search).get('time');
  setPressed(byId('pause'), time !== null || matchMedia('(prefers-reduced-motion)').matches);
  studio.show.scene.fastForward(Number(time) || 0);

  new Bring(studio, new Wardrobe(studio));
  wireKeys(studio, new Pointers(studio));
  wirePart(studio);
  wireActions(studio);
  wirePlayback(studio);
} catch (error) {
  say(explain(error), true);
}
document.body.ariaBusy = 'false';
