import { spawnSync } from 'node:child_process'
import { ensureOtherBrowsers } from './other-browsers.mjs'
import { ROOT, setUp } from './set-up.mjs'

await setUp()
ensureOtherBrowsers()
const jest = ['node_modules/jest/bin/jest.js', ...process.argv.slice(2)]
process.exit(spawnSync(process.execPath, jest, { cwd: ROOT, stdio: 'inherit' }).status ?? 1)
