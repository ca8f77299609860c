// Freezing wherever a page draws, however it is driven, and whatever goes wrong.
import { until } from '../support/cli.js'
import { useFreezing } from '../support/replay.js'

const { session, open, expectUnharmed } = useFreezing()
const studied = ({ reports: [{ scopes }] }) => scopes.filter(({ why }) => why)

test.each([
  'scene=webgl',
  'scene=webgl&webgl1',
  'scene=webgl&late',
  'scene=webgl&webgl1&late',
  'scene=webgl&kept&late',
  'scene=webgl&trails',
  'scene=webgl&trails&timer',
  'scene=webgl&trails&worker',
  'scene=webgl&iframe',
  'scene=webgpu',
  'scene=webgpu&worker',
  'scene=webgpu&iframe',
])(
  '%s: every experiment and picture leaves the next frames as they would have been',
  async (query) => {
    const { realm, profiler } = await open(query, { redact: false })
    const frame = await profiler.freeze()
    const capture = await frame.why()
    await frame.resume()
    expect(studied(capture).length).toBeGreaterThan(0)
    expect(capture.reports[0].why.notes.join()).not.toMatch(/discarded|No experiment/)
    await expectUnharmed(realm, query)
  },
)

// It draws on between questions, so how many scopes `why` gets to depends on the machine.
test("a WebGPU page that can't be held is tried on, unharmed", async () => {
  const query = 'scene=webgpu&timer'
  const { realm, profiler } = await open(query)
  const frame = await profiler.freeze()
  expect((await frame.try({ leaveOut: 'simulate' })).picture.verdict).toBe('changed')
  await frame.resume()
  await expectUnharmed(realm, query)
})

test('after a late attach, WebGPU work that could not be undone is not replayed', async () => {
  const query = 'scene=webgpu&late'
  const { realm, profiler } = await open(query)
  const frame = await profiler.freeze()
  expect((await frame.try({ leaveOut: 'main > Show' })).picture.verdict).toBe('changed')
  await expect(frame.try({ leaveOut: 'simulate' })).rejects.toThrow(
    'bind groups were made before the profiler came',
  )
  await expect(frame.try({ leaveOut: 'remember' })).rejects.toThrow(
    'target was made before the profiler came',
  )
  await frame.resume()
  await expectUnharmed(realm, query)
})

test.each(['webgl', 'webgpu'])(
  '%s: one frame is enough from a page that draws on demand',
  async (scene) => {
    const { realm, profiler } = await open(`scene=${scene}&still`)
    const [frame] = await Promise.all([profiler.freeze(), realm.evaluate('drawFrame()')])
    expect((await frame.try({ leaveOut: 'Paint' })).picture.verdict).toBe('changed')
    expect(await realm.evaluate('hashes.length')).toBe(2)
    await frame.resume()
    // The profiler is ready for a recording again.
    await profiler.start()
    await realm.evaluate('drawFrame()')
    expect((await profiler.stop()).reports[0].frames).toBe(1)
  },
)

test('a page that never draws is told so', async () => {
  const { profiler } = await open('scene=webgl&still', { timeoutMs: 1500 })
  await expect(profiler.freeze()).rejects.toThrow(/drew no frame.*give it some/)
})

test('detaching lets the page go', async () => {
  const { realm, profiler } = await open('scene=webgl')
  const frame = await profiler.freeze()
  await expect(frame.try({ leaveOut: 'Step' })).rejects.toThrow(
    "could be any of 'b > Step', 'a > Step'",
  )
  await profiler.detach()
  await expectUnharmed(realm, 'scene=webgl')
})

test('so does silence, as from a program that was killed', async () => {
  const { realm, profiler } = await open('scene=webgl')
  await (await profiler.freeze()).try({ leaveOut: 'a > Step' })
  await realm.evaluate('void (__webglProfilerAgent.renew = () => {})')
  await expectUnharmed(realm, 'scene=webgl')
})

describe('a frame that gives no result says why', () => {
  /** `frame` is the body of a loop with `gl`, `draw` and `frame`. */
  async function freezeLoop(setUp, frame) {
    const { tab, profiler } = await open('scene=webgl&still')
    await tab.evaluate(`import('../pictures/gl-kit.js').then(({ createKit, WHOLE, TOP_LEFT }) => {
      const { gl, draw, program, renderbuffer, target, useCanvas } = createKit(new OffscreenCanvas(32, 32), 'webgl2')
      const plain = program('plain')
      ${setUp}
      self.drawn = 0
      requestAnimationFrame(function next() { const frame = drawn++; ${frame}; requestAnimationFrame(next) })
    })`)
    const error = await profiler.freeze().catch((thrown) => thrown)
    const drawn = await tab.evaluate('drawn')
    await until(() => tab.evaluate(`drawn > ${drawn}`))
    expect(session.errors).toEqual([])
    return error.message
  }

  test('it is blank', async () => {
    expect(
      await freezeLoop('', 'gl.clear(gl.COLOR_BUFFER_BIT); draw(plain, [2, 2, 3, 3])'),
    ).toMatch(/the frame is blank/)
  })

  test('it differs from its replay', async () => {
    const setUp = 'const unseen = gl.colorMask.bind(gl)'
    const frame =
      'gl.clear(gl.COLOR_BUFFER_BIT); unseen(1, 0, 0, 1); draw(plain, TOP_LEFT); unseen(1, 1, 1, 1)'
    expect(await freezeLoop(setUp, frame)).toMatch(
      /replay differs from the page's frame in 25% of the pixels/,
    )
  })

  test('it binds through methods that we never saw', async () => {
    const setUp = 'const [unseen, buffer] = [gl.bindBuffer.bind(gl), gl.createBuffer()]'
    const frame =
      'draw(plain, WHOLE); unseen(gl.ARRAY_BUFFER, buffer); gl.bufferData(gl.ARRAY_BUFFER, 4, gl.STATIC_DRAW); unseen(gl.ARRAY_BUFFER, null)'
    expect(await freezeLoop(setUp, frame)).toMatch(/calls that can't be seen/)
  })

  test("it blends onto samples that can't be saved", async () => {
    const setUp =
      "const use = target('sum', [8, 8], { [gl.COLOR_ATTACHMENT0]: renderbuffer([8, 8], gl.RGBA8, 4) }); gl.enable(gl.BLEND)"
    expect(
      await freezeLoop(setUp, 'use(); draw(plain, TOP_LEFT); useCanvas(); draw(plain, TOP_LEFT)'),
    ).toMatch(/draws over what the last frame left/)
  })

  test('it is too large', async () => {
    const setUp =
      'const data = new Uint8Array(6e7); gl.bindBuffer(gl.COPY_WRITE_BUFFER, gl.createBuffer())'
    const frame =
      'draw(plain, TOP_LEFT); for (let upload = 0; upload < 9; upload++) gl.bufferSubData(gl.COPY_WRITE_BUFFER, 0, data)'
    expect(await freezeLoop(setUp, frame)).toMatch(/would take over 512 MB/)
  })
})
