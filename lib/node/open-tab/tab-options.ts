// What can't go with `--tab`, which records a tab as it is, and why.

import type { RecordSettings as Options } from '../workflows/settings.js'

const REFUSED: [flag: string, isGiven: (options: Options) => unknown, reason: string][] = [
  ['--load', ({ load }) => load, 'the tab has loaded already, and is not reloaded'],
  ['--root', ({ root }) => root !== undefined, 'nothing is served'],
  ['--runs', ({ runs }) => runs > 1, 'each run needs a fresh page'],
  ['--viewport', ({ viewport }) => viewport, 'the tab keeps its size'],
  ['--insecure', ({ insecure }) => insecure, 'the tab keeps its checks of certificates'],
]

export function assertFitForTab(options: Options): void {
  if (options.connect === undefined) {
    throw new Error('--tab needs --connect <address>, to reach the browser that has the tab')
  }
  for (const [flag, isGiven, reason] of REFUSED) {
    if (isGiven(options)) throw new Error(`${flag} can't be used with --tab: ${reason}`)
  }
}
