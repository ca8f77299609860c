import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** This package's dist folder, wherever it is installed. */
export function builtFolder(): string {
  return join(
    dirname(createRequire(import.meta.url).resolve('webgl-profiler/package.json')),
    'dist',
  )
}

export function readBuilt(name: string): string {
  return readFileSync(join(builtFolder(), name), 'utf8')
}
