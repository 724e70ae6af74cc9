import * as core from '../core/calls.js';
import { number } from './arguments.js';
import { Resource } from './resource.js';

/** Poses that skeletons share instead of working them out, at a fixed frame rate: see `sharePoses`. */
export class SharedPoses extends Resource {
  /** From 1 to 1,000. */
  constructor(framesPerSecond: number) {
    super(core.sharedPosesNew(number(framesPerSecond, 'framesPerSecond')), core.sharedPosesFree);
  }

  /** @internal */
  get noun(): string {
    return 'store of poses';
  }

  /** How many poses it holds. */
  get count(): number {
    return core.sharedPosesCount(this.handle);
  }
}
