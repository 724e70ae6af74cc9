import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

for (const page of ['creator.md', 'creator.zh-CN.md']) {
  test(`the script in ${page} is the one that is type-checked`, () => {
    const [, script] = read(`../../../docs/${page}`).match(/```ts\n(.*?)```/s);
    assert.equal(script, read('../example/Hero.ts'));
  });
}
