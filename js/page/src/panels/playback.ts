// Animations, time, speed and the crowd, and the frame loop that they drive.

import { byId, chip, element, isPressed, setEnabled, setPressed } from '../dom.js';
import type { Actor } from '../dressing/actor.js';
import { setCrowd } from '../stage/crowd.js';
import { drawHandles, stageMatrix } from '../stage/handles.js';
import type { Studio } from '../studio.js';

const FADE_SECONDS = 0.25;
/** A longer gap is a hidden tab, not a slow frame. */
const LONGEST_STEP = 0.1;

const slider = (id: string) => element(`#${id}`, HTMLInputElement);

export function wirePlayback(studio: Studio): void {
  for (const toggle of ['pause', 'bones', 'wireframe'].map(byId))
    toggle.onclick = () => studio.run(() => setPressed(toggle, !isPressed(toggle)));
  const [speed, crowd, time] = [slider('speed'), slider('crowd'), slider('time')];
  speed.oninput = () => (byId('speed-value').textContent = `${speed.valueAsNumber.toFixed(1)}×`);
  crowd.oninput = () => {
    byId('crowd-value').textContent = crowd.value;
    const { area } = studio.viewport.camera;
    studio.run(() => studio.actor && setCrowd(studio.show, studio.actor, area, crowd.valueAsNumber));
  };
  time.oninput = () => {
    const seconds = time.valueAsNumber;
    setPressed(byId('pause'), true);
    studio.run(() => {
      const animation = studio.actor?.skeleton.playing()?.animation;
      if (studio.actor && typeof animation === 'string') cutTo(studio.actor, animation, seconds);
    });
  };

  let [shownShow, shownActor]: unknown[] = [];
  studio.onChange(() => {
    const { show, actor } = studio;
    if (show !== shownShow) crowd.value = byId('crowd-value').textContent = '0';
    if (show !== shownShow || actor !== shownActor)
      byId('animations').replaceChildren(
        ...(actor?.info.animations ?? []).map(({ name }) => button(studio, name)),
      );
    [shownShow, shownActor] = [show, actor];
    const playing = actor?.skeleton.playing()?.animation;
    for (const chosen of byId('animations').querySelectorAll('button'))
      setPressed(chosen, chosen.textContent === playing);
    const duration = actor?.info.animations.find(({ name }) => name === playing)?.duration ?? 0;
    // Just short of the end, where a loop would start again.
    time.max = String(Math.max(duration - 0.001, 0));
    setEnabled('time', duration > 0);
    setEnabled('crowd', actor !== undefined);
  });

  let lastFrame: number | undefined;
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    const isStill = isPressed(byId('pause')) || studio.isHeld || studio.awaitsGrip;
    const seconds = Math.min(Math.max(now - (lastFrame ?? now), 0) / 1000, LONGEST_STEP);
    lastFrame = now;
    if (studio.viewport.frame(studio.show.scene, isStill ? 0 : seconds * speed.valueAsNumber)) follow(studio);
  });
}

function button(studio: Studio, animation: string): HTMLElement {
  return chip(animation, () =>
    studio.dress((actor) => {
      if (isPressed(byId('pause'))) cutTo(actor, animation, 0);
      else actor.skeleton.play(animation, { loop: true, fade: FADE_SECONDS });
    }),
  );
}

/** With no fade, which would never end while time stands still. */
function cutTo({ skeleton }: Actor, animation: string, time: number): void {
  skeleton.stop().resetPose().play(animation, { loop: true, time }).advance(0).resetPhysics();
}

/** Moves what lies over the stage or tells its time. */
function follow(studio: Studio): void {
  const [{ show, actor }, marker] = [studio, byId('marker')];
  drawHandles(studio);
  const seconds = actor?.skeleton.playing()?.time ?? 0;
  slider('time').value = String(seconds);
  byId('time-value').textContent = `${seconds.toFixed(2)} s`;
  marker.hidden = show.cast.length < 2;
  if (!actor) return;
  marker.style.left = `${stageMatrix(studio, actor.skeleton).e}px`;
  if (marker.textContent !== actor.name) marker.textContent = actor.name;
}
