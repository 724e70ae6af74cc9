// The painter's one program.

import { MarionetError } from '../api/error.js';

/** Textures bound for one draw call. WebGL2 promises 16, but each one lengthens the fragment shader. */
export const SLOTS = 8;

/** How a run is shaded, as one byte for each vertex: a slot, and these flags. */
export const Recipe = {
  untextured: 8,
  multiplySample: 16,
  multiplyOutput: 32,
  clearAlpha: 64,
  mipmapped: 128,
};

export const Attribute = { position: 0, uv: 1, color: 2, dark: 3, recipe: 4 };

const VERTEX_SHADER = `#version 300 es
layout(location = ${Attribute.position}) in vec2 position;
layout(location = ${Attribute.uv}) in vec2 cornerUv;
layout(location = ${Attribute.color}) in vec4 cornerColor;
layout(location = ${Attribute.dark}) in vec4 cornerDark;
layout(location = ${Attribute.recipe}) in float cornerRecipe;
uniform mat3x2 toPixels;
uniform vec2 canvasSize;
out vec2 uv;
out vec4 color;
out vec4 dark;
out float runRecipe;

void main() {
  vec2 unit = toPixels * vec3(position, 1.0) / canvasSize;
  gl_Position = vec4(unit.x * 2.0 - 1.0, 1.0 - unit.y * 2.0, 0.0, 1.0);
  uv = cornerUv;
  color = cornerColor;
  dark = cornerDark;
  // Not flat: on Metal and Direct3D that makes browsers rewrite the index buffer.
  runRecipe = cornerRecipe;
}`;

// An array of samplers takes only constant indices.
const SAMPLE_SLOT = Array.from(
  { length: SLOTS },
  (_, slot) => `if (slot == ${slot}) texel = sampleOf(slots[${slot}], recipe, across, down);`,
).join('\n  else ');

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform highp sampler2D slots[${SLOTS}];
in vec2 uv;
in vec4 color;
in vec4 dark;
in float runRecipe;
out vec4 fragment;

vec4 sampleOf(highp sampler2D page, int recipe, vec2 across, vec2 down) {
  if ((recipe & ${Recipe.mipmapped}) == 0) return textureGrad(page, uv, across, down);
  // The CPU painter's choice of level. Drivers only estimate theirs, each in its own way.
  vec2 size = vec2(textureSize(page, 0));
  float texels = max(length(across * size), length(down * size));
  return textureLod(page, uv, floor(log2(max(texels, 1.0)) + 0.5));
}

void main() {
  int recipe = int(runRecipe + 0.5);
  int slot = recipe & ${2 * Recipe.untextured - 1};
  // Taken before any branch, where they are still defined.
  vec2 across = dFdx(uv), down = dFdy(uv);
  vec4 texel = vec4(1.0);
  ${SAMPLE_SLOT}
  if ((recipe & ${Recipe.multiplySample}) != 0) texel.rgb *= texel.a;
  fragment = texel * color;
  fragment.rgb = clamp(fragment.rgb + (mix(1.0, texel.a, dark.a) - texel.rgb) * dark.rgb, 0.0, 1.0);
  if ((recipe & ${Recipe.multiplyOutput}) != 0) fragment.rgb *= fragment.a;
  if ((recipe & ${Recipe.clearAlpha}) != 0) fragment.a = 0.0;
}`;

export interface Shader {
  program: WebGLProgram;
  slots: WebGLUniformLocation | null;
  toPixels: WebGLUniformLocation | null;
  canvasSize: WebGLUniformLocation | null;
}

export function buildShader(gl: WebGL2RenderingContext): Shader {
  const program = gl.createProgram();
  const logs = [];
  for (const [kind, source] of [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ] as const) {
    const shader = gl.createShader(kind);
    if (!shader) continue;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    logs.push(gl.getShaderInfoLog(shader));
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    throw new MarionetError(
      'device',
      `the shader does not build: ${[...logs, gl.getProgramInfoLog(program)].join('')}`,
    );
  }
  return {
    program,
    slots: gl.getUniformLocation(program, 'slots'),
    toPixels: gl.getUniformLocation(program, 'toPixels'),
    canvasSize: gl.getUniformLocation(program, 'canvasSize'),
  };
}
