import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { EngineNames } from '../../lib/page/scopes/engine-names.js'
import { nearestName } from '../../lib/page/engines/given-names.js'
import { ENGINES } from '../../lib/page/engines/index.js'
import { BatchOwners, describeBatch } from '../../lib/page/engines/support/batches.js'
import { givenName, Numbering } from '../../lib/page/engines/support/words.js'
import { fileOf } from '../../lib/model/addresses.js'

const method = () => () => {}
const painter = (className) => ({
  tileExtentBuffer: {},
  context: { gl: { canvas: { classList: { contains: (name) => name === className } } } },
  renderLayer: method(),
})
function phaserGame(parts) {
  const game = { renderer: { gl: {}, ...parts } }
  return (game.renderer.game = game)
}

/** Each has only what shows which engine it is, and its one essential hook. */
const BARE_ENGINES = [
  ['Mapbox GL', 'renderLayer', () => ({ painter: painter('mapboxgl-canvas') })],
  ['MapLibre GL', 'renderLayer', () => ({ painter: painter('maplibregl-canvas') })],
  ['deck.gl', '_drawLayers', () => ({ layerManager: {}, deckRenderer: {}, _drawLayers: method() })],
  ['CesiumJS', 'draw', () => ({ _frameState: {}, _context: { _gl: {}, draw: method() } })],
  ['Phaser', 'preBatch', () => phaserGame({ pipelines: { preBatch: method() } })],
  [
    'Phaser',
    'setCurrentBatchNode',
    () => phaserGame({ renderNodes: { setCurrentBatchNode: method() } }),
  ],
  ['PixiJS', 'execute', () => ({ renderer: { renderPipes: { batch: { execute: method() } } } })],
  [
    'PixiJS',
    'flush',
    () => ({
      CONTEXT_UID: 0,
      batch: {},
      plugins: { batch: { _bufferedElements: [], flush: method() } },
    }),
  ],
]

function ownerOf(object, name, seen = new Set()) {
  if (typeof object !== 'object' || seen.has(object)) return undefined
  if (name in object) return object
  seen.add(object)
  return Object.values(object)
    .map((value) => ownerOf(value, name, seen))
    .find(Boolean)
}

describe.each(BARE_ENGINES)('%s, by %s', (name, hook, make) => {
  test('only its own adapter takes it, and no other hooks anything', () => {
    const takers = ENGINES.filter(({ adapter }) => {
      const names = new EngineNames()
      const add = jest.spyOn(names.wraps, 'add')
      const isTaken = adapter(make(), names)
      expect(add.mock.results.some(({ value }) => value)).toBe(isTaken)
      return isTaken
    })
    expect(takers.map((engine) => engine.name)).toEqual([name])
  })

  test('with its other internals gone, a hooked call still runs, and the undo restores it', () => {
    const [engine, names] = [make(), new EngineNames()]
    const owner = ownerOf(engine, hook)
    const original = (owner[hook] = (...args) => args)
    ENGINES.find(({ adapter }) => adapter(engine, names))
    expect(owner[hook]).not.toBe(original)
    expect(owner[hook](1, null)).toEqual([1, null])
    expect([names.draw?.material, names.pass()]).toEqual([undefined, undefined])
    names.wraps.undo()
    expect(owner[hook]).toBe(original)
  })

  test('with that hook gone, it is known but not taken', () => {
    const engine = make()
    delete ownerOf(engine, hook)[hook]
    expect(ENGINES.filter(({ adapter }) => adapter(engine, new EngineNames()))).toEqual([])
    const known = ENGINES.filter(({ isInstance }) => isInstance?.(engine))
    expect([...new Set(known.map((one) => one.name))]).toEqual([name])
  })
})

test("deck.gl: all of a tiled layer's tiles share a row", () => {
  const names = new EngineNames()
  class Layer {
    static layerName = 'BitmapLayer'
    constructor(id, parent) {
      Object.assign(this, { id, parent })
    }
    _drawLayer() {
      return names.draw?.material
    }
  }
  const root = new Layer('aerial')
  const layers = [new Layer('aerial-0-1-2', root), new Layer('aerial-3-1-2', root)]
  const deck = { layerManager: { layers }, deckRenderer: null, _drawLayers() {} }
  ENGINES.find(({ adapter }) => adapter({ _deck: deck }, names))
  expect(layers.map((layer) => layer._drawLayer())).toEqual(Array(2).fill('aerial (BitmapLayer)'))
})

describe('a hook on a class keeps no engine alive', () => {
  class Part {
    _drawLayer() {}
    _drawLayersInViewport() {}
    _render() {}
    postRender() {}
    break() {}
  }
  function startDeck(names) {
    const deck = {
      layerManager: { layers: [new Part()] },
      deckRenderer: { drawLayersPass: new Part() },
      effectManager: { getEffects: () => [new Part()] },
      _drawLayers() {},
    }
    // Its context's other engines are reached from such a hook too.
    const map = { painter: { ...painter('mapboxgl-canvas'), render() {} } }
    for (const each of [deck, map]) ENGINES.find(({ adapter }) => adapter(each, names))
    return [deck, map.painter]
  }
  function startPixi(names) {
    const batch = { _activeBatch: new Part(), execute() {}, buildStart() {} }
    const renderer = { renderPipes: { batch }, filter: { push() {}, pop() {} } }
    ENGINES.find(({ adapter }) => adapter(renderer, names))
    batch.buildStart()
    return [renderer, batch]
  }

  test.each([
    ['deck.gl', '_drawLayer', startDeck],
    ['PixiJS 8', 'break', startPixi],
  ])('%s', async (_, hook, start) => {
    const [names, original] = [new EngineNames(), Part.prototype[hook]]
    const references = (() => start(names).map((each) => new WeakRef(each)))()
    expect(Part.prototype[hook]).not.toBe(original)
    await new Promise((resolve) => setTimeout(resolve))
    setFlagsFromString('--expose-gc')
    runInNewContext('gc')()
    expect(references.map((reference) => reference.deref())).toEqual([undefined, undefined])
    names.wraps.undo()
  })
})

test('a batch of any size is named from a bounded number of its parts', () => {
  const areaAt = jest.fn((index) => (index >= 400_000 && index < 450_000 ? 100 : 1))
  const nameAt = (index) => (index >= 400_000 && index < 450_000 ? 'smoke' : 'coin')
  const describe = (count) => describeBatch(count, (index) => index + 1, nameAt, areaAt)
  expect(describe(1_000_000)).toEqual({ name: 'smoke and others', thing: 402_344 })
  expect(areaAt).toHaveBeenCalledTimes(128)
  expect(describe(1000).name).toBe('coin')
})

test('an object that fills the view names its batch, and not the colour behind it', () => {
  const [things, nameOf] = [[undefined, 'stars', 'ship'], (thing) => thing ?? 'camera background']
  const describe = (areas) =>
    describeBatch(
      3,
      (at) => things[at],
      nameOf,
      (at) => areas[at],
    )
  expect(describe([100, 100, 1])).toEqual({ name: 'stars and others', thing: 'stars' })
  expect(describe([100, 5, 1]).name).toBe('camera background and others')
})

test('each part of a batch has the innermost object that was being drawn', () => {
  const owners = new BatchOwners()
  owners.enter('group', 1)
  owners.enter('empty', 2)
  owners.leave(2)
  owners.enter('tiles', 2)
  expect([0, 1, 2, 9].map((index) => owners.ownerAt(index))).toEqual([
    undefined,
    'group',
    'tiles',
    'tiles',
  ])
  owners.afterBatch()
  owners.leave(3)
  expect([2, 3].map((index) => owners.ownerAt(index))).toEqual(['tiles', 'group'])
})

test('things of one name get 16 rows, and the rest share one', () => {
  const numbering = new Numbering(new EngineNames())
  const owners = Array.from({ length: 100 }, () => ({}))
  const given = owners.map((owner) => numbering.nameOf(owner, 'blur'))
  expect([given[0], given[15], given[99]]).toEqual(['blur', 'blur #16', 'blur #others'])
  expect(new Set(given).size).toBe(17)
  expect(numbering.nameOf(owners[1], 'blur')).toBe('blur #2')
})

test('numbers do not depend on where in a frame the engine was hooked', () => {
  const names = new EngineNames()
  const numbering = new Numbering(names)
  const [first, second] = [{}, {}]
  const frames = [[second], [first, second], [second, first]].map((owners) => {
    const given = owners.map((owner) => numbering.nameOf(owner, 'blur'))
    names.afterFrame()
    return given
  })
  expect(frames.slice(1)).toEqual([
    ['blur', 'blur #2'],
    ['blur #2', 'blur'],
  ])
})

test('a name holds no password, token, data address or random id', () => {
  expect(fileOf('https://me:secret@host.test/tileset.json?key=a/b', 2)).toBe('tileset.json')
  expect(fileOf('../city/./tileset.json#top', 2)).toBe('city/tileset.json')
  expect(fileOf('data:image/png;base64,AA/BB')).toBeUndefined()
  expect(givenName('0f8fad5b-d9cb-469f-a165-70867728950e')).toBeUndefined()
  expect(givenName(7)).toBe('7')
})

test("A-Frame's objects go by the id of their nearest entity that has one", () => {
  const inEntity = (id, parent, more) => ({ name: '', el: { isEntity: true, id, ...more }, parent })
  const scene = inEntity('stage', null, { isScene: true })
  const planet = inEntity('planet', scene)
  const objects = [planet, inEntity('', planet), { ...planet, name: 'Ring' }, inEntity('', scene)]
  expect(objects.map(nearestName)).toEqual(['#planet', '#planet', 'Ring', undefined])
})
