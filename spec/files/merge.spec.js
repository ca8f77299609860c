import fc from 'fast-check'
import { merge } from '../../lib/files/speedscope/merge.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { validate } from '../../lib/files/speedscope/validate.js'
import { evented, fileOf, sampled, scopesOf, treeOf } from '../support/profiles.js'
import { createRig, drops, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

function merged(files, concat = false, warn = () => {}) {
  const sources = files.map((file, index) => ({
    label: `file${index}`,
    file: normalize(JSON.parse(JSON.stringify(file)), warn),
  }))
  const result = JSON.parse(JSON.stringify(merge(sources, { concat, warn })))
  expect(validate(result, 'out.json')).toEqual([])
  return result
}

async function recording() {
  const rig = createRig(sim.page)
  rig.profiler.start()
  rig.frame(() => (rig.gpu.isDisjoint = true), 100)
  rig.frame(() => rig.scope('pass', 30, 2))
  return rig.stopAndSave()
}

test('keeps every profile with its label, and shares equal frames', () => {
  const frames = [
    { name: 'inner', key: 9 },
    { name: 'outer', file: 'b.js' },
  ]
  const file = merged([fileOf(), fileOf([sampled()], frames)])
  expect(file.profiles.map(({ name }) => name)).toEqual(['main (file0)', 'main (file1)'])
  expect(file.shared.frames).toEqual([
    { name: 'outer' },
    { name: 'inner' },
    { name: 'outer', file: 'b.js' },
  ])
  expect(file.profiles[1].samples).toEqual([[1], [1, 2], [1, 2]])
})

test('renews ids that collide, in pairs', async () => {
  const one = await recording()
  const ids = merged([one, one]).profiles.map(({ webglProfiler }) => webglProfiler.recordingId)
  expect(ids).toEqual([ids[0], ids[0], ids[2], ids[2]])
  expect(ids[2]).not.toBe(ids[0])
})

test('keeps fields of the key that it does not know, and refuses a later version', async () => {
  const file = await recording()
  keyOf(file).future = 'kept'
  expect(keyOf(merged([file])).future).toBe('kept')
  keyOf(file).version = 2
  expect(() => merged([file])).toThrow('upgrade webgl-profiler')
})

describe('concatenation', () => {
  test('converts to the finest unit, and honours startValue and trailing time', () => {
    const late = evented('+0@5000 -0@6000', { unit: 'microseconds', startValue: 4000 })
    const file = merged(
      [fileOf([evented('+0@0 -0@9', { endValue: 10 })]), fileOf([late, sampled()])],
      true,
    )
    expect(file.profiles.map(({ type, unit, endValue }) => [type, unit, endValue])).toEqual([
      ['evented', 'microseconds', 12_000],
      ['sampled', 'milliseconds', 9],
    ])
    expect(scopesOf(file).map(({ start, width }) => [start, width])).toEqual([
      [0, 9000],
      [11_000, 1000],
    ])
  })

  test('converts weights', () => {
    const file = merged([fileOf([sampled({ unit: 'seconds' })]), fileOf([sampled()])], true)
    expect(file.profiles[0]).toMatchObject({ weights: [2000, 3000, 4000, 2, 3, 4], endValue: 9009 })
  })

  test('refuses units that do not combine', () => {
    expect(() => merged([fileOf([sampled()]), fileOf([sampled({ unit: 'bytes' })])], true)).toThrow(
      'file0 counts milliseconds and file1 counts bytes',
    )
  })

  test('shifts both tracks alike, and sums what was dropped', async () => {
    const one = await recording()
    const file = merged([one, one], true)
    expect(treeOf(file)).toEqual([...treeOf(one), ...treeOf(one)])
    const latencies = scopesOf(file).map(({ start }, row) => start - scopesOf(file, 1)[row].start)
    expect(latencies.slice(2)).toEqual(latencies.slice(0, 2))
    expect(keyOf(file)).toMatchObject({
      dropped: drops({ disjoint: 2 }),
      roots: [{ number: 1 }, { number: 1 }],
    })
    expect(keyOf(file, 1).recordingId).toBe(keyOf(file).recordingId)
  })

  test('warns when a profile without the key makes the joined key untrue', async () => {
    const one = await recording()
    const resaved = {
      ...one,
      profiles: one.profiles.map((profile) => ({ ...profile, webglProfiler: undefined })),
    }
    const warn = jest.fn()
    expect(keyOf(merged([one, resaved], true, warn))).toBeUndefined()
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('no webglProfiler key'))
  })

  test('gains and loses no time, and stays in order, whatever the floats', () => {
    const MS = { seconds: 1e3, milliseconds: 1, microseconds: 1e-3, nanoseconds: 1e-6 }
    const time = fc.double({ min: 0, max: 1000, noNaN: true })
    const part = fc.record({
      unit: fc.constantFrom(...Object.keys(MS)),
      start: time,
      gap: time,
      width: time,
    })
    const property = fc.property(fc.array(part, { minLength: 1 }), (parts) => {
      const files = parts.map(({ unit, start, gap, width }) =>
        fileOf([
          evented(`+0@${start + gap} -0@${start + gap + width}`, { unit, startValue: start }),
        ]),
      )
      const file = merged(files, true)
      scopesOf(file).forEach(({ width }, index) => {
        expect(width * MS[file.profiles[0].unit]).toBeCloseTo(
          parts[index].width * MS[parts[index].unit],
          5,
        )
      })
    })
    fc.assert(property, { seed: 3, numRuns: 300 })
  })
})
