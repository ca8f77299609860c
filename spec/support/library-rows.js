// For the tests of adapters, whose pages set `window.engine` and `window.gl` once they have loaded.
import { madeTexts, useLibraryCaptures } from './libraries.js'
import { workRows } from './rows.js'

/** Rows are paths below the frame, as in `canvas > roads`. */
export function useLibraryRows() {
  const recordLibrary = useLibraryCaptures()
  const rowOf = (path) => path.slice(1).join(' > ')
  return async function recordRows(page, options) {
    const setup = (tab) => tab.waitForFunction('!!window.gl', { timeout: 60_000 })
    const { report, top, engines } = await recordLibrary(page, { setup, ...options })
    return {
      engine: engines.join(),
      top: rowOf(top.path),
      made: madeTexts(top),
      rows: workRows(report).map(({ path }) => rowOf(path)),
      scopeOf: (row) => report.scopes.find(({ path }) => rowOf(path) === row),
    }
  }
}
