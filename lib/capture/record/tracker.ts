import type { ContextStatus } from '../../agent/protocol.js'
import type { Guard } from './guard.js'
import type { Realm } from './realm.js'

export const HUNG = "the page hangs: it didn't answer"
/** Saving a checkpoint may take up this much of the page's time. */
const CHECKPOINT_SHARE = 0.05
const CHECKPOINT_BYTES_PER_MS = 50_000

/** A context that has drawn, as last seen from outside the page. */
export interface Tracked extends ContextStatus {
  realm: Realm
  realmName: string
  progressedAtMs: number
  isGone: boolean
  engine?: string | null
  /** The frame interval before recording began. */
  unprofiledIntervalMs: number | null
  /** The latest speedscope file, kept here so that it survives whatever happens to the page. */
  file: string | null
  nextCheckpointMs: number
}

/** Keeps up with the contexts of a page's frames and workers. */
export class Tracker {
  readonly contexts: Tracked[] = []
  /** Contexts that exist, whether or not they draw. */
  created = 0
  wasRefused = false

  constructor(
    readonly listRealms: () => Realm[],
    readonly guard: Guard,
  ) {}

  async poll(): Promise<void> {
    const realms = this.listRealms()
    const statuses = await this.guard.wait(
      // A frame or worker may go away at any moment.
      Promise.all(realms.map((realm) => realm.call('status').catch(() => undefined))),
      HUNG,
    )
    const seen = new Set<Tracked>()
    this.created = 0
    realms.forEach((realm, index) => {
      this.wasRefused ||= statuses[index]?.wasRefused ?? false
      for (const status of statuses[index]?.contexts ?? []) {
        this.created++
        const context = this.#update(realm, status)
        if (context) seen.add(context)
      }
    })
    for (const context of this.contexts) context.isGone ||= !seen.has(context)
  }

  /** The contexts that are still there. */
  live(): Tracked[] {
    return this.contexts.filter(({ isGone }) => !isGone)
  }

  async start(context: Tracked): Promise<void> {
    context.unprofiledIntervalMs = context.intervalMs
    await this.guard.wait(context.realm.call('start', context.index), HUNG)
    Object.assign(context, { state: 'recording', progress: 0, progressedAtMs: Date.now() })
  }

  async checkpoint(): Promise<void> {
    for (const context of this.live()) {
      const startMs = Date.now()
      if (context.state === 'warming' || startMs < context.nextCheckpointMs) continue
      const saving = context.realm.call('checkpoint', context.index).catch(() => null)
      context.file = (await this.guard.wait(saving, HUNG)) ?? context.file
      // By size rather than by the clock, which would also count waiting for a slow frame.
      context.nextCheckpointMs =
        startMs + (context.file?.length ?? 0) / CHECKPOINT_BYTES_PER_MS / CHECKPOINT_SHARE
    }
  }

  #update(realm: Realm, status: ContextStatus): Tracked | undefined {
    let context = this.live().find((known) => known.realm === realm && known.index === status.index)
    // A context that is warming up again is a new one: its frame has loaded another document.
    if (context && context.state !== 'warming' && status.state === 'warming') context = undefined
    if (!context) {
      if (status.progress === 0 || status.state !== 'warming') return
      const fresh = { unprofiledIntervalMs: null, file: null, nextCheckpointMs: 0, isGone: false }
      context = { ...status, ...fresh, realm, realmName: realm.name(), progressedAtMs: Date.now() }
      this.contexts.push(context)
    }
    if (status.progress !== context.progress) context.progressedAtMs = Date.now()
    return Object.assign(context, status)
  }
}
