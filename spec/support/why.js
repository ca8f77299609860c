import { ROOT } from './cli.js'
import { buildEnginePages } from './engine-pages.mjs'
import { useRecorder } from './record.js'

/** Runs the `why` command on a page, or on one of spec/why that plants a cause. */
export function useWhy() {
  const folder = useRecorder()

  async function why(page, ...options) {
    const browser = options.includes('--connect') ? [] : ['--software']
    const args = ['why', page, '-o', 'out.json', '--frames', '10', '--top', '1', ...browser]
    const { status, stdout, stderr } = await folder.start([...args, ...options]).finished
    expect([status, stderr]).toEqual([0, expect.not.stringMatching(/during the experiments/)])
    const [report] = folder.reports()
    return { report, scope: report.scopes.find((scope) => scope.why), stdout, stderr }
  }

  function planted(query, ...options) {
    buildEnginePages(ROOT, ['raw'], 'spec/why')
    return why(`${ROOT}/spec/why/build/raw.html?${query}`, '--root', ROOT, ...options)
  }

  return { folder, why, planted }
}
