import type { Block } from '../../model/block.js'
import type { Session } from './session.js'

/** What the recorder notifies a feature of. It implements only what it needs. */
export interface RecorderObserver {
  /** The timer is about to be made. It may still refuse. */
  beforeStart?(): void
  afterStart?(session: Session): void
  beforeStop?(): void
  afterStop?(session: Session): void
  afterDispose?(): void
  /** The app is opening a scope, whether or not the profiler runs. */
  beforeAppScope?(name: string): void
  /** The app has opened a scope that has a mark, the newest. */
  afterAppScope?(name: string, session: Session): void
  /** The app is beginning a frame, whether or not the profiler runs. */
  beforeAppFrame?(): void
  /** A frame has ended, the app's or an automatic one, whether or not it was recorded. */
  afterFrame?(): void
  /** A tree has its GPU times. It is the last of `block`, with its root at `row`. */
  onTree?(block: Block, row: number, session: Session): void
}
