import { usesUniform } from '../../lib/page/replay/webgl/shader-edits.js'

test.each([
  ['uniform sampler2D image; void main() { texture(image, at); }', true],
  ['uniform sampler2D image; void main() { imageSize; }', false],
  ['void main() {} // coordinates in the image', false],
  ['/* an\n image */ void main() {}', false],
])('whether %j uses its image: %s', (source, isUsed) => {
  expect(usesUniform(source, 'image[0]')).toBe(isUsed)
})
