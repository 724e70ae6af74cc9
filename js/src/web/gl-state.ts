// Undoes what a host that shares the context may have left set.

import { SLOTS } from './shader.js';

interface ClipControl {
  LOWER_LEFT_EXT: number;
  NEGATIVE_ONE_TO_ONE_EXT: number;
  clipControlEXT(origin: number, depth: number): void;
}

/** Sets all state that bears on clearing, uploading and drawing to its default, and uses `program`. */
export function resetState(gl: WebGL2RenderingContext, program: WebGLProgram): void {
  if (isFeedingBack(gl)) gl.pauseTransformFeedback();
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, null);
  gl.useProgram(program);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.drawBuffers([gl.BACK]);
  gl.colorMask(true, true, true, true);
  gl.blendEquation(gl.FUNC_ADD);
  for (const feature of [
    gl.CULL_FACE,
    gl.DEPTH_TEST,
    gl.DITHER,
    gl.RASTERIZER_DISCARD,
    gl.SAMPLE_ALPHA_TO_COVERAGE,
    gl.SAMPLE_COVERAGE,
    gl.SCISSOR_TEST,
    gl.STENCIL_TEST,
  ]) {
    gl.disable(feature);
  }
  const clip = gl.getExtension('EXT_clip_control') as ClipControl | null;
  clip?.clipControlEXT(clip.LOWER_LEFT_EXT, clip.NEGATIVE_ONE_TO_ONE_EXT);

  // A texture of another type fails a draw call even in a slot that is not sampled.
  for (let slot = 0; slot < SLOTS; slot++) {
    gl.activeTexture(gl.TEXTURE0 + slot);
    gl.bindTexture(gl.TEXTURE_2D, null);
    gl.bindSampler(slot, null);
  }
}

function isFeedingBack(gl: WebGL2RenderingContext): boolean {
  // The other two questions wait for the GPU.
  if (!gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, 0)) return false;
  return (
    gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE) === true && !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED)
  );
}

/** Makes an upload read tightly packed rows from the array that it is given, unchanged. */
export function resetUnpacking(gl: WebGL2RenderingContext): void {
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 4);
  for (const setting of [
    gl.UNPACK_FLIP_Y_WEBGL,
    gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
    gl.UNPACK_ROW_LENGTH,
    gl.UNPACK_SKIP_PIXELS,
    gl.UNPACK_SKIP_ROWS,
  ]) {
    gl.pixelStorei(setting, 0);
  }
}
