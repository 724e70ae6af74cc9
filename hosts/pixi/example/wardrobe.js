// Two puppets of one rig. The wardrobe dresses the large one alone, and a tap makes either jump.

import { CharacterView } from 'marionet-pixi';
import { Application, Assets, Text } from 'pixi.js';

const PICTURES = {
  hat: ['hat-crown', 'hat-pirate', 'hat-straw', 'hat-top', 'hat-viking', 'hat-wizard'],
  face: ['face-cat', 'face-clown', 'face-robot'],
  weapon: ['tool-axe', 'tool-flower', 'tool-lantern', 'tool-lollipop', 'tool-sword', 'tool-wand'],
};
const urlOf = (picture) => `props/${picture}.svg`;

function addPuppet(stage, rig, options) {
  const puppet = stage.addChild(
    new CharacterView({ rig, eventMode: 'static', cursor: 'pointer', ...options }),
  );
  puppet.character.setFade(0.2).play('walk', { loop: true });
  puppet.on('pointertap', () => puppet.character.play('jump').queue('walk', { loop: true }));
  return puppet;
}

function addWardrobe(hero) {
  const button = (content, change) => {
    const element = document.createElement('button');
    element.append(content);
    element.onclick = async () => {
      await change();
      document.querySelector('pre').textContent = JSON.stringify(hero.character.outfit);
    };
    return element;
  };
  const addRow = (buttons) =>
    document
      .querySelector('nav')
      .appendChild(document.createElement('div'))
      .append(...buttons);

  for (const [slot, pictures] of Object.entries(PICTURES)) {
    const icon = (picture) => Object.assign(new Image(), { src: urlOf(picture), alt: picture });
    addRow(
      pictures.map((picture) =>
        button(icon(picture), () => hero.putOn({ name: slot, swap: [{ slot, picture }] })),
      ),
    );
  }
  addRow([
    ...['wizard', 'sailor'].map((skin) => button(skin, () => hero.putOn({ name: 'clothes', skins: [skin] }))),
    button('undress', () => hero.character.undress()),
  ]);
}

async function main() {
  const app = new Application();
  await app.init({ width: 640, height: 560, background: '#24204a' });
  document.body.prepend(app.canvas);

  const rig = await Assets.load({ src: 'art/puppet.json', parser: 'marionet' });
  await Assets.load(
    Object.values(PICTURES)
      .flat()
      .map((alias) => ({ alias, src: urlOf(alias) })),
  );

  addPuppet(app.stage, rig, { x: 520, y: 500, scale: { x: -0.6, y: 0.6 } });
  const hero = addPuppet(app.stage, rig, { x: 200, y: 530 });
  hero
    .slotContainer('badge')
    .addChild(new Text({ text: '8', anchor: 0.5, style: { fill: 'white', fontWeight: 'bold' } }));
  addWardrobe(hero);
}

main();
