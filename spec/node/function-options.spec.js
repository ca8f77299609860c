// What `record()`, `why()` and `compare()` refuse before they start a browser.
import { compare, record, why } from '../../dist/node.cjs'
import { checkOptions, OPTION_NAMES } from '../../lib/node/workflows/options.js'
import { useFolder } from '../support/cli.js'

const folder = useFolder()
const URL = 'http://127.0.0.1:1/'
/** A function gives data, and leaves showing it to its caller. */
const OF_PRINTING = ['json', 'markdown', 'brief', 'flat', 'depth', 'all', 'scope', 'view', 'help']

test.each(['record', 'why', 'compare'])('%s() has every option of its command', (name) => {
  const flags = [
    ...folder.run([name, '--help']).stdout.matchAll(/^ {2}(?:-\w, )?--(?:no-)?([\w-]+)/gm),
  ]
  const names = flags.map(([, flag]) => flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase()))
  const has = (option) => {
    try {
      return checkOptions(name, { [option]: undefined })
    } catch {
      return false
    }
  }
  const own = OPTION_NAMES.filter(has)
  expect(new Set([...own, ...OF_PRINTING])).toEqual(
    new Set([...names, ...OF_PRINTING, 'signal', 'onProgress', 'onWarning']),
  )
})

test('options that are text are read as the command reads them', () => {
  const options = { viewport: '390x844@3', at: [30, 0], budget: 'frame:draws=200' }
  expect(checkOptions('compare', options)).toMatchObject({
    viewport: { width: 390, height: 844, deviceScaleFactor: 3 },
    at: [0, 30],
    budget: [{ amount: { path: 'frame', count: 'draws', limit: 200 } }],
    threshold: 10,
    sameScene: true,
  })
})

test.each([
  [() => record({}), /^record\(\) needs a page, .* use attach\(\)/],
  [() => compare(URL), /^compare\(\) needs two pages/],
  [() => record(URL, { frame: 5 }), /^record\(\): there is no option 'frame'. There are .*frames/],
  [() => record(URL, { frames: 0 }), /the option frames is wrong/],
  [() => record(URL, null), /the options are wrong/],
  [
    () => why(URL, { viewport: 'big' }),
    /^why\(\): the option viewport is wrong. It must look like/,
  ],
  [() => record(URL, { load: true, warmup: 0 }), /load can't be used with warmup/],
  [() => record(URL, { tab: true }), /`tab` needs `connect`/],
  [() => record(URL, { output: '-' }), /output is wrong. It must be a path/],
  [() => record(URL, { setup: 'none.mjs' }), /`setup` none.mjs: no such file/],
  [() => compare(URL, URL, { at: [1], sameScene: false }), /`at` .* with `sameScene: false`/],
  [() => record('none.html'), /none\.html: no such file/],
])('%s is refused', (call, message) => expect(call()).rejects.toThrow(message))

test('an output replaces no file of another kind', async () => {
  const output = folder.path(folder.write('notes.json', '{"mine":1}'))
  await expect(record(URL, { output })).rejects.toThrow(/`output` .* is not a profile/)
  expect(folder.read('notes.json')).toBe('{"mine":1}')
})

test('a signal that is aborted already rejects with its reason', () =>
  expect(why(URL, { signal: AbortSignal.abort('enough') })).rejects.toBe('enough'))
