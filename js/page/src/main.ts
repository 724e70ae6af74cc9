// The dress-up page. `?time=0.5` opens it paused at that time.

import { init } from 'marionet';

import { setCrowd } from './crowd.js';
import { byId, element, isPressed, make, reporting, say, setPressed } from './dom.js';
import { openFiles } from './dropped.js';
import { demoShow, type Show } from './show.js';
import { Viewport } from './viewport.js';
import { Wardrobe } from './wardrobe.js';

const crowd = element('#crowd', HTMLInputElement);

let viewport: Viewport;
let wardrobe: Wardrobe;

function present(show: Show): void {
  const { scene, assets } = wardrobe.show;
  wardrobe = new Wardrobe(show);
  scene.dispose();
  assets.dispose();
  crowd.value = byId('crowd-value').textContent = '0';
  viewport.frame(show, performance.now());
}

function frame(now: number): void {
  requestAnimationFrame(frame);
  const { show, actor } = wardrobe;
  viewport.frame(show, now);
  const marker = byId('marker');
  marker.hidden = show.cast.length < 2;
  if (!actor) return;
  marker.style.left = `${100 * viewport.across(actor.skeleton.toScene()[4])}%`;
  if (marker.textContent !== actor.name) marker.textContent = actor.name;
}

function onClick(target: HTMLElement, work: (event: MouseEvent) => unknown): void {
  target.onclick = reporting(async (event) => {
    await work(event);
    wardrobe.refresh();
  });
}

function wireControls(): void {
  for (const toggle of ['pause', 'bones', 'wireframe'].map(byId))
    onClick(toggle, () => setPressed(toggle, !isPressed(toggle)));
  const speed = element('#speed', HTMLInputElement);
  speed.oninput = () => (byId('speed-value').textContent = `${speed.valueAsNumber.toFixed(1)}×`);
  crowd.oninput = reporting(() => {
    byId('crowd-value').textContent = crowd.value;
    if (wardrobe.actor) setCrowd(wardrobe.show, wardrobe.actor.skeleton, crowd.valueAsNumber);
  });
  onClick(viewport.canvas, (event) => {
    const [x, y] = viewport.under(event);
    const actor = wardrobe.show.cast.findLast(({ skeleton }) => skeleton.contains(x, y));
    if (actor) wardrobe.choose(actor);
  });
  onClick(byId('shuffle'), () => wardrobe.shuffle());
  onClick(byId('undress'), () => wardrobe.actor?.skeleton.undress());
  onClick(byId('save'), () => {
    const { actor } = wardrobe;
    if (!actor) return;
    const href = `data:application/json,${encodeURIComponent(JSON.stringify(actor.skeleton.outfit, null, 2))}`;
    Object.assign(make('a', ''), { href, download: `${actor.name.toLowerCase()}.outfit.json` }).click();
  });
  onClick(byId('demo'), async () => {
    present(await demoShow());
    byId('demo').hidden = true;
    say('');
  });
}

function wireFiles(): void {
  const open = reporting(async (files: readonly File[]) => {
    if (files.length === 0) return;
    const outcome = await openFiles(files, wardrobe);
    if (typeof outcome !== 'string') {
      present(outcome);
      byId('demo').hidden = false;
    }
    wardrobe.refresh();
    say(typeof outcome === 'string' ? outcome : 'Loaded. Drop a picture to put it on the chosen slot.');
  });
  const input = element('#files', HTMLInputElement);
  input.onchange = () => {
    open([...(input.files ?? [])]);
    // So that choosing the same file again is a change too.
    input.value = '';
  };
  for (const kind of ['dragover', 'dragleave', 'drop'] as const) {
    window.addEventListener(kind, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dragging', kind === 'dragover');
      if (kind === 'drop') open([...(event.dataTransfer?.files ?? [])]);
    });
  }
}

reporting(async () => {
  await init();
  viewport = new Viewport();
  wardrobe = new Wardrobe(await demoShow());
  const time = new URLSearchParams(location.search).get('time');
  setPressed(byId('pause'), time !== null || matchMedia('(prefers-reduced-motion)').matches);
  wardrobe.show.scene.fastForward(Number(time));
  wireControls();
  wireFiles();
  requestAnimationFrame(frame);
})();
