// Runs the browser's own JavaScript profiler on each thread of a page that draws.

import type { Protocol } from 'puppeteer-core'
import type { ProtocolSession } from './driver.js'
import type { RealmLink } from './realm-link.js'
import { readSamples, SAMPLE_MS, type Samples } from '../process/script/samples.js'
import { MAX_SAMPLING_MS } from '../process/attach-stalls.js'
import { type EndTrace, type Profiles, traceProfiles } from './traced-profiles.js'

interface Sampler {
  startMs: number
  /** Set once it has been asked to stop. */
  profile?: Promise<Protocol.Profiler.Profile | void>
}

export class CpuProfiler {
  readonly #bySession = new Map<ProtocolSession, Sampler>()
  /** Set if the browser refused its profiler. */
  #tracing: Promise<EndTrace> | undefined
  #traced: Promise<Profiles> | undefined

  /** Call in each round. The page's own starts at once, so that it covers the loading. */
  async start(links: RealmLink[]): Promise<void> {
    for (const { realm, latest } of links) {
      const session = realm.session()
      const sampler = this.#bySession.get(session)
      if (sampler && performance.now() - sampler.startMs > MAX_SAMPLING_MS) this.#stop(session)
      if (sampler || (realm.kind !== 'page' && !latest?.createdContexts)) continue
      this.#bySession.set(session, { startMs: performance.now() })
      const starting = Promise.allSettled([
        session.send('Profiler.enable'),
        session.send('Profiler.setSamplingInterval', { interval: SAMPLE_MS * 1000 }),
        session.send('Profiler.start'),
      ])
      // A worker may be blocked.
      if (realm.kind !== 'page') continue
      const [{ status }] = await starting
      if (status === 'rejected' && !this.#bySession.get(session)!.profile)
        await (this.#tracing = traceProfiles(session))
    }
  }

  /** Stops them all. Gives the samples of each frame or worker that has a context, on its own clock. */
  async take(links: RealmLink[]): Promise<Map<RealmLink, Samples>> {
    const taken = new Map<RealmLink, Samples>()
    const page = links.find(({ realm }) => realm.kind === 'page')
    const pageStartMs = page?.latest && (await navigationStartMs(page.realm.session()))
    this.abandon()
    for (const link of links) {
      if (!pageStartMs || !link.latest?.createdContexts) continue
      const profile = await this.#bySession.get(link.realm.session())?.profile
      const originMs = pageStartMs + link.latest.originMs - page.latest!.originMs
      if (profile) taken.set(link, readSamples(profile, originMs))
    }
    return taken
  }

  abandon(): void {
    for (const session of this.#bySession.keys()) this.#stop(session)
  }

  #stop(session: ProtocolSession): void {
    const sampler = this.#bySession.get(session)!
    if (sampler.profile) return
    if (this.#tracing) {
      this.#traced ??= this.#tracing.then((end) => end([...this.#bySession.keys()]))
      sampler.profile = this.#traced.then((profiles) => profiles.get(session))
      return
    }
    sampler.profile = session.send('Profiler.stop').then(({ profile }) => profile, ignore)
    session.send('Profiler.disable').catch(ignore)
  }
}

/** The 0 of the page's `performance.now()`, on the clock that samples are stamped by. */
async function navigationStartMs(session: ProtocolSession): Promise<number | void> {
  // Awaited, since the browser lets the next command jump the queue.
  await session.send('Performance.enable').catch(ignore)
  const answer = await session.send('Performance.getMetrics').catch(ignore)
  const start = answer?.metrics.find(({ name }) => name === 'NavigationStart')
  return start && start.value * 1000
}

/** A frame or worker may go away at any moment. */
function ignore(): void {}
