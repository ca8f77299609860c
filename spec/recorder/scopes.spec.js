import { WebGLProfiler } from '../../lib/index.js'
import { scopesOf, treeOf } from '../support/profiles.js'
import { createRig, drops, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
function started(options) {
  const rig = createRig(sim.page, options)
  rig.profiler.start()
  return rig
}

test.each([
  ['WebGL2', {}],
  ['WebGL1', { webgl1: true }],
  ["Firefox's WebGL2", { extension: 'EXT_disjoint_timer_query' }],
])('nested scopes get exact times on %s', async (_, gpuOptions) => {
  const rig = started({ gpu: gpuOptions })
  const { profiler, gpu, page } = rig
  gpu.draw(0.5)
  profiler.pushContext('a')
  gpu.draw(1)
  page.work(0.25)
  rig.scope('b', 2, 0.5)
  expect(profiler.withContext('c', () => (gpu.draw(4), 'result'))).toBe('result')
  profiler.popContext('a')
  gpu.draw(8)
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['profile 15.5', '  a 7', '    b 2', '    c 4'])
  expect(treeOf(file, 1)).toEqual(['profile 0.75', '  a 0.75', '    b 0.5', '    c 0'])
  expect(file.profiles.map(({ name, unit, startValue }) => [name, unit, startValue])).toEqual([
    ['GPU', 'nanoseconds', 0],
    ['CPU', 'nanoseconds', 0],
  ])
  expect(keyOf(file)).toMatchObject({
    version: 1,
    track: 'gpu',
    timer: 'query',
    renderer: 'Simulated GPU',
    verdict: null,
    dropped: drops(),
    roots: [{ kind: 'profile' }],
  })
  expect(keyOf(file, 1)).toMatchObject({ track: 'cpu', recordingId: keyOf(file).recordingId })
})

test('a recording without scopes is one root', async () => {
  const rig = started()
  rig.gpu.draw(3)
  expect(treeOf(await rig.stopAndSave())).toEqual(['profile 3'])
})

test('any string is a name', async () => {
  const names = [
    'constructor',
    '__proto__',
    '"\'\\',
    'a\nb',
    '🔥',
    '',
    'profile',
    '\ud800',
    'x'.repeat(1e5),
  ]
  const rig = started()
  for (const name of names) rig.scope(name, 1)
  expect(scopesOf(await rig.stopAndSave()).map(({ name }) => name)).toEqual(['profile', ...names])
})

test('misuse throws, changes nothing, and leaves the profiler usable', async () => {
  const rig = createRig(sim.page)
  const { profiler, gpu } = rig
  expect(() => profiler.stop()).toThrow('not running')
  await expect(profiler.exportSpeedscopeProfile()).rejects.toThrow('call start() first')
  profiler.start()
  expect(() => profiler.start()).toThrow('already running')
  expect(() => profiler.popContext('extra')).toThrow(/"extra".*no scope is open/)
  expect(() => profiler.pushContext(7)).toThrow('string name')
  profiler.pushContext('open')
  const begins = gpu.begins
  expect(() => profiler.popContext('wrong')).toThrow(/"wrong".*"open"/)
  expect(gpu.begins).toBe(begins)
  gpu.draw(1)
  profiler.popContext()
  expect(treeOf(await rig.stopAndSave())).toEqual(['profile 1', '  open 1'])
})

test('bad arguments to the constructor are named', () => {
  const { gpu } = createRig(sim.page)
  expect(() => new WebGLProfiler(null)).toThrow('needs a WebGL context')
  expect(() => new WebGLProfiler(gpu.gl, { keepFrames: 0 })).toThrow('keepFrames must be')
  expect(() => new WebGLProfiler(gpu.gl, { level: NaN })).toThrow('level must be')
})

test('a callback that throws closes its scope, and any left open inside it', async () => {
  const rig = started()
  const failing = () => {
    rig.profiler.pushContext('inner')
    rig.gpu.draw(1)
    throw new Error('from the app')
  }
  expect(() => rig.profiler.withContext('outer', failing)).toThrow('from the app')
  rig.scope('next', 2)
  expect(treeOf(await rig.stopAndSave())).toEqual([
    'profile 3',
    '  outer 1',
    '    inner 1',
    '  next 2',
  ])
})

test('an asynchronous callback gets one warning', async () => {
  const { profiler } = started()
  for (const name of ['load', 'other'])
    expect(await profiler.withContext(name, async () => 5)).toBe(5)
  expect(sim.page.warnings).toEqual([expect.stringMatching(/synchronous part.*"load"/)])
})

test('stop() closes open scopes and names them, and their pops are ignored', async () => {
  const rig = started()
  const { profiler } = rig
  profiler.pushContext('a')
  profiler.withContext('b', () => {
    rig.gpu.draw(2)
    profiler.stop()
  })
  expect(treeOf(await rig.save())).toEqual(['profile 2', '  a 2', '    b 2'])
  expect(sim.page.warnings).toEqual([expect.stringContaining('"a", "b"')])
  profiler.start()
  profiler.popContext('a')
  expect(() => profiler.popContext()).toThrow('no scope is open')
})

test('while stopped, calls do nothing and never throw; start() works inside a scope', async () => {
  const rig = createRig(sim.page)
  const { profiler } = rig
  profiler.popContext('nothing')
  profiler.endFrame()
  profiler.withContext('outer', () => {
    expect(rig.gpu.queries.size).toBe(0)
    profiler.start()
    rig.scope('inner', 1)
  })
  expect(treeOf(await rig.stopAndSave())).toEqual(['profile 1', '  inner 1'])
})

test('an export covers what had ended when it was called, whatever follows', async () => {
  const rig = started()
  const { profiler } = rig
  rig.scope('ended', 1)
  profiler.pushContext('open')
  const whileRunning = profiler.exportSpeedscopeProfile()
  rig.gpu.draw(2)
  profiler.popContext()
  profiler.stop()
  const afterStop = profiler.exportSpeedscopeProfile()
  profiler.start()
  rig.scope('later', 4)
  expect(treeOf(await rig.save(whileRunning))).toEqual(['profile 1', '  ended 1'])
  expect(treeOf(await rig.save(afterStop))).toEqual(['profile 3', '  ended 1', '  open 2'])
  expect(treeOf(await rig.stopAndSave())).toEqual(['profile 4', '  later 4'])
})

test('nesting is bounded, and the cut is counted and warned of once', async () => {
  const rig = started()
  for (let depth = 0; depth < 10_005; depth++) rig.profiler.pushContext('deep')
  rig.gpu.draw(1)
  for (let depth = 0; depth < 10_005; depth++) rig.profiler.popContext('deep')
  const file = await rig.stopAndSave()
  expect(scopesOf(file).at(-1)).toMatchObject({ depth: 10_000, width: 1e6 })
  expect(keyOf(file).cutScopes).toBe(1)
  expect(sim.page.warnings).toEqual([expect.stringContaining('10,000 deep')])
})

test('downloading outside a page explains itself, and loses nothing', async () => {
  const rig = started()
  rig.scope('a', 1)
  await expect(rig.profiler.stopAndDownload()).rejects.toThrow('needs a page')
  expect(treeOf(await rig.save())).toEqual(['profile 1', '  a 1'])
})

test('dispose() frees everything, and settles a waiting export with what it has', async () => {
  const rig = started()
  const { profiler, gpu, page } = rig
  rig.scope('answered', 1)
  page.idle(100)
  rig.scope('unanswered', 1)
  const exporting = profiler.exportSpeedscopeProfile()
  profiler.dispose()
  profiler.dispose()
  expect([gpu.queries.size, gpu.active, gpu.listenerCount, page.intervals.size]).toEqual([
    0,
    null,
    0,
    0,
  ])
  expect(treeOf(await rig.save(exporting))).toEqual(['profile 1', '  answered 1'])
  expect(() => profiler.start()).toThrow('disposed')
})
