// Which skins make a whole character. Many rigs have next to nothing in their default skin, and a file does not
// say which of the others are bodies, so this goes by the slots that each one fills.

import { Character, type Rig } from 'marionet';

/** Skins of one folder, such as `hair/`, of which one is worn at a time. */
interface Family {
  readonly folder: string;
  /** Its larger skins. The rest are trimmings. */
  readonly bodies: readonly string[];
  /** The slots that all of those fill. */
  readonly core: readonly string[];
}

type Pick = (skins: readonly string[]) => string | undefined;

const first: Pick = (skins) => skins[0];
/** A default skin with this share of a dressed character's pictures is a whole character. */
const WHOLE = 0.7;

export class Skins {
  readonly names: readonly string[];
  /** Whether the default skin alone is less than a character. */
  readonly areNeeded: boolean;
  readonly #accessories: readonly string[];
  /** The slots that each skin fills and the default one does not. */
  readonly #fills = new Map<string, readonly string[]>();
  /** Largest first. */
  readonly #families: readonly Family[];

  /** `accessories` go with any other skin. */
  constructor(rig: Rig, accessories: readonly string[]) {
    this.names = rig.info.skins.filter((name) => name !== 'default');
    this.#accessories = accessories;
    const model = new Character(rig);
    const filled = (...skins: string[]) => {
      model.setSkins(...skins).advance(0);
      const slots = rig.info.slots.filter(({ setupAttachment }) => setupAttachment !== null);
      return slots.map(({ name }) => name).filter((name) => model.slot(name).bounds);
    };
    const plain = new Set(filled());
    for (const name of this.names) {
      const added = filled(name).filter((slot) => !plain.has(slot));
      this.#fills.set(name, added);
    }
    model.dispose();

    const folders = new Set(this.names.map((name) => this.#folderOf(name)));
    this.#families = [...folders]
      .map((folder) => this.#family(folder))
      .sort(
        (one, other) =>
          this.#covered(other.bodies.slice(0, 1)).size - this.#covered(one.bodies.slice(0, 1)).size,
      );
    const dressed = plain.size + this.#covered(this.#completed([], first)).size;
    this.areNeeded = plain.size < WHOLE * dressed;
  }

  /** `worn`, over whatever it lacks to be a whole character. */
  whole(worn: readonly string[]): string[] {
    return this.areNeeded ? this.#completed(worn, first) : [...worn];
  }

  /** As little of `worn` as leaves a whole character. */
  undressed(worn: readonly string[]): string[] {
    const main = worn.filter((skin) => this.#families[0]?.bodies.includes(skin));
    return this.areNeeded ? this.whole(main.slice(-1)) : [];
  }

  /** Any whole character, with the accessories that are worn. */
  random(worn: readonly string[], pick: Pick): string[] {
    const kept = worn.filter((skin) => this.#accessories.includes(skin));
    if (this.areNeeded) return this.#completed(kept, pick);
    const skin = pick(['default', ...this.names.filter((name) => !this.#accessories.includes(name))]);
    return skin === undefined || skin === 'default' ? kept : [skin, ...kept];
  }

  /** With `skin` in place of its like, or without it if it is worn. A body stays if nothing can stand in. */
  toggled(worn: readonly string[], skin: string): string[] {
    const [folder, [main]] = [this.#folderOf(skin), this.#families];
    const isMain = (name: string) => this.areNeeded && main?.bodies.includes(name) === true;
    if (!worn.includes(skin)) {
      const others = worn.filter((name) => this.#folderOf(name) !== folder || isMain(name) !== isMain(skin));
      return isMain(skin) ? [skin, ...others] : this.whole([...others, skin]);
    }
    const others = worn.filter((name) => name !== skin);
    if (!main || !isMain(skin)) return others;
    const rest = this.#completed(others, first, folder);
    return this.#lacks(rest, main) ? [...worn] : rest;
  }

  #completed(worn: readonly string[], pick: Pick, leftOut?: string): string[] {
    const added: string[] = [];
    const add = ({ bodies }: Family) => added.push(...[pick(bodies) ?? []].flat());
    const families = this.#families.filter(({ folder }) => folder !== leftOut);
    let isOfParts = false;
    for (const family of families) {
      if (!this.#lacks([...added, ...worn], family)) continue;
      isOfParts ||= family !== this.#families[0];
      add(family);
    }
    // A dress and a jacket may share hardly a slot, just as a hat and a bag. Better a bag too many than no torso.
    for (const family of isOfParts ? families : []) {
      const isWorn = [...added, ...worn].some((skin) => this.#folderOf(skin) === family.folder);
      if (
        2 * family.core.length < this.#leastBody(family) &&
        !isWorn &&
        !this.#accessories.includes(family.folder)
      )
        add(family);
    }
    return [...added, ...worn];
  }

  /** Whether nothing stands in for a family. The largest one's bodies may have no slot in common. */
  #lacks(worn: readonly string[], family: Family): boolean {
    const [{ bodies, core }, covered] = [family, this.#covered(worn)];
    if (worn.some((skin) => bodies.includes(skin))) return false;
    if (2 * core.filter((slot) => covered.has(slot)).length < core.length) return true;
    return family === this.#families[0] && covered.size < WHOLE * this.#leastBody(family);
  }

  #leastBody({ bodies }: Family): number {
    return Math.min(...bodies.map((skin) => this.#covered([skin]).size));
  }

  #folderOf(skin: string): string {
    return this.#accessories.includes(skin) ? skin : skin.slice(0, skin.lastIndexOf('/') + 1);
  }

  #family(folder: string): Family {
    const fills = (skin: string) => this.#fills.get(skin) ?? [];
    const skins = this.names.filter((name) => this.#folderOf(name) === folder);
    const largest = Math.max(...skins.map((skin) => fills(skin).length));
    const bodies = skins.filter((skin) => 2 * fills(skin).length >= largest);
    const core = [...this.#covered(bodies)].filter((slot) =>
      bodies.every((skin) => fills(skin).includes(slot)),
    );
    return { folder, bodies, core };
  }

  #covered(skins: readonly string[]): Set<string> {
    return new Set(skins.flatMap((skin) => this.#fills.get(skin) ?? []));
  }
}
