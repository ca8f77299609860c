import { ROWS_PER_STEP } from '../model/job.js'

/** The items of a huge JSON array, gathered into pieces of text that are each quick to make. */
export class JsonItems {
  readonly #pieces: string[]
  #batch: string[] = []
  #separator = ''

  constructor(pieces: string[]) {
    this.#pieces = pieces
  }

  add(json: string): void {
    this.#batch.push(json)
  }

  /** Flushes if a step's worth has gathered. Returns whether it did, so that a job can yield. */
  flushIfFull(): boolean {
    if (this.#batch.length < ROWS_PER_STEP) return false
    this.flush()
    return true
  }

  flush(): void {
    if (this.#batch.length === 0) return
    this.#pieces.push(this.#separator, this.#batch.join(','))
    this.#batch = []
    this.#separator = ','
  }
}
