// Freezes the pages of spec/replay through `attach()`.
import { attach } from '../../dist/node.cjs'
import { useBrowser } from './browser.js'
import { until } from './cli.js'

const QUICK = { timer: 'query', sampling: false, redact: true }

export function useFreezing() {
  const session = useBrowser()
  const profilers = []
  afterEach(() => Promise.all(profilers.splice(0).map((profiler) => profiler.detach())))

  /** With `late` in the query, the profiler comes once the page is drawing. `realm` is where that is. */
  async function open(query, options) {
    const join = async (tab) => profilers.push(await attach(tab, { ...QUICK, ...options }))
    const isLate = query.includes('late')
    const tab = await session.open(`/spec/replay/page.html?${query}`, isLate ? undefined : join)
    const realmOf = () =>
      query.includes('worker')
        ? tab.workers()[0]
        : tab.frames().at(query.includes('iframe') ? 1 : 0)
    await until(() => realmOf()?.evaluate('self.hashes?.length > 0'))
    if (isLate) await join(tab)
    return { tab, realm: realmOf(), profiler: profilers.at(-1) }
  }

  return { session, open, expectUnharmed: expectUnharmed.bind(null, session) }
}

async function hashesOf(realm, count) {
  await until(() => realm.evaluate(`hashes.length >= ${count}`))
  return realm.evaluate(`hashes.slice(0, ${count})`)
}

/** The page goes on for some frames, and all of them are those of a page that nobody has touched. */
export async function expectUnharmed(session, realm, query) {
  const count = (await realm.evaluate('hashes.length')) + 4
  const hashes = await hashesOf(realm, count)
  const plain = await session.open(
    `/spec/replay/page.html?${query.replace(/&(worker|iframe|timer)/g, '')}&still`,
  )
  await until(() => plain.evaluate('self.hashes?.length > 0'))
  // A canvas is cleared only once it has been shown.
  await plain.evaluate(
    `(async () => { while (hashes.length < ${count}) await new Promise(requestAnimationFrame).then(drawFrame) })()`,
  )
  expect(hashes).toEqual(await hashesOf(plain, count))
  expect(new Set(hashes).size).toBeGreaterThan(count / 2)
}
