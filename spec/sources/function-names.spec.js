import fc from 'fast-check'
import { isMinified, LineIndex } from '../../lib/session/sources/script-text.js'
import { SourceFile } from '../../lib/session/sources/source-file.js'

const positionIn = (text, offset) => new LineIndex(text).positionOf(offset)
/** The draw is `DRAW`. */
const nameIn = (text, file = 'app.tsx') =>
  new SourceFile(file, text, false).functionAt(positionIn(text, text.indexOf('DRAW')))

test.each([
  ['function advect(dt) { if (dt) { for (;;) { DRAW() } } }', 'advect'],
  [
    'export default async function* advect<T>({ a }: { a: T }, b = f(1)): Promise<void> { DRAW() }',
    'advect',
  ],
  ['function a() { }\nfunction b() { function c() {}\n DRAW() }', 'b'],
  ['const advect = async (dt) => { DRAW() }', 'advect'],
  ['const advect: Pass<Fluid> = (dt: number): void => { DRAW() }', 'advect'],
  ['const advect = dt => { DRAW() }', 'advect'],
  ['const advect = function () { DRAW() }', 'advect'],
  ['const advect = useCallback(() => { DRAW() }, [])', 'advect'],
  ['function frame() { const advect = (dt) => DRAW(dt) }', 'advect'],
  ['function frame() { const f = () => 1\n DRAW() }', 'frame'],
  ['function frame(f = () => 1) { DRAW() }', 'frame'],
  ['function frame() { passes.forEach((pass) => DRAW(pass)) }', null],
  ['function frame() { passes.forEach(function (pass) { DRAW() }) }', null],
  ['const pass = isOn ? other : () => { DRAW() }', null],
  [
    'class Water extends Mesh<A> { size = 1\n update() {}\n private draw(): void { DRAW() } }',
    'Water.draw',
  ],
  ['class Water { draw = () => { DRAW() } }', 'Water.draw'],
  ['class Water { static #draw() { DRAW() } }', 'Water.#draw'],
  ['class Water { constructor() { DRAW() } }', 'Water'],
  ['const Water = class { draw() { DRAW() } }', 'Water.draw'],
  ['export default class extends Mesh { draw() { DRAW() } }', 'draw'],
  ['Water.prototype.draw = function () { DRAW() }', 'Water.draw'],
  ['const passes = { blur() {}, advect() { DRAW() } }', 'advect'],
  ['const passes = { advect: () => { DRAW() } }', 'advect'],
  ['function größe() { try {} catch (error) { use({ a: DRAW() }) } }', 'größe'],
  ['function pick(a): Shape { switch (a) { case f(1): { DRAW() } } }', 'pick'],
  [
    'function advect() { a("}", \'}\', `}${{ b: `}` }.b}`, /[}/]/) /* } */ // }\n DRAW() }',
    'advect',
  ],
  ["function View() { const a = <p>it's {b}</p>\n DRAW() }", 'View'],
  ['function advect() {}\nif (a) { DRAW() }', null],
  // A minifier has moved the body of `advect` into `frame`.
  ['function frame() { advect() }\nfunction advect() { DRAW() }', 'advect'],
  ['function frame() { }\nfunction other() { a(() => 1) }\nDRAW()', null],
])('%s is in %s', (text, name) => {
  expect(nameIn(text)).toBe(name)
})

test.each([
  ['app.ts', 'function draw(a) { const b = <Mesh>a; DRAW(b) }'],
  ['app.js', 'function draw(a: ?Mesh, b: {| c: 1 |}) { DRAW() }'],
  [
    'app.ts',
    '@Component({}) export default class { @Input() a = 1; draw(@Inject() b) { DRAW() } }',
  ],
  [
    'App.vue',
    `<template><p>it's {{ a }</p></template>\n<script setup generic="T extends A<B>">function draw() { DRAW() }</script>`,
  ],
  [
    'App.astro',
    '---\nconst a = 1\n---\n<script type="importmap">{"a": {}}</script><script>// a</script><script>function draw() { DRAW() }</script>',
  ],
])('%s is read: %s', (file, text) => {
  expect(nameIn(text, file)).toBe('draw')
})

test('any text can be asked, and one that is no script gives no answer', () => {
  const piece = fc.constantFrom(...'`"\'{}/\\*\n a(', '${', '//', '=>')
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 60 }),
      (pieces) => void nameIn(`${pieces.join('')}DRAW`),
    ),
  )
  expect(nameIn('fn draw(a: &mut Gl) -> () { DRAW() }')).toBeUndefined()
})

test('a long line of data does not make a script minified', () => {
  expect(isMinified(`const mesh = [${'1.5, '.repeat(5000)}]\ndraw(mesh)\n`)).toBe(false)
  expect(isMinified('function a(b){return b+1}var c=a(2);'.repeat(20))).toBe(true)
})

test.each([
  ['function |plan(a, { b } = f()) {}', 'plan'],
  ['function plan|(a: number): Route[] {}', 'plan'],
  ['const plan = |async (a) => a', 'plan'],
  ['const plan = |a => a', 'plan'],
  ['class World {\n  |rebuild(\n    a,\n  ) {} }', 'World.rebuild'],
  ['loop(|() => {})', null],
  ["|import a from 'b'\nconst add = () => {}", null],
  ['|start()\nfunction add() {}', null],
])('the function whose head is at the bar in %j is %s', (text, name) => {
  expect(
    new SourceFile('app.ts', text.replace('|', ''), false).functionFrom(
      positionIn(text, text.indexOf('|')),
    ),
  ).toBe(name)
})
