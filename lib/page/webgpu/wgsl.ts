// What a WGSL module declares, which an edit to its functions' bodies leaves as it was.

import { textKey } from '../../model/splices.js'

const COMMENTS = /\/\*[^]*?(?:\*\/|$)|\/\/.*/g
const ENTRY_POINTS = /@(vertex|fragment|compute)\b[^{};]{0,200}?\bfn\s+([\p{L}\p{N}_]+)/gu
const BINDINGS =
  /@binding\b[^{};]{0,200}?\bvar\s*(?:<\s*(\w+)[^>;]{0,40}>)?\s*([\p{L}\p{N}_]+)\s*:\s*(\w+)/gu

interface Declarations {
  entryPoints: { stage: string; name: string }[]
  bindings: string[]
}

/** Its text is read only when a name or a place needs it. */
export class WgslModule {
  #declarations: Declarations | undefined
  #key: string | undefined
  #writesStorage: boolean | undefined

  constructor(
    readonly source: string,
    readonly label: string = '',
  ) {}

  /** The same for modules that have the same text. */
  key(): string {
    return (this.#key ??= textKey(this.source))
  }

  /** Whether it declares any storage that a shader may write. */
  writesStorage(): boolean {
    return (this.#writesStorage ??= /\bread_write\b|\btexture_storage_/.test(this.source))
  }

  /** Such as `vertex + fragment`. */
  stages(): string {
    return [...new Set(this.#read().entryPoints.map(({ stage }) => stage))].join(' + ')
  }

  /** The one that a pipeline gets if it names none. */
  onlyEntryPoint(stage: string): string | undefined {
    return this.#read().entryPoints.find((entryPoint) => entryPoint.stage === stage)?.name
  }

  /** Textures and storage first, as they say more than a block of uniforms. Samplers are left out. */
  bindings(): string[] {
    return this.#read().bindings
  }

  #read(): Declarations {
    if (this.#declarations) return this.#declarations
    const text = this.source.replace(COMMENTS, ' ')
    const entryPoints = [...text.matchAll(ENTRY_POINTS)].map(([, stage, name]) => ({ stage, name }))
    const bindings = [...text.matchAll(BINDINGS)]
      .filter(([, , , type]) => !type.startsWith('sampler'))
      .sort(([, a], [, b]) => Number(a === 'uniform') - Number(b === 'uniform'))
      .map(([, , name]) => name)
    return (this.#declarations = { entryPoints, bindings })
  }
}
