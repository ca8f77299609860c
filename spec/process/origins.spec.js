import { editableStack, madeOf } from '../../lib/model/origin.js'
import { UNMAPPED_CODE } from '../../lib/model/stack.js'

const at = (file, line) => ({ script: { url: `http://app.test/${file}` }, line, column: 1 })
const ENGINE = at('node_modules/three/three.js', 900)
const callers = [ENGINE, at('main.js', 50)]
const madeIn = (...frames) => ({ callers: frames })
const frameOf = (caller) => ({
  ...UNMAPPED_CODE.frameOf(caller),
  isInBundle: caller.script.url.endsWith('bundle.js'),
})
const linesOf = (origins) =>
  madeOf({ callers, origins }, { frameOf }).madeAt?.map(({ file, line }) => `${file}:${line}`)

test("the first origin that has a line of the app's gives it", () => {
  const origins = [madeIn(ENGINE, ENGINE), madeIn(ENGINE, at('sea.js', 3), at('main.js', 9))]
  expect(linesOf(origins)).toEqual(['sea.js:3', 'main.js:9'])
})

test('what the engine makes as it draws has none, and a finding falls back on the call', () => {
  const origins = [madeIn(ENGINE, at('main.js', 50))]
  expect(linesOf(origins)).toBeUndefined()
  expect(editableStack({ callers, origins }, UNMAPPED_CODE)).toMatchObject([{ line: 50 }])
})

test("in a bundle with no map, the engine's lines never pass for the app's", () => {
  expect(linesOf([madeIn(at('bundle.js', 900), at('bundle.js', 20_000))])).toBeUndefined()
})

test('what a loader made has its file, and the line that asked for it', () => {
  const origins = [{ callers: [at('main.js', 4)], loadedFrom: 'car.glb > Wheel' }]
  expect(madeOf({ callers, origins }, UNMAPPED_CODE)).toMatchObject({
    madeAt: [{ line: 4 }],
    loadedFrom: 'car.glb > Wheel',
  })
})
