// `host-pixi`: the main thread's CPU time for a whole Pixi frame of 200 walking characters, with GL draws stubbed.

import { join } from 'node:path';

import { readOptions, report } from '../../../js/bench/report.mjs';
import { startBrowser } from '../../../js/test/support/browser.js';
import { addStage, newProject, PEER } from '../test/support/project.js';

const WORKLOAD = 'host-pixi';
const LEVELS = 8;
const [WARM_UP_FRAMES, ROUND_FRAMES] = [150, 20];
const options = readOptions();

function addSubjects(project) {
  if (options.corpus === undefined)
    return [{ name: 'puppet', skeleton: 'art/puppet.json', atlas: 'puppet.atlas', scale: 1 }];
  return Object.entries({ spineboy: 0.5, raptor: 0.25 }).map(([name, scale]) => {
    project.copy(join(options.corpus, 'spine/4.2', name), 'public/art');
    return { name, skeleton: `art/${name}-pro.skel`, atlas: `${name}-pma.atlas`, scale };
  });
}

/** Runs in the page. Makes `window.run(side, frames)`, and compares the two sides' pictures. */
async function setUp({ skeleton, atlas, scale }) {
  const { PIXI, app, CharacterView, ours, theirs, shot, compare } = await window.stage;
  // Not 1/60, the physics step, where rounding would give the sides different numbers of steps.
  const FRAME = 17 / 1024;
  const [mine, other] = [new PIXI.Container(), new PIXI.Container()];
  for (let index = 0; index < 200; index++) {
    const hero = mine.addChild(await ours(skeleton, { atlas }));
    const peer = other.addChild(await theirs(skeleton, `art/${atlas}`));
    const headStart = FRAME * ((index * 37) % 251);
    hero.character.play('walk', { loop: true }).advance(headStart);
    peer.state.setAnimation(0, 'walk', true);
    peer.update(headStart);
    hero.scale = peer.scale = scale;
  }
  const sides = [
    { crowd: mine, advance: () => CharacterView.advanceAll(FRAME) },
    { crowd: other, advance: () => other.children.forEach((peer) => peer.update(FRAME)) },
  ];
  let frame = 0;
  window.run = (side, frames) => {
    const { crowd, advance } = sides[side];
    for (const end = frame + frames; frame < end; frame++) {
      for (const walker of crowd.children) walker.x = 170 + (frame % 20);
      advance();
      app.renderer.render(crowd);
    }
  };

  for (const { advance } of sides) advance();
  const results = [0, 67, 133, 199].map((shown) => {
    const [first, second] = sides.map(({ crowd }) => {
      crowd.children.forEach((walker, index) => (walker.visible = index === shown));
      const picture = shot(crowd);
      for (const walker of crowd.children) walker.visible = true;
      return picture;
    });
    return compare(first, second);
  });
  app.stage.removeChildren();
  app.renderer.gl.drawElements = () => undefined;
  return results;
}

async function measure(page, subject) {
  for (const { largest, drawn } of await page.evaluate(setUp, subject)) {
    if (drawn < 3000 || largest > LEVELS)
      throw new Error(`${subject.name}: ${drawn} pixels were drawn, up to ${largest} levels from the peer's`);
  }
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const threadMs = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
  };
  const frameMs = async (side, frames) => {
    const start = await threadMs();
    await page.evaluate((given) => window.run(...given), [side, frames]);
    return ((await threadMs()) - start) / frames;
  };
  for (const side of [0, 1]) await frameMs(side, WARM_UP_FRAMES);
  const times = [[], []];
  for (let round = 0; round < (options.quick ? 5 : 21); round++) {
    for (const side of [0, 1]) times[side].push(await frameMs(side, ROUND_FRAMES));
  }
  if (page.problems.length > 0) throw new Error(page.problems.join('\n'));
  return times.map((rounds) => rounds.sort((a, b) => a - b)[rounds.length >> 1]);
}

const project = newProject([PEER]);
addStage(project);
const subjects = addSubjects(project);
const browser = await startBrowser({ '/game/': await project.build('stage.html') });
try {
  for (const subject of subjects) {
    const page = await browser.open('game/stage.html');
    const [oursMs, peerMs] = await measure(page, subject);
    await page.close();
    report({ workload: WORKLOAD, name: `${subject.name} walk`, peer: PEER, oursMs, peerMs }, options);
  }
} finally {
  await browser.close();
}
