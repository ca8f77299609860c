// Follows the heap of each thread that is being recorded. Garbage is collected only once that is over.

import { HEAP_LEAK } from '../analysis/thresholds.js'
import { keptBytes, type HeapSamples, type HeapSize, type HeapStretch } from '../process/heap.js'
import { readAllocations, type Samples } from '../process/script/samples.js'
import type { ProtocolSession } from './driver.js'
import type { RealmLink } from './realm-link.js'
import { sleep, waitAtMost } from './wait-at-most.js'

/** Between samples. Each takes a stack, so they are rare while frames are timed. A buffer's own object is small. */
const INTERVAL_BYTES = { recording: 2 ** 18, objects: 2 ** 15, buffers: 2 ** 9 }
const LATER = { stretches: 2, ms: 400 }
const LIMIT_MS = 8000
const MAX_SIZES = 10_000

interface Watched {
  startMs: number
  sizes: HeapSize[]
  isAbandoned?: true
  samples?: Promise<HeapSamples | null>
}

export class HeapWatch {
  readonly #bySession = new Map<ProtocolSession, Watched>()

  /** Call in each round. Nothing is awaited, as a slow page answers only between its frames. */
  follow(links: RealmLink[]): void {
    const recorded = links.filter((link) => link.contexts().some(({ stage }) => stage.isWarm))
    for (const session of new Set(recorded.map(({ realm }) => realm.session()))) {
      if (!this.#bySession.has(session)) {
        this.#bySession.set(session, { startMs: performance.now(), sizes: [] })
        startSampling(session, INTERVAL_BYTES.recording).catch(ignore)
      }
      const { sizes } = this.#bySession.get(session)!
      if (sizes.length < MAX_SIZES) sizeOf(session).then((size) => sizes.push(size), ignore)
    }
  }

  /** Undefined if that thread was not followed, or doesn't answer. */
  async take(
    { realm }: RealmLink,
    { urls }: Pick<Samples, 'urls'>,
  ): Promise<HeapSamples | undefined> {
    const session = realm.session()
    const watched = this.#bySession.get(session)
    if (!watched) return undefined
    return (
      (await (watched.samples ??= waitAtMost(LIMIT_MS, examine(session, watched, urls)))) ??
      undefined
    )
  }

  abandon(): void {
    for (const [session, watched] of this.#bySession) {
      watched.isAbandoned = true
      session.send('HeapProfiler.disable').catch(ignore)
    }
    this.#bySession.clear()
  }
}

async function examine(
  session: ProtocolSession,
  watched: Watched,
  urls: Samples['urls'],
): Promise<HeapSamples> {
  const { startMs, sizes } = watched
  const last = await sizeOf(session)
  sizes.push(last)
  const recorded = await endStretch(session, performance.now() - startMs, urls)
  const kept = keptBytes({ sizes, recorded })
  const mayBuffersGrow =
    kept.buffers + Math.max(last.buffers - recorded.size.buffers, 0) >= HEAP_LEAK.bytes
  const later: HeapStretch[] = []
  while (
    (mayBuffersGrow || kept.objects >= HEAP_LEAK.bytes) &&
    later.length < LATER.stretches &&
    !watched.isAbandoned
  ) {
    await startSampling(session, INTERVAL_BYTES[mayBuffersGrow ? 'buffers' : 'objects'])
    const fromMs = performance.now()
    await sleep(LATER.ms)
    later.push(await endStretch(session, performance.now() - fromMs, urls))
  }
  return { sizes, recorded, later }
}

function startSampling(session: ProtocolSession, samplingInterval: number): Promise<unknown> {
  return session.send('HeapProfiler.startSampling', { samplingInterval })
}

/** Taking the profile collects garbage. The size is asked for at once, before there is much more. */
async function endStretch(
  session: ProtocolSession,
  ms: number,
  urls: Samples['urls'],
): Promise<HeapStretch> {
  const [{ profile }, size] = await Promise.all([
    session.send('HeapProfiler.stopSampling'),
    sizeOf(session),
  ])
  return { seconds: ms / 1000, size, live: readAllocations(profile, urls) }
}

async function sizeOf(session: ProtocolSession): Promise<HeapSize> {
  const { usedSize, backingStorageSize = 0 } = await session.send('Runtime.getHeapUsage')
  return { objects: usedSize, buffers: backingStorageSize }
}

/** A frame or worker may go away at any moment. */
function ignore(): void {}
