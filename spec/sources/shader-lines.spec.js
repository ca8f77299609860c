import { writtenLine } from '../../lib/model/shader-split.js'
import { ShaderSearch } from '../../lib/session/sources/shader-search.js'
import { SourceFile } from '../../lib/session/sources/source-file.js'

const PREAMBLE =
  '#version 300 es\nprecision highp float;\nfloat pow2(float x) {\n  return x * x;\n}\n'
const LINES = [
  'uniform float uTime; // In seconds.',
  'float ripple(float height) {',
  '  for (int i = 0; i < 40; i++) {',
  '    height = sin(height + uTime);',
  '  }',
  '  return height;',
  '}',
  'void main() { gl_FragColor = vec4(ripple(gl_FragCoord.x + gl_FragCoord.y)); }',
]
const SHADER = LINES.join('\n')

/** Gives the file and the text of the line that the user wrote for the compiled one which has `words`. */
function find(files, compiled, words) {
  const sources = Object.entries(files).map(([name, text]) => new SourceFile(name, text, false))
  const line = compiled.split('\n').findIndex((each) => each.includes(words)) + 1
  const place = writtenLine(new ShaderSearch(sources).lines.find(compiled), line)
  return place && `${place.file}: ${files[place.file].split('\n')[place.line - 1]}`
}

test.each([
  ['a file of its own', 'sea.frag', `// The sea.\n\n${SHADER}`],
  ['a file with Windows line ends', 'sea.frag', SHADER.replaceAll('\n', '\r\n')],
  ['a template', 'app.js', `\n\nconst sea = \`\n${SHADER.replace('40', '${\nsteps\n}')}\``],
  [
    'a list of lines',
    'app.js',
    `const sea = [\n${LINES.map((line) => `'${line}',\n`).join('\n')}].join('\\n')`,
  ],
  [
    'a sum of lines',
    'app.js',
    `const sea =\n${LINES.map((line) => `'${line}\\n'`).join(' +\n\n')}`,
  ],
  [
    'a script tag',
    'index.html',
    `<body>\n<script\n type="x-shader/x-fragment">\n${SHADER}</script>`,
  ],
])("lines are those of %s, and the engine's have none", (_, name, text) => {
  const compiled = PREAMBLE + SHADER.replace('gl_FragColor', 'pc_fragColor')
  for (const words of ['float ripple', 'for (int i', 'height = sin', 'void main'])
    expect(find({ [name]: text }, compiled, words)).toContain(words)
  expect(find({ [name]: text }, compiled, 'return x')).toBeUndefined()
})

test('an included file has its own lines', () => {
  const files = {
    'ripple.glsl': LINES.slice(0, 7).join('\n'),
    'sea.frag': `#include "ripple.glsl"\n${LINES[7]}`,
  }
  expect(find(files, PREAMBLE + SHADER, 'height = sin')).toMatch(/^ripple.glsl: .*height = sin/)
  expect(find(files, PREAMBLE + SHADER, 'void main')).toMatch(/^sea.frag: void main/)
})

test('of two shaders with a helper in common, the one that was compiled has it, and of twins neither', () => {
  const other = SHADER.replace('vec4(ripple', 'vec4(2. * ripple')
  expect(find({ 'a.frag': other, 'b.frag': SHADER }, SHADER, 'height = sin')).toMatch(/^b.frag/)
  expect(find({ 'a.frag': SHADER, 'b.frag': SHADER }, SHADER, 'height = sin')).toBeUndefined()
})
