// What a page session needs from the machine.

import { readFile, stat } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import type { Host } from '../session/driver.js'
import { readBuilt } from './package-files.js'

export const NODE_HOST: Host = {
  agentSource: () => readBuilt('agent.js'),
  async localFile(url) {
    const path = fileURLToPath(url)
    const found = await stat(path).catch(() => null)
    return found?.isFile() ? { bytes: found.size, read: () => readFile(path, 'utf8') } : null
  },
}
