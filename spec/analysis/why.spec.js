import { judge } from '../../lib/analysis/why/cause.js'
import { estimate } from '../../lib/analysis/why/estimate.js'
import { Experiment } from '../../lib/analysis/why/experiment.js'
import { trustedOwnTimeOf } from '../../lib/analysis/why/own-time.js'
import { adviceFor } from '../../lib/analysis/why/words.js'

const REST_MS = 10
const FACTS = { timed: null, primitives: 1000, draws: 1, coverage: { pixels: 1e5, layers: 1 } }
const timed = (ms, frameMs) => ({ ...FACTS, timed: { ms, share: frameMs ? ms / frameMs : null } })

/** Bell-shaped, with a deviation of 1, and the same in every run. */
function noiseSource(seed = 1) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform())
}

function roundsOf(parts, { count = 20, noiseMs = 0.3, noise = noiseSource() } = {}) {
  const {
    geometry = 0,
    overdraw = 0,
    shader = 0,
    textures = 0,
    vertexShader = 0,
    skipped = [0, 0],
  } = parts
  const frame = (ms) => REST_MS + ms + noise() * noiseMs
  return Array.from({ length: count }, () => ({
    leftOut: frame(0),
    scissored: frame(geometry),
    noVertexShader: frame(geometry - vertexShader),
    noShader: frame(geometry + overdraw),
    smallTextures: frame(geometry + overdraw + shader - skipped[0]),
    emptyTextures: frame(geometry + overdraw + shader - skipped[1]),
    unaltered: frame(geometry + overdraw + shader + textures),
  }))
}
const layered = (layers) => ({ ...FACTS, coverage: { pixels: 1e5, layers } })

describe('an estimate', () => {
  test('has an interval that holds the truth 95 times in 100', () => {
    const noise = noiseSource()
    const holding = Array.from({ length: 2000 }, () =>
      estimate(Array.from({ length: 12 }, () => 5 + noise())),
    ).filter(({ interval: [low, high] }) => low <= 5 && high >= 5)
    expect(holding.length).toBeGreaterThan(1860)
    expect(holding.length).toBeLessThan(1940)
  })

  test('ignores a frame that was held up, and is never exact', () => {
    expect(estimate([2, 2, 900, 2, 2, 2], 0.2)).toEqual({ ms: 2, interval: [1.9, 2.1] })
    expect(estimate([2, 2, 2])).toBeNull()
  })
})

describe('the cause', () => {
  test.each([
    ['geometry', { geometry: 8, overdraw: 1, shader: 1 }, FACTS],
    ['shader', { geometry: 1, overdraw: 1, shader: 8 }, FACTS],
    ['textures', { overdraw: 1, shader: 2, textures: 7 }, FACTS],
    ['overdraw', { overdraw: 8, shader: 2 }, layered(10)],
    // The shader stops early for one kind of stand-in, or does far more for it.
    ['shader', { shader: 10, skipped: [9, 0] }, FACTS],
    ['shader', { shader: 10, skipped: [0, 9] }, FACTS],
    [null, { shader: 10, skipped: [0, -20] }, FACTS],
    // A light shader, many times over.
    ['overdraw', { overdraw: 4, shader: 6 }, layered(30)],
    ['shader', { overdraw: 0.3, shader: 9.7 }, layered(10)],
    // Each triangle is about a pixel.
    ['geometry', { geometry: 3, overdraw: 7 }, { ...FACTS, primitives: 1e5 }],
    ['geometry', { geometry: 5, overdraw: 4, shader: 1 }, { ...FACTS, primitives: 1e5 }],
    ['shader', { geometry: 1, overdraw: 1, shader: 8 }, { ...FACTS, primitives: 1e5 }],
    [null, { geometry: 5, shader: 5 }, { ...FACTS, primitives: 1e5 }],
    [null, { geometry: 2, shader: 4, textures: 4 }, { ...layered(24), primitives: 1e6 }],
    [
      'overdraw',
      { geometry: 1, overdraw: 2, shader: 3.5, textures: 3.5 },
      { ...layered(24), primitives: 1e6 },
    ],
    [
      'geometry',
      { geometry: 4, overdraw: 2.5, shader: 1.75, textures: 1.75 },
      { ...FACTS, primitives: 1e5 },
    ],
    [
      null,
      { geometry: 5, overdraw: 5 },
      { ...FACTS, primitives: 2, coverage: { pixels: 1, layers: 1 } },
    ],
    [null, { geometry: 5, overdraw: 4, shader: 1 }, FACTS],
    [null, { geometry: 5, shader: 5 }, FACTS],
    [null, { shader: 5, textures: 5 }, FACTS],
    // Filling each pixel once is no overdraw, and two triangles are no geometry.
    [null, { overdraw: 10 }, FACTS],
    [null, { geometry: 10 }, { ...FACTS, primitives: 2 }],
    // Unless each vertex is slow.
    ['geometry', { geometry: 10, vertexShader: 9.5 }, { ...FACTS, primitives: 2 }],
    // The variants changed what later draws cost.
    [null, { shader: 10 }, timed(1, 20)],
    [null, { shader: 10 }, timed(4, 80)],
    // The machine has become eight times slower, or faster, since the recording.
    ['shader', { shader: 10 }, timed(1.25, 2.5)],
    ['shader', { shader: 10 }, timed(80, 160)],
    [null, { shader: 10 }, timed(0.125, 2.5)],
    // With no share of the frame, its time alone decides.
    ['shader', { shader: 10 }, timed(10)],
    [null, { shader: 10 }, timed(1.25)],
  ])('is %s for %j', (cause, parts, facts) => {
    const found = judge(roundsOf(parts), facts)
    expect(found.cause).toBe(cause)
    expect(found.saved.ms).toBeCloseTo(10, 0)
  })

  test('is named for a scope that saves nothing, as it hides an expensive one', () => {
    const found = judge(roundsOf({ overdraw: -8, shader: 8 }), timed(8, 10))
    expect(found.cause).toBe('shader')
    expect(found.saved.ms).toBeCloseTo(0, 0)
  })

  test('is held against a share only of a frame that is like a replay, and never against a failed timer', () => {
    const ownTime = ({ presence = 1, cpuMs = 1, verdict }) =>
      trustedOwnTimeOf(
        { presence, gpuSelfMs: { median: 4 } },
        {
          timer: 'query',
          verdict,
          scopes: [{ path: ['frame'], gpuMs: { median: 10 }, cpuMs: { median: cpuMs } }],
        },
      )
    expect(ownTime({})).toEqual({ ms: 4, share: 0.4 })
    expect(ownTime({ presence: 0.1 })).toEqual({ ms: 4, share: null })
    expect(ownTime({ cpuMs: 9 })).toEqual({ ms: 4, share: null })
    expect(ownTime({ verdict: 'unreliable' })).toBeNull()
  })

  test('is no larger than the saving, if the machine got faster after it was found', () => {
    const later = Array(60).fill({ unaltered: 10, leftOut: 5 })
    const { saved, parts } = judge(
      [...roundsOf({ shader: 10 }, { count: 6, noiseMs: 0 }), ...later],
      FACTS,
    )
    expect([saved.ms, parts.shader.ms]).toEqual([5, 5])
  })

  test.each([
    [1e5, 'fewer primitives'],
    [1000, 'fewer pixels'],
  ])('if unsure, rasterizing %d primitives calls for %s', (primitives, advice) => {
    const why = { ...judge(roundsOf({ overdraw: 10 }), FACTS), cause: null, ...FACTS }
    expect(adviceFor(why, { counts: { primitives, draws: 1 } }, { engines: [] })).toContain(advice)
  })

  test('is hardly ever found in noise', () => {
    const noise = noiseSource()
    const causes = Array.from({ length: 500 }, () =>
      judge(roundsOf({}, { count: 10, noiseMs: 3, noise }), layered(3)),
    ).filter(({ cause }) => cause)
    expect(causes.length).toBeLessThanOrEqual(5)
  })
})

describe('an experiment', () => {
  /** `outcomeOf` says whether a variant alters any call, or why it fails. */
  function inquire(rounds, outcomeOf = () => true) {
    const experiment = new Experiment(['sea'], FACTS)
    for (const round of rounds) {
      const variants = experiment.nextVariants()
      const outcomes = variants.map(outcomeOf)
      const timesMs = variants.map((variant, at) =>
        typeof outcomes[at] === 'string' ? null : round[outcomes[at] ? variant : 'unaltered'],
      )
      if (variants.length > 0)
        experiment.add(variants, { outcomes, roundsMs: [timesMs], stepMs: 0.001 })
    }
    return experiment
  }

  test.each([1, 0.01])(
    'settles a twentieth of the frame to within a fifth, at %d times the length',
    (scale) => {
      const noise = noiseSource()
      const scaled = (round) =>
        Object.fromEntries(Object.entries(round).map(([name, ms]) => [name, ms * scale]))
      const savingOf = () =>
        inquire(roundsOf({ shader: 0.5 }, { count: 300, noiseMs: 0.2, noise }).map(scaled)).result()
          .saved.ms
      const near = Array.from({ length: 20 }, savingOf).filter(
        (ms) => Math.abs(ms / scale - 0.5) < 0.1,
      )
      expect(near.length).toBeGreaterThanOrEqual(18)
    },
  )

  test('tries the vertex shader of a scope that is mostly geometry', () => {
    const partsOf = (parts) => inquire(roundsOf(parts)).result().parts
    expect(partsOf({ geometry: 10, vertexShader: 9 }).vertexShader.ms).toBeCloseTo(9, 0)
    expect(partsOf({ shader: 10 }).vertexShader).toBeUndefined()
  })

  test('stops soon on a quiet machine, and goes on longer on a noisy one', () => {
    const roundsAt = (noiseMs) =>
      inquire(roundsOf({ shader: 10 }, { count: 500, noiseMs })).rounds()
    expect(roundsAt(0.05)).toBe(6)
    expect(roundsAt(1.5)).toBeGreaterThan(30)
    expect(roundsAt(1.5)).toBeLessThan(500)
  })

  test('discards a variant that failed', () => {
    const experiment = inquire(
      roundsOf({ textures: 10 }),
      (variant) => variant !== 'smallTextures' || 'it failed',
    )
    expect(experiment.result().cause).toBeNull()
    expect(Object.keys(experiment.result().parts)).toEqual(['geometry', 'fragments', 'overdraw'])
    expect(experiment.problems()).toEqual(['shrinking its textures was discarded, as it failed'])
  })

  test('gives no time to the textures of a scope that has none', () => {
    const experiment = inquire(roundsOf({ shader: 10 }), (variant) => !variant.endsWith('Textures'))
    expect(experiment.result()).toMatchObject({ cause: 'shader', parts: { textures: { ms: 0 } } })
  })

  test('does not take compute work for geometry', () => {
    const experiment = inquire(roundsOf({ geometry: 10 }), (variant) => variant === 'leftOut')
    expect(experiment.result().cause).toBeNull()
    expect(experiment.result().parts.geometry).toBeUndefined()
  })
})
