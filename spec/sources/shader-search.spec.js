import { ShaderSearch } from '../../lib/session/sources/shader-search.js'
import { SourceFile } from '../../lib/session/sources/source-file.js'

const VERTEX = 'attribute vec4 position;\nvoid main() { gl_Position = position; }'
const PREFIX = `#version 300 es
#define varying in
precision highp float;
uniform mat4 viewMatrix;
float pow2(float x) { return x * x; }
`
const waves = (steps, more = '') => `
uniform float uTime;
varying vec2 vUv;
void main() {
  float height = vUv.x; // Where it starts.
  for (int i = 0; i < ${steps}; i++) height = sin(height + uTime);${more}
  gl_FragColor = vec4(height);
}`

/** Gives the word that the line begins with on which a fragment stage is found. */
function searchIn(text, name = 'src/app.js') {
  const search = new ShaderSearch([new SourceFile(name, text, false)])
  return (fragment, vertex = VERTEX) => {
    const place = search.find([PREFIX + vertex, PREFIX + fragment])
    return place && /\w+/.exec(text.split('\n')[place.line - 1])[0]
  }
}

test('shaders that differ in a number, a line, a definition or a helper are told apart', () => {
  const helped = (body) => `float f(float x) { return ${body}; }${waves('int(f(1.))')}`
  const shaders = {
    four: waves(4),
    forty: waves(40),
    longer: waves(4, '\nheight *= 2.;'),
    low: `\n#define STEPS 4${waves('STEPS')}`,
    high: `\n#define STEPS 40${waves('STEPS')}`,
    sine: helped('sin(x)'),
    cosine: helped('cos(x)'),
  }
  const entries = Object.entries(shaders)
  const find = searchIn(entries.map(([name, text]) => `${name} = \`${text}\``).join('\n'))
  expect(Object.values(shaders).map((text) => find(text))).toEqual(Object.keys(shaders))
  expect([find(waves(5)), find(waves(4, '\ndiscard;'))]).toEqual([undefined, undefined])
})

test('the same text in two places is in neither', () => {
  expect(searchIn(`a = \`${waves(4)}\`\nb = \`${waves(4)}\``)(waves(4))).toBeUndefined()
})

test('a template is found whatever is put into it, and its shared helper is not taken for it', () => {
  const noise = 'float noise(vec2 at) { return fract(sin(dot(at, vec2(12.9, 78.2))) * 43758.5); }'
  const find = searchIn(`noise = \`${noise}\`
sea = (steps) => \`\${noise}${waves('${steps > 1 ? `${steps}` : "1"}')}\`
wrapper = (body) => \`precision highp float; void main() { \${body} }\``)
  expect(find(noise + waves(7))).toBe('sea')
  expect(find(`${noise} void main() { gl_FragColor = vec4(noise(vUv)); }`)).toBeUndefined()
})

test('strings that are added or joined are one text', () => {
  const lines = (steps) => waves(steps).split('\n')
  const added = lines("' + steps * 2 + '").map((line) => `'${line}\\n'`)
  const find = searchIn(`added = ${added.join(' +\n')}
joined = [${lines(9).map((line) => JSON.stringify(line.replace('sin', 'cos')))}].join('\\n')`)
  expect([find(waves(8)), find(waves(9).replace('sin', 'cos'))]).toEqual(['added', 'joined'])
})

test('what engines do to a shader does not hide it', () => {
  const find = searchIn(`sea = \`precision mediump float;
    varying vec2 vUv;
    uniform sampler2D map;
    #include <common>
    void main(void) {
      vec4 color = texture2D(map, vUv * 3.0);
      #ifdef FOG
        color *= fog;
      #endif
      #include <tonemapping_fragment>
      gl_FragColor = color;
    }\``)
  const compiled = `in vec2 vUv; uniform sampler2D map; layout(location = 0) out vec4 glFragColor;
    void czm_old_main() { vec4 color = texture(map, vUv * 3.0); color = tone(color); glFragColor = color; }
    void main() { czm_old_main(); }`
  expect(find(compiled)).toBe('sea')
})

describe('a built-in material', () => {
  const builtIn = (patch = '') => `#define SHADER_TYPE MeshStandardMaterial
    void main() {
      vec4 diffuseColor = vec4( diffuse, opacity ); vec3 totalEmissiveRadiance = emissive;
      ${patch}
      gl_FragColor = diffuseColor;
    }`
  const rust =
    'for (int i = 0; i < 90; i++) diffuseColor.r = sin(diffuseColor.r + vViewPosition.x);'
  const find = searchIn(`vertex = \`${VERTEX}\`
copy = \`void main() {
  vec4 diffuseColor = vec4( diffuse, opacity ); vec3 totalEmissiveRadiance = emissive;
  #include <lights>
}\`
shader.fragmentShader = shader.fragmentShader.replace(
  'vec4 diffuseColor = vec4( diffuse, opacity ); vec3 totalEmissiveRadiance = emissive;',
  patch)
patch = \`#include <color_fragment>
  ${rust}\``)

  test('is nowhere, though the user has its lines and its vertex stage', () => {
    expect(find(builtIn())).toBeUndefined()
  })

  test('is where the lines that were injected into it are', () => {
    expect(find(builtIn(rust))).toBe('patch')
  })
})

describe('a snippet that is spliced into several shaders', () => {
  const fog = 'gl_FragColor = mix(gl_FragColor, vec4(.2, .3, .4, 1.), pow(gl_FragCoord.z, 16.5));'
  const marked = (steps, mark) => waves(steps).replace(/}$/, `${mark} }`)

  test.each([
    ['/* fog */', ['sea', 'lake']],
    ['%FOG%', [undefined, undefined]],
  ])('in place of %s is not taken for them', (mark, expected) => {
    const find = searchIn(
      `fog = '${fog}'\nsea = \`${marked(4, mark)}\`\nlake = \`${marked(9, mark)}\``,
    )
    expect([find(marked(4, fog)), find(marked(9, fog))]).toEqual(expected)
  })

  test("of an engine's gives way to what each has alone", () => {
    const rust = 'for (int i = 0; i < 90; i++) color.r = sin(color.r + vViewPosition.x * 2.5);'
    const search = new ShaderSearch([new SourceFile('a.js', `a = '${fog}'\nb = '${rust}'`, false)])
    const builtIn = (lines) => [
      `#define SHADER_TYPE MeshStandardMaterial\nvoid main() { ${lines} }`,
    ]
    const all = [builtIn(rust + fog), builtIn(`light(2); ${rust}${fog}`), builtIn(fog)]
    expect(all.map((sources) => search.find(sources, all)?.line)).toEqual([2, 2, undefined])
  })
})

test('a vertex stage stands for a shader only if it does all the work', () => {
  const simulate = `void main() { vec3 p = position; ${'p += sin(p.yzx * 1.5) * uStep;'.repeat(9)} gl_Position = vec4(p, 1); }`
  const find = searchIn(`simulate = \`${simulate}\``)
  expect(find('void main() {}', simulate)).toBe('simulate')
  expect(find(waves(3), simulate)).toBeUndefined()
})

test('the function that a shared main calls is preferred to that main', () => {
  const image = 'void mainImage(out vec4 color, vec2 at) { color = vec4(sin(at * 40.), 0, 1); }'
  const main = 'void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }'
  expect(searchIn(`wrap = \`\${toy}${main}\`\ntoy = \`${image}\``)(image + main)).toBe('toy')
})

test('script tags, shader files, such files served as modules, and WGSL', () => {
  const html = `<p>It's here</p>\n<script type="x-shader/x-fragment">${waves(4)}</script>`
  expect(searchIn(html, 'index.html')(waves(4))).toBe('script')
  expect(searchIn(waves(4), 'sea.frag')(waves(4))).toBe('void')
  const served = new SourceFile('sea.glsl', `export default ${JSON.stringify(waves(4))}`, false)
  expect(new ShaderSearch([served]).find([waves(4)])).toEqual({
    file: 'sea.glsl',
    line: 4,
    column: 1,
  })

  const wgsl = (n) =>
    `@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f { return at / ${n}; }`
  const file = new SourceFile('a.js', `a = \`${wgsl(2)}\`\nb = \`${wgsl(3)}\``, false)
  expect(new ShaderSearch([file]).find([wgsl(3)])).toEqual({ file: 'a.js', line: 2, column: 5 })
})

test('each of 500 long shaders is found among as many that are nearly the same', () => {
  const steps = Array.from({ length: 500 }, (_, index) => index)
  const find = searchIn(steps.map((n) => `s${n} = \`${waves(n)}\``).join('\n'))
  const chunks = 'vec3 light(vec3 a, vec3 b) { return a * b; }\n'.repeat(1000)
  expect(steps.map((n) => find(chunks + waves(n)))).toEqual(steps.map((n) => `s${n}`))
})
