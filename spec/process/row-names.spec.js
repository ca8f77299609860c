// Names that are settled a few at a time, as for onFrame() and the overlay.
import { rowId } from '../../lib/model/made-up-names.js'
import { UNMAPPED_CODE } from '../../lib/model/stack.js'
import { RowNames } from '../../lib/process/row-names.js'

function createNames() {
  const log = []
  const names = new RowNames(log, UNMAPPED_CODE)
  function makeUp(hints) {
    const madeUp = {
      kind: 'material',
      id: log.length,
      base: 'Standard',
      traits: ['box'],
      hints,
      callers: [],
    }
    log.push({ madeUp })
    names.readLog()
    return rowId(madeUp)
  }
  function draw(...path) {
    log.push({ place: { path, callers: [] } })
    names.settle(names.readLog())
    return names.pathOf(path).at(-1)
  }
  return { names, makeUp, draw }
}

test('a late look-alike gets what distinguishes it, in whichever pass it is first drawn', () => {
  const { makeUp, draw } = createNames()
  const [first, second, third] = [['map'], ['normalMap'], ['map']].map(makeUp)
  expect(draw('canvas', first)).toBe('Standard (box)')
  expect(draw('mirror', second)).toBe('Standard (box, normalMap)')
  draw('mirror', third)
  const names = [first, second, third].map((id) => draw('canvas', id))
  expect(names.slice(0, 2)).toEqual(['Standard (box)', 'Standard (box, normalMap)'])
  expect(new Set(names).size).toBe(3)
})

test('rows that have no place are kept apart from each other, and from those that have', () => {
  const { names, makeUp, draw } = createNames()
  const [placed, ...others] = [[], [], []].map(makeUp)
  expect([draw('canvas', placed), ...others.map((id) => names.nameOf(id))]).toEqual([
    'Standard (box)',
    'Standard (box) #2',
    'Standard (box) #3',
  ])
})

test.each([
  ['shaders/clouds.frag', 'clouds.frag'],
  ['main.js', 'shader (iMouse)'],
])('a shader that no function names, written in %s, is called %s', (file, name) => {
  const madeUp = { kind: 'material', id: 0, base: null, traits: ['iMouse'], hints: [], callers: [] }
  const path = ['canvas', rowId(madeUp)]
  const names = new RowNames([{ madeUp }, { place: { path, callers: [] } }], UNMAPPED_CODE)
  names.settle(names.readLog(), () => ({ file, line: 1, column: 1 }))
  expect(names.pathOf(path)).toEqual(['canvas', name])
})

test("a shader's name holds only a function that draws it in that pass", () => {
  const stackOf = (...names) =>
    names.map((functionName, line) => ({
      ...{ script: { url: 'http://localhost/main.js' }, line, column: 1, isWasm: false },
      functionName,
    }))
  const stacks = {
    probe: stackOf('updateProbe', 'render'),
    again: stackOf('draw', 'updateProbe', 'render'),
    minimap: stackOf('drawMinimap', 'render'),
    canvas: stackOf('render'),
  }
  const sky = { kind: 'material', id: 0, base: null, traits: ['map'], hints: [] }
  const places = Object.entries(stacks).map(([pass, callers]) => ({
    place: { path: [pass, rowId(sky)], callers },
  }))
  const log = [{ madeUp: { ...sky, callers: stacks.probe } }, ...places]
  const names = new RowNames(log, UNMAPPED_CODE)
  names.settle(names.readLog())
  expect(places.map(({ place }) => names.pathOf(place.path).join(' > '))).toEqual([
    'probe > updateProbe (map)',
    'again > updateProbe (map)',
    'minimap > drawMinimap (map)',
    'canvas > shader (map)',
  ])
})
