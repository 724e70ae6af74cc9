// Pixi's batch shader, with Spine's two colours. The result is premultiplied whether or not the texture is.

import {
  compileHighShaderGlProgram,
  compileHighShaderGpuProgram,
  generateTextureBatchBit,
  generateTextureBatchBitGl,
  getBatchSamplersUniformGroup,
  roundPixelsBit,
  roundPixelsBitGl,
  Shader,
} from 'pixi.js';

// In both, `vDark.a` is 1 for a premultiplied texture, and `vColor` is the tint and alpha of the Pixi objects.
const TWO_COLORS_GL = {
  name: 'marionet-two-colors',
  vertex: {
    header: `
      in vec4 aLight;
      in vec4 aDark;
      in vec4 aTint;
      out vec4 vLight;
      out vec4 vDark;`,
    main: `
      vLight = aLight;
      vDark = aDark;
      vColor *= vec4(aTint.rgb * aTint.a, aTint.a);`,
  },
  fragment: {
    header: `
      in vec4 vLight;
      in vec4 vDark;`,
    end: `
      float alpha = outColor.a * vLight.a;
      vec3 rgb = outColor.rgb * vLight.rgb + (mix(1.0, outColor.a, vDark.a) - outColor.rgb) * vDark.rgb;
      finalColor = vec4(rgb * mix(alpha, 1.0, vDark.a), alpha) * vColor;`,
  },
};

const TWO_COLORS_GPU = {
  name: 'marionet-two-colors',
  vertex: {
    header: `
      @in aLight: vec4<f32>;
      @in aDark: vec4<f32>;
      @in aTint: vec4<f32>;
      @out vLight: vec4<f32>;
      @out vDark: vec4<f32>;`,
    main: `
      vLight = aLight;
      vDark = aDark;
      vColor *= vec4<f32>(aTint.rgb * aTint.a, aTint.a);`,
  },
  fragment: {
    header: `
      @in vLight: vec4<f32>;
      @in vDark: vec4<f32>;`,
    end: `
      let alpha = outColor.a * vLight.a;
      let rgb = outColor.rgb * vLight.rgb + (mix(1.0, outColor.a, vDark.a) - outColor.rgb) * vDark.rgb;
      finalColor = vec4<f32>(rgb * mix(alpha, 1.0, vDark.a), alpha) * vColor;`,
  },
};

export function characterShader(maxTextures: number): Shader {
  const name = 'marionet';
  return new Shader({
    glProgram: compileHighShaderGlProgram({
      name,
      bits: [TWO_COLORS_GL, generateTextureBatchBitGl(maxTextures), roundPixelsBitGl],
    }),
    gpuProgram: compileHighShaderGpuProgram({
      name,
      bits: [TWO_COLORS_GPU, generateTextureBatchBit(maxTextures), roundPixelsBit],
    }),
    resources: { batchSamplers: getBatchSamplersUniformGroup(maxTextures) },
  });
}
