import { ROOT, useFolder } from './cli.js'
import { buildEnginePages } from './engine-pages.mjs'

/** Runs a command on a page of spec/fixes. */
export function useFixPages() {
  const folder = useFolder()
  async function run(command, { page, query }, ...options) {
    buildEnginePages(ROOT, [page], 'spec/fixes')
    const { status, stdout } = await folder.start([
      ...[command, `${ROOT}/spec/fixes/build/${page}.html?${query}`, '--root', ROOT],
      ...['--software', '--timer', 'query', '--warmup', '3', '--frames', '12', '-o', 'out.json'],
      ...options,
    ]).finished
    expect(status).toBe(0)
    const [report] = JSON.parse(folder.run(['report', 'out.json', '--json']).stdout).recordings
    return { report, text: stdout.replace(/\s+/g, ' ') }
  }
  return { folder, run }
}
