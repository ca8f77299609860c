import { SourceFile } from '../../lib/session/sources/source-file.js'

// The `|` is where the stack points.
test.each([
  ['composer.addPass(|new GTAOPass(scene, new Size()))', 'GTAOPass'],
  ['const water = new THREE.|Water()', 'Water'],
  ['const floor = <mesh><|Drei.MeshReflectorMaterial blur={1} /></mesh>', 'MeshReflectorMaterial'],
  ['const view = <|RenderTexture />', 'RenderTexture'],
  ['const minimap = |new THREE.WebGLRenderTarget(1, 1)', 'minimap'],
  ['this.velocity = |new WebGLRenderTarget()', 'velocity'],
  ['const renderTarget2 = |new WebGLRenderTarget()', undefined],
  ['targets.push(|new WebGLRenderTarget())', undefined],
  ['const glow = |makeGlow(new Color())', undefined],
  ['new Promise((done) => done(|createFBO()))', undefined],
  ['const glow = |new passes[kind]()', undefined],
])('%s makes %s', (marked, making) => {
  const file = new SourceFile('app.jsx', marked.replace('|', ''), false)
  expect(file.makingAt({ line: 1, column: marked.indexOf('|') + 1 })).toBe(making)
})

test('an inline script counts from the top of its document', () => {
  const file = new SourceFile('index.html', 'new A()\nnew B()', false, { line: 7, column: 9 })
  const makings = [7, 8, 2].map((line) => file.makingAt({ line, column: line === 7 ? 9 : 1 }))
  expect(makings).toEqual(['A', 'B', undefined])
})
