// Taking files in, choosing what is on stage, and the files that still lack another.

import { byId, chip, element, make, say, setOptions } from '../dom.js';
import { explain } from '../files/advice.js';
import { DEMO } from '../files/demo.js';
import { fromDrop, fromFiles, type Incoming } from '../files/incoming.js';
import { Intake, type Outcome } from '../files/intake.js';
import { keyOf, type Source, type Waiting } from '../files/library.js';
import { baseName } from '../files/paths.js';
import { isSpineAtlas } from '../files/search.js';
import type { Studio } from '../studio.js';
import type { Wardrobe } from './wardrobe.js';

const NOTHING: Incoming = { files: [], problems: [] };

export class Bring {
  readonly #studio: Studio;
  readonly #wardrobe: Wardrobe;
  readonly #shows = element('#shows', HTMLSelectElement);
  #listed: readonly Waiting[] | undefined;

  constructor(studio: Studio, wardrobe: Wardrobe) {
    this.#studio = studio;
    this.#wardrobe = wardrobe;
    const input = element('#files', HTMLInputElement);
    input.onchange = () => {
      this.#take(fromFiles([...(input.files ?? [])]));
      // So that choosing the same file again is a change too.
      input.value = '';
    };
    for (const kind of ['dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(kind, (event) => {
        event.preventDefault();
        document.body.classList.toggle('dragging', kind === 'dragover');
        if (kind === 'drop' && event.dataTransfer?.types.includes('Files'))
          this.#take(fromDrop(event.dataTransfer));
      });
    }
    this.#shows.onchange = () => this.#present(Number(this.#shows.value));
    byId('demo').onclick = () => this.#present(DEMO);
    byId('forget').onclick = () => {
      if (!confirm('Forget all the files and outfits that this page has kept?')) return;
      studio.run(async () => {
        await studio.storage.forget();
        location.reload();
      });
    };
    studio.onChange(() => this.#refresh());
  }

  #present(id: number): void {
    const studio = this.#studio;
    studio.run(async () => {
      const source = studio.library.source(id);
      if (source) await studio.present(source);
      say('');
    });
  }

  #take(incoming: Promise<Incoming>, excused?: number): void {
    const studio = this.#studio;
    studio.run(async () => {
      const intake = new Intake(studio.library, excused);
      const outcome = await intake.take(await incoming, (path) => say(`Opening ${baseName(path)}…`));
      studio.storage.keepLibrary(studio.library);
      const [news, problems] = [[] as string[], [...outcome.problems]];
      await this.#use(outcome, news).catch((error: unknown) => problems.push(explain(error)));
      await studio.reframe();
      const lines = [news.join(' '), ...problems, ...outcome.notes].filter(Boolean);
      say(lines.join('\n') || 'There is nothing to open in that.', problems.length > 0);
    });
  }

  /** Puts the first character on stage, and on it the first outfit, or a picture that came with nothing else. */
  async #use({ sources, hasParts }: Outcome, news: string[]): Promise<void> {
    const studio = this.#studio;
    const of = (kind: Source['kind']) => sources.filter((source) => source.kind === kind);
    const [shows, outfits, atlases, pictures] = [
      [...of('scene'), ...of('skeleton')],
      of('outfit'),
      of('atlas'),
      of('picture'),
    ];
    const [[show], [outfit], [picture]] = [shows, outfits, pictures];
    if (show) {
      await studio.present(show);
      news.push(`Loaded ${show.name}.`);
      if (shows[1]) news.push(`${shows.length - 1} more can be chosen under "On stage".`);
    }

    // A skeleton's own atlas is in the wardrobe too, but is no news.
    const sheets = atlases.filter(({ path }) => !shows.some(({ uses }) => uses.has(path)));
    const count = sheets.reduce((sum, { frames = [] }) => sum + frames.length, pictures.length);
    const { actor } = studio;
    if (picture && actor && studio.slot !== '' && !hasParts && sources.length === pictures.length) {
      news.push(await studio.putOn(actor, studio.slot, keyOf(picture), this.#wardrobe.addsOnTop));
      // So that the arrows move it, and do not go on to the next slot of the menu.
      byId('surface').focus();
      if (count > 1) news.push(`The wardrobe has ${count} new pictures.`);
    } else if (count > 0) {
      news.push(`The wardrobe has ${count} new ${count > 1 ? 'pictures' : 'picture'}.`);
    }
    const shelved = sheets[0] ?? picture;
    if (shelved && !show) this.#wardrobe.reveal(shelved);

    if (outfits[1] || (outfit && !actor)) news.push('The outfits are in the wardrobe.');
    if (outfit && actor) news.push(await this.#wardrobe.wearOutfit(actor, outfit));
  }

  #refresh(): void {
    const { library, show } = this.#studio;
    const shows = [
      ...library.builtIn.filter(({ id }) => id === DEMO),
      ...library.sources('scene', 'skeleton'),
    ];
    setOptions(
      this.#shows,
      shows.map(({ id, name }) => [String(id), name]),
      String(show.source.id),
    );
    byId('demo').hidden = show.source.id === DEMO;
    const { waiting } = library.catalog;
    if (waiting === this.#listed) return;
    this.#listed = waiting;
    const problems = new Set(waiting.map(({ problem }) => problem));
    byId('waiting').replaceChildren(
      ...[...problems].map((problem) =>
        this.#lack(
          problem,
          waiting.filter((one) => one.problem === problem),
        ),
      ),
    );
  }

  /** One missing page holds up both an atlas and its skeleton. */
  #lack(problem: string, heldUp: readonly Waiting[]): HTMLElement {
    const [studio, { library }] = [this.#studio, this.#studio];
    const hasAtlas = ({ uses }: Waiting) =>
      [...uses.values()].flatMap((id) => library.file(id) ?? []).some(isSpineAtlas);
    const skeleton = heldUp.find((one) => library.file(one.file)?.kind === 'skeleton' && hasAtlas(one));
    const forget = chip('Forget it', () =>
      studio.run(() => {
        library.catalog.waiting = library.catalog.waiting.filter((one) => !heldUp.includes(one));
        library.sweep();
        studio.storage.keepLibrary(library);
        say('');
      }),
    );
    const showAnyway = skeleton
      ? [chip('Show it anyway', () => this.#take(Promise.resolve(NOTHING), skeleton.file))]
      : [];
    return make('li', '', make('p', '', problem), make('div', 'chips', ...showAnyway, forget));
  }
}
