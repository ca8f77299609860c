import { readFileSync } from 'node:fs'
import { ROOT, useFolder } from './cli.js'
import { workRows } from './rows.js'

const SOURCES = {
  'workload.js': 'spec/pages/workload.js',
  'passes.js': 'spec/pages/webgpu-workload.js',
  'library.js': 'dist/webgl-profiler.js',
}
export const LOOP =
  'const { gl, draw } = createWorkload("webgl2", 32); inFrames(Infinity, () => draw())'

/** A folder in which to write pages and record them. */
export function useRecorder() {
  const folder = useFolder()
  return Object.assign(folder, {
    page(script, { name = 'page.html', head = '' } = {}) {
      for (const [copy, source] of Object.entries(SOURCES))
        folder.write(copy, readFileSync(`${ROOT}/${source}`))
      folder.write(`${name}.js`, script)
      return folder.write(
        name,
        `<!doctype html>${head}<body><script src="workload.js"></script><script src="${name}.js"></script>`,
      )
    },
    startRecording: (target, ...args) =>
      folder.start([
        'record',
        target,
        '-o',
        'out.json',
        ...(args.includes('--connect') ? [] : ['--software']),
        // On a busy machine the self-check may distrust an honest timer.
        ...(args.includes('--timer') ? [] : ['--timer', 'query']),
        // The search for waste has tests of its own.
        '--no-fixes',
        '--warmup',
        '3',
        ...args,
      ]),
    record: (...args) => folder.startRecording(...args).finished,
    reports: () => JSON.parse(folder.run(['report', 'out.json', '--json']).stdout).recordings,
  })
}

/** The path of the scope with the most time of its own. */
export function slowest({ scopes }) {
  return scopes.reduce((most, scope) =>
    (scope.selfShare ?? 0) > (most.selfShare ?? 0) ? scope : most,
  ).path
}

export const pathsOf = (report) => workRows(report).map(({ path }) => path.join(' > '))
