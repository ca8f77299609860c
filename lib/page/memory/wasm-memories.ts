// Follows the sizes of WebAssembly's memories, which are in no figure of the browser's. Each shows
// itself as script reads its buffer or its instance's exports. None is kept alive.

import type { LoggedWasm } from '../../model/thread.js'
import { Wraps, type Method } from '../hooks/wraps.js'
import { originHere } from '../origins/origins.js'

const MAX_MEMORIES = 32
const MAX_SIZES = 400

export class WasmMemories {
  readonly #wraps = new Wraps()
  readonly #known = new WeakMap<object, LoggedWasm | undefined>()
  readonly #logs = new Map<WeakRef<WebAssembly.Memory>, LoggedWasm>()
  #readBuffer: Method | undefined

  constructor() {
    const { Memory, Instance } = globalThis.WebAssembly ?? {}
    const [seen, meet] = [this.#known, this.#meet]
    this.#wraps.addAccessor(Memory?.prototype, 'buffer', 'get', (wrap) => {
      this.#readBuffer = wrap.inner
      return function (this: WebAssembly.Memory) {
        const buffer = wrap.inner.call(this)
        if (!seen.has(this)) meet(this)
        return buffer
      }
    })
    this.#wraps.addAccessor(Instance?.prototype, 'exports', 'get', (wrap) => {
      return function (this: WebAssembly.Instance) {
        const exports = wrap.inner.call(this)
        if (seen.has(this)) return exports
        seen.set(this, undefined)
        for (const each of Object.values(exports))
          if (each instanceof Memory && !seen.has(each)) meet(each)
        return exports
      }
    })
    const afterGrowth = this.#afterGrowth
    this.#wraps.add(Memory?.prototype, 'grow', (wrap) => {
      return function (this: WebAssembly.Memory, ...args) {
        const pages = wrap.inner.apply(this, args)
        afterGrowth(this)
        return pages
      }
    })
  }

  /** Call often, as a module can grow its memory with no call that we see. */
  readSizes(): void {
    for (const [reference, log] of this.#logs) {
      const memory = reference.deref()
      if (memory) this.#readSize(memory, log)
      else this.#logs.delete(reference)
    }
  }

  logs(): LoggedWasm[] {
    return [...this.#logs.values()]
  }

  undo(): void {
    this.#wraps.undo()
  }

  #meet = (memory: WebAssembly.Memory): void => {
    const log = this.#logs.size < MAX_MEMORIES ? { origin: originHere(), sizes: [] } : undefined
    this.#known.set(memory, log)
    if (!log) return
    this.#logs.set(new WeakRef(memory), log)
    this.#readSize(memory, log)
  }

  #afterGrowth = (memory: WebAssembly.Memory): void => {
    if (!this.#known.has(memory)) this.#meet(memory)
    const log = this.#known.get(memory)
    if (!log) return
    log.origin = originHere()
    this.#readSize(memory, log)
  }

  #readSize(memory: WebAssembly.Memory, log: LoggedWasm): void {
    const bytes: number = this.#readBuffer?.call(memory).byteLength ?? 0
    if (bytes === log.sizes.at(-1)?.[1]) return
    if (log.sizes.length >= MAX_SIZES) log.sizes = log.sizes.filter((_, at) => at % 2 === 0)
    log.sizes.push([performance.now(), bytes])
  }
}
