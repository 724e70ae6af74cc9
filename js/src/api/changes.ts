/** What a change is to, from the general to the particular, such as `['swap', 'hat']`. */
export type Subject = readonly unknown[];

type Work = (apply: (change: () => void) => void) => Promise<void>;

interface Waiting {
  subject: Subject;
  order: number;
  overtaken: boolean;
}

/**
 * Keeps a skeleton's changes in the order that they were asked for: a picture that downloads slowly must
 * not replace one that was chosen after it.
 */
export class Changes {
  readonly #waiting = new Set<Waiting>();
  #asked = 0;
  /** Settles when the outfit changes that are under way have. */
  dressing: Promise<unknown> | undefined;

  /** Notes a change that has just been made. It overtakes those that wait within its subject. */
  made(subject: Subject, order = Infinity): void {
    for (const waiting of this.#waiting) {
      waiting.overtaken ||=
        waiting.order < order && subject.every((part, at) => waiting.subject[at] === part);
    }
  }

  /** Runs `work`, which hands the change itself to `apply` when it is ready. */
  async later(subject: Subject, work: Work): Promise<void> {
    const waiting = { subject, order: this.#asked++, overtaken: false };
    this.#waiting.add(waiting);
    try {
      await work((change) => {
        if (waiting.overtaken) return;
        change();
        this.made(subject, waiting.order);
      });
    } finally {
      this.#waiting.delete(waiting);
    }
  }

  /** The same for a change of outfit, which later ones can wait for. */
  dressLater(subject: Subject, work: Work): Promise<void> {
    const change = this.later(subject, work);
    const dressing = Promise.allSettled([change]).then(() => {
      if (this.dressing === dressing) this.dressing = undefined;
    });
    this.dressing = dressing;
    return dressing.then(() => change);
  }
}
