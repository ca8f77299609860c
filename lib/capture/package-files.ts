import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** A built file of this package, wherever it is installed. */
export function readBuilt(name: string): string {
  const manifest = createRequire(import.meta.url).resolve('webgl-profiler/package.json')
  return readFileSync(join(dirname(manifest), 'dist', name), 'utf8')
}
