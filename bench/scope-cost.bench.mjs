/* global bareSwitches, queryForEachMark, runningProfiler, stoppedProfiler, SCOPES_PER_BATCH */
import { fileURLToPath } from 'node:url'
import { median, ratios, threadMs, withBrowser } from './support.mjs'

const WARM_ROUNDS = 8
const ROUNDS = 41

async function openBenchPage(open) {
  const page = await open()
  await page.addScriptTag({ path: fileURLToPath(new URL('scope-cost.page.js', import.meta.url)) })
  return page
}

const runBatches = (page, name, count) =>
  page.evaluate(
    async (name, count) => {
      let last
      for (let batch = 0; batch < count; batch++) last = await window.sides[name]()
      return last
    },
    name,
    count,
  )

async function measureTime(open, result, isFramed) {
  const page = await openBenchPage(open)
  const scopes = await page.evaluate((isFramed) => {
    window.sides = {
      floor: bareSwitches(),
      ours: runningProfiler(isFramed),
      naive: queryForEachMark(),
      stopped: stoppedProfiler(),
    }
    return SCOPES_PER_BATCH
  }, isFramed)
  const samples = { floor: [], ours: [], naive: [], stopped: [] }
  for (let round = -WARM_ROUNDS; round < ROUNDS; round++) {
    // Alternating, so that neither side always follows the other's garbage.
    for (const name of [
      ...(round % 2 ? ['floor', 'ours'] : ['ours', 'floor']),
      'naive',
      'stopped',
    ]) {
      const sample = await runBatches(page, name, 1)
      if (round >= 0) samples[name].push(sample)
    }
  }
  const issue = (name) => samples[name].map(({ issueMs }) => issueMs)
  const whole = (name) => samples[name].map(({ issueMs, collectMs }) => issueMs + collectMs)
  const each = (values) => `${((median(values) * 1000) / scopes).toPrecision(2)} µs`
  const compare = (what, ours, theirs, options, scale = 1) =>
    result(`${what} (${isFramed ? 'frames' : 'no frames'})`, median(ratios(ours, theirs)) * scale, {
      ...options,
      detail: `${each(ours)} / ${each(theirs)}`,
    })
  compare('scope / two bare switches', issue('ours'), issue('floor'), { atMost: 1.25 })
  compare('scope with collection / a new query each mark', whole('ours'), whole('naive'), {
    atMost: 0.7,
  })
  compare(
    'scope while stopped / while running',
    issue('stopped'),
    issue('ours'),
    { unit: '%', atMost: 0.5 },
    100,
  )
  if (isFramed) {
    for (const [name, what] of [
      ['ours', 'a scope'],
      ['floor', 'two bare switches'],
    ]) {
      const ms = await threadMs(page, () => runBatches(page, name, 20))
      result(`whole main-thread CPU for ${what}`, (ms * 1000) / (20 * scopes), { unit: ' µs' })
    }
  }
  await expectNothingDropped(page)
  await page.close()
}

/** Dropped scopes would be cheap, and would flatter the figures. */
async function expectNothingDropped(page) {
  const dropped = await page.evaluate(
    async () =>
      JSON.parse(await window.sides.ours.profiler.exportSpeedscopeProfile()).profiles[0]
        .webglProfiler.dropped,
  )
  if (Object.values(dropped).some(Boolean))
    throw new Error(`The benchmark dropped units: ${JSON.stringify(dropped)}`)
}

async function warmPage(open, isFramed, options) {
  const page = await openBenchPage(open)
  await page.evaluate(
    (isFramed, options) => void (window.sides = { ours: runningProfiler(isFramed, options) }),
    isFramed,
    options,
  )
  await runBatches(page, 'ours', 40)
  return {
    page,
    client: await page.createCDPSession(),
    scopes: await page.evaluate(() => SCOPES_PER_BATCH),
  }
}

async function measureGarbage(open, result) {
  const { page, client, scopes } = await warmPage(open, true, { keepFrames: 100 })
  await client.send('HeapProfiler.startSampling', {
    samplingInterval: 256,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  })
  await runBatches(page, 'ours', 30)
  const { profile } = await client.send('HeapProfiler.stopSampling')
  const bytes = (node) => node.children.reduce((sum, child) => sum + bytes(child), node.selfSize)
  result('JS garbage for a scope, once warm', bytes(profile.head) / (30 * scopes), {
    unit: ' B',
    atMost: 4,
  })
  await expectNothingDropped(page)
  await page.close()
}

async function measureKept(open, result, isFramed) {
  const { page, client, scopes } = await warmPage(open, isFramed, {})
  const heapBytes = async () => {
    await client.send('HeapProfiler.collectGarbage')
    const { usedSize, backingStorageSize } = await client.send('Runtime.getHeapUsage')
    return usedSize + backingStorageSize
  }
  const before = await heapBytes()
  await runBatches(page, 'ours', 50)
  const kept = ((await heapBytes()) - before) / (50 * scopes)
  result(`memory kept for a scope (${isFramed ? 'frames' : 'no frames'})`, kept, {
    unit: ' B',
    atMost: 64,
  })
  await expectNothingDropped(page)
  await page.close()
}

export default (result) =>
  withBrowser(async (open) => {
    for (const isFramed of [true, false]) await measureTime(open, result, isFramed)
    await measureGarbage(open, result)
    for (const isFramed of [true, false]) await measureKept(open, result, isFramed)
  })
