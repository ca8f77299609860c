// The one place that the server writes to. No name in it comes from a client or a page.

import { mkdirSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { systemReason } from '../node/output/system-error.js'
import { writeFile } from '../node/output/write-file.js'

/** Writes a file, and returns its path. */
export type Save = (name: string, content: string) => string

export class OutputFolder {
  #path: string | undefined

  /** With no `path` it is a temporary one, where no dev server that watches the project will see it. */
  constructor(path?: string) {
    if (path === undefined) return
    this.#path = resolve(path)
    try {
      mkdirSync(path, { recursive: true })
    } catch (error) {
      throw new Error(`can't make the folder ${path}: ${systemReason(error)}`, { cause: error })
    }
  }

  /** For a new folder within it, so that nothing older is replaced. That is made at its first file. */
  newFolder(prefix: string): Save {
    let folder: string | undefined
    return (name, content) => {
      this.#path ??= mkdtempSync(join(tmpdir(), 'webgl-profiler-'))
      folder ??= mkdtempSync(join(this.#path, `${prefix}-`))
      mkdirSync(folder, { recursive: true })
      writeFile(join(folder, name), [content])
      return join(folder, name)
    }
  }
}
