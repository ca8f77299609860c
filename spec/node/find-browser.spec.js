// Where a browser is looked for, and how the set-up gets one.
import { spawnSync } from 'node:child_process'
import { delimiter } from 'node:path'
import { findBrowser } from '../../lib/node/browser/find-browser.js'
import { ROOT, useFolder } from '../support/cli.js'

const folder = useFolder()

test('CHROME_PATH comes before PATH, and a wrong one is an error', async () => {
  const [chosen, onPath] = [folder.writeProgram('mine'), folder.writeProgram('bin/chromium')]
  const PATH = folder.path('bin')
  expect(await findBrowser({ CHROME_PATH: chosen, PATH })).toBe(chosen)
  expect(await findBrowser({ PATH })).toBe(onPath)
  await expect(findBrowser({ CHROME_PATH: folder.path('none'), PATH })).rejects.toThrow(
    'CHROME_PATH is',
  )
})

test('Chrome comes before Edge, and only programs count', async () => {
  const PATH = ['first', 'second'].map(folder.path).join(delimiter)
  const edge = folder.writeProgram('first/microsoft-edge')
  folder.write('first/google-chrome', 'not executable')
  folder.write('first/chromium/a folder', '')
  expect(await findBrowser({ PATH })).toBe(edge)
  const chrome = folder.writeProgram('second/google-chrome')
  expect(await findBrowser({ PATH })).toBe(chrome)
})

test('a bare name in CHROME_PATH is not looked for in PATH', async () => {
  await expect(findBrowser({ CHROME_PATH: 'node' })).rejects.toThrow('there is no program there')
})

describe('the set-up, with no browser', () => {
  const ensure = (ways) => {
    const script = `import { ensureBrowser } from './scripts/set-up.mjs'
      let path = null
      console.log(await ensureBrowser(async () => path, ${ways}).catch((error) => error.message))`
    return spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd: ROOT,
      encoding: 'utf8',
    })
  }

  test('says so, and tries each way until one works', () => {
    const { stdout, stderr } = ensure(
      "[() => { throw new Error('offline') }, () => { path = 'second' }, () => { path = 'third' }]",
    )
    expect(stdout).toBe('second\n')
    expect(stderr).toMatch(/Found no Chrome.*offline/s)
  })

  test('prints the command to run when none does', () => {
    expect(ensure('[() => false]').stdout).toMatch(/Run this.*install/s)
  })
})
