import { spawnSync } from 'node:child_process'
import { findBrowser } from '../../lib/capture/find-browser.js'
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
