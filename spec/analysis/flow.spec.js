// What the flow of made-up frames says is waste, and above all what it must not.
import { Needs } from '../../lib/analysis/fixes/needs.js'
import {
  deadChains,
  mipmappedTextures,
  repeatedUploads,
  screenTargets,
  twoSidedParts,
  unchangedChains,
  visibleParts,
} from '../../lib/analysis/fixes/suspects.js'
import { bytesByPass } from '../../lib/analysis/fixes/traffic.js'
import { imageOf, isViewless } from '../../lib/model/flow.js'

const MB = 2 ** 20
const image = (id) => imageOf(id, 0)
const step = (kind, name, more) => ({
  ...{ kind, key: name, turn: name, pass: ['frame', name], calls: 1, reads: [], writes: [] },
  ...more,
})
const drawTo = (name, id, reads = [], more = {}) =>
  step('draw', name, {
    reads,
    writes: [{ image: image(id), how: 'covers' }],
    target: [image(id)],
    ...more,
  })
/** A clear and a draw. */
const pass = (name, id, reads, more) => [
  step('clear', name, { writes: [{ image: image(id), how: 'replaces' }], target: [image(id)] }),
  drawTo(name, id, reads, more),
]
const show = (...reads) => pass('show', 'canvas', reads)

/** `stepsOf` is given the frame's number. */
function needsOf(stepsOf, { facts = {}, isUniform = true, hasGaps = false } = {}) {
  const flows = [0, 1, 2, 3].map((frame) => {
    const steps = stepsOf(frame).flat()
    const ids = steps.flatMap(({ reads, writes }) => [
      ...reads,
      ...writes.map((each) => each.image.split('/')[0]),
    ])
    const usual = { width: 160, height: 90, bytes: MB, imageBytes: MB, samples: 1, spareLevels: 0 }
    const resources = Object.fromEntries(ids.map((id) => [id, { ...usual, ...facts[id] }]))
    return { steps, resources, hasGaps }
  })
  return new Needs(flows, { isUniform, firstFrame: 10 })
}
const namesIn = (chains) => chains.map(({ passes }) => passes.map(([, name]) => name))
const deadIn = (...args) => namesIn(deadChains(needsOf(...args)))

describe('a pass that nothing reads', () => {
  const unread = () => [pass('mirror', 'a'), show()]

  test('is dead, with those that feed only it', () => {
    expect(deadIn(unread)).toEqual([['mirror']])
    const chain = () => [
      pass('sun', 's'),
      pass('depth', 'd'),
      pass('blur', 'b', ['d', 's']),
      show('s'),
    ]
    expect(deadIn(chain)).toEqual([['depth', 'blur']])
  })

  test('is not claimed on a canvas that was read during the recording, as for picking', () => {
    const twice = () => [pass('ids', 'canvas'), show()]
    const readIn = (readFrame) => deadIn(twice, { facts: { canvas: { readFrame } } })
    expect([readIn(0), readIn(12)]).toEqual([[['ids']], []])
  })

  test('names the pass that clears it away', () => {
    const [chain] = deadChains(needsOf(() => [pass('scene', 'a'), pass('ao', 'a'), show('a')]))
    expect([namesIn([chain]), chain.overwriter.key]).toEqual([[['scene']], 'ao'])
  })

  test.each([
    [
      'it is read back',
      () => [pass('pick', 'a'), step('escape', 'read', { reads: ['a'] }), show()],
    ],
    ['a query counts it', () => [pass('probe', 'a', [], { escapes: true }), show()]],
    ['the next frame reads it', () => [show('a'), pass('history', 'a')]],
    ['some frames read it', (frame) => [pass('mirror', 'a'), frame === 1 ? show('a') : show()]],
    ['two take turns', (frame) => [pass('sim', `t${frame % 2}`, [`t${1 - (frame % 2)}`]), show()]],
    ['only some frames draw it', (frame) => [frame === 3 ? pass('bake', 'a') : [], show()]],
    ['it is drawn over with no clear', () => [pass('sky', 'a'), drawTo('sea', 'a'), show('a')]],
    ['it was once copied from', unread, { facts: { a: { wasCopied: true } } }],
    ['it was bound during the recording', unread, { facts: { a: { boundFrame: 12 } } }],
    [
      'unseen frames may sample it',
      unread,
      { facts: { a: { isInReach: true } }, isUniform: false },
    ],
    ['some of the frame is unknown', unread, { hasGaps: true }],
    ['nothing is shown at all', () => [pass('compute', 'a')]],
  ])('is not claimed if %s', (_, ...frames) => {
    expect(deadIn(...frames)).toEqual([])
  })
})

describe('a pass that stays the same', () => {
  const unchangedIn = (stepsOf, changes) => {
    const byImage = new Map([[image('a'), { changes, comparisons: 29 }]])
    return namesIn(unchangedChains(needsOf(stepsOf), byImage, () => true))
  }
  const shadowed = () => [pass('sun', 'a'), show('a')]

  test('is claimed if it never or rarely changes', () => {
    expect([0, 1, 15].map((count) => unchangedIn(shadowed, count))).toEqual([
      [['sun']],
      [['sun']],
      [],
    ])
  })

  test('takes along a pass that feeds it alone, but not one that the canvas reads too', () => {
    const byImage = new Map(['a', 'b'].map((id) => [image(id), { changes: 0, comparisons: 29 }]))
    const chainsWith = (...shown) => {
      const needs = needsOf(() => [pass('sun', 'a'), pass('probe', 'b', ['a']), show(...shown)])
      return namesIn(unchangedChains(needs, byImage, () => true))
    }
    expect(chainsWith('b')).toEqual([['sun', 'probe']])
    expect(chainsWith('a', 'b')).toEqual([['sun'], ['probe']])
  })

  test('is not claimed if it builds on the frame before, or is drawn only now and then', () => {
    expect(unchangedIn(() => [drawTo('fade', 'a', ['a']), show('a')], 0)).toEqual([])
    expect(unchangedIn((frame) => [frame % 2 ? pass('sun', 'a') : [], show('a')], 0)).toEqual([])
  })
})

test('only shadow maps and cube maps are taken not to depend on the view', () => {
  const toLayers = (id) =>
    Array.from({ length: 6 }, (_, at) =>
      step('draw', 'probe', { writes: [{ image: imageOf(id, 0, at), how: 'covers' }] }),
    )
  const resources = { cube: { isCube: true }, flat: {} }
  expect({
    shadow: isViewless(pass('shadow map', 'flat'), resources),
    cube: isViewless(toLayers('cube'), resources),
    array: isViewless(toLayers('flat'), resources),
    mirror: isViewless(pass('mirror', 'flat', ['cube']), resources),
  }).toEqual({ shadow: true, cube: true, array: false, mirror: false })
})

test('culling is tried only on parts that are opaque and two-sided in all their draws', () => {
  const draw = (name, isOpaque, isTwoSided) => drawTo(name, 'canvas', [], { isOpaque, isTwoSided })
  const needs = needsOf(() => [
    show(),
    ...[draw('rock', true, true), draw('glass', false, true), draw('wall', true, false)],
    ...[draw('tree', true, true), draw('tree', false, true)],
  ])
  expect(twoSidedParts(needs, [])).toEqual(['rock'])
  expect(twoSidedParts(needs, [{ kind: 'leaveOut', keys: ['rock'] }])).toEqual([])
  expect(twoSidedParts(needs, [{ kind: 'keep', resources: ['canvas'] }])).toEqual([])
})

test('an upload is repeated only if all frames send the same, and nothing else writes there', () => {
  const upload = (hash) =>
    step('upload', '', {
      writes: [{ image: image('a'), how: 'replaces' }],
      data: { hash, bytes: MB },
    })
  const repeatedIn = (stepsOf) => repeatedUploads(needsOf((frame) => [stepsOf(frame), show('a')]))
  expect(repeatedIn(() => upload(7))).toEqual([{ resource: 'a', bytes: MB }])
  expect(repeatedIn((frame) => upload(frame === 1 ? 8 : 7))).toEqual([])
  expect(repeatedIn((frame) => (frame === 1 ? [] : upload(7)))).toEqual([])
  expect(repeatedIn(() => [upload(7), drawTo('paint', 'a')])).toEqual([])
})

test('a picture can vouch only for parts and textures that reach nothing but that picture', () => {
  const mipmapped = { spareLevels: 8 }
  const needs = needsOf(
    () => [
      pass('pick', 'p', ['ids']),
      step('escape', 'read', { reads: ['p'] }),
      pass('scene', 'a', ['wood']),
      show('a', 'p'),
    ],
    { facts: { ids: mipmapped, wood: mipmapped } },
  )
  expect([visibleParts(needs), mipmappedTextures(needs)]).toEqual([['scene', 'show'], ['wood']])
})

test("a lower pixel ratio shrinks the targets of the canvas's shape, but no shadow map", () => {
  const needs = needsOf(
    () => [pass('shadow', 's'), pass('probe', 'p'), pass('bloom', 'b'), show('s', 'p', 'b')],
    { facts: { p: { height: 160 }, b: { width: 80, height: 45 } } },
  )
  expect(screenTargets(needs)).toEqual(['b', 'canvas'])
})

test('a pass loads what it did not clear, and stores what it did not discard', () => {
  const { flows } = needsOf(() => [
    pass('scene', 'a'),
    pass('scratch', 'b', [], { discards: [image('b')] }),
    drawTo('decals', 'a'),
  ])
  const figures = bytesByPass(flows[0]).map((each) => [
    each.pass[1],
    each.loadedBytes / MB,
    each.storedBytes / MB,
  ])
  expect(figures).toEqual([
    ['scene', 0, 1],
    ['scratch', 0, 0],
    ['decals', 1, 1],
  ])
})
