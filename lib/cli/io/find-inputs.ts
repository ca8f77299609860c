// Turns the command line's files, folders and globs into a list of files.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { STANDARD_STREAM } from '../../node/output/check-output.js'

export interface Input {
  path: string
  /** Reached through a folder or a glob, rather than named by the user. */
  foundBy?: 'folder' | 'glob'
}

/** Expands folders, and globs that the shell left alone. A file that exists is never a glob. */
export async function findInputs(patterns: string[]): Promise<Input[]> {
  if (patterns.filter((pattern) => pattern === STANDARD_STREAM).length > 1) {
    throw new Error('standard input (-) can be read only once')
  }
  return (await Promise.all(patterns.map(expand))).flat()
}

async function expand(pattern: string): Promise<Input[]> {
  const stats = pattern === STANDARD_STREAM ? undefined : statIfPossible(pattern)
  if (pattern === STANDARD_STREAM || (stats && !stats.isDirectory())) return [{ path: pattern }]

  const { glob, isDynamicPattern } = await import('tinyglobby')
  const inOrder = (paths: string[]) =>
    paths.sort(new Intl.Collator('en', { numeric: true }).compare)
  if (stats) {
    const names = await glob('**/*.{json,json.gz}', {
      cwd: pattern,
      ignore: ['**/node_modules/**'],
      caseSensitiveMatch: false,
    })
    if (names.length === 0)
      throw new Error(`${pattern}: the folder holds no .json or .json.gz file`)
    return inOrder(names).map((name) => ({ path: join(pattern, name), foundBy: 'folder' }))
  }
  const portable = process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern
  if (!isDynamicPattern(portable)) return [{ path: pattern }]
  const paths = await glob(portable, { expandDirectories: false })
  if (paths.length === 0) throw new Error(`${pattern}: no file matches`)
  return inOrder(paths).map((path) => ({ path, foundBy: 'glob' }))
}

/** Whatever keeps a path from being examined is reported when it is read. */
function statIfPossible(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}
