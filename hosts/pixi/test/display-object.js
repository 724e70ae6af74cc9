// Slot containers, bounds, hit tests, events and the ticker.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { assertAlike, assertUnlike, browser, onStage } from './support/game.js';

test("a slot's container follows its bone, alpha and draw order as the peer's does", async () => {
  const results = await onStage(async ({ PIXI, CharacterView, ours, theirs, shot, compare }) => {
    const [hero, peer] = [await ours('art/showy.json'), await theirs('art/showy.json')];
    const bare = shot(hero);
    for (const [slot, color] of Object.entries({ weapon: 'red', torso: 'lime' })) {
      const plank = () => new PIXI.Graphics().rect(-120, -10, 200, 50).fill(color);
      hero.slotContainer(slot).addChild(plank());
      peer.addSlotObject(slot, new PIXI.Container({ children: [plank()] }));
    }
    hero.character.play('dance').play('shuffle', { track: 1 });
    peer.state.setAnimation(0, 'dance');
    peer.state.setAnimation(1, 'shuffle');
    const holders = [hero, peer].map(
      (object) => new PIXI.Container({ children: [object], isRenderGroup: true }),
    );
    return [0.1, 0.1, 0.1, 0.2].map((step) => {
      CharacterView.advanceAll(step);
      peer.update(step);
      const picture = shot(holders[0]);
      return [compare(picture, shot(holders[1])), compare(picture, bare)];
    });
  });
  for (const [withPeer, withBare] of results) {
    assertAlike(withPeer, 8);
    assertUnlike(withBare);
  }
});

test('empty slot containers change nothing, and any may be destroyed', async () => {
  const results = await onStage(async ({ CharacterView, ours, shot, compare }) => {
    const [split, whole] = [await ours('art/showy.json'), await ours('art/showy.json')];
    const containers = split.character.drawOrder().map((slot) => split.slotContainer(slot));
    for (const hero of [split, whole]) hero.character.play('walk').play('shuffle', { track: 1 });
    return [0, 1, 2].map((round) => {
      CharacterView.advanceAll(0.15);
      containers[5 * round].destroy();
      return compare(shot(split), shot(whole));
    });
  });
  for (const result of results) assertAlike(result, 0);
});

test("its bounds are the peer's, and follow poses and swaps", async () => {
  const { pairs, widths } = await onStage(async ({ PIXI, CharacterView, ours, theirs, loadRig }) => {
    const [hero, peer] = [await ours(), await theirs()];
    const holder = new PIXI.Container({ children: [hero] });
    peer.skeleton.setAttachment('hitbox', null);
    hero.character.play('jump');
    peer.state.setAnimation(0, 'jump');
    const edges = ({ minX, minY, maxX, maxY }) => [minX, minY, maxX, maxY];
    const pairs = [0.2, 0.3].map((step) => {
      CharacterView.advanceAll(step);
      peer.update(step);
      return [edges(holder.getLocalBounds()), edges(peer.getBounds())];
    });
    const sized = new CharacterView({ rig: await loadRig('art/puppet.json'), width: 100 });
    return {
      pairs,
      widths: [hero.overlay('badge', PIXI.Texture.WHITE, { fit: 'natural', scale: 900 }).width, sized.width],
    };
  });
  for (const [mine, other] of pairs)
    mine.forEach((edge, side) => assert.ok(Math.abs(edge - other[side]) < 0.1, `${mine} and ${other}`));
  assert.ok(widths[0] > 890);
  assert.equal(Math.round(widths[1]), 100);
});

test('the pointer hits its triangles, and tells the slot', async () => {
  const page = await browser.open('game/stage.html');
  await page.evaluate(async () => {
    const { app, ours, shot } = await window.stage;
    const hero = await ours();
    Object.assign(app.canvas.style, { position: 'fixed', left: 0, top: 0 });
    document.body.append(app.canvas);
    window.taps = [];
    hero.eventMode = 'static';
    hero.on('pointertap', (event) => {
      const point = event.getLocalPosition(hero);
      window.taps.push([hero.hitPicture(point), hero.hitBox(point)]);
    });
    shot(hero);
  });
  await page.mouse.click(170, 60);
  await page.mouse.click(170, 305);
  // Within its bounds, but on none of its pictures.
  await page.mouse.click(350, 400);
  const [hat, body, ...rest] = await page.evaluate(() => window.taps);
  assert.deepEqual([hat[0], body[1], rest], ['hat', 'hitbox', []]);
  await page.close();
});

test('the ticker plays all that are not paused, and outlives a listener that throws or destroys', async () => {
  const script = async ({ PIXI, CharacterView, ours, shot }) => {
    const [hero, paused, doomed] = [await ours(), await ours(), await ours()];
    for (const { character } of [hero, paused, doomed]) character.play('walk', { loop: true, speed: 4 });
    paused.paused = true;
    shot(hero, paused, doomed);
    doomed.character.on('event', () => doomed.destroy());
    const steps = [];
    CharacterView.ticker = PIXI.Ticker.shared;
    await new Promise((done) =>
      hero.character.on('event', ({ name }) => {
        if (steps.push(name) === 1) throw new Error('a mistake in the game');
        if (steps.length === 4) done();
      }),
    );
    shot();
    const elapsed = paused.character.playing().elapsed;
    [hero, paused].forEach((view) => view.destroy());
    return { step: steps[3], elapsed, isGone: doomed.destroyed, callbacks: PIXI.Ticker.shared.count };
  };
  const result = await onStage(script, undefined, { alone: true, expected: ['a mistake in the game'] });
  assert.deepEqual(result, { step: 'footstep', elapsed: 0, isGone: true, callbacks: 0 });
});

test('one that is hidden keeps playing, and one that cannot be drawn is reported once and stops no other', async () => {
  const { results, errors } = await onStage(async ({ CharacterView, ours, shot, compare }) => {
    const errors = [];
    const { reportError } = window;
    window.reportError = (error) => errors.push(error.message);
    const [hidden, shown, lost] = [await ours(), await ours(), await ours()];
    for (const { character } of [hidden, shown]) character.play('walk');
    hidden.visible = false;
    lost.x = NaN;
    shot(hidden, lost, shown);
    CharacterView.advanceAll(0.3);
    const wanted = shot();
    [hidden.visible, shown.visible] = [true, false];
    const results = [compare(shot(), wanted), compare(shot(), wanted)];
    [hidden.visible, lost.x] = [false, hidden.x];
    results.push(compare(shot(), shot(await ours())));
    window.reportError = reportError;
    return { results, errors };
  });
  for (const result of results) assertAlike(result, 0);
  assert.equal(errors.length, 1);
});
