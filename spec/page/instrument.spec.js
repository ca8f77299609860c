import { instrument } from '../../lib/index.js'
import { treeOf } from '../support/profiles.js'
import { createRig } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'
import { addWorkCalls } from '../support/sim-record.js'

const TIME_ELAPSED = 0x88bf
const [CURRENT_QUERY, RESULT, AVAILABLE, DISJOINT] = [0x8865, 0x8866, 0x8867, 0x8fbb]
const FRAMEBUFFER = 0x8d40
const sim = useSimPage()
const labelled = (name) => ({ __SPECTOR_Metadata: { name } })
let undo

function instrumented(options, profilerOptions) {
  const rig = createRig(sim.page, profilerOptions)
  const draw = addWorkCalls(rig.gpu)
  undo = instrument(rig.profiler, options)
  rig.profiler.start()
  return { ...rig, gl: rig.gpu.gl, draw }
}
afterEach(() => undo())

function twoPasses({ gl, draw, frame }) {
  frame(() => {
    gl.bindFramebuffer(FRAMEBUFFER, labelled('shadows'))
    gl.clear(0.5)
    draw('depth', 1)
    gl.bindFramebuffer(FRAMEBUFFER, labelled('never drawn to'))
    gl.bindFramebuffer(FRAMEBUFFER, null)
    gl.useProgram(labelled('never drawn with'))
    draw('wood', 2)
    gl.bufferSubData(0x8a11, 0)
    draw('wood', 2)
  })
}

test.each([
  ['pass', 4, ['frame 5.5', '  shadows 1.5', '  canvas 4']],
  [
    'material',
    5,
    ['frame 5.5', '  shadows 1.5', '    clear 0.5', '    depth 1', '  canvas 4', '    wood 4'],
  ],
  [
    'draw',
    6,
    [
      'frame 5.5',
      '  shadows 1.5',
      '    clear 0.5',
      '    depth 1',
      '      drawArrays 1',
      '  canvas 4',
      '    wood 4',
      '      drawArrays 2',
      '      drawArrays 2',
    ],
  ],
])(
  'detail %s switches the query %d times: only when work follows a change',
  async (detail, switches, tree) => {
    const rig = instrumented({ detail })
    twoPasses(rig)
    expect(rig.gpu.begins - 1).toBe(switches)
    expect(treeOf(await rig.stopAndSave())).toEqual(tree)
    expect((await rig.profiler.report()).scopes.slice(0, 2).map(({ draws }) => draws)).toEqual([
      3, 1,
    ])
  },
)

test("the level option limits the detail, and the user's scopes nest with ours", async () => {
  const rig = instrumented({}, { level: 1 })
  rig.frame(
    () => (
      rig.draw('a', 1),
      rig.profiler.withContext('mine', () => rig.draw('a', 2)),
      rig.draw('a', 4)
    ),
  )
  expect(treeOf(await rig.stopAndSave())).toEqual([
    'frame 7',
    '  canvas 1',
    '  mine 2',
    '    canvas 2',
    '  canvas 4',
  ])
})

test('work outside frames is shown as such, and the idle time after it is not billed', async () => {
  const rig = instrumented({}, { gpu: { countsIdle: true } })
  rig.gl.bufferSubData(0x8892, 3)
  await null
  rig.page.idle(500)
  expect(treeOf(await rig.stopAndSave())).toEqual(['outside frames 3', '  uploads 3'])
})

test('an engine without its hook falls back, and misuse is refused', () => {
  const { profiler } = instrumented({ engine: {} })
  expect(sim.page.warnings).toEqual([expect.stringContaining('names come from shaders')])
  expect(() => instrument(profiler)).toThrow('already instrumented')
  expect(() => instrument(profiler, { detail: 'all' })).toThrow("'pass', 'material' or 'draw'")
  expect(() => instrument({})).toThrow('needs a profiler')
})

describe("the page's own timer query", () => {
  test('gets exactly the time between its begin and end, even in the middle of a scope', async () => {
    const rig = instrumented()
    const { gl, draw } = rig
    const query = gl.createQuery()
    for (const ms of [2, 3]) {
      rig.frame(() => {
        draw('a', 1)
        expect(gl.getQuery(TIME_ELAPSED, CURRENT_QUERY)).toBeNull()
        gl.beginQuery(TIME_ELAPSED, query)
        expect(gl.getQuery(TIME_ELAPSED, CURRENT_QUERY)).toBe(query)
        draw('a', ms)
        draw('b', 4)
        gl.endQuery(TIME_ELAPSED)
        draw('b', 8)
        expect(gl.getQueryParameter(query, AVAILABLE)).toBe(false)
      }, 100)
      expect([AVAILABLE, RESULT].map((name) => gl.getQueryParameter(query, name))).toEqual([
        true,
        (ms + 4) * 1e6,
      ])
    }
    expect(gl.getParameter(DISJOINT)).toBe(false)
    expect(treeOf(await rig.stopAndSave()).slice(0, 4)).toEqual([
      'frame 15',
      '  canvas 15',
      '    a 3',
      '    b 12',
    ])
  })

  test.each(['page', 'profiler'])(
    'a disjoint event reaches both when the %s reads the flag first',
    async (first) => {
      const rig = instrumented()
      const { gl } = rig
      const query = gl.createQuery()
      let sawEarly = false
      rig.frame(() => {
        gl.beginQuery(TIME_ELAPSED, query)
        rig.draw('a', 1)
        gl.endQuery(TIME_ELAPSED)
        rig.gpu.isDisjoint = true
        if (first === 'page') sawEarly = gl.getParameter(DISJOINT)
      }, 100)
      expect(sawEarly).toBe(first === 'page')
      expect([
        gl.getQueryParameter(query, AVAILABLE),
        gl.getParameter(DISJOINT),
        gl.getParameter(DISJOINT),
      ]).toEqual([true, true, false])
      await expect(rig.profiler.report()).rejects.toThrow('disjoint')
    },
  )

  test('can still be read long after the undo, which then leaves no hook', () => {
    const rig = instrumented()
    const { gl } = rig
    const query = gl.createQuery()
    const hooked = gl.getQueryParameter
    rig.frame(
      () => (gl.beginQuery(TIME_ELAPSED, query), rig.draw('a', 2), gl.endQuery(TIME_ELAPSED)),
    )
    undo()
    rig.page.idle(5000)
    expect(gl.getQueryParameter(query, RESULT)).toBe(2e6)
    expect(gl.getQueryParameter).not.toBe(hooked)
  })

  test('can be read again once the hooks have gone', () => {
    const rig = instrumented()
    const { gl } = rig
    const query = gl.createQuery()
    rig.frame(
      () => (gl.beginQuery(TIME_ELAPSED, query), rig.draw('a', 2), gl.endQuery(TIME_ELAPSED)),
    )
    rig.profiler.stop()
    undo()
    rig.page.idle(5000)
    expect(gl.getQueryParameter(query, RESULT)).toBe(2e6)
    expect([gl.getQueryParameter(query, AVAILABLE), rig.gpu.errors]).toEqual([true, []])
  })

  test('may be deleted while active, and may be running at start()', async () => {
    const rig = instrumented()
    const { gl, profiler } = rig
    const [deleted, running] = [gl.createQuery(), gl.createQuery()]
    gl.beginQuery(TIME_ELAPSED, deleted)
    gl.deleteQuery(deleted)
    expect(gl.getQuery(TIME_ELAPSED, CURRENT_QUERY)).toBeNull()
    profiler.stop()
    gl.beginQuery(TIME_ELAPSED, running)
    profiler.start()
    gl.endQuery(TIME_ELAPSED)
    expect(gl.getParameter(DISJOINT)).toBe(true)
    rig.frame(() => rig.draw('a', 1))
    expect(treeOf(await rig.stopAndSave())[0]).toBe('frame 1')
  })
})
