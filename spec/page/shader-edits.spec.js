import { usesUniform } from '../../lib/page/replay/webgl/shader-edits.js'
import {
  choosesItsDepth,
  sampledTextures,
  skipping,
} from '../../lib/page/replay/webgpu/shader-edits.js'

test.each([
  ['uniform sampler2D image; void main() { texture(image, at); }', true],
  ['uniform sampler2D image; void main() { imageSize; }', false],
  ['void main() {} // coordinates in the image', false],
  ['/* an\n image */ void main() {}', false],
])('whether %j uses its image: %s', (source, isUsed) => {
  expect(usesUniform(source, 'image[0]')).toBe(isUsed)
})

describe('WGSL', () => {
  const SOURCE = `
    @group(0) @binding(1) var heights: texture_2d<f32>;
    @binding(2) @group(1) var colours: texture_2d<f32>;
    @group(1) @binding(3) var written: texture_storage_2d<rgba8unorm, write>;
    fn shade() -> vec4f { if (true) { return textureLoad(colours, vec2u(), 0); } return vec4f(); }
    @vertex fn vs() -> @builtin(position) vec4f { return textureLoad(heights, vec2u(), 0); }
    // fn fs() { discard; heights; }
    @fragment fn fs(@location(0) uv: vec2f) -> @location(0) vec4f { _ = written; return shade(); }`

  test("a stage samples the textures that it and its callees name, and not a comment's", () => {
    expect([...sampledTextures(SOURCE, 'fs')]).toEqual(['1 2'])
    expect([...sampledTextures(SOURCE, 'vs')]).toEqual(['0 1'])
    expect([SOURCE, 'fn fs() { discard; }'].map(choosesItsDepth)).toEqual([false, true])
  })

  test('a fragment shader is skipped by its input, which no compiler can foresee', () => {
    expect(skipping(SOURCE, 'fragment', 'fs')).toMatch(
      /fn fs\(@builtin\(sample_mask\) (\w+): u32, @location.*\{ if \(\1 != 0u\) \{ var zeros: vec4f; return zeros; \}/,
    )
    expect(() => skipping(SOURCE, 'vertex', 'main')).toThrow('no function main')
  })
})
