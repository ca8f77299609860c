import { useRecorder } from './record.js'

// It stops once the answer is settled. Only a busy machine needs the rest of the time.
const OPTIONS = ['--software', '--timer', 'query', '--warmup', '3', '--seconds', '45']

/** A frame that is six times as expensive in the head. */
export const FRAME = `const { gl, draw } = createWorkload('webgl2', 32)
  const frame = () => draw(isHead ? 12 : 2)`

export function useComparer() {
  const folder = useRecorder()
  /** Both sides run `script`, in which `isHead` tells them apart. */
  async function compare(script, ...args) {
    folder.page(`const isHead = location.search === '?head'\n${script}`, {
      head: '<link rel="icon" href="data:,"><script src="passes.js"></script>',
    })
    const command = ['compare', 'page.html', 'page.html?head', ...OPTIONS, ...args]
    const result = await folder.start(command).finished
    return {
      ...result,
      report: args.includes('--json') && result.stdout && JSON.parse(result.stdout),
    }
  }

  return { folder, compare }
}
